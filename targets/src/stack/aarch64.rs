//! AArch64, whose exceptions push nothing.

use super::arm::CONDITIONS;
use super::{AssemblyLine, Flow, Growth, Link, StackRules, is_one_of};

pub(crate) static RULES: StackRules = StackRules {
    handlers: &["Sync_Handler", "IRQ_Handler", "FIQ_Handler", "SError_Handler"],
    link,
    dispatcher: Some("call_handler"),
    ..StackRules::plain(effect)
};

fn is_stack_pointer(word: &str) -> bool {
    is_one_of(word, &["sp", "wsp"])
}

fn is_link(word: &str) -> bool {
    is_one_of(word, &["x30", "w30", "lr"])
}

fn link(line: &AssemblyLine<'_>) -> Link {
    let starts = |stems: &[&str]| stems.iter().any(|stem| line.mnemonic.starts_with(stem));
    let is_written = is_link(line.operand(0)) || starts(&["ldp"]) && is_link(line.operand(1));
    match () {
        () if starts(&["ret"]) => Link::Returns,
        () if starts(&["eret"]) => Link::Resumes,
        () if starts(&["msr"]) && line.operand(0).to_ascii_lowercase().starts_with("elr_") => {
            Link::SetsResumption
        }
        () if !is_written || starts(&["st", "cmp", "cmn", "tst", "cb", "tb"]) => Link::Untouched,
        () if line.is_based_on(is_stack_pointer) => Link::Restores,
        () => Link::Sets,
    }
}

fn effect(line: &mut AssemblyLine<'_>) -> (Flow, Growth) {
    let mnemonic = line.mnemonic;
    let condition = mnemonic.strip_prefix('b').map(|rest| rest.trim_start_matches('.'));
    let flow = match mnemonic {
        "b" => Flow::Jump,
        "bl" => Flow::Call,
        "cbz" | "cbnz" | "tbz" | "tbnz" => Flow::Branch,
        "eret" | "udf" | "brk" => Flow::Return,
        _ if condition.is_some_and(|condition| CONDITIONS.contains(&condition)) => Flow::Branch,
        "ret" if !line.operand(0).is_empty() && !is_link(line.operand(0)) => Flow::PointerJump,
        _ if mnemonic.starts_with("ret") => Flow::Return,
        _ if mnemonic.starts_with("blr") => Flow::PointerCall,
        _ if mnemonic.starts_with("br") => Flow::PointerJump,
        _ => Flow::Next,
    };
    if !is_stack_pointer(line.operand(0)) || is_one_of(mnemonic, &["cmp", "cmn"]) {
        return (flow, line.bracketed_growth(is_stack_pointer));
    }
    let shift = line.operand(3).get(3..).map_or(Some(0), |count| line.number(count));
    let amount = line.number(line.operand(2)).filter(|_| is_stack_pointer(line.operand(1)));
    let amount = amount.zip(shift).and_then(|(amount, shift)| amount.checked_mul(1 << (shift & 15)));
    let growth = match mnemonic {
        "add" => Growth::of_step(amount),
        "sub" => Growth::of_subtraction(amount),
        _ => Growth::Unknown,
    };
    (flow, growth)
}
