//! Leaves `printf`'s floating-point conversions, its largest part, out of programs that cannot reach them.
//!
//! If every use of the `printf` family in a unit is a call with a constant format that has no such conversion,
//! its object gets a local symbol that says so. The symbol's value is the number of references that it vouches
//! for, so it stops counting if the object is merged with others. Any other reference, from any compiler's
//! object, brings the conversions in.

use embcc_ir::{Definition, Function, Inst, Linkage, Module, SymbolFlags, SymbolId, Value};
use embcc_obj::{Binding, Object, Place, Symbol};

const VOUCHER: &[u8] = b"__embcc_formats_without_floats";
const FAMILY_SUFFIX: &[u8] = b"printf";

/// For a function of the family, the index of its format; for a wide one, none.
fn format_index(name: &[u8]) -> Option<Option<usize>> {
    let prefix = name.strip_suffix(FAMILY_SUFFIX)?;
    match prefix.strip_prefix(b"v").unwrap_or(prefix) {
        b"" => Some(Some(0)),
        b"f" | b"s" | b"d" | b"as" => Some(Some(1)),
        b"sn" => Some(Some(2)),
        b"w" | b"fw" | b"sw" => Some(None),
        _ => None,
    }
}

/// Whether any conversion may be a floating-point one.
fn converts_floats(format: &[u8]) -> bool {
    let mut after_percent = format.split(|byte| *byte == b'%').skip(1);
    while let Some(text) = after_percent.next() {
        match text.iter().find(|byte| !b"0123456789#-+ '.*$hlLqjzt".contains(byte)) {
            Some(letter) if b"aAeEfFgG".contains(letter) => return true,
            Some(_) => {}
            // The conversion is `%%`, and what follows that is plain text.
            None => _ = after_percent.next(),
        }
    }
    false
}

/// Looks at a unit's functions, and last at the rest of it.
#[derive(Default)]
pub(crate) struct Survey {
    may_convert_floats: bool,
}

impl Survey {
    pub(crate) fn note_function(&mut self, module: &Module, function: &Function) {
        let member = |value: Value| match *function.inst(value) {
            Inst::SymbolAddress(symbol) => format_index(module.symbol_name(symbol)),
            _ => None,
        };
        self.may_convert_floats |= function.asms.values().any(|asm| names_family(&asm.template));
        if self.may_convert_floats
            || (0..function.value_count() as u32).all(|index| member(Value::from_u32(index)).is_none())
        {
            return;
        }
        for user in function.order.iter().flat_map(|block| function.insts(*block)) {
            let (operands, is_call) =
                (function.operands(user), matches!(function.inst(user), Inst::Call { .. }));
            for (position, index) in operands
                .iter()
                .enumerate()
                .filter_map(|(position, operand)| Some((position, member(*operand)?)))
            {
                let format =
                    index.filter(|_| is_call && position == 0).and_then(|index| operands.get(1 + index));
                let text = format.and_then(|format| constant_text(module, function, *format));
                self.may_convert_floats |= text.is_none_or(converts_floats);
            }
        }
    }

    pub(crate) fn note_module(&mut self, module: &Module) {
        let is_member = |symbol: SymbolId| format_index(module.symbol_name(symbol)).is_some();
        self.may_convert_floats |= module.assembly.iter().any(|assembly| names_family(&assembly.text))
            || module.symbols.values().any(|symbol| match &symbol.definition {
                Definition::Data(data) => data.references.iter().any(|reference| is_member(reference.symbol)),
                Definition::Alias(target) => is_member(*target),
                _ => false,
            });
    }

    pub(crate) fn vouch_for(&self, object: &mut Object<'static>) {
        let value = if self.may_convert_floats { 0 } else { references_to_family(object) };
        if value > 0 {
            let (binding, place) = (Binding::Local, Place::Absolute);
            object.symbols.push(Symbol { binding, place, value, ..Symbol::undefined(VOUCHER) });
        }
    }
}

fn names_family(assembly: &[u8]) -> bool {
    assembly.windows(FAMILY_SUFFIX.len()).any(|window| window == FAMILY_SUFFIX)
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

fn references_to_family(object: &Object) -> u64 {
    let is_member =
        |symbol: &Symbol| symbol.place == Place::Undefined && format_index(&symbol.name).is_some();
    if !object.symbols.values().any(is_member) {
        return 0;
    }
    let relocations = object.sections.values().flat_map(|section| &section.relocations);
    relocations.filter(|relocation| is_member(&object.symbols[relocation.symbol])).count() as u64
}

/// Whether an object may hand the library a format with a floating-point conversion. A member of the library
/// that belongs to the family itself only passes on what it was given.
pub(crate) fn may_be_used_by(object: &Object, is_library_member: bool) -> bool {
    let symbols = || object.symbols.values();
    let passes_on = is_library_member
        && symbols().any(|symbol| symbol.is_exported() && format_index(&symbol.name).is_some());
    let vouched: u128 =
        symbols().filter(|symbol| *symbol.name == *VOUCHER).map(|symbol| u128::from(symbol.value)).sum();
    !passes_on && u128::from(references_to_family(object)) != vouched
}

#[cfg(test)]
mod tests {
    use super::converts_floats;

    #[test]
    fn only_floating_conversions_count() {
        for format in ["%f", "%d %-+08.3Le", "%%%g", "%*.*a", "100%% %lf", "%5%%G"] {
            assert!(converts_floats(format.as_bytes()), "{format}");
        }
        for format in ["", "f %d f", "%%f", "%llu%sg", "%d%%e", "%"] {
            assert!(!converts_floats(format.as_bytes()), "{format}");
        }
    }
}
