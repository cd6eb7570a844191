//! The marks that compute something: regions, fields, boxes, error bars and colours.

use docbuild::figure::prelude::*;
use docbuild::maths::{hypot, sin};

use crate::gallery::noise;
use crate::{Point, drawn, in_frame, texts};

/// The columns of the last series, then those of its properties.
fn columns(figure: Figure) -> Vec<Vec<f64>> {
    let plot = figure.into_plot();
    let datasets = plot.series().last().unwrap().datasets();
    datasets.iter().flat_map(|data| &data.columns).map(|column| column.to_vec()).collect()
}

/// The rings of each filled path, with its colour.
fn fills(svg: &str) -> Vec<(String, Vec<Vec<Point>>)> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let fill = |node: roxmltree::Node| {
        let rings = node.attribute("d")?.strip_prefix('M')?.strip_suffix('Z')?.split("ZM");
        Some((node.attribute("fill")?.to_owned(), rings.map(crate::points_in).collect()))
    };
    document.descendants().filter(|node| node.has_attribute("opacity")).filter_map(fill).collect()
}

/// In square pixels, less the holes.
fn area(rings: &[Vec<Point>]) -> f64 {
    let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    edges.map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
}

fn share_of_frame(svg: &str, rings: &[Vec<Point>]) -> f64 {
    let [left, top, right, bottom] = crate::frames(svg)[0];
    area(rings) / (right - left) / (bottom - top)
}

#[test]
fn a_regions_edge_is_found_between_its_samples() {
    let disc =
        figure("").resolution(20).region("", -2.0..=2.0, -2.0..=2.0, |x, y| hypot(x, y) < 1.0);
    let columns = columns(disc);
    assert!(columns[0].len() > 30);
    assert!(columns[0].iter().zip(&columns[1]).all(|(x, y)| (hypot(*x, *y) - 1.0).abs() < 1e-6));
}

#[test]
fn a_region_has_holes_and_no_edge_where_its_range_ends() {
    let outside = figure("").region("", -2.0..=2.0, 2.0..=-2.0, |x, y| hypot(x, y) > 1.0);
    let svg = drawn(outside).svg;
    let expected = 1.0 - std::f64::consts::PI / 16.0;
    assert!((share_of_frame(&svg, &fills(&svg)[0].1) - expected).abs() < 0.002);
    let edge = in_frame(&svg).concat();
    assert!(!edge.is_empty());
    assert!(edge.iter().all(|[x, y]| (hypot(x - 0.5, y - 0.5) - 0.25).abs() < 0.002));
}

#[test]
fn a_region_is_as_fine_at_the_low_end_of_a_log_axis() {
    let strip = figure("").region("", 1e-6..=1.0, 0.0..=1.0, |x, _| (1e-5..1e-4).contains(&x));
    let svg = drawn(strip.log_x()).svg;
    assert!((share_of_frame(&svg, &fills(&svg)[0].1) - 1.0 / 6.0).abs() < 0.002);
}

#[test]
fn a_filled_contour_paints_what_lies_above_each_level_and_not_what_has_no_value() {
    let ramp = |x: f64, y: f64| if y > 0.5 { f64::NAN } else { x };
    let contour = || figure("").contour("z", 0.0..=1.0, 0.0..=1.0, ramp);
    for figure in [contour().levels([0.8, 0.5]).filled(), contour().filled().levels([0.5, 0.8])] {
        let svg = drawn(figure).svg;
        let painted = fills(&svg).into_iter();
        let painted =
            painted.map(|(colour, rings)| (colour, (share_of_frame(&svg, &rings) * 100.0).round()));
        let expected = [("#440154", 50.0), ("#21918C", 25.0), ("#FDE725", 10.0)];
        assert_eq!(
            painted.collect::<Vec<_>>(),
            expected.map(|(colour, share)| (colour.to_owned(), share))
        );
    }
}

#[test]
fn an_intricate_region_keeps_its_share_of_the_frame() {
    for waves in [20.0, 150.0] {
        let board = |x: f64, y: f64| sin(waves * x) * sin(waves * y) > 0.0;
        let svg = drawn(figure("").region("", -1.0..=1.0, -1.0..=1.0, board)).svg;
        let rings = fills(&svg).remove(0).1;
        assert!((share_of_frame(&svg, &rings) - 0.5).abs() < 0.03, "{waves}");
    }
}

