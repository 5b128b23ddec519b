//! Parses symbols and their data.
//!
//! A first look at each line gives the declared symbols their ids, so that any may be used ahead of its
//! declaration. A symbol that is never declared is an external function.

use alloc::sync::Arc;
use alloc::vec::Vec;

use embcc_base::{ByteOrder, HashMap, Name, Position};

use super::keywords::flag_from_word;
use super::lexer::{ParseError, Parsed, Tokens, unquote};
use super::parse_function::{parameter, parse_body, signature_tail};
use crate::{
    Align, Data, DataReference, Definition, Function, Linkage, Module, Symbol, SymbolId, SymbolKind,
    TopLevelAsm, Type,
};

/// A symbol without a name keeps its number as its id, which may be at most this.
const LARGEST_NUMBER: usize = embcc_base::work_limit(1 << 20) as usize;

/// Reads a unit. The functions are not [verified](crate::verify).
pub fn parse(text: &str) -> Result<(Module, Vec<Function>), ParseError> {
    let module = Module::new(Type::I64, ByteOrder::Little);
    let mut parser = ModuleParser {
        tokens: Tokens::new(text),
        module,
        symbols: HashMap::default(),
        named: HashMap::default(),
    };
    parser.declare_symbols()?;
    if parser.tokens.accept("pointer") {
        parser.module.pointer = parser.tokens.keyword("a type")?;
        if parser.tokens.accept("big_endian") {
            parser.module.byte_order = ByteOrder::Big;
        }
        parser.tokens.end_line()?;
    }
    let mut functions = Vec::new();
    while !parser.tokens.peek().is_empty() {
        if parser.tokens.accept("asm") {
            let assembly =
                TopLevelAsm { text: parser.tokens.bytes()?, position: position(&mut parser.tokens)? };
            parser.module.assembly.push(assembly);
        } else {
            functions.extend(parser.item()?);
        }
        parser.tokens.end_line()?;
    }
    Ok((parser.module, functions))
}

pub(super) struct ModuleParser<'text> {
    pub(super) tokens: Tokens<'text>,
    pub(super) module: Module,
    symbols: HashMap<&'text str, SymbolId>,
    named: HashMap<Name, SymbolId>,
}

pub(super) fn position(tokens: &mut Tokens<'_>) -> Parsed<Position> {
    Ok(tokens.after("at", Tokens::number)?.map_or(Position::NONE, Position))
}

pub(super) fn align(tokens: &mut Tokens<'_>, usual: Align) -> Parsed<Align> {
    let bytes = |text: &str| text.parse().ok().filter(|bytes: &u32| bytes.is_power_of_two());
    let bytes = tokens.after("align", |tokens| tokens.take("a power of two", bytes))?;
    Ok(bytes.map_or(usual, |bytes| Align::of(bytes.into())))
}

impl ModuleParser<'_> {
    fn declare_symbols(&mut self) -> Parsed<()> {
        while !self.tokens.peek().is_empty() {
            if matches!(self.tokens.peek(), "function" | "data" | "thread_local" | "label") {
                self.tokens.advance();
                self.symbol()?;
            }
            self.tokens.skip_line();
        }
        self.tokens.index = 0;
        Ok(())
    }

    pub(super) fn symbol(&mut self) -> Parsed<SymbolId> {
        let Self { tokens, module, symbols, named } = self;
        tokens.take("a symbol", |text| {
            let spelling = text.strip_prefix('@')?;
            if let Some(known) = symbols.get(spelling) {
                return Some(*known);
            }
            let unnamed = Symbol::new(None, SymbolKind::Data, Linkage::Internal);
            if let Ok(number) = spelling.parse::<u32>() {
                if module.symbols.len().max(number as usize) > LARGEST_NUMBER {
                    return None;
                }
                while module.symbols.len() < number as usize {
                    module.symbols.push(unnamed.clone());
                }
                Some(*symbols.entry(spelling).or_insert(module.symbols.push(unnamed)))
            } else {
                let name = if spelling.starts_with('"') { unquote(spelling)? } else { spelling.into() };
                let name = module.names.intern(&name);
                // A name may be spelt with quotes or escapes, or without.
                let id = *named.entry(name).or_insert_with(|| {
                    module.symbols.push(Symbol::new(Some(name), SymbolKind::Function, Linkage::External))
                });
                Some(*symbols.entry(spelling).or_insert(id))
            }
        })
    }

    fn item(&mut self) -> Parsed<Option<Function>> {
        let is_item = |word| matches!(word, "function" | "data" | "thread_local" | "label").then_some(word);
        let word = self.tokens.take("`function`, `data`, `thread_local`, `label` or `asm`", is_item)?;
        let id = self.symbol()?;
        self.module.symbols[id].kind = match word {
            "function" => SymbolKind::Function,
            "data" => SymbolKind::Data,
            "thread_local" => SymbolKind::ThreadLocal,
            _ => SymbolKind::Label(self.tokens.expect("of").and_then(|()| self.symbol())?),
        };
        if word == "function" && self.tokens.peek() == "(" {
            let parameters = self.tokens.list(parameter)?;
            let signature = signature_tail(&mut self.tokens, parameters, Type::Void)?;
            self.attributes(id)?;
            self.module.symbols[id].definition = Definition::Function;
            let function = Function::new(id, Arc::new(signature), self.module.pointer);
            return parse_body(self, function).map(Some);
        }
        self.attributes(id)?;
        if self.tokens.accept("=") {
            self.module.symbols[id].definition = Definition::Alias(self.symbol()?);
        } else if self.tokens.accept("size") {
            self.module.symbols[id].definition = Definition::Data(self.data()?);
        }
        Ok(None)
    }

    fn attributes(&mut self, id: SymbolId) -> Parsed<()> {
        let (tokens, symbol) = (&mut self.tokens, &mut self.module.symbols[id]);
        symbol.linkage = tokens.try_keyword().unwrap_or(Linkage::External);
        if tokens.accept("visibility") {
            symbol.visibility = tokens.keyword("a visibility")?;
        }
        symbol.thread_model = tokens.after("model", |tokens| tokens.keyword("a model"))?.unwrap_or_default();
        while let Some(flag) = tokens.try_take(flag_from_word) {
            symbol.flags |= flag;
        }
        symbol.align = align(tokens, Align::BYTE)?;
        symbol.section = tokens.after("section", Tokens::bytes)?.map(|name| self.module.names.intern(&name));
        symbol.constructor = tokens.after("constructor", Tokens::number)?;
        symbol.destructor = tokens.after("destructor", Tokens::number)?;
        symbol.level = tokens.after("optimize", |tokens| tokens.keyword("a level"))?;
        symbol.position = position(tokens)?;
        Ok(())
    }

    fn data(&mut self) -> Parsed<Data> {
        let size = self.tokens.number()?;
        let mut data =
            Data { size, bytes: self.tokens.try_take(unquote).unwrap_or_default(), references: Vec::new() };
        while self.tokens.accept(",") {
            let offset = self.tokens.number()?;
            self.tokens.expect(":")?;
            let (symbol, addend) = (self.symbol()?, self.tokens.offset()?);
            let minus = self.tokens.accept("minus").then(|| self.symbol()).transpose()?;
            let size =
                self.tokens.after("size", Tokens::number)?.unwrap_or(self.module.pointer.bytes() as u8);
            data.references.push(DataReference { offset, size, symbol, minus, addend });
        }
        Ok(data)
    }
}
