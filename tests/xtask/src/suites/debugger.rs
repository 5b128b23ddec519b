//! What gdb shows must be true, and `-g` must change no code. The checks inside gdb are in `tests/debugger`.

use std::path::Path;

use anyhow::{Result, ensure};
use embcc_targets::TARGETS;
use object::{Object, ObjectSection, SectionFlags};

use super::csmith;
use crate::compiler::{Compiler, Level};
use crate::folders::{self, repository};
use crate::options::Options;
use crate::platform::{self, Platform};
use crate::process::{Invocation, Shell};
use crate::projects;
use crate::runner::Case;

pub const PACKAGES: &[&str] = &[
    "csmith",
    "libcsmith-dev",
    "gcc",
    "gdb-avr",
    "gdb-multiarch",
    "llvm-19",
    "qemu-system-arm",
    "qemu-system-misc",
];

/// One for each way of making frames.
const PLATFORMS: [&str; 6] = ["microbit", "mps2-an386", "virt-rv32", "virt-aarch64", "mega2560", "uno"];
const OPTIMIZED: &[Level] = &[Level::O2, Level::Os, Level::Oz];
const AVR_LEVELS: &[Level] = &[Level::O0, Level::Oz, Level::Os];
/// On AVR gdb finds callers by reading prologues, unless it is given this.
const AVR_UNWINDER: &str = "examples/gdb/avr_frames.py";
const DEFAULT_SEED_COUNT: u64 = 1;
/// How far a random program is followed: it has fewer statements than rows.
const RANDOM_ROWS: u32 = 1500;
const RANDOM_STATEMENTS: u32 = 400;

/// None is this machine.
type Place = Option<&'static Platform>;
type Check = Box<dyn FnOnce(Debugged, &mut Shell) -> Result<()> + Send>;

pub fn cases(compiler: &Compiler, options: &Options) -> Result<Vec<Case>> {
    let mut places = Vec::from_iter(options.platforms.iter().copied().map(Some));
    if places.is_empty() {
        places.push(None);
        for name in PLATFORMS {
            places.push(platform::named(name)?.first());
        }
    }
    // Unless all are asked for, the levels take turns.
    let levels = |all: &[Level], turn: usize| {
        options.levels_or(if options.full { all } else { &all[turn % all.len()..][..1] })
    };
    let mut cases = Vec::new();
    for (turn, &place) in places.iter().enumerate() {
        let mut add = |name: &str, level, check: Check| {
            let compiler = place.map_or(compiler.clone(), |platform| platform.select(compiler));
            let name = format!("{name} {} {level}", place.map_or("native", |platform| platform.name));
            let debugged = Debugged { build: compiler.at(level), place, script: None };
            cases.push(Case::new(name, move |shell| check(debugged, shell)));
        };
        let choice = if is_avr(place) { AVR_LEVELS } else { OPTIMIZED };
        levels(choice, turn).into_iter().for_each(|level| add("values", level, Box::new(values)));
        levels(choice, turn + 1).into_iter().for_each(|level| add("frames", level, Box::new(frames)));
        if is_avr(place) {
            levels(choice, turn).into_iter().for_each(|level| add("handler", level, Box::new(handler)));
        }
        for seed in options.seeds(DEFAULT_SEED_COUNT).filter(|_| turn == 0) {
            for level in levels(OPTIMIZED, seed as usize) {
                add(&format!("seed-{seed}"), level, Box::new(move |ours, shell| random(seed, ours, shell)));
            }
        }
    }
    let targets = TARGETS.iter().filter(|target| target.can_link());
    for (turn, target) in targets.enumerate() {
        let projects = match options.full {
            _ if target.triple == "avr" => &[("values", smallest as projects::Fetch)],
            true => projects::ALL,
            false => &[("bzip2", projects::bzip2 as projects::Fetch)],
        };
        for &(name, fetch) in projects.iter().filter(|it| it.0 != "sqlite" || target.system.name != "bare") {
            let project = fetch()?;
            for level in levels(Level::ALL, turn) {
                let compile = project.compiler(compiler, level).arg(format!("--target={}", target.triple));
                let sources = project.library.clone();
                cases.push(Case::new(format!("code {name} {} {level}", target.triple), move |shell| {
                    sources.iter().try_for_each(|source| same_code(&compile.clone().arg(source), shell))
                }));
            }
        }
    }
    Ok(cases)
}

fn is_avr(place: Place) -> bool {
    place.is_some_and(Platform::is_avr)
}

/// For a machine that has no room for the corpus.
fn smallest() -> Result<projects::Project> {
    Ok(projects::library_alone(Vec::new(), vec![repository("tests/debugger/values.c")]))
}

/// How a program is built, and where it runs.
#[derive(Clone)]
struct Debugged {
    build: Invocation,
    place: Place,
    /// What gdb reads before the checks.
    script: Option<&'static str>,
}

impl Debugged {
    /// Calls a function of `checks.py` on the started program.
    fn check(self, source: &Path, call: &str, shell: &mut Shell) -> Result<()> {
        let build = self.build.args(["-g", "-w", "-I/usr/include/csmith", "-o", "program"]).arg(source);
        shell.run(&build)?;
        verify("program", shell)?;
        let start = self.place.map(Platform::board).map_or("starti".into(), |board| {
            let family = board.core.family;
            format!(
                "target remote | exec {} -machine {} {} -nodefaults -nic none -display none -S -gdb stdio {} program",
                family.emulator,
                board.emulated_as,
                family.emulator_options.join(" "),
                if is_avr(self.place) { "-bios" } else { "-kernel" }
            )
        });
        // Debian builds gdb-multiarch without AVR.
        let gdb = Invocation::new(if is_avr(self.place) { "avr-gdb" } else { "gdb-multiarch" });
        let scripts = self.script.into_iter().chain(["tests/debugger/checks.py"]);
        // On a busy machine, QEMU takes longer to start than gdb would wait.
        let gdb = gdb.args(["-nx", "-batch", "-ex", "set remotetimeout 60", "-ex", &start]);
        let gdb = scripts.fold(gdb, |gdb, script| gdb.arg("-x").arg(repository(script)));
        let gdb = gdb.args(["-ex", &format!("python {call}")]);
        let finished = shell.attempt(&gdb.args(["-ex", "quit 1", "program"]).memory_limit(None))?;
        let output = String::from_utf8_lossy(&finished.stdout);
        ensure!(finished.status.success(), "{output}{}", finished.stderr);
        Ok(())
    }
}

