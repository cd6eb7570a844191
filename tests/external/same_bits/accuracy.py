"""Compares the results that the probe saved with mpmath, and prints a line for each function.

Usage: python3 accuracy.py FOLDER

A file NAME.f64 or NAME.f32 there holds rows of four doubles: three arguments and a result. A line
gives the file, the rows compared, how many are not correctly rounded, the largest error in ULPs,
and the arguments that have it.
"""

import ctypes
import ctypes.util
import math
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import mpmath as mp  # type: ignore[import-untyped]

mp.mp.prec = 160
TIE_BITS = 5000

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


class Format(NamedTuple):
    digits: int
    least_exponent: int
    overflow_exponent: int


FORMATS = {".f64": Format(53, -1074, 1024), ".f32": Format(24, -149, 128)}


class Function(NamedTuple):
    exact: Callable[..., Any]
    arity: int = 1
    # mpmath has no signed zero and no rules for infinities, so there the C library is the judge.
    c_name: str | None = None


def power(x: Any, y: Any) -> Any:
    """x ** y, without working out a result that is far beyond any format."""
    size = float(y) * math.log2(abs(x))
    if abs(size) < 4000:
        return mp.power(x, y)
    sign = mp.power(mp.sign(x), mp.fmod(y, 2))
    return sign * mp.ldexp(1, 4000 if size > 0 else -4000)


def short_power(x: Any, y: Any) -> Any:
    return power(
        mp.ceil(min(abs(x), 8) * 32768), mp.floor(max(-10, min(y, 10)) * 2) / 2
    )


def growing(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Spares mpmath huge arguments of a function that has left every format, or settled, by ±4000."""
    return lambda x: function(max(-4000, min(x, 4000)))


def remainder(x: Any, y: Any) -> Any:
    with mp.workprec(2200):
        return mp.sign(x) * mp.fmod(abs(x), abs(y))


FUNCTIONS = {
    **{
        name: Function(getattr(mp, name), 1, name)
        for name in [
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "asinh",
            "acosh",
            "atanh",
            "log",
            "log10",
            "log1p",
        ]
    },
    **{
        name: Function(growing(getattr(mp, name)), 1, name)
        for name in ["sinh", "cosh", "tanh", "exp", "expm1"]
    },
    "exp2": Function(lambda x: power(2, x), 1, "exp2"),
    "exp10": Function(lambda x: power(10, x), 1, "exp10"),
    "log2": Function(lambda x: mp.log(x, 2), 1, "log2"),
    "cbrt": Function(lambda x: mp.sign(x) * mp.cbrt(abs(x)), 1, "cbrt"),
    "atan2": Function(mp.atan2, 2, "atan2"),
    "hypot": Function(mp.hypot, 2, "hypot"),
    "pow": Function(power, 2, "pow"),
    "pow.short": Function(short_power, 2),
    "sin_cos.0": Function(mp.sin, 1, "sin"),
    "sin_cos.1": Function(mp.cos, 1, "cos"),
    "sincos": Function(mp.sin, 1, "sin"),
    "__sincos_stret": Function(mp.sin, 1, "sin"),
    "__exp10": Function(lambda x: power(10, x), 1, "exp10"),
    "std.asinh": Function(mp.asinh, 1, "asinh"),
    "std.acosh": Function(mp.acosh, 1, "acosh"),
    "std.atanh": Function(mp.atanh, 1, "atanh"),
    "std.log": Function(
        lambda x, y: mp.log(x, y) if min(x, y) > 0 and y != 1 else mp.nan, 2
    ),
    "std.powi": Function(lambda x, y: x ** max(-20, min(int(y), 20)), 2),
    "std.mul_add": Function(lambda x, y, z: mp.fadd(x * y, z, exact=True), 3, "fma"),
    "std.sqrt": Function(mp.sqrt, 1, "sqrt"),
    "std.rem": Function(remainder, 2, "fmod"),
}


def by_c(name: str, arguments: list[float], form: Format) -> float:
    kind = ctypes.c_double if form.digits == 53 else ctypes.c_float
    function = getattr(LIBM, name if form.digits == 53 else name + "f")
    function.restype = kind
    return float(function(*map(kind, arguments)))


def judge(
    function: Function, arguments: list[float], got: float, form: Format
) -> tuple[bool, float] | None:
    """Whether `got` is correctly rounded, and its error in ULPs. None if nothing defines it."""
    exact = mp.nan
    if all(math.isfinite(x) and x != 0 for x in arguments):
        exact = function.exact(*map(mp.mpf, arguments))
    if isinstance(exact, mp.mpf) and mp.isnormal(exact):
        exponent = max(mp.frexp(exact)[1] - form.digits, form.least_exponent)
        ulps = mp.ldexp(exact, -exponent)
        # This close to a tie, only more digits can say which way it falls.
        if abs(abs(ulps - mp.nint(ulps)) - 0.5) < 1e-20 and mp.mp.prec < TIE_BITS:
            with mp.workprec(TIE_BITS):
                return judge(function, arguments, got, form)
        nearest = abs(int(mp.nint(ulps)))
        overflows = nearest.bit_length() + exponent > form.overflow_exponent
        want = math.copysign(
            math.inf if overflows else math.ldexp(nearest, exponent), ulps
        )
        if math.isfinite(want) and math.isfinite(got):
            return got.hex() == want.hex(), float(abs(mp.ldexp(got, -exponent) - ulps))
    elif function.c_name:
        want = by_c(function.c_name, arguments, form)
    else:
        return None
    return (True, 0.0) if got.hex() == want.hex() else (False, math.inf)


def report(file: Path) -> str:
    function, form = FUNCTIONS[file.stem], FORMATS[file.suffix]
    compared, wrong = 0, 0
    worst: tuple[bool, float, list[float]] = (False, 0.0, [])
    for *arguments, got in struct.iter_unpack("<4d", file.read_bytes()):
        arguments = arguments[: function.arity]
        if verdict := judge(function, arguments, got, form):
            is_right, error = verdict
            compared, wrong = compared + 1, wrong + (not is_right)
            if (not is_right, error) > worst[:2]:
                worst = (not is_right, error, arguments)
    return f"{file.name} {compared} {wrong} {worst[1]:.4f} {worst[2]}"


if __name__ == "__main__":
    for sample in sorted(Path(sys.argv[1]).iterdir()):
        print(report(sample), flush=True)
