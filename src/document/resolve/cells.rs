//! A cell and its part of the transcript → its code, its verdicts and its outputs.

use super::inlines::InlineResolver;
use super::{printed, tables};
use crate::cell::event;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::document::inputs::Inputs;
use crate::document::tree::{
    Caption, Cell, CellKind, Control, ControlInput, Figure, Output, Test, Verdict,
};
use crate::figure::{self, Plot};
use crate::post::{self, Node, Role, UniqueNames, label_kind, slugify};
use crate::run;
use std::mem::discriminant;

const LONGEST_FIGURE_NAME: usize = 60;

/// Outputs, each with the span of the code that gave it out.
type Outputs = [(Span, run::Output)];

#[derive(Default)]
pub struct CellResolver {
    pub figures: Vec<Figure>,
    figure_names: UniqueNames,
    has_controls: bool,
}

/// The kinds of output that take a cell's caption and label.
#[derive(Clone, Copy, PartialEq)]
enum Captioned {
    Figure,
    Table,
}

impl CellResolver {
    /// None if the cell is kept from readers.
    pub fn resolve(&mut self, index: usize, inlines: &mut InlineResolver) -> Option<Cell> {
        let Inputs { post, transcript, source, judged, .. } = inlines.inputs;
        let (cell, result) = (&post.cells[index], &transcript.cells[index]);
        if !cell.options.include {
            return None;
        }
        let succeeded = result.reached && result.problems.is_empty();
        let mut outputs = Vec::new();
        if cell.shows_output() {
            outputs = self.outputs(cell, &result.outputs, inlines);
            if succeeded && transcript.finished && judged {
                inlines.problems.extend(unused_captions(cell, &outputs, source));
            }
        }
        let kind = match &cell.role {
            Role::Run => CellKind::Run,
            Role::Test(name) => {
                CellKind::Test(Test { name: name.clone(), verdict: verdict(succeeded, judged) })
            }
            Role::ShouldPanic => CellKind::ShouldPanic,
            Role::NoRun => CellKind::NoRun,
            Role::CompileFail(_) => CellKind::CompileFail,
            Role::Ignore => CellKind::Ignore,
        };
        let shows_code = cell.options.echo && !cell.visible.is_empty();
        Some(Cell {
            id: if Captioned::by_label(cell).is_none() {
                inlines.label(cell.target).id
            } else {
                None
            },
            kind,
            code: shows_code.then(|| cell.visible.clone()),
            fold: cell.options.fold,
            outputs,
            is_recorded: cell.options.record,
            tests: result.tests.iter().map(|test| test_function(test, judged)).collect(),
        })
    }

    fn outputs(
        &mut self,
        cell: &post::Cell,
        outputs: &Outputs,
        inlines: &mut InlineResolver,
    ) -> Vec<Output> {
        let alt = inlines.alt_text(&cell.alt);
        // Only the first figures and the first tables take the cell's caption and label.
        let mut captioned = Vec::new();
        let mut caption = |kind: Captioned, inlines: &mut InlineResolver| {
            if captioned.contains(&kind) {
                return Caption::default();
            }
            captioned.push(kind);
            let target = if Captioned::by_label(cell) == Some(kind) { cell.target } else { None };
            inlines.caption(target, kind.caption(cell))
        };
        let mut resolved = Vec::new();
        for group in outputs.chunk_by(|(_, a), (_, b)| are_alike(a, b)) {
            resolved.push(match group[0].1 {
                run::Output::Printed(_) | run::Output::Shown { .. } => printed::text(group),
                run::Output::Plot(_) => Output::Figures {
                    figures: self.figures(cell, group, &alt, inlines),
                    caption: caption(Captioned::Figure, inlines),
                },
                run::Output::Table { .. } => Output::Tables {
                    tables: tables::shown(group, inlines),
                    caption: caption(Captioned::Table, inlines),
                },
                run::Output::Control(_) => self.controls(group, inlines),
                run::Output::Inline(_) => continue,
            });
        }
        resolved
    }

    /// Draws each plot, and gives its index among the figures.
    fn figures(
        &mut self,
        cell: &post::Cell,
        plots: &Outputs,
        alt: &str,
        inlines: &mut InlineResolver,
    ) -> Vec<usize> {
        let mut indices = Vec::new();
        for (span, output) in plots {
            let run::Output::Plot(plot) = output else { continue };
            match self.draw(plot, cell.label.as_deref(), alt) {
                Ok(figure) => {
                    indices.push(self.figures.len());
                    self.figures.push(figure);
                }
                Err(why) => inlines.problems.push(inlines.inputs.source.error(*span, why)),
            }
        }
        indices
    }

