//! Every row, with seeded operands, against `llvm-mc` and against our own parser and decoder.

extern crate std;

#[path = "../../../../asm/tests/referee/llvm.rs"]
mod llvm;

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use embcc_asm::{Decoder, Numbers, Stream, Value};
use embcc_obj::Format;
use fastrand::Rng;

use super::decode::Disassembler;
use super::register::{BANKS, Bank};
use super::row::{all_rows, classes_of, find};
use super::template::class;
use super::*;

const SAMPLES_PER_ROW: usize = 12;
/// llvm-mc's instructions are padded to this size, with a byte that is no instruction in 64-bit mode.
const SLOT: usize = 32;
const FILL: u8 = 0xd6;
#[rustfmt::skip]
const NUMBERS: [i64; 20] = [
    0, 1, 3, -1, 0x7f, 0x80, -0x80, -0x81, 0xff, 0x100, 0x7fff, 0xffff, -0x8000, 0x1_0000, 0x7fff_ffff,
    -0x8000_0000, 0x8000_0000, 0xffff_ffff, 0x1_0000_0000, i64::MIN,
];

fn stream() -> Stream {
    Stream::for_object(&Assembler, Format::of(embcc_targets::TARGETS[0]))
}

fn assemble(text: &str) -> Option<Vec<u8>> {
    llvm::our_code(stream(), text).ok()
}

fn text_of(instruction: &Instruction) -> String {
    let mut text = Numbers(String::new());
    print::write(&mut text, instruction, find(instruction).unwrap()).unwrap();
    text.0
}

fn random_memory(random: &mut Rng) -> Memory {
    let size = if random.u8(..8) == 0 { Size::Dword } else { Size::Qword };
    let mut memory =
        Memory::absolute(random.choice([0, 0, 8, -128, 127, 128, -129, i32::MAX, i32::MIN]).unwrap());
    match random.u8(..8) {
        0 => return Memory { base: Some(Register::RIP), ..memory },
        1 => {}
        _ => memory.base = Some(Register::general(random.u8(..16), size)),
    }
    if let index @ (0..=3 | 5..=15) = random.u8(..32) {
        memory = memory.indexed(Register::general(index, size), 1 << random.u8(..4));
    }
    if random.u8(..8) == 0 {
        memory.in_segment(random.choice([Register::FS, Register::GS]).unwrap())
    } else {
        memory
    }
}

fn random_operand(random: &mut Rng, classes: u32, size: Size) -> Operand {
    if classes & class::MEMORY != 0 && (classes == class::MEMORY || random.bool()) {
        return random_memory(random).into();
    }
    // The assembler also takes complements such as `~0x80` for a byte, which llvm-mc does not.
    let least = match classes {
        class::ANY8 => -0x80,
        class::ANY16 => -0x8000,
        _ => i64::MIN,
    };
    let numbers = NUMBERS.into_iter().filter(|&number| number >= least).map(Operand::number);
    let registers =
        BANKS.iter().flat_map(|&(bank, _)| (0..16).map(move |number| Register::new(bank, number)));
    let candidates: Vec<Operand> = numbers
        .chain(registers.filter(|register| !register.name().is_empty()).map(Operand::from))
        .chain([Operand::None, Operand::Target(Value::number(0x1122_3344_5566_7788))])
        .filter(|operand| classes_of(operand, size) & classes != 0)
        .collect();
    random.choice(candidates).unwrap()
}

struct Sample {
    instruction: Instruction,
    bytes: Vec<u8>,
}

/// Instructions made to fit each row. Direct branches need labels, and have a test of their own.
fn samples() -> Vec<Sample> {
    let mut random = Rng::with_seed(1);
    let mut samples = Vec::new();
    for row in all_rows().iter().filter(|row| !row.trailers[0].is_relative) {
        let instructions = std::iter::repeat_with(|| {
            let operands = row.classes.map(|classes| random_operand(&mut random, classes, row.size));
            Instruction::new(row.mnemonic, row.size, operands).when(Condition::ALL[random.usize(..16)])
        });
        // An earlier row may take the operands, and a high byte may meet a REX prefix.
        let chosen = instructions
            .take(4000)
            .filter(|instruction| find(instruction).is_some_and(|found| std::ptr::eq(found, row)));
        let encoded = chosen.filter_map(|instruction| {
            let mut stream = stream();
            emit(&mut stream, &instruction);
            Some(Sample { instruction, bytes: llvm::output(stream).ok()? })
        });
        let before = samples.len();
        samples.extend(encoded.take(if row.classes[0] == class::ABSENT { 1 } else { SAMPLES_PER_ROW }));
        assert!(samples.len() > before, "nothing selects {row:?}");
    }
    samples
}

/// Where llvm-mc and GNU as choose differently between equivalent encodings, ours is GNU's. This gives the
/// equivalent instruction for which llvm-mc chooses it too.
fn as_llvm_says(instruction: Instruction) -> Instruction {
    let [Operand::Register(first), Operand::Register(second), _] = instruction.operands else {
        return instruction;
    };
    match (instruction.mnemonic, instruction.size) {
        (Mnemonic::Xchg, size) => Instruction::new(Mnemonic::Xchg, size, [second.into(), first.into()]),
        (Mnemonic::Mov, Size::Qword) if first.is_in(Bank::Segment) || second.is_in(Bank::Segment) => {
            let narrow = |register: Register| {
                register.as_general().map_or(register, |(number, _)| Register::general(number, Size::Dword))
            };
            Instruction::new(Mnemonic::Mov, Size::Dword, [narrow(first).into(), narrow(second).into()])
        }
        _ => instruction,
    }
}

