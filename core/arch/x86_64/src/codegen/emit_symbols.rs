//! The ways to a symbol that position-independent code takes: slots, stubs and calls for thread-local objects.

use embcc_asm::{Modifier, ObjectFormat, Value};
use embcc_codegen::Route;
use embcc_ir::SymbolId;

use super::emit::Writer;
use crate::isa::{Memory, Mnemonic, Operand, Register, Size, modifier};

impl Writer<'_, '_> {
    /// The operand of a direct call or jump.
    #[inline]
    pub(super) fn callee(&mut self, id: SymbolId) -> Operand {
        let target = Value::from(self.emitter.callee(id));
        Operand::Target(match self.emitter.options.addressing.route(self.emitter.module, id) {
            Route::Stub => target.with_modifier(modifier::PLT),
            Route::Direct | Route::Slot => target,
        })
    }

    pub(super) fn address_slot(&mut self, id: SymbolId) -> Memory {
        if self.emitter.options.addressing.format == ObjectFormat::Coff {
            return Memory::at_symbol(self.emitter.address_slot(id), 0);
        }
        self.relative(id, modifier::GOTPCREL)
    }

    fn relative(&mut self, id: SymbolId, modifier: Modifier) -> Memory {
        Memory::based(Register::RIP, 0).with_symbol(self.emitter.symbol(id), modifier)
    }

    fn call_runtime(&mut self, name: &[u8], modifier: Modifier) {
        let routine = Value::from(self.emitter.stream.symbol(name));
        self.put(Mnemonic::Call, Size::Qword, [Operand::Target(routine.with_modifier(modifier))]);
    }

    /// The routine changes no register.
    pub(super) fn probe_stack(&mut self) {
        self.call_runtime(b"___chkstk_ms", Modifier::NONE);
    }

    /// Puts an address in a register, and leaves the flags alone.
    pub(super) fn load_address(&mut self, register: Operand, id: SymbolId, offset: i32) {
        if !self.emitter.options.addressing.needs_slot(self.emitter.module, id) {
            let address = Memory::at_symbol(self.emitter.symbol(id), offset);
            return self.put(Mnemonic::Lea, Size::Qword, [register, address.into()]);
        }
        let slot = self.address_slot(id);
        self.put(Mnemonic::Mov, Size::Qword, [register, slot.into()]);
        if let (Operand::Register(base), true) = (register, offset != 0) {
            self.put(Mnemonic::Lea, Size::Qword, [register, Memory::based(base, offset).into()]);
        }
    }

    pub(super) fn find_thread_local(&mut self, id: SymbolId) {
        match self.emitter.options.addressing.format {
            ObjectFormat::Elf => {
                // The prefixes do nothing but make room for the code that a linker may put here instead.
                let argument = self.relative(id, modifier::TLSGD);
                self.emitter.stream.integer(0x66, 1);
                self.put(Mnemonic::Lea, Size::Qword, [Register::RDI.into(), argument.into()]);
                [0x66, 0x66, 0x48].into_iter().for_each(|prefix| self.emitter.stream.integer(prefix, 1));
                self.call_runtime(b"__tls_get_addr", modifier::PLT);
            }
            ObjectFormat::MachO => {
                let descriptor = self.relative(id, modifier::TLVP);
                self.put(Mnemonic::Mov, Size::Qword, [Register::RDI.into(), descriptor.into()]);
                self.put(Mnemonic::Call, Size::Qword, [Memory::based(Register::RDI, 0).into()]);
            }
            ObjectFormat::Coff => {
                self.load_address(Register::RCX.into(), id, 0);
                self.call_runtime(b"__emutls_get_address", Modifier::NONE);
            }
        }
    }
}
