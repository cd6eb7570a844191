//! A post's files in `refs/`.

use crate::check::record::{Kind, Record, Unreadable};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::disk::Digest;
use crate::project::Project;
use std::sync::OnceLock;

pub struct Refs {
    outputs: Result<Source>,
    record_text: Result<Option<Source>>,
    record: OnceLock<std::result::Result<Option<Record>, Unreadable>>,
}

impl Refs {
    pub fn read(project: &Project, slug: &str) -> Refs {
        let path = project.reference(slug, "out");
        let or_empty =
            |found: Option<Source>| found.unwrap_or_else(|| Source::new(&project.name(&path), ""));
        Refs {
            outputs: project.read(&path).map(or_empty),
            record_text: project.read(&project.reference(slug, "record")),
            record: OnceLock::new(),
        }
    }

    pub fn digest(&self) -> Digest {
        let digest = |source: &Source| Digest::of_bytes(source.text.as_bytes());
        let record = self.record_text.as_ref().ok().map(|text| text.as_ref().map(digest));
        Digest::of(&(self.outputs.as_ref().ok().map(digest), record))
    }

    /// The reference outputs, which are empty if there is no such file.
    pub fn outputs(&self) -> Result<&Source> {
        self.outputs.as_ref().map_err(Diagnostic::clone)
    }

    pub fn record(&self) -> std::result::Result<Option<&Record>, &Unreadable> {
        let parse = || match &self.record_text {
            Ok(text) => text.as_ref().map(Record::parse).transpose(),
            Err(problem) => Err(Unreadable { problem: problem.clone(), newer: false }),
        };
        self.record.get_or_init(parse).as_ref().map(Option::as_ref)
    }

    /// Whether the record guards the file at this path from the post's folder.
    pub fn has_file(&self, name: &str) -> bool {
        let Ok(Some(record)) = self.record() else { return false };
        record.entries.iter().any(|entry| entry.kind == Kind::File && entry.name == name)
    }
}
