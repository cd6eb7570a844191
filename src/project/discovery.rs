//! Which files are posts, and which only look like one.

use super::layout::{METADATA, PostFile, Project, QUARTO, is_notebook, is_post, looks_like_post};
use crate::diagnostic::{Diagnostic, Result, near_miss};
use crate::disk;
use crate::disk::folders::{GENERATED, SUPPORTING};
use std::io;
use std::path::Path;

/// What is wrong with a file, and what to do.
type Refusal = (&'static str, &'static str);

impl Project {
    /// Every post of the project, by slug, and every file that could be taken for one.
    /// It is an error if the command's path has none.
    pub fn post_files(&self) -> Result<Vec<PostFile>> {
        let walk = walkdir::WalkDir::new(&self.posts).follow_links(true).into_iter();
        let mut files = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !self.skips(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    files.extend(self.post_file(entry.path(), entry.file_type().is_file()))
                }
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let path = error.path().unwrap_or(&self.posts).to_path_buf();
                    if self.skips(&path) && path != self.posts {
                        continue;
                    }
                    // A folder that cannot be listed may hold posts, whose pages must not go away.
                    if path.is_dir() {
                        let action = format!("list `{}`", self.name(&path));
                        return Err(Diagnostic::cannot(action, io::Error::from(error).kind()));
                    }
                    files.extend(self.dangling_link(&path));
                }
            }
        }
        if !files.iter().any(|file| self.covers(&file.slug, None)) {
            let error =
                Diagnostic::error(format!("there are no posts at {}", self.typed(&self.chosen)));
            return Err(error.hint(format!(
                "a post is a `.md` or `.qmd` file under {}, with no `_` or `.` at the start of its \
                 name or its folder's; `docbuild new TITLE` starts one",
                self.typed(&self.posts)
            )));
        }
        files.sort_by(|a, b| (&a.slug, &a.path).cmp(&(&b.slug, &b.path)));
        Ok(files)
    }

    fn skips(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // This matters when the posts stand in the root itself.
        let is_special = GENERATED.contains(&&*name) || SUPPORTING.contains(&&*name);
        // `~$` starts the name of a word processor's lock file.
        name.starts_with('.')
            || name.starts_with("~$")
            || (name.starts_with('_') && !is_misnamed_settings(path))
            || (path.parent() == Some(&self.root) && is_special)
    }

    fn post_file(&self, path: &Path, is_regular: bool) -> Option<PostFile> {
        let is_like_backup = |part: &Path| {
            part.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~"))
        };
        let refusal = if is_misnamed_settings(path) {
            Some(("docbuild would not read this file", "name it `_metadata.yml` or `_quarto.yml`"))
        } else if !looks_like_post(path) {
            return None;
        } else if is_notebook(path) {
            let hint = "port it to a `.md` file, link to it from a post as a download, \
                        or start its name with `_`";
            Some(("docbuild cannot run this notebook", hint))
        } else if !is_post(path) {
            let hint = "end its name with `.md`, or start it with `_` if it is no post";
            Some(("this looks like a post, but a post's name ends with `.md` or `.qmd`", hint))
        } else if !is_regular {
            Some(("this has the name of a post, but is no file", "delete or rename it"))
        } else if path.ancestors().take_while(|part| *part != self.posts).any(is_like_backup) {
            let hint = "take the `~` out of its path, or change it to `_` if this is no post";
            Some(("this may be a post or a backup", hint))
        } else {
            None
        };
        Some(self.found(path, refusal))
    }

    /// One whose name has no ending may have led to a folder of posts.
    fn dangling_link(&self, path: &Path) -> Option<PostFile> {
        let name = path.file_name()?.to_string_lossy();
        let may_be_folder = path.extension().is_none() && !name.ends_with(['~', '#']);
        if !path.is_symlink() || !(may_be_folder || looks_like_post(path)) {
            return None;
        }
        let hint = "mend it, delete it, or start its name with `_`";
        Some(self.found(path, Some(("this link leads nowhere, and may have led to a post", hint))))
    }

    /// What is no post keeps its ending in its slug, so that it takes no post's.
    fn found(&self, path: &Path, refusal: Option<Refusal>) -> PostFile {
        let stem = if is_post(path) { path.with_extension("") } else { path.to_path_buf() };
        let error = |(message, hint): Refusal| {
            Diagnostic::error(message).in_file(&self.name(path)).hint(hint)
        };
        PostFile {
            slug: disk::relative(&stem, &self.posts).to_string_lossy().into_owned(),
            path: path.to_path_buf(),
            blocking_error: refusal.map(error),
        }
    }
}

/// Such as `_Metadata.yml` or `_metdata.yaml`, whose `draft: true` would be lost.
fn is_misnamed_settings(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some((stem, ending)) = name.split_once('.') else { return false };
    let is_yaml = ["yml", "yaml"].contains(&ending);
    if !stem.starts_with('_') || (is_yaml && [METADATA, QUARTO].contains(&stem)) {
        return false;
    }
    ["yml", "yaml", "yml.txt", "yaml.txt"].contains(&ending.to_lowercase().as_str())
        && near_miss(stem, [METADATA, QUARTO]).is_some()
}
