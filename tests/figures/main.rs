//! Figures, from the calls that a cell makes to the SVG and CSV that a reader gets.
#![cfg(feature = "draw")]

mod any_floats;
mod areas;
mod axes;
mod bad_input;
mod formulas;
mod gallery;
mod large;
mod legends;
mod marks;
mod points;
mod shapes;
mod text;

use docbuild::figure::{Drawing, Figure, draw};

type Point = [f64; 2];

fn drawn(figure: Figure) -> Drawing {
    draw(&figure.into_plot(), None, "test").unwrap()
}

fn points_of(shape: roxmltree::Node) -> Vec<Point> {
    let is_blocks = shape.parent().is_some_and(|group| group.has_attribute("shape-rendering"));
    let list = shape.attribute(if is_blocks { "d" } else { "points" });
    points_in(&list.unwrap_or_default().replace(['M', 'Z'], ""))
}

fn points_in(list: &str) -> Vec<Point> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap();
        [x, y].map(|units| units.parse::<f64>().unwrap() / 10.0)
    };
    list.split_whitespace().map(point).collect()
}

/// The vertices, in pixels, of each shape in the first colour of the palette.
fn first_series(svg: &str) -> Vec<Vec<Point>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let is_first = |node: &roxmltree::Node| node.attributes().any(|a| a.value() == "#0072B2");
    document.descendants().filter(is_first).map(points_of).filter(|p| !p.is_empty()).collect()
}

/// The left, top, right and bottom of each frame and colour bar.
fn frames(svg: &str) -> Vec<[f64; 4]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let lines = document.descendants().filter(|node| node.attribute("stroke") == Some("#7D8590"));
    let border = |corners: Vec<Point>| match corners[..] {
        [[left, top], _, [right, bottom], _, _] => Some([left, top, right, bottom]),
        _ => None,
    };
    lines.map(points_of).filter_map(border).collect()
}

/// As [`first_series`], but from 0 to 1 across the frame, with y upwards.
fn in_frame(svg: &str) -> Vec<Vec<Point>> {
    let [left, top, right, bottom] = frames(svg)[0];
    let share = |[x, y]: Point| [(x - left) / (right - left), (bottom - y) / (bottom - top)];
    first_series(svg).into_iter().map(|shape| shape.into_iter().map(share).collect()).collect()
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let content = |text: roxmltree::Node| {
        text.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
    };
    document.descendants().filter(|node| node.has_tag_name("text")).map(content).collect()
}

/// Where this plain text stands, in pixels.
fn text_at(svg: &str, text: &str) -> Point {
    let document = roxmltree::Document::parse(svg).unwrap();
    let mut all = document.descendants().filter(|node| node.has_tag_name("text"));
    let node = all.find(|node| node.text() == Some(text)).expect(text);
    ["x", "y"].map(|name| node.attribute(name).unwrap().parse::<f64>().unwrap() / 10.0)
}
