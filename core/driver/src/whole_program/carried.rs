//! The section in which an object carries its IR.
//!
//! It holds a seal and then the IR, as `postcard` writes it. The seal is a hash of the toolchain's identity, the
//! object's symbols and contents, and the IR. So another version of EmbCC, or an object that `objcopy`, `ld -r` or damage has
//! changed, fails the comparison, and its machine code is used.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{HashSet, SortCompactly, SourceMap};
use embcc_ir::{Linkage, WholeUnit};
use embcc_obj::{Binding, Object, Section, SectionFlags, SectionKind};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::lines::Lines;
use crate::{CodeOptions, Options, TOOLCHAIN_IDENTITY};

const SECTION: &[u8] = b".embcc.ir";
const SEAL_SIZE: usize = 32;
/// Directives whose effect reaches beyond their own statement.
const DEFINING_DIRECTIVES: [&[u8]; 6] = [b".macro", b".set", b".equ", b".equiv", b".eqv", b".req"];

/// A unit, and how it was compiled.
#[derive(Serialize, Deserialize)]
pub(super) struct Carried {
    pub triple: String,
    pub features: u64,
    pub elf_flags: u32,
    pub placement: embcc_targets::Placement,
    pub code: CodeOptions,
    pub lines: Lines,
    pub unit: WholeUnit,
}

/// Adds `unit` to the object that was made of it, unless it cannot be joined with others.
pub(crate) fn carry(
    object: &mut Object<'_>,
    mut unit: WholeUnit,
    options: &Options,
    path: &str,
    sources: &SourceMap,
) {
    let runs_if_replaced = |symbol: &embcc_ir::Symbol| {
        symbol.linkage == Linkage::Weak && symbol.constructor.or(symbol.destructor).is_some()
    };
    if !has_plain_assembly(&unit, object) || unit.module.symbols.values().any(runs_if_replaced) {
        return;
    }
    let Options { processor, code, .. } = options;
    let carried = Carried {
        triple: processor.target.triple.into(),
        features: processor.features,
        elf_flags: processor.elf_flags,
        placement: processor.placement,
        code: code.clone(),
        lines: Lines::extract(&mut unit, path, sources, options),
        unit,
    };
    let payload = postcard::to_allocvec(&carried).expect("every sequence in the IR knows its length");
    let data = [&seal(object, &payload)[..], &payload].concat().into();
    object.sections.push(Section { data, ..Section::new(SECTION, SectionKind::DATA, SectionFlags::EXCLUDE) });
}

impl Carried {
    pub fn of(object: &Object<'_>) -> Option<Self> {
        let section = object.sections.values().find(|section| *section.name == *SECTION)?;
        let (found, payload) = section.data.split_at_checked(SEAL_SIZE)?;
        postcard::from_bytes((*found == seal(object, payload)).then_some(payload)?).ok()
    }
}

fn seal(object: &Object<'_>, payload: &[u8]) -> [u8; SEAL_SIZE] {
    let symbols = object.symbols.values().filter(|symbol| symbol.binding != Binding::Local);
    let sections = object.sections.values().filter(|section| section.flags.contains(SectionFlags::ALLOCATE));
    let mut outline: Vec<(&[u8], u64, &[u8])> =
        symbols.map(|symbol| (&*symbol.name, symbol.size, &[][..])).collect();
    let sections = sections.filter(|section| section.size() != 0);
    outline.extend(sections.map(|section| (&*section.name, section.size(), &*section.data)));
    outline.sort_compactly();
    let hasher = Sha256::new().chain_update(TOOLCHAIN_IDENTITY).chain_update(payload);
    let add = |hasher: Sha256, (name, size, data): (&[u8], u64, &[u8])| {
        hasher.chain_update(name).chain_update(size.to_le_bytes()).chain_update(data)
    };
    outline.into_iter().fold(hasher, add).finalize().into()
}

/// Whether no assembly in the unit defines or names a symbol, which the optimizer would not see.
fn has_plain_assembly(unit: &WholeUnit, object: &Object<'_>) -> bool {
    let mut statements = unit.functions.iter().flat_map(|function| function.asms.values()).peekable();
    let symbols = statements.peek().into_iter().flat_map(|_| object.symbols.values());
    let names: HashSet<&[u8]> = symbols.map(|symbol| &*symbol.name).chain(DEFINING_DIRECTIVES).collect();
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte) || !byte.is_ascii();
    let is_plain = |template: &[u8]| {
        let mut follows_percent = false;
        template.split_inclusive(|byte| !is_in_word(byte)).all(|piece| {
            let word = &piece[..piece.iter().take_while(|byte| is_in_word(byte)).count()];
            let is_label = piece.ends_with(b":") && word.first().is_some_and(|first| !first.is_ascii_digit());
            // What follows a `%` is a register, such as a segment, even before a colon.
            let is_register = core::mem::replace(&mut follows_percent, piece.ends_with(b"%"));
            word.is_empty() || !names.contains(word) && (!is_label || is_register)
        })
    };
    unit.module.assembly.is_empty() && statements.all(|statement| is_plain(&statement.template))
}
