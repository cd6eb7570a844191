//! Child processes that have a time limit, can be cancelled, and never outlive docbuild.

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use serde::{Deserialize, Serialize};
use std::env;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, UNIX_EPOCH};

/// The most that a child may print.
pub const MAX_PRINTED: u64 = 16 << 20;
/// How often a running child's limits are checked. Each time takes a core from it.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// Stops a build from another thread.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    /// It wrote more than it may.
    Flooded,
    Cancelled,
}

pub struct Captured {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

impl Captured {
    pub fn succeeded(&self) -> bool {
        self.end == End::Exited(0)
    }
}

/// Where to look for the processes that a child leaves behind.
#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    /// In its process group.
    Group,
    /// Among all processes, for those that left the group, as `timeout` and daemons do.
    /// That takes some milliseconds, and Linux's `/proc`.
    Everywhere,
}

/// Runs `command` with empty input until it ends, or until `floods` says that it wrote too much.
pub fn supervise(
    command: &mut Command,
    search: Search,
    limit: Duration,
    cancel: &Cancel,
    mut floods: impl FnMut() -> bool,
) -> io::Result<End> {
    if cancel.is_set() {
        return Ok(End::Cancelled);
    }
    let _group = Group::around(command, search)?;
    let mut child = command.stdin(Stdio::null()).spawn()?;
    let (start, end) = (Instant::now(), watch(&child));
    let stopped = loop {
        let _ = end.recv_timeout(CHECK_INTERVAL);
        let status = child.try_wait()?;
        if floods() {
            break End::Flooded;
        } else if let Some(status) = status {
            return Ok(status
                .signal()
                .map_or(End::Exited(status.code().unwrap_or(1)), End::Signalled));
        } else if cancel.is_set() {
            break End::Cancelled;
        } else if start.elapsed() > limit {
            break End::TimedOut;
        }
    };
    child.kill()?;
    child.wait()?;
    Ok(stopped)
}

/// Receives as soon as `child` has ended. Its status is left to be collected.
fn watch(child: &Child) -> Receiver<()> {
    let (pid, (sender, receiver)) = (Pid::from_child(child), mpsc::channel());
    std::thread::spawn(move || {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = retry_on_intr(|| waitid(WaitId::Pid(pid), options));
        let _ = sender.send(());
    });
    receiver
}

/// Runs a tool and collects what it prints.
pub fn capture(command: &mut Command, limit: Duration, cancel: &Cancel) -> io::Result<Captured> {
    // Files, because a pipe stays open for as long as any grandchild lives.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let floods = || size(&stdout) + size(&stderr) > 4 * MAX_PRINTED;
    let end = supervise(command, Search::Group, limit, cancel, floods)?;
    Ok(Captured { end, stdout: text_of(stdout)?, stderr: text_of(stderr)? })
}

pub fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A process group whose leader kills it once its input closes. That happens on drop, and also
/// when docbuild dies in any way at all, which no signal handler could promise.
struct Group(Child);

/// What the leader does. `$1` is the mark in the environment of the child and its descendants.
const LEADER: &str = r#"
trap '' HUP INT QUIT TERM TSTP TTIN TTOU
read _
for round in ${1:+1 2 3 4 5}; do
    strays=$(grep -lsxzF "$1" /proc/[0-9]*/environ)
    [ "$strays" ] || break
    for stray in $strays; do stray=${stray%/*}; kill -9 "${stray##*/}"; done
done
kill -9 0
"#;

impl Group {
    /// Starts a group, and makes `command` join it.
    fn around(command: &mut Command, search: Search) -> io::Result<Self> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", LEADER, "docbuild-reaper"]).env_clear().process_group(0);
        if search == Search::Everywhere {
            let (name, mark) = ("DOCBUILD_RUN", unique_mark());
            leader.arg(format!("{name}={mark}")).envs(env::var_os("PATH").map(|to| ("PATH", to)));
            command.env(name, mark);
        }
        let leader =
            leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id() as i32);
        Ok(Group(leader))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // The child may have stopped its whole group, leader and all.
        let _ = kill_process(Pid::from_child(&self.0), Signal::CONT);
        let _ = self.0.wait();
    }
}

fn unique_mark() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    format!("{}-{now}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed))
}
