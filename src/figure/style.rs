//! How the author wants a series to look. A change here is never drift.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub dashed: bool,
    pub dotted: bool,
    pub thin: bool,
    pub markers: bool,
    /// On a log axis, a zero is an arrowhead at the foot of the frame, where other lines break.
    pub reaches_zero: bool,
    /// The first point has a ring round it.
    pub shows_start: bool,
    /// An index into the palette.
    pub color: Option<usize>,
}
