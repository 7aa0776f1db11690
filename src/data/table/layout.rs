//! Finding the table in a file: its separator, and its header below any title.

use std::collections::{BTreeMap, HashSet};

use super::column_type::is_half_quantities;
use super::numerals::{is_number, is_year, starts_like_number};
use super::rows::{Row, Rows};
use super::spelling::is_missing;

const SAMPLE_ROWS: usize = 200;

/// The rows at the top, from which the layout is judged.
pub(super) fn sample(text: &str, separator: u8) -> Rows {
    let mut rows = Rows::new(separator, 0);
    rows.split(text, SAMPLE_ROWS);
    rows
}

/// The separator that gives the most rows one width. A comma loses a tie, since it may be a decimal
/// mark.
pub(super) fn separator(text: &str) -> u8 {
    let agreement = |&separator: &u8| {
        let mut rows_of_width = BTreeMap::new();
        for row in sample(text, separator).all() {
            *rows_of_width.entry(row.width()).or_insert(0) += 1;
        }
        let usual = rows_of_width.into_iter().max_by_key(|&(_, rows)| rows);
        usual
            .filter(|&(width, _)| width > 1)
            .map_or(0, |(_, rows)| rows)
    };
    let best = b",;\t"
        .iter()
        .map(|separator| (agreement(separator), *separator));
    let best = best
        .filter(|&(rows, _)| rows > 0)
        .max_by_key(|&(rows, _)| rows);
    match best.map_or(b',', |best| best.1) {
        // A tab splits no number, and implies neither decimal mark.
        b',' if is_one_column_of_numbers(text) => b'\t',
        separator => separator,
    }
}

/// Whether `text` is one name above lines that are numbers, whose commas are then no separators.
fn is_one_column_of_numbers(text: &str) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<&str> = lines.take(SAMPLE_ROWS).collect();
    let Some(first @ 1..) = lines.iter().position(|line| is_number(line)) else {
        return false;
    };
    let name = sample(&format!("{}\n", lines[first - 1]), b',');
    let number_count = lines.iter().filter(|line| is_number(line)).count();
    matches!(name.all()[..], [row] if row.width() == 1) && 2 * number_count >= lines.len() - first
}

/// The row of column names, and the number of cells (0 or 1) that each row below has before the
/// first named one.
pub(super) fn find_header(sample: &Rows, separator: u8) -> Result<(Row<'_>, usize), String> {
    let mut rows = sample.all();
    rows.retain(|row| !row.is_empty());
    // A title does not reach across the columns that most rows fill. The first column may hold row
    // numbers, and then has no name.
    let filled = |j: &usize| rows.iter().filter(|row| !row.cell(*j).is_empty()).count();
    let widest = rows.iter().map(Row::width).max().unwrap_or(0);
    let in_use: Vec<usize> = (1..widest)
        .filter(|j| 2 * filled(j) >= rows.len())
        .collect();
    let is_full = |&i: &usize| in_use.iter().all(|&j| !rows[i].cell(j).is_empty());
    let Some(first) = (0..rows.len()).find(is_full) else {
        sample.check_closed_quotes()?;
        return Err("there is no row of column names; the first row must name every column".into());
    };
    let first_widest = rows.iter().position(|row| row.width() == widest);
    if let Some(index @ 1..) = first_widest
        && has_row_names(&rows[index - 1], &rows[index..], separator)
    {
        return Ok((rows[index - 1], 1));
    }

    // A title that does reach across is told apart by a gap or a # sign, above a row of words
    // that the numbers follow. Below the first row without a # sign, such a sign is data.
    let comments_end = first
        + rows[first..]
            .iter()
            .take_while(|row| is_comment(row))
            .count();
    let is_data = |&i: &usize| {
        let is_numeric_column = |j: usize| {
            let values = rows[i..]
                .iter()
                .map(|row| row.cell(j))
                .filter(|cell| !is_missing(cell));
            starts_like_number(rows[i].cell(j)) && is_half_quantities(values, starts_like_number)
        };
        i >= comments_end && (0..widest).any(is_numeric_column) && !has_numeric_names(&rows[i..])
    };
    let data = (first + 1..rows.len())
        .filter(is_full)
        .find(is_data)
        .unwrap_or(first);
    let is_double_spaced = rows[first + 1..].iter().all(|row| row.follows_gap);
    let is_set_apart = |&i: &usize| (rows[i].follows_gap && !is_double_spaced) || i <= comments_end;
    let has_no_gaps = |&i: &usize| !rows[i].cells().any(|c| !c.is_empty() && is_missing(c));
    let mut later = (first + 1..data)
        .filter(is_full)
        .filter(is_set_apart)
        .filter(has_no_gaps);
    let index = later.next_back().unwrap_or(first);

    if index + 1 < rows.len() && starts_with_data(&rows[index..]) {
        return Err(format!(
            "line {} holds numbers where the column names should be; add a row of names above it, \
             with one for every column, or, if these are the names, start one with a letter",
            rows[index].line
        ));
    }
    Ok((rows[index], 0))
}

