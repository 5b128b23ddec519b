//! Which processor a command is for.
//!
//! The target is that of `--target`, else the board's, else the one that the `-m` options imply, else the
//! default. The target then reads those options, with the board's filling the gaps.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::Host;
use embcc_targets::{BOARDS, Board, Chip, Choices, Independence, MacosTriple, Processor, Target};

use crate::options::{Argument, CompileKey, Key, LinkKey, MachineKey};
use crate::session::Failure;
use crate::tools::values::{self, choose};
use crate::{Loading, SystemLibrary};

const PICOLIBC: &str = "picolibc";

/// The options of a command that concern the machine.
#[derive(Default)]
pub(in crate::tools) struct MachineOptions {
    triple: Option<String>,
    board: Option<String>,
    choices: Choices,
    libc: Option<String>,
    sysroot: Option<String>,
    /// Whether an option has said if code is position independent.
    is_placed: bool,
    links_shared: bool,
}

impl MachineOptions {
    pub(in crate::tools) fn of(arguments: &[Argument]) -> Self {
        let mut options = Self::default();
        for argument in arguments {
            let Argument::Option { key, value } = argument else { continue };
            match *key {
                Key::Compile(CompileKey::Target) => options.triple = Some(value.clone()),
                Key::Compile(CompileKey::ShortEnums(on)) => options.choices.short_enums = Some(on),
                Key::Compile(CompileKey::ShortWideCharacters(on)) => options.choices.short_wchar = on,
                Key::Compile(CompileKey::Libc) => options.libc = Some(value.clone()),
                Key::Compile(CompileKey::Picolibc) => options.libc = Some(PICOLIBC.into()),
                Key::Compile(CompileKey::Sysroot) => options.sysroot = Some(value.clone()),
                Key::Link(LinkKey::Loading(Loading::Shared)) => options.links_shared = true,
                Key::Machine(key) => options.apply(key, value),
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
            MachineKey::Mcu => choices.mcu = value,
            MachineKey::Architecture => choices.architecture = value,
            MachineKey::Abi => choices.abi = value,
            MachineKey::Fpu => choices.fpu = value,
            MachineKey::FloatAbi => choices.float_abi = value,
            MachineKey::NamedFloatAbi(name) => choices.float_abi = Some(name.into()),
            MachineKey::CodeModel => choices.code_model = value,
            MachineKey::Independence(asked) => (choices.independence, self.is_placed) = (asked, true),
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

    fn triple(&self, host: &dyn Host, default_target: &Target) -> String {
        let chosen = host.environment("EMBCC_DEFAULT_TARGET").filter(|triple| !triple.is_empty());
        let default = chosen.unwrap_or_else(|| default_target.triple.into());
        let machine = Target::named(&default).map(|target| target.architecture.name);
        let implied =
            self.choices.implied_target().filter(|target| Some(target.architecture.name) != machine);
        let of_board = self.board.as_deref().and_then(Board::named).map(|board| board.core.family.triple);
        let implied = of_board.or(implied.map(|target| target.triple));
        self.triple.clone().or(implied.map(String::from)).unwrap_or(default)
    }

    /// The triple that the options amount to. If they are at fault, or it would lose a version, the one that they
    /// start from.
    pub(in crate::tools) fn resolved_triple(&self, host: &dyn Host, default_target: &Target) -> String {
        let triple = self.triple(host, default_target);
        match self.processor(host, default_target) {
            Ok(processor) if MacosTriple::parse(&triple).is_none() => processor.target.triple.into(),
            _ => triple,
        }
    }

    pub(super) fn processor(&self, host: &dyn Host, default_target: &Target) -> Result<Processor, Failure> {
        let (triple, mut choices) = (self.triple(host, default_target), self.choices.clone());
        let target = match MacosTriple::parse(&triple) {
            Some(versioned) => versioned.apply(&mut choices),
            None => values::target(&triple)?,
        };
        let Some(board) = self.board()? else {
            // The system's other compilers link position-independent programs, which our objects must fit.
            let is_movable =
                self.links_shared || self.uses_system_library(None)? && target.multiarch().is_some();
            let implied = Independence { is_shared: self.links_shared, is_large: true };
            let independence =
                self.choices.independence.or((is_movable && !self.is_placed).then_some(implied));
            return target.processor(&Choices { independence, ..choices }).map_err(Failure::Usage);
        };
        let own = values::target(board.core.family.triple)?;
        let check = |target: &Target| {
            let kind = |target: &Target| (target.architecture.name, target.data_model.pointer);
            let mismatch = || format!("the board '{}' cannot run code for '{}'", board.name, target.triple);
            if kind(target) == kind(own) { Ok(()) } else { Err(Failure::Usage(mismatch())) }
        };
        check(target)?;
        let mut processor = own.processor(&board.choices(self.choices.clone())).map_err(Failure::Usage)?;
        processor.macros.extend(board.predefined_macros());
        if let Some(chip) = processor.chip.as_ref().filter(|chip| !chip.is_on(board)) {
            return Err(Failure::Usage(format!(
                "the board '{}' cannot run code for '{}'",
                board.name, chip.name
            )));
        }
        check(processor.target).map(|()| processor)
    }

    fn uses_system_library(&self, chip: Option<&Chip>) -> Result<bool, Failure> {
        let is_needed = self.sysroot.is_some() || chip.is_some_and(|chip| chip.board.is_none());
        let libraries: [(&[&str], bool); 3] =
            [(&["embcc"], false), (&["system", PICOLIBC], true), (&["auto"], is_needed)];
        let named = |name| choose("C library", name, &libraries);
        self.libc.as_deref().map_or(Ok(self.sysroot.is_some()), named)
    }

    pub(super) fn system_library(
        &self,
        host: &dyn Host,
        processor: &Processor,
    ) -> Result<Option<SystemLibrary>, Failure> {
        let is_picolibc = self.libc.as_deref() == Some(PICOLIBC);
        let find = if is_picolibc { SystemLibrary::picolibc } else { SystemLibrary::find };
        let found = self
            .uses_system_library(processor.chip.as_ref())?
            .then(|| find(host, processor, self.sysroot.as_deref()));
        found.transpose().map_err(Failure::Usage)
    }

    pub(super) fn board(&self) -> Result<Option<&'static Board>, Failure> {
        let unknown = |name| Failure::unknown("board", name, BOARDS.iter().map(|board| board.name));
        self.board.as_deref().map(|name| Board::named(name).ok_or_else(|| unknown(name))).transpose()
    }
}

/// Whether a word is one that only an assembler takes. But for `--defsym`, these ask for listings or warnings, or for
/// what always holds. `-mimplicit-it` only makes an error go away, and here the error stays.
pub(in crate::tools) fn is_for_assembler(word: &str) -> bool {
    const HARMLESS: &[&str] =
        &["--noexecstack", "--warn", "--no-warn", "-W", "--fatal-warnings", "-EL", "--64"];
    let name = word.split('=').next().unwrap_or(word);
    let is_listing =
        name.strip_prefix("-a").is_some_and(|parts| parts.chars().all(|part| "cdghlmns".contains(part)));
    is_listing
        || HARMLESS.contains(&word)
        || word.starts_with("--gdwarf")
        || ["-mimplicit-it", "--defsym"].contains(&name)
}

/// Checks the words for the assembler, and gives the names and values of `--defsym`.
pub(super) fn assembler_symbols(words: &[String]) -> Result<Vec<(String, String)>, Failure> {
    let (mut words, mut symbols) = (words.iter().map(String::as_str), Vec::new());
    while let Some(word) = words.next() {
        let definition = match word.split_once('=') {
            None if word == "--defsym" => words.next().unwrap_or_default(),
            Some(("--defsym", definition)) => definition,
            _ if is_for_assembler(word) || ["-mthumb", "-g"].contains(&word) => continue,
            _ => return Err(Failure::Usage(format!("the assembler's option '{word}' is not supported"))),
        };
        let malformed = || Failure::Usage(format!("'--defsym' takes NAME=VALUE, not '{definition}'"));
        let (name, value) = definition.split_once('=').ok_or_else(malformed)?;
        symbols.push((name.into(), value.into()));
    }
    Ok(symbols)
}
