//! What a cached cell gave in one run, in the form in which a later run takes it back.

use super::recording::{MARGIN, Recording};
use crate::cell::cache::{self, Replay, offer_file, result_file};
use crate::run::job::Job;
use crate::run::program::Sites;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::{fs, io};

/// The context, the outputs and the variables of one cached cell.
#[derive(Serialize, Deserialize)]
pub struct CellResult(#[serde(with = "serde_bytes")] Vec<u8>);

/// One for each cached cell of a post, in order.
pub type CellResults = Vec<Option<CellResult>>;

/// Results that may stand in for the cached cells. The running post tells which of them hold.
#[derive(Default)]
pub struct Offers {
    pub at_defaults: CellResults,
    pub with_moved_controls: CellResults,
}

impl Offers {
    pub fn has(&self, number: usize) -> bool {
        let has_result = |results: &CellResults| matches!(results.get(number), Some(Some(_)));
        has_result(&self.at_defaults) || has_result(&self.with_moved_controls)
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        for (results, has_moved) in [(&self.at_defaults, false), (&self.with_moved_controls, true)]
        {
            for (number, result) in results.iter().enumerate() {
                if let Some(result) = result {
                    fs::write(folder.join(offer_file(number, has_moved)), &result.0)?;
                }
            }
        }
        Ok(())
    }
}

/// Where the cached cells are in one program.
pub struct CachedCells {
    /// The index of each among the post's cells.
    indices: Vec<usize>,
    pub steps: Vec<usize>,
    sites: Sites,
}

impl CachedCells {
    /// None if it has none.
    pub fn of(job: &Job, uncut: bool) -> Option<CachedCells> {
        let indices = Vec::from_iter(job.program.cached_cells.iter().map(|cell| cell.index));
        if indices.is_empty() {
            return None;
        }
        let sites = job.program.sites(job.post, uncut);
        Some(CachedCells { indices, steps: job.cached_steps(), sites })
    }

    /// The results of those that ran to their end, even if the post did not.
    pub fn results(&self, folder: &Path, recording: &Recording) -> CellResults {
        let result = |number| {
            let left = fs::read(folder.join(result_file(number))).ok()?;
            cache::offer(&left, &self.replay_of(number, recording)?).map(CellResult)
        };
        (0..self.steps.len()).map(result).collect()
    }

    fn replay_of(&self, number: usize, recording: &Recording) -> Option<Replay> {
        let Recording { events, printed, erased, .. } = recording;
        let (mut events, text) = cache::replay_of(self.steps[number], events, printed, MARGIN)?;
        for (_, message) in &mut events {
            message.site = self.sites.lasting(message.site, self.indices[number])?;
        }
        (!erased).then_some((events, text))
    }
}
