//! The walk over the Markdown parser's events, which puts the scanner's tokens back among them.

use super::boxes::OpenBoxes;
use super::code_block::{self, Info};
use super::hidden::{Checkpoint, Macros};
use super::spans::{self, Brackets};
use super::tables::Tables;
use super::{
    PostBuilder, alerts, figures, footnotes, html, inline, labels, leftovers, line_blocks,
};
use crate::post::limits::MAX_NESTING;
use crate::post::model::{Image, Node, Prose};
use crate::post::scan::{self, Masked, Token, TokenKind, markers};
use crate::post::syntax::markdown::{self, Dialect};
use crate::post::{Snippet, settings};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, OffsetIter, Tag, TagEnd};
use std::iter::Peekable;
use std::ops::Range;

/// The body of a post.
pub fn parse_blocks(text: &Snippet, builder: &mut PostBuilder) -> Prose {
    let respelt = markers::respelt(&text.text);
    let tokens = scan::scan(&text.text, &text.text, &respelt, builder.dialect());
    let masked = Masked::new(&respelt, &tokens);
    settings::refuse_settings_in_prose(text, &masked.text, &mut builder.problems);
    Parser::new(text, &masked, tokens, builder).run()
}

/// A title or a caption, in which `1.` or `#` starts no block.
pub fn parse_inline(text: &Snippet, builder: &mut PostBuilder) -> Prose {
    let line = inline::as_paragraph(text);
    // Markdown sees one line, but a formula keeps its breaks, which end TeX's comments.
    let joined = line.text.replace('\n', " ");
    let tokens = scan::scan(&joined, &line.text, &joined, builder.dialect());
    let masked = Masked::new(&joined, &tokens);
    inline::paragraph_content(Parser::new(&line, &masked, tokens, builder).run())
}

pub(super) struct Parser<'p, 's> {
    pub text: &'p Snippet,
    masked: &'p Masked,
    events: OffsetIter<'p>,
    tokens: Peekable<std::vec::IntoIter<Token>>,
    pub builder: &'p mut PostBuilder<'s>,
    pub nodes: Prose,
    /// Where in `nodes` each open element starts.
    pub open: Vec<usize>,
    /// For each open footnote, where it starts if it is hidden.
    open_footnotes: Vec<Option<Checkpoint>>,
    pub open_images: usize,
    pub is_in_link: bool,
    pub boxes: OpenBoxes,
    pub tables: Tables,
    pub brackets: Brackets,
}

impl<'p, 's> Parser<'p, 's> {
    fn new(
        text: &'p Snippet,
        masked: &'p Masked,
        tokens: Vec<Token>,
        builder: &'p mut PostBuilder<'s>,
    ) -> Self {
        let events = pulldown_cmark::Parser::new_ext(&masked.text, markdown::EXTENSIONS);
        Parser {
            text,
            masked,
            events: events.into_offset_iter(),
            tokens: tokens.into_iter().peekable(),
            builder,
            nodes: Prose::new(),
            open: Vec::new(),
            open_footnotes: Vec::new(),
            open_images: 0,
            is_in_link: false,
            boxes: OpenBoxes::default(),
            tables: Tables::default(),
            brackets: Brackets::default(),
        }
    }

