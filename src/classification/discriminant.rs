//! K linear functions, of which the largest names the class.

use super::classify_by_largest;
use crate::display::{Report, display_as_report};
use crate::linalg::Affine;
use crate::regression::weight_names;
use crate::{Labels, Matrix, Result, Vector, check};

/// $yₖ(x) = wₖᵀx + wₖ₀$ for each class, or $y = W̃ᵀx̃$. Its decision regions are convex.
///
/// ```
/// # use foml::prelude::*;
/// // y_left = −x and y_right = x.
/// let model = LinearDiscriminant::new(&dmatrix![0.0, 0.0; -1.0, 1.0], &["left", "right"])?;
/// assert_eq!(model.predict(&dmatrix![-2.0; 3.0])?.names(), ["left", "right"]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LinearDiscriminant {
    pub(super) classes: Vec<String>,
    pub(super) map: Affine,
}

impl LinearDiscriminant {
    /// The discriminant with this $(D + 1) × K$ matrix $W̃$, whose first row holds the biases.
    /// If the names are not in sorted order, the columns are sorted with them.
    pub fn new(w_tilde: &Matrix, classes: &[&str]) -> Result<Self> {
        check::matrix("the weight matrix", w_tilde)?;
        let names = Labels::new(classes);
        let rule = "each column of weights needs a class name of its own";
        check::same_size(rule, w_tilde.ncols(), names.len())?;
        check::same_size(rule, w_tilde.ncols(), names.classes().len())?;
        let sorted = w_tilde * names.one_of_k();
        Ok(Self {
            classes: names.classes().to_vec(),
            map: Affine::from_rows(Vector::zeros(w_tilde.nrows() - 1), sorted),
        })
    }

    /// $W̃$, $(D + 1) × K$, with the biases in its first row.
    pub fn w_tilde(&self) -> Matrix {
        self.map.w_tilde()
    }

    /// $Y = X̃W̃$, with a row for each row of `x` and a column for each class.
    pub fn outputs(&self, x: &Matrix) -> Result<Matrix> {
        self.map.apply(x)
    }

    /// The weights, with a column for each class.
    pub fn report(&self) -> Report {
        weights_report("Linear discriminant", &self.w_tilde(), &self.classes)
    }
}

classify_by_largest!(LinearDiscriminant, outputs);
display_as_report!(LinearDiscriminant);

/// A single column of weights belongs to the second of two classes.
pub(super) fn weights_report(title: &str, w_tilde: &Matrix, classes: &[String]) -> Report {
    let table = Report::new().title(title).numbers("", w_tilde);
    let names = &classes[classes.len() - w_tilde.ncols()..];
    table
        .column_names(names)
        .row_names(weight_names(w_tilde.nrows()))
}
