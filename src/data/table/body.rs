//! Reading the rows below the header, several pieces of the text at once.

use super::cells::Block;
use super::formula::unescape_formula;
use super::rows::{Row, Rows};
use super::source::Piece;
use super::spelling::composed;
use crate::data::quoted;
use crate::linalg::in_parallel;

pub(super) struct Body<'a> {
    pub separator: u8,
    pub header_line: usize,
    /// The places in a row of the columns that have names.
    pub named: &'a [usize],
    /// Rows whose last quoted cell goes on into the next piece.
    pub unfinished: Option<Rows>,
}

/// Some rows: their lines in the file, and their named cells, one column after another.
pub(super) type Part = (Vec<usize>, Block);

enum Outcome {
    Read(Result<Part, String>),
    Unfinished(Box<Rows>),
}

impl Body<'_> {
    /// Reads the next pieces of the file.
    pub fn read(&mut self, pieces: &[Piece]) -> Result<Vec<Part>, String> {
        // Each is taken to start with a row, and is read again in the rare case that it did not.
        let alone = |i: usize| {
            let rows = Rows::new(self.separator, pieces[i].lines_above);
            self.continued(rows, &pieces[i])
        };
        let size = pieces.first().map_or(0, |piece| piece.text.len());
        let mut parts = Vec::new();
        for (piece, outcome) in pieces.iter().zip(in_parallel(pieces.len(), size, &alone)) {
            let again = self.unfinished.take();
            match again.map_or(outcome, |rows| self.continued(rows, piece)) {
                Outcome::Read(part) => parts.push(part?),
                Outcome::Unfinished(rows) => self.unfinished = Some(*rows),
            }
        }
        Ok(parts)
    }

    /// Checks the end of the file. A fault in a row above an open quote is named first.
    pub fn finish(self) -> Result<(), String> {
        let check = |rows: &Rows| self.part(rows).and(rows.check_closed_quotes());
        self.unfinished.as_ref().map_or(Ok(()), check)
    }

    fn continued(&self, mut rows: Rows, piece: &Piece) -> Outcome {
        rows.split(&composed(&piece.text), usize::MAX);
        match rows.ends_in_quotes() {
            true => Outcome::Unfinished(Box::new(rows)),
            false => Outcome::Read(self.part(&rows)),
        }
    }

    fn part(&self, rows: &Rows) -> Result<Part, String> {
        let (text, mut rows) = (rows.get_text(), rows.all());
        let is_blank = |row: &Row| row.width() < self.get_width() && row.is_empty();
        rows.retain(|row| row.line > self.header_line && !is_blank(row));
        rows.iter().try_for_each(|row| self.check_width(row))?;
        let mut block = Block::with_capacity(rows.len() * self.named.len(), text.len());
        let may_have_escapes = memchr::memchr(b'\'', text.as_bytes()).is_some();
        for &j in self.named {
            let cells = rows.iter().map(|row| row.cell(j));
            match may_have_escapes {
                true => cells.for_each(|cell| block.push(unescape_formula(cell))),
                false => cells.for_each(|cell| block.push(cell)),
            }
        }
        Ok((rows.iter().map(|row| row.line).collect(), block))
    }

    fn get_width(&self) -> usize {
        self.named.last().map_or(0, |j| j + 1)
    }

    fn check_width(&self, row: &Row) -> Result<(), String> {
        let width = self.get_width();
        let has_extra = (width..row.width()).any(|j| !row.cell(j).is_empty());
        if row.width() < width || has_extra {
            return Err(format!(
                "line {} has {} cell(s), starting with {}, but the header on line {} needs \
                 {width}; add the missing separators, put quotes round any cell that holds \
                 one, or remove the line",
                row.line,
                row.width(),
                quoted(row.cell(0)),
                self.header_line
            ));
        }
        Ok(())
    }
}
