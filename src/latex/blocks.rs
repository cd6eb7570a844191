//! What stands on lines of its own.

use super::floats::Size;
use super::writer::{Position, Writer, environment};
use super::{
    boxes, cells, citations, floats, graphics, inlines, listings, notices, references, tables, text,
};
use crate::document::{self, Block, Definition, Heading, Inline, TextLine};
use crate::post::{Kind, ListStyle};

const SECTIONS: [&str; 5] = ["section", "subsection", "subsubsection", "paragraph", "subparagraph"];
/// LaTeX nests no more lists and quotes than this.
const DEEPEST_LIST: usize = 4;

pub fn write(out: &mut Writer, blocks: &[Block]) -> String {
    let mut tex = String::new();
    let mut follows_display = false;
    for (index, block) in blocks.iter().enumerate() {
        let mut written = one(out, block);
        // No figure may float in among the references.
        if let [Block::Heading(_), Block::References, ..] = blocks[index..]
            && !out.position.is_boxed
        {
            written.insert_str(0, "\\FloatBarrier\n");
        }
        if !out.position.is_boxed {
            written += &std::mem::take(&mut out.waiting_footnotes);
        }
        if written.trim().is_empty() {
            continue;
        }
        if !tex.is_empty() {
            // A displayed formula is a part of its sentence, and no paragraph of its own.
            let goes_on = is_display(inlines_of(block).first())
                || (follows_display && written.starts_with(char::is_lowercase));
            tex += if goes_on { "\n" } else { "\n\n" };
        }
        follows_display = is_display(inlines_of(block).last());
        tex += written.trim_matches('\n');
    }
    tex
}

fn inlines_of(block: &Block) -> &[Inline] {
    match block {
        Block::Paragraph(content) | Block::Plain(content) => content,
        _ => &[],
    }
}

fn is_display(inline: Option<&Inline>) -> bool {
    matches!(inline, Some(Inline::Formula(formula)) if formula.is_display)
}

fn one(out: &mut Writer, block: &Block) -> String {
    match block {
        Block::Paragraph(content) | Block::Plain(content) => inlines::write(out, content),
        Block::Heading(found) => heading(out, found),
        Block::Quote(content) => nested(out, "quote", "", |out| write(out, content)),
        Block::List { start, style, items } => list(out, *start, *style, items),
        Block::Definitions(found) => definitions(out, found),
        Block::Lines { lines, .. } => text_lines(out, lines),
        Block::Rule => "\\begin{center}\\rule{0.3\\linewidth}{0.4pt}\\end{center}".into(),
        Block::Listing { code, .. } => listings::code(out, code),
        Block::Table { table, caption } => tables::captioned(
            out,
            std::slice::from_ref(table),
            &caption.clone().unwrap_or_default(),
        ),
        Block::Image(figure) => {
            floats::captioned(out, &figure.caption, Kind::Figure, Size::Column, |out| {
                graphics::image(out, &figure.image)
            })
        }
        Block::Float(float) => {
            let outer = std::mem::replace(&mut out.name, float.caption.label.id.clone());
            let has_columns = float.content.iter().any(|block| matches!(block, Block::Grid(_)));
            let size = if has_columns { Size::Wide } else { Size::Column };
            let tex = floats::captioned(out, &float.caption, Kind::Figure, size, |out| {
                write(out, &float.content)
            });
            out.name = outer;
            tex
        }
        Block::Grid(rows) => boxes::grid(out, rows),
        Block::Tabs { tabs, .. } => boxes::tabs(out, tabs),
        Block::Box(div) => boxes::div(out, div),
        Block::Margin(content) => nested(out, "aside", "", |out| write(out, content)),
        Block::PageBreak => "\\clearpage".into(),
        Block::References => citations::list(out),
        Block::Cell(cell) => cells::write(out, cell),
        Block::CellRest { slot, content } => {
            let cell = slot.map(|slot| notices::extent(&out.inputs.post.cells[slot]));
            out.within(cell, |out| write(out, content))
        }
        Block::FootnoteDefinition(_) => String::new(),
    }
}