#[test]
fn contour_labels_are_few_on_a_phone_and_absent_for_a_lone_level() {
    let bowl = || {
        let bare = figure("").x_ticks([(0, "")]).y_ticks([(0, "")]);
        bare.contour("", -1.0..=1.0, -1.0..=1.0, hypot)
    };
    let drawing = drawn(bowl().levels((1..10).map(|k| f64::from(k) / 7.0)));
    let (wide, narrow) = (texts(&drawing.svg).len(), texts(&drawing.narrow).len());
    assert!(wide >= 7 && (2..=4).contains(&narrow), "{wide} and {narrow}");
    assert_eq!(texts(&drawn(bowl().levels([0.5])).svg), [""; 0]);
}

#[test]
fn a_field_is_sampled_evenly_on_the_page_and_points_along_the_axes_scales() {
    let field = || figure("").resolution(2).field("", 1.0..=1e4, 0.0..=4.0, |x, _| (x, 0.0));
    assert_eq!(columns(field())[0][..2], [2500.75, 7500.25]);
    let xs = &columns(field().log_x())[0];
    assert!((xs[0] - 10.0).abs() < 1e-9 && (xs[1] - 1000.0).abs() < 1e-9, "{xs:?}");

    // An arrow's second corner is its tip, and its fifth is at its tail.
    let lengths = |figure: Figure| {
        let arrows = fills(&drawn(figure).svg).remove(0).1;
        [0, 1].map(|k| (arrows[k][1][0] - arrows[k][4][0]).round())
    };
    let ([short, long], [first, second]) = (lengths(field()), lengths(field().log_x()));
    assert!((long / short - 3.0).abs() < 0.05 && long < 300.0, "{short} {long}");
    assert!(first > 0.0 && first == second, "{first} {second}");
}

#[test]
fn boxes_hold_numpys_quartiles_and_tukeys_whiskers() {
    let sample = vec![7.0, 1.0, f64::NAN, 2.0, 30.0, 4.0, 3.0];
    let columns = columns(figure("").boxes("", ["a"], [sample]));
    assert_eq!(columns.concat(), [0.0, 1.0, 2.25, 3.5, 6.25, 7.0, 0.0, 30.0]);
}

#[test]
fn an_error_bar_that_a_log_axis_cannot_hold_runs_to_the_frame_without_a_cap() {
    let bar = figure("").x_range(0, 2).y_range(0.1, 10).log_y().error_bars("", [1], [1], [2]);
    let line = in_frame(&drawn(bar).svg).remove(0);
    let is_near = |point: &&Point, y: f64| (point[1] - y).abs() < 0.005;
    assert_eq!(line.iter().filter(|point| is_near(point, 0.0)).count(), 1);
    assert!(line.iter().filter(|point| is_near(point, 0.7386)).count() >= 3, "{line:?}");
}

#[test]
fn a_polygon_that_stands_on_zero_reaches_the_foot_of_a_log_axis() {
    let tent = figure("").y_range(1, 100).log_y().x_range(0, 2).polygon("", [0, 1, 2], [0, 100, 0]);
    let svg = drawn(tent).svg;
    assert!((share_of_frame(&svg, &fills(&svg)[0].1) - 0.5).abs() < 0.01);
}

#[test]
fn error_bars_stand_on_the_bars_that_have_their_label() {
    let bars =
        figure("").bars("a", ["p"], [2]).bars("b", ["p"], [3]).error_bars("a", [0], [2], [1]);
    let svg = drawn(bars).svg;
    let document = roxmltree::Document::parse(&svg).unwrap();
    let mut lines = document.descendants().filter(|node| node.has_tag_name("polyline"));
    let error = lines.find(|line| line.attribute("stroke") == Some("#1F2328")).unwrap();
    let bar = &crate::first_series(&svg)[0];
    assert!((crate::points_of(error)[0][0] - bar[0][0].midpoint(bar[2][0])).abs() < 0.2);
}

#[test]
fn stairs_hold_each_value_until_the_next_x() {
    let stairs = figure("").x_range(0, 4).y_range(0, 4).stairs("", [0, 1, 3], [1, 3, 2]);
    let corners = in_frame(&drawn(stairs).svg).remove(0);
    let corners: Vec<_> =
        corners.iter().map(|corner| corner.map(|v| (4.0 * v).round() as i32)).collect();
    assert_eq!(corners, [[0, 1], [1, 1], [1, 3], [3, 3], [3, 2]]);
}

