//! The list in a site of what docbuild wrote there, by which it can take those files away again,
//! and no others, even after its cache is lost.

use crate::disk::Digest;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub const LEDGER: &str = ".docbuild-files.json";

/// The owners of files that belong to no post. No slug starts with a slash.
pub const LISTS: &str = "/listing";
pub const ASSETS: &str = "/assets";

/// Paths in the site, by the slug or the name of their owner.
pub type Ledger = BTreeMap<String, BTreeSet<String>>;

/// The files of each owner that was built.
pub type Owned<'a> = BTreeMap<&'a str, Vec<&'a SiteFile>>;

#[derive(Clone, Serialize, Deserialize)]
pub struct SiteFile {
    pub path: String,
    pub(super) digest: Digest,
}
