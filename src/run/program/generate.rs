//! A post's cells as one Rust module.
//!
//! Each cell opens a block inside the last, which gives ordinary scoping. Nothing but code goes
//! in: no prose, names or line numbers, so that no other edit changes the program.

use super::cache::{CachedCell, Variable};
use super::edit::{self, Edit};
use super::expectations::TestPlan;
use super::module::{CellCrate, Module};
use super::shape::Shape;
use super::statements::Kind;
use super::test_functions::RECORDING;
use crate::post::rust;
use crate::post::{Post, Role, Snippet, Step, Value};
use std::ops::Range;

/// A link to the post's folder has this name beside the generated file.
pub const POST_FOLDER: &str = "post-folder";

const HARNESS: &str = "::docbuild::cell::harness";
const CACHE: &str = "::docbuild::cell::cache";
const OUTCOME: &str = "::docbuild::cell::failure::Outcome";
const OK: &str = "::core::result::Result::Ok(())";
const PRELUDE: &str = "\nuse ::docbuild::cell::prelude::*;";

/// A `#[test]` that an included file or a crate's macro brings in cannot be run, and rustc would drop
/// it in silence. As a `derive` on a function it is an error.
const NO_HIDDEN_TESTS: &str = "use ::core::prelude::v1::derive as test; ";

const CELLS_PER_FUNCTION: usize = 50;
const VALUES_PER_FUNCTION: usize = 50;

/// rustc takes quadratic time over one long function, so a long post is cut into several. The
/// default is one function.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layout {
    cuts_cells: bool,
    /// Values that follow each other go into closures.
    groups_values: bool,
}

impl Layout {
    pub fn of(post: &Post) -> Self {
        Layout {
            cuts_cells: post.cells.len() > CELLS_PER_FUNCTION,
            groups_values: post.values.len() > VALUES_PER_FUNCTION,
        }
    }
}

pub(super) struct Writer<'a> {
    post: &'a Post,
    shapes: &'a [Shape],
    plan: &'a TestPlan,
    cached: &'a [CachedCell],
    code: Snippet,
    /// The modules of cells that are programs of their own.
    modules: Snippet,
    /// Those of them that are of an older edition. Their ranges are in `modules`.
    cell_crates: Vec<CellCrate>,
    /// What closes each block that is open.
    closers: Vec<&'static str>,
}

impl<'a> Writer<'a> {
    pub fn new(
        post: &'a Post,
        shapes: &'a [Shape],
        plan: &'a TestPlan,
        cached: &'a [CachedCell],
    ) -> Self {
        Writer {
            post,
            shapes,
            plan,
            cached,
            code: Snippet::default(),
            modules: Snippet::default(),
            cell_crates: Vec::new(),
            closers: vec!["}"],
        }
    }

    /// The whole module or, with `failing`, the module up to that `compile_fail` cell.
    pub fn module(mut self, layout: Layout, failing: Option<usize>) -> Module {
        let mut origin = self.post.steps.first().map_or(0, |&step| self.post.span_of(step).start);
        self.code.push_generated(
            &format!("{PRELUDE} use ::docbuild::dbg_shown as dbg; ::docbuild::keep_powers!();\n{NO_HIDDEN_TESTS}pub fn __run() -> {OUTCOME} {{\n"),
            origin,
        );
        if self.plan.spawns_threads {
            self.code.push_generated(&format!("{HARNESS}::await_threads();\n"), origin);
        }
        let hand_on = format!("{HARNESS}::hand_on(::std::boxed::Box::new(|| {{\n");
        // How many values the open closure has.
        let mut grouped = 0;
        for (number, &step) in self.post.steps.iter().enumerate() {
            origin = self.post.span_of(step).start;
            let is_cut = layout.cuts_cells
                && matches!(step, Step::Cell(index) if (index + 1) % CELLS_PER_FUNCTION == 0);
            if is_cut {
                self.code.push_generated(&hand_on, origin);
                self.closers.push("}))");
            }
            if layout.groups_values && matches!(step, Step::Value(_)) {
                if grouped == 0 {
                    self.code.push_generated(&hand_on, origin);
                }
                grouped += 1;
            }
            self.code.push_generated(&format!("{HARNESS}::enter({number});\n"), origin);
            match step {
                Step::Value(index) => self.value(&self.post.values[index]),
                Step::Cell(index) if failing == Some(index) => {
                    self.cell(index, &Role::Run);
                    break;
                }
                Step::Cell(index) => self.cell(index, &self.post.cells[index].role),
            }
            let value_follows = matches!(self.post.steps.get(number + 1), Some(Step::Value(_)));
            if grouped == VALUES_PER_FUNCTION || (grouped > 0 && !value_follows) {
                self.code.push_generated(&format!("{OK} }}))?;\n"), origin);
                grouped = 0;
            }
        }
        let closers: String = self.closers.iter().rev().copied().collect();
        self.code.push_generated(
            &format!("{HARNESS}::enter({}); {OK}\n{closers}\n", self.post.steps.len()),
            origin,
        );
        let start = self.code.text.len();
        for CellCrate { range, .. } in &mut self.cell_crates {
            *range = start + range.start..start + range.end;
        }
        self.code.push_from(&self.modules, 0..self.modules.text.len());
        Module { code: self.code, cell_crates: self.cell_crates }
    }

