//! Zips. Whoever made one is not trusted: its paths, links and sizes are all checked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::write::{SimpleFileOptions, ZipWriter};

/// Contents by path, with `/` on every system.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Room for a `target/` or a Python environment that was zipped by mistake.
const MOST_ENTRIES: usize = 200_000;
/// The zip crate reads the whole list of entries before it says how many there are.
const LIST_LIMIT_MB: u64 = 40;

/// Only the files that are asked for are unpacked, and never to a path that the zip chooses.
pub struct Archive<R = BufReader<File>> {
    zip: ZipArchive<Rationed<R>>,
    places: BTreeMap<String, usize>,
    /// The folders that have an entry of their own, as an empty one must.
    folders: BTreeSet<String>,
    limit_mb: u64,
    unpacked: u64,
}

impl Archive {
    /// All that is read from it may come to `limit_mb` megabytes.
    pub fn open(path: &Path, limit_mb: u64) -> Result<Self> {
        Self::new(BufReader::new(File::open(path)?), limit_mb)
    }
}

impl<R: Read + Seek> Archive<R> {
    /// As `open`, for a zip that has no path, such as one inside another.
    pub fn new(reader: R, limit_mb: u64) -> Result<Self> {
        let ration = Arc::new(AtomicU64::new(LIST_LIMIT_MB << 20));
        let left = ration.clone();
        let zip = ZipArchive::new(Rationed { reader, left });
        ensure!(
            ration.swap(u64::MAX, Relaxed) > 0,
            "its list of files is longer than {LIST_LIMIT_MB} MB"
        );
        let zip = zip.context("it is not a zip, or is damaged")?;
        ensure!(
            zip.len() <= MOST_ENTRIES,
            "it holds more than {MOST_ENTRIES} files"
        );
        ensure!(!zip.has_duplicate_names(), "it holds two files of one name");
        let (mut places, mut folders) = (BTreeMap::new(), BTreeSet::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let path = tidy(&entry.name()?)?;
            if path.split('/').any(is_litter) {
                continue;
            }
            if entry.is_dir() || entry.name()?.ends_with('\\') {
                folders.insert(path + "/");
            } else {
                ensure!(!places.contains_key(&path), "it holds {path:?} twice");
                places.insert(path, index);
            }
        }
        Ok(Self {
            zip,
            places,
            folders,
            limit_mb,
            unpacked: 0,
        })
    }

    /// Its files and links in order, with `/` between folders, and without what macOS adds.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    /// The names in `folder`, which is empty or ends in `/`. So do those of the folders in it.
    pub fn names_in(&self, folder: &str) -> BTreeSet<&str> {
        let from = folder.to_owned()..;
        let files = self.places.range(from.clone()).map(|(path, _)| path);
        let files = files.map_while(|path| path.strip_prefix(folder));
        let folders = self.folders.range(from);
        let folders = folders.map_while(|path| path.strip_prefix(folder));
        (files.chain(folders))
            .filter_map(|rest| rest.split_inclusive('/').next())
            .collect()
    }

    /// The contents of one of `paths`. A link is refused.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.unpack(path, self.limit_mb, &mut bytes)?;
        Ok(bytes)
    }

    /// As `read`, into `sink`, and with a limit of its own for this one file.
    pub fn unpack(&mut self, path: &str, most_mb: u64, sink: &mut impl Write) -> Result<()> {
        let index = self.places.get(path);
        let index = *index.with_context(|| format!("it has no {path:?}"))?;
        let failed = || format!("cannot unpack {path:?}");
        let entry = self.zip.by_index(index).with_context(failed)?;
        ensure!(!entry.is_symlink(), "{path:?} is a link, not a file");
        let (stated, limit) = (entry.size(), self.limit_mb);
        ensure!(
            stated <= (limit << 20) - self.unpacked,
            "with {path:?}, it unpacks to more than {limit} MB"
        );
        ensure!(stated <= most_mb << 20, "it is larger than {most_mb} MB");
        self.unpacked += stated;
        let size = io::copy(&mut entry.take(stated + 1), sink).with_context(failed)?;
        ensure!(
            size == stated,
            "{path:?} is not the size that the zip states"
        );
        Ok(())
    }
}

/// A reader that ends once so many bytes have been read, from whatever places.
struct Rationed<R> {
    reader: R,
    left: Arc<AtomicU64>,
}

