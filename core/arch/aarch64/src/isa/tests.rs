//! Every row, with random operands, against llvm-mc; and every name that the table knows.

#[path = "../../../../asm/tests/referee/llvm.rs"]
mod llvm;

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use embcc_asm::{Decoder, Stream, Value};
use embcc_obj::Format;
use embcc_targets::aarch64::{BARE, Features};
use fastrand::Rng;

use super::decode::Disassembler;
use super::encode::encode;
use super::names::Family;
use super::slot::{Fitting, Slot};
use super::table::{Row, TABLE};
use super::{
    Assembler, Indexing, Instruction, Mnemonic, Operand, Register, Shift, View, load_constant, print,
};

fn text_of(instruction: &Instruction) -> String {
    let mut text = String::new();
    print::write(&mut text, instruction).unwrap();
    text + "\n"
}

fn ours(text: &str) -> Vec<u8> {
    let mut stream = Stream::for_object(&Assembler, Format::of(&BARE));
    stream.select_processor(Features::INSTRUCTION_SET.bits());
    llvm::our_code(stream, text).unwrap()
}

/// The encoder, and the parser given the printer's text, must both say what llvm-mc says.
fn check(instructions: &[Instruction]) {
    let text: String = instructions.iter().map(text_of).collect();
    let (parsed, expected) = (ours(&text), llvm::their_code(&["-triple=aarch64", "-mattr=+all"], &text));
    let words = parsed.as_chunks().0.iter().zip(expected.as_chunks().0);
    assert_eq!((parsed.len(), expected.len()), (4 * instructions.len(), 4 * instructions.len()));
    let wrong = instructions.iter().zip(words).filter(|(instruction, (parsed, expected))| {
        parsed != expected || encode(instruction).unwrap().bits != u32::from_le_bytes(**expected)
    });
    assert_eq!(wrong.map(|(instruction, _)| text_of(instruction)).collect::<String>(), "");
}

/// Makes operands that a slot has a fair chance of taking.
struct Guesser<'a> {
    random: &'a mut Rng,
    view: View,
    /// No register comes twice, since llvm-mc refuses the accesses that this would make unpredictable.
    unused: Vec<u8>,
    value: Value,
}

