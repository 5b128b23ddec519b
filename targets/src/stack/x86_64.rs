//! x86-64, in AT&T's syntax.

use super::{AssemblyLine, Flow, Growth, Pushed, StackRules, is_one_of};

/// An interrupt aligns the stack, and pushes five words and perhaps an error code.
pub(crate) static RULES: StackRules =
    StackRules { pushed: |_, _| Pushed { by_call: 8, by_interrupt: 48 }, ..StackRules::plain(effect) };

fn is_stack_pointer(word: &str) -> bool {
    is_one_of(word, &["%rsp", "%esp", "%sp", "%spl"])
}

fn effect(line: &mut AssemblyLine<'_>) -> (Flow, Growth) {
    if is_one_of(line.mnemonic, &["notrack", "bnd", "rep", "repz", "lock"]) {
        (line.mnemonic, line.operands) = line.operands.split_once([' ', '\t']).unwrap_or((line.operands, ""));
    }
    let (mnemonic, first, second) = (line.mnemonic, line.operand(0), line.operand(1));
    let starts = |stems: &[&str]| stems.iter().any(|stem| mnemonic.starts_with(stem));
    let is_computed = first.starts_with(['*', '%']) || first.ends_with(')') && first.contains('%');
    let flow = match () {
        () if starts(&["lcall"]) || starts(&["call"]) && is_computed => Flow::PointerCall,
        () if starts(&["ljmp"]) || starts(&["jmp"]) && is_computed => Flow::PointerJump,
        () if starts(&["call"]) => Flow::Call,
        () if starts(&["jmp"]) => Flow::Jump,
        () if starts(&["j", "loop"]) => Flow::Branch,
        () if starts(&["ret", "lret", "iret", "sysret", "ud2"]) => Flow::Return,
        () => Flow::Next,
    };
    let is_written = is_stack_pointer(line.each_operand().last().unwrap_or_default())
        && !starts(&["cmp", "test"])
        || starts(&["xchg", "xadd"]) && is_stack_pointer(first);
    let immediate = first.strip_prefix('$').filter(|_| second.eq_ignore_ascii_case("%rsp"));
    let growth = match immediate.and_then(|text| line.number(text)) {
        _ if starts(&["push"]) => Growth::Bytes(8),
        _ if is_one_of(mnemonic, &["pop", "popq", "popf", "popfq"]) && !is_written => Growth::Releases(8),
        _ if starts(&["leave"]) => Growth::Releases(u32::MAX),
        _ if starts(&["enter"]) => Growth::Unknown,
        _ if !is_written => line.displaced_growth(is_stack_pointer),
        _ if let Some(step) = first.strip_suffix("(%rsp)").filter(|_| starts(&["lea"])) => {
            Growth::of_step(line.number(step))
        }
        amount if starts(&["sub"]) => Growth::of_subtraction(amount),
        step if starts(&["add"]) => Growth::of_step(step),
        Some(mask @ ..0) if starts(&["and"]) => Growth::of_step(Some(mask + 1)),
        // The long way to write the first half of `leave`.
        _ if starts(&["mov"]) && first.eq_ignore_ascii_case("%rbp") => Growth::Releases(u32::MAX),
        _ => Growth::Unknown,
    };
    (flow, growth)
}
