//! Notices that say, once, how to spare a slow post its next run.

use crate::diagnostic::{Diagnostic, Level};
use crate::disk::Digest;
use crate::post::{Role, Step};
use crate::run::{Job, Program};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::time::Duration;

const SLOW: Duration = Duration::from_secs(1);

/// What is remembered of a post's last slow run.
#[derive(Default, Serialize, Deserialize)]
pub struct SlowRun {
    program: Digest,
    /// For each slow cell, a digest of its code and of that above it.
    cells: HashSet<Digest>,
    /// The slow cells that have had their notice, by a digest of their own code.
    advised: HashSet<Digest>,
    has_advised_inputs: bool,
}

pub fn is_slow(step_times: &[Duration]) -> bool {
    step_times.iter().sum::<Duration>() > SLOW
}

impl SlowRun {
    /// Takes in a new run. It was not `reusable` if the post will run again in every build.
    pub fn update(
        &mut self,
        job: &Job,
        step_times: &[Duration],
        is_reusable: bool,
    ) -> Vec<Diagnostic> {
        let (program, prefixes) = (job.program.digest(), Program::prefixes(job.post));
        let (mut notices, mut cells) = (Vec::new(), HashSet::new());
        for (step, time) in job.post.steps.iter().zip(step_times) {
            let Step::Cell(index) = *step else { continue };
            let cell = &job.post.cells[index];
            if *time <= SLOW || cell.role != Role::Run || cell.own_options.cache {
                continue;
            }
            cells.insert(prefixes[index]);
            let ran_for_edit_below =
                program != self.program && self.cells.contains(&prefixes[index]);
            if ran_for_edit_below && self.advised.insert(Digest::of(&cell.code.text)) {
                let message = format!(
                    "this cell took {:.1} s, and ran again for an edit below it",
                    time.as_secs_f64()
                );
                let hint = "start it with `//| cache: true` to keep its results";
                notices.push(job.source.error(cell.span, message).level(Level::Notice).hint(hint));
            }
        }
        if program == self.program && !is_reusable && !self.has_advised_inputs {
            self.has_advised_inputs = true;
            let seconds = step_times.iter().sum::<Duration>().as_secs_f64();
            let message =
                format!("this post took {seconds:.1} s, and ran again though its code is the same");
            let hint = "list the files that it reads under `inputs:`, or write `inputs: []`, to keep its run";
            notices.push(
                Diagnostic::error(message)
                    .level(Level::Notice)
                    .in_file(&job.source.name)
                    .hint(hint),
            );
        }
        (self.program, self.cells) = (program, cells);
        notices
    }
}
