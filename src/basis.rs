//! Basis functions $φⱼ(x)$, and the design matrix $Φ$ that holds their values.

use crate::linalg::{Double, ToMatrix, squared_row_norms};
use crate::probability::sigmoid;
use crate::{Matrix, Result, Transform, check};

/// The most functions in a polynomial basis.
pub const MAX_POLYNOMIAL_TERMS: usize = 100_000;

/// A fixed set of basis functions. The first is always $φ₀(x) = 1$, whose weight is the intercept.
///
/// ```
/// # use foml::prelude::*;
/// let phi = Basis::polynomial(2).design(&dvector![2.0, 3.0])?;
/// assert_eq!(phi, dmatrix![1.0, 2.0, 4.0; 1.0, 3.0, 9.0]);
///
/// let bumps = Basis::gaussian(&linspace(0.0, 1.0, 9), 0.1);
/// assert_eq!(bumps.design(&[0.5])?.ncols(), 10);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Basis(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Polynomial { degree: usize },
    Gaussian { centres: Matrix, width: f64 },
    Sigmoidal { centres: Matrix, width: f64 },
}

impl Basis {
    /// $1, x, x², …$ up to the power `degree`. Several inputs give every product up to that total degree,
    /// lowest first: $1, x₁, x₂, x₁², x₁x₂, x₂², …$
    pub fn polynomial(degree: usize) -> Self {
        Self(Kind::Polynomial { degree })
    }

    /// $φⱼ(x) = exp(−‖x − μⱼ‖² / 2s²)$, with one centre $μⱼ$ to a row and $s =$ `width`.
    pub fn gaussian(centres: &dyn ToMatrix, width: f64) -> Self {
        let centres = centres.to_matrix();
        Self(Kind::Gaussian { centres, width })
    }

    /// $φⱼ(x) = σ((x − μⱼ) / s)$ of a single input, with $s =$ `width`.
    pub fn sigmoidal(centres: &dyn ToMatrix, width: f64) -> Self {
        let centres = centres.to_matrix();
        Self(Kind::Sigmoidal { centres, width })
    }

    /// $Φ$, with $Φₙⱼ = φⱼ(xₙ)$. `x` is a vector of single inputs, or a matrix with one input to a row.
    pub fn design(&self, x: &dyn ToMatrix) -> Result<Matrix> {
        self.transform(&x.to_matrix())
    }
}

impl Transform for Basis {
    fn transform(&self, x: &Matrix) -> Result<Matrix> {
        check::finite("the inputs", x.as_slice(), x.nrows())?;
        match &self.0 {
            Kind::Polynomial { degree } => polynomial(x, *degree),
            Kind::Gaussian { centres, width } => local(x, centres, *width, |z| {
                squared_row_norms(z).map(|squared| (-0.5 * squared).exp())
            }),
            Kind::Sigmoidal { centres, width } => {
                check::same_size("a sigmoidal basis takes one input column", 1, x.ncols())?;
                local(x, centres, *width, |z| z.column(0).map(sigmoid))
            }
        }
    }
}

/// One function for each centre, of z = (x − μⱼ) / s.
fn local(
    x: &Matrix,
    centres: &Matrix,
    width: f64,
    shape: fn(&Matrix) -> crate::Vector,
) -> Result<Matrix> {
    check::positive("the width of a basis function", width)?;
    check::matrix("the list of centres", centres)?;
    let rule = "the inputs need as many columns as the centres";
    check::same_size(rule, centres.ncols(), x.ncols())?;
    let m = centres.nrows() + 1;
    check::size("the design matrix", x.nrows(), m, "use fewer centres")?;
    let mut phi = Matrix::repeat(x.nrows(), m, 1.0);
    for (j, centre) in centres.row_iter().enumerate() {
        let z = x.map_with_location(|_, i, x| (x - centre[i]) / width);
        phi.set_column(j + 1, &shape(&z));
    }
    Ok(phi)
}

fn polynomial(x: &Matrix, degree: usize) -> Result<Matrix> {
    let products = monomials(x.ncols(), degree)?;
    let m = products.len() + 1;
    check::size("the design matrix", x.nrows(), m, "lower the degree")?;
    let mut phi = Matrix::repeat(x.nrows(), m, 1.0);
    // Powers are rounded only once, since an ill-conditioned fit magnifies every rounding.
    let mut terms = vec![Double::from(1.0); m];
    for n in 0..x.nrows() {
        for (j, &(earlier, input)) in (1..).zip(&products) {
            terms[j] = terms[earlier] * x[(n, input)];
            phi[(n, j)] = terms[j].high + terms[j].low;
        }
    }
    check::no_overflow("a power of the inputs", phi.as_slice())?;
    Ok(phi)
}

/// Each term after φ₀ as (an earlier term, the input that multiplies it).
fn monomials(inputs: usize, degree: usize) -> Result<Vec<(usize, usize)>> {
    let mut products: Vec<(usize, usize)> = Vec::new();
    let mut previous_degree = 0..1;
    for _ in 0..degree.min(MAX_POLYNOMIAL_TERMS) {
        for earlier in previous_degree.clone() {
            // Inputs are multiplied in ascending order, so each product appears once.
            let last = if earlier == 0 {
                0
            } else {
                products[earlier - 1].1
            };
            products.extend((last..inputs).map(|input| (earlier, input)));
            if products.len() >= MAX_POLYNOMIAL_TERMS {
                return Err(crate::Error::TooLarge(format!(
                    "a polynomial of degree {degree} in {inputs} input(s) has more terms than the \
                     limit of {MAX_POLYNOMIAL_TERMS}; lower the degree or use fewer inputs"
                )));
            }
        }
        previous_degree = previous_degree.end..products.len() + 1;
    }
    Ok(products)
}
