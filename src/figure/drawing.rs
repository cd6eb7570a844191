//! Plot → Scene → SVG, for a wide page, for a phone, and for a file.

use super::draw::{self, Page};
use super::svg::{self, Medium};
use super::{Panel, Plot, points, text};

/// A figure, ready for the page.
#[derive(Clone, Debug)]
pub struct Drawing {
    /// For a page, which has KaTeX's fonts and `figures.js`.
    pub svg: String,
    /// The same figure, laid out for a phone.
    pub narrow: String,
    /// The wide one as a file that needs nothing else. Empty without the feature `outlines`.
    pub file: String,
    pub alt: String,
    /// Whether the page needs `surface.js`.
    pub rotatable: bool,
}

#[cfg(feature = "outlines")]
impl Drawing {
    /// The SVG from which to make a PDF, for the whole width of a page or for half of it.
    pub fn for_paper(plot: &Plot, is_narrow: bool) -> String {
        let mut scene = draw::scene(plot, if is_narrow { Page::NARROW } else { Page::WIDE }, "");
        close_seams(&mut scene.nodes);
        svg::write(&scene, "paper", Medium::Alone(text::outline))
    }
}

/// A PDF's viewer lets the paper show between shapes that only touch. So a run of opaque blocks
/// gets a copy beneath it, in which each is a little larger.
#[cfg(feature = "outlines")]
fn close_seams(nodes: &mut Vec<super::scene::Node>) {
    use super::scene::{Node, Rect};
    let grown = |&Rect { left, top, right, bottom }: &Rect| Rect {
        left: left.min(right) - 0.5,
        right: left.max(right) + 0.5,
        top: top.min(bottom) - 0.5,
        bottom: top.max(bottom) + 0.5,
    };
    let mut run = Vec::new();
    for mut node in std::mem::take(nodes) {
        if let Node::Group { nodes, .. } = &mut node {
            close_seams(nodes);
        }
        if let Node::Blocks { ref rects, colour, opacity: 1.0 } = node {
            nodes.push(Node::Blocks {
                rects: rects.iter().map(grown).collect(),
                colour,
                opacity: 1.0,
            });
            run.push(node);
        } else {
            nodes.append(&mut run);
            nodes.push(node);
        }
    }
    nodes.append(&mut run);
}

/// Draws any plot at all. `id` must be unique on the page; no element takes it as it stands.
///
/// # Errors
/// If a label holds bad TeX, or TeX that cannot be drawn as it is.
pub fn draw(plot: &Plot, alt: Option<&str>, id: &str) -> Result<Drawing, String> {
    // A clone shares its marks' data.
    labels(&mut plot.clone()).into_iter().try_for_each(|label| text::check(label))?;
    let alt = alt.map_or_else(|| draw::describe(plot), str::to_owned);
    let [wide, narrow] = [Page::WIDE, Page::NARROW].map(|page| draw::scene(plot, page, &alt));
    let points = points::json(plot);
    let in_page = |has_points| Medium::Page { figure: id, points: &points, has_points };
    Ok(Drawing {
        svg: svg::write(&wide, &format!("wide-{id}"), in_page(true)),
        narrow: svg::write(&narrow, &format!("narrow-{id}"), in_page(false)),
        #[cfg(feature = "outlines")]
        file: svg::write(&wide, &format!("wide-{id}"), Medium::Alone(text::outline)),
        #[cfg(not(feature = "outlines"))]
        file: String::new(),
        alt,
        rotatable: plot.panels.iter().any(Panel::is_3d),
    })
}

/// The wide and the narrow SVG, for a page that has neither KaTeX's fonts nor a script.
#[cfg(feature = "outlines")]
pub fn draw_alone(plot: &Plot, id: &str) -> [String; 2] {
    let alt = draw::describe(plot);
    [(Page::WIDE, "wide"), (Page::NARROW, "narrow")].map(|(page, name)| {
        svg::write(
            &draw::scene(plot, page, &alt),
            &format!("{name}-{id}"),
            Medium::Alone(text::outline),
        )
    })
}

/// The plot, with a post's TeX macros written into the labels that use them.
///
/// # Errors
/// As [`draw`], for those labels.
pub fn with_macros(plot: &Plot, definitions: &str) -> Result<Plot, String> {
    let mut plot = plot.clone();
    labels(&mut plot).into_iter().try_for_each(|label| text::define_macros(label, definitions))?;
    Ok(plot)
}

fn labels(plot: &mut Plot) -> Vec<&mut String> {
    let mut labels = Vec::new();
    for panel in &mut plot.panels {
        for axis in [&mut panel.x, &mut panel.y, &mut panel.z].into_iter().chain(&mut panel.right) {
            labels.extend(axis.ticks.iter_mut().flatten().map(|(_, text)| text));
            labels.extend(&mut axis.categories);
            labels.push(&mut axis.label);
        }
        labels.extend(panel.series.iter_mut().map(|series| &mut series.label));
        labels.push(&mut panel.title);
    }
    labels.push(&mut plot.title);
    labels
}
