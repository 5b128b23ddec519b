//! AT&T text for an instruction, read into the same [`Instruction`] that the code generator builds.
//!
//! A name can be split in several ways (`movsl` is a string move, or `movslq` short of its suffix), so each
//! reading is tried against the table until one takes the operands.

use alloc::format;
use alloc::string::String;

use embcc_asm::{Statement, TextError, Value};

use super::encode::{ESCAPE, encode};
use super::names::mnemonics_named;
use super::print::{suffixes, written_order};
use super::register::Bank;
use super::row::{Mismatch, Row, find_at, infer, rows_at, rows_of};
use super::template::{class, flag};
use super::{Instruction, Memory, Mnemonic, Operand, Prefix, Register, Size};

type Parsed<T = ()> = Result<T, TextError>;

/// The comparisons that `cmpltsd` and its kin spell in the name, in the order of their immediates.
const PREDICATES: [&[u8]; 8] = [b"eq", b"lt", b"le", b"unord", b"neq", b"nlt", b"nle", b"ord"];
const DX: Register = Register::general(2, Size::Word);

/// The operands as written. A bare address is a target until the mnemonic is known.
#[derive(Default)]
struct Written {
    operands: heapless::Vec<Operand, 3>,
    has_star: bool,
    /// Whether a displacement has 32 bits only if taken as unsigned, which sign extension would get wrong.
    has_unsigned_displacement: bool,
}

pub(super) fn instruction(statement: &mut Statement) -> Parsed {
    let (prefix, mut start, mut name) = prefixes(statement)?;
    // GNU as has no other way to say `ljmpq`.
    let is_widened = [&b"rex64"[..], b"rex.w"].iter().any(|known| name.eq_ignore_ascii_case(known))
        && !statement.is_at_end();
    if is_widened {
        (start, name) = (statement.offset(), statement.word());
    }
    let shown = String::from_utf8_lossy(name);
    let mut written = Written::default();
    let comparison = predicate_in_name(name);
    if let Some((plain, predicate)) = &comparison {
        written.operands.extend([Operand::number(*predicate)]);
        name = plain;
    }
    let mut readings = (0..name.len().min(3))
        .map(|suffix_length| name.split_at(name.len() - suffix_length))
        .flat_map(|(stem, suffix)| {
            mnemonics_named(stem).map(move |(mnemonic, condition)| (mnemonic, condition, suffix))
        })
        .filter_map(|(mnemonic, condition, suffix)| {
            Some((mnemonic, condition, suffix_size(mnemonic, suffix)?))
        })
        .peekable();
    if readings.peek().is_none() {
        return Err(TextError::new(start, format!("unknown or unsupported instruction '{shown}'")));
    }
    operands(statement, &mut written)?;

    let mut mismatch = Mismatch::Operands;
    for (mnemonic, condition, size) in readings {
        let size = if is_widened && size == Size::None { Size::Qword } else { size };
        let mut instruction = Instruction::new(mnemonic, size, []).when(condition).with_prefix(prefix);
        match arrange(&mut instruction, &written).and_then(|()| choose_row(&mut instruction)) {
            Ok(row) if is_widened && row.rex == 0 => {
                return Err(TextError::new(start, format!("'{shown}' has no form with REX.W")));
            }
            Ok(row) => {
                return write(statement, &instruction, row, &written)
                    .map_err(|why| TextError::new(start, why));
            }
            Err(Mismatch::Operands) => {}
            Err(other) => mismatch = other,
        }
    }
    Err(TextError::new(
        start,
        match mismatch {
            Mismatch::Operands => format!("'{shown}' does not take these operands"),
            Mismatch::AmbiguousSize => format!("'{shown}' needs a suffix to give its operand size"),
            Mismatch::Address => "the address does not fit in 32 bits; 'movabs' can reach it".into(),
        },
    ))
}

/// For a name such as `cmpltsd`, the plain name and the immediate that it stands for.
pub(super) fn predicate_in_name(name: &[u8]) -> Option<([u8; 5], i64)> {
    let [b'c', b'm', b'p', predicate @ .., form @ (b's' | b'p'), precision] = name else { return None };
    let number = PREDICATES.iter().position(|known| *known == predicate)?;
    Some(([b'c', b'm', b'p', *form, *precision], number as i64))
}

