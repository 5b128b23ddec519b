//! `asm goto` with outputs in registers.
//!
//! A terminator of the IR has no results, so the statement becomes a plain `asm` with one more output. Each of
//! its labels stands for a few instructions at the end of the text that set that output, and a switch on it
//! follows. The other outputs are thus valid on every path.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use embcc_ir::{AsmOperandKind, AsmStep, Case, InlineAsm, Value};

use super::function::Lowerer;
use crate::tree::LabelId;

fn landing(number: usize) -> String {
    format!(".Lasm_goto_%=_{number}")
}

/// Changes each reference to a label to that of its landing, and moves the numbers beyond the operands up by one.
fn redirect(asm: &InlineAsm) -> Vec<u8> {
    let count = asm.operands.len();
    let first_label = count + asm.operands.iter().filter(|operand| operand.constraint.contains('+')).count();
    let (mut text, mut rest) = (Vec::new(), &asm.template[..]);
    while !rest.is_empty() {
        let prefix = match rest {
            [b'%', letter, digit, ..] if letter.is_ascii_alphabetic() && digit.is_ascii_digit() => 2,
            [b'%', digit, ..] if digit.is_ascii_digit() => 1,
            _ => {
                let (plain, after) = rest.split_at(if rest.starts_with(b"%%") { 2 } else { 1 });
                text.extend_from_slice(plain);
                rest = after;
                continue;
            }
        };
        let end = prefix + rest[prefix..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let number = str::from_utf8(&rest[prefix..end]).ok().and_then(|digits| digits.parse::<u16>().ok());
        match usize::from(number.unwrap_or(u16::MAX)) {
            number if (first_label..first_label + asm.labels.len()).contains(&number) => {
                text.extend(landing(1 + number - first_label).bytes());
            }
            number => {
                text.extend_from_slice(&rest[..prefix]);
                text.extend((number + usize::from(number >= count)).to_string().bytes());
            }
        }
        rest = &rest[end..];
    }
    text
}

impl Lowerer<'_, '_> {
    /// Gives a statement a last output in place of its labels: 0, or the number of the label, counted from 1.
    pub fn replace_labels(&mut self, asm: &mut InlineAsm, arguments: &mut Vec<Value>) {
        let abi = self.shared.layouts.abi;
        asm.template = redirect(asm);
        for number in 1..=asm.labels.len() {
            let [skip, set] = [AsmStep::Jump(&landing(0)), AsmStep::Set(asm.operands.len(), number)]
                .map(|step| abi.spell(step));
            asm.template.extend(format!("\n{skip}\n{}:\n{set}", landing(number)).bytes());
        }
        asm.template.extend(format!("\n{}:", landing(0)).bytes());
        asm.labels.clear();
        asm.operands.push(self.word_operand("+&r", AsmOperandKind::InputOutput));
        arguments.push(self.builder.integer(self.pointer(), 0));
    }

    /// Goes where the output of [`Self::replace_labels`] says.
    pub fn follow_label(&mut self, number: Value, labels: &[LabelId]) {
        let next = self.builder.new_block();
        let cases: Vec<_> = (1..)
            .zip(labels)
            .map(|(low, label)| (Case { low, high: low }, self.label_block(*label)))
            .collect();
        self.builder.switch(number, next, cases);
        self.builder.start_block(next);
    }
}
