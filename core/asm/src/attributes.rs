//! The section in which an object says what it needs of a processor. Machines that have one frame it alike: a
//! version, a vendor's name, and numbered tags that hold for the whole file.

use alloc::vec::Vec;

use crate::section::leb128;

/// The tags of such a section, in the order in which they are added.
#[derive(Debug, Default)]
pub struct BuildAttributes(Vec<u8>);

impl BuildAttributes {
    /// What starts the section.
    pub const VERSION: &[u8] = b"A";
    /// What precedes the tags that hold for the whole file.
    pub const WHOLE_FILE: u8 = 1;

    /// Adds a tag whose value is a number.
    pub fn number(&mut self, tag: u32, value: u32) {
        self.0.extend([tag, value].into_iter().flat_map(|number| leb128(number.into(), false, 0)));
    }

    /// Adds a tag whose value is text.
    pub fn text(&mut self, tag: u32, value: &str) {
        self.0.extend(leb128(tag.into(), false, 0).into_iter().chain(value.bytes()).chain([0]));
    }

    /// The contents of the section. Each size counts the header of its own record.
    pub fn into_section(self, vendor: &[u8]) -> Vec<u8> {
        let of_file = self.0.len() as u32 + 5;
        let of_vendor = of_file + vendor.len() as u32 + 5;
        let [of_vendor, of_file] = [of_vendor, of_file].map(u32::to_le_bytes);
        [Self::VERSION, &of_vendor, vendor, &[0, Self::WHOLE_FILE], &of_file, &self.0].concat()
    }
}
