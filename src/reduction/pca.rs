//! Principal component analysis.

use crate::display::{Report, display_as_report};
use crate::linalg::{Affine, Deviations, column_vector, completed};
use crate::{Error, Matrix, Result, Transform, Vector, check};

/// Finds the eigenvectors $uᵢ$ of the covariance $S = (1/N) ∑ (xₙ − x̄)(xₙ − x̄)ᵀ$, by falling eigenvalue.
///
/// The first $M$ of them keep the most variance, and leave the least error, $J = ∑_{i>M} λᵢ$. With the
/// centred data $X = UΣVᵀ$, the $uᵢ$ are the columns of $V$ and $λᵢ = σᵢ²/N$, which is as cheap for
/// $N < D$ as for $N > D$. $S$ itself is formed only for large data, and only where that loses no
/// small eigenvalue.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![2.0, 0.0; -2.0, 0.0; 0.0, 1.0; 0.0, -1.0];
/// let pca = Pca::new().components(1).fit(&x)?;
/// assert_close!(pca.eigenvalues(), [2.0, 0.5]);
/// assert_close!(pca.scores(&x)?, [2.0, -2.0, 0.0, 0.0]);
/// assert_close!((&x - pca.reconstruct(&x)?).norm_squared() / 4.0, pca.residual_error());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Pca {
    components: Option<usize>,
}

/// The principal axes of a data set, of which the first $M$ are kept.
#[derive(Clone, Debug)]
pub struct PrincipalComponents {
    mean: Vector,
    eigenvalues: Vector,
    axes: Matrix,
    kept: usize,
    rank: usize,
}

impl Pca {
    /// Keeps all $min(N, D)$ components.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the first `m` components.
    pub fn components(self, m: usize) -> Self {
        Self {
            components: Some(m),
        }
    }

    /// Finds the principal axes of the rows of `x`.
    pub fn fit(&self, x: &Matrix) -> Result<PrincipalComponents> {
        let (n, d) = x.shape();
        let deviations = Deviations::from_mean("the data", x, true)?;
        let (singular_values, v) = deviations.principal_axes()?;
        let eigenvalues = singular_values.map(|sigma| sigma * sigma / n as f64);
        check::no_overflow("an eigenvalue", eigenvalues.as_slice())?;
        let all = PrincipalComponents {
            mean: deviations.centre(),
            rank: eigenvalues.len(),
            eigenvalues: eigenvalues.resize_vertically(n.min(d), 0.0),
            axes: completed(v, n.min(d)),
            kept: n.min(d),
        };
        match self.components {
            Some(m) => all.keep(m),
            None => Ok(all),
        }
    }
}

impl PrincipalComponents {
    /// The same fit with the first `m` components kept, for any `m` from 0 to $min(N, D)$.
    pub fn keep(&self, m: usize) -> Result<Self> {
        let most = self.eigenvalues.len();
        if m > most {
            return Err(Error::invalid(format!(
                "{m} components were asked for, but the data has only min(N, D) = {most}"
            )));
        }
        Ok(Self {
            kept: m,
            ..self.clone()
        })
    }

    /// $x̄$.
    pub fn mean(&self) -> Vector {
        self.mean.clone()
    }

    /// All $min(N, D)$ eigenvalues, kept or not, in descending order. Those past the
    /// [`rank`](Self::rank) are exactly 0.
    pub fn eigenvalues(&self) -> Vector {
        self.eigenvalues.clone()
    }

    /// The number of directions in which the data varies.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// Each eigenvalue as a share of the total variance; all 0 if there is none.
    pub fn variance_shares(&self) -> Vector {
        &self.eigenvalues / self.eigenvalues.sum().max(f64::MIN_POSITIVE)
    }

    /// $U$, $D × M$, with one kept axis in each column. Each has its largest entry positive.
    pub fn components(&self) -> Matrix {
        self.axes.columns(0, self.kept).into_owned()
    }

    /// The axis at position `i`, counted from 0.
    pub fn component(&self, i: usize) -> Result<Vector> {
        check::indices("component", &[i], self.axes.ncols())?;
        Ok(column_vector(&self.axes, i))
    }

    /// $z = Uᵀ(x − x̄)$ for each row: $N × M$.
    pub fn scores(&self, x: &Matrix) -> Result<Matrix> {
        Affine::through(self.mean(), self.components()).apply(x)
    }

    /// $x̃ = x̄ + Uz$ for each row of scores: $N × D$.
    pub fn inverse_transform(&self, scores: &Matrix) -> Result<Matrix> {
        Affine::onto(self.mean(), self.components().transpose()).apply(scores)
    }

    /// The nearest point to each row in the principal subspace, $x̃ = x̄ + UUᵀ(x − x̄)$.
    pub fn reconstruct(&self, x: &Matrix) -> Result<Matrix> {
        self.inverse_transform(&self.scores(x)?)
    }

    /// $J = (1/N) ∑ ‖xₙ − x̃ₙ‖²$ on the training data, which is the sum of the discarded eigenvalues.
    pub fn residual_error(&self) -> f64 {
        self.eigenvalues
            .iter()
            .skip(self.kept)
            .fold(0.0, |sum, lambda| sum + lambda)
    }

    /// The kept eigenvalues and their shares of the variance.
    pub fn report(&self) -> Report {
        let percent = self.variance_shares().rows(0, self.kept) * 100.0;
        let so_far = Vector::from_fn(self.kept, |i, _| percent.rows(0, i + 1).sum());
        Report::new()
            .title("Principal components")
            .numbers("eigenvalue", &self.eigenvalues.rows(0, self.kept))
            .row_names(1..=self.kept)
            .numbers("% of variance", &percent)
            .numbers("cumulative %", &so_far)
    }
}

impl Transform for PrincipalComponents {
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        self.scores(x)
    }
}

display_as_report!(PrincipalComponents);
