//! Builds calls, parameters and returns from a [`CallLayout`]: values are cut into their pieces on one
//! side and put together on the other. A scalar is given as its value and an aggregate as its address.

use alloc::vec::Vec;

use embcc_base::ByteOrder;
use smallvec::SmallVec;

use crate::{
    AbiType, Access, Align, BinaryOp, Builder, CallEffects, CallLayout, Extension, Inst, Passing, Piece,
    Type, Value,
};

type Values = SmallVec<[Value; 8]>;

/// What a function receives from its caller.
pub struct Frame {
    /// One for each source-level parameter. An aggregate's memory is the function's own to change.
    pub parameters: Vec<Value>,
    /// Where a result passed by reference goes.
    pub result_address: Option<Value>,
}

impl Builder<'_> {
    /// Calls `callee`. Gives a scalar result, or the address of a new slot that holds an aggregate one.
    pub fn call(
        &mut self,
        layout: &CallLayout,
        callee: Value,
        arguments: &[Value],
        mut effects: CallEffects,
    ) -> Option<Value> {
        let mut operands = Values::new();
        operands.push(callee);
        let result_type = &layout.prototype.result;
        let mut result_address = None;
        if let Passing::Reference(_) = layout.assignment.result {
            result_address = Some(self.temporary_for(result_type));
            operands.extend(result_address);
            effects = effects.max(CallEffects::Any);
        }
        let parameters = layout.prototype.parameters.iter().zip(&layout.assignment.parameters);
        for ((ty, passing), &argument) in parameters.zip(arguments) {
            match passing {
                Passing::Pieces(pieces) => self.cut_into_pieces(ty, argument, pieces, &mut operands),
                Passing::StackCopy(_) => operands.push(argument),
                Passing::Split(pieces, _) => {
                    self.cut_into_pieces(ty, argument, pieces, &mut operands);
                    let (offset, ..) = ty.remainder(pieces, self.function.pointer);
                    operands.push(self.binary_with(BinaryOp::Add, argument, offset.into()));
                }
                Passing::Reference(_) => {
                    let copy = self.temporary_for(ty);
                    self.write_to(copy, ty, argument);
                    operands.push(copy);
                }
            }
            if !matches!(passing, Passing::Pieces(_)) {
                effects = effects.max(CallEffects::Reads);
            }
        }
        let signature = self.function.signatures.push(layout.signature.clone());
        let call = Inst::Call { signature, operands: self.function.value_list(&operands), effects };
        let results = self.push_with_results(call, layout.signature.results.iter().map(|result| result.ty));
        match (&layout.assignment.result, result_type) {
            (_, AbiType::Scalar(Type::Void, _)) => None,
            (Passing::Pieces(pieces), _) => Some(self.join_pieces(result_type, pieces, &results)),
            _ => result_address.map(|address| self.read_from(address, result_type)),
        }
    }

    /// Opens the entry block with the parameters of a function laid out as `layout`.
    pub fn receive_parameters(&mut self, layout: &CallLayout) -> Frame {
        let received = layout.signature.parameters.iter().enumerate();
        let received: Values = received
            .map(|(index, parameter)| self.push(Inst::Parameter(index as u32), parameter.ty))
            .collect();
        let by_reference = matches!(layout.assignment.result, Passing::Reference(_));
        let (result_address, mut rest) = received.split_at(by_reference.into());
        let mut parameters = Vec::with_capacity(layout.prototype.parameters.len());
        for (ty, passing) in layout.prototype.parameters.iter().zip(&layout.assignment.parameters) {
            let count = match passing {
                Passing::Pieces(pieces) => pieces.len(),
                Passing::Split(pieces, _) => pieces.len() + 1,
                Passing::StackCopy(_) | Passing::Reference(_) => 1,
            };
            let values;
            (values, rest) = rest.split_at(count);
            parameters.push(match passing {
                Passing::Pieces(pieces) => self.join_pieces(ty, pieces, values),
                Passing::StackCopy(_) | Passing::Reference(_) => self.read_from(values[0], ty),
                Passing::Split(pieces, _) => {
                    let whole = self.join_pieces(ty, pieces, values);
                    let (offset, size, align) = ty.remainder(pieces, self.function.pointer);
                    let rest = self.binary_with(BinaryOp::Add, whole, offset.into());
                    self.copy_memory(rest, values[pieces.len()], size, Access::plain(align));
                    whole
                }
            });
        }
        Frame { parameters, result_address: result_address.first().copied() }
    }

    /// Returns `value`, or nothing in particular.
    pub fn return_value(&mut self, layout: &CallLayout, frame: &Frame, value: Option<Value>) {
        let ty = &layout.prototype.result;
        let mut results = Values::new();
        match (&layout.assignment.result, value, frame.result_address) {
            (Passing::Pieces(pieces), Some(value), _) => {
                self.cut_into_pieces(ty, value, pieces, &mut results)
            }
            (Passing::Pieces(pieces), None, _) => {
                results.extend(pieces.iter().map(|piece| self.undefined(piece.ty)))
            }
            (_, Some(value), Some(address)) => self.write_to(address, ty, value),
            _ => {}
        }
        results.extend(layout.assignment.returned_address.and(frame.result_address));
        let results = self.function.value_list(&results);
        self.terminate(Inst::Return(results));
    }

    fn temporary_for(&mut self, ty: &AbiType) -> Value {
        let (size, align) = ty.layout();
        self.new_slot(size, align, None)
    }

    fn write_to(&mut self, address: Value, ty: &AbiType, value: Value) {
        let (size, align) = ty.layout();
        match ty {
            AbiType::Scalar(..) => self.store(address, 0, value, Access::plain(align)),
            AbiType::Aggregate(_) => self.copy_memory(address, value, size, Access::plain(align)),
        }
    }

    fn read_from(&mut self, address: Value, ty: &AbiType) -> Value {
        match ty {
            AbiType::Scalar(scalar, _) => self.load(*scalar, address, 0, Access::plain(ty.layout().1)),
            AbiType::Aggregate(_) => address,
        }
    }

    fn cut_into_pieces(&mut self, ty: &AbiType, value: Value, pieces: &[Piece], carriers: &mut Values) {
        for piece in pieces {
            carriers.push(match ty {
                AbiType::Scalar(scalar, _) if *scalar == piece.ty => value,
                AbiType::Scalar(_, extension) => {
                    let bits = self.bits_of(value);
                    let bits =
                        self.binary_with(BinaryOp::UnsignedShiftRight, bits, (piece.offset * 8).into());
                    let bits = self.resize(bits, piece.ty.as_integer(), *extension);
                    self.reinterpret(bits, piece.ty)
                }
                AbiType::Aggregate(aggregate) => self.load_piece(value, aggregate.align, piece),
            });
        }
    }

    fn join_pieces(&mut self, ty: &AbiType, pieces: &[Piece], carriers: &[Value]) -> Value {
        let scalar = match ty {
            AbiType::Scalar(scalar, _) if *scalar == pieces[0].ty => return carriers[0],
            AbiType::Scalar(scalar, _) => *scalar,
            AbiType::Aggregate(aggregate) => {
                let address = self.temporary_for(ty);
                for (piece, carrier) in pieces.iter().zip(carriers) {
                    self.store_piece(address, aggregate.align, piece, *carrier);
                }
                return address;
            }
        };
        let mut bits = self.integer(scalar.as_integer(), 0);
        for (piece, carrier) in pieces.iter().zip(carriers) {
            let part = self.bits_of(*carrier);
            bits = self.insert_bytes(bits, part, piece.offset);
        }
        self.reinterpret(bits, scalar)
    }

    /// `bits | part << 8 * offset`.
    pub fn insert_bytes(&mut self, bits: Value, part: Value, offset: u32) -> Value {
        let part = self.resize(part, self.function.ty(bits), Extension::Zero);
        let part = self.binary_with(BinaryOp::ShiftLeft, part, (offset * 8).into());
        self.binary(BinaryOp::Or, part, bits)
    }

    fn load_piece(&mut self, address: Value, align: Align, piece: &Piece) -> Value {
        let access = |offset: u32| Access::plain(align.at_offset(offset.into()));
        if piece.ty.is_float() && piece.size == piece.ty.bytes() {
            return self.load(piece.ty, address, piece.offset.into(), access(piece.offset));
        }
        // A narrow float is boxed in a NaN, which some conventions ask for and the rest allow.
        let above = if piece.ty.is_float() { -1 << (8 * piece.size) } else { 0 };
        let mut bits = self.integer(piece.ty.as_integer(), above);
        for (ty, offset, shift) in parts_of(piece, self.byte_order) {
            let part = self.load(ty, address, offset.into(), access(offset));
            bits = self.insert_bytes(bits, part, shift);
        }
        self.reinterpret(bits, piece.ty)
    }

    fn store_piece(&mut self, address: Value, align: Align, piece: &Piece, carrier: Value) {
        let access = |offset: u32| Access::plain(align.at_offset(offset.into()));
        if piece.ty.is_float() && piece.size == piece.ty.bytes() {
            return self.store(address, piece.offset.into(), carrier, access(piece.offset));
        }
        let carrier = self.bits_of(carrier);
        for (ty, offset, shift) in parts_of(piece, self.byte_order) {
            let part = self.binary_with(BinaryOp::UnsignedShiftRight, carrier, (shift * 8).into());
            let part = self.resize(part, ty, Extension::Zero);
            self.store(address, offset.into(), part, access(offset));
        }
    }
}

/// The accesses that cover an integer piece and nothing beyond it: each one's type, its offset in the
/// aggregate, and how many bytes lie below it in the carrier.
fn parts_of(piece: &Piece, byte_order: ByteOrder) -> impl Iterator<Item = (Type, u32, u32)> + use<> {
    let Piece { offset, size, ty: carrier, .. } = *piece;
    let types = [Type::I64, Type::I32, Type::I16, Type::I8];
    types.into_iter().filter(move |ty| size & ty.bytes() != 0).map(move |ty| {
        let before = size & !(2 * ty.bytes() - 1);
        let below = match byte_order {
            ByteOrder::Little => before,
            ByteOrder::Big => carrier.bytes() - before - ty.bytes(),
        };
        (ty, offset + before, below)
    })
}
