//! Parsing numbers, and inferring their decimal mark.

use foml::prelude::*;

use crate::support::assert_refused;

#[test]
fn a_number_that_reads_both_ways_is_settled_by_the_file_or_refused() -> Result<()> {
    let a = |text: &str| Table::parse(text)?.numbers("a");
    assert_close!(a("a,b\n1.234,1\n")?, 1.234);
    assert_close!(a("a;b\n1.234;0,5\n")?, 1234.0);
    assert_close!(a("a;b\n1.234;0.5\n")?, 1.234);
    assert_refused(a("a;b\n1.234;1\n"), &["\"1.234\"", "thousands"]);
    assert_refused(a("a,b\n\"1,234\",1\n"), &["\"1,234\"", "thousands"]);
    assert_close!(a("a;b\n1,234;1\n")?, 1.234);
    assert_refused(a("a,b\n1.234,\"1,2\"\n"), &["thousands"]);
    let told = Table::parse("a\tb\n1,234\t1\n")?.with_decimal_mark(DecimalMark::Comma);
    assert_close!(told.numbers("a")?, 1.234);
    let subset = Table::parse("a\tb\n1.234\t1\n0,5\tNA\n")?.drop_missing(&["b"])?;
    assert_close!(subset.numbers("a")?, 1234.0);
    Ok(())
}

#[test]
fn numbers_are_read_to_the_last_bit_and_take_one_sign() -> Result<()> {
    let number = |cell: &str| Table::new().with_text("x", [cell])?.numbers("x");
    for (cell, value) in [
        ("-0", -0.0),
        ("-.5", -0.5),
        ("+5.", 5.0),
        ("−1,234.5e−2", -12.345),
        ("0.30000000000000004", 0.1 + 0.2),
        ("-2.2250738585072014E-308", -f64::MIN_POSITIVE),
    ] {
        assert_eq!(number(cell)?[0].to_bits(), value.to_bits(), "{cell}");
    }
    for cell in ["--5", "-+5", "+-5", "−-5", "-", ".", "1e", "-inf", "-nan"] {
        assert_refused(number(cell), &["not a finite number"]);
    }
    Ok(())
}

fn encode_x(training: &Table, test: &str) -> Result<Matrix> {
    training.encoder(&["x"])?.transform(&Table::parse(test)?)
}

#[test]
fn a_second_file_keeps_the_decimal_mark_of_the_training_file() -> Result<()> {
    for (training, test, expected) in [
        ("x;y\n1.200;120,5\n900;90,5\n", "x\n1.200\n", 1200.0),
        ("x;y\n800;80,5\n900;90,5\n", "x\n1.200\n", 1200.0),
        ("x\ty\n0,5\t1\n", "x\tid\n1.200\ta\n", 1200.0),
        ("x;y\n1,234;1\n", "x\n1,200\n", 1.2),
        ("x;y\n0.5;1\n", "x;id\n1,200;a\n", 1200.0),
        ("x,y\n0.5,1\n", "x\n\"1,200\"\n", 1200.0),
        ("x,y\n1,1\n", "x\n1.200\n", 1.2),
        // The second file shows a mark of its own.
        ("x;y\n0,5;1\n", "x\n1.25\n", 1.25),
        ("x;y\n0,5;1\n", "x,z\n1.200,0.5\n", 1.2),
    ] {
        let actual = encode_x(&Table::parse(training)?, test)?;
        assert_eq!(actual, dmatrix![expected], "{training:?}, {test:?}");
    }
    let declared = Table::parse("x,y\n1.500,1\n")?.with_decimal_mark(DecimalMark::Comma);
    assert_eq!(encode_x(&declared, "x,id\n1.200,a\n")?, dmatrix![1200.0]);
    let subset = Table::parse("x;y\n900;90\n800;80,5\n")?.select_rows(&[0])?;
    assert_eq!(encode_x(&subset, "x\n1.200\n")?, dmatrix![1200.0]);
    Ok(())
}

#[test]
fn a_second_file_that_stays_ambiguous_is_refused() -> Result<()> {
    for (training, test) in [
        ("x;y\n0,5;1\n", "x,id\n1.200,a\n"),
        ("x;y\n900;90\n", "x\n1.200\n"),
    ] {
        assert_refused(
            encode_x(&Table::parse(training)?, test),
            &["\"x\"", "\"1.200\"", "with_decimal_mark"],
        );
    }
    Ok(())
}

#[test]
fn added_numbers_and_read_numbers_keep_their_own_marks() -> Result<()> {
    let table = Table::parse("x;y\n1.200;0,5\n")?.with_numbers("p", &[1.125])?;
    let table = table.with_numbers("q", &[0.5])?;
    assert_eq!(table.matrix(&["x", "p"])?, dmatrix![1200.0, 1.125]);
    let declared = table.with_decimal_mark(DecimalMark::Comma);
    assert_eq!(declared.matrix(&["x", "p"])?, dmatrix![1200.0, 1.125]);
    Ok(())
}
