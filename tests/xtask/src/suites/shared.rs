//! Shared libraries and the system's C library: what we make must work with what GCC and GNU ld make, either way round.

use anyhow::{Result, ensure};

use crate::compiler::Compiler;
use crate::folders::repository;
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

pub const PACKAGES: &[&str] =
    &["binutils", "gcc", "gcc-aarch64-linux-gnu", "libc6-dev", "libc6-dev-arm64-cross", "qemu-user"];

/// Each target, and what runs its programs.
const TARGETS: [(&str, &[&str]); 2] =
    [("x86_64-linux-gnu", &[]), ("aarch64-linux-gnu", &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"])];

#[derive(Clone, Copy, Debug)]
enum Maker {
    Ours,
    Gnu,
}

/// Who compiles, who links the library, and who links the program.
const MIXTURES: [[Maker; 3]; 4] = [
    [Maker::Ours, Maker::Ours, Maker::Ours],
    [Maker::Gnu, Maker::Ours, Maker::Ours],
    [Maker::Ours, Maker::Ours, Maker::Gnu],
    [Maker::Ours, Maker::Gnu, Maker::Ours],
];
/// Options for the library and for the program, and whose `replaceable` the library then calls.
const VARIANTS: [(&str, &str, &str, u8); 4] = [
    ("pie", "-fstack-protector-all", "-fstack-protector-strong -Wl,--build-id", 2),
    ("fixed", "-Wl,-z,now,--gc-sections", "-fno-pie -no-pie -Wl,--gc-sections", 2),
    ("symbolic", "-Wl,-Bsymbolic-functions -O0", "-fPIC -Wl,--as-needed", 1),
    ("whole", "-flto -g", "-flto -g", 2),
];

type Check = fn(&Tools, &mut Shell) -> Result<()>;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut cases = super::toolkit::cases(compiler, options)?;
    for (triple, emulator) in TARGETS {
        let tools = Tools { ours: compiler.clone(), triple, emulator };
        for (name, library, program, choice) in VARIANTS {
            // Neither compiler reads the other's IR.
            for makers in MIXTURES.into_iter().take(if name == "whole" { 1 } else { 4 }) {
                let (tools, [compiles, links_library, links_program]) = (tools.clone(), makers);
                let name = format!("{triple}/{name}-{compiles:?}-{links_library:?}-{links_program:?}");
                cases.push(Case::new(name, move |shell| {
                    tools.pair(makers, [library, program], choice, shell)
                }));
            }
        }
        let checks: [(&str, Check); 3] =
            [("static", Tools::all_static), ("versions", Tools::versions), ("refusals", Tools::refusals)];
        for (name, check) in checks {
            let tools = tools.clone();
            cases.push(Case::new(format!("{triple}/{name}"), move |shell| check(&tools, shell)));
        }
    }
    Ok(cases)
}

/// The words of a command. A `%` stands for the folder of the suite's files.
pub(super) fn words(line: &str) -> Vec<String> {
    let folder = format!("{}/", repository("tests/shared").display());
    line.split_whitespace().map(|word| word.replace('%', &folder)).collect()
}

#[derive(Clone)]
struct Tools {
    ours: Compiler,
    triple: &'static str,
    emulator: &'static [&'static str],
}

impl Tools {
    fn command(&self, maker: Maker, line: &str) -> Invocation {
        let start = match maker {
            Maker::Ours => self.ours.command().args(["--libc=system", "--target", self.triple]),
            Maker::Gnu => Invocation::new(format!("{}-gcc", self.triple)),
        };
        start.arg("-O2").args(words(line))
    }

    fn output_of_program(&self, shell: &mut Shell) -> Result<Vec<u8>> {
        let mut words = self.emulator.iter().chain(&["./program"]);
        shell.run(&Invocation::new(words.next().unwrap_or(&"")).args(words))
    }

    /// What `readelf` says, which must find nothing amiss.
    fn examine(&self, options: &str, file: &str, shell: &mut Shell) -> Result<String> {
        let report = shell.attempt(&Invocation::new("readelf").args(["--wide", options, file]))?;
        ensure!(report.status.success() && report.stderr.is_empty(), "{}", report.describe());
        Ok(String::from_utf8(report.stdout)?)
    }

    fn pair(
        &self,
        makers: [Maker; 3],
        [library, program]: [&str; 2],
        choice: u8,
        shell: &mut Shell,
    ) -> Result<()> {
        let [compiles, links_library, links_program] = makers;
        shell.run(&self.command(compiles, &format!("-fPIC -c %library.c {library}")))?;
        shell.run(&self.command(compiles, &format!("-c %program.c {program}")))?;
        shell.run(&self.command(links_library, &format!("-shared library.o -o libsample.so {library}")))?;
        let line = format!("{program} program.o -L. -lsample -lm -Wl,-rpath,$ORIGIN -o program");
        shell.run(&self.command(links_program, &line))?;
        ["libsample.so", "program"]
            .iter()
            .try_for_each(|file| self.examine("--all", file, shell).map(drop))?;
        let output = self.output_of_program(shell)?;
        shell.expect_output(format!("choice {choice}\n").as_bytes(), &output)
    }

