//! File changes and moved controls → a live preview.
//!
//! The preview is an ordinary build into the project's cache. One thread builds, a watcher cancels
//! and restarts it, and each request has a thread of its own, in which a page may wait for news.

mod changes;
mod http;
mod runs;
mod status;
mod watch;

use crate::build::{Goal, Report};
use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::run::Toolchain;
use http::Responder;
use runs::Runs;
use status::Status;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};
use watch::Watcher;

const USUAL_PORT: u16 = 4848;

pub struct Server {
    listener: TcpListener,
    port: u16,
    /// The page to open first.
    start: String,
}

impl Server {
    /// Fails for whatever a build could never start with.
    pub fn start(project: &Project, port: Option<u16>) -> Result<Server, Diagnostic> {
        let files = project.post_files()?;
        let lock = project.lock()?;
        Toolchain::find(&project.root, &project.cache())?;
        drop(lock);
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let refused = |error: std::io::Error| {
            Diagnostic::cannot(format!("listen on port {}", port.unwrap_or(0)), error.kind())
                .hint("choose another with `--port`")
        };
        let (listener, address) = listener
            .and_then(|listener| listener.local_addr().map(|address| (listener, address)))
            .map_err(refused)?;
        let only = files.iter().find(|file| file.path == project.chosen);
        let start =
            only.map_or(String::new(), |file| crate::document::url::encode(&file.slug) + ".html");
        Ok(Server { listener, port: address.port(), start })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.start)
    }

    /// Serves until the process ends, and calls `on_build` after each build that was not overtaken.
    pub fn run(
        self,
        project: &Project,
        on_build: impl Fn(&Report, Duration),
    ) -> Result<(), Diagnostic> {
        let (status, runs) = (Arc::new(Status::default()), Arc::new(Runs::default()));
        let mut watcher = Watcher::start(project, Arc::clone(&runs))
            .map_err(|error| Diagnostic::cannot("watch the project", error))?;
        let responder = Responder {
            project: project.clone(),
            status: Arc::clone(&status),
            runs: Arc::clone(&runs),
        };
        responder.spawn(self.listener)?;
        loop {
            let start = Instant::now();
            if let Some(report) = runs.build(project, Goal::Preview) {
                watcher.also_watch(&report.watched);
                status.publish(&report);
                on_build(&report, start.elapsed());
            }
            watcher.wait_for_change();
        }
    }
}
