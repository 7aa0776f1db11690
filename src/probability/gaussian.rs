//! The Gaussian distribution in D dimensions.

use std::f64::consts::TAU;

use super::Random;
use crate::display::{Report, display_as_report};
use crate::linalg::{
    Affine, Deviations, Origin, Span, above, cholesky, product, solve_lower, squared_row_norms,
    thin_qr, transposed_product,
};
use crate::{Error, Matrix, Result, Vector, check};

/// $N(x | μ, Σ) = (2π)^(−D/2) |Σ|^(−1/2) exp{−½ (x − μ)ᵀ Σ⁻¹ (x − μ)}$.
///
/// It keeps the Cholesky factor $L$ of $Σ = LLᵀ$, so every covariance derived from it stays positive
/// definite.
///
/// ```
/// # use foml::prelude::*;
/// let joint = Gaussian::new(&dvector![0.0, 0.0], &dmatrix![1.0, 0.8; 0.8, 1.0])?;
/// let first = joint.conditional(&[1], &dvector![2.0])?;
/// assert_close!(first.mean(), 1.6);
/// assert_close!(first.covariance(), 0.36);
/// assert_eq!(joint.sample(50, &mut Random::new(1))?.shape(), (50, 2));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gaussian {
    mean: Vector,
    l: Matrix,
}

impl Gaussian {
    /// The Gaussian with this mean and this symmetric, positive definite covariance.
    pub fn new(mean: &Vector, covariance: &Matrix) -> Result<Self> {
        check::vector("the mean", mean)?;
        let rule = "the covariance needs a row for each entry of the mean";
        check::same_size(rule, mean.len(), covariance.nrows())?;
        Ok(Self {
            mean: mean.clone(),
            l: cholesky(covariance)?,
        })
    }

    /// The Gaussian with covariance $σ²I$.
    pub fn isotropic(mean: &Vector, variance: f64) -> Result<Self> {
        check::positive("the variance", variance)?;
        let d = mean.len();
        check::size("the covariance", d, d, "use fewer dimensions")?;
        Self::new(mean, &Matrix::from_diagonal_element(d, d, variance))
    }

    /// The Gaussian whose covariance is AᵀA.
    pub(crate) fn from_root(mean: Vector, a: &Matrix) -> Result<Self> {
        check::no_overflow("the mean", mean.as_slice())?;
        let l = thin_qr(a)?.r.transpose();
        if l.diagonal().min() == 0.0 {
            return Err(Error::Overflow("the ratio of two variances"));
        }
        Ok(Self { mean, l })
    }

    /// The maximum-likelihood fit to the rows of `x`: their mean, and their covariance with
    /// divisor $N$.
    pub fn fit(x: &Matrix) -> Result<Self> {
        let deviations = check::blame("the data", x, || Deviations::new(x, Origin::Mean))?;
        let span = Span::new(&deviations)?;
        let ((n, d), rank) = (x.shape(), span.rank());
        if rank < d {
            return Err(Error::Singular(format!(
                "the {n} rows vary in only {rank} of {d} directions, so their covariance is \
                 singular; drop constant or redundant columns, or add rows"
            )));
        }
        Self::from_root(deviations.centre(), &(span.root / (n as f64).sqrt()))
    }

    /// $μ$.
    pub fn mean(&self) -> Vector {
        self.mean.clone()
    }

    /// $Σ$.
    pub fn covariance(&self) -> Matrix {
        product(&self.l, &self.l.transpose())
    }

    /// Lᵀ, whose rows have Σ as their scatter.
    pub(crate) fn root(&self) -> Matrix {
        self.l.transpose()
    }

    /// $Λ = Σ⁻¹$.
    pub fn precision(&self) -> Matrix {
        let inverse = self.inverse_l();
        transposed_product(&inverse, &inverse)
    }

    fn inverse_l(&self) -> Matrix {
        solve_lower(&self.l, Matrix::identity(self.mean.len(), self.mean.len()))
    }

    /// $Δ² = (x − μ)ᵀ Σ⁻¹ (x − μ) = ‖L⁻¹(x − μ)‖²$, for each row of `x`.
    pub fn squared_mahalanobis(&self, x: &Matrix) -> Result<Vector> {
        let whiten = Affine::through(self.mean(), self.inverse_l().transpose());
        Ok(squared_row_norms(&whiten.apply(x)?))
    }

    /// $ln N(x | μ, Σ)$ for each row of `x`.
    pub fn log_density(&self, x: &Matrix) -> Result<Vector> {
        let log_det = 2.0 * self.l.diagonal().map(f64::ln).sum();
        let constant = self.mean.len() as f64 * TAU.ln() + log_det;
        let distances = self.squared_mahalanobis(x)?;
        Ok(distances.map(|squared| -0.5 * (constant + squared)))
    }

