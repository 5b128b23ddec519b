//! The map that GNU ld writes, which gives another linker's image its regions and the files of its bytes.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::HashMap;
use embcc_obj::FormatError;
use embcc_obj::description::{Part, Region, Role};

use crate::Program;

fn hexadecimal(word: &str) -> Option<u64> {
    u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()
}

impl Program<'_> {
    /// Takes from a map what the program does not say itself.
    pub fn learn_from_map(&mut self, map: &str) -> Result<(), FormatError> {
        let (head, body) =
            map.split_once("Linker script and memory map").ok_or("it is not a map in GNU ld's format")?;
        if self.lack.is_none() {
            return Ok(());
        }
        for line in
            head.rsplit_once("Memory Configuration").map_or("", |(_, regions)| regions).split(['\n', '\r'])
        {
            if let [name, origin, length, ..] = Vec::from_iter(line.split_whitespace())[..]
                && let (Some(origin), Some(length)) = (hexadecimal(origin), hexadecimal(length))
                && name != "*default*"
            {
                self.add_region(Region { name: name.into(), origin, length, used: 0 });
            }
        }
        let (mut files, mut output, mut is_confirmed) = (HashMap::default(), None, false);
        for line in body.split(['\n', '\r']) {
            // A long name has a line to itself, and the numbers are on the next.
            let (name, rest) = line.trim_start().split_once(' ').unwrap_or((line.trim(), ""));
            if line.starts_with(|first: char| !first.is_whitespace()) {
                output = self.sections.iter().find(|section| section.name == name);
            }
            let numbers = if name.starts_with("0x") { line } else { rest }.trim();
            let (address, rest) = numbers.split_once(' ').unwrap_or_default();
            let (size, file) = rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), ""));
            let (Some(section), Some(address), Some(size)) =
                (output, hexadecimal(address), hexadecimal(size))
            else {
                continue;
            };
            if file.is_empty() || file.starts_with("load address") {
                is_confirmed |= !line.starts_with(" *");
                if !line.starts_with(" *") && (address, size) != (section.address, section.size) {
                    return Err("it is the map of another image".into());
                }
            } else if size != 0
                && address < section.end()
                && !line.starts_with(" *")
                && !file.starts_with(['(', ' '])
            {
                let known = &mut self.description.files;
                let file = *files.entry(file).or_insert_with(|| {
                    known.push(String::from(file.rsplit(['/', '\\']).next().unwrap_or(file)));
                    known.len() as u32 - 1
                });
                let size = size.min(section.end() - address);
                self.description.parts.push(Part {
                    address,
                    size,
                    file,
                    role: Role::Referenced,
                    reference_count: 0,
                });
            }
        }
        self.index_parts();
        if is_confirmed { Ok(()) } else { Err("it is the map of another image".into()) }
    }

    /// Adds a region, or replaces the one of its name. Its use is measured from the sections that start in it.
    pub fn add_region(&mut self, region: Region) {
        let extents = self.sections.iter().flat_map(|section| {
            [Some(section.address), section.load_address]
                .into_iter()
                .flatten()
                .map(|start| (start, section.size))
        });
        let inside = extents
            .filter(|(start, _)| start.checked_sub(region.origin).is_some_and(|at| at < region.length));
        let used = inside.map(|(start, size)| start + size - region.origin).max().unwrap_or(0);
        let regions = &mut self.description.regions;
        match regions.iter().position(|known| known.name == region.name) {
            Some(index) => regions[index] = Region { used, ..region },
            None => regions.push(Region { used, ..region }),
        }
    }
}
