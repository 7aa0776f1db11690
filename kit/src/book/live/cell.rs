//! A live cell: its controls, and its source in the form that the module compiles.

use std::collections::BTreeSet;

use anyhow::{Error, Result, anyhow, bail, ensure};
use proc_macro2::{Delimiter, LineColumn, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Block, Stmt};

use super::control::{self, Control, Kind};

#[derive(Debug, Clone)]
pub struct Cell {
    /// The figure's name on its page.
    pub name: String,
    /// Names the cell in a message.
    pub place: String,
    pub controls: Vec<Control>,
    /// A block that runs the cell up to its last expression, and gives that as a closure.
    /// Its lines are the cell's own, so the compiler's line numbers are too.
    pub code: String,
}

impl Cell {
    pub fn read(name: String, place: &str, source: &str) -> Result<Self> {
        let statements = Block::parse_within.parse_str(source).map_err(|error| {
            let line = error.span().start().line;
            anyhow!("a live cell must be plain Rust, but at line {line}: {error}")
        })?;
        let Some(last @ Stmt::Expr(_, None)) = statements.last() else {
            bail!("a live cell must end in the call that draws its figure, with no semicolon");
        };
        let (before, drawing) = source.split_at(offset(source, last.span().start()));
        if let Some(early) = controls_in(before)?.first() {
            bail!(
                "the control \"{}\" must be in the cell's last expression, which alone is run again when it moves",
                early.name
            );
        }
        let controls = controls_in(drawing)?;
        check(&controls)?;
        Ok(Self {
            name,
            place: place.to_owned(),
            controls,
            code: format!("{{ {before}Ok(Box::new(move || Ok({drawing}\n))) }}\n"),
        })
    }
}

fn offset(source: &str, place: LineColumn) -> usize {
    let lines = source.split_inclusive('\n').take(place.line - 1);
    let start: usize = lines.map(str::len).sum();
    let letters = source[start..].chars().take(place.column);
    start + letters.map(char::len_utf8).sum::<usize>()
}

fn check(controls: &[Control]) -> Result<()> {
    ensure!(
        !controls.is_empty(),
        "a live cell needs a control in its last expression, such as `slider(\"degree\", 3, 0..=9)`"
    );
    let mut names = BTreeSet::new();
    for Control { name, .. } in controls {
        ensure!(names.insert(name), "two controls are called \"{name}\"");
    }
    let is_points = |control: &&Control| matches!(control.kind, Kind::Points { .. });
    let is_view = |control: &Control| matches!(control.kind, Kind::Angle(_));
    ensure!(
        !controls.iter().any(is_view) || controls.iter().find(is_points).is_none(),
        "points can be dragged only on flat axes, not with a `viewpoint`"
    );
    Ok(())
}

fn controls_in(source: &str) -> Result<Vec<Control>> {
    let tokens = source
        .parse()
        .map_err(|error| Error::msg(format!("{error}")))?;
    let mut controls = Vec::new();
    collect(tokens, &mut controls)?;
    Ok(controls)
}

/// Goes by tokens, so that a control inside a macro such as `dvector!` is found too.
fn collect(tokens: TokenStream, controls: &mut Vec<Control>) -> Result<()> {
    let tokens = Vec::from_iter(tokens);
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        let is_call = group.delimiter() == Delimiter::Parenthesis;
        match &tokens[..at] {
            // A method or a definition that happens to have a control's name.
            [.., TokenTree::Punct(dot), TokenTree::Ident(_)]
                if dot.as_char() == '.' && !ends_range(&tokens[..at - 2]) => {}
            [.., TokenTree::Ident(keyword), TokenTree::Ident(_)] if keyword == "fn" => {}
            [.., TokenTree::Ident(function)] if is_call => {
                controls.extend(control::read(&function.to_string(), group.stream())?);
            }
            _ => {}
        }
        collect(group.stream(), controls)?;
    }
    Ok(())
}

/// Whether a dot after these tokens is the second of `..`.
fn ends_range(before: &[TokenTree]) -> bool {
    matches!(before, [.., TokenTree::Punct(dot)] if dot.as_char() == '.')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> Result<Cell> {
        Cell::read("name".into(), "place", source)
    }

    #[test]
    fn the_last_expression_becomes_a_closure_on_its_own_line() {
        let cell = read("let é = \"σ\"; // slider(\nlet λ = 1; f(é, resample(3))? // end").unwrap();
        assert_eq!(
            cell.code,
            "{ let é = \"σ\"; // slider(\nlet λ = 1; Ok(Box::new(move || Ok(f(é, resample(3))? // end\n))) }\n"
        );
    }

    #[test]
    fn controls_are_found_in_macros_and_ranges_but_methods_are_not_controls() {
        let source =
            r#"f(dvector![slider("a", 1, 0..=2)], 0..stepper("b", 1, 2), random.choice(3))?"#;
        let controls = read(source).unwrap().controls;
        assert_eq!(Vec::from_iter(controls.iter().map(|c| &c.name)), ["a", "b"]);
    }

    #[test]
    fn a_cell_that_cannot_be_live_says_why() {
        for (source, expected) in [
            ("f(1)?", "needs a control"),
            ("f(resample(1))?;", "no semicolon"),
            ("let x = 1;\n:dep foo\nf(resample(1))?", "at line 2"),
            ("let s = resample(1); f(s)?", "last expression"),
            ("f(resample(1), resample(2))?", "two controls"),
            (r#"f(slider("a", 5, 0..=3))?"#, "5 is outside its range"),
            (r#"f(slider("a", 1.0, 1.0..=-1.0))?"#, "from low to high"),
            (r#"f(slider("a", 1.0, 0.0..=TAU))?"#, "plain numbers"),
            (r#"f(log_slider("a", 1.0, 0.0..=3.0))?"#, "above zero"),
            (r#"f(choice("a", "x", &["y", "z"]))?"#, "not one of"),
            (r#"f(viewpoint(1.0, 2.0), addable("a", &x))?"#, "flat axes"),
        ] {
            let error = format!("{:#}", read(source).unwrap_err());
            assert!(error.contains(expected), "{source}: {error}");
        }
    }
}
