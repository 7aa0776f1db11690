//! Brings what an instructor has published onto this computer: a course, or one assignment.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use semver::Version;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::original::{Original, is_checkout};
use super::receipt::{Origin, Receipt};
use super::release::{RELEASE_FILE, Release};
use crate::archive::Archive;
use crate::contents::{HANDED_OUT, SOURCES};
use crate::course::COURSE_FILE;
use crate::files::{is_within, path_within, replace};
use crate::process;
use crate::text::pattern;

const SIZE_LIMIT_MB: u64 = 1000;

/// Git's own transports, or its short form `user@host:path`. Neither can start with a hyphen.
static GIT_URL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^((https?|ssh|git|file)://|(\w[\w.-]*@)?\w[\w.-]+:[^:/]|\w[\w.-]*@\w[\w.-]*:/)")
});

pub enum Fetched {
    Course(Original),
    Assignment(Release),
}

impl Fetched {
    pub fn into_course(self) -> Result<Original> {
        match self {
            Self::Course(original) => Ok(original),
            Self::Assignment(release) => bail!(
                "that is the assignment {}, not a course; in your copy of the course, add it with `foml update ZIP`",
                release.terms.name
            ),
        }
    }
}

/// The course as it is now in the place that a copy came from.
pub fn latest(receipt: &Receipt) -> Result<Original> {
    const WAY_OUT: &str = "run `cargo foml update --copy DIR` in a checkout of the course";
    const NAME_IT: &str = "run `foml update` with your instructor's latest zip or git URL";
    match &receipt.origin {
        Origin::Checkout { path } => {
            ensure!(
                is_checkout(path),
                "your copy came from {}, where the course no longer is; {WAY_OUT}",
                path.display()
            );
            Original::checkout(path)
        }
        Origin::Git { url } => from_git(url)?.into_course(),
        Origin::Download { path } => {
            ensure!(
                path.exists(),
                "your copy came from {}, which is no longer there; {NAME_IT}",
                path.display()
            );
            fetch(path)?.into_course()
        }
        Origin::Published => bail!("your copy does not know where it came from; {NAME_IT}"),
        Origin::BuiltIn => {
            let theirs = &receipt.foml_version;
            ensure!(
                Original::is_packed()
                    && Version::parse(env!("CARGO_PKG_VERSION"))? >= Version::parse(theirs)?,
                "your copy came from the course inside foml {theirs}, and this foml holds nothing newer; install the latest, or {WAY_OUT}"
            );
            Original::own()
        }
    }
}

/// `from` is a zip, a folder or a git URL, as the student typed it.
pub fn fetch(from: &Path) -> Result<Fetched> {
    let Ok(path) = dunce::canonicalize(from) else {
        return from_git(&from.to_string_lossy());
    };
    if path.is_file() {
        return from_zip(&path);
    }
    let is_bare_repository = path.join("HEAD").is_file() && path.join("objects").is_dir();
    if is_bare_repository {
        return from_git(&path.to_string_lossy());
    }
    // Safari unpacks a zip as it downloads it.
    let top = top_of(&path).with_context(|| format!("cannot use {}", path.display()))?;
    open(&top, Origin::Download { path }, None)
}

fn from_zip(path: &Path) -> Result<Fetched> {
    let unpack = || {
        let mut archive = Archive::open(path, SIZE_LIMIT_MB)?;
        let paths = Vec::from_iter(archive.paths().map(str::to_owned));
        let top = enclosing_folder(&paths)?;
        let folder = tempfile::tempdir()?;
        for path in &paths {
            if let Some(inside) = path.strip_prefix(top).filter(|inside| is_needed(inside)) {
                ensure!(is_within(inside), "{path:?} cannot be a file of a course");
                replace(&folder.path().join(inside), archive.read(path)?)?;
            }
        }
        let (top, path) = (folder.path().to_owned(), path.to_owned());
        open(&top, Origin::Download { path }, Some(folder))
    };
    unpack().with_context(|| format!("cannot use {}", path.display()))
}

fn from_git(url: &str) -> Result<Fetched> {
    let is_local = Path::new(url).is_absolute() && Path::new(url).is_dir();
    ensure!(
        is_local || GIT_URL.is_match(url),
        "{url} is neither a file nor a folder here, nor a git URL such as https://example.org/course.git"
    );
    ensure!(
        !url.ends_with(".zip"),
        "download {url} first, then give the path of the file"
    );
    let host = url
        .split_once("://")
        .and_then(|(_, rest)| rest.split('/').next());
    let user = host.and_then(|host| host.rsplit_once('@'));
    ensure!(
        !user.is_some_and(|(user, _)| user.contains(':')),
        "your copy remembers this URL, so leave the password out of it; git will ask for that"
    );
    eprintln!("Fetching {url}");
    let folder = tempfile::tempdir()?;
    let mut git = Command::new("git");
    git.args([
        "clone",
        "--quiet",
        "--depth=1",
        "--config=core.autocrlf=false",
        "--",
        url,
    ]);
    process::read(git.arg(folder.path())).with_context(|| format!("git cannot fetch {url}"))?;

    let top = top_of(folder.path()).with_context(|| format!("cannot use {url}"))?;
    // A link could put any file of this computer into the copy, and from there into a submission.
    for entry in WalkDir::new(&top) {
        let entry = entry?;
        let path = path_within(&top, entry.path())?;
        ensure!(
            !(entry.path_is_symlink() && is_needed(&path)),
            "cannot use {url}: {path:?} is a link, not a file"
        );
    }
    open(
        &top,
        Origin::Git {
            url: url.to_owned(),
        },
        Some(folder),
    )
}

fn open(top: &Path, origin: Origin, temporary: Option<TempDir>) -> Result<Fetched> {
    Ok(match top.join(COURSE_FILE).is_file() {
        true => Fetched::Course(Original::at(top, origin, temporary)?),
        false => Fetched::Assignment(Release::in_folder(top)?),
    })
}

/// `folder`, or the one inside it that holds the course or the assignment.
fn top_of(folder: &Path) -> Result<PathBuf> {
    let entries = WalkDir::new(folder).max_depth(2).into_iter().flatten();
    let paths = entries.map(|entry| path_within(folder, entry.path()));
    let paths = paths.collect::<Result<Vec<_>>>()?;
    Ok(folder
        .join(enclosing_folder(&paths)?)
        .components()
        .collect())
}

/// The start that the paths of the course or assignment share, such as GitHub's `course-main/`.
fn enclosing_folder(paths: &[String]) -> Result<&str> {
    let tops = paths.iter().filter_map(|path| {
        let top = path
            .strip_suffix(COURSE_FILE)
            .or(path.strip_suffix(RELEASE_FILE))?;
        (top.is_empty() || top.ends_with('/')).then_some(top)
    });
    let depth = |top: &str| top.matches('/').count();
    let least = tops.clone().map(depth).min();
    match Vec::from_iter(tops.filter(|top| Some(depth(top)) == least))[..] {
        [top] => Ok(top),
        [] => bail!(
            "it holds neither a course ({COURSE_FILE}) nor a released assignment ({RELEASE_FILE})"
        ),
        _ => bail!("it holds more than one course or assignment; name just one"),
    }
}

/// Whether a course can have this path, unlike a `target/` or `.git/` that was zipped along with it.
pub fn is_needed(path: &str) -> bool {
    let others = [RELEASE_FILE, ".foml", ".gitignore", "README.md"];
    let mut parts = HANDED_OUT
        .iter()
        .chain(&SOURCES)
        .chain(&others)
        .map(Path::new);
    parts.any(|part| Path::new(path).starts_with(part) || part.starts_with(path))
}