    fn value(&mut self, value: &Value) {
        let formatted = value.spec.as_ref().map_or("::core::default::Default::default()".into(), |spec| {
            let mut argument = "::docbuild::probe!(__value, by_rows)".to_string();
            if spec.trim_end().ends_with('?') {
                argument = format!("::docbuild::cell::debug::Typed::new(&&{argument})");
            }
            format!("::docbuild::cell::debug::formatted(::core::format_args!(\"{{:{spec}}}\", {argument}))")
        });
        let probes = "::docbuild::probe!(__value, debug), ::docbuild::probe!(__value, exact), ::docbuild::probe!(__value, display)";
        self.code.push_generated("match &(", value.span.start);
        splice(&mut self.code, &value.expression, Vec::new(), "");
        let call = format!("::docbuild::cell::show::inline({probes}, {formatted})");
        self.code.push_generated(&format!("\n) {{ __value => {call} }}\n"), value.span.start);
    }

    fn cell(&mut self, index: usize, role: &Role) {
        let (cell, shape) = (&self.post.cells[index], &self.shapes[index]);
        let origin = cell.span.start;
        let isolated = format!("{HARNESS}::isolate(#[inline(always)] || {{ {RECORDING} {{\n");
        let (opening, closing) = match role {
            Role::Ignore | Role::CompileFail(_) => return,
            _ if shape.has_main => return self.program_cell(index, role),
            Role::Run => {
                self.closers.push("}");
                ("{\n".to_string(), "\n".to_string())
            }
            // It never ends, so what it moves is not missed by the cells below.
            Role::NoRun => ("if false { {\n".into(), " } loop {} }\n".into()),
            Role::Test(_) | Role::ShouldPanic => (isolated, format!(" }} {OK} }});\n")),
        };
        let mut edits = self.edits(index);
        edits.extend(shape.returns.iter().map(|&end| Edit::insert(end, format!(" {OK}"))));
        if let Some(Range { start, end }) = shape.last {
            let (before, after) = around_last(&cell.code.text[start..end], role);
            edits.insert(0, Edit::insert(start, before));
            edits.push(Edit::insert(end, after));
        }
        self.code.push_generated(&opening, origin);
        if let Some(number) = self.cached.iter().position(|cached| cached.index == index) {
            return self.cached_cell(number, edits);
        }
        if *role == Role::Run && self.cached.last().is_some_and(|last| index < last.index) {
            edits.splice(..0, type_notes(shape));
        }
        splice(&mut self.code, &cell.code, edits, "");
        // A syntax error that shows only here is at the end of the author's code.
        let end = cell.code.locate(cell.code.text.trim_end().len());
        let ends_well =
            rust::significant(&cell.code.text).last().is_none_or(|last| last.text == ";");
        let semicolon = if ends_well { "" } else { ";" };
        self.code.push_generated(&format!("\n{semicolon}{closing}"), end.max(origin));
    }

