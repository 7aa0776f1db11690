//! Models that predict a class.
//!
//! Each takes the $N × D$ features $X$ and adds its own bias. Features from a
//! [`Basis`](crate::basis::Basis) work too: their column of ones is constant, and is ignored.

mod class_density;
mod committee;
mod cross_entropy;
mod discriminant;
mod fisher;
mod gaussian;
mod iterates;
mod least_squares;
mod logistic;
mod naive_bayes;
mod network;
mod newton;
mod perceptron;
mod quasi_newton;
mod training;

pub use committee::Committee;
pub use discriminant::LinearDiscriminant;
pub use fisher::{
    Fisher, FisherProjection, between_class_scatter, class_means, within_class_scatter,
};
pub use gaussian::{GaussianClasses, GaussianClassifier};
pub use least_squares::LeastSquaresClassifier;
pub use logistic::{LogisticModel, LogisticRegression};
pub use naive_bayes::{NaiveBayes, NaiveBayesModel};
pub use network::{Network, NetworkModel};
pub use perceptron::{Perceptron, PerceptronFit};

/// Makes a model with a `classes` field a classifier that picks the largest of its `$scores`.
macro_rules! classify_by_largest {
    ($model:ty, $scores:ident) => {
        impl $crate::Classifier for $model {
            fn classes(&self) -> &[String] {
                &self.classes
            }

            fn predict(&self, x: &$crate::Matrix) -> $crate::Result<$crate::Labels> {
                $crate::Labels::from_largest(&self.classes, &self.$scores(x)?)
            }
        }
    };
}
use classify_by_largest;
