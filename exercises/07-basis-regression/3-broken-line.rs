//! # Invent a basis: the broken line
//!
//! A *broken line* is continuous, and straight everywhere except at some given *knots*, where its
//! slope may change. Its first and last pieces go on for ever. Find basis functions whose weighted
//! sums are exactly the broken lines, and so fit the one with the least sum of squared errors.
//!
//! - `x` and `t` hold the N inputs and targets, in no particular order.
//! - `knots` holds one or more knots in increasing order. Every piece has at least two different
//!   inputs, so the best line is unique.
//! - `queries` holds new inputs, which may lie beyond the data.
//!
//! Return the fitted line's value at each query. For example, these points lie on a roof:
//!
//! ```rust
//! let x = dvector![0.0, 1.0, 3.0, 4.0];
//! let t = dvector![1.0, 2.0, 1.0, -1.0];
//! let knots = dvector![2.0];
//! let queries = dvector![-1.0, 2.0, 5.0];
//! let expected = dvector![0.0, 3.0, -3.0];
//! ```
//!
//! ## Hints
//!
//! 1. Count the freedom: a height and a slope for the first piece, then one more number at each
//!    knot. That is how many basis functions you need.
//! 2. Start with 1 and x. For each knot, you want a function that does nothing to its left, and
//!    changes the slope to its right without a jump.
//! 3. max(0, x − knot) is such a function. Build Φ for `x`, solve the normal equations, and
//!    multiply the weights by the same kind of matrix for `queries`.

use nalgebra::{DMatrix, DVector};

type Matrix = DMatrix<f64>;
type Vector = DVector<f64>;

/// The least-squares broken line, at each query.
pub fn broken_line(x: &Vector, t: &Vector, knots: &Vector, queries: &Vector) -> Vector {
    design(queries, knots) * least_squares(&design(x, knots), t)
}

/// The columns 1 and x, then a hinge for each knot, whose weight is the change of slope there.
fn design(x: &Vector, knots: &Vector) -> Matrix {
    Matrix::from_fn(x.len(), knots.len() + 2, |n, j| match j {
        0 => 1.0,
        1 => x[n],
        _ => (x[n] - knots[j - 2]).max(0.0),
    })
}

fn least_squares(phi: &Matrix, t: &Vector) -> Vector {
    phi.tr_mul(phi)
        .lu()
        .solve(&phi.tr_mul(t))
        .expect("the columns are independent")
}

pub mod grading {
    use super::*;
    use crate::author::{Random, Rule};

    pub const POINTS: u32 = 4;
    pub const RULE: Rule = Rule::relative(1e-6).or_absolute(1e-8);

    /// Three inputs in each piece, with the pieces interleaved.
    fn inputs(random: &mut Random, knots: usize) -> (Vector, Vector, Vector, Vector) {
        let pieces = knots + 1;
        let x = Vector::from_fn(3 * pieces, |n, _| {
            (10 * (n % pieces) + 3 * (n / pieces) + 1 + random.index(2)) as f64 / 10.0
        });
        let queries = Vector::from_fn(pieces + 2, |n, _| {
            n as f64 - 0.75 + 0.25 * random.index(3) as f64
        });
        (
            x,
            random.vector(3 * pieces),
            Vector::from_fn(knots, |j, _| j as f64 + 1.0),
            queries,
        )
    }

    /// one knot
    pub fn input_one(random: &mut Random, _size: usize) -> (Vector, Vector, Vector, Vector) {
        inputs(random, 1)
    }

    /// several knots
    pub fn input_several(random: &mut Random, size: usize) -> (Vector, Vector, Vector, Vector) {
        inputs(random, size + 1)
    }

    fn with_basis(
        x: &Vector,
        t: &Vector,
        queries: &Vector,
        basis: impl Fn(&Vector) -> Matrix,
    ) -> Vector {
        basis(queries) * least_squares(&basis(x), t)
    }

    /// The first piece is forced to be flat. The hinges only change the slope, so the basis also
    /// needs x itself.
    pub fn mistake_flat_start(x: &Vector, t: &Vector, knots: &Vector, queries: &Vector) -> Vector {
        with_basis(x, t, queries, |x| design(x, knots).remove_column(1))
    }

    /// Each piece has been fitted on its own, so the pieces do not meet at the knots. Build the
    /// continuity into the basis, and fit once.
    pub fn mistake_separate_lines(
        x: &Vector,
        t: &Vector,
        knots: &Vector,
        queries: &Vector,
    ) -> Vector {
        with_basis(x, t, queries, |x| {
            Matrix::from_fn(x.len(), 2 * knots.len() + 2, |n, j| {
                let piece = knots.iter().filter(|&&knot| knot < x[n]).count();
                f64::from(piece == j / 2) * x[n].powi(j as i32 % 2)
            })
        })
    }

    /// A function that switches from 0 to x at a knot makes a jump there. It must start from zero
    /// at the knot.
    pub fn mistake_jump(x: &Vector, t: &Vector, knots: &Vector, queries: &Vector) -> Vector {
        with_basis(x, t, queries, |x| {
            design(x, knots)
                .map_with_location(|n, j, entry| if j > 1 && entry > 0.0 { x[n] } else { entry })
        })
    }

    /// |x − knot| spans the same lines.
    pub fn alternative_absolute(
        x: &Vector,
        t: &Vector,
        knots: &Vector,
        queries: &Vector,
    ) -> Vector {
        with_basis(x, t, queries, |x| {
            design(x, knots).map_with_location(|n, j, entry| {
                if j > 1 {
                    (x[n] - knots[j - 2]).abs()
                } else {
                    entry
                }
            })
        })
    }
}
