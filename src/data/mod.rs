//! Class labels, data sets and tables.

mod dataset;
pub mod datasets;
mod labels;
mod table;

pub use dataset::{Dataset, RegressionDataset};
pub use labels::Labels;
pub(crate) use labels::describe_ambiguous_order;
pub use table::{DecimalMark, Encoder, MAX_FILE_BYTES, Table};

/// Names in quotes, for a message. A long list is cut short.
pub(crate) fn listed(names: &[String]) -> String {
    const MOST: usize = 20;
    let quoted: Vec<String> = names.iter().take(MOST).map(|name| quoted(name)).collect();
    match names.len().saturating_sub(MOST) {
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}

/// A user's text in quotes, for a message. Long text is cut short.
fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        None => format!("{text:?}"),
        Some((end, _)) => format!("{:?}…", &text[..end]),
    }
}
