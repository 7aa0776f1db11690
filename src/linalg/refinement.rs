//! Newton's method on the exact least-squares error. The gradient is summed in double-double, so the
//! weights converge to those of the data as given, although BBᵀ is only roughly the inverse Hessian.

use std::ops::Range;

use pulp::{Arch, Simd, WithSimd};

use super::double::Double;
use super::least_squares::{Problem, Solution};
use super::simd::vectorised;
use super::threads::{BLOCK, Strip, blocks, over_rows};
use super::{column, column_mut};
use crate::{Error, Matrix, Result, Vector};

const MAX_REFINEMENTS: usize = 60;

impl Problem<'_> {
    /// Refines the weights of target `k` and returns its residuals.
    pub(super) fn refine(
        &self,
        k: usize,
        b: &Matrix,
        lambda: f64,
        solution: &mut Solution,
    ) -> Result<Vector> {
        let slopes = column(&solution.map.slopes, k);
        let mut w: Vec<Double> = slopes.iter().map(|&w| w.into()).collect();
        let mut w0 = Double::from(solution.map.offset[k]) + self.dot_centre(&w) * -1.0;
        let mut residuals = Vector::zeros(self.x.nrows());
        let mut previous = f64::INFINITY;
        for _ in 0..MAX_REFINEMENTS {
            let sums = self.exact_sums(k, w0, &w, &mut residuals);
            let (step0, step, moved) = self.newton_step(&sums, &w, b, lambda);
            if moved >= previous {
                break;
            }
            previous = moved;
            let negligible = |step: f64, w: &Double| step.abs() <= f64::EPSILON * w.high.abs();
            let settled =
                negligible(step0.high, &w0) && step.iter().zip(&w).all(|(s, w)| negligible(*s, w));
            w0 = w0 + step0;
            w.iter_mut()
                .zip(&step)
                .for_each(|(w, &s)| *w = *w + s.into());
            if settled || moved < f64::EPSILON.powi(2) {
                break;
            }
        }
        if previous > 1e-6 * self.target_length(k).max(1.0) {
            return Err(Error::Singular(
                "the columns are so nearly dependent that rounding decides the weights; \
                 use fewer basis functions, or ridge regression with a larger lambda"
                    .into(),
            ));
        }
        let stored = column_mut(&mut solution.map.slopes, k);
        stored.iter_mut().zip(&w).for_each(|(to, w)| *to = w.high);
        solution.intercepts[k] = w0.high;
        solution.map.offset[k] = (w0 + self.dot_centre(&w)).high;
        Ok(residuals)
    }

    fn dot_centre(&self, w: &[Double]) -> Double {
        let terms = w.iter().zip(self.deviations.columns.centres.iter());
        terms.fold(Double::default(), |sum, (&w, &centre)| sum + w * centre)
    }

    /// Finds the residuals r, and returns Σ rₙ followed by xⱼᵀr for each varying column.
    fn exact_sums(&self, k: usize, w0: Double, w: &[Double], r: &mut Vector) -> Vec<Double> {
        let varying = &self.deviations.varying;
        let work = |share: Range<usize>, mut stored: Strip| {
            let mut sums = vec![Double::default(); 1 + varying.len()];
            for rows in blocks(share.clone(), BLOCK) {
                let x = |j: usize| &column(self.x, j)[rows.clone()];
                let (ones, mut low) = (vec![1.0; rows.len()], vec![0.0; rows.len()]);
                let mut high = self.target(k, rows.clone());
                subtract_scaled(&mut high, &mut low, w0, &ones);
                for &j in varying {
                    subtract_scaled(&mut high, &mut low, w[j], x(j));
                }
                for (high, low) in high.iter_mut().zip(&mut low) {
                    let r = Double::sum(*high, *low);
                    (*high, *low) = (r.high, r.low);
                }
                let columns = [&ones[..]].into_iter().chain(varying.iter().map(|&j| x(j)));
                for (sum, x) in sums.iter_mut().zip(columns) {
                    *sum = *sum + exact_dot(&high, &low, x);
                }
                stored[0][rows.start - share.start..][..rows.len()].copy_from_slice(&high);
            }
            sums
        };
        let merge = |a: Vec<Double>, b| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
        over_rows(self.x.shape(), r.as_mut_slice(), &work, &merge)
    }

    /// The steps for w₀ and w, and how far they move the fitted values.
    fn newton_step(
        &self,
        sums: &[Double],
        w: &[Double],
        b: &Matrix,
        lambda: f64,
    ) -> (Double, Vector, f64) {
        let (n, means) = (self.x.nrows() as f64, &self.deviations.columns);
        let total = sums[0] * f64::from(self.has_intercept);
        // −∇E = (X − 1x̄ᵀ)ᵀr − λw.
        let mut descent = Vector::zeros(w.len());
        for (&j, &sum) in self.deviations.varying.iter().zip(&sums[1..]) {
            let of_mean = total * -means.centres[j] + total * -means.remainders[j];
            descent[j] = (sum + of_mean + w[j] * -lambda).high;
        }
        let whitened = b.tr_mul(&descent);
        let step = b * &whitened;
        let mut step0 = Double::from(total.high / n);
        for (j, &s) in step.iter().enumerate() {
            step0 = step0 + Double::sum(means.centres[j], means.remainders[j]) * -s;
        }
        (step0, step, whitened.norm().hypot(total.high / n.sqrt()))
    }
}

/// r −= wx, where r = high + low.
fn subtract_scaled(high: &mut [f64], low: &mut [f64], w: Double, x: &[f64]) {
    vectorised!({
        let minus_w = pair(-w.high, -w.low);
        for ((high, low), &x) in high.iter_mut().zip(low).zip(x) {
            let r = pair(*high, *low).plus(minus_w * x);
            (*high, *low) = (r.high, r.low);
        }
    });
}

/// rᵀx, where r = high + low.
fn exact_dot(high: &[f64], low: &[f64], x: &[f64]) -> Double {
    Arch::new().dispatch(ExactDot([high, low, x]))
}

struct ExactDot<'a>([&'a [f64]; 3]);

impl WithSimd for ExactDot<'_> {
    type Output = Double;

    /// The loop is `sum.plus(r * x)`, on a vector of separate sums.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Double {
        let [high, low, x] = self.0.map(S::as_simd_f64s);
        let mut sums = [simd.splat_f64s(0.0); 2];
        for ((&high, &low), &x) in high.0.iter().zip(low.0).zip(x.0) {
            let product = simd.mul_f64s(high, x);
            let lost = simd.mul_add_f64s(high, x, simd.neg_f64s(product));
            let next = simd.add_f64s(sums[0], product);
            let part = simd.sub_f64s(next, sums[0]);
            let of_sum = simd.sub_f64s(sums[0], simd.sub_f64s(next, part));
            let rounding = simd.add_f64s(of_sum, simd.sub_f64s(product, part));
            let small = simd.add_f64s(rounding, simd.mul_add_e_f64s(low, x, lost));
            sums = [next, simd.add_f64s(sums[1], small)];
        }
        let (highs, lows) = pulp::bytemuck::cast_slice::<_, f64>(&sums).split_at(S::F64_LANES);
        let mut sum = Double::default();
        for (&high, &low) in highs.iter().zip(lows) {
            sum = sum.plus(pair(high, low));
        }
        for ((&high, &low), &x) in high.1.iter().zip(low.1).zip(x.1) {
            sum = sum.plus(pair(high, low) * x);
        }
        sum
    }
}

#[inline(always)]
fn pair(high: f64, low: f64) -> Double {
    Double { high, low }
}