/// Reads the prefixes on an instruction's own line, and then its name and where that starts.
fn prefixes<'text>(statement: &mut Statement<'text>) -> Parsed<(Prefix, usize, &'text [u8])> {
    let mut prefix = Prefix::None;
    loop {
        let (start, name) = (statement.offset(), statement.word());
        if name.is_empty() {
            return Err(statement.unexpected("an instruction"));
        }
        let row = mnemonics_named(name)
            .map(|(mnemonic, _)| &rows_of(mnemonic)[0])
            .find(|row| row.has(flag::PREFIX));
        let Some(row) = row.filter(|_| !statement.is_at_end()) else { return Ok((prefix, start, name)) };
        match Prefix::from_byte(row.opcode as u8) {
            Some(folded) if prefix == Prefix::None => prefix = folded,
            _ => statement.stream.bytes(&[row.opcode as u8]),
        }
    }
}

/// The size that `suffix` gives a mnemonic, if it takes that suffix.
fn suffix_size(mnemonic: Mnemonic, suffix: &[u8]) -> Option<Size> {
    // These have one size only, and no need to say it.
    let idle_suffix: &[u8] = match mnemonic {
        Mnemonic::Setcc => b"b",
        Mnemonic::Fldcw | Mnemonic::Fnstcw | Mnemonic::Fstcw | Mnemonic::Fnstsw | Mnemonic::Fstsw => b"w",
        _ => b"",
    };
    if suffix.is_empty() || suffix.eq_ignore_ascii_case(idle_suffix) {
        return Some(Size::None);
    }
    Size::ALL.into_iter().find(|&size| {
        rows_at(mnemonic, size).first().is_some_and(|row| {
            let is_alias =
                row.has(flag::X87_INTEGER) && size == Size::Qword && suffix.eq_ignore_ascii_case(b"q");
            is_alias || suffix.eq_ignore_ascii_case(suffixes(row)[size as usize].as_bytes())
        })
    })
}

/// Gives an instruction its operands, destination first and in the forms that the table knows.
fn arrange(instruction: &mut Instruction, written: &Written) -> Result<(), Mismatch> {
    let rows = rows_of(instruction.mnemonic);
    if rows[0].has(flag::STRING) {
        return absorb_string_operands(instruction, &written.operands);
    }
    let takes = |classes: u32| rows.iter().any(|row| (row.classes[0] | row.classes[1]) & classes != 0);
    for (slot, index) in written_order(instruction.mnemonic, written.operands.len()).enumerate() {
        instruction.operands[slot] = match written.operands[index] {
            Operand::Target(address) if written.has_star || !takes(class::TARGET) => {
                let displacement = i32::try_from(address.addend).map_err(|_| Mismatch::Address)?;
                Memory { displacement, ..at(address) }.into()
            }
            // The port of `in` and `out` may be written as if it were an address.
            Operand::Memory(Memory { base: Some(DX), .. }) if takes(class::DX) => DX.into(),
            Operand::Memory(Memory { base: Some(DX), .. }) => return Err(Mismatch::Operands),
            operand => operand,
        };
    }
    Ok(())
}

/// A string instruction's operands say nothing but its size, so long as they are the ones it implies.
fn absorb_string_operands(instruction: &mut Instruction, operands: &[Operand]) -> Result<(), Mismatch> {
    let usual = |base, segment| {
        [Memory::based(base, 0), Memory::based(base, 0).in_segment(Register::new(Bank::Segment, segment))]
    };
    for operand in operands {
        match operand {
            Operand::Memory(memory)
                if [usual(Register::RSI, 3), usual(Register::RDI, 0)].as_flattened().contains(memory) => {}
            Operand::Memory(Memory { base: Some(DX), .. }) | Operand::Register(DX) => {}
            Operand::Register(register)
                if let Some((0, size)) = register.as_general()
                    && register.number() == 0
                    && [Size::None, size].contains(&instruction.size) =>
            {
                instruction.size = size;
            }
            _ => return Err(Mismatch::Operands),
        }
    }
    Ok(())
}

fn choose_row(instruction: &mut Instruction) -> Result<&'static Row, Mismatch> {
    let choose = |instruction: &Instruction| match instruction.size {
        Size::None => infer(instruction),
        size => find_at(instruction, size).ok_or(Mismatch::Operands),
    };
    let row = choose(instruction)?;
    if !row.has(flag::MISNAMED) {
        return Ok(row);
    }
    instruction.mnemonic = instruction.mnemonic.reversed();
    choose(instruction)
}

