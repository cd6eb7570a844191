//! Scene → SVG. This is the only file that calls plotters.
//!
//! plotters writes the shapes. It rounds to whole units, so it draws ten times too large under a
//! `viewBox`. It has no groups, dashes, markers, themes or mixed text, so those are written here:
//! a shape inherits them from a group, or a style sheet finds it by its light colour.
//!
//! Nothing else can write into a document while plotters has it open. So it draws all of a scene's
//! shapes into one document, a line to each, and those lines then fill the slots left for them.

use std::collections::BTreeMap;
use std::fmt::Write;

use plotters::coord::Shift;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{
    Circle, Color, DrawingArea, IntoDrawingArea, PathElement, Polygon, RGBColor, SVGBackend,
};

use super::scene::geometry::is_finite;
use super::scene::{
    Anchor, Colour, Label, Limits, Marker, Node, Outline, Point, Property, Rect, Scene, Stroke,
};
use super::text::plain;
use super::text::svg::{Lettering, Outliner, escape, units};

/// Helvetica comes late, since programs on one Linux machine put different fonts in its place.
const FONTS: &str = "Arial, 'Liberation Sans', Helvetica, sans-serif";
/// Older converters know no plain `href`.
const XLINK: &str = r#" xmlns:xlink="http://www.w3.org/1999/xlink""#;
/// librsvg's time is quadratic in the markers of one line.
const DOTS_PER_LINE: usize = 500;
/// plotters moves a point that is off its page onto the edge, so its page is vast.
const PLOTTERS_PAGE: (u32, u32) = (1 << 24, 1 << 24);

/// Where an SVG will be seen.
#[derive(Clone, Copy)]
pub enum Medium<'a> {
    /// In a page, which has KaTeX's fonts and a script. Of the forms of one `figure`, one has its `points`.
    Page { figure: &'a str, points: &'a str, has_points: bool },
    /// Anywhere, so its maths is drawn as outlines.
    #[cfg_attr(not(feature = "outlines"), expect(dead_code))]
    Alone(Outliner),
}

/// A whole document, which may also be inlined. `id` must be unique on the page.
pub fn write(scene: &Scene, id: &str, medium: Medium) -> String {
    let id = plain_id(id);
    let outliner = if let Medium::Alone(outliner) = medium { Some(outliner) } else { None };
    let mut for_script = String::new();
    if let Medium::Page { figure, points, has_points } = medium {
        for_script = format!(" data-figure=\"{}\"", plain_id(figure));
        if !points.is_empty() {
            for_script += " tabindex=\"0\"";
        }
        if !points.is_empty() && has_points {
            // Single quotes spare JSON's many double ones.
            for_script += &format!(" data-points='{}'", escape(points).replace('\'', "&#39;"));
        }
    }
    let mut plotted = String::new();
    let mut writer = Writer {
        id: &id,
        area: SVGBackend::with_string(&mut plotted, PLOTTERS_PAGE).into_drawing_area(),
        markup: Markup::default(),
        lettering: Lettering::new(&id, outliner),
        is_bold: false,
        markers: Vec::new(),
        dark_colours: BTreeMap::new(),
    };
    writer.nodes(&scene.nodes);
    let body = std::mem::take(&mut writer.markup);
    writer.define_markers();
    let definitions = std::mem::take(&mut writer.markup);
    let style = writer.style_sheet(scene.background);
    let outlines = writer.lettering.definitions();
    drop(writer);

    // The first line opens plotters' own root element.
    let mut shapes = plotted.split_inclusive('\n').skip(1);
    let body = body.filled(&mut shapes);
    let definitions = definitions.filled(&mut shapes);

    let Scene { width, height, .. } = *scene;
    let (right, bottom) = (units(width), units(height));
    let (title, description) = (escape(&scene.title), escape(&scene.description));
    let xlink = if outlines.is_empty() { "" } else { XLINK };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\"{xlink} id=\"{id}\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"0 0 {right} {bottom}\" role=\"img\" \
         aria-labelledby=\"title-{id} alt-{id}\" font-family=\"{FONTS}\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\"{for_script}>\n\
         <title id=\"title-{id}\">{title}</title>\n<desc id=\"alt-{id}\">{description}</desc>\n\
         <style>{style}</style>\n{outlines}{definitions}{body}</svg>\n"
    )
}

