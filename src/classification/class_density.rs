//! Gaussian class densities, held as square roots so that no covariance is ever inverted.

use crate::linalg::{
    Affine, Block, Deviations, Origin, Span, above, column_mut, spread_rows, transposed_product,
    update, zeros,
};
use crate::{Matrix, Result, Vector, check};

/// Σ = rootᵀroot + diag(sigma²).
#[derive(Clone, Debug)]
pub(super) struct Covariance {
    root: Matrix,
    sigma: Vector,
}

/// A covariance as estimated, with the inverse that its factorisation gave for nothing.
pub(super) struct Estimate {
    covariance: Covariance,
    /// The columns that the inverse is for, its root B, and ½ ln |Σ|. There is none if some columns
    /// depend on others, as the classes' densities must all be measured in the same columns.
    inverse: Option<(Vec<usize>, Matrix, f64)>,
}

impl Estimate {
    /// The covariance of `n` rows whose deviations have this span.
    pub fn full(span: Span, n: usize) -> Self {
        let root_n = (n as f64).sqrt();
        let half_log_det = span.log_volume - span.rank() as f64 * root_n.ln();
        let columns = span.columns().map(<[usize]>::to_vec);
        Self {
            covariance: Covariance::full(span.root / root_n),
            inverse: columns.map(|columns| (columns, span.inverse_root * root_n, half_log_det)),
        }
    }

    /// The variances of `n` rows whose columns of deviations have these lengths.
    pub fn diagonal(spreads: Vector, n: usize) -> Self {
        Self {
            covariance: Covariance {
                root: Matrix::zeros(0, spreads.len()),
                sigma: spreads / (n as f64).sqrt(),
            },
            inverse: None,
        }
    }

    /// Whether the inverse is known, and is for just the `used` columns.
    pub fn inverts(&self, used: &[usize]) -> bool {
        self.inverse
            .as_ref()
            .is_some_and(|(columns, ..)| columns == used)
    }

    /// The covariance after shrinkage, and its density if it has one.
    pub fn finish(
        self,
        gamma: f64,
        target: &Vector,
        mean: Vector,
        used: &[usize],
    ) -> Result<(Covariance, Option<Density>)> {
        if let Some((columns, b, half_log_det)) = self.inverse
            && gamma == 0.0
            && columns == used
        {
            return Ok((self.covariance, Some(Density::full(mean, b, half_log_det))));
        }
        let covariance = self.covariance.shrunk(gamma, target);
        let density = covariance.density(&mean, used)?;
        Ok((covariance, density))
    }
}

impl Covariance {
    pub fn full(root: Matrix) -> Self {
        let sigma = Vector::zeros(root.ncols());
        Self { root, sigma }
    }

    /// (1 − γ)Σ + γ diag(target²).
    pub fn shrunk(self, gamma: f64, target: &Vector) -> Self {
        let (kept, added) = ((1.0 - gamma).sqrt(), gamma.sqrt());
        Self {
            root: self.root * kept,
            sigma: self
                .sigma
                .zip_map(target, |own, target| (kept * own).hypot(added * target)),
        }
    }

    /// One matrix whose rows have Σ as their scatter.
    fn rows(&self) -> Result<Matrix> {
        if self.sigma.iter().all(|&sigma| sigma == 0.0) {
            return Ok(self.root.clone());
        }
        self.check_size()?;
        Ok(above(&self.root, &Matrix::from_diagonal(&self.sigma)))
    }

    fn check_size(&self) -> Result<()> {
        let d = self.sigma.len();
        check::size("a covariance", d, d, "reduce the features with Pca first")
    }

    pub fn matrix(&self) -> Result<Matrix> {
        self.check_size()?;
        let rows = self.rows()?;
        let matrix = transposed_product(&rows, &rows);
        check::no_overflow("the covariance", matrix.as_slice()).map(|()| matrix)
    }

    pub fn span(&self) -> Result<Span> {
        Span::new(&Deviations::new(&self.rows()?, Origin::Zero)?)
    }

    /// The density of the `used` columns, unless their covariance is singular.
    pub fn density(&self, mean: &Vector, used: &[usize]) -> Result<Option<Density>> {
        let (d, sigma) = (mean.len(), self.sigma.select_rows(used));
        if self.root.nrows() == 0 {
            let mut scales = Vector::zeros(d);
            used.iter().for_each(|&j| scales[j] = self.sigma[j].recip());
            return Ok(sigma.iter().all(|&sigma| sigma > 0.0).then(|| Density {
                mean: mean.clone(),
                whiten: Whiten::Diagonal(scales),
                half_log_det: sigma.map(f64::ln).sum(),
            }));
        }
        let root = self.root.select_columns(used);
        let span = Self { root, sigma }.span()?;
        Ok((span.rank() == used.len()).then(|| {
            Density::full(
                mean.clone(),
                spread_rows(span.inverse_root, used, d),
                span.log_volume,
            )
        }))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Density {
    mean: Vector,
    whiten: Whiten,
    half_log_det: f64,
}

/// B with BBᵀ = Σ⁻¹, and zeros for the columns that are not used.
#[derive(Clone, Debug)]
enum Whiten {
    Full(Matrix),
    Diagonal(Vector),
}

impl Density {
    fn full(mean: Vector, b: Matrix, half_log_det: f64) -> Self {
        Self {
            mean,
            whiten: Whiten::Full(b),
            half_log_det,
        }
    }

    /// −½(x − μ)ᵀΣ⁻¹(x − μ) − ½ ln |Σ| for each row.
    fn write_logs<'a>(&'a self, rows: &mut Block<'a>, logs: &mut [f64]) {
        let deviations = rows.measured_from(self.mean.as_slice());
        let squares = match &self.whiten {
            Whiten::Full(b) => deviations.whitened_squares(b),
            Whiten::Diagonal(scales) => deviations.scaled_squares(scales.as_slice()),
        };
        update(logs, &squares, |_, square| {
            -0.5 * square - self.half_log_det
        });
    }
}

/// ln p(x | Cₖ), less any term that all classes share.
#[derive(Clone, Debug)]
pub(super) enum Likelihood {
    Linear(Affine),
    Quadratic(Vec<Density>),
}

impl Likelihood {
    /// A row for each row of `x`, and a column for each class.
    pub fn logs(&self, x: &Matrix) -> Result<Matrix> {
        let densities = match self {
            Self::Linear(map) => return map.apply(x),
            Self::Quadratic(densities) => densities,
        };
        let k = densities.len();
        check::finite("the inputs", x.as_slice(), x.nrows())?;
        check::size("the posteriors", x.nrows(), k, "pass fewer rows at a time")?;
        let logs = Block::map(x, &[], k, &|block| {
            let mut logs = zeros(block.rows.len(), k);
            for (k, density) in densities.iter().enumerate() {
                density.write_logs(block, column_mut(&mut logs, k));
            }
            logs
        });
        check::no_overflow("a distance from a class mean", logs.as_slice()).map(|()| logs)
    }
}
