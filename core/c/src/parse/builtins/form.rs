//! What the parser can make of a call to a builtin. The [table](super::table) says which form each name has.

use embcc_ir::AtomicOp;

use crate::builtin::Builtin;
use crate::tree::{BinaryOperator, Comparison, ComplexPart};

/// What the parser makes of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A call to the library function of the name without `__builtin_`.
    Library,
    /// The operation of the same name in the tree.
    Operation(Builtin),
    /// The first argument, after the others have been evaluated.
    First,
    /// Nothing but the arguments' effects.
    Nothing,
    // These have types or member names among their arguments.
    VaArg,
    Offsetof,
    TypesCompatible,
    ConvertVector,
    HasAttribute,

    /// `__memcpy_chk` and its kin: where the arguments that the plain function lacks start, and how many they are.
    Checked(usize, usize),
    /// An operation on the bits of an integer of any width.
    Bits(Bits),
    WithCarry(BinaryOperator),
    IntegerPower,
    SignalingNan,
    TypeGeneric,
    ArgumentPack,
    SpeculationSafe,
    ClearPadding,
    Alloca,
    AllocaAligned,
    Choose,
    ClassifyType,
    IsConstant,
    Expect,
    ObjectSize,
    LongJump,
    Level(Builtin),
    VaStart,
    VaCopy,
    Shuffle,
    ShuffleVector,
    Line,
    File,
    Function,
    Abs,
    Overflow(BinaryOperator),
    WouldOverflow(BinaryOperator),
    Infinity,
    Nan,
    SignBit,
    Quiet(Comparison),
    LessOrGreater,
    Unordered,
    Classify(Category),
    MakeComplex,
    Part(ComplexPart),
    Conjugate,
    Atomic(Atomic),
}

/// A question about a floating value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Category {
    Nan,
    Infinite,
    InfiniteSign,
    Finite,
    Normal,
    Signaling,
    Which,
}

/// An end of an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Leading,
    Trailing,
}

/// What is asked of the bits of an integer. A `bool` is the value of the bits that are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bits {
    /// Zeros at an end, with a second argument as the answer for 0 if that is to have one.
    Zeros(End),
    Run(End, bool),
    First(End, bool),
    Count(bool),
    Parity,
    FindFirstSet,
    RedundantSigns,
    IsSingle,
    Width,
    Floor,
    Ceiling,
    /// Towards an end.
    Rotate(End),
    Reverse,
}

/// How an atomic builtin passes values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Passing {
    ByValue,
    ByPointer,
}

/// An `__atomic_` or `__sync_` builtin. Those that have no order argument are sequentially consistent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Atomic {
    Load(Passing),
    Store(Passing),
    Exchange(Passing),
    CompareExchange(Passing),
    /// The operator, and whether the result is the new value.
    Modify(AtomicOp, bool),
    /// Whether the result is success, and not the old value.
    CompareAndSwap(bool),
    TestAndSet,
    Clear,
    Release,
    ThreadFence,
    SignalFence,
    IsLockFree,
}
