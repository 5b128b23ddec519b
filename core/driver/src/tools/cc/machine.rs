//! Which processor a command is for.
//!
//! The target is that of `--target`, else the board's, else the one that the `-m` options imply, else the
//! default. The target then reads those options, with the board's filling the gaps.

use alloc::format;
use alloc::string::String;

use embcc_base::Host;
use embcc_targets::{BOARDS, Board, Choices, Processor, Target};

use crate::options::{Argument, CompileKey, Key, MachineKey};
use crate::session::Failure;

/// The options of a command that concern the machine.
#[derive(Default)]
pub(in crate::tools) struct MachineOptions {
    triple: Option<String>,
    board: Option<String>,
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
                Argument::Option { key: Key::Compile(CompileKey::ShortEnums(on)), .. } => {
                    options.choices.short_enums = Some(*on)
                }
                Argument::Option { key: Key::Compile(CompileKey::ShortWideCharacters(on)), .. } => {
                    options.choices.short_wchar = *on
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
            MachineKey::Board => self.board = value,
            MachineKey::Cpu => choices.cpu = value,
            MachineKey::Architecture => choices.architecture = value,
            MachineKey::Abi => choices.abi = value,
            MachineKey::Fpu => choices.fpu = value,
            MachineKey::FloatAbi => choices.float_abi = value,
            MachineKey::NamedFloatAbi(name) => choices.float_abi = Some(name.into()),
            MachineKey::CodeModel => choices.code_model = value,
            MachineKey::Independence(asked) => choices.independence = asked,
            MachineKey::OldestMacos => choices.oldest_macos = value,
            MachineKey::Thumb(on) => choices.thumb = Some(on),
            MachineKey::UnalignedAccess(on) => choices.unaligned_access = Some(on),
            MachineKey::SaveRestore(on) => choices.save_restore = Some(on),
            MachineKey::Relax(on) => choices.relax = Some(on),
            MachineKey::Cmse => choices.cmse = true,
            MachineKey::Sse(on) => choices.sse = Some(on),
            MachineKey::X87(on) => choices.x87 = Some(on),
            MachineKey::GeneralRegistersOnly => {
                (choices.general_registers_only, choices.sse, choices.x87) = (true, None, None)
            }
            MachineKey::SixtyFourBits => choices.is_64_bit = true,
        }
    }

    pub(in crate::tools) fn triple(&self, host: &dyn Host, default_target: &Target) -> String {
        let chosen = host.environment("EMBCC_DEFAULT_TARGET").filter(|triple| !triple.is_empty());
        let default = chosen.unwrap_or_else(|| default_target.triple.into());
        let machine = Target::named(&default).map(|target| target.architecture.name);
        let implied =
            self.choices.implied_target().filter(|target| Some(target.architecture.name) != machine);
        let of_board = self.board.as_deref().and_then(Board::named).map(|board| board.core.family.triple);
        let implied = of_board.or(implied.map(|target| target.triple));
        self.triple.clone().or(implied.map(String::from)).unwrap_or(default)
    }

    pub(crate) fn processor(&self, host: &dyn Host, default_target: &Target) -> Result<Processor, Failure> {
        let target = crate::tools::target(&self.triple(host, default_target))?;
        let Some(board) = self.board()? else {
            return target.processor(&self.choices).map_err(Failure::Usage);
        };
        let own = crate::tools::target(board.core.family.triple)?;
        let check = |target: &Target| {
            let kind = |target: &Target| (target.architecture.name, target.data_model.pointer);
            let mismatch = || format!("the board '{}' cannot run code for '{}'", board.name, target.triple);
            if kind(target) == kind(own) { Ok(()) } else { Err(Failure::Usage(mismatch())) }
        };
        check(target)?;
        let mut processor = own.processor(&board.choices(self.choices.clone())).map_err(Failure::Usage)?;
        processor.macros.extend(board.predefined_macros());
        check(processor.target).map(|()| processor)
    }

    pub(super) fn board(&self) -> Result<Option<&'static Board>, Failure> {
        let unknown = |name| Failure::unknown("board", name, BOARDS.iter().map(|board| board.name));
        self.board.as_deref().map(|name| Board::named(name).ok_or_else(|| unknown(name))).transpose()
    }
}

/// Checks a word for the assembler. Those that are taken ask for listings or warnings, or for what always holds.
/// `-mimplicit-it` only makes an error go away, and here the error stays.
pub(super) fn check_assembler_word(word: &str) -> Result<(), Failure> {
    const HARMLESS: &[&str] =
        &["--noexecstack", "--warn", "--no-warn", "-W", "--fatal-warnings", "-mthumb", "-EL", "-g"];
    let name = word.split('=').next().unwrap_or(word);
    let is_listing =
        name.strip_prefix("-a").is_some_and(|parts| parts.chars().all(|part| "cdghlmns".contains(part)));
    if is_listing || HARMLESS.contains(&word) || word.starts_with("--gdwarf") || name == "-mimplicit-it" {
        return Ok(());
    }
    Err(Failure::Usage(format!("the assembler's option '{word}' is not supported")))
}
