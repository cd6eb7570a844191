//! A cell: its code, its verdicts, and what it gave out.

use super::escape::{escape, id_attribute};
use super::writer::Writer;
use super::{highlight, inlines, tables};
use crate::cell::event::Doubts;
use crate::document::{Cell, CellKind, Control, ControlInput, Figure, Output, Test, Verdict, url};
use crate::post::Fold;

pub fn write(out: &mut Writer, cell: &Cell) {
    let remark = match &cell.kind {
        CellKind::Test(test) => return test_cell(out, cell, test),
        CellKind::Run => None,
        CellKind::ShouldPanic => Some("This code panics, as it should."),
        CellKind::NoRun => Some("This code is compiled, but not run."),
        CellKind::CompileFail => Some("This code does not compile, on purpose."),
        CellKind::Ignore => Some("This code is not run."),
    };
    out.markup(&format!("<div class=\"cell\"{}>\n", id_attribute(cell.id.as_deref())));
    if let Some(code) = &cell.code {
        listing(out, code, remark, cell.fold);
    }
    outputs(out, cell);
    test_functions(out, cell);
    out.markup("</div>\n");
}

fn listing(out: &mut Writer, code: &str, remark: Option<&str>, fold: Fold) {
    if fold != Fold::Never {
        let open = if fold == Fold::Open { " open" } else { "" };
        out.markup(&format!("<details class=\"fold\"{open}><summary>Show the code</summary>\n"));
    }
    out.markup(&highlight::listing("rust", code));
    if let Some(remark) = remark {
        out.markup(&format!("<p class=\"remark\">{remark}</p>"));
    }
    if fold != Fold::Never {
        out.markup("</details>\n");
    }
}

/// A test is folded. If it shows a figure or a table, its outputs stand outside the fold.
fn test_cell(out: &mut Writer, cell: &Cell, test: &Test) {
    let outputs_fold = !cell.outputs.iter().any(Output::is_figure_or_table);
    let (class, summary) = verdict(test);
    let id = id_attribute(cell.id.as_deref());
    out.markup(&format!("<details class=\"test {class}\"{id}><summary>{summary}</summary>\n"));
    if let Some(code) = &cell.code {
        listing(out, code, None, Fold::Never);
    }
    if outputs_fold {
        outputs(out, cell);
    }
    out.markup("</details>\n");
    test_functions(out, cell);
    if !outputs_fold {
        outputs(out, cell);
    }
}

fn test_functions(out: &mut Writer, cell: &Cell) {
    for test in &cell.tests {
        let (class, summary) = verdict(test);
        out.markup(&format!("<p class=\"test {class}\">{summary}</p>\n"));
    }
}

/// A test's class, and its name beside its verdict.
fn verdict(test: &Test) -> (&'static str, String) {
    let (class, words) = match test.verdict {
        Verdict::Passed => ("passed", "passed"),
        Verdict::Failed => ("failed", "failed"),
        Verdict::NotRun => ("unjudged", "not run"),
        Verdict::NotJudged => ("unjudged", "judged at the defaults only"),
    };
    let name = escape(&test.name);
    (
        class,
        format!("<span class=\"test-name\">{name}</span> <span class=\"verdict\">{words}</span>"),
    )
}

fn outputs(out: &mut Writer, cell: &Cell) {
    for output in &cell.outputs {
        match output {
            Output::Text { text, doubts } => printed(out, text, *doubts),
            Output::Figures { figures, caption } => {
                inlines::with_caption_below(out, caption, |out| {
                    for &index in figures {
                        figure(out, &out.document.figures[index]);
                    }
                })
            }
            Output::Tables { tables, caption } => {
                inlines::with_caption_above(out, caption, |out| {
                    for table in tables {
                        tables::shown(out, table);
                    }
                })
            }
            Output::Controls { controls, is_first } => control_group(out, controls, *is_first),
        }
    }
    if !cell.is_recorded && !cell.outputs.is_empty() {
        out.markup(
            "<p class=\"remark unchecked\">Unchecked: this output may differ from run to run.</p>\n",
        );
    }
}

fn printed(out: &mut Writer, text: &str, doubts: Doubts) {
    out.markup("<pre class=\"output\" tabindex=\"0\"><samp>");
    out.text(text);
    out.markup("</samp></pre>\n");
    let lead = "<p class=\"remark\">Inside a type whose fields docbuild cannot see,";
    if doubts.by_columns {
        out.markup(&format!(
            "{lead} a nalgebra matrix is listed column by column, and so looks transposed.</p>\n"
        ));
    }
    if doubts.sorted {
        out.markup(&format!("{lead} maps and sets are sorted, whatever their own order.</p>\n"));
    }
}

fn figure(out: &mut Writer, figure: &Figure) {
    let slug = out.options.slug;
    let folder = slug.rsplit('/').next().unwrap_or(slug);
    let stem = url::encode(&format!("{folder}/{}", figure.name));
    out.markup("<div class=\"plot\"><div class=\"wide\">");
    out.markup(&figure.drawing.svg);
    out.markup("</div><div class=\"narrow\">");
    out.markup(&figure.drawing.narrow);
    out.markup(&format!(
        "</div><p class=\"files\"><a href=\"{stem}.svg\">SVG</a> <a href=\"{stem}.csv\" download>Data (CSV)</a></p></div>\n"
    ));
}

fn control_group(out: &mut Writer, controls: &[Control], is_first: bool) {
    out.markup("<div class=\"controls\">\n");
    for found in controls {
        control(out, found);
    }
    if is_first && !out.options.live {
        out.markup(
            "<p class=\"remark\">This page shows the defaults. To move the controls, get its source and run <code>docbuild serve</code>.</p>",
        );
    }
    out.markup("</div>\n");
}

fn control(out: &mut Writer, control: &Control) {
    let state = if out.options.live { "autocomplete=\"off\"" } else { "disabled" };
    let attributes = format!("name=\"{0}\" aria-label=\"{0}\" {state}", escape(&control.name));
    inlines::enclosed(out, "<label class=\"control\"><span>", &control.label, "</span>");
    match &control.input {
        ControlInput::Slider { low, high, value, is_whole } => {
            let step = if *is_whole { "1" } else { "any" };
            out.markup(&format!(
                "<input type=\"range\" min=\"{low}\" max=\"{high}\" step=\"{step}\" value=\"{value}\" {attributes}><output>{value}</output>"
            ));
        }
        ControlInput::Choice { options, selected } => {
            out.markup(&format!("<select {attributes}>"));
            for (index, option) in options.iter().enumerate() {
                let state = if index == *selected { " selected" } else { "" };
                out.markup(&format!(
                    "<option value=\"{index}\"{state}>{}</option>",
                    escape(option)
                ));
            }
            out.markup("</select>");
        }
    }
    out.markup("</label>\n");
}
