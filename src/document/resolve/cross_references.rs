//! `@fig-x`, `[Fig. @fig-x]` and `\ref{x}`: references to what has a number.

use super::citation_text::Item;
use crate::document::inputs::Destinations;
use crate::document::text;
use crate::document::tree::{CrossReference, Inline};
use crate::post::label_kind;
use crate::post::latex::ReferenceForm;

/// Last words that lead up to a reference, and are no name for what it refers to.
const LEAD_INS: [&str; 9] = ["see", "also", "cf.", "e.g.", "i.e.", "in", "and", "or", "compare"];

/// None unless all its items are references.
pub fn of_items(items: &[Item], destinations: &Destinations) -> Option<Vec<Inline>> {
    if items.iter().any(|item| label_kind(&item.mentioned.key).is_none()) {
        return None;
    }
    let mut inlines = Vec::new();
    // After "Figs.", each figure is only a number.
    let mut named_kind = None;
    for (index, item) in items.iter().enumerate() {
        let (mentioned, kind) = (item.mentioned, label_kind(&item.mentioned.key));
        if index > 0 && !mentioned.runs_on {
            inlines.push(Inline::Literal(", ".into()));
        }
        let before = text::plain(&item.before);
        let last_word = before.rsplit(' ').next().unwrap_or(&before).trim_end_matches(',');
        let is_name = if mentioned.runs_on {
            last_word.starts_with(char::is_uppercase)
        } else {
            !before.is_empty() && !LEAD_INS.contains(&&*last_word.to_lowercase())
        };
        let is_name = is_name && !mentioned.is_close;
        let is_number = mentioned.short || is_name || kind == named_kind;
        let form = if is_number { ReferenceForm::Number } else { ReferenceForm::Name };
        let mut reference = of_label(&mentioned.key, form, destinations);
        if is_name && last_word.trim_end_matches('.').ends_with('s') {
            named_kind = kind;
        }
        match &mut reference {
            Inline::CrossReference(reference) if is_name && !mentioned.runs_on => {
                reference.text = format!("{before}\u{a0}{}", reference.text);
                reference.prefix = Some(before);
            }
            _ => inlines.extend(item.lead()),
        }
        inlines.push(reference);
        inlines.extend_from_slice(&item.after);
    }
    Some(inlines)
}

/// A label that leads nowhere has had its error, and stays text.
pub fn of_label(label: &str, form: ReferenceForm, destinations: &Destinations) -> Inline {
    let Some(reference) = destinations.references.get(label) else {
        return Inline::Literal(format!("@{label}"));
    };
    Inline::CrossReference(Box::new(CrossReference {
        label: label.to_string(),
        href: reference.href.clone(),
        form,
        prefix: None,
        text: text::of_label(&spelled(label, form, destinations)),
    }))
}

/// As TeX's text, since a `\tag` and a heading can hold maths.
pub fn spelled(label: &str, form: ReferenceForm, destinations: &Destinations) -> String {
    let Some(reference) = destinations.references.get(label) else { return "?".into() };
    match form {
        ReferenceForm::Name => reference.name.clone(),
        ReferenceForm::Number => reference.number.clone(),
        ReferenceForm::Parenthesized => format!("({})", reference.number),
    }
}
