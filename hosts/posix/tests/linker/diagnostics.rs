//! What a link that fails says.

use crate::{START, assembled, with_inputs};

#[test]
fn every_undefined_and_duplicate_symbol_is_reported_with_its_users() {
    let first = "int twice = 1; int absent(void); extern int lost; int *pointer = &lost;
                 int main(void) { return absent() + absent(); } int other(void) { return absent(); }";
    let second = "int twice = 2; extern int lost; int dead(void) { return lost; }";
    let folder = with_inputs("symbols", &[("first.c", first), ("second.c", second)]);
    folder.output("gcc -ffunction-sections -fdata-sections -c first.c second.c; ar rc lib.a second.o");
    let expected = "\
embld: error: duplicate symbol 'twice'
embld: note: defined by first.o, in section .data.twice
embld: note: defined by lib.a(second.o), in section .data.twice
embld: error: undefined symbol 'absent' [E0009]
embld: note: referred to by first.o, in function 'main'
embld: note: referred to by first.o, in function 'other'
embld: error: undefined symbol 'lost' [E0009]
embld: note: referred to by first.o, in variable 'pointer'
embld: note: referred to by lib.a(second.o), in function 'dead'
embld: error: undefined symbol '_start', which is the entry point [E0009]
";
    assert_eq!(folder.shell("embld first.o lib.a -u dead -e _start"), (1, String::new(), expected.into()));
    let warning = "embld: warning: nothing defines '_start', so the program starts at its first code";
    assert!(folder.output("embld first.o --gc-sections 2>&1").starts_with(warning));
    folder.fails_with("embld first.o --gc-sections --embx", "'_start', which is the entry point");
    folder.output("embld first.o --gc-sections -e twice; seq -f '.quad absent%g' 100 | as -o many.o");
    assert_eq!(folder.output("embld many.o -e 0 2>&1 | grep -c 'undefined symbol'"), "100\n");
}

#[test]
fn a_relocation_that_cannot_be_applied_says_why() {
    let folder = assembled(
        "relocations",
        &[
            ("start", START),
            ("address", ".globl main; main: mov $far, %eax"),
            ("thread", ".globl main; main: mov %fs:plain@tpoff, %eax"),
            ("plain", ".globl main; main: mov per_thread(%rip), %eax"),
            ("dynamic", ".globl main; main: .reloc ., R_X86_64_COPY, main; .quad 0"),
            ("sequence", ".globl main; main: .long per_thread@tlsgd"),
            ("indirect", ".globl main; .type main, @gnu_indirect_function; main: ret"),
            ("mixed", ".globl main; .section mixed,\"awx\"; main: ret"),
            ("huge", ".globl main; main: ret; .section huge,\"aw\",@nobits; .zero 1 << 40"),
        ],
    );
    std::fs::write(folder.0.join("data.c"), "int plain; _Thread_local int per_thread;").unwrap();
    folder.output("echo 'SECTIONS { .text : { *(.text huge) } }' > huge.ld");
    folder.output("gcc -c data.c; embld start.o -Ttext 0 --defsym main=0x80000004");
    folder.fails_with(
        "embld start.o -Ttext 0 --defsym main=0x80000005",
        "relocation R_X86_64_PLT32 against 'main' is out of range: the distance is 2147483648, and the limit is \
         2147483647\nembld: note: referred to by start.o, in section .text+0x1\n",
    );
    for (arguments, message) in [
        (
            "address.o --defsym far=-1",
            "R_X86_64_32 against 'far' is out of range: the value is -1, and the limit is 0",
        ),
        ("thread.o", "against 'plain' disagrees with the definition on whether it is thread-local"),
        ("plain.o", "against 'per_thread' disagrees with the definition on whether it is thread-local"),
        ("dynamic.o", "R_X86_64_COPY against 'main' is not supported"),
        (
            "sequence.o",
            "R_X86_64_TLSGD against 'per_thread' is not in the instructions that the ABI prescribes",
        ),
        ("indirect.o", "'main' is an indirect function (ifunc), which needs --libc=system"),
        ("mixed.o", "section mixed is both writable and executable"),
        ("huge.o -T huge.ld", "more than 256 MiB of padding"),
    ] {
        folder.fails_with(&format!("embld start.o data.o {arguments}"), message);
    }
}

#[test]
fn files_that_cannot_be_linked_are_refused_by_name() {
    let folder = with_inputs("refusals", &[("a.c", "void _start(void) {}"), ("empty.o", "")]);
    folder.output(
        "gcc -c a.c; gcc -c -flto a.c -o slim.o; gcc -c -flto -ffat-lto-objects a.c -o fat.o; gcc -m32 -c a.c -o x86.o
         clang-19 -c -flto a.c -o bitcode.o; clang-19 -c --target=aarch64-elf a.c -o arm.o; ld -shared a.o -o liba.so
         gcc -c -g -gz features_other.c; embld fat.o -o program",
    );
    for (arguments, message) in [
        ("slim.o", "slim.o: the file holds GCC's data for link-time optimization and no machine code"),
        ("bitcode.o", "bitcode.o: the file holds LLVM bitcode"),
        ("x86.o", "x86.o: the object is for 32-bit x86, not 64-bit x86-64"),
        ("a.o arm.o", "arm.o: the object is for 64-bit AArch64, not 64-bit x86-64"),
        ("-static a.o -L. -la", "there is only './liba.so'"),
        ("a.o -L. -lb", "'libb.a' is not in ."),
        ("program", "program: the file is an executable, not an object"),
        ("a.c", "a.c: the file is neither an ELF object nor an archive"),
        ("empty.o", "empty.o: the file is empty"),
        ("a.o -o a.o", "would overwrite the input"),
        ("features_other.o", "compressed debugging sections are not supported, and are left out"),
    ] {
        folder.fails_with(&format!("embld {arguments}"), message);
    }
}
