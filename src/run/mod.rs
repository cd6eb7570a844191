//! Post → program → executable → recording → transcript.
//!
//! | folder | takes → gives |
//! |---|---|
//! | `libraries` | the runtime's sources, declared crates → a [`Library`] of each, built once by cargo |
//! | `program` | a post's cells → one Rust module, the [`Program`] |
//! | `compiler` | programs, libraries → executables, by rustc alone |
//! | `runner` | an executable → a [`Recording`] of its events and printed text |
//! | `transcript` | a recording → a [`Transcript`] of what each step showed and asserted |
//!
//! Nothing here decides to skip a post's compilation or its run. That is `build::reuse`.

mod compiler;
mod dep_info;
mod job;
mod libraries;
mod process;
mod program;
mod runner;
mod toolchain;
mod transcript;

pub use compiler::{BrowserCrates, Compiled, Compiler, Mode, Reach};
pub use job::Job;
pub use libraries::{
    Libraries, Library, Locking, Request, clear_shared_cache, compiled_in_variables,
    runtime_version,
};
pub use process::{Cancel, Captured, End, capture};
pub use program::{Program, portability};
pub use runner::{
    CellResult, CellResults, Execution, Offers, Position, Recording, Runner, Running,
};
pub use toolchain::{BROWSER, Component, Toolchain};
pub use transcript::{
    Download, Exact, Output, Picture, PictureFormat, ShownValue, StepResult, TestRun, Transcript,
};
