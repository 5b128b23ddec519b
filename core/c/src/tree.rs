//! The typed tree of one function: what the parser has checked and lowering reads.
//!
//! Nodes are small and lie in the vectors of a [`Body`], which is emptied for the next function. Nothing is
//! left to infer. Every conversion and every read of an object is a node, arithmetic on constants is already
//! folded, and these constructs are already spelt in simpler ones, with unnamed locals where needed:
//! variable-length arrays, `cleanup`, `?:` without a middle, casts to unions and old-style parameters.
//! A node may be shared by several parents, and is then evaluated for each.
//!
//! The parser's nesting limit bounds the depth of the tree, with two exceptions that a walker must follow
//! in a loop: [`ExprKind::chained_operand`], and the `otherwise` of [`StmtKind::If`].

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::marker::PhantomData;
use core::ops::Index;

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Name, Position, define_id};

use crate::builtin::Builtin;
use crate::types::{BitField, Class, MemberId, Type, Types};
use crate::unit::{GlobalId, ObjectDefinition, Spelling, StringId};

define_id! {
    /// An [`Expr`].
    pub struct ExprId, "expr"
}

define_id! {
    /// A [`Stmt`].
    pub struct StmtId, "stmt"
}

define_id! {
    /// A [`Local`].
    pub struct LocalId, "local"
}

define_id! {
    /// A [`Label`].
    pub struct LabelId, "label"
}

define_id! {
    /// The bits of a constant that is too large for its node.
    pub struct BitsId, "bits"
}

define_id! {
    /// A [`Switch`].
    pub struct SwitchId, "switch"
}

define_id! {
    /// An [`Asm`] statement.
    pub struct AsmId, "asm"
}

/// A run of items in a [`Body`], which gives a slice when indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct List<T> {
    start: u32,
    end: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    /// Moves items to the end of their pool.
    pub fn append(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len() as u32;
        pool.extend(items);
        Self { start, end: pool.len() as u32, item: PhantomData }
    }
}

/// An expression: either a *place*, which designates an object or function, or a *value*.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// A place's type has its qualifiers, and `volatile` and `_Atomic` govern each access. A value's has none.
    pub ty: Type,
    /// Its operator, or its only token.
    pub position: Position,
}

