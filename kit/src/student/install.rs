//! Leaves the student with a `foml` command that outlives the checkout.

use std::env::{self, consts::EXE_EXTENSION};
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anstream::println;
use anyhow::{Context, Result};

use crate::{cache, files};

#[derive(Debug, PartialEq)]
pub enum Reach {
    /// Typing `foml` already runs this program.
    OnPath,
    Installed(PathBuf),
    /// The program is at the top of the copy, for the reason given.
    InCopy(String),
}

impl Reach {
    pub fn announce(&self) {
        match self {
            Self::OnPath => {}
            Self::Installed(path) => {
                println!("The foml command is now installed, as {}", path.display())
            }
            Self::InCopy(reason) => println!(
                "{reason}, so the command is in your copy. Wherever the course says `foml`, type `.{MAIN_SEPARATOR}foml` there."
            ),
        }
    }
}

pub fn provide_command(copy: &Path) -> Result<Reach> {
    let _lock = cache::lock(&cache::root()?.join("command"))?;
    let path: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    // The same choice as `cargo install` makes.
    let chosen = ["CARGO_INSTALL_ROOT", "CARGO_HOME"]
        .into_iter()
        .find_map(env::var_os);
    let cargo_root = chosen
        .map(PathBuf::from)
        .or_else(|| Some(dirs::home_dir()?.join(".cargo")));
    provide(
        &env::current_exe()?,
        &path,
        &cargo_root.unwrap_or_default().join("bin"),
        copy,
    )
}

fn provide(program: &Path, path: &[PathBuf], bin: &Path, copy: &Path) -> Result<Reach> {
    // `cargo test` prefers a command in the copy, so an earlier one there must not fall behind.
    if command_in(copy).is_file() {
        put(program, &command_in(copy))?;
    }
    // On Windows, `cargo run` puts its build folder on the PATH for this one run.
    let lasting = path
        .iter()
        .filter(|folder| !folder.join(".cargo-lock").exists());
    let found = lasting
        .map(|folder| command_in(folder))
        .find(|file| file.is_file());
    let destination = command_in(bin);
    let reason = match found {
        Some(found) if is_same(&found, program)? => {
            return Ok(Reach::OnPath);
        }
        Some(found)
            if !is_one_place(&found.with_file_name(""), bin) || !was_installed_here(&found) =>
        {
            format!(
                "Typing `foml` runs another program or version, {}",
                found.display()
            )
        }
        _ if !path.iter().any(|folder| is_one_place(folder, bin)) => {
            format!("Cargo's folder {} is not on your PATH", bin.display())
        }
        _ => match install(program, &destination) {
            Ok(()) => return Ok(Reach::Installed(destination)),
            Err(error) => format!(
                "{} cannot be written ({})",
                destination.display(),
                error.root_cause()
            ),
        },
    };
    put(program, &command_in(copy))
        .context("your copy is ready, but the foml command could not be put in it")?;
    Ok(Reach::InCopy(reason))
}

/// The PATH may spell a folder in another case, or reach it through a link.
fn is_one_place(folder: &Path, other: &Path) -> bool {
    let [one, two] = [folder, other].map(|path| path.canonicalize().unwrap_or(path.to_owned()));
    one == two
}

fn command_in(folder: &Path) -> PathBuf {
    folder.join("foml").with_extension(EXE_EXTENSION)
}

fn install(program: &Path, destination: &Path) -> Result<()> {
    put(program, destination)?;
    Ok(fs::write(note_beside(destination), identity(destination)?)?)
}

/// Copies the program in one step, unless it is there already.
fn put(program: &Path, destination: &Path) -> Result<()> {
    if is_same(destination, program)? {
        return Ok(());
    }
    files::replace_by(destination, |draft| {
        fs::copy(program, draft)?;
        if cfg!(windows) {
            // A program that is running there can be renamed, but not replaced.
            let retired = destination.with_file_name(".foml.old");
            fs::rename(destination, &retired).ok();
            fs::remove_file(retired).ok();
        }
        Ok(())
    })
}

fn is_same(file: &Path, program: &Path) -> Result<bool> {
    Ok(fs::read(file).ok() == Some(fs::read(program)?))
}

/// Only a file that an earlier `init` put there, and that nothing has changed since, may be replaced.
fn was_installed_here(command: &Path) -> bool {
    let noted = fs::read_to_string(note_beside(command));
    noted.is_ok_and(|noted| identity(command).is_ok_and(|identity| identity == noted))
}

fn note_beside(command: &Path) -> PathBuf {
    command.with_file_name(".foml-installed")
}

fn identity(file: &Path) -> Result<String> {
    let metadata = fs::metadata(file)?;
    let modified = metadata.modified()?.duration_since(std::time::UNIX_EPOCH)?;
    Ok(format!("{} {}", metadata.len(), modified.as_nanos()))
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    /// Runs `provide` for a program with this text, in a machine of three folders.
    fn provide_in(machine: &Path, program: &str, on_path: &[&str]) -> Reach {
        let [build, bin, copy] = ["build", "bin", "copy"].map(|name| machine.join(name));
        for folder in [&build, &bin, &copy] {
            fs::create_dir_all(folder).unwrap();
        }
        fs::write(build.join(".cargo-lock"), "").unwrap();
        fs::write(command_in(&build), program).unwrap();
        let path: Vec<_> = on_path.iter().map(|name| machine.join(name)).collect();
        provide(&command_in(&build), &path, &bin, &copy).unwrap()
    }

    fn text_in(machine: &Path, folder: &str) -> Option<String> {
        fs::read_to_string(command_in(&machine.join(folder))).ok()
    }

    #[test]
    fn the_command_is_installed_once_and_renewed_by_a_later_version() {
        let machine = tempfile::tempdir().unwrap();
        let (machine, path) = (machine.path(), ["build", "bin"]);
        assert_matches!(provide_in(machine, "first", &path), Reach::Installed(_));
        assert_eq!(provide_in(machine, "first", &path), Reach::OnPath);
        assert_matches!(provide_in(machine, "second", &path), Reach::Installed(_));
        assert_eq!(text_in(machine, "bin").unwrap(), "second");
    }

    #[test]
    fn another_program_of_the_same_name_is_left_alone() {
        let machine = tempfile::tempdir().unwrap();
        let machine = machine.path();
        provide_in(machine, "ours", &["bin"]);
        fs::write(command_in(&machine.join("bin")), "someone else's").unwrap();
        assert_matches!(provide_in(machine, "ours", &["bin"]), Reach::InCopy(_));
        assert_eq!(text_in(machine, "bin").unwrap(), "someone else's");
        assert_eq!(text_in(machine, "copy").unwrap(), "ours");
    }

    #[test]
    fn the_command_goes_in_the_copy_when_cargos_folder_is_not_on_the_path() {
        let machine = tempfile::tempdir().unwrap();
        assert_matches!(provide_in(machine.path(), "ours", &[]), Reach::InCopy(_));
        assert_eq!(text_in(machine.path(), "bin"), None);
        assert_eq!(text_in(machine.path(), "copy").unwrap(), "ours");
    }
}
