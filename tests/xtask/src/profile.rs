//! Counts the instructions that a program executes in QEMU.
//!
//! `embcc run` finds its emulator through `PATH`. A folder of scripts with the emulators' names goes first there,
//! and each adds the plugin `tests/bench/count-instructions.c`.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use object::{Object, ObjectSymbol, SymbolKind};

use crate::compiler::Compiler;
use crate::process::{Invocation, Shell};
use crate::{debian, folders};

const EMULATORS: [&str; 4] =
    ["qemu-system-aarch64", "qemu-system-arm", "qemu-system-riscv32", "qemu-system-riscv64"];
const WRAPPER: &str =
    "#!/bin/sh\nPATH=${PATH#*:}\nexec \"${0##*/}\" -plugin \"${0%/*}/count-instructions.so\" \"$@\"\n";

/// What a program printed, and where it spent its instructions.
pub struct Profile {
    pub output: Vec<u8>,
    /// Local functions of one name are counted together.
    pub functions: BTreeMap<String, u64>,
}

impl Profile {
    /// Runs a command from [`crate::platform::Platform::run`], which must succeed. The shell's folder keeps the
    /// files `program` and `executed`, for a closer look.
    pub fn of(run: Invocation, shell: &mut Shell) -> Result<Self> {
        let path = format!("{}:{}", counting_emulators()?.display(), std::env::var("PATH")?);
        let output = shell.run(&run.env("PATH", path).time_limit(120))?;
        let starts = functions_in(&shell.folder.join("program"))?;
        let starts = BTreeMap::from_iter(starts);
        let mut functions = BTreeMap::new();
        for line in folders::read_text(&shell.folder.join("executed"))?.lines() {
            let (address, count) = line.split_once(' ').context("the plugin wrote a malformed line")?;
            let function = starts.range(..=u64::from_str_radix(address, 16)?).next_back();
            *functions.entry(function.map_or("reset", |(_, name)| name).to_string()).or_default() +=
                count.parse::<u64>()?;
        }
        Ok(Self { output, functions })
    }

    pub fn total(&self) -> u64 {
        self.functions.values().sum()
    }
}

/// The address and name of each function that an ELF file defines.
pub fn functions_in(path: &Path) -> Result<Vec<(u64, String)>> {
    folders::read_object(path, |file| {
        let functions =
            file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && !symbol.is_undefined());
        // The lowest bit of an address marks Thumb code.
        functions.filter_map(|symbol| Some((symbol.address() & !1, symbol.name().ok()?.into()))).collect()
    })
}

fn counting_emulators() -> Result<PathBuf> {
    let source = folders::repository("tests/bench/count-instructions.c");
    let mut key = DefaultHasher::new();
    (folders::read(&source)?, WRAPPER, EMULATORS).hash(&mut key);
    folders::cached(&format!("counting-qemu-{:016x}", key.finish()), |folder| {
        debian::install(&["gcc", "libc6-dev"])?;
        let options = ["-O2", "-shared", "-fPIC", "-o", "count-instructions.so"];
        Compiler::gcc().command().args(options).arg(&source).run_tool(folder)?;
        for emulator in EMULATORS {
            std::fs::write(folder.join(emulator), WRAPPER)?;
            std::fs::set_permissions(folder.join(emulator), PermissionsExt::from_mode(0o755))?;
        }
        Ok(())
    })
}