/// What an expression does. Operands are values unless called places.
///
/// A *condition* is a pointer or an integer that is not [wide](Class::WIDE), and holds if it is not zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExprKind {
    /// Stands for a mistake that has been reported. No definition that is handed on holds it.
    Error,

    /// Place: a parameter or automatic variable.
    Local(LocalId),
    /// Place: a function, or an object of static or thread storage.
    Global(GlobalId),
    /// Place: a string literal.
    String(StringId),
    /// Place: what a pointer points to.
    Dereference(ExprId),
    /// Place: a member of a place, or of a structure value that then needs a temporary.
    Member(ExprId, MemberId),
    /// Place: a part of a complex place, or of a complex value.
    Part(ExprId, ComplexPart),
    /// Place: the element at an index (of type `ptrdiff_t`) of a vector place, or of a vector value.
    Lane(ExprId, ExprId),
    /// Place: a compound literal. The statement is the [`StmtKind::Declare`] that fills the local.
    CompoundLiteral(LocalId, StmtId),

    /// An integer or pointer constant: the low bits of this number, sign-extended as far as need be.
    Integer(i64),
    /// The encoding of a floating constant, or a 128-bit integer that `Integer` cannot hold.
    Bits(BitsId),
    /// A constant of a [wide](Class::WIDE) type that is no `i128`: its bytes, the least significant first.
    Wide(Name),
    /// Reads a place. The type is an array only in an initializer, and then gives the bytes to copy.
    Load(ExprId),
    /// The address of a place, which is also how arrays and functions decay.
    Address(ExprId),
    /// `&&label`.
    LabelAddress(LabelId),
    /// Changes a value's type.
    Convert(Conversion, ExprId),
    /// A complex value from its real and imaginary parts.
    Complex(ExprId, ExprId),
    /// An operation on an integer, float, complex or vector of the result's type.
    Unary(UnaryOperator, ExprId),
    /// `!` of a condition.
    Not(ExprId),
    /// Arithmetic on two integers, floats, complex numbers or vectors of the result's type.
    ///
    /// There are two exceptions. The count of a scalar shift has its own promoted type. One operand of a
    /// complex floating operation, unless it is the dividend, may be real, and then has the type of a part.
    Binary(BinaryOperator, ExprId, ExprId),
    /// Compares two values of one type, or two pointers. Scalars give 0 or 1; each vector lane, 0 or -1.
    Compare(Comparison, ExprId, ExprId),
    /// `pointer + index * scale`, in bytes.
    PointerAdd {
        /// Has the result's type.
        pointer: ExprId,
        /// Has type `ptrdiff_t`.
        index: ExprId,
        /// Negative for a subtraction.
        scale: i32,
    },
    /// `&&` of two conditions.
    And(ExprId, ExprId),
    /// `||` of two conditions.
    Or(ExprId, ExprId),
    /// A condition, and the values if it holds and if not. Both have the result's type.
    Conditional(ExprId, ExprId, ExprId),
    /// Discards one value and gives the next.
    Comma(ExprId, ExprId),
    /// Stores to a place a value of its type, and gives what was stored, cut to a bit-field's width.
    Assign(ExprId, ExprId),
    /// Compound assignment, `++` and `--`: evaluates `operand`, reads `place`, and stores `result` there.
    Update {
        /// Evaluated once.
        place: ExprId,
        /// Evaluated once, before the place is read.
        operand: ExprId,
        /// The new value, from `OldValue` and `Operand`. It has no effects, so an atomic update may retry it.
        result: ExprId,
        /// Whether the whole gives the old value; else it gives what was stored, as `Assign` does.
        gives_old: bool,
    },
    /// Within the `result` of an `Update`, what the place held.
    OldValue,
    /// Within the `result` of an `Update`, its `operand`.
    Operand,
    /// Calls through a pointer, which for a direct call is the `Address` of a `Global`.
    ///
    /// The arguments have the types that they are passed as, with or without a prototype.
    Call(ExprId, List<ExprId>),
    /// An operation that C has no operator for.
    Builtin(Builtin, List<ExprId>),
    /// A statement expression: runs the statement, then gives the value if there is one.
    Statements(StmtId, Option<ExprId>),
}

impl ExprKind {
    /// Whether the expression designates an object or function.
    #[inline]
    pub fn is_place(self) -> bool {
        use ExprKind::*;
        matches!(
            self,
            Local(_)
                | Global(_)
                | String(_)
                | Dereference(_)
                | Member(..)
                | Part(..)
                | Lane(..)
                | CompoundLiteral(..)
        )
    }

    /// The first operand of the kinds that make up `a + b - c, d || e ...`, which nest without limit.
    #[inline]
    pub fn chained_operand(self) -> Option<ExprId> {
        match self {
            Self::Convert(_, first)
            | Self::Binary(_, first, _)
            | Self::Compare(_, first, _)
            | Self::PointerAdd { pointer: first, .. }
            | Self::And(first, _)
            | Self::Or(first, _)
            | Self::Comma(first, _) => Some(first),
            _ => None,
        }
    }
}

/// A half of a complex number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComplexPart {
    /// `__real__`.
    Real,
    /// `__imag__`.
    Imaginary,
}

