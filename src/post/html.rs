//! The author's own HTML. Its links are checked like any others, and its comments stay private.

use super::urls::{self, Markup, Tag};
use super::{Node, Prose, Reader, Snippet, Target, condition};
use pulldown_cmark::Event;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// The tags in `html`, and the elements whose text is not prose.
pub(super) fn markup(html: &str) -> impl Iterator<Item = Range<usize>> {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let whole = ["script", "style", "pre", "code", "textarea", "svg", "math"]
            .map(|name| format!(r"<{name}[\s>].*?(?:</{name}>|$)|"))
            .concat();
        let tag = r#"</?[a-z][\w-]*(?:\s(?:[^<>"']|"[^"]*"|'[^']*')*)?/?>"#;
        Regex::new(&format!("(?is)<!--.*?(?:-->|$)|{whole}{tag}")).unwrap()
    });
    TAG.find_iter(html).filter(|tag| !tag.as_str().starts_with("<!")).map(|tag| tag.range())
}

impl Reader<'_> {
    pub(super) fn html(&mut self, html: &Snippet, nodes: &mut Prose) {
        let raw = |from: usize, to: usize| {
            Node::Markdown(Event::InlineHtml(html.text[from..to].to_string().into()))
        };
        let mut from = 0;
        for markup in urls::markup(&html.text) {
            match markup {
                Markup::Comment(comment) => {
                    nodes.push(raw(from, comment.start));
                    from = comment.end;
                }
                Markup::Tag(tag) => {
                    self.anchor(html, &tag);
                    self.refuse_condition(html, &tag);
                    for url in tag.urls(&html.text) {
                        let to = urls::unescaped(&html.text[url.clone()]);
                        let link = self.link(to, html.span(url.clone()));
                        nodes.extend([raw(from, url.start), Node::Url(link)]);
                        from = url.end;
                    }
                }
            }
        }
        nodes.push(raw(from, html.text.len()));
    }

    fn anchor(&mut self, html: &Snippet, tag: &Tag) {
        let name = if tag.name == "a" { tag.get("name") } else { None };
        if let Some(id) = tag.get("id").or(name) {
            self.post.targets.push(Target {
                id: html.text[id.clone()].replace("&amp;", "&"),
                labelled: true,
                span: html.span(id),
                ..Target::default()
            });
        }
    }

    /// Quarto would hide the element, and here it would be published.
    fn refuse_condition(&mut self, html: &Snippet, tag: &Tag) {
        for (name, value) in &tag.attributes {
            let words = if name == "class" { &html.text[value.clone()] } else { name };
            if condition::is_meant(words) {
                let hint =
                    "write a box, `::: {.content-hidden}`, or a span, `[…]{.content-hidden}`";
                self.problems.add(html.span(value.clone()), "HTML cannot be conditional", hint);
            }
        }
    }
}
