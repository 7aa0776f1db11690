//! Which columns become categories or classes, and which are refused.

use foml::prelude::*;

use crate::support::assert_refused;

#[test]
fn only_the_columns_in_use_cost_rows() -> Result<()> {
    let table = datasets::penguins_table();
    assert_eq!(table.drop_missing(&["species", "year"])?.len(), 344);
    assert_eq!(table.drop_missing(&table.names())?.len(), 333);
    assert_eq!(datasets::penguins().labels.counts(), [151, 68, 123]);
    Ok(())
}

#[test]
fn categories_are_remembered_for_another_table() -> Result<()> {
    let table = Table::parse("doors,sold,y\n2,TRUE,1.0\n5+,False,1\n4,true,10\n")?;
    assert_eq!(table.labels("y")?.classes(), ["1", "10"]);
    assert_refused(
        table.dataset(&["doors"], "y"),
        &["\"5+\"", "with_categories"],
    );
    assert_refused(table.dataset(&["sold", "Y"], "y"), &["both the target"]);
    let encoder = table
        .with_categories(&["doors"])?
        .encoder(&["doors", "sold"])?;
    let encode = |row: &str| encoder.transform(&Table::parse(&format!("sold,doors\n{row}"))?);
    assert_close!(encode("TRUE,4")?, [0.0, 1.0, 0.0, 1.0]);
    assert_refused(encode("TRUE,3"), &["line 2", "\"3\"", "\"5+\""]);
    Ok(())
}

#[test]
fn classes_that_start_with_digits_are_still_classes() -> Result<()> {
    for classes in [
        ["1st", "2nd"],
        ["<=50K", ">50K"],
        ["1", "2+"],
        ["10-19", "20-29"],
    ] {
        let table = Table::new().with_text("y", classes)?;
        assert_eq!(table.labels("y")?.classes(), classes);
    }
    let slip = Table::parse(&format!("y\n{}1O\n", "10\n20\n".repeat(5)))?;
    assert_refused(slip.labels("y"), &["line 12", "1O"]);
    Ok(())
}

fn build_table(cells: impl IntoIterator<Item = impl ToString>) -> Table {
    Table::new().with_text("x", cells).unwrap()
}

/// Each row of `columns` is refused as a feature with `remedy`, and accepted as declared categories.
#[track_caller]
fn assert_not_categories(columns: &[[&str; 2]], remedy: &str) {
    for cells in columns {
        let table = build_table(cells.repeat(3));
        let encode = |table: &Table| table.encoder(&["x"])?.transform(table);
        assert_refused(
            encode(&table),
            &["line 2", "\"x\"", cells[0], remedy, "with_categories"],
        );
        let declared = table.with_categories(&["x"]).unwrap();
        assert_eq!(encode(&declared).unwrap().shape(), (6, 2), "{cells:?}");
    }
}

#[test]
fn prices_and_units_are_not_categories() {
    let columns = [
        ["₹10", "₹20"],
        ["₩1,000", "-₩2,000"],
        ["R$ 10,50", "R$ 7"],
        ["US$5", "US$6"],
        ["Rs. 10", "Rs. 1,200"],
        ["EUR 10", "EUR 20"],
        ["Kč 10,50", "Kč 7,00"],
        ["10 zł", "20 zł"],
        ["76%", "8%"],
        ["%76", "%8"],
        ["60 kg", "7 kg"],
        ["≤5", "≈7"],
    ];
    assert_not_categories(&columns, "currency");
}

#[test]
fn dates_and_times_are_not_categories() {
    let columns = [
        ["Sep-63", "Oct-64"],
        ["Jan 5, 2020", "March 7, 2021"],
        ["févr.-20", "août-21"],
        ["Okt 64", "Dez 65"],
        ["Q1 2020", "Q2 2020"],
        ["FY2020", "FY2021"],
        ["Mon 12:30", "Tue 08:15"],
        ["Mon 1/2/20", "Tue 1/3/20"],
        ["Mo 1.2.2020", "Di 2.2.2020"],
        ["2020-01-31", "2020-02-29"],
        ["12:30", "13:45"],
    ];
    assert_not_categories(&columns, "convert dates");
}

#[test]
fn numbers_among_many_gap_markers_are_not_categories() -> Result<()> {
    for marker in [
        "..", "-", "—", "*", "n.d.", "#DIV/0!", "absent", "k. A.", "inf",
    ] {
        let table = build_table(["1.5", marker, marker, marker]);
        assert_refused(
            table.encoder(&["x"])?.transform(&table),
            &["line 3", marker, "empty cell"],
        );
    }
    Ok(())
}

