//! What became of one post.

use super::accept::Change;
use super::memo::KeptPage;
use super::report::PostReport;
use crate::drift::Drifted;
use crate::post::Link;
use crate::project::PostSource;
use crate::site::SiteFile;
use std::path::PathBuf;
use std::sync::Arc;

pub struct PostResult<'a> {
    pub source: &'a PostSource,
    pub report: PostReport,
    pub product: Product,
    /// Its part of the drift report.
    pub drifted: Option<Drifted>,
    /// The copies of the files that it links to.
    pub linked: Vec<SiteFile>,
    /// Its links to files that only a build makes, with their paths in the site.
    pub to_generated: Vec<(String, Link)>,
    /// For `serve`, the files that it depends on.
    pub watched: Vec<PathBuf>,
}

pub enum Product {
    /// A problem has left nothing fit to show or to record.
    Nothing,
    Page(Arc<KeptPage>),
    /// The HTML of a page with its controls moved.
    Trial(String),
    Record(Vec<Change>),
}

impl PostResult<'_> {
    pub fn page(&self) -> Option<&Arc<KeptPage>> {
        match &self.product {
            Product::Page(page) => Some(page),
            _ => None,
        }
    }
}
