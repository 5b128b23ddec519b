//! The optimizer: what happens to a unit's functions between the front end and the code generator.
//!
//! [`Optimizer`] takes the functions one by one. `pipeline` lists the passes that each goes through,
//! `passes` has a file or a folder for each, and `unit` has what concerns more than one function. Every algorithm is
//! near-linear or has a cap, and keeps its scratch memory from function to function.
//!
//! Nothing here assumes that signed arithmetic does not wrap, that accesses of different types do not
//! overlap, or that an address that was read is not 0.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod analysis;
mod edit;
mod options;
mod passes;
mod pipeline;
mod unit;

pub use options::{Options, Pass};
pub use pipeline::Fault;
pub use unit::{Arrival, Optimizer, run_passes};
