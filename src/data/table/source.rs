//! From a file's bytes to its text, a piece at a time, so that the whole file is never in memory.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use memchr::{memchr, memchr_iter};

use crate::{Error, Result};

/// The largest file that [`Table::read`](super::Table::read) accepts: 1 GB.
pub const MAX_FILE_BYTES: u64 = 1_000_000_000;

/// A piece of this size stays in the cache while it is split.
const PIECE_BYTES: u64 = 1 << 18;

/// However wide the table, a piece holds many rows, and the first enough to judge the layout by.
const PIECE_LINES: usize = 256;

/// Whole lines, each of which ends in `\n`.
#[derive(Default)]
pub(super) struct Piece {
    pub text: String,
    pub lines_above: usize,
}

pub(super) struct Source<'a> {
    reader: &'a mut dyn Read,
    path: &'a Path,
    decoder: Decoder,
    bytes: Vec<u8>,
    bytes_read: u64,
    /// The start of the next piece, or `None` after the last.
    next: Option<Piece>,
}

impl<'a> Source<'a> {
    /// `path` names the reader in messages.
    pub fn new(reader: &'a mut dyn Read, path: &'a Path) -> Self {
        Self {
            reader,
            path,
            decoder: UTF_8.new_decoder(),
            bytes: Vec::new(),
            bytes_read: 0,
            next: Some(Piece::default()),
        }
    }

    pub fn piece(&mut self) -> Result<Option<Piece>> {
        let Some(mut piece) = self.next.take() else {
            return Ok(None);
        };
        let (mut lines, mut has_more) = (0, true);
        while has_more && lines < PIECE_LINES {
            let from = piece.text.len();
            has_more = self.extend(&mut piece)?;
            lines += line_ends(&piece.text[from..]);
        }
        let cut = piece.text.rfind('\n').filter(|_| has_more);
        let rest = cut.map(|cut| piece.text.split_off(cut + 1));
        piece.text = with_plain_line_ends(piece.text);
        if !piece.text.ends_with('\n') {
            piece.text.push('\n');
        }
        self.next = rest.map(|text| Piece {
            text,
            lines_above: piece.lines_above + line_ends(&piece.text),
        });
        Ok(Some(piece))
    }

    /// Adds more of the text to `piece`, and returns whether any is left.
    fn extend(&mut self, piece: &mut Piece) -> Result<bool> {
        let failed = |cause: String| Error::file("read", self.path, cause);
        self.bytes.clear();
        let read = self.reader.take(PIECE_BYTES).read_to_end(&mut self.bytes);
        let count = read.map_err(|cause| failed(cause.to_string()))?;
        self.bytes_read += count as u64;
        check_size(self.path, self.bytes_read)?;

        let is_last = (count as u64) < PIECE_BYTES;
        let (decoder, text) = (&mut self.decoder, &mut piece.text);
        let room = decoder.max_utf8_buffer_length_without_replacement(count);
        text.reserve(room.expect("a piece is small"));
        let (result, _) = decoder.decode_to_string_without_replacement(&self.bytes, text, is_last);
        if result != DecoderResult::InputEmpty {
            let line = piece.lines_above + line_ends(&with_plain_line_ends(text.clone())) + 1;
            return Err(failed(format!(
                "line {line} is not UTF-8 text; save the file as \"CSV UTF-8\""
            )));
        }
        Ok(!is_last)
    }
}

pub(super) fn check_size(path: &Path, bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES {
        return Err(Error::TooLarge(format!(
            "{} is larger than the limit of 1 GB; keep only the rows and columns that you need",
            path.display()
        )));
    }
    Ok(())
}

fn line_ends(text: &str) -> usize {
    memchr_iter(b'\n', text.as_bytes()).count()
}

fn with_plain_line_ends(text: String) -> String {
    if memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    let (mut plain, mut from) = (String::with_capacity(text.len()), 0);
    for at in memchr_iter(b'\r', text.as_bytes()) {
        plain.push_str(&text[from..at]);
        from = at + 1;
        if !text[from..].starts_with('\n') {
            plain.push('\n');
        }
    }
    plain + &text[from..]
}
