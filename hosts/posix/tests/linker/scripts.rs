//! Linker scripts: layouts against GNU ld's, and errors with their places.

use crate::{Folder, START, assembled, with_inputs};

/// Links with both linkers, and compares the symbols, the stored bytes, the entry and what was printed.
#[track_caller]
fn assert_same_as_gnu(folder: &Folder, arguments: &str) {
    let outcome = |linker: &str| {
        folder.output(&format!(
            "{linker} {arguments}; nm a.out | cut -c 1-17,20-; readelf -h a.out | grep Entry
             objcopy -O verilog a.out stored; cat stored"
        ))
    };
    assert_eq!(outcome("embld"), outcome("ld --no-warn-rwx-segments"), "{arguments}");
}

#[test]
fn a_firmware_script_lays_out_as_in_gnu_ld() {
    let folder = with_inputs("firmware", &[]);
    folder.output("as --noexecstack firmware.s -o firmware.o");
    assert_same_as_gnu(&folder, "-T firmware.ld firmware.o --print-memory-usage");
    assert_same_as_gnu(&folder, "--defsym stack_override=2K -T firmware.ld firmware.o --gc-sections");

    folder.output(
        "embld -T firmware.ld firmware.o; printf '\\357\\273\\277/* \\351 */' > 'saved by hand.ld'
         sed 's/$/\\r/' firmware.ld | head -c -2 >> 'saved by hand.ld'; embld -T 'saved by hand.ld' firmware.o -o same
         cmp a.out same; sed 's/64K/190/' firmware.ld > small.ld; iconv -t UTF-16 firmware.ld > wide.ld",
    );
    folder.fails_with(
        "embld -T small.ld firmware.o --gc-sections",
        "small.ld:12:3: error: region 'FLASH' overflows by 7 bytes",
    );
    folder.fails_with("embld -T small.ld firmware.o", "note: 40 bytes are .data of firmware.o");
    folder.fails_with(
        "embld -T firmware.ld firmware.o --defsym stack_override=8K",
        "assertion failed: the stack does not fit",
    );
    folder.fails_with("embld -T wide.ld firmware.o", "UTF-16");
    folder.fails_with("embld -T firmware.ld firmware.o -o firmware.ld", "would overwrite the input");
}

#[test]
fn small_scripts_lay_out_as_in_gnu_ld() {
    let sections = ".globl _start; _start: nop; .section .rodata; constant: .byte 1; .data; .p2align 3; variable: .quad constant
        .bss; .p2align 4; zeros: .zero 5; .comm common, 8, 8
        .section .x.2,\"a\"; .p2align 2; x2: .byte 2; .section .x.10,\"a\"; x10: .byte 10; .section .x.1,\"a\"; .p2align 3; x1: .byte 1
        .section code,\"ax\"; code_start: ret; .section more_zeros,\"aw\",@nobits; more: .zero 3";
    let member = ".section .x.0,\"a\"; .globl member; member: .byte 7";
    let folder = assembled("small_scripts", &[("a", sections), ("member", member)]);
    folder.output("ar rc lib.a member.o; mkdir sub; echo '.rodata : { *(.rodata) *(.x.*) }' > sub/part.ld");
    let rest = ".data : { *(.data) } .bss : { *(.bss) *(COMMON) }";
    for script in [
        "SECTIONS { . = 0x1000; .text : { *(.text) } text_end = .; . = ALIGN(256); .rodata : { *(.rodata) } REST }",
        "SECTIONS { .text 0x100 : { *(.text code) } .x : { *(SORT_BY_ALIGNMENT(.x.*)) *(.rodata) } REST }",
        "SECTIONS { .text : { *(.text code) } .x : { *(SORT_BY_INIT_PRIORITY(.x.*)) *(.rodata) } REST }",
        "SECTIONS { .text : { *(.text code) } .x : SUBALIGN(16) { lib.a:*(.x.*) *(.x.[0-9] .rodata) :a.o(.x.*) } REST }",
        "SECTIONS { .text : { *(.text code) } .x : { INPUT_SECTION_FLAGS(SHF_ALLOC & !SHF_WRITE) *(*) } REST }",
        "SECTIONS { . = 0xffffffff80100000; .text : AT(ADDR(.text) - 0xffffffff80000000) { *(.text) } INCLUDE part.ld REST }",
        "SECTIONS { size = SIZEOF(.data); . = size * 16; .text : { *(.text code) QUAD(later + common) } INCLUDE part.ld REST later = .; }",
        "base = 0x300; PROVIDE(room = 2K); MEMORY { rom : o = DEFINED(base) ? base : 0x100, l = DEFINED(none) ? none : room }
         SECTIONS { .text : { *(.text code) } > rom .data : { *(.rodata .x.* .data .bss more_zeros) *(COMMON) } > rom size = LENGTH(rom); }",
        "MEMORY { rom (rx) : o = 0x100, l = 1K ram (w!x) : o = 0x8000, l = 1K }
         SECTIONS { .text : { *(.text) } INCLUDE part.ld .data : { *(.data) } .bss : { *(.bss COMMON) } AT> ram }",
        "MEMORY { rom : o = 0x100, l = 1K ram : o = 0x8001, l = 1K }
         SECTIONS { .text : { *(.text code .rodata .x.*) } > rom =0xf4 .data : ALIGN_WITH_INPUT { *(.data) } > ram AT> rom
                    .bss : { *(.bss COMMON) } > ram .stack (COPY) : { low = .; . += 64; high = .; } > ram top = SIZEOF(.stack); }",
        "SECTIONS { .text : { *(.text) QUAD(__load_start_x1) QUAD(__load_stop_x2) }
                    OVERLAY 0x1000 : AT(0x400) { .x1 { *(.x.1 .x.2) } .x2 { *(.x.* code .rodata) } } after = .; REST }",
        "MEMORY { rom : o = 0x100, l = 1K ram : o = 0x8000, l = 1K }
         SECTIONS { .text : { *(.text) } > rom OVERLAY : { .x1 { *(.x.1 .x.2) } .x2 { *(.x.* code .rodata) } } > ram AT> rom
                    .data : { *(.data) } > ram AT> rom .bss : { *(.bss COMMON) } > ram }",
        "SECTIONS { .text 0x100 : { *(.text) stored = .; } .none : AT(stored) { *(.none) } INCLUDE part.ld REST }",
        "SECTIONS { .text 0x100 : { *(.text code) } .none : AT(0x4000) { mark = .; *(.none) } INCLUDE part.ld REST }",
        "PHDRS { code PT_LOAD FLAGS((1 << 2) | 1); data PT_LOAD; local PT_TLS; }
         SECTIONS { .text 0x1000 : { *(.text code) } :code INCLUDE part.ld .data : AT(0x4000) { *(.data) } :data .bss : { *(.bss COMMON) } }",
    ] {
        std::fs::write(folder.0.join("script.ld"), script.replace("REST", rest)).unwrap();
        println!("{script}");
        assert_same_as_gnu(&folder, "-L sub -T script.ld a.o -u member lib.a -e _start");
    }
}

