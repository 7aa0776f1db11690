//! An exercise's recorded cases: all that is needed to judge an answer, and no code.

use serde::{Deserialize, Serialize};

use super::compare::Rule;
use super::value::Value;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cases {
    pub rule: Rule,
    /// What to tell a student who made each known mistake.
    pub feedback: Vec<String>,
    pub groups: Vec<Group>,
}

/// The cases of one generator. They earn an equal share of the points, all or nothing, so that
/// matching one case by luck earns nothing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Group {
    pub description: String,
    /// Smallest first.
    pub cases: Vec<Case>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    /// A tuple of the arguments.
    pub input: Value,
    pub expected: Value,
    /// What each known mistake returns, in the order of `feedback`.
    pub mistakes: Vec<Value>,
}
