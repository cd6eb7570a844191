//! Writing a post's record.

use super::pipeline::Build;
use super::running::{self, Runnable};
use super::work::{Outcome, Work};
use crate::check::record::{self, Record, Size, Unreadable, Verdict};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::disk;
use crate::run::Transcript;

impl Build<'_> {
    pub(super) fn accept<'a>(
        &self,
        mut work: Work<'a>,
        runnable: Option<&Runnable>,
    ) -> Outcome<'a> {
        let changes = self.record(&mut work, runnable);
        work.changes = work.keep(changes).unwrap_or_default();
        self.conclude(work)
    }

    /// Writes the record unless the post has a problem, and says what changed.
    fn record(&self, work: &mut Work, runnable: Option<&Runnable>) -> Result<Vec<(Size, String)>> {
        let (listed, post) = (work.listed, &work.listed.parsed(self.settings).0);
        let inputs = running::inputs(post, listed.folder())?;
        let run = || match runnable {
            Some(runnable) => runnable.transcribe(self.plan.timed),
            None => Ok(Transcript::blank(post)),
        };
        let mut transcript = run()?;
        self.judge(work, post, &mut transcript);
        if !work.problems.is_empty() {
            return Ok(Vec::new());
        }
        let published = record::published(post, &transcript, &[]);
        let origin = runnable.map(|runnable| runnable.origin(&inputs)).unwrap_or_default();
        let new = Record::new(origin, &published);

        let again = run()?;
        work.problems.extend(again.problems().cloned());
        let second = record::published(post, &again, &[]);
        work.problems.extend(Verdict::of(&new, &second, true).unrepeated_errors(&listed.source));
        if !work.problems.is_empty() {
            return Ok(Vec::new());
        }

        let path = self.project.reference(&listed.slug, "record");
        let name = self.project.name(&path);
        let said = |what: String| vec![(Size::NEW, format!("{name}: {what}"))];
        let changes = match work.refs.record() {
            Err(Unreadable { problem, newer: true }) => return Err(problem),
            Err(_) => said("replaced a damaged or conflicted record".into()),
            Ok(None) if new.entries.is_empty() => return Ok(Vec::new()),
            Ok(None) => said(format!("a new record of {}", counted(new.outputs(), "output"))),
            Ok(Some(old)) => Verdict::of(&old, &published, true).accepted(&listed.source),
        };
        // New tools or code alone leave the file as it is, so that branches do not conflict in it.
        if changes.is_empty() {
            return Ok(changes);
        }
        disk::replace(&path, new.to_string().as_bytes())
            .map_err(|error| Diagnostic::cannot(format!("write {name}"), error.kind()))?;
        Ok(changes)
    }
}
