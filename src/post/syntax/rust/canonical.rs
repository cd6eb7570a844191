//! One spelling for a piece of code, by which records name values and tell that code has changed.

use super::lexer::{Token, TokenKind, tokens_of_records};

/// One spelling for all the ways to lay out `code`, and for all that rustfmt makes of them.
pub fn canonical(code: &str) -> String {
    respelled(&compact(code))
}

/// `code` without its layout, trailing commas, or braces around a closure's body. Records of
/// format 1 name values by this text, so it must stay as it is.
pub fn compact(code: &str) -> String {
    let tokens = Vec::from_iter(tokens_of_records(code).filter(Token::is_significant));
    let mut text = String::new();
    let mut previous: Option<Token> = None;
    let mut braces_kept = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map_or(")", |next| next.text);
        let kept = match token.text {
            "," => ![")", "]", "}"].contains(&next),
            "{" => {
                let follows_closure_head = previous.is_some_and(|previous| previous.text == "|");
                braces_kept.push(!follows_closure_head);
                !follows_closure_head
            }
            "}" => braces_kept.pop().unwrap_or(true),
            _ => true,
        };
        if kept {
            if previous.is_some_and(|last| last.text == "," || (last.is_word() && token.is_word()))
            {
                text.push(' ');
            }
            text.push_str(token.text);
            previous = Some(*token);
        }
    }
    text
}

/// [`compact`] text, with one choice made wherever rustfmt adds, drops or swaps tokens.
pub fn respelled(compact: &str) -> String {
    // Compact text has no comments: what lexes as one, such as `a/*b`, is passed through.
    let mut open: Vec<(&str, Vec<Piece>)> = Vec::new();
    let mut pieces = Vec::new();
    for token in tokens_of_records(compact).filter(|token| token.kind != TokenKind::Whitespace) {
        if matches!(token.text, "(" | "[" | "{") {
            open.push((token.text, std::mem::take(&mut pieces)));
        } else if matches!(token.text, ")" | "]" | "}")
            && let Some((opener, outer)) = open.pop()
        {
            let inner = std::mem::replace(&mut pieces, outer);
            push_group(&mut pieces, opener, inner, token.text);
        } else {
            pieces.push(Piece { text: token.text.into(), is_word: token.is_word() });
        }
    }
    while let Some((opener, outer)) = open.pop() {
        let inner = std::mem::replace(&mut pieces, outer);
        push_group(&mut pieces, opener, inner, "");
    }
    spelled(&tidied(pieces))
}

/// A token, or a whole group in brackets.
#[derive(Clone)]
struct Piece {
    text: String,
    is_word: bool,
}

fn push_group(before: &mut Vec<Piece>, opener: &str, inner: Vec<Piece>, closer: &str) {
    const BEFORE_EXPRESSIONS: [&str; 10] =
        ["break", "else", "for", "if", "in", "let", "match", "mut", "return", "while"];
    let follows = |texts: &[&str]| ends_with(before, texts);
    let is_call = before.last().is_some_and(|last| {
        let is_name = last.is_word && !BEFORE_EXPRESSIONS.contains(&&*last.text);
        is_name || last.text.starts_with(['(', '['])
    });
    let inner = tidied(inner);
    let text = match (opener, &inner[..]) {
        ("(", [only]) if !is_call && only.text.starts_with('(') => only.text.clone(),
        ("{", [_, ..]) if follows(&["=", ">"]) => {
            // The body of an arm: its braces come and go with the length of the line.
            before.extend(inner);
            ",".into()
        }
        ("{", _) if follows(&[":", ":"]) => {
            // A list of imports, which is sorted, and unwrapped if it has only one.
            let mut paths: Vec<_> = inner.split(|piece| piece.text == ",").map(spelled).collect();
            paths.sort();
            before.truncate(before.len() - 2);
            match &paths[..] {
                [only] => format!("::{only}"),
                _ => format!("::{{{}}}", paths.join(", ")),
            }
        }
        _ if follows(&["vec", "!"]) => format!("[{}]", spelled(&inner)),
        _ => format!("{opener}{}{closer}", spelled(&inner)),
    };
    before.push(Piece { text, is_word: false });
}

