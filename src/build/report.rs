//! What a command found.

use super::exported::Export;
use crate::check::Test;
use crate::check::record::Summary;
use crate::diagnostic::{Diagnostic, Level};
use crate::project::PostSource;
use crate::site::LoosePage;
use serde::Serialize;
use std::cmp::Reverse;
use std::path::PathBuf;

#[derive(Default, Serialize)]
pub struct Report {
    pub posts: Vec<PostReport>,
    /// Those of no one post.
    pub problems: Vec<Diagnostic>,
    /// What the command changed in `refs/`, a line each.
    pub changes: Vec<String>,
    pub drift_report: Option<PathBuf>,
    /// The files that the posts are known to depend on.
    #[serde(skip)]
    pub watched: Vec<PathBuf>,
    /// The page of a trial.
    #[serde(skip)]
    pub trial: Option<LoosePage>,
    #[serde(skip)]
    pub export: Option<Export>,
    /// A first pass of `serve` has left work undone, or done it unoptimised.
    #[serde(skip)]
    pub needs_full_pass: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct PostReport {
    pub slug: String,
    pub file: String,
    pub tests: Vec<Test>,
    pub problems: Vec<Diagnostic>,
    /// The largest first, which is the order of its problems of drift too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub drift: Vec<Summary>,
}

impl Report {
    /// Every problem, once, though several posts may share it. Drift comes first, by its size.
    pub fn all_problems(&self) -> Vec<&Diagnostic> {
        let is_drift = |problem: &&Diagnostic| problem.level == Level::Drift;
        let drift = self.posts.iter();
        let mut drift: Vec<_> =
            drift.flat_map(|post| post.problems.iter().filter(is_drift).zip(&post.drift)).collect();
        drift.sort_by_key(|(_, change)| Reverse(change.size));
        let others = self.posts.iter().flat_map(|post| &post.problems).chain(&self.problems);
        let others = others.filter(|problem| !is_drift(problem));
        let all = drift.into_iter().map(|(problem, _)| problem).chain(others);
        let mut seen = std::collections::HashSet::new();
        all.filter(|problem| {
            seen.insert((
                &problem.message,
                &problem.notes,
                problem.places.first().map(|place| (&place.file, place.line, place.column)),
            ))
        })
        .collect()
    }

    /// For the end of a long list of drift, whose start has scrolled away.
    pub fn largest_move(&self) -> Option<String> {
        let all = || self.posts.iter().flat_map(|post| &post.drift);
        let (post, count) = (self.posts.first()?, all().count());
        if count < 2 {
            return None;
        }
        let rounding = all().filter(|change| change.size.is_rounding()).count();
        let largest = post.drift.first()?.in_one_line(&post.file);
        let apart =
            if rounding > 0 { format!(", {rounding} by rounding only") } else { String::new() };
        Some(format!("{count} outputs drifted{apart}; the largest move:\n  {largest}"))
    }

    pub fn failed(&self) -> bool {
        self.posts.iter().any(PostReport::failed) || self.problems.iter().any(Diagnostic::fails)
    }
}

impl PostReport {
    /// Puts the problems in the order of the post's lines, with its drift after them.
    pub(super) fn new(
        source: &PostSource,
        tests: Vec<Test>,
        mut problems: Vec<Diagnostic>,
        drift: Vec<Summary>,
    ) -> Self {
        let file = source.source.name.clone();
        problems.extend(source.notices());
        problems.sort_by_key(|problem| match problem.places.first() {
            _ if problem.level == Level::Drift => (usize::MAX, 1),
            Some(place) if place.file == file && place.line > 0 => (place.line, place.column),
            _ => (usize::MAX, 0),
        });
        PostReport { slug: source.slug.clone(), file, tests, problems, drift }
    }

    pub fn failed(&self) -> bool {
        self.problems.iter().any(Diagnostic::fails)
    }
}
