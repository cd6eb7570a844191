//! A label: the author's text as one row of glyphs, and as plain text.

use super::glyph::{Font, Glyph, NORMAL, width};
use super::tex;
use crate::tex::dollar::split_maths;

#[derive(Clone)]
pub struct Label {
    pub size: f64,
    pub glyphs: Vec<Glyph>,
}

impl Label {
    /// The author's text. Bad TeX stays as it was typed; [`check`] reports it.
    pub fn new(text: &str, size: f64) -> Self {
        let font = Font::new(size);
        Label { size, glyphs: typeset(text, font).unwrap_or_else(|_| font.set(text).collect()) }
    }

    /// Text with an exponent, which may be empty.
    pub fn power(base: &str, exponent: &str, size: f64) -> Self {
        let font = Font::new(size);
        Label { size, glyphs: font.set(base).chain(font.superscript().set(exponent)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.glyphs.is_empty()
    }

    pub fn width(&self) -> f64 {
        width(&self.glyphs)
    }

    /// The distance from one line to the next.
    pub fn height(&self) -> f64 {
        (1.35 * self.size).round()
    }

    /// Breaks at spaces, or within a word that is too long. What does not fit ends in an ellipsis.
    pub fn wrap(&self, room: f64, max_lines: usize) -> Vec<Label> {
        let mut lines = Vec::new();
        let mut rest = &self.glyphs[..];
        while !rest.is_empty() && lines.len() < max_lines {
            let mut end = fitting(rest, room);
            let mut ending = "";
            if end < rest.len() && lines.len() + 1 == max_lines {
                end = fitting(rest, room - self.size);
                ending = "…";
            } else if end < rest.len() {
                let last = |space| rest[..=end].iter().rposition(|g| g.character == space);
                end = last(' ').or(last(tex::SPACE)).filter(|&at| at > 0).unwrap_or(end);
            }
            let glyphs = rest[..end].iter().copied().chain(Font::new(self.size).set(ending));
            lines.push(Label { size: self.size, glyphs: glyphs.collect() });
            let spaces = rest[end..].iter().take_while(|g| g.character.is_whitespace()).count();
            rest = &rest[end + spaces..];
        }
        lines
    }

    pub fn widest_word(&self) -> f64 {
        self.glyphs.split(|glyph| glyph.character == ' ').map(width).fold(0.0, f64::max)
    }
}

pub fn widest<'a>(labels: impl IntoIterator<Item = &'a Label>) -> f64 {
    labels.into_iter().map(Label::width).fold(0.0, f64::max)
}

pub fn total_height(lines: &[Label]) -> f64 {
    lines.iter().map(Label::height).sum()
}

/// Fails if the label holds bad TeX.
pub fn check(text: &str) -> Result<(), String> {
    let complain = |why| format!("the label `{text}` holds bad TeX: {why}");
    typeset(text, Font::new(NORMAL)).map(drop).map_err(complain)
}

/// A label as plain text: `$\alpha^2$` gives `α²`.
pub fn plain(label: &str) -> String {
    let glyphs = Label::new(label, NORMAL).glyphs;
    let runs = glyphs.chunk_by(|a, b| a.font.rise == b.font.rise).map(|run| {
        let text = characters(run).replace(tex::SPACE, " ");
        match run[0].font.rise {
            0.0 => text,
            0.0.. => plain_script(&text, '^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
            _ => plain_script(&text, '_', "₀₁₂₃₄₅₆₇₈₉₊₋"),
        }
    });
    runs.collect()
}

/// An exponent or index in Unicode's small digits if it can be, or else after `sign`.
fn plain_script(text: &str, sign: char, small_forms: &str) -> String {
    let small = |c| small_forms.chars().nth("0123456789+−".chars().position(|known| known == c)?);
    let all_small: Option<String> = text.chars().map(small).collect();
    all_small.unwrap_or_else(|| match text.chars().count() {
        1 => format!("{sign}{text}"),
        _ => format!("{sign}({text})"),
    })
}

fn characters(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.character).collect()
}

/// How many glyphs fit in `room`: at least one, so that wrapping ends.
fn fitting(glyphs: &[Glyph], room: f64) -> usize {
    let mut used = 0.0;
    let fits = |glyph: &&Glyph| {
        used += glyph.width();
        used <= room
    };
    glyphs.iter().take_while(fits).count().max(1)
}

fn typeset(text: &str, font: Font) -> Result<Vec<Glyph>, String> {
    let text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    let mut glyphs = Vec::new();
    for (piece, is_maths) in split_maths(&text) {
        glyphs.extend(if is_maths {
            tex::typeset(&piece, font)?
        } else {
            font.set(&piece).collect()
        });
    }
    glyphs.retain(|glyph| !glyph.character.is_control());
    Ok(glyphs)
}
