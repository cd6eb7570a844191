//! The moves of the simplex, and the test of whether it has arrived.

use super::quadratic::{self, Leap};
use super::vertex::{Vertex, between};
use crate::solver::driver::Limits;
use crate::solver::problem::Evaluator;
use crate::solver::problem::bounds::range;
use crate::solver::vector::{add_scaled, distance, scale};
use crate::solver::{Point, Stop};

/// A simplex has collapsed once it spans this part of each variable's size.
const COLLAPSED: f64 = 1e-8;

/// Values of f that differ by this part of themselves cannot be ranked.
const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// How much larger than a collapsed simplex the fresh one is that checks it.
const RESTART: f64 = 30.0;

/// The iterations, for each vertex, after which a simplex that has not collapsed is built anew.
const LIFETIME: usize = 100;

/// Whether a new simplex leaves out the variables that are best left on their bounds.
#[derive(Clone, Copy, PartialEq)]
enum Span {
    All,
    Face,
}

pub struct Simplex {
    /// Best first. Before the first step there is only the start.
    vertices: Vec<Vertex>,
    /// The variables that the simplex spans. The others stay on a bound.
    free: Vec<usize>,
    /// Whether the last move led to a new best vertex on a bound.
    has_met_bound: bool,
    /// The size of each variable at the start, half of which the first simplex moves it by.
    sizes: Vec<f64>,
    /// The iterations since it was last built, and the place and the edges that it was built with.
    age: usize,
    origin: Vec<f64>,
    edges: Vec<f64>,
    /// Where the simplex last collapsed.
    collapse: Option<Vertex>,
    /// The iterations until the next quadratic is tried, and those between tries.
    wait: usize,
    patience: usize,
    /// Whether the last one succeeded.
    is_smooth: bool,
    limits: Limits,
}

impl Simplex {
    pub fn new(evaluator: &Evaluator, start: &Point, limits: Limits) -> Self {
        let width = |j| range(evaluator.bounds(), j).1 - range(evaluator.bounds(), j).0;
        let size = |(j, &x): (usize, &f64)| if x == 0.0 { 1.0 } else { x.abs() }.min(width(j));
        Self {
            vertices: vec![Vertex { x: start.x.clone(), f: start.f }],
            free: Vec::new(),
            has_met_bound: false,
            sizes: start.x.iter().enumerate().map(size).collect(),
            age: 0,
            origin: Vec::new(),
            edges: Vec::new(),
            collapse: None,
            wait: 2 * (start.x.len() + 1),
            patience: start.x.len() + 1,
            is_smooth: false,
            limits,
        }
    }

    /// Moves the simplex until a vertex is below `f`.
    pub fn improve(&mut self, evaluator: &mut Evaluator, f: f64) -> Result<&Vertex, Stop> {
        if self.edges.is_empty() {
            self.rebuild(evaluator, self.sizes.iter().map(|size| 0.5 * size).collect(), Span::All);
        }
        // Far more than a collapse and its check take; it only rules out a hang.
        for _ in 0..10_000 * self.vertices.len() {
            if self.vertices[0].f < f {
                return Ok(&self.vertices[0]);
            }
            match self.collapsed() {
                Some(stop) => self.restart(evaluator, stop)?,
                None if self.has_met_bound => self.flatten(evaluator),
                None if self.age >= LIFETIME * self.vertices.len() => self.renew(evaluator),
                None if self.wait == 0 => self.leap(evaluator),
                None => self.replace_worst(evaluator),
            }
        }
        Err(Stop::LineSearchFailed)
    }

    /// The least change in variable `j` that matters.
    fn resolution(&self, j: usize) -> f64 {
        let (size, zero) = (self.vertices[0].x[j].abs(), 0.1 * COLLAPSED * self.sizes[j]);
        // A variable that tends to zero has no digits to settle.
        if size <= 10.0 * zero { zero } else { COLLAPSED * size }
    }

    fn collapsed(&self) -> Option<Stop> {
        self.closeness(&self.vertices[1..], 1.0)
    }

