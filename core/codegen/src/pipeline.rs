//! The way from one IR function to machine code that is ready to be written.

use alloc::vec::Vec;

use embcc_ir::{Function, Module};

use crate::allocate::Allocator;
use crate::constants::Constants;
use crate::debug::SourceFunction;
use crate::legalize::Legalizer;
use crate::placement::Placement;
use crate::select::{self, Survey};
use crate::{Code, Machine, MachineFunction, Options, Refusal, branches, tails};

/// The memory that one thread reuses from function to function.
#[derive(Default)]
pub(crate) struct Pipeline {
    legalizer: Legalizer,
    placement: Placement,
    survey: Survey,
    constants: Constants,
    allocator: Allocator,
}

impl<Op> Code<Op> {
    pub(crate) fn new(machine: &impl Machine) -> Self {
        Self { function: MachineFunction::new(machine.registers()), ops: Vec::new(), recipes: Vec::new() }
    }
}

impl Pipeline {
    pub fn compile<M: Machine>(
        &mut self,
        machine: &M,
        options: &Options,
        module: &Module,
        function: &mut Function,
        code: &mut Code<M::Op>,
    ) -> Result<(), Refusal> {
        let symbol = &module.symbols[function.symbol];
        let options = &options.for_function(symbol);
        code.function.frame.set_kind(symbol.flags, &function.signature);
        if !code.function.frame.is_ordinary() && !machine.has_special_functions() {
            let message = "the attributes 'naked' and 'interrupt' are not supported on this machine".into();
            return Err(Refusal { position: symbol.position, message });
        }
        self.legalizer.run(machine, options, module, function)?;
        self.placement.compute(options, module, function);
        let reserved = crate::RegisterSet(module.reserved_registers);
        select::run(machine, options, reserved, function, &self.placement, &mut self.survey, code)?;
        self.constants.place(options, &self.placement, &mut code.function);
        self.allocator.run(options, &mut code.function)?;
        code.function.frame.lay_out(function, machine.stack_align())?;
        code.function.source =
            options.debug.then(|| SourceFunction::of(options, function, &code.function.frame));
        // Unoptimized, a debugger must be able to stop at every `goto` and `break`.
        if options.optimizes() {
            branches::skip_empty_blocks(&mut code.function);
            tails::merge(options, code);
            branches::skip_empty_blocks(&mut code.function);
            branches::copy_short_ends(options, &mut code.function);
        }
        Ok(())
    }
}