    fn draw(&mut self, plot: &Plot, label: Option<&str>, alt: &str) -> Result<Figure, String> {
        let alt = if alt.is_empty() { None } else { Some(alt) };
        let drawing = figure::draw(plot, alt, &format!("_{}", self.figures.len()))?;
        let title = figure::plain(plot.title());
        let name = self.figure_names.fresh(&figure_name(label, &title));
        Ok(Figure { name, title, drawing, csv: figure::csv(plot) })
    }

    fn controls(&mut self, outputs: &Outputs, inlines: &mut InlineResolver) -> Output {
        let mut controls = Vec::new();
        for (span, output) in outputs {
            let run::Output::Control(control) = output else { continue };
            controls.push(Control {
                name: control.label.clone(),
                label: inlines.cell_text(&control.label, *span),
                input: control_input(control),
            });
        }
        let is_first = !self.has_controls;
        self.has_controls = true;
        Output::Controls { controls, is_first }
    }
}

impl Captioned {
    /// The kind that the cell's label numbers, if it is one of these.
    fn by_label(cell: &post::Cell) -> Option<Self> {
        let (prefix, _) = cell.label.as_ref()?.split_once('-')?;
        match prefix.to_ascii_lowercase().as_str() {
            "fig" => Some(Captioned::Figure),
            "tbl" => Some(Captioned::Table),
            _ => None,
        }
    }

    fn of(output: &Output) -> Option<Self> {
        match output {
            Output::Figures { .. } => Some(Captioned::Figure),
            Output::Tables { .. } => Some(Captioned::Table),
            Output::Text { .. } | Output::Controls { .. } => None,
        }
    }

    fn caption(self, cell: &post::Cell) -> &[Node] {
        match self {
            Captioned::Figure => &cell.figure_caption,
            Captioned::Table => &cell.table_caption,
        }
    }
}

/// A caption or a label with nothing to go on most often means a forgotten `.show()`.
fn unused_captions(cell: &post::Cell, outputs: &[Output], source: &Source) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (kind, noun) in [(Captioned::Figure, "figure"), (Captioned::Table, "table")] {
        let is_expected = Captioned::by_label(cell) == Some(kind) || !kind.caption(cell).is_empty();
        let is_shown = outputs.iter().any(|output| Captioned::of(output) == Some(kind));
        if is_expected && !is_shown {
            let message = format!("this cell has a {noun}'s label or caption, but shows no {noun}");
            let hint = format!("end the {noun} with `.show()`");
            problems.push(source.error(cell.span, message).hint(hint));
        }
    }
    problems
}

fn are_alike(a: &run::Output, b: &run::Output) -> bool {
    let is_text = |output: &run::Output| {
        matches!(output, run::Output::Printed(_) | run::Output::Shown { .. })
    };
    (is_text(a) && is_text(b)) || discriminant(a) == discriminant(b)
}

fn figure_name(label: Option<&str>, title: &str) -> String {
    if let Some(label) = label {
        return label.to_string();
    }
    let name: String = slugify(title).chars().take(LONGEST_FIGURE_NAME).collect();
    // A name such as `fig-1` could be the label of a figure further down.
    if name.is_empty() || label_kind(&name).is_some() { "figure".to_string() } else { name }
}

fn control_input(control: &event::Control) -> ControlInput {
    if control.options.is_empty() {
        let (low, high) = control.range;
        return ControlInput::Slider { low, high, value: control.value, is_whole: control.whole };
    }
    ControlInput::Choice { options: control.options.clone(), selected: control.value as usize }
}

fn test_function(test: &run::TestRun, judged: bool) -> Test {
    let verdict = match test.assertions {
        Some(_) => verdict(test.problem.is_none(), judged),
        None => Verdict::NotRun,
    };
    Test { name: test.name.clone(), verdict }
}

fn verdict(held: bool, judged: bool) -> Verdict {
    match (judged, held) {
        (false, _) => Verdict::NotJudged,
        (true, true) => Verdict::Passed,
        (true, false) => Verdict::Failed,
    }
}

#[cfg(test)]
mod tests {
    use super::figure_name;

    #[test]
    fn a_figure_is_named_by_its_label_or_else_its_title() {
        assert_eq!(figure_name(Some("fig-race"), "The race"), "fig-race");
        assert_eq!(figure_name(None, "The race"), "the-race");
        assert_eq!(figure_name(None, "Fig race"), "figure");
        assert_eq!(figure_name(None, "?"), "figure");
    }
}
