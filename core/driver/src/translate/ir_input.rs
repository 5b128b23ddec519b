//! IR text as a source. The stages trust a front end, so what a person wrote is checked first.

use alloc::format;
use alloc::string::String;

use embcc_base::{Diagnostic, Position, Reported};
use embcc_codegen::Backend;
use embcc_ir::text::{ParseError, parse};
use embcc_ir::{Data, Definition, Module, Symbol, SymbolKind, WholeUnit, verify};

use super::Unit;
use crate::inspect::symbol_name;

/// Text may leave out the zeros before and under an object's addresses, up to so many.
const LONGEST_IMPLIED: u64 = 1 << 20;

impl Unit<'_> {
    pub(crate) fn read_ir(&mut self) -> Result<WholeUnit, Reported> {
        let (bytes, path) = (self.text()?, self.source.path.as_str());
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_start_matches('\u{feff}');
        let (mut module, functions) = parse(text).map_err(|ParseError { line, column, message }| {
            // The positions in IR text are not those of its own file, which therefore is added only for this.
            let before: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
            let offset = (before + column as usize - 1).min(text.len()) as u32;
            let sources = &mut self.context.sources;
            let file = sources.add(path.into(), text.as_bytes().to_vec().into());
            let position = file.map_or(Position::NONE, |file| Position(sources.start(file).0 + offset));
            self.context.diagnostics.error(position, message)
        })?;
        if let Some((id, fault)) =
            module.symbols.iter().find_map(|(id, it)| Some((id, fault_of(&module, it)?)))
        {
            return Err(self.error(format!("{path}: invalid IR in '{}': {fault}", symbol_name(&module, id))));
        }
        for symbol in module.symbols.values_mut() {
            if let Definition::Data(Data { bytes, references, .. }) = &mut symbol.definition {
                let end = references.last().map_or(0, |last| last.offset as usize + usize::from(last.size));
                bytes.resize(end.max(bytes.len()), 0);
            }
        }
        for function in &functions {
            verify(&module, function).map_err(|error| {
                let name = symbol_name(&module, function.symbol);
                let heading = Diagnostic::error(
                    Position::NONE,
                    format!("{path}: invalid IR in '{name}': {}", error.message),
                );
                let faulty =
                    error.listing.lines().filter_map(|line| Some(line.split_once(" ; error: ")?.0.trim()));
                self.context
                    .diagnostics
                    .report(faulty.fold(heading, |error, line| error.with_note(Position::NONE, line)))
            })?;
        }
        Ok(WholeUnit { module, functions })
    }

    /// As [`Self::read_ir`], for code to be made of it. The optimizer takes any machine's IR.
    pub(crate) fn read_ir_for(&mut self, backend: &dyn Backend) -> Result<WholeUnit, Reported> {
        let unit = self.read_ir()?;
        let layout = (backend.abi().pointer(), self.options.processor.data_model.byte_order);
        let misfit = if (unit.module.pointer, unit.module.byte_order) == layout {
            unit.functions.iter().find_map(|function| backend.misfit(function))
        } else {
            Some("its pointers or its order of bytes differ")
        };
        let Some(misfit) = misfit else { return Ok(unit) };
        let (path, triple) = (&self.source.path, self.options.target().triple);
        Err(self.error(format!(
            "{path}: this IR is not for '{triple}': {misfit}; choose its machine with --target"
        )))
    }
}

fn fault_of(module: &Module, symbol: &Symbol) -> Option<&'static str> {
    let is_object = matches!(symbol.kind, SymbolKind::Data | SymbolKind::ThreadLocal);
    match &symbol.definition {
        Definition::Data(_) if !is_object => Some("only data has a size"),
        Definition::Data(data) if data.bytes.len() as u64 > data.size => {
            Some("it has more bytes than its size")
        }
        Definition::Data(data) => {
            let end = data.references.iter().try_fold(0, |end, reference| {
                let is_sound = reference.offset >= end && matches!(reference.size, 1 | 2 | 4 | 8);
                reference.offset.checked_add(reference.size.into()).filter(|_| is_sound)
            });
            end.is_none_or(|end| end > data.size.min(data.bytes.len() as u64 + LONGEST_IMPLIED))
                .then_some("its addresses overlap, or lie outside it")
        }
        Definition::Alias(first) => {
            let next = |id: &_| match module.symbols[*id] {
                Symbol { definition: Definition::Alias(target), .. } => Some(target),
                _ => None,
            };
            let mut chain = core::iter::successors(Some(*first), next);
            chain.nth(module.symbols.len()).map(|_| "its aliases form a circle")
        }
        Definition::None | Definition::Function => None,
    }
}
