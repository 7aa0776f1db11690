//! Measuring models, and choosing between them.

mod calibration;
mod confusion;
mod folds;
mod metrics;
mod pipeline;
mod roc;
mod split;

pub use calibration::Calibration;
pub use confusion::ConfusionMatrix;
pub use folds::{FoldScores, Folds};
pub use metrics::{accuracy, error_count, error_rate, log_loss, rmse};
pub use pipeline::{Piped, Pipeline};
pub use roc::Roc;
pub use split::Split;
