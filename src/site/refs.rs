//! A post's files in `refs/`, and the judgement of a run by them.

use super::Project;
use super::catalog::Listed;
use crate::check::References;
use crate::check::record::{self, Origin, Record, Summary, Unreadable, Verdict};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::disk::Digest;
use crate::post::{Post, Role};
use crate::render::drift::Drifted;
use crate::run::Transcript;

pub struct Refs {
    outputs: Result<Option<Source>>,
    record: Result<Option<Source>>,
}

/// How a run compares with its record.
#[derive(Default)]
pub struct Comparison {
    pub recorded: usize,
    pub unrecorded: usize,
    pub drifted: Option<Drifted>,
    pub drift: Vec<Summary>,
    pub problems: Vec<Diagnostic>,
}

impl Refs {
    pub fn read(project: &Project, slug: &str) -> Refs {
        let read = |ending| project.read(&project.reference(slug, ending));
        Refs { outputs: read("out"), record: read("record") }
    }

    pub fn digest(&self) -> Digest {
        let digest = |file: &Result<Option<Source>>| {
            file.as_ref().ok().map(|source| {
                source.as_ref().map(|source| Digest::of_bytes(source.text.as_bytes()))
            })
        };
        Digest::of(&(digest(&self.outputs), digest(&self.record)))
    }

    pub fn record(&self) -> std::result::Result<Option<Record>, Unreadable> {
        let source = self
            .record
            .as_ref()
            .map_err(|problem| Unreadable { problem: problem.clone(), newer: false })?;
        source.as_ref().map(Record::parse).transpose()
    }

    /// Adds each failed `assert_ref!` to the transcript, and counts the reference values.
    pub fn judge(
        &self,
        project: &Project,
        listed: &Listed,
        post: &Post,
        transcript: &mut Transcript,
    ) -> Result<usize> {
        let absent = Source::new(&project.name(&project.reference(&listed.slug, "out")), "");
        let source = self.outputs.as_ref().map_err(Diagnostic::clone)?.as_ref().unwrap_or(&absent);
        let tests = post
            .cells
            .iter()
            .map(|cell| if let Role::Test(name) = &cell.role { Some(name.as_str()) } else { None });
        Ok(References::parse(source).judge(transcript, &listed.source, &tests.collect::<Vec<_>>()))
    }

    /// With `strict`, each output that the record lacks is an error.
    pub fn compare(
        &self,
        project: &Project,
        listed: &Listed,
        post: &Post,
        transcript: &Transcript,
        origin: &Origin,
        strict: bool,
    ) -> Comparison {
        let stored = match self.record() {
            Ok(stored) => stored,
            Err(Unreadable { problem, .. }) => {
                return Comparison { problems: vec![problem], ..Comparison::default() };
            }
        };
        let (has_record, record) = (stored.is_some(), stored.unwrap_or_default());
        let published = record::published(post, transcript, &[]);
        let ran_through = transcript.finished && transcript.problems().next().is_none();
        let (verdict, source) = (Verdict::of(&record, &published, ran_through), &listed.source);
        let command = || format!("docbuild accept {}", project.typed(&listed.path));
        let (recorded, unrecorded) = (verdict.recorded(), verdict.unrecorded());
        let mut comparison = Comparison { recorded, unrecorded, ..Comparison::default() };
        if !verdict.drift.is_empty() {
            let causes = record::causes(&record, post, origin);
            let first = if ran_through { "" } else { "mend the post's failures first; then, " };
            let advice = format!("{first}if this is intended, run `{}`", command());
            let failures = transcript.problems().map(|failure| failure.message.clone()).collect();
            comparison.problems = verdict.drift_errors(source, &causes, &advice);
            comparison.drift = verdict.drift.iter().map(|change| change.summary(source)).collect();
            let remarks = [failures, causes, vec![advice]].concat();
            comparison.drifted = Some(Drifted::new(source, &verdict.drift, &remarks));
        }
        if strict && ran_through && unrecorded > 0 {
            let hint = format!("run `{}`, and commit the record", command());
            let errors = verdict.unrecorded_errors(source, has_record).into_iter();
            comparison.problems.extend(errors.map(|error| error.hint(&hint)));
        }
        comparison
    }
}
