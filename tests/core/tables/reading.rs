//! Decoding and splitting files, and reporting their faults.

use foml::prelude::*;

use crate::support::assert_refused;

fn read(text: &str) -> Result<Dataset> {
    Table::parse(text)?.dataset(&["body_mass", "x"], "kind")
}

#[test]
fn files_as_people_save_them_read_like_a_clean_one() -> Result<()> {
    let files = [
        "body_mass,x,kind\n1234.5,-2,é a\n3,0.25,b\n",
        "\u{feff}body_mass,x,kind\r\n\r\n1234.5,-2,é a\r\n,,\r\n3,0.25,b\r\n  \r\n",
        "body_mass,x,kind\r1234.5,-2,e\u{301} a\r3,0.25,b",
        "body_mass;x;kind\n1234,5;-2;é a\n3;0,25;b\n",
        "sep=;\nbody_mass;x;kind\n1.234,5;−2;é a\n3;0,25;b\n",
        "body_mass\tx\tkind\t\n1\u{a0}234,5\t-2e0\té\u{a0}a\t\n3\t,25\tb\t\n",
        "\"body_mass\", \"x\", \"kind\"\n\"1,234.5\", -2 , \"é a\"\n3.0, +.25, b \n",
        "KIND,Body Mass, X ,notes\né a,1234.5,-2,\"two\nlines\"\nb,3,0.25,NA\n",
        ",body_mass,x,kind\n0,1234.5,-2,é a\n1,3,0.25,b\n",
        "Spring, 2024\nbody_mass;x;kind\n1234,5;-2;é a\n3;0,25;b\n",
        "Results,,\n,,\nbody_mass,x,kind\n1234.5,-2,é a\n3,0.25,b\n",
        "Results, spring, 2024\n\nbody_mass,x,kind\n1234.5,-2,é a\n3,0.25,b\n",
        "# by A, B, C\n# on 1, 2, 3\n# body_mass,x,kind\n1234.5,-2,é a\n3,0.25,b\n",
        ",,,\n,Results,,\n,body_mass,x,kind\n,1234.5,-2,é a\n,3,0.25,b\n",
    ];
    for file in files {
        let data = read(file).unwrap_or_else(|error| panic!("{file:?}: {error}"));
        assert_eq!(data.x, dmatrix![1234.5, -2.0; 3.0, 0.25], "{file:?}");
        assert_eq!(data.labels.names(), ["é a", "b"], "{file:?}");
    }
    Ok(())
}

#[test]
fn a_gap_under_every_row_sets_no_title_apart() -> Result<()> {
    // Python's csv module ends lines like this on Windows, unless it is told not to.
    let table = Table::parse("colour,size\r\r\nred,S\r\r\nblue,M\r\r\ngreen,2XL\r\r\n")?;
    assert_eq!(table.text("size")?, ["S", "M", "2XL"]);
    Ok(())
}

#[test]
fn faults_are_named_by_line_column_and_value() {
    let faults: [(&str, &[&str]); 12] = [
        ("\n4O,2,b", &["line 5", "\"body_mass\"", "\"4O\""]),
        ("?,2,b", &["line 4", "\"body_mass\"", "missing"]),
        ("1,2,", &["line 4", "\"kind\"", "missing"]),
        ("1,inf,b", &["\"inf\"", "finite"]),
        ("1,\"2,5\",b", &["\"2,5\"", "decimal mark"]),
        ("1,2,A", &["line 4", "\"A\"", "\"a\""]),
        ("1,2,ａ", &["line 4", "almost the same"]),
        ("1,2", &["line 4", "2 cell"]),
        ("1,2,5,b", &["line 4", "4 cell"]),
        ("1,2,\"b\n3,4,b", &["line 4", "never closed"]),
        ("Total,2,b", &["line 4", "summary"]),
        (
            "body_mass,x,kind\n1,2,b",
            &["line 4", "not a finite number"],
        ),
    ];
    for (rows, words) in faults {
        assert_refused(
            read(&format!("body_mass,x,kind\n1,2.5,a\n2,3.5,a\n{rows}\n")),
            words,
        );
    }
    assert_refused(read(""), &["column names"]);
    assert_refused(read("body_mass,x,kind\n"), &["no rows"]);
    assert_refused(read("5.1,3.5,a\n4.9,3,b\n"), &["line 1", "column names"]);
    assert_refused(
        read("mass,x,kind\n1,2,a\n"),
        &["no column \"body_mass\"", "\"mass\""],
    );
    assert_refused(
        read("body_mass,x,x,kind\n1,2,3,a\n"),
        &["2 columns could be \"x\""],
    );
    assert_refused(
        read("body_mass,x,kind\n1 kg,2,a\n2 kg,3,b\n"),
        &["\"1 kg\""],
    );
}

#[test]
fn files_are_utf_8_or_utf_16_and_of_bounded_size() -> Result<()> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let utf_16: Vec<u8> = "\u{feff}é\tb\r\n1\t2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    std::fs::write(&file, utf_16).unwrap();
    assert_close!(Table::read(&file)?.matrix(&["b", "É"])?, [2.0, 1.0]);
    std::fs::write(&file, b"a,b\n1,caf\xe9\n").unwrap();
    assert_refused(Table::read(&file), &["line 2", "CSV UTF-8"]);
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_refused(Table::read(&file), &["limit of 1 GB"]);
    assert_refused(Table::read("no such file.csv"), &["no such file.csv"]);
    Ok(())
}

