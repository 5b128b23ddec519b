//! The text of `-S` must assemble to what `-c` makes, with our assembler and with GNU's. So it uses only
//! directives that mean the same on every machine, and quotes any name that could be read as something else.

use alloc::vec::Vec;
use core::fmt::{self, Write};

use embcc_obj::{Binding, Format, ObjectFormat, SectionFlags, SymbolKind, Visibility};

use crate::evaluate::Operator;
use crate::section::{Alignment, FLAG_LETTERS, KIND_NAMES};
use crate::symbols::{Definition, Symbols};
use crate::{Modifier, SectionSpec, Symbol, Syntax, Value};

const BYTES_PER_LINE: usize = 64;

pub(crate) const BINDING_DIRECTIVES: &[(&str, Binding)] =
    &[(".local", Binding::Local), (".globl", Binding::Global), (".weak", Binding::Weak)];

pub(crate) const VISIBILITY_DIRECTIVES: &[(&str, Visibility)] = &[
    (".hidden", Visibility::Hidden),
    (".internal", Visibility::Internal),
    (".protected", Visibility::Protected),
];

/// The first spelling of a kind is the one printed.
pub(crate) const SYMBOL_KIND_NAMES: &[(&str, SymbolKind)] = &[
    ("function", SymbolKind::Function),
    ("object", SymbolKind::Data),
    ("tls_object", SymbolKind::ThreadLocal),
    ("gnu_indirect_function", SymbolKind::IndirectFunction),
    ("notype", SymbolKind::Unknown),
    ("STT_FUNC", SymbolKind::Function),
    ("STT_OBJECT", SymbolKind::Data),
    ("STT_TLS", SymbolKind::ThreadLocal),
    ("STT_GNU_IFUNC", SymbolKind::IndirectFunction),
    ("STT_NOTYPE", SymbolKind::Unknown),
];

fn name_of<T: PartialEq>(names: &[(&'static str, T)], wanted: T) -> Option<&'static str> {
    names.iter().find(|(_, item)| *item == wanted).map(|(name, _)| *name)
}

/// Text that can hold operands, which only the owner of their symbols can spell.
pub trait ValueSink: Write {
    /// Writes a value as an expression.
    fn write_value(&mut self, value: Value) -> fmt::Result;
}

/// Appends to the text of a [`Stream`](crate::Stream). Writing to it never fails.
pub struct Printer<'stream> {
    pub(crate) text: &'stream mut Vec<u8>,
    pub(crate) symbols: &'stream Symbols,
    pub(crate) syntax: &'static Syntax,
}

impl Write for Printer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.extend_from_slice(text.as_bytes());
        Ok(())
    }
}

impl ValueSink for Printer<'_> {
    fn write_value(&mut self, value: Value) -> fmt::Result {
        self.value(value);
        Ok(())
    }
}

/// Text that the same stream will parse, in which anonymous labels therefore need names.
pub struct OperandText<'stream> {
    pub(crate) text: Vec<u8>,
    pub(crate) symbols: &'stream mut Symbols,
    pub(crate) syntax: &'static Syntax,
}

impl OperandText<'_> {
    fn printer(&mut self) -> Printer<'_> {
        Printer { text: &mut self.text, symbols: self.symbols, syntax: self.syntax }
    }
}

impl Write for OperandText<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.printer().write_str(text)
    }
}

impl ValueSink for OperandText<'_> {
    fn write_value(&mut self, value: Value) -> fmt::Result {
        if let Some(symbol) =
            value.symbol.expand().filter(|&symbol| self.symbols.attributes(symbol).is_none())
        {
            let name = self.symbols.spelling(symbol).into_owned();
            self.symbols.give_name(symbol, &name);
        }
        self.printer().write_value(value)
    }
}

