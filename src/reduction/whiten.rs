//! Whitening: features that are uncorrelated and have variance one.

use crate::display::{Report, display_as_report};
use crate::linalg::{Affine, Deviations, Span, product, transposed_product};
use crate::{Error, Matrix, Result, Transform, Vector, check};

/// With $S = UΛUᵀ$, PCA whitening is $z = Λ^(−1/2)Uᵀ(x − x̄)$. ZCA whitening turns that back to the
/// original axes, $z = UΛ^(−1/2)Uᵀ(x − x̄)$, which moves the data least.
///
/// A direction without variance cannot be stretched to variance one, so it is left out: PCA
/// whitening has fewer columns, and ZCA keeps all $D$ but gives 0 along it.
///
/// ```
/// # use foml::prelude::*;
/// let x = datasets::wine().x;
/// let whitener = Whiten::zca().fit(&x)?;
/// let z = whitener.transform(&x)?;
/// assert_close!(covariance(&z)?, Matrix::identity(13, 13));
/// assert_close!(whitener.inverse_transform(&z)?, x);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Whiten {
    turns_back: bool,
    components: Option<usize>,
}

/// A fitted whitening, and its inverse.
#[derive(Clone, Debug)]
pub struct Whitener {
    forward: Affine,
    backward: Affine,
    eigenvalues: Vector,
}

impl Whiten {
    /// Whitens along the principal axes, largest variance first.
    pub fn pca() -> Self {
        Self {
            turns_back: false,
            components: None,
        }
    }

    /// Whitens, then turns back to the original axes.
    pub fn zca() -> Self {
        Self {
            turns_back: true,
            ..Self::pca()
        }
    }

    /// Keeps at most the first `m` principal directions.
    pub fn components(self, m: usize) -> Self {
        Self {
            components: Some(m),
            ..self
        }
    }

    /// Finds the transformation for the rows of `x`.
    pub fn fit(&self, x: &Matrix) -> Result<Whitener> {
        let deviations = Deviations::from_mean("the data", x, true)?;
        let span = Span::new(&deviations)?;
        let kept = span.rank().min(self.components.unwrap_or(usize::MAX));
        if kept == 0 {
            return Err(Error::invalid(
                "there is no direction to whiten: it takes a column that varies, and at least one \
                 component",
            ));
        }
        // √N B already whitens, and so does any rotation of it. This one lines it up with U.
        let (axes, root_n) = (span.principal_axes()?, (x.nrows() as f64).sqrt());
        let mut rotation = axes.u.columns(0, kept).into_owned();
        if self.turns_back {
            check::size("ZCA whitening", x.ncols(), x.ncols(), "use PCA whitening")?;
            rotation = product(&rotation, &axes.v.columns(0, kept).transpose());
        }
        let forward = product(&span.inverse_root, &rotation) * root_n;
        let backward = transposed_product(&rotation, &span.root) / root_n;
        let eigenvalues = axes
            .singular_values
            .rows(0, kept)
            .map(|s| (s / root_n).powi(2));
        check::no_overflow("an eigenvalue", eigenvalues.as_slice())?;
        Ok(Whitener {
            forward: Affine::through(deviations.centre(), forward),
            backward: Affine::onto(deviations.centre(), backward),
            eigenvalues,
        })
    }
}

impl Whitener {
    /// $x̄$.
    pub fn mean(&self) -> Vector {
        self.forward.origin.clone()
    }

    /// $W$, with a row for each input feature, such that $z = Wᵀ(x − x̄)$.
    pub fn matrix(&self) -> Matrix {
        self.forward.slopes.clone()
    }

    /// The variance along each direction that was kept, in descending order.
    pub fn eigenvalues(&self) -> Vector {
        self.eigenvalues.clone()
    }

    /// The inputs that give these whitened rows, with nothing along the directions left out.
    pub fn inverse_transform(&self, z: &Matrix) -> Result<Matrix> {
        self.backward.apply(z)
    }

    /// The matrix $W$.
    pub fn report(&self) -> Report {
        Report::new()
            .title("Whitening matrix")
            .numbers("z", &self.forward.slopes)
    }
}

impl Transform for Whitener {
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        self.forward.apply(x)
    }
}

display_as_report!(Whitener);
