//! macOS has given up its list of destructors. Each is handed to `__cxa_atexit` by a constructor instead.

use alloc::format;

use embcc_base::Diagnostics;
use embcc_ir::{
    AbiType, Builder, CallEffects, CallLayout, Definition, Extension, Function, Linkage, Prototype, Symbol,
    SymbolKind, Visibility,
};

use super::UnitLowering;

impl UnitLowering<'_, '_> {
    pub(super) fn register_destructors(&mut self, diagnostics: &mut Diagnostics) {
        let (symbols, abi) = (&mut self.shared.symbols, self.shared.layouts.abi);
        let layout = |count| {
            let parameters = alloc::vec![AbiType::Scalar(abi.pointer(), Extension::Zero); count];
            CallLayout::new(
                abi,
                Prototype { parameters, result: AbiType::VOID, named: None, convention: Default::default() },
            )
        };
        for id in symbols.module.symbols.keys() {
            let destructor = &mut symbols.module.symbols[id];
            let is_defined = matches!(destructor.definition, Definition::Function);
            let (position, constructor) =
                (destructor.position, destructor.destructor.take_if(|_| is_defined));
            if constructor.is_none() {
                continue;
            }
            let (register, handle) =
                (symbols.named(b"__cxa_atexit", false), symbols.named(b"__dso_handle", false));
            let module = &mut symbols.module;
            (module.symbols[handle].kind, module.symbols[handle].visibility) =
                (SymbolKind::Data, Visibility::Hidden);
            let name = module.names.intern(format!("register_destructor.{}", id.as_u32()).as_bytes());
            let blank = Symbol::new(Some(name), SymbolKind::Function, Linkage::Internal);
            let symbol = module.symbols.push(Symbol {
                constructor,
                position,
                definition: Definition::Function,
                ..blank
            });
            let own = layout(0);
            let mut function = Function::new(symbol, own.signature.clone(), module.pointer);
            let mut builder = Builder::new(&mut function, module.byte_order);
            builder.origin.position = position;
            let frame = builder.receive_parameters(&own);
            let [register, destructor, handle] =
                [register, id, handle].map(|symbol| builder.symbol_address(symbol));
            let no_argument = builder.integer(module.pointer, 0);
            builder.call(&layout(3), register, &[destructor, no_argument, handle], CallEffects::Any);
            builder.return_value(&own, &frame, None);
            builder.finish();
            (self.sink)(module, &mut function, diagnostics);
        }
    }
}
