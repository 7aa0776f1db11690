//! A data matrix seen from its mean, with each column judged against its own rounding noise.

use super::backend::{add_gram, add_scaled_gram};
use super::columns::{Columns, Moments};
use super::double::Double;
use super::simd::{Totals, larger, unit_of};
use super::{column, column_mut, norm, zeros};
use crate::{Matrix, Result, Vector, check};

/// Variation counts as real when it is this many times the rounding noise.
pub(super) const NOISE_MARGIN: f64 = 4.0;

/// The rounding that factorising adds to a column of length one, in units of ε.
const ARITHMETIC_NOISE: f64 = 8.0;

/// Below this length a column is close enough to underflow to count as zero.
const SMALLEST_SPREAD: f64 = 1e-290;

/// Below this many multiplications, QR is too cheap to be worth avoiding.
const SMALL_FACTORISATION: usize = 1_000_000;

/// Numbers in this range can be squared and summed as they are.
pub(super) const MODERATE: std::ops::Range<f64> = 1e-100..1e100;

/// One pass nearly always does. Extreme units take another, and so does a poor guess at a mean.
const MAX_PASSES: usize = 4;

/// The point from which rows are measured.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Zero,
    /// If the rows are in classes, the mean of each row's own.
    Mean,
}

impl Origin {
    /// Centring the columns is the same as fitting an intercept.
    pub fn for_intercept(intercept: Option<usize>) -> Self {
        intercept.map_or(Self::Zero, |_| Self::Mean)
    }
}

/// X minus its origin, without a copy of X. Z is its varying columns, scaled to length one.
pub(crate) struct Deviations<'a> {
    pub(super) columns: Columns<'a>,
    /// The length of each column of deviations, or 0 if that is within rounding.
    pub spreads: Vector,
    /// The same within each class, one class to a row.
    pub class_spreads: Matrix,
    /// The columns with a spread.
    pub varying: Vec<usize>,
    /// For each varying column, its rounding error as a fraction of its spread.
    pub(super) noise: Vec<f64>,
    /// The number of rows, less one for each mean taken.
    pub(super) freedom: usize,
    /// For large data, the lower triangle of ZᵀZ in the top left corner.
    pub(super) cosines: Option<Matrix>,
}

impl<'a> Deviations<'a> {
    /// Measures `x` in preparation for factorising it. NaN or an infinity in `x` is reported as an
    /// overflow, so data from outside needs [`check::blame`].
    pub fn new(x: &'a Matrix, origin: Origin) -> Result<Self> {
        Self::measure(Columns::of(x), origin, true)
    }

    /// Data from outside, checked, and measured from its mean.
    pub fn from_mean(what: &'static str, x: &'a Matrix, will_factorise: bool) -> Result<Self> {
        let pass = || Self::measure(Columns::of(x), Origin::Mean, will_factorise);
        check::blame(what, x, pass)
    }

    /// Training data, checked, with each row measured from the mean of its class. The classes are
    /// counted from 0, and all have rows.
    pub fn within_classes(
        x: &'a Matrix,
        classes: &'a [usize],
        will_factorise: bool,
    ) -> Result<Self> {
        let pass = || Self::measure(Columns::by_class(x, classes), Origin::Mean, will_factorise);
        check::blame("the training data", x, pass)
    }

    /// Some rows of `x`, from their mean.
    pub fn of_rows(x: &'a Matrix, rows: &'a [usize]) -> Result<Self> {
        let mut columns = Columns::of(x);
        (columns.only, columns.counts) = (Some(rows), vec![rows.len()]);
        Self::measure(columns, Origin::Mean, true)
    }

    pub(super) fn is_large((n, d): (usize, usize)) -> bool {
        n > d && n.saturating_mul(d).saturating_mul(d) > SMALL_FACTORISATION
    }

