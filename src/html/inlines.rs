//! Inlines and captions.

use super::escape::{attribute, escape, id_attribute};
use super::slot::Slot;
use super::writer::Writer;
use crate::document::{Caption, CaptionedImage, Formula, Image, Inline, Number, is_empty};
use crate::post::{Styling, TextStyle};

const UNCHECKED: &str =
    "<span class=\"unchecked\" title=\"Unchecked: this may differ from run to run\">";

pub fn write(out: &mut Writer, inlines: &[Inline]) {
    for inline in inlines {
        write_one(out, inline);
    }
}

/// `content` between the tags `open` and `close`.
pub fn enclosed(out: &mut Writer, open: &str, content: &[Inline], close: &str) {
    out.markup(open);
    write(out, content);
    out.markup(close);
}

fn write_one(out: &mut Writer, inline: &Inline) {
    match inline {
        Inline::Text(text) => out.prose(text),
        Inline::Literal(text) | Inline::HtmlUrl(text) => out.text(text),
        Inline::Code(code) => {
            out.markup("<code>");
            out.prose(code);
            out.markup("</code>");
        }
        Inline::Emphasis(content) => enclosed(out, "<em>", content, "</em>"),
        Inline::Strong(content) => enclosed(out, "<strong>", content, "</strong>"),
        Inline::Strikethrough(content) => enclosed(out, "<del>", content, "</del>"),
        Inline::Styled(style, content) => styled(out, *style, content),
        Inline::Span(span) => {
            let open =
                format!("<span{}{}>", styling("", &span.styling), id_attribute(span.id.as_deref()));
            enclosed(out, &open, &span.content, "</span>");
        }
        Inline::MarginNote(content) => {
            enclosed(out, "<span class=\"margin\" role=\"note\">", content, "</span>");
        }
        Inline::TexDefinitions(_) => {}
        Inline::SoftBreak => out.markup("\n"),
        Inline::HardBreak => out.markup("<br />\n"),
        Inline::Checkbox { is_done } => {
            let state =
                if *is_done { "checked aria-label=\"Done\"" } else { "aria-label=\"To do\"" };
            out.markup(&format!("<input type=\"checkbox\" disabled {state}> "));
        }
        Inline::Link(link) => {
            let title = attribute("title", &link.title);
            let open = format!("<a href=\"{}\"{title}>", escape(&link.href));
            enclosed(out, &open, &link.content, "</a>");
        }
        Inline::Image(found) => image(out, found),
        Inline::CaptionedImage(figure) => captioned_image(out, figure),
        Inline::Formula(found) => formula(out, found),
        Inline::Value { text, is_recorded, index } => {
            computed(out, &escape(text), *is_recorded, Some(Slot::Value(*index)));
        }
        Inline::CrossReference(reference) => mention(out, &reference.href, &reference.text),
        Inline::Citation(citation) => {
            enclosed(out, "<span class=\"citation\">", &citation.content, "</span>");
        }
        Inline::FootnoteMark { number, occurrence } => footnote_mark(out, *number, *occurrence),
        Inline::Html(html) => out.markup(html),
    }
}

/// HTML that shows computed values, marked if they are not checked.
fn computed(out: &mut Writer, html: &str, is_recorded: bool, slot: Option<Slot>) {
    out.in_slot(slot, |out| {
        if is_recorded {
            out.markup(html);
        } else {
            out.markup(&format!("{UNCHECKED}{html}</span>"));
        }
    });
}

fn formula(out: &mut Writer, formula: &Formula) {
    let html = out.document.typeset.of(formula);
    if !formula.is_display {
        return computed(out, html, formula.is_recorded, formula.slot.map(Slot::Formula));
    }
    let id = id_attribute(formula.label.id.as_deref());
    out.markup(&format!("<span class=\"equation\"{id}>"));
    for id in formula.rows.iter().filter_map(|row| row.id.as_deref()) {
        out.markup(&format!("<span class=\"row\"{}></span>", attribute("id", id)));
    }
    out.markup("<span class=\"formula\" tabindex=\"0\">");
    computed(out, html, formula.is_recorded, formula.slot.map(Slot::Formula));
    out.markup("</span>");
    if let Some(number) = &formula.label.number {
        out.markup(&format!("<span class=\"number\">({})</span>", number.value));
    }
    out.markup("</span>");
}

