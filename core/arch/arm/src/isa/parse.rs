//! Unified syntax into an [`Instruction`].
//!
//! A mnemonic runs into its suffixes, and a bare word may be a symbol, a special register or a number. The
//! table settles both: the longest name that it has wins, and its rows say what may stand in each place.

use alloc::format;
use alloc::string::String;

use embcc_asm::{Statement, TextError};
use embcc_base::{FloatFormat, TargetFloat};

use super::emit::{features, try_to_emit};
use super::field::expand_float;
use super::instruction::MOST_OPERANDS;
use super::machine::State;
use super::slot::Kind;
use super::table::{TABLE, name};
use super::{
    Condition, DataType, Features, Flags, Indexing, Instruction, Mnemonic, Operand, Register, Shift, Width,
    size,
};

type Parsed<T> = Result<T, TextError>;

#[rustfmt::skip]
const OTHER_NAMES: &[(&str, Mnemonic)] = &[
    ("ldmia", Mnemonic::Ldm), ("ldmfd", Mnemonic::Ldm), ("ldmea", Mnemonic::Ldmdb), ("stmia", Mnemonic::Stm),
    ("stmea", Mnemonic::Stm), ("stmfd", Mnemonic::Stmdb), ("vldmia", Mnemonic::Vldm), ("vstmia", Mnemonic::Vstm),
    ("swi", Mnemonic::Svc), ("cpy", Mnemonic::Mov), ("asl", Mnemonic::Lsl), ("flds", Mnemonic::Vldr),
    ("fsts", Mnemonic::Vstr), ("fmrx", Mnemonic::Vmrs), ("fmxr", Mnemonic::Vmsr),
    ("ldsb", Mnemonic::Ldrsb), ("ldsh", Mnemonic::Ldrsh), ("fldd", Mnemonic::Vldr), ("fstd", Mnemonic::Vstr),
    ("fmsr", Mnemonic::Vmov), ("fmrs", Mnemonic::Vmov), ("fmdrr", Mnemonic::Vmov), ("fmrrd", Mnemonic::Vmov),
    ("fldmias", Mnemonic::Vldm), ("fldmiad", Mnemonic::Vldm), ("fstmias", Mnemonic::Vstm), ("fstmiad", Mnemonic::Vstm),
    ("fldmdbs", Mnemonic::Vldmdb), ("fldmdbd", Mnemonic::Vldmdb), ("fstmdbs", Mnemonic::Vstmdb), ("fstmdbd", Mnemonic::Vstmdb),
];

pub(super) fn instruction(statement: &mut Statement) -> Parsed<()> {
    let start = statement.offset();
    let word = statement.word();
    if statement.remaining().get(..4).is_some_and(|next| next.eq_ignore_ascii_case(b".req")) {
        statement.word();
        let register = register(statement)?;
        statement.stream.machine_state::<State>().register_names.insert(word.to_ascii_lowercase(), register);
        return Ok(());
    }
    let written = in_unified_syntax(statement, &word.to_ascii_lowercase(), start);
    // A faulty instruction still takes its place in an IT block.
    let written = written.inspect_err(|_| _ = statement.stream.machine_state::<State>().advance_block())?;
    try_to_emit(statement.stream, written).map_err(|message| TextError::new(start, message))
}

/// The instruction that starts with `word`, as unified syntax would have it.
fn in_unified_syntax(statement: &mut Statement, word: &[u8], start: usize) -> Parsed<Instruction> {
    let mut instruction = match word.strip_prefix(b"it").filter(|rest| rest.len() < 4) {
        Some(pattern) if pattern.iter().all(|letter| b"te".contains(letter)) => block(statement, pattern)?,
        _ => {
            let unknown = || format!("unknown instruction '{}'", String::from_utf8_lossy(word));
            let mut instruction =
                mnemonic_and_suffixes(word).ok_or_else(|| TextError::new(start, unknown()))?;
            operands(statement, &mut instruction)?;
            instruction
        }
    };
    statement.expect_end()?;
    let features = features(statement.stream);
    let by_default = features.contains(Features::THUMB2) && !statement.is_in_file();
    if !statement.stream.machine_state::<State>().is_unified.unwrap_or(by_default) && word != b"cpy" {
        instruction =
            from_divided(instruction, features).map_err(|message| TextError::new(start, message))?;
    }
    Ok(instruction)
}

