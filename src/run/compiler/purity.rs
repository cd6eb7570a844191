//! Whether anything from outside can reach a post.
//!
//! Files, the environment, the clock, threads and hash seeds are all reached through functions of
//! std or the C library, under whatever alias. So a post is pure if every outside symbol that its
//! machine code can reach is on a short list. In doubt it is not, and merely runs again.

use crate::post::rust;
use crate::run::job::Job;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Crates that can do nothing but compute, and the runtime.
const PURE_CRATES: [&str; 13] = [
    "core",
    "alloc",
    "docbuild",
    "nalgebra",
    "num_dual",
    "num_traits",
    "num_complex",
    "simba",
    "libm",
    "pxfm",
    "rand_pcg",
    "rand_core",
    "__rustc",
];

/// Printing, panics, error values, and the cells and locks that need a second thread to vary.
const PURE_PARTS_OF_STD: &[&str] = &[
    "io::stdio::_print",
    "io::stdio::_eprint",
    "io::stdio::stdout",
    "io::stdio::Stdout",
    "io::stdio::stderr",
    "io::stdio::Stderr",
    "io::Write",
    "io::buffered::",
    "io::error::",
    "panicking::",
    "rt::lang_start_internal",
    "sync::lazy_lock::",
    "sys::sync::once::",
    "sys::sync::mutex::",
    "sys::thread_local::destructors::",
    "thread::local::",
];

/// Hash seeds, the clock and threads.
const CHANCE_PARTS_OF_STD: &[&str] = &[
    "hash::random::",
    "sys::random::",
    "time::",
    "sys::time::",
    "thread::",
    "sys::thread::",
    "sync::",
    "sys::sync::",
    "sys::thread_local::",
    "sys::pal::unix::futex::",
    "sys::pal::unix::time::",
    "io::stdio::set_output_capture",
    "io::stdio::try_set_output_capture",
    "process::abort",
    "sys::pal::unix::abort_internal",
];
const CHANCE_C: [&str; 3] = ["syscall", "__errno_location", "pthread_detach"];

/// Reading files and the environment. `OpenOptions::_open` can write too, but only after one of
/// the `WRITING_WORDS`.
const READING_PARTS_OF_STD: &[&str] = &[
    "fs::read::",
    "fs::read_to_string::",
    "fs::DirEntry",
    "fs::ReadDir",
    "fs::Metadata",
    "sys::fs::metadata",
    "sys::fs::read_dir",
    "sys::fs::exists",
    "sys::fs::canonicalize",
    "sys::fs::unix::DirStream",
    "sys::fs::unix::InnerReadDir",
    "env::_var",
    "env::current_dir",
    "path::",
    "ffi::",
    "io::Read",
    "io::BufRead",
    "io::Guard",
    "io::Seek",
];
/// The types of files, with those of their methods that only read.
const FILE_TYPES: [&str; 2] = ["fs::File", "fs::OpenOptions"];
const READING_METHODS: [&str; 11] = [
    "_open",
    "new",
    "read",
    "read_buf",
    "read_to_end",
    "read_to_string",
    "read_vectored",
    "metadata",
    "seek",
    "stream_position",
    "fmt",
];
const WRITING_WORDS: [&str; 5] =
    ["OpenOptions", "options", "create", "create_new", "create_buffered"];

/// What the compiler calls by itself: copying, unwinding, exact arithmetic and 128-bit integers.
const PURE_C: &str = "memcpy memmove memset memcmp bcmp strlen _Unwind_Resume rust_eh_personality \
    floor ceil trunc round rint roundeven fma fmod fmax fmin fdim \
    floorf ceilf truncf roundf rintf roundevenf fmaf fmodf fmaxf fminf fdimf __powidf2 __powisf2 \
    ldexp ldexpf \
    __udivti3 __umodti3 __divti3 __modti3 __fixdfti __fixsfti __fixunsdfti __fixunssfti \
    __floattidf __floattisf __floatuntidf __floatuntisf";

/// Ways to learn an address or the kind of processor that call no function.
const IMPURE_WORDS: [&str; 13] = [
    "unsafe",
    "ptr",
    "as_ptr",
    "as_mut_ptr",
    "as_ptr_range",
    "into_raw",
    "NonNull",
    "AtomicPtr",
    "UnsafeCell",
    "align_offset",
    "is_x86_feature_detected",
    "is_aarch64_feature_detected",
    "Location",
];

/// What from outside can reach a post.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reach {
    /// It is pure: every run gives the same events.
    Nothing,
    /// Hash seeds, the clock, the order of threads or addresses, but nothing that an author edits.
    Chance,
    /// Files or the environment too, which it only reads.
    Reads,
    /// It may write files or start programs too, for all that is known.
    #[default]
    Anything,
}

/// For each post of the crate whose object file this is, what can reach it.
pub fn of_posts(object_file: &Path, jobs: &[&Job]) -> Vec<Reach> {
    let bytes = std::fs::read(object_file).unwrap_or_default();
    let Ok(object) = object::File::parse(&*bytes) else { return vec![Reach::Anything; jobs.len()] };
    let named = object
        .symbols()
        .filter_map(|symbol| Some((demangled(symbol.name().ok()?), symbol.section_index()?)));
    let entries: HashMap<_, _> = named.filter(|(name, _)| name.ends_with("::__run")).collect();
    let reach = |(index, job): (usize, &&Job)| {
        let entry = entries.get(&format!("post::post_{index}::__run"));
        let by_calls = entry.and_then(|&entry| reach_by_calls(&object, entry));
        with_words(by_calls.unwrap_or(Reach::Anything), job)
    };
    jobs.iter().enumerate().map(reach).collect()
}

