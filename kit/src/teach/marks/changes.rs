//! What an instructor has changed for one student.

use std::collections::BTreeMap;

use jiff::Timestamp;

#[derive(Default)]
pub struct Adjustments {
    /// By the exercise's place; the total has none.
    pub changes: BTreeMap<Option<usize>, Change>,
    pub extension: Option<Extension>,
    pub submitted: Option<Timestamp>,
}

/// `set` and `add` are two columns because a spreadsheet saves `+1` as `1`.
#[derive(Default)]
pub struct Change {
    pub set: Option<f64>,
    pub add: f64,
    /// For the student to read.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extension {
    Until(Timestamp),
    Waived,
}

impl Change {
    pub fn applied_to(&self, points: Option<f64>) -> Option<f64> {
        Some((self.set.or(points)? + self.add).max(0.0))
    }
}
