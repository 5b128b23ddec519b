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

use embcc_c::formats::{Family, Formatter};
use embcc_ir::{Definition, Function, Inst, Linkage, Module, SymbolFlags, SymbolId, Value};
use embcc_obj::{Binding, Object, Place, SectionFlags, Symbol};

use super::formats::Parts;

const SEAL: &str = "__embcc_seal";

/// Depends on neither the order of sections nor the assembler, and fits any object's symbol.
fn digest(object: &Object) -> u64 {
    let placement = SectionFlags::ALLOCATE | SectionFlags::WRITE;
    let fixed =
        object.sections.values().filter(|section| section.flags & placement == SectionFlags::ALLOCATE);
    // Each assembler encodes unwind tables its own way.
    let fixed = fixed.filter(|section| *section.name != *b".eh_frame");
    let step = |digest: u32, byte: &u8| (digest ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let digests = fixed.map(|section| section.data.iter().fold(0, step));
    u64::from(digests.fold(0, u32::wrapping_add) & 0x7fff_ffff)
}

/// What the library has for one family.
#[derive(Clone, Copy)]
pub(super) struct Interpreter {
    pub family: Family,
    /// What its functions' names end in.
    suffix: &'static [u8],
    /// What its vouchers' names start with. The parts follow, in hexadecimal.
    voucher: &'static str,
    /// What the names of its features start with.
    pub features: &'static str,
    /// What the paths of its members start with.
    pub members: &'static str,
}

/// The library's function of this name, or the one that `--wrap` leads past its wrapper. A name that ends in `_P` takes
/// its format from program space.
fn formatter(name: &[u8]) -> Option<Formatter> {
    let name = name.strip_suffix(b"_P").unwrap_or(name);
    Formatter::named(name.strip_prefix(b"__real_").unwrap_or(name)).filter(|function| !function.is_checked)
}

impl Interpreter {
    /// In the order of [`Family`].
    pub(super) const ALL: [Self; 2] = [
        Self {
            family: Family::Print,
            suffix: b"printf",
            voucher: "__embcc_prints_",
            features: "PRINT",
            members: "libc/stdio/format",
        },
        Self {
            family: Family::Scan,
            suffix: b"scanf",
            voucher: "__embcc_scans_",
            features: "SCAN",
            members: "libc/stdio/scan",
        },
    ];

    pub(super) fn has(self, name: &[u8]) -> bool {
        formatter(name).is_some_and(|function| function.family == self.family)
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
            let digits = str::from_utf8(symbol.name.strip_prefix(self.voucher.as_bytes())?).ok()?;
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
        for Interpreter { family, suffix, .. } in Interpreter::ALL {
            if text.windows(suffix.len()).any(|window| window == suffix) {
                self.note(family, Parts::EVERYTHING);
            }
        }
    }

    pub(crate) fn note_function(&mut self, module: &Module, function: &Function) {
        let member = |value: Value| {
            let Inst::SymbolAddress(symbol) = *function.inst(value) else { return None };
            formatter(module.symbol_name(symbol))
        };
        function.asms.values().for_each(|asm| self.note_assembly(&asm.template));
        if (0..function.value_count() as u32).all(|index| member(Value::from_u32(index)).is_none()) {
            return;
        }
        for user in function.order.iter().flat_map(|block| function.insts(*block)) {
            let (operands, is_call) =
                (function.operands(user), matches!(function.inst(user), Inst::Call { .. }));
            for (position, operand) in operands.iter().enumerate() {
                let Some(callee @ Formatter { family, is_wide, .. }) = member(*operand) else { continue };
                let format = operands
                    .get(1 + usize::from(callee.format_index()))
                    .filter(|_| is_call && position == 0 && !is_wide);
                let text = format.and_then(|format| constant_text(module, function, *format));
                self.note(family, text.map_or(Parts::EVERYTHING, |text| Parts::of_format(family, text)));
            }
        }
    }

    pub(crate) fn note_module(&mut self, module: &Module) {
        module.assembly.iter().for_each(|assembly| self.note_assembly(&assembly.text));
        let mut note_address = |symbol: SymbolId| {
            if let Some(function) = formatter(module.symbol_name(symbol)) {
                self.note(function.family, Parts::EVERYTHING);
            }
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
    fn known(&self) -> impl Iterator<Item = (Interpreter, Parts)> {
        let parts = Interpreter::ALL.into_iter().zip(self.parts);
        parts.filter_map(|(interpreter, parts)| {
            Some((interpreter, parts.filter(|parts| *parts != Parts::EVERYTHING)?))
        })
    }

    pub(crate) fn can_vouch(&self) -> bool {
        self.known().next().is_some()
    }

    /// The name and the value of each voucher for the unit's object.
    fn vouchers(&self, object: &Object) -> impl Iterator<Item = (String, u64)> {
        let name = |voucher, parts: Parts| format!("{voucher}{:x}", parts.bits());
        self.known().map(move |(interpreter, parts)| {
            (name(interpreter.voucher, parts), interpreter.count_references(object))
        })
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