/// The same for a crate of one post that was compiled into many object files. If one is missing,
/// what it defines counts as a call to the outside, so the answer errs on the safe side.
pub fn of_post(object_files: &[PathBuf], job: &Job) -> Reach {
    let files: Vec<_> = object_files.iter().flat_map(std::fs::read).collect();
    let (mut defined, mut called) = (HashSet::new(), HashSet::new());
    for object in files.iter().flat_map(|bytes| object::File::parse(&bytes[..])) {
        for symbol in object.symbols() {
            let names = if symbol.is_undefined() { &mut called } else { &mut defined };
            names.extend(symbol.name());
        }
    }
    if !defined.contains("main") {
        return Reach::Anything;
    }
    let by_calls = called.difference(&defined).map(|name| reach_of(&demangled(name))).max();
    with_words(by_calls.unwrap_or(Reach::Anything), job)
}

/// Adds what only the post's words can tell.
fn with_words(by_calls: Reach, job: &Job) -> Reach {
    let tokens = rust::significant(&job.program.code.text);
    let words: Vec<_> = tokens.iter().map(|token| token.text.trim_start_matches("r#")).collect();
    if by_calls == Reach::Reads && words.iter().any(|word| WRITING_WORDS.contains(word)) {
        return Reach::Anything;
    }
    // An outside crate's inlined code could read an address or the processor unseen.
    let mut crates = job.library.iter().flat_map(|library| library.crates());
    if crates.any(|(name, _)| words.contains(&name)) {
        return Reach::Anything;
    }
    let functions: HashSet<_> =
        words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    let reach = |near: &[&str]| match *near {
        // Code that is not in the post, or that calls the system by itself.
        ["#", "[", "path"] | ["include", ":" | "!" | "as", _] | ["asm", _, _] => Reach::Anything,
        ["*" | "raw", "const" | "mut", _] | ["as", "fn", _] | ["arch", ":" | "!" | "as", _] => {
            Reach::Chance
        }
        [name, "as", "usize" | "isize" | "u64" | "i64"] if functions.contains(name) => {
            Reach::Chance
        }
        _ if IMPURE_WORDS.contains(&near[0]) => Reach::Chance,
        _ => Reach::Nothing,
    };
    words.windows(3).map(reach).fold(by_calls, Reach::max)
}

/// Each function and each static has a section of its own, so relocations give the call graph.
fn reach_by_calls(object: &object::File, entry: SectionIndex) -> Option<Reach> {
    let (mut seen, mut waiting) = (HashSet::from([entry]), vec![entry]);
    let mut reach = Reach::Nothing;
    while let Some(section) = waiting.pop() {
        for (_, relocation) in object.section_by_index(section).ok()?.relocations() {
            let next = match relocation.target() {
                RelocationTarget::Section(section) => section,
                RelocationTarget::Symbol(symbol) => {
                    let symbol = object.symbol_by_index(symbol).ok()?;
                    let Some(section) = symbol.section_index() else {
                        reach = reach.max(reach_of(&demangled(symbol.name().ok()?)));
                        continue;
                    };
                    section
                }
                _ => return None,
            };
            if seen.insert(next) {
                waiting.push(next);
            }
        }
    }
    Some(reach)
}

fn demangled(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

fn reach_of(symbol: &str) -> Reach {
    if !symbol.contains("::") {
        if PURE_C.split(' ').any(|pure| pure == symbol) || crate::maths::EXPORTED.contains(&symbol)
        {
            return Reach::Nothing;
        }
        return match symbol {
            "close" => Reach::Reads,
            _ if CHANCE_C.contains(&symbol) => Reach::Chance,
            _ => Reach::Anything,
        };
    }
    // `{:p}`, and the `Debug` of a function, print an address.
    let least =
        if symbol.to_lowercase().contains("pointer") { Reach::Chance } else { Reach::Nothing };
    let paths = symbol.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
    let only_reads = READING_METHODS.iter().any(|method| symbol.ends_with(&format!("::{method}")));
    let of_path = |(root, rest): (&str, &str)| {
        let is_in = |parts: &[&str]| parts.iter().any(|part| rest.starts_with(part));
        match root {
            "std" if is_in(PURE_PARTS_OF_STD) => Reach::Nothing,
            "std" if is_in(CHANCE_PARTS_OF_STD) => Reach::Chance,
            "std" if is_in(READING_PARTS_OF_STD) => Reach::Reads,
            "std" if is_in(&FILE_TYPES) && only_reads => Reach::Reads,
            "hashbrown" | "std_detect" => Reach::Chance,
            _ if root.is_empty() || PURE_CRATES.contains(&root) => Reach::Nothing,
            _ => Reach::Anything,
        }
    };
    paths.filter_map(|path| path.split_once("::")).map(of_path).fold(least, Reach::max)
}
