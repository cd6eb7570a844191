//! Document → LaTeX that a stock pdfLaTeX compiles. [`paper`] only writes, and gives a notice for
//! what it cannot carry over.
//!
//! `blocks`, `inlines` and their neighbours each return the TeX of a node, and leave files and
//! definitions with the `writer`. All text goes through `text`, and all maths through `commands`.
//! `docbuild.sty` has the packages and environments that the TeX relies on.

mod bibtex;
mod blocks;
mod boxes;
mod canonical;
mod cells;
mod characters;
mod citations;
mod commands;
mod floats;
mod graphics;
mod inlines;
mod listings;
mod maths;
mod notices;
mod paper;
mod references;
mod svg;
mod tables;
mod text;
mod values;
mod writer;

pub use paper::{Paper, paper};
pub use writer::Inputs;
