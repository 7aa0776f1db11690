//! The instructor's files. A regrade uses the same ones, so that a forgotten option cannot change a mark.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::exercise::store;
use crate::files::replace;

const REMEMBERED: &str = ".options.json";
const NONE: &str = "none";

#[derive(clap::Args, Debug, Clone, Default, Serialize, Deserialize)]
#[command(
    next_help_heading = "Marks (kept for the next run into the same folder; `none` drops one)"
)]
#[group(id = "marks")]
pub struct Options {
    /// The class list: Canvas's or Moodle's gradebook export, Moodle's grading worksheet, or a plain list
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// When each student handed in: a CSV with `student` and `submitted`, or Moodle's grading worksheet.
    /// `none` counts every hand-in so far as on time
    #[arg(long, value_name = "FILE")]
    pub times: Option<PathBuf>,
    /// The time zone of those times, like Europe/London [default: the assignment's]
    #[arg(long, value_name = "ZONE")]
    pub time_zone: Option<String>,
    /// Your changes to marks, and extensions [default: adjustments.csv in the --out folder]
    #[arg(long, value_name = "FILE")]
    pub adjustments: Option<PathBuf>,
    /// The assignment's name in the gradebook [default: its title]
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
}

impl Options {
    pub(super) fn drops_times(&self) -> bool {
        (self.times.as_ref()).is_some_and(|file| file.as_os_str() == NONE)
    }

    /// With what the last run into `out` had, wherever nothing is given. `out` is an absolute path.
    pub(super) fn or_as_before(self, out: &Path) -> Result<Self> {
        let file = out.join(REMEMBERED);
        let before: Self = if file.exists() {
            store::read(&file)?
        } else {
            Self::default()
        };
        let path = |option: &str, now: Option<PathBuf>, before: Option<PathBuf>| {
            let (path, advice) = match (now, before) {
                (Some(now), _) if now.as_os_str() != NONE => (now, String::new()),
                (None, Some(before)) => (
                    out.join(before),
                    format!(
                        ", which the last run used; give --{option} FILE, or --{option} {NONE}"
                    ),
                ),
                _ => return Ok(None),
            };
            let found = dunce::canonicalize(&path).map(Some);
            found.with_context(|| format!("cannot open {}{advice}", path.display()))
        };
        let word = |now: Option<String>, before| now.or(before).filter(|word| word != NONE);
        Ok(Self {
            roster: path("roster", self.roster, before.roster)?,
            times: path("times", self.times, before.times)?,
            adjustments: path("adjustments", self.adjustments, before.adjustments)?,
            time_zone: word(self.time_zone, before.time_zone),
            column: word(self.column, before.column),
        })
    }

    pub(super) fn files(&self) -> impl Iterator<Item = (&str, &Path)> {
        let files = [
            ("roster", &self.roster),
            ("times", &self.times),
            ("adjustments", &self.adjustments),
        ];
        files
            .into_iter()
            .filter_map(|(name, file)| Some((name, file.as_deref()?)))
    }

    /// Paths are kept from `out`, so that the term's folder can move.
    pub(super) fn remember(mut self, out: &Path) -> Result<()> {
        for file in [&mut self.roster, &mut self.times, &mut self.adjustments]
            .into_iter()
            .flatten()
        {
            let mut shared = out.ancestors().enumerate();
            if let Some((up, rest)) =
                shared.find_map(|(up, folder)| Some((up, file.strip_prefix(folder).ok()?)))
            {
                *file = PathBuf::from_iter(vec![".."; up]).join(rest);
            }
        }
        replace(&out.join(REMEMBERED), store::encode(&self)?)
    }
}
