//! Rescaling features and reducing their number.

mod pca;
mod standardise;
mod whiten;

pub use pca::{Pca, PrincipalComponents};
pub use standardise::{Standardise, Standardiser};
pub use whiten::{Whiten, Whitener};
