//! What a bound on the stack must know of a machine: what the processor pushes by itself, and what a line of
//! hand-written assembly does to the stack pointer and to the flow of control.
//!
//! A line is judged by its text. Whatever changes the stack pointer in a way that is not listed is
//! [unknown](Growth::Unknown), so a gap here costs a bound and never makes one wrong.

pub(crate) mod aarch64;
pub(crate) mod arm;
pub(crate) mod avr;
pub(crate) mod riscv;
pub(crate) mod x86_64;

/// The facts of one instruction set.
#[derive(Debug)]
pub struct StackRules {
    /// Judges an instruction.
    pub effect: fn(&mut AssemblyLine<'_>) -> (Flow, Growth),
    /// What an instruction that `effect` has judged does with the address that its function returns to.
    pub link: fn(&AssemblyLine<'_>) -> Link,
    /// What the processor pushes, given its [features](crate::Processor::features) and ELF's flags.
    pub pushed: fn(u64, u32) -> Pushed,
    /// The most that one of the linker's veneers holds for a moment.
    pub veneer_bytes: u32,
    /// Set in every pointer to a function.
    pub function_bit: u64,
    /// Whether the processor starts from a table whose second word points at the entry point.
    pub has_vector_table: bool,
    /// What the names of the routines that build a caller's frame start with. The caller has counted their bytes.
    pub frame_routines: &'static [&'static str],
    /// What the names of the handlers that the start-up code refers to start with.
    pub handlers: &'static [&'static str],
    /// The library's handlers for what a program does not handle, which never return to it.
    pub last_resorts: &'static [&'static str],
    /// The library's routine that saves registers and calls one of those, if they are plain functions.
    pub dispatcher: Option<&'static str>,
}

impl StackRules {
    /// The rules for ELF's `e_machine`.
    pub fn of(elf_machine: u16) -> Option<&'static Self> {
        crate::Architecture::numbered(elf_machine).map(|architecture| architecture.stack)
    }

    const fn plain(effect: fn(&mut AssemblyLine<'_>) -> (Flow, Growth)) -> Self {
        Self {
            effect,
            link: |line| {
                let returns = ["ret", "lret", "iret"].iter().any(|stem| line.mnemonic.starts_with(stem));
                if returns { Link::ReturnsAsCalled } else { Link::Untouched }
            },
            pushed: |_, _| Pushed { by_call: 0, by_interrupt: 0 },
            veneer_bytes: 0,
            function_bit: 0,
            has_vector_table: false,
            frame_routines: &[],
            handlers: &[],
            last_resorts: &[],
            dispatcher: None,
        }
    }
}

/// The bytes that the processor itself puts on the stack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pushed {
    /// The return address. Every function's frame includes it.
    pub by_call: u32,
    /// On the way into a handler, beyond that.
    pub by_interrupt: u32,
}

/// An instruction that has been assembled without an error.
pub struct AssemblyLine<'text> {
    /// In lower case.
    pub mnemonic: &'text str,
    /// As written.
    pub operands: &'text str,
    /// The value of an expression, if that is a number by now.
    pub evaluate: &'text mut dyn FnMut(&str) -> Option<i64>,
}

impl<'text> AssemblyLine<'text> {
    /// Cuts the operands at the commas that are outside all brackets.
    fn each_operand(&self) -> impl Iterator<Item = &'text str> + use<'text> {
        let mut depth = 0;
        let pieces = self.operands.split(move |character| {
            depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
            character == ',' && depth == 0
        });
        pieces.map(str::trim).filter(|operand| !operand.is_empty())
    }

