//! What fitted models can do. Implement a trait for a model of your own, and cross-validation,
//! decisions and figures will accept it too.

use crate::{Labels, Matrix, Result, Vector, check};

/// A fitted model that predicts a number.
pub trait Regressor {
    /// One prediction for each row of `x`, which has the columns that the model was fitted to.
    fn predict(&self, x: &Matrix) -> Result<Vector>;
}

/// A fitted model that predicts a class.
pub trait Classifier {
    /// The $K$ classes seen in training, sorted.
    fn classes(&self) -> &[String];

    /// One class for each row of `x`.
    fn predict(&self, x: &Matrix) -> Result<Labels>;
}

/// A classifier that also says how probable each class is.
pub trait PosteriorModel: Classifier {
    /// The $N × K$ matrix of $p(Cₖ | xₙ)$. Each row sums to one.
    fn posteriors(&self, x: &Matrix) -> Result<Matrix>;

    /// $ln p(Cₖ | xₙ)$. Override this if a posterior can underflow to 0.
    fn log_posteriors(&self, x: &Matrix) -> Result<Matrix> {
        let posteriors = self.posteriors(x)?;
        check::posteriors(&posteriors)?;
        Ok(posteriors.map(f64::ln))
    }
}

/// A fitted map from rows of inputs to rows of new features.
pub trait Transform {
    /// The new features of each row of `x`.
    fn transform(&self, x: &Matrix) -> Result<Matrix>;
}
