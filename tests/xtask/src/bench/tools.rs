//! Each tool beside GNU's, on a small file and on SQLite. GCC makes the inputs, so that neither side has its own.
//!
//! Ours is called through the links of `embcc install-links`, as a build would call it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::Invocation;
use crate::{debian, projects};

/// A name, GNU's command, and ours where that differs. `ADDRESSES` stands for those of every function.
const TOOLS: &[(&str, &str, Option<&str>)] = &[
    ("cc -c", "cc -w -c input.c -o result", None),
    ("cc -S", "cc -w -S input.c -o result", None),
    ("cc -fsyntax-only", "cc -w -fsyntax-only input.c", None),
    ("cc -M", "cc -M input.c", None),
    ("cpp", "cpp input.c -o result", None),
    ("as", "as input.s -o result", None),
    ("embas", "nasm -f elf64 input.asm -o result", Some("embas input.asm -o result")),
    ("ld", "ld input.o rest.o -o result", None),
    ("ld -r", "ld -r input.o rest.o -o result", None),
    ("cc, linking", "cc input.o start.o -lm -o result", None),
    ("cc -static", "cc -static input.o start.o -lm -o result", None),
    ("cc -shared", "cc -shared input.o -o result", None),
    ("ar r", "ar rcs new.a input.o", None),
    ("ar x", "ar x library.a member.o", None),
    ("ranlib", "ranlib library.a", None),
    ("nm", "nm program", None),
    ("size", "size program", None),
    ("strip", "strip program -o result", None),
    ("objcopy -O binary", "objcopy -O binary program result", None),
    ("objcopy -O ihex", "objcopy -O ihex program result", None),
    ("embpack", "objcopy -O srec static result.srec", Some("embpack static -o result.srec")),
    ("objdump -x", "objdump -x program", None),
    ("objdump -d", "objdump -d program", None),
    ("objdump -S", "objdump -S program", None),
    ("embdbg symbolize", "addr2line -afie program ADDRESSES", Some("embdbg symbolize program ADDRESSES")),
];

fn gnu(line: &str) -> Invocation {
    let mut words = line.split(' ');
    let tool = words.next().unwrap_or(line);
    // These would load every plug-in that is installed, and LLVM's alone takes 40 ms.
    let plugin =
        ["nm", "ar", "ranlib"].contains(&tool).then_some("--plugin=/usr/lib/bfd-plugins/liblto_plugin.so");
    Invocation::new(tool).args(plugin).args(words).env("LC_ALL", "C")
}

fn ours(line: &str, folder: &Path) -> Invocation {
    let mut words = line.split(' ');
    Invocation::new(folder.join("tools").join(words.next().unwrap_or(line))).args(words)
}

/// Makes the inputs, and gives the addresses of the program's functions.
fn prepare(source: &Path, folder: &Path) -> Result<Vec<String>> {
    fs::copy(source, folder.join("input.c"))?;
    fs::write(folder.join("start.c"), "__attribute__((weak)) int main(void) { return 0; }\n")?;
    let steps = [
        "gcc -w -g -fPIC -S input.c",
        "as input.s -o input.o",
        "cp input.o member.o",
        "ar rc library.a member.o",
        "gcc input.o -shared -o program",
        "gcc -c start.c",
    ];
    steps.into_iter().try_for_each(|line| gnu(line).run_tool(folder).map(drop))?;
    // A static link needs a definition of everything that the file takes from the C library.
    let missing = gnu("nm -uj input.o").run_tool(folder)?;
    let names = missing.lines().filter(|name| *name != "_GLOBAL_OFFSET_TABLE_").chain(["_start"]);
    let rest: String = names.map(|name| format!(".globl {name}\n{name}: ret\n")).collect();
    fs::write(folder.join("rest.s"), rest)?;
    gnu("as --noexecstack rest.s -o rest.o").run_tool(folder)?;
    gnu("ld input.o rest.o -o static").run_tool(folder)?;

    let symbols = gnu("nm program").run_tool(folder)?.to_lowercase();
    let addresses = Vec::from_iter(symbols.lines().filter_map(|line| Some(line.split_once(" t ")?.0.into())));
    fs::write(folder.join("input.asm"), (0..addresses.len()).map(nasm_function).collect::<String>())?;
    Ok(addresses)
}

