//! The C library beside others: its speed against glibc's and picolibc's, and its size against picolibc's and
//! newlib-nano's.
//!
//! gcc compiles the workloads for both sides, so only the library differs. Sizes are those of whole programs, each
//! from its own toolchain, with the vector table and the start-up code.

use std::path::Path;

use anyhow::Result;

use super::images::flash_size;
use super::measure::{Cost, contest};
use super::{Goal, picolibc, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::debian;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::{Invocation, Shell};
use crate::profile::Profile;

/// Each function of `tests/bench/library.c`, and its rounds on the host. A board runs few, on less data.
const WORKLOADS: [(&str, u32); 17] = [
    ("memcpy_aligned", 50_000),
    ("memcpy_misaligned", 50_000),
    ("memcpy_short", 20_000),
    ("memmove_overlapping", 30_000),
    ("memset_long", 50_000),
    ("memcmp_equal", 30_000),
    ("strlen_strchr_strcmp", 8_000),
    ("strstr_repetitive", 200),
    ("qsort_random", 50),
    ("qsort_patterns", 40),
    ("qsort_adversary", 50),
    ("malloc_churn", 800),
    ("malloc_fragmented", 300),
    ("realloc_growth", 600),
    ("snprintf_integers", 6_000),
    ("snprintf_and_strtod", 8_000),
    ("exp_log_sin_pow", 80_000),
];

const BOARDS: [&str; 2] = ["mps2-an386", "virt-rv32"];

/// The body of each program that is weighed. The first has a goal.
const PROGRAMS: [&str; 9] = [
    "printf(\"%d %s\\n\", i, s)",
    "printf(\"%08llx %-5s %g\\n\", 1ULL << i, s, d)",
    "snprintf(s, 9, s, d)",
    "sscanf(s, \"%d %lf\", (int *)p, (double *)p)",
    "d = strtod(s, 0)",
    "i = strtol(s, 0, i)",
    "d = d * d + d / d - i; i = d",
    "d = sin(d) + tan(d) + asin(d) + atan2(d, d) + exp(d) + log(d) + pow(d, d) + sqrt(d) + fmod(d, d)",
    "free(realloc(p = malloc(i), i))",
];
const PRELUDE: &str = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
                       volatile int i; volatile double d; char *volatile s; void *volatile p;\n";

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(&[platform::PACKAGES, picolibc::PACKAGES, &["libnewlib-arm-none-eabi"]].concat())?;
    let workloads = |place: &'static str| {
        WORKLOADS.into_iter().filter(move |(name, _)| options.selects(&format!("{place}/{name}")))
    };
    start_table("The C library on x86-64: CPU milliseconds", &["", "Ours", "glibc's", "Ratio"]);
    for (name, rounds) in workloads("host") {
        print_ratio(name, time_on_host(compiler, options, name, rounds)?);
    }
    for board in BOARDS {
        let title = format!("The C library on {board}: thousands of instructions");
        start_table(&title, &["", "Ours", "picolibc's", "Ratio"]);
        for (name, _) in workloads(board) {
            let counts = count_instructions(compiler, &platform::named(board)?[0], name)?;
            print_ratio(name, counts.map(|count| count as f64 / 1000.0));
        }
    }
    if options.selects("flash") { weigh_programs(compiler) } else { Ok(Vec::new()) }
}

fn print_ratio(name: &str, [ours, theirs]: [f64; 2]) {
    print_row(&[name.into(), format!("{ours:.0}"), format!("{theirs:.0}"), format!("{:.2}", ours / theirs)]);
}

fn workload(compiler: Invocation, name: &str, size: u32, rounds: u32) -> Invocation {
    let macros = [format!("-DWORKLOAD={name}"), format!("-DSIZE={size}"), format!("-DROUNDS={rounds}")];
    let options = ["-O2", "-fno-builtin", "-c", "-o", "workload.o"];
    compiler.args(macros).args(options).arg(repository("tests/bench/library.c"))
}

fn time_on_host(compiler: &Compiler, options: &Options, name: &str, rounds: u32) -> Result<[f64; 2]> {
    let folder = folders::scratch("bench/library/host")?;
    workload(Compiler::gcc().command(), name, 1 << 16, rounds).run_tool(&folder)?;
    for (linker, program) in [(compiler, "ours"), (&Compiler::gcc(), "theirs")] {
        linker.command().args(["workload.o", "-lm", "-o", program]).run_tool(&folder)?;
    }
    let mut outputs = Vec::new();
    let costs = contest(&["./ours", "./theirs"], options.count.unwrap_or(3), |program| {
        let cost = Cost::of([Invocation::new(program)], &folder)?;
        outputs.push(folders::read(&folder.join("stdout"))?);
        Ok(cost)
    })?;
    Shell::new(folder).expect_output(&outputs[1], &outputs[0])?;
    Ok([0, 1].map(|side| costs[side].processor_seconds * 1000.0))
}

fn count_instructions(compiler: &Compiler, platform: &Platform, name: &str) -> Result<[u64; 2]> {
    let mut shell = Shell::new(folders::scratch("bench/library/board")?);
    let build = |compiler: &Compiler| workload(compiler.command(), name, 1 << 13, 10);
    shell.run(&build(&platform.gcc()))?;
    let ours = Profile::of(platform.run(compiler, ["workload.o"]), &mut shell)?;
    let peer = picolibc::gcc_for_emulator(platform);
    shell.run(&build(&peer))?;
    shell.run(&peer.command().args(["workload.o", "-lm", "-o", "program"]))?;
    let theirs = Profile::of(picolibc::emulate(platform, Path::new("program")), &mut shell)?;
    shell.expect_output(&theirs.output, &ours.output)?;
    Ok([ours.total(), theirs.total()])
}

fn weigh_programs(compiler: &Compiler) -> Result<Vec<Goal>> {
    let headings = ["`main`", "Ours", "picolibc", "picolibc, integers only", "newlib-nano, integers only"];
    start_table("Whole programs on Cortex-M4F at `-Os`: bytes of flash", &headings);
    let (platform, folder) = (&platform::named(BOARDS[0])?[0], folders::scratch("bench/library/flash")?);
    let toolchains = [
        platform.select(compiler),
        picolibc::gcc(platform),
        picolibc::gcc(platform).with_options(&["-DPICOLIBC_INTEGER_PRINTF_SCANF"]),
        platform.bare_gcc().with_options(&["--specs=nano.specs", "--specs=nosys.specs", "-Wl,--gc-sections"]),
    ];
    let mut goals = Vec::new();
    for (index, body) in PROGRAMS.into_iter().enumerate() {
        std::fs::write(folder.join("main.c"), format!("{PRELUDE}int main(void) {{ {body}; }}\n"))?;
        let mut row = vec![format!("`{body}`")];
        // The last two would print the other programs wrongly.
        for toolchain in &toolchains[..if index == 0 { 4 } else { 2 }] {
            toolchain.at(Level::Os).args(["main.c", "-lm", "-o", "program"]).run_tool(&folder)?;
            let bytes = flash_size(&folder.join("program"))?;
            if goals.is_empty() {
                let subject = "Cortex-M4 program with `printf(\"%d %s\")`, bytes".into();
                goals.push(Goal { subject, limit: 850.0, measured: bytes as f64 });
            }
            row.push(bytes.to_string());
        }
        row.resize(headings.len(), String::new());
        print_row(&row);
    }
    Ok(goals)
}
