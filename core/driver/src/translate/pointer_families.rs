//! Where the library's calls through pointers can lead, so that a program that prints has a bound on its stack.
//!
//! Each function is marked before it is optimized, and inlining passes the marks on. What the table forgets errs on
//! the safe side: a call that is not listed has no bound, and a private function that is not listed belongs to every
//! family, which matters only if its address is taken.

use embcc_ir::{Function, Inst, Linkage, Module, Pointers};
use embcc_obj::description::{CALLBACKS, CONSTRUCTORS, Families, PASSED_DOWN};

/// Each row reads: a family, the functions that call its pointers, and the functions that those may point at.
const FAMILIES: &[(Families, &[&str], &[&str])] = &[
    (
        CALLBACKS,
        &[
            "run",
            "raise",
            "bsearch",
            "insertion_sort",
            "sift_down",
            "median",
            "partition",
            "scandir",
            "__run_once",
        ],
        &[],
    ),
    (CONSTRUCTORS, &["call_each"], &[]),
    (PASSED_DOWN, &["__sink_put", "peek"], &["put_in_stream", "put_in_array", "put_on_console", "refill"]),
    (
        1 << 3,
        &["write_through", "read_through", "device_seek"],
        &["write_memory", "read_memory", "seek_memory"],
    ),
    (1 << 4, &["__stream_flush"], &["stop_reading"]),
    (1 << 5, &["exit"], &["run_at_exit", "flush_all"]),
    (1 << 6, &["__claim_temporary_name"], &["create_file", "check_absent", "create_directory"]),
    // Threads start with the first two, on a stack of their own. The others are only chosen between.
    (0, &[], &["start", "run", "show_version_4", "show_version_6"]),
];

pub(crate) fn mark(module: &Module, function: &mut Function, is_in_library: bool) {
    let name = module.symbol_name(function.symbol);
    let lists = |names: &[&str]| is_in_library && names.iter().any(|listed| listed.as_bytes() == name);
    let calls_pointer = function.order.iter().flat_map(|block| function.insts(*block)).any(|value| {
        matches!(function.inst(value), Inst::Call { .. })
            && !matches!(function.inst(function.operands(value)[0]), Inst::SymbolAddress(_))
    });
    let calls_through = FAMILIES.iter().find(|(_, callers, _)| lists(callers)).map(|(family, ..)| *family);
    let is_private = module.symbols[function.symbol].linkage == Linkage::Internal || name.starts_with(b"__");
    let listed = FAMILIES.iter().find(|(.., targets)| lists(targets)).map(|(family, ..)| *family);
    function.pointers = Pointers {
        calls_through: if calls_pointer { calls_through } else { Some(0) },
        reached_through: is_in_library
            .then(|| listed.unwrap_or(if is_private { !CONSTRUCTORS } else { CALLBACKS })),
    };
}
