//! Which single dollars delimit a formula: Pandoc's rule, and the prices that it would misread.
//! Prose and the labels of figures both follow it.

/// Whether a dollar with this text `after` it can start a formula.
pub fn opens(after: &str) -> bool {
    let mut next = after.chars();
    match (next.next(), next.next()) {
        (None, _) => false,
        // `price ($)`, `5$, or 6$`, `$/kg`, `<kbd>$</kbd>`.
        (Some(')'), second) => second == Some('$'),
        (Some(',' | '.' | ';' | ':'), second) => !second.is_none_or(char::is_whitespace),
        (Some('/'), second) => !second.is_none_or(char::is_alphanumeric),
        (Some('<'), Some('/')) => false,
        (Some(first), _) => !first.is_whitespace(),
    }
}

/// Whether a dollar can end the formula `inside`.
pub fn closes(inside: &str, after: &str) -> bool {
    (!inside.ends_with(char::is_whitespace) || inside.ends_with("\\ "))
        && !after.starts_with(|c: char| c.is_ascii_digit())
        && !starts_another(inside, after)
}

/// Whether the first dollar was a price's or a variable's, and the second is something else's.
fn starts_another(inside: &str, after: &str) -> bool {
    let is_price = inside.starts_with(|c: char| c.is_ascii_digit() || c == '`');
    let is_variable =
        inside.starts_with('{') || inside.bytes().take(2).all(|byte| byte.is_ascii_uppercase());
    let goes_on = after.starts_with(|c: char| c.is_alphabetic() || "\\{`".contains(c));
    match inside.chars().next_back() {
        // `$5 ($n$ runs)`, `$5, in dollars ($)`.
        Some('(') => is_price && (goes_on || after.starts_with(')')),
        Some('[' | '*' | '_' | '"' | '“' | '|') => is_price && goes_on,
        // A range of computed prices.
        Some('-' | '–' | '—') => is_price && after.starts_with('`'),
        // `$HOME/$USER`.
        Some('/' | ':') => (is_price || is_variable) && goes_on,
        _ => false,
    }
}

/// The pieces of a text in which only formulas and `\$` are markup, and whether each is a formula.
pub fn split_maths(mut rest: &str) -> Vec<(String, bool)> {
    let words = |text: &str| (text.replace("\\$", "$"), false);
    let mut pieces = Vec::new();
    while let Some(dollar) = next_dollar(rest) {
        pieces.push(words(&rest[..dollar]));
        rest = &rest[dollar + 1..];
        match formula_at(rest) {
            Some(formula) => {
                pieces.push((formula.to_owned(), true));
                rest = &rest[formula.len() + 1..];
            }
            None => pieces.push(words("$")),
        }
    }
    pieces.push(words(rest));
    pieces
}

fn next_dollar(text: &str) -> Option<usize> {
    text.match_indices('$').map(|(at, _)| at).find(|&at| !text[..at].ends_with('\\'))
}

/// The formula that a dollar starts, given the text after that dollar.
fn formula_at(text: &str) -> Option<&str> {
    let end = next_dollar(text)?;
    let (inside, after) = (&text[..end], &text[end + 1..]);
    (!inside.is_empty() && opens(text) && closes(inside, after)).then_some(inside)
}

#[cfg(test)]
mod tests {
    use super::split_maths;

    fn formulas(text: &str) -> Vec<String> {
        let formulas = split_maths(text).into_iter().filter(|(_, is_formula)| *is_formula);
        formulas.map(|(tex, _)| tex).collect()
    }

    #[test]
    fn prices_and_variables_keep_their_dollars() {
        for text in
            ["Set $HOME/$USER first", "$5 and $10", "price ($) and cost ($)", "$/kg or k$", "$$"]
        {
            let pieces = split_maths(text).into_iter().map(|(piece, _)| piece);
            assert_eq!(pieces.collect::<String>(), text);
        }
    }

    #[test]
    fn formulas_are_found_beside_them() {
        assert_eq!(formulas(r"$5 ($n$ runs), \$x\$ and $f(x)$/$\alpha$"), ["n", "f(x)", r"\alpha"]);
    }
}
