//! Naive Bayes for discrete features.

use super::{LinearDiscriminant, classify_by_largest};
use crate::decision::{normalise_logs, normalised};
use crate::display::{Report, display_as_report};
use crate::linalg::{Affine, column, in_parallel, larger, update_rows, zeros};
use crate::probability::{Categorical, Random};
use crate::{Error, Labels, Matrix, PosteriorModel, Result, Vector, check};

/// Takes the features to be independent given the class: $p(Cₖ | x) ∝ πₖ ∏ⱼ p(xⱼ | Cₖ)$.
///
/// A feature with $L$ values 0, …, $L − 1$ has $p(xⱼ = v | Cₖ) = (count + s) / (Nₖ + Ls)$. The smoothing $s$
/// is 1 unless set, which is the MAP estimate under a Dirichlet prior with every $α = s + 1$.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![0.0; 0.0; 1.0; 1.0];
/// let model = NaiveBayes::bernoulli().fit(&x, &Labels::new("aabb".chars()))?;
/// assert_close!(model.templates()?, [0.25, 0.75]);
/// assert_close!(model.posteriors(&dmatrix![1.0])?, [0.25, 0.75]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct NaiveBayes {
    levels: Option<usize>,
    smoothing: f64,
}

/// Class priors, and a table of probabilities for each feature.
#[derive(Clone, Debug)]
pub struct NaiveBayesModel {
    classes: Vec<String>,
    priors: Vector,
    /// For each feature, L × K.
    tables: Vec<Matrix>,
}

impl NaiveBayes {
    /// For features that are 0 or 1.
    pub fn bernoulli() -> Self {
        Self::categorical().levels(2)
    }

    /// For features coded 0, 1, 2, …, each up to its largest value in training.
    pub fn categorical() -> Self {
        Self {
            levels: None,
            smoothing: 1.0,
        }
    }

    /// Gives every feature the values 0 to `levels` − 1, whether or not training meets them all.
    pub fn levels(self, levels: usize) -> Self {
        Self {
            levels: Some(levels),
            ..self
        }
    }

    /// Adds `s` to every count. With 0, a value unseen in a class rules that class out.
    pub fn smoothing(self, s: f64) -> Self {
        Self {
            smoothing: s,
            ..self
        }
    }

    /// Counts how often each value occurs in each class.
    pub fn fit(&self, x: &Matrix, labels: &Labels) -> Result<NaiveBayesModel> {
        check::non_negative("the smoothing", self.smoothing)?;
        let labels = labels.paired_with(x)?;
        check::blame("the training data", x, || self.count(x, &labels))
    }

    fn count(&self, x: &Matrix, labels: &Labels) -> Result<NaiveBayesModel> {
        let (k, sizes) = (labels.classes().len(), labels.counts());
        let largest = |j: usize| column(x, j).iter().copied().fold(0.0, larger);
        let seen = |j: usize| (largest(j) as usize).saturating_add(1);
        let levels = in_parallel(x.ncols(), x.nrows(), &|j| {
            self.levels.unwrap_or_else(|| seen(j))
        });
        let total = levels
            .iter()
            .fold(0, |sum: usize, &l| sum.saturating_add(l));
        check::size(
            "the tables of counts",
            total,
            k,
            "code each feature as 0, 1, 2, …",
        )?;
        check::no_overflow("the smoothed counts", &[total as f64 * self.smoothing])?;

        let table = |j: usize| {
            let (l, mut counts) = (levels[j], vec![0usize; levels[j] * k]);
            for (n, (&value, &class)) in column(x, j).iter().zip(labels.indices()).enumerate() {
                counts[class * l + code(value, l).ok_or_else(|| not_a_code(x, n, j, l))?] += 1;
            }
            let total = |k: usize| sizes[k] as f64 + l as f64 * self.smoothing;
            let probability = |v, k| (counts[k * l + v] as f64 + self.smoothing) / total(k);
            Ok(Matrix::from_fn(l, k, probability))
        };
        Ok(NaiveBayesModel {
            classes: labels.classes().to_vec(),
            priors: Categorical::fit(labels)?.probabilities(),
            tables: in_parallel(x.ncols(), x.nrows(), &table)
                .into_iter()
                .collect::<Result<_>>()?,
        })
    }
}

/// The value as a whole number below `levels`, if it is one.
fn code(value: f64, levels: usize) -> Option<usize> {
    let whole = value as u32;
    (f64::from(whole) == value && (whole as usize) < levels).then_some(whole as usize)
}

#[cold]
fn not_a_code(x: &Matrix, n: usize, j: usize, levels: usize) -> Error {
    Error::invalid(format!(
        "row {n}, column {j} (counting from 0) is {}, but this naive Bayes model takes whole \
         numbers from 0 to {}; threshold or recode the feature, allow more values with `levels`, \
         or use GaussianClasses::diagonal for measurements",
        x[(n, j)],
        levels.saturating_sub(1)
    ))
}

