//! One figure of each kind. The test leaves them in `target/tmp/gallery.html`, to be looked at.

use std::collections::BTreeSet;

use docbuild::figure::draw;
use docbuild::figure::prelude::*;
use docbuild::maths::{cos, exp, sin};
use docbuild::number::linspace;
use docbuild::solver::{Bfgs, GradientDescent, Landscape, Newton};

/// Evenly spread between 0 and 1.
pub fn noise(mut state: u64) -> impl Iterator<Item = f64> {
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 11) as f64 / (1_u64 << 53) as f64
    })
}

pub fn figures() -> Vec<Figure> {
    let mut figures = Vec::new();
    for name in ["rosenbrock", "himmelblau"] {
        let Landscape { problem, start, x_range, y_range, .. } = Landscape::named(name);
        let runs = [
            GradientDescent::new().max_steps(80).minimize(&problem, &start),
            Bfgs::new().minimize(&problem, &start),
            Newton::new().minimize(&problem, &start),
        ];
        figures.push(race(name, &problem, x_range, y_range, &runs));
        figures.push(race_3d(name, &problem, x_range, y_range, &runs));
        figures
            .push(panels("", [convergence("Value", &runs), gradient_convergence("Slope", &runs)]));
    }
    let xs = linspace(0.0, 10.0, 200);
    let wave = |shift: f64| xs.iter().map(move |&x| sin(x) * exp(-x / 5.0) + shift);
    let bell = |seed| noise(seed).zip(noise(seed + 9)).map(|(a, b)| a + b).take(2000);
    let turns = linspace(0.0, 4000.0, 100_000);
    let problems = ["Rosenbrock", "Freudenstein and Roth", "Powell badly scaled", "Beale", "Wood"];
    figures.extend([
        figure(r"A long title about $\frac{\kappa-1}{\kappa+1}$ and $\sqrt{x_k^2 + \hat y}$, which a phone has to wrap")
            .x_label("time $t$ (s)")
            .y_label(r"$\|x_k - x^*\|_2$")
            .band(r"$e^{-t/5}\sin t$", &xs, wave(-0.1), wave(0.1))
            .line(r"$e^{-t/5}\sin t$", &xs, wave(0.0))
            .scatter("samples", 0..10, noise(3).take(10))
            .hline("a rather long label for the floor, which goes on past a phone's edge", -0.5)
            .dashed(),
        figure("Bars").y_label("evaluations").bars("BFGS", problems, [40, 10, 203, 17, 106]).bars("CG", problems, [80, 0, 168, 46, 155]),
        panels("Three panels", [
            figure("Histograms").histogram("a", bell(1), 20).histogram("b", bell(2).map(|x| x + 0.7), 20),
            figure("Log and log").log_x().log_y().line("c", [1, 30_000], [1.0, 1e-9]),
            figure("A tangle").line("d", turns.iter().map(|t| t * cos(*t)), turns.iter().map(|t| t * sin(1.01 * t))),
        ]),
        figure("Heat map").heatmap("$f(x, y)$", -3.0..=3.0, -2.0..=2.0, |x, y| sin(x * y)),
        panels("", [
            figure("Matrix").matrix("", [[1, 2, 3], [4, 5, 6]]),
            figure("Saddle").surface("$f$", -2.0..=2.0, -2.0..=2.0, |x, y| x * x - y * y),
        ]),
    ]);
    figures
}

#[test]
fn the_whole_gallery_shares_a_page() {
    let mut page = String::new();
    for (i, figure) in figures().into_iter().enumerate() {
        let drawing = draw(&figure.into_plot(), None, &i.to_string()).unwrap();
        page += &format!("<div>{}{}</div>", drawing.svg, drawing.narrow);
    }
    let body = format!("<body>{page}</body>");
    let document = roxmltree::Document::parse(&body).unwrap();
    let mut ids = BTreeSet::new();
    for id in document.descendants().filter_map(|node| node.attribute("id")) {
        assert!(ids.insert(id), "two elements have the id {id}");
    }
    let script = include_str!("../../assets/surface.js");
    let head = "<!doctype html><meta charset=utf-8><meta name=color-scheme content='light dark'>";
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/gallery.html");
    std::fs::write(path, format!("{head}{body}<script>{script}</script>")).unwrap();
}
