//! A cell on the page: its code, its verdict, and what it gave out, in order.

use super::html::{encode, escape};
use super::prose::Writer;
use super::{figure, highlight, output};
use crate::cell::figure::Plot;
use crate::diagnostic::Span;
use crate::post::{Cell, Fold, Role, kind_of, slugify};
use crate::run::{Output, TestRun};
use std::mem::discriminant;

impl Writer<'_> {
    pub(super) fn cell(&mut self, index: usize) -> String {
        let (cell, played) =
            (&self.article.post.cells[index], &self.article.transcript.cells[index]);
        if !cell.options.include {
            return String::new();
        }
        let code = if cell.options.echo && !cell.visible.is_empty() {
            highlight::listing("rust", &cell.visible)
        } else {
            String::new()
        };
        let outputs =
            if cell.shows_output() { self.outputs(cell, &played.outputs) } else { String::new() };
        let ran_well = played.reached && played.problems.is_empty();
        if ran_well && self.article.transcript.finished && cell.shows_output() {
            self.refuse_idle_options(cell, &played.outputs);
        }
        let id =
            self.id(cell.target.filter(|_| !matches!(numbered_as(cell), Some("Figure" | "Table"))));
        let functions: String = played.tests.iter().map(|test| self.test_function(test)).collect();
        let remark = match &cell.role {
            Role::Test(name) => {
                let (class, summary) = self.verdict(name, Some(ran_well));
                let (figures, text) =
                    if outputs.contains("<figure") { (&*outputs, "") } else { ("", &*outputs) };
                return format!(
                    "<details class=\"test {class}\"{id}><summary>{summary}</summary>\n{code}{text}</details>\n{functions}{figures}"
                );
            }
            Role::Run => "",
            Role::ShouldPanic => "<p class=\"remark\">This code panics, as it should.</p>",
            Role::NoRun => "<p class=\"remark\">This code is compiled, but not run.</p>",
            Role::CompileFail(_) => {
                "<p class=\"remark\">This code does not compile, on purpose.</p>"
            }
            Role::Ignore => "<p class=\"remark\">This code is not run.</p>",
        };
        let code = match cell.options.fold {
            _ if code.is_empty() => code,
            Fold::Never => format!("{code}{remark}"),
            fold => {
                let open = if fold == Fold::Open { " open" } else { "" };
                format!(
                    "<details class=\"fold\"{open}><summary>Show the code</summary>\n{code}{remark}</details>\n"
                )
            }
        };
        format!("<div class=\"cell\"{id}>\n{code}{outputs}{functions}</div>\n")
    }

    fn test_function(&mut self, test: &TestRun) -> String {
        let held = test.assertions.as_ref().map(|_| test.problem.is_none());
        let (class, summary) = self.verdict(&test.name, held);
        format!("<p class=\"test {class}\">{summary}</p>\n")
    }

    /// A test's class, and its name beside its verdict. `held` is `None` if it did not run.
    fn verdict(&mut self, name: &str, held: Option<bool>) -> (&'static str, String) {
        let (class, verdict) = match held {
            None => ("unjudged", "not run"),
            _ if !self.article.judged => ("unjudged", "judged at the defaults only"),
            Some(true) => ("passed", "passed"),
            Some(false) => ("failed", "failed"),
        };
        self.index(&format!("{name} "));
        let name = format!("<span class=\"test-name\">{}</span>", escape(name));
        (class, format!("{name} <span class=\"verdict\">{verdict}</span>"))
    }

    fn outputs(&mut self, cell: &Cell, outputs: &[(Span, Output)]) -> String {
        let is_text = |output: &Output| matches!(output, Output::Printed(_) | Output::Shown { .. });
        let same_kind = |(_, a): &(Span, Output), (_, b): &(Span, Output)| {
            (is_text(a) && is_text(b)) || discriminant(a) == discriminant(b)
        };
        let (mut html, mut has_figure, mut has_table) = (String::new(), false, false);
        for run in outputs.chunk_by(same_kind) {
            let content: String = match run[0].1 {
                Output::Printed(_) | Output::Shown { .. } => output::text(run),
                _ => run.iter().map(|(span, output)| self.output(cell, *span, output)).collect(),
            };
            // The first figures and the first tables take the cell's caption and number.
            let mut caption =
                |kind, caption, above, taken: &mut bool| match std::mem::replace(taken, true) {
                    false => self.captioned(
                        cell.target.filter(|_| numbered_as(cell) == Some(kind)),
                        caption,
                        &content,
                        above,
                    ),
                    true => self.captioned(None, &[], &content, above),
                };
            html.push_str(&match run[0].1 {
                Output::Plot(_) => caption("Figure", &cell.figure_caption, false, &mut has_figure),
                Output::Table { .. } => caption("Table", &cell.table_caption, true, &mut has_table),
                Output::Control(_) => output::controls(
                    &content,
                    self.article.live,
                    !std::mem::replace(&mut self.has_controls, true),
                ),
                _ => content,
            });
        }
        if !cell.options.record && !html.is_empty() {
            html.push_str("<p class=\"remark unchecked\">Unchecked: this output may differ from run to run.</p>\n");
        }
        html
    }

    fn output(&mut self, cell: &Cell, span: Span, output: &Output) -> String {
        match output {
            Output::Plot(plot) => self.plot(cell, span, plot),
            Output::Table { columns, rows } => {
                output::table(columns, rows, |text| self.label(text, span))
            }
            Output::Control(control) => {
                output::control(control, &self.label(&control.label, span), self.article.live)
            }
            _ => String::new(),
        }
    }

    /// Text from a cell in which `$maths$` counts, and nothing else.
    fn label(&mut self, text: &str, span: Span) -> String {
        let piece = |(piece, is_maths): (String, bool)| {
            if !is_maths {
                return escape(&piece);
            }
            let mut tex = crate::post::Snippet::default();
            tex.push_made(&piece, span.start);
            self.typeset(&tex, false)
        };
        figure::split_maths(text).into_iter().map(piece).collect()
    }

    fn plot(&mut self, cell: &Cell, span: Span, plot: &Plot) -> String {
        let title: String = slugify(&figure::plain(plot.title())).chars().take(60).collect();
        let name = match &cell.label {
            Some(label) => label.clone(),
            // Such a name could be the label of a figure further down.
            None if title.is_empty() || kind_of(&title).is_some() => "figure".into(),
            None => title,
        };
        let name = self.figure_names.fresh(&name);
        let alt = Some(self.words(&cell.alt)).filter(|alt| !alt.is_empty());
        let drawing =
            match figure::draw(plot, alt.as_deref(), &format!("_{}", self.page.files.len() / 2)) {
                Ok(drawing) => drawing,
                Err(why) => {
                    self.page.problems.push(self.article.source.error(span, why));
                    return String::new();
                }
            };
        self.page.has_surface |= drawing.rotatable;
        self.index(&format!("{} ", figure::plain(plot.title())));
        let slug = self.article.slug;
        let url = encode(&format!("{}/{name}", slug.rsplit('/').next().unwrap_or(slug)));
        let (wide, narrow) = (&drawing.svg, &drawing.narrow);
        let views = format!("<div class=\"wide\">{wide}</div><div class=\"narrow\">{narrow}</div>");
        self.page.files.extend([
            (format!("{slug}/{name}.svg"), drawing.svg),
            (format!("{slug}/{name}.csv"), figure::csv(plot)),
        ]);
        let files =
            format!("<a href=\"{url}.svg\">SVG</a> <a href=\"{url}.csv\" download>Data (CSV)</a>");
        format!("<div class=\"plot\">{views}<p class=\"files\">{files}</p></div>\n")
    }

    /// A caption or a number with nothing to go on most often means a forgotten `.show()`.
    fn refuse_idle_options(&mut self, cell: &Cell, outputs: &[(Span, Output)]) {
        let has = |wanted: fn(&Output) -> bool| outputs.iter().any(|(_, output)| wanted(output));
        let kinds = [
            ("Figure", &cell.figure_caption, has(|output| matches!(output, Output::Plot(_)))),
            ("Table", &cell.table_caption, has(|output| matches!(output, Output::Table { .. }))),
        ];
        for (kind, caption, shown) in kinds {
            if !shown
                && self.article.judged
                && (numbered_as(cell) == Some(kind) || !caption.is_empty())
            {
                let kind = kind.to_lowercase();
                let error = self.article.source.error(
                    cell.span,
                    format!("this cell has a {kind}'s label or caption, but shows no {kind}"),
                );
                self.page.problems.push(error.hint(format!("end the {kind} with `.show()`")));
            }
        }
    }
}

fn numbered_as(cell: &Cell) -> Option<&'static str> {
    kind_of(cell.label.as_ref()?)
}
