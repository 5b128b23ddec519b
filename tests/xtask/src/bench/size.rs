//! How large the code is at `-Os`: the instructions and constants of each project's library.

use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSection};

use super::{Goal, geometric_mean, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::folders;
use crate::options::Options;
use crate::process::Shell;
use crate::projects::{self, Project};

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    // embcc makes static programs, so the peers are spared the cost of position independence too.
    let peers = [Compiler::gcc(), Compiler::clang()].map(|peer| peer.with_options(&["-fno-pie", "-no-pie"]));
    let headings = ["", &compiler.name, "gcc", "Ratio", "clang", "Ratio"];
    start_table("Code size at `-Os`, bytes of `.text` and `.rodata`", &headings);
    let mut ratios = [Vec::new(), Vec::new()];
    for &(name, fetch) in projects::ALL.iter().filter(|(name, _)| options.selects(name)) {
        let project = fetch()?;
        let mut shell = Shell::new(folders::scratch(&format!("bench/size/{name}"))?);
        project.build(compiler, Level::Os, &mut shell)?;
        let ours = library_size(&project, &shell.folder)?;
        let mut row = vec![name.into(), ours.to_string()];
        for (peer, ratios) in peers.iter().zip(&mut ratios) {
            let theirs = library_size(&project, &project.peer_build(peer, Level::Os)?)?;
            let ratio = ours as f64 / theirs as f64;
            ratios.push(ratio);
            row.extend([theirs.to_string(), format!("{ratio:.2}")]);
        }
        print_row(&row);
    }
    let [to_gcc, to_clang] =
        [geometric_mean(&ratios[0])?, geometric_mean(&ratios[1])?].map(|mean| format!("{mean:.2}"));
    print_row(&["geometric mean".into(), String::new(), String::new(), to_gcc, String::new(), to_clang]);
    Ok(Vec::new())
}

fn library_size(project: &Project, build: &Path) -> Result<u64> {
    project.library.iter().map(|source| code_size(&build.join(projects::object(source)))).sum()
}

/// The instructions and constants of an ELF file.
pub(super) fn code_size(path: &Path) -> Result<u64> {
    let is_counted = |name: &str| name.starts_with(".text") || name.starts_with(".rodata");
    folders::read_object(path, |file| {
        file.sections()
            .filter(|section| section.name().is_ok_and(is_counted))
            .map(|section| section.size())
            .sum()
    })
}
