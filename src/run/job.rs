//! What the compiler and the runner need of one post.

use super::libraries::Library;
use super::program::Program;
use crate::diagnostic::Source;
use crate::post::Post;
use std::path::PathBuf;
use std::sync::Arc;

pub struct Job<'a> {
    pub source: &'a Source,
    pub post: &'a Post,
    pub program: Program,
    /// The crates that it declares.
    pub library: Option<Arc<Library>>,
    /// Where its relative paths start.
    pub folder: PathBuf,
    /// Where its executable goes.
    pub executable: PathBuf,
    /// [`Compiled::moved`](super::Compiled) of its last executable, which spares a second compilation.
    pub known_moved_variables: Vec<String>,
}
