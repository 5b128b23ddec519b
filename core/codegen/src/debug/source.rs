//! What a debugger needs of an IR function once that is gone.

use alloc::sync::Arc;
use alloc::vec::Vec;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use embcc_base::Position;
use embcc_ir::{Align, Function, Inst, Origin, Place, Scope, ScopeData, Variable, VariableData};

use super::facts::{Fact, Fixed, Part};
use crate::mir::Run;
use crate::{Extent, Frame};

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// Its place in the source.
    pub position: Position,
    /// Its scope, or else a number with [`Self::IS_NUMBERED`].
    detail: u32,
}

impl From<Origin> for Site {
    #[inline]
    fn from(origin: Origin) -> Self {
        Self { position: origin.position, detail: origin.scope.as_u32() }
    }
}

impl Site {
    const IS_NUMBERED: u32 = 1 << 31;

    /// In a function that has notes, the number is that of an IR value until the notes have been followed, and
    /// that of a [`Point`] afterwards.
    pub(crate) fn numbered(position: Position, number: usize) -> Self {
        Self { position, detail: Self::IS_NUMBERED | number as u32 }
    }

    pub(super) fn number(self) -> Option<usize> {
        self.detail.checked_sub(Self::IS_NUMBERED).map(|number| number as usize)
    }

    /// Without the scope if it is numbered.
    pub(crate) fn origin(self) -> Origin {
        Origin {
            position: self.position,
            scope: self.number().map_or(Scope::from_u32(self.detail), |_| Scope::ROOT),
        }
    }
}

/// Memory in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Storage {
    Local {
        start: u32,
        end: u32,
    },
    /// At this offset among the incoming arguments.
    Argument(u32),
}

impl From<Extent> for Storage {
    fn from(Extent { start, end }: Extent) -> Self {
        Self::Local { start, end }
    }
}

/// The scopes and variables of a function.
#[derive(Clone, Default)]
pub(super) struct Declared {
    pub scopes: PrimaryMap<Scope, ScopeData>,
    pub variables: PrimaryMap<Variable, VariableData>,
    /// The memory of each variable that has its own; if it is larger than need be, the alignment to look for in it.
    pub storage: SecondaryMap<Variable, Option<(Storage, Option<Align>)>>,
    /// The tables behind views.
    pub parts: Vec<Part>,
    pub fixed: Vec<Fixed>,
    pub facts: Vec<Fact>,
}

/// An entry of a view: the index of a fact. Views are in the order of their facts' parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shown(u32);

impl Shown {
    pub fn new(fact: usize, is_brief: bool) -> Self {
        Self((fact as u32) << 1 | u32::from(is_brief))
    }

    pub fn fact(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Whether the instruction makes it false, so that it holds only until that has started.
    pub fn is_brief(self) -> bool {
        self.0 & 1 != 0
    }
}

/// What holds as an instruction starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Point {
    pub scope: Scope,
    /// Of [`SourceFunction::shown`].
    pub view: Run,
    /// Of [`SourceFunction::statements`]: those that start here. All but the last have no code.
    pub statements: Run,
    /// Whether they could as well start at the next instruction, should this one need no code.
    pub may_wait: bool,
}

#[derive(Clone, Default)]
pub(crate) struct SourceFunction {
    pub(super) declared: Arc<Declared>,
    /// Whether its points say where all statements start. Unoptimized, only inlined code has notes.
    pub(super) has_statements: bool,
    /// Empty if the function has no notes.
    pub(super) points: Vec<Point>,
    pub(super) shown: Vec<Shown>,
    pub(super) statements: Vec<Position>,
}

impl Declared {
    pub fn of(function: &Function, frame: &Frame) -> Self {
        let mut storage: SecondaryMap<Variable, Option<(Storage, Option<Align>)>> = SecondaryMap::new();
        // The slot that makes room for one that is aligned too strictly comes after that.
        for (slot, data) in function.slots.iter().rev() {
            match data.variable.map(|variable| &mut storage[variable]) {
                Some(Some((_, align))) => *align = Some(data.align),
                Some(none) if frame.used_slots.contains(slot) => {
                    *none = Some((frame.slot(slot).into(), None))
                }
                _ => {}
            }
        }
        for value in function.insts(function.entry()) {
            let Inst::Parameter(index) = *function.inst(value) else { break };
            let parameter = function.signature.parameters[index as usize];
            if let (Some(variable), Some(_), Place::Stack(offset)) =
                (function.value_names[value].expand(), parameter.copy, parameter.place)
            {
                storage[variable] = Some((Storage::Argument(offset), None));
            }
        }
        Self {
            scopes: function.scopes.clone(),
            variables: function.variables.clone(),
            storage,
            ..Self::default()
        }
    }
}

impl SourceFunction {
    pub fn without_notes(function: &Function, frame: &Frame) -> Self {
        Self { declared: Declared::of(function, frame).into(), ..Self::default() }
    }

    pub fn has_views(&self) -> bool {
        !self.shown.is_empty()
    }

    pub(super) fn point(&self, site: Site) -> Point {
        let plain = Point {
            scope: site.origin().scope,
            view: Run::default(),
            statements: Run::default(),
            may_wait: false,
        };
        site.number().map_or(plain, |number| self.points[number])
    }

    /// The site of one instruction that now stands for two: it shows what is true on both paths.
    pub fn merged(&mut self, kept: Site, dropped: Site) -> Site {
        let ([point, other], start) = ([kept, dropped].map(|site| self.point(site)), self.shown.len());
        if kept.number().is_none() {
            return kept;
        }
        for index in point.view.indices() {
            let (shown, others) = (self.shown[index], &self.shown[other.view.indices()]);
            let twin = others.iter().find(|twin| twin.fact() == shown.fact());
            let both = twin.map(|twin| Shown::new(shown.fact(), shown.is_brief() || twin.is_brief()));
            self.shown.extend(both);
        }
        let is_one_statement =
            !other.statements.is_empty() && (kept.position, point.scope) == (dropped.position, other.scope);
        let statements = if is_one_statement { point.statements } else { Run::default() };
        let (view, may_wait) = (Run::new(start, self.shown.len()), point.may_wait && other.may_wait);
        self.points.push(Point { view, statements, may_wait, ..point });
        Site::numbered(kept.position, self.points.len() - 1)
    }
}

/// Numbers the scopes so that each is followed by those inside it.
#[derive(Default)]
pub(super) struct Nesting {
    /// Each scope's own number, and one more than the last inside it.
    spans: Vec<[u32; 2]>,
}

impl Nesting {
    pub fn compute(&mut self, scopes: &PrimaryMap<Scope, ScopeData>) {
        self.spans.clear();
        self.spans.resize(scopes.len(), [0, 1]);
        for (scope, data) in scopes.iter().skip(1).rev() {
            self.spans[data.parent.index()][1] += self.spans[scope.index()][1];
        }
        // From here on the second number is the next that is free.
        self.spans[0] = [0, 1];
        for (scope, data) in scopes.iter().skip(1) {
            let (size, start) = (self.spans[scope.index()][1], self.spans[data.parent.index()][1]);
            self.spans[data.parent.index()][1] += size;
            self.spans[scope.index()] = [start, start + 1];
        }
    }

    pub fn number(&self, scope: Scope) -> u32 {
        self.spans[scope.index()][0]
    }

    #[inline]
    pub fn contains(&self, outer: Scope, inner: Scope) -> bool {
        let [start, end] = self.spans[outer.index()];
        (start..end).contains(&self.number(inner))
    }
}
