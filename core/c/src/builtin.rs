//! The built-in operations that reach the tree.
//!
//! Most `__builtin_` functions never do: the parser folds them, spells them with operators, or calls the
//! library function of the same name.

use embcc_ir::AtomicOp;

use crate::tree::BinaryOperator;

/// An operation of [`crate::tree::ExprKind::Builtin`], with its arguments in brackets.
///
/// Arguments are values. An `order` is an integer constant from 0 (relaxed) to 5 (sequentially consistent).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// `(value, expected)`: gives `value`. Both are `long`, and `expected` is a constant.
    Expect,
    /// `()`: control never gets here.
    Unreachable,
    /// `()`: stops the program.
    Trap,
    /// `(value)`: 1 if the optimizer finds the real value constant, else 0. It has no effects to evaluate.
    IsConstant,
    /// `(size, align)`: stack memory until the function returns or restores the stack. `align` is a constant.
    Alloca,
    /// `()`: the stack pointer, as a `void *`.
    StackSave,
    /// `(saved)`: frees what was allocated since that `StackSave`.
    StackRestore,
    /// `(destination, source, size)`: `memcpy`.
    CopyMemory,
    /// `(destination, byte, size)`: `memset`.
    FillMemory,
    /// `(list)`: `va_start`. Here and below, a list is the address of the `va_list`'s storage.
    VaStart,
    /// `(list)`: `va_arg` of the expression's type.
    VaArg,
    /// `(destination, source)`: `va_copy`, where `destination` points to a type of the size to copy.
    VaCopy,
    /// `(level)`: the frame address of this function or, for a constant above 0, a caller.
    FrameAddress,
    /// `(level)`: the return address, likewise.
    ReturnAddress,
    /// `(buffer)`: `__builtin_setjmp`, with room for five pointers.
    SetJump,
    /// `(buffer)`: `__builtin_longjmp`, which makes the `SetJump` give 1.
    LongJump,
    /// `(integer)`: how many zeros lead, as an `int`. It is undefined for 0.
    CountLeadingZeros,
    /// `(integer)`: how many zeros trail, as an `int`. It is undefined for 0.
    CountTrailingZeros,
    /// `(integer)`: how many bits are set, as an `int`.
    CountOnes,
    /// `(integer)`: its bytes in reverse order.
    SwapBytes,
    /// `(left, right, result)`: adds, subtracts or multiplies exactly, stores the low bits through `result`,
    /// and gives whether they differ from the exact value. The three integer types may all differ.
    Overflow(BinaryOperator),
    /// `(float)`: its magnitude.
    AbsoluteValue,
    /// `(magnitude, sign)`: the first float with the sign of the second, of the same type.
    CopySign,
    /// `(float)`: its sign bit, as an `int` that is 0 or 1.
    SignBit,
    /// `(float)`: the bit that makes a NaN quiet, as an `int` that is 0 or 1.
    QuietBit,
    /// `()`: waits until the branches before it are decided.
    SpeculationBarrier,
    /// `(start, end)`: makes instructions that were stored there ready to run.
    ClearCache,
    /// `(pointer, size)`: zeroes the padding of as many objects of the pointed-to type as fill `size` bytes.
    ClearPadding,
    /// `(pointer, order)`. Here and below, the object is an integer.
    AtomicLoad,
    /// `(pointer, value, order)`.
    AtomicStore,
    /// `(pointer, expected, desired, order)`: stores `desired` if the old value, which it gives, is `expected`.
    AtomicCompareExchange,
    /// `(pointer, operand, order)`: replaces or combines the object with `operand`, unscaled; gives the old value.
    AtomicUpdate(AtomicOp),
    /// `(order)`: orders memory accesses between threads.
    ThreadFence,
    /// `(order)`: keeps the compiler from moving memory accesses across it.
    SignalFence,
}
