//! Markdown events, with the scanner's atoms woven back in, as nodes.

use super::atom::attributes;
use super::scan::{self, Atom, Kind};
use super::spans::Brackets;
use super::{Attributes, Image, Node, Prose, Reader, Snippet, front_block};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::iter::Peekable;
use std::ops::Range;

pub(super) const MARKDOWN: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

pub const MAX_NESTING: usize = 100;

const LEAD: &str = "a ";

/// Builds the nodes of one stretch of Markdown.
pub(super) struct Builder<'r, 's> {
    pub reader: &'r mut Reader<'s>,
    pub text: &'r Snippet,
    masked: &'r str,
    pub nodes: Prose,
    /// Where in `nodes` each open element starts.
    pub open: Vec<usize>,
    pub boxes: Vec<super::boxes::OpenBox>,
    atoms: Peekable<std::vec::IntoIter<Atom>>,
    /// Where in `nodes` the latest table stands.
    pub table: Range<usize>,
    /// Where the latest paragraph that could be the next table's caption stands.
    pub caption_above: Range<usize>,
    /// That of the table that is being read.
    pub caption: Option<Prose>,
    pub brackets: Brackets,
    in_table: bool,
    in_link: bool,
    pub open_images: usize,
}

impl Reader<'_> {
    pub(super) fn blocks(&mut self, text: &Snippet) -> Prose {
        let atoms = scan::scan(&text.text, &text.text);
        let masked = scan::mask(&text.text, &atoms);
        front_block::refuse_stray_settings(text, &masked, &mut self.problems);
        self.build(text, &masked, atoms)
    }

    /// A title or a caption, in which `1.` or `#` starts no block.
    pub(super) fn inline(&mut self, text: &Snippet) -> Prose {
        let mut line = Snippet::default();
        // The word before it keeps it from starting a block.
        line.push_made(LEAD, text.locate(0));
        line.push_from(text, 0..text.text.len());
        // Markdown sees one line, but a formula keeps its breaks, which end TeX's comments.
        let joined = line.text.replace('\n', " ");
        let atoms = scan::scan(&joined, &line.text);
        let masked = scan::mask(&joined, &atoms);
        let mut nodes = self.build(&line, &masked, atoms);
        nodes.retain(|node| {
            !matches!(
                node,
                Node::Markdown(Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph))
            )
        });
        if let Some(Node::Markdown(Event::Text(first))) = nodes.first_mut() {
            *first = first.get(LEAD.len()..).unwrap_or_default().to_string().into();
        }
        nodes
    }

    fn build(&mut self, text: &Snippet, masked: &str, atoms: Vec<Atom>) -> Prose {
        let mut builder = Builder {
            reader: self,
            text,
            masked,
            nodes: Vec::new(),
            open: Vec::new(),
            boxes: Vec::new(),
            atoms: atoms.into_iter().peekable(),
            table: 0..0,
            caption_above: 0..0,
            caption: None,
            brackets: Brackets::default(),
            in_table: false,
            in_link: false,
            open_images: 0,
        };
        let mut events = Parser::new_ext(masked, MARKDOWN).into_offset_iter();
        while let Some((event, range)) = events.next() {
            if builder.open.len() + builder.boxes.len() > MAX_NESTING {
                builder.problem(
                    range,
                    format!("this is nested more than {MAX_NESTING} deep"),
                    "flatten it",
                );
                builder.reader.post.runnable = false;
                return Vec::new();
            }
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    let code = builder.gather(&mut events);
                    let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                    let info = builder.unmasked(info, &range);
                    builder.code_block(&info, range, &code);
                }
                Event::FootnoteReference(label) => {
                    let label = builder.unmasked(&label, &range).to_string();
                    builder.reader.footnotes.mark(&label, text.span(range.clone()));
                    builder.event(Event::FootnoteReference(label.into()), range);
                }
                Event::Start(Tag::FootnoteDefinition(label)) => {
                    let label = builder.unmasked(&label, &range).to_string();
                    let start = builder.checkpoint();
                    let span = text.span(range.start..range.start + "[^".len());
                    builder.reader.footnotes.start_text(&label, span, start);
                    builder.event(Event::Start(Tag::FootnoteDefinition(label.into())), range);
                }
                Event::Start(Tag::HtmlBlock) => builder.html_block(&mut events),
                event => builder.event(event, range),
            }
        }
        builder.skip_atoms(masked.len());
        builder.close_boxes_left_open(0);
        builder.nodes
    }
}

