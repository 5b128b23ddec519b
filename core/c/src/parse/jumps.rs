//! Labels, and what a jump must do or may not do when it crosses a declaration.
//!
//! Declarations that matter to jumps (cleanups, variable-length arrays) and statement expressions are
//! *guards*, which form a tree by scope. A jump runs the exit code of the guards that it leaves, spelt out as
//! plain statements, and is refused if it enters one. `goto` is settled when the function ends.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::{Name, Position};
use embcc_pp::Token;

use super::Parser;
use super::report::{DECLARED_HERE, DEFINED_HERE};
use super::scope::{Meaning, Namespace};
use super::switch::OpenSwitch;
use crate::tree::{ExprId, Label, LabelId, StmtId, StmtKind};
use crate::types::{Class, Type};

/// A node of the tree of guards. A guard's number is greater than its parent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Guard(u32);

impl Guard {
    /// The root, which guards nothing.
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy)]
pub(super) enum GuardKind {
    /// The call that a `cleanup` attribute asks for.
    Cleanup(ExprId),
    /// What frees a variable-length array.
    Stack(ExprId),
    VariablyModified,
    /// A name that is variably modified only to ISO C.
    FoldedLength,
    StatementExpression,
}

#[derive(Clone, Copy)]
struct GuardNode {
    kind: GuardKind,
    parent: Guard,
    position: Position,
}

#[derive(Default)]
pub(super) struct Jumps {
    guards: Vec<GuardNode>,
    /// The innermost guard at the present point.
    pub current: Guard,
    /// The guard at the statement that `break` leaves, if there is one.
    pub break_to: Option<Guard>,
    pub continue_to: Option<Guard>,
    pub switches: Vec<OpenSwitch>,
    /// A `[[fallthrough]]` that reaches the present point.
    pub fallthrough: Option<Position>,
    /// The guard at each named label that has been defined.
    labels: SecondaryMap<LabelId, Option<Guard>>,
    gotos: Vec<(StmtId, LabelId, Guard)>,
}

impl Jumps {
    pub fn reset(&mut self) {
        self.guards.clear();
        self.labels.clear();
        self.gotos.clear();
        self.fallthrough = None;
        self.current = Guard::NONE;
    }

    /// Puts the rest of the present scope under a new guard.
    pub fn guard(&mut self, kind: GuardKind, position: Position) {
        self.guards.push(GuardNode { kind, parent: self.current, position });
        self.current = Guard(self.guards.len() as u32);
    }

    fn node(&mut self, guard: Guard) -> &mut GuardNode {
        &mut self.guards[guard.0 as usize - 1]
    }

    /// Stops freeing the arrays in scope, since memory from `alloca` above them must outlive them.
    pub fn keep_stack(&mut self) {
        let mut guard = self.current;
        while guard != Guard::NONE {
            let node = self.node(guard);
            if let GuardKind::Stack(_) = node.kind {
                node.kind = GuardKind::VariablyModified;
            }
            guard = node.parent;
        }
    }
}

