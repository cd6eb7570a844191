//! Formulas, in the environments that give them the numbers of the page, and their macros.

use super::writer::{Writer, environment};
use super::{commands, references};
use crate::document::Formula;
use crate::post::latex::{self, Equation, command_at, definitions, group};
use std::ops::Range;

/// Those that start a display of their own, each with the form that stands within one.
const DISPLAYS: [(&str, &str); 8] = [
    ("align", "aligned"),
    ("flalign", "aligned"),
    ("eqnarray", "aligned"),
    ("alignat", "alignedat"),
    ("gather", "gathered"),
    ("multline", "multlined"),
    ("equation", "gathered"),
    ("displaymath", "gathered"),
];

type Edits = Vec<(Range<usize>, String)>;

pub fn formula(out: &mut Writer, formula: &Formula) -> String {
    let redefinitions = define(out, &formula.tex);
    let removed = definitions::all(&formula.tex).into_iter().map(|it| (it.range, String::new()));
    let tex = edited(&formula.tex, removed.collect());
    let tex = tex.trim();
    let written = if !formula.is_display {
        format!("${}$", or_empty_group(commands::translated(out, tex)))
    } else if out.position.is_one_line {
        format!("$\\displaystyle {}$", commands::translated(out, &as_part(tex, true)))
    } else {
        format!("\n{}\n", display(out, formula, tex))
    };
    redefinitions + &written
}

/// Moves first definitions to the preamble, and gives the others, which must stay in place.
pub fn define(out: &mut Writer, tex: &str) -> String {
    let mut in_place = String::new();
    for definition in definitions::all(tex) {
        let written = &tex[definition.range];
        let Some((command, end)) = command_at(written, 0) else { continue };
        let rest = &written[end..];
        let Some((name, _)) = rest.find('\\').and_then(|at| command_at(rest, at)) else { continue };
        if command == "providecommand" && out.macros.defined.contains(name) {
            continue;
        }
        let is_first = out.macros.defined.insert(name.into());
        let (name, rest) = (commands::own_name(name), commands::translated(out, rest));
        // KaTeX and LaTeX differ on which names are taken.
        let definition = match command {
            "newcommand" | "renewcommand" => format!("\\let\\{name}\\relax\\newcommand{rest}"),
            _ if command.starts_with("Declare") => format!("\\let\\{name}\\relax\\{command}{rest}"),
            _ => format!("\\{command}{rest}"),
        };
        if is_first {
            out.macros.definitions += &format!("{definition}\n");
        } else {
            in_place += &format!("{definition}\\global\\let\\{name}\\{name}%\n");
        }
    }
    in_place
}

fn display(out: &mut Writer, formula: &Formula, tex: &str) -> String {
    let equation = Equation::parse(tex);
    let has_rows = formula.rows.iter().any(|row| row.number.is_some())
        || equation.rows.iter().any(|row| row.tag.is_some());
    let is_counted = formula.label.number.is_some();
    match outer_environment(tex) {
        Some(name) if has_rows || (name == "multline" && is_counted) => {
            let mut edits = label_edits(out, tex, &equation);
            let label = references::label(out, formula.label.id.as_deref());
            let start = tex.find('}').map_or(0, |end| end + 1);
            edits.push((start..start, label));
            edits.extend(last_empty_row(tex));
            let written = commands::translated(out, &edited(tex, edits));
            let has_letters =
                formula.rows.iter().flat_map(|row| &row.number).any(|it| it.letter.is_some());
            match has_letters && name != "subequations" {
                true => environment("subequations", "", &written),
                false => written,
            }
        }
        Some("align*" | "gather*" | "alignat*" | "multline*") if formula.label.id.is_none() => {
            commands::translated(out, tex)
        }
        _ => {
            let content = or_empty_group(commands::translated(out, &as_part(tex, false)));
            let tags = [&equation.whole].into_iter().chain(&equation.rows);
            let tag = tags.filter_map(|part| part.tag.clone()).next().map(|inside| {
                let start = tex[..inside.start].rfind("\\tag").unwrap_or(inside.start);
                commands::translated(out, &tex[start..=inside.end])
            });
            if !is_counted && tag.is_none() {
                let anchor = references::anchor(out, formula.label.id.as_deref());
                let ends_proof = out.end_of_proof == Some(formula.index);
                let mark =
                    if ends_proof && !tex.contains("\\qedhere") { "\n\\qedhere" } else { "" };
                return format!("{anchor}\\[\n{content}{mark}\n\\]");
            }
            let label = references::label(out, formula.label.id.as_deref());
            environment("equation", &(tag.unwrap_or_default() + &label), &content)
        }
    }
}

