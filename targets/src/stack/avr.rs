//! AVR, where an interrupt pushes what a call does.

use super::{AssemblyLine, Flow, Growth, Pushed, StackRules};

pub(crate) static RULES: StackRules = StackRules {
    pushed,
    handlers: &["__vector_"],
    last_resorts: &["unhandled", "__vector_default"],
    frame_routines: &["__prologue_saves__", "__epilogue_restores__"],
    ..StackRules::plain(effect)
};

/// ELF's flags name the family, and those with more than 128 KiB of flash have a counter of three bytes.
fn pushed(_: u64, elf_flags: u32) -> Pushed {
    Pushed { by_call: if matches!(elf_flags & 0x7f, 6 | 106 | 107) { 3 } else { 2 }, by_interrupt: 0 }
}

fn effect(line: &mut AssemblyLine<'_>) -> (Flow, Growth) {
    const STACK_POINTER_PORT: i64 = 0x3d;
    const PORTS_IN_MEMORY: i64 = 0x20;
    let mnemonic = line.mnemonic;
    let flow = match mnemonic {
        "call" | "rcall" => Flow::Call,
        "jmp" | "rjmp" => Flow::Jump,
        "icall" | "eicall" => Flow::PointerCall,
        "ijmp" | "eijmp" => Flow::PointerJump,
        "ret" | "reti" => Flow::Return,
        "cpse" | "sbrc" | "sbrs" | "sbic" | "sbis" => Flow::Skip,
        _ if mnemonic.starts_with("br") && mnemonic != "break" => Flow::Branch,
        _ => Flow::Next,
    };
    let is_stack_pointer = |address: i64, low: i64| (low..low + 2).contains(&address);
    let growth = match mnemonic {
        "push" => Growth::Bytes(1),
        "pop" => Growth::Releases(1),
        "out"
            if line.number(line.operand(0)).is_none_or(|port| is_stack_pointer(port, STACK_POINTER_PORT)) =>
        {
            Growth::Unknown
        }
        "sts"
            if (line.number(line.operand(0)))
                .is_some_and(|address| is_stack_pointer(address, STACK_POINTER_PORT + PORTS_IN_MEMORY)) =>
        {
            Growth::Unknown
        }
        _ => Growth::NONE,
    };
    (flow, growth)
}