#[test]
fn a_gap_marker_among_categories_is_not_one_more() -> Result<()> {
    for marker in [".", "..", "-", "N.A.", "#REF!"] {
        let table = build_table(["male", "female", marker]);
        assert_refused(
            table.labels("x"),
            &["line 4", marker, "missing", "with_categories"],
        );
        assert_refused(table.encoder(&["x"]), &["line 4", marker]);
    }
    assert_eq!(build_table(["+", "-"]).labels("x")?.classes(), ["+", "-"]);
    Ok(())
}

#[test]
fn names_with_digits_are_still_categories() -> Result<()> {
    for cells in [
        ["A1", "A2", "B1"],
        ["Group 1", "Group 2", "Group 3"],
        ["Q1", "Q2", "Q3"],
        ["Decile 1", "Decile 2", "Decile 3"],
        ["4wd", "fwd", "rwd"],
        ["April", "June", "May"],
        ["#00ff00", "#112233", "#ff0000"],
        ["PAL0708", "PAL0809", "PAL0910"],
        ["A+", "A-", "B+"],
        ["v1.2", "v1.3", "v2.0"],
    ] {
        let expected = cells.map(|cell| format!("x={cell}"));
        assert_eq!(
            build_table(cells).encoder(&["x"])?.feature_names(),
            expected
        );
    }
    Ok(())
}

#[test]
fn identifiers_are_encoded_only_on_request_and_within_the_size_limit() -> Result<()> {
    let repeated = build_table((0..100).map(|n| format!("p{}", n % 60)));
    assert_refused(
        repeated.encoder(&["x"]),
        &["60 distinct values in 100 rows"],
    );
    let table = build_table((0..16_000).map(|n| format!("p{n}")));
    assert_refused(
        table.encoder(&["x"]),
        &["\"x\"", "\"p0\"", "identifiers", "with_categories"],
    );
    let table = table.with_categories(&["x"])?;
    assert_refused(
        table.encoder(&["x"])?.transform(&table),
        &["limit", "\"x\""],
    );
    Ok(())
}

#[test]
fn a_small_test_file_may_hold_each_category_once() -> Result<()> {
    let training = build_table(('a'..='z').chain('a'..='z'));
    let actual = training
        .encoder(&["x"])?
        .transform(&build_table('a'..='z'))?;
    assert_eq!(actual, Matrix::identity(26, 26));
    Ok(())
}

#[test]
fn measurements_are_not_classes() -> Result<()> {
    let repeat = |cell: fn(usize) -> String| build_table((0..300).map(|n| cell(n % 30)));
    for table in [
        repeat(|n| format!("{n}.5")),
        repeat(|n| (3000 + 25 * n).to_string()),
        repeat(|n| format!("${n}")),
        build_table((0..12).map(|n| format!("{n}.5"))),
    ] {
        assert_refused(table.labels("x"), &["\"x\"", "not classes", "regression"]);
        assert_eq!(
            table.clone().with_categories(&["x"])?.labels("x")?.names(),
            table.text("x")?
        );
    }
    assert_eq!(repeat(|n| n.to_string()).labels("x")?.counts(), [10; 30]);
    assert_eq!(
        repeat(|n| format!("{}.5", n % 5)).labels("x")?.counts(),
        [60; 5]
    );
    Ok(())
}

#[test]
fn na_is_a_category_on_request() -> Result<()> {
    let table = Table::parse("x,y\nNA,1\npaved,2\n,3\n")?.with_categories(&["x"])?;
    assert_refused(table.encoder(&["x"]), &["line 4", "missing"]);
    assert_eq!(table.only_missing("x")?.text("y")?, ["3"]);
    let encoder = table.drop_missing(&["x"])?.encoder(&["x"])?;
    assert_eq!(encoder.feature_names(), ["x=NA", "x=paved"]);
    assert_eq!(
        encoder.transform(&Table::parse("x\nNA\n")?)?,
        dmatrix![1.0, 0.0]
    );
    let undeclared = build_table(["gravel", "paved"]).encoder(&["x"])?;
    assert_refused(undeclared.transform(&build_table(["NA"])), &["missing"]);
    Ok(())
}

#[test]
fn na_among_numeric_codes_is_still_dropped() -> Result<()> {
    let table = build_table(["2", "NA", "5+", "?"]).with_categories(&["x"])?;
    assert_eq!(table.drop_missing(&["x"])?.text("x")?, ["2", "5+"]);
    Ok(())
}
