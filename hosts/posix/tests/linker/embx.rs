//! EMBX images from `embld`, as `embread` sees them.

use crate::{FEATURES_OBJECTS, assembled, with_inputs};

#[test]
fn the_test_vector_links_from_assembly() {
    let folder =
        assembled("vector", &[("exit", ".globl _start; _start: mov $42, %edi; mov $2, %eax; int $0x80")]);
    let expected = "\
EMBX 1.0 application, ABI 1, 4108 bytes
entry         0x400000
build id      7a10fee6d856eb4baa3a25558dccc33a7cafe86f8918a977d63337a3ad4df01b
segment 0     LOAD R-X at 0x400000, 12 bytes, 12 from offset 0x1000, CRC32C 6aa27795
capabilities  filesystem
all guards passed
";
    assert_eq!(folder.output("embld --embx --cap filesystem exit.o; embread a.out"), expected);
    assert_eq!(folder.output("embread -q a.out; head -c 4107 a.out > short; embld exit.o -o elf"), "");
    folder.fails_with(
        "embread -q short",
        "short: EMBX_ETRUNC: the file has 4107 bytes, but its header says 4108",
    );
    folder.fails_with("embread elf", "EMBX_EMAGIC: the file is ELF, not EMBX");
    folder.fails_with("embread --parent-cap gpu a.out", "EMBX_ECAPS: the parent lacks filesystem");
    folder.fails_with("embld --embx exit.o -e 0x1000", "the entry point 0x1000 is in no executable segment");
    folder.fails_with("embld --cap gpu exit.o", "only an EMBX image can declare capabilities");
    for usage in ["embread absent", "embread", "embld --embx --cap debug exit.o"] {
        assert_eq!(folder.shell(usage).0, 2, "{usage}");
    }
}

#[test]
fn an_image_declares_what_its_live_code_needs() {
    let source = ".globl _start; _start: .reloc ., R_X86_64_NONE, __embx_needs_serial; call open
        .section .text.open,\"ax\"; open: mov $__embx_needs_filesystem, %eax; ret
        .section .text.dead,\"ax\"; .quad __embx_needs_network";
    let folder = assembled("capabilities", &[("a", source)]);
    let declared = |options| {
        folder.shell(&format!("embld --target x86_64-emblink a.o {options}; embread a.out | grep capab"))
    };
    assert_eq!(declared(""), (0, "capabilities  filesystem network serial\n".into(), String::new()));
    assert_eq!(declared("--gc-sections").1, "capabilities  filesystem serial\n");
    let (_, capabilities, warnings) = declared("--gc-sections --cap serial --cap GPU");
    assert_eq!(capabilities, "capabilities  gpu serial\n");
    assert!(
        warnings.contains("warning: the program uses the capability 'filesystem', which no --cap declares"),
        "{warnings}"
    );
}

#[test]
fn an_image_holds_the_bytes_of_the_elf_program() {
    let folder = with_inputs("same_program", &[]);
    folder.output(&format!(
        "gcc -O1 -g -c start.c features.c features_other.c
         embld --embx {FEATURES_OBJECTS} -o image; embread -q image
         embld -Ttext 400000 {FEATURES_OBJECTS}; objcopy -O binary a.out flat; tail -c +4097 image | cmp - flat"
    ));
    assert_eq!(folder.output("./a.out || echo $?"), crate::FEATURES_OUTPUT);
}
