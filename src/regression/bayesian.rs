//! Bayesian linear regression.

use std::f64::consts::TAU;

use super::LinearModel;
use super::evidence::best_precisions;
use super::linear_model::outputs;
use crate::display::{Report, display_as_report, format_number};
use crate::linalg::{
    Compressed, Origin, Problem, column_vector, product, product_with_transpose, squared_row_norms,
    stack_columns,
};
use crate::probability::Gaussian;
use crate::{Matrix, Regressor, Result, Vector, check};

/// With the prior $N(w | 0, α⁻¹I)$ and noise of precision $β$, the posterior is $N(w | m_N, S_N)$, where
/// $S_N⁻¹ = αI + βΦᵀΦ$ and $m_N = βS_NΦᵀt$. The prior covers the intercept too.
///
/// ```
/// # use foml::prelude::*;
/// let (phi, t) = (dmatrix![1.0; 1.0], dvector![0.1, 0.3]);
/// let fit = BayesianRegression::new(1.0, 1.0).fit(&phi, &t)?;
/// assert_close!(fit.weights(), 0.4 / 3.0);
/// assert_close!(fit.predictive_variance(&dmatrix![1.0])?, 1.0 + 1.0 / 3.0);
///
/// let best = BayesianRegression::maximum_evidence().fit(&phi, &t)?;
/// assert_close!([best.alpha(), best.beta()], [100.0 / 3.0, 50.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct BayesianRegression {
    precisions: Option<(f64, f64)>,
}

/// The posterior over the weights.
#[derive(Clone, Debug)]
pub struct BayesianFit {
    alpha: f64,
    beta: f64,
    mean: LinearModel,
    /// S_N is BBᵀ/β in the directions that the data has explored, and the prior's α⁻¹I elsewhere.
    b: Matrix,
    explored: Matrix,
    log_evidence: f64,
    /// All the data so far, and its true number of rows.
    seen: Compressed,
    n: usize,
}

impl BayesianRegression {
    /// The model with prior precision $α$ and noise precision $β$.
    pub fn new(alpha: f64, beta: f64) -> Self {
        Self {
            precisions: Some((alpha, beta)),
        }
    }

    /// Chooses the $α$ and $β$ that maximise the evidence $p(t | α, β)$.
    pub fn maximum_evidence() -> Self {
        Self { precisions: None }
    }

    /// The posterior given the targets `t`. With $α$ and $β$ given there may be no rows, and the
    /// posterior is then the prior.
    pub fn fit(&self, phi: &Matrix, t: &Vector) -> Result<BayesianFit> {
        check::intercept(phi, t.as_slice())?;
        let seen = if self.precisions.is_some() && phi.nrows() == 0 && t.is_empty() {
            // A row of zeros says nothing about w.
            Compressed::new(
                &Matrix::zeros(1, phi.ncols()),
                &Vector::zeros(1),
                Origin::Zero,
            )?
        } else {
            Compressed::new(phi, t, Origin::Zero)?
        };
        let problem = seen.problem()?;
        let (alpha, beta) = match self.precisions {
            Some(precisions) => precisions,
            None => best_precisions(&seen, &problem, t.len())?,
        };
        BayesianFit::new(alpha, beta, &seen, &problem, t.len())
    }
}

impl BayesianFit {
    fn new(alpha: f64, beta: f64, seen: &Compressed, problem: &Problem, n: usize) -> Result<Self> {
        check::positive("alpha", alpha)?;
        check::positive("beta", beta)?;
        check::positive("alpha / beta", alpha / beta)?;
        // The mean is the ridge solution with λ = α/β.
        let span = problem.span()?;
        let (b, log_volume) = span.regularised(alpha / beta)?;
        let ridge = problem.solve(&b, alpha / beta)?;
        let (mean, residuals) = (
            column_vector(&ridge.weights(), 0),
            problem.residuals(&ridge)?,
        );

        // ln p(t) = (M/2) ln α + (N/2) ln β − E(m_N) − ½ ln |S_N⁻¹| − (N/2) ln 2π. In an unexplored
        // direction S_N⁻¹ is α, which cancels, so only the explored ones are counted.
        let rank = span.rank() as f64;
        let error = 0.5 * (beta * residuals.norm_squared() + alpha * mean.norm_squared());
        let half_log_det = 0.5 * rank * beta.ln() + log_volume;
        let log_evidence =
            0.5 * (rank * alpha.ln() + n as f64 * (beta / TAU).ln()) - error - half_log_det;
        check::no_overflow("the log evidence", &[log_evidence])?;
        Ok(Self {
            alpha,
            beta,
            mean: LinearModel::new(&mean)?,
            b,
            explored: span.directions(),
            log_evidence,
            seen: seen.clone(),
            n,
        })
    }

