//! The ids and numbers of a post's targets.

use crate::post::Problems;
use crate::post::model::{Target, UniqueNames, label_kind, slugify};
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

/// Numbers the sections as `2.1`, and each other kind of target by a count of its own.
pub fn number(targets: &mut [Target]) {
    let levels = targets.iter().filter_map(|target| target.heading.as_ref());
    let top = levels.map(|heading| heading.level).filter(|&level| level > 0).min().unwrap_or(1);
    let mut sections: Vec<usize> = Vec::new();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for target in targets {
        if let Some(heading) = &target.heading {
            if heading.level > 0 && !heading.unnumbered {
                sections.resize(heading.level - top + 1, 0);
                sections[heading.level - top] += 1;
                let parts: Vec<_> = sections.iter().map(usize::to_string).collect();
                target.number = Some(parts.join("."));
            }
        } else if let Some(kind) = label_kind(&target.id) {
            let count = counts.entry(kind).or_default();
            *count += 1;
            target.number = Some(count.to_string());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::post::model::Heading;

    #[test]
    fn sections_count_from_the_top_level_and_each_kind_by_itself() {
        let heading = |level| Target {
            heading: Some(Heading { level, words: String::new(), unnumbered: false }),
            ..Target::default()
        };
        let label = |id: &str| Target { id: id.into(), ..Target::default() };
        let mut headings = [0, 2, 3, 2].map(heading);
        let mut labels = ["fig-a", "eq-a", "note", "fig-b"].map(label);
        number(&mut headings);
        number(&mut labels);
        let shown = |target: Target| target.number.unwrap_or_default();
        assert_eq!(headings.map(shown), ["", "1", "1.1", "2"]);
        assert_eq!(labels.map(shown), ["1", "1", "", "2"]);
    }
}
