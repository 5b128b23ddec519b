//! Random functions, written both ways and then walked as a processor would walk them.

extern crate std;

use std::string::String;
use std::vec::Vec;

use embcc_asm::Value;
use fastrand::Rng;

use super::*;
use crate::isa::disassemble;
use crate::isa::tests::{assemble, output};
use crate::isa::{Features, Register};

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Load(u8, u32),
    Jump(Condition, usize),
    JumpIfZero(usize),
    Table(Vec<usize>),
    Filler(usize),
}

/// Block `n` is `svc #n` and one step.
fn random_blocks(random: &mut Rng) -> Vec<Step> {
    let (count, longest, constants) = (random.usize(2..250), 1 << random.u8(1..10), 1 << random.u8(1..9));
    let mut step = |index: usize| {
        let reach = 1 << random.u8(..8);
        let (choice, targets) = (random.u8(..12), random.usize(1..12));
        let mut target = || (index + random.usize(..reach)).saturating_sub(reach / 4).min(count - 1);
        match choice {
            0 => Step::Jump(Condition::Always, target()),
            1 => Step::Jump(Condition::Eq, target()),
            2 => Step::JumpIfZero(target()),
            3 => Step::Table((0..targets).map(|_| target()).collect()),
            4..=6 => Step::Filler(random.usize(..longest)),
            _ => Step::Load(random.u8(..8), 0x1234_5000 + random.u32(..constants)),
        }
    };
    (0..count).map(&mut step).chain([Step::Jump(Condition::Always, 0)]).collect()
}

fn write_blocks(stream: &mut Stream, blocks: &[Step]) {
    let (mut body, r0) = (Body::default(), Register::General(0));
    let labels: Vec<Symbol> = blocks.iter().map(|_| stream.new_label()).collect();
    for (index, step) in blocks.iter().enumerate() {
        body.label(labels[index]);
        body.push(Instruction::new(Mnemonic::Svc, [(index as i32).into()]));
        match *step {
            Step::Load(register, value) => {
                body.push(Instruction::literal(Register::General(register), Value::number(value.into())));
            }
            Step::Jump(condition, target) => body.push(Instruction::branch(condition, labels[target])),
            Step::JumpIfZero(target) => {
                body.push(
                    Instruction::new(Mnemonic::Cbz, [r0.into(), Operand::Target]).with_value(labels[target]),
                );
            }
            Step::Table(ref targets) => {
                body.table_branch(
                    stream,
                    r0.into(),
                    &targets.iter().map(|target| labels[*target]).collect::<Vec<_>>(),
                );
            }
            Step::Filler(count) => (0..count).for_each(|_| body.push(Instruction::new(Mnemonic::Wfi, []))),
        }
    }
    body.write(stream);
}

/// Runs from `address` to the next `svc`, with `r0` as given and the flags as if it had been compared with 0.
/// Gives that instruction's number and address, and the last word loaded.
fn run(code: &[u8], mut address: usize, mut r0: usize) -> (usize, usize, Option<u32>) {
    let (is_zero, mut loaded) = (r0 == 0, None);
    let read =
        |at: usize, size| code[at..at + size].iter().rev().fold(0, |sum, byte| sum << 8 | usize::from(*byte));
    loop {
        while code[address..].starts_with(&[0x30, 0xbf]) {
            address += 2;
        }
        let (text, size) = disassemble(&code[address..]).expect("execution stays out of data");
        let last =
            text.rsplit(['#', '.']).next().unwrap().trim_end_matches(']').parse::<isize>().unwrap_or(0);
        let (pc, target) = (address + 4, address.wrapping_add_signed(last));
        address += size;
        match text.split(['\t', '.']).next().unwrap() {
            "svc" => return (last as usize, address, loaded),
            "ldr" => loaded = Some(read((pc & !3).wrapping_add_signed(last), 4) as u32),
            "b" | "bl" => address = target,
            "beq" | "cbz" if is_zero => address = target,
            "bne" | "cbnz" if !is_zero => address = target,
            "beq" | "bne" | "cbz" | "cbnz" | "cmp" | "nop" => {}
            "tbb" => address = pc + 2 * read(pc + r0, 1),
            "tbh" => address = pc + 2 * read(pc + 2 * r0, 2),
            "lsls" => r0 *= 2,
            "ldrb" => r0 = read(r0 + 4, 1),
            "ldrh" => r0 = read(r0 + 4, 2),
            "add" if text.ends_with("pc") => r0 += pc,
            "add" => address = pc + r0,
            _ => panic!("unexpected {text}"),
        }
    }
}

#[test]
fn random_functions_go_where_they_should() {
    let mut random = Rng::with_seed(2);
    for cpu in ["cortex-m0", "cortex-m23", "cortex-m4"].repeat(40) {
        let (features, blocks) = (Features::of_cpu(cpu).unwrap(), random_blocks(&mut random));
        let code = output(features, false, |stream| write_blocks(stream, &blocks)).unwrap();
        let text = output(features, true, |stream| write_blocks(stream, &blocks)).unwrap();
        assert!(assemble(features, &text).unwrap() == code, "{cpu} {blocks:?}");
        let mut seen = std::vec![false; blocks.len()];
        let mut pending = std::vec![(0, 2)];
        while let Some((index, address)) = pending.pop() {
            if core::mem::replace(&mut seen[index], true) {
                continue;
            }
            let (successors, literal) = match blocks[index] {
                Step::Load(_, value) => (std::vec![index + 1], Some(value)),
                Step::Filler(_) => (std::vec![index + 1], None),
                Step::Jump(Condition::Always, target) => (std::vec![target], None),
                Step::Jump(_, target) | Step::JumpIfZero(target) => (std::vec![target, index + 1], None),
                Step::Table(ref targets) => (targets.clone(), None),
            };
            for (r0, expected) in successors.into_iter().enumerate() {
                let (reached, after, loaded) = run(&code, address, r0);
                assert_eq!((reached, loaded), (expected, literal), "{cpu}: block {index} of {blocks:?}");
                pending.push((reached, after));
            }
        }
    }
}

#[test]
fn conditional_instructions_share_blocks_and_loads_share_entries() {
    let text = output(Features::all(), true, |stream| {
        let (mut body, r0) = (Body::default(), Register::General(0));
        for condition in
            [Condition::Ne, Condition::Eq, Condition::Eq, Condition::Ne, Condition::Ne, Condition::Lt]
        {
            body.push(Instruction::literal(r0, Value::number(0x1234_5678)).when(condition));
        }
        body.write(stream);
    });
    let text = String::from_utf8(text.unwrap()).unwrap();
    let lines: Vec<_> =
        text.lines().filter(|line| line.starts_with("\tit") || line.contains(".long")).collect();
    assert_eq!(lines, ["\titeet\tne", "\tit\tne", "\tit\tlt", "\t.long\t305419896"]);
}
