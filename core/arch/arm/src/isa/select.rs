//! One instruction can be written in several ways and encoded in several more.
//!
//! Selection first rewrites it into the one spelling that the table has, then takes the first row that fits
//! the operands and the processor. If none does, the opposite operation may take the opposite constant.

use alloc::format;
use alloc::string::String;

use super::field::Fixup;
use super::row::Encoding;
use super::slot::Kind;
use super::{Condition, Features, Flags, Indexing, Instruction, Mnemonic, Operand, Register, Shift, Width};

/// What decides an encoding, apart from the instruction.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    pub features: Features,
    pub is_in_block: bool,
}

/// How many bytes an instruction takes, if the processor has it. One with a target may grow to reach it, and
/// a conditional one other than `b` is taken to stand in an IT block.
pub fn size(instruction: &Instruction, features: Features) -> Option<u8> {
    let is_in_block = instruction.condition != Condition::Always && instruction.mnemonic != Mnemonic::B;
    let mut instruction = *instruction;
    if instruction.operands[1] == Operand::Literal {
        instruction.operands[1] = Operand::Target;
    }
    select(&mut instruction, Setting { features, is_in_block }).map(|encoding| encoding.row.size)
}

/// Finds an instruction's encoding, and rewrites it to say exactly what that encoding does.
pub(super) fn select(instruction: &mut Instruction, setting: Setting) -> Option<Encoding> {
    respell(instruction);
    if !is_predictable(instruction) {
        return None;
    }
    let mut chosen = first_fit(instruction, setting);
    let may_shrink = |encoding: Encoding| encoding.row.size == 4 && instruction.flags == Flags::Either;
    if chosen.is_none_or(may_shrink)
        && let Some(opposite) = opposite(instruction)
        && let Some(other) = first_fit(&opposite, setting)
        && chosen.is_none_or(|encoding| other.row.size < encoding.row.size)
    {
        (*instruction, chosen) = (opposite, Some(other));
    }
    instruction.flags = chosen?.row.flags(instruction.flags, setting.is_in_block);
    chosen
}

fn first_fit(instruction: &Instruction, setting: Setting) -> Option<Encoding> {
    let excluded = match instruction.width {
        Width::Any => 0,
        Width::Narrow => 4,
        Width::Wide => 2,
    };
    let has = |needs| setting.features.contains(needs);
    // A number that is not known yet gets the larger field, if there is one.
    let is_cramped = |encoding: &Encoding| {
        encoding.fields.fixup == Some(Fixup::Immediate8)
            && has(Features::THUMB2)
            && excluded != 4
            && !matches!(instruction.mnemonic, Mnemonic::Svc | Mnemonic::Bkpt | Mnemonic::Udf)
    };
    let (rows, shape) = (instruction.mnemonic.rows().iter(), super::shape::of_instruction(instruction));
    let rows = rows.filter(|row| shape & !row.shapes == 0 && row.size != excluded && has(row.needs));
    rows.filter_map(|row| row.encode(instruction, setting.is_in_block))
        .find(|encoding| has(encoding.fields.needs) && !is_cramped(encoding))
}

/// Writes out an omitted operand, and replaces a spelling that has no rows of its own.
fn respell(instruction: &mut Instruction) {
    use Mnemonic::*;
    let Instruction { mnemonic, operands, .. } = instruction;
    if let [
        first @ Operand::Register(register),
        second,
        third @ (Operand::None | Operand::Shift(..)),
        Operand::None,
        ..,
    ] = *operands
        && let [destination, source, _, ..] = mnemonic.rows()[0].slots
        && matches!(destination.kind, Kind::General(_) | Kind::SumDestination | Kind::Float)
        && matches!(source.kind, Kind::General(_) | Kind::Float)
        && !matches!(mnemonic, Sxtb16 | Uxtb16)
    {
        let next = Register::General(register.number() + 1).into();
        operands[1..4].copy_from_slice(&[
            if matches!(mnemonic, Ldrd | Strd) { next } else { first },
            second,
            third,
        ]);
    }
    match (*mnemonic, operands[0], operands[1], operands[2]) {
        (Mov, _, Operand::Register(_), Operand::Shift(shift, amount)) => {
            (*mnemonic, operands[2]) = match (shift, amount) {
                (Shift::Rrx, _) => (Rrx, Operand::None),
                (_, 0) => (Mov, Operand::None),
                _ => (Shift::ALL[shift as usize].1, Operand::Immediate(amount.into())),
            };
        }
        (Lsl | Lsr | Asr | Ror, _, _, Operand::Immediate(0)) => {
            (*mnemonic, operands[2]) = (Mov, Operand::None)
        }
        (Mrc | Mrc2, _, _, Operand::Register(Register::PC)) => operands[2] = Operand::CONDITION_FLAGS,
        (Ldm | Stmdb, Operand::Writeback(Register::SP), list, Operand::None) => {
            *mnemonic = if *mnemonic == Ldm { Pop } else { Push };
            (operands[0], operands[1]) = (list, Operand::None);
        }
        (Ldm | Stm, Operand::Register(base), Operand::List(list), _) if list.is_power_of_two() => {
            *mnemonic = if *mnemonic == Ldm { Ldr } else { Str };
            operands[0] = Register::General(list.trailing_zeros() as u8).into();
            operands[1] = Operand::memory(base, 0);
        }
        _ => {}
    }
}

