//! Which processor a command is for.
//!
//! The target is that of `--target`, else the one that the `-m` options imply, else the default. The target then
//! reads those options.

use alloc::format;
use alloc::string::String;

use embcc_base::Host;
use embcc_targets::{Choices, Processor, Target};

use crate::options::{Argument, CompileKey, Key, MachineKey};
use crate::session::Failure;

/// The options of a command that concern the machine.
#[derive(Default)]
pub(in crate::tools) struct MachineOptions {
    triple: Option<String>,
    choices: Choices,
}

impl MachineOptions {
    pub(in crate::tools) fn of<'a>(arguments: impl IntoIterator<Item = &'a Argument>) -> Self {
        let mut options = Self::default();
        for argument in arguments {
            match argument {
                Argument::Option { key: Key::Compile(CompileKey::Target), value } => {
                    options.triple = Some(value.clone())
                }
                Argument::Option { key: Key::Machine(key), value } => options.apply(*key, value),
                _ => {}
            }
        }
        options
    }

    fn apply(&mut self, key: MachineKey, value: &str) {
        let (choices, value) = (&mut self.choices, Some(value.into()));
        match key {
            MachineKey::Cpu => choices.cpu = value,
            MachineKey::Architecture => choices.architecture = value,
            MachineKey::Abi => choices.abi = value,
            MachineKey::Fpu => choices.fpu = value,
            MachineKey::FloatAbi => choices.float_abi = value,
            MachineKey::NamedFloatAbi(name) => choices.float_abi = Some(name.into()),
            MachineKey::CodeModel => choices.code_model = value,
            MachineKey::Thumb(on) => choices.thumb = Some(on),
            MachineKey::UnalignedAccess(on) => choices.unaligned_access = Some(on),
            MachineKey::SaveRestore(on) => choices.save_restore = Some(on),
            MachineKey::Relax(on) => choices.relax = Some(on),
            MachineKey::Cmse => choices.cmse = true,
            MachineKey::SixtyFourBits => choices.is_64_bit = true,
        }
    }

    pub(in crate::tools) fn triple(&self, host: &dyn Host, default_target: &Target) -> String {
        let chosen = host.environment("EMBCC_DEFAULT_TARGET").filter(|triple| !triple.is_empty());
        let default = chosen.unwrap_or_else(|| default_target.triple.into());
        let machine = Target::named(&default).map(|target| target.architecture.name);
        let implied =
            self.choices.implied_target().filter(|target| Some(target.architecture.name) != machine);
        self.triple.clone().or(implied.map(|target| target.triple.into())).unwrap_or(default)
    }

    pub(super) fn processor(&self, host: &dyn Host, default_target: &Target) -> Result<Processor, Failure> {
        let target = crate::tools::target(&self.triple(host, default_target))?;
        target.processor(&self.choices).map_err(Failure::Usage)
    }
}

/// Checks a word for the assembler. Those that are taken ask for listings or warnings, or for what always holds.
pub(super) fn check_assembler_word(word: &str) -> Result<(), Failure> {
    const HARMLESS: &[&str] =
        &["--noexecstack", "--warn", "--no-warn", "-W", "--fatal-warnings", "-mthumb", "-EL", "-g"];
    let name = word.split('=').next().unwrap_or(word);
    let is_listing =
        name.strip_prefix("-a").is_some_and(|parts| parts.chars().all(|part| "cdghlmns".contains(part)));
    if is_listing || HARMLESS.contains(&word) || word.starts_with("--gdwarf") {
        return Ok(());
    }
    Err(Failure::Usage(format!("the assembler's option '{word}' is not supported")))
}
