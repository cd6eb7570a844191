//! Rewrites a style so that hayagriva reads it as CSL means it.

use hayagriva::citationberg::taxonomy::{
    NumberOrPageVariable, NumberVariable, PageVariable, StandardVariable, Term, Variable,
};
use hayagriva::citationberg::{
    Affixes, Choose, ChooseBranch, ChooseMatch, Formatting, Group, IndependentStyle, Label,
    LabelPluralize, LayoutRenderingElement as Element, NamesChild, SortKey, Text, TextTarget,
};
use std::collections::HashMap;

/// Set on each work whose pages are a range or a list. Styles show it only for a court's cases.
pub const HAS_SEVERAL_PAGES: Variable = Variable::Standard(StandardVariable::Division);
const NEVER_SET: Variable = Variable::Standard(StandardVariable::Scale);

/// The error says what is wrong with the style.
pub fn apply(csl: &mut IndependentStyle) -> Result<(), String> {
    let mut calls = HashMap::new();
    let layouts = csl.bibliography.iter_mut().map(|list| &mut list.layout);
    let layouts =
        layouts.chain([&mut csl.citation.layout]).map(|layout| ("", &mut layout.elements));
    let macros = csl.macros.iter_mut().map(|it| (it.name.as_str(), &mut it.children));
    for (name, elements) in layouts.chain(macros) {
        count_names_as_variables(elements);
        let called: &mut Vec<String> = calls.entry(name.to_string()).or_default();
        walk(elements, &mut |element| {
            called.extend(called_macro(element).map(|name| name.to_string()));
            move_name_affixes(element);
            inherit_in_substitute(element);
            match_any_type(element);
            spell_page_label(element);
            set_affixes_apart(element);
        });
    }
    let mut is_done = HashMap::new();
    for name in csl.macros.iter().map(|it| it.name.as_str()).chain([""]) {
        check_calls(name, &calls, &mut is_done)?;
    }
    sort_without_punctuation(csl);
    Ok(())
}

pub fn shows_locators(csl: &mut IndependentStyle) -> bool {
    let mut shows = false;
    let macros = csl.macros.iter_mut().map(|it| &mut it.children);
    for elements in macros.chain([&mut csl.citation.layout.elements]) {
        walk(elements, &mut |element| {
            shows |= shown_variable(element) == Some(Variable::Number(NumberVariable::Locator));
        });
    }
    shows
}

fn shown_variable(element: &Element) -> Option<Variable> {
    match element {
        Element::Text(Text { target: TextTarget::Variable { var, .. }, .. }) => Some(*var),
        Element::Number(number) => Some(number.variable.into()),
        _ => None,
    }
}

/// Visits each element before those within it.
fn walk(elements: &mut [Element], visit: &mut impl FnMut(&mut Element)) {
    for element in elements {
        visit(element);
        match element {
            Element::Group(group) => walk(&mut group.children, visit),
            Element::Choose(choose) => {
                for branch in [&mut choose.if_].into_iter().chain(&mut choose.else_if) {
                    walk(&mut branch.children, visit);
                }
                if let Some(branch) = &mut choose.otherwise {
                    walk(&mut branch.children, visit);
                }
            }
            Element::Names(names) => {
                for child in &mut names.children {
                    if let NamesChild::Substitute(substitute) = child {
                        walk(&mut substitute.children, visit);
                    }
                }
            }
            _ => {}
        }
    }
}

fn called_macro(element: &mut Element) -> Option<&mut String> {
    match element {
        Element::Text(Text { target: TextTarget::Macro { name }, .. }) => Some(name),
        _ => None,
    }
}

/// hayagriva would skip a macro that is missing, and overflow its stack in one that calls itself.
fn check_calls<'a>(
    name: &'a str,
    calls: &'a HashMap<String, Vec<String>>,
    is_done: &mut HashMap<&'a str, bool>,
) -> Result<(), String> {
    match is_done.get(name) {
        Some(true) => return Ok(()),
        Some(false) => return Err(format!("its macro `{name}` calls itself")),
        None => is_done.insert(name, false),
    };
    let called = calls.get(name).ok_or_else(|| format!("it has no macro `{name}`"))?;
    called.iter().try_for_each(|called| check_calls(called, calls, is_done))?;
    is_done.insert(name, true);
    Ok(())
}

/// Editors who stand in for the author are set like the author. hayagriva sees to that only if no
/// `choose` lies between the two.
fn inherit_in_substitute(element: &mut Element) {
    let Element::Names(names) = element else { return };
    let outer = names.clone();
    for child in &mut names.children {
        let NamesChild::Substitute(substitute) = child else { continue };
        walk(&mut substitute.children, &mut |element| {
            if let Element::Names(inner) = element {
                *inner = outer.from_names_substitute(inner);
            }
        });
    }
}

/// A group is left out if all its variables are empty. hayagriva does not count names among those,
/// and would write "In:" for a work with no editors, so an empty variable joins each list of names.
fn count_names_as_variables(elements: &mut Vec<Element>) {
    for element in elements.iter_mut() {
        match element {
            Element::Group(group) => count_names_as_variables(&mut group.children),
            Element::Choose(choose) => {
                let tested = [&mut choose.if_].into_iter().chain(&mut choose.else_if);
                let last = choose.otherwise.iter_mut().map(|branch| &mut branch.children);
                tested
                    .map(|branch| &mut branch.children)
                    .chain(last)
                    .for_each(count_names_as_variables);
            }
            _ => {}
        }
    }
    if elements.iter().any(|element| matches!(element, Element::Names(_))) {
        elements.push(Element::Text(Text::with_target(NEVER_SET)));
    }
}

