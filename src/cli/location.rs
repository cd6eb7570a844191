//! The path that a command is given.

use crate::diagnostic::Result;
use crate::project::Project;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Location {
    /// A folder of posts, or one post [default: posts]
    pub path: Option<PathBuf>,
}

impl Location {
    pub fn project(&self) -> Result<Project> {
        Project::find(self.path.as_deref())
    }
}
