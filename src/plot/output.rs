//! What a closure that evaluates a model may return.

use super::input::Values;
use crate::{Labels, Matrix, Result, Vector};

/// What a closure may return to give one number for each row of a grid: a [`Vector`], a
/// one-column [`Matrix`], a `Vec<f64>`, or a [`Result`] of one of these.
pub trait SurfaceOutput: Sized {
    /// The number for each row.
    fn into_heights(self) -> Result<Vec<f64>>;

    /// The probability of class 1 for each row. A matrix may hold that of class 0 before it.
    fn into_posteriors(self) -> Result<Vec<f64>> {
        self.into_heights()
    }
}

/// What a closure may return to give a class for each row of a grid.
///
/// | type | the class of a row |
/// |---|---|
/// | [`Matrix`], a column per class | the one with the largest score |
/// | [`Vector`], `Vec<f64>` or a single column | 0 where negative, otherwise 1 |
/// | [`Labels`] | the one of that name |
/// | `Vec<usize>` | the one with that index |
/// | `Vec<Option<usize>>` | the same, with `None` for "ambiguous" |
///
/// A [`Result`] of any of these will do too. A row with a NaN score is ambiguous.
pub trait ClassOutput {
    /// The class of each row.
    fn into_choices(self) -> Result<Choices>;
}

/// A class, or none, for each row of a grid. It is made by [`ClassOutput`].
#[derive(Clone, Debug)]
pub struct Choices {
    pub(super) indices: Vec<Option<usize>>,
    /// The names of the classes, where the model gave them.
    pub(super) names: Vec<String>,
}

impl SurfaceOutput for Vec<f64> {
    fn into_heights(self) -> Result<Vec<f64>> {
        Ok(self)
    }
}

impl SurfaceOutput for Vector {
    fn into_heights(self) -> Result<Vec<f64>> {
        self.plot_values()
    }
}

impl SurfaceOutput for Matrix {
    fn into_heights(self) -> Result<Vec<f64>> {
        self.plot_values()
    }

    fn into_posteriors(self) -> Result<Vec<f64>> {
        if self.ncols() == 2 {
            self.column(1).plot_values()
        } else {
            self.plot_values()
        }
    }
}

impl<T: SurfaceOutput> SurfaceOutput for Result<T> {
    fn into_heights(self) -> Result<Vec<f64>> {
        self?.into_heights()
    }

    fn into_posteriors(self) -> Result<Vec<f64>> {
        self?.into_posteriors()
    }
}

impl ClassOutput for Vec<Option<usize>> {
    fn into_choices(self) -> Result<Choices> {
        Ok(Choices {
            indices: self,
            names: Vec::new(),
        })
    }
}

impl ClassOutput for Vec<usize> {
    fn into_choices(self) -> Result<Choices> {
        Vec::from_iter(self.into_iter().map(Some)).into_choices()
    }
}

impl ClassOutput for Labels {
    fn into_choices(self) -> Result<Choices> {
        Ok(Choices {
            names: self.classes().to_vec(),
            ..self.indices().to_vec().into_choices()?
        })
    }
}

impl ClassOutput for Vec<f64> {
    fn into_choices(self) -> Result<Choices> {
        let by_sign = |score: f64| (!score.is_nan()).then_some(usize::from(score >= 0.0));
        Vec::from_iter(self.into_iter().map(by_sign)).into_choices()
    }
}

impl ClassOutput for Vector {
    fn into_choices(self) -> Result<Choices> {
        self.into_heights()?.into_choices()
    }
}

impl ClassOutput for Matrix {
    fn into_choices(self) -> Result<Choices> {
        if self.ncols() == 1 {
            return self.into_heights()?.into_choices();
        }
        let largest = |n: usize| {
            let score = |k: usize| self[(n, k)];
            let classes = 0..self.ncols();
            if classes.clone().any(|k| score(k).is_nan()) {
                return None;
            }
            classes.reduce(|best, k| if score(k) > score(best) { k } else { best })
        };
        Vec::from_iter((0..self.nrows()).map(largest)).into_choices()
    }
}

impl<T: ClassOutput> ClassOutput for Result<T> {
    fn into_choices(self) -> Result<Choices> {
        self?.into_choices()
    }
}