impl Guesser<'_> {
    fn number(&mut self) -> u8 {
        self.unused.pop().unwrap()
    }

    fn register(&mut self, views: &[View]) -> Operand {
        self.random.choice(views).unwrap().of(self.number()).into()
    }

    fn shift(&mut self, amounts: &[u8]) -> Operand {
        let amount = self.random.choice(amounts).copied().filter(|_| self.random.u8(..5) > 0);
        Operand::Shift(self.random.choice(Shift::ALL).unwrap().0, amount)
    }

    fn small(&mut self) -> Operand {
        let bits = self.random.u32(..17);
        Operand::Number(
            self.random.i32(-1 << bits..1 << bits) << self.random.choice([0, 0, 0, 2, 4, 12]).unwrap(),
        )
    }

    fn wide(&mut self, number: u64) -> Operand {
        self.value = Value::number(if self.view == View::W { number as u32 as i64 } else { number as i64 });
        Operand::Value
    }

    fn lane(&mut self) -> (Register, u8) {
        let scale =
            if self.random.bool() { self.view.scale().min(3) as usize } else { self.random.usize(..4) };
        ([View::B, View::H, View::S, View::D][scale].of(self.number()), self.random.u8(..16 >> scale))
    }

    fn name(&mut self, family: Family) -> Operand {
        Operand::Name(family, self.random.choice(family.names()).unwrap().1)
    }

    fn operands(&mut self, slot: Slot) -> Vec<Operand> {
        use Slot::*;
        let (view, coin) = (self.view, self.random.bool());
        let left = |by: u8| Operand::Shift(Shift::Lsl, Some(by));
        match slot {
            SameOrStack(_) if coin => vec![view.of(Register::STACK).into()],
            Same(_) | SameOrStack(_) | Twice => vec![self.register(&[view])],
            Pair(_) => [0, 1].map(|index| view.of((self.unused[0] & 28) + index).into()).into(),
            Other(sizes, _) => vec![self.register(&sizes.iter().map(|size| size.0).collect::<Vec<_>>())],
            Scalar(..) => vec![self.register(&[View::B, View::H, View::S, View::D])],
            Carrier(_) | Broadcast => vec![self.register(&[View::W, View::X])],
            Lane(_) | UpperHalf(_) | ExtendedLane { .. } | SourceLane => {
                let (register, index) = self.lane();
                vec![Operand::Lane(register, index)]
            }
            ListedLane => {
                let (register, index) = self.lane();
                vec![Operand::ListedLane(register, index)]
            }
            List(_) => vec![Operand::List(view.of(self.number()), self.random.u8(1..5))],
            Mask { .. } => {
                let period = 2 << self.random.u32(..6);
                let run = u64::MAX >> (64 - self.random.u32(1..period));
                let mask = (0..64).step_by(period as usize).fold(0, |mask, shift| mask | run << shift);
                let turned = mask.rotate_left(self.random.u32(..64));
                vec![self.wide(turned)]
            }
            Moved { .. } => {
                let number = self.random.u64(..1 << 16) << (16 * self.random.u32(..4));
                vec![self.wide(if coin { number } else { !number })]
            }
            LaneNumber if view.bits() == 64 => {
                let bytes = [(); 8].map(|()| if self.random.bool() { 0xff } else { 0 });
                vec![self.wide(u64::from_le_bytes(bytes))]
            }
            Arithmetic { .. } | Halfword | LaneNumber if coin => {
                vec![self.small(), left(4 * self.random.u8(..13))]
            }
            Unsigned(_, 0) => vec![Operand::Number(0)],
            Unsigned(..) | BitNumber(_) | TestedBit | LeftShift | RightShift | LaneShift { .. } => {
                vec![Operand::Number(self.random.i32(..=i32::MAX) & ((2 << self.random.u32(..7)) - 1))]
            }
            Arithmetic { .. } | Halfword | LaneNumber | Target(_) => vec![self.small()],
            Inserted | Extracted => [(); 2].map(|()| Operand::Number(self.random.i32(0..65))).into(),
            Shifted(_) if coin => vec![self.shift(&[0, 1, 17, 31, 32, 63])],
            Extended => vec![self.register(&[View::W, View::X]), self.shift(&[0, 1, 4])],
            Float | Zero => {
                let bits = self.random.u64(0x3fc0..0x4040) << 48 | u64::from(coin) << 63;
                self.value = Value::number(if matches!(slot, Zero) { 0 } else { bits as i64 });
                vec![Operand::Float]
            }
            Named(family, ..) => vec![self.name(family)],
            Opposite => vec![self.name(Family::Condition)],
            // `every_name_agrees_with_llvm` tries the others, each in a direction that it allows.
            System => vec![Operand::Name(Family::System, super::names::THREAD_POINTER)],
            StateField => vec![Operand::Name(Family::System, 0x03406)],
            Operation(family) if coin => vec![self.name(family)],
            Operation(family) => vec![self.name(family), self.register(&[View::X])],
            Memory(_) => {
                let indexing =
                    self.random.choice([Indexing::Offset, Indexing::Before, Indexing::After]).unwrap();
                let base = Operand::Base(if coin { Register::STACK } else { self.number() }, indexing);
                match self.random.u8(..4) {
                    0 if indexing == Indexing::Offset => vec![base],
                    1 => vec![base, self.register(&[View::X])],
                    2 => vec![base, self.register(&[View::W, View::X]), self.shift(&[0, 1, 2, 3, 4])],
                    _ => vec![
                        base,
                        Some(self.small())
                            .filter(|it| *it != Operand::Number(0))
                            .unwrap_or(Operand::Number(8)),
                    ],
                }
            }
            Shifted(_) | ConditionSuffix | AtomicSuffix(..) => vec![],
        }
    }
}

fn guess(random: &mut Rng, mnemonic: Mnemonic, row: &Row, view: View) -> Option<Instruction> {
    let mut unused: Vec<u8> = (0..31).collect();
    random.shuffle(&mut unused);
    let mut instruction = Instruction::new(mnemonic, []);
    instruction.suffix = match row.slots.last() {
        Some(Slot::ConditionSuffix) => random.u8(..16),
        Some(Slot::AtomicSuffix(..)) => random.u8(..12),
        _ => 0,
    };
    let mut guesser = Guesser { random, view, unused, value: Value::default() };
    let operands: Vec<_> = row.slots.iter().flat_map(|slot| guesser.operands(*slot)).collect();
    instruction.operands.get_mut(..operands.len())?.copy_from_slice(&operands);
    instruction.value = guesser.value;
    let bits = Fitting::of(&instruction, row.bits, row.sizes, row.slots)?.bits;
    // Another row may come first. Unlike GNU as, llvm-mc names no other `isb`, and has `prfum` spelt out.
    let is_named = match mnemonic {
        Mnemonic::Isb => bits >> 8 & 15 == 15,
        Mnemonic::Prfm => bits >> 21 != 0x7c4,
        // Nor does it take `lsl #0` for bytes.
        Mnemonic::Movi => bits >> 12 & 15 != 14 || operands.len() == 2,
        _ => true,
    };
    (encode(&instruction)?.bits == bits && is_named).then_some(instruction)
}

