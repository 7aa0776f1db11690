//! Keeps unpublished files out of the site. mdBook copies whole directories into it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::address::GENERATED;
use super::{publish, search};
use crate::contents::{Selection, describe_omitted_files};
use crate::course::Course;
use crate::files::LITTER;

/// The directories that mdBook copies, and the prefix of their files in the site.
const COPIED_DIRECTORIES: [(&str, &str); 2] = [("book/src", ""), ("book/theme/fonts", "fonts/")];

/// The path in the course of each unpublished file that mdBook would copy, by its name in the site.
pub struct UnpublishedAssets(pub BTreeMap<String, String>);

impl UnpublishedAssets {
    pub fn find(course: &Course) -> Result<Self> {
        let selection = Selection::compute(&course.root, &course.settings)?;
        let published = BTreeSet::from_iter(selection.published.values());
        let mut assets = BTreeMap::new();
        for (directory, prefix) in COPIED_DIRECTORIES {
            for name in publish::list_files(&course.root.join(directory))? {
                let path = format!("{directory}/{name}");
                let is_generated =
                    name == search::INDEX || name.starts_with(&format!("{GENERATED}/"));
                if !(is_generated
                    || name.ends_with(".md")
                    || published.contains(&course.root.join(&path)))
                {
                    assets.insert(format!("{prefix}{name}"), path);
                }
            }
        }
        Ok(Self(assets))
    }

    /// A notice that lists the files, or an empty string if the user made none of them.
    pub fn describe(&self) -> String {
        let is_metadata = |path: &&String| LITTER.iter().any(|name| path.ends_with(name));
        describe_omitted_files(self.0.values().filter(|path| !is_metadata(path)))
    }
}
