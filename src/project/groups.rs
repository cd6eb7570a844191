//! Tags and channels, each of which has a page that lists its posts.

use crate::disk::{Digest, folded};
use crate::document::url::encode;
use crate::post::{FrontMatter, slugify};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// A tag or a channel.
#[derive(Clone, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub url: String,
    pub path: String,
}

impl Group {
    pub fn tags(front: &FrontMatter) -> Vec<Group> {
        let mut seen = HashSet::new();
        front
            .tags
            .iter()
            .map(|tag| Group::new("tags", tag))
            .filter(|tag| seen.insert(tag.path.clone()))
            .collect()
    }

    pub fn channel(front: &FrontMatter) -> Option<Group> {
        front.channel.as_ref().map(|channel| Group::new("channels", channel))
    }

    /// Names that differ only in case, or in spaces and hyphens, are one group.
    fn new(folder: &str, name: &str) -> Group {
        let name_folded = folded(name);
        let slug: String = slugify(&name_folded).chars().take(50).collect();
        // `C`, `C++` and `C#` are three.
        let is_faithful = slug == name_folded.replace(' ', "-");
        let mark = if is_faithful {
            String::new()
        } else {
            format!("-{:.6}", Digest::of(&name_folded).to_string())
        };
        let path = format!("{folder}/{}.html", format!("{slug}{mark}").trim_start_matches('-'));
        Group { name: name.to_string(), url: encode(&path), path }
    }
}