    /// The tolerance, times `slack`, within which all of `others` are of the best vertex.
    fn closeness(&self, others: &[Vertex], slack: f64) -> Option<Stop> {
        let best = &self.vertices[0];
        let Limits { step_tol, f_tol, .. } = self.limits;
        let digits = if step_tol.is_some() || f_tol.is_some() { 1e-7 * slack } else { slack };
        let is_near = |other: &Vertex| {
            step_tol.is_some_and(|tol| distance(&other.x, &best.x) <= slack * tol)
                || (0..best.x.len())
                    .all(|j| (other.x[j] - best.x[j]).abs() <= digits * self.resolution(j))
        };
        let is_tied = |other: &Vertex| other.f - best.f <= slack * ROUNDING * best.f.abs();
        if others.iter().all(is_near) || others.iter().all(is_tied) {
            return Some(Stop::SmallStep);
        }
        let is_level = |tol| others.iter().all(|other| other.f - best.f <= slack * tol);
        f_tol.is_some_and(is_level).then_some(Stop::SmallChange)
    }

    /// A simplex can flatten and collapse where there is no minimum (McKinnon, 1998), above all
    /// against a bound or a kink. So the run ends only when a fresh one returns to the same place.
    fn restart(&mut self, evaluator: &mut Evaluator, stop: Stop) -> Result<(), Stop> {
        let best = self.vertices[0].clone();
        let last = self.collapse.replace(best.clone());
        let edge = |j: usize| {
            let edge = RESTART * self.width(j);
            edge.min(self.sizes[j].max(best.x[j].abs()))
        };
        let edges: Vec<f64> = (0..best.x.len()).map(edge).collect();
        if last.is_some_and(|last| self.closeness(&[last], 5.0).is_some()) {
            let is_walled = !self.free.is_empty()
                && self.vertices[1..].iter().all(|vertex| vertex.f == f64::INFINITY);
            return Err(if is_walled { Stop::NotANumber } else { stop });
        }
        self.rebuild(evaluator, edges, Span::All);
        Ok(())
    }

    /// How far the simplex reaches from its best vertex along variable `j`.
    fn width(&self, j: usize) -> f64 {
        let widths = self.vertices.iter().map(|vertex| (vertex.x[j] - self.vertices[0].x[j]).abs());
        widths.fold(self.resolution(j), f64::max)
    }

    /// A simplex that is squashed against a bound crawls. One with fewer vertices, within the
    /// bound's face, does not.
    fn flatten(&mut self, evaluator: &mut Evaluator) {
        let edge = |j| {
            if self.free.contains(&j) { self.width(j) } else { 0.01 * self.edges[j] }
                .max(self.resolution(j))
        };
        self.rebuild(evaluator, (0..self.sizes.len()).map(edge).collect(), Span::Face);
    }

    /// Along a kink a simplex can grow so thin that it crawls without ever collapsing.
    fn renew(&mut self, evaluator: &mut Evaluator) {
        let drift = |j: usize| (self.vertices[0].x[j] - self.origin[j]).abs();
        let edges = (0..self.sizes.len()).map(|j| self.width(j).max(0.1 * drift(j))).collect();
        self.rebuild(evaluator, edges, Span::Face);
    }

    /// Keeps the best vertex, and adds one along each variable.
    fn rebuild(&mut self, evaluator: &mut Evaluator, edges: Vec<f64>, span: Span) {
        self.vertices.truncate(1);
        self.free.clear();
        let base = self.vertices[0].clone();
        for j in 0..edges.len() {
            let (mut x, (low, high)) = (base.x.clone(), range(evaluator.bounds(), j));
            if low == high {
                continue;
            }
            x[j] += if high - x[j] >= edges[j].min(x[j] - low) { edges[j] } else { -edges[j] };
            let vertex = Vertex::at(evaluator, x);
            if span == Span::Face && (base.x[j] == low || base.x[j] == high) && vertex.f >= base.f {
                continue;
            }
            self.free.push(j);
            self.vertices.insert(self.rank(&vertex), vertex);
        }
        (self.edges, self.has_met_bound) = (edges, false);
        (self.origin, self.age) = (base.x, 0);
    }

