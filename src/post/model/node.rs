//! What a post's text is made of. Indices point into the lists of the [`Post`](super::Post).

use crate::diagnostic::Span;
use crate::post::Snippet;
use pulldown_cmark::Event;
use serde::{Deserialize, Serialize};

/// A flat run of nodes: what opens is closed by a later node.
pub type Prose = Vec<Node>;

#[derive(Clone, Debug)]
pub enum Node {
    /// CommonMark that needs nothing from docbuild.
    Markdown(Event<'static>),
    Formula(Formula),
    Value(usize),
    Mention(Mention),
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
        above: bool,
    },
    BoxStart(Div),
    BoxEnd {
        folds: bool,
    },
    /// A `{…}` that nothing has claimed so far. It stays text.
    Attributes(Attributes),
}

#[derive(Clone, Debug, Default)]
pub struct Formula {
    /// TeX, each piece followed by a computed value, except perhaps the last.
    pub pieces: Vec<(Snippet, Option<usize>)>,
    pub display: bool,
    pub target: Option<usize>,
}

/// `` `{rust} expr` ``.
#[derive(Clone, Debug)]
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
    pub items: Vec<Mentioned>,
}

#[derive(Clone, Debug)]
pub struct Mentioned {
    pub before: String,
    pub key: String,
    pub after: String,
    /// `-@key`: only the year, or only the number.
    pub short: bool,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Image {
    pub link: usize,
    pub title: String,
    pub alt: Prose,
    pub attributes: Attributes,
}

/// A `:::` box or an alert.
#[derive(Clone, Debug, Default)]
pub struct Div {
    pub classes: Vec<String>,
    pub target: Option<usize>,
    pub title: Prose,
    /// Whether it starts closed, if it folds.
    pub collapsed: Option<bool>,
}

/// `{#id .class key=value}`.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub text: String,
    pub span: Span,
    pub id: Option<String>,
    pub classes: Vec<String>,
    pub pairs: Vec<(String, String)>,
}

/// A URL, or the label of a reference, that must lead somewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub to: String,
    pub span: Span,
}

impl Node {
    /// 1 if it opens an element, and -1 if it closes one.
    pub fn nesting(&self) -> isize {
        match self {
            Node::Markdown(Event::Start(_)) | Node::LinkStart { .. } | Node::BoxStart(_) => 1,
            Node::Markdown(Event::End(_)) | Node::LinkEnd | Node::BoxEnd { .. } => -1,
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

impl Attributes {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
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
