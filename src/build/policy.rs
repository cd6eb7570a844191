//! What a command wants, as what each stage of the build may do. No stage asks for the goal.

use super::post_cache::Slot;
use super::session::Pass;
use crate::cell::control::Moved;
use crate::project::{PostSource, Shard};
use crate::run::{Cancel, Locking};

pub enum Goal {
    Build,
    Check,
    Accept {
        prune: bool,
    },
    /// One post, checked as by a build, and then written outside the site.
    Export(ExportFormat),
    /// Drafts too, into the cache, and each post that can be shown whatever the others do.
    Preview,
    /// One page with its controls moved, or with its outputs so far, judged by nothing and kept nowhere.
    Trial(Moved),
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ExportFormat {
    /// One file that needs no other
    Html,
    /// A folder with SLUG.tex, its figures, tables, values and bibliography
    Latex,
    /// That folder, through latexmk or tectonic
    Pdf,
}

impl ExportFormat {
    /// With its dot. None for a folder.
    pub fn ending(self) -> Option<&'static str> {
        match self {
            ExportFormat::Html => Some(".html"),
            ExportFormat::Latex => None,
            ExportFormat::Pdf => Some(".pdf"),
        }
    }
}

pub struct Policy {
    /// Tests count, and outputs are compared with the record.
    pub judges: bool,
    /// An output that is not in the record is an error.
    pub requires_records: bool,
    /// Each post runs twice and gets a record, in place of a page.
    pub writes_records: bool,
    /// Records that have no post are deleted.
    pub prunes_records: bool,
    /// Files that a killed `accept` left in `refs/` are deleted.
    pub tidies_refs: bool,
    pub locking: Locking,
    /// If it does, it first waits for other builds of its kind here.
    pub compiles: bool,
    /// The pages are fitted into a site, and what was learnt of them is kept.
    pub assembles_site: bool,
    /// That site's files are written.
    pub writes_site: bool,
    /// A post that asks for it is compiled for the browser, if the toolchain can do that.
    pub publishes_live: bool,
    /// The chosen post is also made in this form, so its page is never reused.
    pub exports: Option<ExportFormat>,
    /// The pages are for `serve`: drafts have them too, and their controls work.
    pub is_preview: bool,
    /// A run that cannot have changed is not made again.
    pub reuses_runs: bool,
    /// A cell with `cache: true` gives what it gave before.
    pub reuses_cells: bool,
    /// The controls that are not at their defaults.
    pub moved: Moved,
    pub shard: Option<Shard>,
    /// The time of each cell goes into the log.
    pub timed: bool,
    pub cancel: Cancel,
    /// For a build of `serve`.
    pub pass: Option<Pass>,
}

impl Policy {
    pub fn of(goal: Goal) -> Policy {
        let basic = Policy {
            judges: true,
            requires_records: false,
            writes_records: false,
            prunes_records: false,
            tidies_refs: false,
            locking: Locking::Write,
            compiles: true,
            assembles_site: false,
            writes_site: false,
            publishes_live: false,
            exports: None,
            is_preview: false,
            reuses_runs: false,
            reuses_cells: false,
            moved: Moved::new(),
            shard: None,
            timed: false,
            cancel: Cancel::default(),
            pass: None,
        };
        match goal {
            Goal::Build => Policy {
                publishes_live: true,
                tidies_refs: true,
                assembles_site: true,
                writes_site: true,
                reuses_runs: true,
                reuses_cells: true,
                ..basic
            },
            Goal::Check => Policy {
                requires_records: true,
                locking: Locking::Refuse,
                assembles_site: true,
                ..basic
            },
            Goal::Accept { prune } => {
                Policy { writes_records: true, prunes_records: prune, tidies_refs: true, ..basic }
            }
            Goal::Export(format) => Policy {
                exports: Some(format),
                publishes_live: format == ExportFormat::Html,
                assembles_site: true,
                reuses_runs: true,
                reuses_cells: true,
                ..basic
            },
            Goal::Preview => Policy {
                locking: Locking::CacheOnly,
                assembles_site: true,
                writes_site: true,
                is_preview: true,
                reuses_runs: true,
                reuses_cells: true,
                ..basic
            },
            Goal::Trial(moved) => Policy {
                judges: false,
                compiles: false,
                reuses_cells: true,
                locking: Locking::CacheOnly,
                is_preview: true,
                moved,
                ..basic
            },
        }
    }

    /// Where its optimised executables are.
    pub(super) fn slot(&self) -> Slot {
        if self.is_preview { Slot::Preview } else { Slot::Command }
    }

    /// In CI, every output must be in its record.
    pub fn in_ci(self) -> Policy {
        let is_ci = std::env::var("CI")
            .is_ok_and(|value| !["", "0", "false"].contains(&value.to_lowercase().as_str()));
        Policy { requires_records: self.requires_records || is_ci, ..self }
    }

    /// A draft is for `serve` and `export` alone.
    pub fn shows(&self, post: &PostSource) -> bool {
        self.is_preview || self.exports.is_some() || !post.outline.draft
    }
}
