//! `objdump`. A file that cannot be read is reported, and the others are still shown.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::FileInfo;
use embcc_binutils::{Dump, MachineKnowledge, format_named, tables_holding, tables_of_records};
use embcc_obj::archive::is_archive;
use embcc_obj::elf::{Parts, Tables};
use embcc_obj::flash::Records;
use embcc_targets::{Architecture, TARGETS};

use super::{any_machine, each_object, in_file, input_paths, is_raw_format, print_each};
use crate::machines;
use crate::options::{Argument, DumpKey, Key};
use crate::session::{Failure, Session};
use crate::tools::{choose, number};

#[derive(Default)]
struct Command {
    paths: Vec<String>,
    dump: Dump,
    /// For raw bytes: the name of a format for their machine, and the address of the first.
    format: Option<&'static str>,
    origin: u64,
}

impl Command {
    fn new(arguments: Vec<Argument>) -> Result<Self, Failure> {
        let mut command = Self::default();
        command.paths = input_paths(arguments, &mut |key, value| match key {
            Key::Dump(key) => command.apply(key, value),
            _ => Err(Failure::stray_option()),
        })?;
        let dump = &command.dump;
        Err(Failure::Usage(String::from(if !dump.shows_anything() {
            "say what to show, with one of -d, -D, -S, -f, -h, -p, -r, -R, -s, -t, -T and -x"
        } else if dump.stop.is_some_and(|stop| stop <= dump.start) {
            "the stop address must be after the start address"
        } else {
            return Ok(command);
        })))
    }

    fn apply(&mut self, key: DumpKey, value: String) -> Result<(), Failure> {
        let dump = &mut self.dump;
        match key {
            DumpKey::FileHeader => dump.file_header = true,
            DumpKey::PrivateHeaders => dump.private_headers = true,
            DumpKey::SectionHeaders => dump.section_headers = true,
            DumpKey::AllHeaders => {
                [
                    dump.file_header,
                    dump.private_headers,
                    dump.section_headers,
                    dump.symbols,
                    dump.relocations,
                ] = [true; 5]
            }
            DumpKey::Symbols => dump.symbols = true,
            DumpKey::DynamicSymbols => dump.dynamic_symbols = true,
            DumpKey::Relocations => dump.relocations = true,
            DumpKey::DynamicRelocations => dump.dynamic_relocations = true,
            DumpKey::Contents => dump.contents = true,
            DumpKey::Code => dump.code = true,
            DumpKey::AllAsCode => (dump.code, dump.all_as_code) = (true, true),
            DumpKey::Source => (dump.code, dump.source) = (true, true),
            DumpKey::OnlySymbol => {
                dump.code = true;
                dump.only_symbols.push(value);
            }
            DumpKey::OnlySection => dump.only_sections.push(value),
            DumpKey::LineNumbers => dump.line_numbers = true,
            DumpKey::Zeros => dump.shows_zeros = true,
            DumpKey::Wide => dump.is_wide = true,
            DumpKey::Bytes(are_shown) => dump.hides_bytes = !are_shown,
            DumpKey::Start => dump.start = number(&value, "an address")?,
            DumpKey::Stop => dump.stop = Some(number(&value, "an address")?),
            DumpKey::Origin => self.origin = number(&value, "an address")?,
            DumpKey::Format => dump.is_raw = is_raw_format(&value)?,
            DumpKey::Machine => {
                let names = Architecture::all().flat_map(|it| it.files.machine_names.iter().copied());
                self.format = Some(choose("machine", &value, &Vec::from_iter(names))?)
            }
            DumpKey::Style => {
                let styles = Vec::from_iter(Architecture::all().map(|it| (it.files.usual_styles, ())));
                value.split(',').try_for_each(|style| choose("style", style, &styles))?
            }
        }
        Ok(())
    }
}

fn knowledge_of(file: &Tables) -> Option<MachineKnowledge> {
    let target = TARGETS.iter().find(|target| target.architecture.elf_machine == file.format.machine)?;
    let assembler = machines::backend(&target.default_processor()).ok()?.assembler();
    Some(MachineKnowledge { assembler, relocator: machines::relocator(target).ok()? })
}

pub(in crate::tools) fn dump(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let Command { paths, dump, format, origin } = Command::new(arguments)?;
    let (mut has_section, mut has_symbol) = (dump.only_sections.is_empty(), dump.only_symbols.is_empty());
    let is_among = |names: &[String], name: &[u8]| names.iter().any(|it| it.as_bytes() == name);
    print_each(session, &paths, &mut |path, bytes, _| {
        let mut show = |file: &Tables, member: Option<&str>| {
            has_section |= file.sections.iter().any(|it| is_among(&dump.only_sections, &it.name));
            let mut symbols = file.symbols.iter().chain(&file.dynamic_symbols);
            has_symbol = has_symbol
                || symbols.any(|it| it.section.is_some() && is_among(&dump.only_symbols, &it.name));
            let mut text = String::new();
            // A device or a pipe that DWARF names might never end.
            let read_source = |path: &str| {
                let is_file = matches!(session.host.probe(path), Some(FileInfo::File(_)));
                is_file.then(|| session.read_file(path).ok())?
            };
            let result =
                dump.write((member.unwrap_or(path), file), knowledge_of(file), &read_source, &mut text);
            session.print(text)?;
            result.map_err(in_file(&member.map_or(path.into(), |member| format!("{path}({member})"))))
        };
        let records = if dump.is_raw { None } else { Records::read(bytes).map_err(in_file(path))? };
        if dump.is_raw || records.is_some() {
            let machine = format.and_then(format_named).or((!dump.code).then(any_machine));
            let machine =
                machine.ok_or_else(|| Failure::Usage("name the machine of raw bytes with -m".into()))?;
            let file = match records {
                Some(records) => tables_of_records(bytes, records, origin, machine),
                None => tables_holding(bytes, origin, machine),
            };
            return show(&file, None);
        } else if origin != 0 {
            return Err(Failure::Usage("--adjust-vma needs -b binary".into()));
        } else if is_archive(bytes) {
            session.print(format!("In archive {path}:\n"))?;
        }
        each_object(path, bytes, Parts::All, &mut show)
    })?;
    let lack = |what: &str, names: &[String]| {
        Failure::Error(format!("no file has the {what} '{}'", names.join("' or '")))
    };
    match (has_section, has_symbol) {
        (false, _) => Err(lack("section", &dump.only_sections)),
        (_, false) => Err(lack("symbol", &dump.only_symbols)),
        _ => Ok(()),
    }
}
