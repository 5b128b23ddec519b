//! What the analyses need to remember and the tree does not hold.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::{HashMap, HashSet, Name, Position, Warning};
use embcc_pp::TokenKind;

use super::flow::Graph;
use super::{Analysis, FormatRule};
use crate::tree::{ExprId, ExprKind, LabelId, LocalId};
use crate::types::Type;
use crate::unit::GlobalId;

/// How an expression was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Other,
    /// Its outermost operator, and how many parentheses were open there.
    Operator(TokenKind, i32),
    Cast,
    /// `sizeof` of this operand, which for a type is an `Error` node.
    SizeOf(ExprId),
    /// An element of this array that does not exist.
    OutOfBounds(ExprId),
}

/// What a declaration's attributes say that changes nothing but warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Advice {
    /// The reason, which may be empty.
    pub deprecated: Option<Name>,
    /// Whether that makes each use an error.
    pub is_unavailable: bool,
    pub format: Option<FormatRule>,
    /// A bit for each parameter that must not be null.
    pub nonnull: u32,
    pub is_result_needed: bool,
    pub may_be_unused: bool,
}

impl Advice {
    /// What `nonnull` says where it lists none.
    pub const ALL_PARAMETERS: u32 = u32::MAX;

    fn merge(&mut self, newer: Self) {
        self.deprecated = newer.deprecated.or(self.deprecated);
        self.is_unavailable |= newer.is_unavailable;
        self.format = newer.format.or(self.format);
        self.nonnull |= newer.nonnull;
        self.is_result_needed |= newer.is_result_needed;
        self.may_be_unused |= newer.may_be_unused;
    }
}

/// A local whose name hides another.
pub(super) struct Shadow {
    pub local: LocalId,
    pub hidden: Position,
    pub warning: Warning,
}

/// One declaration of a name. The position alone would not do, since all that one use of a macro declares has
/// the same.
pub(crate) type Declared = (Option<Name>, Position);

#[derive(Default)]
pub(crate) struct Facts {
    pub(super) advice: HashMap<Declared, Advice>,
    /// The sum over every declaration.
    pub(super) global_advice: HashMap<GlobalId, Advice>,
    pub(super) has_deprecated: bool,
    pub(super) has_needed_results: bool,
    /// Types do not keep `noreturn`, so once a pointer has it, any call through a pointer may be such a one.
    pub has_noreturn_pointers: bool,
    /// The types of `typedef`s marked `unused`, which excuses their variables.
    pub excused_types: HashSet<Type>,
    pub excused_enumerators: HashSet<Name>,
    /// How many enclosing operands are never evaluated.
    pub unevaluated: u32,

    // The rest is about the present definition.
    pub(super) forms: SecondaryMap<ExprId, Form>,
    /// The initializers of `const` locals.
    pub(super) constants: SecondaryMap<LocalId, Option<ExprId>>,
    /// The right side of the latest compound assignment.
    pub(super) operand: Option<ExprId>,
    pub(super) discarded: Vec<ExprId>,
    pub(super) shadows: Vec<Shadow>,
    /// The local `typedef`s that have not been used yet, and their order.
    pub(super) unused_typedefs: HashMap<(Name, Position), usize>,
    pub(super) typedef_count: usize,
    /// The type whose missing braces were last reported.
    pub(super) unbraced: Option<Type>,
    /// The parameters that are written as arrays.
    pub array_parameters: Vec<Declared>,
    /// For each `fallthrough` attribute, how many labels there were.
    pub fallthroughs: Vec<usize>,
    pub excused_labels: Vec<LabelId>,
    pub(super) graph: Graph,
}

impl Facts {
    /// Forgets what was about the last definition.
    #[inline]
    pub fn clear(&mut self) {
        self.forms.clear();
        self.constants.clear();
        self.discarded.clear();
        self.shadows.clear();
        self.unused_typedefs.clear();
        self.array_parameters.clear();
        self.fallthroughs.clear();
        self.excused_labels.clear();
        (self.operand, self.unbraced) = (None, None);
    }

    /// Whether `warning` is about what code does when it runs, and the present code never will.
    pub fn is_moot(&self, warning: Option<Warning>) -> bool {
        use Warning::*;
        self.unevaluated > 0
            && matches!(
                warning,
                Some(
                    DivByZero
                        | ShiftCountNegative
                        | ShiftCountOverflow
                        | ShiftOverflow
                        | ShiftNegativeValue
                        | Overflow
                        | SignCompare
                        | TypeLimits
                        | TautologicalCompare
                        | BoolCompare
                        | Address
                        | Nonnull
                        | Format
                        | FormatExtraArgs
                        | FormatSecurity
                        | Conversion
                        | SignConversion
                        | FloatConversion
                        | DoublePromotion
                        | SizeofPointerDiv
                        | SequencePoint
                )
            )
    }

    /// Records the advice on a name.
    pub fn advise(&mut self, declared: Declared, advice: Advice) {
        if advice != Advice::default() {
            self.has_deprecated |= advice.deprecated.is_some();
            self.has_needed_results |= advice.is_result_needed;
            self.advice.entry(declared).or_default().merge(advice);
        }
    }

    /// Adds the advice of one declaration of a function or static object.
    pub fn advise_global(&mut self, global: GlobalId, advice: Advice) {
        if advice != Advice::default() {
            self.global_advice.entry(global).or_default().merge(advice);
        }
    }

    /// Whether a name is deprecated or unavailable.
    #[inline]
    pub fn is_deprecated(&self, declared: Declared) -> bool {
        self.has_deprecated && self.advice_at(declared).deprecated.is_some()
    }

    /// Notes a use of the `typedef` name that was declared at `position`.
    #[inline]
    pub fn use_typedef(&mut self, name: Name, position: Position) {
        if !self.unused_typedefs.is_empty() {
            self.unused_typedefs.remove(&(name, position));
        }
    }

    pub(super) fn advice_at(&self, declared: Declared) -> Advice {
        self.advice.get(&declared).copied().unwrap_or_default()
    }
}

impl Analysis<'_> {
    /// The advice on the function, variable or member that a place is.
    pub(super) fn advice_on(&self, place: ExprId) -> Advice {
        match self.body[place].kind {
            ExprKind::Global(global) => self.facts.global_advice.get(&global).copied().unwrap_or_default(),
            ExprKind::Local(local) => {
                self.facts.advice_at((self.body[local].name, self.body[local].position))
            }
            ExprKind::Member(_, member) => {
                let member = self.types().member(member);
                self.facts.advice_at((member.name, member.position))
            }
            _ => Advice::default(),
        }
    }
}
