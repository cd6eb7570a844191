//! A work → the item that hayagriva formats.

use super::marks::Marks;
use super::repairs::HAS_SEVERAL_PAGES;
use crate::post::bibliography::{Date, Name, Run, Work, plain};
use hayagriva::citationberg::json::{
    DateValue, Item, LiteralName, NameItem, NameValue, Value, VecDate, VecDateRange,
};
use regex_lite::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Stands for BibTeX's "and others", which CSL lacks.
pub const OTHERS: &str = "\u{e0020}others";

/// Stands for a space in a family name that has no particle, since hayagriva would list
/// "Van Loan" under "Loan".
pub const FIXED_SPACE: &str = "\u{e005f}";

/// The variables that are no text for a style to change.
const VERBATIM: [&str; 7] = ["DOI", "ISBN", "ISSN", "PMID", "URL", "citation-label", "language"];

const NUMBERS: [&str; 9] = [
    "chapter-number",
    "collection-number",
    "edition",
    "issue",
    "number",
    "number-of-pages",
    "number-of-volumes",
    "page",
    "volume",
];

/// Whether hayagriva can read it as numbers and write it again, unlike "012345" or "ANL-78-12".
pub fn is_numeric(text: &str) -> bool {
    static NUMERIC: LazyLock<Regex> = LazyLock::new(|| {
        let number = "[A-Za-z]?[1-9][0-9]{0,8}[a-z]{0,2}";
        Regex::new(&format!("^{number}( ?[-–,&] ?{number})?(, ?{number}([-–]{number})?)*$"))
            .unwrap()
    });
    NUMERIC.is_match(text)
}

/// Its id is `index`.
pub fn item(index: usize, work: &Work, marks: &mut Marks) -> Item {
    let mut variables = BTreeMap::new();
    let mut set = |variable: &str, value| variables.insert(variable.to_string(), value);
    set("id", Value::String(index.to_string()));
    set("type", Value::String(work.kind.into()));
    set("citation-key", Value::String(work.key.clone()));
    set("citation-label", Value::String(label(work)));
    for (variable, runs) in &work.texts {
        let mut text = plain(runs);
        let is_number = NUMBERS.contains(variable);
        if *variable == "version" || (is_number && !is_numeric(&text)) {
            text = marks.replace(runs);
        } else if !is_number && !VERBATIM.contains(variable) {
            text = marks.hide(runs);
        }
        set(variable, Value::String(text));
    }
    if let Some(pages) = work.texts.get("page").map(|runs| plain(runs)) {
        let first = pages.split(['-', '–', ',']).next().unwrap_or_default();
        if first != pages {
            set(&HAS_SEVERAL_PAGES.to_string(), Value::String("yes".into()));
        }
        // hayagriva finds it only in what it reads as numbers.
        set("page-first", Value::String(marks.replace(&[Run::new(first.trim())])));
    }
    for (variable, names) in &work.names {
        set(variable, Value::Names(names.iter().map(name).collect()));
    }
    for (variable, value) in &work.dates {
        set(variable, Value::Date(date(value)));
    }
    Item(variables)
}

fn name(name: &Name) -> NameValue {
    match name {
        Name::Whole(name) => NameValue::Literal(LiteralName { literal: name.clone() }),
        Name::Others => NameValue::Literal(LiteralName { literal: OTHERS.into() }),
        Name::Person { family, given, suffix } => {
            let mut family = family.clone();
            if family.starts_with(char::is_uppercase) {
                family = family.replace(' ', FIXED_SPACE);
            }
            // hayagriva joins these two again. Given one, it would cite "van der Berg" as "Berg".
            let (first_word, rest) = match family.split_once(' ') {
                Some((first_word, rest)) => (Some(first_word.to_string()), rest),
                None => (None, family.as_str()),
            };
            NameValue::Item(NameItem {
                family: rest.into(),
                given: Some(given.clone()),
                non_dropping_particle: first_word,
                dropping_particle: None,
                suffix: suffix.clone(),
                comma_suffix: None,
            })
        }
    }
}

fn date(date: &Date) -> DateValue {
    let month_and_day = [date.month, date.day].into_iter().flatten().map(i16::from);
    let parts = VecDate([date.sort_year()].into_iter().chain(month_and_day).collect());
    DateValue::DateParts {
        date_parts: VecDateRange(vec![parts]),
        literal: None,
        season: None,
        circa: false,
    }
}

/// "Knut84" or "HaZh05", for the styles that cite by labels.
fn label(work: &Work) -> String {
    let names = work.authors();
    let letters = match names.len() {
        0 | 1 => 4,
        2 | 3 => 2,
        _ => 1,
    };
    let start = |name: &str| {
        let capitalised = name.split(' ').find(|word| word.starts_with(char::is_uppercase));
        String::from_iter(capitalised.unwrap_or(name).chars().take(letters))
    };
    let mut label: String = names.iter().take(4).filter_map(Name::family).map(start).collect();
    if label.is_empty() {
        label = start(&work.key);
    }
    match work.dates.get("issued") {
        Some(date) => format!("{label}{:02}", date.sort_year() % 100),
        None => label,
    }
}
