//! The node of `@key` or `[see @a; @b, p. 3]`.

use super::PostBuilder;
use crate::post::model::{Link, Mention, Mentioned, Node, Prose, label_kind};
use crate::post::syntax::markdown::{quote_depth, unquoted};
use crate::post::{Snippet, scan};
use std::ops::Range;
use std::sync::Arc;

/// `parse` reads the words around each key.
pub fn node(
    text: &Snippet,
    range: Range<usize>,
    is_in_link: bool,
    builder: &mut PostBuilder,
    parse: fn(&Snippet, &mut PostBuilder) -> Prose,
) -> Node {
    let typed = unquoted(text, range.clone(), quote_depth(&text.text, range));
    let mut items = Vec::new();
    for item in scan::mention::items(&typed.text).unwrap_or_default() {
        let span = typed.span(item.span.start..item.span.end);
        if label_kind(&item.key).is_some() {
            builder.post.references.push(Link { to: item.key.clone(), span });
        }
        let [before, after] = [item.before, item.after].map(|words| {
            if words.is_empty() { Prose::new() } else { parse(&typed.slice(words), builder) }
        });
        let Mentioned { runs_on, is_close, key, typed, locator, short, .. } = item;
        items.push(Mentioned {
            runs_on,
            before,
            is_close,
            key,
            typed,
            locator,
            after,
            short,
            span,
        });
    }
    Node::Mention(Arc::new(Mention { bracketed: typed.text.starts_with('['), is_in_link, items }))
}
