//! The way from one IR function to machine code that is ready to be written.

use alloc::vec::Vec;

use embcc_ir::observer::{State, Watcher};
use embcc_ir::{Function, Module};

use crate::allocate::Allocator;
use crate::anchors::Anchors;
use crate::bases::Bases;
use crate::callees::Destroyed;
use crate::constants::Constants;
use crate::debug::{DebugDetail, Selected, SourceFunction, Tracker};
use crate::legalize::Legalizer;
use crate::placement::Placement;
use crate::reloads::Reloads;
use crate::select::{self, Survey};
use crate::shrink_wrap::{self, Wrapper};
use crate::{
    Code, Constraint, InstructionKind, Location, Machine, MachineFunction, Options, Pass, Refusal, ShortForm,
    branches, fall_through, print, returns, spills, tails,
};

/// What a function may know of the rest of its unit.
#[derive(Default)]
pub(crate) struct Neighbours {
    pub anchors: Anchors,
    pub destroyed: Destroyed,
    pub watcher: Watcher,
}

/// What all the steps of one function are given.
struct Job<'a, M> {
    machine: &'a M,
    options: &'a Options,
    module: &'a Module,
    neighbours: &'a Neighbours,
}

impl<M: Machine> Job<'_, M> {
    /// Tells the watcher that a step has left this code.
    fn show(&self, step: &'static str, function: &Function, code: &Code<M::Op>) {
        let state = State::Machine(self.module, function, &|line| print::print(code, line));
        self.neighbours.watcher.step(step, state);
    }
}

/// The memory that one thread reuses from function to function.
#[derive(Default)]
pub(crate) struct Pipeline {
    legalizer: Legalizer,
    wrapper: Wrapper,
    placement: Placement,
    bases: Bases,
    survey: Survey,
    constants: Constants,
    allocator: Allocator,
    reloads: Reloads,
    tracker: Tracker,
}

impl<Op> Code<Op> {
    pub(crate) fn new(machine: &impl Machine) -> Self {
        Self { function: MachineFunction::new(machine.registers()), ops: Vec::new(), recipes: Vec::new() }
    }

    fn note_short_forms(&mut self, machine: &impl Machine<Op = Op>) {
        let function = &self.function;
        let forms = function.instructions.iter().map(|instruction| {
            match (instruction.kind, &function.operands[instruction.operands()]) {
                (InstructionKind::Ops, _) => machine.short_form(&self.ops[instruction.ops()]),
                (InstructionKind::Marker, [_, source])
                    if source.constraint == Constraint::Tied(0)
                        && let Location::Constant(recipe) = function.home(source.value) =>
                {
                    machine.short_form(&self.recipes[recipe as usize..][..1])
                }
                _ => ShortForm::Indifferent,
            }
        });
        self.function.short_forms = forms.collect();
    }
}

impl Pipeline {
    pub fn compile<M: Machine>(
        &mut self,
        machine: &M,
        options: &Options,
        module: &Module,
        neighbours: &Neighbours,
        function: &mut Function,
        code: &mut Code<M::Op>,
    ) -> Result<(), Refusal> {
        let symbol = &module.symbols[function.symbol];
        let options = &options.for_function(symbol);
        code.function.frame.set_kind(symbol.flags, &function.signature);
        if code.function.frame.interrupt.is_some() && !machine.has_interrupt_functions() {
            let message = "the attribute 'interrupt' is not supported on this machine".into();
            return Err(Refusal { position: symbol.position, message });
        }
        let job = Job { machine, options, module, neighbours };
        self.prepare(&job, function, code.function.frame.is_ordinary())?;
        self.select_and_allocate(&job, function, code)?;
        let is_downwards = machine.counts_locals_downwards(&code.function.frame);
        code.function.frame.lay_out(function, machine.stack_align(), is_downwards)?;
        code.function.source = match options.debug {
            _ if options.follows_notes(function) => {
                Some(self.tracker.finish(function, &mut code.function).into())
            }
            DebugDetail::None | DebugDetail::Frames => None,
            _ => Some(SourceFunction::without_notes(function, &code.function.frame).into()),
        };
        // Unoptimized, a debugger must be able to stop at every `goto` and `break`.
        if options.optimizes() {
            neighbours.watcher.explain(module, function, |tell| {
                spills::explain(function, &code.function, &|value| self.survey.register(value), tell)
            });
            self.tidy(&job, function, code);
        }
        job.show("layout", function, code);
        Ok(())
    }

