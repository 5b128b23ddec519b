//! What the generator must know of a machine. It needs no calling convention: the reference compiler has that.

/// A machine, its reference compiler and its data model.
pub struct Target {
    pub name: &'static str,
    /// What selects the machine in the compiler under test.
    pub options: &'static [&'static str],
    pub reference: &'static str,
    pub reference_options: &'static [&'static str],
    /// The command that runs the file `program`.
    pub run: &'static [&'static str],
    pub int_bits: u32,
    pub long_bits: u32,
    pub pointer_bits: u32,
    pub has_int128: bool,
    pub long_double_precision: u32,
    /// Of all classes together; the longest signatures have more parameters than this.
    pub argument_registers: usize,
}

pub const ALL: &[Target] = &[Target {
    name: "x86_64",
    options: &[],
    reference: "gcc",
    reference_options: &["-no-pie", "-fno-stack-protector", "-Wno-psabi", "-Wno-packed-bitfield-compat"],
    run: &["./program"],
    int_bits: 32,
    long_bits: 64,
    pointer_bits: 64,
    has_int128: true,
    long_double_precision: 64,
    argument_registers: 14,
}];
