//! `serve`.

use super::output;
use crate::build::Phase;
use crate::diagnostic::{Diagnostic, counted};
use crate::project::Project;
use crate::serve::{Built, Server};
use std::process::ExitCode;

pub fn serve(project: Project, port: Option<u16>) -> Result<ExitCode, Vec<Diagnostic>> {
    let server = Server::start(&project, port)?;
    output::say(&format!("serving {}", server.url()));
    let (mut last_problems, mut last_state) = (Vec::new(), String::new());
    server.run(&project, |built| {
        let (all, state) = (built.report.all_problems(), state(&built));
        // A full pass mostly finds what the first one did, and a notice need be read only once.
        let mut new = all.clone();
        new.retain(|problem| {
            (built.is_for_change && problem.fails()) || !last_problems.contains(*problem)
        });
        output::problems(&new, Some(&project));
        if built.is_for_change || state != last_state || !new.is_empty() {
            let posts = counted(built.report.posts.len(), "post");
            output::tell(&format!("{posts} in {} ms; {state}", built.took.as_millis()));
        }
        (last_problems, last_state) = (all.into_iter().cloned().collect(), state);
    })?;
    Ok(ExitCode::SUCCESS)
}

fn state(Built { report, runs, .. }: &Built) -> String {
    let at_defaults = || runs.iter().filter(|run| run.id.tab.is_none()).map(|run| &run.phase);
    let running = at_defaults()
        .filter(|it| matches!(it, Phase::Running { .. } | Phase::Queued | Phase::Updating));
    let stopped = at_defaults().filter(|it| matches!(it, Phase::Stopped { .. }));
    let mut parts = Vec::new();
    if report.failed() {
        parts.push("with problems".to_string());
    }
    for (count, what) in [(running.count(), "still running"), (stopped.count(), "stopped")] {
        if count > 0 {
            parts.push(format!("{count} {what}"));
        }
    }
    if parts.is_empty() { "all is well".into() } else { parts.join(", ") }
}
