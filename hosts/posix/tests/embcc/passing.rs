//! `_BitInt` and the 16-bit floats travel between our code and Clang's, whichever calls the other.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use crate::folder::Folder;

/// Our options and Clang's.
const PROCESSORS: &[(&str, &str)] = &[
    ("", "-fno-pic"),
    ("--board=mps2-an385", "--target=thumbv7m-none-eabi -fshort-enums"),
    ("--board=mps2-an386", "--target=thumbv7em-none-eabihf -mcpu=cortex-m4 -fshort-enums"),
    ("--board=virt-rv32 -march=rv32imafc -mabi=ilp32f", "--target=riscv32 -march=rv32imafc -mabi=ilp32f"),
    (
        "--board=virt-rv64 -march=rv64imafdc -mabi=lp64d",
        "--target=riscv64 -march=rv64gc -mabi=lp64d -mcmodel=medany",
    ),
];

#[test]
fn clang_agrees_on_how_they_are_passed() {
    let folder = Folder::new("passing", &[("passing.c", include_str!("passing.c"))]);
    for (ours, theirs) in PROCESSORS {
        for (our_half, their_half) in [("-DCALLEE", ""), ("", "-DCALLEE")] {
            folder.output(&format!(
                "clang-19 -std=gnu2x -w -O1 {theirs} {their_half} -c passing.c -o theirs.o && \
                 embcc run -std=gnu2x -w {ours} {our_half} passing.c theirs.o"
            ));
        }
    }
}
