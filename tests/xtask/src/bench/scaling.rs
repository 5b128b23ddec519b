//! Time and memory must grow in proportion to the input, whatever its shape.
//!
//! Each shape is built at one size and at ten times that. Linear growth shows as at most about 10, and
//! quadratic growth as about 100. The time of an empty program is taken off both.

use std::fs;

use anyhow::Result;

use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;

/// Leaves room for logarithms, and for caches that the larger input outgrows.
const GROWTH_LIMIT: f64 = 25.0;
/// Smaller figures are noise.
const LEAST_SECONDS: f64 = 0.004;

/// A name, the smaller size, and the files for a size. Those that end in `.c` are linked into a program.
type Shape = (&'static str, usize, fn(usize) -> Vec<(String, String)>);

fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// `body` may use `x`, `y`, the array `a` and the function `g`.
fn program(declarations: &str, body: &str) -> Vec<(String, String)> {
    let text = format!(
        "int a[64];\n__attribute__((weak)) int g(int x) {{ return x; }}\n{declarations}\n\
         int f(int x, int y) {{\n{body}\nreturn x + y;\n}}\nvoid _start(void) {{ f(g(1), g(2)); }}\n"
    );
    vec![("main.c".into(), text)]
}

const SHAPES: &[Shape] = &[
    ("straight function", 3000, |n| {
        program("", &each(n, |i| format!("x = x * y + a[{}]; a[x & 63] = y ^= {i};\n", i % 64)))
    }),
    ("branching function", 2000, |n| {
        program("", &each(n, |i| format!("if (x & {i}) y += g(x); else x ^= a[{}];\n", i % 64)))
    }),
    ("loops", 1000, |n| program("", &each(n, |i| format!("for (int i = 0; i < x; i++) y += a[i] * {i};\n")))),
    ("live variables", 1000, |n| {
        let uses = each(n, |i| format!("if (x) x = g(v{i});\n"));
        program("", &(each(n, |i| format!("int v{i} = g({i});\n")) + &uses))
    }),
    ("labels", 2000, |n| program("", &each(n, |i| format!("l{i}: if (g(x++)) goto l{};\n", i * 7919 % n)))),
    ("switch", 3000, |n| {
        program(
            "",
            &format!("switch (x) {{ {} }}", each(n, |i| format!("case {}: y = g(y + {i}); break;\n", i * 3))),
        )
    }),
    ("else if", 3000, |n| program("", &(each(n, |i| format!("if (x == {i}) y = g({i}); else\n")) + ";"))),
    ("expression", 10_000, |n| {
        program("", &format!("y = x{};", each(n, |i| format!(" + a[{}] * x\n", i % 64))))
    }),
    ("condition", 3000, |n| program("", &format!("y = x{};", each(n, |i| format!(" && g(x) != {i}\n"))))),
    ("initializer", 50_000, |n| program(&format!("int t[] = {{ {} }};", each(n, |i| format!("{i},\n"))), "")),
    ("designators", 10_000, |n| {
        let items = each(n, |i| format!("[{}] = {{ .name = \"{i}\", .at = a }},\n", n - i));
        program(&format!("struct {{ char *name; int *at; }} t[] = {{ {items} }};"), "")
    }),
    ("#embed", 1_000_000, |n| {
        [program("unsigned char t[] = {\n#embed \"data\"\n};", ""), vec![("data".into(), "x".repeat(n))]]
            .concat()
    }),
    ("symbols", 3000, |n| {
        let declare = |i| {
            format!(
                "#define M{i} {i}\ntypedef int t{i}; t{i} v{i} = M{i}; int f{i}(void) {{ return v{i}; }}\n"
            )
        };
        program(&each(n, declare), "")
    }),
    ("static functions", 2000, |n| {
        program(
            &each(n, |i| format!("static int f{i}(int x) {{ return g(x) + {i}; }}\n")),
            &each(n, |i| format!("x = f{i}(x);\n")),
        )
    }),
    ("input files", 300, |n| {
        let file = |i| {
            (
                format!("{i}.c"),
                format!("int f{0}(void);\nint f{i}(void) {{ return f{0}() + 1; }}\n", (i + 1) % n),
            )
        };
        (0..n).map(file).chain(program("", "")).collect()
    }),
];

pub(super) fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let measure = |files: Vec<(String, String)>, level| -> Result<Cost> {
        let folder = folders::scratch("bench-scaling")?;
        files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        let sources = files.iter().map(|(name, _)| name).filter(|name| name.ends_with(".c"));
        let command = compiler.at(level).args(["-j1", "-nostdlib"]).args(sources);
        Ok(contest(&[command], options.count.unwrap_or(3), |command| Cost::of([command], &folder))?[0])
    };
    start_table("Scaling", &["Shape", "Level", "Size", "ms", "ms at 10x", "Growth", "MB at 10x", "Growth"]);
    let mut worst = [0.0_f64; 2];
    for level in options.levels_or(Level::MAIN) {
        let empty = measure(program("", ""), level)?;
        for (name, size, files) in SHAPES.iter().filter(|(name, ..)| options.selects(name)) {
            let (small, large) = (measure(files(*size), level)?, measure(files(10 * size), level)?);
            let work = |cost: Cost| cost.processor_seconds - empty.processor_seconds;
            let time = work(large) / work(small).max(LEAST_SECONDS);
            let memory = large.peak_megabytes / small.peak_megabytes;
            worst = [worst[0].max(time), worst[1].max(memory)];
            let figures = [
                small.processor_seconds * 1e3,
                large.processor_seconds * 1e3,
                time,
                large.peak_megabytes,
                memory,
            ];
            let labels = [name.to_string(), level.to_string(), size.to_string()];
            print_row(&[&labels[..], &figures.map(|figure| format!("{figure:.0}"))].concat());
        }
    }
    let goal = |(what, measured)| Goal {
        subject: format!("Greatest growth in {what} for ten times the input"),
        limit: GROWTH_LIMIT,
        measured,
    };
    let is_whole = options.levels_or(Level::MAIN) == Level::MAIN && options.selects_all();
    Ok(["time", "memory"].into_iter().zip(worst).filter(|_| is_whole).map(goal).collect())
}
