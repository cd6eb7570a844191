//! TeX → HTML and MathML, by KaTeX, at build time.

use crate::cell::numbers::SUPERSCRIPTS;
use crate::post::Snippet;
use crate::post::tex::without_comments;
use katex::types::{StrictMode, StrictSetting};
use katex::{KatexContext, Settings};
use std::sync::LazyLock;

pub(super) static KATEX: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);

const TEXT_COMMANDS: [&str; 8] =
    ["text", "textrm", "textsf", "texttt", "textbf", "textit", "mbox", "tag"];

/// Sets the formulas of one post. A macro that one defines lasts for those after it.
pub(super) struct Typesetter(Settings);

impl Typesetter {
    pub fn new() -> Self {
        Typesetter(Settings {
            global_group: true,
            strict: StrictSetting::Mode(StrictMode::Ignore),
            ..Settings::default()
        })
    }

    /// On failure: what is wrong, and at which byte of `tex`.
    pub fn set(&mut self, tex: &str, display: bool) -> Result<String, (String, usize)> {
        self.0.display_mode = display;
        // A post's own formulas have lost theirs already, but not a table's or a bibliography's.
        let (tex, _) = without_comments(&Snippet::new(tex, 0));
        katex::render_to_string(&KATEX, &tex.text, &self.0)
            .map_err(|error| (error.kind.to_string(), error.position().unwrap_or(0)))
    }
}

/// TeX that shows computed `text` after the TeX `before`, and does nothing else. A number is set
/// as a number.
pub(super) fn literal(text: &str, before: &str) -> String {
    let in_text = ends_in_text_mode(before);
    let lowered =
        |c: char| SUPERSCRIPTS.iter().find(|(_, raised)| *raised == c).map(|(plain, _)| *plain);
    let is_digits = |part: &str| {
        !in_text
            && !part.is_empty()
            && part.chars().all(|c| c.is_ascii_digit() || "+-.,".contains(c))
    };
    let power = match (text.split_once(" × 10"), text.split_once(['e', 'E'])) {
        (Some((mantissa, raised)), _) => raised
            .chars()
            .map(lowered)
            .collect::<Option<String>>()
            .map(|exponent| (mantissa, exponent)),
        (_, Some((mantissa, exponent))) => Some((mantissa, exponent.to_string())),
        _ => None,
    };
    let digits = |part: &str| part.replace(',', "{,}");
    match power.filter(|(mantissa, exponent)| is_digits(mantissa) && is_digits(exponent)) {
        Some((mantissa, exponent)) => format!("{{{}\\times 10^{{{exponent}}}}}", digits(mantissa)),
        None if is_digits(text) => format!("{{{}}}", digits(text)),
        None => format!("{{\\text{{{}}}}}", text.chars().map(text_character).collect::<String>()),
    }
}

fn ends_in_text_mode(tex: &str) -> bool {
    // For each open brace, whether what it holds is text.
    let mut modes = vec![false];
    let mut characters = tex.char_indices();
    while let Some((at, c)) = characters.next() {
        let mode = modes.len() - 1;
        match c {
            '\\' => drop(characters.next()),
            '$' => modes[mode] ^= true,
            '{' => {
                let command =
                    tex[..at].trim_end().trim_end_matches(|c: char| c.is_ascii_alphabetic());
                modes.push(
                    modes[mode]
                        || (command.ends_with('\\')
                            && TEXT_COMMANDS.contains(&tex[command.len()..at].trim())),
                );
            }
            '}' if mode > 0 => drop(modes.pop()),
            _ => {}
        }
    }
    modes.pop() == Some(true)
}

fn text_character(c: char) -> String {
    match c {
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '{' | '}' | '$' | '%' | '&' | '#' | '_' => format!("\\{c}"),
        // In braces, neighbours form no ligature.
        '-' | '`' | '\'' => format!("{{{c}}}"),
        _ if c.is_control() => " ".into(),
        _ if c.is_ascii() => c.into(),
        _ => format!("\\char\"{:X} ", u32::from(c)),
    }
}
