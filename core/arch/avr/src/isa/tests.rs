//! Every row, with random operands, against llvm-mc.

#[path = "../../../../asm/tests/referee/llvm.rs"]
mod llvm;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Decoder, Stream};
use embcc_obj::Format;
use embcc_targets::Target;
use embcc_targets::avr::Features;
use fastrand::Rng;

use super::Assembler;
use super::decode::Disassembler;
use super::field::Field;
use super::table::{Operand, TABLE};

fn ours(features: Features, text: &str) -> Result<Vec<u8>, String> {
    let mut stream =
        Stream::for_object(&Assembler { is_large: true }, Format::of(Target::named("avr").unwrap()));
    stream.select_processor(features.bits());
    llvm::our_code(stream, text)
}

fn random_operand(operand: Operand, random: &mut Rng) -> String {
    match operand {
        Operand::First(registers, _) | Operand::Second(registers, _) => {
            let (first, step, count) = registers.range();
            format!("r{}", first + step * random.u8(..count))
        }
        Operand::Twice => format!("r{}", random.u8(..32)),
        Operand::Bit(_) => format!("{}", random.u8(..8)),
        // llvm-mc leaves every distance to the linker.
        Operand::Number(field) if field.is_distance() => ".+0".into(),
        Operand::Number(Field::Far) => format!("{}", 2 * random.u32(..0x2_0000)),
        Operand::Number(field) => format!("{}", random.i64(0..=*field.range().end())),
        Operand::Pointer(_, spelling) => spelling.into(),
        Operand::Displaced(pointer) => {
            format!("{}+{}", if pointer == 28 { 'Y' } else { 'Z' }, random.u8(..64))
        }
    }
}

#[test]
fn rows_agree_with_llvm() {
    let (mut random, mut lines) = (Rng::with_seed(5), Vec::new());
    for (_, name, rows) in TABLE {
        for row in rows.iter().cycle().take(8 * rows.len()) {
            let operands =
                Vec::from_iter(row.operands.iter().map(|operand| random_operand(*operand, &mut random)));
            lines.push(format!("{name} {}\n", operands.join(", ")));
        }
    }
    let expected = llvm::their_code(&["-triple=avr", "-mcpu=atmega2560"], &lines.concat());
    let mut rest = &expected[..];
    for text in lines {
        let bytes = ours(Features::LARGE | Features::FAR_CONSTANTS, &text)
            .unwrap_or_else(|message| panic!("{text}: {message}"));
        assert_eq!(rest.split_off(..bytes.len()), Some(&bytes[..]), "{text}");
        assert_eq!(read_back(&bytes), Some(bytes), "{text}");
    }
}

#[test]
fn what_has_no_encoding_is_refused() {
    for text in [
        "ldi r15, 1",
        "adiw r24, 64",
        "movw r1, r2",
        "ldd r0, X+1",
        "sbi 32, 0",
        "sbrc r0, 8",
        "eicall",
        "elpm",
    ] {
        assert!(ours(Features::empty(), text).is_err(), "{text}");
    }
}

fn read_back(bytes: &[u8]) -> Option<Vec<u8>> {
    Disassembler
        .decode(bytes, 0)
        .text
        .map(|text| ours(Features::LARGE | Features::FAR_CONSTANTS, &text).unwrap())
}

#[test]
fn any_bytes_are_data_or_read_back() {
    let mut random = Rng::with_seed(3);
    let decoded = (0..2000).filter_map(|_| {
        let bytes = random.u32(..).to_le_bytes();
        read_back(&bytes).map(|again| assert!(bytes.starts_with(&again), "{bytes:02x?}"))
    });
    assert!(decoded.count() > 1800);
}
