//! What a cached cell could do besides binding variables and giving out results. A kept run would
//! not do it again.
//!
//! The compiler refuses a plain change to a variable from above. This finds the others: through a
//! `Cell` or a lock, to a `static`, and to files.

use super::code::{Code, Names, with_users};
use crate::diagnostic::Span;
use crate::post::Problems;
use crate::run::program::statements::Kind;

const SHARED_STATE: [&str; 10] = [
    "Cell",
    "RefCell",
    "UnsafeCell",
    "OnceCell",
    "OnceLock",
    "Mutex",
    "RwLock",
    "channel",
    "sync_channel",
    "unsafe",
];

/// A variable from above that the cell uses, and that may hold such state. Its type decides.
pub struct Suspect {
    pub name: String,
    /// Where the cell first uses it.
    pub span: Span,
}

/// Refuses what is sure to be an effect of the cell at `index`, and gives the variables in doubt.
/// `visible` has the statements of that cell and of those above.
pub fn check(index: usize, visible: &[Code], problems: &mut Problems) -> Vec<Suspect> {
    let own: Vec<_> =
        visible.iter().filter(|code| code.index == index && !code.statement.is_item()).collect();
    let items: Vec<_> = visible.iter().filter(|code| code.statement.is_item()).copied().collect();
    let above: Vec<_> = visible
        .iter()
        .filter(|code| code.index < index || code.statement.is_item())
        .copied()
        .collect();

    let holders = with_users(state_words(visible), &items);
    let is_global = |code: &&Code| {
        let is_static = code.statement.kind == Kind::Static || declares_static(code.words());
        is_static
            && (code.mentions(&holders)
                || code.words().windows(2).any(|words| words == ["static", "mut"]))
    };
    let globals =
        with_users(items.iter().filter(is_global).flat_map(Code::names).collect(), &items);
    let writes = |code: &&Code| {
        code.statement.kind != Kind::Expression && changes_files(code.words()).is_some()
    };
    let writers = with_users(above.iter().filter(writes).flat_map(Code::names).collect(), &above);

    let hint =
        "a kept run would not do that again: move it to another cell, or take `cache: true` off";
    for code in &own {
        let tokens = code.tokens_in(&code.statement.bytes);
        let span = |at: usize| code.cell.code.span(tokens[at].range());
        let mention = |names: &Names| code.words().iter().position(|word| names.contains(word));
        if let Some(at) = changes_files(code.words()).or(mention(&writers)) {
            problems.add(span(at), "a cached cell cannot change files or the environment", hint);
        } else if let Some(at) = mention(&globals) {
            problems.add(span(at), "a cached cell cannot use a `static` that can change", hint);
        }
    }
    suspects(&own, &above, &holders | &globals)
}

fn suspects(own: &[&Code], above: &[Code], holders: Names) -> Vec<Suspect> {
    let mut variables = Names::new();
    for code in above.iter().filter(|code| !code.statement.is_item()) {
        if code.mentions(&holders) || code.mentions(&variables) {
            variables.extend(code.names());
            // As in `counters.push(Cell::new(0))`.
            let is_variable = |word: &&str| {
                above.iter().any(|it| it.statement.is_let() && it.names().any(|name| name == *word))
            };
            variables.extend(code.words().first().copied().filter(is_variable));
        }
    }
    let mut suspects = Vec::new();
    for code in own {
        let used = match &code.statement.kind {
            Kind::Let(Some(value)) => value,
            _ => &code.statement.bytes,
        };
        let tokens = code.tokens_in(used);
        for (at, token) in tokens.iter().enumerate() {
            let is_member =
                at > 0 && tokens[at - 1].text == "." && (at < 2 || tokens[at - 2].text != ".");
            if !is_member && variables.remove(token.text.trim_start_matches("r#")) {
                suspects.push(Suspect {
                    name: token.text.into(),
                    span: code.cell.code.span(token.range()),
                });
            }
        }
        // From here on, such a name is the cell's own.
        code.names().for_each(|name| _ = variables.remove(name));
    }
    suspects
}

/// The words for shared state that the post uses, unless it has a `Cell` of its own, say.
fn state_words<'a>(visible: &[Code<'a>]) -> Names<'a> {
    let own: Names = visible.iter().flat_map(Code::names).collect();
    let words = visible.iter().flat_map(Code::words).copied();
    words.filter(|word| is_state_word(word) && !own.contains(word)).collect()
}

pub fn is_state_word(word: &str) -> bool {
    SHARED_STATE.contains(&word) || word.starts_with("Atomic")
}

/// A lifetime is one token, so `'static` does not count.
fn declares_static(words: &[&str]) -> bool {
    words.contains(&"static")
}

/// The index of the word by which this code writes a file or changes the process.
fn changes_files(words: &[&str]) -> Option<usize> {
    const ALWAYS: [&str; 9] = [
        "OpenOptions",
        "create_dir",
        "create_dir_all",
        "remove_file",
        "remove_dir",
        "remove_dir_all",
        "set_current_dir",
        "set_var",
        "remove_var",
    ];
    (0..words.len()).find(|&at| match (&words[..at], &words[at..]) {
        ([.., "File", ":", ":"], ["create" | "create_new" | "options", ..]) => true,
        ([.., "fs", ":", ":"], ["write" | "copy" | "rename", ..]) => true,
        ([.., "." | ":" | "fn"], ["write", ..]) => false,
        (_, ["write", "(", ..]) => true,
        (_, [word, ..]) => ALWAYS.contains(word),
        _ => false,
    })
}
