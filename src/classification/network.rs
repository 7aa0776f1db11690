//! A neural network with one hidden layer: logistic regression on basis functions that it learns.

use super::classify_by_largest;
use super::cross_entropy::{cross_entropy, output_count, per_class, posteriors};
use super::training::{Differentiable, Training};
use crate::decision::normalise_logs;
use crate::descent::{Descent, GradientDescent};
use crate::display::{Report, display_as_report};
use crate::linalg::{Affine, product, transposed_product};
use crate::probability::Random;
use crate::{Labels, Matrix, PosteriorModel, Result, Vector, check};

/// Hidden units $z = tanh(W₁ᵀx̃)$ feed activations $a = W₂ᵀz̃$, whose sigmoid or softmax is the
/// posterior. Gradient descent lowers the cross-entropy plus $½λ‖w‖²$, which leaves out the biases.
///
/// The starting weights suit inputs of about unit size, so standardise first.
///
/// ```
/// # use foml::prelude::*;
/// let x = dmatrix![-1.0, -1.0; -1.0, 1.0; 1.0, -1.0; 1.0, 1.0];
/// let xor = Labels::new([0, 1, 1, 0]);
/// let model = Network::new(4, 1).fit(&x, &xor, &GradientDescent::new(0.2).epochs(300))?;
/// assert_eq!(model.predict(&x)?, xor);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Network {
    hidden: usize,
    seed: u64,
    lambda: f64,
}

/// A network wherever its descent stopped, which need not be a minimum.
#[derive(Clone, Debug)]
pub struct NetworkModel {
    classes: Vec<String>,
    layers: Layers,
    lambda: f64,
    descent: Descent,
}

/// The sizes of the layers. All the weights form one vector: W₁ and then W₂, column after column.
#[derive(Clone, Copy, Debug)]
struct Layers {
    inputs: usize,
    hidden: usize,
    outputs: usize,
}

impl Layers {
    /// `f(row, number of rows)` for every weight, where row 0 of a matrix holds its biases.
    fn each_weight(&self, mut f: impl FnMut(usize, usize) -> f64) -> Vector {
        let mut matrix = |rows, columns| Matrix::from_fn(rows, columns, |i, _| f(i, rows));
        packed(
            &matrix(self.inputs + 1, self.hidden),
            &matrix(self.hidden + 1, self.outputs),
        )
    }

    fn unpacked(&self, w: &Vector) -> (Matrix, Matrix) {
        let (first, second) = w.as_slice().split_at((self.inputs + 1) * self.hidden);
        (
            Matrix::from_column_slice(self.inputs + 1, self.hidden, first),
            Matrix::from_column_slice(self.hidden + 1, self.outputs, second),
        )
    }
}

fn packed(first: &Matrix, second: &Matrix) -> Vector {
    Vector::from_vec([first.as_slice(), second.as_slice()].concat())
}

fn hidden_with_bias(x_tilde: &Matrix, w1: &Matrix) -> Matrix {
    product(x_tilde, w1).map(f64::tanh).insert_column(0, 1.0)
}

impl Differentiable for Layers {
    fn activations(&self, x_tilde: &Matrix, w: &Vector) -> Matrix {
        let (w1, w2) = self.unpacked(w);
        product(&hidden_with_bias(x_tilde, &w1), &w2)
    }

    /// Back-propagation.
    fn gradient(&self, x_tilde: &Matrix, classes: &[usize], w: &Vector) -> Vector {
        let (w1, w2) = self.unpacked(w);
        let z = hidden_with_bias(x_tilde, &w1);
        // δₖ = yₖ − tₖ at the outputs, and δⱼ = (1 − zⱼ²) Σₖ wₖⱼδₖ at the hidden units.
        let (_, output_deltas) = cross_entropy(product(&z, &w2), classes);
        let passed_back = product(&output_deltas, &w2.transpose());
        let hidden_deltas = passed_back
            .zip_map(&z, |d, z| (1.0 - z * z) * d)
            .remove_column(0);
        // A weight's derivative is the value going into it times the δ at its other end.
        packed(
            &transposed_product(x_tilde, &hidden_deltas),
            &transposed_product(&z, &output_deltas),
        )
    }

    fn penalised(&self) -> Vector {
        self.each_weight(|row, _| f64::from(row > 0))
    }
}

impl Network {
    /// A network with this many hidden units, whose random starting weights come from `seed`.
    pub fn new(hidden: usize, seed: u64) -> Self {
        Self {
            hidden,
            seed,
            lambda: 0.0,
        }
    }

