//! Checks TeX by typesetting it with KaTeX, once for each formula.

use crate::diagnostic::{Diagnostic, Source};
use crate::document::tree::{Formula, Label, Typeset};
use crate::post::Snippet;
use crate::post::tex::without_comments;
use katex::types::{StrictMode, StrictSetting};
use katex::{KatexContext, ParseError, Settings};
use std::sync::LazyLock;

static KATEX: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);

/// Does now what the first formula would have to wait for.
pub fn warm_up() {
    LazyLock::force(&KATEX);
}

/// Sets the formulas of one post. A macro that one defines lasts for those after it.
pub struct Typesetter {
    settings: Settings,
    pub typeset: Typeset,
}

impl Typesetter {
    pub fn new() -> Self {
        let settings = Settings {
            global_group: true,
            strict: StrictSetting::Mode(StrictMode::Ignore),
            ..Settings::default()
        };
        Typesetter { settings, typeset: Typeset::default() }
    }

    pub fn formula(&mut self, tex: &str, is_display: bool) -> Result<Formula, ParseError> {
        self.settings.display_mode = is_display;
        // A post's own formulas have lost their comments already, but not a table's or a work's.
        let (tex, _) = without_comments(&Snippet::new(tex, 0));
        let output = katex::render_to_string(&KATEX, &tex.text, &self.settings)?;
        let index = self.typeset.keep(output);
        Ok(Formula { tex: tex.text, is_display, label: Label::default(), is_recorded: true, index })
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
