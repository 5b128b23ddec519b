//! Firmware at `-Os`: how large four libraries are on three processors, and how long they take to compile.
//!
//! Both compilers see the same headers. Sizes are taken after a link, since RISC-V code shrinks there; what the
//! libraries leave undefined is given an address beside them, so no C library is counted.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow};
use object::{Object, ObjectSymbol};

use super::measure::{Cost, contest};
use super::size::code_size;
use super::{Goal, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::process::Invocation;
use crate::projects::{self, Fetch, Project};
use crate::{debian, folders, platform};

const PROCESSORS: [(&str, &str, &[&str]); 3] = [
    ("Cortex-M4F", "mps2-an386", &[]),
    ("Cortex-M0", "microbit", &[]),
    ("RV32IMAC", "virt-rv32", &["-msave-restore", "-mcmodel=medlow"]),
];

const LIBRARIES: [(&str, Fetch); 4] =
    [("lua", projects::lua), ("zlib", zlib), ("lwip", projects::lwip), ("cjson", cjson)];

const SCRIPT: &str = "SECTIONS {
  .text 0x08000000 : { *(.text .text.*) outside = .; } .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  .data 0x20000000 : { *(.data .data.* .sdata .sdata.*) } .bss : { *(.sbss .sbss.* .bss .bss.*) }
}";

/// Without the functions for files.
fn zlib() -> Result<Project> {
    let mut project = projects::zlib_library()?;
    project.library.retain(|source| !folders::stem(source).starts_with("gz"));
    Ok(project)
}

/// Without the utilities.
fn cjson() -> Result<Project> {
    let mut project = projects::cjson()?;
    project.library.truncate(1);
    Ok(project)
}

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(platform::PACKAGES)?;
    let headings = ["", "Library", "Bytes", "gcc's", "Ratio", "CPU ms", "gcc's", "Ratio"];
    start_table("Firmware at `-Os`: `.text` and `.rodata` once linked, and the time of `-c`", &headings);
    let mut goals = Vec::new();
    for (processor, name, extra) in PROCESSORS {
        let platform = &platform::named(name)?[0];
        let contenders =
            [(platform.select(compiler), "ours"), (platform.gcc(), "gcc")].map(|(contender, folder)| {
                (
                    contender.with_options(&["-ffunction-sections", "-fdata-sections"]).with_options(extra),
                    folder,
                )
            });
        let (mut sizes, mut seconds) = ([0; 2], [0.0; 2]);
        for (library, fetch) in
            LIBRARIES.into_iter().filter(|(library, _)| options.selects(&format!("{name}/{library}")))
        {
            let (project, mut own_sizes) = (fetch()?, Vec::new());
            let costs = contest(&contenders, options.count.unwrap_or(1), |(contender, folder)| {
                let (folder, mut cost) = (
                    folders::scratch(&format!("bench/firmware/{name}/{library}/{folder}"))?,
                    Cost::default(),
                );
                for source in &project.library {
                    cost.add_run(&project.compile(contender, Level::Os, source), &folder)?;
                }
                own_sizes.push(linked_size(&project, &platform.gnu_linker(), &folder)?);
                Ok(cost)
            })?;
            let own_seconds = [0, 1].map(|index| costs[index].processor_seconds);
            print_figures(processor, library, [own_sizes[0], own_sizes[1]], own_seconds);
            sizes = [0, 1].map(|index| sizes[index] + own_sizes[index]);
            seconds = [0, 1].map(|index| seconds[index] + own_seconds[index]);
        }
        if sizes[1] != 0 {
            print_figures(processor, "together", sizes, seconds);
            let goal = |what, limit, measured| Goal {
                subject: format!("{processor} firmware, {what} / gcc's"),
                limit,
                measured,
            };
            goals.extend([
                goal("size", 1.15, sizes[0] as f64 / sizes[1] as f64),
                goal("CPU time", 0.125, seconds[0] / seconds[1]),
            ]);
        }
    }
    Ok(goals)
}

fn print_figures(processor: &str, library: &str, sizes: [u64; 2], seconds: [f64; 2]) {
    let cells = |[ours, theirs]: [f64; 2]| {
        [format!("{ours:.0}"), format!("{theirs:.0}"), format!("{:.3}", ours / theirs)]
    };
    let figures = [cells(sizes.map(|size| size as f64)), cells(seconds.map(|seconds| seconds * 1000.0))];
    print_row(&[&[processor.into(), library.into()], figures.as_flattened()].concat());
}

/// GNU ld links both compilers' objects, so that only their code differs.
fn linked_size(project: &Project, linker: &Invocation, folder: &Path) -> Result<u64> {
    let objects: Vec<_> = project.library.iter().map(|source| projects::object(source)).collect();
    let mut undefined = BTreeSet::new();
    for name in &objects {
        let bytes = folders::read(&folder.join(name))?;
        let file = object::File::parse(&*bytes).map_err(|error| anyhow!("{name} is malformed: {error}"))?;
        let names =
            file.symbols().filter(|symbol| symbol.is_undefined()).filter_map(|symbol| symbol.name().ok());
        undefined.extend(
            names.filter(|name| !name.is_empty()).map(|name| format!("PROVIDE({name} = outside);\n")),
        );
    }
    std::fs::write(folder.join("script.ld"), format!("{SCRIPT}\n{}", String::from_iter(undefined)))?;
    linker.clone().args(["-T", "script.ld", "-o", "linked"]).args(objects).run_tool(folder)?;
    code_size(&folder.join("linked"))
}
