//! The stored sections of an ELF file.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, SortCompactly};

use super::{Flash, Run};
use crate::elf::Tables;
use crate::{Bytes, FormatError};

impl<'file> Flash<'file> {
    /// Takes the stored sections of `file`. Given a section's name and load address, `place` says where it goes, if
    /// anywhere. `None` if no byte is taken.
    pub fn read(
        file: &'file Tables,
        place: &dyn Fn(&[u8], u64) -> Option<u64>,
    ) -> Result<Option<Self>, FormatError> {
        let stored = file.sections.iter().filter(|section| section.is_stored() && !section.data.is_empty());
        let runs = stored.filter_map(|section| {
            let address = place(&section.name, file.load_address(section))?;
            Some(Run {
                name: String::from_utf8_lossy(&section.name).into(),
                address,
                bytes: Bytes::Borrowed(&section.data),
            })
        });
        Self::of_runs(runs.collect(), file.entry, file.format.byte_order)
    }

    fn of_runs(
        mut runs: Vec<Run<'file>>,
        entry: u64,
        byte_order: ByteOrder,
    ) -> Result<Option<Self>, FormatError> {
        runs.sort_compactly_by_key(|run| run.address);
        if let Some(run) = runs.iter().find(|run| run.address.checked_add(run.bytes.len() as u64).is_none()) {
            return Err(FormatError(format!("section {} does not fit in the address space", run.name)));
        } else if let Some([first, next]) =
            runs.array_windows().find(|[first, next]| first.end() > next.address)
        {
            return Err(FormatError(format!(
                "sections {} and {} overlap where they are stored",
                first.name, next.name
            )));
        }
        Ok((!runs.is_empty()).then_some(Self { runs, entry, byte_order, fill: 0 }))
    }

    /// Where the bytes that `name` labels in `file` are stored.
    pub fn address_of(file: &Tables, name: &str) -> Result<u64, FormatError> {
        let symbol = file.symbols.iter().find(|symbol| *symbol.name == *name.as_bytes());
        let symbol = symbol.ok_or_else(|| FormatError(format!("there is no symbol '{name}'")))?;
        match symbol.section.map(|index| &file.sections[index]) {
            None => Ok(symbol.value),
            Some(section) if section.is_stored() => {
                Ok(file.load_address(section).wrapping_add(symbol.value.wrapping_sub(section.address)))
            }
            Some(_) => Err(FormatError(format!("'{name}' is in a section that is not stored"))),
        }
    }
}