#[test]
fn coloured_dots_span_the_bar_even_over_a_contour() {
    let ground = figure("").contour("", 0.0..=1.0, 0.0..=1.0, |x, y| x + y);
    let drawing = drawn(ground.scatter("", [0.2, 0.8], [0.5, 0.5]).colored_by("mass", [100, 900]));
    // Each end of the scale is in the bar, and in a dot.
    assert!(["#440154", "#FDE725"].iter().all(|end| drawing.svg.matches(end).count() > 1));
    assert!(["mass", "900"].iter().all(|text| texts(&drawing.svg).contains(&text.to_string())));
}

#[test]
fn much_data_gives_a_small_file() {
    let many = |seed| noise(seed).take(50_000);
    let rough = |x: f64, y: f64| noise((x * 1e5 + y * 1e9) as u64).nth(2).unwrap();
    for (figure, most) in [
        (figure("").polygon("", many(1), many(2)), 200_000),
        (figure("").error_bars("", many(1), many(2), many(3)), 300_000),
        (figure("").scatter("", many(1), many(2)).colored_by("", many(3)), 200_000),
        (figure("").arrows("", many(1), many(2), many(3), many(4)), 200_000),
        (figure("").resolution(200).field("", 0.0..=1.0, 0.0..=1.0, |x, y| (y, -x)), 200_000),
        (figure("").contour("", 0.0..=1.0, 0.0..=1.0, rough).filled(), 1_000_000),
    ] {
        let drawing = drawn(figure);
        assert!(drawing.file.len() < most, "{} bytes: {}", drawing.file.len(), drawing.alt);
        // A page also lists the points to read out.
        assert!(drawing.svg.len() < drawing.file.len() + 30_000, "{}", drawing.alt);
    }
}

#[test]
fn colours_reach_the_frame_on_log_axes() {
    let heat = |xs, ys| figure("").heatmap("z", xs, ys, |x, y| x + y);
    for figure in [
        heat((1, 1000), (0, 1)).log_x(),
        heat((0, 1), (1, 1000)).log_y(),
        heat((1000, 1), (1000, 1)).log_x().log_y(),
        figure("").matrix("z", [[1, 2], [3, 4]]).x_range(0.1, 1.5).log_x(),
        figure("").contour("z", 1..=1000, 1..=1000, |x, y| x + y).filled().log_x().log_y(),
    ] {
        let svg = drawn(figure).svg;
        let mut shares = fills(&svg).into_iter().map(|(_, rings)| share_of_frame(&svg, &rings));
        // The bands of a contour lie on top of its lowest, and blocks lie side by side.
        let share = if svg.contains("crispEdges") { shares.sum() } else { shares.next().unwrap() };
        assert!((share - 1.0).abs() < 0.01, "{share}");
    }
}

#[test]
fn error_bars_count_the_bars_of_their_own_series() {
    let bars = || figure("").bars("c", ["a", "b", "c"], [3, -2, 5]).bars("t", ["c", "a"], [9, 1]);
    assert_eq!(columns(bars().error_bars("t", 0..2, [9, 1], [1, 1]))[0], [2.0, 0.0]);
    assert_eq!(columns(bars().intervals("t", [1], [1], [0], [2]))[0], [0.0]);
    assert_eq!(columns(bars().error_bars("other", [1], [1], [1]))[0], [1.0]);
}

#[test]
fn a_grid_takes_a_range_of_integers() {
    let flow = |x: f64, y: f64| (y, -x);
    let (count, end) = (3_usize, "2".parse());
    let whole = figure("").field("", -1..=2, 0..=count, flow);
    assert_eq!(
        columns(whole),
        columns(figure("").field("", -1.0..=end.unwrap(), (0.0, 3.0), flow))
    );
}

#[test]
fn marks_have_a_halo_only_on_colours() {
    let halos = |figure: Figure| {
        let marks = figure.arrows("", [0], [0], [1], [1]).polygon("", [0, 1, 1], [0, 0, 1]);
        drawn(marks).svg.matches(r##" stroke="#FFFFFF" "##).count()
    };
    let contour = || figure("").contour("", -2..=2, -2..=2, hypot);
    assert_eq!([halos(contour()), halos(contour().filled())], [0, 2]);
}

#[test]
fn the_lowest_dot_is_lighter_on_a_dark_page() {
    let svg = drawn(figure("").scatter("", [0, 1], [0, 1]).colored_by("z", [0, 1])).svg;
    assert!(svg.contains(r##"[fill="#440154"]{fill:#404385}"##), "{svg}");
}
