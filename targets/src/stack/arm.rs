//! Cortex-M.

use super::{AssemblyLine, Flow, Growth, Link, Pushed, StackRules, is_one_of};
use crate::arm::Features;

pub(crate) static RULES: StackRules = StackRules {
    pushed,
    link,
    veneer_bytes: 8,
    function_bit: 1,
    has_vector_table: true,
    last_resorts: &["Default_Handler"],
    ..StackRules::plain(effect)
};

/// Eight core registers and a word of padding; with a floating-point unit, `s0` to `s15`, its status and a spare
/// word. Secure code that a non-secure handler interrupts has the other registers saved too.
fn pushed(features: u64, _: u32) -> Pushed {
    let has = |feature| u32::from(Features::from_bits_retain(features).contains(feature));
    let (float, secure) = (has(Features::SINGLE), has(Features::SECURE));
    Pushed { by_call: 0, by_interrupt: 36 + 72 * float + secure * (40 + 64 * float) }
}

pub(super) const CONDITIONS: &[&str] =
    &["eq", "ne", "cs", "hs", "cc", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al"];

fn is_stack_pointer(word: &str) -> bool {
    is_one_of(word, &["sp", "r13"])
}

fn is_link(word: &str) -> bool {
    is_one_of(word, &["lr", "r14"])
}

fn is_counter(word: &str) -> bool {
    is_one_of(word, &["pc", "r15"])
}

fn effect(line: &mut AssemblyLine<'_>) -> (Flow, Growth) {
    let mnemonic = line.mnemonic.split('.').next().unwrap_or_default();
    (flow(mnemonic, line), growth(mnemonic, line))
}

/// Whether a list of registers has this one, or a range that ends with it.
fn lists(line: &AssemblyLine<'_>, is_wanted: fn(&str) -> bool) -> bool {
    line.operands.split(['{', '}', ',', '-']).any(|word| is_wanted(word.trim()))
}

fn link(line: &AssemblyLine<'_>) -> Link {
    let starts = |stems: &[&str]| stems.iter().any(|stem| line.mnemonic.starts_with(stem));
    let first = line.operand(0);
    let uses_stack = starts(&["push", "pop"])
        || starts(&["ldm", "stm"]) && is_stack_pointer(first.trim_end_matches('!').trim_end())
        || line.is_based_on(is_stack_pointer);
    match () {
        () if uses_stack && starts(&["pop", "ld"]) && lists(line, is_counter) => Link::ReturnsBySaved,
        () if uses_stack && starts(&["pop", "ld"]) && lists(line, is_link) => Link::Restores,
        () if uses_stack && lists(line, is_link) => Link::Saves,
        () if starts(&["bx"]) && is_link(first) || is_counter(first) => Link::Returns,
        // Handlers choose their way back by setting bits, or with a small negative number.
        () if starts(&["st", "cmp", "cmn", "tst", "teq", "orr", "bic", "mvn"]) => Link::Untouched,
        () if is_link(first) && !line.operand(1).to_ascii_lowercase().contains("0xffffff") => Link::Sets,
        () => Link::Untouched,
    }
}

fn flow(mnemonic: &str, line: &AssemblyLine<'_>) -> Flow {
    let is =
        |stem| mnemonic.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || CONDITIONS.contains(&rest));
    let (first, second) = (line.operand(0), line.operand(1));
    let is_conditional = CONDITIONS.iter().any(|condition| mnemonic.ends_with(condition));
    let leaves = if is_conditional { Flow::Next } else { Flow::Return };
    let loads_counter = (is("pop") || mnemonic.starts_with("ldm")) && lists(line, is_counter);
    match mnemonic {
        "b" => Flow::Jump,
        "udf" => Flow::Return,
        _ if is("b") || is("cbz") || is("cbnz") => Flow::Branch,
        _ if is("bl") => Flow::Call,
        _ if mnemonic.starts_with("blx") => Flow::PointerCall,
        _ if mnemonic.starts_with("bx") && is_link(first) => leaves,
        _ if loads_counter && (is("pop") || is_stack_pointer(first.trim_end_matches('!'))) => leaves,
        _ if is_counter(first) && (is_link(second) || second.eq_ignore_ascii_case("[sp]")) => leaves,
        _ if mnemonic.starts_with("bx") || loads_counter || is_counter(first) => Flow::PointerJump,
        _ => Flow::Next,
    }
}

fn growth(mnemonic: &str, line: &mut AssemblyLine<'_>) -> Growth {
    let starts = |stems: &[&str]| stems.iter().any(|stem| mnemonic.starts_with(stem));
    let (first, last) = (line.operand(0), line.each_operand().last().unwrap_or_default());
    let is_base = is_stack_pointer(first.trim_end_matches('!').trim_end());
    let is_step =
        line.operand(2).is_empty() || is_stack_pointer(line.operand(1)) && line.operand(3).is_empty();
    if starts(&["push", "vpush"])
        || is_base && starts(&["stmdb", "stmfd", "vstmdb", "ldmdb", "ldmea", "vldmdb"])
    {
        list_bytes(last).map_or(Growth::Unknown, Growth::Bytes)
    } else if is_one_of(mnemonic, &["pop", "vpop"])
        || is_base
            && first.ends_with('!')
            && is_one_of(mnemonic, &["ldm", "ldmia", "ldmfd", "vldm", "vldmia"])
    {
        list_bytes(last).map_or(Growth::NONE, Growth::Releases)
    } else if starts(&["msr"]) && is_one_of(first, &["msp"]) {
        Growth::Unknown
    } else if !is_base || starts(&["ldm", "stm", "str", "cmp", "cmn", "v"]) {
        line.bracketed_growth(is_stack_pointer)
    } else if is_step && starts(&["add"]) {
        Growth::of_step(line.number(last))
    } else if is_step && starts(&["sub"]) {
        Growth::of_subtraction(line.number(last))
    } else {
        Growth::Unknown
    }
}

/// The size of the registers in a list such as `{r4-r7, lr}`.
fn list_bytes(list: &str) -> Option<u32> {
    let number = |name: &str| {
        let named =
            ["sb", "sl", "fp", "ip", "sp", "lr", "pc"].iter().position(|known| is_one_of(name, &[known]));
        named
            .map(|index| 9 + index as u32)
            .or_else(|| name.strip_prefix(['r', 'R', 's', 'S', 'd', 'D'])?.parse().ok())
    };
    let items = list.strip_prefix('{')?.strip_suffix('}')?.split(',').map(|item| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let count = number(last.trim())?.checked_sub(number(first.trim())?).filter(|more| *more < 32)? + 1;
        Some(count * if first.trim().starts_with(['d', 'D']) { 8 } else { 4 })
    });
    items.sum()
}