/// hayagriva ignores the affixes of a `name`, so they go to its label or to the `names` around it.
fn move_name_affixes(element: &mut Element) {
    let Element::Names(names) = element else { return };
    let (mut before, mut after, mut affixes) = (&mut names.prefix, &mut names.suffix, None);
    for child in &mut names.children {
        match child {
            NamesChild::Name(name) => affixes = Some(std::mem::take(&mut name.affixes)),
            NamesChild::Label(label) => match affixes {
                None => before = &mut label.affixes.suffix,
                Some(_) => after = &mut label.affixes.prefix,
            },
            _ => {}
        }
    }
    let Affixes { prefix, suffix } = affixes.unwrap_or_default();
    if let Some(prefix) = prefix {
        before.get_or_insert_default().push_str(&prefix);
    }
    if let Some(suffix) = suffix {
        after.get_or_insert_default().insert_str(0, &suffix);
    }
}

/// A work has one type, so a test for several means any of them, even if the style omits to say so.
fn match_any_type(element: &mut Element) {
    let Element::Choose(choose) = element else { return };
    for branch in [&mut choose.if_].into_iter().chain(&mut choose.else_if) {
        let tests_only_types = branch.disambiguate.is_none()
            && branch.is_numeric.is_none()
            && branch.is_uncertain_date.is_none()
            && branch.locator.is_none()
            && branch.position.is_none()
            && branch.variable.is_none();
        if tests_only_types && branch.match_ == ChooseMatch::All {
            branch.match_ = ChooseMatch::Any;
        }
    }
}

/// hayagriva ignores `plural` on the label of a work's pages, and takes "66:1–66:34" for one page.
fn spell_page_label(element: &mut Element) {
    let Element::Label(Label { variable: NumberOrPageVariable::Page(page), label }) = element
    else {
        return;
    };
    let term = Term::from(*page);
    let branch = |variable, plural| ChooseBranch {
        variable: Some(vec![variable]),
        match_: ChooseMatch::All,
        children: vec![Element::Text(Text {
            formatting: label.formatting,
            affixes: label.affixes.clone(),
            strip_periods: label.strip_periods,
            text_case: label.text_case,
            ..Text::with_target(TextTarget::Term { term, form: label.form, plural })
        })],
        disambiguate: None,
        is_numeric: None,
        is_uncertain_date: None,
        locator: None,
        position: None,
        type_: None,
    };
    let one = Variable::Page(PageVariable::Page);
    *element = Element::Choose(Choose {
        if_: branch(HAS_SEVERAL_PAGES, label.plural != LabelPluralize::Never),
        else_if: vec![branch(one, label.plural == LabelPluralize::Always)],
        otherwise: None,
    });
}

/// hayagriva would set the comma after a bold volume in bold too.
fn set_affixes_apart(element: &mut Element) {
    // hayagriva takes these out into the margin, and their affixes only if they have them.
    let labels = [NumberVariable::CitationNumber.into(), StandardVariable::CitationLabel.into()];
    if shown_variable(element).is_none_or(|variable| labels.contains(&variable)) {
        return;
    }
    let Element::Text(text) = element else { return };
    let has_affixes = text.affixes.prefix.is_some() || text.affixes.suffix.is_some();
    if !has_affixes || text.quotes || text.formatting == Formatting::default() {
        return;
    }
    let Affixes { prefix, suffix } = std::mem::take(&mut text.affixes);
    let display = text.display.take();
    let children = vec![Element::Text(text.clone())];
    *element = Element::Group(Group {
        children,
        prefix,
        suffix,
        display,
        delimiter: None,
        font_style: None,
        font_variant: None,
        font_weight: None,
        text_decoration: None,
        vertical_align: None,
    });
}

/// A title that stands in for the author would sort by its quotation mark, and "Ash." after "Ash and
/// Elm.", so sort keys get copies of the macros that set neither mark.
fn sort_without_punctuation(csl: &mut IndependentStyle) {
    let rename = |name: &mut String| name.insert_str(0, "to sort: ");
    let mut copies = csl.macros.clone();
    for copy in &mut copies {
        rename(&mut copy.name);
        walk(&mut copy.children, &mut |element| {
            let suffix = match element {
                Element::Text(text) => {
                    text.quotes = false;
                    text.affixes.suffix.as_mut()
                }
                Element::Group(group) => group.suffix.as_mut(),
                Element::Names(names) => names.suffix.as_mut(),
                _ => None,
            };
            if let Some(suffix) = suffix {
                *suffix = suffix.replace('.', " ");
            }
            if let Some(name) = called_macro(element) {
                rename(name);
            }
        });
    }
    csl.macros.append(&mut copies);
    let sorts =
        csl.bibliography.iter_mut().map(|list| &mut list.sort).chain([&mut csl.citation.sort]);
    for key in sorts.flatten().flat_map(|sort| &mut sort.keys) {
        if let SortKey::MacroName { name, .. } = key {
            rename(name);
        }
    }
}
