//! Collects the nodes of a scene, from back to front.

use crate::figure::scene::{Anchor, Colour, Marker, Node, Point, Property, Rect, Stroke};
use crate::figure::text::Label;

/// In pixels, on each side.
const HALO: f64 = 1.0;
const HALO_OPACITY: f64 = 0.8;

#[derive(Default)]
pub struct Canvas {
    nodes: Vec<Node>,
}

impl Canvas {
    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.nodes.push(Node::Line { points: points.to_vec(), stroke });
    }

    pub fn outline(&mut self, rect: Rect, stroke: Stroke) {
        let [a, b, c, d] = rect.corners();
        self.line(&[a, b, c, d, a], stroke);
    }

    pub fn polygon(&mut self, corners: &[Point], colour: Colour, opacity: f64) {
        if corners.len() >= 3 {
            self.nodes.push(Node::Polygon { corners: corners.to_vec(), colour, opacity });
        }
    }

    /// Fills closed rings. One that runs the other way round inside another is a hole.
    pub fn area(&mut self, mut rings: Vec<Vec<Point>>, colour: Colour, opacity: f64) {
        rings.retain(|ring| ring.len() >= 3);
        if !rings.is_empty() {
            self.nodes.push(Node::Area { rings, colour, opacity });
        }
    }

    /// Fills rectangles that meet without a seam.
    pub fn blocks(&mut self, rects: Vec<Rect>, colour: Colour, opacity: f64) {
        self.nodes.push(Node::Blocks { rects, colour, opacity });
    }

    pub fn dots(&mut self, points: &[Point], marker: Marker) {
        if !points.is_empty() {
            self.nodes.push(Node::Dots { points: points.to_vec(), marker });
        }
    }

    /// Sets one line of text, centred on the height of the point.
    pub fn text(&mut self, label: &Label, [x, y]: Point, anchor: Anchor, colour: Colour) {
        if !label.is_empty() {
            let at = [x, y + 0.35 * label.size];
            self.nodes.push(Node::Text { label: label.clone(), at, anchor, colour });
        }
    }

    /// Sets centred lines downwards from `top`, and gives the y below them.
    pub fn paragraph(&mut self, lines: &[Label], [x, mut top]: Point, colour: Colour) -> f64 {
        for line in lines {
            self.text(line, [x, top + line.height() / 2.0], Anchor::Middle, colour);
            top += line.height();
        }
        top
    }

    pub fn group(&mut self, properties: impl Into<Vec<Property>>, draw: impl FnOnce(&mut Self)) {
        let mut inside = Canvas::default();
        draw(&mut inside);
        self.nodes.push(Node::Group { properties: properties.into(), nodes: inside.nodes });
    }

    /// Draws lines, dots and opaque areas with a rim of this colour behind them.
    pub fn with_halo(&mut self, colour: Colour, draw: impl FnOnce(&mut Self)) {
        let mut inside = Canvas::default();
        draw(&mut inside);
        self.group([Property::Opacity(HALO_OPACITY)], |halo| {
            inside.nodes.iter().for_each(|node| halo.halo_of(node, colour));
        });
        self.nodes.extend(inside.nodes);
    }

    fn halo_of(&mut self, node: &Node, colour: Colour) {
        match node {
            Node::Line { points, stroke } => {
                self.line(points, Stroke::new(colour, stroke.width + 2.0 * HALO));
            }
            Node::Dots { points, marker } => {
                self.dots(points, Marker { colour, radius: marker.radius + HALO, ..*marker });
            }
            Node::Area { rings, opacity: 1.0, .. } => {
                let edges = Property::Edges { colour, opacity: 1.0, width: 2.0 * HALO };
                self.group([edges], |canvas| canvas.area(rings.clone(), colour, 1.0));
            }
            _ => {}
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }
}
