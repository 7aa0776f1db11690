//! Comparing results that may differ by rounding.

use super::ToMatrix;
use crate::Matrix;

/// Asserts that two numbers, lists, vectors or matrices agree, and says where they do not.
///
/// Entries agree when |a − b| ≤ tolerance × max(1, |a|, |b|). The tolerance is 10⁻⁹ unless a third
/// argument gives another. NaN agrees with nothing. A single number on the right is compared with
/// every entry on the left. The arguments are borrowed, not moved.
///
/// ```
/// # use foml::prelude::*;
/// assert_close!(0.1 + 0.2, 0.3);
/// assert_close!(dvector![1.0, 2.0] / 3.0, [0.333, 0.667], 1e-3);
/// assert_close!(Matrix::zeros(2, 2), 0.0);
/// ```
#[macro_export]
macro_rules! assert_close {
    ($left:expr, $right:expr $(,)?) => {
        $crate::assert_close!($left, $right, 1e-9)
    };
    ($left:expr, $right:expr, $tolerance:expr $(,)?) => {
        if let ::std::option::Option::Some(difference) =
            $crate::linalg::difference_beyond(&$left, &$right, $tolerance)
        {
            ::std::panic!(
                "`{}` is not close to `{}`: {}",
                ::std::stringify!($left),
                ::std::stringify!($right),
                difference
            );
        }
    };
}

/// Describes the worst disagreement beyond `tolerance`, if any. This is the test behind
/// [`assert_close!`](crate::assert_close).
pub fn difference_beyond(
    left: &dyn ToMatrix,
    right: &dyn ToMatrix,
    tolerance: f64,
) -> Option<String> {
    let (left, mut right) = (left.to_matrix(), right.to_matrix());
    let (rows, columns) = left.shape();
    if right.len() == 1 && !left.is_empty() {
        right = Matrix::from_element(rows, columns, right[0]);
    }
    let is_list = |a: &Matrix| a.nrows() == 1 || a.ncols() == 1;
    let equal_lists = is_list(&left) && is_list(&right) && left.len() == right.len();
    if left.shape() != right.shape() && !equal_lists {
        let (other_rows, other_columns) = right.shape();
        return Some(format!(
            "one is {rows} × {columns} and the other {other_rows} × {other_columns}"
        ));
    }
    let gap = |at: usize| {
        let (a, b) = (left[at], right[at]);
        let gap = (a - b).abs() / a.abs().max(b.abs()).max(1.0);
        if gap.is_nan() { f64::INFINITY } else { gap }
    };
    let worst = (0..left.len()).max_by(|&i, &j| gap(i).total_cmp(&gap(j)))?;
    if gap(worst) <= tolerance {
        return None;
    }
    let place = match (left.len(), is_list(&left)) {
        (1, _) => String::new(),
        (_, true) => format!(" at entry {worst}"),
        (_, false) => format!(" at row {}, column {}", worst % rows, worst / rows),
    };
    Some(format!(
        "{:?} against {:?}{place}, a gap of {:.1e} where the tolerance is {tolerance:e}",
        left[worst],
        right[worst],
        gap(worst)
    ))
}
