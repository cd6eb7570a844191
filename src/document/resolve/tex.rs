//! Checks TeX by typesetting it with KaTeX, once for each formula.

use super::katex_markup;
use crate::diagnostic::{Diagnostic, Source};
use crate::document::tree::{Formula, Label, Typeset};
use crate::post::Snippet;
use crate::post::tex::without_comments;
use katex::macro_expander::MacroMap;
use katex::types::{StrictMode, StrictSetting};
use katex::{KatexContext, ParseError, Settings};
use std::cell::{RefCell, RefMut};
use std::sync::LazyLock;

static KATEX: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);

/// Does now what the first formula would have to wait for.
pub fn warm_up() {
    LazyLock::force(&KATEX);
}

/// Sets the formulas of one post. A macro that one defines lasts for those after it.
pub struct Katex(RefCell<Settings>);

impl Default for Katex {
    fn default() -> Self {
        Katex(RefCell::new(Settings {
            global_group: true,
            strict: StrictSetting::Mode(StrictMode::Ignore),
            ..Settings::default()
        }))
    }
}

impl Katex {
    pub fn render(&self, tex: &str, is_display: bool) -> Result<String, ParseError> {
        let mut settings = self.0.borrow_mut();
        settings.display_mode = is_display;
        katex::render_to_string(&KATEX, tex, &settings).map(katex_markup::valid)
    }

    /// All that the formulas so far have left for those after them.
    pub fn macros(&self) -> RefMut<'_, MacroMap> {
        RefMut::map(self.0.borrow_mut(), |settings| settings.macros.get_mut())
    }
}

/// [`Katex::render`], or what gives the same.
pub type Render<'a> = &'a dyn Fn(&str, bool) -> Result<String, ParseError>;

/// Collects a document's formulas.
pub struct Typesetter<'a> {
    render: Render<'a>,
    pub typeset: Typeset,
}

impl<'a> Typesetter<'a> {
    pub fn new(render: Render<'a>) -> Self {
        Typesetter { render, typeset: Typeset::default() }
    }

    pub fn formula(&mut self, tex: &str, is_display: bool) -> Result<Formula, ParseError> {
        // A post's own formulas have lost their comments already, but not a table's or a work's.
        let (tex, _) = without_comments(&Snippet::new(tex, 0));
        self.translated(&tex.text, &tex.text, is_display)
    }

    /// Sets `for_katex` in the place of the author's `tex`, which is still what readers can copy.
    pub fn translated(
        &mut self,
        tex: &str,
        for_katex: &str,
        is_display: bool,
    ) -> Result<Formula, ParseError> {
        let mut output = (self.render)(for_katex, is_display)?;
        if tex != for_katex
            && let Some(end) = output.find("</annotation>")
            && let Some(start) = output[..end].rfind('>')
        {
            let escaped = tex.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            output.replace_range(start + 1..end, &escaped);
        }
        let (index, label, rows) = (self.typeset.keep(output), Label::default(), Vec::new());
        Ok(Formula {
            tex: tex.into(),
            is_display,
            label,
            rows,
            is_recorded: true,
            slot: None,
            index,
        })
    }

    /// Takes in the macros of `tex`, and keeps nothing to show.
    pub fn define(&mut self, tex: &str, is_display: bool) -> Result<(), ParseError> {
        (self.render)(tex, is_display).map(drop)
    }
}

/// Points at the character or the command at which KaTeX gave up.
pub fn problem(error: &ParseError, tex: &Snippet, source: &Source) -> Diagnostic {
    let start = tex.text.floor_char_boundary(error.position().unwrap_or(0));
    let letters = tex.text[start..].chars().skip(1).take_while(char::is_ascii_alphabetic).count();
    let span = tex.span(start..tex.text.ceil_char_boundary(start + 1 + letters));
    source
        .error(span, format!("cannot read this TeX: {}", error.kind))
        .hint("formulas are KaTeX's; a dollar that starts none is written `\\$`")
}