    /// Sums deviations from a guess at the mean, and then corrects the sums for the guess's error.
    /// That loses nothing if the error is no more than the spread, however far the data is from 0.
    pub(super) fn measure(
        mut columns: Columns<'a>,
        origin: Origin,
        will_factorise: bool,
    ) -> Result<Self> {
        let (n, d) = columns.shape();
        let (k, is_centred) = (columns.counts.len(), !matches!(origin, Origin::Zero));
        if is_centred {
            columns.guess_means();
        }
        let with_scatter = will_factorise && Self::is_large((n, d));
        let (mut scales, mut passes) = (vec![1.0; d], 0);
        loop {
            let Moments { totals, scatter } = columns.moments(&scales, with_scatter);
            passes += 1;
            if passes == 1 && rescale(&mut scales, &totals, k) {
                continue;
            }
            let squares = Matrix::from_fn(k, d, |class, j| totals[j * k + class].squares);
            check::no_overflow("the length of a column", squares.as_slice())?;

            // Σ(x − x̄)(x − x̄)ᵀ = Σ(x − guess)(x − guess)ᵀ − eeᵀ, where e = √N (x̄ − guess).
            let mut errors = zeros(k, d);
            for (i, totals) in totals.iter().enumerate().filter(|_| is_centred) {
                let count = columns.counts[i % k] as f64;
                errors[i] = totals.sum / count.sqrt();
                let shift = columns.remainders[i] + totals.sum / count / scales[i / k];
                let mean = Double::sum(columns.centres[i], shift);
                (columns.centres[i], columns.remainders[i]) = (mean.high, mean.low);
            }
            let is_close = |(e, squares): (&f64, &f64)| e * e <= 0.9 * squares;
            if passes < MAX_PASSES && !errors.iter().zip(&squares).all(is_close) {
                continue;
            }
            let length = |class, j: usize, squares: f64| {
                (squares - errors[(class, j)].powi(2)).max(0.0).sqrt() / scales[j]
            };
            let freedom = if is_centred { n - k } else { n };
            let mut this = Self::judge(columns, squares.map_with_location(length), freedom)?;
            if with_scatter {
                let mut scatter = scatter;
                add_scaled_gram(&mut scatter, &errors, -1.0);
                let factor = |&j: &usize| (j, (scales[j] * this.spreads[j]).recip());
                let factors: Vec<_> = this.varying.iter().map(factor).collect();
                this.cosines = Some(scaled_part(scatter, &factors));
            }
            return Ok(this);
        }
    }

    /// Decides which columns vary, from the length of each class's deviations.
    fn judge(columns: Columns<'a>, mut lengths: Matrix, freedom: usize) -> Result<Self> {
        let is_real = |spread, raw| spread > SMALLEST_SPREAD.max(NOISE_MARGIN * f64::EPSILON * raw);
        let mut spreads = Vector::zeros(lengths.ncols());
        let (mut varying, mut noise) = (Vec::new(), Vec::new());
        let mut raws = vec![0.0; lengths.nrows()];
        for j in 0..lengths.ncols() {
            let spread = norm(column(&lengths, j));
            for (k, length) in column_mut(&mut lengths, j).iter_mut().enumerate() {
                raws[k] = length.hypot(columns.centres[(k, j)] * (columns.counts[k] as f64).sqrt());
                if !is_real(*length, raws[k]) {
                    *length = 0.0;
                }
            }
            let raw = norm(&raws);
            check::no_overflow("the length of a column", &[spread, raw])?;
            if is_real(spread, raw) {
                spreads[j] = spread;
                varying.push(j);
                noise.push(f64::EPSILON * (raw / spread + ARITHMETIC_NOISE));
            }
        }
        Ok(Self {
            columns,
            spreads,
            class_spreads: lengths,
            varying,
            noise,
            freedom,
            cosines: None,
        })
    }

