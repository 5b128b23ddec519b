//! Finds out which formats an object can hand to the `printf` and `scanf` families.
//!
//! If every use of a family in a unit is a call with a constant format, its object gets a *voucher*: a local symbol
//! whose name says which [`Parts`] those formats need. The symbol's value is the number of references that it
//! vouches for, so it stops counting if the object is merged with one that has none. A reference that nobody vouches
//! for, as in assembly or another compiler's object, asks for everything.
//!
//! People edit assembly text, so there the vouchers come with a *seal*, a digest of the code and the constants.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_ir::{Definition, Function, Inst, Linkage, Module, SymbolFlags, SymbolId, Value};
use embcc_obj::{Binding, Object, Place, SectionFlags, Symbol};

use super::formats::{Family, Parts};

const SEAL: &str = "__embcc_seal";

/// Depends on neither the order of sections nor the assembler, and fits any object's symbol.
fn digest(object: &Object) -> u64 {
    let placement = SectionFlags::ALLOCATE | SectionFlags::WRITE;
    let fixed =
        object.sections.values().filter(|section| section.flags & placement == SectionFlags::ALLOCATE);
    let step = |digest: u32, byte: &u8| (digest ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let digests = fixed.map(|section| section.data.iter().fold(0, step));
    u64::from(digests.fold(0, u32::wrapping_add) & 0x7fff_ffff)
}

impl Family {
    pub(super) const ALL: [Self; 2] = [Self::Print, Self::Scan];

    /// What its functions' names end in.
    fn suffix(self) -> &'static [u8] {
        [&b"printf"[..], b"scanf"][self as usize]
    }

    /// What its vouchers' names start with. The parts follow, in hexadecimal.
    fn voucher(self) -> &'static str {
        ["__embcc_prints_", "__embcc_scans_"][self as usize]
    }

    /// For one of its functions, the index of the format; for a wide one, none.
    fn format_index(self, name: &[u8]) -> Option<Option<usize>> {
        let prefix = name.strip_suffix(self.suffix())?;
        let prefix = prefix.strip_prefix(b"__real_").unwrap_or(prefix);
        match prefix.strip_prefix(b"v").unwrap_or(prefix) {
            b"" => Some(Some(0)),
            b"f" | b"s" | b"d" | b"as" => Some(Some(1)),
            b"sn" => Some(Some(2)),
            b"w" | b"fw" | b"sw" => Some(None),
            _ => None,
        }
    }

    pub(super) fn has(self, name: &[u8]) -> bool {
        self.format_index(name).is_some()
    }

    fn count_references(self, object: &Object) -> u64 {
        let is_member = |symbol: &Symbol| symbol.binding != Binding::Local && self.has(&symbol.name);
        if !object.symbols.values().any(|symbol| symbol.place == Place::Undefined && is_member(symbol)) {
            return 0;
        }
        let relocations = object.sections.values().flat_map(|section| &section.relocations);
        relocations.filter(|relocation| is_member(&object.symbols[relocation.symbol])).count() as u64
    }

    /// A member of the library that belongs to the family itself only passes on what it was given.
    pub(super) fn parts_used_by(self, object: &Object, is_library_member: bool) -> Parts {
        let (symbols, references) = (|| object.symbols.values(), self.count_references(object));
        if references == 0
            || is_library_member && symbols().any(|symbol| symbol.is_exported() && self.has(&symbol.name))
        {
            return Parts::empty();
        }
        let vouchers = symbols().filter_map(|symbol| {
            let digits = str::from_utf8(symbol.name.strip_prefix(self.voucher().as_bytes())?).ok()?;
            Some((u32::from_str_radix(digits, 16).ok()?, u128::from(symbol.value)))
        });
        let (bits, vouched) = vouchers.fold((0, 0), |all, one| (all.0 | one.0, all.1 + one.1));
        let is_intact =
            symbols().all(|symbol| *symbol.name != *SEAL.as_bytes() || symbol.value == digest(object));
        if is_intact && vouched == references.into() {
            Parts::from_bits_retain(bits)
        } else {
            Parts::EVERYTHING
        }
    }
}

/// Looks at a unit's functions, and last at the rest of it.
#[derive(Default)]
pub(crate) struct Survey {
    /// For each family, if the unit uses it.
    parts: [Option<Parts>; 2],
}

