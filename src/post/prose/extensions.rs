//! The parser's handling of the scanner's tokens: all that CommonMark does not have.

use super::boxes::{self, BoxEnd, BoxFence, Frame};
use super::hidden::Macros;
use super::parser::{Parser, parse_inline};
use super::tokens::{self, Bars};
use super::{algorithms, labels, mention, spans};
use crate::post::model::{Attributes, Div, DivKind, Node, label_kind};
use crate::post::scan::{Token, TokenKind, attributes, condition};
use crate::post::settings::unsupported::no_effect;
use crate::post::syntax::latex;
use crate::post::syntax::markdown::{quote_depth, unquoted, without_escapes};
use pulldown_cmark::{Event, Tag};
use std::ops::Range;

impl Parser<'_, '_> {
    /// A token that stands within a line.
    pub(super) fn token(&mut self, Token { range, kind }: Token) {
        let text = self.text;
        let (written, span) = (&text.text[range.clone()], text.span(range.clone()));
        match kind {
            TokenKind::Formula(formula) => {
                self.nodes.push(tokens::formula(text, range, &formula, self.builder));
            }
            TokenKind::Value(value) => {
                let bars = if self.tables.is_in_table { Bars::MaybeEscaped } else { Bars::Plain };
                self.nodes.push(Node::Value(tokens::value(text, &value, bars, self.builder)));
            }
            TokenKind::Code(code) => {
                self.push(Event::Code(text.text[code].trim().replace("\\|", "|").into()));
            }
            TokenKind::Raw { code, is_html: true } => self.html(&text.slice(code)),
            TokenKind::Raw { .. } => self.builder.leave_out_raw(span),
            TokenKind::Url if self.is_in_link => self.push_text(written),
            TokenKind::Mention => self.nodes.push(mention::node(
                text,
                range,
                self.is_in_link,
                self.builder,
                parse_inline,
            )),
            TokenKind::Reference => {
                self.nodes.extend(tokens::reference(written, span, self.builder))
            }
            TokenKind::Url => {
                let link = self.builder.add_link(written.to_string(), span);
                self.nodes.push(Node::LinkStart { link, title: String::new() });
                self.push_text(written);
                self.nodes.push(Node::LinkEnd);
            }
            TokenKind::Text(words) => self.push_text(words),
            TokenKind::Doubtful { hint } => {
                let shown = without_escapes(&text.slice(range)).text;
                if !self.builder.is_hiding {
                    self.builder.problems.notice(
                        span,
                        format!("`{written}` is shown as text"),
                        hint,
                    );
                }
                self.push_text(&shown);
            }
            TokenKind::LineBreak => self.push(Event::HardBreak),
            TokenKind::Script => {
                let tag = if written.starts_with('^') { Tag::Superscript } else { Tag::Subscript };
                self.push(Event::Start(tag.clone()));
                self.nodes.extend(parse_inline(
                    &text.slice(range.start + 1..range.end - 1),
                    self.builder,
                ));
                self.push(Event::End(tag.to_end()));
            }
            TokenKind::Attributes => self.attributes(range),
            TokenKind::Label => {
                let label = written.split(['{', '}']).nth(1).map(latex::label_id);
                let text = written.to_string();
                let attributes = Attributes { text, span, id: label, ..Attributes::default() };
                labels::attach(attributes, &mut self.nodes, self.open_images > 0, self.builder);
            }
            TokenKind::Condition => self.conditional_span(range),
            TokenKind::EscapedShortcode => match written.strip_prefix("{{</*") {
                Some(inside) => self.push_text(&format!("{{{{<{}", inside.replace("*/>", ">"))),
                None => self.push_text(&written[1..written.len() - 1]),
            },
            TokenKind::Spacing => {
                self.builder.problems.notice(span, no_effect(written), "delete it")
            }
            TokenKind::Comment => {}
            TokenKind::BoxFence | TokenKind::PageBreak | TokenKind::Algorithm => {
                let hint = "indent it no further than the text around it";
                let message = match kind {
                    TokenKind::BoxFence => "a box cannot start or end here",
                    _ => "this cannot stand within a paragraph",
                };
                self.builder.problems.add(span, message, hint);
            }
            TokenKind::Unsupported { .. } if self.builder.is_hiding => {}
            TokenKind::Unsupported { what, hint } => {
                self.builder.problems.add(span, format!("docbuild does not have {what}"), hint);
            }
            TokenKind::Error { message, hint } => self.builder.problems.add(span, message, hint),
        }
    }

