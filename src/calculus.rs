//! Derivatives by finite differences, to check those worked out by hand.

use crate::linalg::{Cholesky, ToMatrix, column_vector};
use crate::{Error, Matrix, Result, Vector, check};

/// Central differences, $∂f/∂xᵢ ≈ (f(x + heᵢ) − f(x − heᵢ)) / 2h$.
///
/// The default step, $h = ε^(1/3) max(1, |xᵢ|)$, balances the formula's error against rounding and
/// gives about ten digits on a well-scaled function.
///
/// ```
/// # use foml::prelude::*;
/// let (a, x) = (dmatrix![1.0, 2.0; 0.0, 3.0], dvector![0.5, -1.0]);
/// let numerical = FiniteDifferences::new().gradient(|x| x.dot(&(&a * x)), &x)?;
/// assert_close!(numerical, (&a + a.transpose()) * &x, 1e-8);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FiniteDifferences {
    step: Option<f64>,
    is_forward: bool,
}

impl FiniteDifferences {
    /// Central differences with the default step.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this step $h$ for every coordinate.
    pub fn step(self, h: f64) -> Self {
        Self {
            step: Some(h),
            ..self
        }
    }

    /// Uses $(f(x + heᵢ) − f(x)) / h$, whose error shrinks as $h$ and not as $h²$.
    pub fn forward(self) -> Self {
        Self {
            is_forward: true,
            ..self
        }
    }

    /// df/dx of a function from numbers to numbers.
    pub fn derivative(&self, f: impl Fn(f64) -> f64, x: f64) -> Result<f64> {
        Ok(self.gradient(|x| f(x[0]), &Vector::repeat(1, x))?[0])
    }

    /// $∇f$, as a column, of a function from vectors to numbers.
    pub fn gradient(&self, f: impl Fn(&Vector) -> f64, x: &Vector) -> Result<Vector> {
        let row = self.differences(&|x| Vector::repeat(1, f(x)), x)?;
        Ok(column_vector(&row.transpose(), 0))
    }

    /// $J$, with $Jᵢⱼ = ∂fᵢ/∂xⱼ$. The Jacobian of a gradient is the Hessian.
    pub fn jacobian(&self, f: impl Fn(&Vector) -> Vector, x: &Vector) -> Result<Matrix> {
        self.differences(&f, x)
    }

    /// $∂f/∂A$, with the shape of $A$, of a function from matrices to numbers.
    pub fn matrix_gradient(&self, f: impl Fn(&Matrix) -> f64, a: &Matrix) -> Result<Matrix> {
        let shaped = |v: &Vector| Matrix::from_column_slice(a.nrows(), a.ncols(), v.as_slice());
        let flat = Vector::from_column_slice(a.as_slice());
        Ok(shaped(&self.gradient(|v| f(&shaped(v)), &flat)?))
    }

    fn differences(&self, f: &dyn Fn(&Vector) -> Vector, x: &Vector) -> Result<Matrix> {
        check::vector("the point", x)?;
        let usual = if self.is_forward {
            f64::EPSILON.sqrt()
        } else {
            f64::EPSILON.cbrt()
        };
        let at_x = f(x);
        check::size(
            "the Jacobian",
            at_x.len(),
            x.len(),
            "check fewer coordinates",
        )?;
        let mut jacobian = Matrix::zeros(at_x.len(), x.len());
        for j in 0..x.len() {
            let h = self.step.unwrap_or(usual * x[j].abs().max(1.0));
            check::positive("the step", h)?;
            // Rounding changes the step, so the quotient uses the one that was really taken.
            let (low, high) = (x[j] - if self.is_forward { 0.0 } else { h }, x[j] + h);
            if high == x[j] {
                return Err(Error::invalid(format!(
                    "the step {h:e} is lost in rounding when added to coordinate {j}, which is \
                     {:e}; use a larger step",
                    x[j]
                )));
            }
            let evaluate = |coordinate: f64| {
                let mut x = x.clone();
                x[j] = coordinate;
                let value = f(&x);
                let rule = "the function must always return the same number of values";
                check::same_size(rule, at_x.len(), value.len()).map(|()| value)
            };
            let slope = match self.is_forward {
                true => evaluate(high)? - &at_x,
                false => evaluate(high)? - evaluate(low)?,
            } / (high - low);
            if slope.iter().any(|value| !value.is_finite()) {
                return Err(Error::invalid(format!(
                    "the function is not finite within {h:e} of the point along coordinate {j}; \
                     choose another point or a smaller step"
                )));
            }
            jacobian.set_column(j, &slope);
        }
        Ok(jacobian)
    }
}

/// The largest entry of the Newton step H⁻¹∇E from `w`, as a multiple of that weight's `allowed`
/// error. It is infinite where the curvature shows no minimum.
pub(crate) fn estimate_distance_to_minimum(
    gradient: &dyn Fn(&Vector) -> Vector,
    w: &Vector,
    allowed: &Vector,
) -> f64 {
    // Relative to the diagonal, finite differences cannot measure a smaller curvature.
    const MIN_CURVATURE: f64 = 1e-9;
    // The error allowed in a weight whose optimum is zero, relative to all the weights.
    const ZERO_TOLERANCE: f64 = 1e-12;

    let slope = gradient(w);
    if slope.amax() == 0.0 {
        return 0.0;
    }
    let Ok(hessian) = FiniteDifferences::new().jacobian(gradient, w) else {
        return f64::INFINITY;
    };
    // Measuring each weight by its curvature makes the result independent of units.
    let scales = hessian
        .diagonal()
        .map(|h| h.abs().max(f64::MIN_POSITIVE).sqrt());
    let scaled = hessian.map_with_location(|i, j, h| {
        h / scales[i] / scales[j] + if i == j { MIN_CURVATURE } else { 0.0 }
    });
    let Some(factor) = Cholesky::damped(&scaled) else {
        return f64::INFINITY;
    };
    let step = factor.solve(slope.component_div(&scales).to_matrix());
    let floor = ZERO_TOLERANCE * w.component_mul(&scales).amax() + f64::MIN_POSITIVE;
    let ratios = (0..w.len()).map(|j| (step[j] / (allowed[j] * scales[j] + floor)).abs());
    ratios.max_by(f64::total_cmp).unwrap_or_default()
}
