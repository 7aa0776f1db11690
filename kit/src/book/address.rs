//! Where things are in the site.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// Marks an address that starts from the top of the site. Pages are written with relative ones.
pub const TOP: &str = "site:";

pub const GENERATED: &str = "generated";
const LISTINGS: &str = "source";

/// The address of a path in the site.
pub fn address(path: &str) -> String {
    const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%').add(b'?').add(b':');
    format!("{TOP}{}", utf8_percent_encode(path, RESERVED))
}

/// The parts of a path in the site, if it leads to a lesson or to one of the pages of `book/src`.
pub fn chapter_and_id(path: &str) -> Option<(&str, &str)> {
    let (file, id) = path.split_once('#').unwrap_or((path, ""));
    let folder = file.split_once('/').map(|(folder, _)| folder);
    let page = file.strip_suffix(".html")?;
    (!matches!(folder, Some(LISTINGS | GENERATED))).then_some((page, id))
}

/// The page that shows a source file. mdBook would rewrite a link with `.md` anywhere in it.
pub fn source_page(path: &str) -> String {
    format!("{LISTINGS}/{}", path.replace('.', "-"))
}
