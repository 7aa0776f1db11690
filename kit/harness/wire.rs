//! What passes between the grader and a program. Both compile this file, so it needs only `std`.
//!
//! A value is a line of words, such as `tuple 2 vector 2 0.6 0.8 integer 3`. Recorded cases use the
//! same words, so changing them changes the format of every student's copy.

use std::fmt;
use std::str::{FromStr, SplitWhitespace};

/// The most memory that a student's function may hold at once.
pub const MEMORY_LIMIT_MB: usize = 512;
/// The exit code of a program that asked for more.
pub const OUT_OF_MEMORY: i32 = 86;
/// Opens an answer that is no value. The place and the message follow, on a line each.
pub const PANIC: &str = "panic\n";

/// Far beyond any signature, and small enough that reading an answer cannot overflow the stack.
const MAX_DEPTH: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Number(f64),
    Integer(i128),
    Bool(bool),
    Vector(Vec<f64>),
    /// The entries go row by row.
    Matrix {
        rows: usize,
        columns: usize,
        entries: Vec<f64>,
    },
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Option(Option<Box<Value>>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // `{:?}` writes the shortest digits that read back as the same number.
        let numbers = |all: &[f64]| all.iter().map(|x| format!(" {x:?}")).collect::<String>();
        let values = |all: &[Self]| all.iter().map(|x| format!(" {x}")).collect::<String>();
        match self {
            Self::Number(x) => write!(f, "number {x:?}"),
            Self::Integer(n) => write!(f, "integer {n}"),
            Self::Bool(truth) => write!(f, "bool {truth}"),
            Self::Vector(entries) => write!(f, "vector {}{}", entries.len(), numbers(entries)),
            Self::Matrix {
                rows,
                columns,
                entries,
            } => write!(f, "matrix {rows} {columns}{}", numbers(entries)),
            Self::List(items) => write!(f, "list {}{}", items.len(), values(items)),
            Self::Tuple(parts) => write!(f, "tuple {}{}", parts.len(), values(parts)),
            Self::Option(Some(inner)) => write!(f, "some {inner}"),
            Self::Option(None) => write!(f, "none"),
        }
    }
}

impl Value {
    /// The reverse of `to_string`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        Self::read(&mut words, MAX_DEPTH).filter(|_| words.next().is_none())
    }

    fn read(words: &mut SplitWhitespace, depth: usize) -> Option<Self> {
        let depth = depth.checked_sub(1)?;
        let numbers = |count: usize, words: &mut SplitWhitespace| {
            (0..count).map(|_| word(words)).collect::<Option<_>>()
        };
        let values = |count: usize, words: &mut SplitWhitespace| {
            (0..count)
                .map(|_| Self::read(words, depth))
                .collect::<Option<_>>()
        };
        Some(match words.next()? {
            "number" => Self::Number(word(words)?),
            "integer" => Self::Integer(word(words)?),
            "bool" => Self::Bool(word(words)?),
            "vector" => Self::Vector(numbers(word(words)?, words)?),
            "matrix" => {
                let (rows, columns): (usize, usize) = (word(words)?, word(words)?);
                let entries = numbers(rows.checked_mul(columns)?, words)?;
                Self::Matrix {
                    rows,
                    columns,
                    entries,
                }
            }
            "list" => Self::List(values(word(words)?, words)?),
            "tuple" => Self::Tuple(values(word(words)?, words)?),
            "some" => Self::Option(Some(Box::new(Self::read(words, depth)?))),
            "none" => Self::Option(None),
            _ => return None,
        })
    }
}

fn word<T: FromStr>(words: &mut SplitWhitespace) -> Option<T> {
    words.next()?.parse().ok()
}
