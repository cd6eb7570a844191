//! Whether anything from outside can reach a post.
//!
//! Files, the environment, the clock, threads and hash seeds are all reached through functions of
//! std or the C library, under whatever alias. So a post is pure if every outside symbol that its
//! machine code can reach is on a short list. In doubt it is not, and merely runs again.

use crate::post::rust;
use crate::run::job::Job;
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};
use std::collections::{HashMap, HashSet};
use std::path::Path;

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
    "sync::lazy_lock::",
    "sys::sync::once::",
    "sys::sync::mutex::",
    "sys::thread_local::destructors::",
    "thread::local::",
];

/// What the compiler calls by itself: copying, unwinding, exact arithmetic and 128-bit integers.
const PURE_C: &str = "memcpy memmove memset memcmp bcmp _Unwind_Resume rust_eh_personality \
    floor ceil trunc round rint roundeven fma fmod fmax fmin fdim \
    floorf ceilf truncf roundf rintf roundevenf fmaf fmodf fmaxf fminf fdimf __powidf2 __powisf2 \
    __udivti3 __umodti3 __divti3 __modti3 __fixdfti __fixsfti __fixunsdfti __fixunssfti \
    __floattidf __floattisf __floatuntidf __floatuntisf";

/// Ways to learn an address or the kind of processor that call no function.
const IMPURE_WORDS: [&str; 14] = [
    "unsafe",
    "asm",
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

/// For each post of the crate whose object file this is, whether it is pure.
pub fn of_posts(object_file: &Path, jobs: &[&Job]) -> Vec<bool> {
    let bytes = std::fs::read(object_file).unwrap_or_default();
    let Ok(object) = object::File::parse(&*bytes) else { return vec![false; jobs.len()] };
    let named = object
        .symbols()
        .filter_map(|symbol| Some((demangled(symbol.name().ok()?), symbol.section_index()?)));
    let entries: HashMap<_, _> = named.filter(|(name, _)| name.ends_with("::__run")).collect();
    let is_pure_post = |(index, job): (usize, &&Job)| {
        reads_plainly(job)
            && entries
                .get(&format!("post::post_{index}::__run"))
                .is_some_and(|&entry| reaches_only_pure(&object, entry) == Some(true))
    };
    jobs.iter().enumerate().map(is_pure_post).collect()
}

fn reads_plainly(job: &Job) -> bool {
    let tokens = rust::significant(&job.program.code.text);
    let words: Vec<_> = tokens.iter().map(|token| token.text.trim_start_matches("r#")).collect();
    // An outside crate's inlined code could read an address or the processor unseen.
    let mut crates = job.library.iter().flat_map(|library| library.crates());
    if crates.any(|(name, _)| words.contains(&name)) {
        return false;
    }
    let functions: HashSet<_> =
        words.windows(2).filter(|pair| pair[0] == "fn").map(|pair| pair[1]).collect();
    !words.windows(3).any(|near| match *near {
        ["*" | "raw", "const" | "mut", _] | ["#", "[", "path"] | ["as", "fn", _] => true,
        // These are also names for variables.
        ["arch" | "include", ":" | "!" | "as", _] => true,
        [name, "as", "usize" | "isize" | "u64" | "i64"] if functions.contains(name) => true,
        _ => IMPURE_WORDS.contains(&near[0]),
    })
}

/// Each function and each static has a section of its own, so relocations give the call graph.
fn reaches_only_pure(object: &object::File, entry: SectionIndex) -> Option<bool> {
    let (mut seen, mut waiting) = (HashSet::from([entry]), vec![entry]);
    while let Some(section) = waiting.pop() {
        for (_, relocation) in object.section_by_index(section).ok()?.relocations() {
            let next = match relocation.target() {
                RelocationTarget::Section(section) => section,
                RelocationTarget::Symbol(symbol) => {
                    let symbol = object.symbol_by_index(symbol).ok()?;
                    let name = demangled(symbol.name().ok()?);
                    match symbol.section_index() {
                        Some(section) => section,
                        None if is_pure(&name) => continue,
                        None => return Some(false),
                    }
                }
                _ => return None,
            };
            if seen.insert(next) {
                waiting.push(next);
            }
        }
    }
    Some(true)
}

fn demangled(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol))
}

fn is_pure(name: &str) -> bool {
    if !name.contains("::") {
        return PURE_C.split(' ').any(|pure| pure == name)
            || crate::maths::EXPORTED.contains(&name);
    }
    let mut paths = name
        .split(|c: char| !c.is_alphanumeric() && !"_:".contains(c))
        .filter_map(|path| path.split_once("::"));
    // `{:p}`, and the `Debug` of a function, print an address.
    !name.to_lowercase().contains("pointer")
        && paths.all(|(root, rest)| match root {
            "std" => PURE_PARTS_OF_STD.iter().any(|part| rest.starts_with(part)),
            _ => root.is_empty() || PURE_CRATES.contains(&root),
        })
}
