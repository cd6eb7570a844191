//! Labels, and what leads to them, to other posts and to the web.

use super::notices::Typed;
use super::text;
use super::writer::Writer;
use crate::disk;
use crate::document::{CrossReference, Reference};
use crate::post::latex::ReferenceForm;
use crate::post::urls;
use percent_encoding::percent_decode_str;
use std::path::Path;

/// Empty without an id, or if that has had its label.
pub fn label(out: &mut Writer, id: Option<&str>) -> String {
    match id {
        Some(id) if out.labels.insert(id.into()) => format!("\\label{{{}}}", text::name(id)),
        _ => String::new(),
    }
}

/// A label for what has no number.
pub fn anchor(out: &mut Writer, id: Option<&str>) -> String {
    let label = label(out, id);
    if label.is_empty() { label } else { format!("\\phantomsection{label}") }
}

pub fn cross_reference(out: &mut Writer, reference: &CrossReference) -> String {
    let Some(name) = numbered(out, &reference.href) else {
        return elsewhere(out, &reference.href, &reference.text);
    };
    match (&reference.prefix, reference.form) {
        (Some(prefix), _) => format!("{}~\\ref{{{name}}}", text::prose(out, prefix)),
        (None, ReferenceForm::Name) => format!("{}\\ref{{{name}}}", prefix(out, &reference.label)),
        (None, ReferenceForm::Number) => format!("\\ref{{{name}}}"),
        (None, ReferenceForm::Parenthesized) => format!("\\eqref{{{name}}}"),
    }
}

/// "Figure~", or the post's word for what has this label.
pub fn prefix(out: &mut Writer, label: &str) -> String {
    let reference = out.inputs.destinations.references.get(label);
    text::prose(out, reference.map_or("", Reference::prefix))
}

/// A reference that LaTeX cannot number. It names the post that it leads to, since on paper a bare
/// "Section 1" means this one's.
pub fn elsewhere(out: &mut Writer, href: &str, words: &str) -> String {
    let mut words = text::prose(out, words);
    if !href.starts_with('#')
        && let Some(title) = in_site(out, href).strip_suffix(".html").and_then(out.inputs.title_of)
    {
        words += &format!(" (\\emph{{{}}})", text::prose(out, &title));
    }
    link(out, href, words)
}

/// The name of the label that `href` leads to, if LaTeX gives that a number.
pub fn numbered(out: &mut Writer, href: &str) -> Option<String> {
    let target = out.target(&decoded(href.strip_prefix('#')?))?;
    if target.heading.as_ref().is_some_and(|heading| heading.level == 0) {
        return None;
    }
    out.inputs.numbering.of(target)?;
    out.referenced.insert(target.id.clone());
    Some(text::name(&target.id))
}

/// `words` are TeX.
pub fn link(out: &mut Writer, href: &str, words: String) -> String {
    if let Some(id) = href.strip_prefix('#') {
        let Some(target) = out.target(&decoded(id)) else { return words };
        out.referenced.insert(target.id.clone());
        return format!("\\hyperref[{}]{{{words}}}", text::name(&target.id));
    }
    let url = if urls::is_external(href) {
        href.to_string()
    } else if let Some(site) = out.inputs.site_url {
        let (path, rest) = href.split_at(href.find(['?', '#']).unwrap_or(href.len()));
        format!("{site}{}{rest}", crate::document::url::encode(&in_site(out, path)))
    } else {
        out.notice(
            Typed::Url(href.into()),
            "this leads to the site, whose address is not known, so the paper has no link",
            "set `url` in docbuild.yaml",
        );
        return words;
    };
    format!("\\href{{{}}}{{{words}}}", text::url(&url))
}

/// The path in the site that a relative URL of the post's page leads to.
pub fn in_site(out: &Writer, url: &str) -> String {
    let path = decoded(url.split(['?', '#']).next().unwrap_or(url));
    let path = disk::normalized(&Path::new(out.inputs.slug).with_file_name("").join(path));
    path.to_string_lossy().into_owned()
}

pub fn decoded(url: &str) -> String {
    percent_decode_str(url).decode_utf8_lossy().into_owned()
}