    fn run(mut self) -> Prose {
        while let Some((event, range)) = self.events.next() {
            if self.open.len() + self.boxes.count() > MAX_NESTING {
                let message = format!("this is nested more than {MAX_NESTING} deep");
                self.builder.add_fatal(self.text.span(range), message, "flatten it");
                return Prose::new();
            }
            match event {
                Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind, range),
                Event::Start(Tag::HtmlBlock) => self.html_block(range),
                event => self.event(event, range),
            }
        }
        self.skip_tokens(self.masked.text.len());
        self.close_unclosed_boxes(0);
        self.nodes
    }

    fn event(&mut self, event: Event, range: Range<usize>) {
        self.skip_tokens(range.start);
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(words) => self.words(&words, range),
            Event::Code(code) => self.push(Event::Code(self.unmasked(&code, &range).into())),
            Event::InlineHtml(html) => {
                let origin = self.text.locate(range.start);
                self.html(&Snippet::new(&self.unmasked(&html, &range), origin));
            }
            Event::FootnoteReference(label) => {
                let label = self.unmasked(&label, &range);
                self.builder.footnotes.add_mark(&label, self.text.span(range));
                self.push(Event::FootnoteReference(label.into()));
            }
            // A token that is a block, such as a `:::` line, is masked as a rule.
            Event::Rule => match self.next_token_before(range.end) {
                Some(token) => self.block_token(token),
                None => self.push(Event::Rule),
            },
            event => self.push(event),
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        if matches!(tag, Tag::Table(_)) {
            self.tables.start_table(&mut self.nodes);
        }
        if matches!(tag, Tag::List(_) | Tag::BlockQuote(_))
            && self.open.is_empty()
            && matches!(self.nodes.last(), Some(Node::Markdown(Event::End(TagEnd::Paragraph))))
        {
            leftovers::refuse_wrapped_sign(self.text, range.start, self.builder);
        }
        self.open.push(self.nodes.len());
        let span = self.text.span(range.clone());
        let node = match tag {
            Tag::Link { link_type, dest_url, title, .. } => {
                self.is_in_link = true;
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let link = self.builder.add_link(format!("{scheme}{dest_url}"), span);
                Node::LinkStart { link, title: self.unmasked(&title, &range) }
            }
            Tag::Image { dest_url, title, .. } => {
                self.open_images += 1;
                let link = self.builder.add_link(dest_url.to_string(), span);
                let title = self.unmasked(&title, &range);
                Node::Image(Image { link, title, ..Image::default() })
            }
            Tag::FootnoteDefinition(label) => {
                let label = self.unmasked(&label, &range);
                let is_hidden = self.builder.footnotes.is_hidden(&label);
                self.open_footnotes.push(is_hidden.then(|| self.checkpoint()));
                let span = self.text.span(range.start..range.start + "[^".len());
                self.builder.footnotes.start_text(&label, span);
                Node::Markdown(Event::Start(Tag::FootnoteDefinition(label.into())))
            }
            Tag::List(Some(first)) => Node::NumberedList {
                first,
                style: markers::list_style(&self.text.text[range], first),
            },
            Tag::BlockQuote(Some(kind)) => Node::BoxStart(alerts::github(kind)),
            tag => Node::Markdown(Event::Start(tag.into_static())),
        };
        self.nodes.push(node);
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        self.close_unclosed_boxes(self.open.len());
        let start = self.open.pop().expect("the parser closes what it opened");
        self.brackets.end_element(start);
        match tag {
            TagEnd::Link => {
                self.is_in_link = false;
                self.nodes.push(Node::LinkEnd);
            }
            TagEnd::Image => {
                self.open_images -= 1;
                let alt = self.nodes.split_off(start + 1);
                if let Some(Node::Image(image)) = self.nodes.last_mut() {
                    image.alt = alt;
                }
            }
            TagEnd::Heading(level) if self.boxes.starts_tab(level as usize, self.open.len()) => {
                labels::end_tab_title(&mut self.nodes, start, self.builder);
            }
            TagEnd::Heading(level) => {
                let span = self.text.span(range);
                labels::end_heading(&mut self.nodes, start, level as usize, span, self.builder);
            }
            TagEnd::Paragraph => {
                self.push(Event::End(tag));
                if !self.tables.take_paragraph(&mut self.nodes, start, self.builder)
                    && !line_blocks::take_paragraph(&mut self.nodes, start, &self.text.text[range])
                {
                    // Outside Quarto's files and boxes, an image's text is only its alternative.
                    let is_implicit =
                        self.builder.dialect() == Dialect::Pandoc || self.boxes.any_holds_figures();
                    figures::end_paragraph(&mut self.nodes, start, is_implicit);
                }
            }
            TagEnd::TableCell => {
                self.tables.cell_end = range.end;
                self.push(Event::End(tag));
            }
            TagEnd::TableRow => {
                self.tables.refuse_surplus(self.text, range.end, self.builder);
                if self.text.text[range].starts_with(": ") {
                    self.tables.take_caption_row(&mut self.nodes, start);
                } else {
                    self.push(Event::End(tag));
                }
            }
            TagEnd::Table => {
                self.push(Event::End(tag));
                self.tables.end_table(&mut self.nodes, start, self.builder);
            }
            TagEnd::BlockQuote(Some(_)) => self.nodes.push(Node::BoxEnd),
            TagEnd::BlockQuote(None) => {
                self.push(Event::End(tag));
                if let Some(name) = alerts::obsidian_name(&self.nodes[start..]) {
                    let quote = self.nodes.split_off(start);
                    self.nodes.extend(alerts::obsidian(&name, quote));
                    self.tables.forget_from(start);
                }
            }
            TagEnd::FootnoteDefinition => {
                self.push(Event::End(tag));
                self.builder.footnotes.end_text();
                if let Some(hidden_start) = self.open_footnotes.pop().flatten() {
                    self.hide_since(hidden_start, Macros::Dropped);
                }
            }
            _ => self.push(Event::End(tag)),
        }
    }

    fn words(&mut self, words: &str, range: Range<usize>) {
        if !self.tables.is_in_table {
            leftovers::report(self.text, &self.masked.text, range.start, self.builder);
        }
        let mut from = range.start;
        while let Some(token) = self.next_token_before(range.end) {
            self.push_text(&self.text.text[from..token.range.start.max(from)]);
            from = token.range.end.min(range.end);
            self.token(token);
        }
        if from > range.start {
            return self.push_text(&self.text.text[from..range.end]);
        }
        let (here, parent) = (self.checkpoint(), self.open.last().copied());
        self.brackets.read(words, &self.text.text, range.clone(), here, parent);
        if let Some(start) = self.brackets.take_note(&self.text.text, range.end) {
            self.builder.post.first_inline_note.get_or_insert(self.text.span(range.clone()));
            // No label of the author's has a bracket.
            let label = format!("]{}", self.text.locate(range.start));
            return spans::make_note(&mut self.nodes, start.nodes, label);
        }
        if words == "[" {
            footnotes::refuse_undefined(self.text, range.start, &mut self.builder.problems);
        }
        self.push_text(self.masked.as_typed(words, &range, &self.text.text));
    }

    fn code_block(&mut self, kind: &CodeBlockKind, range: Range<usize>) {
        let code = code_block::collect_text(self.text, &mut self.events);
        let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
        let (span, info) = (self.text.span(range.clone()), self.unmasked(info, &range));
        let line = markdown::first_line(&self.text.text[range.clone()]);
        let origin = self.text.locate(range.start + line.find(&info).unwrap_or(0));
        let info = Info::parse(&Snippet::new(&info, origin), span, &mut self.builder.problems);
        if info.is_raw() && (info.is_hidden || self.builder.is_hiding) {
            return;
        }
        let start = self.checkpoint();
        let is_hidden = info.is_hidden;
        self.nodes.extend(code_block::parse(info, span, &code, parse_inline, self.builder));
        if is_hidden {
            self.hide_since(start, Macros::Dropped);
        }
    }

    /// Formulas, values and boxes work between the tags too.
    fn html_block(&mut self, range: Range<usize>) {
        html::refuse_markdown(self.text, &self.masked.text, range, self.builder);
        let mut html = Snippet::default();
        while let Some((Event::Html(_) | Event::Text(_), line)) = self.events.next() {
            let mut from = line.start;
            while let Some(token) = self.next_token_before(line.end) {
                if token.range.start < from {
                    continue;
                }
                html.push_from(self.text, from..token.range.start);
                self.html(&std::mem::take(&mut html));
                from = token.range.end.min(line.end);
                self.block_token(token);
            }
            html.push_from(self.text, from..line.end);
        }
        self.html(&html);
    }

    pub fn html(&mut self, html: &Snippet) {
        self.nodes.extend(html::parse(html, self.builder));
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint::of(&self.nodes, self.builder)
    }

    pub fn hide_since(&mut self, start: Checkpoint, macros: Macros) {
        start.restore(&mut self.nodes, macros, self.builder);
        self.tables.forget_from(start.nodes);
    }

    fn next_token_before(&mut self, offset: usize) -> Option<Token> {
        self.tokens.next_if(|token| token.range.start < offset)
    }

    /// Passes the tokens before `offset` that Markdown has dropped, as in a row's surplus cells.
    fn skip_tokens(&mut self, offset: usize) {
        while let Some(token) = self.tokens.next_if(|token| token.range.end <= offset) {
            if matches!(token.kind, TokenKind::Condition) {
                self.conditional_span(token.range);
            } else if matches!(token.kind, TokenKind::Unsupported { .. }) {
                self.token(token);
            }
        }
    }

    fn unmasked(&self, part: &str, range: &Range<usize>) -> String {
        self.masked.restore(part, range, &self.text.text)
    }

    pub fn push(&mut self, event: Event) {
        self.nodes.push(Node::Markdown(event.into_static()));
    }

    pub fn push_text(&mut self, words: &str) {
        if !words.is_empty() {
            self.push(Event::Text(words.replace('\n', " ").into()));
        }
    }
}