    /// Tries the minimum of a quadratic. Each failure lengthens the wait for the next try, so kinks
    /// and noise cost few of them.
    fn leap(&mut self, evaluator: &mut Evaluator) {
        let n = self.free.len();
        if !self.is_smooth && !quadratic::is_plausible(evaluator, &self.vertices) {
            self.patience += n + 1;
            self.wait = self.patience;
            return;
        }
        let Leap { lowest, edges } = quadratic::leap(evaluator, &self.vertices);
        let is_lower = lowest.f < self.vertices[0].f;
        self.has_met_bound = is_lower && self.is_on_bound(evaluator, &lowest);
        self.is_smooth = edges.is_some();
        if !self.is_smooth {
            self.patience += 1 + n * n / 2;
            self.wait = self.patience;
        }
        let Some(edges) = edges.filter(|_| !self.has_met_bound) else {
            if is_lower {
                self.vertices.pop();
                self.vertices.insert(0, lowest);
            }
            return;
        };
        (self.patience, self.age) = (self.patience / 2, 0);
        self.origin.clone_from(&lowest.x);
        self.vertices = vec![lowest];
        for edge in edges {
            let [mut ahead, behind] = [1.0, -1.0].map(|side| {
                let mut x = self.origin.clone();
                add_scaled(&mut x, side, &edge);
                x
            });
            let is_outside = evaluator.bounds().is_some_and(|bounds| bounds.clamp(&mut ahead));
            let vertex = Vertex::at(evaluator, if is_outside { behind } else { ahead });
            self.vertices.insert(self.rank(&vertex), vertex);
        }
    }

    fn is_on_bound(&self, evaluator: &Evaluator, vertex: &Vertex) -> bool {
        let Some(bounds) = evaluator.bounds() else { return false };
        self.free.iter().any(|&j| bounds.blocks(j, vertex.x[j], 0.0))
    }

    /// Where a new vertex belongs: after those that are as good.
    fn rank(&self, vertex: &Vertex) -> usize {
        self.vertices.partition_point(|other| other.f <= vertex.f)
    }

    /// One iteration: reflects the worst vertex through the centre of the others, and then
    /// expands, contracts or shrinks.
    fn replace_worst(&mut self, evaluator: &mut Evaluator) {
        (self.age, self.wait) = (self.age + 1, self.wait - 1);
        let n = self.free.len();
        let share = 1.0 / n.max(2) as f64;
        let (expansion, contraction, shrinkage) =
            (1.0 + 2.0 * share, 0.75 - 0.5 * share, 1.0 - share);
        let (best, worst) = (&self.vertices[0], &self.vertices[n]);
        let mut centre = vec![0.0; best.x.len()];
        // Summing offsets keeps exact a coordinate that all the vertices share.
        for vertex in &self.vertices[1..n] {
            centre
                .iter_mut()
                .zip(&vertex.x)
                .zip(&best.x)
                .for_each(|((sum, x), best)| *sum += x - best);
        }
        scale(&mut centre, 1.0 / n as f64);
        add_scaled(&mut centre, 1.0, &best.x);
        let mut beyond = |t: f64| Vertex::at(evaluator, between(&centre, &worst.x, -t));

        let reflected = beyond(1.0);
        let replacement = if reflected.f < best.f {
            let expanded = beyond(expansion);
            Some(if expanded.f < reflected.f { expanded } else { reflected })
        } else if reflected.f < self.vertices[n - 1].f {
            Some(reflected)
        } else if reflected.f < worst.f {
            Some(beyond(contraction)).filter(|outside| outside.f <= reflected.f)
        } else {
            Some(beyond(-contraction)).filter(|inside| inside.f < worst.f)
        };

        if let Some(vertex) = replacement {
            self.has_met_bound = vertex.f < best.f && self.is_on_bound(evaluator, &vertex);
            self.vertices.pop();
            return self.vertices.insert(self.rank(&vertex), vertex);
        }
        let anchor = best.x.clone();
        for old in self.vertices.split_off(1) {
            let vertex = Vertex::at(evaluator, between(&anchor, &old.x, shrinkage));
            self.vertices.insert(self.rank(&vertex), vertex);
        }
    }
}
