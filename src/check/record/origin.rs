//! Why a post's numbers may have moved.

use super::entry::{Format, Origin, Record};
use crate::disk::Digest;
use crate::post::{Post, Role, rust};
use crate::run::Program;
use std::collections::BTreeSet;

/// The key in an [`Origin`] of the digest of the post's own code.
pub const CODE: &str = "code";

/// What has changed since `record` was written, in words.
pub fn causes(record: &Record, post: &Post, now: &Origin) -> Vec<String> {
    let then = &record.origin;
    let keys: BTreeSet<_> = then.keys().chain(now.keys()).filter(|key| *key != CODE).collect();
    let changed = keys.into_iter().filter_map(|key| match (then.get(key), now.get(key)) {
        (old, new) if old == new => None,
        (Some(old), Some(new)) => {
            Some(format!("the {key} has changed: it was {old}, and is now {new}"))
        }
        (None, _) => Some(format!("the {key} is new")),
        (_, None) => Some(format!("the {key} is no longer used")),
    });
    let mut causes: Vec<_> = changed.collect();
    let code = match (is_of_code(record, post), causes.is_empty()) {
        (false, _) => "the post's own code has changed",
        (true, false) => "the post's own code is as it was",
        (true, true) => {
            "the post's code, its declared inputs and its tools are as they were: it reads \
             something else, such as a file that `inputs:` does not list, or its output does not \
             repeat"
        }
    };
    causes.insert(0, code.into());
    causes
}

/// Whether `record` was made with the code that `post` has now.
pub fn is_of_code(record: &Record, post: &Post) -> bool {
    let now = match record.format {
        Format::First => code_in_format_1(post),
        Format::Second => Program::fingerprint(post).to_string(),
    };
    record.origin.get(CODE) == Some(&now)
}

/// The digest of the code as format 1 took it, from [`rust::compact`] text.
fn code_in_format_1(post: &Post) -> String {
    let running = post.cells.iter().filter(|cell| cell.role != Role::Ignore);
    let cells = running
        .map(|cell| (rust::compact(&cell.code.text), cell.options.record, cell.shows_output()));
    let values = post.values.iter().filter(|value| value.recorded);
    let values = values.map(|value| rust::compact(&value.expression.text));
    Digest::of(&(Vec::from_iter(cells), BTreeSet::from_iter(values))).to_string()
}
