//! `init` and `new`.

use super::output;
use crate::diagnostic::{Diagnostic, Level};
use crate::project::Project;
use crate::project::starter::{self, GitSource, Workflow};
use crate::run::Toolchain;
use clap::Args;
use std::path::Path;
use std::process::ExitCode;

#[derive(Args)]
pub struct WorkflowFlags {
    /// Where CI installs docbuild from [default: where this docbuild was built from]
    #[arg(long, value_name = "URL", value_parser = starter::public_url)]
    git: Option<String>,
    /// The commit of docbuild that CI installs [default: that of this docbuild]
    #[arg(long, value_name = "COMMIT", value_parser = commit)]
    rev: Option<String>,
    /// Have CI publish site/ to GitHub Pages
    #[arg(long)]
    pages: bool,
}

fn commit(typed: &str) -> Result<String, &'static str> {
    if (7..=64).contains(&typed.len()) && typed.chars().all(|c| c.is_ascii_hexdigit()) {
        return Ok(typed.to_lowercase());
    }
    Err("give a commit's hash, since a branch or a tag can move")
}

pub fn project(folder: &Path, flags: WorkflowFlags) -> Result<ExitCode, Vec<Diagnostic>> {
    let has_flags = flags.git.is_some() || flags.rev.is_some() || flags.pages;
    let docbuild = GitSource::choose(flags.git, flags.rev)?;
    let report = |name: &str, is_new| {
        output::say(&format!("{} {name}", if is_new { "wrote" } else { "kept your" }));
    };
    for (name, is_new) in starter::init(folder)? {
        report(&name, is_new);
    }
    let project = Project::find(Some(folder))?;
    let rust = Toolchain::release_in(&project.root);
    let workflow = Workflow { rust, docbuild, publishes: flags.pages };
    let (path, is_new) = workflow.write(&project.root)?;
    report(&project.name(&path), is_new);
    if is_new {
        let notice = |notice: Diagnostic| notice.level(Level::Notice).in_file(&project.near(&path));
        let notices: Vec<_> = workflow.notices().into_iter().map(notice).collect();
        output::problems(&notices.iter().collect::<Vec<_>>(), None);
    } else if has_flags {
        let error = Diagnostic::error(
            "the workflow exists, so `--git`, `--rev` and `--pages` cannot change it",
        );
        let hint = "edit the top of it, or delete it and run this command again";
        return Err(error.in_file(&project.near(&path)).hint(hint).into());
    }
    let go_there = if folder == Path::new(".") {
        String::new()
    } else {
        format!("cd {} && ", project.typed(&project.root))
    };
    output::tell(&format!(
        "next: run `{go_there}docbuild serve`, and edit {}",
        starter::FIRST_POST
    ));
    Ok(ExitCode::SUCCESS)
}

pub fn post(title: &str) -> Result<ExitCode, Vec<Diagnostic>> {
    let project = Project::find(None).or_else(|_| {
        std::fs::create_dir("posts")
            .map_err(|error| Diagnostic::cannot("make the folder `posts`", error.kind()))?;
        Project::find(None)
    })?;
    output::say(&project.near(&starter::new_post(&project, title)?));
    Ok(ExitCode::SUCCESS)
}
