//! AVR's code: how large it is beside avr-gcc's, and how long it takes to compile.
//!
//! Both compilers see the same headers. Sizes are those of the objects, before a linker has shortened any call.

use std::path::Path;

use anyhow::Result;

use super::firmware::LIBRARIES;
use super::measure::contest;
use super::size::code_size;
use super::{Goal, peers, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::projects::{self, Fetch, Project};
use crate::{debian, platform};

fn kernels() -> Result<Project> {
    Ok(projects::library_alone(Vec::new(), folders::files(&repository("tests/bench/kernels"), "c")?))
}

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(&["gcc-avr"])?;
    let platform = &platform::AVR[0];
    let builds = [
        (platform.select(compiler), Level::Os),
        (platform.gcc(), Level::Os),
        (platform.select(compiler), Level::Oz),
    ];
    let headings = ["`-Os`", "avr-gcc `-Os`", "`-Oz`", "Ratio"];
    let title = "ATmega2560: bytes of `.text` and `.rodata`, then CPU ms of `-c`; `-Os` / avr-gcc";
    start_table(title, &[&[""][..], &headings, &headings].concat());
    let (mut goals, mut total_times) = (Vec::new(), [0.0; 2]);
    // Lua needs a wider int.
    let libraries = LIBRARIES.iter().copied().filter(|(name, _)| *name != "lua");
    for (name, fetch) in
        libraries.chain([("kernels", kernels as Fetch)]).filter(|(name, _)| options.selects(name))
    {
        let (project, mut sizes) = (Project { mains: Vec::new(), ..fetch()? }, [0.0; 3]);
        let costs = contest(&[0, 1, 2], options.count.unwrap_or(1), |&index| {
            let ((contender, level), folder) =
                (&builds[index], folders::scratch(&format!("bench/avr/{name}/{index}"))?);
            let cost = peers::compile(&project, &contender.clone().with_options(&["-w"]), *level, &folder)?;
            sizes[index] = size_of_objects(&project, &folder)? as f64;
            Ok(cost)
        })?;
        let times = std::array::from_fn(|index| costs[index].processor_seconds * 1000.0);
        let mut row = vec![name.into()];
        for figures in [sizes, times] {
            row.extend(figures.map(|figure| format!("{figure:.0}")));
            row.push(format!("{:.3}", figures[0] / figures[1]));
        }
        print_row(&row);
        goals.push(Goal::new("AVR `-Os` size / avr-gcc's", name, 1.1, sizes[0] / sizes[1]));
        total_times = [total_times[0] + times[0], total_times[1] + times[1]];
    }
    if options.selects_all() {
        let ratio = total_times[0] / total_times[1];
        goals.push(Goal::new("AVR `-Os`, CPU time / avr-gcc's", "together", 0.1, ratio));
    }
    Ok(goals)
}

fn size_of_objects(project: &Project, folder: &Path) -> Result<u64> {
    project.library.iter().map(|source| code_size(&folder.join(projects::object(source)))).sum()
}
