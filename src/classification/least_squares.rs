//! Least squares for classification.

use super::LinearDiscriminant;
use crate::linalg::Problem;
use crate::{Labels, Matrix, Result};

/// Regresses the 1-of-K targets $T$ on $X̃$, which is $X$ after a column of ones, and picks the largest output.
///
/// $W̃$ minimises $½ Tr{(X̃W̃ − T)ᵀ(X̃W̃ − T)}$, so $W̃ = (X̃ᵀX̃)⁻¹X̃ᵀT$. The outputs sum to one but can leave
/// [0, 1], so the model is not a [`PosteriorModel`](crate::PosteriorModel).
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![0.0; 1.0; 3.0; 4.0];
/// let model = LeastSquaresClassifier::new().fit(&x, &Labels::new(["a", "a", "b", "b"]))?;
/// assert_close!(model.outputs(&dmatrix![4.0])?, [-0.1, 1.1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct LeastSquaresClassifier;

impl LeastSquaresClassifier {
    /// Least squares has no settings.
    pub fn new() -> Self {
        Self
    }

    /// Fits one linear function for each class.
    pub fn fit(&self, x: &Matrix, labels: &Labels) -> Result<LinearDiscriminant> {
        let labels = labels.paired_with(x)?;
        // Measuring X from its mean does the work of X̃'s column of ones.
        let solution = Problem::one_of_k(x, labels.indices())?.least_squares()?;
        Ok(LinearDiscriminant {
            classes: labels.classes().to_vec(),
            map: solution.map,
        })
    }
}
