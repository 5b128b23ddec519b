//! `nm` and `size`. A file that cannot be read is reported, and the others are still listed.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_binutils::{NameFormat, NameList, Radix, SizeFormat, SizeTable};
use embcc_obj::archive::is_archive;
use embcc_obj::elf::Parts;

use super::{each_object, input_paths, is_raw_format, print_each};
use crate::options::{Argument, Key, ListKey};
use crate::session::{Failure, Session};
use crate::tools::choose;

const RADIXES: &[(&[&str], Radix)] =
    &[(&["o", "8"], Radix::Octal), (&["d", "10"], Radix::Decimal), (&["x", "16"], Radix::Hexadecimal)];
const NAME_FORMATS: &[(&[&str], NameFormat)] =
    &[(&["bsd"], NameFormat::Bsd), (&["posix"], NameFormat::Posix), (&["just-symbols"], NameFormat::Bare)];
const SIZE_FORMATS: &[(&[&str], SizeFormat)] =
    &[(&["berkeley"], SizeFormat::Berkeley), (&["gnu"], SizeFormat::Gnu), (&["sysv"], SizeFormat::SystemV)];

#[derive(Default)]
struct Command {
    paths: Vec<String>,
    names: NameList,
    sizes: SizeTable,
    /// The value of `--format`, which the two tools read differently.
    format: Option<String>,
    shows_files: bool,
    shows_totals: bool,
}

impl Command {
    fn new(arguments: Vec<Argument>) -> Result<Self, Failure> {
        let mut command = Self::default();
        command.paths = input_paths(arguments, &mut |key, value| match key {
            Key::List(key) => command.apply(key, &value),
            _ => Err(Failure::stray_option()),
        })?;
        command.sizes.radix = command.names.radix;
        Ok(command)
    }

    fn apply(&mut self, key: ListKey, value: &str) -> Result<(), Failure> {
        let names = &mut self.names;
        match key {
            ListKey::Names(format) => (names.format, self.format) = (format, None),
            ListKey::Sizes(format) => (self.sizes.format, self.format) = (format, None),
            ListKey::NamedFormat => self.format = Some(value.to_ascii_lowercase()),
            ListKey::Order(order) => names.order = order,
            ListKey::Radix(radix) => names.radix = Some(radix),
            ListKey::NamedRadix => names.radix = Some(choose("radix", value, RADIXES)?),
            ListKey::Reverse => names.is_reversed = true,
            ListKey::ShowSizes => names.shows_sizes = true,
            ListKey::ShowFiles => self.shows_files = true,
            ListKey::ShowAll => names.shows_all = true,
            ListKey::ShowSpecial => names.shows_special = true,
            ListKey::Dynamic => names.is_dynamic = true,
            ListKey::External => names.only_external = true,
            ListKey::Defined(is_defined) => names.only_defined = Some(is_defined),
            ListKey::NoWeak => names.omits_weak = true,
            ListKey::Chip => self.sizes.chip = Some(value.into()),
            ListKey::InputFormat if is_raw_format(value)? => {
                return Err(Failure::Usage("raw bytes have no sections to list".into()));
            }
            ListKey::InputFormat => {}
            ListKey::Totals => self.shows_totals = true,
        }
        Ok(())
    }

    /// What precedes the symbols of a file or a member: a heading, or else the start of each line.
    fn introduction(&self, path: &str, member: Option<&str>) -> (String, String) {
        let whole = member.map_or(path.into(), |member| format!("{path}[{member}]"));
        let has_heading = !self.shows_files && (member.is_some() || self.paths.len() > 1);
        match self.names.format {
            NameFormat::Bsd if has_heading => (format!("\n{}:\n", member.unwrap_or(path)), String::new()),
            NameFormat::Posix if has_heading => (format!("{whole}:\n"), String::new()),
            NameFormat::Bsd if self.shows_files => {
                (String::new(), [path].into_iter().chain(member).flat_map(|name| [name, ":"]).collect())
            }
            NameFormat::Posix if self.shows_files => (String::new(), format!("{whole}: ")),
            _ => Default::default(),
        }
    }
}

pub(in crate::tools) fn names(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let mut command = Command::new(arguments)?;
    if let Some(name) = &command.format {
        command.names.format = choose("format", name, NAME_FORMATS)?;
    }
    print_each(session, &command.paths, &mut |path, bytes, text| {
        if is_archive(bytes) && command.paths.len() > 1 && command.names.format == NameFormat::Bsd {
            text.extend(format!("\n{path}:\n").bytes());
        }
        each_object(path, bytes, Parts::All, &mut |file, member| {
            let (heading, prefix) = command.introduction(path, member);
            text.extend(heading.bytes());
            match command.names.of(file, &prefix) {
                Some(lines) => text.extend(lines),
                None => session.report_progress(&format!("{}: no symbols", member.unwrap_or(path))),
            }
            Ok(())
        })
    })
}

pub(in crate::tools) fn sizes(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let Command { paths, mut sizes, format, shows_totals, .. } = Command::new(arguments)?;
    if let Some(name) = &format {
        sizes.format = choose("format", name, SIZE_FORMATS)?;
    }
    let result = print_each(session, &paths, &mut |path, bytes, text| {
        each_object(path, bytes, Parts::NoSymbols, &mut |file, member| {
            text.extend(sizes.add(file, member.unwrap_or(path), member.and(Some(path))).bytes());
            Ok(())
        })
    });
    session.print(sizes.totals().filter(|_| shows_totals).unwrap_or_default()).and(result)
}