    /// Its items stay in its block, and its other statements go into a closure.
    fn cached_cell(&mut self, number: usize, edits: Vec<Edit>) {
        let CachedCell { index, variables, suspects, .. } = &self.cached[number];
        let (cell, shape) = (&self.post.cells[*index], &self.shapes[*index]);
        let origin = cell.span.start;
        let only = |items: bool| {
            let (kept, others): (Vec<_>, Vec<_>) =
                shape.statements.iter().partition(|it| it.is_item() == items);
            let mut edits = edits.clone();
            edits.retain(|edit| kept.iter().any(|statement| edit.touches(&statement.bytes)));
            edits.extend(others.iter().map(|other| Edit::replace(other.bytes.clone(), "")));
            edits
        };
        splice(&mut self.code, &cell.code, only(true), "");
        self.code.push_generated("\n", origin);
        for suspect in suspects {
            let check = format!("{CACHE}::PlainData::is_plain_data(&{});\n", suspect.name);
            self.code.push_generated(&check, suspect.span.start);
        }
        for slot in 0..variables.len() {
            let declaration = format!(
                "let __slot_{slot} = {CACHE}::Slot::default(); {CACHE}::note_type(&__slot_{slot});\n"
            );
            self.code.push_generated(&declaration, origin);
        }

        self.code.push_generated(
            &format!("let __variables = {CACHE}::cell({number}, &|__variables| {{\n"),
            origin,
        );
        splice(&mut self.code, &cell.code, only(false), "");
        self.code.push_generated(&format!("\n; {{ use {CACHE}::answers::*;\n"), origin);
        for (slot, Variable { name, origin, moved_cfg, .. }) in variables.iter().enumerate() {
            let keep = format!(
                "#[cfg(not({moved_cfg}))] __slot_{slot}.is((&&{CACHE}::Probe(&{name})).keep(__variables));\n\
                 #[cfg({moved_cfg})] __slot_{slot}.is({CACHE}::Slot::<{CACHE}::NotCached>::default());\n"
            );
            self.code.push_generated(&keep, *origin);
        }
        self.code.push_generated(
            &format!("}} __variables.push(0); {OK} }})?;\nif __variables.is_empty() {{ return {OK}; }}\nlet __variables = &mut &__variables[..];\n"),
            origin,
        );
        for (slot, Variable { name, is_mut, origin, .. }) in variables.iter().enumerate() {
            let mutable = if *is_mut { "mut " } else { "" };
            self.code.push_generated(
                &format!("let {mutable}{name} = __slot_{slot}.read(__variables);\n"),
                *origin,
            );
        }
    }

    fn edits(&self, index: usize) -> Vec<Edit> {
        let shape = &self.shapes[index];
        let mut edits = [&shape.tests.edits[..], &shape.derives, &self.plan.edits[index]].concat();
        let cell = &self.post.cells[index];
        if cell.older_edition.is_some() && !shape.has_main {
            // It stays in the post's edition, in which this is a keyword.
            let names = rust::tokens(&cell.code.text).filter(|token| token.text == "gen");
            edits.extend(names.map(|name| Edit::insert(name.start, "r#")));
        }
        edits
    }