/// How a value changes type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// Discards any value.
    ToVoid,
    /// Compares any scalar with zero.
    ToBool,
    /// Between integers and pointers: truncates, keeps, or extends by the operand's sign.
    Integer,
    /// Rounds an integer.
    IntegerToFloat,
    /// Truncates towards zero.
    FloatToInteger,
    /// Between floating types, which may have one format.
    Float,
    /// Keeps the bits of a vector, integer or float as another of the same size.
    Reinterpret,
    /// From a real of the part's type, with an imaginary part of zero.
    RealToComplex,
    /// To the real part, keeping its type.
    ComplexToReal,
    /// Converts each part of a complex or lane of a vector, as [`Conversion::between_reals`] says.
    Elementwise,
    /// Copies a real of the element's type to every lane.
    Splat,
}

impl Conversion {
    /// The conversion between two types that are each real or a pointer.
    #[inline]
    pub fn between_reals(types: &Types, from: Type, to: Type) -> Self {
        match (types.is(from, Class::FLOAT), types.is(to, Class::FLOAT)) {
            _ if types.underlying(to) == Type::BOOL => Self::ToBool,
            (false, false) => Self::Integer,
            (false, true) => Self::IntegerToFloat,
            (true, false) => Self::FloatToInteger,
            (true, true) => Self::Float,
        }
    }
}

/// An operator of [`ExprKind::Unary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    /// `-`.
    Negate,
    /// `~`, which conjugates a complex number.
    Complement,
}

/// An operator of [`ExprKind::Binary`]. The type says whether it is signed, unsigned or floating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    /// `+`.
    Add,
    /// `-`.
    Subtract,
    /// `*`.
    Multiply,
    /// `/`.
    Divide,
    /// `%`.
    Remainder,
    /// `&`.
    And,
    /// `|`.
    Or,
    /// `^`.
    Xor,
    /// `<<`.
    ShiftLeft,
    /// `>>`.
    ShiftRight,
}

/// An operator of [`ExprKind::Compare`]. Only `NotEqual` holds of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `==`.
    Equal,
    /// `!=`.
    NotEqual,
    /// `<`.
    Less,
    /// `<=`.
    LessOrEqual,
    /// `>`.
    Greater,
    /// `>=`.
    GreaterOrEqual,
}

impl Comparison {
    /// Whether it holds of operands in this order, which is `None` if they have none.
    pub fn holds(self, order: Option<Ordering>) -> bool {
        match self {
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::NotEqual => !order.is_some_and(Ordering::is_eq),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => order.is_some_and(Ordering::is_le),
            Self::Greater => order.is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        }
    }
}

/// A statement.
#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Its first token, or the name that it declares.
    pub position: Position,
}

/// What a statement does. Conditions are as for [`ExprKind`].
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// Runs statements in order. The locals declared directly in it live until it ends, unless it is
    /// the statement of an [`ExprKind::Statements`], whose value may still read them.
    Block(List<StmtId>),
    /// Evaluates a value and discards it.
    Expression(ExprId),
    /// Where a local comes into scope. Jumps may skip it, and the parser's own temporaries have none.
    Declare(LocalId, Initializer),
    /// `if`.
    If {
        /// The condition.
        condition: ExprId,
        /// Run if it holds.
        then: StmtId,
        /// Run if not. A chain of `else if` nests here without limit.
        otherwise: Option<StmtId>,
    },
    /// `while` and `for`, whose first clause comes before it in a block.
    Loop {
        /// Tested before each round.
        condition: Option<ExprId>,
        /// Evaluated after each round, and where `continue` goes.
        step: Option<ExprId>,
        /// The body.
        body: StmtId,
    },
    /// `do`, with its body and condition.
    DoWhile(StmtId, ExprId),
    /// `switch` on a promoted integer, with a body that holds the cases as `Label`s.
    Switch(ExprId, SwitchId, StmtId),
    /// Marks a point. What it labels is the next statement of its block, so runs of labels do not nest.
    Label(LabelId),
    /// `goto`.
    Goto(LabelId),
    /// `goto *pointer`, to any label whose address is taken.
    ComputedGoto(ExprId),
    /// Leaves the innermost `Loop`, `DoWhile` or `Switch` whose *body* holds it.
    Break,
    /// Goes on with the innermost `Loop` or `DoWhile` whose *body* holds it.
    Continue,
    /// Returns a value of the function's result type. It is absent where that is `void`, or by mistake.
    Return(Option<ExprId>),
    /// Inline assembly.
    Asm(AsmId),
}

