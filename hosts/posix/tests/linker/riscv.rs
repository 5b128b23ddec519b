//! RISC-V: relaxation keeps every distance right, with our linker and with that of GNU.

use crate::with_inputs;

#[test]
fn relaxed_code_keeps_its_distances() {
    let folder = with_inputs("riscv_relaxation", &[]);
    for (bits, options) in
        [(32, "rv32imac -mabi=ilp32"), (32, "rv32i -mabi=ilp32"), (64, "rv64imac -mabi=lp64")]
    {
        let run = |linker: &str| -> u32 {
            let script = format!(
                "embcc -march={options} -c relaxation.s -o a.o; {linker} a.o; qemu-riscv{bits} a.out
                 llvm-nm-19 -P -t d a.out | awk '$1 == \"near\" {{ end = $3 }} $1 == \"_start\" {{ start = $3 }}
                 END {{ print end - start }}'"
            );
            folder.output(&script).trim().parse().unwrap()
        };
        let gnu = format!("riscv64-unknown-elf-ld -m elf{bits}lriscv");
        let (relaxed, long) = (run("embld"), run("embld --no-relax"));
        assert!(relaxed + 16 <= long && relaxed <= run(&gnu), "{options}: {relaxed} of {long}");
    }
}

#[test]
fn objects_with_different_abis_are_both_named() {
    let folder = with_inputs("riscv_abis", &[("hard.s", "ret\n")]);
    folder.output("embcc -march=rv32imac -c relaxation.s; embcc -march=rv32imafc -c hard.s");
    for message in ["relaxation.o has the ABI ilp32", "hard.o has the ABI ilp32f"] {
        folder.fails_with("embld relaxation.o hard.o", message);
    }
}

#[test]
fn instructions_may_be_in_a_section_of_constants() {
    let source = ".globl _start; _start: tail stray; .section .rodata; stray: lw a0, status; li a7, 93; ecall
        .data; status: .word 42\n";
    let folder = with_inputs("riscv_stray", &[("a.s", source)]);
    assert_eq!(folder.shell("embcc -march=rv32i -nostdlib a.s; qemu-riscv32 a.out").0, 42);
}
