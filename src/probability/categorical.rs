//! A die with K faces, and belief about its probabilities.

use super::Random;
use super::special::{log_dirichlet_density, log_power};
use crate::display::{Report, display_as_report};
use crate::linalg::ToMatrix;
use crate::{Error, Labels, Result, Vector, check};

/// $p(x = k | μ) = μₖ$. Outcomes are [`Labels`]. A distribution that was fitted to labels matches
/// classes by name, and any other takes them in sorted order.
///
/// ```
/// # use foml::prelude::*;
/// let rolls = Labels::new("abca".chars());
/// assert_close!(Categorical::fit(&rolls)?.probabilities(), [0.5, 0.25, 0.25]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Categorical {
    mu: Vector,
    classes: Option<Vec<String>>,
}

/// $Dir(μ | α) ∝ ∏ₖ μₖ^(αₖ − 1)$, the conjugate prior for a [`Categorical`].
///
/// The first labels that update it name its classes, and later labels are matched by name.
///
/// ```
/// # use foml::prelude::*;
/// let posterior = Dirichlet::new(&dvector![2.0, 2.0, 2.0])?.update_counts(&[3, 1, 0])?;
/// assert_close!(posterior.mode()? * 7.0, [4.0, 2.0, 1.0]);
/// assert_close!(posterior.predictive().probabilities(), [0.5, 0.3, 0.2]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Dirichlet {
    alpha: Vector,
    classes: Option<Vec<String>>,
}

const ONE_EACH: &str = "the data and the distribution need the same number of classes";

/// Nₖ for each of `classes`, or for each of the labels' own if there are no names yet.
fn count_by_class(labels: &Labels, classes: Option<&[String]>) -> Result<Vec<usize>> {
    Ok(labels
        .with_classes(classes.unwrap_or(labels.classes()))?
        .counts())
}

impl Categorical {
    /// The distribution with these probabilities, which sum to one.
    pub fn new(mu: &Vector) -> Result<Self> {
        check::distribution(|| "the entries of mu".into(), mu.as_slice())?;
        Ok(Self {
            mu: mu.clone(),
            classes: None,
        })
    }

    /// Maximum likelihood: $μₖ = Nₖ / N$.
    pub fn fit(labels: &Labels) -> Result<Self> {
        if labels.is_empty() {
            return Err(Error::invalid(
                "the sample is empty; it needs at least one label",
            ));
        }
        let counts = labels.counts().to_matrix();
        Ok(Self {
            mu: counts.column(0) / labels.len() as f64,
            classes: Some(labels.classes().to_vec()),
        })
    }

    /// $μ$.
    pub fn probabilities(&self) -> Vector {
        self.mu.clone()
    }

    /// $∑ₖ Nₖ ln μₖ$, which is $−∞$ for data that $μ$ rules out.
    pub fn log_likelihood(&self, labels: &Labels) -> Result<f64> {
        let counts = count_by_class(labels, self.classes.as_deref())?;
        check::same_size(ONE_EACH, self.mu.len(), counts.len())?;
        let terms = self.mu.iter().zip(counts);
        Ok(terms.map(|(&mu, count)| log_power(mu, count as f64)).sum())
    }

    /// `n` draws. Classes without names are called 0 to $K − 1$.
    pub fn sample(&self, n: usize, random: &mut Random) -> Result<Labels> {
        check::size("the sample", n, 1, "draw fewer")?;
        let draws: Vec<usize> = (0..n).map(|_| random.pick(self.mu.as_slice())).collect();
        match &self.classes {
            Some(classes) => Labels::from_indices(classes, &draws),
            None => Labels::new(0..self.mu.len()).select_rows(&draws),
        }
    }

    /// The probabilities.
    pub fn report(&self) -> Report {
        Report::new().title("Categorical").numbers("μ", &self.mu)
    }
}

impl Dirichlet {
    /// The prior worth $αₖ$ imagined observations of class $k$.
    pub fn new(alpha: &Vector) -> Result<Self> {
        check::vector("alpha", alpha)?;
        check::positive("every entry of alpha", alpha.min())?;
        check::no_overflow("the sum of alpha", &[alpha.sum()])?;
        let alpha = alpha.clone();
        Ok(Self {
            alpha,
            classes: None,
        })
    }

    /// The posterior after these observations.
    pub fn update(&self, labels: &Labels) -> Result<Self> {
        let mut posterior =
            self.update_counts(&count_by_class(labels, self.classes.as_deref())?)?;
        posterior
            .classes
            .get_or_insert_with(|| labels.classes().to_vec());
        Ok(posterior)
    }

    /// The posterior after seeing each class this many times: $αₖ + Nₖ$.
    pub fn update_counts(&self, counts: &[usize]) -> Result<Self> {
        check::same_size(ONE_EACH, self.alpha.len(), counts.len())?;
        Ok(Self {
            alpha: self
                .alpha
                .map_with_location(|k, _, alpha| alpha + counts[k] as f64),
            classes: self.classes.clone(),
        })
    }

    /// $α$.
    pub fn alpha(&self) -> Vector {
        self.alpha.clone()
    }

    /// $αₖ / ∑ⱼ αⱼ$.
    pub fn mean(&self) -> Vector {
        &self.alpha / self.alpha.sum()
    }

    /// The MAP estimate, $(αₖ − 1) / ∑ⱼ (αⱼ − 1)$. It needs every $αₖ ≥ 1$, and one above 1.
    pub fn mode(&self) -> Result<Vector> {
        let excess = self.alpha.add_scalar(-1.0);
        if excess.min() < 0.0 || excess.max() == 0.0 {
            return Err(Error::invalid(format!(
                "with parameters {:?} the density is flat or unbounded, so it has no maximum; \
                 use the mean, or a prior whose parameters are above 1",
                self.alpha.as_slice()
            )));
        }
        Ok(&excess / excess.sum())
    }

    /// The distribution of the next observation, with $μ$ integrated out.
    pub fn predictive(&self) -> Categorical {
        Categorical {
            mu: self.mean(),
            classes: self.classes.clone(),
        }
    }

    /// $ln Dir(μ | α)$, for probabilities $μ$ that sum to one.
    pub fn log_density(&self, mu: &Vector) -> Result<f64> {
        check::same_size(ONE_EACH, self.alpha.len(), mu.len())?;
        let mu = Categorical::new(mu)?.mu;
        // On an edge where one factor is 0 and another infinite, call the density 0.
        Ok(log_dirichlet_density(self.alpha.as_slice(), mu.as_slice()).max(f64::NEG_INFINITY))
    }

    /// The parameters and the mean.
    pub fn report(&self) -> Report {
        Report::new()
            .title("Dirichlet")
            .numbers("α", &self.alpha)
            .numbers("mean", &self.mean())
    }
}

display_as_report!(Categorical, Dirichlet);
