//! Takes fonts, maths and protected capitals through hayagriva, whose items hold only plain text.
//!
//! Such a run goes in between marks, and comes out as it went in, whatever a style does to the text
//! between them. The marks are Unicode's tag characters, which have no case and which sorting ignores.

use crate::post::bibliography::{Font, Run};

const OPEN: char = '\u{e0001}';
const CLOSE: char = '\u{e007f}';
const ZERO: u32 = 0xe0030;

/// The words that CSL's title case leaves in lower case.
const MINOR_WORDS: [&str; 26] = [
    "a", "an", "and", "as", "at", "but", "by", "down", "for", "from", "in", "into", "nor", "of",
    "on", "onto", "or", "over", "so", "the", "till", "to", "up", "via", "with", "yet",
];

#[derive(Default)]
pub struct Marks(Vec<Run>);

impl Marks {
    /// The text of `runs`, with marks around what a style must not change.
    pub fn hide(&mut self, runs: &[Run]) -> String {
        let mut text = String::new();
        for run in runs {
            if run.keeps_case || run.is_maths || run.url.is_some() || run.font != Font::default() {
                text.push_str(&self.marked(run.clone(), &run.text));
                continue;
            }
            for piece in run.text.split_inclusive([' ', '-', '–', '—']) {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
                if keeps_its_case(word) || is_minor_within_sentence(word, &text) {
                    text.push_str(&self.marked(Run::new(word), word));
                    text.push_str(&piece[word.len()..]);
                } else {
                    text.push_str(piece);
                }
            }
        }
        // hayagriva would take this for its own closing mark, and then omit that.
        if text.ends_with('”') {
            text.pop();
            text.push_str(&self.marked(Run::new("”"), ""));
        }
        text
    }

    /// Only marks, in which a style can find no number.
    pub fn replace(&mut self, runs: &[Run]) -> String {
        runs.iter().map(|run| self.marked(run.clone(), "")).collect()
    }

    /// `shown` is what the style sees, and sorts by.
    fn marked(&mut self, run: Run, shown: &str) -> String {
        let index = self.0.len().to_string();
        let digits = index.chars().filter_map(|digit| char::from_u32(ZERO + digit.to_digit(10)?));
        let text =
            format!("{OPEN}{}{}{CLOSE}", String::from_iter(digits), shown.replace(is_tag, ""));
        self.0.push(Run { keeps_case: true, ..run });
        text
    }

    /// The runs of `text`, which the style has set in `font`. Those that were marked keep their case.
    pub fn restore(&self, mut text: &str, font: Font) -> Vec<Run> {
        let mut runs = Vec::new();
        while let Some((before, rest)) = text.split_once(OPEN)
            && let Some((inside, after)) = rest.split_once(CLOSE)
            && let Some(run) = self.run_of(inside)
        {
            runs.push(Run { font, ..Run::new(before) });
            runs.push(Run { font: run.font.within(font), ..run.clone() });
            text = after;
        }
        runs.push(Run { font, ..Run::new(text) });
        runs.retain(|run| !run.text.is_empty());
        runs
    }

    fn run_of(&self, inside: &str) -> Option<&Run> {
        let digits =
            inside.chars().map_while(|c| char::from_digit(u32::from(c).checked_sub(ZERO)?, 10));
        self.0.get(String::from_iter(digits).parse::<usize>().ok()?)
    }
}

/// In title case, hayagriva would write "Scipy", "K-Means" and "De Moivre".
fn keeps_its_case(word: &str) -> bool {
    let mut letters = word.chars().filter(|c| c.is_alphanumeric());
    let Some(first) = letters.next() else { return false };
    let is_symbol = first.is_lowercase() && first != 'a' && word.chars().count() == 1;
    let is_particle = ["de", "van", "von"].contains(&word) || word.starts_with("d’");
    is_symbol || is_particle || letters.any(char::is_uppercase)
}

/// hayagriva would write "Theory, And Practice (A Survey)".
fn is_minor_within_sentence(word: &str, before: &str) -> bool {
    let (bare, before) = (word.trim_start_matches(['(', '[']), before.trim_end());
    let follows_mark =
        before.ends_with([',', ';', ')', ']']) || (bare != word && !before.is_empty());
    follows_mark && MINOR_WORDS.contains(&bare)
}

fn is_tag(c: char) -> bool {
    (OPEN..=CLOSE).contains(&c)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::post::bibliography::plain;

    #[test]
    fn marked_runs_outlast_a_change_of_case() {
        let mut marks = Marks::default();
        let formula = Run { is_maths: true, ..Run::new("x") };
        let text = marks.hide(&[Run::new("on SciPy: the "), formula]);
        let runs = marks.restore(&text.to_uppercase(), Font::default());
        assert_eq!(plain(&runs), "ON SciPy: THE x");
        assert!(runs[3].is_maths);
    }
}
