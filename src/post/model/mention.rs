//! One `@key` of a mention, with the words around it.

use crate::diagnostic::Span;
use serde::Serialize;

/// `Text` is what stands before and after a key: a range of the post at first, and then its nodes.
#[derive(Clone, Debug)]
pub struct Mentioned<Text> {
    /// Only `before` parts it from the last item, as in `[@a and @b]`.
    pub runs_on: bool,
    pub before: Text,
    /// No space stands between `before` and the key.
    pub is_close: bool,
    pub key: String,
    /// The key with its `@`, and any `-` or braces.
    pub typed: String,
    pub locator: Option<Locator>,
    pub after: Text,
    /// `-@key`: only the year, or only the number.
    pub short: bool,
    pub span: Span,
}

/// A place in a cited work.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Locator {
    /// CSL's name for it, such as `page` or `chapter`.
    pub label: &'static str,
    /// "33-35".
    pub value: String,
    /// ", pp. 33-35".
    pub typed: String,
}
