//! Whether an answer is the expected one, and if not, how it differs.

use serde::{Deserialize, Serialize};

use super::value::Value;

/// The author's `RULE`; see `harness/author.rs`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub relative: f64,
    pub absolute: f64,
    pub either_sign: bool,
}

impl Rule {
    pub fn accepts(&self, expected: &Value, got: &Value) -> bool {
        self.difference(expected, got).is_none()
    }

    /// The first thing that is wrong with `got`, in words.
    pub fn difference(&self, expected: &Value, got: &Value) -> Option<String> {
        if expected.shape() != got.shape() {
            return Some(format!(
                "expected {}, but got {}",
                expected.shape(),
                got.shape()
            ));
        }
        match expected {
            Value::Integer(_) | Value::Bool(_) => (expected != got)
                .then(|| format!("expected {}, but got {}", expected.pretty(), got.pretty())),
            Value::Number(_) => self.entries(expected, got, 1, false),
            Value::Vector(_) => self.entries(expected, got, 1, self.either_sign),
            Value::Matrix { columns, .. } => {
                self.entries(expected, got, *columns, self.either_sign)
            }
            Value::List(items)
                if matches!(items.first(), Some(Value::Number(_)))
                    && got.numbers().len() == items.len() =>
            {
                self.entries(expected, got, 1, false)
            }
            _ => {
                let mut pairs = expected.parts().iter().zip(got.parts()).enumerate();
                let (index, difference) =
                    pairs.find_map(|(index, (e, g))| Some((index, self.difference(e, g)?)))?;
                Some(match expected {
                    Value::Tuple(_) => format!("in part .{index}, {difference}"),
                    Value::List(_) => format!("at [{index}], {difference}"),
                    _ => difference,
                })
            }
        }
    }

    /// The error allowed in each of these entries.
    pub fn tolerance(&self, expected: &[f64]) -> f64 {
        let finite = expected.iter().filter(|x| x.is_finite());
        let largest = finite.fold(0.0, |largest, x| x.abs().max(largest));
        (self.relative * largest).max(self.absolute)
    }

    fn entries(
        &self,
        expected: &Value,
        got: &Value,
        columns: usize,
        either_sign: bool,
    ) -> Option<String> {
        let (wanted, mut given) = (expected.numbers(), got.numbers());
        if either_sign {
            for column in 0..columns {
                let entries = (column..wanted.len()).step_by(columns);
                if entries
                    .clone()
                    .map(|at| wanted[at] * given[at])
                    .sum::<f64>()
                    < 0.0
                {
                    entries.for_each(|at| given[at] = -given[at]);
                }
            }
        }
        let tolerance = self.tolerance(&wanted);
        // No solution returns NaN, but a known mistake may, and is then recognised by it.
        let agree =
            |e: f64, g: f64| (e - g).abs() <= tolerance || e == g || (e.is_nan() && g.is_nan());
        let at = (0..wanted.len()).find(|&at| !agree(wanted[at], given[at]))?;
        let entry = match expected {
            Value::Number(_) => "the number".to_owned(),
            Value::Matrix { .. } => format!("entry ({}, {})", at / columns, at % columns),
            _ => format!("entry {at}"),
        };
        Some(if given[at].is_finite() {
            let error = (wanted[at] - given[at]).abs();
            let is_flipped = given[at] != got.numbers()[at];
            let sign = if is_flipped {
                "even with the opposite sign, "
            } else {
                ""
            };
            format!("{sign}{entry} is off by {error:.1e}, and only {tolerance:.1e} is allowed")
        } else {
            format!(
                "{entry} is {}; look for a division by zero, an `exp` that overflows, the logarithm of zero, or the root or logarithm of a negative number",
                given[at]
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STRICT: Rule = Rule {
        relative: 1e-6,
        absolute: 0.0,
        either_sign: false,
    };
    const EITHER_SIGN: Rule = Rule {
        either_sign: true,
        ..STRICT
    };

    fn accepts(rule: Rule, expected: &str, got: &str) -> bool {
        rule.accepts(
            &Value::parse(expected).unwrap(),
            &Value::parse(got).unwrap(),
        )
    }

    #[test]
    fn the_tolerance_follows_the_size_of_the_answer() {
        assert!(accepts(STRICT, "vector 2 1e9 0", "vector 2 1e9 1"));
        assert!(accepts(
            STRICT,
            "list 2 number 1 number 0",
            "list 2 number 1 number 1e-17"
        ));
        assert!(!accepts(STRICT, "vector 2 1e-9 0", "vector 2 0 0"));
        assert!(!accepts(
            STRICT,
            "tuple 2 number 1e9 number 1",
            "tuple 2 number 1e9 number 2"
        ));
        assert!(!accepts(STRICT, "integer 10000000", "integer 10000001"));
        assert!(accepts(
            Rule {
                absolute: 1e-9,
                ..STRICT
            },
            "number 0",
            "number 1e-12"
        ));
    }

    #[test]
    fn whole_columns_may_change_sign_but_not_entries_or_numbers() {
        assert!(accepts(
            EITHER_SIGN,
            "matrix 2 2 1 2 3 4",
            "matrix 2 2 1 -2 3 -4"
        ));
        assert!(!accepts(
            STRICT,
            "matrix 2 2 1 2 3 4",
            "matrix 2 2 1 -2 3 -4"
        ));
        assert!(!accepts(
            EITHER_SIGN,
            "matrix 2 2 1 2 3 4",
            "matrix 2 2 -1 -2 3 4"
        ));
        assert!(!accepts(EITHER_SIGN, "number 2", "number -2"));
    }

    #[test]
    fn nan_infinity_and_wrong_shapes_are_never_close() {
        for got in [
            "matrix 1 2 1 NaN",
            "matrix 1 2 inf 2",
            "matrix 2 1 1 2",
            "matrix 0 0",
            "vector 2 1 2",
        ] {
            assert!(!accepts(EITHER_SIGN, "matrix 1 2 1 2", got), "{got}");
        }
        assert!(!accepts(STRICT, "vector 2 -inf 1", "vector 2 -inf 2"));
    }
}
