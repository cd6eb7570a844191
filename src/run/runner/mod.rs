//! An executable → a recording of one run.
//!
//! A run is `running` in a folder of its own, under a `supervisor` on another thread, so that its
//! caller need not wait for it.

mod cached_cells;
mod clock;
mod monitor;
mod recording;
mod running;
mod supervisor;

pub use cached_cells::{CellResult, CellResults, Offers};
pub use recording::Recording;
pub(super) use recording::{MARGIN, MAX_EVENTS, Tally};
pub use running::{Execution, Position, Running};

use super::compiler::Compiled;
use super::job::Job;
use super::libraries::Library;
use super::process::{Cancel, Search};
use super::toolchain::Toolchain;
use crate::cell::channel::{CONTROLS_FILE, EVENTS_FILE, PRINTED_FILE};
use crate::cell::control::Moved;
use crate::cell::host::process::{FOLDER_VARIABLE, POST_VARIABLE};
use crate::cell::wire::Wire;
use crate::diagnostic::{Progress, Result};
use crate::disk::{self, Digest, Scratch, cannot_cache, scratch_in};
use cached_cells::CachedCells;
use running::Shared;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};
use std::{env, io, thread};
use supervisor::Supervisor;

/// The variable that tells the system's loader where to find shared libraries.
const LOADER_PATH: &str =
    if cfg!(target_os = "macos") { "DYLD_FALLBACK_LIBRARY_PATH" } else { "LD_LIBRARY_PATH" };

pub struct Runner<'a> {
    pub toolchain: &'a Toolchain,
    /// The project's cache folder.
    pub cache: &'a Path,
    /// The controls that are not at their defaults.
    pub moved: &'a Moved,
    /// Whether the time of each cell goes into the log.
    pub timed: bool,
    /// For `serve`, the lock that other commands hold.
    pub yields_to: Option<PathBuf>,
    pub progress: &'a Progress,
}

impl Runner<'_> {
    pub fn run(&self, job: &Job, compiled: &Compiled, offers: &Offers) -> Result<Execution> {
        let (folder, executable) = (scratch_in(self.cache)?, compiled.executable(job));
        let running = self.start_in(folder, &executable, job, compiled, offers, || ())?;
        running.wait(Duration::MAX, &Cancel::default());
        let execution = running.execution()?;
        if self.timed {
            for (place, &time) in job.step_places().iter().zip(&execution.step_times) {
                self.progress.log("cell", place, time);
            }
        }
        Ok(execution)
    }

    /// Starts a run that may outlast this build, and calls `on_results` after each cached cell and
    /// at its end. None if another build has replaced the executable.
    pub fn start(
        &self,
        job: &Job,
        compiled: &Compiled,
        offers: &Offers,
        on_results: impl Fn() + Send + 'static,
    ) -> Result<Option<Running>> {
        // The run has a link of its own, which no later build replaces.
        let folder = scratch_in(self.cache)?;
        let own = folder.path().join("program");
        let linked =
            disk::link(&compiled.executable(job), &own).and_then(|()| Digest::of_file(&own));
        match linked {
            Ok(digest) if digest == compiled.digest => {}
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                return Err(cannot_cache(&error));
            }
            _ => return Ok(None),
        }
        self.start_in(folder, &own, job, compiled, offers, on_results).map(Some)
    }

    fn start_in(
        &self,
        folder: Scratch,
        executable: &Path,
        job: &Job,
        compiled: &Compiled,
        offers: &Offers,
        on_results: impl Fn() + Send + 'static,
    ) -> Result<Running> {
        let supervisor = offers
            .write(folder.path())
            .and_then(|()| self.supervisor(folder.path(), executable, job, compiled))
            .map_err(|error| cannot_cache(&error).in_file(&job.source.name))?;
        let shared = Arc::new(Shared {
            folder,
            stop: Cancel::default(),
            launched: Mutex::default(),
            end: Mutex::default(),
            ended: Condvar::new(),
        });
        let running = Running {
            shared: Arc::clone(&shared),
            executable: executable.to_path_buf(),
            file: job.source.name.clone(),
            uncut: compiled.uncut,
            cached_cells: CachedCells::of(job, compiled.uncut),
            start: Instant::now(),
        };
        thread::spawn(move || {
            let end = supervisor.run(&shared, &on_results).map_err(|error| error.kind());
            *shared.end.lock().unwrap() = Some(end);
            shared.ended.notify_all();
            drop(shared);
            on_results();
        });
        Ok(running)
    }

    fn supervisor(
        &self,
        folder: &Path,
        executable: &Path,
        job: &Job,
        compiled: &Compiled,
    ) -> io::Result<Supervisor> {
        if !self.moved.is_empty() {
            let mut bytes = Vec::new();
            self.moved.put(&mut bytes);
            fs::write(folder.join(CONTROLS_FILE), bytes)?;
        }
        let events = File::create(folder.join(EVENTS_FILE))?;
        // Both streams append to one file, which keeps their order.
        let printed = File::options().create(true).append(true).open(folder.join(PRINTED_FILE))?;
        printed.set_len(MARGIN as u64)?;
        let mut command = under_runner(executable);
        command.current_dir(&job.folder).stdout(printed.try_clone()?).stderr(printed.try_clone()?);
        command.env(FOLDER_VARIABLE, folder).env(POST_VARIABLE, compiled.index.to_string());
        if let Some(library) = &job.library {
            command.env(LOADER_PATH, self.loader_path(library));
        }
        Ok(Supervisor {
            command,
            events,
            printed,
            search: if compiled.has_effects() { Search::Everywhere } else { Search::Group },
            limit: job.post.front.defaults.timeout(),
            turn: compiled.has_effects().then(|| job.executable.with_file_name("turn")),
            yields_to: self.yields_to.clone(),
            progress: self.progress.clone(),
            name: job.source.name.clone(),
            places: job.step_places(),
            cached_steps: job.cached_steps(),
        })
    }

    /// As under `cargo run`, the shared libraries that were built or linked come first.
    fn loader_path(&self, library: &Library) -> OsString {
        let mut folders = library.linking.shared_library_folders();
        folders.push(self.toolchain.libraries.clone());
        let inherited = env::var_os(LOADER_PATH).filter(|path| !path.is_empty());
        folders.extend(inherited.iter().flat_map(env::split_paths));
        // The variable cannot name a folder with a colon.
        folders.retain(|folder| env::join_paths([folder]).is_ok());
        env::join_paths(folders).unwrap_or_default()
    }
}

/// `DOCBUILD_RUNNER` names an emulator, with its arguments, to run posts in.
fn under_runner(executable: &Path) -> Command {
    let runner = env::var("DOCBUILD_RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace().map(Path::new).chain([executable]);
    let mut command = Command::new(words.next().unwrap_or(executable));
    command.args(words);
    command
}
