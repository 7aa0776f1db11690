//! The one solver behind least squares, ridge and the least-squares classifier.

use std::ops::Range;
use std::sync::OnceLock;

use super::factor::LARGEST_INFLATION;
use super::simd::unit_of;
use super::{
    Affine, Block, Deviations, Origin, Span, column, column_mut, dot, product, sum,
    transposed_product, update, zeros,
};
use crate::{Matrix, Result, Vector, check};

/// Problems with fewer products than this in XW are always refined to the last digit.
const SMALL_PROBLEM: usize = 200_000;

/// Larger ones are not refined at all if Tr (ZᵀZ)⁻¹ is within this factor of its least value, D.
const HARMLESS_INFLATION: f64 = 100.0;

/// The first column of ones, whose weight is the intercept.
pub(crate) fn intercept_column(phi: &Matrix) -> Option<usize> {
    (0..phi.ncols()).find(|&j| column(phi, j).iter().all(|&value| value == 1.0))
}

/// Finding the shortest W that minimises ½‖T − 1w₀ᵀ − XW‖² + ½λ‖W‖², with or without intercepts w₀.
///
/// Each target is taken in a unit of its own size, so that its product with a column cannot overflow
/// or underflow.
pub(crate) struct Problem<'a> {
    pub(super) x: &'a Matrix,
    pub(super) deviations: Deviations<'a>,
    pub(super) has_intercept: bool,
    /// The column of X whose weight is the intercept.
    ones: Option<usize>,
    targets: Targets<'a>,
    units: Vector,
    target_means: Vector,
    /// The length of each target's deviations, in the caller's units.
    pub target_spreads: Vector,
    xt_t: Matrix,
    span: OnceLock<Result<Span>>,
}

