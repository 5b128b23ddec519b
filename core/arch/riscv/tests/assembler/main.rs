//! RISC-V assembly as its users meet it.

#[path = "../../../../asm/tests/referee/mod.rs"]
mod referee;

use embcc_asm::Stream;
use embcc_obj::Format;
use embcc_riscv::isa::Assembler;
use embcc_targets::Target;
use embcc_targets::riscv::Features;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/assembler");
const GNU_AS: &[&str] = &["riscv64-unknown-elf-as", "-march=rv32gc", "-mabi=ilp32"];

fn new_stream() -> Stream {
    let mut stream =
        Stream::for_object(&Assembler, Format::of(Target::named("riscv32-unknown-elf").unwrap()));
    stream.select_processor(Features::parse("rv32gc").unwrap().bits());
    stream
}

/// GNU as also marks where code starts, and words the attributes in its own way.
fn is_comparable(fact: &str) -> bool {
    !fact.starts_with(".riscv.attributes") && !fact.starts_with('$')
}

/// GNU as leaves a relocation for every branch, so these are compared with the instructions that they spell.
#[test]
fn custom_branches_reach_their_targets() {
    let facts = |text: &str| referee::facts(&referee::assemble(text.as_bytes()).unwrap());
    let custom = "1: .insn b BRANCH, 1, a0, a1, 2f; .insn j JAL, t0, outside; .insn cb C1, 6, a0, 1b; 2: .insn cj C1, 5, 1b";
    assert_eq!(facts(custom), facts("1: bne a0, a1, 2f; jal t0, outside; c.beqz a0, 1b; 2: c.j 1b"));
}
