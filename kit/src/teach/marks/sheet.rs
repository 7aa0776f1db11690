//! CSV files, as spreadsheets and LMSs save them and as they should open.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::text::pattern;

const SIZE_LIMIT_MB: u64 = 50;
/// How far down the row of column names may be.
const TITLE_ROWS: usize = 20;

/// Where a spreadsheet would start a formula, also one that takes `;` or a tab to separate cells.
static FORMULA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(^|[;\t\r\n])([\s"]*[=+\-@＝＋－＠])"#));

pub struct Sheet {
    /// The rows above the column names.
    pub titles: Vec<Row>,
    /// Empty for a bare list.
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

/// A heading without its case, spaces and punctuation.
pub fn plain(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

impl Sheet {
    /// Its column names are in the row near the top with the most cells that satisfy `is_heading`.
    pub fn read(path: &Path, is_heading: impl Fn(&str) -> bool) -> Result<Self> {
        ensure!(
            fs::metadata(path)?.len() <= SIZE_LIMIT_MB << 20,
            "it is larger than {SIZE_LIMIT_MB} MB"
        );
        let bytes = fs::read(path)?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(
            !is_malformed && !text.contains('\0'),
            "it is not text in UTF-8; in a spreadsheet, save it as \"CSV UTF-8\""
        );
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = String::from_iter(text.replace(['\u{a0}', '\u{202f}'], " ").nfc());
        let known = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| is_heading(&plain(cell)))
                .count()
        };

        let mut best: Option<(usize, usize, u8)> = None;
        for separator in *b",;\t|" {
            for (place, row) in rows(&text, separator).take(TITLE_ROWS).enumerate() {
                let count = known(&row?);
                if count > best.map_or(0, |(most, ..)| most) {
                    best = Some((count, place, separator));
                }
            }
        }
        let Some((_, place, separator)) = best else {
            let rows = rows(&text, b'\t').collect::<Result<_>>()?;
            return Ok(Self {
                titles: Vec::new(),
                headings: Vec::new(),
                rows,
            });
        };
        // People type a space after the comma, and a quote counts only at the very start of a cell.
        let text = text.replace(
            &format!("{} \"", char::from(separator)),
            &format!("{}\"", char::from(separator)),
        );
        let mut titles: Vec<Row> = rows(&text, separator).collect::<Result<_>>()?;
        let mut rows = titles.split_off(place);
        let headings = rows.remove(0).cells;
        rows.retain(|row| row.cells != headings);
        let quotes_pair_up = text.matches('"').count().is_multiple_of(2);
        for row in &rows {
            let (line, count) = (row.line, headings.len());
            ensure!(
                row.cells.iter().skip(count).all(String::is_empty),
                "line {line} has more cells than the {count} columns; put quotes round text that holds a `{}`",
                char::from(separator)
            );
            // A quote that is never closed swallows every row after it.
            let is_row =
                |text: &str| text.matches(char::from(separator)).count() + 1 >= count.max(2);
            ensure!(
                quotes_pair_up
                    || !row
                        .cells
                        .iter()
                        .any(|cell| cell.lines().skip(1).any(is_row)),
                "line {line} opens a quote that it does not close"
            );
        }
        Ok(Self {
            titles,
            headings,
            rows,
        })
    }

    /// The column with the first of `names` that the sheet has.
    pub fn column(&self, names: &[&str]) -> Result<Option<usize>> {
        for name in names {
            let mut places =
                (0..self.headings.len()).filter(|&j| plain(&self.headings[j]) == *name);
            match (places.next(), places.next()) {
                (Some(j), Some(_)) => bail!("two columns are called \"{}\"", self.headings[j]),
                (Some(j), None) => return Ok(Some(j)),
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Row {
    /// Empty if there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column
            .and_then(|j| self.cells.get(j))
            .map_or("", String::as_str)
    }

    /// What `read` makes of a cell that is not empty, or an error that names the line.
    pub fn parse<T>(
        &self,
        column: Option<usize>,
        read: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let cell = Some(self.cell(column)).filter(|cell| !["", "-"].contains(cell));
        cell.map(read)
            .transpose()
            .with_context(|| format!("line {}", self.line))
    }
}

/// The rows that are neither empty nor comments.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().map(move |record| {
        let record = record?;
        // A record's position is before the blank lines above it.
        let line = record.position().map_or(0, |position| {
            let blank = text
                .bytes()
                .skip(position.byte() as usize)
                .take_while(|byte| *byte == b'\n');
            position.line() + blank.count() as u64
        });
        let cells = record.iter().map(unguarded).collect();
        Ok(Row { line, cells })
    });
    rows.filter(|row: &Result<Row>| {
        !row.as_ref().is_ok_and(|Row { cells, .. }| {
            cells.iter().all(String::is_empty) || cells[0].starts_with("# ")
        })
    })
}

/// A cell without what keeps it text in a spreadsheet: `="007"` or `'=x`.
fn unguarded(cell: &str) -> String {
    let cell = cell.trim();
    let quoted = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let marked = cell
        .strip_prefix('\'')
        .filter(|rest| FORMULA.is_match(rest) || rest.bytes().all(|byte| byte.is_ascii_digit()));
    quoted.or(marked).unwrap_or(cell).to_owned()
}

/// A cell that no spreadsheet takes for a formula.
pub fn text(cell: &str) -> String {
    FORMULA.replace_all(cell, "$1'$2").into_owned()
}

/// A cell that an LMS finds a student by. It stays as it is, unless it could call a function or a program.
pub fn key(cell: &str) -> String {
    let is_inert = |c: char| c.is_alphanumeric() || "._@+-".contains(c);
    if cell.chars().all(is_inert) {
        return cell.to_owned();
    }
    text(cell)
}

pub fn encode(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

/// Points, with a decimal point or comma. Marks have two decimals, so 1,000 is never taken for 1.
pub fn number(text: &str) -> Result<f64> {
    let plain = String::from_iter(text.nfkc())
        .replace(',', ".")
        .replace('−', "-");
    let decimals = plain.split_once('.').map_or(0, |(_, rest)| {
        rest.bytes().take_while(u8::is_ascii_digit).count()
    });
    let points = plain
        .parse::<f64>()
        .ok()
        .filter(|points| points.is_finite() && decimals <= 2);
    points
        .with_context(|| format!("\"{text}\" is not a number of points, with at most two decimals"))
}