/// The pieces of one group, without those that mean nothing where they stand.
fn tidied(pieces: Vec<Piece>) -> Vec<Piece> {
    let has_arms = pieces.array_windows().any(|[a, b]| a.text == "=" && b.text == ">");
    let mut kept: Vec<Piece> = Vec::new();
    let mut in_parameters = false;
    for piece in pieces {
        if in_parameters && piece.text == "|" {
            in_parameters = false;
            kept.pop_if(|last| last.text == ",");
            kept.push(piece);
            continue;
        }
        let last = kept.last().map_or("", |last| &last.text);
        let ends_an_arm = has_arms && (matches!(last, "" | ",") || last.starts_with('{'));
        let is_redundant = match &*piece.text {
            ";" => matches!(last, "" | ";") || last.starts_with('{'),
            "," | "|" => ends_an_arm,
            _ => false,
        };
        if is_redundant {
            continue;
        }
        in_parameters |= piece.text == "|" && matches!(last, "" | "," | "=" | ">" | "move");
        if matches!((last, &*piece.text), (";", ",") | (",", ">")) {
            kept.pop();
        }
        kept.push(piece);
        for needless in [&[":", ":", "<", ">"][..], &["<", ">"]] {
            if ends_with(&kept, needless) {
                kept.truncate(kept.len() - needless.len());
            }
        }
    }
    let mut kept = with_imports_sorted(&kept);
    while kept.pop_if(|last| matches!(&*last.text, "," | ";")).is_some() {}
    kept
}

fn with_imports_sorted(pieces: &[Piece]) -> Vec<Piece> {
    let mut statements: Vec<_> = pieces.split_inclusive(|piece| piece.text == ";").collect();
    for imports in statements.chunk_by_mut(|a, b| a[0].text == "use" && b[0].text == "use") {
        imports.sort_by_cached_key(|import| spelled(import));
    }
    statements.concat()
}

fn ends_with(pieces: &[Piece], texts: &[&str]) -> bool {
    let tail = &pieces[pieces.len().saturating_sub(texts.len())..];
    tail.iter().map(|piece| piece.text.as_str()).eq(texts.iter().copied())
}

fn spelled(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let last = pieces[..index].last();
        if last.is_some_and(|last| last.text == "," || (last.is_word && piece.is_word)) {
            text.push(' ');
        }
        text.push_str(&piece.text);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{canonical, compact};

    #[test]
    fn code_is_spelled_alike_before_and_after_rustfmt() {
        let pairs = [
            ("(((a+b)))*2.0", "(a + b) * 2.0"),
            ("f(((a)), -((b)))", "f((a), -(b))"),
            ("if ((a)) {1} else {2}", "if (a) { 1 } else { 2 }"),
            ("match n {|0=>{1}|1|2=>{f(2)},_=>{3}}", "match n { 0 => 1, 1 | 2 => f(2), _ => 3, }"),
            ("match n {0=>if a {1} else {2},_=>3}", "match n {0=>{if a {1} else {2}} _=>3,}"),
            ("match n {0=>{return 1;} _=>{}}", "match n { 0 => return 1, _ => {} }"),
            ("{let a=1;; if b {return a} ;a}", "{ let a = 1; if b { return a; }; a }"),
            ("xs.map(|x|{return x}).sum::<f64,>()", "xs.map(|x| { return x; }).sum::<f64>()"),
            ("xs.fold(0, |a, b,| a + b, |c| c)", "xs.fold(0, |a, b| a + b, |c| c)"),
            ("{use b::{c::{D}}; use a::{Y, X}; D}", "{ use a::{X, Y}; use b::c::D; D }"),
            ("vec!(1,2).len::<>()", "vec![1, 2].len()"),
        ];
        for (typed, formatted) in pairs {
            assert_eq!(canonical(typed), canonical(formatted));
        }
    }

    #[test]
    fn c_strings_keep_the_spelling_of_the_released_records() {
        assert_eq!(compact(r#"c"a b".count_bytes()"#), r#"c "a b".count_bytes()"#);
        assert_eq!(compact(r##"f(cr#"a "( b )" c"#)"##), r##"f(cr#"a "(b)" c"#)"##);
    }

    #[test]
    fn what_means_something_stays() {
        for code in ["Ok(())", "f((a, b))", "(a+b)*c", "a/*b+c", "xs.map(|x|x+1)", "[0;3]", "f(a"] {
            assert_eq!(canonical(&code.replace("/*", "/ *")), code);
        }
    }
}
