//! Generative classifiers with a Gaussian density for each class.

use super::LinearDiscriminant;
use super::class_density::{Covariance, Estimate, Likelihood};
use super::fisher::{closeness, invertible_within};
use crate::decision::{normalise_logs, normalised};
use crate::display::{Report, display_as_report};
use crate::linalg::{Deviations, Origin, Span};
use crate::probability::{Categorical, Gaussian};
use crate::{Error, Labels, Matrix, PosteriorModel, Result, Vector, check};

const SHRINK: &str = "add shrinkage";

/// $p(Cₖ | x) ∝ πₖ N(x | μₖ, Σₖ)$, with the maximum-likelihood $πₖ = Nₖ/N$, class means $μₖ$, and
/// covariances from the class covariances $Sₖ$, whose divisor is $Nₖ$.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![-1.0; 1.0; 1.0; 3.0];
/// let model = GaussianClasses::shared().fit(&x, &Labels::new("aabb".chars()))?;
/// // The means are 0 and 2 and the variance is 1, so the log odds are 2x − 2.
/// assert_close!(model.posteriors(&dmatrix![3.0])?, [sigmoid(-4.0), sigmoid(4.0)]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct GaussianClasses {
    form: Form,
    shrinkage: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Shared,
    Separate,
    Diagonal,
}

/// Class priors and Gaussian class densities.
#[derive(Clone, Debug)]
pub struct GaussianClassifier {
    classes: Vec<String>,
    priors: Vector,
    means: Matrix,
    /// One for each class, or one for all.
    covariances: Vec<Covariance>,
    likelihood: Likelihood,
}

impl GaussianClasses {
    /// $Σ = ∑ₖ (Nₖ/N) Sₖ$ for every class. Boundaries are linear: linear discriminant analysis.
    pub fn shared() -> Self {
        Self {
            form: Form::Shared,
            shrinkage: 0.0,
        }
    }

    /// $Σₖ = Sₖ$. Boundaries are quadratic: quadratic discriminant analysis.
    pub fn separate() -> Self {
        Self {
            form: Form::Separate,
            shrinkage: 0.0,
        }
    }

    /// $Σₖ$ is the diagonal of $Sₖ$, so features are independent given the class: Gaussian naive Bayes.
    pub fn diagonal() -> Self {
        Self {
            form: Form::Diagonal,
            shrinkage: 0.0,
        }
    }

    /// Uses $(1 − γ)Σₖ + γV$, for $γ$ from 0 to 1. $V$ is diagonal, and holds each feature's variance
    /// within the classes, or over all rows if that is 0, so units still do not matter.
    pub fn shrinkage(self, gamma: f64) -> Self {
        Self {
            shrinkage: gamma,
            ..self
        }
    }

    /// Estimates the priors, means and covariances.
    pub fn fit(&self, x: &Matrix, labels: &Labels) -> Result<GaussianClassifier> {
        check::fraction("the shrinkage", self.shrinkage)?;
        let labels = labels.paired_with(x)?;
        let within = Deviations::within_classes(x, labels.indices(), self.form == Form::Shared)?;
        let overall = within.overall()?;
        let root_n = (x.nrows() as f64).sqrt();
        let target = overall.spreads.zip_map(&within.spreads, |total, within| {
            if within > 0.0 && total > 0.0 {
                within / root_n
            } else {
                total / root_n
            }
        });
        let (covariances, likelihood) = match self.form {
            Form::Shared => self.fit_shared(root_n, &within, &overall, &target)?,
            Form::Separate | Form::Diagonal => self.fit_each(x, &labels, &within, &target)?,
        };
        Ok(GaussianClassifier {
            classes: labels.classes().to_vec(),
            priors: Categorical::fit(&labels)?.probabilities(),
            means: within.centres(),
            covariances,
            likelihood,
        })
    }

