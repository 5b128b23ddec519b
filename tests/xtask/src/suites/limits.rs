//! A short input can ask for any amount of work. Under a cap on memory and time, each such input must be refused
//! with the limit that it passed, or else be built.

use anyhow::{Result, ensure};

use crate::compiler::Compiler;
use crate::options::Options;
use crate::runner::Case;

const MEMORY_LIMIT: u64 = 2 << 30;
const PROCESSOR_SECONDS: u32 = 20;

/// `first`, and then `next` for each number from 1 to 59 as `$n`, with the one before it as `$m`.
fn doubling(first: &str, next: &str, last: &str) -> String {
    let step = |n: u32| next.replace("$n", &n.to_string()).replace("$m", &(n - 1).to_string()) + "\n";
    format!("{first}\n{}{last}\n", (1..60).map(step).collect::<String>())
}

fn nested(definitions: &str, inside: &str) -> String {
    format!("{definitions}\n{}{inside}{}\n", "D(".repeat(60), ")".repeat(60))
}

/// A file's name, its text, and words of its error; none if it must be built.
#[rustfmt::skip]
fn inputs() -> Vec<(&'static str, String, &'static str)> {
    let twice = "#define A$n A$m A$m";
    let inline = "static inline __attribute__((always_inline)) void";
    let cases: String = (0..24_000).map(|n| format!("case {n}: x = g({n}); break;\n")).collect();
    vec![
        ("nothing.c", doubling("#define A0", twice, "A59"), "macro expansion is too large"),
        ("statements.c", doubling("#define A0 x++;", twice, "void f(int x) { A59 }"), "macro expansion is too large"),
        ("arguments.c", nested("#define D(x) x x", ";"), "macro expansion is too large"),
        ("pasting.c", nested("#define P(x) x##x\n#define D(x) P(x)", "a"), "macro expansion is too large"),
        ("cycle.c", "#include __FILE__\n".repeat(2), "nested more than 200 deep"),
        ("tree.c", format!("#if __INCLUDE_LEVEL__ < 60\n{}#endif", "#include __FILE__\n".repeat(2)), "more than 262144 times"),
        ("array.c", "char a[1L << 40] = {1};".into(), "the limit for fill and padding"),
        ("type.c", "char a[1L << 62][8];".into(), "too large"),
        ("designator.c", "char a[] = {[1L << 40] = 1};".into(), "only the first 256 MiB"),
        ("designators.c", doubling("", "char a$n[] = {[1 << 27] = 1};", ""), "1 GiB in all"),
        ("range.c", "int a[] = {[0 ... 1 << 25] = 1};".into(), "at most 4194304 values"),
        ("frame.c", "void g(char *); void f(void) { char a[1L << 40] = {1}; g(a); }".into(), "bytes of stack"),
        ("parentheses.c", format!("int a = {}1;", "(".repeat(100_000)), "nests more than 256"),
        ("records.c", doubling("struct s0 {};", "struct s$n { struct s$m a, b; };", "struct s59 f(struct s59 a) { return a; }"), ""),
        ("prototypes.c", doubling("typedef void a0(int (*)[]), b0(int (*)[1]);", "typedef void a$n(a$m *, a$m *), b$n(b$m *, b$m *);", "a59 f; b59 f;"), ""),
        ("inlining.c", doubling("void f0(void);", &format!("{inline} f$n(void) {{ f$m(); f$m(); }}"), "void g(void) { f59(); }"), ""),
        ("switch.thumb", format!("int g(int); int f(int x) {{ switch (x) {{ {cases} }} return x; }}"), ""),
        ("rept.s", ".rept 9999\n".repeat(3) + &".endr\n".repeat(3), "expand to more than"),
        ("fill.s", ".fill 1 << 40, 8, 1".into(), "the limit for fill and padding"),
        ("alignment.s", ".rept 99; nop; .p2align 30; .endr".into(), "the limit for fill and padding"),
        ("macro.s", ".macro m a; m \\a\\a; .endm; m x".into(), "expand to more than"),
        ("cycle.s", ".include \"cycle.s\"\n".repeat(2), "nest more than 100 deep"),
        ("times.asm", "times 1 << 40 nop".into(), "the limit for fill and padding"),
        ("jumps.asm", "times 1 << 28 jmp $".into(), "expand to more than"),
        ("rep.asm", "%rep 1 << 40\n%assign i 1\n%endrep".into(), "expand to more than"),
        ("define.asm", doubling("%define A0 1", "%define A$n A$m + A$m", "db A59"), "expand to more than"),
        ("xdefine.asm", doubling("%define A 1", "%xdefine A A + A", ""), "expand to more than"),
        ("macro.asm", doubling("%macro m0 0\n%endmacro", "%macro m$n 0\nm$m\nm$m\n%endmacro", "m59"), "expand to more than"),
        ("cycle.asm", "%include \"cycle.asm\"\n".repeat(2), "nest more than 1000 deep"),
        ("cycle.ld", "INCLUDE cycle.ld\n".repeat(2), "deeper than the limit of 10 files"),
        ("symbols.ld", "a = b + 1; b = a + 1; SECTIONS { . = a; }".into(), "do not settle"),
        ("padding.ld", "SECTIONS { .text : { BYTE(1) . += 1 << 40; BYTE(1) } }".into(), "more than 256 MiB of padding"),
        ("cycle.words", "@cycle.words ".repeat(2), "nest more than 32 deep"),
    ]
}

pub fn cases(compiler: &Compiler, _: &Options) -> Result<Vec<Case>> {
    let case = |(name, text, expected): (&'static str, String, &'static str)| {
        let command =
            compiler.command().arg("-j1").memory_limit(Some(MEMORY_LIMIT)).time_limit(PROCESSOR_SECONDS);
        Case::new(name.into(), move |shell| {
            shell.write(name, text)?;
            shell.write("start.s", ".globl _start; _start: ret")?;
            let finished = shell.attempt(&match name.rsplit('.').next() {
                Some("ld") => command.args(["-nostdlib", "start.s", "-T", name]),
                Some("thumb") => command.args(["--target=thumbv7m-none-eabi", "-c", "-xc", name]),
                Some("words") => command.arg(format!("@{name}")),
                _ => command.args(["-c", name]),
            })?;
            let status = i32::from(!expected.is_empty());
            ensure!(
                finished.status.code() == Some(status) && finished.stderr.contains(expected),
                finished.describe()
            );
            Ok(())
        })
    };
    Ok(inputs().into_iter().map(case).collect())
}
