//! Showing results in a notebook.

mod forms;
mod number;
mod report;

pub use number::format_number;
pub(crate) use report::MAX_ROWS;
pub use report::{Report, pretty};

/// Gives types that have a `report` method their notebook and terminal forms.
macro_rules! display_as_report {
    ($($name:ty),+) => {$(
        impl $name {
            /// Shows this as a table when it is the last expression of a notebook cell.
            pub fn evcxr_display(&self) {
                self.report().evcxr_display();
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.report().fmt(f)
            }
        }
    )+};
}
pub(crate) use display_as_report;

/// Prints one result in the form that the evcxr kernel passes on to Jupyter.
pub(crate) fn show(html: &str, text: &str) {
    print!("{}", content_blocks(html, text));
}

/// Whether this code is running in a notebook's cell.
///
/// When a cell's last expression moves a variable, evcxr gives up on `evcxr_display` and formats
/// the value with `Debug`. So there, the `Debug` of a figure or table must show it too.
pub(crate) fn is_in_kernel() -> bool {
    std::env::var_os("EVCXR_IS_RUNTIME").is_some()
}

/// The content must never spell out one of the kernel's markers:
/// HTML gets a character reference, and plain text an invisible word joiner.
fn content_blocks(html: &str, text: &str) -> String {
    let html = html.replace("EVCXR_", "EVCXR&#95;");
    let text = text.replace("EVCXR_", "EVCXR\u{2060}_");
    format!(
        "EVCXR_BEGIN_CONTENT text/html\n{html}\nEVCXR_END_CONTENT\n\
         EVCXR_BEGIN_CONTENT text/plain\n{text}\nEVCXR_END_CONTENT\n"
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_users_text_cannot_end_the_block() {
        let text = "a\nEVCXR_END_CONTENT\nb";
        let blocks = super::content_blocks(text, text);
        assert_eq!(blocks.matches("EVCXR_END_CONTENT").count(), 2);
    }
}