    fn fit_shared(
        &self,
        root_n: f64,
        within: &Deviations,
        overall: &Deviations,
        target: &Vector,
    ) -> Result<(Vec<Covariance>, Likelihood)> {
        let (covariance, b);
        if self.shrinkage == 0.0 {
            let span = invertible_within(within, overall, SHRINK)?;
            (covariance, b) = (
                Covariance::full(span.root / root_n),
                span.inverse_root * root_n,
            );
        } else {
            let pooled = Covariance::full(Span::new(within)?.root / root_n);
            covariance = pooled.shrunk(self.shrinkage, target);
            b = covariance.span()?.inverse_root;
        }
        // The quadratic term xᵀΣ⁻¹x is the same for every class, so it cancels.
        let mean = overall.centre();
        let offsets = within.centres_from(&mean);
        Ok((
            vec![covariance],
            Likelihood::Linear(closeness(mean, &offsets, &b)),
        ))
    }

    fn fit_each(
        &self,
        x: &Matrix,
        labels: &Labels,
        within: &Deviations,
        target: &Vector,
    ) -> Result<(Vec<Covariance>, Likelihood)> {
        let (counts, means) = (labels.counts(), within.centres());
        let spreads = |k: usize| within.class_spreads.row(k).transpose();
        let estimates: Vec<Estimate> = if self.form == Form::Separate {
            let spans = Span::of_each_class(x, &labels.rows_by_class())?.into_iter();
            spans
                .zip(&counts)
                .map(|(span, &n)| Estimate::full(span, n))
                .collect()
        } else {
            let diagonal = |k: usize| Estimate::diagonal(spreads(k), counts[k]);
            (0..counts.len()).map(diagonal).collect()
        };

        // A constant column says nothing about the class. Nor does one that others determine, once
        // the covariance can see the link.
        let mut used: Vec<usize> = (0..x.ncols()).filter(|&j| target[j] > 0.0).collect();
        let sees_links = self.form == Form::Separate && self.shrinkage == 0.0;
        if sees_links && !estimates.iter().all(|s| s.inverts(&used)) {
            used = Deviations::new(x, Origin::Mean)?.independent_columns();
        }

        let (mut covariances, mut densities) = (Vec::new(), Vec::new());
        for (k, estimate) in estimates.into_iter().enumerate() {
            let (class, mean) = (&labels.classes()[k], means.row(k).transpose());
            let (covariance, density) = estimate.finish(self.shrinkage, target, mean, &used)?;
            let fault = || singular(class, &spreads(k), counts[k], &used, self.form);
            densities.push(density.ok_or_else(fault)?);
            covariances.push(covariance);
        }
        Ok((covariances, Likelihood::Quadratic(densities)))
    }
}

fn singular(class: &str, spreads: &Vector, n: usize, used: &[usize], form: Form) -> Error {
    let d = used.len();
    let cause = match used.iter().find(|&&j| spreads[j] == 0.0) {
        _ if n == 1 || (form == Form::Separate && n <= d) => {
            format!("has {n} row(s) but {d} feature(s)")
        }
        Some(j) => format!("has no variance in column {j} (counting from 0)"),
        None => "is flat, with one feature a linear function of the others".into(),
    };
    Error::Singular(format!(
        "class {class:?} {cause}, so its covariance is singular; share one covariance between \
         classes, or {SHRINK}"
    ))
}

