"""The project's own chapters: an edit of a cell, and one chapter in Python for the peers."""

import re
from pathlib import Path

import tools
from measure import require
from project import serial
from rosenbrock import fence, paragraphs

BFGS = "bfgs-against-gradient-descent-on-rosenbrock"
TITLES = {
    BFGS: "BFGS",
    "gradient-methods": "gradient methods",
    "choosing-a-direction": "choosing a direction",
    "newton-and-stochastic-gradients": "Newton",
}

PYTHON_TABLE = """#| label: tbl-finish
#| tbl-cap: How BFGS finishes.
from IPython.display import Markdown

descent, quasi = list(gradient_descent()), list(bfgs())
errors = [error(p) for p in quasi]
last = range(len(quasi) - 6, len(quasi) - 1)
rows = [f"| {k} | {errors[k]:.1e} | {errors[k] / errors[k - 1]:.4f} |" for k in last]
Markdown("\\n".join(["| steps | error | factor |", "|-|-|-|", *rows]))"""
PYTHON_PATHS = """#| label: fig-paths
#| fig-cap: The two paths.
import matplotlib.pyplot as plt
import numpy as np

xs = np.linspace(-1.5, 1.5, 601)
for color, level in [("C2", 1.0), ("C3", 5.0), ("C4", 24.2)]:
    with np.errstate(invalid="ignore"):
        offset = np.sqrt(level - (1 - xs) ** 2) / 10
    plt.plot(xs, xs**2 - offset, "--", color=color, label=f"$f = {level}$")
    plt.plot(xs, xs**2 + offset, "--", color=color)
plt.plot(xs, xs**2, ":", label="valley floor, $y = x^2$")
plt.plot(*np.transpose(descent), label="gradient descent")
plt.plot(*np.transpose(quasi), "o-", label="BFGS")
plt.gca().set(title="Two ways through the valley", xlabel="$x$", ylabel="$y$", ylim=(-0.5, 2))
plt.legend(loc="lower right")
plt.show()"""
PYTHON_ERRORS = """#| label: fig-errors
#| fig-cap: The error of each run.
plt.loglog(range(1, len(descent) + 1), [error(p) for p in descent], label="gradient descent")
plt.loglog(range(1, len(quasi) + 1), errors, "o-", label="BFGS")
plt.axhline(1e-9, linestyle=":", label="error $= 10^{-9}$")
plt.gca().set(title="Distance from the minimum", xlabel="step + 1", ylabel="error")
plt.legend(loc="lower left")
plt.show()"""


def output(n: int) -> str:
    """It stands nowhere in the source, so a page that holds it shows that the code ran."""
    return f"Edit {n + 1_000_000} is in."


def edit_cell(post: Path) -> str:
    """Makes the middle one of the plain cells print something new, and returns that.

    Each edit adds a line. One that moved no other code would flatter an incremental compiler.
    """
    text = post.read_text(encoding="utf-8")
    cells = list(re.finditer(r"^```rust\n(?!//\|)", text, re.MULTILINE))
    require(bool(cells), f"{post.name} has no plain cell")
    at, n = cells[len(cells) // 2].end(), serial()
    line = f'println!("Edit {{}} is in.", {n} + 1_000_000);\n'
    post.write_text(text[:at] + line + text[at:], encoding="utf-8")
    return output(n)


def python_cells(n: int) -> list[str]:
    """The BFGS chapter's twin, which computes its numbers, then its table and its two figures."""
    twin = (tools.ROOT / f"refs/{BFGS}.py").read_text(encoding="utf-8")
    computing = f'print(f"Edit {{{n} + 1_000_000}} is in.")\n{twin}'
    return [computing, PYTHON_TABLE, PYTHON_PATHS, PYTHON_ERRORS]


def for_quarto(n: int) -> str:
    """The BFGS chapter's prose and formulas. Quarto is spared its tests and its inline values."""
    text = (tools.ROOT / f"posts/{BFGS}.md").read_text(encoding="utf-8")
    prose = re.sub(r"\A---\n.*?\n---\n|^```.*?^```\n", "", text, flags=re.DOTALL | re.MULTILINE)
    prose = re.sub(r"`\{rust[^`]*`", "1", prose)
    cells = (fence("{python}", cell) for cell in python_cells(n))
    return paragraphs("---\ntitle: BFGS\njupyter: python3\nfig-format: svg\n---", prose, *cells)