#[test]
fn every_row_encodes_as_llvm_mc_does() {
    let samples = samples();
    let line =
        |sample: &Sample| format!("{}\n.balign {SLOT}, {FILL}\n", text_of(&as_llvm_says(sample.instruction)));
    let code = llvm::their_code(
        &["-triple=x86_64", "--fatal-warnings"],
        &String::from_iter(samples.iter().map(line)),
    );
    assert_eq!(code.len(), SLOT * samples.len());
    let mut wrong = vec![];
    for (sample, expected) in samples.iter().zip(code.chunks(SLOT)) {
        if !expected.strip_prefix(&sample.bytes[..]).is_some_and(|rest| rest.iter().all(|byte| *byte == FILL))
        {
            wrong.push(format!(
                "{}: {:02x?}, not {expected:02x?}",
                text_of(&sample.instruction),
                sample.bytes
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The length and the text of an instruction, or of a prefix that it has no use for.
fn disassemble(bytes: &[u8], address: u64) -> Option<(usize, String)> {
    let (instruction, row, length) = Disassembler::default().piece(bytes, address)?;
    let mut text = Numbers(String::new());
    super::print::write(&mut text, &instruction, row).ok().map(|()| (length, text.0))
}

#[test]
fn the_opcode_maps_and_the_table_agree_on_lengths() {
    let mut decoder = Disassembler::default();
    for Sample { instruction, bytes } in samples() {
        // `fwait` is an instruction of its own.
        let bytes = bytes.strip_prefix(&[0x9b]).unwrap_or(&bytes);
        if super::length::prefix_count(bytes) < bytes.len() {
            let decoded = decoder.decode(bytes, 0);
            assert!(decoded.text.is_some() && decoded.length == bytes.len(), "{}", text_of(&instruction));
        }
    }
    // AVX, AVX-512, MMX, and SSE of which the table has only the instruction without the prefix.
    let unknown: [&[u8]; 5] = [
        b"\xc5\xf8\x77",
        b"\xc4\xe3\x7d\x18\x44\x24\x08\x01",
        b"\x62\xf1\x7c\x48\x10\x05\0\0\0\0",
        b"\x0f\x70\xc1\x1b",
        b"\x66\x0f\x53\xc1",
    ];
    for bytes in unknown {
        assert_eq!(
            decoder.decode(&[bytes, &[0x90; 8]].concat(), 0),
            embcc_asm::Decoded::new(bytes.len(), None)
        );
    }
}

#[test]
fn printed_and_disassembled_text_assembles_to_the_same_bytes() {
    let mut wrong = vec![];
    for Sample { instruction, bytes } in samples() {
        let (mut listing, mut rest) = (String::new(), &bytes[..]);
        while let Some((length, line)) = disassemble(rest, 0) {
            (listing, rest) = (listing + &line + "\n", &rest[length..]);
        }
        for text in [text_of(&instruction), listing] {
            if assemble(&text).as_ref() != Some(&bytes) {
                wrong.push(format!("{text:?}: {:02x?}, not {bytes:02x?}", assemble(&text)));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn direct_branches_disassemble_to_their_targets() {
    for row in all_rows().iter().filter(|row| row.trailers[0].is_relative && row.size == Size::None) {
        let distance = if row.trailers[0].length == 1 { 100 } else { 1000 };
        for condition in Condition::ALL {
            let target = Operand::Target(Value::number(0x4000));
            let text = text_of(&Instruction::new(row.mnemonic, row.size, [target]).when(condition));
            let bytes = assemble(&format!("1: .skip {distance}\n{}", text.replace("0x4000", "1b"))).unwrap();
            assert_eq!(
                disassemble(&bytes[distance..], 0x4000 + distance as u64),
                Some((bytes.len() - distance, text))
            );
        }
    }
}

#[test]
fn any_bytes_disassemble_to_an_instruction_that_assembles() {
    let mut random = Rng::with_seed(2);
    let starts: [&[u8]; 9] =
        [b"", b"", b"\xc4\x62", b"\x0f", b"\x66\x0f", b"\xf3\x0f", b"\x48", b"\x66\x45\x0f\x38", b"\x64\x67"];
    let mut decoded = 0;
    for _ in 0..5000 {
        let mut bytes = random.choice(starts).unwrap().to_vec();
        bytes.extend((0..random.usize(..14)).map(|_| random.u8(..)));
        // Random bytes may lock an instruction that cannot be locked.
        if let Some((length, text)) = disassemble(&bytes, 0).filter(|(_, text)| !text.starts_with("lock ")) {
            assert!(length <= bytes.len() && assemble(&text).is_some(), "{bytes:02x?}: {text}");
            decoded += 1;
        }
    }
    assert!(decoded > 1500, "{decoded}");
}