impl NaiveBayesModel {
    /// $πₖ$ for each class.
    pub fn priors(&self) -> Vector {
        self.priors.clone()
    }

    /// $p(xⱼ = v | Cₖ)$ for the feature $j$, with a row for each class and a column for each value.
    pub fn probabilities(&self, feature: usize) -> Result<Matrix> {
        check::indices("feature", &[feature], self.tables.len())?;
        Ok(self.tables[feature].transpose())
    }

    /// For binary features, the $K × D$ matrix of $μₖⱼ = p(xⱼ = 1 | Cₖ)$.
    pub fn templates(&self) -> Result<Matrix> {
        for table in &self.tables {
            check::same_size("this needs features with two values", 2, table.nrows())?;
        }
        Ok(Matrix::from_fn(
            self.classes.len(),
            self.tables.len(),
            |k, j| self.tables[j][(1, k)],
        ))
    }

    /// For binary features, $ln p(x, Cₖ)$ as the linear function that it is:
    /// $∑ⱼ xⱼ ln(μₖⱼ / (1 − μₖⱼ)) + ∑ⱼ ln(1 − μₖⱼ) + ln πₖ$.
    pub fn linear_discriminant(&self) -> Result<LinearDiscriminant> {
        let mu = self.templates()?;
        let rule = "above 0, which smoothing ensures";
        let least = mu.min().min(1.0 - mu.max());
        check::setting("the probability of every value", least, least > 0.0, rule)?;
        let off = mu.map(|mu| (-mu).ln_1p());
        let slopes = (mu.map(f64::ln) - &off).transpose();
        Ok(LinearDiscriminant {
            classes: self.classes.clone(),
            map: Affine::onto(off.column_sum() + self.priors.map(f64::ln), slopes),
        })
    }

    /// $ln p(x, Cₖ)$, with a row for each row of `x`. Logs are added because the product of many
    /// probabilities would underflow.
    pub fn log_joint(&self, x: &Matrix) -> Result<Matrix> {
        check::inputs(x, self.tables.len())?;
        check::size(
            "the posteriors",
            x.nrows(),
            self.classes.len(),
            "pass fewer rows at a time",
        )?;
        let check_codes = |j: usize| {
            let levels = self.tables[j].nrows();
            let wrong = column(x, j).iter().position(|&x| code(x, levels).is_none());
            wrong.map_or(Ok(()), |n| Err(not_a_code(x, n, j, levels)))
        };
        in_parallel(x.ncols(), x.nrows(), &check_codes)
            .into_iter()
            .collect::<Result<()>>()?;
        // One matrix product is quicker, but it subtracts, so it needs logs of a moderate size.
        let is_moderate = self.tables.iter().all(|table| table.min() > 1e-9);
        if is_moderate && let Ok(linear) = self.linear_discriminant() {
            return linear.outputs(x);
        }
        let tables: Vec<Matrix> = self.tables.iter().map(|t| t.map(f64::ln)).collect();
        let mut logs = zeros(x.nrows(), self.classes.len());
        update_rows(&mut logs, x.ncols(), &|rows, mut classes| {
            for (logs, prior) in classes.iter_mut().zip(&self.priors) {
                logs.fill(prior.ln());
            }
            for (j, table) in tables.iter().enumerate() {
                let values: Vec<usize> = column(x, j)[rows.clone()]
                    .iter()
                    .map(|&x| x as usize)
                    .collect();
                for (k, logs) in classes.iter_mut().enumerate() {
                    let of_value = column(table, k);
                    logs.iter_mut()
                        .zip(&values)
                        .for_each(|(log, &v)| *log += of_value[v]);
                }
            }
        });
        Ok(logs)
    }

    /// `n` new rows from the class at position `k`.
    pub fn sample(&self, k: usize, n: usize, random: &mut Random) -> Result<Matrix> {
        check::indices("class", &[k], self.classes.len())?;
        check::size("the sample", n, self.tables.len(), "draw fewer rows")?;
        let draw = |j: usize, _| random.pick(column(&self.tables[j], k)) as f64;
        Ok(Matrix::from_fn(self.tables.len(), n, draw).transpose())
    }

    /// The class priors.
    pub fn report(&self) -> Report {
        let title = format!("Naive Bayes on {} features", self.tables.len());
        Report::new()
            .title(title)
            .row_names(&self.classes)
            .numbers("prior", &self.priors)
    }
}

impl PosteriorModel for NaiveBayesModel {
    fn posteriors(&self, x: &Matrix) -> Result<Matrix> {
        normalised(self.log_joint(x)?)
    }

    fn log_posteriors(&self, x: &Matrix) -> Result<Matrix> {
        normalise_logs(self.log_joint(x)?)
    }
}

classify_by_largest!(NaiveBayesModel, posteriors);
display_as_report!(NaiveBayesModel);
