//! What links and references lead to.

use crate::diagnostic::Span;
use serde::{Deserialize, Serialize};

/// The prefixes that make a label numbered, and what each is called.
const KINDS: [(&str, &str); 12] = [
    ("sec", "Section"),
    ("fig", "Figure"),
    ("tbl", "Table"),
    ("eq", "Equation"),
    ("def", "Definition"),
    ("alg", "Algorithm"),
    ("thm", "Theorem"),
    ("lem", "Lemma"),
    ("cor", "Corollary"),
    ("prp", "Proposition"),
    ("exm", "Example"),
    ("exr", "Exercise"),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub id: String,
    /// If not, the id was made from a heading's words.
    pub labelled: bool,
    /// Its number within the post. A chapter's number goes before it.
    pub number: Option<String>,
    pub heading: Option<Heading>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    /// 0 for the post's title.
    pub level: usize,
    pub words: String,
    pub unnumbered: bool,
}

/// "Figure" for `fig-x`; `None` if `label` is of no numbered kind.
pub fn label_kind(label: &str) -> Option<&'static str> {
    let (prefix, _) = label.split_once('-')?;
    KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(prefix)).map(|(_, name)| *name)
}
