//! `objcopy` and `strip`: an ELF file or an archive is edited, and then perhaps made an image for flash.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::FileMode;
use embcc_binutils::{Edits, Stripping, format_named, format_names, object_holding};
use embcc_link::Pattern;
use embcc_obj::archive::{Archive, Member, is_archive, write_archive};
use embcc_obj::elf::{Parts, Tables, is_elf};
use embcc_obj::flash::{Flash, FlashFormat};
use embcc_obj::{Format, FormatError, constants as elf};

use super::{any_machine, in_file, is_raw_format, read_any};
use crate::options::{Argument, EditKey, Key, SymbolEdit};
use crate::session::{Failure, OutputFile, Session};
use crate::source::file_name;

use crate::tools::pack::{Packing, flash_format};
use crate::tools::values::{number, pair};

#[derive(Clone, Copy, Default)]
enum Container {
    #[default]
    AsInput,
    Elf(Format),
    Flash(FlashFormat),
}

/// A change to the load addresses of some sections: what is kept of the old address, and what is added.
struct Move(Pattern, u64, u64);

#[derive(Default)]
struct Command {
    paths: Vec<String>,
    output: Option<String>,
    is_raw: bool,
    container: Container,
    edits: Edits,
    /// Whether an option has said what to strip.
    is_choosy: bool,
    packing: Packing,
    moves: Vec<Move>,
    dumps: Vec<(String, String)>,
}

pub(in crate::tools) fn copy(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let command = Command::new(session, arguments)?;
    let ([input, output] | [input @ output]) = &command.paths[..] else {
        return Err(Failure::Usage("name an input, and perhaps an output".into()));
    };
    let bytes = session.read_file(input)?;
    let mut files = command.dump(&bytes).map_err(in_file(input))?;
    files.push(command.convert(input, &bytes, output).map_err(in_file(input))?);
    session.write_outputs(&files)
}

pub(in crate::tools) fn strip(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let mut command = Command::new(session, arguments)?;
    if command.paths.is_empty() {
        return Err(Failure::no_inputs());
    } else if !command.is_choosy {
        command.edits.stripping = Stripping::All;
    }
    let strip = |path: &String| {
        let output = command.output.as_ref().unwrap_or(path);
        command.convert(path, &session.read_file(path)?, output).map_err(in_file(path))
    };
    session.write_outputs(&command.paths.iter().map(strip).collect::<Result<Vec<_>, _>>()?)
}

impl Command {
    fn new(session: &mut Session, arguments: Vec<Argument>) -> Result<Self, Failure> {
        let mut command = Self::default();
        for argument in arguments {
            match argument {
                Argument::Input(path) => command.paths.push(path),
                Argument::Option { key: Key::Edit(key), value } => command.apply(session, key, &value)?,
                Argument::Option { key: Key::Pack(key), value } => command.packing.apply(key, value)?,
                Argument::Option { key: Key::Output, value } => command.output = Some(value),
                Argument::Option { .. } => return Err(Failure::stray_option()),
            }
        }
        if !command.moves.is_empty() && !matches!(command.container, Container::Flash(_)) {
            return Err(Failure::Usage("addresses can change only with -O binary, ihex, srec or uf2".into()));
        }
        Ok(command)
    }

