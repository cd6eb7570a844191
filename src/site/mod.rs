//! The pipeline over many posts: find, run, check, render, publish.

mod accept;
mod assemble;
mod bibliographies;
mod catalog;
mod discovery;
mod folders;
mod plan;
mod records;
mod surroundings;
mod watched;
mod work;

mod links;
mod listing;
mod memo;
mod orphans;
mod page;
mod pipeline;
mod private;
mod project;
mod publish;
mod quarto;
mod refs;
mod report;
mod running;
mod settings;
pub mod starter;
mod twins;

pub use pipeline::build;
pub use plan::{Goal, Plan};
pub use project::{Project, Shard};
pub use report::{PostReport, Report};
pub use twins::twins;
