//! A figure as data: what a cell sends, the record keeps and the host draws.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::{Axis, Dataset, Mark, Style};

/// One or more panels under a title.
#[derive(Clone, Debug, Default)]
pub struct Plot {
    /// Empty when the panels carry the titles, as a lone panel does.
    pub title: String,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, Default)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// The height of a surface, or the colour scale of a grid.
    pub z: Axis,
    pub series: Vec<Series>,
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    pub mark: Arc<dyn Mark>,
    pub style: Style,
}

impl Plot {
    /// The figure's own title, or else its first panel's.
    pub fn title(&self) -> &str {
        match self.panels.first() {
            Some(panel) if self.title.is_empty() => &panel.title,
            _ => &self.title,
        }
    }

    /// The series of all panels.
    pub fn series(&self) -> impl Iterator<Item = &Series> {
        self.panels.iter().flat_map(|panel| &panel.series)
    }
}

impl Panel {
    pub fn is_3d(&self) -> bool {
        self.series.iter().any(|series| series.mark.kind().is_3d)
    }
}

impl Series {
    pub fn new(label: &str, mark: Arc<dyn Mark>) -> Self {
        Series { label: label.to_owned(), mark, style: Style::default() }
    }

    /// The mark, if it is of this type.
    pub fn mark_as<M: Mark>(&self) -> Option<&M> {
        let mark: &dyn Any = &*self.mark;
        mark.downcast_ref()
    }

    /// The mark's own columns.
    pub fn data(&self) -> Dataset<'_> {
        let kind = self.mark.kind();
        Dataset {
            name: kind.name,
            label: &self.label,
            column_names: kind.columns,
            columns: self.mark.columns(),
            is_grid: kind.is_grid,
        }
    }

    /// All that the wire, the record and the CSV hold: the mark's own columns, then its properties.
    pub fn datasets(&self) -> Vec<Dataset<'_>> {
        let mut datasets = self.mark.properties();
        datasets.insert(0, self.data());
        datasets
    }
}

impl fmt::Debug for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Series").field(&self.datasets()).field(&self.style).finish()
    }
}
