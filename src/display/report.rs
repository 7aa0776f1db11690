//! Small tables of results, for people.

use std::fmt;

use super::forms::{self, Written};
use super::number::Style;
use crate::Matrix;
use crate::linalg::{ToMatrix, column};

/// Longer or wider tables show their first and last few rows and columns.
pub(crate) const MAX_ROWS: usize = 40;
const MAX_COLUMNS: usize = 20;

/// A table of text and numbers that shows as HTML in a notebook and as plain text elsewhere.
///
/// Every number shows three or more significant digits, unless [`digits`](Self::digits) fixes its
/// decimal places.
///
/// ```
/// # use foml::prelude::*;
/// let report = Report::new()
///     .text("model", ["line", "cubic"])
///     .numbers("error", &[0.51234, -1e-5])
///     .digits(2);
/// assert_eq!(report.to_string(), "model  error\nline    0.51\ncubic   0.00");
/// ```
#[derive(Clone, Default)]
pub struct Report {
    title: String,
    row_names: Vec<String>,
    blocks: Vec<Block>,
}

/// Neighbouring columns that were added together and are written alike.
#[derive(Clone)]
struct Block {
    headings: Vec<String>,
    cells: Cells,
}

#[derive(Clone)]
enum Cells {
    Text(Vec<String>),
    Numbers(Matrix, Option<Style>),
    /// Numbers of different kinds, so that one's size does not decide another's digits.
    Unrelated(Matrix, Option<Style>),
}

/// A matrix, vector or list laid out for reading.
///
/// ```
/// # use foml::prelude::*;
/// let table = pretty(&dmatrix![1.0, -0.5]).column_names(["a", "b"]).row_names(["w"]).digits(1);
/// assert_eq!(table.to_string(), "     a     b\nw  1.0  −0.5");
/// ```
pub fn pretty(values: &dyn ToMatrix) -> Report {
    Report::new().numbers("", values)
}

fn strings(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

impl Report {
    /// A table with no columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A list of named numbers, each written with the digits that suit it unless
    /// [`digits`](Self::digits) says otherwise.
    ///
    /// ```
    /// # use foml::prelude::*;
    /// let report = Report::values(&[("a", 1234.5678), ("b", 0.5)]);
    /// assert_eq!(report.to_string(), "a  1234.6\nb   0.500");
    /// assert_eq!(report.digits(2).to_string(), "a  1234.57\nb     0.50");
    /// ```
    pub fn values(pairs: &[(&str, f64)]) -> Self {
        let (names, values): (Vec<&str>, Vec<f64>) = pairs.iter().copied().unzip();
        let cells = Cells::Unrelated(values.to_matrix(), None);
        Self::new().with("", 1, cells).row_names(names)
    }

    /// Adds a column of text, or of anything else that prints, such as counts.
    pub fn text(self, heading: &str, cells: impl IntoIterator<Item = impl ToString>) -> Self {
        self.with(heading, 1, Cells::Text(strings(cells)))
    }

    /// Adds a column of numbers, or all the columns of a matrix.
    pub fn numbers(self, heading: &str, values: &dyn ToMatrix) -> Self {
        let values = values.to_matrix();
        self.with(heading, values.ncols(), Cells::Numbers(values, None))
    }

    fn with(mut self, heading: &str, width: usize, cells: Cells) -> Self {
        let numbered = |j| match width > 1 && !heading.is_empty() {
            true => format!("{heading} {j}"),
            false => heading.to_string(),
        };
        let headings = (1..=width).map(numbered).collect();
        self.blocks.push(Block { headings, cells });
        self
    }

    /// Sets a line that says what the table shows.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = title.into();
        self
    }

    /// Names the rows.
    pub fn row_names(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        self.row_names = strings(names);
        self
    }

    /// Names the columns, from the left.
    pub fn column_names(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        let headings = self.blocks.iter_mut().flat_map(|block| &mut block.headings);
        headings
            .zip(names)
            .for_each(|(to, name)| *to = name.to_string());
        self
    }

    /// Sets the decimal places of the numbers added so far that have no format yet.
    pub fn digits(self, places: usize) -> Self {
        self.styled(Style::Decimals(places))
    }

    /// Writes the numbers added so far that have no format yet in scientific notation, with this
    /// many significant digits.
    pub fn scientific(self, digits: usize) -> Self {
        self.styled(Style::Scientific(digits))
    }

    fn styled(mut self, style: Style) -> Self {
        for block in &mut self.blocks {
            if let Cells::Numbers(_, chosen) | Cells::Unrelated(_, chosen) = &mut block.cells {
                chosen.get_or_insert(style);
            }
        }
        self
    }

    /// The table as HTML.
    pub fn to_html(&self) -> String {
        forms::html(&self.title, &self.written(), !self.row_names.is_empty())
    }

    /// Shows the table when it is the last expression of a notebook cell.
    pub fn evcxr_display(&self) {
        super::show(&self.to_html(), &self.to_string());
    }

    fn written(&self) -> Vec<Written> {
        let names = Block {
            headings: vec![String::new()],
            cells: Cells::Text(self.row_names.clone()),
        };
        let names = (!self.row_names.is_empty()).then_some(&names);
        let blocks = || names.into_iter().chain(&self.blocks);
        let rows = shown(blocks().map(Block::height).max().unwrap_or(0), MAX_ROWS);
        let mut all: Vec<_> = blocks().flat_map(|b| b.written(&rows)).map(Some).collect();
        let gap = || Written {
            heading: String::new(),
            cells: vec!["…".into(); rows.len()],
            is_text: false,
        };
        let columns = shown(all.len(), MAX_COLUMNS).into_iter();
        columns
            .map(|j| j.and_then(|j| all[j].take()).unwrap_or_else(gap))
            .collect()
    }
}