/// Text with slots for plotters' shapes.
#[derive(Default)]
struct Markup {
    text: String,
    /// Offsets in the text, in order.
    slots: Vec<usize>,
}

impl Markup {
    fn filled<'a>(&self, shapes: &mut impl Iterator<Item = &'a str>) -> String {
        let mut filled = String::new();
        let mut copied = 0;
        for &slot in &self.slots {
            filled += &self.text[copied..slot];
            filled += shapes.next().expect("plotters writes a line for each shape");
            copied = slot;
        }
        filled + &self.text[copied..]
    }
}

struct Writer<'a> {
    id: &'a str,
    area: DrawingArea<SVGBackend<'a>, Shift>,
    markup: Markup,
    lettering: Lettering<'a>,
    is_bold: bool,
    /// Those in use. A marker's id holds its index here.
    markers: Vec<Marker>,
    /// By attribute and light colour, for those in use.
    dark_colours: BTreeMap<(&'static str, u32), u32>,
}

impl<'a> Writer<'a> {
    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line { points, stroke } => self.line(points, *stroke),
                Node::Polygon { corners, colour, opacity } => {
                    self.polygon(corners, *colour, *opacity)
                }
                Node::Area { rings, colour, opacity } => self.area(rings, *colour, *opacity),
                Node::Blocks { rects, colour, opacity } => self.blocks(rects, *colour, *opacity),
                Node::Dots { points, marker } => self.dots(points, *marker),
                Node::Text { label, at, anchor, colour } => self.text(label, *at, *anchor, *colour),
                Node::Group { properties, nodes } => {
                    let attributes: Vec<String> =
                        properties.iter().map(|property| self.attributes(property)).collect();
                    let was_bold = self.is_bold;
                    self.is_bold |= properties.iter().any(|it| matches!(it, Property::Bold));
                    self.group(&attributes.join(" "), |writer| writer.nodes(nodes));
                    self.is_bold = was_bold;
                }
            }
        }
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        let style = self.paint("stroke", stroke.colour).stroke_width(units(stroke.width) as u32);
        let line = PathElement::new(coordinates(points), style);
        let Some(pattern) = stroke.dash_pattern() else { return self.shape(&line) };
        let [dash, gap] = pattern.map(units);
        self.group(&format!(r#"stroke-dasharray="{dash} {gap}""#), |writer| writer.shape(&line));
    }

    fn polygon(&mut self, corners: &[Point], colour: Colour, opacity: f64) {
        // plotters writes no line for a transparent shape, so it must not get a slot.
        if corners.is_empty() || opacity == 0.0 {
            return;
        }
        let style = self.paint("fill", colour).mix(opacity);
        self.shape(&Polygon::new(coordinates(corners), style));
    }

    /// plotters has no shape with holes.
    fn area(&mut self, rings: &[Vec<Point>], colour: Colour, opacity: f64) {
        if rings.is_empty() {
            return;
        }
        self.paint("fill", colour);
        let ring = |ring: &Vec<Point>| {
            let corners: String =
                coordinates(ring).iter().map(|(x, y)| format!("{x},{y} ")).collect();
            format!("M{corners}Z")
        };
        let (path, light) = (rings.iter().map(ring).collect::<String>(), colour.light);
        self.markup.text +=
            &format!("<path opacity=\"{opacity}\" fill=\"#{light:06X}\" d=\"{path}\"/>\n");
    }

    /// Paper ignores `crispEdges`, so the page's print style closes the seams with a stroke in `color`.
    fn blocks(&mut self, rects: &[Rect], colour: Colour, opacity: f64) {
        let rings = Vec::from_iter(rects.iter().map(|rect| rect.corners().to_vec()));
        let attributes = format!(r##"shape-rendering="crispEdges" color="#{:06X}""##, colour.light);
        self.group(&attributes, |writer| writer.area(&rings, colour, opacity));
    }

    /// Each point is a vertex of a line with no stroke, which takes ten bytes a point. plotters
    /// could only give it a width of 0, and converters draw no markers on such a line.
    fn dots(&mut self, points: &[Point], marker: Marker) {
        let known = self.markers.iter().position(|known| *known == marker);
        let index = known.unwrap_or(self.markers.len());
        if known.is_none() {
            self.markers.push(marker);
        }
        let url = format!("url(#m{index}-{})", self.id);
        let open = format!(
            r##"<polyline fill="none" color="#{:06X}" marker-start="{url}" marker-mid="{url}" marker-end="{url}" points=""##,
            marker.colour.light
        );
        let text = &mut self.markup.text;
        for points in coordinates(points).chunks(DOTS_PER_LINE) {
            let points = match points {
                // A line needs two vertices.
                &[only] => &[only, only],
                _ => points,
            };
            *text += &open;
            points.iter().for_each(|(x, y)| _ = write!(text, "{x},{y} "));
            *text += "\"/>\n";
        }
    }

    fn text(&mut self, label: &Label, at: Point, anchor: Anchor, colour: Colour) {
        self.paint("fill", colour);
        if label.has_rules() {
            self.paint("stroke", colour);
        }
        let share = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
        self.markup.text += &self.lettering.label(label, at, share, colour.light, self.is_bold);
    }

    fn attributes(&mut self, property: &Property) -> String {
        match property {
            Property::Bold => r#"font-weight="bold""#.to_owned(),
            Property::Hidden => r#"display="none""#.to_owned(),
            Property::Opacity(opacity) => format!(r#"opacity="{opacity}""#),
            Property::Translate([x, y]) => {
                format!(r#"transform="translate({} {})""#, units(*x), units(*y))
            }
            Property::QuarterTurn([x, y]) => {
                format!(r#"transform="rotate(-90 {} {})""#, units(*x), units(*y))
            }
            Property::Edges { colour, opacity, width } => {
                self.paint("stroke", *colour);
                let (light, width) = (colour.light, units(*width));
                format!(
                    r##"stroke="#{light:06X}" stroke-opacity="{opacity}" stroke-width="{width}""##
                )
            }
            Property::Series(label) => format!(r#"data-series="{}""#, as_attribute(label)),
            Property::Entry(label) => format!(r#"data-entry="{}""#, as_attribute(label)),
            Property::Frame(rect, limits) => {
                let [x, y, right] = limits.map(|Limits { start, end, log }| {
                    format!("{start:?} {end:?}{}", if log { " log" } else { "" })
                });
                let (width, height) = (rect.width(), rect.height());
                let frame = format!("{:.1} {:.1} {width:.1} {height:.1}", rect.left, rect.top);
                format!(r#"data-frame="{frame}" data-x="{x}" data-y="{y}" data-right="{right}""#)
            }
            Property::Part(name) => format!(r#"data-part="{name}""#),
            Property::Numbers(name, values) => {
                let short =
                    |value: &f64| ((value.clamp(-1e9, 1e9) * 1e3).round() / 1e3).to_string();
                let values: Vec<String> = values.iter().map(short).collect();
                format!(r#"data-{name}="{}""#, values.join(" "))
            }
            Property::AxisLabel { axis, along, gap, half_size: [across, up] } => {
                format!(r#"data-tag="{axis} {along:.4} {gap:.1} {across:.1} {up:.1}""#)
            }
        }
    }

    fn group(&mut self, attributes: &str, write: impl FnOnce(&mut Self)) {
        self.markup.text += &format!("<g {attributes}>\n");
        write(self);
        self.markup.text += "</g>\n";
    }

    /// Has plotters draw a shape, and leaves a slot for it.
    fn shape<E>(&mut self, shape: &E)
    where
        E: Drawable<SVGBackend<'a>>,
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.area.draw(shape).expect("writing to a string cannot fail");
        self.markup.slots.push(self.markup.text.len());
    }

    /// Notes the colour for the dark theme, and gives its light form.
    fn paint(&mut self, attribute: &'static str, colour: Colour) -> RGBColor {
        if colour.dark != colour.light {
            self.dark_colours.insert((attribute, colour.light), colour.dark);
        }
        let [_, red, green, blue] = colour.light.to_be_bytes();
        RGBColor(red, green, blue)
    }

    fn define_markers(&mut self) {
        for (index, marker) in std::mem::take(&mut self.markers).into_iter().enumerate() {
            let Marker { symbol, colour, radius } = marker;
            // plotters has no negative coordinates, so the point is two radii from the origin.
            let middle = units(2.0 * radius);
            // CairoSVG shrinks a marker that has no size and view box to three units.
            let side = 2 * middle;
            self.markup.text += &format!(
                "<marker id=\"m{index}-{}\" markerUnits=\"userSpaceOnUse\" refX=\"{middle}\" \
                 refY=\"{middle}\" markerWidth=\"{side}\" markerHeight=\"{side}\" \
                 viewBox=\"0 0 {side} {side}\" overflow=\"visible\">\n",
                self.id
            );
            match symbol.outline() {
                Outline::Disc => {
                    let style = self.paint("fill", colour).filled();
                    self.shape(&Circle::new((middle, middle), units(radius), style));
                }
                Outline::Ring { radius: radii, width } => {
                    let style = self.paint("stroke", colour).stroke_width(units(width) as u32);
                    self.shape(&Circle::new((middle, middle), units(radii * radius), style));
                }
                Outline::Polygon(corners) => {
                    let pixels = |corner: &Point| corner.map(|radii| (radii + 2.0) * radius);
                    self.polygon(&corners.iter().map(pixels).collect::<Vec<_>>(), colour, 1.0);
                }
            }
            self.markup.text += "</marker>\n";
        }
    }

    /// Every rule starts from the root's id, since an inlined style sheet applies to the whole page.
    fn style_sheet(&self, background: Colour) -> String {
        let (id, Colour { light, dark }) = (self.id, background);
        let rule = |(&(attribute, light), dark): (&(&str, u32), &u32)| {
            format!("#{id} [{attribute}=\"#{light:06X}\"]{{{attribute}:#{dark:06X}}}")
        };
        let rules: String = self.dark_colours.iter().map(rule).collect();
        format!(
            "#{id}:root{{background:#{light:06X}}}@media screen and (prefers-color-scheme:dark)\
             {{#{id}:root{{background:#{dark:06X}}}{rules}}}"
        )
    }
}

fn as_attribute(label: &str) -> String {
    escape(&plain(label)).replace('"', "&quot;")
}

fn coordinates(points: &[Point]) -> Vec<(i32, i32)> {
    points.iter().filter(|point| is_finite(point)).map(|&[x, y]| (units(x), units(y))).collect()
}

/// The id goes into CSS selectors and URLs, so all but the plainest characters are spelt in hex.
fn plain_id(id: &str) -> String {
    let spell = |c: char| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' => c.to_string(),
        _ => format!("_{:x}_", u32::from(c)),
    };
    id.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::figure::scene::Symbol;

    #[test]
    fn each_shape_fills_its_own_slot() {
        let colour = Colour { light: 0, dark: 0 };
        let corners = vec![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
        let polygon = |opacity| Node::Polygon { corners: corners.clone(), colour, opacity };
        let marker = Marker { symbol: Symbol::Circle, colour, radius: 1.0 };
        let nodes = vec![
            polygon(0.0),
            Node::Blocks { rects: Vec::new(), colour, opacity: 1.0 },
            Node::Dots { points: corners.clone(), marker },
            Node::Group { properties: vec![Property::Bold], nodes: vec![polygon(0.5)] },
        ];
        let (title, description) = (String::new(), String::new());
        let scene =
            Scene { width: 1.0, height: 1.0, title, description, background: colour, nodes };
        let svg = write(&scene, "a", Medium::Page { figure: "a", points: "", has_points: true });
        let document = roxmltree::Document::parse(&svg).unwrap();
        let shapes = document.descendants().filter(|node| node.has_attribute("opacity"));
        let nesting: Vec<_> = shapes
            .map(|shape| [shape.parent().unwrap(), shape].map(|node| node.tag_name().name()))
            .collect();
        assert_eq!(nesting, [["marker", "circle"], ["g", "polygon"]]);
    }
}