impl Builder<'_, '_> {
    pub fn problem(&mut self, range: Range<usize>, message: impl Into<String>, hint: &str) {
        self.reader.problems.add(self.text.span(range), message, hint);
    }

    /// The text of a block of code, without its containers' marks.
    fn gather<'e>(&self, events: &mut impl Iterator<Item = (Event<'e>, Range<usize>)>) -> Snippet {
        let mut gathered = Snippet::default();
        while let Some((Event::Text(part), range)) = events.next() {
            if part.len() == range.len() {
                gathered.push_from(self.text, range);
            } else {
                gathered.push_made(&part, self.text.locate(range.start));
            }
        }
        gathered
    }

    /// Formulas, values and boxes work between the tags too.
    fn html_block<'e>(&mut self, events: &mut impl Iterator<Item = (Event<'e>, Range<usize>)>) {
        let mut html = Snippet::default();
        while let Some((Event::Html(_) | Event::Text(_), line)) = events.next() {
            let mut from = line.start;
            while let Some(atom) = self.atoms.next_if(|atom| atom.range.start < line.end) {
                if atom.range.start < from {
                    continue;
                }
                html.push_from(self.text, from..atom.range.start);
                self.reader.html(&std::mem::take(&mut html), &mut self.nodes);
                from = atom.range.end.min(line.end);
                match atom.kind {
                    Kind::BoxFence => self.box_fence(atom.range),
                    _ => self.atom(&atom),
                }
            }
            html.push_from(self.text, from..line.end);
        }
        self.reader.html(&html, &mut self.nodes);
    }

    /// `part` of `range`, as it was typed. Masking can turn what stands around an atom into code or
    /// markup, and then the atom was none.
    fn unmasked(&self, part: &str, range: &Range<usize>) -> String {
        let found = part.contains('\u{1}').then(|| self.masked[range.clone()].find(part)).flatten();
        let typed = found.and_then(|at| self.text.text.get(range.start + at..)?.get(..part.len()));
        typed.map_or_else(|| part.replace('\u{1}', ""), String::from)
    }

    /// Passes the atoms before `offset` that Markdown has dropped, as in a row's surplus cells.
    fn skip_atoms(&mut self, offset: usize) {
        while let Some(atom) = self.atoms.next_if(|atom| atom.range.end <= offset) {
            if matches!(atom.kind, Kind::Condition) {
                self.conditional_span(atom.range);
            }
        }
    }

    fn event(&mut self, event: Event, range: Range<usize>) {
        self.skip_atoms(range.start);
        match event {
            Event::Text(words) => self.words(&words, range),
            Event::InlineHtml(html) => {
                let html =
                    Snippet::new(&self.unmasked(&html, &range), self.text.locate(range.start));
                self.reader.html(&html, &mut self.nodes);
            }
            Event::Code(code) => {
                self.nodes.push(Node::Markdown(Event::Code(self.unmasked(&code, &range).into())));
            }
            Event::Rule => match self.atoms.next_if(|atom| atom.range.start < range.end) {
                Some(fence) => self.box_fence(fence.range),
                None => self.nodes.push(Node::Markdown(Event::Rule)),
            },
            Event::Start(tag) => {
                if matches!(tag, Tag::Table(_)) {
                    self.take_caption_above();
                }
                self.open.push(self.nodes.len());
                self.start(tag, range);
            }
            Event::End(tag) => {
                self.close_boxes_left_open(self.open.len());
                let start = self.open.pop().expect("the parser closes what it opened");
                self.brackets.end_element(start);
                self.end(tag, start, range);
            }
            event => self.nodes.push(Node::Markdown(event.into_static())),
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let span = self.text.span(range.clone());
        self.in_table |= matches!(tag, Tag::Table(_));
        self.open_images += usize::from(matches!(tag, Tag::Image { .. }));
        let node = match tag {
            Tag::Link { link_type, dest_url, title, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                self.in_link = true;
                let link = self.reader.link(format!("{scheme}{dest_url}"), span);
                Node::LinkStart { link, title: self.unmasked(&title, &range) }
            }
            Tag::Image { dest_url, title, .. } => Node::Image(Image {
                link: self.reader.link(dest_url.to_string(), span),
                title: self.unmasked(&title, &range),
                alt: Prose::new(),
                attributes: Attributes::default(),
            }),
            Tag::BlockQuote(Some(kind)) => Node::BoxStart(super::boxes::alert(kind)),
            tag => Node::Markdown(Event::Start(tag.into_static())),
        };
        self.nodes.push(node);
    }

    fn end(&mut self, tag: TagEnd, start: usize, range: Range<usize>) {
        match tag {
            TagEnd::Link => {
                self.in_link = false;
                self.nodes.push(Node::LinkEnd);
            }
            TagEnd::Image => {
                self.open_images -= 1;
                let alt = self.nodes.split_off(start + 1);
                if let Some(Node::Image(image)) = self.nodes.last_mut() {
                    image.alt = alt;
                }
            }
            TagEnd::BlockQuote(Some(_)) => self.nodes.push(Node::BoxEnd { folds: false }),
            TagEnd::Heading(level) => self.heading(level as usize, start, range),
            TagEnd::TableRow if self.text.text[range].starts_with(": ") => {
                self.take_caption_row(start);
            }
            _ => self.nodes.push(Node::Markdown(Event::End(tag))),
        }
        match tag {
            TagEnd::Paragraph => self.paragraph(start),
            TagEnd::BlockQuote(None) => self.titled_alert(start),
            TagEnd::FootnoteDefinition => self.end_footnote(),
            TagEnd::Table => {
                (self.table, self.in_table) = (start..self.nodes.len(), false);
                if let Some(caption) = self.caption.take() {
                    self.caption_table(caption);
                }
            }
            _ => {}
        }
    }

    fn words(&mut self, words: &str, range: Range<usize>) {
        let mut from = range.start;
        while let Some(atom) = self.atoms.next_if(|atom| atom.range.start < range.end) {
            self.push_text(&self.text.text[from..atom.range.start.max(from)]);
            from = atom.range.end.min(range.end);
            self.atom(&atom);
        }
        if from > range.start {
            self.push_text(&self.text.text[from..range.end]);
        } else {
            self.note_bracket(words, &range);
            self.refuse_missing_footnote(words, range);
            self.push_text(words);
        }
    }

    fn push_text(&mut self, words: &str) {
        if !words.is_empty() {
            self.nodes.push(Node::Markdown(Event::Text(words.replace('\n', " ").into())));
        }
    }

    /// The parser leaves `[^name]` as text if no footnote has that name.
    fn refuse_missing_footnote(&mut self, words: &str, range: Range<usize>) {
        let (before, rest) = self.text.text.split_at(range.start);
        let Some(rest) =
            rest.strip_prefix("[^").filter(|_| words == "[" && !before.ends_with('\\'))
        else {
            return;
        };
        let is_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
        let name = &rest[..rest.find(|c| !is_name(c)).unwrap_or(0)];
        // `[^a-z]` is a pattern.
        if !name.is_empty() && name.find('-') != Some(1) && rest[name.len()..].starts_with(']') {
            let hint = format!("add a paragraph that starts with `[^{name}]:`");
            self.problem(
                range.start..range.start + name.len() + 3,
                format!("there is no footnote `{name}`"),
                &hint,
            );
        }
    }

    fn atom(&mut self, atom: &Atom) {
        let (text, range) = (self.text, atom.range.clone());
        let written = &text.text[range.clone()];
        let node = match atom.kind {
            Kind::Formula { .. } => self.reader.formula(text, atom),
            Kind::Code { ticks } => {
                let code = written[ticks..written.len() - ticks].trim().replace("\\|", "|");
                Node::Markdown(Event::Code(code.into()))
            }
            Kind::Comment => return,
            Kind::Value { .. } => Node::Value(self.reader.value(text, atom, self.in_table)),
            Kind::Mention | Kind::Url if self.in_link => return self.push_text(written),
            Kind::Mention => self.reader.mention(text, atom),
            Kind::Attributes => return self.attach(attributes(text, range)),
            Kind::Condition => return self.conditional_span(range),
            Kind::Url => {
                let link = self.reader.link(written.to_string(), text.span(range));
                self.nodes.push(Node::LinkStart { link, title: String::new() });
                self.push_text(written);
                Node::LinkEnd
            }
            Kind::Mistake(message, hint) => return self.problem(range, message, hint),
            Kind::BoxFence => {
                let hint = "indent it no further than the text around it";
                return self.problem(range, "a box cannot start or end here", hint);
            }
        };
        self.nodes.push(node);
    }
}