#[test]
fn a_program_laid_out_by_a_script_runs() {
    let main = ".globl main; main: incl counter; mov counter, %eax; add zero, %eax; ret; .data; counter: .long 8; .bss; zero: .long 0";
    let folder = assembled("script_runs", &[("start", START), ("main", main)]);
    for gap in ["", ". = ALIGN(4K);", ". = 0x600123;"] {
        let script = format!(
            "SECTIONS {{ . = 0x10000 + SIZEOF_HEADERS; .text : {{ *(.text) }} {gap} .data : {{ *(.data) }} }}"
        );
        std::fs::write(folder.0.join("script.ld"), script).unwrap();
        assert_eq!(folder.link_and_run("-T script.ld start.o main.o"), "9\n", "{gap}");
    }
}

#[test]
fn an_error_in_a_script_has_its_place() {
    let folder = assembled(
        "script_errors",
        &[("a", ".globl _start; _start: .quad variable; .data; variable: .quad 0")],
    );
    let deep = format!("x = {}1;", "(-".repeat(10_000));
    for (script, message) in [
        ("x = 1\ny = 2;", "s.ld:2:1: error: expected ';' before 'y'"),
        ("x = 0x1g;", "1:5: error: '0x1g' is not a number"),
        ("x = 1; /* open", "1:8: error: unterminated comment"),
        ("SECTIONS { .text : { *(.text) }", "expected '}' at the end of the script"),
        ("x = 1 + absent;", "1:9: error: symbol 'absent' is undefined"),
        ("x = 1 / 0;", "1:5: error: division by zero"),
        ("x = SIZEOF(.absent);", "1:12: error: there is no output section '.absent'"),
        ("x = x + 1;", "do not settle"),
        ("SECTIONS { .text : { *(.text) } > rom }", "1:35: error: there is no memory region 'rom'"),
        (
            "SECTIONS { .text : { *(.text) . = 4; } }",
            "1:35: error: the location cannot move back from 0x8 to 0x4",
        ),
        ("SECTIONS { .text : ALIGN(3) { *(.text) } }", "1:26: error: the alignment 3 is not a power of two"),
        (
            "SECTIONS { .text 0 : { *(.text) } .data 4 : { *(.data) } }",
            ".text (0x0 to 0x8) and .data (0x4 to 0xc) overlap",
        ),
        ("SECTIONS { .text : { *(.text) } .data 64 : AT(4) { *(.data) } }", "overlap where they are stored"),
        ("SECTIONS { .text -4 : { *(.text) } }", "section .text does not fit in the address space"),
        ("SECTIONS { /DISCARD/ : { *(.data) } }", "'.data' is in a section that was discarded"),
        ("SECTIONS { .text : { *(.text) } :code }", "1:34: error: there is no segment 'code' in PHDRS"),
        ("SECTIONS { OVERLAY : { } }", "expected a section in the overlay"),
        ("SECTIONS { } INSERT AFTER .absent;", "1:27: error: there is no output section '.absent'"),
        ("GROUP(-labsent)", "1:7: error: cannot read 'libabsent.a'"),
        ("VERSION { }", "1:1: error: VERSION is not supported"),
        ("OUTPUT_FORMAT(binary)", "1:15: error: the output format 'binary' is not supported"),
        ("INCLUDE s.ld", "1:9: error: INCLUDE nests deeper than the limit"),
        ("INCLUDE absent.ld", "1:9: error: cannot read linker script 'absent.ld'"),
        (&deep, "nests deeper than the limit of 128 levels"),
    ] {
        std::fs::write(folder.0.join("s.ld"), script).unwrap();
        folder.fails_with("embld -T s.ld a.o", message);
    }
    std::fs::write(
        folder.0.join("s.ld"),
        format!("x = {}{}1;", "0 ? 0 : ".repeat(50_000), "1 + ".repeat(50_000)),
    )
    .unwrap();
    assert_eq!(folder.output("embld -T s.ld a.o; nm -td a.out | grep x"), "0000000000050001 A x\n");
}

