//! The bytes of an instruction in any mode. The code generator's encoder knows only 64-bit mode and the shortest
//! form, and is kept that plain for speed; this one reads the same rows, and lets the source choose.

use alloc::format;

use super::expression::Sum;
use super::operand::{Address, Form, Reach, Written};
use super::output::{Code, Reading};
use super::rows::{Prefix, rows_named};
use super::select::bytes_in;
use super::{Assembler, Parsed, Width};
use crate::isa::encode::{ESCAPE, NO_BASE, REX, REX_B, REX_R, REX_X, SEGMENT_PREFIXES, extension};
use crate::isa::register::Bank;
use crate::isa::row::Row;
use crate::isa::template::{class, flag};
use crate::isa::{Condition, Mnemonic, Register, Size, vex};

const REX_W: u8 = REX | 8;
const LOCK: u8 = crate::isa::Prefix::Lock as u8;
/// The numbers of the registers in each 16-bit address, by `r/m`.
const ADDRESSES_OF_16_BITS: [(u8, Option<u8>); 8] =
    [(3, Some(6)), (3, Some(7)), (5, Some(6)), (5, Some(7)), (6, None), (7, None), (5, None), (3, None)];
/// As a 16-bit `r/m` with no displacement bytes: two follow instead of `bp`.
const NO_BASE_OF_16_BITS: u8 = 6;

#[derive(Clone, Copy, Default)]
pub(super) struct Prefixes {
    repeat: Option<u8>,
    lock: Option<u8>,
    segment: Option<u8>,
    operand_width: Option<Width>,
    pub address_width: Option<Width>,
}

impl Prefixes {
    pub fn add(&mut self, prefix: Prefix, mode: Width) -> Parsed {
        let (slot, value) = match prefix {
            Prefix::Byte(LOCK) => (&mut self.lock, LOCK),
            Prefix::Byte(byte) if SEGMENT_PREFIXES.contains(&byte) => (&mut self.segment, byte),
            Prefix::Byte(byte) => (&mut self.repeat, byte),
            Prefix::OperandWidth(width) if width < 8 || mode == 8 => (&mut self.operand_width, width),
            Prefix::AddressWidth(width) if width == 4 || (width == 8) == (mode == 8) => {
                (&mut self.address_width, width)
            }
            Prefix::OperandWidth(width) | Prefix::AddressWidth(width) => {
                return Err(format!("{}-bit mode has no such size of {} bits", mode * 8, width * 8));
            }
        };
        if *slot.get_or_insert(value) == value {
            Ok(())
        } else {
            Err("this instruction has conflicting prefixes".into())
        }
    }

    /// Writes all that precedes an opcode. `rest` has its mandatory prefix and its REX, each 0 if there is none.
    pub fn write(self, code: &mut Code, mode: Width, rest: Option<[u8; 2]>) -> Parsed {
        let [mandatory, mut rex] = rest.unwrap_or_default();
        rex |= if self.operand_width == Some(8) { REX_W } else { 0 };
        check_reach(rex, mode)?;
        let operand = self.operand_width.filter(|&width| width < 8 && width != mode.min(4)).map(|_| 0x66);
        let address = self.address_width.filter(|&width| width != mode).map(|_| 0x67);
        code.bytes.extend([self.repeat, self.lock, self.segment, operand, address].into_iter().flatten());
        code.bytes.extend([mandatory, rex].into_iter().filter(|&byte| byte != 0));
        Ok(())
    }
}

fn check_reach(rex: u8, mode: Width) -> Parsed {
    if rex == 0 || mode == 8 {
        Ok(())
    } else {
        Err(format!("{}-bit mode does not have these registers", mode * 8))
    }
}

fn write_opcode(code: &mut Code, row: &Row, added: u8) {
    let opcode = row.opcode + (u32::from(added) << (8 * (row.opcode_length - 1)));
    code.bytes.extend_from_slice(&opcode.to_le_bytes()[..usize::from(row.opcode_length)]);
}

/// The operand size that `row` needs the processor to be told of.
fn operand_width(row: &Row) -> Option<Width> {
    let is_fixed = row.has(flag::NO_66 | flag::X87_FLOAT)
        || row.has_vex()
        || row.classes.iter().any(|each| each & class::XMM != 0);
    let loads_segment = row.classes[0] & class::SEGMENT != 0;
    bytes_in(row.size).filter(|&width| matches!(width, 2 | 4) && !is_fixed && !loads_segment)
}

/// The `r/m` field of a 16-bit address, whose two registers may come in either order.
fn rm_of_16_bits(address: &Address) -> Parsed<u8> {
    if address.is_absolute() {
        return Ok(NO_BASE_OF_16_BITS);
    }
    let (base, index) = (address.base.map(Register::number), address.index.map(|(index, _)| index.number()));
    let is_written = |&(first, second): &(u8, Option<u8>)| {
        base.is_some() && [(base, index), (index, base)].contains(&(Some(first), second))
    };
    let rm = ADDRESSES_OF_16_BITS.iter().position(is_written);
    let rm = rm.filter(|_| address.index.is_none_or(|(_, scale)| scale == 1));
    Ok(rm.ok_or("a 16-bit address is 'bx' or 'bp', 'si' or 'di', or one of each")? as u8)
}

