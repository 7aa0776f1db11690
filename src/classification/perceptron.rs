//! Rosenblatt's perceptron.

use super::classify_by_largest;
use super::cross_entropy::{output_count, per_class};
use super::discriminant::weights_report;
use crate::descent::Stop;
use crate::display::{Report, display_as_report};
use crate::linalg::{Affine, column, column_mut, with_bias_column};
use crate::probability::Random;
use crate::{Labels, Matrix, Result, Vector, check};

/// The history keeps the weights of the first updates, until they fill this many numbers.
const HISTORY_SIZE: usize = 1_000_000;

/// Visits the rows in turn from $w = 0$, and after each mistake, $tₙwᵀx̃ₙ ≤ 0$, sets $w ← w + tₙx̃ₙ$.
/// $tₙ$ is +1 for the second class and −1 for the first. A step size would only scale $w$.
///
/// With more classes, a mistake adds $x̃ₙ$ to the right class's weights and takes it from the best
/// rival's. Separable classes take at most $(R/γ)²$ updates, and others never converge.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![0.0, 0.0; 0.0, 1.0; 1.0, 0.0; 1.0, 1.0];
/// let and = Perceptron::new().fit(&x, &Labels::new([0, 0, 0, 1]))?;
/// assert_eq!(and.stop(), Stop::Converged);
/// let xor = Perceptron::new().fit(&x, &Labels::new([0, 1, 1, 0]))?;
/// assert_eq!(xor.stop(), Stop::OutOfEpochs);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Perceptron {
    epochs: usize,
    seed: Option<u64>,
}

/// A perceptron's last weights, and how it got there.
#[derive(Clone, Debug)]
pub struct PerceptronFit {
    classes: Vec<String>,
    map: Affine,
    history: Vec<f64>,
    updated_rows: Vec<usize>,
    mistakes: Vec<usize>,
}

impl Default for Perceptron {
    fn default() -> Self {
        Self {
            epochs: 1000,
            seed: None,
        }
    }
}

impl Perceptron {
    /// At most 1,000 passes through the rows, in their order.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the most passes through the rows.
    pub fn epochs(self, epochs: usize) -> Self {
        Self { epochs, ..self }
    }

    /// Visits the rows in a fresh random order in each pass.
    pub fn shuffle(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Runs until a pass makes no mistake, or the epochs run out.
    pub fn fit(&self, x: &Matrix, labels: &Labels) -> Result<PerceptronFit> {
        let labels = labels.for_training(x)?;
        check::size("the count of mistakes", self.epochs, 1, "use fewer epochs")?;
        let rows = with_bias_column(x).transpose();
        let mut w = Matrix::zeros(rows.nrows(), output_count(labels.classes().len()));
        let (mut history, mut updated_rows) = (w.as_slice().to_vec(), Vec::new());
        let mut random = self.seed.map(Random::new);
        let mut mistakes = Vec::new();
        while mistakes.len() < self.epochs && mistakes.last() != Some(&0) {
            let order = match &mut random {
                Some(random) => random.permutation(labels.len()),
                None => (0..labels.len()).collect(),
            };
            let mut count = 0;
            for n in order {
                if learn(&mut w, column(&rows, n), labels.indices()[n])? {
                    count += 1;
                    if history.len() < HISTORY_SIZE {
                        history.extend_from_slice(w.as_slice());
                        updated_rows.push(n);
                    }
                }
            }
            mistakes.push(count);
        }
        Ok(PerceptronFit {
            classes: labels.classes().to_vec(),
            map: Affine::from_rows(Vector::zeros(x.ncols()), w),
            history,
            updated_rows,
            mistakes,
        })
    }
}

/// Corrects `w` if it gets this row wrong, and says whether it did.
fn learn(w: &mut Matrix, x_tilde: &[f64], class: usize) -> Result<bool> {
    let compute_terms = |k: usize| column(w, k).iter().zip(x_tilde).map(|(w, x)| w * x);
    let activation = |k: usize| compute_terms(k).sum::<f64>();
    let (margin, changes) = if w.ncols() == 1 {
        let t = if class == 1 { 1.0 } else { -1.0 };
        (t * activation(0), [Some((0, t)), None])
    } else {
        let rivals = (0..w.ncols())
            .filter(|&k| k != class)
            .map(|k| (k, activation(k)));
        let (rival, best) = rivals
            .reduce(|a, b| if b.1 > a.1 { b } else { a })
            .unwrap_or_default();
        (
            activation(class) - best,
            [Some((class, 1.0)), Some((rival, -1.0))],
        )
    };
    check::no_overflow("the perceptron's activation", &[margin])?;
    // A margin within rounding error of 0 could have the other sign when the model predicts.
    let compared = changes.into_iter().flatten();
    let magnitude: f64 = compared
        .flat_map(|(k, _)| compute_terms(k))
        .map(f64::abs)
        .sum();
    let is_mistake = margin <= f64::EPSILON * x_tilde.len() as f64 * magnitude;
    if is_mistake {
        for (k, t) in changes.into_iter().flatten() {
            column_mut(w, k)
                .iter_mut()
                .zip(x_tilde)
                .for_each(|(w, x)| *w += t * x);
        }
    }
    Ok(is_mistake)
}

impl PerceptronFit {
    /// The weights, with the biases in the first row: one column for two classes, and otherwise one
    /// for each class.
    pub fn w_tilde(&self) -> Matrix {
        self.map.w_tilde()
    }

    /// $A = X̃W̃$. For two classes, positive means the second.
    pub fn activations(&self, x: &Matrix) -> Result<Matrix> {
        self.map.apply(x)
    }

    fn scores(&self, x: &Matrix) -> Result<Matrix> {
        Ok(per_class(self.activations(x)?))
    }

    /// Whether the last pass made no mistake.
    pub fn stop(&self) -> Stop {
        match self.mistakes.last() {
            Some(0) => Stop::Converged,
            _ => Stop::OutOfEpochs,
        }
    }

    /// The number of updates.
    pub fn updates(&self) -> usize {
        self.mistakes.iter().sum()
    }

    /// The number of updates in each pass.
    pub fn mistakes(&self) -> Vec<usize> {
        self.mistakes.clone()
    }

    /// The weights ($W̃$, column after column) at the start and after each update, one set to a row.
    /// A very long run keeps only its beginning, up to a million numbers.
    pub fn path(&self) -> Matrix {
        let rows = self.updated_rows.len() + 1;
        Matrix::from_row_slice(rows, self.history.len() / rows, &self.history)
    }

    /// The training row behind each update in the [`path`](Self::path).
    pub fn updated_rows(&self) -> Vec<usize> {
        self.updated_rows.clone()
    }

    /// The weights, and why the run stopped.
    pub fn report(&self) -> Report {
        let title = format!(
            "The perceptron {} after {} updates",
            self.stop(),
            self.updates()
        );
        weights_report(&title, &self.w_tilde(), &self.classes)
    }
}

classify_by_largest!(PerceptronFit, scores);
display_as_report!(PerceptronFit);
