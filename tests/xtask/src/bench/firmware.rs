//! Firmware's code: how large some libraries are on three processors, and how long they take to compile.
//!
//! All compilers see the same headers. Sizes are taken after a link, since RISC-V code shrinks there; what the
//! libraries leave undefined is given an address beside them, so no C library is counted. The peers' times are
//! those of the run that made their objects, unless `--count` asks for rounds of all four builds in turn.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSymbol};

use super::compile_time::SHARE_OF_PEER;
use super::measure::{Cost, contest};
use super::size::code_size;
use super::{Goal, peers, print_row, programs, start_table};
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::Invocation;
use crate::projects::{self, Fetch, Project};
use crate::{debian, folders};

/// Each with its platform.
pub(super) const PROCESSORS: [(&str, &str); 3] =
    [("Cortex-M4F", "mps2-an386"), ("Cortex-M0", "m0"), ("RV32IMAC", "virt-rv32")];

/// What makes gcc's code smallest, on Arm and on RISC-V.
pub(super) const GCC_OPTIONS: [&[&str]; 2] = [&[], &["-msave-restore", "-mcmodel=medlow"]];
/// The same for clang, with gcc's ABI.
const CLANG_OPTIONS: [&[&str]; 2] = [&["-fshort-enums"], GCC_OPTIONS[1]];

pub(super) const LIBRARIES: &[(&str, Fetch)] =
    &[("lua", projects::lua), ("zlib", zlib), ("lwip", projects::lwip), ("cjson", cjson)];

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

/// Ours at `-Oz` and at `-Os`, then gcc and clang.
fn contenders(compiler: &Compiler, platform: &Platform) -> [(Compiler, Level); 4] {
    let machine = usize::from(!platform.is_arm());
    [
        (platform.select(compiler), Level::Oz),
        (platform.select(compiler).with_options(GCC_OPTIONS[machine]), Level::Os),
        (platform.gcc().with_options(GCC_OPTIONS[machine]), Level::Os),
        (platform.clang().with_options(CLANG_OPTIONS[machine]), Level::Oz),
    ]
    .map(|(contender, level)| {
        (contender.with_options(&["-ffunction-sections", "-fdata-sections", "-fomit-frame-pointer"]), level)
    })
}

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(platform::PACKAGES)?;
    let builds = ["`-Oz`", "`-Os`", "gcc `-Os`", "clang `-Oz`"];
    let headings = [&["", "Library"][..], &builds, &["Ratio"], &builds, &["Ratio"]].concat();
    let title =
        "Firmware: bytes of `.text` and `.rodata` once linked, then CPU ms of `-c`; `-Oz` / the better peer";
    start_table(title, &headings);
    let mut goals = Vec::new();
    for (processor, name) in PROCESSORS {
        let platform = &platform::named(name)?[0];
        let (contenders, mut totals) = (contenders(compiler, platform), [[0.0; 4]; 2]);
        let is_selected = |(library, _): &&(&str, Fetch)| options.selects(&format!("{name}/{library}"));
        for (library, fetch) in programs(options, LIBRARIES).iter().filter(is_selected) {
            let project = Project { mains: Vec::new(), ..fetch()? };
            let (mut figures, scratch) = ([[0.0; 4]; 2], format!("bench/firmware/{name}/{library}"));
            let costs = contest(&[0, 1, 2, 3], options.count.unwrap_or(1), |&index| {
                let ((contender, level), folder) =
                    (&contenders[index], folders::scratch(&format!("{scratch}/{index}"))?);
                let (objects, cost) = if index < 2 || options.count.is_some() {
                    (folder.clone(), peers::compile(&project, contender, *level, &folder)?)
                } else {
                    let objects = peers::objects(&project, contender, *level)?;
                    let processor_seconds = peers::seconds(&objects)?;
                    (objects, Cost { processor_seconds, ..Cost::default() })
                };
                figures[0][index] = linked_size(&project, &platform.gnu_linker(), &objects, &folder)? as f64;
                Ok(cost)
            })?;
            figures[1] = std::array::from_fn(|index| costs[index].processor_seconds * 1000.0);
            print_figures(processor, library, figures);
            let case = format!("{library}, {processor}");
            goals.push(Goal::new(
                "`-Oz` firmware size / the smaller peer's",
                &case,
                1.0,
                ratio(figures[0], 0),
            ));
            totals
                .as_flattened_mut()
                .iter_mut()
                .zip(figures.as_flattened())
                .for_each(|(total, figure)| *total += figure);
        }
        if programs(options, LIBRARIES).iter().all(|library| is_selected(&library)) {
            print_figures(processor, "together", totals);
            for (index, (_, level)) in contenders[..2].iter().enumerate() {
                let what = format!("`{level}` firmware, CPU time / the faster peer's");
                goals.push(Goal::new(&what, processor, SHARE_OF_PEER, ratio(totals[1], index)));
            }
        }
    }
    Ok(goals)
}

fn ratio(figures: [f64; 4], ours: usize) -> f64 {
    figures[ours] / figures[2].min(figures[3])
}

fn print_figures(processor: &str, library: &str, sizes_and_times: [[f64; 4]; 2]) {
    let mut row = vec![processor.into(), library.into()];
    for figures in sizes_and_times {
        row.extend(figures.map(|figure| format!("{figure:.0}")));
        row.push(format!("{:.3}", ratio(figures, 0)));
    }
    print_row(&row);
}

/// GNU ld links all compilers' objects, so that only their code differs.
fn linked_size(project: &Project, linker: &Invocation, build: &Path, folder: &Path) -> Result<u64> {
    let objects: Vec<_> = project.library.iter().map(|source| build.join(projects::object(source))).collect();
    let mut undefined = BTreeSet::new();
    for name in &objects {
        folders::read_object(name, |file| {
            let names =
                file.symbols().filter(|symbol| symbol.is_undefined()).filter_map(|symbol| symbol.name().ok());
            undefined.extend(
                names.filter(|name| !name.is_empty()).map(|name| format!("PROVIDE({name} = outside);\n")),
            );
        })?;
    }
    std::fs::write(folder.join("script.ld"), format!("{SCRIPT}\n{}", String::from_iter(undefined)))?;
    linker.clone().args(["-T", "script.ld", "-o", "linked"]).args(objects).run_tool(folder)?;
    code_size(&folder.join("linked"))
}