/// How a local starts.
#[derive(Clone, Copy, Debug)]
pub enum Initializer {
    /// Indeterminate.
    None,
    /// With a value of its own type.
    Value(ExprId),
    /// With stores, in order, that together set every byte that matters.
    Stores(List<Store>),
    /// Zeroed, and then with stores, in order.
    ZeroThenStores(List<Store>),
}

/// One part of an [`Initializer`].
#[derive(Clone, Copy, Debug)]
pub struct Store {
    /// In bytes from the start of the local.
    pub offset: u64,
    /// Where the value goes in the unit at `offset`, if the part is a bit-field.
    pub bit_field: Option<BitField>,
    /// Whether the part's bytes are in the order that is not the target's.
    pub is_reversed: bool,
    /// Has the type of the part.
    pub value: ExprId,
}

/// A parameter, automatic variable or temporary.
#[derive(Clone, Copy, Debug)]
pub struct Local {
    /// `None` for one that the parser made.
    pub name: Option<Name>,
    /// Where it was declared.
    pub position: Position,
    /// Complete and of constant size: a variable-length array is held as a pointer to it.
    pub ty: Type,
    /// How that was written.
    pub spelling: Spelling,
    /// In bytes; at least the type's.
    pub align: u32,
    /// Whether it or a part of it is the operand of an `Address`, or an `asm` operand that must be in memory.
    pub is_address_taken: bool,
    /// Whether it was declared `register`.
    pub is_register: bool,
    /// The register that `asm("name")` puts it in for `asm` statements.
    pub asm_register: Option<Name>,
    /// The literal that it holds, if it is a `const` number whose initializer is constant.
    pub literal: PackedOption<ExprId>,
}

/// A point that can be jumped to.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// `None` for `case` and `default`, which only their switch jumps to, and so only forwards.
    pub name: Option<Name>,
    /// Where it is defined.
    pub position: Position,
    /// Whether `&&` is applied to it.
    pub is_address_taken: bool,
}

/// Where a `switch` goes.
#[derive(Clone, Debug, Default)]
pub struct Switch {
    /// Disjoint, and ascending in the order of the controlling type. Adjacent labels share one [`Label`].
    pub cases: Vec<Case>,
    /// The `default` label.
    pub default: Option<LabelId>,
}

/// One `case`. Its bounds are extended to 128 bits by the controlling type's sign.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The first value.
    pub low: i128,
    /// The last value, which differs only for a range.
    pub high: i128,
    /// Where those values go.
    pub label: LabelId,
    /// Where it is written.
    pub position: Position,
}

/// An `asm` statement.
#[derive(Clone, Debug, Default)]
pub struct Asm {
    /// The text, with each `%[name]` already changed to the operand's number.
    pub template: Vec<u8>,
    /// Where the text is.
    pub position: Position,
    /// False if it has no colon, so that `%` means nothing in the text.
    pub is_extended: bool,
    /// Whether it is `volatile`, by keyword or by having no outputs or having labels.
    pub is_volatile: bool,
    /// Places. They are numbered first.
    pub outputs: Vec<AsmOperand>,
    /// Values. One that was written as an lvalue is the `Load` of a place, which a memory constraint uses.
    pub inputs: Vec<AsmOperand>,
    /// Registers, `cc` and `memory`.
    pub clobbers: Vec<Name>,
    /// Where `asm goto` may jump. They are numbered last, with each `+` output counted twice.
    pub labels: Vec<LabelId>,
}

/// An operand of an [`Asm`] statement.
#[derive(Clone, Copy, Debug)]
pub struct AsmOperand {
    /// Such as `=&r`, with a `[name]` already changed to the output's number.
    pub constraint: Name,
    /// The operand.
    pub expr: ExprId,
}

