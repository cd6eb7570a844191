//! What would mean something else in the closure that a cached cell's statements become.

use super::code::{Code, Names, with_users};
use crate::post::Problems;

/// A macro with none of these words expands to nothing that outlasts its call.
const DECLARING: [&str; 15] = [
    "let",
    "fn",
    "struct",
    "enum",
    "const",
    "static",
    "use",
    "impl",
    "type",
    "mod",
    "trait",
    "macro_rules",
    "stmt",
    "item",
    "tt",
];

/// Refuses such statements of the cell at `index`. `all` has every statement of the post.
pub fn check(index: usize, all: &[Code], problems: &mut Problems) {
    let macros = Vec::from_iter(all.iter().copied().filter(Code::defines_a_macro));
    let declares = |code: &&Code| code.words().iter().skip(1).any(|word| DECLARING.contains(word));
    let declaring =
        with_users(macros.iter().filter(declares).flat_map(Code::names).collect(), &macros);
    let dropping = with_users(types_with_drop(all), all);

    for code in all.iter().filter(|code| code.index == index) {
        if code.defines_a_macro() {
            let hint = "define it in the cell above, or inside a block";
            problems.add(code.span_of(0), "a cached cell cannot define a macro", hint);
        } else if code.called_macro().is_some_and(|name| declaring.contains(name)) {
            let message = "a cached cell cannot keep what this macro may declare";
            problems.add(
                code.span_of(0),
                message,
                "if the cells below need none of it, put the call in `{ }`",
            );
        } else if code.statement.is_let()
            && let Some(name) = code.mention(&dropping)
        {
            let message = "a cached cell cannot keep a value whose type has its own `Drop`";
            problems.add(
                code.span_of(name),
                message,
                "move this `let` to another cell, or into `{ }`",
            );
        }
    }
}

fn types_with_drop<'a>(all: &[Code<'a>]) -> Names<'a> {
    let headers = all.iter().flat_map(|code| code.words().array_windows());
    headers
        .filter(|[drop, of, _]| (*drop, *of) == ("Drop", "for"))
        .map(|[.., name]| *name)
        .collect()
}
