//! What a post's text is made of. Indices point into the lists of the [`Post`](super::Post).

use super::mention::Mentioned;
use super::{Attributes, Layout, ListStyle, Styling};
use crate::diagnostic::Span;
use crate::post::Snippet;
use crate::post::syntax::latex::ReferenceForm;
use pulldown_cmark::Event;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A flat run of nodes: what opens is closed by a later node.
pub type Prose = Vec<Node>;

#[derive(Clone, Debug)]
pub enum Node {
    /// CommonMark that needs nothing from docbuild.
    Markdown(Event<'static>),
    Formula(Formula),
    Value(usize),
    /// Shared by the copies of a node, so that each finds the same formatted citation.
    Mention(Arc<Mention>),
    /// LaTeX's `\ref` and its kin.
    Reference {
        label: String,
        form: ReferenceForm,
    },
    /// `^[…]`, under a label that no other footnote can have.
    Note {
        label: String,
        content: Prose,
    },
    SpanStart(TextSpan),
    SpanEnd,
    /// The start of a numbered list. Markdown's events give the rest.
    NumberedList {
        first: u64,
        style: ListStyle,
    },
    Cell(usize),
    Listing {
        language: String,
        code: String,
    },
    Heading {
        level: usize,
        target: usize,
        content: Prose,
    },
    LinkStart {
        link: usize,
        title: String,
    },
    LinkEnd,
    /// The value of an `href` or `src` in the author's own HTML.
    Url(usize),
    Image(Image),
    /// An image or a table, with its caption.
    Captioned {
        target: Option<usize>,
        caption: Prose,
        content: Prose,
    },
    BoxStart(Div),
    BoxEnd,
    /// In a box of tabs, the start of one. It goes on to the next.
    Tab {
        title: Prose,
        target: Option<usize>,
        is_chosen: bool,
    },
    /// A line block, or pseudo-code.
    Lines(Vec<Line>),
    PageBreak,
    /// The place of the list of cited works.
    References,
    /// A `{…}` that nothing has claimed so far. It stays text.
    Attributes(Attributes),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Formula {
    /// TeX, each piece followed by a computed value, except perhaps the last.
    pub pieces: Vec<(Snippet, Option<usize>)>,
    pub display: bool,
    /// If not, it is there only for its macros.
    pub is_shown: bool,
    /// It has no dollars or brackets around it.
    pub is_bare: bool,
    pub target: Option<usize>,
    /// The target of each line of an `align` or the like.
    pub rows: Vec<Option<usize>>,
}

/// `` `{rust} expr` ``.
#[derive(Clone, Debug, Default)]
pub struct Value {
    pub expression: Snippet,
    /// What stands after the colon of a Rust format spec.
    pub spec: Option<String>,
    pub recorded: bool,
    /// It stands in the front matter, and sees the whole post.
    pub at_end: bool,
    pub span: Span,
}

/// `@key`, or `[see @a; @b, ch. 3]`: references, citations, or after all just text.
#[derive(Clone, Debug)]
pub struct Mention {
    pub bracketed: bool,
    /// A link can hold no other, and no footnote's mark.
    pub is_in_link: bool,
    pub items: Vec<Mentioned<Prose>>,
}

#[derive(Clone, Debug, Default)]
pub struct Image {
    pub link: usize,
    pub title: String,
    /// The text in its brackets, which in a figure is the caption.
    pub alt: Prose,
    /// `fig-alt`.
    pub own_alt: Option<String>,
    pub width: Option<String>,
    pub height: Option<String>,
    /// Its attributes speak of a figure.
    pub is_figure: bool,
    pub is_in_margin: bool,
}

/// A `:::` box or an alert.
#[derive(Clone, Debug, Default)]
pub struct Div {
    pub kind: DivKind,
    pub target: Option<usize>,
    pub title: Prose,
    /// Whether it starts closed, if it folds.
    pub collapsed: Option<bool>,
    pub layout: Option<Layout>,
    pub is_in_margin: bool,
    pub styling: Styling,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum DivKind {
    #[default]
    Group,
    /// A theorem, an algorithm or the like.
    Statement,
    /// With its name, such as "Note".
    Callout(String),
    /// With its name: "Proof", "Remark" or "Solution".
    Proof(String),
    /// A figure, a table or a listing. Its caption is its title, or else its last paragraph.
    Float,
    Tabs,
    /// Code under the name of its file.
    File,
    /// `::: {#refs}`.
    References,
}

/// `[words]{.class}`.
#[derive(Clone, Debug)]
pub struct TextSpan {
    pub styles: Vec<TextStyle>,
    pub target: Option<usize>,
    pub is_in_margin: bool,
    pub styling: Styling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextStyle {
    SmallCaps,
    Underline,
    Highlight,
    Keyboard,
    Superscript,
    Subscript,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// In spaces.
    pub indent: usize,
    /// None in a line block, whose lines have numbers in an algorithm's box only.
    pub is_numbered: Option<bool>,
    pub content: Prose,
    pub comment: Prose,
}

/// A URL, or the label of a reference, that must lead somewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub to: String,
    pub span: Span,
}

impl Formula {
    pub fn values(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().filter_map(|(_, value)| *value)
    }

    /// In doubt it does.
    pub fn may_define_macros(&self) -> bool {
        let commands = ["def", "\\let", "futurelet", "newcommand", "providecommand", "\\Declare"];
        self.pieces.iter().any(|(tex, _)| commands.iter().any(|name| tex.text.contains(name)))
    }
}

impl Node {
    /// 1 if it opens an element, and -1 if it closes one.
    pub fn nesting(&self) -> isize {
        match self {
            Node::Markdown(Event::Start(_))
            | Node::LinkStart { .. }
            | Node::BoxStart(_)
            | Node::SpanStart(_)
            | Node::NumberedList { .. } => 1,
            Node::Markdown(Event::End(_)) | Node::LinkEnd | Node::BoxEnd | Node::SpanEnd => -1,
            _ => 0,
        }
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Node::Markdown(Event::Text(words)) => words.trim().is_empty(),
            node => matches!(node, Node::Markdown(Event::SoftBreak)),
        }
    }
}

/// The words of `prose`, with no markup. `other` gives those of formulas and values.
pub fn plain_text(prose: &[Node], other: &mut dyn FnMut(&Node) -> String) -> String {
    let mut text = String::new();
    for node in prose {
        match node {
            Node::Markdown(Event::Text(words) | Event::Code(words)) => text.push_str(words),
            Node::Markdown(Event::SoftBreak | Event::HardBreak) => text.push(' '),
            Node::Attributes(attributes) => text.push_str(&attributes.text),
            Node::Image(image) => text.push_str(&plain_text(&image.alt, other)),
            Node::Formula(_) | Node::Value(_) | Node::Mention(_) => text.push_str(&other(node)),
            _ => {}
        }
    }
    text.trim().to_string()
}

/// As [`plain_text`], with formulas as TeX, references as keys, and `…` for each value.
pub fn plain_text_before_run(prose: &[Node]) -> String {
    plain_text(prose, &mut |node| match node {
        Node::Formula(formula) => {
            formula.pieces.iter().map(|(tex, _)| format!("${}$", tex.text)).collect()
        }
        Node::Mention(mention) => {
            mention.items.iter().map(|item| format!("@{}", item.key)).collect()
        }
        _ => "…".to_string(),
    })
}
