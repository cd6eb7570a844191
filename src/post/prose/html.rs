//! The author's own HTML. Its links are checked like any others, and its comments stay private.

use super::PostBuilder;
use crate::post::model::{Node, Prose, label_kind};
use crate::post::scan::condition;
use crate::post::syntax::markdown::{self, Dialect};
use crate::post::syntax::urls::{self, Markup, Tag};
use crate::post::{Problems, Snippet};
use pulldown_cmark::Event;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

pub fn parse(html: &Snippet, builder: &mut PostBuilder) -> Prose {
    let raw = |from: usize, to: usize| {
        Node::Markdown(Event::InlineHtml(html.text[from..to].to_string().into()))
    };
    let (mut nodes, mut from) = (Prose::new(), 0);
    for markup in urls::markup(&html.text) {
        match markup {
            Markup::Comment(comment) => {
                nodes.push(raw(from, comment.start));
                from = comment.end;
            }
            Markup::Tag(tag) => {
                add_anchor(html, &tag, builder);
                refuse_condition(html, &tag, &mut builder.problems);
                report_foreign(html, &tag, builder);
                for url in tag.urls(&html.text) {
                    let to = urls::unescaped(&html.text[url.clone()]);
                    let link = builder.add_link(to, html.span(url.clone()));
                    nodes.extend([raw(from, url.start), Node::Url(link)]);
                    from = url.end;
                }
            }
        }
    }
    nodes.push(raw(from, html.text.len()));
    nodes
}

fn add_anchor(html: &Snippet, tag: &Tag, builder: &mut PostBuilder) {
    let name = if tag.name == "a" { tag.get("name") } else { None };
    if let Some(id) = tag.get("id").or(name) {
        builder.add_label(html.text[id.clone()].replace("&amp;", "&"), html.span(id));
    }
}

/// Reports a tag that means something to another tool, or to its author, and nothing to a browser.
fn report_foreign(html: &Snippet, tag: &Tag, builder: &mut PostBuilder) {
    if builder.is_hiding {
        return;
    }
    let value = |name| tag.get(name).map_or("", |value| &html.text[value]);
    let has_class = |starts: &[&str]| {
        value("class").split_whitespace().any(|class| starts.iter().any(|it| class.starts_with(it)))
    };
    let span = html.span(tag.range.clone());
    let name = &html.text[tag.range.start + 1..][..tag.name.len()];
    // `Vec<T>` or `<Listing caption="…">`, but not `<BR>` or `<A href="…">`.
    let is_type = name.starts_with(char::is_uppercase)
        && (name.contains(char::is_lowercase) || (name.len() == 1 && !"ABIPQSU".contains(name)))
        || is_primitive(name);
    let is_box = tag.name == "div"
        && (has_class(&["callout", "panel-tabset"])
            || value("id") == "refs"
            || label_kind(value("id")).is_some());
    if is_box && builder.dialect() == Dialect::Pandoc {
        let hint = "write it as `::: {#id .class}` … `:::`";
        builder.problems.add(span, "a `div` of HTML makes no box, figure or list of works", hint);
    } else if tag.get("data-qmd").or(tag.get("data-qmd-base64")).is_some() {
        builder.problems.add(
            span,
            "docbuild does not read `data-qmd`",
            "write a table of Markdown, or plain HTML",
        );
    } else if is_type {
        let message = format!("`<{name}>` is read as a tag of HTML, so readers do not see it");
        builder.problems.notice(span, message, "put it in backticks, or write what it stands for");
    } else if tag.name == "i" && has_class(&["fa-", "bi-"]) {
        let hint =
            "use a character or an image, or load their style sheet in `templates/head.html`";
        builder.problems.notice(span, "docbuild comes with no icons", hint);
    }
}

/// The start of what `Option<f64>` or `Box<dyn Error>` has in its brackets.
fn is_primitive(name: &str) -> bool {
    let is_width = |rest| ["8", "16", "32", "64", "128", "size"].contains(&rest);
    name.strip_prefix(['f', 'i', 'u']).is_some_and(is_width)
        || ["bool", "char", "dyn", "impl", "str"].contains(&name)
}

/// Pandoc reads the Markdown between the tags of a `block`, which here would be shown as typed.
pub fn refuse_markdown(
    text: &Snippet,
    masked: &str,
    block: Range<usize>,
    builder: &mut PostBuilder,
) {
    static MARKDOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\]\([^\s()]+\)|`[^`]+`|\B\*+\w[^*\n]*\*|\n *(?:[-*]|#+|1\.) \S").unwrap()
    });
    if builder.is_hiding || builder.dialect() != Dialect::Pandoc {
        return;
    }
    let mut from = block.start;
    for tag in
        markdown::html_markup(masked, block.clone()).chain(std::iter::once(block.end..block.end))
    {
        if let Some(found) = MARKDOWN.find(&masked[from..tag.start]) {
            let end = from + found.end();
            let span = text.span(end - found.as_str().trim_start().len()..end);
            let hint = "leave a blank line between it and the tag above, and do not indent it";
            return builder.problems.add(
                span,
                "Markdown is not read within this block of HTML",
                hint,
            );
        }
        from = tag.end;
    }
}

/// Quarto would hide the element, and here it would be published.
fn refuse_condition(html: &Snippet, tag: &Tag, problems: &mut Problems) {
    for (name, value) in &tag.attributes {
        let words = if name == "class" { &html.text[value.clone()] } else { name };
        if name == "class" && words.split_whitespace().any(|class| class == "hidden") {
            let message = "readers do not see this, but it stays in the page and in its search";
            problems.notice(
                html.span(value.clone()),
                message,
                "to leave it out, write `::: {.hidden}`",
            );
        }
        if condition::is_meant(words) {
            let hint = "write a box, `::: {.content-hidden}`, or a span, `[…]{.content-hidden}`";
            problems.add(html.span(value.clone()), "HTML cannot be conditional", hint);
        }
    }
}
