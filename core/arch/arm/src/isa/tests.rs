//! Every row, with seeded operands, against `llvm-mc` and against our own parser and decoder.

extern crate std;

#[path = "../../../../asm/tests/referee/llvm.rs"]
mod llvm;

use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use embcc_asm::Stream;
use embcc_obj::Format;
use fastrand::Rng;

use super::field::{Fixup, expand_immediate, write_instruction};
use super::select::{Setting, select};
use super::table::TABLE;
use super::*;

const SAMPLES_PER_ROW: usize = 12;

fn stream(features: Features, as_text: bool) -> Stream {
    let make = if as_text { Stream::for_text } else { Stream::for_object };
    let mut stream = make(&Assembler, Format::of(&embcc_targets::arm::V7));
    stream.select_processor(features.bits());
    stream
}

/// What a stream makes of `write`: its text, or the bytes of `.text`, or else its first error.
pub(super) fn output(
    features: Features,
    as_text: bool,
    write: impl FnOnce(&mut Stream),
) -> Result<Vec<u8>, String> {
    let mut stream = stream(features, as_text);
    write(&mut stream);
    llvm::output(stream)
}

pub(super) fn assemble(features: Features, text: &[u8]) -> Result<Vec<u8>, String> {
    llvm::our_code(stream(features, false), text)
}

struct Sample {
    text: String,
    bytes: Vec<u8>,
}

/// Random bits of each row, as text, where that text selects the same row or an equal encoding.
fn samples() -> Vec<Sample> {
    let (mut random, mut samples) = (Rng::with_seed(1), Vec::new());
    let setting = Setting { features: Features::all(), is_in_block: false };
    for (mnemonic, row) in TABLE.iter().flat_map(|entry| entry.2.iter().map(|row| (entry.0, row))) {
        let candidates = (0..20_000).filter_map(|_| {
            let noise = random.u32(..) & [!0, !0, random.u32(..)][random.usize(..3)];
            let bits = row.bits | noise & !row.fixed & u32::MAX >> (32 - 8 * row.size);
            let instruction = decode::decode(mnemonic, row, bits, 0)?;
            let chosen = select(&mut { instruction }, setting)?;
            // A target that the 16-bit row could name in other bits is not this row's to judge.
            let is_same = chosen.fields.bits == row.encode(&instruction, false)?.fields.bits;
            let mut bytes = vec![0; row.size.into()];
            write_instruction(bits, &mut bytes);
            is_same.then(|| Sample { text: decode::text(&instruction, row), bytes })
        });
        let before = samples.len();
        samples.extend(candidates.take(SAMPLES_PER_ROW));
        // Its old `nop` is for processors without Thumb-2.
        assert!(samples.len() > before || row.bits == 0x46c0, "nothing selects {mnemonic:?} {:#x}", row.bits);
    }
    samples
}

/// A sample at an aligned address, with the instructions that an `it` needs.
fn in_context(sample: &Sample) -> (String, Vec<u8>) {
    let (mut text, mut bytes) = (format!("{}\n", sample.text), sample.bytes.clone());
    if let Some((pattern, condition)) = sample.text.strip_prefix('i').and_then(|rest| rest.split_once('\t'))
        && let Some(condition) = Condition::named(condition.as_bytes())
    {
        for letter in pattern.chars() {
            text += &format!(
                "mov{} r0, r0\n",
                if letter == 't' { condition } else { condition.inverse() }.name()
            );
            bytes.extend([0x00, 0x46]);
        }
    }
    if bytes.len() % 4 != 0 {
        text += "nop\n";
        bytes.extend([0x00, 0xbf]);
    }
    (text, bytes)
}

/// llvm-mc takes only a plain symbol for some targets, and only `adr` for a 16-bit addition to `pc`.
fn for_llvm(text: &str, number: usize) -> String {
    if text.starts_with("add\t") && text.contains(", pc, #") && text.ends_with("nop\n") {
        return text.replace("add", "adr").replace(" pc,", "");
    }
    let Some(start) = text.find(".+").or_else(|| text.find(".-")) else { return text.into() };
    let (target, rest) = text[start..].split_once('\n').unwrap();
    format!(".set .L{number}, {target}\n{}.L{number}\n{rest}", &text[..start])
}

/// llvm-mc keeps coprocessors 8 to 15 for floating point and vectors, has no `neg.w`, and does not turn an `ldm`
/// of one register into `ldr` as GNU as does.
fn is_beyond_llvm(Sample { text, bytes }: &Sample) -> bool {
    let has_one_register = text.split_once('{').is_some_and(|(_, list)| !list.contains(','));
    (8..16).any(|number| text.contains(&format!("\tp{number},")))
        || text.starts_with("neg") && bytes.len() == 4
        || has_one_register && (text.starts_with("ldm") || text.starts_with("stm"))
}