#[test]
fn a_script_names_segments_files_and_a_place_in_another() {
    let main = ".globl main; main: jmp helper; .section .table,\"a\"; .long 1; .data; .long 2";
    let helper = ".globl helper; helper: mov $table_end, %eax; sub $table, %eax; ret";
    let folder = assembled("script_structure", &[("start", START), ("main", main), ("helper", helper)]);
    folder.output(
        "mkdir sub; ar rc sub/libhelp.a helper.o
         echo 'SEARCH_DIR(sub) INPUT(main.o) GROUP(AS_NEEDED(-lhelp))
               SECTIONS { .table : { table = .; *(.table) table_end = .; } } INSERT BEFORE .rodata' > more.ld
         echo 'PHDRS { all PT_LOAD FLAGS(7); }
               SECTIONS { .text 0x10000 : { *(.text) } :all .rodata : { *(.rodata) } .data : { *(.data) } :NONE }' > all.ld",
    );
    assert_eq!(folder.link_and_run("-T more.ld start.o"), "4\n");
    assert_eq!(folder.link_and_run("-T more.ld -T all.ld start.o"), "4\n");
    assert_eq!(
        folder.output("readelf -lW a.out | grep -e ' 00 ' -e LOAD | grep -o -e '[.].*' -e RWE"),
        "RWE\n.text .table \n"
    );
    folder.fails_with(
        "embld -T all.ld start.o main.o helper.o --defsym table=0 --defsym table_end=0 --orphan-handling=error",
        "the script does not place section .table of main.o",
    );
}

#[test]
fn orphans_follow_the_usual_section_of_their_kind() {
    let source = r#".section .vectors, "a"; vectors: .quad 1
        .section .rodata, "a"; constant: .byte 2
        .section .text.start, "ax"; .globl _start; _start: .quad vectors, constant, fast, near, far, lone
        .section .fast, "ax"; fast: ret
        .data; near: .byte 3
        .section .far, "aw"; far: .byte 4
        .section .data.lone, "aw"; lone: .byte 5"#;
    let folder = assembled("usual_sections", &[("a", source)]);
    let script = "MEMORY { ROM : o = 0, l = 1K RAM : o = 0x1000, l = 1K FAR : o = 0x2000, l = 1K }
        SECTIONS {
          .vectors : { KEEP(*(.vectors)) } > ROM
          .text : { *(.text) *(.rodata) } > ROM
          .data : { *(.data) } > RAM
          FAST
          .far : { *(.far) } > FAR
        }";
    for fast in ["", ".fast : { *(.fast) } > FAR"] {
        std::fs::write(folder.0.join("a.ld"), script.replace("FAST", fast)).unwrap();
        assert_same_as_gnu(&folder, "-T a.ld a.o -e _start --gc-sections");
    }
}

#[test]
fn a_section_may_be_placed_by_whether_it_is_written() {
    let script = "SECTIONS { .text 0 : { *(.text) } .own : ONLY_IF_RO { *(.own) } . = 0x2000; .own : ONLY_IF_RW { *(.own) } }";
    for flags in ["a", "aw"] {
        let source = format!(".globl _start; _start: nop; .section .own, \"{flags}\"; own: .byte 1");
        let folder = assembled("only_if", &[("a", &source)]);
        std::fs::write(folder.0.join("a.ld"), script).unwrap();
        assert_same_as_gnu(&folder, "-T a.ld a.o -e _start");
    }
}

#[test]
fn a_section_without_flags_is_loaded_with_its_neighbours() {
    let source = r#".section .start; .globl _start; _start: lea count(%rip), %rax; .quad handler
        .section .text.handler, "ax"; handler: ret
        .data; count: .long 1"#;
    let folder = assembled("flagless", &[("a", source), ("lacking", ".section .start; .quad absent")]);
    let script = "SECTIONS { .text 0x8000 : { KEEP(*(.start)) *(.text*) } .data : { *(.data) } }";
    std::fs::write(folder.0.join("a.ld"), script).unwrap();
    assert_same_as_gnu(&folder, "-T a.ld a.o --gc-sections -e _start");
    folder.fails_with("embld -T a.ld a.o lacking.o", "undefined symbol 'absent'");
}
