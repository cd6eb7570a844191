//! A formula's commands and characters. They pass through, but for those that only KaTeX takes.

use super::characters::{self, Setting};
use super::notices::Typed;
use super::writer::Writer;
use super::{references, text};
use crate::post::latex::{self, ReferenceForm, command_at, group};

/// A line for each command that LaTeX lacks: its name, any `[count]` of arguments, and its meaning
/// if it has one there.
const OF_KATEX: &str = include_str!("katex.txt");

/// LaTeX needs these for names such as Dvořák, so a post's own macros take other names.
const LETTERS_AND_ACCENTS: [&str; 20] = [
    "b", "c", "d", "H", "i", "j", "k", "l", "L", "o", "O", "P", "r", "S", "t", "u", "v", "aa",
    "AA", "ss",
];

/// The same holds for these, which the paper's own text is made with.
#[rustfmt::skip]
const STRUCTURE: [&str; 32] = [
    "appendix", "author", "caption", "centering", "cite", "date", "emph", "footnote", "hline", "href",
    "include", "input", "item", "label", "large", "line", "newline", "noindent", "par", "paragraph",
    "protect", "quote", "ref", "section", "small", "space", "subsection", "table", "figure", "thanks",
    "title", "url",
];

/// Their argument is text.
const TEXT_COMMANDS: [&str; 13] = [
    "text",
    "textrm",
    "textsf",
    "texttt",
    "textbf",
    "textit",
    "textmd",
    "textup",
    "textnormal",
    "emph",
    "mbox",
    "hbox",
    "tag",
];

pub fn translated(out: &mut Writer, tex: &str) -> String {
    let written = in_mode(out, tex, false);
    // An empty line would end the paragraph.
    Vec::from_iter(written.lines().filter(|line| !line.trim().is_empty())).join("\n")
}

fn in_mode(out: &mut Writer, tex: &str, mut is_text: bool) -> String {
    let (mut written, mut rest) = (String::new(), tex);
    while let Some(cluster) = characters::clusters(rest).next() {
        is_text ^= cluster == "$";
        let (tex, length) = match cluster {
            "\\" => command(out, rest),
            _ if cluster.is_ascii() => (cluster.to_string(), 1),
            _ if is_text => (text::prose(out, cluster), cluster.len()),
            _ => character(out, rest, cluster),
        };
        written += &tex;
        rest = &rest[length..];
    }
    written
}

/// The name that a macro of the post has in the paper.
pub fn own_name(name: &str) -> String {
    let is_taken = LETTERS_AND_ACCENTS.contains(&name) || STRUCTURE.contains(&name);
    if is_taken { format!("my{name}") } else { name.to_string() }
}

/// TeX for the command that starts `tex`, and the length of what it stands for.
fn command(out: &mut Writer, tex: &str) -> (String, usize) {
    // Trimming has taken the space of a last `\ `.
    let Some((name, end)) = command_at(tex, 0) else { return ("\\ ".into(), 1) };
    if out.macros.defined.contains(name) {
        return (format!("\\{}", own_name(name)), end);
    }
    if let Some(reference) = latex::reference_at(tex, 0) {
        let spelled = reference.labels.iter().map(|label| spell(out, label, reference.form));
        return (Vec::from_iter(spelled).join(", "), reference.range.end);
    }
    let argument = group(tex, end).map(|inside| (&tex[inside.clone()], inside.end + 1));
    match (name, argument) {
        (_, Some((words, end))) if TEXT_COMMANDS.contains(&name) => {
            (format!("\\{name}{{{}}}", in_mode(out, words, true)), end)
        }
        // To LaTeX it is nothing at all.
        ("empty", _) => ("\\emptyset".into(), end),
        ("char", _) if let Some((character, end)) = hex_character(tex, end) => {
            (format!("\\text{{{}}}", text::prose(out, &character.to_string())), end)
        }
        ("color" | "textcolor" | "colorbox", Some((colour, end)))
            if let Some(hex) = hex_colour(colour) =>
        {
            (format!("\\{name}[HTML]{{{hex}}}"), end)
        }
        // Its font has other symbols in the places of digits and small letters.
        ("mathbb", Some((letter, end)))
            if matches!(letter.as_bytes(), [b'0'..=b'9' | b'a'..=b'z']) =>
        {
            (format!("\\mathbf{{{letter}}}"), end)
        }
        _ => {
            define_if_of_katex(out, name);
            (tex[..end].into(), end)
        }
    }
}