#[test]
fn any_text_gives_finite_features_or_an_error() {
    let pieces = [
        ",", ",", ";", "\t", "\n", "\n", "\n", "\r", "\"", " ", "a", "b", "1", "2.5", "1,234", "-",
        "−", ".", "e", "NA", "inf", "1e999", "#", "é", "\u{feff}", "\0", "sep=", "Total", "TRUE",
    ];
    let mut random = Random::new(1);
    let mut read = 0;
    for length in (0..40).cycle().take(4000) {
        let picks = random.uniform_vector(length, 0.0, pieces.len() as f64);
        let text: String = picks.iter().map(|&pick| pieces[pick as usize]).collect();
        let Ok(table) = Table::parse(&text) else {
            continue;
        };
        let names = table.names();
        let _ = (
            table.to_csv(),
            table.to_string(),
            table.drop_missing(&names),
            table.labels(&names[0]),
        );
        if let Ok(x) = table
            .encoder(&names)
            .and_then(|encoder| encoder.transform(&table))
        {
            assert!(
                x.nrows() == table.len() && x.iter().all(|x| x.is_finite()),
                "{text:?}"
            );
            read += 1;
        }
    }
    assert!(read > 100, "only {read} texts were tables");
}

/// Some 2.5 MB, which is read in several pieces. Row n is on line 2n + 2.
fn long_file(note: &str) -> String {
    let row = |n: usize| format!("{n},\"{note}{}\"\r\n\r\n", "é".repeat(50 + n % 7));
    format!("n,note\r\n{}", String::from_iter((0..20_000).map(row)))
}

#[test]
fn a_long_file_keeps_its_rows_in_order_even_where_cells_span_lines() -> Result<()> {
    for note in ["plain", "1,a\n2,b\n3,"] {
        let table = Table::parse(&long_file(note))?;
        assert_eq!(
            table.matrix(&["n"])?,
            Matrix::from_fn(20_000, 1, |n, _| n as f64)
        );
        assert!(
            table
                .text("note")?
                .iter()
                .all(|cell| cell.starts_with(note))
        );
        let ends = table.select_rows(&[19_999, 0, 12_345])?;
        assert_eq!(ends.numbers("n")?, dvector![19_999.0, 0.0, 12_345.0]);
    }
    Ok(())
}

#[test]
fn a_fault_deep_in_a_long_file_is_named_by_its_line() {
    let with = |row: &str| Table::parse(&long_file("").replace("\n19000,", row));
    let numbers = with("\n19OOO,").and_then(|table| table.numbers("n"));
    assert_refused(numbers, &["line 38002", "19OOO"]);
    assert_refused(with("\n19000,1,"), &["line 38002", "3 cell(s)"]);
}

#[test]
fn a_quoted_cell_may_be_longer_than_any_piece_of_the_file() -> Result<()> {
    let note = "1,a\n".repeat(2_500_000) + "end";
    let table = Table::parse(&format!("n,note\n1,a\n2,\"{note}\"\n3x,b\n"))?;
    assert!(table.text("note")? == ["a", &note, "b"]);
    assert_refused(table.numbers("n"), &["line 2500004", "3x"]);
    Ok(())
}

#[test]
fn a_quote_is_left_open_only_at_the_start_of_a_cell() -> Result<()> {
    let table = Table::parse("size,note\n12\" pizza,\"two\nlines\"\n9,b")?;
    assert_eq!(table.text("size")?, ["12\" pizza", "9"]);
    assert_eq!(table.text("note")?, ["two\nlines", "b"]);
    for (text, line) in [
        ("a,b\n1,\"cut sho", "line 2"),
        ("\"a,b\n1,2\n", "line 1"),
        ("a,b\n5\",\"x\n1,2\n", "line 2"),
    ] {
        assert_refused(Table::parse(text), &[line, "never closed"]);
    }
    Ok(())
}

#[test]
fn a_long_file_is_decoded_across_its_pieces() -> Result<()> {
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), long_file("𝑥"));
    let utf_16 = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    std::fs::write(&file, Vec::from_iter(utf_16.flat_map(u16::to_be_bytes))).unwrap();
    let notes = (0..20_000).map(|n| format!("𝑥{}", "é".repeat(50 + n % 7)));
    assert!(Table::read(&file)?.text("note")?.into_iter().eq(notes));
    std::fs::write(&file, [text.as_bytes(), b"1,caf\xe9\r\n"].concat()).unwrap();
    assert_refused(Table::read(&file), &["line 40002", "CSV UTF-8"]);
    std::fs::write(&file, b"a,b\r1,\xef\xbf\xbd\r2,caf\xe9\r").unwrap();
    assert_refused(Table::read(&file), &["line 3", "CSV UTF-8"]);
    Ok(())
}

#[test]
fn a_very_wide_table_keeps_its_columns_in_order() -> Result<()> {
    let x = Matrix::from_fn(3, 1000, |n, j| (1000 * n + j) as f64);
    let line =
        |cell: &dyn Fn(usize) -> String| Vec::from_iter((0..1000).map(cell)).join(",") + "\n";
    let rows = (0..3).map(|n| line(&|j| x[(n, j)].to_string()));
    let table = Table::parse(&(line(&|j| format!("x{j}")) + &String::from_iter(rows)))?;
    assert_eq!(table.matrix(&table.names())?, x);
    Ok(())
}

#[test]
fn a_long_table_shows_its_first_and_last_rows() -> Result<()> {
    let shown = Table::new().with_text("n", 1..=1000)?.to_string();
    let (title, cells) = shown.split_once('\n').unwrap();
    assert_eq!(title, "1000 rows, 1 columns");
    let cells = Vec::from_iter(cells.split_whitespace()).join(" ");
    assert_eq!(cells, "n 1 2 3 4 5 6 ⋮ 997 998 999 1000");
    Ok(())
}
