//! Names for anchors and files.

use std::collections::{HashMap, HashSet};

/// Words as a name for a file or an anchor, as GitHub makes them.
pub fn slugify(words: &str) -> String {
    let kept =
        words.chars().filter(|&c| c.is_alphanumeric() || c.is_whitespace() || "-_".contains(c));
    let slug: String = kept.map(|c| if c.is_whitespace() { '-' } else { c }).collect();
    slug.trim_matches(['-', '_']).to_lowercase()
}

pub fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Hands out names that differ from each other, in any letter case.
#[derive(Default)]
pub struct UniqueNames {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl UniqueNames {
    pub fn reserve(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_lowercase())
    }

    /// `wanted`, or else the first free one of `wanted-1`, `wanted-2`, ….
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_string();
        while !self.reserve(&name) {
            let repeats = self.repeats.entry(wanted.to_string()).or_default();
            *repeats += 1;
            name = format!("{wanted}-{repeats}");
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_keeps_letters_digits_and_hyphens() {
        assert_eq!(slugify(" Newton’s method, 2nd-order? "), "newtons-method-2nd-order");
    }

    #[test]
    fn a_fresh_name_skips_those_taken_in_any_case() {
        let mut names = UniqueNames::default();
        names.reserve("A-1");
        assert_eq!(["a", "a", "a"].map(|name| names.fresh(name)), ["a", "a-2", "a-3"]);
    }
}
