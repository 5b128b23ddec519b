//! EmbLinkOS, under `embrun`: the C library's tests built for it, and what is particular to `embcc.embx`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::programs::{self, Program};
use crate::compiler::{Compiler, Level};
use crate::dist;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::{Invocation, Shell};
use crate::runner::Case;

/// These need Linux or bare metal. embrun's own tests cover the POSIX calls that EmbLinkOS has.
const FOR_OTHER_SYSTEMS: [&str; 3] = ["libc/linux/", "libc/bare_hooks", "libc/newlib_hooks"];

const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n";
const LARGE: &str = "char large[4000000] = {1}; int main(int count) { return large[count]; }\n";

type Test = fn(&Device, &mut Shell) -> Result<()>;

const TESTS: &[(&str, Test)] = &[
    ("image", image),
    ("example", example),
    ("paths", paths),
    ("file-calls", file_calls),
    ("out-of-heap", out_of_heap),
    ("out-of-disk", out_of_disk),
    ("fat32", fat32),
    ("deep-nesting", deep_nesting),
];

/// A test's folder is the device's root.
#[derive(Clone)]
struct Device {
    embrun: PathBuf,
    desktop: Compiler,
}

impl Device {
    /// `options` are embrun's, and `words` the program's.
    fn run(&self, options: &str, program: impl Into<PathBuf>, words: &str) -> Invocation {
        let embrun = Invocation::new(&self.embrun).arg("--root=.").args(options.split_whitespace());
        embrun.arg(program.into()).args(words.split_whitespace())
    }

    fn embcc(&self, options: &str, words: &str) -> Invocation {
        self.run(options, dist::path(dist::EMBX), words)
    }

    fn expect_hello(&self, shell: &mut Shell, program: &str) -> Result<()> {
        let output = shell.run(&self.run("", program, ""))?;
        shell.expect_output(b"hello\n", &output)
    }

    fn program_case(&self, program: &Program) -> Case {
        let compile = self.desktop.at(Level::O2).args(&program.arguments).args(["-o", "program"]);
        let run = in_shell("mkdir -p data/tmp tmp", &self.run("", "program", ""));
        program.case_of(program.name.clone(), Some(compile), run)
    }
}

fn in_shell(preparation: &str, command: &Invocation) -> Invocation {
    Invocation::new("sh").args(["-c", &format!("{preparation} && {command}")])
}

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    dist::embx(compiler, &options.profile)?;
    let desktop = compiler.clone().with_options(&["--target=x86_64-emblink"]);
    let device = Device { embrun: dist::embrun(&options.profile)?, desktop };
    let mut programs = programs::read_all(&repository("tests/programs"))?;
    programs.retain(|Program { name, .. }| {
        name.starts_with("libc/") && !FOR_OTHER_SYSTEMS.iter().any(|other| name.starts_with(other))
    });
    let mut cases: Vec<_> = programs.iter().map(|program| device.program_case(program)).collect();
    for &(name, test) in TESTS {
        let device = device.clone();
        cases.push(Case::new(name.into(), move |shell| {
            shell.write("hello.c", HELLO)?;
            test(&device, shell)
        }));
    }
    Ok(cases)
}

/// The command must give status 1 and one line, and leave the folder `out` with just its old `program`.
fn expect_harmless_failure(shell: &mut Shell, command: &Invocation, message: &str) -> Result<()> {
    fs::create_dir_all(shell.folder.join("out"))?;
    shell.write("out/program", "old")?;
    let finished = shell.attempt(command)?;
    ensure!(finished.status.code() == Some(1), "expected status 1: {}", finished.describe());
    shell.expect_output(format!("embcc: error: {message}\n").as_bytes(), finished.stderr.as_bytes())?;
    shell.expect_output(b"old", &folders::read(&shell.folder.join("out/program"))?)?;
    expect_no_litter(shell)
}

fn expect_no_litter(shell: &Shell) -> Result<()> {
    let files = folders::entries(&shell.folder.join("out"))?;
    ensure!(files.len() == 1, "a temporary file was left: {files:?}");
    Ok(())
}

/// It needs no capability but FILESYSTEM, and has the other tools inside.
fn image(device: &Device, shell: &mut Shell) -> Result<()> {
    fs::copy(dist::path(dist::EMBX), shell.folder.join("embcc.embx"))?;
    shell.run(&device.embcc("", "read --parent-cap=filesystem embcc.embx"))?;
    shell.write("start.s", ".globl _start\n_start: movl $42, %edi\nmovl $2, %eax\nint $0x80\n")?;
    for words in ["-c start.s", "ar rcs start.a start.o", "ld --embx start.a -o program"] {
        shell.run(&device.embcc("", words))?;
    }
    let finished = shell.attempt(&device.run("", "program", ""))?;
    ensure!(finished.status.code() == Some(42), finished.describe());
    Ok(())
}

fn example(device: &Device, shell: &mut Shell) -> Result<()> {
    fs::copy(repository("examples/emblink/count_lines.c"), shell.folder.join("count_lines.c"))?;
    fs::create_dir_all(shell.folder.join("texts/folder"))?;
    shell.write("texts/one", "1\n")?;
    shell.write("texts/many", "line\n".repeat(3000))?;
    shell.run(&device.embcc("", "-Wall -Wextra -Werror -O2 count_lines.c -o program"))?;
    let output = shell.run(&device.run("", "program", "texts"))?;
    let expected = "May open files: yes\nMay use the network: no\n  3000 many\n     1 one\n  3001 in all\n";
    shell.expect_output(expected.as_bytes(), &output)
}

