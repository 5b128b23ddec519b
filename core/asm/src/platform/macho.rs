//! Mach-O's sections and symbols in text. A section is called `SEGMENT,SECTION`, and its type and attributes are
//! held as the ELF flags that mean the same.

use alloc::format;
use alloc::string::String;

use embcc_obj::{Binding, SectionFlags as Flags, SectionKind as Kind, Visibility};

use super::after;
use crate::symbols::Definition;
use crate::{Printer, SectionSpec};

const LONGEST_NAME: usize = 16;
const LITERALS: Flags = Flags::MERGE;
const STRINGS: Flags = Flags::MERGE.union(Flags::STRINGS);

/// Each type of section, with the size of its entries.
const TYPES: &[(&str, Kind, Flags, u64)] = &[
    ("regular", Kind::DATA, Flags::empty(), 0),
    ("coalesced", Kind::DATA, Flags::empty(), 0),
    ("zerofill", Kind::ZEROED, Flags::empty(), 0),
    ("cstring_literals", Kind::DATA, STRINGS, 1),
    ("4byte_literals", Kind::DATA, LITERALS, 4),
    ("8byte_literals", Kind::DATA, LITERALS, 8),
    ("16byte_literals", Kind::DATA, LITERALS, 16),
    ("mod_init_funcs", Kind::INIT_ARRAY, Flags::empty(), 0),
    ("mod_term_funcs", Kind::FINI_ARRAY, Flags::empty(), 0),
    ("thread_local_regular", Kind::DATA, Flags::THREAD_LOCAL, 0),
    ("thread_local_zerofill", Kind::ZEROED, Flags::THREAD_LOCAL, 0),
    ("thread_local_variables", Kind::THREAD_DESCRIPTORS, Flags::empty(), 0),
];

/// The usual sections: ELF's name, more particular ones first; the directive that chooses it; its description.
const USUAL: &[(&str, &str, &str)] = &[
    (".text", ".text", "__TEXT,__text,regular,pure_instructions"),
    (".rodata.str1.1", ".cstring", "__TEXT,__cstring,cstring_literals"),
    (".rodata.cst4", ".literal4", "__TEXT,__literal4,4byte_literals"),
    (".rodata.cst8", ".literal8", "__TEXT,__literal8,8byte_literals"),
    (".rodata.cst16", ".literal16", "__TEXT,__literal16,16byte_literals"),
    (".rodata", ".const", "__TEXT,__const"),
    (".data.rel.ro", ".const_data", "__DATA,__const"),
    (".data", ".data", "__DATA,__data"),
    (".bss", ".bss", "__DATA,__bss,zerofill"),
    (".tdata", ".tdata", "__DATA,__thread_data,thread_local_regular"),
    (".tbss", "", "__DATA,__thread_bss,thread_local_zerofill"),
    (".tlv", ".tlv", "__DATA,__thread_vars,thread_local_variables"),
    (".init_array", ".mod_init_func", "__DATA,__mod_init_func,mod_init_funcs"),
    (".fini_array", ".mod_term_func", "__DATA,__mod_term_func,mod_term_funcs"),
    (".eh_frame", "", "__TEXT,__eh_frame,coalesced,no_toc+strip_static_syms+live_support"),
];

/// The section that a directive such as `.cstring` chooses.
pub(crate) fn chosen_by(directive: &[u8]) -> Option<SectionSpec> {
    described(USUAL.iter().find(|row| row.1.as_bytes() == directive)?.2.as_bytes()).ok()
}

pub(super) fn counterpart(spec: SectionSpec) -> SectionSpec {
    let description = match USUAL.iter().find(|row| after(row.0, &spec.name).is_some()) {
        Some(row) => row.2.into(),
        None => match spec.name.strip_prefix(b".debug_") {
            Some(rest) => format!("__DWARF,__debug_{:.8},regular,debug", String::from_utf8_lossy(rest)),
            None => return spec,
        },
    };
    described(description.as_bytes()).unwrap_or(spec)
}

