//! Graded exercises: reading their sources, recording their cases, and judging answers.

pub mod cases;
mod compare;
pub mod compiler;
pub mod diagnostic;
pub mod explain;
mod id;
pub mod judge;
mod listing;
pub mod program;
mod prose;
mod public;
pub mod record;
mod signature;
mod source;
pub mod store;
mod stub;
pub(crate) mod value;
pub mod verify;
#[path = "../../harness/wire.rs"]
mod wire;

use anyhow::Result;

use crate::course::Course;

pub use compare::Rule;
pub use id::{find, is_id};
pub use listing::{listing, points_in_words};
pub use public::Exercise;
pub use signature::{Parameter, Signature};
pub use source::{Described, Source};
pub use value::Value;

impl Exercise {
    /// The course's exercises in teaching order. In a checkout, withheld lessons' are among them.
    pub fn all(course: &Course) -> Result<Vec<Self>> {
        if store::is_copy(&course.root) {
            return store::exercises(course);
        }
        let sources = Source::all(course)?;
        Ok(sources
            .iter()
            .map(|source| source.exercise.as_published(course))
            .collect())
    }

    /// Without its solution, if the course does not show those.
    pub fn as_published(&self, course: &Course) -> Self {
        match course.shows_solutions {
            true => self.clone(),
            false => self.without_solution(),
        }
    }
}
