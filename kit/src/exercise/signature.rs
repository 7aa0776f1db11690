//! The function that an exercise asks for.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// As written in the source, such as `&[usize]`.
    #[serde(rename = "type")]
    pub rust_type: String,
}

/// Pieces of the Rust that calls the function.
impl Signature {
    /// The parameters' names, as a tuple.
    pub(super) fn arguments(&self) -> String {
        self.tuple(|parameter| parameter.name.clone())
    }

    /// `Input, Output`, where the input is a tuple that owns the arguments.
    pub(super) fn types(&self) -> String {
        let input = self.tuple(|parameter| match parameter.rust_type.strip_prefix('&') {
            Some(borrowed) => format!("<{borrowed} as ToOwned>::Owned"),
            None => parameter.rust_type.clone(),
        });
        format!("{input}, {}", self.returns)
    }

    /// A closure from that tuple to the answer of the function at `path`.
    pub(super) fn call(&self, path: &str) -> String {
        let lent = self.tuple(|Parameter { name, rust_type }| {
            let borrow = if rust_type.starts_with('&') { "&" } else { "" };
            format!("{borrow}{name}")
        });
        format!("|{}| {path}{lent}", self.arguments())
    }

    fn tuple(&self, write: impl Fn(&Parameter) -> String) -> String {
        let parts: String = self
            .parameters
            .iter()
            .map(|parameter| write(parameter) + ",")
            .collect();
        format!("({parts})")
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parameters: Vec<_> = self
            .parameters
            .iter()
            .map(|parameter| format!("{}: {}", parameter.name, parameter.rust_type))
            .collect();
        write!(
            f,
            "pub fn {}({}) -> {}",
            self.name,
            parameters.join(", "),
            self.returns
        )
    }
}
