//! The LaTeX in a BibTeX field → text and maths.

use biblatex::{Chunk, Chunks, Spanned};
use regex_lite::{Captures, Regex};
use std::sync::LazyLock;

/// The value of `field` as plain text on one line.
pub fn text(field: &str, tex: &str) -> String {
    let text = match field {
        "doi" | "url" => tex.replace(['\\', '{', '}'], ""),
        _ => chunks(tex).iter().map(|chunk| chunk.v.get()).collect(),
    };
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// TeX as text and maths, with accents on their letters. What cannot be read stays as it is.
pub fn chunks(tex: &str) -> Chunks {
    let entries =
        biblatex::Bibliography::parse(&format!("@misc{{key,note={{{}}}}}", simplified(tex)));
    let read = entries.ok().and_then(|entries| entries.into_vec().pop()?.fields.remove("note"));
    read.unwrap_or_else(|| vec![Spanned::new(Chunk::Normal(tex.into()), 0..tex.len())])
}

/// Respells what the `biblatex` crate does not know, outside maths.
fn simplified(tex: &str) -> String {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let font = "em|emph|it|bf|sc|rm|tt|sl|text(?:it|bf|sc|rm|tt|sf|sl)|mkbibemph|relax|url";
        let pieces = [
            r"\$[^$]+\$",
            &format!(r"(?<font>\\(?:{font})\b\s*)"),
            r#"(?<accent>\\['`^"~=])\\i\b\s*"#,
            r"(?<letter>\\[a-zA-Z]+)\{\}",
            r"\\.|``|''|[~$]",
        ];
        Regex::new(&pieces.join("|")).unwrap()
    });
    PIECE.replace_all(tex.trim(), respelled).into_owned()
}

fn respelled(piece: &Captures) -> String {
    if piece.name("font").is_some() {
        return String::new();
    }
    if let Some(accent) = piece.name("accent") {
        return format!("{}i", accent.as_str());
    }
    if let Some(letter) = piece.name("letter") {
        return format!("{{{}}}", letter.as_str());
    }
    let text = match &piece[0] {
        "~" | "\\ " | "\\," => " ",
        "``" => "“",
        "''" => "”",
        "$" => "\\$",
        other => other,
    };
    text.to_string()
}

#[cfg(test)]
mod tests {
    use super::text;

    #[test]
    fn accents_join_their_letters_and_fonts_go() {
        assert_eq!(text("title", r"\emph{Ribi\`ere} and~Mart\'\i nez"), "Ribière and Martínez");
        assert_eq!(text("url", r"https://a.org/~b\_c"), "https://a.org/~b_c");
    }
}
