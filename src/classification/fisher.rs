//! Fisher's linear discriminant, for two classes or more.

use super::classify_by_largest;
use crate::display::{Report, display_as_report};
use crate::linalg::{
    Affine, Deviations, Origin, Span, column, column_vector, norm, product, squared_row_norms, svd,
};
use crate::{Error, Labels, Matrix, Result, Transform, Vector, check};

/// Finds the directions that maximise $J(w) = wᵀS_B w / wᵀS_W w$, the scatter between the classes over
/// the scatter within them. There are at most $K − 1$. For two classes, $w ∝ S_W⁻¹(m₂ − m₁)$.
///
/// ```
/// # use foml::prelude::*;
/// let iris = datasets::iris();
/// let fisher = Fisher::new().fit(&iris.x, &iris.labels)?;
/// assert_eq!(fisher.transform(&iris.x)?.shape(), (150, 2));
/// assert_close!(fisher.criteria(), [32.192, 0.285], 1e-3);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Fisher;

/// Fisher's directions. As a classifier it picks the nearest class mean along them, measured in
/// within-class standard deviations; for two classes the threshold is midway between the means.
#[derive(Clone, Debug)]
pub struct FisherProjection {
    classes: Vec<String>,
    directions: Matrix,
    criteria: Vector,
    closeness: Affine,
}

impl Fisher {
    /// Fisher's discriminant has no settings.
    pub fn new() -> Self {
        Self
    }

    /// Solves $S_B w = J S_W w$.
    pub fn fit(&self, x: &Matrix, labels: &Labels) -> Result<FisherProjection> {
        let labels = labels.paired_with(x)?;
        let within = Deviations::within_classes(x, labels.indices(), true)?;
        let overall = within.overall()?;
        // BᵀS_W B = I, which turns the problem into an ordinary one for BᵀS_B B.
        let b = invertible_within(&within, &overall, "reduce the features with Pca first")?
            .inverse_root;
        if b.is_empty() {
            return Err(Error::invalid(
                "every feature is constant, so there is no direction to project onto",
            ));
        }
        let mean = overall.centre();
        let offsets = within.centres_from(&mean);
        let axes = svd(&product(&between_root(&offsets, &labels), &b))?;
        let count = b.ncols().min(labels.classes().len() - 1);
        let mut directions = product(&b, &axes.v.columns(0, count).into_owned());

        let first_to_last = offsets.row(offsets.nrows() - 1) - offsets.row(0);
        for i in 0..count {
            let sign = (&first_to_last * directions.column(i))[0].signum();
            let length = norm(column(&directions, i));
            directions.column_mut(i).scale_mut(sign / length);
        }
        Ok(FisherProjection {
            classes: labels.classes().to_vec(),
            directions,
            criteria: axes
                .singular_values
                .rows(0, count)
                .map(|sigma| sigma * sigma),
            closeness: closeness(mean, &offsets, &b),
        })
    }
}

impl FisherProjection {
    /// The best direction, of length one, pointing from the first class towards the last.
    pub fn direction(&self) -> Vector {
        column_vector(&self.directions, 0)
    }

    /// $W$, with one direction of length one in each column, best first.
    pub fn directions(&self) -> Matrix {
        self.directions.clone()
    }

    /// $J$ for each direction, with $S_B$ from [`between_class_scatter`].
    pub fn criteria(&self) -> Vector {
        self.criteria.clone()
    }

    fn scores(&self, x: &Matrix) -> Result<Matrix> {
        self.closeness.apply(x)
    }

    /// The directions.
    pub fn report(&self) -> Report {
        Report::new()
            .title("Fisher's discriminant")
            .numbers("direction", &self.directions)
    }
}

impl Transform for FisherProjection {
    /// y = Wᵀx for each row.
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        Affine::through(Vector::zeros(self.directions.nrows()), self.directions()).apply(x)
    }
}

classify_by_largest!(FisherProjection, scores);
display_as_report!(FisherProjection);

/// The $K × D$ class means, one to a row.
pub fn class_means(x: &Matrix, labels: &Labels) -> Result<Matrix> {
    let present = labels.paired_with(x)?;
    let rule = "every class needs rows to have a mean (see without_empty_classes)";
    check::same_size(rule, labels.classes().len(), present.classes().len())?;
    Ok(Deviations::within_classes(x, labels.indices(), false)?.centres())
}

/// $S_W = ∑ₖ ∑_{n ∈ Cₖ} (xₙ − mₖ)(xₙ − mₖ)ᵀ$.
pub fn within_class_scatter(x: &Matrix, labels: &Labels) -> Result<Matrix> {
    Deviations::within_classes(x, labels.paired_with(x)?.indices(), false)?.scatter()
}

/// $S_B = ∑ₖ Nₖ (mₖ − m)(mₖ − m)ᵀ$. For two classes it is $(N₁N₂/N)(m₂ − m₁)(m₂ − m₁)ᵀ$.
pub fn between_class_scatter(x: &Matrix, labels: &Labels) -> Result<Matrix> {
    let labels = labels.paired_with(x)?;
    let within = Deviations::within_classes(x, labels.indices(), false)?;
    let root = between_root(&within.centres_from(&within.overall()?.centre()), &labels);
    Deviations::new(&root, Origin::Zero)?.scatter()
}

/// The rows √Nₖ (mₖ − m), whose scatter is S_B.
fn between_root(offsets: &Matrix, labels: &Labels) -> Matrix {
    let counts = labels.counts();
    offsets.map_with_location(|k, _, offset| offset * (counts[k] as f64).sqrt())
}

/// −½‖Bᵀ(x − mₖ)‖² for each class, less the term in x² that all share. `offsets` holds mₖ − `mean`.
pub(super) fn closeness(mean: Vector, offsets: &Matrix, b: &Matrix) -> Affine {
    let whitened = product(offsets, b);
    Affine {
        origin: mean,
        slopes: product(b, &whitened.transpose()),
        offset: squared_row_norms(&whitened) * -0.5,
    }
}

/// The span of the within-class deviations, which must include every direction in which x varies.
pub(super) fn invertible_within(
    within: &Deviations,
    overall: &Deviations,
    remedy: &str,
) -> Result<Span> {
    let span = Span::new(within)?;
    if span.rank() < overall.varying.len() {
        let total = Span::new(overall)?.rank();
        if span.rank() < total {
            return Err(Error::Singular(format!(
                "the data varies in {total} directions but only in {} within the classes, so the \
                 within-class covariance is singular: there are too few rows, or a feature is \
                 constant within each class; {remedy}",
                span.rank()
            )));
        }
    }
    Ok(span)
}
