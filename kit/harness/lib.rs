//! What turns a student's function into a program: it receives one input and hands back one value.
//!
//! It never sees an expected answer. `foml` carries these files as text and compiles them in its cache.

mod convert;
pub mod instances;
mod memory;
mod serve;
pub mod wire;

pub use convert::Plain;
pub use memory::Capped;
pub use serve::{answer, serve};

/// The names that a signature or a worked example may use.
pub mod prelude {
    pub use nalgebra::{DMatrix, DVector, dmatrix, dvector};

    pub type Matrix = DMatrix<f64>;
    pub type Vector = DVector<f64>;
}
