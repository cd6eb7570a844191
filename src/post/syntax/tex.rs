//! TeX's comments, which KaTeX would copy into a formula's MathML annotation.

use crate::diagnostic::Span;
use crate::post::Snippet;
use crate::tex::comment_start;

/// `tex` without its comments, and whether it ends inside one.
pub fn without_comments(tex: &Snippet) -> (Snippet, bool) {
    let (mut kept, mut from) = (tex.slice(0..0), 0);
    while let Some(start) = comment_start(&tex.text[from..]).map(|at| from + at) {
        kept.push_from(tex, from..start);
        let Some(line_end) = tex.text[start..].find('\n').map(|at| start + at) else {
            return (kept, true);
        };
        // A comment takes its line break with it, but that must still end a command's name.
        let before = &tex.text[from..start];
        let stem = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '@');
        let ends_name = stem.len() < before.len() && stem.ends_with('\\');
        from = if ends_name { line_end } else { line_end + 1 };
    }
    kept.push_from(tex, from..tex.text.len());
    (kept, false)
}

/// As [`without_comments`], for TeX with values between its pieces. A comment drops those too.
pub fn pieces_without_comments(
    pieces: Vec<(Snippet, Option<usize>)>,
) -> Vec<(Snippet, Option<usize>)> {
    let (mut kept, mut in_comment) = (Vec::new(), false);
    for (mut piece, value) in pieces {
        if in_comment {
            let Some(line_end) = piece.text.find('\n') else { continue };
            piece = piece.slice(line_end..piece.text.len());
        }
        (piece, in_comment) = without_comments(&piece);
        kept.push((piece, if in_comment { None } else { value }));
    }
    kept
}

/// The first `%` that starts a comment but reads as a percent sign: `95% \pm 2`.
pub fn percent_sign(pieces: &[(Snippet, Option<usize>)]) -> Option<Span> {
    let mut in_comment = false;
    for (index, (piece, _)) in pieces.iter().enumerate() {
        let mut from = 0;
        for line in piece.text.split_inclusive('\n') {
            if !in_comment && let Some(at) = comment_start(line) {
                let follows_value = index > 0 && from + at == 0;
                let follows_number =
                    follows_value || line[..at].ends_with(|c: char| c.is_ascii_digit());
                // At the end of a line, it is TeX's way to join that line to the next.
                let joins_lines = line.ends_with('\n') && line[at + 1..].trim().is_empty();
                if follows_number && !joins_lines {
                    return Some(piece.span(from + at..from + at + 1));
                }
                in_comment = true;
            }
            in_comment &= !line.ends_with('\n');
            from += line.len();
        }
    }
    None
}