    fn apply(&mut self, session: &mut Session, key: EditKey, value: &str) -> Result<(), Failure> {
        use EditKey::*;
        self.is_choosy |= matches!(
            key,
            Strip(_) | OnlyDebugging | DiscardLocals | DiscardLabels | Symbol(SymbolEdit::Strip)
        );
        let (edits, pattern) = (&mut self.edits, |text: &str| Pattern::new(text.as_bytes()));
        match key {
            InputFormat => self.is_raw = is_raw_format(value)?,
            OutputFormat => {
                let flash = FlashFormat::NAMES.iter().map(|(_, names)| names[1]);
                let named =
                    format_named(value).map(Container::Elf).or(flash_format(value).map(Container::Flash));
                self.container =
                    named.ok_or_else(|| Failure::unknown("format", value, flash.chain(format_names())))?;
            }
            Strip(stripping) => edits.stripping = stripping,
            OnlyDebugging => edits.only_keeps_debugging = true,
            DiscardLocals => edits.discards_locals = true,
            DiscardLabels => edits.discards_labels = true,
            OnlySection => edits.only_sections.push(pattern(value)),
            RemoveSection => edits.removed_sections.push(pattern(value)),
            RenameSection => {
                let (old, new) = pair(value, "OLD=NEW")?;
                if let Some((_, flags)) = new.split_once(',') {
                    edits.set_section_flags(old, flags).map_err(Failure::Usage)?;
                }
                edits.renamed_sections.push((old.into(), new.split(',').next().unwrap_or(new).into()));
            }
            SectionFlags => {
                let (name, flags) = pair(value, "NAME=FLAGS")?;
                edits.set_section_flags(name, flags).map_err(Failure::Usage)?;
            }
            SectionAlignment => {
                let (name, bytes) = pair(value, "NAME=BYTES")?;
                let align = number::<u64>(bytes, "").ok().filter(|align| align.is_power_of_two());
                let align =
                    align.ok_or_else(|| Failure::Usage(format!("'{bytes}' is not a power of two")))?;
                edits.section_alignments.push((pattern(name), align));
            }
            AddSection | UpdateSection => {
                let (name, path) = pair(value, "NAME=FILE")?;
                let list =
                    if key == AddSection { &mut edits.added_sections } else { &mut edits.updated_sections };
                list.push((name.into(), session.read_input(path)?.to_vec()));
            }
            DumpSection => {
                self.dumps.push(pair(value, "NAME=FILE").map(|(name, path)| (name.into(), path.into()))?)
            }
            DebugLink => {
                edits.debug_link = Some((file_name(value).into(), session.read_input(value)?.to_vec()))
            }
            LoadAddress => {
                let (name, change) = value.split_at(value.rfind(['=', '+', '-']).unwrap_or(value.len()));
                self.moves.push(Move::new(pattern(name), change)?);
            }
            AllAddresses => self.moves.push(Move::new(pattern("*"), value)?),
            Symbol(edit) => self.edit_symbol(edit, value)?,
            SymbolsInFile(edit) => self.edit_symbols(edit, value, &session.read_input(value)?)?,
            LocalizeHidden => edits.localizes_hidden = true,
            WeakenAll => edits.weakens_all = true,
            PrefixSymbols => edits.symbol_prefix = value.into(),
        }
        Ok(())
    }

    fn edit_symbols(&mut self, edit: SymbolEdit, path: &str, bytes: &[u8]) -> Result<(), Failure> {
        let start = embcc_base::saved::text_start(bytes);
        let start =
            start.ok_or_else(|| Failure::Error(format!("'{path}' is in UTF-16; save it as UTF-8")))?;
        let (count, wanted) = if edit == SymbolEdit::Rename { (2, "two names") } else { (1, "one name") };
        for line in String::from_utf8_lossy(&bytes[start..]).split(['\r', '\n']) {
            let words = Vec::from_iter(line.split('#').next().unwrap_or(line).split_whitespace());
            if words.len() == count {
                self.edit_symbol(edit, &words.join("="))?;
            } else if !words.is_empty() {
                return Err(Failure::Error(format!("{path}: a line must have {wanted}, unlike '{line}'")));
            }
        }
        // An empty list would leave every symbol global, which is the opposite of what it says.
        if edit == SymbolEdit::KeepGlobal && self.edits.only_globals.is_empty() {
            return Err(Failure::Error(format!("'{path}' names no symbol to keep global")));
        }
        Ok(())
    }

    fn edit_symbol(&mut self, edit: SymbolEdit, value: &str) -> Result<(), Failure> {
        let (edits, name) = (&mut self.edits, Vec::from(value));
        match edit {
            SymbolEdit::Keep => _ = edits.kept_symbols.insert(name),
            SymbolEdit::Strip => _ = edits.stripped_symbols.insert(name),
            SymbolEdit::KeepGlobal => _ = edits.only_globals.insert(name),
            SymbolEdit::Localize => _ = edits.rebound_symbols.insert(name, elf::STB_LOCAL),
            SymbolEdit::Globalize => _ = edits.rebound_symbols.insert(name, elf::STB_GLOBAL),
            SymbolEdit::Weaken => _ = edits.rebound_symbols.insert(name, elf::STB_WEAK),
            SymbolEdit::Rename => {
                let (old, new) = pair(value, "OLD=NEW")?;
                edits.renamed_symbols.insert(old.into(), new.into());
            }
        }
        Ok(())
    }

