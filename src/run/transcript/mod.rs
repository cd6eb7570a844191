//! A recording → what each step of the post showed and asserted, and how its tests fared.

mod early_end;
mod exact;
mod reader;
mod results;

pub use exact::Exact;
pub use results::{Output, ShownValue, StepResult, TestRun, Transcript};
