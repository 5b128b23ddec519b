//! Reads an instruction from assembly text.
//!
//! Operands are read without regard to the rows, which then decide whether they fit. The mnemonic only says which
//! words have a meaning, and where a label stands: there, even `x0` names a symbol.

use alloc::format;
use alloc::string::String;

use embcc_asm::{Statement, TextError, Value};
use embcc_base::{FloatFormat, TargetFloat};
use embcc_targets::aarch64::{EXTENSIONS, Features};

use super::directives::State;
use super::encode::encode;
use super::names::Family;
use super::slot::Slot;
use super::table::TABLE;
use super::{
    Condition, Indexing, Instruction, Mnemonic, Operand, Register, Shift, View, emit, modifier, suffix,
};

pub(super) type Parsed<T = ()> = Result<T, TextError>;

pub(super) fn lower_case(word: &[u8]) -> String {
    String::from_utf8_lossy(word).to_ascii_lowercase()
}

fn exactly(name: &str) -> Option<Mnemonic> {
    let known = TABLE.iter().find(|entry| entry.1.eq_ignore_ascii_case(name));
    known.map(|entry| entry.0).filter(|mnemonic| *mnemonic != Mnemonic::Bcond)
}

/// A mnemonic and its suffix.
fn mnemonic_named(name: &str) -> Option<(Mnemonic, u8)> {
    let branch = || {
        let condition = name.strip_prefix("b.").or(name.strip_prefix('b')).and_then(Condition::named)?;
        Some((Mnemonic::Bcond, condition.0))
    };
    let atomic = |code: u8| {
        let stem = name.strip_suffix(suffix::SIZES[usize::from(code >> 2)])?;
        let mnemonic = exactly(stem.strip_suffix(suffix::ORDERS[usize::from(code & 3)])?)?;
        mnemonic.slots().any(|slot| matches!(slot, Slot::AtomicSuffix(..))).then_some((mnemonic, code))
    };
    exactly(name).map(|mnemonic| (mnemonic, 0)).or_else(branch).or_else(|| (1..12).find_map(atomic))
}

pub(super) fn instruction(statement: &mut Statement) -> Parsed {
    let (start, name) = (statement.offset(), lower_case(statement.word()));
    if statement.remaining().get(..4).is_some_and(|next| next.eq_ignore_ascii_case(b".req")) {
        statement.word();
        let register = register(statement).ok_or_else(|| statement.unexpected("a register"))?;
        statement.stream.machine_state::<State>().register_names.insert(name, register);
        return statement.expect_end();
    }
    let unknown = || TextError::new(start, format!("unknown or unsupported instruction '{name}'"));
    let (mnemonic, suffix) = mnemonic_named(&name).ok_or_else(unknown)?;
    let first_operand = statement.offset();
    let mut parser = Parser { instruction: Instruction::new(mnemonic, []).with_suffix(suffix), count: 0 };
    statement.list(|statement| parser.operand(statement))?;
    statement.expect_end()?;
    let unsuited = || TextError::new(first_operand, format!("'{name}' cannot take these operands"));
    let needs = encode(&parser.instruction).ok_or_else(unsuited)?.needs;
    let lacking = needs - Features::from_bits_retain(statement.stream.features);
    if let Some((extension, ..)) = EXTENSIONS.iter().find(|extension| lacking.contains(extension.1)) {
        return Err(TextError::new(
            start,
            format!("the instruction '{name}' needs the extension +{extension}"),
        ));
    }
    statement.stream.align_after_data();
    emit(statement.stream, &parser.instruction);
    Ok(())
}

