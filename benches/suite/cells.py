"""`cells`: floating-point loops in a cell, and the same text under `cargo run --release`."""

import math
import re
from pathlib import Path

from measure import Failure, medians, require, run
from project import Project, words, write
from report import duration, factor, progress, table
from rosenbrock import fence

ROUNDS = 7
HELPER = """let at = |i: usize| a * xs[i] * xs[i];
let all = || (0..xs.len()).map(|i| at(i));
ys[0] += all().sum::<f64>() / all().fold(1.0, |most, y| if y > most { y } else { most });"""
SORT = """for (y, x) in ys.iter_mut().zip(xs) { *y = (1e6 * a * x).fract(); }
ys.sort_by(|a, b| a.partial_cmp(b).unwrap());"""
# Name: the most that it may cost, the passes over the vectors, and one pass.
ROWS = {
    "axpy": (1.1, 100_000, "for (y, x) in ys.iter_mut().zip(xs) { *y += a * x; }"),
    "stencil": (
        1.1,
        50_000,
        "for i in 1..xs.len() - 1 { ys[i] += a * (xs[i - 1] - 2.0 * xs[i] + xs[i + 1]); }",
    ),
    "helper": (1.1, 50_000, HELPER),
    "sort": (1.1, 5000, SORT),
    "powf": (2.0, 2000, "for (y, x) in ys.iter_mut().zip(xs) { *y += x.powf(a); }"),
    "sin": (2.0, 2000, "for (y, x) in ys.iter_mut().zip(xs) { *y += (a * x).sin(); }"),
}


def program(passes: int, one_pass: str) -> str:
    return f"""use std::hint::black_box;
let inputs: Vec<f64> = (1..=2000).map(|n| f64::from(n * n) * 1e-6).collect();
let mut outputs = vec![0.0_f64; inputs.len()];
let start = std::time::Instant::now();
for _ in 0..{passes} {{
    let (a, xs, ys) = black_box((1.7_f64, &inputs[..], &mut outputs[..]));
    {one_pass}
}}
println!("took {{}} for {{}};", start.elapsed().as_secs_f64(), outputs.iter().sum::<f64>());"""


def compare(folder: Path, code: str) -> list[float]:
    project = Project(folder / "post", {"loop": fence("rust", f"//| record: false\n{code}")})
    manifest = '[package]\nname = "plain"\nedition = "2024"\n\n[workspace]\n'
    main = f"fn main() {{\n{code}\n}}\n"
    package = write(folder / "package", {"Cargo.toml": manifest, "src/main.rs": main})
    sums = []

    def seconds_in(printed: str) -> float:
        result = re.search(r"took ([\d.]+) for (-?[\d.]+);", printed)
        if not result:
            raise Failure(f"the loop printed no time:\n{printed[-1000:]}")
        sums.append(float(result[2]))
        return float(result[1])

    def in_cell() -> float:
        # A post that reads the clock runs again in every build.
        project.docbuild("build")
        return seconds_in(words(project.page("loop").read_text(encoding="utf-8")))

    def under_cargo() -> float:
        return seconds_in(run(["cargo", "run", "--release", "--quiet"], package).printed)

    times = medians(ROUNDS, in_cell, under_cargo)
    require(math.isclose(min(sums), max(sums)), f"the loops disagree: {sums}")
    return times


def measure(scratch: Path, names: list[str]) -> None:
    rows = []
    for name in names:
        progress(f"cells: {name}")
        limit, passes, one_pass = ROWS[name]
        cell, cargo = compare(scratch / name, program(passes, one_pass))
        verdict = f"{limit:g}×, {'met' if cell / cargo <= limit else 'missed'}"
        rows.append([name, duration(cargo), duration(cell), factor(cell / cargo), verdict])
    note = f"Medians of {ROUNDS}, by the loop's own clock, over vectors of 2,000 numbers."
    headers = ["loop", "`cargo run --release`", "in a cell", "cost", "limit"]
    table("Loops in cells", note, headers, rows)