fn heading(out: &mut Writer, heading: &Heading) -> String {
    let mut title = inlines::line(out, &heading.content);
    if title.contains(['\\', '$']) {
        // The PDF's outline takes only plain text.
        title = format!("\\texorpdfstring{{{title}}}{{{}}}", text::bookmark(&heading.text));
    }
    let depth = match &heading.number {
        Some(number) => number
            .matches('.')
            .count()
            .saturating_sub(usize::from(out.inputs.numbering.chapter.is_some())),
        None => heading.level.saturating_sub(out.top_level),
    };
    let (command, label) =
        (SECTIONS[depth.min(SECTIONS.len() - 1)], references::label(out, Some(&heading.id)));
    if heading.number.is_none() && out.inputs.numbering.sections {
        return format!("\\{command}*{{{title}}}\\phantomsection{label}");
    }
    format!("\\{command}{{{title}}}{label}")
}

/// An environment that is a list to LaTeX. Too deep, it is left out.
fn nested(
    out: &mut Writer,
    name: &str,
    options: &str,
    content: impl FnOnce(&mut Writer) -> String,
) -> String {
    out.list_depth += 1;
    let content = content(out);
    out.list_depth -= 1;
    if out.list_depth >= DEEPEST_LIST || content.is_empty() {
        return content;
    }
    environment(name, options, &content)
}

fn list(out: &mut Writer, start: Option<u64>, style: ListStyle, items: &[Vec<Block>]) -> String {
    let mut options = Vec::new();
    if let Some(start) = start {
        let counter = match style {
            ListStyle::Decimal => "arabic",
            ListStyle::LowerRoman => "roman",
            ListStyle::UpperRoman => "Roman",
            ListStyle::LowerLetter => "alph",
            ListStyle::UpperLetter => "Alph",
        };
        if style != ListStyle::Decimal || out.list_depth > 0 {
            options.push(format!("label=\\{counter}*."));
        }
        if start != 1 {
            options.push(format!("start={start}"));
        }
    }
    if !items.iter().flatten().any(|block| matches!(block, Block::Paragraph(_))) {
        options.push("noitemsep".into());
    }
    let options =
        if options.is_empty() { String::new() } else { format!("[{}]", options.join(", ")) };
    nested(out, if start.is_some() { "enumerate" } else { "itemize" }, &options, |out| {
        let items = items.iter().map(|item| format!("\\item {}", after_label(out, item)));
        Vec::from_iter(items).join("\n")
    })
}

fn definitions(out: &mut Writer, definitions: &[Definition]) -> String {
    nested(out, "description", "", |out| {
        let items = definitions.iter().map(|Definition { term, meanings }| {
            let term = inlines::line(out, term);
            let meanings = Vec::from_iter(meanings.iter().map(|meaning| after_label(out, meaning)));
            format!("\\item[{{{term}}}] {}", meanings.join("\n\n"))
        });
        Vec::from_iter(items).join("\n")
    })
}

fn after_label(out: &mut Writer, content: &[Block]) -> String {
    boxes::line_start(content).to_string() + &write(out, content)
}

fn text_lines(out: &mut Writer, lines: &[TextLine]) -> String {
    let written = lines.iter().map(|line| {
        let number = line.number.map(|number| number.to_string()).unwrap_or_default();
        let position = Position { is_argument: true, ..out.position };
        let mut words = out.at(position, |out| inlines::write(out, &line.content));
        if !document::is_blank(&line.comment) {
            words += &format!("\\hfill$\\triangleright$~{}", inlines::line(out, &line.comment));
        }
        format!("\\textline{{{number}}}{{{}}}{{{words}}}", line.indent)
    });
    let written = Vec::from_iter(written).join("\n");
    environment("textlines", "", &written)
}