/// Rejects the combinations of registers whose effect the architecture leaves open.
pub(super) fn is_predictable(instruction: &Instruction) -> bool {
    use Mnemonic::*;
    let [first, second, third, ..] = instruction.operands;
    let general = |number| Operand::Register(Register::General(number));
    match (instruction.mnemonic, first, second, third) {
        (Ldrd | Smull | Umull | Smlal | Umlal | Umaal | Smlald | Smlaldx | Smlsld | Smlsldx, ..)
        | (Smlalbb | Smlalbt | Smlaltb | Smlaltt, ..)
            if first == second =>
        {
            false
        }
        (Mrrc | Mrrc2, ..) => third != instruction.operands[3],
        (Isb, Operand::Word(_, option), ..) => option == 15,
        (Vmov, Operand::Register(Register::General(_)), ..) => first != second,
        (Add, Operand::Register(Register::PC), ..) => second != third,
        (Strex | Strexb | Strexh | Stlex | Stlexb | Stlexh, _, _, Operand::Memory(base, ..)) => {
            first != second && first != general(base)
        }
        (Pld | Pli, Operand::Memory(_, _, indexing), ..) => indexing == Indexing::Offset,
        (_, _, Operand::Memory(base, _, indexing), _) | (_, _, _, Operand::Memory(base, _, indexing)) => {
            indexing == Indexing::Offset || first != general(base) && second != general(base)
        }
        (Pop, Operand::List(list), ..) | (Ldm | Ldmdb, Operand::Register(_), Operand::List(list), _) => {
            list >> 14 != 3
        }
        // The 16-bit `stm` may store its base, as the first of its registers.
        (_, Operand::Writeback(base), Operand::List(list), _) => {
            let is_first = list < 256 && list.trailing_zeros() == base.number().into();
            let may_hold_base = instruction.mnemonic == Stm && instruction.width != Width::Wide && is_first;
            list >> 14 != 3 && (list >> (base.number() & 15) & 1 == 0 || may_hold_base)
        }
        _ => true,
    }
}

/// The instruction that does the same with the negated or inverted constant.
fn opposite(instruction: &Instruction) -> Option<Instruction> {
    use Mnemonic::*;
    const NEGATING: [(Mnemonic, Mnemonic); 3] = [(Add, Sub), (Addw, Subw), (Cmp, Cmn)];
    const INVERTING: [(Mnemonic, Mnemonic); 4] = [(Mov, Mvn), (And, Bic), (Orr, Orn), (Adc, Sbc)];
    let partner = |pairs: &[(Mnemonic, Mnemonic)]| {
        let mut both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        both_ways.find(|pair| pair.0 == instruction.mnemonic).map(|pair| pair.1)
    };
    let mut opposite = *instruction;
    let number = opposite.operands.iter_mut().find_map(|operand| match operand {
        Operand::Immediate(number) => Some(number),
        _ => None,
    })?;
    (opposite.mnemonic, *number) = match partner(&NEGATING) {
        // Adding and subtracting zero leave different carries.
        Some(partner) => (partner, number.checked_neg().filter(|negated| *negated != 0)?),
        None => (partner(&INVERTING)?, !*number),
    };
    Some(opposite)
}

/// Why [`select`] found nothing.
#[cold]
pub(super) fn refusal(instruction: &Instruction, setting: Setting) -> String {
    let name = instruction.mnemonic.name();
    let fits =
        |mut instruction, features, is_in_block| select(&mut instruction, Setting { features, is_in_block });
    let Setting { features, is_in_block } = setting;
    let plain = Instruction { condition: Condition::Always, ..*instruction };
    if let Some(encoding) = fits(*instruction, Features::all(), is_in_block) {
        let has_other_forms = instruction.mnemonic.rows().iter().any(|row| features.contains(row.needs));
        let subject = if has_other_forms { format!("this form of '{name}'") } else { format!("'{name}'") };
        let missing = encoding.fields.needs - features;
        let lack = [
            (Features::SINGLE, "needs a floating-point unit, which -mfpu and -mfloat-abi select"),
            (Features::DOUBLE, "needs a double-precision floating-point unit"),
            (Features::FPV5, "needs an FPv5 floating-point unit"),
            (Features::DSP, "needs the DSP extension"),
        ];
        match lack.iter().find(|(feature, _)| missing.contains(*feature)) {
            Some((_, lack)) => format!("{subject} {lack}"),
            None => format!("{subject} is not available on {}", features.architecture_name()),
        }
    } else if instruction.width != Width::Any
        && fits(Instruction { width: Width::Any, ..*instruction }, Features::all(), is_in_block).is_some()
    {
        let bits = if instruction.width == Width::Narrow { 16 } else { 32 };
        format!("'{name}' has no {bits}-bit encoding with these operands")
    } else if fits(plain, Features::all(), false).is_none() {
        format!("'{name}' cannot take these operands")
    } else if is_in_block {
        format!("this '{name}' cannot stand in an IT block")
    } else {
        format!("a conditional '{name}' must stand in an IT block")
    }
}
