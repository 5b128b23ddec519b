#!/usr/bin/env python3
"""Writes the headers of constants that libm uses. Run it in this folder; it needs mpmath."""

import itertools

import mpmath
from mpmath import mpf

mpmath.mp.prec = 17000
TWO_OVER_PI = 2 / mpmath.pi
mpmath.mp.prec = 400


def rounded(value, bits):
    with mpmath.workprec(bits):
        return +mpf(value)


def literal(value, bits=53):
    """The nearest number of that precision, in hexadecimal."""
    if value == 0:
        return "0"
    fraction, exponent = mpmath.frexp(abs(rounded(value, bits)))
    digits = f"{int(fraction * 2**117):x}"[1:].rstrip("0")
    return f"{'-' * (value < 0)}0x1{'.' * bool(digits)}{digits}p{exponent - 1}"


def split(value, bits):
    high = rounded(value, bits)
    return high, value - high


def on_grid(value, places):
    return mpmath.nint(value * 2**places) / 2**places


def rows(items, per_row):
    return "".join("    " + ", ".join(items[i : i + per_row]) + ",\n" for i in range(0, len(items), per_row))


def write(path, summary, body):
    with open(path, "w") as file:
        file.write(f"// {summary}\n// Written by generate_tables.py, with mpmath.\n\n{body.strip()}\n")


def constants():
    scalars = {
        "HALF_PI": mpmath.pi / 2,
        "LN_2": mpmath.ln2,
        "LN_10": mpmath.ln10,
        "LOG2_E": 1 / mpmath.ln2,
        "LOG10_E": 1 / mpmath.ln10,
        "TWO_OVER_ROOT_PI": 2 / mpmath.sqrt(mpmath.pi),
        "LN_ROOT_TWO_PI": mpmath.log(2 * mpmath.pi) / 2,
        "EULER_GAMMA": mpmath.euler,
    }
    lists = {
        "ODD_RECIPROCALS": [1 / mpf(n) for n in (1, 3, 5, 7)],
        "ARCTANGENTS_OF_EIGHTHS": [mpmath.atan(mpf(n) / 8) for n in range(9)],
    }
    body = ""
    for bits, suffix in ((24, "F"), (53, ""), (64, "L"), (113, "L")):

        def pair(value):
            return "{%s}" % ", ".join(literal(part, bits) + suffix * (part != 0) for part in split(+value, bits))

        body += f"#{'elif' if body else 'if'} PRECISION == {bits}\n"
        for name, value in scalars.items():
            body += f"#define {name} ((Pair){pair(value)})\n"
        for name, values in lists.items():
            body += f"#define {name} {{ \\\n" + "".join(f"    {pair(value)}, \\\n" for value in values) + "}\n"
    write("libm/constants.h", "Constants as pairs: the nearest number of each format, and the rest.", body + "#endif")


def two_over_pi():
    with mpmath.workprec(17000):
        limbs = [f"0x{int(TWO_OVER_PI * 2 ** (32 * n)) & 0xFFFFFFFF:08x}" for n in range(1, 529)]
    body = "static const Limb two_over_pi[] = {\n" + rows(limbs[:8], 8)
    body += "#if MAX_EXPONENT > 128\n" + rows(limbs[8:40], 8) + "#endif\n"
    body += "#if MAX_EXPONENT > 1024\n" + rows(limbs[40:], 8) + "#endif\n};"
    write("libm/two_over_pi.h", "The bits of 2/pi after the point, as far as each format's range needs them.", body)


def gamma_series():
    def array(comment, name, values):
        items = [f"LITERAL({mpmath.nstr(value, 38, min_fixed=0, max_fixed=0)})" for value in values]
        return f"// {comment}\nstatic const Real {name}[] = {{\n{rows(items, 2)}}};\n\n"

    stirling = [mpmath.bernoulli(n) / (n * (n - 1)) for n in range(4, 34, 2)]
    body = array("B(n) / (n (n - 1)) for n = 4, 6, 8...", "stirling_series", stirling)
    body += array("(-1)^n zeta(n) / n for n = 2, 3, 4...", "zeta_series", [(-1) ** n * mpmath.zeta(n) / n for n in range(2, 19)])
    write("libm/gamma_series.h", "Series for the logarithm of the gamma function.", body)


