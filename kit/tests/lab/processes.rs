//! The running processes, as Linux lists them. Elsewhere there seem to be none.

use std::fs;

pub struct Process {
    pub id: u32,
    /// The arguments, each followed by a zero byte.
    pub command: String,
    status: String,
}

impl Process {
    /// `None` if it has ended, even if its parent has not yet noticed.
    pub fn read(id: u32) -> Option<Self> {
        let read = |name| fs::read_to_string(format!("/proc/{id}/{name}")).ok();
        let (command, status) = (read("cmdline")?, read("status")?);
        (!status.contains("(zombie)")).then_some(Self {
            id,
            command,
            status,
        })
    }

    /// A number from its status, such as `Threads`.
    pub fn figure(&self, name: &str) -> Option<u64> {
        let mut lines = self.status.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
        value.split_whitespace().next()?.parse().ok()
    }
}

pub fn descendants(ancestor: u32) -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mut others = Vec::from_iter(ids.filter_map(Process::read));
    let (mut found, mut parents) = (Vec::new(), vec![ancestor]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |other| other.figure("PPid") == Some(parent.into())) {
            parents.push(child.id);
            found.push(child);
        }
    }
    found
}
