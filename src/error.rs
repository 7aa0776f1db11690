//! The crate's one error type.

use std::fmt;

/// A result whose error is, unless stated, the crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. Every message says what is wrong, where, and what to do.
#[derive(Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is empty, out of range or otherwise unusable.
    #[error("{0}")]
    InvalidArgument(String),
    /// Two sizes that must agree do not.
    #[error("{what}: expected {expected}, found {found}")]
    ShapeMismatch {
        /// The rule that was broken.
        what: &'static str,
        /// The size that the rule asks for.
        expected: usize,
        /// The size that was given.
        found: usize,
    },
    /// An input holds NaN or an infinity.
    #[error(
        "found {value} in {what} at row {row}, column {column} (counting from 0); \
         replace it with a finite number or drop that row"
    )]
    NotFinite {
        /// The input in question.
        what: &'static str,
        /// The row of the value, from 0.
        row: usize,
        /// The column of the value, from 0.
        column: usize,
        /// The value itself.
        value: f64,
    },
    /// A result is beyond the range of `f64`.
    #[error("{0} overflowed the range of f64; rescale the data to more moderate units")]
    Overflow(&'static str),
    /// A matrix that must be invertible is not, to working precision.
    #[error("{0}")]
    Singular(String),
    /// The likelihood keeps rising as the weights grow, so it has no maximum.
    #[error(
        "the classes are linearly separable, wholly or in part, so the likelihood has no maximum \
         and the weights would grow for ever; add a prior by setting lambda above 0"
    )]
    Separable,
    /// A fit did not reach the optimum that it promises.
    #[error("{0}")]
    NotConverged(String),
    /// A request is past one of the crate's documented limits.
    #[error("{0}")]
    TooLarge(String),
    /// A table's text is wrong or ambiguous.
    #[error("{0}")]
    Table(String),
    /// A file could not be read or written.
    #[error("{0}")]
    File(String),
}

impl Error {
    /// An [`Error::InvalidArgument`] with this message.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidArgument(message.into())
    }

    /// An [`Error::File`] for a failure to `action` ("read" or "write") the file at `path`.
    pub fn file(action: &str, path: &std::path::Path, cause: impl fmt::Display) -> Self {
        Self::File(format!("cannot {action} {}: {cause}", path.display()))
    }
}

// `unwrap` and a `main` that returns an error print this form, so it is the message too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
