//! The inner loops, compiled for each set of vector instructions and chosen at run time.
//!
//! The compiler can vectorise a loop that treats each entry separately, but it may not reorder a sum,
//! so sums are written with `pulp`'s vectors.

use std::f64::consts::LOG2_E;

use pulp::{Arch, Simd, WithSimd};

/// Runs a block with the widest vectors that this processor has. What it calls must be inlined.
macro_rules! vectorised {
    ($work:expr) => {
        $crate::linalg::simd::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}
pub(super) use vectorised;

/// The bound makes the closure a plain `FnOnce`. Any other kind would be called through a shim that
/// is not inlined, and so not vectorised.
#[inline(always)]
pub(super) fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// Σ (xᵢ − origin) yᵢ.
struct Dot<'a> {
    x: &'a [f64],
    origin: f64,
    y: &'a [f64],
}

impl WithSimd for Dot<'_> {
    type Output = f64;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> f64 {
        let [(x, x_rest), (y, y_rest)] = [S::as_simd_f64s(self.x), S::as_simd_f64s(self.y)];
        let (origin, zero) = (simd.splat_f64s(self.origin), simd.splat_f64s(0.0));
        // Four sums take turns, so that no addition waits for the one before.
        let ([(x, x_odd), (y, y_odd)], mut sums) = ([x.as_chunks::<4>(), y.as_chunks()], [zero; 4]);
        for (x, y) in x.iter().zip(y) {
            for i in 0..4 {
                sums[i] = simd.mul_add_e_f64s(simd.sub_f64s(x[i], origin), y[i], sums[i]);
            }
        }
        let [a, b, c, d] = sums;
        let mut sum = simd.add_f64s(simd.add_f64s(a, b), simd.add_f64s(c, d));
        for (&x, &y) in x_odd.iter().zip(y_odd) {
            sum = simd.mul_add_e_f64s(simd.sub_f64s(x, origin), y, sum);
        }
        let rest = x_rest.iter().zip(y_rest);
        rest.fold(simd.reduce_sum_f64s(sum), |sum, (x, y)| {
            sum + (x - self.origin) * y
        })
    }
}

/// Σ xᵢyᵢ, for slices of one length.
pub(crate) fn dot(x: &[f64], y: &[f64]) -> f64 {
    shifted_dot(x, 0.0, y)
}

/// Σ (xᵢ − origin) yᵢ.
pub(super) fn shifted_dot(x: &[f64], origin: f64, y: &[f64]) -> f64 {
    debug_assert_eq!(x.len(), y.len());
    Arch::new().dispatch(Dot { x, origin, y })
}

/// Σ xᵢ.
pub(crate) fn sum(x: &[f64]) -> f64 {
    static ONES: [f64; 1024] = [1.0; 1024];
    x.chunks(ONES.len()).map(|x| dot(x, &ONES[..x.len()])).sum()
}

/// Whether there is no NaN or infinity. A sum of squares nearly always settles it.
pub(super) fn is_finite(x: &[f64]) -> bool {
    dot(x, x).is_finite() || x.iter().all(|x| x.is_finite())
}

/// Replaces each yᵢ with f(yᵢ, xᵢ).
#[inline]
pub(crate) fn update(y: &mut [f64], x: &[f64], f: impl Fn(f64, f64) -> f64) {
    #[inline(always)]
    fn each(y: &mut [f64], x: &[f64], f: impl Fn(f64, f64) -> f64) {
        for (y, &x) in y.iter_mut().zip(x) {
            *y = f(*y, x);
        }
    }
    vectorised!(each(y, x, f));
}

/// y += wx.
pub(crate) fn add_scaled(y: &mut [f64], w: f64, x: &[f64]) {
    update(y, x, move |y, x| y + w * x);
}

/// The larger, with no care for NaN, which makes it a single instruction.
#[inline(always)]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

/// Σ dᵢ, Σ dᵢ² and max |dᵢ|.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub sum: f64,
    pub squares: f64,
    pub largest: f64,
}

impl Totals {
    #[inline]
    pub fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
        self.largest = larger(self.largest, other.largest);
    }
}

/// Sets dᵢ = (xᵢ − centre − remainder) × scale, and totals them on the way.
pub(super) fn deviate(d: &mut [f64], x: &[f64], how: [f64; 3]) -> Totals {
    Arch::new().dispatch(Deviate { d, x, how })
}

struct Deviate<'a> {
    d: &'a mut [f64],
    x: &'a [f64],
    how: [f64; 3],
}

