//! How to compile each post's next edit, so that its results are there soonest.

use super::runs::PATIENCE;
use crate::disk::Digest;
use crate::run::Mode;
use std::collections::HashMap;
use std::time::Duration;

/// About what [`Mode::Light`] adds to the time to compile a long post.
const COST_OF_LIGHT: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Speeds(HashMap<String, Speed>);

#[derive(Default)]
struct Speed {
    last_quick_run: Option<QuickRun>,
    /// How long its last optimised run took.
    optimised: Duration,
    /// For each mode that has been too slow, how long the same program took optimised.
    too_slow: HashMap<Mode, Duration>,
}

#[derive(Clone, Copy)]
pub struct QuickRun {
    pub program: Digest,
    pub mode: Mode,
    /// None if it could not run, or did not end in time.
    pub took: Option<Duration>,
}

impl Speeds {
    pub fn has_failed(&self, slug: &str, program: Digest) -> bool {
        let last = self.0.get(slug).and_then(|speed| speed.last_quick_run);
        last.is_some_and(|run| run.program == program && run.took.is_none())
    }

    /// A mode that was too slow is tried again once the post does half the work.
    pub fn mode(&self, slug: &str) -> Mode {
        let Some(Speed { optimised, too_slow, .. }) = self.0.get(slug) else {
            return Mode::Unoptimised;
        };
        let is_worth_trying = |mode: &Mode| {
            *optimised <= PATIENCE && too_slow.get(mode).is_none_or(|then| *optimised < *then / 2)
        };
        [Mode::Unoptimised, Mode::Light]
            .into_iter()
            .find(is_worth_trying)
            .unwrap_or(Mode::Optimised)
    }

    pub fn note_quick_run(&mut self, slug: &str, run: QuickRun) {
        self.0.entry(slug.to_string()).or_default().last_quick_run = Some(run);
    }

    /// A quick run is judged only now, since an endless loop or a crash says nothing of its mode.
    pub fn note_optimised_run(&mut self, slug: &str, program: Digest, took: Duration) {
        let speed = self.0.entry(slug.to_string()).or_default();
        speed.optimised = took;
        let Some(quick) = speed.last_quick_run.filter(|run| run.program == program) else { return };
        let is_too_slow = quick
            .took
            .is_none_or(|time| quick.mode == Mode::Unoptimised && time > took + COST_OF_LIGHT);
        if is_too_slow {
            speed.too_slow.insert(quick.mode, took);
        } else {
            speed.too_slow.remove(&quick.mode);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mode of the edit after one that took these times, in milliseconds.
    fn after(speeds: &mut Speeds, quick: Option<u64>, optimised: u64) -> Mode {
        let (program, mode) = (Digest::of(&(quick, optimised)), speeds.mode("a"));
        if mode.is_quick() {
            let took = quick.map(Duration::from_millis);
            speeds.note_quick_run("a", QuickRun { program, mode, took });
        }
        speeds.note_optimised_run("a", program, Duration::from_millis(optimised));
        speeds.mode("a")
    }

    #[test]
    fn a_post_is_optimised_only_as_far_as_that_saves_time() {
        let speeds = &mut Speeds::default();
        assert_eq!(after(speeds, Some(300), 290), Mode::Unoptimised);
        assert_eq!(after(speeds, Some(300), 40), Mode::Light);
        assert_eq!(after(speeds, Some(50), 30), Mode::Light);
        assert_eq!(after(speeds, None, 200), Mode::Optimised);
        assert_eq!(after(speeds, None, 150), Mode::Optimised);
        assert_eq!(after(speeds, None, 90), Mode::Light);
        assert_eq!(after(speeds, Some(20), 10), Mode::Unoptimised);
        assert_eq!(after(speeds, Some(20), 900), Mode::Optimised);
        assert_eq!(after(speeds, None, 300), Mode::Unoptimised);
    }
}