    /// The steps that work on the IR. The last of them need its blocks placed.
    fn prepare(
        &mut self,
        job: &Job<'_, impl Machine>,
        function: &mut Function,
        is_ordinary: bool,
    ) -> Result<(), Refusal> {
        let Job { machine, options, module, neighbours } = *job;
        let watcher = &neighbours.watcher;
        watcher.resume(module, function);
        neighbours.anchors.rewrite(function);
        watcher.pass("anchors", module, function);
        self.legalizer.run(machine, options, module, function)?;
        watcher.pass("legalize", module, function);
        if options.runs(Pass::TailCalls) && is_ordinary {
            returns::expose_tail_calls(function);
            watcher.pass("tail-calls", module, function);
        }
        if options.runs(Pass::ShrinkWrap) && is_ordinary && machine.can_delay_frame() {
            self.wrapper.prepare(machine, function);
            watcher.pass("shrink-wrap", module, function);
        }
        self.placement.compute(options, module, function);
        watcher.step("place-blocks", State::Hidden);
        if options.runs(Pass::Bases) {
            self.bases.run(machine, &self.placement, function);
            watcher.pass("bases", module, function);
        }
        Ok(())
    }

    fn select_and_allocate<M: Machine>(
        &mut self,
        job: &Job<'_, M>,
        function: &Function,
        code: &mut Code<M::Op>,
    ) -> Result<(), Refusal> {
        let Job { machine, options, module, neighbours } = *job;
        let mut selected = *options;
        loop {
            select::run(
                machine,
                &selected,
                (module, &neighbours.destroyed),
                function,
                &self.placement,
                &mut self.survey,
                code,
            )?;
            let frame = &mut code.function.frame;
            let realignment = frame.outgoing_align.bytes().saturating_sub(machine.stack_align());
            frame.references.settle(function, &mut self.survey, realignment);
            self.wrapper.mark(machine, &self.placement, &mut code.function);
            self.constants.place(options, &self.placement, &mut code.function);
            if options.runs(Pass::Recolor) {
                code.note_short_forms(machine);
            }
            job.show("select", function, code);
            self.allocator.run(options, &mut code.function, |allocated, schedule| {
                if options.follows_notes(function) {
                    let selected =
                        Selected::new(machine, options, module, function, (&self.placement, &self.survey));
                    self.tracker.run(selected, allocated, schedule);
                }
            })?;
            job.show("allocate", function, code);
            // Only now is it known whether anything is spilled, and so whether the frame pointer can be spared.
            let frame = &code.function.frame;
            if frame.local_bytes == 0
                || frame.has_frame_pointer
                || selected.frame_pointer
                || machine.has_stack_offsets()
            {
                return Ok(());
            }
            selected.frame_pointer = true;
        }
    }

    /// The steps that follow allocation, which its checker does not see.
    fn tidy<M: Machine>(&mut self, job: &Job<'_, M>, function: &Function, code: &mut Code<M::Op>) {
        let options = job.options;
        shrink_wrap::confirm(&mut code.function);
        branches::skip_empty_blocks(&mut code.function);
        if options.runs(Pass::ShareTails) {
            tails::merge(options, code);
            branches::skip_empty_blocks(&mut code.function);
            job.show("share-tails", function, code);
        }
        if options.runs(Pass::Reloads) {
            self.reloads.run(code);
            branches::skip_empty_blocks(&mut code.function);
            job.show("reloads", function, code);
        }
        branches::copy_short_ends(options, &mut code.function);
        if options.runs(Pass::FallThrough) {
            fall_through::run(&mut code.function);
            job.show("fall-through", function, code);
        }
        if code.function.frame.is_naked {
            branches::lead_to_end(&mut code.function);
        }
        shrink_wrap::place_prologue(&mut code.function);
    }
}
