//! What stands within a line of text.

use super::notices::Typed;
use super::writer::{Position, Writer};
use super::{citations, graphics, maths, references, text};
use crate::document::{Inline, Link};
use crate::post::TextStyle;

pub fn write(out: &mut Writer, inlines: &[Inline]) -> String {
    let mut tex = String::new();
    for inline in inlines {
        let written = one(out, inline);
        // Neighbours could join into a dash, and two ends of lines into the end of a paragraph.
        if tex.ends_with('-') && written.starts_with('-') {
            tex += "{}";
        }
        if tex.trim_end_matches(' ').ends_with('\n') {
            tex += written.trim_start_matches([' ', '\n']);
        } else {
            tex += &written;
        }
    }
    tex
}

/// For a heading, a caption or a table's entry.
pub fn line(out: &mut Writer, inlines: &[Inline]) -> String {
    out.in_line(|out| write(out, inlines)).trim().to_string()
}

fn one(out: &mut Writer, inline: &Inline) -> String {
    match inline {
        Inline::Text(words) => text::prose(out, &with_curly_quotes(words)),
        Inline::Literal(words) => text::value(out, words),
        Inline::Value { text, index, .. } => {
            let typed = out.inputs.post.values.get(*index).map(|value| value.span);
            out.within(typed, |out| text::value(out, text))
        }
        Inline::Code(code) => text::code(out, code),
        Inline::Emphasis(content) => command(out, "emph", content),
        Inline::Strong(content) => command(out, "textbf", content),
        Inline::Strikethrough(content) => command(out, "sout", content),
        Inline::Styled(style, content) => {
            let name = match style {
                TextStyle::SmallCaps => "textsc",
                TextStyle::Underline | TextStyle::Highlight => "uline",
                TextStyle::Keyboard => "texttt",
                TextStyle::Superscript => "textsuperscript",
                TextStyle::Subscript => "textsubscript",
            };
            command(out, name, content)
        }
        Inline::Span(span) => {
            references::anchor(out, span.id.as_deref()) + &write(out, &span.content)
        }
        Inline::MarginNote(content) => footnote(out, None, |out| write(out, content)),
        Inline::SoftBreak => "\n".into(),
        Inline::HardBreak if out.position.is_one_line => " ".into(),
        Inline::HardBreak => "\\leavevmode\\newline\n".into(),
        Inline::Checkbox { is_done: true } => "$\\boxtimes$~".into(),
        Inline::Checkbox { is_done: false } => "$\\square$~".into(),
        Inline::Link(found) => link(out, found),
        Inline::Image(image) => graphics::image(out, image),
        Inline::CaptionedImage(figure) => {
            let anchor = references::anchor(out, figure.caption.label.id.as_deref());
            let step = figure.caption.label.number.as_ref().map(|number| {
                let counter = number.kind.to_string().to_lowercase();
                let name = text::prose(out, &number.name);
                format!("\\refstepcounter{{{counter}}}{anchor}{name}~\\the{counter}: ")
            });
            let (image, caption) =
                (graphics::image(out, &figure.image), line(out, &figure.caption.content));
            format!("{image} {}{caption}", step.unwrap_or(anchor))
        }
        Inline::Formula(formula) => maths::formula(out, formula),
        Inline::TexDefinitions(tex) => maths::define(out, tex),
        Inline::CrossReference(reference) => references::cross_reference(out, reference),
        Inline::Citation(citation) => citations::citation(out, citation, write),
        Inline::FootnoteMark { number, .. } => match out.footnotes.get(number) {
            Some(known) => format!("\\protect\\footnotemark[{known}]"),
            None => footnote(out, Some(*number), |out| {
                let content = out.inputs.document.footnotes.get(number);
                (out.blocks)(out, content.map_or(&[], Vec::as_slice))
            }),
        },
        Inline::Html(html) => raw_html(out, html),
        Inline::HtmlUrl(_) => String::new(),
    }
}

fn command(out: &mut Writer, name: &str, content: &[Inline]) -> String {
    let position = Position { is_argument: true, ..out.position };
    format!("\\{name}{{{}}}", out.at(position, |out| write(out, content)))
}

/// `number` is the document's. A note for the margin has none.
fn footnote(
    out: &mut Writer,
    number: Option<usize>,
    content: impl FnOnce(&mut Writer) -> String,
) -> String {
    let count = out.footnotes.len() + 1;
    out.footnotes.insert(number.unwrap_or(usize::MAX - count), count);
    let position = Position { is_boxed: true, is_argument: true, ..Position::default() };
    let waiting = std::mem::take(&mut out.waiting_footnotes);
    let content = out.at(position, content);
    let within = std::mem::replace(&mut out.waiting_footnotes, waiting);
    if !out.position.is_boxed {
        return format!("\\footnote{{{}}}{within}", content.trim());
    }
    out.waiting_footnotes += &format!("\\footnotetext[{count}]{{{}}}{within}", content.trim());
    // A caption is set twice, so its mark must not count.
    out.waiting_footnotes += &format!("\\setcounter{{footnote}}{{{}}}", out.footnotes.len());
    format!("\\protect\\footnotemark[{count}]")
}

fn link(out: &mut Writer, link: &Link) -> String {
    let plain = crate::document::text::plain(&link.content);
    let url = text::url(&link.href);
    if plain == link.href
        && link.href.contains("://")
        && !url.contains('\\')
        && !out.position.is_one_line
    {
        return format!("\\url{{{url}}}");
    }
    let position = Position { is_argument: true, ..out.position };
    let words = out.at(position, |out| match plain == link.href {
        true => text::code(out, &plain),
        false => write(out, &link.content),
    });
    references::link(out, &link.href, words)
}

/// The words between tags are inlines of their own, and stay.
fn raw_html(out: &mut Writer, html: &str) -> String {
    let tag = html.trim();
    let is_break = ["<br>", "<br/>", "<br />"].iter().any(|known| known.eq_ignore_ascii_case(tag));
    let starts_nothing = tag.is_empty()
        || tag.starts_with(['"', '\''])
        || (tag.starts_with("</") && tag.matches('<').count() == 1);
    if !is_break && !starts_nothing {
        out.notice(
            Typed::Markup(tag.into()),
            "raw HTML is left out of the paper",
            "write it in Markdown",
        );
    }
    if is_break { one(out, &Inline::HardBreak) } else { String::new() }
}

/// Straight quotes become the curly ones of print, by what stands before them.
fn with_curly_quotes(words: &str) -> String {
    let mut curled = String::with_capacity(words.len());
    let mut characters = words.chars().peekable();
    while let Some(character) = characters.next() {
        let opens = match curled.chars().next_back() {
            Some(before) => before.is_whitespace() || "([“‘—–".contains(before),
            None => {
                character == '"' && characters.peek().is_some_and(|next| next.is_alphanumeric())
            }
        };
        curled.push(match (character, opens) {
            ('\'', true) => '‘',
            ('\'', false) => '’',
            ('"', true) => '“',
            ('"', false) => '”',
            _ => character,
        });
    }
    curled
}
