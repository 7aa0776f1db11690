//! From a file or a text to a table.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::body::{Body, Part};
use super::formula::unescape_formula;
use super::source::{Piece, Source, check_size};
use super::spelling::{composed, single_spaced};
use super::{Column, Table, layout};
use crate::{Error, Result};

/// The pieces of a file that are in memory at one time.
const BATCH: usize = 32;

impl Table {
    /// Reads a CSV or TSV file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let failed = |cause| Error::file("read", path, cause);
        let mut file = File::open(path).map_err(failed)?;
        check_size(path, file.metadata().map_err(failed)?.len())?;
        let name = format!("{}: ", path.display());
        Self::from_source(Source::new(&mut file, path), name)
    }

    /// Reads the text of a CSV or TSV file.
    pub fn parse(text: &str) -> Result<Self> {
        let (name, mut bytes) = (Path::new("the text"), text.as_bytes());
        check_size(name, bytes.len() as u64)?;
        Self::from_source(Source::new(&mut bytes, name), String::new())
    }

    fn from_source(mut source: Source, name: String) -> Result<Self> {
        let mut top = source.piece()?.unwrap_or_default();
        let text = composed(top.text.trim_start_matches('\u{feff}'));
        let separator;
        // Excel reads, and some programs write, a first line that names the separator.
        (top.text, separator) = match text.as_bytes() {
            [b's', b'e', b'p', b'=', separator, b'\n', ..] => (text[5..].into(), *separator),
            _ => (text.to_string(), layout::separator(&text)),
        };
        let mut table = Self {
            source: name,
            separator: Some(separator),
            ..Self::default()
        };
        table.fill(top, source, separator)?;
        Ok(table)
    }

    fn fill(&mut self, top: Piece, mut source: Source, separator: u8) -> Result<()> {
        let sample = layout::sample(&top.text, separator);
        let (header, row_name_count) =
            layout::find_header(&sample, separator).map_err(|fault| self.error(fault))?;
        let mut named = Vec::new();
        for (j, cell) in header
            .cells()
            .enumerate()
            .filter(|(_, cell)| !cell.is_empty())
        {
            let heading = unescape_formula(cell);
            // NumPy writes its header as a comment.
            let name = if j == 0 {
                heading.trim_prefix("# ")
            } else {
                heading
            };
            named.push(row_name_count + j);
            self.columns.push(Column {
                name: single_spaced(name),
                heading: heading.into(),
                ..Column::default()
            });
        }

        let mut body = Body {
            separator,
            header_line: header.line,
            named: &named,
            unfinished: None,
        };
        let mut pieces = std::iter::once(Ok(top))
            .chain(std::iter::from_fn(|| source.piece().transpose()))
            .peekable();
        while pieces.peek().is_some() {
            let batch: Vec<Piece> = pieces.by_ref().take(BATCH).collect::<Result<_>>()?;
            for part in body.read(&batch).map_err(|fault| self.error(fault))? {
                self.append(part);
            }
        }
        body.finish().map_err(|fault| self.error(fault))?;
        if self.is_empty() {
            return Err(self.error(format!(
                "there are no rows below the header on line {}",
                header.line
            )));
        }
        self.check_summary_row()
    }

    fn append(&mut self, (lines, block): Part) {
        let (rows, block) = (lines.len(), Arc::new(block));
        for (j, column) in self.columns.iter_mut().enumerate() {
            column.cells.append(block.clone(), j * rows..(j + 1) * rows);
        }
        self.lines.extend(lines);
    }
}
