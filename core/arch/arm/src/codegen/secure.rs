//! Leaving TrustZone's secure state, by a call or a return, without leaving a secret in a register.
//!
//! Each register that carries no value is overwritten with something that the other side knows anyway: the address
//! to which control goes. For a call, the runtime deals with the registers that a callee must keep, and the flags.

use embcc_codegen::{RegisterSet, Unwind};
use embcc_ir::{Parameter, Place, Type};
use embcc_targets::arm::Features;

use super::emit::Writer;
use crate::abi::ARGUMENT_REGISTERS;
use crate::isa::Mnemonic::*;
use crate::isa::{Instruction, Operand, Register, Vocabulary};
use crate::registers::{DESTROYED_BY_CALLS, IP, S0};

/// Where the runtime expects the address of a non-secure function.
pub(super) const CALLEE: u8 = 4;
const CALL_ROUTINE: &[u8] = b"__gnu_cmse_nonsecure_call";
/// The bits of FPSCR that tell of earlier computations: the exceptions so far, and the condition flags.
const FLOAT_HISTORY: [u32; 2] = [0x9f, 0xf000_0000];

/// The register units that carry some arguments or results.
pub(super) fn units_of(values: &[Parameter]) -> RegisterSet {
    let units = values.iter().map(|value| match value.place {
        Place::Register(first) => (if value.ty == Type::F64 { 3 } else { 1 }) << first,
        Place::Stack(_) => 0,
    });
    RegisterSet(units.fold(0, |all, units| all | units))
}

fn word(vocabulary: Vocabulary, name: &str) -> Operand {
    Operand::Word(vocabulary, vocabulary.number(name.as_bytes()).expect("the vocabulary has this word"))
}

impl Writer<'_, '_> {
    pub(super) fn call_non_secure(&mut self, arguments: RegisterSet) {
        // An even address makes `blxns` change the state.
        let address = Register::General(CALLEE);
        self.put_short(Lsr, [address.into(), address.into(), 1.into()]);
        self.put_short(Lsl, [address.into(), address.into(), 1.into()]);
        // Where no argument can be in them, the runtime hides all floating-point registers at once.
        self.overwrite_all_but(arguments, address, self.features.contains(Features::HARD_FLOAT));
        let routine = self.emitter.stream.symbol(CALL_ROUTINE);
        self.write(Instruction::new(Bl, [Operand::Target]).with_value(routine));
        (DESTROYED_BY_CALLS | RegisterSet::only(CALLEE)).for_each(|unit| self.forget(unit));
    }

    pub(super) fn return_to_non_secure(&mut self, results: RegisterSet) {
        let (has_floats, scratch) = (self.features.contains(Features::SINGLE), Register::General(IP));
        self.epilogue(ARGUMENT_REGISTERS, false);
        if has_floats {
            let status = word(Vocabulary::FloatSpecial, "fpscr");
            self.put(Vmrs, [scratch.into(), status]);
            for bits in FLOAT_HISTORY {
                self.put(Bic, [scratch.into(), scratch.into(), (bits as i32).into()]);
            }
            self.put(Vmsr, [status, scratch.into()]);
        }
        self.overwrite_all_but(results, Register::LR, has_floats);
        self.put(Mov, [scratch.into(), Register::LR.into()]);
        let flags = if self.features.contains(Features::DSP) { "apsr_nzcvqg" } else { "apsr_nzcvq" };
        self.put(Msr, [word(Vocabulary::WrittenSpecial, flags), Register::LR.into()]);
        self.put(Bxns, [Register::LR.into()]);
        self.unwind(&[Unwind::Restore]);
    }

    /// Copies `harmless` to the argument registers outside `kept`.
    fn overwrite_all_but(&mut self, kept: RegisterSet, harmless: Register, floats_too: bool) {
        for number in (0..ARGUMENT_REGISTERS).filter(|number| !kept.contains(*number)) {
            self.put(Mov, [Register::General(number).into(), harmless.into()]);
        }
        for double in (0..8).filter(|_| floats_too) {
            let mut singles = [2 * double, 2 * double + 1].into_iter().filter(|it| !kept.contains(S0 + it));
            match (singles.next(), singles.next()) {
                (Some(_), Some(_)) => {
                    self.put(Vmov, [Register::Double(double).into(), harmless.into(), harmless.into()])
                }
                (Some(single), None) => self.put(Vmov, [Register::Single(single).into(), harmless.into()]),
                _ => {}
            }
        }
    }
}
