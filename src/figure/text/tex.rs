//! TeX as a single row of glyphs, by way of the MathML that KaTeX builds.

use std::sync::LazyLock;

use katex::dom_tree::HtmlDomNode;
use katex::mathml_tree::{MathDomNode, MathNode, MathNodeType as Tag};
use katex::{KatexContext, OutputFormat, Settings, StrictMode, StrictSetting};

use super::glyph::{Font, Glyph, TITLE, width};

static KATEX: LazyLock<KatexContext> = LazyLock::new(KatexContext::default);

/// A space inside a formula, where a line breaks only as a last resort.
pub const SPACE: char = '\u{a0}';

const RELATIONS: &str = "=<>≤≥≠≈∼≃≅≡∝∈∉⊂⊆⊃⊇→←↦⇒⇔≪≫⩽⩾";
const BINARY_OPERATORS: &str = "+−±∓×⋅÷∘∪∩⊗⊕";
const FUNCTION_APPLICATION: &str = "\u{2061}";

pub fn typeset(tex: &str, font: Font) -> Result<Vec<Glyph>, String> {
    // A label is one line, so a comment would take the rest of the formula.
    if crate::tex::comment_start(tex).is_some() {
        return Err("`%` starts a comment; write `\\%` for a percent sign".into());
    }
    let settings = Settings::builder()
        .output(OutputFormat::Mathml)
        .strict(StrictSetting::Mode(StrictMode::Ignore))
        .build();
    let tree = katex::render_to_dom_tree(&KATEX, tex, &settings);
    let mut row = Row(Vec::new());
    for child in &tree.map_err(|error| error.kind.to_string())?.children {
        if let HtmlDomNode::MathML(math) = child {
            row.element(math, font);
        }
    }
    Ok(row.0)
}

struct Row(Vec<Glyph>);

impl Row {
    fn of(node: &MathDomNode, font: Font) -> Self {
        let mut row = Row(Vec::new());
        row.node(node, font);
        row
    }

    fn push(&mut self, text: &str, font: Font) {
        self.0.extend(font.set(text));
    }

    fn last(&self) -> Option<char> {
        self.0.last().map(|glyph| glyph.character)
    }

    /// TeX leaves spaces out of exponents and indices.
    fn space(&mut self, font: Font) {
        if font.rise == 0.0 && self.last().is_some_and(|c| c != SPACE) {
            self.0.push(Glyph::new(SPACE, Font::new(font.size)));
        }
    }

    fn nodes(&mut self, nodes: &[MathDomNode], font: Font) {
        for (i, node) in nodes.iter().enumerate() {
            self.node(node, font);
            // `\log x` needs a space, but `\log(x)` does not.
            let is_word = |node| text_of(node).starts_with(char::is_alphanumeric);
            if nodes.get(i + 1).is_some_and(is_word) && text_of(node).contains(FUNCTION_APPLICATION)
            {
                self.space(font);
            }
        }
    }

    fn node(&mut self, node: &MathDomNode, font: Font) {
        match node {
            MathDomNode::Math(element) => self.element(element, font),
            MathDomNode::Fragment(fragment) => self.nodes(&fragment.children, font),
            MathDomNode::Space(space) if space.width > 0.0 => self.space(font),
            MathDomNode::Space(_) => {}
            MathDomNode::Text(node) => self.push(&node.text, font),
        }
    }

    fn element(&mut self, element: &MathNode, font: Font) {
        let attribute = |name: &str| element.attributes.get(name).map(String::as_str);
        match (element.node_type, &element.children[..]) {
            (Tag::Semantics, [formula, ..]) => self.node(formula, font),
            (Tag::Mphantom, _) => {}
            (Tag::Mspace, _) => self.space(font),
            (Tag::Mi | Tag::Mn | Tag::Mtext, [MathDomNode::Text(_), ..]) => {
                let text: String = element.children.iter().map(text_of).collect();
                let is_variable = element.node_type == Tag::Mi && text.chars().count() == 1;
                // A name such as `sin` stands apart from the factor before it.
                let is_name = element.node_type == Tag::Mi && !is_variable;
                if is_name && self.last().is_some_and(char::is_alphanumeric) {
                    self.space(font);
                }
                let default = if is_variable { "italic" } else { "normal" };
                self.token(&text, attribute("mathvariant").unwrap_or(default), font);
            }
            (Tag::Mo, [operator @ MathDomNode::Text(_)]) => self.operator(&text_of(operator), font),
            (Tag::Mover, [base, accent]) if attribute("accent") == Some("true") => {
                self.node(base, font);
                let font = self.0.last().map_or(font, |glyph| glyph.font);
                self.push(combining(&text_of(accent)), font);
            }
            (Tag::Msup | Tag::Mover, [base, above]) => {
                self.node(base, font);
                let is_prime = text_of(above).chars().all(|c| c == '′');
                self.node(above, if is_prime { font } else { font.superscript() });
            }
            (Tag::Msub | Tag::Munder, [base, below]) => {
                self.node(base, font);
                self.node(below, font.subscript());
            }
            (Tag::Msubsup | Tag::Munderover, [base, below, above]) => {
                self.node(base, font);
                self.stack(below, above, font);
            }
            (Tag::Mfrac, [above, below]) if attribute("linethickness") == Some("0px") => {
                self.stack(below, above, font);
            }
            (Tag::Mfrac, [numerator, denominator]) => {
                self.operand(numerator, font, false);
                self.push("/", font);
                self.operand(denominator, font, true);
            }
            (Tag::Msqrt | Tag::Mroot, [radicand, index @ ..]) => {
                self.nodes(index, font.superscript());
                self.push("√", font);
                self.operand(radicand, font, true);
            }
            (Tag::Mtable | Tag::Mtr, parts) => {
                for (i, part) in parts.iter().enumerate() {
                    if i > 0 {
                        self.operator(if element.node_type == Tag::Mtr { "," } else { ";" }, font);
                    }
                    self.node(part, font);
                }
            }
            (_, children) => self.nodes(children, font),
        }
    }

