//! What a cached cell could do besides binding variables and giving out results. A kept run would
//! not do it again.
//!
//! The compiler refuses a plain change to a variable from above. This finds the others: through a
//! `Cell`, a lock or an open file, to a `static`, and to files.

use super::code::{Code, Names, with_users};
use crate::diagnostic::Span;
use crate::post::Problems;
use crate::run::program::statements::Kind;

const SHARED_STATE: &[&str] = &[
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

/// Reading one of these moves its position, even through a shared reference.
const STREAMS: [&str; 4] = ["File", "TcpStream", "UdpSocket", "UnixStream"];
const READING: [&str; 12] = [
    "Read",
    "BufReader",
    "read",
    "read_exact",
    "read_to_end",
    "read_to_string",
    "bytes",
    "seek",
    "rewind",
    "from_reader",
    "copy",
    "recv",
];

/// A variable from above that the cell uses, and that may hold such state. Its type decides.
pub struct Suspect {
    pub name: String,
    /// Where the cell first uses it.
    pub span: Span,
}

/// Refuses what may be an effect of the cell at `index`, and gives the variables in doubt.
/// `all` has every statement of the post, since an `impl` below holds above too.
pub fn check(index: usize, all: &[Code], problems: &mut Problems) -> Vec<Suspect> {
    let select =
        |wanted: &dyn Fn(&Code) -> bool| Vec::from_iter(all.iter().copied().filter(wanted));
    let own = select(&|code| code.index == index && !code.statement.is_item());
    let items = select(&|code| code.statement.is_item());
    let above = select(&|code| code.index < index || code.statement.is_item());

    let (mut state, readers) = (state_words(all), with_users(Names::from(READING), &items));
    if own.iter().any(|code| code.mentions(&readers)) {
        state.extend(STREAMS);
    }
    let holders = with_users(state, &items);
    let globals = globals(&holders, &above, &items);
    let (variables, macros) = variables_in_doubt(&above, &(&holders | &globals));
    let writing_items = writers(Names::new(), &items);
    // Of the items, only a macro can see a variable.
    let sees_variables =
        |code: &Code| code.index < index && (code.statement.is_let() || code.defines_a_macro());
    let writers = writers(writing_items.clone(), &select(&sees_variables));

    let hint =
        "a kept run would not do that again: move it to another cell, or take `cache: true` off";
    // An operator or a generic function calls a trait's method without naming it.
    let implicit = items.iter().find(|code| {
        code.implements_a_trait() && (code.mentions(&globals) || code.mentions(&writing_items))
    });
    if let Some(code) = implicit {
        let message = "a cached cell could call this, which changes a `static` or a file";
        problems.add(code.span_of(0), message, "a kept run would not: take `cache: true` off");
    }
    for code in &own {
        if let Some(at) = changes_files(code.words()).or(code.mention(&writers)) {
            problems.add(
                code.span_of(at),
                "a cached cell cannot change files or the environment",
                hint,
            );
        } else if let Some(at) = code.mention(&globals) {
            problems.add(
                code.span_of(at),
                "a cached cell cannot use a `static` that can change",
                hint,
            );
        } else if let Some(at) = code.mention(&macros) {
            problems.add(
                code.span_of(at),
                "through this macro, a cached cell could change a value from above",
                hint,
            );
        }
    }
    suspects(&own, variables)
}

/// Adds to `known` the names of those `statements` that change files, or use something that does.
fn writers<'a>(mut known: Names<'a>, statements: &[Code<'a>]) -> Names<'a> {
    let writing = statements.iter().filter(|code| changes_files(code.words()).is_some());
    known.extend(writing.flat_map(Code::names));
    with_users(known, statements)
}

/// The statics that can change, and the items that use them.
fn globals<'a>(holders: &Names, above: &[Code<'a>], items: &[Code<'a>]) -> Names<'a> {
    let is_global = |code: &&Code| {
        let is_static = code.statement.kind == Kind::Static || declares_static(code.words());
        is_static
            && (code.mentions(holders)
                || code.words().windows(2).any(|words| words == ["static", "mut"]))
    };
    let mut globals =
        with_users(items.iter().filter(is_global).flat_map(Code::names).collect(), items);
    for code in above {
        if code.called_macro().is_some_and(|name| globals.contains(name)) {
            globals.extend(code.identifiers());
        }
    }
    with_users(globals, items)
}

/// The variables from above that may hold shared state, and the macros that name one of them.
fn variables_in_doubt<'a>(above: &[Code<'a>], holders: &Names) -> (Names<'a>, Names<'a>) {
    let (mut variables, mut macros, mut bound) = (Names::new(), Names::new(), Names::new());
    for code in above {
        let is_in_doubt = [holders, &variables, &macros].iter().any(|names| code.mentions(names));
        if code.defines_a_macro() {
            if code.mentions(&variables) || code.mentions(&macros) {
                macros.extend(code.names());
            }
        } else if code.statement.is_let() {
            bound.extend(code.names());
            let is_bound_in_doubt = match &code.statement.kind {
                Kind::Let(Some(value)) => {
                    // A name that is only bound anew is no use of the old variable.
                    let is_used = |word: &&str| variables.contains(word);
                    code.mentions(holders)
                        || code.mentions(&macros)
                        || code.words_in(value).iter().any(is_used)
                }
                _ => is_in_doubt,
            };
            for name in code.names() {
                _ = if is_bound_in_doubt { variables.insert(name) } else { variables.remove(name) };
            }
        } else if is_in_doubt && !code.statement.is_item() {
            // As in `counters.push(Cell::new(0))`, or in a macro that binds its argument.
            let may_bind = code.called_macro().is_some_and(|name| holders.contains(name));
            let changed = code
                .identifiers()
                .filter(|word| bound.contains(word) || (may_bind && !holders.contains(word)));
            variables.extend(changed);
        }
    }
    (variables, macros)
}

fn suspects(own: &[Code], mut variables: Names) -> Vec<Suspect> {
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
fn state_words<'a>(all: &[Code<'a>]) -> Names<'a> {
    let own: Names =
        all.iter().filter(|code| code.statement.is_item()).flat_map(Code::names).collect();
    let words = all.iter().flat_map(Code::words).copied();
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
