//! RISC-V, whose traps push nothing.

use super::{AssemblyLine, Flow, Growth, Link, StackRules, is_one_of};

pub(crate) static RULES: StackRules = StackRules {
    link,
    frame_routines: &["__riscv_save_", "__riscv_restore_"],
    handlers: &["Trap_Handler"],
    last_resorts: &["Trap_Handler"],
    ..StackRules::plain(effect)
};

fn is_stack_pointer(word: &str) -> bool {
    is_one_of(word, &["sp", "x2"])
}

fn link(line: &AssemblyLine<'_>) -> Link {
    let mnemonic = line.mnemonic.trim_start_matches("c.");
    let names_link = is_one_of(line.operand(0), &["ra", "x1"]);
    let is_resumption = |operand| is_one_of(operand, &["mepc", "sepc", "0x341", "0x141"]);
    match mnemonic {
        "ret" => Link::Returns,
        "jr" if names_link => Link::Returns,
        "mret" | "sret" => Link::Resumes,
        _ if mnemonic.starts_with("csr") && mnemonic != "csrr" && line.each_operand().any(is_resumption) => {
            Link::SetsResumption
        }
        "sw" | "sd" | "swsp" | "sdsp" | "jal" | "jalr" => Link::Untouched,
        _ if !names_link || mnemonic.starts_with('b') => Link::Untouched,
        _ if line.is_based_on(is_stack_pointer) => Link::Restores,
        _ => Link::Sets,
    }
}

fn effect(line: &mut AssemblyLine<'_>) -> (Flow, Growth) {
    let (mnemonic, first) = (line.mnemonic.trim_start_matches("c."), line.operand(0));
    let links = !is_one_of(first, &["zero", "x0"]);
    let flow = match mnemonic {
        "jal" | "call" if links => Flow::Call,
        "jal" | "j" | "tail" | "jump" => Flow::Jump,
        "ret" | "mret" | "sret" | "unimp" => Flow::Return,
        "jr" if is_one_of(first, &["ra", "x1"]) => Flow::Return,
        "jalr" if links => Flow::PointerCall,
        "jalr" | "jr" => Flow::PointerJump,
        _ if ["beq", "bne", "blt", "bge", "bgt", "ble"].iter().any(|stem| mnemonic.starts_with(stem)) => {
            Flow::Branch
        }
        _ => Flow::Next,
    };
    let growth = match (mnemonic, line.operand(1), line.operand(2)) {
        _ if flow == Flow::Branch => Growth::NONE,
        _ if !is_stack_pointer(first) || is_one_of(mnemonic, &["sw", "sd"]) => {
            line.displaced_growth(is_stack_pointer)
        }
        ("addi" | "addi16sp", step, "") => Growth::of_step(line.number(step)),
        ("addi" | "add", source, step) if is_stack_pointer(source) => Growth::of_step(line.number(step)),
        _ => Growth::Unknown,
    };
    (flow, growth)
}
