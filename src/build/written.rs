//! The linked files that runs write. A page publishes them, so its record guards them.
//!
//! The system does not say who wrote a file. One that changed while posts were running is taken to
//! be their work.

use super::refs::Refs;
use crate::check::record::WrittenFile;
use crate::diagnostic::{Diagnostic, Result, keep};
use crate::disk::{self, Digest, FileTime};
use crate::project::links::LinkedFile;
use crate::project::{PostSource, Project};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

/// What the runs of one build wrote.
#[derive(Default)]
pub struct Writes {
    /// Before the first run. None if no run could write a linked file.
    start: Option<FileTime>,
    /// The linked files that have changed since, as the runs left them.
    changed: HashMap<PathBuf, (FileTime, Digest)>,
    /// Those that reused runs wrote in an earlier build.
    earlier: HashSet<PathBuf>,
}

impl Writes {
    /// Looks at every file that `posts` link to, once the runs that began after `start` have ended.
    pub fn find(
        project: &Project,
        posts: &[&PostSource],
        start: Option<FileTime>,
        earlier: HashSet<PathBuf>,
    ) -> Writes {
        let mut changed = HashMap::new();
        if start.is_none() {
            return Writes::default();
        }
        for post in posts {
            for path in post.linked_urls().map(|url| project.linked_path(post.folder(), url)) {
                if let Some(time) = FileTime::of(&path)
                    && Some(time) > start
                    && path.is_file()
                    && !changed.contains_key(&path)
                    && let Ok(digest) = Digest::of_file(&path)
                {
                    changed.insert(path, (time, digest));
                }
            }
        }
        Writes { start, changed, earlier }
    }

    pub fn includes(&self, path: &Path) -> bool {
        self.earlier.contains(path) || (self.start.is_some() && FileTime::of(path) > self.start)
    }

    /// What a run that lasted from `start` to `end` may have written, from the project's `root`.
    pub fn during(
        &self,
        (start, end): (FileTime, FileTime),
        root: &Path,
    ) -> Vec<(PathBuf, Digest)> {
        let within = self.changed.iter().filter(|(_, (time, _))| (start..=end).contains(time));
        within.map(|(path, (_, digest))| (disk::relative(path, root), *digest)).collect()
    }

    /// Those of a post's linked files that its record guards. One that is in the record stays
    /// there, for a cell may write its file only when it is missing.
    pub fn guarded(
        &self,
        source: &PostSource,
        linked: &[LinkedFile],
        refs: &Refs,
        problems: &mut Vec<Diagnostic>,
    ) -> Vec<WrittenFile> {
        let mut guarded = Vec::new();
        for file in linked {
            let name =
                disk::relative(&file.on_disk, source.folder()).to_string_lossy().into_owned();
            if (self.includes(&file.on_disk) || refs.has_file(&name)) && !is_unchecked(source, file)
            {
                let read =
                    self.read(name, file).map_err(|error| error.at(source.source.place(file.span)));
                guarded.extend(keep(read, problems));
            }
        }
        guarded
    }

    fn read(&self, name: String, file: &LinkedFile) -> Result<WrittenFile> {
        let bytes = fs::read(&file.on_disk)
            .map_err(|error| Diagnostic::cannot(format!("read `{name}`"), error.kind()))?;
        // `accept` has run the posts a second time since.
        if self
            .changed
            .get(&file.on_disk)
            .is_some_and(|(_, first)| *first != Digest::of_bytes(&bytes))
        {
            let hint = "seed it or sort it; if it cannot repeat, name it in a cell with `//| record: false`";
            return Err(
                Diagnostic::error(format!("file `{name}` differs between two runs")).hint(hint)
            );
        }
        Ok(WrittenFile { name, span: file.span, bytes })
    }
}

/// Whether a cell with `record: false` names the file.
fn is_unchecked(source: &PostSource, file: &LinkedFile) -> bool {
    let name = file.on_disk.file_name().unwrap_or_default().to_string_lossy();
    let mut unchecked = source.post().cells.iter().filter(|cell| !cell.options.record);
    unchecked.any(|cell| {
        ["\"", "/"].iter().any(|before| cell.code.text.contains(&format!("{before}{name}\"")))
    })
}
