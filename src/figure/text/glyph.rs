//! Characters with their fonts, and how wide they are.

/// Sizes in pixels. Nothing is smaller than `SMALL`, not even an exponent.
pub const TITLE: f64 = 15.0;
pub const AXIS_NAME: f64 = 14.0;
pub const NORMAL: f64 = 13.0;
pub const SMALL: f64 = 11.0;

/// Helvetica's advances from ' ' to '~', in thousandths of an em. Arial's are the same.
const ADVANCES: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

#[derive(Clone, Copy, PartialEq)]
pub struct Font {
    pub size: f64,
    /// Above the baseline, in pixels.
    pub rise: f64,
    pub italic: bool,
    pub bold: bool,
}

impl Font {
    pub fn new(size: f64) -> Self {
        Font { size, rise: 0.0, italic: false, bold: false }
    }

    pub fn superscript(self) -> Self {
        Font { size: SMALL, rise: self.rise + 0.38 * self.size, ..self }
    }

    pub fn subscript(self) -> Self {
        Font { size: SMALL, rise: self.rise - 0.24 * self.size, ..self }
    }

    pub fn set(self, text: &str) -> impl Iterator<Item = Glyph> {
        text.chars().map(move |character| Glyph::new(character, self))
    }
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub font: Font,
    /// How far it steps back, in pixels, to stand over or under the glyphs before it.
    pub back: f64,
}

impl Glyph {
    pub fn new(character: char, font: Font) -> Self {
        Glyph { character, font, back: 0.0 }
    }

    /// An estimate that errs on the wide side, since the reader's browser picks the font.
    pub fn width(&self) -> f64 {
        let ems = match self.character {
            c @ ' '..='~' => f64::from(ADVANCES[c as usize - 32]) / 1000.0,
            '\u{300}'..='\u{36f}' | '\u{20d0}'..='\u{20ff}' => 0.0,
            '\u{a0}' | '\u{2004}'..='\u{200a}' => 0.28,
            '−' | '×' | '‖' => 0.6,
            c if c < '\u{530}' && c.is_uppercase() => 0.8,
            c if c < '\u{530}' => 0.62,
            c if c < '\u{2e80}' => 0.9,
            c if c < '\u{1f000}' => 1.0,
            _ => 1.3,
        };
        let weight = if self.font.bold { 1.1 } else { 1.0 };
        ems * self.font.size * weight - self.back
    }
}

pub fn width(glyphs: &[Glyph]) -> f64 {
    glyphs.iter().map(Glyph::width).sum()
}
