//! `serve`.

use super::output;
use crate::diagnostic::{Diagnostic, counted};
use crate::project::Project;
use crate::serve::Server;
use std::process::ExitCode;

pub fn serve(project: Project, port: Option<u16>) -> Result<ExitCode, Vec<Diagnostic>> {
    let server = Server::start(&project, port)?;
    output::say(&format!("serving {}", server.url()));
    server.run(&project, |report, took| {
        output::problems(&report.all_problems(), Some(&project));
        let state = if report.failed() { "with problems" } else { "all is well" };
        output::tell(&format!(
            "{} in {} ms; {state}",
            counted(report.posts.len(), "post"),
            took.as_millis()
        ));
    })?;
    Ok(ExitCode::SUCCESS)
}
