//! A command's work on a project: from the posts' files to a report, a site or records.
//!
//! `policy` turns the command's goal into what each stage may do. `project` is the whole build, and
//! `post` is each post's way through it, from top to bottom, as `schedule` orders it. `reuse` makes
//! every decision to skip work, by what the `memo` and the `post_cache` have kept. A page
//! that is made again takes the formulas and figures that are `rendered` already. Under `serve`, a
//! slow run goes on in the `background`, and the `session` holds it from one build to the next.

mod accept;
mod advice;
mod background;
mod check;
mod compile;
mod context;
mod drift_report;
mod execute;
mod export;
mod exported;
mod fmt;
mod inputs;
mod job;
mod lint;
mod live;
mod memo;
mod orphans;
mod paper;
mod pictures;
mod policy;
mod post;
mod post_cache;
mod project;
mod publish;
mod refs;
mod rendered;
mod report;
mod result;
mod reuse;
mod running_cells;
mod schedule;
mod session;
mod twins;
mod unrecorded;
mod watched;
mod written;

pub use exported::{Export, SEAL};
pub use fmt::fmt;
pub use lint::lint;
pub use paper::engine as tex_engine;
pub use policy::{ExportFormat, Goal, Policy};
pub use project::build;
pub use report::{PostReport, Report};
pub use session::{Pass, PassKind, Phase, RunId, RunStatus, Session, Writer};
pub use twins::twins;