/// Writes ModR/M, and the SIB byte and displacement that follow it.
fn write_address(code: &mut Code, reg: u8, address: &Address, mode: Width) -> Parsed {
    let Address { base, index, displacement, width, .. } = address;
    let full = (*width).min(4);
    let unused_bits = 64 - 8 * u32::from(*width);
    let number =
        displacement.as_number().filter(|number| matches!(number.unbounded_shr(64 - unused_bits), 0 | -1));
    let number = number.map(|number| number << unused_bits >> unused_bits);
    let pack = |high: u8, middle: u8, low: u8| high << 6 | (middle & 7) << 3 | low & 7;
    let has_base = base.is_some_and(|base| base != Register::RIP);
    let (rm, sib, no_base) = if *width == 2 {
        (rm_of_16_bits(address)?, None, NO_BASE_OF_16_BITS)
    } else {
        let rm = base.filter(|_| has_base).map_or(NO_BASE, |base| base.number() & 7);
        let needs_sib = index.is_some() || rm == ESCAPE || mode == 8 && base.is_none();
        let (index, scale) = index.map_or((ESCAPE, 1), |(index, scale)| (index.number(), scale));
        (rm, needs_sib.then(|| pack(scale.trailing_zeros() as u8, index, rm)), NO_BASE)
    };
    let length = match (address.displacement_width, number) {
        (Some(stated), _) if stated != full && (stated != 1 || !has_base) => {
            return Err(format!("this address cannot have a displacement of {} bits", u32::from(stated) * 8));
        }
        _ if !has_base => full,
        (Some(stated), _) => stated,
        (None, Some(0)) if rm != no_base => 0,
        (None, Some(-0x80..0x80)) => 1,
        _ => full,
    };
    code.bytes.push(pack(
        if has_base { length.min(2) } else { 0 },
        reg,
        if sib.is_some() { ESCAPE } else { rm },
    ));
    code.bytes.extend(sib);
    match (length, number) {
        (0, _) => Ok(()),
        _ if *base == Some(Register::RIP) => code.field(displacement, 4, Reading::Distance),
        (_, Some(number)) => code.field(&Sum::number(number), length, Reading::SignExtended),
        _ => {
            code.field(displacement, length, if *width == 8 { Reading::SignExtended } else { Reading::Plain })
        }
    }
}

impl Assembler<'_, '_> {
    pub(super) fn encode(
        &self,
        row: &Row,
        condition: Condition,
        operands: &[Written],
        mut prefixes: Prefixes,
        code: &mut Code,
    ) -> Parsed {
        let mode = self.pass.mode;
        let number_in = |index: u8| match operands.get(usize::from(index))?.form {
            Form::Register(register) => Some(register.number()),
            _ => None,
        };
        let (reg, rm, in_opcode) =
            (number_in(row.reg_operand), number_in(row.rm_operand), number_in(row.opcode_operand));
        let mut rex =
            row.rex | extension(reg.unwrap_or(0), REX_R) | extension(rm.or(in_opcode).unwrap_or(0), REX_B);
        let (mut memory, mut has_high_byte) = (None, false);
        for operand in operands {
            match &operand.form {
                Form::Register(register) => {
                    has_high_byte |= register.is_in(Bank::HighByte);
                    rex |= if register.is_in(Bank::Byte) && register.number() >= 4 { REX } else { 0 };
                }
                Form::Memory(address) => {
                    memory = Some(address);
                    prefixes.address_width = Some(address.width);
                    if let Some(segment) = address.segment {
                        prefixes.add(Prefix::Byte(SEGMENT_PREFIXES[usize::from(segment.number())]), mode)?;
                    }
                    rex |= address.base.map_or(0, |base| extension(base.number(), REX_B));
                    rex |= address.index.map_or(0, |(index, _)| extension(index.number(), REX_X));
                }
                Form::Value(_) | Form::Far(..) => {}
            }
        }
        if has_high_byte && rex != 0 {
            return Err("ah, bh, ch and dh cannot be used in an instruction that needs a REX prefix".into());
        } else if prefixes.lock.is_some() && memory.is_none() {
            return Err("'lock' needs an instruction that changes memory".into());
        }
        prefixes.operand_width = prefixes.operand_width.or(operand_width(row));
        code.bytes.extend(row.has(flag::WAIT).then_some(0x9b));
        if row.has_vex() {
            let register = number_in(row.vex_operand).unwrap_or(0);
            check_reach(rex | extension(register, REX), mode)?;
            prefixes.write(code, mode, None)?;
            code.bytes.extend((row.opcode | vex::pack(rex, register)).to_le_bytes());
        } else {
            let added = if row.has(flag::CONDITIONAL) { condition as u8 } else { in_opcode.unwrap_or(0) & 7 };
            prefixes.write(code, mode, Some([row.mandatory_prefix, rex]))?;
            write_opcode(code, row, added);
        }
        let reg = reg.unwrap_or(row.digit);
        match (rm, memory) {
            (Some(rm), _) => code.bytes.push(0xc0 | (reg & 7) << 3 | rm & 7),
            (_, Some(address)) if row.mnemonic == Mnemonic::Movabs => {
                return code.field(&address.displacement, address.width, Reading::Plain);
            }
            (_, Some(address)) => write_address(code, reg, address, mode)?,
            _ => {}
        }
        for trailer in &row.trailers {
            let index = usize::from(trailer.operand);
            let Some(Written { form: Form::Value(value), .. }) = operands.get(index) else { break };
            // The row has vouched for a number, which may be written unsigned though it is extended as signed.
            match value.as_number() {
                Some(number) => {
                    code.bytes.extend_from_slice(&number.to_le_bytes()[..usize::from(trailer.length)])
                }
                None if row.classes[index] & (class::SIGNED8 | class::SIGNED32) != 0 => {
                    code.field(value, trailer.length, Reading::SignExtended)?
                }
                None => code.field(value, trailer.length, Reading::Plain)?,
            }
        }
        Ok(())
    }

