//! Every row and alias, with random operands, against llvm-mc.

#[path = "../../../../asm/tests/referee/llvm.rs"]
mod llvm;

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use embcc_asm::{Stream, Value};
use embcc_obj::Format;
use embcc_targets::riscv::Features;
use embcc_targets::{Choices, Target};

use super::form::{Form, ORDERING_BITS};
use super::names::control_register_name;
use super::print::write_as;
use super::table::{OTHER_ALIASES, PREFERRED_ALIASES, ROWS, need};
use super::{Assembler, Instruction, Mnemonic, decode, encode, load_constant};

fn ours(architecture: &str, text: &str) -> Result<Vec<u8>, String> {
    let choices =
        Choices { architecture: Some(architecture.into()), relax: Some(false), ..Choices::default() };
    let processor = Target::named("riscv32-unknown-elf").unwrap().processor(&choices).unwrap();
    let mut stream = Stream::for_object(&Assembler, Format::of(processor.target));
    stream.select_processor(processor.features);
    llvm::our_code(stream, text)
}

fn theirs(features: Features, text: &str) -> Vec<u8> {
    let triple = format!("-triple=riscv{}", 8 * features.word_bytes());
    let compressed = if features.contains(Features::C) { ",+c" } else { "" };
    llvm::their_code(
        &[&triple, &format!("-mattr=+m,+a,+d,+zihintpause,+zicond,+zba,+zbb,+zbc,+zbkb,+zbs{compressed}")],
        text,
    )
}

fn line(name: &str, syntax: &str, form: &Form, instruction: &Instruction) -> String {
    let mut text = String::new();
    write_as(&mut text, name, syntax, form, instruction).unwrap();
    text
}

#[test]
fn rows_and_aliases_agree_with_llvm() {
    let mut random = fastrand::Rng::with_seed(5);
    for base in ["rv32g", "rv32gc", "rv64g", "rv64gc"] {
        let architecture = &format!("{base}_zicond_zba_zbb_zbc_zbkb_zbs");
        let features = Features::parse(architecture).unwrap();
        let mut lines = Vec::new();
        for row in
            ROWS.iter().flat_map(|rows| *rows).filter(|row| row.needs & !need::met_by(features.bits()) == 0)
        {
            let is_valid = |instruction: &Instruction| {
                row.encode(instruction).is_some()
                    && (row.form.mode_bits == ORDERING_BITS || !(5..7).contains(&instruction.mode))
                    // Only RV32 has the upper halves of registers.
                    && !(row.form.syntax.contains('c') && features.contains(Features::RV64) && control_register_name(instruction.immediate.addend as u16).ends_with('h'))
                    // llvm-mc lengthens a branch at the very end of its range.
                    && !(row.form.syntax.ends_with('p') && row.form.layout.range()[1] == instruction.immediate.addend)
            };
            for instruction in
                core::iter::repeat_with(|| row.operands_of(random.u32(..))).filter(is_valid).take(6)
            {
                // llvm-mc compresses a branch to a label only if its name says so.
                if features.contains(Features::C) && row.form.syntax.ends_with('p') {
                    lines.extend(
                        (row.size() == 2).then(|| line(row.name, row.form.syntax, row.form, &instruction)),
                    );
                    continue;
                }
                lines.push(line(row.name, row.form.syntax, row.form, &instruction));
                let bits = row.encode(&instruction).unwrap().to_le_bytes();
                let (found, read) = decode(&bits, features.bits()).expect(row.name);
                lines.push(decode::text(found, &read).expect(row.name));
                let aliases = PREFERRED_ALIASES.iter().chain(OTHER_ALIASES).filter(|alias| {
                    alias.mnemonic == row.mnemonic && alias.needs() & !need::met_by(features.bits()) == 0
                });
                for alias in aliases.filter(|alias| row.size() == 4 && alias.syntax != "dstx") {
                    lines.push(line(alias.name, alias.syntax, row.form, &instruction));
                }
            }
        }
        let expected = theirs(features, &(lines.join("\n") + "\n"));
        let mut rest = &expected[..];
        for text in lines {
            let bytes = ours(architecture, &text).unwrap_or_else(|message| panic!("{text}: {message}"));
            assert_eq!(rest.split_off(..bytes.len()), Some(&bytes[..]), "{architecture}: {text}");
        }
    }
}

#[test]
fn constants_are_built_exactly() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut values = vec![0x7fff_f800, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, i64::MIN, i64::MAX];
    values.extend(
        (0..5000).map(|_| (random.i64(..) >> random.u32(..64) << random.u32(..64)) ^ random.i64(-1..1)),
    );
    for value in values {
        let built = load_constant(10, value, true).iter().fold(0i64, |old, step| {
            assert!(encode(step, Features::RV64.bits()).is_some(), "{step:?}");
            let Value { addend: number, .. } = step.immediate;
            match step.mnemonic {
                Mnemonic::Lui => number << 12,
                Mnemonic::Addi => old.wrapping_add(number),
                Mnemonic::Addiw => (old.wrapping_add(number) as i32).into(),
                Mnemonic::Slli => old << number,
                _ => (old as u64 >> number) as i64,
            }
        });
        assert_eq!(built, value);
    }
}

#[test]
fn what_the_processor_lacks_is_refused_by_name() {
    for (architecture, text, message) in [
        ("rv32i", "mul a0, a0, a1", "the instruction 'mul' needs the extension M"),
        ("rv32gc", "ld a0, 0(a0)", "the instruction 'ld' needs RV64"),
        ("rv32i2p1", "csrr a0, mstatus", "the instruction 'csrr' needs the extension Zicsr"),
        ("rv32e", "mv a6, a0", "RV32E has only the registers x0 to x15"),
        ("rv32i", "addi a0, a0, 2048", "expected a number from -2048 to 2047"),
        ("rv32ic", "c.lw t0, 0(a0)", "'c.lw' cannot use these registers"),
        ("rv32i", "sh1add a0, a0, a0", "the instruction 'sh1add' needs the extension Zba"),
        ("rv32i", "vsetvl a0, a0, a0", "unknown or unsupported instruction 'vsetvl'"),
    ] {
        assert_eq!(ours(architecture, text), Err(message.into()));
    }
}
