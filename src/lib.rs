//! The mathematics and figures of the Foundations of Machine Learning course.
//!
//! ```
//! use foml::prelude::*;
//!
//! let iris = datasets::iris();
//! let model = LogisticRegression::new().lambda(1.0).fit(&iris.x, &iris.labels)?;
//! assert_eq!(error_count(&iris.labels, &model.predict(&iris.x)?)?, 4);
//! # Ok::<(), Error>(())
//! ```
//!
//! Rows are observations. Settings and fitted models are separate types. Notation follows Bishop's
//! *Pattern Recognition and Machine Learning*, and covariances divide by $N$.

#![warn(missing_docs)]

pub mod basis;
pub mod calculus;
pub mod classification;
pub mod data;
pub mod decision;
pub mod descent;
pub mod display;
mod error;
pub mod linalg;
pub mod live;
mod model;
pub mod plot;
pub mod prelude;
pub mod probability;
pub mod reduction;
pub mod regression;
pub mod selection;

pub use data::Labels;
pub use error::{Error, Result};
pub(crate) use linalg::check;
pub use linalg::check::MAX_ELEMENTS;
pub use linalg::{Matrix, Vector};
pub use model::{Classifier, PosteriorModel, Regressor, Transform};
pub use {nalgebra, rand_distr, statrs};