    /// One script over another. The wider is set second, so that what follows clears both.
    fn stack(&mut self, below: &MathDomNode, above: &MathDomNode, font: Font) {
        let apart = |script: Font, by| Font { rise: script.rise + by, ..script };
        let scripts =
            [(below, apart(font.subscript(), -1.0)), (above, apart(font.superscript(), 1.0))];
        let [mut first, mut second] = scripts.map(|(script, font)| Row::of(script, font).0);
        // A star stands on the line, and so would touch the script under it.
        for star in second.iter_mut().filter(|glyph| glyph.font.rise == 0.0) {
            star.font.rise = 3.0;
        }
        if width(&first) > width(&second) {
            std::mem::swap(&mut first, &mut second);
        }
        if let Some(glyph) = second.first_mut() {
            glyph.back += width(&first);
        }
        self.0.extend(first.into_iter().chain(second));
    }

    fn token(&mut self, text: &str, variant: &str, font: Font) {
        let italic = variant.contains("italic") || variant == "script";
        let font = Font { italic, bold: variant.contains("bold"), ..font };
        if text == "∗" && font.rise > 0.0 {
            // The font's own star is already small and raised.
            return self.push("*", Font::new(TITLE));
        }
        for c in text.chars() {
            let character = match c {
                _ if variant == "double-struck" => double_struck(c),
                '∥' => '‖',
                '∣' => '|',
                _ => c,
            };
            self.0
                .push(Glyph::new(character, Font { italic: italic && c.is_alphabetic(), ..font }));
        }
    }

    fn operator(&mut self, text: &str, font: Font) {
        let follows_operand = self.last().is_some_and(|c| c != SPACE && !"([{⟨/√".contains(c));
        if RELATIONS.contains(text) || (BINARY_OPERATORS.contains(text) && follows_operand) {
            self.space(font);
            self.push(text, font);
            self.space(font);
        } else if text != FUNCTION_APPLICATION {
            self.token(text, "normal", font);
            if text == "," || text == ";" {
                self.space(font);
            }
        }
    }

    /// Part of a fraction or a root, in brackets where one line would make it ambiguous.
    fn operand(&mut self, node: &MathDomNode, font: Font, binds_tightly: bool) {
        let mut inner = Row::of(node, font);
        let on_line = inner.0.iter().filter(|glyph| glyph.font.rise == font.rise);
        let text: String = on_line.map(|glyph| glyph.character).collect();
        let is_sum = text.contains(|c| c == '/' || BINARY_OPERATORS.contains(c));
        let is_product = text.chars().count() > 1
            && text.parse::<f64>().is_err()
            && !text.starts_with(['‖', '|', '√', '∂']);
        if is_sum || (binds_tightly && is_product) {
            self.push("(", font);
            self.0.append(&mut inner.0);
            self.push(")", font);
        } else {
            self.0.append(&mut inner.0);
        }
    }
}

fn text_of(node: &MathDomNode) -> String {
    match node {
        MathDomNode::Text(node) => node.text.clone(),
        MathDomNode::Math(element) => element.children.iter().map(text_of).collect(),
        MathDomNode::Fragment(fragment) => fragment.children.iter().map(text_of).collect(),
        MathDomNode::Space(_) => SPACE.to_string(),
    }
}

fn combining(accent: &str) -> &str {
    match accent {
        "^" | "ˆ" => "\u{302}",
        "~" | "˜" => "\u{303}",
        "ˉ" | "‾" => "\u{304}",
        "˘" => "\u{306}",
        "˙" => "\u{307}",
        "¨" => "\u{308}",
        "ˇ" => "\u{30c}",
        "→" => "\u{20d7}",
        _ => accent,
    }
}

fn double_struck(letter: char) -> char {
    let in_block = || char::from_u32(u32::from(letter) - u32::from('A') + u32::from('𝔸'));
    // Unicode had these seven before it had the block.
    let found = match "CHNPQRZ".find(letter) {
        Some(place) => "ℂℍℕℙℚℝℤ".chars().nth(place),
        None if letter.is_ascii_uppercase() => in_block(),
        None => None,
    };
    found.unwrap_or(letter)
}
