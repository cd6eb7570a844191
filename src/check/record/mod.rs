//! The record: every number that a post asserted or published when it was last accepted.
//!
//! Whatever a post gives out is `published` as parts made of `rows`, so one piece of code stores
//! and compares values, printed text, tables, figures and files alike. `abridge` turns them into
//! `entry`s, and `format` into text. `matching` pairs them with a stored record's, `compare` and
//! `stretch` find each `difference`, `size` ranks it, and `findings` words the result.

mod abridge;
mod change;
mod compare;
mod difference;
mod entry;
mod figure;
mod findings;
mod format;
mod inline;
mod matching;
mod numbers;
mod origin;
mod peak;
mod published;
mod redraw;
mod rows;
mod size;
mod stretch;
mod sums;

pub use change::{Change, Summary};
pub use difference::Difference;
pub use entry::{Block, Format, Kind, Origin, Part, Record, RecordEntry};
pub use figure::Sample;
pub use findings::Findings;
pub use format::Unreadable;
pub use origin::{CODE, causes, is_of_code};
pub use published::{WrittenFile, published};
pub use redraw::{Redrawn, SeriesChange, redraw};
pub use rows::Published;
pub use size::Size;
