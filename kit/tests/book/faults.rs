//! Each fault stops the build with a message that says where it is.

use std::fs;

use serde_json::{Value, json};

use crate::fixture::*;

#[track_caller]
fn refused(cell: Value, reason: &str) {
    let error = Fixture::new(&[cell]).error();
    assert_has(&error, &["08-geometry.ipynb, cell 2 (c2)", reason]);
}

#[track_caller]
fn all_refused(cases: &[(&str, &str)]) {
    for (source, reason) in cases {
        refused(text(source), reason);
    }
}

#[test]
fn bad_tex_fails() {
    all_refused(&[
        (r"$\fraq{1}{2}$", r"\fraq"),
        (r"$$x^1^2$$", "uperscript"),
        ("| a |\n|---|\n| $\\left( x$ |", r"\right"),
        (r"<details><summary>$\nope$</summary></details>", r"\nope"),
    ]);
    refused(figure(r"The $\nope$ plane"), r"\nope");
}

#[test]
fn maths_that_would_show_as_raw_tex_fails() {
    all_refused(&[
        ("Let $x be small.", "not closed"),
        ("$$x$", "not closed"),
        ("$$\na\n\nb\n$$", "blank line"),
        (r"$\frac{1}{2$", "balanced braces"),
        (r"Let \alpha be small.", "raw TeX"),
        ("Let x_{n} be small.", "raw TeX"),
        ("So\n\n    $$x$$", "indented"),
        (
            r"![The span of $\Phi$](data:image/png;base64,AAAA)",
            "alt text",
        ),
    ]);
    refused(figure("The $S plane"), "not closed");
}

#[test]
fn maths_that_jupyterlab_would_read_differently_fails() {
    all_refused(&[
        (r"\\(x\\)", "write maths as"),
        (r"\[ x \]", "write maths as"),
        (r"\begin{aligned} x \end{aligned}", "raw TeX"),
        ("From $5 to $6.", "two prices"),
        (r"From \$5 to \$6.", "start of maths"),
        ("> $$\n> x\n> $$", "quotation"),
        (r"$\R^2$", r"does not know \R"),
        (r"$\argmax_k p_k$", r"does not know \argmax"),
        (r"$$a \\ b$$", "use aligned"),
        (
            r"$$\begin{aligned} a \tag{8.1} \end{aligned}$$",
            "inside an environment",
        ),
        (r"$a \tag{8.1}$", "needs $$"),
        (r"$\text{snake_case}$", "snake_case"),
        ("$95%$", r"write \%"),
    ]);
}

#[test]
fn forbidden_commands_fail() {
    all_refused(&[
        (r"$\newcommand{\w}{w} \w$", "macros"),
        (r"$\def\w{w} \w$", "macros"),
        (r"$$x \label{a}$$", r"\label is not allowed"),
        (r"$\eqref{a}$", r"\eqref is not allowed"),
        (r"$$\begin{align} x \end{align}$$", "use aligned"),
        (r"$$\begin{align*} x \end{align*}$$", "use aligned"),
        (r"$\bm{w}$", r"\boldsymbol"),
    ]);
}

#[test]
fn wrong_numbers_fail() {
    all_refused(&[
        (r"$$a \tag{8.1}$$ $$b \tag{8.1}$$", "used twice"),
        (r"$$a \tag{9.1}$$", "in lesson 8"),
        ("By (8.3).", "no such equation"),
        ("By (21.2).", "21-pca.ipynb has no such equation"),
        (r"$$a \quad \text{by (8.3)}$$", "no such equation"),
        ("See Figure 8.1.", "no such figure"),
    ]);
    refused(figure("Figure 8.2. Too early."), "this is Figure 8.1");
}

#[test]
fn broken_links_anchors_and_images_fail() {
    all_refused(&[
        ("[a](09-descent.ipynb)", "broken link 09-descent.ipynb"),
        ("[a](../src/gone.rs)", "no such file"),
        (r#"<a href="gone.html">a</a>"#, "no such file"),
        ("[a](../docs)", "folder"),
        ("[a](#Nowhere)", "no heading"),
        ("[a](21-pca.ipynb#whats-left-over)", "#What's-left,-over?"),
        ("[a](21-pca.ipynb#What's left)", "no spaces"),
        ("![a](gone.png)", "broken image gone.png"),
        ("![a](attachment:gone.png)", "no attachment"),
        ("![a](https://example.org/a.png)", "other hosts"),
    ]);
}

#[test]
fn files_that_are_no_part_of_the_course_are_not_published() {
    let course = Fixture::new(&[text("[a](../../private.txt)"), text("[b](exam.ipynb)")]);
    course.write("../private.txt", "marks");
    course.lesson("exam", "# Exam", &[]);
    assert_has(
        &course.error(),
        &["2 faults", "outside the course", "not a lesson"],
    );
}

#[test]
fn html_that_would_damage_the_page_fails() {
    all_refused(&[
        (
            "<details><summary>Solution</summary>\n\nText",
            "<details> is never closed",
        ),
        ("A Vec<f64> of weights", "backticks"),
        ("<script>run()</script>", "<script>"),
    ]);
}

#[test]
fn a_stored_error_fails() {
    let error = json!({
        "output_type": "error", "ename": "Error", "evalue": "mismatched types", "traceback": [],
    });
    refused(code("let x: u8 = 1.0;", &[error]), "mismatched types");
}

#[test]
fn a_missing_include_fails() {
    let course = Fixture::new(&[]);
    fs::remove_file(course.root.join("docs/data.md")).unwrap();
    assert_has(
        &course.error(),
        &["book/src/data.md", "cannot include ../../docs/data.md"],
    );
    refused(text("{{#include ../src/lib.rs}}"), "only book/src");
}

#[test]
fn a_missing_notebook_fails_unless_it_is_withheld() {
    let course = Fixture::new(&[]);
    fs::remove_file(course.root.join("notebooks/21-pca.ipynb")).unwrap();
    assert_has(
        &course.error(),
        &["cannot read the notebook", "21-pca.ipynb"],
    );
    course.withhold(&["21-pca"]);
    course.built();
}

#[test]
fn a_lesson_needs_a_title_with_its_own_number() {
    for (title, reason) in [
        ("Hello", "starts with its title"),
        ("# 9. Geometry", "lesson 9"),
    ] {
        let course = Fixture::new(&[]);
        course.lesson("08-geometry", title, &[]);
        assert_has(&course.error(), &["08-geometry.ipynb, cell 1", reason]);
    }
}

#[test]
fn two_lessons_cannot_share_a_number() {
    let course = Fixture::new(&[]);
    course.lesson("08-more", "# 8. More", &[]);
    course.write(
        "course.toml",
        "title = 'T'\nlessons = ['08-geometry', '08-more']",
    );
    assert_has(
        &course.error(),
        &["08-geometry and 08-more have the same number"],
    );
}

#[test]
fn a_failed_build_leaves_the_last_one_in_place() {
    let course = Fixture::new(&[text("Sound")]).built();
    course.lesson("08-geometry", "# 8. Geometry", &[text("$x")]);
    course.error();
    assert_has(&course.page("08-geometry"), &["Sound"]);
}
