//! RISC-V, whose traps push nothing.

use super::{AssemblyLine, Flow, Growth, StackRules, is_one_of};

pub(super) static RULES: StackRules = StackRules {
    frame_routines: &["__riscv_save_", "__riscv_restore_"],
    handlers: &["Trap_Handler"],
    last_resorts: &["Trap_Handler"],
    ..StackRules::plain(243, effect)
};

fn is_stack_pointer(word: &str) -> bool {
    is_one_of(word, &["sp", "x2"])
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
