//! A horizontal line across the frame.

use std::sync::Arc;

use crate::figure::dataset::unpack;
use crate::figure::{Along, Figure, Kind, Mark};
use crate::number::Number;

pub struct HLine {
    pub y: f64,
}

pub static KIND: Kind = Kind::new("hline", &["y"], &[Along::Y], |columns| {
    let [y] = unpack(columns);
    Arc::new(HLine { y: y.first().copied().unwrap_or(f64::NAN) })
});

impl Figure {
    /// A horizontal line across the frame.
    #[track_caller]
    pub fn hline(self, label: impl AsRef<str>, y: impl Number) -> Self {
        self.add_hline(label.as_ref(), y.to_f64())
    }

    #[track_caller]
    fn add_hline(self, label: &str, y: f64) -> Self {
        self.add(label, Arc::new(HLine { y }))
    }
}

impl Mark for HLine {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![std::slice::from_ref(&self.y)]
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::HLine;
    use crate::figure::Axis;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Frame, Role, palette, words};
    use crate::figure::scene::Stroke;
    use crate::figure::scene::geometry::is_inside;

    impl Draw for HLine {
        fn describe(&self, _: &Axis) -> Option<String> {
            Some(format!("horizontal line {}", words::range(&[self.y])?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.y.include(self.y);
        }

        fn role(&self) -> Role {
            Role::Guide
        }

        fn default_stroke(&self) -> Stroke {
            Stroke::new(palette::AXIS, 1.3)
        }

        fn end(&self, frame: &Frame) -> Option<[f64; 2]> {
            Some([1.0, frame.y.place(self.y)]).filter(is_inside)
        }

        fn draw(&self, canvas: &mut Canvas, Context { frame, appearance, .. }: &Context) {
            let place = frame.y.place(self.y);
            frame.line(canvas, [[0.0, place], [1.0, place]].into_iter(), appearance.stroke);
        }
    }
}
