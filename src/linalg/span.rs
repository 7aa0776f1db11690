//! The directions in which data varies, and coordinates that are orthonormal along them.

use super::axes::Axes;
use super::backend::invert_upper;
use super::factor::{Factor, square_factor};
use super::jacobi::graded_svd;
use super::threads::{in_parallel, longest_share};
use super::{Deviations, Svd, above, product, spread_rows, transposed_product};
use crate::{Matrix, Result, check};

/// For N × D deviations X of rank r, a square root of XᵀX and its inverse.
///
/// Models work through this, which is why none of them minds a column's unit or origin, or a
/// constant or repeated column.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    /// T, r × D, with TᵀT = XᵀX.
    pub root: Matrix,
    /// B, D × r, with TB = I. The columns of XB are orthonormal, and BBᵀ is the pseudo-inverse of
    /// XᵀX.
    pub inverse_root: Matrix,
    /// Half the logarithm of the product of XᵀX's non-zero eigenvalues.
    pub log_volume: f64,
    directions: Directions,
}

/// An orthonormal basis of X's row space.
#[derive(Clone, Debug)]
enum Directions {
    /// The axes of these columns, which are independent. The others are constant.
    Columns(Vec<usize>),
    /// D × r.
    Mixed(Matrix),
}

impl Deviations<'_> {
    /// By the cheapest method that is accurate for this data.
    pub fn principal_axes(&self) -> Result<Axes> {
        if let Some(axes) = self.axes_from_columns().or_else(|| self.axes_from_rows()) {
            return Ok(axes);
        }
        let svd = Span::from_factor(self)?.principal_axes()?;
        Ok((svd.singular_values, svd.v))
    }
}

impl Span {
    pub fn new(x: &Deviations) -> Result<Self> {
        match x.axes_from_rows() {
            Some(axes) => Self::from_axes(axes),
            None => Self::from_factor(x),
        }
    }

    /// T = ΣVᵀ and B = VΣ⁻¹.
    fn from_axes((sigmas, v): Axes) -> Result<Self> {
        check::no_overflow("a singular value", sigmas.as_slice())?;
        let span = Self {
            root: v.map_with_location(|_, i, v| v * sigmas[i]).transpose(),
            inverse_root: v.map_with_location(|_, i, v| v / sigmas[i]),
            log_volume: sigmas.map(f64::ln).sum(),
            directions: Directions::Mixed(v),
        };
        span.checked()
    }

    fn from_factor(x: &Deviations) -> Result<Self> {
        let factor = x.factor();
        let (pivots, Factor { r, inverse }) = (x.pivots(&factor), factor);
        if pivots.len() < x.varying.len() {
            return Self::with_dependent_columns(x, r, pivots);
        }
        let inverse = inverse.unwrap_or_else(|| invert_upper(&r));
        let root = x.unscaled(r);
        let diagonal = x.varying.iter().enumerate().map(|(i, &j)| root[(i, j)]);
        let span = Self {
            log_volume: diagonal.map(f64::ln).sum(),
            root,
            inverse_root: x.unscaled_inverse(inverse),
            directions: Directions::Columns(x.varying.clone()),
        };
        span.checked()
    }

    fn with_dependent_columns(x: &Deviations, r: Matrix, pivots: Vec<usize>) -> Result<Self> {
        let directions = x.row_space(&r, pivots);
        let root = x.unscaled(r);
        let (triangle, inverse) = square_factor(&product(&root, &directions))?;
        let inverse_root = product(&directions, &inverse);
        let span = Self {
            root: transposed_product(&product(&root, &inverse_root), &root),
            inverse_root,
            log_volume: log_diagonal(&triangle),
            directions: Directions::Mixed(directions),
        };
        span.checked()
    }

    fn checked(self) -> Result<Self> {
        let what = "the inverse of the data's scatter";
        check::no_overflow(what, self.inverse_root.as_slice()).map(|()| self)
    }

    /// The span of each class's deviations from its own mean, given the rows of each class.
    pub fn of_each_class(x: &Matrix, rows: &[Vec<usize>]) -> Result<Vec<Self>> {
        let span = |k: usize| Self::new(&Deviations::of_rows(x, &rows[k])?);
        // A tall class shares out its own rows, more evenly than classes can be shared out.
        let (n, d) = (x.nrows() / rows.len(), x.ncols());
        let size = if 2 * longest_share((n, d)) < n {
            0
        } else {
            n * d
        };
        in_parallel(rows.len(), size, &span).into_iter().collect()
    }

    /// The columns that vary, if they are independent.
    pub fn columns(&self) -> Option<&[usize]> {
        match &self.directions {
            Directions::Columns(columns) => Some(columns),
            Directions::Mixed(_) => None,
        }
    }

    /// D × r, an orthonormal basis of X's row space. The shortest weights lie in it.
    pub fn directions(&self) -> Matrix {
        match &self.directions {
            Directions::Columns(_) => self.in_columns(Matrix::identity(self.rank(), self.rank())),
            Directions::Mixed(directions) => directions.clone(),
        }
    }

    /// `root` along the directions, where it is square.
    fn square_root(&self) -> Matrix {
        match &self.directions {
            Directions::Columns(columns) => self.root.select_columns(columns),
            Directions::Mixed(directions) => product(&self.root, directions),
        }
    }

    /// Vectors along the directions, in the caller's coordinates.
    fn in_columns(&self, vectors: Matrix) -> Matrix {
        match &self.directions {
            Directions::Columns(columns) => spread_rows(vectors, columns, self.root.ncols()),
            Directions::Mixed(directions) => product(directions, &vectors),
        }
    }

    pub fn rank(&self) -> usize {
        self.root.nrows()
    }

    /// `inverse_root` and `log_volume` for XᵀX + λI, within the row space.
    pub fn regularised(&self, lambda: f64) -> Result<(Matrix, f64)> {
        if lambda == 0.0 || self.rank() == 0 {
            return Ok((self.inverse_root.clone(), self.log_volume));
        }
        let prior = Matrix::from_diagonal_element(self.rank(), self.rank(), lambda.sqrt());
        let (triangle, inverse) = square_factor(&above(&self.square_root(), &prior))?;
        Ok((self.in_columns(inverse), log_diagonal(&triangle)))
    }

    /// The SVD of `root`, whose singular values and right vectors are those of X itself.
    pub fn principal_axes(&self) -> Result<Svd> {
        let mut axes = graded_svd(self.square_root())?;
        axes.v = self.in_columns(axes.v);
        Ok(axes.oriented())
    }
}

fn log_diagonal(triangle: &Matrix) -> f64 {
    triangle.diagonal().iter().map(|r| r.abs().ln()).sum()
}
