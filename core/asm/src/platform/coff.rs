//! COFF's sections and symbols in text, as GNU as and MinGW's start-up code have them.
//!
//! The linker joins `.text$anything` to `.text`, as it does `.text.anything` for ELF.

use alloc::format;

use embcc_obj::{Binding, SectionFlags, SectionKind};

use super::after;
use crate::{Printer, SectionSpec, Symbol};

/// The usual sections by ELF's names, more particular ones first. The loader relocates read-only data too.
const USUAL: &[(&str, &str)] = &[
    (".text", ".text"),
    (".rodata", ".rdata"),
    (".data.rel.ro", ".rdata"),
    (".data", ".data"),
    (".bss", ".bss"),
];
const LISTS: &[(&str, &str)] = &[(".init_array", ".ctors"), (".fini_array", ".dtors")];

/// A section with the flags that its name implies: writable data if it implies none.
pub(crate) fn named(name: &[u8]) -> SectionSpec {
    let stem = name.split(|byte| *byte == b'$').next().unwrap_or(name);
    let like: &[u8] = match stem {
        _ if after(".text", stem).is_some() => b".text",
        b".bss" => stem,
        b".rdata" | b".pdata" | b".xdata" => b".rodata",
        _ if stem.starts_with(b".debug") || stem == b".drectve" => b"",
        _ => b".data",
    };
    SectionSpec { name: name.into(), ..SectionSpec::named(like) }
}

pub(super) fn counterpart(spec: SectionSpec) -> SectionSpec {
    let find = |table: &[(&str, &'static str)]| {
        table.iter().find_map(|(elf, own)| Some((*own, after(elf, &spec.name)?)))
    };
    let name = match (find(USUAL), find(LISTS)) {
        (Some((own, rest)), _) if rest.is_empty() || spec.flags.contains(SectionFlags::MERGE) => own.into(),
        (Some((own, rest)), _) => [own.as_bytes(), b"$", rest].concat(),
        // These lists are sorted the other way round.
        (_, Some((own, priority))) => match str::from_utf8(priority).map(str::parse::<u16>) {
            Ok(Ok(priority)) => format!("{own}.{:05}", u16::MAX - priority).into_bytes(),
            _ => own.into(),
        },
        _ => return spec,
    };
    SectionSpec { group: spec.group, ..named(&name) }
}

impl Printer<'_> {
    pub(crate) fn coff_section(&mut self, spec: &SectionSpec) {
        // GNU as knows these, and warns if it is told their flags.
        if matches!(&spec.name[..], b".text" | b".data" | b".bss" | b".drectve") {
            let directive = if spec.name == b".drectve" { ".section\t" } else { "" };
            return self.put(format_args!("\t{directive}{}\n", spec.name.escape_ascii()));
        }
        let letters =
            match (spec.flags.contains(SectionFlags::EXECUTE), spec.flags.contains(SectionFlags::WRITE)) {
                _ if spec.kind == SectionKind::ZEROED => "bw",
                (true, true) => "xw",
                (true, false) => "xr",
                (false, true) => "dw",
                (false, false) => "dr",
            };
        self.put(format_args!("\t.section\t"));
        self.name(&spec.name);
        self.put(format_args!(",\"{letters}\"\n"));
        if spec.group.is_some() {
            self.put(format_args!("\t.linkonce\tdiscard\n"));
        }
    }

    pub(crate) fn coff_function(&mut self, symbol: Symbol) {
        let class = if self.symbols.binding(symbol) == Binding::Local { 3 } else { 2 };
        self.put(format_args!("\t.def\t"));
        self.symbol(symbol);
        self.put(format_args!("; .scl {class}; .type 32; .endef\n"));
    }
}