fn mention(out: &mut Writer, href: &str, text: &str) {
    out.markup(&format!("<a class=\"mention\" href=\"{}\">{}</a>", escape(href), escape(text)));
}

fn footnote_mark(out: &mut Writer, number: usize, occurrence: usize) {
    let has_several = out.document.footnote_marks.get(&number).is_some_and(|&marks| marks > 1);
    let note = if has_several { format!("{number}:{occurrence}") } else { number.to_string() };
    let mark = mark_suffix(number, occurrence);
    out.markup(&format!(
        "<sup class=\"footnote-mark\"><a href=\"#note:{note}\" id=\"mark:{mark}\" role=\"doc-noteref\">{number}</a></sup>"
    ));
}

/// What follows `mark:` in the id of a footnote's mark.
pub fn mark_suffix(number: usize, occurrence: usize) -> String {
    if occurrence == 1 { number.to_string() } else { format!("{number}:{occurrence}") }
}

fn styled(out: &mut Writer, style: TextStyle, content: &[Inline]) {
    let (open, close) = match style {
        TextStyle::SmallCaps => ("<span class=\"smallcaps\">", "</span>"),
        TextStyle::Underline => ("<u>", "</u>"),
        TextStyle::Highlight => ("<mark>", "</mark>"),
        TextStyle::Keyboard => ("<kbd>", "</kbd>"),
        TextStyle::Superscript => ("<sup>", "</sup>"),
        TextStyle::Subscript => ("<sub>", "</sub>"),
    };
    enclosed(out, open, content, close);
}

/// The attributes of an element that has `own_classes` and the author's `styling`.
pub fn styling(own_classes: &str, styling: &Styling) -> String {
    let classes = format!("{own_classes} {}", styling.classes.join(" "));
    let pairs = styling.pairs.iter().map(|(name, value)| attribute(name, value));
    attribute("class", classes.trim()) + &pairs.collect::<String>()
}

fn image(out: &mut Writer, image: &Image) {
    let mut style = String::new();
    for (name, length) in [("width", &image.width), ("height", &image.height)] {
        if let Some(length) = length {
            style.push_str(&format!("{name}:{length};"));
        }
    }
    out.markup(&format!(
        "<img src=\"{}\" alt=\"{}\"{}{}>",
        escape(&image.source),
        escape(&image.alt),
        attribute("title", &image.title),
        attribute("style", &style)
    ));
}

pub fn captioned_image(out: &mut Writer, figure: &CaptionedImage) {
    with_caption_below(out, &figure.caption, |out| image(out, &figure.image));
}

pub fn with_caption_below(out: &mut Writer, caption: &Caption, content: impl FnOnce(&mut Writer)) {
    out.markup(&format!("<figure{}>\n", id_attribute(caption.label.id.as_deref())));
    content(out);
    figcaption(out, caption);
    out.markup("</figure>\n");
}

pub fn with_caption_above(out: &mut Writer, caption: &Caption, content: impl FnOnce(&mut Writer)) {
    out.markup(&format!("<figure{}>\n", id_attribute(caption.label.id.as_deref())));
    figcaption(out, caption);
    content(out);
    out.markup("</figure>\n");
}

fn figcaption(out: &mut Writer, Caption { label, content }: &Caption) {
    if label.number.is_none() && is_empty(content) {
        return;
    }
    out.markup("<figcaption>");
    if let Some(Number { letter: Some(letter), .. }) = &label.number {
        out.markup(&format!("<span class=\"number\">({letter})</span> "));
    } else if let Some(number) = &label.number {
        let colon = if content.is_empty() { "" } else { ":" };
        out.markup(&format!("<span class=\"number\">{}{colon}</span> ", numbered(number)));
    }
    write(out, content);
    out.markup("</figcaption>\n");
}

/// "Figure 2.1", on one line.
pub fn numbered(number: &Number) -> String {
    if number.name.is_empty() {
        return number.value.clone();
    }
    format!("{}&nbsp;{}", escape(&number.name), number.value)
}
