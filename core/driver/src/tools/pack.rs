//! `embpack`: turns a linked program into an image for flash. A link whose output is named as such an image
//! ends here too.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_binutils::Edits;
use embcc_link::Pattern;
use embcc_obj::FormatError;
use embcc_obj::elf::{Parts, Tables};
use embcc_obj::flash::{Flash, FlashFormat, UF2_FAMILIES};
use embcc_targets::Architecture;

use super::number;
use crate::options::{Argument, Key, PackKey};
use crate::session::{Failure, OutputFile, Session};
use crate::source::split_suffix;

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let (mut packing, mut paths, mut output) = (Packing::default(), Vec::new(), None);
    for argument in arguments {
        match argument {
            Argument::Input(path) => paths.push(path),
            Argument::Option { key: Key::Pack(key), value } => packing.apply(key, value)?,
            Argument::Option { key: Key::Output, value } => output = Some(value),
            Argument::Option { .. } => return Err(Failure::stray_option()),
        }
    }
    paths.extend(output);
    let Ok([input, output]) = <[String; 2]>::try_from(paths) else {
        return Err(Failure::Usage("name one program and one output".into()));
    };
    let undecided = || Failure::Usage(format!("the name '{output}' implies no format; give --format"));
    let format = packing.format_for(&output).ok_or_else(undecided)?;
    let bytes = packing.pack(&session.read_input(&input)?, format);
    let bytes = bytes.map_err(|error| Failure::in_file(&input, &error))?;
    session.print_or_write(Vec::from([OutputFile::plain(output, bytes)]))
}

pub(super) fn flash_format(name: &str) -> Option<FlashFormat> {
    FlashFormat::NAMES.iter().find(|(_, names)| names.contains(&name)).map(|(format, _)| *format)
}

/// How an image is made.
#[derive(Default)]
pub(super) struct Packing {
    format: Option<FlashFormat>,
    fill: Option<u8>,
    pad_to: Option<u64>,
    crc_symbol: Option<String>,
    appends_crc: bool,
    family: Option<u32>,
    /// Only its choice of sections is used.
    edits: Edits,
}

impl Packing {
    pub(super) fn apply(&mut self, key: PackKey, value: String) -> Result<(), Failure> {
        match key {
            PackKey::Format => {
                let unknown = || {
                    Failure::unknown("format", &value, FlashFormat::NAMES.iter().map(|(_, names)| names[0]))
                };
                self.format = Some(flash_format(&value).ok_or_else(unknown)?);
            }
            PackKey::Fill => self.fill = Some(number(&value, "a byte")?),
            PackKey::PadTo => self.pad_to = Some(number(&value, "an address")?),
            PackKey::StoreCrc => self.crc_symbol = Some(value),
            PackKey::AppendCrc => self.appends_crc = true,
            PackKey::Family => {
                let named = UF2_FAMILIES
                    .iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(&value))
                    .map(|(_, id)| *id);
                let names = UF2_FAMILIES.iter().map(|(name, _)| *name).chain(["or a number"]);
                let id = named.or_else(|| number(&value, "").ok());
                self.family = Some(id.ok_or_else(|| Failure::unknown("family", &value, names))?);
            }
            PackKey::Only => self.edits.only_sections.push(Pattern::new(value.as_bytes())),
            PackKey::Remove => self.edits.removed_sections.push(Pattern::new(value.as_bytes())),
        }
        Ok(())
    }

    /// The format that was asked for, else the one that the suffix of `path` names.
    pub(super) fn format_for(&self, path: &str) -> Option<FlashFormat> {
        let named =
            FlashFormat::NAMES.iter().find(|(_, names)| names[0].eq_ignore_ascii_case(split_suffix(path).1));
        self.format.or(named.map(|(format, _)| *format))
    }

    /// What it needs of a program.
    pub(super) fn parts(&self) -> Parts {
        if self.crc_symbol.is_some() { Parts::All } else { Parts::NoSymbols }
    }

    pub(super) fn pack(&self, program: &[u8], format: FlashFormat) -> Result<Vec<u8>, FormatError> {
        let file = Tables::read_parts(program, self.parts())?;
        if file.kind != embcc_obj::constants::ET_EXEC {
            return Err("it is not a linked, static program".into());
        }
        let machine =
            Architecture::numbered(file.format.machine).filter(|_| self.edits.only_sections.is_empty());
        let left_out = machine.map_or(&[][..], |machine| machine.files.unflashed_sections);
        let is_taken = |name: &[u8]| self.edits.takes_section(name) && !left_out.contains(&name);
        let flash = Flash::read(&file, &|name, address| is_taken(name).then_some(address))?;
        self.finish(flash.ok_or("there is no section to store")?, &file, format)
    }

    /// Pads, sums and writes what was taken from `file`.
    pub(super) fn finish(
        &self,
        mut flash: Flash,
        file: &Tables,
        format: FlashFormat,
    ) -> Result<Vec<u8>, FormatError> {
        flash.fill = self.fill.unwrap_or(0);
        if let Some(end) = self.pad_to.filter(|end| *end < flash.end()) {
            return Err(FormatError(format!(
                "the image ends at {:#x}, past the address {end:#x} of --pad-to",
                flash.end()
            )));
        }
        if self.fill.is_some() || self.pad_to.is_some() {
            flash.fill_to(self.pad_to.unwrap_or(0))?;
        }
        if let Some(symbol) = &self.crc_symbol {
            flash.store_crc(Flash::address_of(file, symbol)?)?;
        }
        if self.appends_crc {
            flash.append_crc()?;
        }
        flash.write(format, self.family)
    }
}