enum Targets<'a> {
    /// Column after column.
    Numbers(&'a [f64]),
    /// The class of each row, which stands for its 1-of-K targets.
    Classes(&'a [usize]),
}

pub(crate) struct Solution {
    pub map: Affine,
    /// w₀, more accurate than `map` can give it.
    pub(super) intercepts: Vector,
    /// The first target's residuals, if refinement has found them already.
    pub(super) residuals: Option<Vector>,
    ones: Option<usize>,
}

impl Solution {
    /// The M × K weights of a design matrix, with the intercepts in the row of its column of ones.
    pub fn weights(&self) -> Matrix {
        let mut weights = self.map.slopes.clone();
        if let Some(j) = self.ones {
            weights.set_row(j, &self.intercepts.transpose());
        }
        weights
    }
}

impl<'a> Problem<'a> {
    /// Checks and measures a design matrix, and column-major targets with `rows` rows.
    pub fn new(phi: &'a Matrix, t: &'a [f64], rows: usize, ones: Option<usize>) -> Result<Self> {
        let (m, origin) = (phi.ncols(), Origin::for_intercept(ones));
        // With many targets, their products with each other would be most of the scatter's cost.
        let (all, with_scatter) = (Vec::from_iter(0..m), t.len() <= phi.len());
        let mut deviations = Deviations::of_regression(phi, &all, t, rows, origin, with_scatter)?;
        let k = deviations.spreads.len() - m;
        let means = deviations.centre().rows(m, k).into_owned();
        let target_spreads = deviations.spreads.rows(m, k).into_owned();
        let units = means.zip_map(&target_spreads, |mean, spread| unit_of(&[mean, spread]));

        let split = deviations.varying.partition_point(|&j| j < m);
        let (cosines, mut xt_t) = (deviations.cosines_across(split), zeros(m, k));
        let (features, targets) = deviations.varying.split_at(split);
        for (i, &j) in features.iter().enumerate() {
            for (place, target) in targets.iter().map(|j| j - m).enumerate() {
                let length = target_spreads[target] / units[target];
                xt_t[(j, target)] = cosines[(place, i)] * deviations.spreads[j] * length;
            }
        }
        deviations.truncate(m);
        Ok(Self {
            x: phi,
            deviations,
            has_intercept: ones.is_some(),
            ones,
            targets: Targets::Numbers(t),
            target_means: means.component_div(&units),
            target_spreads,
            units,
            xt_t,
            span: OnceLock::new(),
        })
    }

    /// The problem with 1-of-K targets and intercepts. T is never formed, because column k of XᵀT is
    /// just the sum of class k's rows.
    pub fn one_of_k(x: &'a Matrix, classes: &'a [usize]) -> Result<Self> {
        let within = Deviations::within_classes(x, classes, true)?;
        let deviations = within.overall()?;
        let (n, counts) = (x.nrows() as f64, &within.columns.counts);
        let shares = Vector::from_fn(counts.len(), |k, _| counts[k] as f64 / n);
        let offsets = within.centres_from(&deviations.centre());
        let sum = |j, k| n * shares[k] * (offsets[(k, j)] - deviations.columns.remainders[j]);
        Ok(Self {
            x,
            xt_t: Matrix::from_fn(x.ncols(), shares.len(), sum),
            deviations,
            has_intercept: true,
            ones: None,
            targets: Targets::Classes(classes),
            units: Vector::repeat(shares.len(), 1.0),
            target_spreads: shares.map(|share| (n * share * (1.0 - share)).sqrt()),
            target_means: shares,
            span: OnceLock::new(),
        })
    }

    /// The directions in which X varies.
    pub fn span(&self) -> Result<&Span> {
        let span = self.span.get_or_init(|| Span::new(&self.deviations));
        span.as_ref().map_err(Clone::clone)
    }

    /// The solution for λ = 0.
    pub fn least_squares(&self) -> Result<Solution> {
        self.solve(&self.span()?.inverse_root, 0.0)
    }

    /// The solution for any λ, and Tr X(XᵀX + λI)⁻¹Xᵀ.
    pub fn ridge(&self, lambda: f64) -> Result<(Solution, f64)> {
        if lambda > 0.0
            && let Some(b) = self.deviations.ridge_root(lambda)
        {
            // The trace is D − λ Tr BBᵀ, unless the prior is so strong that this cancels.
            let d = b.ncols() as f64;
            let trace = d - lambda * dot(b.as_slice(), b.as_slice());
            if trace > 1e-3 * d {
                return Ok((self.solve(&b, lambda)?, trace));
            }
        }
        let span = self.span()?;
        let (b, _) = span.regularised(lambda)?;
        let trace = product(&span.root, &b).norm_squared();
        Ok((self.solve(&b, lambda)?, trace))
    }

    /// The solution W = BBᵀXᵀT, given B with BBᵀ = (XᵀX + λI)⁻¹ on the row space.
    pub fn solve(&self, b: &Matrix, lambda: f64) -> Result<Solution> {
        let times_inverse = |g: &Matrix| product(b, &transposed_product(b, g));
        let mut map = self.with_best_offset(times_inverse(&self.xt_t));

        // W's relative error is about ε times this.
        let scaled = |j| {
            let mut scaled = column(b, j).to_vec();
            update(&mut scaled, self.deviations.spreads.as_slice(), |b, s| {
                b * s
            });
            dot(&scaled, &scaled)
        };
        let inflation: f64 = (0..b.ncols()).map(scaled).sum();
        let is_small = self.x.len().saturating_mul(self.units.len()) < SMALL_PROBLEM;
        let needs_every_digit = is_small || inflation >= LARGEST_INFLATION;
        // It says too little of wide data, whose B may come from columns that were not scaled.
        let is_wide = self.x.nrows() < self.x.ncols();
        if !needs_every_digit && (is_wide || inflation > HARMLESS_INFLATION * b.ncols() as f64) {
            // One step of Newton's method in ordinary arithmetic makes it as accurate as QR.
            let step = times_inverse(&(self.xt_residuals(&map) - lambda * &map.slopes));
            map = self.with_best_offset(map.slopes + step);
        }
        let mut solution = Solution {
            intercepts: map.w_tilde().row(0).transpose(),
            map,
            residuals: None,
            ones: self.ones,
        };
        for (k, &unit) in self.units.iter().enumerate() {
            if needs_every_digit {
                let residuals = self.refine(k, b, lambda, &mut solution)?;
                solution.residuals.get_or_insert(residuals * unit);
            }
            solution.map.slopes.column_mut(k).scale_mut(unit);
            solution.map.offset[k] *= unit;
            solution.intercepts[k] *= unit;
        }
        check::no_overflow("a weight", solution.map.slopes.as_slice())?;
        check::no_overflow("the intercept", solution.intercepts.as_slice())?;
        Ok(solution)
    }

    /// t − y for the first target.
    pub fn residuals(&self, solution: &Solution) -> Result<Vector> {
        if let Some(residuals) = &solution.residuals {
            return Ok(residuals.clone());
        }
        let (map, unit) = (&solution.map, self.units[0]);
        let residuals = Block::map(self.x, map.origin.as_slice(), 1, &|block| {
            let (t, mut y) = (self.target(0, block.rows.clone()), map.outputs(block));
            update(column_mut(&mut y, 0), &t, move |y, t| t * unit - y);
            y
        });
        check::no_overflow("a residual", residuals.as_slice())?;
        Ok(Vector::from_vec(residuals.data.into()))
    }

    /// Some rows of target `k`.
    pub(super) fn target(&self, k: usize, rows: Range<usize>) -> Vec<f64> {
        match self.targets {
            Targets::Numbers(t) => {
                let (t, scale) = (&t[k * self.x.nrows()..][rows], self.units[k].recip());
                t.iter().map(|t| t * scale).collect()
            }
            Targets::Classes(of) => of[rows].iter().map(|&c| f64::from(c == k)).collect(),
        }
    }

    pub(super) fn target_length(&self, k: usize) -> f64 {
        let of_mean = self.target_means[k] * (self.x.nrows() as f64).sqrt();
        of_mean.hypot(self.target_spreads[k] / self.units[k])
    }

    /// The fit passes through the mean.
    fn with_best_offset(&self, slopes: Matrix) -> Affine {
        let remainder = &self.deviations.columns.remainders * &slopes;
        Affine {
            origin: self.deviations.centre(),
            offset: &self.target_means - remainder.transpose(),
            slopes,
        }
    }

    /// Xᵀ(T − Y).
    fn xt_residuals(&self, map: &Affine) -> Matrix {
        let (d, k) = map.slopes.shape();
        let add = |total: &mut Matrix, block: &mut Block| {
            let mut r = map.outputs(block);
            for k in 0..k {
                let t = self.target(k, block.rows.clone());
                update(column_mut(&mut r, k), &t, |y, t| t - y);
            }
            let sums = Vector::from_fn(k, |k, _| sum(column(&r, k)));
            *total += block.weighted_sums(&r) - sums * &self.deviations.columns.remainders;
        };
        let origin = map.origin.as_slice();
        Block::sum(self.x, origin, k, &|| zeros(k, d), &add, &|a, b| a + b).transpose()
    }
}

impl Deviations<'_> {
    /// Z₂ᵀZ₁, where Z₁ is the first `split` columns of Z and Z₂ is the rest.
    fn cosines_across(&self, split: usize) -> Matrix {
        let shape = (self.varying.len() - split, split);
        if let Some(cosines) = &self.cosines {
            return cosines.view((split, 0), shape).into_owned();
        }
        let add = |total: &mut Matrix, z: &mut Matrix| {
            let (n, (z_1, z_2)) = (z.nrows(), z.as_slice().split_at(split * z.nrows()));
            let [z_1, z_2] = [z_1, z_2].map(|z| Matrix::from_vec(n, z.len() / n, z.to_vec()));
            *total += transposed_product(&z_2, &z_1);
        };
        self.columns.sum(&self.z(), shape, &add, &|a, b| a + b)
    }
}