impl WithSimd for Deviate<'_> {
    type Output = Totals;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Totals {
        let ((d, d_rest), (x, x_rest)) = (S::as_mut_simd_f64s(self.d), S::as_simd_f64s(self.x));
        let [centre, remainder, scale] = self.how;
        let (centres, remainders) = (simd.splat_f64s(centre), simd.splat_f64s(remainder));
        let scales = simd.splat_f64s(scale);
        let [mut sum, mut squares, mut largest] = [simd.splat_f64s(0.0); 3];
        for (d, &x) in d.iter_mut().zip(x) {
            *d = simd.mul_f64s(simd.sub_f64s(simd.sub_f64s(x, centres), remainders), scales);
            sum = simd.add_f64s(sum, *d);
            squares = simd.add_f64s(squares, simd.mul_f64s(*d, *d));
            largest = simd.max_f64s(largest, simd.abs_f64s(*d));
        }
        let mut totals = Totals {
            sum: simd.reduce_sum_f64s(sum),
            squares: simd.reduce_sum_f64s(squares),
            largest: simd.reduce_max_f64s(largest),
        };
        for (d, x) in d_rest.iter_mut().zip(x_rest) {
            *d = (x - centre - remainder) * scale;
            totals.add(Totals {
                sum: *d,
                squares: *d * *d,
                largest: d.abs(),
            });
        }
        totals
    }
}

/// Replaces each aᵢ with exp(aᵢ − bᵢ), where aᵢ ≤ bᵢ.
pub(crate) fn exp_of_difference(a: &mut [f64], b: &[f64]) {
    update(
        a,
        b,
        #[inline(always)]
        |a, b| exp(a - b),
    );
}

/// eˣ for x ≤ 0, as 2ᵏeʳ with |r| ≤ ½ ln 2. `f64::exp` is a call, which cannot be vectorised.
#[inline(always)]
fn exp(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    // ln 2 in two parts, the first so short that k times it is exact.
    const LN_2: [f64; 2] = [0.693_359_375, -2.121_944_400_546_905_8e-4];
    // 2ᵏ is made 2⁵¹² too large, so that it stays in range until the last product underflows.
    const EXCESS: u64 = 512;

    let x = larger(x, -750.0);
    let rounded = x * LOG2_E + ROUNDER;
    let k = rounded - ROUNDER;
    let r = x - k * LN_2[0] - k * LN_2[1];
    // Taylor's series up to r¹³, two terms at a time.
    let square = r * r;
    let mut tail = (13.0 + r) * (1.0 / 6_227_020_800.0);
    tail = tail * square + (11.0 + r) * (1.0 / 39_916_800.0);
    tail = tail * square + (9.0 + r) * (1.0 / 362_880.0);
    tail = tail * square + (7.0 + r) * (1.0 / 5040.0);
    tail = tail * square + (5.0 + r) * (1.0 / 120.0);
    tail = tail * square + (3.0 + r) * (1.0 / 6.0);
    let power = f64::from_bits(rounded.to_bits().wrapping_add(1023 + EXCESS) << 52);
    (1.0 + (r + tail * square)) * power * f64::from_bits((1023 - EXCESS) << 52)
}

/// The Euclidean length, even where the squares would overflow or underflow.
pub(crate) fn norm(values: &[f64]) -> f64 {
    let squares = dot(values, values);
    if squares.is_nan() || (1e-250..1e250).contains(&squares) {
        return squares.sqrt();
    }
    let unit = unit_of(values);
    let squares: f64 = values.iter().map(|value| (value / unit).powi(2)).sum();
    unit * squares.sqrt()
}

/// A power of two near the largest magnitude, so that dividing by it loses nothing.
pub(super) fn unit_of(values: &[f64]) -> f64 {
    let largest = values.iter().map(|value| value.abs()).fold(0.0, larger);
    if largest == 0.0 {
        return 1.0;
    }
    2f64.powi(largest.log2().clamp(-1000.0, 1000.0) as i32)
}

#[cfg(test)]
mod tests {
    use super::exp;

    #[test]
    fn exp_matches_the_standard_library_down_to_underflow() {
        for x in (0..80_000).map(|i| f64::from(i) * -0.009_876) {
            let spacing = x.exp().next_up() - x.exp();
            assert!((exp(x) - x.exp()).abs() <= spacing, "at {x}");
        }
        assert_eq!([exp(0.0), exp(f64::NEG_INFINITY)], [1.0, 0.0]);
        assert!(exp(f64::NAN).is_nan());
    }
}
