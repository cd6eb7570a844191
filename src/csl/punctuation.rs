//! Mends the punctuation where a style's text meets a work's.

use crate::post::bibliography::Run;

/// Drops doubled spaces and full stops, and the delimiters that hayagriva leaves around a month that
/// a work lacks. Quotation marks within others become single.
pub fn tidy(runs: Vec<Run>) -> Vec<Run> {
    let mut tidy = Vec::new();
    let mut open_quotes = 0;
    for run in runs {
        let is_kept = run.keeps_case;
        let run = Run { keeps_case: false, ..run };
        if run.is_maths || run.url.is_some() {
            run.push_to(&mut tidy);
            continue;
        }
        for (at, mut c) in run.text.char_indices() {
            // A work's own text may have "..." or " :", but not at its very start.
            let is_at_joint = !is_kept && run.text[..at].chars().all(|c| " ,(".contains(c));
            if is_at_joint && ".,:;)".contains(c) {
                drop_last(&mut tidy, &[' ', ',']);
            }
            if !is_kept && c == '.' {
                drop_last(&mut tidy, &[';']);
            }
            if is_at_joint && c == ')' && last(&tidy) == Some('(') {
                drop_last(&mut tidy, &['(', ' ']);
                continue;
            }
            match (last(&tidy), c) {
                (None | Some(' '), ' ') => continue,
                (Some('?' | '!'), '.' | ',') if !is_kept => continue,
                (Some('.'), '.') if is_at_joint => continue,
                // hayagriva moves the style's full stop into the quotation marks of a title that has one.
                (Some('.'), '.') if !is_kept && is_second_of_two(&run.text, at) => continue,
                (Some('.'), ',') if !is_kept && run.text[at..].starts_with(",”") => continue,
                (_, '“') => {
                    open_quotes += 1;
                    c = if open_quotes % 2 == 0 { '‘' } else { c };
                }
                (_, '”') if open_quotes > 0 => {
                    c = if open_quotes % 2 == 0 { '’' } else { c };
                    open_quotes -= 1;
                }
                _ => {}
            }
            run.with_text(c).push_to(&mut tidy);
        }
    }
    drop_last(&mut tidy, &[' ']);
    tidy
}

fn is_second_of_two(text: &str, stop: usize) -> bool {
    !text[..stop].ends_with("..") && !text[stop..].starts_with("..")
}

/// The last character of plain text, but for closing quotation marks.
fn last(runs: &[Run]) -> Option<char> {
    let run = runs.last()?;
    if run.is_maths {
        return Some('$');
    }
    run.text.trim_end_matches(['”', '’']).chars().next_back().or(Some('”'))
}

fn drop_last(runs: &mut Vec<Run>, marks: &[char]) {
    while let Some(run) = runs.last_mut().filter(|run| !run.is_maths && run.text.ends_with(marks)) {
        run.text.pop();
        runs.pop_if(|run| run.text.is_empty());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::post::bibliography::plain;

    #[test]
    fn only_the_joints_are_mended() {
        let mended = |pieces: &[&str]| plain(&tidy(pieces.iter().copied().map(Run::new).collect()));
        assert_eq!(mended(&["J", " ", "3", " : ", "5", ", ", "."]), "J 3: 5.");
        assert_eq!(mended(&["“On “x” and y?.” ", " J.", ". ", "(", ") 4"]), "“On ‘x’ and y?” J. 4");
        assert_eq!(mended(&["“Stop.,” J 2020;."]), "“Stop.” J 2020.");
        assert_eq!(mended(&["Oui : f() and..."]), "Oui : f() and...");
    }
}
