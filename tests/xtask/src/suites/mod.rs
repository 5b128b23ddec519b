//! The suites. Each is a function that lists its tests; the runner does the rest.

mod aarch64;
mod abi;
mod avr;
mod builds;
mod corpus;
mod csmith;
mod debugger;
mod emblink;
mod examples;
mod exceptions;
mod firmware;
mod flow;
mod installation;
mod layering;
mod library;
mod limits;
mod manual;
mod pages;
mod platforms;
mod programs;
mod roundtrip;
mod shared;
mod stack;
mod toolkit;
mod torture;
mod trustzone;
mod utilities;
mod warnings;

use std::time::Instant;

use anyhow::Result;

use crate::compiler::Compiler;
use crate::debian;
use crate::options::Options;
use crate::platform;
use crate::runner::{self, Case, Tally};

/// A named set of tests.
pub struct Suite {
    pub name: &'static str,
    pub summary: &'static str,
    pub packages: &'static [&'static str],
    cases: fn(&Compiler, &Options) -> Result<Vec<Case>>,
}

const GCC: &[&str] = &["binutils", "gcc", "libc6-dev"];

pub const ALL: &[Suite] = &[
    Suite {
        name: "layering",
        summary: "what each crate may use and know",
        packages: &[],
        cases: layering::cases,
    },
    Suite { name: "examples", summary: "the programs in examples/", packages: &[], cases: examples::cases },
    Suite {
        name: "installation",
        summary: "the README's command, the crates and the release archive",
        packages: installation::PACKAGES,
        cases: installation::cases,
    },
    Suite {
        name: "manual",
        summary: "the commands, links and tables of the README and docs/",
        packages: manual::PACKAGES,
        cases: manual::cases,
    },
    Suite {
        name: "programs",
        summary: "the C files in tests/programs",
        packages: &[],
        cases: programs::cases,
    },
    Suite {
        name: "library",
        summary: "printf, scanf and strtod against glibc, and libm against MPFR",
        packages: &["gcc", "libc6-dev", "libmpfr-dev", "qemu-system-arm", "qemu-system-misc"],
        cases: library::cases,
    },
    Suite {
        name: "limits",
        summary: "inputs that ask for endless work",
        packages: &[],
        cases: limits::cases,
    },
    Suite {
        name: "emblink",
        summary: "embcc.embx and the library, under embrun",
        packages: &[],
        cases: emblink::cases,
    },
    Suite {
        name: "torture",
        summary: "GCC's run tests",
        packages: &["gcc-12-source", "xz-utils"],
        cases: torture::cases,
    },
    Suite {
        name: "corpus",
        summary: "real programs, against gcc's builds",
        packages: GCC,
        cases: corpus::cases,
    },
    Suite {
        name: "warnings",
        summary: "our warnings on real programs, against gcc's and clang's",
        packages: &["clang-19", "gcc", "gcc-12-source", "libc6-dev", "xz-utils"],
        cases: warnings::cases,
    },
    Suite {
        name: "pages",
        summary: "the tools' pages in Chromium, and their graphs",
        packages: pages::PACKAGES,
        cases: pages::cases,
    },
    Suite { name: "abi", summary: "random calls to and from gcc's code", packages: GCC, cases: abi::cases },
    Suite {
        name: "utilities",
        summary: "nm, size, objcopy, strip and objdump, against GNU's",
        packages: &[
            "binutils",
            "clang-19",
            "gcc",
            "gcc-arm-none-eabi",
            "gcc-riscv64-unknown-elf",
            "gdb",
            "libc6-dev",
            "llvm-19",
        ],
        cases: utilities::cases,
    },
    Suite {
        name: "shared",
        summary: "shared libraries and glibc, mixed with GCC and GNU ld",
        packages: shared::PACKAGES,
        cases: shared::cases,
    },
    Suite {
        name: "builds",
        summary: "make, configure, CMake, Meson and Cargo, under GCC's names",
        packages: builds::PACKAGES,
        cases: builds::cases,
    },
    Suite { name: "roundtrip", summary: "-S, assembled, against -c", packages: GCC, cases: roundtrip::cases },
    Suite {
        name: "platforms",
        summary: "shared libraries, COFF and Mach-O, with other linkers",
        packages: platforms::PACKAGES,
        cases: platforms::cases,
    },
    Suite {
        name: "csmith",
        summary: "random programs, against gcc's builds",
        packages: &["csmith", "libcsmith-dev", "gcc", "libc6-dev"],
        cases: csmith::cases,
    },
    Suite {
        name: "flow",
        summary: "small random functions with early exits, here and on boards",
        packages: platform::PACKAGES,
        cases: flow::cases,
    },
    Suite {
        name: "debugger",
        summary: "gdb's values and backtraces in optimized code, and the code with and without -g",
        packages: debugger::PACKAGES,
        cases: debugger::cases,
    },
    Suite {
        name: "firmware",
        summary: "every board in QEMU, with a sample of programs, torture and abi",
        packages: platform::PACKAGES,
        cases: firmware::cases,
    },
    Suite {
        name: "aarch64",
        summary: "AArch64 under qemu-aarch64, with a sample of the other suites",
        packages: aarch64::PACKAGES,
        cases: aarch64::cases,
    },
    Suite {
        name: "avr",
        summary: "the AVR boards in QEMU, with a sample of programs, torture and abi",
        packages: avr::PACKAGES,
        cases: avr::cases,
    },
    Suite {
        name: "stack",
        summary: "the bound on the stack, against a painted one in QEMU",
        packages: platform::PACKAGES,
        cases: stack::cases,
    },
];

impl Suite {
    pub fn run(&self, compiler: &Compiler, options: &Options) -> Result<Tally> {
        if !self.packages.is_empty() {
            debian::install(self.packages)?;
        }
        if !options.platforms.is_empty() {
            debian::install(platform::PACKAGES)?;
        }
        let (start, flags) = (Instant::now(), Vec::from_iter(options.flags.iter().map(String::as_str)));
        let mut cases = (self.cases)(&compiler.clone().verifying().with_options(&flags), options)?;
        cases.retain(|case| options.selects(&case.name));
        let tally = runner::run(self.name, cases, options.jobs)?;
        println!("{}: {tally} ({} s)", self.name, start.elapsed().as_secs());
        Ok(tally)
    }
}