/// In divided syntax a 16-bit instruction sets the flags without saying so, and `mov` adds zero to do it.
fn from_divided(written: Instruction, features: Features) -> Result<Instruction, &'static str> {
    if written.flags == Flags::Set && features.contains(Features::THUMB2) {
        return Err("the suffix 's' belongs to unified syntax; write '.syntax unified' first");
    }
    let mut setting = Instruction { width: Width::Narrow, ..written.with_flags(Flags::Set) };
    if let (Mnemonic::Mov, Flags::Keep, [_, Operand::Register(_), third @ Operand::None, ..]) =
        (written.mnemonic, written.flags, &mut setting.operands)
    {
        (setting.mnemonic, *third) = (Mnemonic::Add, 0.into());
    }
    Ok(if written.width != Width::Wide && size(&setting, features).is_some() { setting } else { written })
}

fn mnemonic_named(letters: &[u8]) -> Option<Mnemonic> {
    let wanted = name(letters);
    let other = || OTHER_NAMES.iter().find(|entry| entry.0.as_bytes() == letters).map(|entry| entry.1);
    TABLE.iter().find(|entry| entry.1 == wanted).map(|entry| entry.0).or_else(other)
}

fn mnemonic_and_suffixes(word: &[u8]) -> Option<Instruction> {
    let mut parts = word.split(|byte| *byte == b'.');
    let whole = parts.next()?;
    let (stem, ending) = whole.split_at(whole.len().saturating_sub(2));
    let readings =
        [Some((whole, Condition::Always)), Condition::named(ending).map(|condition| (stem, condition))];
    let mut instruction = readings.into_iter().flatten().find_map(|(letters, condition)| {
        let plain = mnemonic_named(letters).map(|mnemonic| Instruction::new(mnemonic, []));
        let setting = || {
            let mnemonic = mnemonic_named(letters.strip_suffix(b"s")?)?;
            let can_set =
                mnemonic.rows().iter().any(|row| row.sets_flags_outside_block || row.flags_mask != 0);
            can_set.then(|| Instruction::new(mnemonic, []).with_flags(Flags::Set))
        };
        Some(plain.or_else(setting)?.when(condition))
    })?;
    let mut types = instruction.types.iter_mut();
    for part in parts {
        match part {
            b"n" => instruction.width = Width::Narrow,
            b"w" => instruction.width = Width::Wide,
            _ if whole[0] != b'v' => return None,
            b"32" | b"64" | b"i32" | b"i64" => {}
            _ => *types.next()? = DataType::ALL[1..].iter().find(|each| &each.1.as_bytes()[1..] == part)?.0,
        }
    }
    match instruction.types {
        // The manual names the type of a rounding twice.
        [result, source] if result == source && whole.starts_with(b"vrint") => {
            instruction.types[1] = DataType::None;
        }
        // Moves of 16 bits are other instructions, which these processors lack.
        [DataType::F16 | DataType::S16 | DataType::U16, DataType::None] => return None,
        _ => {}
    }
    Some(instruction)
}

/// The rest of `it`, which `pattern` followed.
fn block(statement: &mut Statement, pattern: &[u8]) -> Parsed<Instruction> {
    let missing = statement.unexpected("a condition");
    let first = Condition::named(&statement.word().to_ascii_lowercase()).ok_or(missing)? as u8;
    let state =
        pattern.iter().fold(first, |state, letter| state << 1 | (first & 1) ^ u8::from(*letter == b'e'));
    Ok(Instruction::new(Mnemonic::It, [Operand::Block((state << 1 | 1) << (3 - pattern.len()))]))
}

fn operands(statement: &mut Statement, instruction: &mut Instruction) -> Parsed<()> {
    let mut index = 0;
    statement.list(|statement| {
        if index == MOST_OPERANDS {
            return Err(TextError::new(statement.offset(), "too many operands"));
        }
        instruction.operands[index] = operand(statement, instruction, index)?;
        index += 1;
        Ok(())
    })
}