@mpmath.workprec(800)
def gamma_zeros():
    body = ""
    for bits, suffix in ((24, "F"), (53, ""), (64, "L"), (113, "L")):
        body += f"#{'elif' if body else 'if'} PRECISION == {bits}\n"
        for half in itertools.count(4):
            # The zero lies at e^distance from the nearest pole, on the side that `sign` says.
            pole, sign = -((half + 1) // 2), 1 if half % 2 else -1
            start = -mpmath.loggamma(1 - pole)
            distance = mpmath.findroot(lambda u: mpmath.log(abs(mpmath.gamma(pole + sign * mpmath.exp(u)))), (start - 0.2, start - 0.1), tol=mpf(2) ** -500)
            if rounded(pole + sign * mpmath.exp(distance), bits) == pole:
                break
            high, rest = split(pole + sign * mpmath.exp(distance), bits)
            body += "    {%s},\n" % ", ".join(literal(part, bits) + suffix for part in (high, *split(rest, bits)))
    summary = "The negative zeros of log |gamma| in three parts: one in each half unit below -2, until they round to poles."
    write("libm/gamma_zeros.h", summary, f"static const Real zeros[][3] = {{\n{body}#endif\n}};")


def defines(**values):
    return "".join(f"#define {name} {literal(value)}\n" for name, value in values.items()) + "\n"


def exp_table():
    high, low = split(mpmath.ln2 / 64, 35)
    body = defines(STEPS_PER_UNIT=64 / mpmath.ln2, STEP_HIGH=high, STEP_LOW=low)
    powers = ["{%s, %s}" % tuple(map(literal, split(2 ** (mpf(n) / 64), 53))) for n in range(64)]
    body += f"static const Pair powers_of_two[] = {{\n{rows(powers, 2)}}};"
    write("libm/binary64/exp_table.h", "The step ln 2 / 64, its high part short enough to multiply exactly, and 2^(n/64).", body)


def log_table():
    edges = [mpf(n) / 256 for n in range(181, 256)] + [mpf(n) / 128 for n in range(128, 182)]
    entries = []
    for low, high in zip(edges, edges[1:]):
        inverse = 1 if 1 in (low, high) else on_grid(2 / (low + high), 7 if low < 1 else 8)
        assert abs(low * inverse - 1) <= 2**-7 and abs(high * inverse - 1) <= 2**-7
        logarithm = -mpmath.log(inverse)
        parts = (inverse, on_grid(logarithm, 42), logarithm - on_grid(logarithm, 42))
        entries.append("{%s}" % ", ".join(map(literal, parts)))
    short = on_grid(mpmath.ln2, 42)
    body = defines(FIRST_INTERVAL=edges[0], SHORT_LN_2_HIGH=short, SHORT_LN_2_LOW=mpmath.ln2 - short)
    body += f"static const struct interval intervals[] = {{\n{rows(entries, 2)}}};"
    write("libm/binary64/log_table.h", "An inverse for each interval, and minus its logarithm. High parts are multiples of 2^-42.", body)


def sin_table():
    first, rest = split(mpmath.pi / 2, 33)
    second, third = split(rest, 33)
    body = defines(QUADRANTS_PER_RADIAN=TWO_OVER_PI, HALF_PI_FIRST=first, HALF_PI_SECOND=second, HALF_PI_THIRD=third)
    for name, comment, first_power in (("sine", "(sin x - x + x^3/6) / x^5", 5), ("cosine", "(cos x - 1 + x^2/2) / x^4", 4)):

        def series(z):
            return sum((-z) ** k / mpmath.factorial(first_power + 2 * k) for k in range(40))

        coefficients = mpmath.chebyfit(series, [0, mpf("0.7854") ** 2], 6)[::-1]
        body += f"// {comment}\nstatic const double {name}_series[] = {{\n{rows(list(map(literal, coefficients)), 3)}}};\n\n"
    write("libm/binary64/sin_table.h", "pi/2 in pieces, and Chebyshev fits in x^2 for |x| <= pi/4.", body)


def avr_series():
    def series(name, comment, function, end, count, places):
        terms = [f"{int(mpmath.nint(abs(term) * 2**places)):#010x}" for term in mpmath.chebyfit(function, [0, end], count)]
        lines = rows([str(count)] + terms, 6).replace("\n", " \\\n")
        return f"// {comment}, in units of 2^-{places}.\n#define {name}_SERIES {{ \\\n{lines}}}\n\n"

    def over_root(function):
        return lambda z: function(mpmath.sqrt(z)) / mpmath.sqrt(z) if z else mpmath.diff(function, 0)

    largest = mpf(1) / 32
    logarithm = over_root(lambda x: 2 * mpmath.atanh(x) / mpmath.ln2)
    body = series("SINE", "sin(x pi/2) / x by x^2", over_root(lambda x: mpmath.sinpi(x / 2)), 1, 6, 31)
    body += series("ARCTANGENT", "atan(x) / x by x^2", over_root(mpmath.atan), 1, 11, 31)
    body += series("HALVING", "2^-x by x", lambda x: 2**-x, 1, 8, 31)
    body += series("LOGARITHM", "log2((1 + x) / (1 - x)) / x by 1/32 - x^2", lambda w: logarithm(largest - w), largest, 5, 30)
    for name, value in dict(LARGEST_SQUARED_RATIO=largest, QUARTER_PI=mpmath.pi / 4, ROOT_OF_HALF=mpmath.sqrt(0.5)).items():
        body += f"#define {name} {int(mpmath.nint(value * 2**32)):#010x}UL\n"
    for name, value in dict(LN_2=mpmath.ln2, LOG2_E=1 / mpmath.ln2, LOG2_10=mpmath.log(10, 2), LOG10_2=mpmath.log10(2)).items():
        fraction, exponent = mpmath.frexp(value)
        body += f"#define SCALED_{name} {{{exponent}, {int(mpmath.nint(fraction * 2**32)):#x}}}\n"
    digits = [f"{byte:#04x}" for byte in int(TWO_OVER_PI * 2**190).to_bytes(24, "big")]
    body += f"\n// The bytes of 1 / (2 pi) after the point.\n#define CIRCLES_PER_RADIAN {{ \\\n" + rows(digits, 12).replace("\n", " \\\n") + "}"
    write("arch/avr/math/series.h", "Chebyshev fits and constants in the forms of scaled.h.", body)


for table in (constants, two_over_pi, gamma_series, gamma_zeros, exp_table, log_table, sin_table, avr_series):
    table()
