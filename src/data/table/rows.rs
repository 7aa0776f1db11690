//! Splitting text into rows of cells.

use std::ops::Range;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// The rows of the text that has been given so far, without those that are empty.
///
/// An empty row whose first cell alone is quoted, as `""` or `"",,`, is kept: that is how a row of
/// missing values is saved.
pub(super) struct Rows {
    reader: Reader,
    separator: u8,
    /// Every cell, end to end.
    text: String,
    /// Where each cell starts in `text`, and where the last ends.
    bounds: Vec<usize>,
    records: Vec<Record>,
    /// The row that the text stopped in, inside a quoted cell.
    unfinished: Option<Record>,
}

struct Record {
    /// Its places in `bounds`.
    cells: Range<usize>,
    line: usize,
    follows_gap: bool,
    starts_with_quote: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    text: &'a str,
    bounds: &'a [usize],
    pub line: usize,
    pub follows_gap: bool,
    pub starts_with_quote: bool,
}

impl<'a> Row<'a> {
    pub fn width(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A cell without stray spaces, or "" past the end of the row.
    #[inline]
    pub fn cell(&self, j: usize) -> &'a str {
        let Some(&[start, end]) = self.bounds.get(j..j + 2) else {
            return "";
        };
        let raw = &self.text[start..end];
        match raw.as_bytes() {
            [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => raw,
            _ => trimmed(raw),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(|j| self.cell(j))
    }

    pub fn is_empty(&self) -> bool {
        self.cells().all(str::is_empty)
    }
}

/// After a space, the reader leaves a cell's quotes on.
fn trimmed(raw: &str) -> &str {
    let inner = raw
        .trim()
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|_| raw.starts_with(' ')).unwrap_or(raw).trim()
}

impl Rows {
    /// No rows yet, for a text that starts below this many lines of its file.
    pub fn new(separator: u8, lines_above: usize) -> Self {
        let mut reader = ReaderBuilder::new().delimiter(separator).build();
        // A fresh reader takes its text for the start of a file, and drops a byte-order mark.
        reader.read_record(b"\n", &mut [0], &mut [0]);
        reader.set_line(lines_above as u64 + 1);
        Self {
            reader,
            separator,
            text: String::new(),
            bounds: vec![0],
            records: Vec::new(),
            unfinished: None,
        }
    }

    /// Adds the rows of some whole lines, until there are `most`.
    pub fn split(&mut self, text: &str, most: usize) {
        let (mut input, mut output, mut ends) = (text.as_bytes(), vec![0; text.len()], [0; 256]);
        let mut follows_gap = false;
        self.text.reserve(text.len());
        while !input.is_empty() && self.records.len() < most {
            let line = self.reader.line();
            if let (None, [b'\n', rest @ ..]) = (&self.unfinished, input) {
                self.reader.set_line(line + 1);
                (input, follows_gap) = (rest, true);
                continue;
            }
            let mut record = self.unfinished.take().unwrap_or(Record {
                cells: self.bounds.len() - 1..self.bounds.len(),
                line: line as usize,
                follows_gap,
                starts_with_quote: input[0] == b'"',
            });
            let (result, read, written, cells) =
                self.reader.read_record(input, &mut output, &mut ends);
            let raw;
            (raw, input) = input.split_at(read);
            let start = self.bounds[record.cells.start];
            self.text += str::from_utf8(&output[..written]).expect("cells end at ASCII bytes");
            self.bounds
                .extend(ends[..cells].iter().map(|end| start + end));
            record.cells.end = self.bounds.len();

            if result != ReadRecordResult::Record {
                self.unfinished = Some(record);
                continue;
            }
            follows_gap = self.row(&record).is_empty()
                && !(raw.strip_circumfix(b"\"\"", b"\n"))
                    .is_some_and(|rest| rest.iter().all(|&byte| byte == self.separator));
            if follows_gap {
                self.text.truncate(start);
                self.bounds.truncate(record.cells.start + 1);
            } else {
                self.records.push(record);
            }
        }
    }

    pub fn all(&self) -> Vec<Row<'_>> {
        self.records.iter().map(|record| self.row(record)).collect()
    }

    /// Every cell, end to end.
    pub fn get_text(&self) -> &str {
        &self.text
    }

    /// At the end of a file, such a quote has swallowed every row below it.
    pub fn check_closed_quotes(&self) -> Result<(), String> {
        match &self.unfinished {
            None => Ok(()),
            Some(Record { line, .. }) => Err(format!(
                "line {line} opens a quote that is never closed; close it or remove it"
            )),
        }
    }

    pub fn ends_in_quotes(&self) -> bool {
        self.unfinished.is_some()
    }

    fn row(&self, record: &Record) -> Row<'_> {
        Row {
            text: &self.text,
            bounds: &self.bounds[record.cells.clone()],
            line: record.line,
            follows_gap: record.follows_gap,
            starts_with_quote: record.starts_with_quote,
        }
    }
}
