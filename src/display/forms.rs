//! The two forms of a report: HTML and plain text.

use html_escape::encode_text;

/// One column as it is shown.
pub(super) struct Written {
    pub heading: String,
    pub cells: Vec<String>,
    pub is_text: bool,
}

/// If `names_rows`, the first column holds the names of the rows.
pub(super) fn html(title: &str, columns: &[Written], names_rows: bool) -> String {
    let cell = |tag: &str, column: &Written, text: &str| {
        let side = if column.is_text { "left" } else { "right" };
        format!(
            "<{tag} style=\"text-align:{side}\">{}</{tag}>",
            encode_text(text)
        )
    };
    // The classes stop MathJax from reading a pair of dollar signs as mathematics.
    let mut html = String::from("<table class=\"foml-table tex2jax_ignore mathjax_ignore\">");
    if !title.is_empty() {
        let style = "caption-side:top;text-align:left;min-width:16em";
        let title = encode_text(title);
        html += &format!("<caption style=\"{style}\">{title}</caption>");
    }
    if has_headings(columns) {
        let cells: String = columns.iter().map(|c| cell("th", c, &c.heading)).collect();
        html += &format!("<thead><tr>{cells}</tr></thead>");
    }
    html += "<tbody>";
    for i in 0..height(columns) {
        html += "\n<tr>";
        for (j, column) in columns.iter().enumerate() {
            let is_name = j == 0 && names_rows;
            html += &cell(if is_name { "th" } else { "td" }, column, &column.cells[i]);
        }
        html += "</tr>";
    }
    html + "</tbody></table>"
}

pub(super) fn plain(title: &str, columns: &[Written]) -> String {
    let line = |row: Option<usize>| {
        let padded = |column: &Written| {
            let texts = column.cells.iter().chain([&column.heading]);
            let width = texts.map(|text| text.chars().count()).max().unwrap_or(0);
            let text = row.map_or(&column.heading, |i| &column.cells[i]);
            let padding = " ".repeat(width - text.chars().count());
            match column.is_text {
                true => format!("{text}{padding}"),
                false => format!("{padding}{text}"),
            }
        };
        let cells: Vec<String> = columns.iter().map(padded).collect();
        cells.join("  ").trim_end().to_string()
    };
    let title = (!title.is_empty()).then(|| title.to_string());
    let headings = has_headings(columns).then(|| line(None));
    let body = (0..height(columns)).map(|i| line(Some(i)));
    let lines: Vec<String> = title.into_iter().chain(headings).chain(body).collect();
    lines.join("\n")
}

fn height(columns: &[Written]) -> usize {
    columns.first().map_or(0, |column| column.cells.len())
}

fn has_headings(columns: &[Written]) -> bool {
    columns.iter().any(|column| !column.heading.is_empty())
}
