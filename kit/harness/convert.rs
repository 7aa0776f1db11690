//! The types that an exercise's function may take and return.

use crate::prelude::{Matrix, Vector};
use crate::wire::Value;

#[diagnostic::on_unimplemented(
    message = "an exercise cannot take or return `{Self}`",
    note = "use f64, usize, u64, i32, i64, bool, Vector or Matrix, or a Vec, Option or tuple of them"
)]
pub trait Plain: Sized + Clone {
    fn to_value(&self) -> Value;
    fn from_value(value: &Value) -> Option<Self>;
}

/// Writes an implementation from its two directions.
macro_rules! plain {
    ([$($generic:ident)*] $type:ty, $own:pat => $value:expr, $pattern:pat => $back:expr) => {
        impl<$($generic: Plain),*> Plain for $type {
            fn to_value(&self) -> Value {
                let $own = self;
                $value
            }

            fn from_value(value: &Value) -> Option<Self> {
                let $pattern = value else { return None };
                $back
            }
        }
    };
}

plain!([] f64, x => Value::Number(*x), Value::Number(x) => Some(*x));
plain!([] bool, truth => Value::Bool(*truth), Value::Bool(truth) => Some(*truth));
plain!([] Vector,
    vector => Value::Vector(vector.as_slice().to_vec()),
    Value::Vector(entries) => Some(Vector::from_column_slice(entries)));
plain!([] Matrix,
    matrix => Value::Matrix {
        rows: matrix.nrows(),
        columns: matrix.ncols(),
        entries: matrix.transpose().as_slice().to_vec(),
    },
    Value::Matrix { rows, columns, entries } => Some(Matrix::from_row_slice(*rows, *columns, entries)));
plain!([T] Vec<T>,
    items => Value::List(items.iter().map(T::to_value).collect()),
    Value::List(items) => items.iter().map(T::from_value).collect());
plain!([T] Option<T>,
    option => Value::Option(option.as_ref().map(|inner| Box::new(inner.to_value()))),
    Value::Option(option) => option.as_deref().map_or(Some(None), |inner| T::from_value(inner).map(Some)));

macro_rules! integers {
    ($($type:ty)*) => {
        $(plain!([] $type, n => Value::Integer(*n as i128), Value::Integer(n) => (*n).try_into().ok());)*
    };
}

integers!(usize u64 i32 i64);

macro_rules! tuple {
    ($($part:ident $index:tt)+) => {
        plain!([$($part)+] ($($part,)+),
            tuple => Value::Tuple(vec![$(tuple.$index.to_value()),+]),
            Value::Tuple(parts) => Some(($($part::from_value(parts.get($index)?)?,)+)));
    };
}

tuple!(A 0);
tuple!(A 0 B 1);
tuple!(A 0 B 1 C 2);
tuple!(A 0 B 1 C 2 D 3);
tuple!(A 0 B 1 C 2 D 3 E 4);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5);
tuple!(A 0 B 1 C 2 D 3 E 4 F 5 G 6);