/// Reads `SEGMENT,SECTION,type,attribute+attribute`, of which the last two may be left out.
pub(crate) fn described(text: &[u8]) -> Result<SectionSpec, String> {
    let text = String::from_utf8_lossy(text);
    let mut parts = text.split(',').map(str::trim);
    let [Some(segment), Some(section)] =
        [(); 2].map(|()| parts.next().filter(|name| (1..=LONGEST_NAME).contains(&name.len())))
    else {
        return Err(format!(
            "'{text}' is no name for a Mach-O section; write 'SEGMENT,SECTION', each of at most {LONGEST_NAME} bytes"
        ));
    };
    let name = format!("{segment},{section}");
    if parts.clone().next().is_none()
        && let Some(usual) =
            USUAL.iter().find(|row| row.2.strip_prefix(&name).is_some_and(|rest| rest.starts_with(',')))
    {
        return described(usual.2.as_bytes());
    }
    let unsupported = |word| format!("the Mach-O section type or attribute '{word}' is not supported");
    let asked = parts.next().unwrap_or(TYPES[0].0);
    let &(_, kind, mut flags, entry_size) =
        TYPES.iter().find(|row| row.0 == asked).ok_or_else(|| unsupported(asked))?;
    flags |= if segment == "__TEXT" { Flags::ALLOCATE } else { Flags::ALLOCATE | Flags::WRITE };
    for attribute in parts.flat_map(|part| part.split('+')).map(str::trim) {
        match attribute {
            "pure_instructions" => flags |= Flags::EXECUTE,
            "no_dead_strip" => flags |= Flags::RETAIN,
            "debug" => flags -= Flags::ALLOCATE | Flags::WRITE,
            // These go with the name `__eh_frame`.
            "no_toc" | "strip_static_syms" | "live_support" if section == "__eh_frame" => {}
            _ => return Err(unsupported(attribute)),
        }
    }
    Ok(SectionSpec { name: name.into_bytes(), kind, flags, entry_size, group: None, unique: None })
}

impl Printer<'_> {
    pub(crate) fn macho_section(&mut self, spec: &SectionSpec) {
        let own = (spec.kind, spec.flags & (STRINGS | Flags::THREAD_LOCAL), spec.entry_size);
        let kind = TYPES.iter().find(|row| (row.1, row.2, row.3) == own).unwrap_or(&TYPES[0]).0;
        self.put(format_args!("\t.section\t{},{kind}", String::from_utf8_lossy(&spec.name)));
        let attributes = [
            (spec.flags.contains(Flags::EXECUTE), "pure_instructions"),
            (spec.flags.contains(Flags::RETAIN), "no_dead_strip"),
            (!spec.flags.contains(Flags::ALLOCATE), "debug"),
        ];
        for (index, (_, attribute)) in attributes.into_iter().filter(|(applies, _)| *applies).enumerate() {
            self.put(format_args!("{}{attribute}", if index == 0 { ',' } else { '+' }));
        }
        self.text.push(b'\n');
    }

    /// These directives depend on whether the symbol is defined, so they wait for the end.
    pub(crate) fn macho_epilogue(&mut self, oldest_macos: u32) {
        for attributes in self.symbols.all_named() {
            let is_defined = !matches!(self.symbols.definition(attributes.symbol), Definition::Undefined);
            let is_hidden = matches!(attributes.visibility, Visibility::Hidden | Visibility::Internal);
            let is_weak = attributes.binding == Some(Binding::Weak);
            let directives = [
                (is_weak && is_defined, ".globl"),
                (is_weak && is_defined, ".weak_definition"),
                (is_weak && !is_defined, ".weak_reference"),
                (is_hidden && is_defined && attributes.binding.is_some(), ".private_extern"),
            ];
            for (_, directive) in directives.into_iter().filter(|(applies, _)| *applies) {
                self.directive(directive, &[attributes.symbol.into()]);
            }
        }
        let [_, major, minor, patch] = oldest_macos.to_be_bytes();
        self.put(format_args!("\t.build_version macos, {major}, {minor}, {patch}\n"));
    }
}
