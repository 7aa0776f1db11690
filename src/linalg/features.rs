//! The features of a linear model in well-scaled coordinates, without a copy of tall data.

use std::borrow::Cow;
use std::ops::Range;

use super::build::empty_total;
use super::deviations::MODERATE;
use super::factor::LARGEST_INFLATION;
use super::threads::Merge;
use super::{
    Affine, Block, Deviations, Span, add_scaled, column, product, sum, transposed_product, zeros,
};
use crate::{Matrix, Result, Vector};

const WHAT: &str = "the training data";

/// Data with fewer numbers than this is simply copied.
const SMALL_DATA: usize = 100_000;

/// Z = [1, (X − x̄)B], where B makes XᵀX + 4λI about N times the identity. That is four times the
/// first Hessian of a logistic regression. Weights V on Z are slopes W = BV on X.
pub(crate) struct Features<'a> {
    /// X, or (X − x̄)B itself, and the origin to measure it from.
    stored: Cow<'a, Matrix>,
    origin: Vector,
    route: Route,
    mean: Vector,
    b: Square,
    /// P, with ½λ‖W‖² = ½ Tr VᵀPV for the rows of V after the first.
    penalty: Square,
    /// T with TᵀT = XᵀX, if B is not diagonal. Then B⁻¹ = Bᵀ(TᵀT + 4λI)/N.
    root: Matrix,
    pub lambda: f64,
}

/// Where B is applied.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Once, to a copy of the data.
    Copy,
    /// To the weights and the sums, which is cheap but squares the condition number.
    Sums,
    /// To each block of rows, in each pass.
    Blocks,
}

enum Square {
    Diagonal(Vector),
    Full(Matrix),
}

impl Square {
    fn times(&self, v: &Matrix) -> Matrix {
        match self {
            Self::Diagonal(scales) => v.map_with_location(|i, _, v| v * scales[i]),
            Self::Full(a) => product(a, v),
        }
    }

    fn transposed_times(&self, v: &Matrix) -> Matrix {
        match self {
            Self::Diagonal(_) => self.times(v),
            Self::Full(a) => transposed_product(a, v),
        }
    }
}

/// Changes all but the first row, which belongs to the column of ones.
fn below_first(a: &Matrix, change: impl Fn(&Matrix) -> Matrix) -> Matrix {
    let mut changed = change(&a.rows(1, a.nrows() - 1).into_owned()).insert_row(0, 0.0);
    changed.set_row(0, &a.row(0));
    changed
}

impl<'a> Features<'a> {
    /// With B from a factorisation, which leaves out the directions in which X does not vary.
    pub fn whitened(x: &'a Matrix, lambda: f64) -> Result<Self> {
        let deviations = Deviations::from_mean(WHAT, x, true)?;
        let span = Span::new(&deviations)?;
        let (b, _) = span.regularised(4.0 * lambda)?;
        let scaled = b.map_with_location(|j, _, b| b * deviations.spreads[j]);
        let route = if x.len() < SMALL_DATA || x.nrows() < 2 * x.ncols() {
            Route::Copy
        } else if scaled.norm_squared() < LARGEST_INFLATION && is_moderate(&deviations) {
            Route::Sums
        } else {
            Route::Blocks
        };
        let whiten = Affine::through(deviations.centre(), b * (x.nrows() as f64).sqrt());
        let (stored, origin) = match route {
            Route::Copy => (Cow::Owned(whiten.apply(x)?), Vector::zeros(span.rank())),
            _ => (Cow::Borrowed(x), deviations.centre()),
        };
        let penalty = if lambda == 0.0 {
            Square::Diagonal(Vector::zeros(span.rank()))
        } else {
            let root = &whiten.slopes * lambda.sqrt();
            Square::Full(transposed_product(&root, &root))
        };
        Ok(Self {
            stored,
            origin,
            route,
            mean: whiten.origin,
            b: Square::Full(whiten.slopes),
            penalty,
            root: span.root,
            lambda,
        })
    }

