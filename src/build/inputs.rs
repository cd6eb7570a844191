//! The files that a post's `inputs:` names.

use super::written;
use crate::diagnostic::{Diagnostic, Result};
use crate::disk::{self, Digest, FileFingerprint};
use crate::project::PostSource;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// By their path from the post's folder.
pub type Inputs = BTreeMap<PathBuf, Digest>;

/// None if the post makes no promise about what it reads.
pub fn read(source: &PostSource) -> Result<Option<Inputs>> {
    let Some((patterns, place)) = &source.post().front.inputs else { return Ok(None) };
    let folder = source.folder();
    let error = |message: String| Diagnostic::error(message).at(place.clone());
    let mut inputs = Inputs::new();
    for pattern in patterns {
        let whole = match folder.join(pattern) {
            literal if literal.exists() => glob::Pattern::escape(&literal.to_string_lossy()).into(),
            _ => Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern),
        };
        // To the glob crate a last `**` means folders only.
        let whole = if whole.ends_with("**") { whole.with_file_name("") } else { whole };
        let matches = glob::glob(&whole.to_string_lossy())
            .map_err(|why| error(format!("cannot read the pattern `{pattern}`: {}", why.msg)))?;
        let walk = |path| walkdir::WalkDir::new(path).follow_links(true).into_iter().flatten();
        let files: Vec<_> =
            matches.flatten().flat_map(walk).filter(|entry| entry.file_type().is_file()).collect();
        if files.is_empty() {
            return Err(error(format!("the input `{pattern}` matches no file"))
                .hint("a pattern starts at the post's folder"));
        }
        for file in files {
            let name = disk::relative(&disk::normalized(file.path()), folder);
            let digest = Digest::of_file(file.path()).map_err(|why| {
                error(format!("cannot read `{}`: {}", name.display(), why.kind()))
            })?;
            inputs.insert(name, digest);
        }
    }
    Ok(Some(inputs))
}

/// Changes with each write to one of the `inputs`, even one that is undone. A run that saw such a
/// write may have read anything. The files that the post plainly writes itself are left out.
pub fn stamp(source: &PostSource, inputs: Option<&Inputs>) -> Digest {
    let names = inputs.into_iter().flat_map(Inputs::keys);
    let files = names.map(|name| disk::normalized(&source.folder().join(name)));
    let others = files.filter(|file| !written::is_written_by(source, file));
    Digest::of(&Vec::from_iter(others.map(|file| FileFingerprint::of_metadata(&file))))
}
