//! Saving a table and reading it back.

use foml::prelude::*;

#[test]
fn a_saved_table_reads_back_exactly() -> Result<()> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("résultats 1.csv");
    let y = dvector![0.1 + 0.2, -1e-300];
    let table = Table::parse("x;who\n1.234,5;\"Zoë, \"\"Z\"\"\"\n-0,5;=1+1\n")?;
    table.with_numbers("y", &y)?.save(&path)?;
    let saved = Table::read(&path)?;
    assert_eq!(saved.text("x")?, ["1.234,5", "-0,5"]);
    assert_eq!(saved.text("who")?, ["Zoë, \"Z\"", "=1+1"]);
    assert_eq!(saved.numbers("y")?, y);
    Ok(())
}

#[test]
fn unchanged_cells_are_saved_as_they_were_read() -> Result<()> {
    for text in [
        "picks,id\n\"1,2\",007\n\"2,10\",1.50\n",
        "x,y\n\"1,234\",-5%\n\"2,345\",+\n",
        "x;y\n1.200;120,50\n900;-\n",
        "# of  rooms,y\n1,'=A1\n2,'tis\n",
    ] {
        assert_eq!(Table::parse(text)?.to_csv()?, text);
    }
    Ok(())
}

#[test]
fn added_numbers_take_the_decimal_mark_of_the_file() -> Result<()> {
    for (text, expected) in [
        ("x;y\n1.200;0,5\n", "x;y;p\n1.200;0,5;1,125\n"),
        ("x\ty\n1.200\t0,5\n", "x;y;p\n1.200;0,5;1,125\n"),
        ("x;y\n1.200;0.5\n", "x,y,p\n1.200,0.5,1.125\n"),
        ("x\ty\n1.200\t5\n", "x,y,p\n1.200,5,1.125\n"),
        ("x,y\n1,\"2,10\"\n", "x,y,p\n1,\"2,10\",1.125\n"),
    ] {
        assert_eq!(
            Table::parse(text)?.with_numbers("p", &[1.125])?.to_csv()?,
            expected
        );
    }
    Ok(())
}

#[test]
fn formulas_are_escaped_in_the_file_and_restored_on_reading() -> Result<()> {
    for (cell, expected) in [
        ("=1+1", "'=1+1"),
        ("+A1", "'+A1"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("'=1", "''=1"),
        ("+", "+"),
        ("-", "-"),
        ("-1.5", "-1.5"),
        ("'+", "'+"),
    ] {
        let csv = Table::new().with_text("x", [cell])?.to_csv()?;
        assert_eq!(csv, format!("x\n{expected}\n"));
        assert_eq!(Table::parse(&csv)?.text("x")?, [cell]);
    }
    let csv = Table::new()
        .with_text("=x", ["\t=1"])?
        .with_text("y", ["a"])?
        .to_csv()?;
    assert_eq!(csv, "'=x,y\n'\t=1,a\n");
    assert_eq!(Table::parse(&csv)?.names(), ["=x", "y"]);
    Ok(())
}

#[test]
fn every_row_is_read_back() -> Result<()> {
    for cells in [
        ["x", "", "y"],
        ["", "", ""],
        ["1", "2", ""],
        ["a;b", "c;d", "e;f"],
        ["1,2", "2,10", "3,4"],
        ["#rust", "cats", "2024"],
    ] {
        let one_column = Table::new().with_text("a", cells)?;
        let two_columns = one_column.clone().with_text("b", cells)?;
        for table in [one_column, two_columns] {
            let csv = table.to_csv()?;
            assert_eq!(Table::parse(&csv)?.text("a")?, cells, "{csv:?}");
        }
    }
    Ok(())
}

#[test]
fn empty_rows_from_other_programs_are_still_skipped() -> Result<()> {
    let table = Table::parse("\"a\",\"b\"\n\"\",\"\"\n\"1\",\"2\"\n\"\"\n,\n")?;
    assert_eq!(table.text("a")?, ["1"]);
    Ok(())
}