fn operand(statement: &mut Statement, instruction: &mut Instruction, index: usize) -> Parsed<Operand> {
    let start = statement.offset();
    let rows = instruction.mnemonic.rows();
    let kinds = || rows.iter().filter_map(|row| Some(row.slots.get(index)?.kind));
    // `ldrd` may leave out its second register, which moves its target up.
    let takes_target = rows
        .iter()
        .flat_map(|row| row.slots.iter().skip(index))
        .any(|slot| matches!(slot.kind, Kind::Target(_)));
    let is_only_target = kinds().next().is_some() && kinds().all(|kind| matches!(kind, Kind::Target(_)));
    if statement.eat(b'[') {
        return memory(statement);
    }
    if statement.eat(b'{') {
        return list(statement, start);
    }
    if index == 1 && matches!(instruction.mnemonic, Mnemonic::Ldr | Mnemonic::Vldr) && statement.eat(b'=') {
        // An operand of an `asm` statement comes with its `#`.
        statement.eat(b'#');
        instruction.value = statement.expression()?;
        return Ok(Operand::Literal);
    }
    // A function may be called `r0` or `fp`.
    if !is_only_target && let Some(register) = optional_register(statement) {
        return match register {
            Register::Double(number) if statement.eat(b'[') => {
                let half = bounded(statement, 0..=1)? as u8;
                statement.expect(b']').map(|()| Register::Single(number * 2 + half).into())
            }
            _ if statement.eat(b'!') => Ok(Operand::Writeback(register)),
            _ => Ok(register.into()),
        };
    }
    // Without an Arm state to change to, a label can only be called.
    if instruction.mnemonic == Mnemonic::Blx {
        instruction.mnemonic = Mnemonic::Bl;
        return operand(statement, instruction, index);
    }
    if index > 1
        && !takes_target
        && let Some(shift) = optional_shift(statement)
    {
        // `mov r0, r1, lsl r2` is an older way to write `lsl r0, r1, r2`.
        if instruction.mnemonic == Mnemonic::Mov
            && let Some(amount) = optional_register(statement)
        {
            instruction.mnemonic = Shift::ALL[shift as usize].1;
            return Ok(amount.into());
        }
        return Ok(Operand::Shift(
            shift,
            if shift == Shift::Rrx { 0 } else { bounded(statement, 0..=32)? as u8 },
        ));
    }
    if let Some(vocabulary) =
        kinds().find_map(|kind| if let Kind::Word(words) = kind { Some(words) } else { None })
        && statement.remaining().first().is_some_and(u8::is_ascii_alphabetic)
    {
        let word = statement.word();
        let unknown =
            || format!("'{}' cannot take '{}'", instruction.mnemonic.name(), String::from_utf8_lossy(word));
        let number = vocabulary.number(&word.to_ascii_lowercase());
        return number
            .map(|number| Operand::Word(vocabulary, number))
            .ok_or_else(|| TextError::new(start, unknown()));
    }
    let has_sign = statement.eat(b'#') || !takes_target && statement.eat(b'$');
    if kinds().any(|kind| matches!(kind, Kind::FloatNumber | Kind::FloatZero)) {
        return float(statement, instruction.mnemonic);
    }
    let (half, is_number) = (optional_half(statement)?, has_sign || !takes_target);
    let value = if is_number { statement.immediate()? } else { statement.expression()? };
    Ok(match (half, value.as_number()) {
        (Some(Operand::Lower16), Some(number)) => Operand::Immediate(number as i32 & 0xffff),
        (Some(_), Some(number)) => Operand::Immediate((number >> 16) as i32 & 0xffff),
        (None, Some(number)) if is_number => Operand::Immediate(word_sized(number, start)?),
        _ => {
            instruction.value = value;
            half.unwrap_or(if takes_target { Operand::Target } else { Operand::Pending })
        }
    })
}

fn word_sized(number: i64, start: usize) -> Parsed<i32> {
    let fits = number.unsigned_abs() <= u64::from(u32::MAX);
    fits.then_some(number as i32).ok_or_else(|| TextError::new(start, "this number does not fit in 32 bits"))
}

/// Reads a number that is known, with or without its `#`.
fn number(statement: &mut Statement) -> Parsed<i32> {
    let start = statement.offset();
    _ = statement.eat(b'#') || statement.eat(b'$');
    word_sized(statement.immediate_number()?, start)
}

fn bounded(statement: &mut Statement, range: core::ops::RangeInclusive<i32>) -> Parsed<i32> {
    let start = statement.offset();
    let outside =
        || TextError::new(start, format!("expected a number from {} to {}", range.start(), range.end()));
    Some(number(statement)?).filter(|number| range.contains(number)).ok_or_else(outside)
}

fn float(statement: &mut Statement, mnemonic: Mnemonic) -> Parsed<Operand> {
    let start = statement.offset();
    let text = str::from_utf8(statement.rest()).unwrap_or_default();
    let bits = match text.strip_prefix("0x").map(|digits| u8::from_str_radix(digits, 16)) {
        Some(field) if mnemonic == Mnemonic::Vmov => field.ok().map(|field| expand_float(field.into())),
        _ => TargetFloat::parse(FloatFormat::Binary32, text).map(|number| number.bits as u32),
    };
    bits.map(Operand::Float)
        .ok_or_else(|| TextError::new(start, "expected a register or a floating-point number"))
}