/// Everything that one function's tree is made of. Index it by any of its ids and lists.
#[derive(Clone, Default)]
pub struct Body {
    /// The parameters, in order. Their types are those that arguments are passed as.
    pub parameters: Vec<LocalId>,
    /// Every local.
    pub locals: PrimaryMap<LocalId, Local>,
    /// Every label.
    pub labels: PrimaryMap<LabelId, Label>,
    /// The objects of static storage that the function defines. Only these can refer to its labels.
    pub statics: Vec<ObjectDefinition>,
    /// Whether it names a function that returns twice, such as `setjmp`.
    pub calls_returns_twice: bool,
    /// Every expression.
    pub exprs: PrimaryMap<ExprId, Expr>,
    /// Every statement.
    pub stmts: PrimaryMap<StmtId, Stmt>,
    /// The pool behind [`ExprKind::Bits`].
    pub bits: PrimaryMap<BitsId, u128>,
    /// The pool behind [`StmtKind::Switch`].
    pub switches: PrimaryMap<SwitchId, Switch>,
    /// The pool behind [`StmtKind::Asm`].
    pub asms: PrimaryMap<AsmId, Asm>,
    /// The pool behind lists of arguments.
    pub expr_lists: Vec<ExprId>,
    /// The pool behind blocks.
    pub stmt_lists: Vec<StmtId>,
    /// The pool behind initializers.
    pub stores: Vec<Store>,
}

impl Body {
    /// The string literal that a pointer is the address of.
    pub fn string_at(&self, types: &Types, mut pointer: ExprId) -> Option<StringId> {
        while let ExprKind::Convert(Conversion::Integer, operand) = self[pointer].kind
            && types.is(self[operand].ty, Class::POINTER)
        {
            pointer = operand;
        }
        let ExprKind::Address(place) = self[pointer].kind else { return None };
        if let ExprKind::String(string) = self[place].kind { Some(string) } else { None }
    }

    /// Empties it, keeping the memory.
    pub fn clear(&mut self) {
        self.parameters.clear();
        self.locals.clear();
        self.labels.clear();
        self.statics.clear();
        self.calls_returns_twice = false;
        self.exprs.clear();
        self.stmts.clear();
        self.bits.clear();
        self.switches.clear();
        self.asms.clear();
        self.expr_lists.clear();
        self.stmt_lists.clear();
        self.stores.clear();
    }

    /// The value of an integer or pointer constant, extended to 128 bits by its type's sign.
    #[inline]
    pub fn integer(&self, types: &Types, expr: ExprId) -> Option<i128> {
        let Expr { kind, ty, .. } = self[expr];
        match kind {
            ExprKind::Integer(value) if value >= 0 => Some(value.into()),
            ExprKind::Integer(value) => Some(types.wrap(ty, value.into())),
            ExprKind::Bits(bits) if types.is(ty, Class::INTEGER) => Some(self[bits] as i128),
            _ => None,
        }
    }
}

macro_rules! index_body {
    ($($id:ty => $pool:ident: $item:ty),*; $($list_pool:ident: $element:ty),*) => {
        $(impl Index<$id> for Body {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$pool[id]
            }
        })*
        $(impl Index<List<$element>> for Body {
            type Output = [$element];

            #[inline]
            fn index(&self, list: List<$element>) -> &[$element] {
                &self.$list_pool[list.start as usize..list.end as usize]
            }
        })*
    };
}

index_body! {
    ExprId => exprs: Expr, StmtId => stmts: Stmt, LocalId => locals: Local, LabelId => labels: Label,
    BitsId => bits: u128, SwitchId => switches: Switch, AsmId => asms: Asm;
    expr_lists: ExprId, stmt_lists: StmtId, stores: Store
}

const _: () = assert!(size_of::<Expr>() == 24 && size_of::<Stmt>() <= 28);