    /// The posterior after more rows, with the same $α$ and $β$.
    pub fn update(&self, phi: &Matrix, t: &Vector) -> Result<Self> {
        check::columns(phi, self.b.nrows())?;
        if phi.nrows() == 0 && t.is_empty() {
            return Ok(self.clone());
        }
        let seen = self.seen.joined(&Compressed::new(phi, t, Origin::Zero)?)?;
        Self::new(
            self.alpha,
            self.beta,
            &seen,
            &seen.problem()?,
            self.n + t.len(),
        )
    }

    /// $α$, the precision of the prior.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// $β$, the precision of the noise.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// $m_N$, the posterior mean, which is also the MAP estimate.
    pub fn weights(&self) -> Vector {
        self.mean.weights()
    }

    /// $N(w | m_N, S_N)$, for its covariance, density and samples.
    pub fn posterior(&self) -> Result<Gaussian> {
        let m = self.b.nrows();
        check::size(
            "the posterior covariance",
            m,
            2 * m,
            "use fewer basis functions",
        )?;
        let root = self.times_root(&Matrix::identity(m, m))?.transpose();
        Gaussian::from_root(self.weights(), &root)
    }

    /// ΦR, for an R with RRᵀ = S_N.
    fn times_root(&self, phi: &Matrix) -> Result<Matrix> {
        let learned = outputs(phi, &self.b)? / self.beta.sqrt();
        if self.explored.is_square() {
            return Ok(learned);
        }
        let unexplored =
            phi - product_with_transpose(&product(phi, &self.explored), &self.explored);
        stack_columns(&[&learned, &(unexplored / self.alpha.sqrt())])
    }

    /// $σ²(x) = 1/β + φᵀS_Nφ$ for each row: the noise, plus what is still unknown about $w$.
    pub fn predictive_variance(&self, phi: &Matrix) -> Result<Vector> {
        let variance = squared_row_norms(&self.times_root(phi)?).add_scalar(self.beta.recip());
        check::no_overflow("the predictive variance", variance.as_slice())?;
        Ok(variance)
    }

    /// $k(x, x′) = βφ(x)ᵀS_Nφ(x′)$, with a row for each row of `phi` and a column for each of `other`.
    /// When `other` is the training $Φ$, this matrix times $t$ is the predictive mean.
    pub fn equivalent_kernel(&self, phi: &Matrix, other: &Matrix) -> Result<Matrix> {
        check::size("the kernel", phi.nrows(), other.nrows(), "pass fewer rows")?;
        Ok(product_with_transpose(&self.times_root(phi)?, &self.times_root(other)?) * self.beta)
    }

    /// $ln p(t | α, β)$ of all the data so far.
    pub fn log_evidence(&self) -> f64 {
        self.log_evidence
    }

    /// $γ = ∑ᵢ λᵢ / (α + λᵢ)$, the number of weights that the data has determined. The $λᵢ$ are the
    /// eigenvalues of $βΦᵀΦ$.
    pub fn effective_parameters(&self) -> f64 {
        product(&self.seen.phi, &self.b).norm_squared()
    }

    /// The posterior mean, the precisions and the evidence.
    pub fn report(&self) -> Report {
        let [alpha, beta, evidence] = [self.alpha, self.beta, self.log_evidence].map(format_number);
        let title = format!("Posterior mean: α = {alpha}, β = {beta}, log evidence {evidence}");
        self.mean.report().title(title)
    }
}

impl Regressor for BayesianFit {
    /// The predictive mean, m_Nᵀφ.
    fn predict(&self, phi: &Matrix) -> Result<Vector> {
        self.mean.predict(phi)
    }
}

display_as_report!(BayesianFit);
