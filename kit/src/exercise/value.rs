//! Inputs and answers, as the grader stores and shows them.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

pub use super::wire::Value;

/// The most rows, and entries of a row, that a message shows.
const SHOWN: usize = 12;

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?)
            .ok_or_else(|| de::Error::custom("a value is damaged"))
    }
}

impl Value {
    /// The values directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::List(parts) | Self::Tuple(parts) => parts,
            Self::Option(Some(inner)) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Every entry, at any depth.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Number(x) => vec![*x],
            Self::Integer(n) => vec![*n as f64],
            Self::Bool(truth) => vec![f64::from(*truth)],
            Self::Vector(entries) | Self::Matrix { entries, .. } => entries.clone(),
            _ => self.parts().iter().flat_map(Self::numbers).collect(),
        }
    }

    /// Words for everything about the value but its entries, such as "a 3×2 matrix".
    pub fn shape(&self) -> String {
        match self {
            Self::Number(_) => "a number".to_owned(),
            Self::Integer(_) => "an integer".to_owned(),
            Self::Bool(_) => "true or false".to_owned(),
            Self::Vector(entries) => format!("a vector of length {}", entries.len()),
            Self::Matrix { rows, columns, .. } => format!("a {rows}×{columns} matrix"),
            Self::List(items) => format!("a Vec of length {}", items.len()),
            Self::Tuple(parts) => format!("a tuple of {}", parts.len()),
            Self::Option(Some(_)) => "Some(…)".to_owned(),
            Self::Option(None) => "None".to_owned(),
        }
    }

    /// The value as Rust would write it, to six digits, with the end of a long one left out.
    pub fn pretty(&self) -> String {
        match self {
            Self::Number(x) => rounded(*x),
            Self::Integer(n) => n.to_string(),
            Self::Bool(truth) => truth.to_string(),
            Self::Vector(entries) => format!(
                "dvector![{}]",
                abridged(entries.iter().map(|x| rounded(*x))).join(", ")
            ),
            Self::Matrix { entries, .. } if entries.is_empty() => self.shape(),
            Self::Matrix {
                columns, entries, ..
            } => {
                let row = |row: &[f64]| abridged(row.iter().map(|x| rounded(*x)));
                let cells: Vec<_> = entries.chunks(*columns).take(SHOWN + 1).map(row).collect();
                let width = |column: usize| {
                    cells
                        .iter()
                        .map(|row| row[column].chars().count())
                        .max()
                        .unwrap_or(0)
                };
                let lines = cells.iter().map(|row| {
                    let padded = row
                        .iter()
                        .enumerate()
                        .map(|(column, cell)| format!("{cell:>0$}", width(column)));
                    padded.collect::<Vec<_>>().join(", ")
                });
                enclose("dmatrix![", &abridged(lines).join(";\n"), "]")
            }
            Self::List(items) => enclose("vec![", &in_sequence(items), "]"),
            Self::Tuple(parts) => enclose("(", &in_sequence(parts), ")"),
            Self::Option(Some(inner)) => enclose("Some(", &inner.pretty(), ")"),
            Self::Option(None) => "None".to_owned(),
        }
    }
}

/// `inside` between brackets, with its later lines lined up under its first.
pub fn enclose(open: &str, inside: &str, close: &str) -> String {
    let margin = format!("\n{}", " ".repeat(open.chars().count()));
    format!("{open}{}{close}", inside.replace('\n', &margin))
}

fn in_sequence(values: &[Value]) -> String {
    let texts = abridged(values.iter().map(Value::pretty));
    let is_tall = texts.iter().any(|text| text.contains('\n'));
    texts.join(if is_tall { ",\n" } else { ", " })
}

fn abridged(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<_> = texts.take(SHOWN + 1).collect();
    if let Some(beyond) = texts.get_mut(SHOWN) {
        "…".clone_into(beyond);
    }
    texts
}

fn rounded(x: f64) -> String {
    format!("{:?}", format!("{x:.5e}").parse().unwrap_or(x))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_survives_the_trip_to_the_last_bit() {
        let text = "tuple 6 number 0.30000000000000004 integer -3 list 2 bool true bool false \
                    vector 3 NaN -inf 5e-324 matrix 1 2 1.0 -0.0 list 2 none some integer 1";
        assert_eq!(Value::parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn a_damaged_value_is_refused() {
        let nested = "some ".repeat(100_000) + "none";
        for text in [
            "",
            "vector 3 1.0",
            "number 1.0 2.0",
            "vector 99999999999999 1.0",
            &nested,
        ] {
            assert_eq!(Value::parse(text), None);
        }
    }

    #[test]
    fn a_matrix_is_shown_row_by_row_as_rust() {
        let value = Value::parse("tuple 2 integer 1 matrix 2 2 1 -2.5 0.33333333 4").unwrap();
        assert_eq!(
            value.pretty(),
            "(1,\n dmatrix![     1.0, -2.5;\n          0.333333,  4.0])"
        );
    }
}
