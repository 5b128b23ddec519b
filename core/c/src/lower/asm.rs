//! `asm` statements. An operand travels as a value unless its constraint or its type needs memory.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Name, Reported};
use embcc_ir as ir;
use embcc_ir::{AsmOperandKind, ConstraintKinds, InlineAsm, Value};

use super::function::Lowerer;
use super::layouts::IN_MEMORY;
use super::place::Place;
use crate::tree::{Asm, AsmOperand, Conversion, ExprId, ExprKind, LabelId};
use crate::types::{Class, Type};

/// An `asm` statement whose operands are being evaluated.
struct Prepared {
    asm: InlineAsm,
    arguments: Vec<Value>,
    /// Where each result goes.
    results: Vec<Place>,
}

impl Lowerer<'_, '_> {
    #[inline(never)]
    pub fn inline_asm(&mut self, source: &Asm) {
        let label_name =
            |label: &LabelId| self.body[*label].name.map(|name| self.text(name)).unwrap_or_default();
        let asm = InlineAsm {
            template: source.template.clone(),
            is_basic: !source.is_extended,
            is_volatile: source.is_volatile,
            operands: Vec::new(),
            clobbers: source.clobbers.iter().map(|name| self.text(*name)).collect(),
            labels: source.labels.iter().map(label_name).collect(),
        };
        let mut prepared = Prepared { asm, arguments: Vec::new(), results: Vec::new() };
        let outputs = source.outputs.iter().map(|operand| (operand, true));
        let mut operands = outputs.chain(source.inputs.iter().map(|operand| (operand, false)));
        if operands
            .try_for_each(|(operand, is_output)| self.asm_operand(*operand, is_output, &mut prepared))
            .is_ok()
        {
            self.at(source.position);
            self.emit_asm(source, prepared);
        }
    }

    fn emit_asm(&mut self, source: &Asm, Prepared { mut asm, mut arguments, results }: Prepared) {
        let has_labels = !source.labels.is_empty();
        if has_labels && results.is_empty() {
            let next = self.builder.new_block();
            let targets = [next]
                .into_iter()
                .chain(source.labels.iter().map(|label| self.label_block(*label)))
                .collect();
            self.builder.asm_goto(asm, &arguments, targets);
            return self.builder.start_block(next);
        } else if has_labels {
            self.replace_labels(&mut asm, &mut arguments);
        }
        let values = self.builder.inline_asm(asm, &arguments);
        for (place, &value) in results.iter().zip(&values) {
            if self.types.is(place.ty, IN_MEMORY) {
                self.builder.store(place.address, place.offset, value, place.access());
            } else {
                self.store(place, value);
            }
        }
        if let Some(&number) = values.get(results.len()) {
            self.follow_label(number, &source.labels);
        }
    }

    fn asm_operand(
        &mut self,
        operand: AsmOperand,
        is_output: bool,
        prepared: &mut Prepared,
    ) -> Result<(), Reported> {
        let (constraint, expr) = (self.text(operand.constraint), self.body[operand.expr]);
        let refuse =
            |this: &mut Self, message: String| Err(this.context.diagnostics.error(expr.position, message));
        let Some(allowed) = self.shared.layouts.abi.constraint_kinds(&constraint) else {
            return refuse(self, format!("the constraint '{constraint}' is not supported on this target"));
        };
        let carrier = self.carrier_type(expr.ty);
        let written = if is_output { Some(operand.expr) } else { self.loaded_place(operand.expr) };
        let in_memory = allowed == ConstraintKinds::MEMORY || carrier == ir::Type::Void;
        let place = match written {
            Some(place) if in_memory || is_output => Some(self.place(place)),
            _ => None,
        };
        let kind = if in_memory {
            if !allowed.contains(ConstraintKinds::MEMORY)
                || place.is_some_and(|place| place.bit_field.is_some() || place.register.is_some())
            {
                return refuse(self, format!("the operand cannot satisfy the constraint '{constraint}'"));
            }
            let place = place.unwrap_or_else(|| self.place(operand.expr));
            prepared.arguments.push(self.address_of(&place));
            if is_output { AsmOperandKind::MemoryOutput } else { AsmOperandKind::MemoryInput }
        } else {
            prepared.results.extend(place);
            match place {
                Some(_) if !constraint.contains('+') => AsmOperandKind::Output,
                Some(place) => {
                    let value = self.load(&place);
                    prepared.arguments.push(self.carried(expr.ty, value));
                    AsmOperandKind::InputOutput
                }
                None => {
                    let value = self.value(operand.expr);
                    prepared.arguments.push(self.carried(expr.ty, value));
                    AsmOperandKind::Input
                }
            }
        };
        let register = match written.map(|place| self.body[place].kind) {
            Some(ExprKind::Local(local)) if self.local_in_fixed_register(&self.body[local]).is_none() => {
                self.body[local].asm_register.map(|name| self.text(name))
            }
            _ => None,
        };
        let ty = if in_memory { self.scalar_type(expr.ty) } else { carrier };
        prepared.asm.operands.push(ir::AsmOperand { name: None, constraint, register, kind, ty });
        Ok(())
    }

    /// The place that an input reads, looking through casts that change nothing.
    fn loaded_place(&self, mut id: ExprId) -> Option<ExprId> {
        loop {
            match self.body[id].kind {
                ExprKind::Load(place) => return Some(place),
                ExprKind::Convert(Conversion::Integer, inner)
                    if self.scalar_type(self.body[inner].ty) == self.scalar_type(self.body[id].ty) =>
                {
                    id = inner;
                }
                _ => return None,
            }
        }
    }

    /// The scalar that takes a value to a register; `Void` if there is none.
    fn carrier_type(&self, ty: Type) -> ir::Type {
        match self.types.size_of(ty) {
            _ if !self.types.is(ty, IN_MEMORY) => self.scalar_type(ty),
            16 if self.types.is(ty, Class::VECTOR) => ir::Type::F128,
            size => ir::Type::integer(size).unwrap_or(ir::Type::Void),
        }
    }

    fn carried(&mut self, ty: Type, value: Value) -> Value {
        if !self.types.is(ty, IN_MEMORY) {
            return value;
        }
        self.builder.load(self.carrier_type(ty), value, 0, self.place_of_value(ty, value).access())
    }

    fn text(&self, name: Name) -> String {
        self.context.names.text(name).into()
    }
}
