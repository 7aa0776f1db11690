//! The crate's documentation, and the links to it.

use crate::fixture::*;

const LIBRARY: &str = "//! A crate.
pub mod regression {
    /// Minimises $½‖t − Φw‖²$, and costs `$5`.
    pub struct Ridge;
    impl Ridge {
        pub fn new() -> Self { Self }
    }
    pub fn rank() {}
    pub fn project() {}
}
";

fn with_crate(cells: &[serde_json::Value]) -> Fixture {
    let course = Fixture::new(cells);
    course.write(
        "Cargo.toml",
        "[package]\nname = \"foml\"\nedition = \"2024\"\n[workspace]",
    );
    course.write("src/lib.rs", LIBRARY);
    course
}

#[test]
fn the_crate_is_documented_with_its_formulas_typeset_and_its_items_are_links() {
    let course = with_crate(&[
        text("`Ridge`, `foml::regression`, `project` and `regression`, in [one file](../src/lib.rs)."),
        code("fn project() {}\nRidge::new(); rank(); project(); a.rank(); b::Ridge; \"Ridge\" // rank()", &[]),
    ])
    .built();
    let page = course.page("08-geometry");
    let link = regex::Regex::new(r#"href="generated/api/([^"]*)""#).unwrap();
    assert_eq!(
        Vec::from_iter(link.captures_iter(&page).map(|found| found[1].to_owned())),
        [
            "foml/regression/struct.Ridge.html",
            "foml/regression/index.html",
            "src/foml/lib.rs.html",
            "foml/regression/struct.Ridge.html#method.new",
            "foml/regression/fn.rank.html",
        ]
    );
    let documented = course.page("generated/api/foml/regression/struct.Ridge");
    assert_has(
        &documented,
        &["<mfrac>", "<mn>2</mn></msup>", "<code>$5</code>"],
    );
    assert_eq!(documented.matches('$').count(), 1);

    course.write("src/lib.rs", LIBRARY.replace("Minimises", "Shrinks"));
    let documented = course
        .built()
        .page("generated/api/foml/regression/struct.Ridge");
    assert_has(&documented, &["Shrinks"]);
}

#[test]
fn a_name_that_the_crate_lacks_stops_the_build() {
    for gone in ["Ridge::fit(&x)", "foml::lasso"] {
        let error = with_crate(&[text(&format!("Call `{gone}`."))]).error();
        assert_has(
            &error,
            &["08-geometry.ipynb, cell 2", gone, "not in the crate"],
        );
    }
}

#[test]
fn a_faulty_doc_comment_stops_the_build() {
    for (comment, complaint) in [
        ("See [`Lasso`].", "unresolved link to `Lasso`"),
        ("It is $x².", "not closed"),
        (r"It is $\nonsense$.", r"\nonsense"),
    ] {
        let course = with_crate(&[]);
        course.write("src/lib.rs", format!("/// {comment}\npub struct Ridge;"));
        assert_has(&course.error(), &[complaint]);
    }
}
