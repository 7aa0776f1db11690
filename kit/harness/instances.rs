//! The parts of nalgebra that answers use most, compiled once.
//!
//! nalgebra is generic, so its code is compiled in whichever crate first uses it with `f64`. Without
//! optimisation, rustc links to such code in a library instead of compiling it again. Nothing calls
//! these functions: being public is enough to have them compiled.

#![expect(clippy::eq_op, reason = "only the types of the operands matter")]

use std::hint::black_box as keep;

use crate::prelude::{Matrix, Vector};

pub fn arithmetic(a: &Matrix, v: &Vector) {
    keep((
        a * a,
        a * v,
        a.transpose() * a,
        a * a.transpose(),
        a.transpose() * v,
    ));
    keep((a.clone() * a.clone(), a.clone() * v.clone(), a * v.clone()));
    keep((
        a.tr_mul(a),
        a.tr_mul(v),
        v * v.transpose(),
        v.transpose() * a,
    ));
    keep((a + a, a - a, a.clone() + a.clone(), a.clone() - a.clone()));
    keep((a - a.clone(), a.clone() - a, a + a.clone(), a.clone() + a));
    keep((v + v, v - v, v.clone() + v.clone(), v.clone() - v.clone()));
    keep((v - v.clone(), v.clone() - v, v + v.clone(), v.clone() + v));
    keep((
        a * 2.0,
        2.0 * a,
        a / 2.0,
        a.clone() * 2.0,
        2.0 * a.clone(),
        a.clone() / 2.0,
    ));
    keep((
        v * 2.0,
        2.0 * v,
        v / 2.0,
        v.clone() * 2.0,
        2.0 * v.clone(),
        v.clone() / 2.0,
    ));
    keep((
        -a,
        -v,
        a.component_mul(a),
        v.component_mul(v),
        v.component_div(v),
    ));
}

pub fn summaries(a: &Matrix, v: &Vector) {
    keep((
        v.dot(v),
        v.norm(),
        v.normalize(),
        v.mean(),
        v.variance(),
        v.add_scalar(1.0),
    ));
    keep((
        v.max(),
        v.min(),
        v.imax(),
        a.norm(),
        a.sum(),
        a.trace(),
        a.diagonal(),
    ));
    keep((
        a.row_mean(),
        a.row_sum(),
        a.row_mean_tr(),
        a.column_mean(),
        a.column_sum(),
    ));
    keep((
        a.row(0).transpose(),
        a.row(0).norm(),
        a.row(0) - a.row_mean(),
        a.row(0) * v,
    ));
    keep((
        a.column(0).into_owned(),
        a.column(0).dot(v),
        a.column(0).norm(),
        a.column(0).mean(),
    ));
    keep((
        a.columns(0, 1).into_owned(),
        a.select_rows(&[0]),
        a.select_columns(&[0]),
    ));
    keep((
        Matrix::identity(1, 1),
        Matrix::from_diagonal(v),
        a.clone().insert_column(0, 1.0),
    ));
    keep(format!("{a} {v} {a:?} {v:?}"));
}

pub fn factorisations(a: &Matrix, v: &Vector) {
    let (qr, lu) = (a.clone().qr(), a.clone().lu());
    keep((qr.q(), qr.r(), qr.solve(v), lu.solve(v), lu.solve(a)));
    keep((
        a.solve_upper_triangular(v),
        a.solve_upper_triangular(a),
        a.solve_lower_triangular(v),
    ));
    keep((
        a.clone().try_inverse(),
        a.determinant(),
        a.clone().symmetric_eigen(),
    ));
    if let Some(cholesky) = a.clone().cholesky() {
        keep((
            cholesky.l(),
            cholesky.solve(v),
            cholesky.solve(a),
            cholesky.inverse(),
        ));
    }
}
