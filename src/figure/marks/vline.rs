//! A vertical line across the frame.

use std::sync::Arc;

use crate::figure::dataset::unpack;
use crate::figure::{Along, Figure, Kind, Mark};
use crate::number::Number;

pub struct VLine {
    pub x: f64,
}

pub static KIND: Kind = Kind::new("vline", &["x"], &[Along::X], |columns| {
    let [x] = unpack(columns);
    Arc::new(VLine { x: x.first().copied().unwrap_or(f64::NAN) })
});

impl Figure {
    /// A vertical line across the frame.
    #[track_caller]
    pub fn vline(self, label: impl AsRef<str>, x: impl Number) -> Self {
        self.add_vline(label.as_ref(), x.to_f64())
    }

    #[track_caller]
    fn add_vline(self, label: &str, x: f64) -> Self {
        self.add(label, Arc::new(VLine { x }))
    }
}

impl Mark for VLine {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![std::slice::from_ref(&self.x)]
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::VLine;
    use crate::figure::Axis;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Role, palette, words};
    use crate::figure::scene::Stroke;

    impl Draw for VLine {
        fn describe(&self, x_axis: &Axis) -> Option<String> {
            Some(format!("vertical line {}", words::x_range(&[self.x], x_axis)?))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include(self.x);
        }

        fn role(&self) -> Role {
            Role::Guide
        }

        fn default_stroke(&self) -> Stroke {
            Stroke::new(palette::AXIS, 1.3)
        }

        fn draw(&self, canvas: &mut Canvas, Context { frame, appearance, .. }: &Context) {
            let place = frame.x.place(self.x);
            frame.line(canvas, [[place, 0.0], [place, 1.0]].into_iter(), appearance.stroke);
        }
    }
}
