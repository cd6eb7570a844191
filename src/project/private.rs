//! The files that no link may publish.

use super::Project;
use super::layout::{is_notebook, looks_like_post};
use crate::disk;
use crate::disk::folders::SITE;
use crate::post::{FrontMatter, Problems};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// The same for every path to one file, be it by a symbolic link, a hard link or another case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(path: &Path) -> Option<FileId> {
        path.metadata().ok().map(|file| FileId { device: file.dev(), inode: file.ino() })
    }
}

/// Why the file at `path` in the project is never published, if it is not.
pub fn reason(project: &Project, path: &Path) -> Option<&'static str> {
    let real = path.canonicalize().ok()?;
    // `posts/` may be a link, to a folder of any name.
    let within_posts = project
        .posts
        .canonicalize()
        .ok()
        .and_then(|posts| Some(project.posts.join(real.strip_prefix(posts).ok()?)));
    for path in [path, within_posts.as_deref().unwrap_or(&real)] {
        let within = path.strip_prefix(&project.root).unwrap_or(path);
        if within.starts_with(SITE) {
            return Some("is in `site/`");
        }
        if within.ancestors().any(|part| disk::is_hidden(part) && !part.ends_with(".github")) {
            return Some("is hidden");
        }
        if !looks_like_post(path) {
            continue;
        }
        let is_set_aside = within.iter().any(|name| name.as_encoded_bytes().starts_with(b"_"));
        if is_set_aside && !is_notebook(path) {
            return Some("has a `_` at the start of its name or its folder's");
        }
        if says_draft(project, path) {
            return Some("is a draft");
        }
    }
    None
}

fn says_draft(project: &Project, path: &Path) -> bool {
    let Ok(source) = project.read_post(path) else { return false };
    FrontMatter::parse(&FrontMatter::default(), &mut Problems::new(&source)).0.draft
}
