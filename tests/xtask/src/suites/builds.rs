//! Other people's builds, unchanged but for the links of `embcc install-links` at the front of `PATH`.
//!
//! Each check is a line for the shell, run in a copy of its project. By default only the quick ones run.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::compiler::Compiler;
use crate::debian;
use crate::folders::repository;
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

enum Project {
    Ours(&'static str),
    Debian(&'static str),
}

struct Check {
    name: &'static str,
    project: Project,
    /// What it needs besides the usual packages, which makes it one for `--full`.
    packages: Option<&'static [&'static str]>,
    script: &'static str,
    /// What its output must hold.
    expected: &'static str,
}

pub const PACKAGES: &[&str] = &["libc6-dev", "make", "qemu-system-arm"];

macro_rules! make_and_emulate {
    ($settings:literal) => {
        concat!(
            "make ",
            $settings,
            " && qemu-system-arm -M mps2-an386 -nographic -semihosting -kernel app.elf 2>&1"
        )
    };
}

const CHECKS: &[Check] = &[
    Check {
        name: "make",
        project: Project::Ours("foreign"),
        packages: None,
        script: make_and_emulate!(""),
        expected: "built in 42.0 -7",
    },
    Check {
        name: "zlib",
        project: Project::Debian("zlib"),
        packages: None,
        script: "CC=cc ./configure && make test",
        expected: "*** zlib shared test OK ***",
    },
    Check {
        name: "bash",
        project: Project::Ours("project"),
        packages: None,
        script: "embcc --completions=bash >script && COMP_LINE='embcc --board=stm' COMP_POINT=99 \
            bash -c '. ./script; _embcc; echo \"<${COMPREPLY[*]}>\"'",
        expected: "<stm32f405>",
    },
    Check {
        name: "shells",
        project: Project::Ours("project"),
        packages: Some(&["fish", "zsh"]),
        script: "embcc --completions=zsh | zsh -n && fish -c 'embcc --completions=fish | source; complete -C \"embcc --board=stm\"'",
        expected: "--board=stm32f405",
    },
    Check {
        name: "newlib",
        project: Project::Ours("foreign"),
        packages: Some(&["libnewlib-arm-none-eabi"]),
        script: make_and_emulate!("LIBC=--libc=system"),
        expected: "foreign 42.0 -7",
    },
    Check {
        name: "picolibc",
        project: Project::Ours("picolibc"),
        packages: Some(&["picolibc-arm-none-eabi", "picolibc-riscv64-unknown-elf", "qemu-system-misc"]),
        script: "make",
        expected: "42 1 348 42.0;42 1 348 42.0;42 1 348 42.0;42 1 348 *float*;",
    },
    Check {
        name: "sysroot",
        project: Project::Ours("project"),
        packages: Some(&["gcc"]),
        script: "embcc sysroot root && /usr/bin/gcc -B/usr/bin -nostdinc -nostdlib -static -Iroot/include ../hello.c root/lib/libc.a && ./a.out",
        expected: "Hello, world!",
    },
    Check {
        name: "cmake",
        project: Project::Ours("project"),
        packages: Some(&["clangd-19", "cmake"]),
        script: "cmake -B build --toolchain \"$PWD/../tools/embcc.cmake\" -DEMBCC_BOARD=mps2-an386 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
            && cmake --build build && clangd-19 --check=main.c --check-locations=false \
            && { timeout 2 qemu-system-arm -M mps2-an386 -nographic -kernel build/firmware; test -s build/firmware.hex; }",
        expected: "mps2-an386 42 2.5",
    },
    Check {
        name: "cmake-search",
        project: Project::Ours("search"),
        packages: Some(&["cmake"]),
        script: "CC=cc cmake -B build",
        expected: "found /usr/lib/x86_64-linux-gnu/libm.so",
    },
    Check {
        name: "cjson",
        project: Project::Debian("cjson"),
        packages: Some(&["cmake"]),
        script: "CC=cc cmake -B build -DENABLE_CJSON_UTILS=ON && cmake --build build && ctest --test-dir build",
        expected: "100% tests passed",
    },
    Check {
        name: "meson",
        project: Project::Ours("project"),
        packages: Some(&["meson", "ninja-build"]),
        script: "CC=cc meson setup build && meson test -C build",
        expected: "1/1 scale",
    },
    Check {
        name: "sqlite",
        project: Project::Debian("sqlite3"),
        packages: Some(&["tcl"]),
        script: "CC=cc ./configure --disable-tcl && rm -f sqlite3 && make libsqlite3.la sqlite3 speedtest1 \
            && ./speedtest1 --verify --size 2 && ./sqlite3 :memory: 'pragma compile_options' 'select 6 * 7'",
        expected: "\n42\n",
    },
    Check {
        name: "crate",
        project: Project::Ours("crate"),
        packages: Some(&[]),
        script: "mv Cargo.toml.in Cargo.toml && cargo run --target-dir target",
        expected: "42 from EmbCC 1",
    },
];

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for check in CHECKS
        .iter()
        .filter(|check| options.selects(check.name) && (options.full || check.packages.is_none()))
    {
        debian::install(check.packages.unwrap_or(&[]))?;
        let source = match check.project {
            Project::Ours(name) => repository(&format!("tests/builds/{name}")),
            Project::Debian(package) => {
                // This one is prepared once for every suite.
                (package == "sqlite3").then(crate::projects::sqlite).transpose()?;
                debian::source(package, |_| Ok(()))?
            }
        };
        let compiler = compiler.clone();
        cases.push(Case::new(check.name.into(), move |shell| check.run(&compiler, source, shell)));
    }
    Ok(cases)
}

impl Check {
    fn run(&self, compiler: &Compiler, source: PathBuf, shell: &mut Shell) -> Result<()> {
        shell.run(&compiler.command().args(["install-links", "tools"]))?;
        shell.run(&Invocation::new("cp").arg("-rp").arg(source).arg("project"))?;
        shell.run(&Invocation::new("cp").arg(repository("examples/hello.c")).arg("."))?;
        let script = format!("PATH=\"$PWD/tools:$PATH\"; cd project && {}", self.script);
        let build = Invocation::new("sh").args(["-c", &script]).time_limit(300).memory_limit(None);
        let output = shell.run(&build)?;
        shell.write("output", &output)?;
        ensure!(
            String::from_utf8_lossy(&output).contains(self.expected),
            "the output lacks '{}'",
            self.expected
        );
        Ok(())
    }
}
