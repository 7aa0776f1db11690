//! A weight vector, as something that predicts.

use crate::display::{Report, display_as_report};
use crate::linalg::{Affine, ToMatrix};
use crate::{Matrix, Regressor, Result, Vector, check};

/// $y(x, w) = wᵀφ(x)$.
///
/// ```
/// # use foml::prelude::*;
/// let line = LinearModel::new(&dvector![1.0, 2.0])?;
/// assert_close!(line.predict(&with_bias_column(&[3.0]))?, 7.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LinearModel {
    weights: Vector,
}

impl LinearModel {
    /// The model with these weights.
    pub fn new(weights: &Vector) -> Result<Self> {
        check::vector("the weight vector", weights)?;
        let weights = weights.clone();
        Ok(Self { weights })
    }

    /// $w$, with one weight for each column of $Φ$.
    pub fn weights(&self) -> Vector {
        self.weights.clone()
    }

    /// The weights.
    pub fn report(&self) -> Report {
        Report::new()
            .numbers("weight", &self.weights)
            .row_names(weight_names(self.weights.len()))
    }
}

impl Regressor for LinearModel {
    fn predict(&self, phi: &Matrix) -> Result<Vector> {
        Ok(Vector::from_vec(outputs(phi, &self.weights)?.data.into()))
    }
}

display_as_report!(LinearModel);

/// ΦW, checked.
pub(super) fn outputs(phi: &Matrix, weights: &dyn ToMatrix) -> Result<Matrix> {
    let weights = weights.to_matrix();
    Affine::through(Vector::zeros(weights.nrows()), weights).apply(phi)
}

/// w₀, w₁, …
pub(crate) fn weight_names(count: usize) -> impl Iterator<Item = String> {
    let subscript = |digit: u8| char::from_u32(0x2080 + u32::from(digit - b'0'));
    (0..count).map(move |j| {
        let digits: String = j.to_string().bytes().filter_map(subscript).collect();
        format!("w{digits}")
    })
}
