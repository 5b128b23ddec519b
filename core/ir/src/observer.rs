//! People ask what the compiler did to a function, why, and how long that took. The stages must not have to care.
//!
//! So each stage holds a [`Watcher`] and tells it whenever a step ends or a decision falls. A watcher with no
//! [`Observer`] behind it costs one test, and an observer gets only shared references, so it cannot change the
//! code. An observed unit is compiled on one thread: events come in order, each about one step's work.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::{Function, Module, Origin, SymbolId, Value, Variable};

/// Is told what happens to one unit.
pub trait Observer: Send + Sync {
    /// A step of a stage has ended, and all time since the last event was its own.
    fn step(&self, stage: &'static str, name: &'static str, state: State<'_>);

    /// Whether decisions are worth explaining.
    fn wants_remarks(&self) -> bool;

    /// A decision has fallen about something in `function`.
    fn remark(&self, module: &Module, function: &Function, remark: Remark);

    /// Whether the assembly is to have a label wherever its origin changes.
    fn wants_marks(&self) -> bool;

    /// The code after `label` came from `origin` in `function`.
    fn mark(&self, label: Vec<u8>, function: SymbolId, origin: Origin);
}

/// Takes a line of text, and where what it shows came from.
pub type LineSink<'a> = &'a mut dyn FnMut(Origin, fmt::Arguments<'_>);

/// What a step leaves.
#[derive(Clone, Copy)]
pub enum State<'a> {
    /// Nothing that can be shown.
    Hidden,
    /// A function in IR.
    Ir(&'a Module, &'a Function, Change),
    /// A function in machine IR, with the IR that it was selected from and the means to print it.
    Machine(&'a Module, &'a Function, &'a dyn Fn(LineSink<'_>)),
}

/// How a function differs from when it was last shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Not at all.
    None,
    /// In any way, but each value and block that is left has the id that it had.
    InPlace,
    /// It may be a copy with other ids.
    Copied,
}

/// What a [`Remark`] is about.
#[derive(Clone, Copy, Debug)]
pub enum Topic {
    /// A callee.
    Symbol(SymbolId),
    /// An instruction or its result.
    Value(Value),
    /// A variable of the source.
    Variable(Variable),
    /// The loop that the remark's origin is in.
    Loop,
}

/// What was decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Decision {
    Inlined,
    NotInlined,
    PromotedToRegister,
    KeptInMemory,
    Unrolled,
    NotUnrolled,
    Hoisted,
    NotHoisted,
    SpilledToStack,
}

impl Decision {
    /// Each with its name and the pass that makes it.
    pub const ALL: [(Self, &str, &str); 9] = [
        (Self::Inlined, "inlined", "inline"),
        (Self::NotInlined, "not-inlined", "inline"),
        (Self::PromotedToRegister, "promoted-to-register", "promote"),
        (Self::KeptInMemory, "kept-in-memory", "promote"),
        (Self::Unrolled, "unrolled", "unroll"),
        (Self::NotUnrolled, "not-unrolled", "unroll"),
        (Self::Hoisted, "hoisted", "hoist"),
        (Self::NotHoisted, "not-hoisted", "hoist"),
        (Self::SpilledToStack, "spilled-to-stack", "allocate"),
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The pass that makes it.
    pub fn pass(self) -> &'static str {
        Self::ALL[self as usize].2
    }
}

/// A decision, explained.
#[derive(Clone, Debug)]
pub struct Remark {
    /// What was decided.
    pub decision: Decision,
    /// About what.
    pub topic: Topic,
    /// Where that is.
    pub origin: Origin,
    /// Why, in a word for tools.
    pub reason: &'static str,
    /// Why, for people, with the figures.
    pub detail: String,
}

/// A stage's way to the observer, if there is one.
#[derive(Clone, Default)]
pub struct Watcher(Option<(Arc<dyn Observer>, &'static str)>);

impl Watcher {
    /// Tells `observer` of the steps of `stage`.
    pub fn new(observer: Arc<dyn Observer>, stage: &'static str) -> Self {
        Self(Some((observer, stage)))
    }

    /// The observer.
    #[inline]
    pub fn observer(&self) -> Option<&dyn Observer> {
        self.0.as_ref().map(|(observer, _)| &**observer)
    }

    /// The step `name` has ended.
    #[inline]
    pub fn step(&self, name: &'static str, state: State<'_>) {
        if let Some((observer, stage)) = &self.0 {
            observer.step(stage, name, state);
        }
    }

    /// The pass `name` has ended, and may have changed `function`.
    #[inline]
    pub fn pass(&self, name: &'static str, module: &Module, function: &Function) {
        self.step(name, State::Ir(module, function, Change::InPlace));
    }

    /// Work on `function` starts or goes on, after work on the unit as a whole.
    #[inline]
    pub fn resume(&self, module: &Module, function: &Function) {
        self.step("unit", State::Ir(module, function, Change::Copied));
    }

    /// Runs `explain` if remarks are wanted, and passes on those that it makes.
    #[inline]
    pub fn explain(
        &self,
        module: &Module,
        function: &Function,
        explain: impl FnOnce(&mut dyn FnMut(Remark)),
    ) {
        if let Some(observer) = self.observer().filter(|observer| observer.wants_remarks()) {
            explain(&mut |remark| observer.remark(module, function, remark));
        }
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Watcher").field(&self.0.as_ref().map(|(_, stage)| stage)).finish()
    }
}