    fn dump<'file>(&self, bytes: &'file [u8]) -> Result<Vec<OutputFile<'file>>, FormatError> {
        let dump = |(name, path): &(String, String)| {
            let section =
                Tables::read(bytes)?.sections.into_iter().find(|section| *section.name == *name.as_bytes());
            let section = section.ok_or_else(|| FormatError(format!("there is no section '{name}'")))?;
            Ok(OutputFile::plain(path, section.data))
        };
        self.dumps.iter().map(dump).collect()
    }

    fn convert(&self, path: &str, bytes: &[u8], output: &str) -> Result<OutputFile<'static>, FormatError> {
        let plain = |bytes: Vec<u8>| OutputFile::plain(output, bytes);
        let bytes = match self.container {
            Container::Elf(format) if self.is_raw => object_holding(bytes, path, format)?.into(),
            Container::Flash(_) if self.is_raw => object_holding(bytes, path, any_machine())?.into(),
            Container::AsInput if self.is_raw => return Err("name with -O what to make of it".into()),
            Container::AsInput | Container::Elf(_) if is_archive(bytes) => {
                return self.edit_archive(bytes).map(plain);
            }
            _ => Cow::Borrowed(bytes),
        };
        let records = FlashFormat::of_records(&bytes);
        let container = match (self.container, records) {
            (Container::AsInput, Some(format)) => Container::Flash(format),
            (Container::Elf(_), Some(_)) => return Err("an image can only become another image".into()),
            (container, _) => container,
        };
        let file = read_any(
            &bytes,
            if let Container::Flash(_) = container { self.packing.parts() } else { Parts::All },
        )?;
        match container {
            Container::Flash(format) => self.image(file, format).map(plain),
            Container::Elf(format)
                if (format.machine, format.is_64_bit) != (file.format.machine, file.format.is_64_bit) =>
            {
                Err("it cannot be converted to the format of another machine".into())
            }
            _ if file.is_relocatable() => self.edits.apply(file).map(plain),
            _ => {
                let mode = if output == path { FileMode::Edited } else { FileMode::Executable };
                Ok(OutputFile { mode, ..plain(self.edits.apply(file)?) })
            }
        }
    }

    fn edit_archive(&self, bytes: &[u8]) -> Result<Vec<u8>, FormatError> {
        let members = Archive::parse(bytes)?.members()?;
        let edit = |member: &Member| {
            let in_member = |error| FormatError(format!("member '{}': {error}", member.name.escape_ascii()));
            if !is_elf(member.data) {
                return Ok(member.data.into());
            }
            Tables::read(member.data).and_then(|file| self.edits.apply(file)).map_err(in_member)
        };
        let edited: Vec<Vec<u8>> = members.iter().map(edit).collect::<Result<_, _>>()?;
        let members = members.iter().zip(&edited).map(|(member, data)| Member { name: member.name, data });
        write_archive(&Vec::from_iter(members), true)
    }

    fn image(&self, file: Tables, format: FlashFormat) -> Result<Vec<u8>, FormatError> {
        let place = |name: &[u8], address: u64| {
            let moves = self.moves.iter().filter(|change| change.0.matches(name));
            let address =
                moves.fold(address, |address, Move(_, kept, added)| (address & kept).wrapping_add(*added));
            self.edits.takes_section(name).then_some(address)
        };
        let file = &self.edits.with_new_contents(file)?;
        match Flash::read(file, &place)? {
            Some(flash) => self.packing.finish(flash, file, format),
            None => Ok(format.empty_file().into()),
        }
    }
}

impl Move {
    /// `change` is a number after `=`, `-` or perhaps `+`.
    fn new(sections: Pattern, change: &str) -> Result<Self, Failure> {
        let amount: u64 = number(change.trim_start_matches(['=', '+', '-']), "an address")?;
        let added = if change.starts_with('-') { amount.wrapping_neg() } else { amount };
        Ok(Self(sections, if change.starts_with('=') { 0 } else { u64::MAX }, added))
    }
}
