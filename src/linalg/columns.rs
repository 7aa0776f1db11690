//! Reading a data matrix's deviations from its means, and totalling them in one pass.

use std::ops::Range;

use super::backend::add_gram;
use super::build::empty_total;
use super::simd::{Totals, deviate};
use super::threads::{BLOCK, LONG_BLOCK, Merge, Strip, blocks, over_rows};
use super::{column, column_mut, reshape, zeros};
use crate::Matrix;

/// A mean is first guessed from this many rows.
const SAMPLE: usize = 32;

/// Borrowed columns, with the point from which to measure each row.
#[derive(Clone)]
pub(super) struct Columns<'a> {
    pub values: Vec<&'a [f64]>,
    /// The rows to read, if not all.
    pub only: Option<&'a [usize]>,
    /// The class of each row, if each class has its own origin.
    pub classes: Option<&'a [usize]>,
    /// The number of rows that have each origin.
    pub counts: Vec<usize>,
    /// The origins, one to a row.
    pub centres: Matrix,
    /// What rounding the means to `centres` left over. It matters far from zero.
    pub remainders: Matrix,
}

/// The totals of the scaled deviations for each origin and column, with origins changing fastest,
/// and the lower triangle of their scatter.
pub(super) struct Moments {
    pub totals: Vec<Totals>,
    pub scatter: Matrix,
}

/// A block's rows, with each class's brought together.
struct Runs {
    rows: Range<usize>,
    /// The rows to pick, unless they are simply `rows`.
    order: Option<Vec<usize>>,
    /// Each class that is present, and its place in the block.
    runs: Vec<(usize, Range<usize>)>,
    picked: Vec<f64>,
}

impl<'a> Columns<'a> {
    /// The columns of `x`, measured from zero.
    pub fn of(x: &'a Matrix) -> Self {
        Self::new((0..x.ncols()).map(|j| column(x, j)).collect(), x.nrows())
    }

    /// The same, with an origin for each class.
    pub fn by_class(x: &'a Matrix, classes: &'a [usize]) -> Self {
        let mut counts = vec![0; classes.iter().max().map_or(0, |last| last + 1)];
        classes.iter().for_each(|&k| counts[k] += 1);
        Self {
            classes: Some(classes),
            counts,
            ..Self::of(x)
        }
    }

    pub fn new(values: Vec<&'a [f64]>, rows: usize) -> Self {
        Self {
            centres: zeros(1, values.len()),
            remainders: zeros(1, values.len()),
            values,
            only: None,
            classes: None,
            counts: vec![rows],
        }
    }

    pub fn shape(&self) -> (usize, usize) {
        (self.counts.iter().sum(), self.values.len())
    }

    /// Moves each origin to the mean of a few of its rows. A constant column's is exact.
    pub fn guess_means(&mut self) {
        let (n, d) = self.shape();
        let mut samples = vec![Vec::new(); self.counts.len()];
        if let Some(classes) = self.classes {
            for (row, &k) in classes.iter().enumerate() {
                if samples[k].len() < SAMPLE {
                    samples[k].push(row);
                }
            }
        } else {
            let rows = (0..n).step_by(n.div_ceil(SAMPLE));
            samples[0].extend(rows.map(|i| self.only.map_or(i, |only| only[i])));
        }
        self.remainders = zeros(samples.len(), d);
        self.centres = Matrix::from_fn(samples.len(), d, |k, j| {
            let (x, rows) = (self.values[j], &samples[k]);
            let (first, share) = (x[rows[0]], (rows.len() as f64).recip());
            first + rows.iter().map(|&n| (x[n] - first) * share).sum::<f64>()
        });
    }

