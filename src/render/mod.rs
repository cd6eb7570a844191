//! The old names of what is now in `document` and `html`.

pub mod drift;

pub use crate::document::text::Section;
pub use crate::document::{Destinations, Numbering, Reference};
pub use crate::html::{ASSETS, Theme};

pub mod html {
    pub use crate::document::url::{encode, root_from};
    pub use crate::html::escape;
}

use crate::diagnostic::{Diagnostic, Source};
use crate::document::{self, Inputs};
use crate::html::{Options, Page};

pub struct Article<'a> {
    pub slug: &'a str,
    pub source: &'a Source,
    pub post: &'a crate::post::Post,
    pub transcript: &'a crate::run::Transcript,
    pub destinations: &'a Destinations,
    pub numbering: &'a Numbering,
    pub bibliography: &'a crate::post::bibliography::Bibliography,
    pub live: bool,
    pub judged: bool,
}

#[derive(serde::Serialize)]
pub struct Rendered {
    #[serde(flatten)]
    page: Page,
    #[serde(skip)]
    pub card_html: (String, String),
    #[serde(skip)]
    pub sections: Vec<Section>,
    #[serde(skip)]
    pub files: Vec<(String, String)>,
    #[serde(skip)]
    pub problems: Vec<Diagnostic>,
}

impl Article<'_> {
    pub fn render(&self) -> Rendered {
        let Article {
            slug, source, post, transcript, destinations, numbering, bibliography, ..
        } = *self;
        let judged = self.judged;
        let inputs =
            Inputs { source, post, transcript, destinations, numbering, bibliography, judged };
        let (document, problems) = document::resolve(inputs);
        let page = crate::html::page(&document, Options { slug, live: self.live });
        Rendered {
            card_html: (page.card_title_html.clone(), page.card_summary_html.clone()),
            page,
            sections: document::text::sections(&document),
            files: crate::html::figure_files(slug, document.figures),
            problems,
        }
    }
}

impl std::ops::Deref for Rendered {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl std::ops::DerefMut for Rendered {
    fn deref_mut(&mut self) -> &mut Page {
        &mut self.page
    }
}
