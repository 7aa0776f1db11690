//! # The mean
//!
//! Return the mean of `x`.
//!
//! ```rust
//! let x = dvector![1.0, 2.0, 6.0];
//! let expected = 3.0;
//! ```
//!
//! Run `foml check 01-mean`, or `foml hint 01-mean` if you are stuck.

use nalgebra::DVector;

pub fn mean(x: &DVector<f64>) -> f64 {
    x.iter().take(9).sum::<f64>() / x.len() as f64
}
