//! What the hosts are given to build. Targets come from the target database, so a new one joins by itself.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use embcc_lib::Library;
use embcc_targets::{BOARDS, Board, TARGETS, Target};

use super::comparison::{Job, OWN_FOLDER, Step, compare};
use super::hosts::Hosts;
use crate::compiler::Level;
use crate::folders::{self, repository};
use crate::options::Options;
use crate::projects::{self, Fetch};
use crate::runner::Case;

#[derive(Clone, Copy)]
enum Subject {
    Project(Fetch),
    Library,
    Language,
    Stages,
    Symbols,
}

/// How a subject is built.
#[derive(Clone, Copy)]
struct Setting {
    target: &'static Target,
    level: Level,
    debug: bool,
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}{}", self.target.triple, self.level, if self.debug { " -g" } else { "" })
    }
}

pub fn cases(hosts: &Arc<Hosts>, options: &Options) -> Vec<Case> {
    let projects = projects::ALL.iter().map(|&(name, fetch)| (name, Subject::Project(fetch)));
    let own = [
        ("library", Subject::Library),
        ("language", Subject::Language),
        ("stages", Subject::Stages),
        ("symbols", Subject::Symbols),
    ];
    let mut cases = Vec::new();
    for (subject_index, (name, subject)) in projects.chain(own).enumerate() {
        for (target_index, &target) in TARGETS.iter().enumerate() {
            // The sample has every subject on the first target and a few on each other, in settings that take turns.
            let is_sampled = target_index == 0 || ["library", "stages", "symbols"].contains(&name);
            if !(options.full || is_sampled) || !suits(name, target) {
                continue;
            }
            let turn = subject_index + target_index;
            let sampled_level = [Level::ALL[(turn + 2) % Level::ALL.len()]];
            let levels = options.levels_or(if options.full { Level::ALL } else { &sampled_level });
            let debugs: &[bool] = if options.full { &[false, true] } else { &[turn % 3 != 2] };
            for (&level, &debug) in
                levels.iter().flat_map(|level| debugs.iter().map(move |debug| (level, debug)))
            {
                let (hosts, setting) = (hosts.clone(), Setting { target, level, debug });
                cases.push(Case::new(format!("{name} {setting}"), move |shell| {
                    compare(&setting.job(subject)?, &hosts.reference, &hosts.others, &shell.folder)
                }));
            }
        }
    }
    for board in BOARDS {
        let hosts = hosts.clone();
        cases.push(Case::new(format!("board {}", board.name), move |shell| {
            compare(&firmware(board)?, &hosts.reference, &hosts.others, &shell.folder)
        }));
    }
    cases
}

fn own_inputs() -> Result<Vec<(String, Vec<u8>)>> {
    let paths = folders::files(&repository("selfhost/inputs"), "c")?;
    paths.iter().map(|path| Ok((format!("{}.c", folders::stem(path)), folders::read(path)?))).collect()
}

/// The way to an image with the most in it: start-up code, an object that carries IR, and packing.
fn firmware(board: &Board) -> Result<Job> {
    let step = |options| Step::compiler(format!("--board={} -Os -flto -g {options}", board.name).split(' '));
    let pack = Step::tool("pack", "firmware.elf firmware.hex --fill 0xff --append-crc32".split(' '));
    Ok(Job {
        files: own_inputs()?,
        steps: vec![step("-c hazards.c"), step("hazards.o -o firmware.elf"), pack],
    })
}

/// The language tests are written for the first target's machine, and SQLite for an operating system.
fn suits(subject: &str, target: &Target) -> bool {
    match subject {
        "symbols" => target.architecture.options.contains(&"-fPIC"),
        _ if !target.can_link() => false,
        "language" => target.architecture.name == TARGETS[0].architecture.name,
        "sqlite" => !target.system.is_bare,
        _ => true,
    }
}

fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}

impl Setting {
    fn job(self, subject: Subject) -> Result<Job> {
        match subject {
            Subject::Project(fetch) => self.project(fetch),
            Subject::Library => Ok(self.library()),
            Subject::Language => self.language(),
            Subject::Stages => self.stages(),
            Subject::Symbols => Ok(self.symbols()),
        }
    }

    fn compile(self, options: &str, more: impl IntoIterator<Item = String>) -> Step {
        let common = format!("--target={self} -Wall {options}");
        Step::compiler(common.split(' ').map(String::from).chain(more))
    }

    /// Objects, an archive and, where there is a system to run on, a program with its map.
    fn project(self, fetch: Fetch) -> Result<Job> {
        let project = fetch()?;
        let options = || project.options.iter().cloned();
        let objects = project.library.iter().map(|source| projects::object(source));
        let mut steps = vec![
            self.compile("-c -MD", options().chain(project.library.iter().map(text))),
            Step::tool("ar", ["rcs".into(), "libproject.a".into()].into_iter().chain(objects)),
        ];
        if let Some(main) = project.mains.last().filter(|_| !self.target.system.is_bare) {
            steps.push(self.compile("-o program -Wl,-Map=map -L. -lproject", options().chain([text(main)])));
        }
        Ok(Job { files: Vec::new(), steps })
    }

    /// Every member of the built-in library, which a link would compile at one level only.
    fn library(self) -> Job {
        let library = Library::new(self.target.system.name, self.target.architecture.name);
        let members = library
            .members()
            .map(|member| (member.path.replace('/', "-"), member.source().into_owned().into()));
        let mut files: Vec<(String, Vec<u8>)> = members.collect();
        let steps = vec![self.compile("-c -I.", files.iter().map(|(name, _)| name.clone()))];
        files.extend(
            library
                .private_headers()
                .map(|(name, header)| (name.into(), header.source().into_owned().into())),
        );
        Job { files, steps }
    }

    /// The programs that test the language's corners, which real programs seldom reach.
    fn language(self) -> Result<Job> {
        let mut sources = Vec::new();
        for path in folders::files(&repository("tests/programs/language"), "c")? {
            if !folders::read_text(&path)?.starts_with("// options:") {
                sources.push(text(&path));
            }
        }
        Ok(Job { files: Vec::new(), steps: vec![self.compile("-c", sources)] })
    }

    /// Position-independent code with every kind of symbol, in the target's format of objects and archives.
    fn symbols(self) -> Job {
        let source = || [text(repository("tests/platforms/symbols.c"))];
        let steps = vec![
            self.compile("-fPIC -c", source()),
            self.compile("-fPIE -S", source()),
            self.compile("symbols.s -c -o assembled.o", []),
            Step::tool("ar", "rcs symbols.a symbols.o assembled.o".split(' ')),
        ];
        Job { files: Vec::new(), steps }
    }

    /// Each kind of output, diagnostics of each stage, and paths that differ between the hosts.
    fn stages(self) -> Result<Job> {
        let step = |options: &str| self.compile(options, []);
        let mapped = format!("-ffile-prefix-map={OWN_FOLDER}=. -c {OWN_FOLDER}/hazards.c -o mapped.o");
        let steps = vec![
            step("-E hazards.c"),
            step("-E -dM hazards.c"),
            step("-S hazards.c"),
            step("hazards.s -c -o assembled.o"),
            step("hazards.c -o program -Wl,-Map=map"),
            step("hazards.c -o image.hex"),
            step(&mapped),
            step("-g3 -gdwarf-4 -c hazards.c -o older.o"),
            step("-c mistakes.c absent.c").failing(),
            step("assembled.o mapped.o").failing(),
        ];
        Ok(Job { files: own_inputs()?, steps })
    }
}
