//! A style, which is parsed when it is first used.

use super::repairs;
use super::request::Layout;
use crate::disk::Digest;
use crate::post::bibliography::Font;
use hayagriva::archive::{self, ArchivedStyle};
use hayagriva::citationberg::taxonomy::Term;
use hayagriva::citationberg::{
    self, Collapse, FontStyle, FontWeight, IndependentStyle, Locale, LocaleCode, StyleClass,
    TermForm, VerticalAlign,
};
use std::sync::{LazyLock, OnceLock};

pub static LOCALES: LazyLock<Vec<Locale>> = LazyLock::new(archive::locales);

const REPOSITORY: &str = "www.zotero.org/styles/";

pub struct Style {
    origin: Origin,
    pub digest: Digest,
    parsed: OnceLock<Result<Parsed, String>>,
}

enum Origin {
    Shipped(ArchivedStyle),
    Xml(String),
}

pub struct Parsed {
    /// Without what `layout` holds, and with the rules that the other fields stand for turned off.
    pub csl: IndependentStyle,
    pub layout: Layout,
    pub adds_names: bool,
    pub adds_given_names: bool,
    pub adds_letters: bool,
    /// What parts the years of one author, if the style writes "Abel 1826, 1828".
    pub year_delimiter: Option<String>,
    /// What the list has for names that the entry above has too.
    pub for_repeated_names: Option<String>,
}

impl Style {
    /// The default, as in Pandoc.
    pub fn chicago() -> &'static Style {
        Style::shipped("chicago-author-date").expect("hayagriva has this style")
    }

    /// By a name such as `apa`, or by its address in the repository of styles.
    pub fn shipped(name: &str) -> Option<&'static Style> {
        static ALL: LazyLock<Vec<Style>> =
            LazyLock::new(|| ArchivedStyle::all().iter().copied().map(Style::of_archive).collect());
        let wanted = archived(name)?;
        ALL.iter().find(|style| matches!(style.origin, Origin::Shipped(style) if style == wanted))
    }

    pub fn shipped_names() -> impl Iterator<Item = &'static str> {
        ArchivedStyle::all().iter().flat_map(|style| style.names()).copied()
    }

    pub fn of_xml(xml: &str) -> Style {
        let digest = Digest::of_bytes(xml.as_bytes());
        Style { origin: Origin::Xml(xml.into()), digest, parsed: OnceLock::new() }
    }

    fn of_archive(style: ArchivedStyle) -> Style {
        let digest = Digest::of_bytes(style.csl_id().as_bytes());
        Style { origin: Origin::Shipped(style), digest, parsed: OnceLock::new() }
    }

    pub(super) fn parsed(&self) -> Result<&Parsed, String> {
        let parse = || {
            let style = match &self.origin {
                Origin::Shipped(style) => style.get(),
                Origin::Xml(xml) => {
                    citationberg::Style::from_xml(xml).map_err(|why| why.to_string())?
                }
            };
            let mut csl = independent(style)?;
            repairs::apply(&mut csl)?;
            Ok(Parsed::new(csl))
        };
        self.parsed.get_or_init(parse).as_ref().map_err(String::clone)
    }
}

fn archived(name: &str) -> Option<ArchivedStyle> {
    let name = name.split_once(REPOSITORY).map_or(name, |(_, name)| name);
    ArchivedStyle::by_id(&format!("http://{REPOSITORY}{name}")).or(ArchivedStyle::by_name(name))
}

/// Most journals' files only name another style.
fn independent(style: citationberg::Style) -> Result<IndependentStyle, String> {
    match style {
        citationberg::Style::Independent(style) => Ok(style),
        citationberg::Style::Dependent(style) => {
            let link = style.parent_link.href;
            let lacking = || format!("it only refers to {link}, so use the file of that style");
            let mut parent = independent(archived(&link).ok_or_else(lacking)?.get())?;
            parent.default_locale = style.default_locale.or(parent.default_locale);
            Ok(parent)
        }
    }
}

impl Parsed {
    fn new(mut csl: IndependentStyle) -> Parsed {
        let omits_locators = !repairs::shows_locators(&mut csl);
        // hayagriva would leave the "and" between the names that it takes out, or lose a co-author.
        let list = csl.bibliography.as_mut();
        let for_repeated_names = list.and_then(|list| list.subsequent_author_substitute.take());
        let (citation, is_note) = (&mut csl.citation, csl.settings.class == StyleClass::Note);
        let layout = &mut citation.layout;
        let font = Font {
            italic: layout.font_style.take() == Some(FontStyle::Italic),
            bold: layout.font_weight.take() == Some(FontWeight::Bold),
            superscript: layout.vertical_align.take() == Some(VerticalAlign::Sup),
            ..Font::default()
        };
        let layout = Layout {
            prefix: layout.prefix.take().unwrap_or_default(),
            // hayagriva would also put it within a work, between the parts of a `choose`.
            delimiter: layout.delimiter.replace(String::new()).unwrap_or_default(),
            suffix: layout.suffix.take().unwrap_or_default(),
            font,
            is_note,
            omits_locators,
            punctuation_in_quote: false,
        };
        // hayagriva would put one delimiter throughout, and lose a work that has no date.
        let between_years = citation.cite_group_delimiter.take().unwrap_or(", ".into());
        let collapse = citation.collapse.take_if(|collapse| *collapse != Collapse::CitationNumber);
        Parsed {
            layout,
            year_delimiter: collapse.and(Some(between_years)),
            for_repeated_names,
            adds_names: std::mem::take(&mut citation.disambiguate_add_names),
            adds_given_names: std::mem::take(&mut citation.disambiguate_add_givenname),
            adds_letters: std::mem::take(&mut citation.disambiguate_add_year_suffix),
            csl,
        }
    }

    /// The short form of a term such as "no date".
    pub fn term(&self, term: Term, language: Option<&LocaleCode>) -> Option<&str> {
        self.locales(language).find_map(|locale| locale.term(term, TermForm::Short)?.single())
    }

    pub fn punctuation_in_quote(&self, language: Option<&LocaleCode>) -> bool {
        let mut locales = self.locales(language);
        locales.find_map(|locale| locale.style_options.as_ref()?.punctuation_in_quote) == Some(true)
    }

    /// The style's own come first, and the most specific of each.
    fn locales(&self, language: Option<&LocaleCode>) -> impl Iterator<Item = &Locale> {
        let code = language.or(self.csl.default_locale.as_ref()).cloned();
        let code = code.unwrap_or_else(LocaleCode::en_us);
        let base = code.0.split('-').next().map(|base| LocaleCode(base.into()));
        let own = [Some(code.clone()), base, None].map(|code| (&self.csl.locale, code));
        let shipped = [Some(code.clone()), code.fallback(), Some(LocaleCode::en_us())];
        let all = own.into_iter().chain(shipped.map(|code| (&*LOCALES, code)));
        all.filter_map(|(locales, code)| locales.iter().find(|locale| locale.lang == code))
    }
}
