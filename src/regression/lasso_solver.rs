//! The lasso's optimum: coordinate descent, finished exactly on the non-zero weights.

use super::soft_threshold;
use crate::linalg::{
    self, Compressed, Deviations, GrowingCholesky, Origin, Span, add_scaled, column, column_vector,
    dot, norm,
};
use crate::{Error, Matrix, Result, Vector, check};

const MAX_ROUNDS: usize = 2000;
const SWEEPS_PER_ROUND: usize = 20;

/// Up to this many columns, it costs little to switch on a weight by mistake.
const FEW_COLUMNS: usize = 100;

/// After this many rounds the updated factor is suspected of being inaccurate, and is not used.
const QUICK_ROUNDS: usize = 50;

/// ‖t − Φw‖² is ‖c − Tw‖², where T has at most M + 1 rows however large N is.
pub(super) struct Problem<'a> {
    phi: &'a Matrix,
    t: &'a Vector,
    intercept: Option<usize>,
    root: Matrix,
    c: Vector,
    /// The mean row of [Φ t], if there is an intercept.
    centre: Vector,
    lengths: Vector,
    /// T's columns, scaled to length one and without the zeros at their ends.
    directions: Vec<Vec<f64>>,
    /// A factor of the directions whose weights were last seen to be non-zero.
    factor: GrowingCholesky,
    /// The optimum for `lambda`.
    w: Vector,
    pub lambda: f64,
}

impl<'a> Problem<'a> {
    pub fn new(phi: &'a Matrix, t: &'a Vector, intercept: Option<usize>) -> Result<Self> {
        Self::of_columns(phi, &Vec::from_iter(0..phi.ncols()), t, intercept)
    }

    /// The problem with only the chosen columns, which include any intercept, for λ above 0.
    pub fn of_columns(
        phi: &'a Matrix,
        chosen: &[usize],
        t: &'a Vector,
        intercept: Option<usize>,
    ) -> Result<Self> {
        let Compressed {
            phi: root,
            t: c,
            centre,
        } = Compressed::of_columns(phi, chosen, t, Origin::for_intercept(intercept))?;
        let lambda = root.tr_mul(&c).amax();
        check::no_overflow("the lasso's gradient", &[lambda])?;
        let lengths = Vector::from_fn(chosen.len(), |j, _| norm(column(&root, j)));
        let direction = |j: usize| {
            let values = column(&root, j);
            let end = values
                .iter()
                .rposition(|&v| v != 0.0)
                .map_or(0, |at| at + 1);
            values[..end].iter().map(|v| v / lengths[j]).collect()
        };
        Ok(Self {
            directions: (0..chosen.len()).map(direction).collect(),
            factor: GrowingCholesky::default(),
            phi,
            t,
            intercept: chosen.iter().position(|&j| Some(j) == intercept),
            root,
            c,
            centre,
            lengths,
            w: Vector::zeros(chosen.len()),
            lambda,
        })
    }

    /// The weights for this λ, which is no larger than any asked for before.
    pub fn solve(&mut self, lambda: f64) -> Result<Vector> {
        check::non_negative("lambda", lambda)?;
        if lambda == 0.0 {
            let t = self.t.as_slice();
            let unpenalised = linalg::Problem::new(self.phi, t, t.len(), self.intercept)?;
            return Ok(column_vector(&unpenalised.least_squares()?.weights(), 0));
        }
        // With many columns, a sudden drop in λ would switch on far too many weights.
        let is_gradual = self.root.ncols() > self.root.nrows().min(FEW_COLUMNS);
        while self.lambda > lambda {
            self.lambda = if is_gradual {
                lambda.max(self.lambda / 4.0)
            } else {
                lambda
            };
            self.minimise(self.lambda)?;
        }
        let mut w = self.w.clone();
        if let Some(j) = self.intercept {
            w[j] = self.centre[w.len()] - self.centre.rows(0, w.len()).dot(&self.w);
        }
        Ok(w)
    }

