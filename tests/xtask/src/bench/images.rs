//! Whole firmware images: ours at `-Oz -flto` against gcc's at `-Os -flto` with section GC and picolibc.
//!
//! Each library is driven by its program in `tests/bench/workloads`. An image counts all that is stored in flash:
//! vectors, start-up code, the C library and the first values of variables. The very files that are measured
//! run in QEMU, and must print the same.

use std::path::Path;

use anyhow::Result;
use object::{Object, ObjectSection, SectionFlags, elf};

use super::firmware::{GCC_OPTIONS, PROCESSORS};
use super::{Goal, instructions, peers, picolibc, print_row, start_table};
use crate::compiler::{Compiler, Level};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::Shell;
use crate::projects::aside;
use crate::{debian, folders};

/// Each with the smallest `printf` of picolibc that can print what it does.
const PROGRAMS: &[(&str, &str)] =
    &[("lua", "DOUBLE"), ("zlib", "INTEGER"), ("lwip", "INTEGER"), ("cjson", "DOUBLE")];

pub fn run(compiler: &Compiler, options: &Options) -> Result<Vec<Goal>> {
    debian::install(&[platform::PACKAGES, picolibc::PACKAGES].concat())?;
    start_table("Whole images at `-Oz -flto`, bytes of flash", &["", "Program", "Bytes", "gcc's", "Ratio"]);
    let mut goals = Vec::new();
    let held_aside = Vec::from_iter(aside::ALL.iter().map(|(name, _)| (*name, "INTEGER")));
    let programs = if options.aside { &held_aside[..] } else { PROGRAMS };
    for (processor, name) in PROCESSORS {
        let platform = &platform::named(name)?[0];
        for &(program, printf) in
            programs.iter().filter(|(program, _)| options.selects(&format!("{name}/{program}")))
        {
            let project = instructions::workload(program)?;
            let mut shell = Shell::new(folders::scratch(&format!("bench/images/{name}/{program}"))?);
            let output = shell.run(
                &platform
                    .run(compiler, project.sources())
                    .args(["-Oz", "-flto", "-w"])
                    .args(&project.options),
            )?;
            let gcc = gcc_with_picolibc(platform, printf);
            let image = peers::kept("image", &project, (&gcc, Level::Os), |folder| {
                project
                    .compiler(&gcc, Level::Os)
                    .args(project.sources())
                    .args(["-lm", "-o", "program"])
                    .run_tool(folder)
                    .map(drop)
            })?
            .join("program");
            let expected = shell.run(&picolibc::emulate(platform, &image))?;
            shell.expect_output(&expected, &output).map_err(|error| error.context(shell.reproduction()))?;
            let [ours, theirs] = [flash_size(&shell.folder.join("program"))?, flash_size(&image)?];
            let ratio = ours as f64 / theirs as f64;
            print_row(&[
                processor.into(),
                program.into(),
                ours.to_string(),
                theirs.to_string(),
                format!("{ratio:.3}"),
            ]);
            let case = format!("{program}, {processor}");
            goals.push(Goal::new("`-Oz -flto` image / gcc's", &case, 0.9, ratio));
        }
    }
    Ok(goals)
}

fn gcc_with_picolibc(platform: &Platform, printf: &str) -> Compiler {
    picolibc::gcc_for_emulator(platform)
        .with_options(GCC_OPTIONS[usize::from(!platform.is_arm())])
        .with_options(&["-flto", "-ffunction-sections", "-fdata-sections"])
        .with_options(&[&format!("-DPICOLIBC_{printf}_PRINTF_SCANF")])
}

/// The sections that have contents and are loaded.
pub(super) fn flash_size(path: &Path) -> Result<u64> {
    let is_loaded =
        |flags| matches!(flags, SectionFlags::Elf { sh_flags } if sh_flags & u64::from(elf::SHF_ALLOC) != 0);
    folders::read_object(path, |file| {
        let loaded = file.sections().filter(|section| is_loaded(section.flags()));
        loaded.filter_map(|section| Some(section.file_range()?.1)).sum()
    })
}
