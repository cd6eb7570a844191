//! What authors set in YAML: front matter, the project's defaults for it, and cell options.

mod authors;
pub mod cell_options;
mod citing;
mod date;
mod defaults;
mod dependency;
mod fields;
pub mod formats;
mod front_block;
mod front_matter;
mod keys;
mod misplaced;
pub mod unsupported;
mod words;

pub use authors::{Affiliation, Author};
pub use cell_options::{CellOptions, Fold, OutputMode, PerCellOptions};
pub use citing::Citing;
pub use date::Date;
pub use defaults::Defaults;
pub use dependency::Dependency;
pub use fields::{html_settings, read_settings};
pub use front_matter::FrontMatter;
pub use misplaced::refuse_settings_in_prose;
pub use words::Words;
