//! What a style is asked for, and what it gives.

use crate::post::Locator;
use crate::post::bibliography::{Font, Run, Work};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize)]
pub struct Request {
    /// As `de` or `en-GB`.
    pub language: Option<String>,
    /// All that are listed, cited or not.
    pub works: Vec<Work>,
    /// In the order in which they are read.
    pub groups: Vec<Group>,
}

/// Works that are cited side by side, which the style may sort and collapse.
#[derive(Serialize)]
pub struct Group {
    /// Each with its index in the request's works.
    pub cites: Vec<(usize, Option<Locator>)>,
    /// The author of its only work is wanted apart from the rest.
    pub splits_author: bool,
    /// No words part it from the last group, so an author of both may be named once.
    pub follows_last: bool,
    /// The number of the footnote that it stands in, under a note style.
    pub note: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Formatted {
    pub layout: Layout,
    /// One for each group of the request.
    pub groups: Vec<FormattedGroup>,
    /// In the style's order. Empty if the style has no list.
    pub entries: Vec<Entry>,
}

/// What the style puts around and between the groups of one citation.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Layout {
    pub prefix: String,
    pub delimiter: String,
    pub suffix: String,
    pub font: Font,
    /// Citations go in footnotes.
    pub is_note: bool,
    pub omits_locators: bool,
    /// A comma or a full stop goes before a closing quotation mark.
    pub punctuation_in_quote: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FormattedGroup {
    /// Empty unless it was asked for, and the style names authors.
    pub author: Vec<Run>,
    /// Each work's text with its index, and between those the delimiters.
    pub parts: Vec<(Option<usize>, Vec<Run>)>,
    /// Its first part is the delimiter that follows the last group.
    pub has_delimiter: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub work: usize,
    /// "[1]", if the style sets that in the margin.
    pub label: Vec<Run>,
    pub text: Vec<Run>,
}
