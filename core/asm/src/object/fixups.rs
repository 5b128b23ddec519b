//! Fills the fields whose values are known once the sections are laid out, and makes relocations of the rest.
//!
//! A relocation against a local symbol names its section instead, so that labels stay out of the symbol table.

use alloc::format;
use alloc::string::String;

use embcc_obj::{Binding, ObjectFormat, Relocation, SectionFlags, SectionId, SymbolId, SymbolKind};

use super::{Builder, Contents};
use crate::evaluate::NOT_RELOCATABLE;
use crate::layout::is_direct_target;
use crate::machine::fits_in_bytes;
use crate::section::Fixup;
use crate::{FixupKind, Modifier, Reference};

impl Builder<'_> {
    /// Fills a field or leaves a relocation. The fixup's offset is final.
    #[inline]
    pub(super) fn settle(&mut self, contents: &mut Contents, fixup: Fixup, is_branch: bool) {
        if let Err(message) = self.try_to_settle(contents, fixup, is_branch) {
            self.error(fixup.position, message);
        }
    }

    fn try_to_settle(
        &mut self,
        contents: &mut Contents,
        fixup: Fixup,
        is_branch: bool,
    ) -> Result<(), String> {
        let symbols = self.scene.symbols;
        if self.relocate_difference(contents, fixup).is_some() {
            return Ok(());
        }
        let mut target = self.evaluator.evaluate(self.scene, fixup.value)?;
        let mut is_relative =
            matches!(fixup.kind, FixupKind::Machine(kind) if self.machine.is_relative(kind));
        if let Some(section) = target.relative_to {
            if section != contents.id || is_relative {
                return Err(NOT_RELOCATABLE.into());
            }
            target.addend = target.addend.wrapping_add(i64::from(fixup.offset));
            is_relative = true;
        }
        let wants_address = self
            .machine
            .syntax()
            .spelling(fixup.value.modifier)
            .is_none_or(|modifier| modifier.is_void_if_local);
        let is_local = |symbol| {
            symbols.binding(symbol) == Binding::Local
                && is_direct_target(symbols, symbol, fixup.value.modifier)
        };
        let (symbol, addend) = match (target.symbol, target.section) {
            (None, _) if !is_relative && wants_address => return self.store(contents, fixup, target.addend),
            (None, _) => (self.zero(), target.addend),
            _ if (fixup.value.modifier, self.object.format.container)
                == (Modifier::SECTION_OFFSET, ObjectFormat::MachO) =>
            {
                return self.store(contents, fixup, target.offset());
            }
            (Some(symbol), Some(section))
                if is_relative
                    && wants_address
                    && section == contents.id
                    && (is_local(symbol)
                        || is_branch && is_direct_target(symbols, symbol, fixup.value.modifier)) =>
            {
                if self.machine.makes_address(fixup.kind) && self.kind_of(symbol) == SymbolKind::Function {
                    target.addend |= i64::from(self.machine.syntax().function_bit);
                }
                let origin = self.machine.distance_origin(fixup.kind, fixup.offset);
                self.store(contents, fixup, target.offset().wrapping_sub(i64::from(origin)))?;
                if self.scene.sections[section].elastic.is_none() {
                    return Ok(());
                }
                (self.symbol_id(symbol), target.addend)
            }
            // The linker finds an entry of a merged section by the symbol's address alone.
            (Some(symbol), Some(section))
                if wants_address
                    && is_local(symbol)
                    && self.scene.sections[section].elastic.is_none()
                    && !self.names_every_target(contents.id)
                    && !self.machine.keeps_symbol(fixup.kind, self.kind_of(symbol))
                    && (target.addend == 0 && !is_relative || !self.is_merged(section)) =>
            {
                (self.section_symbol(section), target.offset())
            }
            (Some(symbol), None) if symbols.is_temporary(symbol) => {
                return Err(format!("label '{}' is not defined", symbols.text(symbol)));
            }
            (Some(symbol), _) => (self.symbol_id(symbol), target.addend),
        };
        self.relocate(contents, fixup, (symbol, addend), is_relative)
    }

    /// Leaves a field to the linker.
    #[inline]
    fn relocate(
        &mut self,
        contents: &mut Contents,
        fixup: Fixup,
        (symbol, addend): (SymbolId, i64),
        is_relative: bool,
    ) -> Result<(), String> {
        let modifier = self.machine.syntax().spelling(fixup.value.modifier);
        if modifier.is_some_and(|modifier| modifier.is_thread_local) {
            self.object.symbols[symbol].kind = SymbolKind::ThreadLocal;
        }
        let is_to_section = self.object.symbols[symbol].kind == SymbolKind::Section;
        let reference = Reference {
            kind: fixup.kind,
            modifier: fixup.value.modifier,
            is_relative,
            is_to_section,
            addend,
        };
        let offset = u64::from(fixup.offset);
        let kind = self.relocation_kind(contents, reference, offset, symbol).ok_or_else(|| {
            let wanted = modifier.map_or("an address".into(), |modifier| format!("'@{}'", modifier.name));
            format!("no relocation can put {wanted} in this field")
        })?;
        let in_place = self.object.format.addends_in_place;
        contents.relocations.push(Relocation {
            offset,
            kind,
            symbol,
            addend: if in_place { 0 } else { addend },
        });
        if let Some((relaxation, _)) = self.scene.sections[contents.id].elastic
            && relaxation.marks(&fixup)
        {
            contents.relocations.push(Relocation {
                offset,
                kind: relaxation.marker,
                symbol: self.zero(),
                addend: 0,
            });
        }
        match fixup.kind {
            _ if !in_place => Ok(()),
            FixupKind::Data(_) => self.store(contents, fixup, addend),
            FixupKind::Machine(kind) => {
                let fits = self.machine.store_addend(kind, addend, &mut contents.bytes[offset as usize..]);
                if fits { Ok(()) } else { Err(format!("offset {addend} does not fit in its field")) }
            }
        }
    }

    /// Apple's linker thinks in the pieces between symbols, and only debugging sections may count from a section.
    #[inline]
    fn names_every_target(&self, section: SectionId) -> bool {
        self.object.format.container == ObjectFormat::MachO
            && self.scene.sections[section].spec.flags.contains(SectionFlags::ALLOCATE)
    }

    /// The machine's type of relocation, if the object's format has one like it.
    #[inline]
    fn relocation_kind(
        &self,
        contents: &Contents,
        reference: Reference,
        offset: u64,
        symbol: SymbolId,
    ) -> Option<u32> {
        match (self.object.format.container, reference.modifier) {
            (ObjectFormat::Elf, _) => self.machine.relocation(reference),
            (_, Modifier::SECTION_OFFSET) => Some(Relocation::SECTION_OFFSET),
            (_, Modifier::IMAGE_OFFSET) => Some(Relocation::IMAGE_OFFSET),
            (container, _) => {
                let (kind, addend) = (self.machine.relocation(reference)?, reference.addend);
                let section = (&contents.bytes[..], self.scene.sections[contents.id].spec.flags);
                self.machine
                    .translate(container, section, &Relocation { offset, kind, symbol, addend })
                    .map(|_| kind)
            }
        }
    }

    #[inline]
    fn store(&self, contents: &mut Contents, fixup: Fixup, number: i64) -> Result<(), String> {
        let field = &mut contents.bytes[fixup.offset as usize..];
        let fits = match fixup.kind {
            FixupKind::Data(size) => {
                self.object.format.byte_order.write(&mut field[..usize::from(size)], number as u128);
                fits_in_bytes(number, size)
            }
            FixupKind::Machine(kind) => self.machine.apply_fixup(kind, number, field),
        };
        match fixup.kind {
            _ if fits => Ok(()),
            FixupKind::Machine(kind) if self.machine.is_relative(kind) => {
                Err(format!("this instruction cannot reach its target, {number} bytes away"))
            }
            _ => Err(format!("value {number} does not fit in its field")),
        }
    }

    /// Leaves to the linker a difference that is stored as data, if the linker may change it.
    fn relocate_difference(&mut self, contents: &mut Contents, fixup: Fixup) -> Option<()> {
        let FixupKind::Data(size) = fixup.kind else { return None };
        let [(end, place), (start, other)] = crate::elastic::difference(self.scene.symbols, fixup.value)?;
        let section = &self.scene.sections[place.section];
        let (relaxation, _) =
            section.elastic.filter(|(relaxation, _)| relaxation.lies_between(section, place, other))?;
        let kinds = relaxation.differences[size.ilog2() as usize];
        let is_in_place = kinds[0] == kinds[1];
        if is_in_place {
            let distance = self.evaluator.evaluate(self.scene, fixup.value).ok()?.addend;
            self.store(contents, fixup, distance).ok()?;
        }
        let labels = [end.plus(fixup.value.addend), start];
        for (kind, label) in kinds.into_iter().zip(labels).take(if is_in_place { 1 } else { 2 }) {
            let symbol = self.symbol_id(label.symbol.expand()?);
            contents.relocations.push(Relocation {
                offset: fixup.offset.into(),
                kind,
                symbol,
                addend: label.addend,
            });
        }
        Some(())
    }

    fn is_merged(&self, section: SectionId) -> bool {
        self.scene.sections[section].spec.flags.contains(SectionFlags::MERGE)
    }
}
