//! Converts the untyped series that cells send into typed marks, for `crate::figure` to draw.

use crate::cell::figure as sent;
use crate::figure::{self, Drawing, Panel, Plot, Series, marks};
pub use crate::figure::{plain, split_maths};

pub fn draw(plot: &sent::Plot, alt: Option<&str>, id: &str) -> Result<Drawing, String> {
    figure::draw(&typed(plot), alt, id)
}

pub fn csv(plot: &sent::Plot) -> String {
    figure::csv(&typed(plot))
}

fn typed(plot: &sent::Plot) -> Plot {
    Plot { title: plot.title.clone(), panels: plot.panels.iter().map(typed_panel).collect() }
}

fn typed_panel(panel: &sent::Panel) -> Panel {
    let sent::Panel { title, x, y, z, series: untyped } = panel.clone();
    let mut series: Vec<Series> = Vec::new();
    for sent::Series { label, mark, columns, style } in untyped {
        if let Some(kind) = marks::named(mark.name()) {
            series.push(Series { label, mark: (kind.read)(columns), style });
        } else if let Some(last) = series.last_mut()
            && let Some(mark) = last.mark.with_property(mark.name(), columns)
        {
            last.mark = mark;
        }
    }
    Panel { title, x, y, z, series }
}
