//! `embas`, and `.asm` inputs.

use embcc_driver::Host;

use crate::{failure, host, output};

#[test]
fn embas_makes_objects_and_flat_binaries() {
    let host = host(&[
        ("boot.asm", "org 0x100\n%include \"size.inc\"\ndw $, COUNT, SIZE\n%ifdef GONE\ndb 1\n%endif\n"),
        ("parts/size.inc", "SIZE equ 3"),
        ("start.asm", "global _start\nextern main\n_start: jmp main"),
        ("main.c", "int main(void) { return 0; }"),
    ]);
    output(&host, "as -f bin -D COUNT=2 -DGONE -UGONE -I parts/ boot.asm");
    assert_eq!(host.read_file("boot.bin").unwrap(), [0, 1, 2, 0, 3, 0]);
    output(&host, "as start.asm");
    output(&host, "-nostdlib -s start.o main.c -o apart");
    output(&host, "-nostdlib -s start.asm main.c -o together");
    assert!(host.read_file("apart") == host.read_file("together"));
    assert!(
        failure(&host, "as -Iparts -DCOUNT=2 boot.asm").starts_with("boot.asm:1:1: error: 'org' is only for")
    );
    assert!(failure(&host, "-c start.asm --target=riscv32-unknown-elf").contains("is in NASM's syntax"));
}
