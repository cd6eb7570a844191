//! What a running post tells the host.

use crate::figure::Plot;
use crate::number::Scalar;

/// An event, with where and when it happened.
#[derive(Clone, Debug)]
pub struct Message {
    pub site: Site,
    /// How many bytes the post had printed, which puts text and events in order.
    pub printed: usize,
    pub event: Event,
}

/// A position in the post's generated program. Line 0 is anywhere else, such as in a library.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// The program's step with this index begins.
    Enter(usize),
    /// The running cell's `#[test]` function with this index begins.
    EnterTest(usize),
    /// A test or a `should_panic` cell is over.
    Leave(Reached),
    Failed(Failed),
    /// The post reached its end.
    Finished,
    Shown(Shown),
    Inline(Inline),
    Asserted(Asserted),
    Plot(Plot),
    Table(Table),
    Control(Control),
    Content(Content),
}

/// The most that a test has reached, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reached {
    Nothing,
    /// A function that has assertions.
    Function,
    Assertion,
    /// An assertion in the test's own code.
    OwnAssertion,
}

#[derive(Clone, Debug)]
pub struct Failed {
    pub cause: Cause,
    /// The panic's message, or the text of the error or the value.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    Panic,
    /// Another thread panicked.
    Thread,
    /// An assertion failed on another thread.
    ThreadAssertion,
    Error,
    /// A test ended on a value that is or holds `false`.
    False,
    /// A test ended on a value that may hold `false` or an error, and cannot be searched.
    Unjudged,
}

/// A value's `Debug` text, in which floats are exact, matrices go by rows and hash maps are sorted.
#[derive(Clone, Debug, Default)]
pub struct Value {
    pub debug: String,
    /// Tells the host whether its floats are `f32`s.
    pub type_name: String,
    pub page: Page,
}

/// How readers see a value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// `None` if they see the text that is recorded.
    pub text: Option<String>,
    pub doubts: Doubts,
}

/// What the page must say of a type whose fields are not known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Doubts {
    /// It has a list of lists, which may be the columns of a matrix.
    pub by_columns: bool,
    /// It has a map or a set that was sorted, though it may have an order of its own.
    pub sorted: bool,
}

#[derive(Clone, Debug)]
pub struct Shown {
    /// Empty for a cell's last expression.
    pub expression: String,
    pub value: Value,
}

/// A value in prose or in a table.
#[derive(Clone, Debug, Default)]
pub struct Inline {
    /// Empty for a type with no `Debug`.
    pub exact: Value,
    /// Its `Display` text, if it has one.
    pub display: Option<String>,
    /// Its text under the author's format spec.
    pub formatted: Page,
}

#[derive(Clone, Debug)]
pub struct Asserted {
    pub expression: String,
    pub claim: Claim,
}

#[derive(Clone, Debug)]
pub enum Claim {
    /// Judged already, and sent for the record.
    Held(Value),
    /// For the host to compare with the reference outputs.
    Reference(Comparison),
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub name: String,
    pub numbers: Vec<Scalar>,
    pub tolerance: Tolerance,
}

/// A pair of numbers agrees if any bound that is set holds; with none set, their bits must match.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    pub ulps: Option<u64>,
    pub abs: Option<f64>,
    pub rel: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Inline>>,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub header: String,
    /// `l`, `c` or `r`; unset, numbers go right and text left.
    pub align: Option<String>,
}

/// A slider, or a choice if it has options.
#[derive(Clone, Debug)]
pub struct Control {
    pub label: String,
    pub options: Vec<String>,
    pub range: (f64, f64),
    /// For a choice, the index of the option.
    pub value: f64,
    pub default: f64,
    pub whole: bool,
}

/// Something that a cell made by its own means. The host checks it.
#[derive(Clone, Debug)]
pub struct Content {
    pub kind: ContentKind,
    /// A download's. Empty for the other kinds.
    pub name: String,
    pub bytes: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContentKind {
    Svg,
    Png,
    Markdown,
    Html,
    Download,
}

/// Bytes that travel in one piece, where a `Vec` goes item by item.
#[derive(Clone, Debug)]
pub struct Bytes(pub Vec<u8>);
