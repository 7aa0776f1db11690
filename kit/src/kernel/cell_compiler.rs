//! A program of its own, through which cargo runs rustc for cells alone. It uses only the standard
//! library, because rustc builds it by itself as the kernel is set up.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, exit};
use std::{env, fs, io};

const CELL: &str = "src/lib.rs";

fn main() -> io::Result<()> {
    let mut arguments = env::args_os().skip(1);
    let mut rustc = Command::new(arguments.next().ok_or(io::ErrorKind::InvalidInput)?);
    // A cell gains little from a second round of optimisation, across the pieces of one crate. The
    // libraries need it, and cargo has only one setting for both.
    rustc.args(arguments).arg("-Clto=off");
    if rustc.get_args().any(|argument| Path::new(CELL) == argument) {
        let whole = fs::read_to_string(CELL)?;
        if let Some(lean) = without_idle_variables(&whole) {
            fs::write(CELL, lean)?;
        }
    }
    exit(rustc.status()?.code().unwrap_or(1))
}

/// evcxr wraps a cell in code that takes every variable of the notebook out of a store and puts it
/// back, which soon costs more to compile than the cell. Those that it never names can stay there.
///
/// Their lines are left blank, because evcxr places an error by its line.
fn without_idle_variables(source: &str) -> Option<String> {
    let (items, wrapped) = source.split_at(source.rfind("\npub extern \"C\" fn run_user_code_")?);
    let lines = || {
        wrapped
            .split('\n')
            .map(|line| (line, variable_moved_by(line)))
    };
    let named: BTreeSet<&str> = lines()
        .filter(|(_, variable)| variable.is_none())
        .flat_map(|(line, _)| line.split(|c: char| !is_in_name(c)))
        // A format's width may be a variable, as in `{:0width$}`.
        .map(|word| word.trim_start_matches(char::is_numeric))
        .collect();
    // An included file can name any of them.
    if named.contains("include") {
        return None;
    }
    let lean = lines().map(|(line, variable)| match variable {
        Some(name) if name.chars().all(is_in_name) && !named.contains(name) => "",
        _ => line,
    });
    Some(items.to_owned() + &Vec::from_iter(lean).join("\n"))
}

/// Other names have several spellings in Unicode, so their variables are always fetched.
fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The variable that `line` checks, takes from the store or puts there.
fn variable_moved_by(line: &str) -> Option<&str> {
    let (_, call) = line.split_once("evcxr_variable_store.")?;
    let (_, arguments) = call.rsplit_once(">(stringify!(")?;
    Some(arguments.split_once(')')?.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `name` is still fetched for `cell`.
    fn is_fetched(name: &str, cell: &str) -> bool {
        let take =
            format!("let {name} = evcxr_variable_store.take_variable::<u8>(stringify!({name}));");
        let source = format!(
            "fn f({name}: u8) {{}}\npub extern \"C\" fn run_user_code_1(\n{take}\n{cell}\n"
        );
        let lean = without_idle_variables(&source).unwrap_or_else(|| source.clone());
        assert_eq!(lean.lines().count(), source.lines().count());
        lean.contains(&take)
    }

    #[test]
    fn a_variable_is_fetched_however_the_cell_names_it() {
        for cell in [
            "w+1",
            "&w.0",
            r#"print!("\n{w}")"#,
            r#"print!("{:0w$}", 1)"#,
            "r#w",
            r#"include!("a")"#,
        ] {
            assert!(is_fetched("w", cell), "{cell}");
        }
        assert!(is_fetched("é", "e\u{301}"));
        assert!(is_fetched("r#type", "r#type"));
    }

    #[test]
    fn a_variable_that_the_cell_does_not_name_stays_in_the_store() {
        for cell in ["", "w1 + ww", "new_w"] {
            assert!(!is_fetched("w", cell), "{cell}");
        }
    }
}
