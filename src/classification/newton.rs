//! Newton's method for the cross-entropy, which is iteratively reweighted least squares.

use super::cross_entropy::{per_class, posteriors, row_sums};
use super::iterates::{Iterates, Outcome};
use crate::descent::Stop;
use crate::linalg::{
    Cholesky, Features, add_scaled, column, column_mut, conjugate_gradients, larger, update,
};
use crate::{Error, Matrix, Result, check};

const MAX_ITERATIONS: usize = 300;

/// With more weights than this, a softmax step is found without forming the Hessian.
const SMALL_HESSIAN: usize = 300;

/// Up to this many, the Hessian is formed after all if that takes too many iterations.
const LARGEST_HESSIAN: usize = 4000;

/// Each block that a pass forms takes memory on every thread.
const BLOCKS_PER_PASS: usize = 16;

/// The error is the square of the last step, so a step this small leaves only rounding.
const SMALL_STEP: f64 = 1e-7;

/// Curvature below this fraction of the starting curvature is lost in the gradient's rounding.
const FLAT: f64 = 1e-13;

/// Minimises E(V) = cross-entropy(ZV) + ½ Tr VᵀPV from `start`.
pub(super) fn minimise(z: &Features, classes: &[usize], start: Matrix) -> Result<Outcome> {
    let remedy = "reduce the features with Pca first";
    check::size("the Hessian", start.len(), start.nrows(), remedy)?;
    let has_prior = z.lambda > 0.0;
    let mut at = Iterates::new(z, classes, start);
    for _ in 0..MAX_ITERATIONS {
        let Some(step) = (Hessian { z, v: &at.v }).solve(&-&at.gradient) else {
            break;
        };
        // With a prior an optimum always exists, so it is enough that the fall which the step
        // promises is lost in rounding. Without one, only a small step proves that it exists.
        let effect = Effect::of(z, classes, &at.v, &step);
        let is_done = effect.is_small || (has_prior && at.promise(&step) <= 1.0);
        if effect.margins.iter().any(Margins::separate) {
            return Err(Error::Separable);
        }
        let has_moved = at.advance(&step);
        if is_done {
            return Ok(at.stop(Stop::Converged));
        } else if !has_moved {
            break;
        }
    }
    Ok(at.stop(Stop::OutOfEpochs))
}

/// What a step does to the activations.
#[derive(Clone, Copy)]
struct Effect {
    is_small: bool,
    /// Those of the activations and those of their change. With a prior they do not matter.
    margins: [Margins; 2],
}

impl Effect {
    fn of(z: &Features, classes: &[usize], v: &Matrix, step: &Matrix) -> Self {
        let none = Self {
            is_small: true,
            margins: Default::default(),
        };
        let of_block = |rows: std::ops::Range<usize>, both: Matrix| {
            let (a, change) = halves(&both);
            let is_small = |(change, a): (&f64, &f64)| change.abs() <= SMALL_STEP * (1.0 + a.abs());
            Self {
                is_small: change.iter().zip(&a).all(is_small),
                margins: match z.lambda {
                    0.0 => [a, change].map(|a| Margins::of(a, &classes[rows.clone()])),
                    _ => none.margins,
                },
            }
        };
        let merge = |a: Self, b: Self| Self {
            is_small: a.is_small && b.is_small,
            margins: [0, 1].map(|i| a.margins[i].with(b.margins[i])),
        };
        z.fold(&beside(v, step), none, &of_block, &merge)
    }
}

/// The furthest that any row's own class is behind a rival, and the furthest that any is ahead.
#[derive(Clone, Copy, Default)]
struct Margins {
    behind: f64,
    ahead: f64,
}

impl Margins {
    fn of(a: Matrix, classes: &[usize]) -> Self {
        let (a, mut all) = (per_class(a), Self::default());
        for k in 0..a.ncols() {
            for (n, rival) in column(&a, k).iter().enumerate() {
                let ahead = column(&a, classes[n])[n] - rival;
                let behind = -ahead;
                all = all.with(Self { behind, ahead });
            }
        }
        all
    }

    fn with(self, other: Self) -> Self {
        Self {
            behind: larger(self.behind, other.behind),
            ahead: larger(self.ahead, other.ahead),
        }
    }

    /// Whether no row is behind and some are ahead. Adding ever more of such activations would
    /// lower the error for ever.
    fn separate(&self) -> bool {
        self.ahead > SMALL_STEP && self.behind <= 1e-10 * self.ahead
    }
}

/// Two sets of weights side by side, so that one pass gives the activations of both.
fn beside(left: &Matrix, right: &Matrix) -> Matrix {
    let values = [left.as_slice(), right.as_slice()].concat();
    Matrix::from_vec(left.nrows(), 2 * left.ncols(), values)
}

/// The reverse of [`beside`].
fn halves(both: &Matrix) -> (Matrix, Matrix) {
    let (left, right) = both.as_slice().split_at(both.len() / 2);
    let matrix = |half| Matrix::from_column_slice(both.nrows(), both.ncols() / 2, half);
    (matrix(left), matrix(right))
}

/// H at V, whose block (k, j) is Σₙ yₙₖ(δₖⱼ − yₙⱼ) zₙzₙᵀ + δₖⱼP.
struct Hessian<'a> {
    z: &'a Features<'a>,
    v: &'a Matrix,
}

