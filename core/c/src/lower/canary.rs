//! `-fstack-protector`: a function that may overrun a buffer keeps a secret word above its locals, and checks it before
//! it returns. The accesses are volatile, so the optimizer leaves them alone, and an inlined function keeps its own.

use embcc_ir::{
    Access, AccessKind, AsmOperand, AsmOperandKind, Condition, InlineAsm, Inst, Likelihood, SymbolKind, Value,
};

use super::function::Lowerer;
use crate::builtin::Builtin;
use crate::dialect::StackProtection;
use crate::tree::{ExprKind, Local};
use crate::types::{Class, Type};
use crate::unit::GlobalFlags;

/// The least size of a buffer that plain `-fstack-protector` minds.
const SMALLEST_BUFFER: u64 = 8;

impl Lowerer<'_, '_> {
    /// Places the canary, if a function with these attributes is to have one.
    #[cold]
    pub(super) fn place_canary(&mut self, flags: GlobalFlags) {
        let need_of = |local: &Local| match (self.types.is(local.ty, Class::ARRAY), local.is_address_taken) {
            (false, false) => StackProtection::All,
            (is_array, _)
                if (is_array || self.types.is(local.ty, Class::RECORD))
                    && self.types.size_of(local.ty) >= SMALLEST_BUFFER =>
            {
                StackProtection::Buffers
            }
            _ => StackProtection::Strong,
        };
        let allocates =
            self.body.exprs.values().any(|expr| matches!(expr.kind, ExprKind::Builtin(Builtin::Alloca, ..)));
        let needs =
            self.body.locals.values().map(need_of).chain(allocates.then_some(StackProtection::Buffers));
        let need =
            needs.chain(flags.contains(GlobalFlags::PROTECTED).then_some(StackProtection::Explicit)).min();
        if self.shared.dialect.stack_protection < need.unwrap_or(StackProtection::All)
            || flags.intersects(GlobalFlags::UNPROTECTED | GlobalFlags::NAKED)
        {
            return;
        }
        let (pointer, access) = (self.pointer(), self.canary_access());
        let place = self.builder.new_slot(pointer.bytes().into(), access.align, None);
        self.builder
            .function
            .slots
            .values_mut()
            .next_back()
            .into_iter()
            .for_each(|slot| slot.is_canary = true);
        let secret = self.secret();
        self.builder.store(place, 0, secret, access);
        self.canary = Some(place);
    }

    /// Goes on only if the canary is whole.
    #[inline]
    pub(super) fn check_canary(&mut self) {
        let Some(place) = self.canary.filter(|_| self.builder.is_open()) else { return };
        let kept = self.builder.load(self.pointer(), place, 0, self.canary_access());
        let secret = self.secret();
        let differs = self.builder.compare(Condition::NotEqual, self.scalar_type(Type::INT), kept, secret);
        let (broken, whole) = (self.builder.new_block(), self.builder.new_block());
        self.builder.branch(differs, broken, whole, Likelihood::Unlikely);
        self.builder.start_block(broken);
        self.call_runtime("__stack_chk_fail", Type::VOID, &[]);
        self.builder.terminate(Inst::Unreachable);
        self.builder.start_block(whole);
    }

    fn canary_access(&self) -> Access {
        Access { align: self.pointer().natural_align(), kind: AccessKind::Volatile }
    }

    /// It is read anew each time, so that no copy is spilled where an overrun could change it too.
    fn secret(&mut self) -> Value {
        let ty = self.pointer();
        let Some(template) = self.shared.dialect.secret_reader else {
            let symbol = self.shared.symbols.named(b"__stack_chk_guard", false);
            self.shared.symbols.module.symbols[symbol].kind = SymbolKind::Data;
            let address = self.builder.symbol_address(symbol);
            return self.builder.load(ty, address, 0, self.canary_access());
        };
        let result = AsmOperand {
            name: None,
            constraint: "=r".into(),
            register: None,
            kind: AsmOperandKind::Output,
            ty,
        };
        let reader = InlineAsm {
            template: template.into(),
            is_volatile: true,
            operands: [result].into(),
            ..InlineAsm::default()
        };
        self.builder.inline_asm(reader, &[])[0]
    }
}
