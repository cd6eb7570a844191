//! A bar for each category.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::dataset::unpack;
use crate::figure::{Figure, Kind, Mark};
use crate::number::Number;

const MAX_CATEGORIES: usize = 1_000;

pub struct Bars {
    /// Indices into the categories of the x axis.
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

pub const KIND: Kind = Kind::new("bars", &["x", "y"], |columns| {
    let [x, y] = unpack(columns);
    Arc::new(Bars { x, y })
});

impl Figure {
    /// One bar for each category. Further calls add bars beside these.
    #[track_caller]
    pub fn bars(
        self,
        label: impl AsRef<str>,
        categories: impl IntoIterator<Item: ToString>,
        values: impl IntoIterator<Item: Number>,
    ) -> Self {
        let mut names = categories.into_iter().map(|name| name.to_string());
        self.add_bars(label.as_ref(), &mut names, column(values))
    }

    #[track_caller]
    fn add_bars(
        mut self,
        label: &str,
        names: &mut dyn Iterator<Item = String>,
        y: Vec<f64>,
    ) -> Self {
        let categories = &mut self.panel().x.categories;
        let mut x = Vec::new();
        for name in names {
            let known = categories.iter().position(|known| *known == name);
            let index = known.unwrap_or(categories.len()) as f64;
            assert!(!x.contains(&index), "the bars {label:?} name {name:?} twice");
            if known.is_none() {
                categories.push(name);
            }
            assert!(
                categories.len() <= MAX_CATEGORIES,
                "bars take at most {MAX_CATEGORIES} categories: use a histogram or a line"
            );
            x.push(index);
        }
        self.add(label, Arc::new(Bars { x, y }))
    }
}

impl Mark for Bars {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        vec![&self.x, &self.y]
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::Bars;
    use crate::figure::dataset::rows;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Key, Layer, words};
    use crate::figure::{Axis, plain};

    /// The text alternative names no more bars than this.
    const MAX_NAMED: usize = 12;
    /// The share of a category's width that its bars take.
    const GROUP_WIDTH: f64 = 0.76;

    impl Draw for Bars {
        fn describe(&self, x_axis: &Axis) -> Option<String> {
            if self.x.len() > MAX_NAMED {
                return Some(format!(
                    "{} bars, with heights {}",
                    self.x.len(),
                    words::range(&self.y)?
                ));
            }
            let bar = |[x, y]: [f64; 2]| {
                let name = match x_axis.categories.get(x as usize) {
                    Some(category) => plain(category),
                    None => words::number(x),
                };
                format!("{name} {}", words::number(y))
            };
            let bars: Vec<String> = rows([&self.x, &self.y]).map(bar).collect();
            Some(format!("bars for {}", bars.join(", ")))
        }

        fn extend(&self, extents: &mut Extents) {
            extents.x.include_all(&self.x);
            extents.include_bar_heights(&self.y);
        }

        fn layer(&self) -> Layer {
            Layer::Areas
        }

        fn draw_key(&self, canvas: &mut Canvas, key: &Key) {
            key.patch(canvas, 1.0);
        }

        fn draw(&self, canvas: &mut Canvas, context: &Context) {
            let Context { frame, appearance, index_in_kind, count_of_kind, .. } = *context;
            let width = GROUP_WIDTH / count_of_kind as f64;
            let offset = width * index_in_kind as f64 - GROUP_WIDTH / 2.0;
            let base = frame.y.place_edge(0.0);
            for [x, y] in rows([&self.x, &self.y]) {
                let [left, right] =
                    [0.04, 0.96].map(|edge| frame.x.place(x + offset + edge * width));
                let top = frame.y.place(y);
                let corners = vec![[left, base], [left, top], [right, top], [right, base]];
                frame.fill(canvas, corners, appearance.colour(), 1.0);
            }
        }
    }
}
