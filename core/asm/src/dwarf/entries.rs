//! `.debug_info`: a tree of entries, written in order, each as soon as it is complete.
//!
//! An entry's tag and the forms of its attributes are its *shape*, and each new shape gets an abbreviation. A
//! reference may point ahead; all are filled in at the end.

use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::{HashMap, define_id};
use gimli::SectionId;
use gimli::constants::*;

use super::lists::Lists;
use crate::{CodePoint, Draft, Stream, Stretch, Symbol};

define_id! {
    /// An entry that others can refer to.
    pub struct Entry, "entry"
}

/// The entries of one unit.
pub struct Entries<'a> {
    /// Where they are written.
    pub stream: &'a mut Stream,
    info: Draft,
    /// The values and the shape of the open entry.
    values: Draft,
    shape: Draft,
    codes: HashMap<Vec<u8>, u32>,
    abbreviations: (Symbol, Draft),
    offsets: PrimaryMap<Entry, u32>,
    /// Each with its offset; from `first_open_reference` on, that is in `values`.
    references: Vec<(u32, Entry)>,
    first_open_reference: usize,
    ranges: Lists,
    locations: Lists,
    /// If all the unit's code is in one section whose distances are final, where it starts there.
    base: Option<u64>,
}

impl<'a> Entries<'a> {
    /// Lays out the code, and opens the entry of a unit whose code lies in `extents`.
    pub fn for_unit(
        stream: &'a mut Stream,
        path: &str,
        language: DwLang,
        extents: &[[CodePoint; 2]],
    ) -> Self {
        stream.lay_out();
        let (version, path) = (stream.dwarf.version, stream.dwarf.prefix_map.apply(path));
        let [abbreviations, lines] = [(); 2].map(|()| stream.new_label());
        stream.tables.lines.start = Some(lines);
        let mut info = Draft::new(stream);
        info.open_length();
        info.integer(version.into(), 2);
        if version >= 5 {
            info.bytes(&[DW_UT_compile.0, info.address_size]);
        }
        info.offset_in(abbreviations, 0);
        if version < 5 {
            info.bytes(&[info.address_size]);
        }
        let mut entries = Self {
            info,
            values: Draft::new(stream),
            shape: Draft::new(stream),
            codes: HashMap::default(),
            abbreviations: (abbreviations, Draft::new(stream)),
            offsets: PrimaryMap::new(),
            references: Vec::new(),
            first_open_reference: 0,
            ranges: Lists::new(stream, [SectionId::DebugRanges, SectionId::DebugRngLists]),
            locations: Lists::new(stream, [SectionId::DebugLoc, SectionId::DebugLocLists]),
            base: if let [[start, _]] = *extents { stream.final_offset(start) } else { None },
            stream,
        };
        entries.begin(DW_TAG_compile_unit, None);
        entries.text(DW_AT_producer, concat!("EmbCC ", env!("CARGO_PKG_VERSION")).as_bytes());
        entries.attribute(DW_AT_language, DW_FORM_data2).integer(language.0.into(), 2);
        entries.text(DW_AT_name, path.as_bytes());
        // No output holds the current directory.
        entries.text(DW_AT_comp_dir, b".");
        entries.offset(DW_AT_stmt_list, lines);
        if entries.base.is_some() {
            entries.extents(extents);
        } else if !extents.is_empty() {
            entries.attribute(DW_AT_low_pc, DW_FORM_addr).address(Default::default());
            entries.range_list(extents);
        }
        entries
    }

    /// Names so many entries that are yet to be written, and gives the first. The others have the next numbers.
    pub fn reserve(&mut self, count: usize) -> Entry {
        let first = self.offsets.next_key();
        (0..count).for_each(|_| _ = self.offsets.push(0));
        first
    }

    /// Opens an entry, which may have been [reserved](Self::reserve).
    pub fn begin(&mut self, tag: DwTag, reserved: Option<Entry>) {
        reserved.into_iter().for_each(|entry| self.offsets[entry] = self.info.size() as u32);
        self.shape.bytes(&[DW_CHILDREN_no.0]);
        self.shape.unsigned(tag.0.into());
    }

    /// Completes the open entry. If it has children, they follow, and then [`Self::end_children`].
    pub fn end(&mut self, has_children: bool) {
        let shape = &mut self.shape.bytes;
        shape[0] = has_children.into();
        let code = self.codes.get(shape).copied().unwrap_or_else(|| {
            let (code, out) = (self.codes.len() as u32 + 1, &mut self.abbreviations.1);
            let tag_end = 2 + shape[1..].iter().take_while(|byte| **byte >= 0x80).count();
            out.unsigned(code.into());
            [&shape[1..tag_end], &shape[..1], &shape[tag_end..], &[0, 0]].iter().for_each(|it| out.bytes(it));
            *self.codes.entry(shape.clone()).or_insert(code)
        });
        self.info.unsigned(code.into());
        let first = core::mem::replace(&mut self.first_open_reference, self.references.len());
        self.references[first..].iter_mut().for_each(|(offset, _)| *offset += self.info.size() as u32);
        self.info.append(&self.values);
        self.values.clear();
        self.shape.clear();
    }