/// Reads a register, with its arrangement or the size of its lanes, if one is next.
fn register(statement: &mut Statement) -> Option<Register> {
    let (start, word) = (statement.offset(), lower_case(statement.word()));
    let (name, arrangement) =
        word.split_once('.').map_or((&word[..], None), |(name, rest)| (name, Some(rest)));
    let named = Register::named(name)
        .or_else(|| statement.stream.machine_state::<State>().register_names.get(name).copied());
    let register = named.and_then(|register| match arrangement {
        Some(spelling) if register.view == View::Q => {
            View::named(spelling).filter(|view| !view.is_general()).map(|view| view.of(register.number))
        }
        Some(_) => None,
        None => Some(register),
    });
    if register.is_none() {
        statement.rewind(start);
    }
    register
}

/// Reads `[index]`, if it is next.
fn lane_index(statement: &mut Statement) -> Parsed<Option<u8>> {
    if !statement.eat(b'[') {
        return Ok(None);
    }
    let index = statement.small_number()?;
    statement.expect(b']').map(|()| Some(index))
}

/// Reads what follows `{`: neighbouring vectors, written in full or as a range.
fn list(statement: &mut Statement) -> Parsed<Operand> {
    let next =
        |statement: &mut Statement| register(statement).ok_or_else(|| statement.unexpected("a vector"));
    let (start, first, mut count) = (statement.offset(), next(statement)?, 1);
    while let Some(separator) = [b',', b'-'].into_iter().find(|separator| statement.eat(*separator)) {
        let other = next(statement)?;
        let distance = other.number.wrapping_sub(first.number) % 32;
        if other.view != first.view || distance < count || separator == b',' && distance > count {
            return Err(TextError::new(start, "the vectors of a list must be alike and follow each other"));
        }
        count = distance + 1;
    }
    statement.expect(b'}')?;
    match lane_index(statement)? {
        Some(index) if count == 1 => Ok(Operand::ListedLane(first, index)),
        Some(_) => Err(TextError::new(start, "a lane of several vectors is not supported")),
        None => Ok(Operand::List(first, count)),
    }
}

struct Parser {
    instruction: Instruction,
    count: usize,
}

impl Parser {
    fn push(&mut self, statement: &Statement, operand: Operand) -> Parsed {
        let place = self.instruction.operands.get_mut(self.count);
        *place.ok_or_else(|| TextError::new(statement.offset(), "too many operands"))? = operand;
        self.count += 1;
        Ok(())
    }

    fn operand(&mut self, statement: &mut Statement) -> Parsed {
        if statement.eat(b'[') {
            return self.address(statement);
        }
        let mnemonic = self.instruction.mnemonic;
        let is_label =
            mnemonic.rows().iter().any(|row| matches!(row.slots.get(self.count), Some(Slot::Target(_))));
        let operand = if is_label && mnemonic == Mnemonic::Ldr && statement.eat(b'=') {
            self.literal(statement)?
        } else if is_label {
            self.value(statement, Statement::expression)?
        } else if statement.eat(b'{') {
            list(statement)?
        } else {
            self.simple(statement)?
        };
        self.push(statement, operand)
    }

    /// Reads what follows `[`. The offset of `[base], offset` is left for the next operand.
    fn address(&mut self, statement: &mut Statement) -> Parsed {
        let (start, place) = (statement.offset(), self.count);
        let base = register(statement).filter(|base| base.view == View::X);
        let base = base.ok_or_else(|| TextError::new(start, "expected a 64-bit base register"))?.number;
        self.push(statement, Operand::None)?;
        while statement.eat(b',') {
            let operand = self.simple(statement)?;
            self.push(statement, operand)?;
        }
        statement.expect(b']')?;
        let indexing = match () {
            () if statement.eat(b'!') => Indexing::Before,
            () if statement.is_at_end() => Indexing::Offset,
            () if self.count == place + 1 => Indexing::After,
            () => return statement.expect_end(),
        };
        self.instruction.operands[place] = Operand::Base(base, indexing);
        Ok(())
    }