    /// With a diagonal B, which costs ND and not ND², if that will do: only a prior makes the
    /// weights of dependent columns unique.
    pub fn standardised(x: &'a Matrix, lambda: f64) -> Result<Self> {
        if lambda == 0.0 || x.len() < SMALL_DATA {
            return Self::whitened(x, lambda);
        }
        let deviations = Deviations::from_mean(WHAT, x, false)?;
        if !is_moderate(&deviations) {
            return Self::whitened(x, lambda);
        }
        let scales = deviations.spreads.map(|spread| match spread {
            0.0 => 0.0,
            _ => (x.nrows() as f64).sqrt() / spread.hypot(2.0 * lambda.sqrt()),
        });
        // The weight of a constant column does nothing, and any penalty holds it at zero.
        let penalty = scales.map(|s| if s == 0.0 { 1.0 } else { lambda * s * s });
        Ok(Self {
            stored: Cow::Borrowed(x),
            origin: deviations.centre(),
            route: Route::Sums,
            mean: deviations.centre(),
            b: Square::Diagonal(scales),
            penalty: Square::Diagonal(penalty),
            root: Matrix::default(),
            lambda,
        })
    }

    /// The rows and columns of Z.
    pub fn shape(&self) -> (usize, usize) {
        let columns = match &self.b {
            Square::Diagonal(scales) => scales.len(),
            Square::Full(b) => b.ncols(),
        };
        (self.stored.nrows(), 1 + columns)
    }

    /// A bound on the squared length of a row of Z.
    pub fn longest_row(&self) -> f64 {
        match (&self.b, self.shape()) {
            (Square::Diagonal(_), (n, m)) => n as f64 * m as f64,
            (Square::Full(_), (n, _)) => n as f64,
        }
    }

    /// The function of x that the weights V stand for.
    pub fn map(&self, v: &Matrix) -> Affine {
        Affine::from_rows(self.mean.clone(), below_first(v, |v| self.b.times(v)))
    }

    /// The reverse, for whitened features and a function that is measured from the same mean.
    pub fn weights(&self, map: &Affine) -> Matrix {
        let scatter_w = transposed_product(&self.root, &product(&self.root, &map.slopes));
        let v = self
            .b
            .transposed_times(&(scatter_w + 4.0 * self.lambda * &map.slopes));
        let mut v = (v / self.stored.nrows() as f64).insert_row(0, 0.0);
        v.set_row(0, &map.offset.transpose());
        v
    }

    /// PV, the gradient of the penalty.
    pub fn penalty_times(&self, v: &Matrix) -> Matrix {
        let mut pulls = below_first(v, |v| self.penalty.times(v));
        pulls.row_mut(0).fill(0.0);
        pulls
    }

    /// Adds P to a matrix.
    pub fn with_penalty(&self, mut a: Matrix) -> Matrix {
        let m = a.nrows() - 1;
        let mut corner = a.view_mut((1, 1), (m, m));
        match &self.penalty {
            Square::Diagonal(p) => corner.set_diagonal(&(corner.diagonal() + p)),
            Square::Full(p) => corner += p,
        }
        a
    }

    /// Tr GᵀP⁻¹G without the first row, or infinity if P is not simple to invert.
    pub fn over_penalty(&self, g: &Matrix) -> f64 {
        match &self.penalty {
            Square::Diagonal(p) if self.lambda > 0.0 => {
                let rows = g.row_iter().skip(1).zip(p);
                rows.map(|(g, p)| g.norm_squared() / p).sum()
            }
            _ => f64::INFINITY,
        }
    }