    /// $N(x | μ, Σ)$ for each row of `x`.
    pub fn density(&self, x: &Matrix) -> Result<Vector> {
        Ok(self.log_density(x)?.map(f64::exp))
    }

    /// `n` rows, each $x = μ + Lz$ with $z$ drawn from $N(0, I)$.
    pub fn sample(&self, n: usize, random: &mut Random) -> Result<Matrix> {
        check::size("the sample", n, self.mean.len(), "draw fewer rows")?;
        let z = random.normal_matrix(n, self.mean.len());
        Affine::onto(self.mean(), self.l.transpose()).apply(&z)
    }

    /// $p(x_a) = N(μ_a, Σ_aa)$, for the coordinates $a$ in `keep`.
    pub fn marginal(&self, keep: &[usize]) -> Result<Self> {
        check::indices("coordinate", keep, self.mean.len())?;
        if keep.is_empty() || (1..keep.len()).any(|i| keep[..i].contains(&keep[i])) {
            return Err(Error::invalid(format!(
                "name at least one coordinate, and each only once, not {keep:?}"
            )));
        }
        let root = self.l.select_rows(keep).transpose();
        Self::from_root(self.mean.select_rows(keep), &root)
    }

    /// $p(x_a | x_b) = N(μ_a + Σ_ab Σ_bb⁻¹ (x_b − μ_b), Σ_aa − Σ_ab Σ_bb⁻¹ Σ_ba)$, where the
    /// coordinates $b$ in `given` take these `values`, and $a$ is the rest in their order.
    pub fn conditional(&self, given: &[usize], values: &Vector) -> Result<Self> {
        let observed = self.marginal(given)?;
        check::same_size(
            "each given coordinate needs a value",
            given.len(),
            values.len(),
        )?;
        check::vector("the given values", values)?;
        let (b, a) = (given.len(), self.mean.len() - given.len());
        if a == 0 {
            return Err(Error::invalid(
                "every coordinate is given, so none is left to have a distribution",
            ));
        }
        // With b first, x = μ + Lz: x_b fixes z_b, and the rest of z is still standard normal.
        let rest = (0..a + b).filter(|i| !given.contains(i));
        let joint = self.marginal(&given.iter().copied().chain(rest).collect::<Vec<_>>())?;
        let z_b = observed.inverse_l() * (values - observed.mean);
        let mean = joint.mean.rows(b, a) + joint.l.view((b, 0), (a, b)) * z_b;
        Self::from_root(mean, &joint.l.view((b, b), (a, a)).transpose())
    }

    /// The joint distribution of $(x, y)$, where $x$ has this distribution and $y = Ax + ε$. The `noise`
    /// $ε$ is independent of $x$, and its mean is the offset $b$.
    pub fn linear_joint(&self, a: &Matrix, noise: &Self) -> Result<Self> {
        let (d, m) = (self.mean.len(), noise.mean.len());
        check::matrix("the matrix A", a)?;
        check::same_size("A needs a column for each entry of x", d, a.ncols())?;
        check::same_size("A needs a row for each entry of the noise", m, a.nrows())?;
        let mut l = above(&self.l, &product(a, &self.l)).resize_horizontally(d + m, 0.0);
        l.view_mut((d, d), (m, m)).copy_from(&noise.l);
        let mut mean = self.mean().resize_vertically(d + m, 0.0);
        mean.rows_mut(d, m)
            .copy_from(&(a * &self.mean + &noise.mean));
        check::no_overflow("the spread of Ax", l.as_slice())?;
        check::no_overflow("the mean of Ax", mean.as_slice())?;
        Ok(Self { mean, l })
    }

    /// $p(y) = N(Aμ + b, Σ_ε + AΣAᵀ)$ for the model of [`linear_joint`](Self::linear_joint).
    pub fn linear_marginal(&self, a: &Matrix, noise: &Self) -> Result<Self> {
        self.linear_joint(a, noise)?
            .marginal(&self.positions_of_y(a))
    }

    /// Bayes' rule, $p(x | y)$, for the model of [`linear_joint`](Self::linear_joint).
    pub fn linear_posterior(&self, a: &Matrix, noise: &Self, y: &Vector) -> Result<Self> {
        self.linear_joint(a, noise)?
            .conditional(&self.positions_of_y(a), y)
    }

    fn positions_of_y(&self, a: &Matrix) -> Vec<usize> {
        (self.mean.len()..).take(a.nrows()).collect()
    }

    /// The mean beside the covariance.
    pub fn report(&self) -> Report {
        Report::new()
            .title("Gaussian")
            .numbers("mean", &self.mean)
            .numbers("Σ", &self.covariance())
    }
}

display_as_report!(Gaussian);
