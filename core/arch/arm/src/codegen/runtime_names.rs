//! The names that Arm's run-time ABI gives to libgcc's routines. On some processors GCC's own runtime has no
//! others.

#[rustfmt::skip]
const RENAMED: &[(&str, &str)] = &[
    ("addsf3", "fadd"), ("subsf3", "fsub"), ("mulsf3", "fmul"), ("divsf3", "fdiv"),
    ("adddf3", "dadd"), ("subdf3", "dsub"), ("muldf3", "dmul"), ("divdf3", "ddiv"),
    ("extendsfdf2", "f2d"), ("truncdfsf2", "d2f"), ("unordsf2", "fcmpun"), ("unorddf2", "dcmpun"),
    ("floatsisf", "i2f"), ("floatunsisf", "ui2f"), ("floatdisf", "l2f"), ("floatundisf", "ul2f"),
    ("floatsidf", "i2d"), ("floatunsidf", "ui2d"), ("floatdidf", "l2d"), ("floatundidf", "ul2d"),
    ("fixsfsi", "f2iz"), ("fixunssfsi", "f2uiz"), ("fixsfdi", "f2lz"), ("fixunssfdi", "f2ulz"),
    ("fixdfsi", "d2iz"), ("fixunsdfsi", "d2uiz"), ("fixdfdi", "d2lz"), ("fixunsdfdi", "d2ulz"),
    ("divsi3", "idiv"), ("udivsi3", "uidiv"), ("muldi3", "lmul"),
    ("ashldi3", "llsl"), ("lshrdi3", "llsr"), ("ashrdi3", "lasr"),
];

/// What follows `__aeabi_` in the name of a routine, if it has such a name.
pub(super) fn eabi_suffix(libgcc_name: &str) -> Option<&'static str> {
    let stem = libgcc_name.strip_prefix("__")?;
    RENAMED.iter().find(|(known, _)| *known == stem).map(|(_, suffix)| *suffix)
}