    fn minimise(&mut self, lambda: f64) -> Result<()> {
        for round in 0..MAX_ROUNDS {
            let is_quick = round < QUICK_ROUNDS;
            self.sweep(lambda, is_quick);
            while !self.settle(lambda, is_quick)? {}
            if self.is_optimal(lambda)? && !self.try_undecided_columns(lambda)? {
                return Ok(());
            }
        }
        Err(Error::NotConverged(format!(
            "the lasso did not reach its optimum at lambda = {lambda:e}, because the columns are \
             very nearly dependent; standardise them, or raise lambda"
        )))
    }

    fn residual(&self) -> Vec<f64> {
        let mut residual = self.c.as_slice().to_vec();
        for j in (0..self.w.len()).filter(|&j| self.w[j] != 0.0) {
            add_scaled(
                &mut residual,
                -self.w[j] * self.lengths[j],
                &self.directions[j],
            );
        }
        residual
    }

    /// The component of `v` along column `j`.
    fn along(&self, j: usize, v: &[f64]) -> f64 {
        let shared = v.len().min(self.directions[j].len());
        dot(&self.directions[j][..shared], &v[..shared])
    }

    /// Minimises over each weight in turn, with the others fixed. A quick round ends as soon as the
    /// signs are steady.
    fn sweep(&mut self, lambda: f64, is_quick: bool) {
        let mut residual = self.residual();
        for _ in 0..SWEEPS_PER_ROUND {
            let mut is_steady = true;
            for j in (0..self.w.len()).filter(|&j| self.lengths[j] > 0.0) {
                let (w, length) = (self.w[j], self.lengths[j]);
                let z = w + self.along(j, &residual) / length;
                let next = soft_threshold(z, lambda / length / length);
                if next != w {
                    add_scaled(&mut residual, (w - next) * length, &self.directions[j]);
                    is_steady &= next * w.signum() > 0.0 && w != 0.0;
                    self.w[j] = next;
                }
            }
            if is_quick && is_steady {
                break;
            }
        }
    }

    /// Brings the factor up to date with the non-zero weights, unless they are nearly dependent.
    fn follow(&mut self, active: &[usize]) -> bool {
        let mut factor = std::mem::take(&mut self.factor);
        factor.retain(&|j| self.w[j] != 0.0);
        let mut is_known = vec![false; self.w.len()];
        factor.members.iter().for_each(|&j| is_known[j] = true);
        let mut new = active.iter().filter(|&&j| !is_known[j]);
        let is_complete = new.all(|&j| factor.add(j, &|i| self.along(i, &self.directions[j])));
        self.factor = factor;
        is_complete
    }

    /// While the non-zero weights keep their signs s, the penalty is λsᵀw and the error is
    /// quadratic. Moves to its minimum and returns true, or stops where a weight reaches zero.
    fn settle(&mut self, lambda: f64, is_quick: bool) -> Result<bool> {
        let mut active: Vec<usize> = (0..self.w.len()).filter(|&j| self.w[j] != 0.0).collect();
        if active.is_empty() {
            return Ok(true);
        }
        let is_followed = is_quick && self.follow(&active);
        let residual = self.residual();
        let descent =
            |&j: &usize| self.along(j, &residual) - lambda.copysign(self.w[j]) / self.lengths[j];
        let step = if is_followed {
            active.clone_from(&self.factor.members);
            let step = self.factor.solve(active.iter().map(descent).collect());
            Vector::from_vec(step).component_div(&self.lengths.select_rows(&active))
        } else {
            let descent = Vector::from_vec(
                active
                    .iter()
                    .map(|j| descent(j) * self.lengths[*j])
                    .collect(),
            );
            let span = Span::new(&Deviations::new(
                &self.root.select_columns(&active),
                Origin::Zero,
            )?)?;
            if self.use_dependence(&active, span.directions())? {
                return Ok(false);
            }
            &span.inverse_root * span.inverse_root.tr_mul(&descent)
        };
        Ok(self.advance(&active, &step, 1.0)?.is_none())
    }

