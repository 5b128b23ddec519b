//! What passes need to know of a function.

mod alias;
mod comparison;
mod facts;
mod graph;
mod known_bits;
mod loop_shape;
mod memory;
mod range;
mod shapes;
mod specialize;

pub(crate) use alias::{Aliases, Location, Touch, Usage};
pub(crate) use comparison::{Operand, Test};
pub(crate) use facts::{Facts, Point};
pub(crate) use graph::Graph;
pub(crate) use known_bits::{KnownBits, mask_of, sign_bit_of};
pub(crate) use loop_shape::SimpleLoop;
pub(crate) use memory::{Memory, Query, Record};
pub(crate) use range::Range;
pub(crate) use shapes::{Inspect, reset, widest_integer};
pub(crate) use specialize::{Specializer, fold};