    /// A cell with a `main` is a module of its own, or in an older edition a crate.
    fn program_cell(&mut self, index: usize, role: &Role) {
        let (cell, name) = (&self.post.cells[index], format!("__cell_{index}"));
        let origin = cell.span.start;
        let start = self.modules.text.len();
        let (opening, root, closing) = match cell.older_edition {
            None => (format!("pub mod {name} {{\n"), format!("::post_0::{name}"), "}"),
            // The year is in the text so that it is in the program's digest.
            Some(year) => {
                let crates =
                    if year == 2015 { "extern crate core; extern crate docbuild;" } else { "" };
                (format!("#![no_builtins] // {year}\n"), String::new(), crates)
            }
        };
        self.modules.push_generated(&opening, origin);
        let (edits, tests) = (self.edits(index), &self.shapes[index].tests.calls);
        splice(&mut self.modules, &cell.code, edits, &root);
        let run = match role {
            Role::Test(_) => "::docbuild::judge!(&main())",
            _ => "::docbuild::cell::failure::Exit::outcome(main())",
        };
        // Even if it is not called, it keeps `lint` from finding the author's `main` unused.
        let main =
            format!("#[allow(dead_code)] pub fn __main() -> {OUTCOME} {{ {run}?; {tests} {OK} }}");
        self.modules.push_generated(
            &format!(
                "{PRELUDE} use ::docbuild::dbg_shown as dbg; ::docbuild::keep_powers!();\n{NO_HIDDEN_TESTS}{main}\n{closing}\n"
            ),
            origin,
        );
        if let Some(edition) = cell.older_edition {
            let range = start..self.modules.text.len();
            self.cell_crates.push(CellCrate { name: name.clone(), edition, range });
        }
        match role {
            Role::NoRun => {}
            Role::Run => self.code.push_generated(&format!("{name}::__main()?;\n"), origin),
            _ => {
                self.code.push_generated(&format!("{HARNESS}::isolate({name}::__main);\n"), origin)
            }
        }
    }
}

/// The edits by which a cell above a cached one tells the runtime the types of its variables.
fn type_notes(shape: &Shape) -> Vec<Edit> {
    let bound = shape.statements.iter().filter(|it| matches!(it.kind, Kind::Let(Some(_))));
    let names = bound
        .flat_map(|statement| statement.names.iter().map(|name| (statement.bytes.end, &name.text)));
    names.map(|(end, name)| Edit::insert(end, format!(" {CACHE}::note_type(&{name});"))).collect()
}

/// What goes before and after a cell's last expression, to show it and, in a test, to judge it.
fn around_last(expression: &str, role: &Role) -> (String, String) {
    if rust::canonical(expression) == "Ok(())" {
        return (format!("let _: {OUTCOME} = "), String::new());
    }
    let exact = "::docbuild::last_value!(__value)";
    if let Role::Test(_) = role {
        let judged = format!("(::docbuild::judged!(__value), {exact})");
        return (
            "::docbuild::cell::verdict::last_of_test(match &(".into(),
            format!(") {{ __value => {judged} }})?"),
        );
    }
    // That is how rustdoc is told that a block uses `?`.
    let compact = rust::compact(expression);
    if compact.starts_with("Ok::<") && compact.ends_with(">(())") {
        return ("let _ = ".into(), String::new());
    }
    ("::docbuild::cell::show::last(match &(".into(), format!(") {{ __value => {exact} }})"))
}

/// Appends the author's code with `edits`. Its relative paths are made to start at the post's
/// folder, and its `crate::` at `crate_root`.
fn splice(out: &mut Snippet, code: &Snippet, mut edits: Vec<Edit>, crate_root: &str) {
    let tokens = rust::significant(&code.text);
    let words: Vec<_> = tokens.iter().map(|token| token.text).collect();
    for (index, token) in tokens.iter().enumerate() {
        if let Some(start) = rust::relative_path_start(&tokens, index) {
            edits.push(Edit::insert(start, format!("{POST_FOLDER}/")));
        } else if token.text == "crate" && words.get(index + 1) == Some(&":") {
            edits.push(Edit::insert(token.range().end, crate_root));
        }
    }
    edit::apply(out, code, edits);
}

#[cfg(test)]
mod tests {
    use crate::diagnostic::Source;
    use crate::post::{self, Defaults};
    use crate::run::Program;

    #[test]
    fn no_function_has_more_than_fifty_values() {
        let after_each_cell = format!("```rust\n1\n```\n{}\n", "`{rust} 1` ".repeat(40));
        for text in ["`{rust} 1` ".repeat(400), after_each_cell.repeat(10)] {
            let source = Source::new("a.md", &text);
            let (post, _) = post::parse(&source, &Defaults::default());
            let code = Program::new(&post, &source).unwrap().code.text.clone();
            let values = code.split("hand_on").map(|part| part.matches("show::inline").count());
            assert_eq!((values.clone().sum(), values.max() <= Some(50)), (400, true));
        }
    }
}
