//! Many small random functions must print what gcc's build of them prints.
//!
//! Csmith's functions are huge, and always need their frames. These are the size of real ones, with early exits,
//! scoped arrays and rare calls, which is where shrink-wrapping, shared tails and shared stack can go wrong. They
//! use only 32-bit unsigned numbers and small whole floats, so one answer holds for every machine.

use std::fmt::Write;

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::compiler::{Compiler, Level};
use crate::folders::repository;
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::{Invocation, Shell};
use crate::runner::Case;

const DEFAULT_SEED_COUNT: u64 = 1;
const FUNCTION_COUNT: usize = 150;

/// A rule's letter, and its choices. In those, `@` and a letter stand for a choice of that rule.
#[rustfmt::skip]
const GRAMMAR: &[(u8, &[&str])] = &[
    // The body of a function.
    (b'F', &["if (@T) return @a; @L", "if (@T) { @L }", "@L"]),
    (b'L', &["@2", "@2 @2", "@2 @2 @2"]),
    // Statements that nest two deep, one deep, and not at all.
    (b'2', &[
        "@0", "@0", "@0", "@0", "if (@T) @B", "if (@T) @B", "if (@T) @B else @B", "@W",
        "for (;;) { @0 @0 if (!may_repeat()) break; @R }", "for (word i = 0; i < (n & 7); i++) @R",
        "do @R while (may_repeat() && @v);",
    ]),
    (b'B', &["{ @1 }", "{ @1 }", "{ @1 @1 }", "{ @1 @1 @1 }"]),
    (b'R', &["@B", "{ @1 @J }", "{ @J @1 @1 }"]),
    (b'J', &["if (@T) break;", "if (@T) continue;", "if (@T) { @v = @a; break; }", "if (@T) { @v = @a; continue; }"]),
    (b'1', &[
        "@0", "@0", "@0", "@0", "if (@T) { @0 }", "if (@T) { @0 @0 } else { @0 }", "@W",
        "for (;;) { if (!may_repeat()) break; @0 @J }", "for (word i = 0; i < (n & 7); i++) { @J @0 }",
    ]),
    (b'W', &[
        "switch (@v) { case 1: @0 break; case 9: @0 default: @0 }",
        "switch (@v) { case 0: @0 break; case 1: @0 case 2: @0 break; case 5: @0 break; case 6: @0 break; default: @0 }",
    ]),
    (b'0', &[
        "@v = @e;", "@v = @e;", "@v = @a;", "@v++;", "@v ^= b;", "@v = note(@v);", "@v = note(@v);", "note(@e);",
        "note(a); note(a); note(a); note(a);", "@M = @v;", "second += @v;", "if (@T) return @a;",
        "if (@T) return note(@v);", "if (@T) goto out;", "@S", "@S", "@S",
        "@x = note_real(@x) + @x;", "@v += (word)@x;", "@x = @v & 63;",
    ]),
    (b'x', &["single", "real"]),
    // Statements that need the stack.
    (b'S', &[
        "{ word *q = p; if (@T) { port = 2; q = own; } fill(q, @v); r += q[2]; }",
        "{ word y = @i(@v); { word z[4]; fill(z, @v); if (@T) r += note_four(z) + y, r += z[1]; } }",
        "r = note_many(@a, @a, @a, @a, @a, @a, @a, @a, @a, (uint64_t)@v << 9);", "r = note_record(make_record(@v));",
        "{ word z[4 + (@v & 7)]; fill(z, @v); r += note_four(z); }", "r += note_four(p);",
        "{ word z[@N]; fill(z + 9, a); r += note_four(z + 9) + b + c; }", "__asm__ volatile(\"\" : \"+r\"(@v));",
    ]),
    (b'N', &["20", "300", "1100"]),
    (b'T', &["@t", "@t", "@t", "(@t) || (@t)", "(@t) && (@t)"]),
    (b't', &["@v == @k", "@v > @k", "!@v", "@v < @v", "@v & 1"]),
    (b'e', &["@a", "@a + @a", "@a - @a", "@a * @a", "@a ^ @a", "@a & @a", "@a | @a", "@M", "@T ? @a : @a", "@i(@a)", "@f(@a)"]),
    (b'M', &["p[0]", "p[3]", "first", "table[@v & 3]", "port"]),
    (b'i', &["with_array", "with_long_double", "with_division"]),
    (b'f', &["leaf", "near_leaf"]),
    (b'a', &["@v", "@v", "@v", "(word)@k"]),
    (b'k', &["0", "0", "1", "1", "5", "9", "77", "70000"]),
    (b'v', &["a", "a", "b", "b", "c", "r"]),
];

fn expand(template: &str, random: &mut Rng, text: &mut String) {
    let mut pieces = template.split('@');
    text.extend(pieces.next());
    for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
        let (_, choices) =
            GRAMMAR.iter().find(|rule| [rule.0] == letter.as_bytes()).expect("a rule has the letter");
        expand(choices[random.usize(..choices.len())], random, text);
        text.push_str(rest);
    }
}

fn generate(seed: u64) -> Result<String> {
    let (mut random, mut text) = (Rng::with_seed(seed), String::from("#include \"frame.h\"\n"));
    for number in 0..FUNCTION_COUNT {
        writeln!(text, "UNSEEN word f{number}(word a, word b, word c, word *p) {{")?;
        expand(
            "    word r = 0, n = a, own[4];\n    float single = 1;\n    double real = 2;\n    @F\nout:\n    return @a;\n}\n",
            &mut random,
            &mut text,
        );
    }
    let calls: String =
        (0..FUNCTION_COUNT).map(|number| format!("    try_out({number}, f{number});\n")).collect();
    Ok(format!("{text}int main(void) {{\n{calls}}}\n"))
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut platforms = options.platforms_or_host();
    if options.platforms.is_empty() {
        // Only there are some saved registers wider than others.
        platforms.extend(platform::MAIN.iter().chain(platform::named("rv32d")?).map(Some));
    }
    let case = |seed| {
        let (compiler, platforms) = (compiler.clone(), platforms.clone());
        let levels = options.levels_or(&[Level::O2, Level::Os, Level::Oz]);
        Case::new(format!("seed-{seed}"), move |shell| check(seed, &compiler, &platforms, &levels, shell))
    };
    Ok(options.seeds(DEFAULT_SEED_COUNT).map(case).collect())
}

fn check(
    seed: u64,
    compiler: &Compiler,
    platforms: &[Option<&Platform>],
    levels: &[Level],
    shell: &mut Shell,
) -> Result<()> {
    shell.write("random.c", generate(seed)?)?;
    let compile = |compiler: &Compiler, level| {
        compiler.at(level).args(["-w", "random.c", "-I"]).arg(repository("tests/flow"))
    };
    shell.run(&compile(&Compiler::gcc(), Level::O0))?;
    let expected = shell.run(&Invocation::new("./a.out"))?;
    for (platform, &level) in platforms.iter().flat_map(|it| levels.iter().map(move |level| (it, level))) {
        let (build, run) = match platform {
            Some(platform) => {
                (compile(&platform.select(compiler), level).arg("-c"), platform.run(compiler, ["random.o"]))
            }
            None => (compile(compiler, level), Invocation::new("./a.out")),
        };
        let output = shell.run(&build).and_then(|_| shell.run(&run));
        let compared = output.and_then(|output| shell.expect_output(&expected, &output));
        compared
            .with_context(|| format!("{} {level}", platform.map_or("x86_64", |platform| platform.name)))?;
    }
    Ok(())
}