    /// Hands each block and its activations ZV to `add`.
    fn pass<T: Send>(
        &self,
        v: &Matrix,
        outputs: usize,
        zero: &(dyn Fn() -> T + Sync),
        add: Add<T>,
        merge: Merge<T>,
    ) -> T {
        let map = match self.route {
            Route::Sums => self.map(v),
            _ => Affine::from_rows(Vector::zeros(v.nrows() - 1), v.clone()),
        };
        let visit = |total: &mut T, block: &mut Block| {
            let rows = block.rows.clone();
            if let (Route::Blocks, Square::Full(b)) = (self.route, &self.b) {
                let z = block.times(b);
                let block = &mut Block::whole(&z, map.origin.as_slice());
                let a = map.outputs(block);
                add(total, block, rows, a);
            } else {
                let a = map.outputs(block);
                add(total, block, rows, a);
            }
        };
        Block::sum(
            &self.stored,
            self.origin.as_slice(),
            outputs,
            zero,
            &visit,
            merge,
        )
    }

    /// The number of columns in a block, counting the ones.
    fn block_width(&self) -> usize {
        match self.route {
            Route::Sums => 1 + self.stored.ncols(),
            _ => self.shape().1,
        }
    }

    /// Turns sums over the blocks' columns into sums over Z's.
    fn finished(&self, sums: Matrix) -> Matrix {
        match self.route {
            Route::Sums => below_first(&sums, |sums| self.b.transposed_times(sums)),
            _ => sums,
        }
    }

    /// Merges what `f` makes of the activations ZV of each block of rows.
    pub fn fold<T: Send + Sync + Copy>(
        &self,
        v: &Matrix,
        start: T,
        f: &(dyn Fn(Range<usize>, Matrix) -> T + Sync),
        merge: Merge<T>,
    ) -> T {
        let add = |total: &mut T, _: &mut Block, rows, a| *total = merge(*total, f(rows, a));
        self.pass(v, v.ncols(), &|| start, &add, merge)
    }

    /// `f` turns a block's activations ZV into a number and K columns E. Returns the sum of the
    /// numbers, and ZᵀE.
    pub fn sums(
        &self,
        v: &Matrix,
        k: usize,
        f: &(dyn Fn(Range<usize>, Matrix) -> (f64, Matrix) + Sync),
    ) -> (f64, Matrix) {
        let d = self.block_width() - 1;
        let outputs = if self.route == Route::Blocks { d } else { k };
        let add = |(total, sums): &mut (f64, Matrix), block: &mut Block, rows, a| {
            let (number, e) = f(rows, a);
            *total += number;
            (0..k).for_each(|k| sums[k] += sum(column(&e, k)));
            let more = block.weighted_sums(&e);
            add_scaled(&mut sums.as_mut_slice()[k..], 1.0, more.as_slice());
        };
        let merge = |a: (f64, Matrix), b: (f64, Matrix)| (a.0 + b.0, a.1 + b.1);
        let (total, sums) = self.pass(v, outputs, &|| (0.0, zeros(k, d + 1)), &add, &merge);
        (total, self.finished(sums.transpose()))
    }

    /// `count` matrices Σₙ rₙzₙzₙᵀ. Given a block's activations ZV, `f` hands over the weights rₙ ≥ 0
    /// of each matrix in turn.
    pub fn grams(&self, v: &Matrix, count: usize, f: Weigh) -> Vec<Matrix> {
        let d = self.block_width();
        let add = |grams: &mut Vec<Matrix>, block: &mut Block, _, a| {
            let mut next = 0;
            f(a, &mut |r| {
                block.add_weighted_gram(r, &mut grams[next]);
                next += 1;
            });
        };
        let merge = |a: Vec<Matrix>, b| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
        let zero = || (0..count).map(|_| empty_total(d, d)).collect();
        let finish = |mut gram: Matrix| {
            gram.fill_upper_triangle_with_lower_triangle();
            self.finished(self.finished(gram).transpose())
        };
        let grams = self.pass(v, d, &zero, &add, &merge);
        grams.into_iter().map(finish).collect()
    }
}

type Add<'a, T> = &'a (dyn Fn(&mut T, &mut Block, Range<usize>, Matrix) + Sync);
type Weigh<'a> = &'a (dyn Fn(Matrix, &mut dyn FnMut(&[f64])) + Sync);

fn is_moderate(x: &Deviations) -> bool {
    x.varying.iter().all(|&j| MODERATE.contains(&x.spreads[j]))
}
