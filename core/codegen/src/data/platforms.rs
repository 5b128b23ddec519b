//! The data that only macOS and Windows have: descriptors of thread-local objects, and tables for their linkers.

use alloc::vec::Vec;

use embcc_asm::{Binding, ObjectFormat, SectionSpec, Value};
use embcc_base::SortCompactly;
use embcc_ir::{Align, Data, Linkage, SymbolFlags, SymbolId, SymbolKind};

use super::DataWriter;
use crate::symbols::{SLOT_PREFIX, platform_name};

const WORD: u8 = 8;

impl DataWriter<'_> {
    fn enter(&mut self, spec: SectionSpec, align: u64) {
        let section = self.stream.section(spec);
        self.stream.switch_section(section);
        self.stream.align(align);
    }

    /// A thread-local object's symbol names a descriptor, from which the system makes each thread's copy.
    pub(super) fn write_with_descriptor(&mut self, id: SymbolId, data: &Data, align: Align) {
        let (format, is_zero, align) =
            (self.options.addressing.format, data.is_zero(), u64::from(align.bytes()));
        let (section, words): (&[u8], Vec<Value>) = if format == ObjectFormat::MachO {
            let template = match self.module.symbols[id].name {
                Some(_) => {
                    self.stream.symbol(&[&platform_name(self.module, id, format), &b"$tlv$init"[..]].concat())
                }
                None => self.stream.new_label(),
            };
            self.enter(SectionSpec::named(if is_zero { b".tbss" } else { b".tdata" }), align);
            self.stream.define_label(template);
            self.write_content(data, is_zero);
            (
                b".tlv",
                [self.stream.symbol(b"__tlv_bootstrap").into(), Value::default(), template.into()].into(),
            )
        } else {
            // As libgcc's `__emutls_get_address` reads it.
            let mut template = Value::default();
            if !is_zero {
                self.enter(SectionSpec::named(b".rodata"), align);
                template = self.stream.label_here().into();
                self.write_content(data, false);
            }
            (
                b".data",
                [Value::number(data.size as i64), Value::number(align as i64), Value::default(), template]
                    .into(),
            )
        };
        let symbol = self.symbol(id);
        self.enter(SectionSpec::named(section), WORD.into());
        self.symbols.declare(self.module, self.stream, id);
        self.stream.define_label(symbol);
        words.into_iter().for_each(|word| self.stream.value(word, WORD));
    }

    pub(super) fn write_platform_tables(&mut self) {
        let module = self.module;
        let defined = || module.symbols.iter().filter(|(_, symbol)| symbol.is_defined());
        match self.options.addressing.format {
            ObjectFormat::Elf => {}
            ObjectFormat::MachO => {
                // There is one list, so priorities order only the constructors of one unit.
                let mut constructors: Vec<_> =
                    defined().filter_map(|(id, symbol)| Some((symbol.constructor?, id))).collect();
                constructors.sort_compactly();
                for (priority, id) in constructors {
                    self.list_in(".init_array", Some(priority), id);
                }
                for (id, _) in defined()
                    .filter(|(_, symbol)| symbol.flags.contains(SymbolFlags::USED) && symbol.name.is_some())
                {
                    let symbol = self.symbol(id);
                    self.stream.keep_symbol(symbol);
                }
            }
            ObjectFormat::Coff => {
                core::mem::take(&mut self.symbols.address_slots)
                    .into_iter()
                    .for_each(|id| self.write_address_slot(id));
                let public = defined()
                    .filter(|(_, symbol)| !matches!(symbol.linkage, Linkage::Internal | Linkage::InlineOnly));
                for (id, symbol) in public.filter(|(_, symbol)| symbol.flags.contains(SymbolFlags::EXPORTED))
                {
                    let end: &[u8] = if symbol.kind == SymbolKind::Function { b"\"" } else { b"\",data" };
                    self.enter(SectionSpec::named(b".drectve"), 1);
                    self.stream.bytes(
                        &[b" -export:\"", &platform_name(module, id, ObjectFormat::Coff)[..], end].concat(),
                    );
                }
            }
        }
    }

    /// The linker keeps one slot for each symbol.
    fn write_address_slot(&mut self, id: SymbolId) {
        let name = [SLOT_PREFIX, &platform_name(self.module, id, ObjectFormat::Coff)].concat();
        let (slot, target) = (self.stream.symbol(&name), self.symbol(id));
        let spec = SectionSpec::named(&super::suffixed(".rodata", &name));
        self.enter(SectionSpec { group: Some(slot), ..spec }, WORD.into());
        self.stream.set_binding(slot, Binding::Global);
        self.stream.define_label(slot);
        self.stream.value(target.into(), WORD);
    }
}
