//! A surface as lit polygons, painted from far to near.

use super::view::{self, Place, View};
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::mesh::Mesh;
use crate::figure::draw::palette;
use crate::figure::scene::{Colour, Property, geometry};

/// From far to near.
pub struct Faces(Vec<Face>);

struct Face {
    /// The index of its first corner in the mesh.
    cell: usize,
    corners: Vec<Place>,
    depth: f64,
    colour: Colour,
}

impl Faces {
    pub fn new(surface: &Mesh, view: &View) -> Self {
        let face = |cell: [usize; 4]| {
            let whole = cell.map(|corner| surface.vertex(corner));
            let middle = geometry::between(whole[0], whole[2], 0.5);
            let corners = geometry::clip_polygon(whole.to_vec());
            let colour = palette::terrain(middle[2], view::light(whole));
            Face { cell: cell[0], corners, depth: view.depth(middle), colour }
        };
        let mut faces: Vec<Face> =
            surface.cells().map(face).filter(|face| face.corners.len() >= 3).collect();
        faces.sort_by(|a, b| b.depth.total_cmp(&a.depth));
        Faces(faces)
    }

    /// The cell of each face, in the order of painting.
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|face| face.cell)
    }

    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        let edges = Property::Edges { colour: palette::FACE_EDGE, opacity: 0.45, width: 0.5 };
        canvas.group([Property::Part("faces"), edges], |canvas| {
            for face in &self.0 {
                canvas.polygon(&view.project_all(&face.corners), face.colour, 1.0);
            }
        });
    }
}
