//! What a build says of the records as a whole: the drift report, and what is not yet recorded.

use super::catalog::Listed;
use super::pipeline::Build;
use super::refs::Refs;
use super::work::Outcome;
use super::{Goal, Report, running};
use crate::diagnostic::{Diagnostic, Level, counted};
use crate::disk::{self, Digest};
use crate::render::drift::{self, Drifted};
use crate::run::{Program, cannot_cache};
use std::collections::BTreeMap;
use std::fs;

/// Each drifted post's part of the report, by slug, under the digest of what it was found in.
type Parts = BTreeMap<String, (Digest, Drifted)>;

const POSTS_NAMED: usize = 5;

impl Build<'_> {
    /// The report covers the whole project, so it keeps what earlier commands found in the posts
    /// that this one did not judge, for as long as that is known to hold.
    pub(super) fn report_drift(&self, outcomes: &mut [Outcome], report: &mut Report) {
        let (path, store) = (self.project.drift_report(), self.project.cache().join("drift-parts"));
        let mut parts: Parts = disk::load(&store).unwrap_or_default();
        let is_accept = matches!(self.plan.goal, Goal::Accept { .. });
        let refused = |slug: &str| {
            is_accept && outcomes.iter().any(|one| one.listed.slug == slug && one.report.failed())
        };
        parts.retain(|slug, (key, _)| {
            (!self.project.covers(slug, self.plan.shard) || refused(slug))
                && self.catalog.get(slug).is_some_and(|listed| self.drift_key(listed) == *key)
        });
        let earlier = parts.len();
        for outcome in outcomes {
            if let Some(drifted) = outcome.drifted.take() {
                parts
                    .insert(outcome.listed.slug.clone(), (self.drift_key(outcome.listed), drifted));
            }
        }
        if parts.is_empty() {
            let _ = (fs::remove_file(path), fs::remove_file(store));
            return;
        }
        disk::save(&store, &parts);
        let posts: Vec<_> = parts.values().map(|(_, drifted)| drifted).collect();
        let Some(html) = report.keep(drift::report(&self.theme, &posts)) else { return };
        let written = disk::replace(&path, html.as_bytes()).map_err(|error| cannot_cache(&error));
        if report.keep(written).is_some() && parts.len() > earlier {
            report.drift_report = Some(path);
        }
    }

    /// A digest of a post's code, inputs and record, which no rewording changes.
    fn drift_key(&self, listed: &Listed) -> Digest {
        let post = &listed.parsed(self.settings).0;
        let inputs = running::inputs(post, listed.folder()).ok();
        let refs = Refs::read(self.project, &listed.slug).digest();
        Digest::of(&(env!("DOCBUILD_BUILD"), Program::fingerprint(post), inputs, refs))
    }

    pub(super) fn notice_unrecorded(&self, outcomes: &[Outcome], report: &mut Report) {
        let new = |outcome: &Outcome| outcome.page.as_ref().map_or(0, |page| page.unrecorded);
        let posts: Vec<_> = outcomes
            .iter()
            .filter(|outcome| new(outcome) > 0 && !outcome.listed.outline.draft)
            .collect();
        let outputs = counted(posts.iter().map(|outcome| new(outcome)).sum(), "new output");
        let mut notice =
            Diagnostic::error(format!("{outputs} not in a record yet")).level(Level::Notice);
        let mut path = &self.project.chosen;
        match posts[..] {
            [] => return,
            [only] => {
                (notice, path) = (notice.in_file(&only.listed.source.name), &only.listed.path)
            }
            _ => {
                for outcome in posts.iter().take(POSTS_NAMED) {
                    notice =
                        notice.note(format!("{} in {}", new(outcome), outcome.listed.source.name));
                }
                if posts.len() > POSTS_NAMED {
                    notice = notice.note(format!(
                        "and more in {}",
                        counted(posts.len() - POSTS_NAMED, "other post")
                    ));
                }
            }
        }
        let command = format!("docbuild accept {}", self.project.typed(path));
        report.problems.push(notice.hint(format!("run `{command}` to guard against drift")));
    }
}
