//! A first parse of the Markdown, which tells the scanner what to skip and where a token must end.

use crate::post::syntax::markdown;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub struct Layout {
    length: usize,
    /// The end of each stretch of code, markup or URL, by its start.
    verbatim: BTreeMap<usize, usize>,
    html_blocks: Vec<Range<usize>>,
    /// The lines that may be rows of a table.
    rows: Vec<Range<usize>>,
    /// Where the fenced blocks of code start.
    fences: Vec<usize>,
    /// Blank lines, headings and `:::` lines, all of which end a paragraph.
    breaks: Vec<usize>,
    /// From each offset on, where the innermost list item ends.
    item_ends: BTreeMap<usize, usize>,
}

impl Layout {
    /// `text` has its `:::` lines masked, and they start at `box_fences`.
    pub fn new(text: &str, box_fences: Vec<usize>) -> Self {
        let mut layout = Layout { length: text.len(), breaks: box_fences, ..Layout::default() };
        layout.read_events(text);
        layout.read_lines(text);
        layout.breaks.sort_unstable();
        layout
    }

    fn read_events(&mut self, text: &str) {
        // Bars in formulas are not masked yet, and a table would drop the cells that they push out.
        let parser =
            Parser::new_ext(text, markdown::EXTENSIONS - Options::ENABLE_TABLES).into_offset_iter();
        let definitions = parser.reference_definitions().iter();
        self.verbatim.extend(definitions.map(|(_, link)| (link.span.start, link.span.end)));
        let (mut inner_end, mut code_start, mut items) = (0, None, Vec::new());
        for (event, range) in parser {
            let Range { start, end } = range;
            match &event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    if matches!(kind, CodeBlockKind::Fenced(_)) {
                        self.fences.push(start);
                    }
                    self.verbatim.insert(start, end);
                }
                Event::Start(Tag::HtmlBlock) => {
                    let markup = markdown::html_markup(text, range.clone());
                    self.verbatim.extend(markup.map(|part| (part.start, part.end)));
                    self.html_blocks.push(range);
                }
                Event::InlineHtml(tag) => {
                    if tag.starts_with("<code") {
                        code_start = Some(start);
                    }
                    let opening = if tag.starts_with("</code") { code_start.take() } else { None };
                    self.verbatim.insert(opening.unwrap_or(start), end);
                }
                Event::Start(Tag::Link {
                    link_type:
                        LinkType::Autolink | LinkType::Email | LinkType::Shortcut | LinkType::Collapsed,
                    ..
                }) => {
                    self.verbatim.insert(start, end);
                }
                // A footnote's label is only a name.
                Event::FootnoteReference(_) | Event::Start(Tag::FootnoteDefinition(_)) => {
                    self.verbatim.extend(text[range].find(']').map(|at| (start, start + at + 1)));
                }
                // From the `]` on: the destination and the title.
                Event::End(TagEnd::Link | TagEnd::Image) => {
                    let from = inner_end.clamp(start, end);
                    self.verbatim.extend(text[from..end].find(']').map(|at| (from + at, end)));
                }
                Event::Start(Tag::Heading { .. }) if text[start..].starts_with('#') => {
                    self.breaks.extend([start, end]);
                }
                Event::Start(Tag::Item) => {
                    items.push(end);
                    self.item_ends.insert(start, end);
                }
                Event::End(TagEnd::Item) => {
                    items.pop();
                    self.item_ends.insert(end, items.last().copied().unwrap_or(text.len()));
                }
                Event::End(TagEnd::Paragraph) => code_start = None,
                _ => {}
            }
            inner_end = if matches!(event, Event::Start(_)) { start } else { end };
        }
    }

    fn read_lines(&mut self, text: &str) {
        let (mut previous, mut in_table) = (0..0, false);
        for line in text.split_inclusive('\n') {
            let range = previous.end..previous.end + line.len();
            let made_of = |marks: &str| line.chars().all(|c| marks.contains(c));
            if made_of("> \t\n") {
                self.breaks.push(range.start);
            }
            if !in_table && line.contains('|') && line.contains('-') && made_of("|-:> \t\n") {
                self.rows.push(previous);
                in_table = true;
            }
            in_table &= line.contains('|');
            if in_table {
                self.rows.push(range.clone());
            }
            previous = range;
        }
    }

    /// The end of the code, markup or URL that starts at `at`.
    pub fn verbatim_end(&self, at: usize) -> Option<usize> {
        self.verbatim.get(&at).copied().filter(|&end| end > at)
    }

    /// Whether code, markup or a URL ends at `at`.
    pub fn ends_verbatim(&self, at: usize) -> bool {
        self.verbatim.range(..at).next_back().is_some_and(|(_, &end)| end == at)
    }

    /// Whether code, markup or a URL starts within `range` and goes on beyond it.
    pub fn is_left_open(&self, range: Range<usize>) -> bool {
        self.verbatim.range(range.clone()).next_back().is_some_and(|(_, &end)| end > range.end)
    }

    pub fn in_html(&self, at: usize) -> bool {
        range_at(&self.html_blocks, at).is_some()
    }

    pub fn in_table(&self, at: usize) -> bool {
        range_at(&self.rows, at).is_some()
    }

    /// Where the next fence of code starts.
    pub fn prose_end(&self, at: usize) -> usize {
        self.first_after(&self.fences, at)
    }

    pub fn paragraph_end(&self, at: usize) -> usize {
        self.first_after(&self.breaks, at).min(self.prose_end(at))
    }

    /// The paragraph's end, or before it that of a list item, a table's row or an element's text.
    pub fn phrase_end(&self, at: usize) -> usize {
        let item = self.item_ends.range(..=at).next_back().map(|(_, &end)| end);
        let row = range_at(&self.rows, at).map(|row| row.end);
        let next_markup = self.verbatim.range(at..).next().map(|(&start, _)| start);
        let tag = if self.in_html(at) { next_markup } else { None };
        [item, row, tag].into_iter().flatten().fold(self.paragraph_end(at), usize::min)
    }

    fn first_after(&self, sorted: &[usize], at: usize) -> usize {
        sorted.get(sorted.partition_point(|&offset| offset <= at)).copied().unwrap_or(self.length)
    }
}

fn range_at(sorted: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    sorted.get(sorted.partition_point(|range| range.end <= at)).filter(|range| range.start <= at)
}