impl<R: Read> Read for Rationed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.reader)
            .take(self.left.load(Relaxed))
            .read(buffer)?;
        self.left.fetch_sub(count as u64, Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for Rationed<R> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.reader.seek(place)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader.stream_position()
    }
}

/// One spelling for each path: some Windows tools write `\`, and macOS decomposes accents.
fn tidy(name: &str) -> Result<String> {
    let parts = name.split(['/', '\\']);
    let parts = Vec::from_iter(parts.filter(|part| !["", "."].contains(part)));
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    ensure!(
        !(name.starts_with(['/', '\\']) || has_drive || parts.contains(&"..")),
        "its path {name:?} leads outside it"
    );
    Ok(parts.join("/").nfc().collect())
}

fn is_litter(name: &str) -> bool {
    ["", "__MACOSX", ".DS_Store"].contains(&name) || name.starts_with("._")
}

/// A zip of these files. It holds no times, so the same files give the same bytes. A script is executable.
pub fn pack(files: &Files) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (path, bytes) in files {
        let mode = if bytes.starts_with(b"#!/") {
            0o755
        } else {
            0o644
        };
        zip.start_file(path, options.unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zip_of(paths: &[&str], size: usize) -> Vec<u8> {
        let files = paths.iter().map(|path| (path.to_string(), vec![7; size]));
        pack(&files.collect()).unwrap()
    }

    fn open(zip: Vec<u8>) -> Result<Archive<Cursor<Vec<u8>>>> {
        Archive::new(Cursor::new(zip), 1)
    }

    #[test]
    fn paths_have_one_spelling_whichever_system_wrote_them() {
        let paths = [
            r"a\b.rs",
            "./e\u{301}.rs",
            "__MACOSX/a/._b.rs",
            "a/.DS_Store",
        ];
        let mut archive = open(zip_of(&paths, 2)).unwrap();
        assert_eq!(Vec::from_iter(archive.paths()), ["a/b.rs", "é.rs"]);
        assert_eq!(archive.read("a/b.rs").unwrap(), [7, 7]);
        assert!(open(zip_of(&["a/b", r"a\b"], 1)).is_err());
    }

    #[test]
    fn a_path_that_leads_outside_is_refused() {
        for path in [
            "../a",
            "a/../../b",
            r"a\..\..\b",
            "/a",
            r"\a",
            "C:/a",
            "C:a",
        ] {
            let error = open(zip_of(&[path], 1)).err().unwrap().to_string();
            assert!(error.contains("leads outside"), "{path}: {error}");
        }
    }

    #[test]
    fn two_files_of_exactly_one_name_are_refused() {
        let mut zip = zip_of(&["first", "other"], 1);
        while let Some(at) = zip.windows(5).position(|bytes| bytes == b"other") {
            zip[at..at + 5].copy_from_slice(b"first");
        }
        assert!(open(zip).err().unwrap().to_string().contains("one name"));
    }

    #[test]
    fn a_list_of_files_is_not_read_past_its_limit() {
        let names = (0..700).map(|number| format!("{number:060000}"));
        let zip = pack(&names.map(|name| (name, Vec::new())).collect()).unwrap();
        assert!(open(zip).err().unwrap().to_string().contains("40 MB"));
    }

    #[test]
    fn a_link_is_not_read() {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.add_symlink("a", "b", SimpleFileOptions::default())
            .unwrap();
        let mut archive = open(zip.finish().unwrap().into_inner()).unwrap();
        assert!(archive.read("a").unwrap_err().to_string().contains("link"));
    }

    #[test]
    fn the_limit_counts_all_that_is_read() {
        let mut archive = open(zip_of(&["a", "b"], 600_000)).unwrap();
        assert_eq!(archive.read("a").unwrap().len(), 600_000);
        assert!(archive.read("b").unwrap_err().to_string().contains("1 MB"));
    }

    #[test]
    fn a_file_larger_than_its_stated_size_is_refused() {
        let mut zip = zip_of(&["a"], 3_000_000);
        for at in 0..zip.len() - 4 {
            if zip[at..at + 4] == 3_000_000_u32.to_le_bytes() {
                zip[at..at + 4].copy_from_slice(&10_u32.to_le_bytes());
            }
        }
        assert!(open(zip).unwrap().read("a").is_err());
    }
}