fn write(
    statement: &mut Statement,
    instruction: &Instruction,
    row: &Row,
    written: &Written,
) -> Result<(), &'static str> {
    let has_memory = instruction.operands.iter().any(|operand| matches!(operand, Operand::Memory(_)));
    if written.has_star && !row.has(flag::INDIRECT) {
        Err("only an indirect jump or call takes a '*'")
    } else if instruction.prefix == Prefix::Lock && !has_memory {
        Err("'lock' needs an instruction that changes memory")
    } else if written.has_unsigned_displacement && (row.mnemonic != Mnemonic::Lea || row.size == Size::Qword)
    {
        Err(WIDE_DISPLACEMENT)
    } else {
        encode(statement.stream, instruction, row)
            .map_err(|_| "%ah, %bh, %ch and %dh cannot be used in an instruction that needs a REX prefix")
    }
}

const WIDE_DISPLACEMENT: &str = "the displacement does not fit in 32 signed bits";

fn operands(statement: &mut Statement, written: &mut Written) -> Parsed {
    let mut has_more = !statement.is_at_end();
    while has_more {
        let start = statement.offset();
        let operand = operand(statement, written)?;
        written.operands.push(operand).map_err(|_| TextError::new(start, "too many operands"))?;
        has_more = statement.eat(b',');
    }
    statement.expect_end()
}

fn operand(statement: &mut Statement, written: &mut Written) -> Parsed<Operand> {
    if statement.eat(b'$') {
        return statement.expression().map(Operand::Immediate);
    }
    written.has_star |= statement.eat(b'*');
    let start = statement.offset();
    let segment = match register(statement)? {
        Some(register) if register.is_in(Bank::Segment) && statement.eat(b':') => Some(register),
        Some(register) => return Ok(register.into()),
        None => None,
    };
    let starts_with_registers = matches!(statement.remaining(), [b'(', rest @ ..]
        if matches!(rest.trim_ascii_start(), [b'%' | b',', ..]));
    let offset = if starts_with_registers { Value::default() } else { statement.expression()? };
    let mut memory = Memory { segment, ..at(offset) };
    if statement.eat(b'(') {
        address_registers(statement, &mut memory)?;
    } else if segment.is_none() {
        return Ok(Operand::Target(offset));
    }
    if i32::try_from(offset.addend).is_err() {
        u32::try_from(offset.addend).map_err(|_| TextError::new(start, WIDE_DISPLACEMENT))?;
        written.has_unsigned_displacement |= !memory.has_32_bit_address();
    }
    Ok(memory.into())
}

/// The memory at `address`, of which only the low 32 bits are kept.
fn at(address: Value) -> Memory {
    Memory {
        symbol: address.symbol.expand(),
        modifier: address.modifier,
        ..Memory::absolute(address.addend as i32)
    }
}

/// Reads `base, index, scale)`.
fn address_registers(statement: &mut Statement, memory: &mut Memory) -> Parsed {
    let start = statement.offset();
    memory.base = register(statement)?;
    if statement.eat(b',') {
        memory.index = register(statement)?;
        if statement.eat(b',') || memory.index.is_none() {
            let start = statement.offset();
            let scale = u8::try_from(statement.number()?).ok().filter(|scale| matches!(scale, 1 | 2 | 4 | 8));
            memory.scale = scale.ok_or_else(|| TextError::new(start, "the scale must be 1, 2, 4 or 8"))?;
        }
    }
    statement.expect(b')')?;
    let is_wide_enough = |register: Register| matches!(register.bank(), Bank::Dword | Bank::Qword);
    let is_valid = match (memory.base, memory.index) {
        (Some(DX), None) => *memory == Memory::based(DX, 0),
        (base, None) => base.is_none_or(|base| base == Register::RIP || is_wide_enough(base)),
        (base, Some(index)) => {
            is_wide_enough(index)
                && index.number() != ESCAPE
                && base.is_none_or(|base| base.bank() == index.bank())
        }
    };
    if is_valid { Ok(()) } else { Err(TextError::new(start, "these registers cannot form an address")) }
}

/// Reads a register, if one is next.
fn register(statement: &mut Statement) -> Parsed<Option<Register>> {
    let start = statement.offset();
    if !statement.eat(b'%') {
        return Ok(None);
    }
    let name = statement.word();
    let unknown = || {
        TextError::new(start, format!("unknown or unsupported register '%{}'", String::from_utf8_lossy(name)))
    };
    let register = Register::named(name).ok_or_else(unknown)?;
    if !register.is_in(Bank::X87) || !statement.eat(b'(') {
        return Ok(Some(register));
    }
    let number = u8::try_from(statement.number()?).ok().filter(|number| *number < 8);
    let number = number.ok_or_else(|| TextError::new(start, "the x87 registers are %st(0) to %st(7)"))?;
    statement.expect(b')')?;
    Ok(Some(Register::x87(number)))
}
