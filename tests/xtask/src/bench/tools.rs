//! Each tool beside GNU's, on a small file and on SQLite. GCC makes the inputs, so that neither side has its own.

use std::path::Path;

use anyhow::Result;

use super::measure::{Cost, contest};
use super::{Goal, print_row, start_table};
use crate::compiler::Compiler;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::process::Invocation;
use crate::projects;

/// A name, GNU's command, and the words for `embcc` where those differ.
const TOOLS: [(&str, &str, Option<&str>); 12] = [
    ("nm", "nm program", None),
    ("size", "size program", None),
    ("objcopy -O binary", "objcopy -O binary program result", None),
    ("objcopy -O ihex", "objcopy -O ihex program result", None),
    ("strip", "strip program -o result", None),
    ("objdump -d", "objdump -d program", None),
    ("ar", "ar rcs new.a input.o", None),
    ("ranlib", "ranlib library.a", None),
    ("as", "as input.s -o result", Some("-c input.s -o result")),
    ("ld", "ld input.o rest.o -o result", None),
    ("ld -shared", "gcc -shared input.o -o result", Some("--libc=system -shared input.o -o result")),
    ("cpp", "cpp input.c -o result", Some("--libc=system -E input.c -o result")),
];

fn gnu(line: &str) -> Invocation {
    let mut words = line.split(' ');
    let tool = words.next().unwrap_or(line);
    // These would load every plug-in that is installed, and LLVM's alone takes 40 ms.
    let plugin =
        ["nm", "ar", "ranlib"].contains(&tool).then_some("--plugin=/usr/lib/bfd-plugins/liblto_plugin.so");
    Invocation::new(tool).args(plugin).args(words).env("LC_ALL", "C")
}

fn prepare(source: &Path, folder: &Path) -> Result<()> {
    std::fs::copy(source, folder.join("input.c"))?;
    let steps = [
        "gcc -w -g -fPIC -S input.c",
        "as input.s -o input.o",
        "ar rc library.a input.o",
        "gcc input.o -shared -o program",
    ];
    steps.into_iter().try_for_each(|line| gnu(line).run_tool(folder).map(drop))?;
    // A static link needs a definition of everything that the file takes from the C library.
    let missing = gnu("nm -uj input.o").run_tool(folder)?;
    let names = missing.lines().filter(|name| *name != "_GLOBAL_OFFSET_TABLE_").chain(["_start"]);
    let rest: String = names.map(|name| format!(".globl {name}\n{name}: ret\n")).collect();
    std::fs::write(folder.join("rest.s"), rest)?;
    gnu("as --noexecstack rest.s -o rest.o").run_tool(folder).map(drop)
}

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    let inputs = [
        ("a small file", repository("tests/utilities/sample.c")),
        ("SQLite", projects::sqlite()?.library[0].clone()),
    ];
    let mut goals = Vec::new();
    for (input, source) in inputs {
        let folder = folders::scratch("bench/tools")?;
        prepare(&source, &folder)?;
        start_table(&format!("Tools on {input}, CPU ms"), &["", "embcc", "GNU", "Ratio"]);
        let mut worst: f64 = 0.0;
        for (name, theirs, ours) in TOOLS {
            let contenders = [compiler.command().args(ours.unwrap_or(theirs).split(' ')), gnu(theirs)];
            let costs = contest(&contenders, options.count.unwrap_or(5), |command| {
                // An archiver does other work on an archive that exists.
                _ = std::fs::remove_file(folder.join("new.a"));
                let mut cost = Cost::default();
                cost.add_run(command, &folder).map(|()| cost)
            })?;
            let [ours, theirs] = [0, 1].map(|index| costs[index].processor_seconds * 1000.0);
            print_row(&[
                format!("`{name}`"),
                format!("{ours:.1}"),
                format!("{theirs:.1}"),
                format!("{:.2}", ours / theirs),
            ]);
            worst = worst.max(ours / theirs);
        }
        goals.push(Goal::new("CPU time of the slowest tool over GNU's", input, 1.0, worst));
    }
    Ok(goals)
}
