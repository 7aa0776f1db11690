//! Small helpers for reading and writing words.

use std::fmt::Display;

use regex::Regex;

/// A regular expression that is written in the source.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Such as "1 day" or "2 days".
pub fn counted(count: impl Display, noun: &str) -> String {
    match count.to_string().as_str() {
        "1" => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// Whether `word` is in a list of words separated by spaces.
pub fn among(words: &str, word: &str) -> bool {
    words.contains(word) && words.split_whitespace().any(|listed| listed == word)
}

/// Enough of `text` to find it by, on one line.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let line = Vec::from_iter(text.split_whitespace().take(LONGEST)).join(" ");
    match line.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
