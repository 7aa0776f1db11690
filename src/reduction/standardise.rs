//! Giving every column the same centre and spread.

use crate::display::{Report, display_as_report};
use crate::linalg::{Deviations, column, update, update_rows, zeros};
use crate::{Matrix, Result, Transform, Vector, check};

/// $zⱼ = (xⱼ − x̄ⱼ) / σⱼ$, with divisor $N$ in $σⱼ$. A column of ones is an intercept, and stays.
/// Any other column that is constant in training becomes 0.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![10.0, 7.0; 30.0, 7.0];
/// let standardiser = Standardise::new().fit(&x)?;
/// assert_close!(standardiser.standard_deviations(), [10.0, 0.0]);
/// assert_close!(standardiser.transform(&x)?, dmatrix![-1.0, 0.0; 1.0, 0.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Standardise;

/// The means and standard deviations of the training columns.
#[derive(Clone, Debug)]
pub struct Standardiser {
    mean: Vector,
    sigma: Vector,
}

impl Standardise {
    /// Standardising has no settings.
    pub fn new() -> Self {
        Self
    }

    /// Measures the columns of `x`.
    pub fn fit(&self, x: &Matrix) -> Result<Standardiser> {
        let deviations = Deviations::from_mean("the data", x, false)?;
        Ok(Standardiser {
            mean: deviations.centre(),
            sigma: deviations.spreads / (x.nrows() as f64).sqrt(),
        })
    }
}

impl Standardiser {
    /// $x̄$.
    pub fn mean(&self) -> Vector {
        self.mean.clone()
    }

    /// $σ$, which is 0 for a constant column.
    pub fn standard_deviations(&self) -> Vector {
        self.sigma.clone()
    }

    /// $xⱼ = x̄ⱼ + σⱼzⱼ$.
    pub fn inverse_transform(&self, z: &Matrix) -> Result<Matrix> {
        self.map(z, |z, mean, sigma| mean + sigma * z)
    }

    fn map(&self, x: &Matrix, f: impl Fn(f64, f64, f64) -> f64 + Sync) -> Result<Matrix> {
        check::inputs(x, self.mean.len())?;
        let mut mapped = zeros(x.nrows(), x.ncols());
        update_rows(&mut mapped, x.ncols(), &|rows, columns| {
            for (j, mapped) in columns.into_iter().enumerate() {
                let (mean, sigma) = (self.mean[j], self.sigma[j]);
                update(mapped, &column(x, j)[rows.clone()], |_, x| {
                    f(x, mean, sigma)
                });
            }
        });
        check::no_overflow("a rescaled value", mapped.as_slice())?;
        Ok(mapped)
    }

    /// Each column's mean and standard deviation.
    pub fn report(&self) -> Report {
        Report::new()
            .numbers("mean", &self.mean)
            .numbers("standard deviation", &self.sigma)
    }
}

impl Transform for Standardiser {
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        self.map(x, |x, mean, sigma| match sigma > 0.0 {
            true => (x - mean) / sigma,
            false => f64::from(mean == 1.0),
        })
    }
}

display_as_report!(Standardiser);
