//! The names of Quarto's output formats.

const HTML: [&str; 4] = ["html", "html4", "html5", "html:js"];

#[rustfmt::skip]
const OTHER_FORMATS: [&str; 40] = [
    "pdf", "latex", "beamer", "context", "typst", "docx", "odt", "opendocument", "rtf", "pptx",
    "revealjs", "slidy", "slideous", "s5", "dzslides", "dashboard", "email", "confluence", "epub",
    "epub2", "epub3", "markdown", "commonmark", "gfm", "markua", "md", "hugo", "docusaurus",
    "asciidoc", "asciidoctor", "ipynb", "jats", "docbook", "rst", "org", "plain", "man",
    "mediawiki", "texinfo", "textile",
];

pub fn names() -> impl Iterator<Item = &'static str> {
    HTML.into_iter().chain(OTHER_FORMATS)
}

pub fn is_html(format: &str) -> bool {
    HTML.contains(&base_format(format))
}

pub fn is_latex(format: &str) -> bool {
    ["pdf", "latex"].contains(&base_format(format))
}

pub fn is_known(format: &str) -> bool {
    names().any(|name| name == base_format(format))
}

/// Whether `{=NAME}` marks raw content for a format that docbuild does not write.
pub fn takes_raw(name: &str) -> bool {
    OTHER_FORMATS.contains(&name) || ["tex", "openxml", "ms", "comment"].contains(&name)
}

/// `html` for an extension's `journal-html`, and for Pandoc's `html+smart`.
fn base_format(format: &str) -> &str {
    let format = format.split(['+', '_']).next().unwrap_or(format);
    format.rsplit('-').next().unwrap_or(format)
}