fn verify(file: &str, shell: &mut Shell) -> Result<()> {
    shell.run(&Invocation::new("llvm-dwarfdump-19").args(["--verify", "--quiet", file])).map(drop)
}

/// Notes the program's own values in a file, and gives its name as Python writes it. It runs here, unless
/// it must run `beside` ours.
fn recorded(source: &Path, arguments: &str, beside: Option<&Debugged>) -> Result<String> {
    let key = [source, &repository("tests/debugger/checks.py")].map(folders::read_text);
    let key = (key.into_iter().collect::<Result<Vec<_>>>()?, arguments);
    let hasher = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new();
    let name = format!("debugger-{:016x}", std::hash::BuildHasher::hash_one(&hasher, key));
    let folder = folders::cached(&name, |folder| {
        let (call, shell) = (format!("record('notes', {arguments})"), &mut Shell::new(folder));
        if let Some(ours @ Debugged { place: Some(platform), .. }) = beside {
            let options = ["-gdwarf-4", "-w", "-I/usr/include/csmith", "-c", "-o", "gcc.o"];
            shell.run(&platform.gcc().at(Level::O0).args(options).arg(source))?;
            return ours.clone().check("gcc.o".as_ref(), &call, shell);
        }
        let options = ["-gno-column-info", "-no-pie", "-ftrivial-auto-var-init=pattern"];
        let debugged =
            Debugged { build: Compiler::gcc().at(Level::O0).args(options), place: None, script: None };
        debugged.check(source, &call, shell)
    })?;
    Ok(format!("{:?}", folder.join("notes")))
}

fn values(ours: Debugged, shell: &mut Shell) -> Result<()> {
    let of_bytes = is_avr(ours.place).then_some(("bytes", 200));
    [("values", 500)].into_iter().chain(of_bytes).try_for_each(|(name, least)| {
        let source = repository(&format!("tests/debugger/{name}.c"));
        let notes = recorded(&source, "'finished', 3", None)?;
        ours.clone().check(&source, &format!("compare({notes}, 'finished', 3, least_values={least})"), shell)
    })
}

fn random(seed: u64, ours: Debugged, shell: &mut Shell) -> Result<()> {
    let source = csmith::program(seed, ours.place)?;
    let last = if is_avr(ours.place) { "'printf', 1" } else { "'platform_main_end', 1" };
    // With a 16-bit `int`, a random program has other values than here.
    let referee = Some(&ours).filter(|ours| is_avr(ours.place));
    let notes = recorded(&source, &format!("{last}, {RANDOM_ROWS}"), referee)?;
    ours.check(&source, &format!("compare({notes}, {last}, 0, {RANDOM_STATEMENTS})"), shell)
}

fn frames(ours: Debugged, shell: &mut Shell) -> Result<()> {
    let kept = match ours.place.map(|platform| platform.board().core.family.triple) {
        None => "rbx rbp r12 r13 r14 r15",
        Some(triple) if triple.starts_with("arm") => "r4 r5 r6 r7 r8 r9 r10 r11",
        Some(triple) if triple.starts_with("riscv") => "s0 s1 s2 s3 s4 s5",
        Some("avr") => "r2 r3 r4 r5 r6 r7 r8 r9 r10 r11 r12 r13 r14 r15 r16 r17 r28 r29",
        Some(_) => "x19 x20 x21 x22 x23 x29",
    };
    let call = format!("unwind('work', 'sp {kept}'.split(), least_steps=100)");
    let script = is_avr(ours.place).then_some(AVR_UNWINDER);
    Debugged { script, ..ours }.check(&repository("tests/debugger/frames.c"), &call, shell)
}

/// Both gdb's own way and the tables lead from the library's assembly to the code that was interrupted.
fn handler(ours: Debugged, shell: &mut Shell) -> Result<()> {
    let call = "backtrace('__muldi3 serve __vector_ await main'.split())";
    [None, Some(AVR_UNWINDER)].into_iter().try_for_each(|script| {
        Debugged { script, ..ours.clone() }.check(&repository("tests/debugger/handler_avr.c"), call, shell)
    })
}

fn same_code(compile: &Invocation, shell: &mut Shell) -> Result<()> {
    let mut loaded = Vec::new();
    for option in ["-g0", "-g"] {
        shell.run(&compile.clone().args([option, "-c", "-o", "unit.o"]))?;
        let bytes = folders::read(&shell.folder.join("unit.o"))?;
        let is_loaded = |section: &object::Section| matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(object::elf::SHF_ALLOC) != 0);
        let file = object::File::parse(&*bytes).map_err(anyhow::Error::msg)?;
        let contents = file.sections().filter(is_loaded).map(|it| (it.size(), it.data().map(Vec::from).ok()));
        loaded.push(Vec::from_iter(contents));
    }
    ensure!(loaded[0] == loaded[1], "-g changes what `{compile}` makes");
    Ok(())
}
