//! How many instructions programs execute on Cortex-M4, RV32 and AArch64, against those that `gcc -O2` makes of them.
//!
//! Both compilers see our headers, and their objects are linked with our library, so only the compiler differs.
//! The library's share is the same on both sides and draws the ratio towards 1, so the programs' own functions are
//! also counted apart.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Goal, geometric_mean, peers, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::debian;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::Shell;
use crate::profile::{self, Profile};
use crate::projects::{self, Fetch, Project, aside};

/// Each with its board and its goal.
const PROCESSORS: [(&str, &str, f64); 3] =
    [("Cortex-M4F", "mps2-an386", 1.05), ("RV32IMAC", "virt-rv32", 1.05), ("AArch64", "virt-aarch64", 1.10)];

const GOAL: &str = "`-O2` instructions executed / gcc's";

/// Each is driven by the program of its name in `tests/bench/workloads`, and takes these further options.
const LIBRARIES: [(&str, Fetch, &[&str]); 5] = [
    ("lua", projects::lua, &["-Dluai_makeseed(state)=0", "-Dl_randomizePivot()=0"]),
    ("zlib", projects::zlib_library, &[]),
    ("bzip2", projects::bzip2, &["-DBZ_NO_STDIO"]),
    ("cjson", projects::cjson, &[]),
    ("lwip", projects::lwip, &[]),
];

/// The sources that need files or an operating system.
const LEFT_OUT: [&str; 8] = ["gzclose", "gzlib", "gzread", "gzwrite", "linit", "liolib", "loadlib", "loslib"];

pub(super) fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(platform::PACKAGES)?;
    let headings =
        ["", "Program", "Thousands", "gcc's", "Ratio", "Ratio without the C library", "Compile time / gcc's"];
    start_table("Instructions executed at `-O2`", &headings);
    let mut goals = Vec::new();
    for (processor, board, limit) in PROCESSORS {
        let platform = &platform::named(board)?[0];
        for (group, programs) in
            [("libraries", libraries(board, options)?), ("kernels", kernels(board, options)?)]
        {
            let mut columns = [const { Vec::new() }; 3];
            for (name, project) in &programs {
                let [ours, theirs] = count_both(compiler, platform, name, project)?;
                let ratios = [
                    ours.whole as f64 / theirs.whole as f64,
                    ours.own as f64 / theirs.own as f64,
                    ours.compile_seconds / theirs.compile_seconds,
                ];
                print_figures(
                    processor,
                    name,
                    [ours.whole, theirs.whole].map(|n| (n / 1000).to_string()),
                    ratios,
                );
                if group == "libraries" {
                    goals.push(Goal::new(GOAL, &format!("{name}, {processor}"), limit, ratios[0]));
                }
                if group == "libraries" && platform.is_aarch64() {
                    goals.push(Goal::new(
                        "`-O2` compile time / gcc's",
                        &format!("{name}, {processor}"),
                        0.1,
                        ratios[2],
                    ));
                }
                columns.iter_mut().zip(ratios).for_each(|(column, ratio)| column.push(ratio));
            }
            if !programs.is_empty() {
                let means = [
                    geometric_mean(&columns[0])?,
                    geometric_mean(&columns[1])?,
                    geometric_mean(&columns[2])?,
                ];
                print_figures(
                    processor,
                    &format!("geometric mean of the {group}"),
                    Default::default(),
                    means,
                );
                if group == "kernels" && options.selects(&format!("{board}/kernels/")) {
                    goals.push(Goal::new(GOAL, &format!("the kernels, {processor}"), limit, means[0]));
                }
            }
        }
    }
    Ok(goals)
}

fn print_figures(processor: &str, program: &str, counts: [String; 2], ratios: [f64; 3]) {
    print_row(
        &[&[processor.into(), program.into()][..], &counts, &ratios.map(|ratio| format!("{ratio:.3}"))]
            .concat(),
    );
}

fn libraries(board: &str, options: &Options) -> Result<Vec<(String, Project)>> {
    let tuned = LIBRARIES.map(|(name, ..)| name);
    let names =
        if options.aside { aside::ALL.iter().map(|(name, _)| *name).collect() } else { tuned.to_vec() };
    let names = names.into_iter().filter(|name| options.selects(&format!("{board}/libraries/{name}")));
    names.map(|name| Ok((name.into(), workload(name)?))).collect()
}

/// A library with the program that drives it.
pub fn workload(name: &str) -> Result<Project> {
    if let Some((_, fetch)) = aside::ALL.iter().find(|(known, _)| *known == name) {
        return fetch();
    }
    let (_, fetch, extra) =
        LIBRARIES.into_iter().find(|(known, ..)| *known == name).context("no such workload")?;
    let mut project = fetch()?;
    project.library.retain(|source| !LEFT_OUT.contains(&folders::stem(source).as_str()));
    project.options.extend(project.library[0].parent().map(|folder| format!("-I{}", folder.display())));
    project.options.extend(extra.iter().map(|&option| option.into()));
    project.mains = vec![repository(&format!("tests/bench/workloads/{name}.c"))];
    Ok(project)
}

fn kernels(board: &str, options: &Options) -> Result<Vec<(String, Project)>> {
    let sources = folders::files(&repository("tests/bench/kernels"), "c")?.into_iter();
    let programs =
        sources.map(|source| (folders::stem(&source), projects::library_alone(Vec::new(), vec![source])));
    Ok(programs
        .filter(|(name, _)| !options.aside && options.selects(&format!("{board}/kernels/{name}")))
        .collect())
}

struct Count {
    whole: u64,
    /// In functions that the compiler under test made.
    own: u64,
    /// The CPU time that the compiler took.
    compile_seconds: f64,
}

/// Ours, then gcc's. The programs must print the same.
fn count_both(compiler: &Compiler, platform: &Platform, name: &str, project: &Project) -> Result<[Count; 2]> {
    let shell = |side| {
        folders::scratch(&format!("bench/instructions/{}/{name}/{side}", platform.name)).map(Shell::new)
    };
    let (mut ours, mut theirs) = (shell("ours")?, shell("gcc")?);
    let cost = peers::compile(project, &platform.select(compiler), Level::O2, &ours.folder)?;
    let (our_objects, their_objects) =
        (ours.folder.clone(), peers::objects(project, &platform.gcc(), Level::O2)?);
    let count = |folder: &Path, compile_seconds, shell: &mut Shell| -> Result<(Count, Vec<u8>)> {
        let objects: Vec<_> = project.sources().map(|source| folder.join(projects::object(source))).collect();
        let profile = Profile::of(platform.run(compiler, &objects), shell)?;
        let lines = profile.functions.iter().map(|(name, count)| format!("{count} {name}\n"));
        shell.write("functions", String::from_iter(lines))?;
        let mut own_functions = BTreeSet::new();
        for object in &objects {
            own_functions.extend(profile::functions_in(object)?.into_iter().map(|(_, name)| name));
        }
        let own = own_functions.iter().filter_map(|name| profile.functions.get(name)).sum();
        Ok((Count { whole: profile.total(), own, compile_seconds }, profile.output))
    };
    let ((our_count, output), (their_count, expected)) = (
        count(&our_objects, cost.processor_seconds, &mut ours)?,
        count(&their_objects, peers::seconds(&their_objects)?, &mut theirs)?,
    );
    ours.expect_output(&expected, &output).map_err(|error| error.context(ours.reproduction()))?;
    Ok([our_count, their_count])
}
