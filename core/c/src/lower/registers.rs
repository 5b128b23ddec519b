//! Variables that live in a fixed register: the global ones, and locals that name one such as the stack
//! pointer, which never holds anything else.
//!
//! Each access is a volatile `asm` that copies the register, so neither the IR nor the optimizer knows of them.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Context, Diagnostics, Name, Position};
use embcc_ir::{AsmOperand, AsmOperandKind, AsmStep, Extension, FixedRegister, InlineAsm, Value};

use super::Shared;
use super::function::Lowerer;
use super::layouts::extension;
use super::place::Place;
use crate::tree::Local;
use crate::types::{Class, Type, Types};
use crate::unit::Global;

impl Shared<'_> {
    fn fits_register(&self, types: &Types, ty: Type) -> bool {
        types.is(ty, Class::INTEGER | Class::POINTER)
            && types.size_of(ty) <= self.layouts.abi.fixed_register_bytes()
    }

    /// Keeps the functions that are still to be compiled away from a register.
    pub fn reserve_register(&mut self, name: &str, position: Position, diagnostics: &mut Diagnostics) {
        match self.layouts.abi.fixed_register(name) {
            Some(register) => self.symbols.module.reserved_registers |= 1 << register.number,
            None => {
                _ = diagnostics
                    .error(position, format!("the register '{name}' cannot be reserved on this target"))
            }
        }
    }

    pub fn define_register_variable(&mut self, global: &Global, types: &Types, context: &mut Context) {
        let name = global.attributes.asm_name.map(|name| context.names.text(name)).unwrap_or_default();
        if self.fits_register(types, global.ty) {
            return self.reserve_register(&name, global.position, &mut context.diagnostics);
        }
        let problem =
            format!("the register '{name}' holds only an integer or pointer that is no wider than itself");
        context.diagnostics.error(global.position, problem);
    }
}

impl Lowerer<'_, '_> {
    pub fn fixed_register(&self, name: Option<Name>) -> Option<FixedRegister> {
        self.shared.layouts.abi.fixed_register(&self.context.names.text(name?))
    }

    #[inline(never)]
    pub fn local_in_fixed_register(&self, local: &Local) -> Option<Place> {
        let register = self.fixed_register(local.asm_register)?;
        (!register.is_allocatable && self.shared.fits_register(self.types, local.ty))
            .then(|| Place::in_register(register.number, local.ty))
    }

    /// A word in any general register.
    pub fn word_operand(&self, constraint: &str, kind: AsmOperandKind) -> AsmOperand {
        AsmOperand { name: None, constraint: constraint.into(), register: None, kind, ty: self.pointer() }
    }

    fn asm_step(&self, step: AsmStep<'_>, operands: Vec<AsmOperand>) -> InlineAsm {
        let template = self.shared.layouts.abi.spell(step).into();
        InlineAsm { template, is_volatile: true, operands, ..InlineAsm::default() }
    }

    pub fn read_register(&mut self, register: u8, ty: Type) -> Value {
        let asm =
            self.asm_step(AsmStep::Read(register), [self.word_operand("=r", AsmOperandKind::Output)].into());
        let word = self.builder.inline_asm(asm, &[])[0];
        let value = self.builder.resize(word, self.scalar_type(ty), Extension::Zero);
        self.reduced(ty, value)
    }

    pub fn write_register(&mut self, register: u8, ty: Type, value: Value) {
        let asm =
            self.asm_step(AsmStep::Write(register), [self.word_operand("r", AsmOperandKind::Input)].into());
        let word = self.builder.resize(value, self.pointer(), extension(self.types, ty));
        self.builder.inline_asm(asm, &[word]);
    }

    /// A step that no access to memory may cross.
    pub fn barrier(&mut self, step: AsmStep<'_>) {
        let asm = InlineAsm { clobbers: ["memory".into()].into(), ..self.asm_step(step, Vec::new()) };
        self.builder.inline_asm(asm, &[]);
    }
}