impl Survey {
    fn note(&mut self, family: Family, parts: Parts) {
        *self.parts[family as usize].get_or_insert_default() |= parts;
    }

    fn note_assembly(&mut self, text: &[u8]) {
        for family in Family::ALL {
            if text.windows(family.suffix().len()).any(|window| window == family.suffix()) {
                self.note(family, Parts::EVERYTHING);
            }
        }
    }

    pub(crate) fn note_function(&mut self, module: &Module, function: &Function) {
        let member = |value: Value| {
            let Inst::SymbolAddress(symbol) = *function.inst(value) else { return None };
            let name = module.symbol_name(symbol);
            Family::ALL.into_iter().find_map(|family| Some((family, family.format_index(name)?)))
        };
        function.asms.values().for_each(|asm| self.note_assembly(&asm.template));
        if (0..function.value_count() as u32).all(|index| member(Value::from_u32(index)).is_none()) {
            return;
        }
        for user in function.order.iter().flat_map(|block| function.insts(*block)) {
            let (operands, is_call) =
                (function.operands(user), matches!(function.inst(user), Inst::Call { .. }));
            for (position, operand) in operands.iter().enumerate() {
                let Some((family, index)) = member(*operand) else { continue };
                let format =
                    index.filter(|_| is_call && position == 0).and_then(|index| operands.get(1 + index));
                let text = format.and_then(|format| constant_text(module, function, *format));
                self.note(family, text.map_or(Parts::EVERYTHING, |text| Parts::of_format(family, text)));
            }
        }
    }

    pub(crate) fn note_module(&mut self, module: &Module) {
        module.assembly.iter().for_each(|assembly| self.note_assembly(&assembly.text));
        let mut note_address = |symbol: SymbolId| {
            let families = Family::ALL.into_iter().filter(|family| family.has(module.symbol_name(symbol)));
            families.for_each(|family| self.note(family, Parts::EVERYTHING));
        };
        for symbol in module.symbols.values() {
            match &symbol.definition {
                Definition::Data(data) => data.references.iter().for_each(|to| note_address(to.symbol)),
                Definition::Alias(target) => note_address(*target),
                _ => {}
            }
        }
    }

    /// The families whose formats are all known.
    fn known(&self) -> impl Iterator<Item = (Family, Parts)> {
        let parts = Family::ALL.into_iter().zip(self.parts);
        parts.filter_map(|(family, parts)| Some((family, parts.filter(|parts| *parts != Parts::EVERYTHING)?)))
    }

    pub(crate) fn can_vouch(&self) -> bool {
        self.known().next().is_some()
    }

    /// The name and the value of each voucher for the unit's object.
    fn vouchers(&self, object: &Object) -> impl Iterator<Item = (String, u64)> {
        let name = |family: Family, parts: Parts| format!("{}{:x}", family.voucher(), parts.bits());
        self.known().map(move |(family, parts)| (name(family, parts), family.count_references(object)))
    }

    /// The lines to add to assembly text that gives `object`.
    pub(crate) fn directives(&self, object: &Object) -> String {
        let symbols = self.vouchers(object).chain([(SEAL.into(), digest(object))]);
        symbols.map(|(name, value)| format!("\t.set {name}, {value}\n")).collect()
    }

    pub(crate) fn vouch_for(&self, object: &mut Object<'static>) {
        for (name, value) in Vec::from_iter(self.vouchers(object)) {
            let (binding, place) = (Binding::Local, Place::Absolute);
            object.symbols.push(Symbol { binding, place, value, ..Symbol::undefined(name.into_bytes()) });
        }
    }
}

fn constant_text<'module>(
    module: &'module Module,
    function: &Function,
    address: Value,
) -> Option<&'module [u8]> {
    let Inst::SymbolAddress(symbol) = *function.inst(address) else { return None };
    let symbol = &module.symbols[symbol];
    let is_fixed = symbol.flags.contains(SymbolFlags::READ_ONLY) && symbol.linkage == Linkage::Internal;
    match &symbol.definition {
        Definition::Data(data) if is_fixed && data.references.is_empty() => {
            data.bytes.split(|byte| *byte == 0).next()
        }
        _ => None,
    }
}