#[test]
fn every_row_agrees_with_llvm() {
    let (mut random, mut instructions) = (Rng::with_seed(7), Vec::new());
    for &(mnemonic, name, rows) in TABLE {
        for row in rows {
            let views = row.sizes.iter().map(|size| size.0).chain(row.sizes.is_empty().then_some(View::X));
            let wanted = if row.slots.iter().any(|slot| matches!(slot, Slot::Memory(_))) { 12 } else { 4 };
            for view in views {
                let before = instructions.len();
                instructions
                    .extend((0..5000).filter_map(|_| guess(&mut random, mnemonic, row, view)).take(wanted));
                assert!(instructions.len() > before, "nothing fits {name} {:#x} as {view:?}", row.bits);
            }
        }
    }
    check(&instructions);
    let words = Vec::from_iter(instructions.iter().map(|instruction| encode(instruction).unwrap().bits));
    assert_eq!(read_back(words.iter().copied()), words.len());
}

/// How many of the words are decoded. The text of each must assemble to the word again.
fn read_back(words: impl Iterator<Item = u32>) -> usize {
    let decode = |word: [u8; 4]| Some((word, Disassembler::default().decode(&word, 0).text? + "\n"));
    let (words, lines): (Vec<_>, Vec<_>) = words.map(u32::to_le_bytes).filter_map(decode).unzip();
    let assembled = ours(&lines.concat());
    for ((word, line), again) in words.iter().zip(&lines).zip(assembled.chunks(4)) {
        assert_eq!(word, again, "{line}");
    }
    words.len()
}

#[test]
fn any_word_is_data_or_reads_back() {
    let mut random = Rng::with_seed(3);
    assert!(read_back((0..5000).map(|_| random.u32(..))) > 1000);
}

#[test]
fn every_name_agrees_with_llvm() {
    use Family::*;
    let (register, mut instructions) = (Operand::from(View::X.of(3)), Vec::new());
    let families = [
        (System, Mnemonic::Msr),
        (Barrier, Mnemonic::Dsb),
        (Prefetch, Mnemonic::Prfm),
        (BranchTarget, Mnemonic::Bti),
        (DataCache, Mnemonic::Dc),
        (InstructionCache, Mnemonic::Ic),
        (Translation, Mnemonic::At),
        (TranslationCache, Mnemonic::Tlbi),
    ];
    for (family, mnemonic) in families {
        for &(name, code) in family.names() {
            let word = Operand::Name(family, code);
            let is_written =
                ["eoir", "sgi", "icc_dir", "oslar", "pmswinc"].iter().any(|part| name.contains(part));
            let uses = [
                Instruction::new(mnemonic, [word]),
                Instruction::new(mnemonic, [word, Operand::Number(1)]),
                Instruction::new(mnemonic, [word, Operand::Base(3, Indexing::Offset)]),
                match family == System && !is_written {
                    true => Instruction::new(Mnemonic::Mrs, [register, word]),
                    false => Instruction::new(mnemonic, [word, register]),
                },
            ];
            let before = instructions.len();
            instructions.extend(uses.iter().filter(|it| encode(it).is_some()));
            assert!(instructions.len() > before, "{name}");
        }
    }
    check(&instructions);
}

#[test]
fn constants_are_built_exactly() {
    let mut random = Rng::with_seed(8);
    for _ in 0..3000 {
        let mut halfword =
            || random.choice([0, 0xffff, 0x5555, 0xff00, random.clone().u64(..1 << 16)]).unwrap();
        let number = (0..4).fold(0, |number, _| number << 16 | halfword());
        for view in [View::W, View::X] {
            let built = load_constant(view.of(0), number).iter().fold(0, |old, step| {
                assert!(encode(step).is_some(), "{step:?}");
                match step.operands {
                    [_, Operand::Number(part), Operand::Shift(_, Some(by)), ..] => {
                        old & !(0xffff << by) | (part as u64) << by
                    }
                    _ => step.value.addend as u64,
                }
            });
            assert_eq!((built ^ number) << (64 - view.bits()), 0, "{number:#x}");
        }
    }
}
