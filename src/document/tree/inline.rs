//! What stands within a line of text.

use crate::post::latex::ReferenceForm;
use crate::post::{Kind, Styling, TextStyle};

#[derive(Clone, Debug, PartialEq)]
pub enum Inline {
    /// The author's prose.
    Text(String),
    /// Text that was not read as Markdown, such as a cell's or a bibliography's.
    Literal(String),
    Code(String),
    Emphasis(Vec<Inline>),
    Strong(Vec<Inline>),
    Strikethrough(Vec<Inline>),
    Styled(TextStyle, Vec<Inline>),
    /// Words with an anchor, or with the author's own classes.
    Span(Box<Span>),
    MarginNote(Vec<Inline>),
    SoftBreak,
    HardBreak,
    /// The start of an item in a task list.
    Checkbox {
        is_done: bool,
    },
    Link(Box<Link>),
    Image(Box<Image>),
    /// One that stands in a link, a table or a title, where no block can.
    CaptionedImage(Box<CaptionedImage>),
    Formula(Box<Formula>),
    /// The author's `\newcommand`s and the like. They show nothing.
    TexDefinitions(String),
    /// A computed value.
    Value {
        text: String,
        /// It is compared with the record.
        is_recorded: bool,
        /// Its place among the post's values.
        index: usize,
    },
    CrossReference(Box<CrossReference>),
    Citation(Box<Citation>),
    FootnoteMark {
        number: usize,
        /// Which of the footnote's marks it is, from 1.
        occurrence: usize,
    },
    /// A piece of the author's own HTML. An element may open in one piece and close in another.
    Html(String),
    /// The value of an `href` or `src` between two such pieces.
    HtmlUrl(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub id: Option<String>,
    pub styling: Styling,
    pub content: Vec<Inline>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub href: String,
    pub title: String,
    pub content: Vec<Inline>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub source: String,
    pub title: String,
    pub alt: String,
    /// With its unit, as `250px` or `50%`.
    pub width: Option<String>,
    pub height: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaptionedImage {
    pub image: Image,
    pub caption: Caption,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    pub label: Label,
    pub content: Vec<Inline>,
}

/// What a formula or a caption is referred to by. The default is no label.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub id: Option<String>,
    pub number: Option<Number>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub kind: Kind,
    /// "Figure", or the post's word for that.
    pub name: String,
    /// "2.1", or "2.1 (a)" for a part.
    pub value: String,
    /// "a", which is all that the caption of a part shows.
    pub letter: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// As the author wrote it, with the computed values put in.
    pub tex: String,
    pub is_display: bool,
    /// It has no number if the TeX has a `\tag`, or if its rows have the numbers.
    pub label: Label,
    /// One for each line of an `align` or the like.
    pub rows: Vec<Label>,
    /// Every value in it is compared with the record.
    pub is_recorded: bool,
    /// Its offset in the post, if another run may change it.
    pub slot: Option<usize>,
    /// Its place in the document's `typeset`.
    pub index: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CrossReference {
    pub label: String,
    pub href: String,
    pub form: ReferenceForm,
    /// The author's own word for it, as in `[Fig. @fig-x]`.
    pub prefix: Option<String>,
    /// "Figure 2.1", "Fig. 2.1" or "2.1".
    pub text: String,
}

/// `@key [p. 3]`, or all of `[see @a; @b]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// Its first work is a part of the sentence, as in "Knuth (1984)".
    pub is_narrative: bool,
    /// It is only a raised number, and so stands close to the word before it.
    pub is_mark: bool,
    pub items: Vec<CitationItem>,
    /// All of it as the style sets it, with a link to each work or with the mark of its footnote.
    pub content: Vec<Inline>,
    /// What followed it, and has moved into `content` to stand before that mark.
    pub punctuation: String,
}

/// What the author typed about one work, for a writer that formats citations itself.
#[derive(Clone, Debug, PartialEq)]
pub struct CitationItem {
    /// As its BibTeX spells it. None for a reference or a plain word that stands among the works.
    pub key: Option<String>,
    /// Only its prefix parts it from the last item, as in `[@a and @b]`.
    pub runs_on: bool,
    pub prefix: Vec<Inline>,
    /// CSL's label, such as `page`, and the place.
    pub locator: Option<(&'static str, String)>,
    pub suffix: Vec<Inline>,
    pub omits_author: bool,
}

/// Whether `inlines` show nothing at all.
pub fn is_empty(inlines: &[Inline]) -> bool {
    inlines.iter().all(|inline| match inline {
        Inline::Text(text) | Inline::Literal(text) | Inline::Html(text) => text.is_empty(),
        Inline::Value { text, is_recorded, .. } => text.is_empty() && *is_recorded,
        Inline::TexDefinitions(_) => true,
        _ => false,
    })
}

/// Whether `inlines` show nothing but white space.
pub fn is_blank(inlines: &[Inline]) -> bool {
    inlines.iter().all(|inline| match inline {
        Inline::Text(text) | Inline::Html(text) => text.trim().is_empty(),
        inline => *inline == Inline::SoftBreak || is_empty(std::slice::from_ref(inline)),
    })
}

/// A copy that can stand inside a link and beside the original, since it has no links and no ids.
pub fn without_links(inlines: &[Inline]) -> Vec<Inline> {
    let mut copy = Vec::new();
    for inline in inlines {
        match inline {
            Inline::Emphasis(content) => copy.push(Inline::Emphasis(without_links(content))),
            Inline::Strong(content) => copy.push(Inline::Strong(without_links(content))),
            Inline::Strikethrough(content) => {
                copy.push(Inline::Strikethrough(without_links(content)));
            }
            Inline::Styled(style, content) => {
                copy.push(Inline::Styled(*style, without_links(content)))
            }
            Inline::Span(span) => {
                let (styling, content) = (span.styling.clone(), without_links(&span.content));
                copy.push(Inline::Span(Box::new(Span { id: None, styling, content })));
            }
            Inline::Link(link) => copy.extend(without_links(&link.content)),
            Inline::Image(image) => copy.push(Inline::Literal(image.alt.clone())),
            Inline::CaptionedImage(figure) => copy.extend(without_links(&figure.caption.content)),
            Inline::CrossReference(reference) => copy.push(Inline::Literal(reference.text.clone())),
            Inline::Citation(citation) => copy.extend(without_links(&citation.content)),
            Inline::Formula(formula) => {
                let mut formula = formula.clone();
                formula.label.id = None;
                formula.rows.clear();
                copy.push(Inline::Formula(formula));
            }
            Inline::FootnoteMark { .. }
            | Inline::MarginNote(_)
            | Inline::TexDefinitions(_)
            | Inline::Html(_)
            | Inline::HtmlUrl(_) => {}
            Inline::Text(_)
            | Inline::Literal(_)
            | Inline::Code(_)
            | Inline::SoftBreak
            | Inline::HardBreak
            | Inline::Checkbox { .. }
            | Inline::Value { .. } => copy.push(inline.clone()),
        }
    }
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_keeps_the_words_and_emphasis_of_a_link() {
        let words = vec![Inline::Text("a".into())];
        let link = Link { href: "x".into(), title: String::new(), content: words.clone() };
        let mark = Inline::FootnoteMark { number: 1, occurrence: 1 };
        let original =
            [Inline::Strong(vec![Inline::Link(link.into()), mark]), Inline::Html("<a>".into())];
        assert_eq!(without_links(&original), [Inline::Strong(words)]);
    }
}
