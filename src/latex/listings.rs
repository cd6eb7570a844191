//! Code and printed output, verbatim.

use super::characters;
use super::text;
use super::writer::{Writer, environment};
use unicode_normalization::UnicodeNormalization;

/// A listing of at most this many lines stays on one page.
const SHORT: usize = 12;

pub fn code(out: &mut Writer, code: &str) -> String {
    verbatim(out, "code", code)
}

pub fn printed(out: &mut Writer, text: &str) -> String {
    verbatim(out, "printed", text)
}

fn verbatim(out: &mut Writer, name: &str, text: &str) -> String {
    let mut kept = String::new();
    for character in text.trim_end().nfc().filter(|character| *character != '\r') {
        let cluster = character.to_string();
        if matches!(character, ' '..='~' | '\n' | '\t') {
            kept.push(character);
        } else if let Some(setting) = characters::setting(&cluster) {
            let tex = text::in_text(out, setting);
            if tex != cluster {
                out.verbatim_characters.insert(character, tex);
            }
            kept.push(character);
        } else {
            out.losses.add_characters(out.origin, &cluster);
            kept += &format!("[{}]", text::code_points(&cluster));
        }
    }
    if kept.is_empty() {
        return kept;
    }
    // An `\end` could close the environment, and then the rest would be TeX.
    if out.position.is_argument || kept.contains("\\end") {
        let path = out.add_file("listings", name, "txt", (kept + "\n").into_bytes());
        return format!("\\input{name}{{{path}}}");
    }
    let options = if (2..=SHORT).contains(&kept.lines().count()) { "[samepage]" } else { "" };
    environment(name, options, &kept)
}