    fn all_static(&self, shell: &mut Shell) -> Result<()> {
        shell.run(&self.command(Maker::Ours, "-static -DSTATIC %program.c %library.c -lm -o program"))?;
        ensure!(!self.examine("--segments", "program", shell)?.contains("INTERP"), "it has a loader");
        let output = self.output_of_program(shell)?;
        shell.expect_output(b"choice 1\n", &output)
    }

    fn versions(&self, shell: &mut Shell) -> Result<()> {
        shell.write("open.map", "FIRST { };\nSECOND { } FIRST;\n")?;
        self.versions_from("-Wl,--version-script=%versions.map", "first_b@@SECOND", shell)?;
        self.versions_from(
            "-Wl,--default-symver,--version-script=open.map",
            "unlisted@@libversioned.so.1",
            shell,
        )
    }

    /// Our library must offer what GNU ld's does, of which `sample` is one.
    fn versions_from(&self, choices: &str, sample: &str, shell: &mut Shell) -> Result<()> {
        let mut offers = Vec::new();
        for maker in [Maker::Gnu, Maker::Ours] {
            let options = format!("-Wl,-soname,libversioned.so.1,-z,defs {choices}");
            shell.run(
                &self.command(maker, &format!("-fPIC -shared %versioned.c {options} -o libversioned.so.1")),
            )?;
            let symbols = self.examine("--dyn-syms", "libversioned.so.1", shell)?;
            let lines = symbols
                .lines()
                .filter(|line| line.contains("GLOBAL") && !line.contains(" UND ") && !line.contains(" ABS "));
            let mut names =
                Vec::from_iter(lines.filter_map(|line| line.split(' ').next_back().map(String::from)));
            names.sort();
            offers.push(names.join("\n"));
            for user in [Maker::Gnu, Maker::Ours] {
                shell.run(
                    &self.command(user, "%versioned_user.c libversioned.so.1 -Wl,-rpath,$ORIGIN -o program"),
                )?;
                self.output_of_program(shell)?;
            }
        }
        ensure!(offers[0].contains(sample), "GNU ld offers only {}", offers[0]);
        shell.expect_output(offers[0].as_bytes(), offers[1].as_bytes())
    }

    fn refusals(&self, shell: &mut Shell) -> Result<()> {
        shell.run(&self.command(Maker::Ours, "-shared %library.c -o libsample.so"))?;
        shell.write("header.c", "#include <gnu/libc-version.h>\n")?;
        shell.write("empty.c", "int main(void) { return 0; }\n")?;
        shell.write("hidden.c", "__attribute__((visibility(\"hidden\"))) void from_program(void) {}\n")?;
        shell.run(&self.command(Maker::Ours, "empty.c libsample.so -Wl,--allow-shlib-undefined"))?;
        // The runtime has an `fmodf` too, which must not be linked for a library that has its own from libm.
        shell.write("modulo.c", "float fmodf(float, float); float f(float x) { return fmodf(x, 3); }\n")?;
        shell.run(&self.command(Maker::Ours, "-shared modulo.c -lm -o libmodulo.so"))?;
        shell.run(&self.command(Maker::Ours, "empty.c libmodulo.so"))?;
        shell.run(&self.command(Maker::Ours, "empty.c -Wl,--as-needed libsample.so"))?;
        for (line, expected) in [
            ("empty.c libsample.so", "undefined symbol 'from_program'"),
            ("empty.c hidden.c libsample.so", "'from_program' is hidden from the shared library"),
            ("-shared empty.c libsample.so -Wl,--no-allow-shlib-undefined", "referred to by libsample.so"),
            ("-static empty.c libsample.so", "is a shared library, and the link is static"),
            (
                "empty.c -Wl,-Bstatic libsample.so -Wl,-Bdynamic",
                "is a shared library, and the link is static",
            ),
            ("-shared %library.c -Wl,-z,defs", "undefined symbol 'from_program'"),
            ("-shared -fno-pic %library.c", "not position independent; compile with -fPIC"),
            ("-shared %versioned.c", "no version script defines 'FIRST'"),
            ("-static %versioned_user.c -L. -lsample", "and the link is static"),
            ("--libc=embcc -shared %library.c", "need --libc=system"),
            ("--libc=embcc -DSTATIC %versioned_user.c libsample.so", "needs --libc=system"),
            ("--libc=embcc %versioned_user.c -lresolv", "give --libc=system"),
            ("--libc=embcc -c header.c", "give --libc=system"),
        ] {
            shell.expect_refusal(&self.command(Maker::Ours, line), &[expected])?;
        }
        Ok(())
    }
}