fn define_if_of_katex(out: &mut Writer, name: &str) {
    let is_it = |line: &&str| line.split(['[', ' ']).next() == Some(name);
    let Some(line) = OF_KATEX.lines().find(is_it) else { return };
    let definition = match line[name.len()..].split_once(' ') {
        Some((count, meaning)) => format!("\\providecommand{{\\{name}}}{count}{{{meaning}}}"),
        None => {
            let message = format!("LaTeX has no `\\{name}`, so the paper shows its name");
            out.notice(
                Typed::Markup(format!("\\{name}")),
                message,
                "load a package that has it in templates/paper.tex",
            );
            format!("\\providecommand{{\\{name}}}{{\\texttt{{\\textbackslash {name}}}}}")
        }
    };
    out.macros.of_katex.insert(name.into(), definition);
}

fn spell(out: &mut Writer, label: &str, form: ReferenceForm) -> String {
    let Some(reference) = out.inputs.destinations.references.get(label) else { return "?".into() };
    match (references::numbered(out, &reference.href), form) {
        (Some(name), ReferenceForm::Name) => {
            format!("\\text{{{}\\ref{{{name}}}}}", references::prefix(out, label))
        }
        (Some(name), ReferenceForm::Number) => format!("\\ref{{{name}}}"),
        (Some(name), ReferenceForm::Parenthesized) => format!("\\eqref{{{name}}}"),
        (None, _) => {
            let words = match form {
                ReferenceForm::Name => reference.name.clone(),
                ReferenceForm::Number => reference.number.clone(),
                ReferenceForm::Parenthesized => format!("({})", reference.number),
            };
            format!("\\text{{{}}}", references::elsewhere(out, &reference.href, &words))
        }
    }
}

/// TeX for the `cluster` that starts `tex`, and the length of what it stands for.
fn character(out: &mut Writer, tex: &str, cluster: &str) -> (String, usize) {
    let symbol = cluster.parse().ok().and_then(characters::symbol);
    let setting = symbol.map(|tex| Setting::Maths(tex.into())).or(characters::setting(cluster));
    let script = |mark: char, part: fn(Setting) -> Option<String>| {
        let parts = characters::clusters(tex)
            .map_while(|cluster| Some((part(characters::setting(cluster)?)?, cluster.len())));
        let (run, lengths): (String, Vec<_>) = parts.unzip();
        (format!("{mark}{{{run}}}"), lengths.iter().sum())
    };
    let tex = match setting {
        Some(Setting::Raised(_)) => {
            return script('^', |it| if let Setting::Raised(tex) = it { Some(tex) } else { None });
        }
        Some(Setting::Lowered(_)) => {
            return script('_', |it| if let Setting::Lowered(tex) = it { Some(tex) } else { None });
        }
        // As the argument of `^` or `\hat`, it must be one token or a group.
        Some(Setting::Maths(tex)) if tex.contains('{') => format!("{{{tex}}}"),
        Some(Setting::Maths(tex)) => format!("{tex} "),
        Some(Setting::Text(tex)) => format!("{{\\text{{{tex}}}}}"),
        Some(Setting::Cyrillic(..)) | None => {
            format!("{{\\text{{{}}}}}", text::prose(out, cluster))
        }
    };
    (tex, cluster.len())
}

/// The `"3B1` of `\char"3B1`, which pdfTeX takes only below 256, and where it ends.
fn hex_character(tex: &str, at: usize) -> Option<(char, usize)> {
    let digits = tex[at..].strip_prefix('"')?;
    let length = digits.bytes().take_while(u8::is_ascii_hexdigit).count();
    let character = char::from_u32(u32::from_str_radix(&digits[..length], 16).ok()?)?;
    Some((character, at + 1 + length + usize::from(digits[length..].starts_with(' '))))
}

/// `#f80` gives `FF8800`.
fn hex_colour(colour: &str) -> Option<String> {
    let digits = colour.strip_prefix('#').unwrap_or(colour).to_ascii_uppercase();
    match digits.len() {
        _ if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) => None,
        3 => Some(digits.chars().flat_map(|digit| [digit, digit]).collect()),
        6 => Some(digits),
        _ => None,
    }
}
