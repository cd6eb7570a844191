//! Documents → the files of a site. Nothing here knows how a post runs.
//!
//! `page` makes a post's page and `lists` the pages about all posts, from the theme's templates and
//! the `globals`. `assemble` checks that they fit together, and `publish` moves them into place.
//! A `single_file` is one page that holds all of its files, to be exported.

mod assemble;
mod downloads;
mod globals;
mod lists;
mod page;
mod publish;
mod single_file;
mod writer;

pub use assemble::{Assembly, PostFiles};
pub use lists::{ListEntry, Lists};
pub use page::{Checks, LoosePage, Page, Placement};
pub use publish::{Destination, Fingerprints, SiteFile};
pub use single_file::SingleFile;
pub use writer::SiteWriter;