/// The name of the environment that is all of `tex`.
fn outer_environment(tex: &str) -> Option<&str> {
    let name = &tex[group(tex, tex.starts_with("\\begin").then_some("\\begin".len())?)?];
    let end = format!("\\end{{{name}}}");
    let bare = name.trim_end_matches('*');
    let is_display = bare == "subequations" || DISPLAYS.iter().any(|(known, _)| *known == bare);
    (is_display && tex.find(&end) == Some(tex.len().checked_sub(end.len())?)).then_some(name)
}

/// Gives each `\label` the name that references to it have.
fn label_edits(out: &mut Writer, tex: &str, equation: &Equation) -> Edits {
    let parts = [&equation.whole].into_iter().chain(&equation.rows);
    let mut edits = Edits::new();
    for inside in parts.flat_map(|part| &part.labels) {
        let start = tex[..inside.start].rfind("\\label").unwrap_or(inside.start);
        let id = latex::label_id(&tex[inside.clone()]);
        edits.push((start..inside.end + 1, references::label(out, Some(&id))));
    }
    edits
}

/// A `\\` after the last row, which LaTeX would count and KaTeX does not.
fn last_empty_row(tex: &str) -> Option<(Range<usize>, String)> {
    let ends = latex::commands(tex).filter(|(name, _)| *name == "\\").map(|(_, range)| range);
    let last = ends.last()?;
    tex[last.end..].trim_start().starts_with("\\end").then(|| (last, String::new()))
}

/// `tex` with no display, label or tag of its own, so that it can stand in another.
fn as_part(tex: &str, is_inline: bool) -> String {
    let (mut edits, mut depth, mut has_lines) = (Edits::new(), 0_usize, false);
    let is_unwrapped = |name: &str| {
        name == "subequations" || (!is_inline && ["equation", "displaymath"].contains(&name))
    };
    for (command, range) in latex::commands(tex) {
        let after = range.end + usize::from(tex[range.end..].starts_with('*'));
        match (command, group(tex, after)) {
            ("label" | "tag", Some(inside)) => {
                edits.push((range.start..inside.end + 1, " ".into()))
            }
            ("nonumber" | "notag", _) => edits.push((range, " ".into())),
            ("begin" | "end", Some(inside)) => {
                let name = tex[inside.clone()].trim_end_matches('*');
                if is_unwrapped(name) {
                    edits.push((range.start..inside.end + 1, String::new()));
                    continue;
                }
                depth = if command == "begin" { depth + 1 } else { depth.saturating_sub(1) };
                let inner = DISPLAYS.iter().find(|(known, _)| *known == name);
                edits.extend(inner.map(|(_, inner)| (inside, inner.to_string())));
            }
            ("\\" | "newline", _) if depth == 0 && is_outside_braces(&tex[..range.start]) => {
                has_lines = true;
                edits.push((range, "\\\\".into()));
            }
            _ => {}
        }
    }
    let part = edited(tex, edits).trim().to_string();
    if has_lines { environment("gathered", "", &part) } else { part }
}

fn is_outside_braces(before: &str) -> bool {
    let count =
        |brace: &str| before.matches(brace).count() - before.matches(&format!("\\{brace}")).count();
    count("{") == count("}")
}

/// `$$` would start a display.
fn or_empty_group(tex: String) -> String {
    if tex.is_empty() { "{}".into() } else { tex }
}

fn edited(tex: &str, mut edits: Edits) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut written, mut copied) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= copied {
            written.extend([&tex[copied..range.start], &replacement]);
            copied = range.end;
        }
    }
    written + &tex[copied..]
}

#[cfg(test)]
mod tests {
    use super::as_part;

    #[test]
    fn a_part_starts_no_display() {
        let align = r"\begin{align*}a&=b\label{x}\\c&=d\end{align*}";
        assert_eq!(as_part(align, false), r"\begin{aligned}a&=b \\c&=d\end{aligned}");
        assert_eq!(as_part(r"a\\b", false), "\\begin{gathered}\na\\\\b\n\\end{gathered}");
        assert_eq!(as_part(r"\substack{a\\b}", false), r"\substack{a\\b}");
    }
}