    /// Adds the penalty $½λ‖w‖²$.
    pub fn lambda(self, lambda: f64) -> Self {
        Self { lambda, ..self }
    }

    /// Takes gradient steps. With 0 epochs the model keeps its starting weights. Steps that diverge
    /// are an error.
    pub fn fit(
        &self,
        x: &Matrix,
        labels: &Labels,
        steps: &GradientDescent,
    ) -> Result<NetworkModel> {
        check::positive("the number of hidden units", self.hidden as f64)?;
        let labels = labels.for_training(x)?;
        let (inputs, outputs) = (x.ncols(), output_count(labels.classes().len()));
        let widest = x.nrows().max(inputs + outputs + 2);
        check::size(
            "the hidden layer",
            widest,
            self.hidden,
            "use fewer hidden units",
        )?;
        let layers = Layers {
            inputs,
            hidden: self.hidden,
            outputs,
        };
        // Equal weights would get equal gradients and stay equal, so they start at random, and
        // small enough that no unit starts on the flat part of tanh.
        let mut random = Random::new(self.seed);
        let start = layers.each_weight(|_, fan_in| random.normal() / (fan_in as f64).sqrt());
        Ok(NetworkModel {
            classes: labels.classes().to_vec(),
            layers,
            lambda: self.lambda,
            descent: Training::new(&layers, x, &labels, self.lambda)?.descend(start, steps)?,
        })
    }
}

impl NetworkModel {
    /// All the weights: $W₁$ and then $W₂$, column after column.
    pub fn weights(&self) -> Vector {
        self.descent.weights()
    }

    /// $W₁$, $(D + 1) × M$, with a column for each hidden unit and the biases in its first row.
    pub fn first_layer(&self) -> Matrix {
        self.layers.unpacked(&self.weights()).0
    }

    /// $W₂$, with the biases in its first row: one column for two classes, or else one for each.
    pub fn second_layer(&self) -> Matrix {
        self.layers.unpacked(&self.weights()).1
    }

    /// The $N × M$ values of the learned basis functions.
    pub fn hidden_units(&self, x: &Matrix) -> Result<Matrix> {
        let layer = Affine::from_rows(Vector::zeros(self.layers.inputs), self.first_layer());
        Ok(layer.apply(x)?.map(f64::tanh))
    }

    fn compute_activations(&self, x: &Matrix) -> Result<Matrix> {
        let layer = Affine::from_rows(Vector::zeros(self.layers.hidden), self.second_layer());
        layer.apply(&self.hidden_units(x)?)
    }

    /// The penalised error that this network would have with the weights `w`.
    pub fn error_at(&self, w: &Vector, x: &Matrix, labels: &Labels) -> Result<f64> {
        let error = self.training(w, x, labels)?.error(w);
        check::no_overflow("the error", &[error]).map(|()| error)
    }

    /// The gradient of [`error_at`](Self::error_at), by back-propagation.
    pub fn gradient_at(&self, w: &Vector, x: &Matrix, labels: &Labels) -> Result<Vector> {
        let gradient = self.training(w, x, labels)?.gradient(w, None);
        check::no_overflow("the gradient", gradient.as_slice()).map(|()| gradient)
    }

    fn training(&self, w: &Vector, x: &Matrix, labels: &Labels) -> Result<Training<'_>> {
        check::same_size(
            "the network needs all its weights",
            self.weights().len(),
            w.len(),
        )?;
        check::vector("the weight vector", w)?;
        check::inputs(x, self.layers.inputs)?;
        Training::new(
            &self.layers,
            x,
            &labels.with_classes(&self.classes)?,
            self.lambda,
        )
    }

    /// The weights and error after each epoch, and why the descent stopped.
    pub fn descent(&self) -> Descent {
        self.descent.clone()
    }

    /// The sizes, and how the descent went.
    pub fn report(&self) -> Report {
        let Layers {
            inputs,
            hidden,
            outputs,
        } = self.layers;
        let stop = self.descent.stop();
        self.descent.report().title(format!(
            "A {inputs}–{hidden}–{outputs} network; its descent {stop}"
        ))
    }
}

impl PosteriorModel for NetworkModel {
    fn posteriors(&self, x: &Matrix) -> Result<Matrix> {
        Ok(posteriors(self.compute_activations(x)?))
    }

    fn log_posteriors(&self, x: &Matrix) -> Result<Matrix> {
        normalise_logs(per_class(self.compute_activations(x)?))
    }
}

classify_by_largest!(NetworkModel, posteriors);
display_as_report!(NetworkModel);
