//! The ids and numbers of a post's targets.

use crate::post::Problems;
use crate::post::model::{Count, Kind, ListStyle, Target, UniqueNames, slugify};
use std::collections::HashMap;

pub fn refuse_duplicate_labels(targets: &[Target], problems: &mut Problems) {
    let mut first_spans = HashMap::new();
    for target in targets.iter().filter(|target| target.labelled) {
        let first = *first_spans.entry(target.id.to_lowercase()).or_insert(target.span);
        if first != target.span {
            let message = format!("the label `{}` stands twice", target.id);
            problems.add_duplicate(target.span, first, message, "rename one");
        }
    }
}

/// Gives each heading that has no label an id made of its words.
pub fn name_headings(targets: &mut [Target]) {
    let mut names = UniqueNames::default();
    for target in targets.iter().filter(|target| target.labelled) {
        names.reserve(&target.id);
    }
    for target in targets.iter_mut().filter(|target| !target.labelled) {
        if let Some(heading) = &target.heading {
            let slug = slugify(&heading.words);
            target.id = names.fresh(if slug.is_empty() { "section" } else { &slug });
        }
    }
}

/// Numbers the sections as `2.1`, down to `depth`, and each other kind by a count of its own.
pub fn number(targets: &mut [Target], depth: Option<usize>) {
    let headings = targets.iter().filter_map(|target| target.heading.as_ref());
    let counted = headings.filter(|heading| heading.level > 0 && !heading.unnumbered);
    let top = counted.map(|heading| heading.level).min().unwrap_or(1);
    let mut sections: Vec<usize> = Vec::new();
    let (mut counts, mut parts) = (HashMap::new(), HashMap::new());
    for index in 0..targets.len() {
        let Target { kind: Some(kind), heading, count, .. } = &targets[index] else { continue };
        let (number, letter) = match (heading, count) {
            (Some(heading), _) => {
                if heading.level == 0 || heading.unnumbered {
                    continue;
                }
                sections.resize(heading.level - top + 1, 0);
                sections[heading.level - top] += 1;
                if depth.is_some_and(|depth| heading.level > depth) {
                    continue;
                }
                (sections.iter().map(usize::to_string).collect::<Vec<_>>().join("."), None)
            }
            (None, Count::Own) => (next(counts.entry(*kind).or_default()).to_string(), None),
            (None, Count::Tag(tag)) => (tag.clone(), None),
            (None, Count::PartOf(whole)) => {
                let letter = ListStyle::LowerLetter.spell(next(parts.entry(*whole).or_default()));
                let whole = targets[*whole].number.as_deref().unwrap_or_default();
                match kind {
                    Kind::Equation => (format!("{whole}{letter}"), None),
                    _ => (format!("{whole}\u{a0}({letter})"), Some(letter)),
                }
            }
        };
        (targets[index].number, targets[index].letter) = (Some(number), letter);
    }
}

fn next(count: &mut usize) -> usize {
    *count += 1;
    *count
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::post::model::{Heading, label_kind};

    #[test]
    fn sections_count_from_the_top_level_and_each_kind_by_itself() {
        let heading = |level| Target {
            kind: Some(Kind::Section),
            heading: Some(Heading { level, ..Heading::default() }),
            ..Target::default()
        };
        let label = |id: &str| Target { kind: label_kind(id), ..Target::default() };
        let mut headings = [0, 2, 3, 2].map(heading);
        let mut labels = ["fig-a", "eq-a", "note", "fig-b"].map(label);
        number(&mut headings, None);
        number(&mut labels, None);
        let shown = |target: Target| target.number.unwrap_or_default();
        assert_eq!(headings.map(shown), ["", "1", "1.1", "2"]);
        assert_eq!(labels.map(shown), ["1", "1", "", "2"]);
    }
}