impl Hessian<'_> {
    /// Several blocks from one pass over the data.
    fn blocks(&self, wanted: &[(usize, usize)]) -> Vec<Matrix> {
        let sizes = self.z.grams(self.v, wanted.len(), &|a, add| {
            let y = posteriors(a);
            for &(k, j) in wanted {
                // 1 − yₖ is the sum of the other posteriors, which keeps its digits near 0.
                let mut weights = vec![0.0; y.nrows()];
                for rival in (0..y.ncols()).filter(|&i| i != k && (i == j || j == k)) {
                    add_scaled(&mut weights, 1.0, column(&y, rival));
                }
                update(&mut weights, column(&y, k), |rivals, y| rivals * y);
                add(&weights);
            }
        });
        let signed = |(size, (k, j)): (Matrix, &(usize, usize))| match k == j {
            true => self.z.with_penalty(size),
            false => -size,
        };
        sizes.into_iter().zip(wanted).map(signed).collect()
    }

    /// Without a prior, flat curvature is a failure. With one, it is only rounding.
    fn factor(&self, h: &Matrix) -> Option<Cholesky> {
        if self.z.lambda > 0.0 {
            return Cholesky::damped(h);
        }
        Cholesky::new(h).filter(|factor| factor.least_pivot() > FLAT * self.z.shape().0 as f64)
    }

    /// H⁻¹B.
    fn solve(&self, b: &Matrix) -> Option<Matrix> {
        match b.ncols() {
            1 => Some(self.factor(&self.blocks(&[(1, 1)])[0])?.solve(b.clone())),
            _ if b.len() <= SMALL_HESSIAN => self.solve_whole(b),
            _ if b.len() > LARGEST_HESSIAN => self.solve_iteratively(b, 2000),
            _ => self
                .solve_iteratively(b, 100)
                .or_else(|| self.solve_whole(b)),
        }
    }

    fn solve_whole(&self, b: &Matrix) -> Option<Matrix> {
        let (m, classes) = b.shape();
        let pairs: Vec<_> = (0..classes)
            .flat_map(|k| (0..k).map(move |j| (k, j)))
            .collect();
        // But for P, each row of blocks sums to zero, so the diagonal follows from the rest.
        let mut diagonal = vec![self.z.with_penalty(Matrix::zeros(m, m)); classes];
        let mut lower = Matrix::zeros(b.len(), b.len());
        for pairs in pairs.chunks(BLOCKS_PER_PASS) {
            for (block, &(k, j)) in self.blocks(pairs).iter().zip(pairs) {
                add_block(&mut lower, (k, j), block);
                diagonal[k] -= block;
                diagonal[j] -= block;
            }
        }
        // Adding one vector to every class's weights changes nothing, so H is singular. Adding one
        // matrix to every block gives that direction some curvature and leaves the others alone.
        let shared = diagonal.iter().sum::<Matrix>() / (classes * classes) as f64;
        for (k, own) in diagonal.iter().enumerate() {
            add_block(&mut lower, (k, k), own);
            (0..=k).for_each(|j| add_block(&mut lower, (k, j), &shared));
        }
        let stacked = Matrix::from_column_slice(b.len(), 1, b.as_slice());
        let solution = self.factor(&lower)?.solve(stacked);
        Some(summing_to_zero(Matrix::from_column_slice(
            m,
            classes,
            solution.as_slice(),
        )))
    }

    /// Conjugate gradients, guided by the diagonal blocks.
    fn solve_iteratively(&self, b: &Matrix, iterations: usize) -> Option<Matrix> {
        let diagonal: Vec<_> = (0..b.ncols()).map(|k| (k, k)).collect();
        let blocks = diagonal
            .chunks(BLOCKS_PER_PASS)
            .flat_map(|some| self.blocks(some));
        let blocks: Vec<Cholesky> = blocks.map(|h| self.factor(&h)).collect::<Option<_>>()?;
        let precondition = |r: &Matrix| {
            let mut guess = r.clone();
            for (k, block) in blocks.iter().enumerate() {
                let solved = block.solve(r.columns(k, 1).into_owned());
                guess.set_column(k, &solved.column(0));
            }
            summing_to_zero(guess)
        };
        let times = |direction: &Matrix| {
            // The change in yₖ is yₖ(Δaₖ − Σⱼ yⱼΔaⱼ).
            let change_in_y = |_, both: Matrix| {
                let (a, mut change) = halves(&both);
                let y = posteriors(a);
                let mean = row_sums(&change.component_mul(&y));
                for k in 0..y.ncols() {
                    update(column_mut(&mut change, k), &mean, |a, mean| a - mean);
                }
                (0.0, change.component_mul(&y))
            };
            let (_, image) = self
                .z
                .sums(&beside(self.v, direction), b.ncols(), &change_in_y);
            summing_to_zero(image + self.z.penalty_times(direction))
        };
        // Without a prior, only an accurate step can prove that an optimum exists.
        let tolerance = if self.z.lambda > 0.0 { 1e-3 } else { 1e-9 };
        conjugate_gradients(
            &times,
            &precondition,
            &summing_to_zero(b.clone()),
            tolerance,
            iterations,
        )
    }
}

fn add_block(a: &mut Matrix, (k, j): (usize, usize), block: &Matrix) {
    let m = block.nrows();
    for i in 0..m {
        let part = column_mut(a, j * m + i)[k * m..].iter_mut();
        part.zip(column(block, i)).for_each(|(a, b)| *a += b);
    }
}

fn summing_to_zero(v: Matrix) -> Matrix {
    let mean = v.column_mean();
    v.map_with_location(|i, _, value| value - mean[i])
}
