//! What a reader gets from a sound course.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use foml_kit::book::Figures;
use foml_kit::course::Course;
use regex::Regex;
use serde_json::json;

use crate::fixture::*;

fn lesson_page(cells: &[serde_json::Value]) -> String {
    Fixture::new(cells).built().page("08-geometry")
}

#[test]
fn chapters_follow_the_course_file_and_link_to_their_notebooks() {
    let course = Fixture::new(&[]).built();
    let sidebar = course.file("toc.html");
    let order = [
        ">Welcome<",
        ">8. Geometry<",
        ">21. Principal components<",
        ">Data and credits<",
    ];
    assert!(order.map(|title| sidebar.find(title).unwrap()).is_sorted());
    assert_lacks(&sidebar, &["<strong"]);
    assert_has(
        &course.page("index"),
        &["Learning &amp; *Stars*", r#"href="21-pca.html""#],
    );
    assert_has(&course.page("data"), &["Palmer Station"]);

    let download = "generated/notebooks/21-pca.ipynb";
    assert_has(&course.page("21-pca"), &[download]);
    let notebook = fs::read_to_string(course.root.join("notebooks/21-pca.ipynb")).unwrap();
    assert_eq!(course.file(download), notebook);
}

#[test]
fn maths_is_typeset_wherever_it_stands() {
    let page = lesson_page(&[text(
        r"## The matrix $\boldsymbol{\Phi}$

- $a_1 * b_1$ and $a_2 * b_2$
  $$\begin{aligned} y &= \mathbf{w}
  \\ &< \operatorname{tr} A \end{aligned} \tag{8.1}$$

| $|x|$ | $\|x\|$ |
|---|---|
| $ z $ | $\text{if $z$}$ |

<details><summary>Why $q$?</summary>

$$
a
- b
=
c
$$

</details>",
    )]);
    assert_eq!(page.matches("<math").count(), 10);
    assert_eq!(page.matches(r#"display="block""#).count(), 2);
    assert_lacks(&page, &["$", "\\", "<em>", "@@"]);
}

#[test]
fn statements_side_by_side_are_typeset_apart_so_that_they_can_stack() {
    for (tex, parts) in [
        (r"a = 1, \qquad b = \{2\} \qquad c", 3),
        (r"\left( a \qquad b \right) \frac{c \qquad d}{2}", 1),
        (r"\begin{aligned} a \qquad b \end{aligned} \qquad c", 2),
        (r"\color{red} a \qquad b", 1),
    ] {
        let page = lesson_page(&[text(&format!("$${tex}$$"))]);
        assert_eq!(page.matches("<math").count(), parts, "{tex}");
    }
}

#[test]
fn punctuation_is_tied_to_the_end_of_its_formula() {
    let page = lesson_page(&[text("So $a = b$, then.")]);
    let (_, tied) = page.split_once(r#"<span class="unbroken">"#).unwrap();
    assert_has(tied, &[">b<", ",</span> then."]);
    assert_lacks(tied, &[">a<"]);
}

#[test]
fn quotation_marks_are_curled_in_prose_alone() {
    let course = Fixture::new(&[text(r#""Bayes' *rule*" ('so') is $x$'s, not `"a"`."#)]).built();
    assert_has(
        &course.page("08-geometry"),
        &[
            "“Bayes’ <em>rule</em>” (‘so’) is",
            "’s,",
            r#"<code>"a"</code>"#,
        ],
    );
    assert_lacks(&course.file("searchindex.js"), &["’", "“"]);
}

#[test]
fn dollars_in_code_and_escaped_dollars_stay_text() {
    let source = "`$a` costs \\\\$5.\r\n\r\n```rust\r\n# $b \\(\r\n```\r\n<!-- $c -->";
    let page = lesson_page(&[text(source)]);
    assert_has(&page, &["<code>$a</code> costs $5.", "# $b \\("]);
    assert_lacks(&page, &["<math", "boring", "playground"]);
}

#[test]
fn code_and_what_it_printed_stay_text() {
    let printed = [
        stream("<script>$x$ **a**\n\n"),
        stream("\u{1b}[1m{{#include x}} (8.9)\n"),
    ];
    let page = lesson_page(&[code("let v: Vec<f64>;\n\n```", &printed)]);
    assert_has(
        &page,
        &[
            "let</span> v: Vec&lt;f64&gt;;\n\n```</code>",
            ">&lt;script&gt;$x$ **a**\n\n{{#include x}} (8.9)</samp>",
        ],
    );
}

#[test]
fn a_computed_table_is_shown_as_it_is() {
    let table = shown("<table><tr><th>cost ($)</th><td>(8.9)</td></tr></table>");
    let page = lesson_page(&[code("table", &[table])]);
    assert_has(&page, &["table-wrapper", "<th>cost ($)</th><td>(8.9)</td>"]);
    assert_lacks(&page, &["plain fallback"]);
}

#[test]
fn an_output_that_opts_out_of_maths_keeps_its_dollars() {
    let table = shown(r#"<table class="a mathjax_ignore"><tr><td>$a$</td></tr></table>"#);
    assert_has(&lesson_page(&[code("table", &[table])]), &["<td>$a$</td>"]);
}

#[test]
fn figures_are_numbered_in_order_and_stored_as_files() {
    let cells = [
        figure("The plane $S$."),
        figure("<b>Figure 8.2:</b> Kept."),
        text("See Figure 8.2."),
    ];
    let course = Fixture::new(&cells).built();
    let page = course.page("08-geometry");
    assert_has(
        &page,
        &["Figure 8.1.</a> The plane", "<math", r#"id="figure-8.2""#],
    );
    assert_has(
        &page,
        &[r#"<a href="08-geometry.html#figure-8.2">Figure 8.2</a>"#],
    );
    assert_eq!(page.matches("Figure 8.2").count(), 2);
    let image = Regex::new(r#"<img alt="A plane" height="48" src="([^"]+)" width="64""#).unwrap();
    assert_eq!(course.file(&image.captures(&page).unwrap()[1]), SVG);
}

#[test]
fn pictures_beside_a_notebook_or_pasted_into_it_are_published() {
    let mut pasted = text("![Pasted](attachment:a%20b.png) ![Drawn](my%20sketch.svg)");
    pasted["attachments"] = json!({"a b.png": {"image/png": "cGFzdGVk"}});
    let course = Fixture::new(&[pasted]);
    course.write("notebooks/my sketch.svg", SVG);
    let course = course.built();
    let page = course.page("08-geometry");
    assert_has(
        &page,
        &[r#"src="generated/files/notebooks/my%20sketch.svg""#],
    );
    assert_eq!(course.file("generated/files/notebooks/my sketch.svg"), SVG);
    let image = Regex::new(r"generated/figures/\w+\.png").unwrap();
    assert_eq!(course.file(image.find(&page).unwrap().as_str()), "pasted");
}

#[test]
fn jupyter_anchors_and_equation_numbers_become_links() {
    let course = Fixture::new(&[text(
        "## The hat matrix\n\n[a](21-pca.ipynb#What's-left,-over?) <a href=\"#The-hat-matrix\">b</a> \
         By (21.1), not (0.95), (97.5), exp(8.5) or `(8.7)`. See https://example.org/a.",
    )])
    .built();
    assert_has(
        &course.page("08-geometry"),
        &[
            r#"<a href="21-pca.html#whats-left-over">a</a>"#,
            r#"<a href="08-geometry.html#the-hat-matrix">b</a>"#,
            r#"<a href="21-pca.html#equation-21.1">(21.1)</a>, not (0.95), (97.5), exp(8.5)"#,
            r#"<a href="https://example.org/a">"#,
        ],
    );
    assert_has(
        &course.page("21-pca"),
        &[r#"id="whats-left-over""#, r#"id="equation-21.1""#],
    );
}

#[test]
fn a_link_to_source_leads_to_a_page_of_it() {
    let course = Fixture::new(&[text(
        "[PCA](../src/reduction/pca.rs) [data](../docs/data.md)",
    )]);
    course.write("src/reduction/pca.rs", "fn fit() -> Vec<f64> {}\n");
    let course = course.built();
    let links = [
        r#"href="source/src/reduction/pca-rs.html""#,
        r#"href="data.html""#,
    ];
    assert_has(&course.page("08-geometry"), &links);
    assert_has(
        &course.page("source/src/reduction/pca-rs"),
        &["fn</span> fit() -&gt; Vec&lt;f64&gt; {}"],
    );
    assert_lacks(&course.file("searchindex.js"), &["pca-rs", "fit()"]);
}

#[test]
fn rust_is_coloured_without_a_script() {
    let page = lesson_page(&[code("let a = (1e-3, \"if // \\\"\"); // let", &[])]);
    let coloured = Regex::new(r#"<span class="(\w+)">([^<]*)"#).unwrap();
    assert_eq!(
        Vec::from_iter(coloured.captures_iter(&page).map(|found| found.extract().1)),
        [
            ["keyword", "let"],
            ["number", "1e-3"],
            ["string", r#""if // \"""#],
            ["comment", "// let"],
        ]
    );
}

#[test]
fn the_printed_book_has_every_chapter_in_order_and_links_within_itself() {
    let course = Fixture::new(&[text("## Data\n\nBy (21.1), in [PCA](21-pca.ipynb).")]).built();
    let printed = course.page("print");
    let ids = [
        "index:",
        "08-geometry:data",
        "21-pca:equation-21.1",
        "data:data",
    ];
    assert!(
        ids.map(|id| printed.find(&format!(r#"id="{id}""#)).unwrap())
            .is_sorted()
    );
    assert_has(
        &printed,
        &[
            r##"href="#21-pca:equation-21.1""##,
            r##"href="#21-pca:">PCA"##,
        ],
    );
}

#[test]
fn search_holds_the_words_and_no_debris() {
    let prose = r"## Projection

The residual $\mathbf{r}$ is orthogonal: $$\boldsymbol{\Phi}^\top \operatorname{debris} = 0$$";
    let course = Fixture::new(&[text(prose), figure("A tilted plane.")]).built();
    let index = course.file("searchindex.js");
    assert_has(
        &index,
        &[
            "08-geometry.html#projection",
            "The residual r is orthogonal",
            "tilted",
        ],
    );
    assert_lacks(
        &index,
        &[
            "boldsymbol",
            "mathbf",
            "debris",
            "axislabel",
            "base64",
            "katex",
        ],
    );
}

#[test]
fn exercises_appear_in_full_with_hints_and_solution_folded() {
    let course = Fixture::new(&[exercise_list()]);
    course.write("exercises/08-geometry/1-square.rs", EXERCISE);
    let page = course.built().page("08-geometry");
    let (open, folded) = page.split_once("<details>").unwrap();
    assert_has(
        open,
        &[
            "Square it",
            "<math",
            "foml check 08-square",
            "2 points",
            "todo!()",
            r#"<a href="08-geometry.html#exercises">1 exercise</a>"#,
        ],
    );
    assert_lacks(open, &["Multiply", "x * x", "the generated list"]);
    assert_has(
        folded,
        &["<summary>Hint 1", "Multiply", "<summary>Solution", "x * x"],
    );
    assert_lacks(folded, &["doubled", "//!"]);
}

#[test]
fn a_withheld_lesson_appears_nowhere_even_if_it_once_did() {
    let course = Fixture::new(&[text("[Later](21-pca.ipynb) we use (21.1).")]).built();
    let out = course.root.join("public");
    course.build_into(Some(&out)).unwrap();
    course.withhold(&["21-pca"]);
    course.build_into(Some(&out)).unwrap();
    let course = course.built();

    assert_has(
        &course.page("08-geometry"),
        &["<span>Later</span> we use (21.1)."],
    );
    for (path, text) in files_in(&course.root.join("book")).chain(files_in(&out)) {
        assert_lacks(&path.to_string_lossy(), &["21-pca"]);
        assert_lacks(
            &text,
            &["21-pca.html", "Principal components", "Eigenfaces"],
        );
    }
}

#[test]
fn the_real_course_builds_into_a_site_that_needs_nothing_else() {
    let course = Course::containing(&real_root()).unwrap();
    let out = tempfile::tempdir().unwrap();
    let site = foml_kit::book::build(&course, Some(out.path()), Figures::Still).unwrap();
    for lesson in course.published() {
        let page = fs::read_to_string(site.join(format!("{}.html", lesson.name))).unwrap();
        assert_has(content(&page), &["<h1", "language-rs"]);
    }

    let in_html = Regex::new(r#"<(\w+)[^<>]* (?:href|src)="([^"]*)""#).unwrap();
    let in_css = Regex::new(r#"(url)\(["']?([^"')]*)"#).unwrap();
    let id = Regex::new(r#" id="?([^" >]*)"#).unwrap();
    let ids_in = |file: &Path| {
        let text = fs::read_to_string(file).unwrap();
        BTreeSet::from_iter(id.captures_iter(&text).map(|found| found[1].to_owned()))
    };
    let mut ids = BTreeMap::new();
    for (path, text) in files_in(&site) {
        let addresses = match path.extension().and_then(|end| end.to_str()) {
            Some("html") => &in_html,
            Some("css") => &in_css,
            _ => continue,
        };
        for (_, [user, address]) in addresses.captures_iter(&text).map(|found| found.extract()) {
            let is_no_file = ["http", "mailto:", "javascript:"]
                .iter()
                .any(|start| address.starts_with(start));
            // `${…}` is in one of rustdoc's scripts.
            if address.starts_with("data:") || address.contains("${") || (user == "a" && is_no_file)
            {
                continue;
            }
            let (file, anchor) = address.split_once('#').unwrap_or((address, ""));
            let file = percent_encoding::percent_decode_str(file).decode_utf8_lossy();
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(&*file)
            };
            // Rustdoc marks a range of lines as `#12-20`.
            let is_listing = file.ends_with(".rs.html");
            let anchor = if is_listing {
                anchor.split('-').next().unwrap()
            } else {
                anchor
            };
            let found = target.is_file()
                && (anchor.is_empty() || {
                    let ids = ids
                        .entry(target.canonicalize().unwrap())
                        .or_insert_with(|| ids_in(&target));
                    ids.contains(anchor)
                });
            assert!(
                found && !address.starts_with('/'),
                "{}: {address}",
                path.display()
            );
        }
    }
}
