//! What the scanner finds.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Token {
    pub range: Range<usize>,
    pub kind: TokenKind,
}

#[derive(Clone, Debug)]
pub enum TokenKind {
    Formula(FormulaToken),
    Value(ValueToken),
    /// Code in a table, whose bars end no cell. The range is what its backticks enclose.
    Code(Range<usize>),
    /// `` `…`{=html} ``, or the same for another format.
    Raw {
        code: Range<usize>,
        is_html: bool,
    },
    Mention,
    /// `\ref{x}` or the like.
    Reference,
    /// `\label{x}`.
    Label,
    /// A command that stands for this text, such as `\ldots`.
    Text(&'static str),
    /// It stays text, with a notice that says how to write what was probably meant.
    Doubtful {
        hint: &'static str,
    },
    LineBreak,
    /// `^2^` or `~2~`.
    Script,
    /// `{{{< name >}}}`, which stands for the shortcode as text.
    EscapedShortcode,
    /// A command that only concerns the looks of another tool's pages.
    Spacing,
    Attributes,
    /// Attributes that say whether something is shown, or are a misspelling of those.
    Condition,
    Url,
    /// A `:::` line.
    BoxFence,
    PageBreak,
    /// From `\begin{algorithm}` or `\begin{algorithmic}` to its `\end`.
    Algorithm,
    /// An HTML comment, which hides all that it holds, even from the middle of a line on.
    Comment,
    /// An error, unless it is in hidden content, which is often for another format.
    Unsupported {
        what: &'static str,
        hint: &'static str,
    },
    Error {
        message: &'static str,
        hint: &'static str,
    },
}

#[derive(Clone, Debug)]
pub struct FormulaToken {
    pub tex: Range<usize>,
    pub display: bool,
    /// Those that stand within `tex`.
    pub values: Vec<ValueToken>,
    /// It has Markdown's backslashes on top of its own, as mdBook's `\\( \\{a\\} \\)` has.
    pub is_escaped: bool,
}

impl FormulaToken {
    pub fn new(tex: Range<usize>, display: bool, values: Vec<ValueToken>) -> Self {
        FormulaToken { tex, display, values, is_escaped: false }
    }
}

/// `` `{rust} expr` ``.
#[derive(Clone, Debug)]
pub struct ValueToken {
    pub range: Range<usize>,
    /// What its backticks enclose.
    pub code: Range<usize>,
}

impl Token {
    pub fn new(range: Range<usize>, kind: TokenKind) -> Self {
        Token { range, kind }
    }

    pub fn unsupported(range: Range<usize>, what: &'static str, hint: &'static str) -> Self {
        Token { range, kind: TokenKind::Unsupported { what, hint } }
    }

    pub fn doubtful(range: Range<usize>, hint: &'static str) -> Self {
        Token { range, kind: TokenKind::Doubtful { hint } }
    }

    pub fn error(range: Range<usize>, message: &'static str, hint: &'static str) -> Self {
        Token { range, kind: TokenKind::Error { message, hint } }
    }
}