    fn runs(&self, rows: Range<usize>) -> Runs {
        let mut order = self.only.map(|only| only[rows.clone()].to_vec());
        let mut runs = vec![(0, 0..rows.len())];
        if let Some(classes) = self.classes {
            // A counting sort.
            let mut places = vec![0..0; self.counts.len()];
            classes[rows.clone()]
                .iter()
                .for_each(|&k| places[k].end += 1);
            let mut end = 0;
            for place in &mut places {
                *place = end..end + place.end;
                end = place.end;
            }
            runs = (0..).zip(places.clone()).collect();
            runs.retain(|(_, place)| !place.is_empty());
            let sorted = order.insert(vec![0; rows.len()]);
            for n in rows.clone() {
                sorted[places[classes[n]].start] = n;
                places[classes[n]].start += 1;
            }
        }
        Runs {
            picked: vec![0.0; order.as_ref().map_or(0, Vec::len)],
            rows,
            order,
            runs,
        }
    }

    /// Writes part of column `j`'s scaled deviations to `out`, and adds them to `totals` if any.
    fn read(&self, j: usize, scale: f64, from: &mut Runs, out: &mut [f64], totals: &mut [Totals]) {
        let mut x = &self.values[j][from.rows.clone()];
        if let Some(order) = &from.order {
            let all = self.values[j];
            for (picked, &n) in from.picked.iter_mut().zip(order) {
                *picked = all[n];
            }
            x = &from.picked;
        }
        let (centres, remainders) = (column(&self.centres, j), column(&self.remainders, j));
        for (k, run) in &from.runs {
            let how = [centres[*k], remainders[*k], scale];
            let more = deviate(&mut out[run.clone()], &x[run.clone()], how);
            if let Some(totals) = totals.get_mut(*k) {
                totals.add(more);
            }
        }
    }

    /// The pass that most fits need and little else: about ND² operations with the scatter, or ND.
    pub fn moments(&self, scales: &[f64], with_scatter: bool) -> Moments {
        let (k, d) = self.centres.shape();
        let kept = if with_scatter { d } else { 0 };
        let work = |share, _: Strip| {
            let (mut totals, mut scatter) =
                (vec![Totals::default(); k * d], empty_total(kept, kept));
            let mut block = Matrix::default();
            for rows in blocks(share, if with_scatter { BLOCK } else { LONG_BLOCK }) {
                reshape(&mut block, rows.len(), kept.max(1));
                let mut runs = self.runs(rows);
                for (j, totals) in totals.chunks_mut(k).enumerate() {
                    let out = column_mut(&mut block, if with_scatter { j } else { 0 });
                    self.read(j, scales[j], &mut runs, out, totals);
                }
                if with_scatter {
                    add_gram(&mut scatter, &block);
                }
            }
            Moments { totals, scatter }
        };
        let merge = |mut first: Moments, second: Moments| {
            let pairs = first.totals.iter_mut().zip(second.totals);
            pairs.for_each(|(totals, more)| totals.add(more));
            first.scatter += second.scatter;
            first
        };
        over_rows(self.shape(), &mut [], &work, &merge)
    }

    /// Fills `block` with some rows of the deviations of the `chosen` columns, each with its scale.
    /// Rows are sorted by class, if there are classes.
    pub fn load(&self, chosen: &[(usize, f64)], rows: Range<usize>, block: &mut Matrix) {
        reshape(block, rows.len(), chosen.len());
        let mut runs = self.runs(rows);
        for (place, &(j, scale)) in chosen.iter().enumerate() {
            self.read(j, scale, &mut runs, column_mut(block, place), &mut []);
        }
    }

    /// Loads each block, and adds it into a total that starts as zeros of the given shape.
    pub fn sum(
        &self,
        chosen: &[(usize, f64)],
        (height, width): (usize, usize),
        add: &(dyn Fn(&mut Matrix, &mut Matrix) + Sync),
        merge: Merge<Matrix>,
    ) -> Matrix {
        let work = |share, _: Strip| {
            let (mut total, mut block) = (empty_total(height, width), Matrix::default());
            for rows in blocks(share, BLOCK) {
                self.load(chosen, rows, &mut block);
                add(&mut total, &mut block);
            }
            total
        };
        over_rows(self.shape(), &mut [], &work, merge)
    }
}