impl Parser<'_> {
    /// Keeps jumps out of the scope of a name, if it has a variably modified type.
    #[inline]
    pub(super) fn guard_type(&mut self, ty: Type, position: Position) {
        if self.types().is(ty, Class::VARIABLY_MODIFIED) {
            self.jumps.guard(GuardKind::VariablyModified, position);
        } else if self.types().is(ty, Class::HAS_FOLDED_LENGTH) {
            self.jumps.guard(GuardKind::FoldedLength, position);
        }
    }

    /// Pushes the exit code of a jump from under one guard to under another, and checks what it enters.
    #[inline]
    pub(super) fn cross_guards(&mut self, from: Guard, to: Guard, position: Position) {
        if from != to {
            self.cross_some_guards(from, to, position);
        }
    }

    #[inline(never)]
    fn cross_some_guards(&mut self, mut from: Guard, mut to: Guard, position: Position) {
        while from != to {
            let is_leaving = from > to;
            let node = *self.jumps.node(from.max(to));
            *(if is_leaving { &mut from } else { &mut to }) = node.parent;
            let entered = match node.kind {
                GuardKind::Cleanup(exit) | GuardKind::Stack(exit) if is_leaving => {
                    self.push_statement(StmtKind::Expression(exit), position);
                    continue;
                }
                GuardKind::FoldedLength if !is_leaving => {
                    self.extension(position, "a jump into the scope of a name with a variably modified type");
                    continue;
                }
                GuardKind::StatementExpression if !is_leaving => "a statement expression",
                GuardKind::Stack(_) | GuardKind::VariablyModified if !is_leaving => {
                    "the scope of a name with a variably modified type"
                }
                _ => continue,
            };
            self.error_with_note(
                position,
                "cannot jump into {}",
                &[&entered],
                (node.position, "it starts here"),
            );
            return;
        }
    }

    /// Ends the guards of a scope that is closing.
    #[inline]
    pub(super) fn leave_guards(&mut self, outside: Guard) {
        self.cross_guards(self.jumps.current, outside, self.token.position);
        self.jumps.current = outside;
    }

    pub(super) fn add_label(&mut self, name: Option<Name>, position: Position) -> LabelId {
        self.body.labels.push(Label { name, position, is_address_taken: false })
    }

    /// The label that a name stands for, defined or not.
    pub(super) fn label_named(&mut self, token: Token) -> LabelId {
        if let Meaning::Label(label) = self.scopes.get(Namespace::Label, token.name).meaning {
            let local = &mut self.body.labels[label];
            if local.name.replace(token.name).is_none() {
                local.position = token.position;
            }
            return label;
        }
        let label = self.add_label(Some(token.name), token.position);
        self.scopes.bind_outermost(Namespace::Label, token.name, Meaning::Label(label));
        label
    }

    /// Applies `__label__` to a name. The label takes the name once it is used, and only then must be defined.
    pub(super) fn declare_local_label(&mut self, token: Token) {
        if let Some(earlier) = self.scopes.in_innermost(Namespace::Label, token.name) {
            self.error_with_note(
                token,
                "redeclaration of label '{}'",
                &[&token],
                (earlier.position, DECLARED_HERE),
            );
        }
        let label = self.add_label(None, token.position);
        self.scopes.bind(Namespace::Label, token.name, Meaning::Label(label), token.position);
    }

    #[inline(never)]
    pub(super) fn define_label(&mut self, token: Token) {
        let label = self.label_named(token);
        if self.jumps.labels[label].replace(self.jumps.current).is_some() {
            self.error_with_note(
                token,
                "redefinition of label '{}'",
                &[&token],
                (self.body[label].position, DEFINED_HERE),
            );
        }
        self.body.labels[label].position = token.position;
        self.push_statement(StmtKind::Label(label), token.position);
    }

    pub(super) fn push_goto(&mut self, label: LabelId, position: Position) {
        let statement = self.push_statement(StmtKind::Goto(label), position);
        self.jumps.gotos.push((statement, label, self.jumps.current));
    }

    /// Checks a finished function's labels, and gives each `goto` its exit code.
    pub(super) fn resolve_jumps(&mut self) {
        for id in self.body.labels.keys() {
            let Label { name: Some(name), position, .. } = self.body[id] else { continue };
            self.scopes.bind_outermost(Namespace::Label, name, Meaning::Undeclared);
            if self.jumps.labels[id].is_none() && !self.recovery.has_skipped {
                self.undefined_label(name, position);
            }
        }
        for index in 0..self.jumps.gotos.len() {
            let (statement, label, from) = self.jumps.gotos[index];
            let Some(to) = self.jumps.labels[label].filter(|&to| to != from) else { continue };
            let (start, position) = (self.statements.len(), self.body[statement].position);
            self.cross_guards(from, to, position);
            self.push_statement(StmtKind::Goto(label), position);
            let block = self.block_from(start, position);
            self.body.stmts[statement] = self.body[block];
        }
    }
}