    /// A token that may be a block of its own.
    pub(super) fn block_token(&mut self, token: Token) {
        match token.kind {
            TokenKind::BoxFence => self.box_fence(token.range),
            TokenKind::PageBreak => self.nodes.push(Node::PageBreak),
            TokenKind::Algorithm if self.builder.is_hiding => {}
            TokenKind::Algorithm => {
                let depth = quote_depth(&self.text.text, token.range.clone());
                let code = unquoted(self.text, token.range, depth);
                self.nodes.extend(algorithms::parse(&code, None, parse_inline, self.builder));
            }
            _ => self.token(token),
        }
    }

    fn box_fence(&mut self, fence: Range<usize>) {
        let (span, depth) = (self.text.span(fence.clone()), self.open.len());
        match boxes::parse_fence(self.text, fence, &mut self.builder.problems) {
            BoxFence::Close => {
                if let Some(end) = self.boxes.close(span, depth, &mut self.builder.problems) {
                    self.end_box(end);
                }
            }
            BoxFence::OpenHidden(macros) => {
                self.boxes.open(span, depth, BoxEnd::HideSince(self.checkpoint(), macros));
                // Without this, its first heading would become the title of a box around it.
                self.nodes.push(Node::BoxStart(Div::default()));
            }
            BoxFence::OpenUnframed => self.boxes.open(span, depth, BoxEnd::Nothing),
            BoxFence::OpenFramed(head) => {
                let div = head.into_frame(parse_inline, self.builder);
                self.boxes.open(span, depth, BoxEnd::CloseFrame(Frame::of(&div)));
                self.nodes.push(Node::BoxStart(div));
            }
        }
        self.note_open_boxes();
    }

    pub(super) fn close_unclosed_boxes(&mut self, depth: usize) {
        while let Some(end) = self.boxes.close_unclosed(depth, &mut self.builder.problems) {
            self.end_box(end);
            self.note_open_boxes();
        }
    }

    fn note_open_boxes(&mut self) {
        self.builder.is_hiding = self.boxes.any_is_hidden();
        self.builder.open_float = self.boxes.float();
    }

    fn end_box(&mut self, end: BoxEnd) {
        match end {
            BoxEnd::HideSince(start, macros) => self.hide_since(start, macros),
            BoxEnd::Nothing => {}
            BoxEnd::CloseFrame(Frame { kind: DivKind::References, .. }) => {
                self.nodes.extend([Node::References, Node::BoxEnd]);
            }
            BoxEnd::CloseFrame(_) => self.nodes.push(Node::BoxEnd),
        }
    }

    /// They make a span of the brackets before them, or else belong to what stands there.
    fn attributes(&mut self, range: Range<usize>) {
        let attributes = attributes::parse(self.text, range.clone());
        match self.brackets.take_span(range.start) {
            Some(start) if attributes.has_class("hidden") => self.hide_since(start, Macros::Kept),
            Some(start) => spans::enclose(&mut self.nodes, start.nodes, attributes, self.builder),
            None if self.is_anchor(&attributes) => {
                spans::add_anchor(&mut self.nodes, attributes, self.builder)
            }
            None => labels::attach(attributes, &mut self.nodes, self.open_images > 0, self.builder),
        }
    }

    /// Whether they give a plain id to a link or to code. In a heading, the id is the heading's.
    fn is_anchor(&self, attributes: &Attributes) -> bool {
        let parent = self.open.last().and_then(|&start| self.nodes.get(start));
        attributes.id.as_deref().is_some_and(|id| label_kind(id).is_none())
            && matches!(self.nodes.last(), Some(Node::LinkEnd | Node::Markdown(Event::Code(_))))
            && !matches!(parent, Some(Node::Markdown(Event::Start(Tag::Heading { .. }))))
    }

    /// Hides the span before these attributes, or shows it without its condition.
    pub(super) fn conditional_span(&mut self, range: Range<usize>) {
        let (written, span) = (&self.text.text[range.clone()], self.text.span(range.clone()));
        let problems = &mut self.builder.problems;
        if !written.ends_with('}') {
            return problems.add(span, "these attributes are never closed", "end them with `}`");
        }
        let Some(condition) = condition::parse_or_hide(written, span, problems) else { return };
        let Some(start) = self.brackets.take_span(range.start) else {
            let hint = "write `[words]{.content-hidden}` within one paragraph, \
                        or put a `::: {.content-hidden}` box around it";
            return problems.add(span, "this condition has no span or box to act on", hint);
        };
        let mut attributes = attributes::parse(self.text, range);
        if !condition.is_shown || attributes.has_class("hidden") {
            return self.hide_since(start, Macros::Dropped);
        }
        condition::remove_from(&mut attributes);
        spans::enclose(&mut self.nodes, start.nodes, attributes, self.builder);
    }
}
