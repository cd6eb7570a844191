//! A cell: its code, its verdicts, and what it gave out.

use super::floats::Size;
use super::notices::{self, Typed};
use super::writer::Writer;
use super::{floats, graphics, inlines, listings, references, tables, text};
use crate::document::{
    Cell, CellKind, Control, ControlInput, Graphic, Inline, Output, Test, Verdict, url,
};
use crate::post::Kind;

pub fn write(out: &mut Writer, cell: &Cell) -> String {
    let typed = cell.slot.map(|slot| &out.inputs.post.cells[slot]);
    let outer_name = out.name.clone();
    if let Some(typed) = typed {
        out.name = typed.label.clone();
    }
    let tex = out.within(typed.map(notices::extent), |out| parts(out, cell));
    out.name = outer_name;
    tex
}

fn parts(out: &mut Writer, cell: &Cell) -> String {
    let mut parts = vec![references::anchor(out, cell.id.as_deref())];
    if let CellKind::Test(test) = &cell.kind {
        parts.push(verdict(out, test));
    }
    if let Some(code) = &cell.code {
        parts.push(listings::code(out, code));
        parts.extend(remark_on(&cell.kind).map(remark));
    }
    for found in &cell.outputs {
        parts.push(output(out, found));
    }
    if !cell.is_recorded && !cell.outputs.is_empty() {
        parts.push(remark("Unchecked: this output may differ from run to run."));
    }
    for test in &cell.tests {
        parts.push(verdict(out, test));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn remark_on(kind: &CellKind) -> Option<&'static str> {
    match kind {
        CellKind::Run | CellKind::Test(_) => None,
        CellKind::ShouldPanic => Some("This code panics, as it should."),
        CellKind::NoRun => Some("This code is compiled, but not run."),
        CellKind::CompileFail => Some("This code does not compile, on purpose."),
        CellKind::Ignore => Some("This code is not run."),
    }
}

fn remark(tex: &str) -> String {
    format!("\\cellnote{{{tex}}}")
}

fn verdict(out: &mut Writer, test: &Test) -> String {
    let words = if test.verdict == Verdict::Passed { "passed" } else { "not run" };
    format!("\\testnote{{{}}}{{{words}}}", inlines::line(out, &[Inline::Text(test.name.clone())]))
}

fn output(out: &mut Writer, output: &Output) -> String {
    match output {
        Output::Text { lines, doubts } => {
            let lines = Vec::from_iter(lines.iter().map(|line| line.text.as_str()));
            let mut tex = listings::printed(out, &lines.join("\n"));
            if doubts.by_columns {
                tex += &format!(
                    "\n{}",
                    remark("A matrix within this value is listed column by column.")
                );
            }
            if doubts.sorted {
                tex += &format!("\n{}", remark("Maps and sets within this value are sorted."));
            }
            tex
        }
        Output::Figures { figures, caption } => {
            let has_panels = |graphic: &Graphic| matches!(graphic, Graphic::Figure(index) if out.inputs.document.figures[*index].plot.panels.len() > 1);
            let size = match figures.len() {
                3.. => Size::Long,
                _ if figures.iter().any(has_panels) => Size::Wide,
                _ => Size::Column,
            };
            floats::captioned(out, caption, Kind::Figure, size, |out| {
                let graphics = figures.iter().map(|graphic| graphics::graphic(out, graphic));
                Vec::from_iter(graphics).join("\n\\par\\medskip\n")
            })
        }
        Output::Tables { tables, caption } => tables::captioned(out, tables, caption),
        Output::Controls { controls, .. } => {
            let settings = Vec::from_iter(controls.iter().map(|found| control(out, found)));
            remark(&format!("Computed with {}.", settings.join("; ")))
        }
        Output::Prose(passages) => {
            let document = out.inputs.document;
            let shown = passages.iter().filter_map(|id| document.passages.get(id));
            Vec::from_iter(shown.map(|content| (out.blocks)(out, content))).join("\n\n")
        }
        Output::Html(_) => {
            let hint = "`show_markdown`, `table` and `show_svg` reach the paper";
            out.notice(
                Typed::Markup("show_html".into()),
                "the HTML that this cell shows is left out of the paper",
                hint,
            );
            String::new()
        }
        Output::Downloads(downloads) => {
            let folder = out.inputs.slug.rsplit('/').next().unwrap_or_default();
            let links = downloads.iter().map(|download| {
                let href = url::encode(&format!("{folder}/{}", download.file));
                let name = text::code(out, &download.file);
                references::link(out, &href, name)
            });
            remark(&format!("Download: {}.", Vec::from_iter(links).join(", ")))
        }
    }
}

fn control(out: &mut Writer, control: &Control) -> String {
    let value = match &control.input {
        ControlInput::Slider { value, .. } => value.to_string(),
        ControlInput::Choice { options, selected } => options[*selected].clone(),
    };
    format!("{} = {}", inlines::line(out, &control.label), text::value(out, &value))
}
