//! Runs cells on the kernel, with proof that each reached its end.
//!
//! evcxr answers `ok` to a cell that panicked or failed a `?`, and the message may come late or
//! never. But it keeps a cell's new variables only if the cell finishes. So each cell is given one
//! more variable, and the kernel is then asked whether it has it. Each cell also begins by printing
//! a marker, which sorts printed text by cell however late that text arrives.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use jupyter_protocol::{Media, MediaType};
use nbformat::v4::{ExecuteResult, MultilineString, Output};

use crate::kernel::Client;

const SENTINEL: &str = "_foml_cell_finished";
const MARKER: &str = "foml: a cell begins here\n";
const LAST_MARKER: &str = "foml: no more cells\n";

/// Why the cell at `position` among those given did not run to its end.
#[derive(Debug)]
pub struct Failure {
    pub position: usize,
    pub cause: anyhow::Error,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", format!("{:#}", self.cause).trim_end())
    }
}

/// Runs `cells` in order, stopping at the first that fails, and returns the outputs of each.
pub fn run_cells(
    kernel: &mut Client,
    cells: &[String],
    limit: Duration,
) -> Result<Vec<Vec<Output>>, Failure> {
    let mut session = Session { kernel, limit };
    let mut shown = Vec::new();
    for (position, code) in cells.iter().enumerate() {
        shown.push(
            session
                .run(code)
                .map_err(|cause| Failure { position, cause })?,
        );
    }
    let printed = session.printed().map_err(|cause| Failure {
        position: cells.len().saturating_sub(1),
        cause,
    })?;
    let [mut stdout, mut stderr] = printed.each_ref().map(|text| text.split(MARKER).skip(1));
    let outputs = shown.into_iter().enumerate().map(|(position, shown)| {
        let streams = [
            stream("stdout", stdout.next()),
            stream("stderr", stderr.next()),
        ];
        let value = shown.map(|data| result(position + 1, data));
        streams.into_iter().chain([value]).flatten().collect()
    });
    Ok(outputs.collect())
}

struct Session<'a> {
    kernel: &'a mut Client,
    limit: Duration,
}

impl Session<'_> {
    fn run(&mut self, code: &str) -> Result<Option<Media>> {
        let reply = self.kernel.execute(&with_sentinel(code), self.limit)?;
        match reply.error {
            Some(error) if error.contains("Subprocess terminated") => {
                bail!("crashed: {error}{}", self.last_words()?)
            }
            Some(error) => {
                // Asked again as it was written, the compiler quotes the author's own lines.
                let own = self.kernel.execute(code, self.limit)?.error;
                bail!("does not compile:\n{}", own.unwrap_or(error))
            }
            None if self.holds_sentinel()? => Ok(reply.shown),
            None => bail!(
                "stopped before its end, on a panic or a failed `?`:\n{}",
                self.last_words()?
            ),
        }
    }

    fn holds_sentinel(&mut self) -> Result<bool> {
        let listing = self.kernel.execute(":vars", self.limit)?.shown;
        let listing = listing.ok_or_else(|| anyhow!("the kernel did not list its variables"))?;
        Ok(listing.content.iter().any(|form| {
            matches!(form, MediaType::Plain(text) if text.lines().any(|line| line.starts_with(SENTINEL)))
        }))
    }

    /// What the latest cell printed to standard error.
    fn last_words(&mut self) -> Result<String> {
        let [_, stderr] = self.printed()?;
        Ok(stderr
            .rsplit(MARKER)
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned())
    }

    fn printed(&mut self) -> Result<[String; 2]> {
        if let Some(error) = self
            .kernel
            .execute(&print_to_both(LAST_MARKER), self.limit)?
            .error
        {
            bail!("left the kernel unable to go on: {error}");
        }
        let printed = self.kernel.printed_through(LAST_MARKER, self.limit)?;
        Ok(printed.map(|text| text.replace(LAST_MARKER, "")))
    }
}

/// Adds the marker and the sentinel after the `:commands`, which evcxr reads only at a cell's top.
fn with_sentinel(code: &str) -> String {
    let is_preamble = |line: &&str| {
        line.trim().is_empty()
            || line.trim_start().starts_with(':')
            || line.starts_with('!')
            || line.starts_with("//")
    };
    let preamble_length = code
        .split_inclusive('\n')
        .take_while(is_preamble)
        .map(str::len)
        .sum();
    let (preamble, rust) = code.split_at(preamble_length);
    format!(
        "{preamble}\n{} let {SENTINEL}: () = ();\n{rust}",
        print_to_both(MARKER)
    )
}

fn print_to_both(marker: &str) -> String {
    format!("print!({marker:?}); eprint!({marker:?});")
}

fn stream(name: &str, text: Option<&str>) -> Option<Output> {
    text.filter(|text| !text.is_empty())
        .map(|text| Output::Stream {
            name: name.to_owned(),
            text: MultilineString(text.to_owned()),
        })
}

fn result(count: usize, data: Media) -> Output {
    Output::ExecuteResult(ExecuteResult {
        execution_count: count.into(),
        data,
        metadata: serde_json::Map::new(),
    })
}