    /// A register, a lane, a shift, a word or a number.
    fn simple(&mut self, statement: &mut Statement) -> Parsed<Operand> {
        let start = statement.offset();
        let word = lower_case(statement.word());
        let mut families = self.instruction.mnemonic.slots().filter_map(|slot| match *slot {
            Slot::Named(family, ..) | Slot::Operation(family) => Some(family),
            Slot::Opposite => Some(Family::Condition),
            Slot::System => Some(Family::System),
            _ => None,
        });
        if let Some(name) = families.find_map(|family| Some(Operand::Name(family, family.code(&word)?))) {
            return Ok(name);
        } else if let Some(&(shift, _)) = Shift::ALL.iter().find(|shift| shift.1 == word) {
            let has_amount = statement.eat(b'#') || !matches!(statement.remaining(), [] | [b',' | b']', ..]);
            return Ok(Operand::Shift(shift, has_amount.then(|| statement.small_number()).transpose()?));
        }
        statement.rewind(start);
        if let Some(register) = register(statement) {
            let lane = if register.view.is_general() { None } else { lane_index(statement)? };
            return Ok(lane.map_or(register.into(), |index| Operand::Lane(register, index)));
        }
        let is_name = word.starts_with(|first: char| first.is_ascii_alphabetic());
        match self.instruction.mnemonic {
            Mnemonic::Mrs | Mnemonic::Msr
                if is_name && self.count == usize::from(self.instruction.mnemonic == Mnemonic::Mrs) =>
            {
                Err(TextError::new(
                    start,
                    format!("unknown system register '{word}'; write it as s3_0_c1_c0_0"),
                ))
            }
            Mnemonic::Fmov | Mnemonic::Fcmp | Mnemonic::Fcmpe => self.float(statement),
            _ => self.value(statement, Statement::immediate),
        }
    }

    fn float(&mut self, statement: &mut Statement) -> Parsed<Operand> {
        statement.eat(b'#');
        let (start, is_negative) = (statement.offset(), statement.eat(b'-'));
        let digits = statement.take_while(|byte| byte.is_ascii_alphanumeric() || b".+-".contains(&byte));
        let number = TargetFloat::parse(FloatFormat::Binary64, &lower_case(digits));
        let bits = number
            .ok_or_else(|| TextError::new(start, "expected a register or a floating-point number"))?
            .bits;
        self.instruction.value = Value::number(bits as i64 | i64::from(is_negative) << 63);
        Ok(Operand::Float)
    }

    fn value<'text>(
        &mut self,
        statement: &mut Statement<'text>,
        read: fn(&mut Statement<'text>) -> Parsed<Value>,
    ) -> Parsed<Operand> {
        statement.eat(b'#');
        let start = statement.offset();
        let mut prefix = None;
        if statement.eat(b':') {
            let name = lower_case(statement.word());
            let unknown = || TextError::new(start, format!("unsupported operator ':{name}:'"));
            prefix = Some(modifier::with_prefix(&name).ok_or_else(unknown)?);
            statement.expect(b':')?;
        }
        let value = if prefix.is_some() { statement.expression()? } else { read(statement)? };
        if let Some(Ok(small)) = value.as_number().filter(|_| prefix.is_none()).map(i32::try_from) {
            return Ok(Operand::Number(small));
        } else if self.instruction.operands.contains(&Operand::Value) {
            return Err(TextError::new(start, "expected a small number that is known here"));
        }
        self.instruction.value = value.with_modifier(prefix.unwrap_or(value.modifier));
        Ok(Operand::Value)
    }

    /// Reads what follows `=`, and puts it in the literal pool.
    fn literal(&mut self, statement: &mut Statement) -> Parsed<Operand> {
        let (start, value) = (statement.offset(), statement.expression()?);
        let size = match self.instruction.operands[0] {
            Operand::Register(Register { view: View::W | View::S, .. }) => 4,
            Operand::Register(Register { view: View::X | View::D, .. }) => 8,
            _ => return Err(TextError::new(start, "only a register of 32 or 64 bits can load a literal")),
        };
        self.instruction.value = statement.stream.pooled(value, size).into();
        Ok(Operand::Value)
    }
}