    /// Encodes what no row describes in full: direct jumps and calls, and the stack operations on the first four
    /// segment registers. False for any other instruction.
    pub(super) fn special_instruction(
        &self,
        name: &[u8],
        operands: &[Written],
        prefixes: &Prefixes,
        code: &mut Code,
    ) -> Parsed<bool> {
        let ([operand], mode) = (operands, self.pass.mode) else { return Ok(false) };
        let width = operand.width.or(prefixes.operand_width).filter(|&width| width > 1);
        let prefixes = Prefixes { operand_width: width, ..*prefixes };
        let width = width.unwrap_or(mode).min(4);
        match (name, &operand.form) {
            (b"push" | b"pop", Form::Register(register))
                if register.is_in(Bank::Segment) && register.number() < 4 && mode != 8 =>
            {
                prefixes.write(code, mode, None)?;
                code.bytes.push(register.number() * 8 + if name == b"push" { 6 } else { 7 });
            }
            (b"jmp" | b"call", Form::Far(segment, offset)) if mode != 8 => {
                prefixes.write(code, mode, None)?;
                code.bytes.push(if name == b"jmp" { 0xea } else { 0x9a });
                code.field(offset, width, Reading::Plain)?;
                code.field(segment, 2, Reading::Plain)?;
            }
            (_, Form::Value(target)) if operand.reach != Some(Reach::Far) => {
                return self.direct_jump(name, (operand, target), prefixes, code);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Encodes a jump or a call to `target`, in the short form if that reaches. False if `name` is neither.
    fn direct_jump(
        &self,
        name: &[u8],
        (operand, target): (&Written, &Sum),
        mut prefixes: Prefixes,
        code: &mut Code,
    ) -> Parsed<bool> {
        let (mode, width) = (self.pass.mode, prefixes.operand_width.unwrap_or(self.pass.mode).min(4));
        let rows = || {
            rows_named(name, mode).filter(|(row, _)| row.trailers[0].is_relative && row.size == Size::None)
        };
        let [short, near] = [1, 4].map(|length| rows().find(|(row, _)| row.trailers[0].length == length));
        match name {
            b"jcxz" => prefixes.add(Prefix::AddressWidth(2), mode)?,
            b"jecxz" => prefixes.add(Prefix::AddressWidth(4), mode)?,
            b"jrcxz" => prefixes.add(Prefix::AddressWidth(8), mode)?,
            _ => {}
        }
        if mode == 8 && prefixes.operand_width.take().is_some_and(|width| width != 8) && near.is_some() {
            return Err("a jump has no other size in 64-bit mode".into());
        }
        let mut start = Code::default();
        prefixes.write(&mut start, mode, None)?;
        let end = self.output.here().plus(&Sum::number(start.bytes.len() as i64 + 2), 1);
        let is_close = matches!(target.clone().plus(&end, -1).as_number(), Some(-0x80..0x80));
        let chosen = match (operand.reach, operand.width) {
            (Some(Reach::Short), _) | (_, Some(1)) => short,
            (None, None) if !operand.is_strict && is_close || near.is_none() => short.or(near),
            _ => near,
        };
        let Some((row, condition)) = chosen else { return Ok(false) };
        code.bytes.append(&mut start.bytes);
        write_opcode(code, &row, condition as u8);
        let length = row.trailers[0].length.min(width);
        let wraps = length > 1 && mode != 8;
        code.field(target, length, if wraps { Reading::WrappingDistance } else { Reading::Distance })?;
        Ok(true)
    }
}
