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
    Mention,
    Attributes,
    /// Attributes that say whether something is shown, or are a misspelling of those.
    Condition,
    Url,
    /// A `:::` line.
    BoxFence,
    /// An HTML comment, which hides all that it holds, even from the middle of a line on.
    Comment,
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

    pub fn error(range: Range<usize>, message: &'static str, hint: &'static str) -> Self {
        Token { range, kind: TokenKind::Error { message, hint } }
    }
}