    /// Empty if there is none such.
    fn operand(&self, index: usize) -> &'text str {
        self.each_operand().nth(index).unwrap_or_default()
    }

    fn number(&mut self, text: &str) -> Option<i64> {
        match text.trim().trim_start_matches(['#', '$']) {
            "" => Some(0),
            expression => (self.evaluate)(expression),
        }
    }

    /// For `[sp, offset]`, `[sp, offset]!` and `[sp], offset`, how far below the stack pointer they reach.
    fn bracketed_growth(&mut self, is_stack_pointer: fn(&str) -> bool) -> Growth {
        let parts = self.operands.split_once('[').and_then(|(_, rest)| rest.split_once(']'));
        let Some((inside, after)) = parts else { return Growth::NONE };
        let (base, offset) = inside.split_once(',').unwrap_or((inside, ""));
        match (is_stack_pointer(base.trim()), after.trim()) {
            (false, _) => Growth::NONE,
            (true, "") => Growth::of_reach(self.number(offset)),
            (true, "!") => Growth::of_step(self.number(offset)),
            (true, after) => Growth::of_step(self.number(after.trim_start_matches(','))),
        }
    }

    /// Whether it has an operand such as `[sp, 8]` or `8(sp)`.
    fn is_based_on(&self, is_stack_pointer: fn(&str) -> bool) -> bool {
        let mut insides = self.operands.split(['[', '(']).skip(1);
        insides.any(|inside| {
            inside.split([',', ']', ')']).next().is_some_and(|base| is_stack_pointer(base.trim()))
        })
    }

    /// How far below the stack pointer `offset(sp)` reaches.
    fn displaced_growth(&mut self, is_stack_pointer: fn(&str) -> bool) -> Growth {
        let offset = self.each_operand().find_map(|operand| {
            let (offset, registers) = operand.strip_suffix(')')?.rsplit_once('(')?;
            is_stack_pointer(registers.split(',').next()?.trim()).then_some(offset)
        });
        Growth::of_reach(offset.and_then(|offset| self.number(offset)))
    }
}

/// Where an instruction leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// To the next.
    Next,
    /// To the next, or to the one after that.
    Skip,
    /// To its label, and back.
    Call,
    /// To its label, or to the next.
    Branch,
    /// To its label.
    Jump,
    /// To an address in a register or in memory, and back.
    PointerCall,
    /// To such an address.
    PointerJump,
    /// Back to the caller, or nowhere.
    Return,
}

/// What an instruction does with a return address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Nothing.
    Untouched,
    /// Pushes the link register, before anything else that it pushes.
    Saves,
    /// Loads the link register from the stack.
    Restores,
    /// Puts something else there.
    Sets,
    /// Sets the address at which an exception ends.
    SetsResumption,
    /// Jumps to the link register.
    Returns,
    /// Jumps to the last word that it pops.
    ReturnsBySaved,
    /// Jumps to the top of the stack, where a call leaves its address.
    ReturnsAsCalled,
    /// Ends an exception.
    Resumes,
}

/// What an instruction takes of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// It lowers the stack pointer by at most so many bytes.
    Bytes(u32),
    /// It reaches so far below the stack pointer, and leaves that alone.
    Reaches(u32),
    /// It gives so many bytes back.
    Releases(u32),
    /// It sets the stack pointer to something that its text does not tell.
    Unknown,
}

impl Growth {
    /// Nothing.
    pub const NONE: Self = Self::Bytes(0);

    /// For adding `step` to the stack pointer.
    fn of_step(step: Option<i64>) -> Self {
        match step.map(|step| (step > 0, u32::try_from(step.unsigned_abs()))) {
            Some((true, Ok(bytes))) => Self::Releases(bytes),
            Some((false, Ok(bytes))) => Self::Bytes(bytes),
            _ => Self::Unknown,
        }
    }

    /// For an access at `offset` from the stack pointer.
    fn of_reach(offset: Option<i64>) -> Self {
        match offset {
            Some(offset @ ..0) => u32::try_from(offset.unsigned_abs()).map_or(Self::Unknown, Self::Reaches),
            _ => Self::NONE,
        }
    }

    fn of_subtraction(amount: Option<i64>) -> Self {
        Self::of_step(amount.and_then(i64::checked_neg))
    }
}

fn is_one_of(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests;
