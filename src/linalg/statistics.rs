//! Means and covariances of a data matrix's columns.

use super::Deviations;
use super::backend::add_gram;
use crate::{Matrix, Result, Vector, check};

fn from_mean(x: &Matrix) -> Result<Deviations<'_>> {
    Deviations::from_mean("the data", x, false)
}

/// The mean row, $x̄ = (1/N) ∑ xₙ$.
pub fn column_means(x: &Matrix) -> Result<Vector> {
    Ok(from_mean(x)?.centre())
}

/// Each column's standard deviation, with divisor $N$. A column that is constant to within rounding
/// gives exactly 0.
pub fn column_standard_deviations(x: &Matrix) -> Result<Vector> {
    Ok(from_mean(x)?.spreads / (x.nrows() as f64).sqrt())
}

/// The data with $x̄$ subtracted from every row.
pub fn centre(x: &Matrix) -> Result<Matrix> {
    Ok(from_mean(x)?.to_matrix())
}

/// $S = (1/N) ∑ (xₙ − x̄)(xₙ − x̄)ᵀ$.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![1.0, 0.0; 3.0, 4.0];
/// assert_close!(covariance(&x)?, dmatrix![1.0, 2.0; 2.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
pub fn covariance(x: &Matrix) -> Result<Matrix> {
    Ok(from_mean(x)?.scatter()? / x.nrows() as f64)
}

impl Deviations<'_> {
    fn unscaled_columns(&self) -> Vec<(usize, f64)> {
        (0..self.spreads.len()).map(|j| (j, 1.0)).collect()
    }

    /// A copy of the deviations.
    pub fn to_matrix(&self) -> Matrix {
        let (mut all, rows) = (Matrix::default(), 0..self.columns.shape().0);
        self.columns.load(&self.unscaled_columns(), rows, &mut all);
        all
    }

    /// The sum of the rows' outer products.
    pub fn scatter(&self) -> Result<Matrix> {
        let d = self.spreads.len();
        check::size("the covariance", d, d, "reduce the columns with Pca first")?;
        let add = |scatter: &mut Matrix, block: &mut Matrix| add_gram(scatter, block);
        let all = self.unscaled_columns();
        let mut scatter = self.columns.sum(&all, (d, d), &add, &|a, b| a + b);
        scatter.fill_upper_triangle_with_lower_triangle();
        check::no_overflow("the covariance", scatter.as_slice())?;
        Ok(scatter)
    }
}