    /// The same rows from their overall mean, without another pass: the total scatter is the scatter
    /// within the classes plus the scatter between them.
    pub fn overall(&self) -> Result<Self> {
        let (n, d) = self.columns.shape();
        let counts = &self.columns.counts;
        let shares = Vector::from_fn(counts.len(), |k, _| counts[k] as f64 / n as f64);
        let first = self.centre();
        let guess = self.centres_from(&first).tr_mul(&shares) + first;
        let offsets = self.centres_from(&guess);
        let error = offsets.tr_mul(&shares);
        let between =
            offsets.map_with_location(|k, j, m: f64| (m - error[j]) * (counts[k] as f64).sqrt());

        let mut columns = Columns::new(self.columns.values.clone(), n);
        for j in 0..d {
            let mean = Double::sum(guess[j], error[j]);
            (columns.centres[j], columns.remainders[j]) = (mean.high, mean.low);
        }
        let length = |_, j: usize| self.spreads[j].hypot(norm(column(&between, j)));
        let mut total = Self::judge(columns, Matrix::from_fn(1, d, length), n - 1)?;
        total.cosines = self.cosines.as_ref().and_then(|within| {
            let mut cosines = zeros(total.varying.len(), total.varying.len());
            let place = |&j: &usize| {
                let place = total.varying.binary_search(&j).ok()?;
                Some((place, self.spreads[j] / total.spreads[j]))
            };
            let places: Vec<_> = self.varying.iter().map(place).collect::<Option<_>>()?;
            for (j, &(to, factor)) in places.iter().enumerate() {
                let (from, to) = (column(within, j), column_mut(&mut cosines, to));
                for (cosine, &(row, row_factor)) in from.iter().zip(&places).skip(j) {
                    to[row] = cosine * row_factor * factor;
                }
            }
            let between = between.map_with_location(|_, j, m| m / total.spreads[j]);
            add_gram(&mut cosines, &between.select_columns(&total.varying));
            Some(cosines)
        });
        Ok(total)
    }

    /// Forgets all but the first `d` columns.
    pub(super) fn truncate(&mut self, d: usize) {
        self.columns.values.truncate(d);
        self.columns.centres.resize_horizontally_mut(d, 0.0);
        self.columns.remainders.resize_horizontally_mut(d, 0.0);
        self.spreads.resize_vertically_mut(d, 0.0);
        self.varying.retain(|&j| j < d);
        self.noise.truncate(self.varying.len());
    }

    /// The origins, one row for each class, or a single row.
    pub fn centres(&self) -> Matrix {
        self.columns.centres.clone()
    }

    /// The mean, or zero, as a vector.
    pub fn centre(&self) -> Vector {
        self.columns.centres.row(0).transpose()
    }

    /// Each origin minus `point`, one to a row, without the rounding error of the means.
    pub fn centres_from(&self, point: &Vector) -> Matrix {
        let (centres, remainders) = (&self.columns.centres, &self.columns.remainders);
        centres.map_with_location(|k, j, centre| centre - point[j] + remainders[(k, j)])
    }

    /// The columns of Z, each as a column of X and its scale.
    pub(super) fn z(&self) -> Vec<(usize, f64)> {
        let scaled = |&j: &usize| (j, self.spreads[j].recip());
        self.varying.iter().map(scaled).collect()
    }
}

/// Chooses a scale for each column whose squares could overflow or underflow, if there is one.
fn rescale(scales: &mut [f64], totals: &[Totals], classes: usize) -> bool {
    for (scale, totals) in scales.iter_mut().zip(totals.chunks(classes)) {
        let largest = totals.iter().map(|part| part.largest).fold(0.0, larger);
        if largest.is_finite() && !MODERATE.contains(&largest) {
            *scale = unit_of(&[largest]).recip();
        }
    }
    scales.iter().any(|&scale| scale != 1.0)
}

/// Moves the chosen rows and columns of a lower triangle to its top left corner, and scales them.
fn scaled_part(mut a: Matrix, chosen: &[(usize, f64)]) -> Matrix {
    let rows = a.nrows();
    let values = a.as_mut_slice();
    for (j, &(from_j, factor_j)) in chosen.iter().enumerate() {
        for (i, &(from_i, factor_i)) in chosen.iter().enumerate().skip(j) {
            values[j * rows + i] = values[from_j * rows + from_i] * factor_i * factor_j;
        }
    }
    a
}