impl Printer<'_> {
    /// Writes one indented line.
    pub fn line(&mut self, write: impl FnOnce(&mut Self) -> fmt::Result) {
        self.text.push(b'\t');
        let result = write(self);
        debug_assert!(result.is_ok());
        self.text.push(b'\n');
    }

    pub(crate) fn put(&mut self, arguments: fmt::Arguments) {
        let result = self.write_fmt(arguments);
        debug_assert!(result.is_ok());
    }

    pub(crate) fn name(&mut self, name: &[u8]) {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
        if name.iter().all(is_plain) && !matches!(name, [] | [b'.'] | [b'0'..=b'9' | b'$', ..]) {
            return self.text.extend_from_slice(name);
        }
        self.text.push(b'"');
        for &byte in name {
            if matches!(byte, b'"' | b'\\') {
                self.text.push(b'\\');
            }
            self.text.push(byte);
        }
        self.text.push(b'"');
    }

    pub(crate) fn symbol(&mut self, symbol: Symbol) {
        match (self.symbols.attributes(symbol), self.symbols.definition(symbol)) {
            // Only the parser makes other formulas than these, and it never prints.
            (None, Definition::Formula(formula)) => {
                let formula = self.symbols.formulas[formula];
                if formula.operator == Operator::Divide {
                    self.text.push(b'(');
                    self.value(formula.left);
                    return self.put(format_args!(")/{}", formula.right.addend));
                }
                self.value(formula.left);
                if formula.right.symbol.is_some() {
                    self.text.push(b'-');
                    self.value(formula.right);
                }
            }
            _ => self.name(&self.symbols.spelling(symbol)),
        }
    }

    fn value(&mut self, value: Value) {
        let Some(symbol) = value.symbol.expand() else { return self.put(format_args!("{}", value.addend)) };
        self.symbol(symbol);
        match self.syntax.spelling(value.modifier).map(|modifier| modifier.name) {
            Some(name) if self.syntax.modifiers_in_parentheses => self.put(format_args!("({name})")),
            Some(name) => self.put(format_args!("@{name}")),
            None => {}
        }
        if value.addend != 0 {
            self.put(format_args!("{:+}", value.addend));
        }
    }

    pub(crate) fn directive(&mut self, name: &str, operands: &[Value]) {
        self.put(format_args!("\t{name}\t"));
        for (index, &operand) in operands.iter().enumerate() {
            self.text.extend_from_slice(if index == 0 { b"" } else { b", " });
            self.value(operand);
        }
        self.text.push(b'\n');
    }

    pub(crate) fn label(&mut self, symbol: Symbol) {
        self.symbol(symbol);
        self.text.extend_from_slice(b":\n");
    }

    pub(crate) fn binding(&mut self, symbol: Symbol, binding: Binding) {
        let is_due = self.symbols.container != ObjectFormat::MachO || binding == Binding::Global;
        if let Some(directive) = name_of(BINDING_DIRECTIVES, binding).filter(|_| is_due) {
            self.directive(directive, &[symbol.into()]);
        }
    }

    pub(crate) fn visibility(&mut self, symbol: Symbol, visibility: Visibility) {
        if let Some(directive) = name_of(VISIBILITY_DIRECTIVES, visibility).filter(|_| self.is_elf()) {
            self.directive(directive, &[symbol.into()]);
        }
    }

    fn is_elf(&self) -> bool {
        self.symbols.container == ObjectFormat::Elf
    }

    pub(crate) fn size(&mut self, symbol: Symbol, size: Value) {
        if self.is_elf() {
            self.directive(".size", &[symbol.into(), size]);
        }
    }

    pub(crate) fn common(&mut self, symbol: Symbol, size: Value, align: u64) {
        let align = if self.is_elf() { align } else { align.ilog2().into() };
        self.directive(".comm", &[symbol.into(), size, Value::number(align as i64)]);
    }

    pub(crate) fn kind(&mut self, symbol: Symbol, kind: SymbolKind) {
        if (self.symbols.container, kind) == (ObjectFormat::Coff, SymbolKind::Function) {
            self.coff_function(symbol);
        } else if let Some(name) = name_of(SYMBOL_KIND_NAMES, kind).filter(|_| self.is_elf()) {
            self.put(format_args!("\t.type\t"));
            self.symbol(symbol);
            self.put(format_args!(", {}{name}\n", { self.syntax.type_sigil }));
        }
    }

    pub(crate) fn section(&mut self, spec: &SectionSpec) {
        match self.symbols.container {
            ObjectFormat::Elf => {}
            ObjectFormat::MachO => return self.macho_section(spec),
            ObjectFormat::Coff => return self.coff_section(spec),
        }
        let sigil = self.syntax.type_sigil;
        self.put(format_args!("\t.section\t"));
        self.name(&spec.name);
        self.put(format_args!(",\""));
        let letters = FLAG_LETTERS.iter().filter(|(_, flag)| spec.flags.contains(*flag));
        self.text.extend(letters.map(|(letter, _)| *letter).chain(spec.group.map(|_| b'G')));
        match name_of(KIND_NAMES, spec.kind) {
            Some(kind) => self.put(format_args!("\",{sigil}{kind}")),
            None => self.put(format_args!("\",{sigil}{:#x}", spec.kind.0)),
        }
        if spec.flags.contains(SectionFlags::MERGE) {
            self.put(format_args!(",{}", spec.entry_size));
        }
        if let Some(group) = spec.group {
            self.text.push(b',');
            self.symbol(group);
            self.put(format_args!(",comdat"));
        }
        if let Some(unique) = spec.unique {
            self.put(format_args!(",unique,{unique}"));
        }
        self.text.push(b'\n');
    }

    pub(crate) fn alignment(&mut self, alignment: Alignment) {
        match alignment.limit {
            u32::MAX => self.put(format_args!("\t.p2align\t{}\n", alignment.log2)),
            limit => self.put(format_args!("\t.p2align\t{},,{limit}\n", alignment.log2)),
        }
    }

    pub(crate) fn data(&mut self, mut value: Value, size: u8) {
        // Only DWARF asks for this, of labels that open their sections.
        if (self.symbols.container, value.modifier) == (ObjectFormat::MachO, Modifier::SECTION_OFFSET) {
            value = Value::number(value.addend);
        }
        let directive = match size {
            _ if value.modifier == Modifier::IMAGE_OFFSET => ".rva",
            _ if value.modifier == Modifier::SECTION_OFFSET => ".secrel32",
            1 => ".byte",
            2 => ".short",
            4 => ".long",
            _ => ".quad",
        };
        self.directive(directive, &[value]);
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        for line in bytes.chunks(BYTES_PER_LINE) {
            self.put(format_args!("\t.ascii\t"));
            self.string(line);
            self.text.push(b'\n');
        }
    }

    pub(crate) fn string(&mut self, bytes: &[u8]) {
        self.text.push(b'"');
        for &byte in bytes {
            match byte {
                b'"' | b'\\' | b'\n' | b'\t' => self.text.extend(byte.escape_ascii()),
                b' '..=b'~' => self.text.push(byte),
                _ => self.put(format_args!("\\{byte:03o}")),
            }
        }
        self.text.push(b'"');
    }

    /// Copies the user's own assembly.
    pub(crate) fn verbatim(&mut self, text: &[u8]) {
        self.text.push(b'\t');
        self.text.extend_from_slice(text);
        self.text.push(b'\n');
    }

    pub(crate) fn epilogue(&mut self, format: Format) {
        match format.container {
            // Tells GNU ld that the code needs no executable stack.
            ObjectFormat::Elf => self.put(format_args!("\t.section\t.note.GNU-stack,\"\",{}progbits\n", {
                self.syntax.type_sigil
            })),
            ObjectFormat::MachO => self.macho_epilogue(format.flags),
            ObjectFormat::Coff => {}
        }
    }
}
