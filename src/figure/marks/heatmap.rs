//! A grid as colours.

use std::sync::Arc;

use crate::figure::builder::column;
use crate::figure::sampling::{Interval, MAX_SIDE};
use crate::figure::{Axis, Figure, Grid, Kind, Mark, ZValues};
use crate::number::Number;

/// Samples along a side, unless the author sets a resolution.
const DEFAULT_SIDE: usize = 81;

pub struct HeatMap {
    pub grid: Grid,
}

pub static KIND: Kind = Kind {
    z_values: ZValues::Labelled,
    ..Kind::grid("heatmap", |columns| Arc::new(HeatMap { grid: Grid::from_columns(columns) }))
};

impl Figure {
    /// `f(x, y)` as colours, with a colour bar that carries the label.
    #[track_caller]
    pub fn heatmap(
        self,
        label: impl AsRef<str>,
        xs: impl Interval,
        ys: impl Interval,
        f: impl Fn(f64, f64) -> f64,
    ) -> Self {
        self.add_heatmap(label.as_ref(), xs.ends(), ys.ends(), &f)
    }

    /// A table of numbers as a heat map, with row 0 at the top.
    #[track_caller]
    pub fn matrix(
        self,
        label: impl AsRef<str>,
        rows: impl IntoIterator<Item: IntoIterator<Item: Number>>,
    ) -> Self {
        self.add_matrix(label.as_ref(), &mut rows.into_iter().map(column))
    }

    #[track_caller]
    fn add_heatmap(
        mut self,
        label: &str,
        xs: (f64, f64),
        ys: (f64, f64),
        f: &dyn Fn(f64, f64) -> f64,
    ) -> Self {
        self.check_first_coloured_grid();
        self.check_colour_bar(label);
        let grid = self.sample(DEFAULT_SIDE, xs, ys, f);
        self.add(label, Arc::new(HeatMap { grid }))
    }

    #[track_caller]
    fn add_matrix(mut self, label: &str, rows: &mut dyn Iterator<Item = Vec<f64>>) -> Self {
        self.check_first_coloured_grid();
        self.check_colour_bar(label);
        let mut table: Vec<Vec<f64>> = Vec::new();
        for row in rows {
            assert!(
                table.len() < MAX_SIDE && row.len() <= MAX_SIDE,
                "a matrix has at most {MAX_SIDE} rows and {MAX_SIDE} columns"
            );
            let (width, found) = (table.first().unwrap_or(&row).len(), row.len());
            let number = table.len();
            assert!(width == found, "row 0 has {width} values, but row {number} has {found}");
            table.push(row);
        }
        let indices = |count: usize| (0..count).map(|i| i as f64).collect::<Vec<_>>();
        let (xs, ys) = (indices(table.first().map_or(0, Vec::len)), indices(table.len()));
        index_axis(&mut self.panel().x, xs.len(), (-0.5, xs.len() as f64 - 0.5));
        index_axis(self.y_axis(), ys.len(), (ys.len() as f64 - 0.5, -0.5));
        let grid = Grid::new(&xs, &ys, &|i, j| table[j][i]);
        self.add(label, Arc::new(HeatMap { grid }))
    }
}

fn index_axis(axis: &mut Axis, count: usize, range: (f64, f64)) {
    axis.range.get_or_insert(range);
    // On so short an axis, round ticks would fall between the cells.
    if count <= 10 {
        axis.categories = (0..count).map(|i| i.to_string()).collect();
    }
}

impl Mark for HeatMap {
    fn kind(&self) -> &'static Kind {
        &KIND
    }

    fn columns(&self) -> Vec<&[f64]> {
        self.grid.columns()
    }
}

#[cfg(feature = "draw")]
mod drawing {
    use super::HeatMap;
    use crate::figure::Axis;
    use crate::figure::draw::{Canvas, Context, Draw, Extents, Layer, Mesh, Role, words};
    use crate::figure::scene::Rect;

    const MAX_DRAWN_SIDE: usize = 160;

    impl Draw for HeatMap {
        fn describe(&self, _: &Axis) -> Option<String> {
            Some(format!("heat map of values {}", words::range(&self.grid.z)?))
        }

        fn extend(&self, extents: &mut Extents) {
            let mesh = Mesh::new(&self.grid, MAX_DRAWN_SIDE);
            extents.x.include_all(&cell_edges(&mesh.xs));
            extents.y.include_all(&cell_edges(&mesh.ys));
            extents.include_points(&self.grid.x, &self.grid.y);
            extents.z.include_all(&self.grid.z);
        }

        fn role(&self) -> Role {
            Role::ZValues
        }

        fn layer(&self) -> Layer {
            Layer::Background
        }

        fn draw(&self, canvas: &mut Canvas, Context { frame, colour_bar, .. }: &Context) {
            let Some(colour_bar) = colour_bar else { return };
            let mesh = Mesh::new(&self.grid, MAX_DRAWN_SIDE);
            let pixel = |x, y| frame.pixel(frame.place_corner([x, y]).map(|at| at.clamp(0.0, 1.0)));
            let xs: Vec<f64> = cell_edges(&mesh.xs).iter().map(|&x| pixel(x, 1.0)[0]).collect();
            let ys: Vec<f64> = cell_edges(&mesh.ys).iter().map(|&y| pixel(1.0, y)[1]).collect();
            let mut blocks_by_shade = vec![Vec::new(); colour_bar.shades()];
            for (i, &[left, right]) in xs.array_windows().enumerate() {
                let column = mesh.zs.iter().skip(i).step_by(mesh.xs.len());
                let shades: Vec<Option<usize>> = column.map(|&z| colour_bar.shade(z)).collect();
                let mut j = 0;
                for run in shades.chunk_by(|a, b| a == b) {
                    let block = Rect { left, right, top: ys[j], bottom: ys[j + run.len()] };
                    if let Some(shade) = run[0]
                        && (block.width() * block.height()).abs() > 0.0
                    {
                        blocks_by_shade[shade].push(block);
                    }
                    j += run.len();
                }
            }
            for (shade, blocks) in blocks_by_shade.into_iter().enumerate() {
                if !blocks.is_empty() {
                    canvas.blocks(blocks, colour_bar.colour(shade), 1.0);
                }
            }
        }
    }

    /// Where the cells around these centres meet, and where the outer ones end.
    fn cell_edges(centres: &[f64]) -> Vec<f64> {
        let mut edges: Vec<f64> = centres.array_windows().map(|[a, b]| a.midpoint(*b)).collect();
        if let (Some(&first), Some(&last)) = (centres.first(), centres.last()) {
            let half = edges.first().map_or(0.5, |edge| edge - first);
            edges.insert(0, first - half);
            edges.push(last + half);
        }
        edges
    }
}
