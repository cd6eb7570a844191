//! Any text as TeX that shows it, and does nothing else.

use super::characters::{self, Setting};
use super::writer::Writer;
use std::fmt::Write;

pub fn prose(out: &mut Writer, text: &str) -> String {
    let mut tex = String::new();
    let mut clusters = characters::clusters(text).peekable();
    while let Some(cluster) = clusters.next() {
        if let &[byte] = cluster.as_bytes() {
            push_ascii(&mut tex, char::from(byte), clusters.peek().copied());
            continue;
        }
        let Some(mut setting) = characters::setting(cluster) else {
            let mut run = cluster.to_string();
            let is_unknown = |next: &&str| !next.is_ascii() && characters::setting(next).is_none();
            run.extend(std::iter::from_fn(|| clusters.next_if(is_unknown)));
            tex += &unknown(out, &run);
            continue;
        };
        // `⁻¹²` is one exponent, and a Greek word is one formula.
        while let Some(next) = clusters.peek() {
            match (&mut setting, characters::setting(next)) {
                (Setting::Raised(run), Some(Setting::Raised(more)))
                | (Setting::Lowered(run), Some(Setting::Lowered(more))) => *run += &more,
                (Setting::Maths(run), Some(Setting::Maths(more)))
                    if is_greek(cluster) && is_greek(next) =>
                {
                    *run += &format!(" {more}");
                }
                _ => break,
            }
            clusters.next();
        }
        tex += &in_text(out, setting);
    }
    tex
}

fn is_greek(cluster: &str) -> bool {
    cluster.starts_with(|c| matches!(c, '\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}'))
}

/// For the PDF's outline, which takes any character and no maths.
pub fn bookmark(text: &str) -> String {
    let mut tex = String::new();
    for character in text.chars() {
        push_ascii(&mut tex, character, None);
    }
    tex
}

/// Monospaced, and free to break after punctuation.
pub fn code(out: &mut Writer, code: &str) -> String {
    let breaks_after = |c: char| code.len() > 16 && "_/,(.".contains(c);
    let pieces = code.split_inclusive(breaks_after).map(|piece| prose(out, piece));
    let tex = Vec::from_iter(pieces).join("\\allowbreak{}");
    format!("\\texttt{{{}}}", tex.replace("  ", " \\ "))
}

/// A computed value or a table's entry. A number gets a true minus, and stays on one line.
pub fn value(out: &mut Writer, text: &str) -> String {
    let is_number = |c: char| c.is_ascii_digit() || " ×.,e+-%".contains(c) || !c.is_ascii();
    let digits = text.strip_prefix('-').unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) || !digits.chars().all(is_number) {
        return prose(out, text);
    }
    let sign = if text.starts_with('-') { "$-$" } else { "" };
    format!("{sign}{}", prose(out, &digits.replace(" × ", "\u{a0}×\u{a0}")))
}

pub fn in_text(out: &mut Writer, setting: Setting) -> String {
    match setting {
        Setting::Cyrillic(letter, glyph) => {
            out.macros.cyrillic.insert(letter, glyph);
            letter.into()
        }
        Setting::Text(tex) => tex,
        Setting::Maths(tex) => format!("\\ensuremath{{{tex}}}"),
        Setting::Raised(tex) => format!("\\ensuremath{{{{}}^{{{tex}}}}}"),
        Setting::Lowered(tex) => format!("\\ensuremath{{{{}}_{{{tex}}}}}"),
    }
}

/// Text that pdfLaTeX has no font for. It stays in the source, for a frame that has one.
pub fn unknown(out: &mut Writer, text: &str) -> String {
    out.macros.has_missing_text = true;
    if !out.inputs.own_frame.is_some_and(|frame| frame.contains("\\missingtext")) {
        out.losses.add_characters(out.origin, text);
    }
    format!("\\missingtext{{{}}}{{{}}}", bookmark(text), code_points(text))
}

pub fn code_points(text: &str) -> String {
    Vec::from_iter(text.chars().map(|c| format!("U+{:04X}", u32::from(c)))).join(" ")
}

fn push_ascii(tex: &mut String, character: char, next: Option<&str>) {
    match character {
        '\\' => *tex += "\\textbackslash{}",
        '^' => *tex += "\\textasciicircum{}",
        '~' => *tex += "\\textasciitilde{}",
        '`' => *tex += "\\textasciigrave{}",
        '\'' => *tex += "\\textquotesingle{}",
        '"' => *tex += "\\textquotedbl{}",
        '<' => *tex += "\\textless{}",
        '>' => *tex += "\\textgreater{}",
        '|' => *tex += "\\textbar{}",
        '{' | '}' | '$' | '%' | '&' | '#' | '_' => tex.extend(['\\', character]),
        // They could be taken for an option of the command before them, or end one.
        '[' | ']' | '*' => tex.extend(['{', character, '}']),
        // Two of them would join into one glyph.
        '-' | ',' if next.is_some_and(|next| next.starts_with(character)) => {
            tex.extend([character, '{', '}']);
        }
        _ if character.is_control() => tex.push(' '),
        _ => tex.push(character),
    }
}

/// For `\href`, in a form that is safe in the argument of another command too.
pub fn url(url: &str) -> String {
    let mut tex = String::new();
    for byte in url.bytes() {
        match byte {
            b'#' | b'%' | b'&' => tex.extend(['\\', char::from(byte)]),
            _ if byte.is_ascii_alphanumeric() || b"-._~:/?@!'()*+,;=".contains(&byte) => {
                tex.push(char::from(byte));
            }
            _ => _ = write!(tex, "\\%{byte:02X}"),
        }
    }
    tex
}

/// A label, a citation's key or a file's name. What TeX or arXiv could trip over is spelt in hex.
pub fn name(name: &str) -> String {
    let spell = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || "-_:.".contains(c) => c.to_string(),
        _ => format!("+{:x}", u32::from(c)),
    };
    name.chars().map(spell).collect()
}
