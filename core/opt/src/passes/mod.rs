//! The passes. Each one's `run` gives whether it changed the function.

pub(crate) mod branches;
pub(crate) mod counters;
pub(crate) mod dead_code;
pub(crate) mod dead_stores;
pub(crate) mod hoist;
pub(crate) mod inline;
pub(crate) mod merge_heads;
pub(crate) mod merge_tails;
pub(crate) mod merge_tests;
pub(crate) mod promote;
pub(crate) mod rotate_loops;
pub(crate) mod selects;
pub(crate) mod share_bases;
pub(crate) mod simplify;
pub(crate) mod sink;
pub(crate) mod sink_stores;
pub(crate) mod step_addresses;
pub(crate) mod switch_tables;
pub(crate) mod tail_recursion;
pub(crate) mod thread_jumps;
pub(crate) mod unroll;
pub(crate) mod widen_counters;
