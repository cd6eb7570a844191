//! Captions, and what floats with them.

use super::writer::{Position, Writer, environment};
use super::{inlines, references};
use crate::document::{Caption, Number, is_blank};
use crate::post::Kind;

/// The room that a figure or a table needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Column,
    /// Both columns, in a journal that has two.
    Wide,
    /// More than a page.
    Long,
}

/// `content` under or over its caption. It floats if it has a number, fits on a page, and stands
/// where it can. `kind` holds if the caption has none.
pub fn captioned(
    out: &mut Writer,
    caption: &Caption,
    kind: Kind,
    size: Size,
    content: impl FnOnce(&mut Writer) -> String,
) -> String {
    let number = caption.label.number.as_ref();
    let kind = number.map_or(kind, |number| number.kind);
    let name = if kind.is_float() { kind.to_string().to_lowercase() } else { "figure".into() };
    let outer = out.position;
    let is_part = outer.float.is_some();
    let is_whole = size != Size::Long && kind != Kind::Listing;
    let floats = number.is_some() && is_whole && !outer.is_boxed;

    let earlier_notes = std::mem::take(&mut out.waiting_footnotes);
    let float = if number.is_some() { Some(kind) } else { outer.float };
    let content =
        out.at(Position { is_boxed: outer.is_boxed || is_whole, float, ..outer }, content);
    let (words, id) = (inlines::line(out, &caption.content), caption.label.id.as_deref());
    let caption = match number {
        Some(Number { letter: Some(_), .. }) if is_part => {
            format!("\\partcaption{{{words}}}{}", references::label(out, id))
        }
        Some(_) => format!("\\caption{{{words}}}{}", references::label(out, id)),
        None if is_blank(&caption.content) => references::anchor(out, id),
        None => format!("{}\\plaincaption{{{words}}}", references::anchor(out, id)),
    };
    let parts = if kind == Kind::Figure { [content, caption] } else { [caption, content] };
    let inside = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n");
    let notes = std::mem::replace(&mut out.waiting_footnotes, earlier_notes);
    if floats {
        // It may land on another page, so its footnotes go with it.
        let notes = if notes.is_empty() { notes } else { environment("floatnotes", "", &notes) };
        let name = if size == Size::Wide { name + "*" } else { name };
        return environment(&name, "[!htbp]", &format!("\\centering\n{inside}\n{notes}"));
    }
    out.waiting_footnotes += &notes;
    if is_part {
        environment("minipage", "[t]{\\linewidth}", &format!("\\centering\n{inside}"))
    } else if is_whole {
        environment("inplace", &format!("{{{name}}}"), &inside)
    } else {
        environment("overpages", &format!("{{{name}}}"), &inside)
    }
}