    /// Ends the children of the innermost entry that has any.
    pub fn end_children(&mut self) {
        self.info.bytes(&[0]);
    }

    fn attribute(&mut self, name: DwAt, form: DwForm) -> &mut Draft {
        self.shape.unsigned(name.0.into());
        self.shape.unsigned(form.0.into());
        &mut self.values
    }

    /// Gives the open entry a string.
    pub fn text(&mut self, name: DwAt, text: &[u8]) {
        self.attribute(name, DW_FORM_string).string(text);
    }

    /// Gives it a number.
    pub fn unsigned(&mut self, name: DwAt, number: u64) {
        self.attribute(name, DW_FORM_udata).unsigned(number);
    }

    /// Gives it a number with a sign.
    pub fn signed(&mut self, name: DwAt, number: i64) {
        self.attribute(name, DW_FORM_sdata).signed(number);
    }

    /// Gives it a flag, if that `holds`.
    pub fn flag(&mut self, name: DwAt, holds: bool) {
        if holds {
            self.attribute(name, DW_FORM_flag_present);
        }
    }

    /// Has it refer to another.
    pub fn reference(&mut self, name: DwAt, entry: Entry) {
        self.references.push((self.values.size() as u32, entry));
        self.attribute(name, DW_FORM_ref4).integer(0, 4);
    }

    /// Gives it an expression.
    pub fn expression(&mut self, name: DwAt, expression: &Draft) {
        self.attribute(name, DW_FORM_exprloc).unsigned(expression.size() as u64);
        self.values.append(expression);
    }

    fn offset(&mut self, name: DwAt, start: Symbol) {
        self.attribute(name, DW_FORM_sec_offset).offset_in(start, 0);
    }

    /// Says where its code is.
    pub fn extents(&mut self, extents: &[[CodePoint; 2]]) {
        let [[start, end]] = *extents else { return self.range_list(extents) };
        let label = self.stream.label_at(start);
        self.attribute(DW_AT_low_pc, DW_FORM_addr).address(label.into());
        match (self.base, self.stream.final_offset(start), self.stream.final_offset(end)) {
            (Some(_), Some(start), Some(end)) => self.unsigned(DW_AT_high_pc, end - start),
            // So code that the linker drops is left with none.
            _ => {
                let label = self.stream.label_at(end);
                self.attribute(DW_AT_high_pc, DW_FORM_addr).address(label.into());
            }
        }
    }

    fn range_list(&mut self, extents: &[[CodePoint; 2]]) {
        self.ranges.open(&mut self.values, self.base);
        self.attribute(DW_AT_ranges, DW_FORM_sec_offset);
        extents.iter().for_each(|extent| self.ranges.add(self.stream, (*extent).into()));
        self.ranges.close();
    }

    /// Starts its list of locations.
    pub fn begin_locations(&mut self, attribute: DwAt) {
        self.locations.open(&mut self.values, self.base);
        self.attribute(attribute, DW_FORM_sec_offset);
    }

    /// Adds to that list. Stretches come in order.
    pub fn add_location(&mut self, stretch: Stretch, expression: &Draft) {
        self.locations.add(self.stream, stretch);
        self.locations.add_expression(expression);
    }

    /// Ends that list.
    pub fn end_locations(&mut self) {
        self.locations.close();
    }

    /// Gives the unit's entry its macros: each one's name with any parameters, a space, and its replacement.
    pub fn macros<'text>(&mut self, definitions: impl Iterator<Item = &'text [u8]>) {
        let (mut out, is_new) = (Draft::new(self.stream), self.stream.dwarf.version >= 5);
        if let Some(lines) = self.stream.tables.lines.start.filter(|_| is_new) {
            const HAS_LINE_OFFSET: u8 = 2;
            out.integer(5, 2);
            out.bytes(&[HAS_LINE_OFFSET]);
            out.offset_in(lines, 0);
        }
        // Both versions number these alike. Line 0 is before the first of the unit's own file.
        out.bytes(&[DW_MACRO_start_file.0, 0, (!is_new).into()]);
        for definition in definitions {
            out.bytes(&[DW_MACRO_define.0, 0]);
            out.string(definition);
        }
        out.bytes(&[DW_MACRO_end_file.0, 0]);
        self.stream.enter_dwarf_section(if is_new { SectionId::DebugMacro } else { SectionId::DebugMacinfo });
        let label = self.stream.label_here();
        self.stream.write_draft(out);
        self.offset(if is_new { DW_AT_macros } else { DW_AT_macro_info }, label);
    }

    /// Writes the unit.
    pub fn finish(self) {
        let Self { stream, mut info, abbreviations: (label, mut abbreviations), .. } = self;
        let references = self.references.into_iter();
        references.for_each(|(offset, entry)| info.patch(offset as usize, self.offsets[entry] as usize));
        info.close_length(4);
        stream.enter_dwarf_section(SectionId::DebugInfo);
        stream.write_draft(info);
        abbreviations.bytes(&[0]);
        stream.enter_dwarf_section(SectionId::DebugAbbrev);
        stream.define_label(label);
        stream.write_draft(abbreviations);
        [self.ranges, self.locations].into_iter().for_each(|lists| lists.write(stream));
    }
}
