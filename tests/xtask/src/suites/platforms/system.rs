//! The systems that other people's linkers make programs for, each with a way to run those here.

use std::path::PathBuf;

use anyhow::Result;

use crate::compiler::Compiler;
use crate::debian;
use crate::folders;
use crate::process::{Invocation, Shell};

pub const MINGW: &str = "x86_64-w64-mingw32-gcc";
/// So long after its last program, Wine's server ends by itself.
const WINE_PERSISTENCE: &str = "--persistent=30";

/// Both compilers take `-c` alone.
#[derive(Clone)]
pub struct System {
    pub name: String,
    pub ours: Compiler,
    pub reference: Compiler,
    linker: Invocation,
    /// Runs the file `program.exe`. Without it, programs are only linked.
    runner: Option<Invocation>,
}

pub fn source(name: &str) -> PathBuf {
    folders::repository("tests/platforms").join(name)
}

impl System {
    /// This machine, with gcc's linker.
    pub fn linux(compiler: &Compiler, options: &[&str]) -> Self {
        Self {
            name: format!("linux{}", options.concat()),
            ours: compiler.clone().with_options(&["-fPIE"]).with_options(options),
            reference: Compiler::gcc().with_options(options),
            linker: Invocation::new("gcc").args(["-Wl,--no-as-needed", "-lm"]),
            runner: Some(Invocation::new("./program.exe")),
        }
    }

    pub fn arm_linux(compiler: &Compiler) -> Self {
        const GCC: &str = "aarch64-linux-gnu-gcc";
        Self {
            name: "linux-aarch64".into(),
            ours: compiler.clone().with_options(&["--target=aarch64-linux-gnu", "-fPIE"]),
            reference: Compiler::new(GCC),
            linker: Invocation::new(GCC),
            runner: Some(arm_emulator().arg("program.exe")),
        }
    }

    /// Wine takes 700 MB and its prefix as much again, so it is used only on request.
    pub fn windows(compiler: &Compiler, runs: bool) -> Result<Self> {
        let options = ["--target=x86_64-windows-gnu", "--sysroot=/usr/x86_64-w64-mingw32"];
        Ok(Self {
            name: "windows".into(),
            ours: compiler.clone().with_options(&options),
            reference: Compiler::new(MINGW),
            linker: Invocation::new(MINGW).arg("-static-libgcc"),
            runner: runs.then(start_wine).transpose()?,
        })
    }

    /// Programs run under `run_macho.c`, and never on macOS itself.
    pub fn darwin(compiler: &Compiler, machine: &str) -> Result<Self> {
        let target = format!("--target={machine}-apple-darwin");
        let (folder, loader) = (folders::scratch(&format!("run-macho-{machine}"))?, source("run_macho.c"));
        Invocation::new(format!("{machine}-linux-gnu-gcc"))
            .args(["-O1", "-o", "run"])
            .arg(loader)
            .run_tool(&folder)?;
        let (architecture, runner) = match machine {
            "aarch64" => ("arm64", arm_emulator().arg(folder.join("run"))),
            _ => (machine, Invocation::new(folder.join("run"))),
        };
        let linking = "-platform_version macos 13 13 -fixup_chains -undefined dynamic_lookup -dead_strip -fatal_warnings";
        Ok(Self {
            name: format!("darwin-{machine}"),
            ours: compiler.clone().with_options(&[&target]),
            reference: Compiler::clang().with_options(&[
                &target,
                "-mmacos-version-min=11",
                "-nostdlibinc",
                "-fno-builtin",
                "-mllvm=-aarch64-neon-syntax=generic",
                "-Qunused-arguments",
                "-fno-stack-protector",
            ]),
            linker: Invocation::new("ld64.lld-19").args(["-arch", architecture]).args(linking.split(' ')),
            runner: Some(runner.arg("program.exe")),
        })
    }

    /// Links `inputs`, and gives what the program prints, with its lines ended as on Linux, if it can be run.
    pub fn link_and_run(&self, shell: &mut Shell, inputs: &[&str]) -> Result<Option<Vec<u8>>> {
        shell.run(&self.linker.clone().args(inputs).args(["-o", "program.exe"]))?;
        self.run(shell)
    }

    /// Runs a program that is already linked.
    pub fn run(&self, shell: &mut Shell) -> Result<Option<Vec<u8>>> {
        let output = self.runner.as_ref().map(|runner| shell.run(runner)).transpose()?;
        Ok(output.map(|output| output.into_iter().filter(|byte| *byte != b'\r').collect()))
    }
}

fn arm_emulator() -> Invocation {
    Invocation::new("qemu-aarch64").args(["-L", "/usr/aarch64-linux-gnu"])
}

/// Starts one server for all tests, and gives the command that runs a program.
fn start_wine() -> Result<Invocation> {
    debian::install(&["wine", "wine64"])?;
    let prefix = folders::target().join("xtask/wine");
    std::fs::create_dir_all(&prefix)?;
    let command = |program| {
        let command = Invocation::new(program).env("WINEPREFIX", prefix.display().to_string());
        // A program that crashes must end, and not wait in a debugger.
        let absent = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=";
        command.env("WINEDEBUG", "-all").env("WINEDLLOVERRIDES", absent).memory_limit(None)
    };
    let mut shell = Shell::new(&prefix);
    // It fails if the server of an earlier run is still there, which serves as well.
    shell.attempt(&command("wineserver").arg(WINE_PERSISTENCE).time_limit(3600))?;
    shell.run(&command("wine").args(["wineboot", "--init"]).time_limit(3600))?;
    Ok(command("wine").arg("program.exe"))
}