impl GaussianClassifier {
    /// The Bayes classifier for known classes, each a name, a prior and a density.
    pub fn new(classes: &[(&str, f64, &Gaussian)]) -> Result<Self> {
        let names = Labels::new(classes.iter().map(|class| class.0));
        check::same_size(
            "each class needs a name of its own",
            classes.len(),
            names.classes().len(),
        )?;
        let sorted: Vec<_> = (0..classes.len())
            .map(|k| classes[names.rows_of(k)[0]])
            .collect();
        let priors = Vector::from_fn(sorted.len(), |k, _| sorted[k].1);
        check::priors(&priors, sorted.len())?;
        let used: Vec<usize> = (0..sorted[0].2.mean().len()).collect();
        let mut means = Matrix::zeros(sorted.len(), used.len());
        let (mut covariances, mut densities) = (Vec::new(), Vec::new());
        for (k, (class, _, gaussian)) in sorted.iter().enumerate() {
            let mean = gaussian.mean();
            check::same_size(
                "every class needs the same dimension",
                used.len(),
                mean.len(),
            )?;
            means.set_row(k, &mean.transpose());
            covariances.push(Covariance::full(gaussian.root()));
            let density = covariances[k].density(&mean, &used)?;
            let singular =
                || Error::Singular(format!("the covariance of class {class:?} is singular"));
            densities.push(density.ok_or_else(singular)?);
        }
        Ok(Self {
            classes: names.classes().to_vec(),
            priors,
            means,
            covariances,
            likelihood: Likelihood::Quadratic(densities),
        })
    }

    /// $πₖ$ for each class.
    pub fn priors(&self) -> Vector {
        self.priors.clone()
    }

    /// The same class densities with other priors.
    pub fn with_priors(&self, priors: &Vector) -> Result<Self> {
        check::priors(priors, self.classes.len())?;
        Ok(Self {
            priors: priors.clone(),
            ..self.clone()
        })
    }

    /// The $K × D$ means, one to a row.
    pub fn means(&self) -> Matrix {
        self.means.clone()
    }

    /// $Σₖ$ of the class at position `k`, after any shrinkage.
    pub fn covariance(&self, k: usize) -> Result<Matrix> {
        check::indices("class", &[k], self.classes.len())?;
        self.covariances[k.min(self.covariances.len() - 1)].matrix()
    }

    /// $p(x | Cₖ)$ of the class at position `k`. Constant or repeated columns leave it no density.
    pub fn class_density(&self, k: usize) -> Result<Gaussian> {
        let covariance = self.covariance(k)?;
        Gaussian::new(&self.means.row(k).transpose(), &covariance)
    }

    /// With a shared covariance, the activations $aₖ = wₖᵀx + wₖ₀$ whose softmax is the posterior:
    /// $wₖ = Σ⁻¹μₖ$ and $wₖ₀ = −½μₖᵀΣ⁻¹μₖ + ln πₖ$, each less a part that all classes share. So only
    /// differences between columns compare with those formulas.
    pub fn linear_discriminant(&self) -> Result<LinearDiscriminant> {
        let Likelihood::Linear(map) = &self.likelihood else {
            return Err(Error::invalid(
                "only a shared covariance gives linear boundaries; fit GaussianClasses::shared",
            ));
        };
        check::positive("every prior", self.priors.min())?;
        let mut map = map.clone();
        map.offset += self.priors.map(f64::ln);
        Ok(LinearDiscriminant {
            classes: self.classes.clone(),
            map,
        })
    }

    /// Each class's prior and mean.
    pub fn report(&self) -> Report {
        let table = Report::new()
            .title("Gaussian classes")
            .row_names(&self.classes);
        table
            .numbers("prior", &self.priors)
            .numbers("mean", &self.means)
    }

    /// ln p(x, Cₖ), less a term that all classes share.
    fn compute_log_joint(&self, x: &Matrix) -> Result<Matrix> {
        check::columns(x, self.means.ncols())?;
        let mut log_joint = self.likelihood.logs(x)?;
        for (mut logs, prior) in log_joint.column_iter_mut().zip(&self.priors) {
            let log_prior = prior.ln();
            logs.as_mut_slice()
                .iter_mut()
                .for_each(|log| *log += log_prior);
        }
        Ok(log_joint)
    }
}

impl PosteriorModel for GaussianClassifier {
    fn posteriors(&self, x: &Matrix) -> Result<Matrix> {
        normalised(self.compute_log_joint(x)?)
    }

    fn log_posteriors(&self, x: &Matrix) -> Result<Matrix> {
        normalise_logs(self.compute_log_joint(x)?)
    }
}

super::classify_by_largest!(GaussianClassifier, posteriors);
display_as_report!(GaussianClassifier);
