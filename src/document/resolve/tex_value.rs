//! Computed values as TeX, to be put into a formula.

use crate::number::format::SUPERSCRIPTS;

const TEXT_COMMANDS: [&str; 8] =
    ["text", "textrm", "textsf", "texttt", "textbf", "textit", "mbox", "tag"];

/// TeX that shows computed `text` after the TeX `before`, and does nothing else. A number is set
/// as a number.
pub fn literal(text: &str, before: &str) -> String {
    if !ends_in_text_mode(before)
        && let Some(number) = number(text)
    {
        return format!("{{{number}}}");
    }
    let characters: String = text.chars().map(text_character).collect();
    format!("{{\\text{{{characters}}}}}")
}

fn number(text: &str) -> Option<String> {
    let is_digits = |part: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_digit() || "+-.,".contains(c))
    };
    // In braces, a comma has no space after it.
    let digits = |part: &str| part.replace(',', "{,}");
    if is_digits(text) {
        return Some(digits(text));
    }
    let (mantissa, exponent) = split_power(text)?;
    if !is_digits(mantissa) || !is_digits(&exponent) {
        return None;
    }
    Some(format!("{}\\times 10^{{{exponent}}}", digits(mantissa)))
}

/// The mantissa and the exponent of `1.5e-3` or `1.5 × 10⁻³`.
fn split_power(text: &str) -> Option<(&str, String)> {
    if let Some((mantissa, superscript)) = text.split_once(" × 10") {
        let lowered =
            |c: char| SUPERSCRIPTS.iter().find(|(_, raised)| *raised == c).map(|(plain, _)| *plain);
        return Some((mantissa, superscript.chars().map(lowered).collect::<Option<_>>()?));
    }
    let (mantissa, exponent) = text.split_once(['e', 'E'])?;
    Some((mantissa, exponent.to_string()))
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

#[cfg(test)]
mod tests {
    use super::literal;

    #[test]
    fn numbers_are_set_as_numbers() {
        assert_eq!(literal("-1,000.5", "x ="), "{-1{,}000.5}");
        assert_eq!(literal("1.5e-3", ""), r"{1.5\times 10^{-3}}");
        assert_eq!(literal("1.5 × 10⁻³", ""), r"{1.5\times 10^{-3}}");
    }

    #[test]
    fn all_else_stays_text() {
        assert_eq!(literal("a_b%", ""), r"{\text{a\_b\%}}");
        assert_eq!(literal("1e3", r"\text{about "), r"{\text{1e3}}");
        assert_eq!(literal("1e3", r"\text{about} "), r"{1\times 10^{3}}");
    }
}
