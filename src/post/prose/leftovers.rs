//! Markup that Markdown has left as text, though its author can hardly have meant that.

use super::PostBuilder;
use crate::post::Snippet;
use crate::post::model::{Node, Prose};
use crate::post::syntax::markdown::{Dialect, first_line, starts_line};
use pulldown_cmark::Event;
use regex_lite::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

/// As much of a line as is looked at, so that a long one takes no more time than its length.
const REACH: usize = 300;

/// Checks the text that starts at `at`, outside a table. `masked` is all of `text`, without its tokens.
pub fn report(text: &Snippet, masked: &str, at: usize, builder: &mut PostBuilder) {
    static RULE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^\|? *:?--+:? *(?:[|+] *:?-+:? *)+\|? *$").unwrap());
    static SPACED_LINK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\]\([^\s()]+(?: +[^\s()]+)*[./\x01][^\s()]+(?: +[^\s()]+)*\)").unwrap()
    });
    static BOLD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\*\*[^\s*][^*]*\*\*").unwrap());
    let rest = &masked[at..masked.floor_char_boundary(at + REACH)];
    if builder.is_hiding
        || !rest.starts_with(['|', '-', ':', ']', '*'])
        || masked[..at].ends_with('\\')
    {
        return;
    }
    let (line, is_pandoc) = (first_line(rest), builder.dialect() == Dialect::Pandoc);
    let span = |length: usize| text.span(at..at + length);
    if line.contains('|') && RULE.is_match(line) && starts_line(masked, at) {
        let hint = "give it a head above, with as many columns, and set them apart with `|`";
        builder.problems.add(span(line.len()), "this rule makes no table", hint);
    } else if is_pandoc && let Some(link) = SPACED_LINK.find(line) {
        let hint = "write `%20` for each space, or put the address between `<` and `>`";
        builder.problems.add(span(link.end()), "an address with a space makes no link", hint);
    } else if is_pandoc && let Some(bold) = BOLD.find(line) {
        let hint = "move the space or the punctuation out of them, or write `<strong>`";
        builder.problems.notice(
            span(bold.end()),
            "these stars are shown, and make nothing bold",
            hint,
        );
    }
}

/// Makes links of Pandoc's `[A heading]` and `[words][A heading]`. The headings have their ids.
pub fn link_to_headings(builder: &mut PostBuilder) {
    let mut headings = HashMap::new();
    for target in builder.post.targets.iter().rev() {
        if let Some(heading) = &target.heading {
            headings.insert(heading.words.to_lowercase(), (format!("#{}", target.id), target.span));
        }
    }
    let mut body = Prose::new();
    for node in std::mem::take(&mut builder.post.body) {
        body.push(node);
        let Some(name) = bracketed(&body) else { continue };
        let Some((to, span)) = headings.get(&name.to_lowercase()) else { continue };
        if bracketed(&body[..body.len() - 3]).is_some() {
            body.truncate(body.len() - 3);
        }
        let start = body.len() - 3;
        body[start] =
            Node::LinkStart { link: builder.add_link(to.clone(), *span), title: String::new() };
        body[start + 2] = Node::LinkEnd;
    }
    builder.post.body = body;
}

/// The plain words between the brackets that `nodes` end with.
fn bracketed(nodes: &[Node]) -> Option<&str> {
    use {Event::Text, Node::Markdown};
    let [.., Markdown(Text(open)), Markdown(Text(words)), Markdown(Text(close))] = nodes else {
        return None;
    };
    (&**open == "[" && &**close == "]").then_some(words)
}

/// A list or a quotation starts at `at`, after a paragraph. In mid-sentence its mark may be a minus,
/// a plus or a greater-than sign, as it is to Pandoc.
pub fn refuse_wrapped_sign(text: &Snippet, at: usize, builder: &mut PostBuilder) {
    let sign = text.text.len() - text.text[at..].trim_start().len();
    let above = text.text[..sign].trim_end_matches(' ').strip_suffix('\n').unwrap_or_default();
    let is_mid_sentence =
        above.trim_end_matches(' ').ends_with(|c: char| c.is_alphanumeric() || ",)$`".contains(c));
    if is_mid_sentence && !builder.is_hiding && builder.dialect() == Dialect::Pandoc {
        let message = "this line may go on with the sentence above, or start a list or a quotation";
        let hint = "join it to the line above, or leave a blank line between them";
        builder.problems.add(text.span(sign..sign + 1), message, hint);
    }
}