    /// Dependent columns may offer a way to lower the penalty that leaves the fit alone. Takes every
    /// such way, and says whether there was one. `fixed` spans the moves that are not allowed.
    fn use_dependence(&mut self, active: &[usize], mut fixed: Matrix) -> Result<bool> {
        let signs = self.w.select_rows(active).map(f64::signum);
        // A second sweep removes what rounding left of the first.
        let free_part = |fixed: &Matrix, mut v: Vector| {
            for j in (0..fixed.ncols()).chain(0..fixed.ncols()) {
                let along = dot(column(fixed, j), v.as_slice());
                add_scaled(v.as_mut_slice(), -along, column(fixed, j));
            }
            v
        };
        let rank = fixed.ncols();
        while fixed.ncols() < active.len() {
            let step = free_part(&fixed, -&signs);
            if step.amax() <= 1e-9 {
                break;
            }
            let Some(zeroed) = self.advance(active, &step, f64::INFINITY)? else {
                break;
            };
            let axis = Vector::from_fn(active.len(), |i, _| f64::from(i == zeroed));
            let held = free_part(&fixed, axis).normalize();
            fixed.extend([held]);
        }
        Ok(fixed.ncols() > rank)
    }

    /// Takes up to `most` times the step, stopping at the first weight to reach zero, if one does.
    fn advance(&mut self, active: &[usize], step: &Vector, most: f64) -> Result<Option<usize>> {
        let w = self.w.select_rows(active);
        let shrinking = (0..w.len()).filter(|&i| w[i] != 0.0 && w[i].signum() * step[i] < 0.0);
        let to_zero = shrinking.map(|i| (i, -w[i] / step[i]));
        let first = to_zero
            .filter(|&(_, length)| length <= most)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let length = first.map_or(most, |(_, length)| length);
        for (i, &j) in active.iter().enumerate().filter(|&(i, _)| w[i] != 0.0) {
            let is_first = first.is_some_and(|(first, _)| first == i);
            self.w[j] = if is_first {
                0.0
            } else {
                w[i] + length * step[i]
            };
        }
        check::no_overflow("a weight", self.w.as_slice())?;
        Ok(first.map(|(i, _)| i))
    }

    /// φⱼᵀr is λ sign(wⱼ) where wⱼ ≠ 0, and no larger than λ elsewhere, to within rounding.
    fn is_optimal(&self, lambda: f64) -> Result<bool> {
        let residual = self.residual();
        let pulls = self
            .lengths
            .map_with_location(|j, _, length| length * self.along(j, &residual));
        check::no_overflow("the lasso's gradient", pulls.as_slice())?;
        let rounding = self.estimate_residual_error();
        Ok((0..self.w.len()).all(|j| {
            let excess = match self.w[j] {
                0.0 => pulls[j].abs() - lambda,
                w => (pulls[j] - lambda.copysign(w)).abs(),
            };
            excess <= rounding * self.lengths[j] + 1e-9 * lambda
        }))
    }

    /// The size of the residual's rounding error.
    fn estimate_residual_error(&self) -> f64 {
        16.0 * f64::EPSILON * (norm(self.c.as_slice()) + self.lengths.dot(&self.w.abs()))
    }

    /// A long column's φⱼᵀr can be lost in rounding although the column would lower the error, if
    /// the others nearly span it. Tries each such column with each sign, and keeps the first that helps.
    fn try_undecided_columns(&mut self, lambda: f64) -> Result<bool> {
        let (w, residual) = (self.w.clone(), self.residual());
        let rounding = self.estimate_residual_error();
        let compute_error = |r: &[f64], w: &Vector| 0.5 * dot(r, r) + lambda * w.lp_norm(1);
        let goal = compute_error(&residual, &w) * (1.0 - 1e-9) - rounding * norm(&residual);
        for j in (0..w.len()).filter(|&j| w[j] == 0.0) {
            let length = self.lengths[j];
            if rounding * length < 1e-6 * lambda
                || (self.along(j, &residual).abs() + rounding) * length < lambda
            {
                continue;
            }
            for sign in [1.0, -1.0] {
                self.w[j] = sign * f64::MIN_POSITIVE;
                while !self.settle(lambda, false)? {}
                if compute_error(&self.residual(), &self.w) < goal {
                    return Ok(true);
                }
                self.w.copy_from(&w);
            }
        }
        Ok(false)
    }
}