#[test]
fn every_row_agrees_with_llvm_mc_and_reads_back() {
    let samples = samples();
    for sample in &samples {
        let (text, bytes) = in_context(sample);
        assert_eq!(assemble(Features::all(), text.as_bytes()), Ok(bytes), "{text}");
        let (shown, size) = disassemble(&sample.bytes).unwrap_or_else(|| panic!("{text} is not decoded"));
        let (again, bytes) = in_context(&Sample { text: shown, bytes: sample.bytes[..size].to_vec() });
        assert_eq!(assemble(Features::all(), again.as_bytes()), Ok(bytes), "{text} decodes to {again}");
    }
    let judged: Vec<_> = samples.iter().filter(|sample| !is_beyond_llvm(sample)).map(in_context).collect();
    let text: String = (judged.iter().enumerate())
        .map(|(index, (text, _))| format!("{}.balign 16\n", for_llvm(text, index)))
        .collect();
    let code = llvm::their_code(&["-triple=thumbv8m.main", "-mattr=+dsp,+fp-armv8d16,+8msecext"], &text);
    let mut code = &code[..];
    let mut differences = Vec::new();
    for (text, bytes) in &judged {
        let theirs = &code.split_off(..16).unwrap()[..bytes.len()];
        if theirs != bytes {
            differences.push(format!("{text}: {bytes:02x?}, not {theirs:02x?}"));
        }
    }
    assert!(differences.is_empty(), "{:#?}", &differences[..differences.len().min(60)]);
}

#[test]
fn each_processor_has_the_instructions_that_llvm_mc_gives_it() {
    let samples = samples();
    // llvm-mc lets every processor have some special registers, and lacks some spellings that GNU as has.
    let disputed = ["\tp", "it\t", "itt", "ite", "cps", "_ns", ", pc, #", "neg", "mov\t"];
    let is_judged = |sample: &&Sample| !disputed.iter().any(|part| sample.text.contains(part));
    let lines: Vec<&str> = samples.iter().step_by(3).filter(is_judged).map(|sample| &*sample.text).collect();
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let mut differences = Vec::new();
    for cpu in ["cortex-m0", "cortex-m3", "cortex-m4", "cortex-m7", "cortex-m23", "cortex-m33"] {
        let referee =
            llvm::run(&["-triple=thumb-none-eabi", &format!("-mcpu={cpu}"), "-o", "/dev/null"], &text);
        let errors = String::from_utf8(referee.stderr).unwrap();
        let errors = errors.lines().filter(|line| line.contains(": error:"));
        let refused: Vec<usize> = errors.filter_map(|line| line.split(':').nth(1)?.parse().ok()).collect();
        for (index, line) in
            lines.iter().enumerate().filter(|(_, line)| !line.contains(".+") && !line.contains(".-"))
        {
            let ours =
                assemble(Features::of_cpu(cpu).unwrap(), format!(".syntax unified\n{line}").as_bytes());
            if ours.is_err() != refused.contains(&(index + 1)) {
                differences.push(format!("{cpu}: {line}: {ours:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn modified_immediates_are_exactly_those_that_expand() {
    let mut all: Vec<u32> = (0..4096).map(expand_immediate).collect();
    all.sort();
    let near =
        all.iter().flat_map(|value| (0..32).map(move |bit| value ^ 1 << bit)).chain(all.iter().copied());
    for value in near {
        assert_eq!(is_modified_immediate(value), all.binary_search(&value).is_ok(), "{value:#x}");
    }
}

#[test]
fn distances_fit_up_to_their_limits_and_no_further() {
    for fixup in Fixup::ALL.into_iter().filter(|fixup| fixup.is_relative()) {
        let (least, most) = fixup.range().into_inner();
        for number in [least, 0, most] {
            assert_eq!(fixup.encode(number).map(|bits| fixup.decode(bits)), Some(number), "{fixup:?}");
        }
        assert_eq!([fixup.encode(least - 4), fixup.encode(most + 4)], [None; 2], "{fixup:?}");
    }
}

#[test]
fn dead_flags_allow_the_shortest_encoding() {
    let (r0, r1) = (Register::General(0).into(), Register::General(1).into());
    let add = Instruction::new(Mnemonic::Add, [r0, r1, (-3).into()]);
    let text = |instruction| {
        let text =
            output(Features::all(), true, |stream| emit::try_to_emit(stream, instruction).unwrap()).unwrap();
        String::from_utf8(text).unwrap().lines().find(|line| !line.starts_with("\t.")).map(String::from)
    };
    assert_eq!(text(add).unwrap(), "\tsub\tr0, r1, #3");
    assert_eq!(text(add.with_flags(Flags::Either)).unwrap(), "\tsubs\tr0, r1, #3");
    assert_eq!(size(&add, Features::empty()), None);
    assert_eq!(size(&add.when(Condition::Eq), Features::all()), Some(2));
}
