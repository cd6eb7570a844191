//! Quarto's keys, options and classes that docbuild does not honour.
//!
//! One that only concerns looks gets a notice. One without which content would be lost or wrong is
//! an error. A `*` in a name stands for any text.

use crate::diagnostic::{Diagnostic, Result};
use crate::post::Problems;
use crate::post::syntax::yaml::Field;

/// Those of a cell, which a post can also set for all its cells.
const LOOKS_OF_CELLS: &str = "fig-width fig-height fig-asp fig-dpi fig-format fig-align fig-pos \
    fig-env fig-scap fig-responsive fig-retina fig-column fig-cap-location tbl-cap-location \
    cap-location tbl-colwidths tbl-column out-width out-height column classes panel code-summary \
    code-overflow code-line-numbers code-copy layout-align layout-valign output-location collapse \
    comment df-print dpi lightbox warning message fig-link out-extra tidy tidy-opts prompt highlight \
    class-* attr-* cache-* dependson autodep purl html-table-processing";

const LOOKS_OF_POSTS: &str = "theme css brand highlight-style syntax-highlighting page-layout grid \
    mainfont monofont sansfont mathfont fontsize fontcolor linestretch linkcolor backgroundcolor \
    max-width margin-* geometry papersize documentclass classoption colorlinks \
    toc-location toc-expand lof lot anchor-sections smooth-scroll code-tools code-link \
    code-links code-block-* code-annotations other-links format-links \
    title-block-* date-format author-title published-title html-math-method embed-resources \
    self-contained self-contained-math minimal reference-location citation-location \
    citations-hover footnotes-hover crossrefs-hover link-bibliography \
    link-external-* callout-appearance callout-icon appendix-style \
    crossref language image open-graph twitter-card google-scholar citation comments \
    aliases pagetitle title-prefix sidebar navbar search editor jupyter engine knitr params \
    template template-partials include-in-header header-includes shift-heading-level-by from \
    top-level-division output-file order number-offset dir axe syntax-definition* listings \
    indented-code-classes monobackgroundcolor filecolor citecolor urlcolor toccolor fontenc \
    fontfamily* *fontoptions cjk* microtypeoptions hyperrefoptions pagestyle indent block-headings \
    secnumdepth links-as-notes latex-* pdf-* cite-method biblio-* biblatexoptions natbiboptions \
    keep-* editor_options zotero julia notebook-* canonical-url mermaid *-meta appendix-cite-as \
    body-classes document-css tabsets respect-user-color-scheme section-divs identifier-prefix \
    email-obfuscation html-q-tags quarto-required output-ext slide-level wrap tab-stop \
    preserve-tabs strip-comments repo-actions image-* bread-crumbs page-navigation page-footer \
    back-to-top-navigation";

const CONTENT_OF_POSTS: &str = "filters shortcodes include-before include-after \
    include-before-body include-after-body listing about resources references \
    server ojs-define ipynb-filters citation-abbreviations default-image-extension resource-path";

const LOOKS_OF_CLASSES: &str = "column column-* columns grid g-col-* g-start-* lightbox border \
    striped hover bordered borderless responsive* appendix preview-image img-fluid text-center \
    text-end float-* lead btn btn-* panel-* incremental nonincremental fragment smaller \
    scrollable landscape numberLines unnumbered unlisted margin-caption";

/// Each would keep its element from readers, or from some of them.
const HIDING_CLASSES: &str = "hidden d-none invisible visually-hidden light-content dark-content";
const CONTENT_OF_ATTRIBUTES: &str = "visibility hidden file include fig-subcap tbl-subcap";

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| match known.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == known,
    })
}

pub fn is_key_of_post(key: &str) -> bool {
    [LOOKS_OF_CELLS, LOOKS_OF_POSTS, CONTENT_OF_POSTS, "error"]
        .iter()
        .any(|names| is_among(key, names))
}

pub fn is_class_for_looks(class: &str) -> bool {
    is_among(class, LOOKS_OF_CLASSES)
}

pub fn is_hiding_class(class: &str) -> bool {
    is_among(class, HIDING_CLASSES)
}

pub fn is_attribute_for_content(key: &str) -> bool {
    is_among(key, CONTENT_OF_ATTRIBUTES)
}

/// Reports an option of a cell if it is one of Quarto's, and says whether it is.
pub fn report_option(field: &Field, problems: &mut Problems) -> Result<bool> {
    let flag = field.flag().ok();
    match field.key.as_str() {
        "error" if flag != Some(false) => {
            let hint = "mark the cell as `should_panic` or `compile_fail`";
            return Err(field.error("docbuild does not go on after an error").hint(hint));
        }
        "classes" | "class-source" | "class-output"
            if field.value.text.split(|c: char| " \n[],'\"".contains(c)).any(is_hiding_class) =>
        {
            let error = field.error("this class would not hide the cell");
            return Err(error.hint("write `include: false`"));
        }
        "echo" if field.word().is_ok_and(|word| word == "fenced") => {
            problems.notice(
                field.span,
                "the code is shown without its fence",
                "write `echo: true`",
            );
            return Ok(false);
        }
        // That is how docbuild works.
        "error" | "freeze" => {}
        "warning" | "message" if flag == Some(true) => {}
        "warning" | "message" => {
            let hint = "the compiler's warnings are never shown, and what a cell prints always is";
            problems.notice(field.span, no_effect(&field.key), hint);
        }
        key if is_among(key, LOOKS_OF_CELLS) => {
            problems.notice(field.span, no_effect(key), "it only concerns looks: delete it");
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// As [`report_option`], for a key of front matter.
pub fn report_key(field: &Field, problems: &mut Problems) -> Result<bool> {
    if !is_key_of_post(&field.key) {
        return Ok(false);
    }
    if field.is_empty() || report_option(field, problems)? {
        return Ok(true);
    }
    refuse_content(field)?;
    let hint = "delete it, or move it under `extra:` if your own template reads it";
    problems.notice(field.span, no_effect(&field.key), hint);
    Ok(true)
}

/// Fails for a key of front matter without which content would be lost or wrong.
pub fn refuse_content(field: &Field) -> Result<()> {
    if field.is_empty() || field.flag() == Ok(false) {
        return Ok(());
    }
    let value = field.word().unwrap_or_default();
    match field.key.as_str() {
        "number-offset" if field.value.text.contains(|c| matches!(c, '1'..='9')) => {
            Err(other_numbers(field))
        }
        "language" if value.ends_with(".yml") || value.ends_with(".yaml") => {
            let error = field.error("docbuild does not read a file of words");
            Err(error.hint("put its lines under `language:`"))
        }
        key if is_among(key, CONTENT_OF_POSTS) => Err(lost_content(field)),
        _ => Ok(()),
    }
}

pub fn other_numbers(field: &Field) -> Diagnostic {
    let message = format!("docbuild does not have `{}` here, so numbers would differ", field.key);
    field.error(message).hint(
        "delete it. For \"Figure 2.1\", write `chapter: 2` in the post, \
         or list it under `chapters:` in `docbuild.yaml`",
    )
}

pub fn lost_content(field: &Field) -> Diagnostic {
    let message =
        format!("docbuild does not have `{}`, so the page would not be as you mean it", field.key);
    field.error(message).hint("delete it, or move it under `extra:` if your own template reads it")
}

pub fn no_effect(what: &str) -> String {
    format!("`{what}` has no effect in docbuild")
}
