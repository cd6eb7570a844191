//! Theorems, callouts, tabs and grids. Paper cannot fold, so all of them are open.

use super::writer::{Position, Writer, environment};
use super::{inlines, references, text};
use crate::document::{self, Block, Column, Div, FrameKind, Inline, Tab};

pub fn div(out: &mut Writer, div: &Div) -> String {
    let title = inlines::line(out, &div.title);
    let id = div.id.as_deref();
    let (name, arguments) = match &div.kind {
        FrameKind::Statement(number) | FrameKind::Callout { number: Some(number), .. } => {
            out.statements.insert(number.kind.to_string());
            let title = if title.is_empty() { title } else { format!("[{{{title}}}]") };
            (number.kind.to_string().to_lowercase(), title + &references::label(out, id))
        }
        FrameKind::Proof(name) => {
            let heading = match name.as_str() {
                "Proof" if title.is_empty() => String::new(),
                _ if title.is_empty() => format!("[{name}]"),
                _ if document::text::plain(&div.title).contains(name) => format!("[{{{title}}}]"),
                _ => format!("[{{{name} ({title})}}]"),
            };
            if let Some(Block::Paragraph(content) | Block::Plain(content)) = div.content.last()
                && let Some(Inline::Formula(formula)) = content.last()
            {
                out.end_of_proof = Some(formula.index);
            }
            ("proof".into(), heading + &references::anchor(out, id))
        }
        FrameKind::Callout { name, .. } => {
            // Paper has no colour or icon to say what kind of box it is.
            let title = match text::prose(out, name) {
                kind if title.is_empty() => kind,
                _ if document::text::plain(&div.title).contains(&**name) => title,
                kind => format!("{kind}: {title}"),
            };
            ("callout".into(), format!("{{{title}}}{}", references::anchor(out, id)))
        }
        FrameKind::File | FrameKind::Group => return titled(out, id, &title, &div.content),
    };
    let content = (out.blocks)(out, &div.content);
    environment(&name, &arguments, &format!("{}{content}", line_start(&div.content)))
}

/// What ends the line of a label or a title, if the content does not start with words.
pub fn line_start(content: &[Block]) -> &'static str {
    match content.iter().find(|block| !block.is_empty()) {
        Some(Block::Paragraph(_) | Block::Plain(_)) => "",
        _ => "\\leavevmode\n",
    }
}

pub fn tabs(out: &mut Writer, tabs: &[Tab]) -> String {
    let written = tabs.iter().map(|tab| {
        let title = inlines::line(out, &tab.title);
        titled(out, tab.id.as_deref(), &title, &tab.content)
    });
    Vec::from_iter(written).join("\n\n")
}

fn titled(out: &mut Writer, id: Option<&str>, title: &str, content: &[Block]) -> String {
    let title = if title.is_empty() { String::new() } else { format!("\\boxtitle{{{title}}}\n") };
    title + &references::anchor(out, id) + &(out.blocks)(out, content)
}

pub fn grid(out: &mut Writer, rows: &[Vec<Column>]) -> String {
    let row = |columns: &Vec<Column>| {
        let written = columns.iter().map(|Column { share, content }| {
            let position = Position { is_boxed: true, is_narrow: *share < 0.6, ..out.position };
            let content = out.at(position, |out| (out.blocks)(out, content));
            environment("gridcolumn", &format!("{{{:.3}}}", share * 0.97), &content)
        });
        format!("\\noindent\n{}", Vec::from_iter(written).join("\\hfill\n"))
    };
    Vec::from_iter(rows.iter().map(row)).join("\n\\par\\medskip\n")
}
