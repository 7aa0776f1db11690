//! Distributions, their estimation from data, and seeded random numbers.
//!
//! | data | maximum likelihood | conjugate prior |
//! |---|---|---|
//! | 0 or 1 | [`Bernoulli::fit`] | [`Beta`] |
//! | one of K classes | [`Categorical::fit`] | [`Dirichlet`] |
//! | numbers | [`Normal::fit`] | [`Normal`] for the mean, [`Gamma`] for the precision, [`NormalGamma`] for both |
//! | vectors | [`Gaussian::fit`] | [`Gaussian::linear_posterior`] for the mean |
//!
//! Updating a prior gives the posterior, whose `mode` is the MAP estimate. Updating in several
//! steps gives the same as updating once.

mod bernoulli;
mod categorical;
mod gamma;
mod gaussian;
mod normal;
mod random;
mod special;
mod squash;

pub use bernoulli::{Bernoulli, Beta};
pub use categorical::{Categorical, Dirichlet};
pub use gamma::{Gamma, NormalGamma, StudentT};
pub use gaussian::Gaussian;
pub use normal::Normal;
pub use random::Random;
pub(crate) use squash::{exponentiate_rows, softmax_rows};
pub use squash::{log_sum_exp, sigmoid, softmax};