fn paths(device: &Device, shell: &mut Shell) -> Result<()> {
    fs::create_dir(shell.folder.join("system"))?;
    // The kernel would stop `..` at /system.
    shell.run(&device.embcc("--env=PWD=/system", "../hello.c -o ..//./program"))?;
    device.expect_hello(shell, "program")?;
    shell.run(&device.embcc("--env=PWD=relative", "-c hello.c -o /dev/null"))?;
    let piped = shell.run(&device.embcc("", "-S -xc - -o /dev/stdout").input("hello.c"))?;
    ensure!(String::from_utf8(piped)?.contains("main:"), "standard input was not compiled");

    let long_name = "x".repeat(255);
    for (words, message) in [
        ("hello.c -o /system/program", "cannot write '/system/program': Read-only file system"),
        ("hello.c -o missing/program", "cannot write 'missing/program': No such file or directory"),
        ("hello.c -o out", "cannot write 'out': Is a directory"),
        ("hello.c -o /out/../hello.c", "output '/out/../hello.c' would overwrite the input 'hello.c'"),
        (&format!("{long_name}.c"), &format!("cannot read '{long_name}.c': File name too long")),
    ] {
        expect_harmless_failure(shell, &device.embcc("", words), message)?;
    }
    Ok(())
}

/// However many units a command has, it asks about each path once, and writes its output in one call.
fn file_calls(device: &Device, shell: &mut Shell) -> Result<()> {
    fs::create_dir(shell.folder.join("include"))?;
    shell.write("include/both.h", "#include <stdio.h>\n")?;
    shell.write("first.c", "#include \"both.h\"\n")?;
    shell.write("second.c", "#include \"both.h\"\n")?;
    shell.write("program", "old")?;
    let finished =
        shell.attempt(&device.embcc("--trace", "-Iinclude first.c second.c hello.c -o program"))?;
    let count = |text: &str| finished.stderr.matches(text).count();
    for path in ["/both.h", "/include/both.h", "/include/stdio.h", "/first.c"] {
        ensure!(count(&format!("(\"{path}\"")) == 1, "{path} was not looked up once:\n{}", finished.stderr);
    }
    ensure!((count(" read("), count(" write(")) == (4, 1), "too many transfers:\n{}", finished.stderr);
    device.expect_hello(shell, "program")
}

fn out_of_heap(device: &Device, shell: &mut Shell) -> Result<()> {
    shell.write("large.c", LARGE)?;
    for limit in ["0", "128K", "2M"] {
        let command = device.embcc(&format!("--heap-limit={limit}"), "large.c -o out/program");
        expect_harmless_failure(shell, &command, "out of memory")?;
    }
    shell.run(&device.embcc("--heap-limit=8M", "hello.c -o program"))?;
    device.expect_hello(shell, "program")
}

fn out_of_disk(device: &Device, shell: &mut Shell) -> Result<()> {
    shell.write("large.c", LARGE)?;
    for options in ["", "--fat32"] {
        let command = in_shell("ulimit -f 100", &device.embcc(options, "large.c -o out/program"));
        let message = "cannot write 'out/program': No space left on device";
        expect_harmless_failure(shell, &command, message)?;
    }
    Ok(())
}

/// It can neither rename nor truncate, yet a longer output is replaced by a shorter one.
fn fat32(device: &Device, shell: &mut Shell) -> Result<()> {
    fs::create_dir(shell.folder.join("out"))?;
    shell.write("large.c", LARGE)?;
    for source in ["large.c", "hello.c"] {
        shell.run(&device.embcc("--fat32", &format!("{source} -o out/program")))?;
    }
    device.expect_hello(shell, "out/program")?;
    expect_no_litter(shell)
}

/// Whatever depth the core takes or refuses, it does so within the device's stack.
fn deep_nesting(device: &Device, shell: &mut Shell) -> Result<()> {
    let shapes = [
        ("return ", "(", "x", ")", ";"),
        ("return ", "f(", "x", ")", ";"),
        ("return ", "x + -(", "x", ")", ";"),
        ("return ", "x ? (", "x", ") : 1", ";"),
        ("return ", "({ ", "x", "; })", ";"),
        ("return ", "M(", "x", ")", ";"),
        ("", "for (;x;) {", "x--;", "}", ""),
        ("", "switch (x) { case 1: ", "x--;", "}", ""),
        ("", "struct { ", "int y;", "} y;", ""),
        ("int ", "(*", "p", ")(void)", ";"),
    ];
    for (start, open, middle, close, end) in shapes {
        for depth in [60, 80, 120, 250, 5000] {
            let body = [start, &open.repeat(depth), middle, &close.repeat(depth), end].concat();
            shell.write("deep.c", format!("#define M(x) x\nint f(int x) {{ {body} }}\n"))?;
            let on_desktop = shell.attempt(&device.desktop.command().args(["-w", "-O2", "-c", "deep.c"]))?;
            let on_device = shell.attempt(&device.embcc("", "-w -O2 -c deep.c"))?;
            ensure!(on_device.status == on_desktop.status, "{open} {depth} deep: {}", on_device.describe());
        }
    }
    Ok(())
}