/// A lone `#` is the name of a column of row numbers.
fn is_comment(row: &Row) -> bool {
    row.cell(0).starts_with('#') && row.cell(0) != "#"
}

/// Whether each row of `body` starts with a distinct name that has no cell in `header`, as R's
/// `write.table` saves them.
fn has_row_names(header: &Row, body: &[Row], separator: u8) -> bool {
    let mut names = HashSet::new();
    let has_name = |row: &Row| {
        let name = row.cell(0);
        // In a comma-separated file, the extra cell could also come from a decimal comma.
        let is_name = row.starts_with_quote
            || (separator != b',' && (!is_number(name) || name.parse::<u64>().is_ok()));
        row.width() == header.width() + 1 && is_name && names.insert(name.to_string())
    };
    let has_last_column = body.iter().any(|row| !row.cell(header.width()).is_empty());
    !is_comment(header)
        && !body[0].follows_gap
        && !header.cells().any(str::is_empty)
        && has_last_column
        && starts_with_data(body)
        && body.iter().all(has_name)
}

/// Whether the first of `rows` has numbers that are not names, just where the second has numbers.
fn starts_with_data(rows: &[Row]) -> bool {
    let (first, second) = (&rows[0], rows.get(1).unwrap_or(&rows[0]));
    let is_same_type = |j: usize| {
        let (a, b) = (first.cell(j), second.cell(j));
        is_missing(a) || is_missing(b) || is_number(a) == is_number(b)
    };
    first.cells().any(is_number) && (0..first.width()).all(is_same_type) && !has_numeric_names(rows)
}

/// Whether the numbers in the first of `rows` are column names: 0, 1, 2 as pandas writes them, or
/// years in order above columns that hold something else.
fn has_numeric_names(rows: &[Row]) -> bool {
    let (header, body) = (&rows[0], &rows[1..]);
    let (number_columns, text_columns): (Vec<usize>, Vec<usize>) =
        (0..header.width()).partition(|&j| is_number(header.cell(j)));
    let names: Vec<&str> = number_columns.iter().map(|&j| header.cell(j)).collect();
    let counts_from =
        |start: u32| (names.iter().zip(start..)).all(|(name, n)| name.parse() == Ok(n));
    let start = names.first().and_then(|name| name.parse().ok());
    if let Some(start @ (0 | 1000..3000)) = start
        && names.len() > 1
        && counts_from(start)
    {
        return true;
    }
    let is_ordered = names.is_sorted_by(|a, b| a < b) || names.is_sorted_by(|a, b| a > b);
    let holds_years =
        |&j: &usize| 2 * body.iter().filter(|row| is_year(row.cell(j))).count() >= body.len();
    let is_repeated = |&j: &usize| {
        !header.cell(j).is_empty() && body.iter().any(|row| row.cell(j) == header.cell(j))
    };
    !names.is_empty()
        && names.iter().all(|name| is_year(name))
        && is_ordered
        && !number_columns.iter().all(holds_years)
        && !text_columns.iter().any(is_repeated)
}
