//! What a build is asked to do.

use super::Shard;
use crate::cell::control::Moved;
use crate::run::{Cancel, Locking};

#[derive(Default)]
pub struct Plan {
    pub goal: Goal,
    pub shard: Option<Shard>,
    /// An output that is not in the record is an error.
    pub strict: bool,
    /// Log the time of each cell.
    pub timed: bool,
    pub cancel: Cancel,
}

#[derive(Default, PartialEq)]
pub enum Goal {
    #[default]
    Build,
    Check,
    Accept {
        prune: bool,
    },
    /// Drafts too, into the cache, and each post that can be shown whatever the others do.
    Preview,
    /// One page with its controls moved, judged by nothing and kept nowhere.
    Trial(Moved),
}

impl Goal {
    /// Whether it writes pages, and so may reuse a run that cannot have changed.
    pub(super) fn publishes(&self) -> bool {
        matches!(self, Goal::Build | Goal::Preview)
    }

    /// Whether its pages are for `serve`.
    pub(super) fn is_live(&self) -> bool {
        matches!(self, Goal::Preview | Goal::Trial(_))
    }

    pub(super) fn is_judged(&self) -> bool {
        !matches!(self, Goal::Trial(_))
    }

    pub(super) fn locking(&self) -> Locking {
        match self {
            Goal::Build | Goal::Accept { .. } => Locking::Write,
            Goal::Check => Locking::Refuse,
            Goal::Preview | Goal::Trial(_) => Locking::CacheOnly,
        }
    }
}
