//! Why a step or a test stopped early.

use super::channel::{send_from, site};
use super::event::{Cause, Event, Failed, Site};
use std::error::Error;
use std::fmt::Debug;
use std::panic::Location;
use std::process::ExitCode;

pub type Outcome = Result<(), Failure>;

#[derive(Debug)]
pub struct Failure {
    pub(super) site: Site,
    pub(super) cause: Cause,
    pub(super) message: String,
}

impl Failure {
    #[track_caller]
    pub(super) fn here(cause: Cause, message: String) -> Self {
        Failure { site: site(Location::caller()), cause, message }
    }

    pub(super) fn report(self) {
        send_from(self.site, Event::Failed(Failed { cause: self.cause, message: self.message }));
    }
}

/// Lets `?` take any error, and remembers where it stood.
impl<E: Into<Box<dyn Error>>> From<E> for Failure {
    #[track_caller]
    fn from(error: E) -> Self {
        Failure::here(Cause::Error, error.into().to_string())
    }
}

/// What a cell's own `fn main` may return.
pub trait Exit {
    fn outcome(self) -> Outcome;
}

impl Exit for () {
    fn outcome(self) -> Outcome {
        Ok(())
    }
}

impl Exit for ExitCode {
    fn outcome(self) -> Outcome {
        if self == ExitCode::SUCCESS {
            return Ok(());
        }
        Err(Failure::here(Cause::Error, format!("{self:?}")))
    }
}

impl<T: Exit, E: Debug> Exit for Result<T, E> {
    fn outcome(self) -> Outcome {
        self.map_err(|error| Failure::here(Cause::Error, format!("{error:?}")))?.outcome()
    }
}