fn optional_half(statement: &mut Statement) -> Parsed<Option<Operand>> {
    if !statement.eat(b':') {
        return Ok(None);
    }
    let unknown = statement.unexpected("'lower16' or 'upper16'");
    let half = match &statement.word().to_ascii_lowercase()[..] {
        b"lower16" => Operand::Lower16,
        b"upper16" => Operand::Upper16,
        _ => return Err(unknown),
    };
    statement.expect(b':').map(|()| Some(half))
}

/// Reads a word if `meaning` finds one in it.
fn optional_word<T>(
    statement: &mut Statement,
    meaning: impl FnOnce(&mut Statement, &[u8]) -> Option<T>,
) -> Option<T> {
    let start = statement.offset();
    let word = statement.word().to_ascii_lowercase();
    let found = meaning(statement, &word);
    if found.is_none() {
        statement.rewind(start);
    }
    found
}

fn optional_shift(statement: &mut Statement) -> Option<Shift> {
    optional_word(statement, |_, word| {
        let mnemonic = mnemonic_named(word).filter(|_| word.len() == 3)?;
        Shift::ALL.iter().find(|entry| entry.1 == mnemonic).map(|entry| entry.0)
    })
}

fn optional_register(statement: &mut Statement) -> Option<Register> {
    optional_word(statement, |statement, word| {
        Register::named(word)
            .or_else(|| statement.stream.machine_state::<State>().register_names.get(word).copied())
    })
}

fn register(statement: &mut Statement) -> Parsed<Register> {
    optional_register(statement).ok_or_else(|| statement.unexpected("a register"))
}

fn general(register: Register, start: usize) -> Parsed<u8> {
    match register {
        Register::General(number) => Ok(number),
        _ => Err(TextError::new(start, "expected a general register")),
    }
}

/// What follows `[`.
fn memory(statement: &mut Statement) -> Parsed<Operand> {
    let start = statement.offset();
    let base = general(register(statement)?, start)?;
    if statement.eat(b']') {
        return Ok(match statement.eat(b',') {
            true => Operand::Memory(base, number(statement)?, Indexing::After),
            false => Operand::Memory(
                base,
                0,
                if statement.eat(b'!') { Indexing::Before } else { Indexing::Offset },
            ),
        });
    }
    statement.expect(b',')?;
    statement.eat(b'+');
    let start = statement.offset();
    let Some(index) = optional_register(statement) else {
        let offset = number(statement)?;
        statement.expect(b']')?;
        return Ok(Operand::Memory(
            base,
            offset,
            if statement.eat(b'!') { Indexing::Before } else { Indexing::Offset },
        ));
    };
    let mut amount = 0;
    if statement.eat(b',') {
        let other = statement.unexpected("'lsl'");
        optional_shift(statement).filter(|shift| *shift == Shift::Lsl).ok_or(other)?;
        amount = bounded(statement, 0..=3)? as u8;
    }
    statement.expect(b']')?;
    Ok(Operand::Indexed(base, general(index, start)?, amount))
}

/// What follows `{`.
fn list(statement: &mut Statement, start: usize) -> Parsed<Operand> {
    let (mut members, mut kind) = (0u32, None);
    statement.list(|statement| {
        let start = statement.offset();
        let first = register(statement)?;
        let last = if statement.eat(b'-') { register(statement)? } else { first };
        let kind = *kind.get_or_insert(first.with_number(0));
        if [first, last].map(|end| end.with_number(0)) != [kind; 2] || last.number() < first.number() {
            return Err(TextError::new(start, "expected a rising range of registers of one kind"));
        }
        members |= u32::MAX >> (31 - last.number()) & u32::MAX << first.number();
        Ok(())
    })?;
    statement.expect(b'}')?;
    let (first, count) = (members.trailing_zeros(), members.count_ones());
    match kind {
        Some(Register::General(_)) | None => Ok(Operand::List(members as u16)),
        Some(kind) if (members >> first).trailing_ones() == count => {
            Ok(Operand::Range(kind.with_number(first as u8), count as u8))
        }
        Some(_) => Err(TextError::new(start, "floating-point registers in a list must be consecutive")),
    }
}