impl Block {
    fn height(&self) -> usize {
        match &self.cells {
            Cells::Text(cells) => cells.len(),
            Cells::Numbers(values, _) | Cells::Unrelated(values, _) => values.nrows(),
        }
    }

    fn written(&self, rows: &[Option<usize>]) -> Vec<Written> {
        let present = || rows.iter().flatten().filter(|&&i| i < self.height());
        let texts: Vec<String> = match &self.cells {
            Cells::Text(cells) => present().map(|&i| cells[i].clone()).collect(),
            Cells::Numbers(values, style) => {
                let of_column = |j| present().map(move |&i| column(values, j)[i]);
                let values: Vec<f64> = (0..values.ncols()).flat_map(of_column).collect();
                style.unwrap_or_default().write(&values)
            }
            Cells::Unrelated(values, style) => present()
                .flat_map(|&i| style.unwrap_or_default().write(&[values[i]]))
                .collect(),
        };
        let is_number = |text: &String| text.replace('−', "-").parse::<f64>().is_ok();
        let is_text = matches!(self.cells, Cells::Text(_)) && !texts.iter().all(is_number);
        let mut texts = texts.into_iter();
        let mut cell = |row: &Option<usize>| match row {
            None => "⋮".into(),
            Some(i) if *i < self.height() => texts.next().unwrap_or_default(),
            Some(_) => String::new(),
        };
        let written = |heading: &String| Written {
            heading: heading.clone(),
            cells: rows.iter().map(&mut cell).collect(),
            is_text,
        };
        self.headings.iter().map(written).collect()
    }
}

/// The positions to show out of `count`, with `None` where some are left out.
fn shown(count: usize, limit: usize) -> Vec<Option<usize>> {
    if count <= limit {
        return (0..count).map(Some).collect();
    }
    let (first, last) = ((0..6).map(Some), (count - 4..count).map(Some));
    first.chain([None]).chain(last).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&forms::plain(&self.title, &self.written()))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if super::is_in_kernel() {
            self.evcxr_display();
        }
        fmt::Display::fmt(self, f)
    }
}
