//! Finding the header, the columns and the last observation.

use foml::prelude::*;

use crate::support::assert_refused;

#[test]
fn a_hash_sign_in_the_data_does_not_move_the_header() -> Result<()> {
    for (text, expected) in [
        (
            "tag,kind\n#rust,lang\ncats,pet\n2024,year\n",
            ["#rust", "cats", "2024"],
        ),
        (
            "# by A, B\ntag,n\n#rust,one\ncats,two\ndogs,3\n",
            ["#rust", "cats", "dogs"],
        ),
        (
            "# by A, B\ntag,n\n#ff0000,1\n#00ff00,2\nred,3\n",
            ["#ff0000", "#00ff00", "red"],
        ),
        ("tag\n#rust\ncats\n2024\n", ["#rust", "cats", "2024"]),
        (
            "#,tag\ni,rust\nii,cats\niii,2024\n",
            ["rust", "cats", "2024"],
        ),
    ] {
        assert_eq!(Table::parse(text)?.text("tag")?, expected, "{text:?}");
    }
    let sparse = Table::parse("# by A, B\ntag,n\na,1\nb,NA\nc,NA\n")?;
    assert_eq!(sparse.names(), ["tag", "n"]);
    let table = Table::parse("# of rooms,y\n3,1\n4,2\n")?;
    assert_eq!(table.numbers("# of rooms")?, dvector![3.0, 4.0]);
    Ok(())
}

#[test]
fn an_empty_line_among_text_rows_does_not_move_the_header() -> Result<()> {
    let table = Table::parse("tag,kind\nrust,lang\n\ncats,pet\n2024,year\nred,hue\nfig,fruit\n")?;
    assert_eq!(table.text("tag")?, ["rust", "cats", "2024", "red", "fig"]);
    Ok(())
}

#[test]
fn years_are_column_names() -> Result<()> {
    for text in [
        "land,2005,2010\na,1,2.5\nb,2,4.5\n",
        "2020,2010,2005\n7,2.5,1\n8,4.5,2\n",
        "land;2010\na;2,5\nb;4,5\n",
        "Yield, by land, in t\n\nland,2005,2010\na,1,2.5\nb,2,4.5\n",
        "Yield\nland\t2010\na\t2.5\nb\t4.5\n",
    ] {
        assert_eq!(
            Table::parse(text)?.numbers("2010")?,
            dvector![2.5, 4.5],
            "{text:?}"
        );
    }
    Ok(())
}

#[test]
fn a_first_row_of_data_with_years_is_no_header() {
    for text in [
        "a,1990,2010\nb,1985,2001\nc,1970,1999\n",
        "2005,3.5\n2006,4.5\n",
        "a,2000\nb,900\na,3100\n",
    ] {
        assert_refused(Table::parse(text), &["line 1", "column names"]);
    }
}

#[test]
fn row_names_without_a_heading_are_left_out() -> Result<()> {
    for text in [
        "x\ty\n1\t5\t10.5\n2\t2\t4.5\n",
        "\"x\",\"y\"\n\"7\",5,10.5\n\"3\",2,4.5\n",
        "x;y\nMazda RX4;5;10,5\nDatsun 710;2;4,5\n",
        "Cars\n\nx\ty\n1\t5\t10.5\n2\t2\t4.5\n",
    ] {
        let table = Table::parse(text)?;
        assert_eq!(
            table.matrix(&table.names())?,
            dmatrix![5.0, 10.5; 2.0, 4.5],
            "{text:?}"
        );
    }
    assert_eq!(
        Table::parse("\"x\"\n\"1\",5\n\"2\",7\n")?.text("x")?,
        ["5", "7"]
    );
    assert_eq!(
        Table::parse("x\ty\n1\t\t\n2\t2\t4\n")?.text("y")?,
        ["", "4"]
    );
    Ok(())
}

#[test]
fn an_extra_cell_is_not_always_a_row_name() -> Result<()> {
    // Unquoted decimal commas, and first cells that repeat or are measurements.
    for text in [
        "x,y\n1,2,5\n2,4,5\n",
        "x\ty\n1\t2\t5\n1\t4\t5\n",
        "x\ty\n1.5\t2\t5\n2.5\t4\t5\n",
    ] {
        assert_refused(Table::parse(text), &["line 2", "column names"]);
    }
    assert_eq!(
        Table::parse("x\ty\n1\t2\t\n3\t4\t\n")?.text("x")?,
        ["1", "3"]
    );
    Ok(())
}

#[test]
fn one_column_of_decimal_commas_is_not_split() -> Result<()> {
    for text in [
        "x\n1,5\n2\n2,5\n",
        "Results, 2024\n\nx\n1,5\n2\n2,5\n",
        "x\nNA\n1,5\n2\n2,5\n",
    ] {
        let table = Table::parse(text)?.drop_missing(&["x"])?;
        assert_eq!(table.numbers("x")?, dvector![1.5, 2.0, 2.5], "{text:?}");
    }
    assert_refused(
        Table::parse("x\n1,234\n")?.numbers("x"),
        &["\"1,234\"", "thousands"],
    );
    Ok(())
}

#[test]
fn a_last_row_is_a_summary_only_if_its_numbers_agree() -> Result<()> {
    let parse =
        |last_row: &str| Table::parse(&format!("x;y\ngood;1\npoor;2\nfair;7\n{last_row}\n"));
    for row in ["average;10", "mean;3,4", "sum;3"] {
        assert_eq!(parse(row)?.len(), 4, "{row}");
    }
    for row in ["Average;3,33", "mean:;3", "Sum;10", "Total;11"] {
        assert_refused(parse(row), &["line 5", "summary"]);
    }
    Ok(())
}
