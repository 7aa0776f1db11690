use foml::prelude::*;

#[test]
fn every_number_in_a_column_shows_three_significant_digits() {
    let column = pretty(&[45.77, 0.0149, 0.5, 2.0 / 3.0, -3.16082e-15, 0.0]).to_string();
    let cells = Vec::from_iter(column.split_whitespace());
    assert_eq!(
        cells,
        ["45.77", "0.0149", "0.50", "0.667", "−3.16e−15", "0.00"]
    );
}

#[test]
fn fixed_decimal_places_show_the_real_digits() {
    assert_eq!(
        pretty(&1_700_000_000_123.0).digits(0).to_string(),
        "1700000000123"
    );
}

#[test]
fn small_and_large_numbers_keep_their_digits() {
    let values = [
        6.626e-34,
        2.5e-7,
        0.001,
        0.01234,
        12.0,
        -1234.56,
        3e12,
        f64::INFINITY,
    ];
    let shown = values.map(format_number).join(" ");
    assert_eq!(
        shown,
        "6.63e−34 2.50e−7 0.00100 0.0123 12 −1234.6 3.00e12 ∞"
    );
}

#[test]
fn a_users_text_stays_text() {
    let report = Report::new()
        .title("<i>")
        .text("<b>", ["<script>&"])
        .row_names(["<u>"]);
    let html = report.to_html();
    assert!(
        ["<i>", "<b>", "<script>", "<u>"]
            .iter()
            .all(|tag| !html.contains(tag))
    );
    assert!(html.contains("&lt;script&gt;&amp;"));
}

#[test]
fn a_large_table_shows_its_corners() {
    let text = datasets::digits().to_string();
    assert_eq!(text.lines().count(), 13);
    assert!(text.starts_with("1797 rows, 64 features") && text.contains('⋮') && text.contains('…'));
}

#[test]
fn a_fit_shows_its_weights() -> Result<()> {
    let fit = LeastSquares::new().fit(
        &with_bias_column(&[0.0, 1.0, 2.0]),
        &dvector![0.0, 2.0, 1.0],
    )?;
    let lines = [
        "Least squares: N = 3, rank 2, R² = 0.250",
        "    weight  standard error",
        "w₀   0.500           1.118",
        "w₁   0.500           0.866",
    ];
    assert_eq!(fit.to_string(), lines.join("\n"));
    Ok(())
}