/// No compiler writes NASM's syntax, so its input is a loop for each of the program's functions.
fn nasm_function(number: usize) -> String {
    format!(
        "global sum{number}\nsum{number}:\n push rbx\n xor eax, eax\n.again:\n mov ebx, [rdi + rsi * 4 + {number}]\n \
         test ebx, ebx\n jz .done\n add rax, rbx\n dec rsi\n jnz .again\n call sum0\n.done:\n pop rbx\n ret\n"
    )
}

/// Prints a row for our command and GNU's, and gives the ratio of their times.
fn compare(name: &str, contenders: [Invocation; 2], rounds: u64, folder: &Path) -> Result<f64> {
    let costs = contest(&contenders, rounds, |command| {
        // An archiver does other work on an archive that exists.
        _ = fs::remove_file(folder.join("new.a"));
        Cost::of([command], folder)
    })?;
    let [ours, theirs] = [0, 1].map(|index| costs[index].processor_seconds * 1000.0);
    print_row(&[name.into(), format!("{ours:.1}"), format!("{theirs:.1}"), format!("{:.2}", ours / theirs)]);
    Ok(ours / theirs)
}

fn with_links(compiler: &Compiler, name: &str) -> Result<PathBuf> {
    let folder = folders::scratch(name)?;
    compiler.command().args(["install-links", "tools"]).run_tool(&folder)?;
    Ok(folder)
}

const HEADINGS: [&str; 4] = ["", "embcc", "GNU", "Ratio"];

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(&["nasm"])?;
    let inputs = [
        ("a small file", repository("tests/utilities/sample.c")),
        ("SQLite", projects::sqlite()?.library[0].clone()),
    ];
    let mut goals = Vec::new();
    for (input, source) in inputs {
        let folder = with_links(compiler, "bench/tools")?;
        let addresses = prepare(&source, &folder)?.join(" ");
        start_table(&format!("Tools on {input}, CPU ms"), &HEADINGS);
        let mut worst: f64 = 0.0;
        for &(name, theirs, own) in TOOLS.iter().filter(|(name, ..)| options.selects(name)) {
            let [own, theirs] = [own.unwrap_or(theirs), theirs].map(|it| it.replace("ADDRESSES", &addresses));
            // A few milliseconds are noisy, and gcc takes seconds to compile.
            let rounds = options.count.unwrap_or(if ["cc -c", "cc -S"].contains(&name) { 2 } else { 15 });
            worst = worst.max(compare(
                &format!("`{name}`"),
                [ours(&own, &folder), gnu(&theirs)],
                rounds,
                &folder,
            )?);
        }
        if options.selects_all() {
            goals.push(Goal::new("CPU time of the slowest tool over GNU's", input, 1.0, worst));
        }
    }
    Ok(goals)
}

/// Whole builds from a fresh copy, in which only `PATH` chooses the toolchain.
pub fn builds(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(&["cmake", "libnewlib-arm-none-eabi", "gcc-arm-none-eabi", "make"])?;
    let source = |package| debian::source(package, |_| Ok(()));
    let builds = [
        ("a small firmware's Makefile", repository("tests/builds/foreign"), "make"),
        ("zlib's `configure` and `make`", source("zlib")?, "CC=cc ./configure && make"),
        ("cJSON through CMake", source("cjson")?, "CC=cc cmake -B build && cmake --build build"),
    ];
    let folder = with_links(compiler, "bench/builds")?;
    start_table("Whole builds, CPU ms", &HEADINGS);
    let mut goals = Vec::new();
    for (name, source, script) in builds {
        let build = |path: &str| {
            let script =
                format!("PATH={path}; rm -rf copy && cp -rp \"$0\" copy && cd copy && {{ {script}; }} 2>&1");
            Invocation::new("sh").args(["-c", &script]).arg(&source)
        };
        let ratio = compare(
            name,
            ["\"$PWD/tools:$PATH\"", "\"$PATH\""].map(build),
            options.count.unwrap_or(2),
            &folder,
        )?;
        goals.push(Goal::new("CPU time over that with GNU's tools", name, 1.0, ratio));
    }
    Ok(goals)
}
