//! What projects that were written for GCC and newlib rely on.

use crate::folder::Folder;

/// As vendors write them: it says nothing of thread-local storage, and reserves space.
const SCRIPT: &str = "MEMORY { FLASH : ORIGIN = 0, LENGTH = 256K  RAM : ORIGIN = 0x20000000, LENGTH = 16K }
    _estack = ORIGIN(RAM) + LENGTH(RAM);
    SECTIONS {
      .text : { KEEP(*(.isr_vector)) *(.text* .rodata*) . = ALIGN(4); } > FLASH
      .preinit_array : { __preinit_array_start = .; KEEP(*(.preinit_array)) __preinit_array_end = .; } > FLASH
      _sidata = LOADADDR(.data);
      .data : { _sdata = .; *(.data*) . = ALIGN(4); _edata = .; } > RAM AT> FLASH
      .bss : ALIGN(4) { _sbss = .; *(.bss*) . = ALIGN(4); _ebss = .; } > RAM
      ._user_heap_stack : { end = .; . += _Min_Stack_Size; } > RAM
    }";

fn project(name: &str, source: &str) -> Folder {
    Folder::new(name, &[("main.c", source), ("vendor.ld", SCRIPT)])
}

const RUN: &str = "timeout 60 embcc run --board=microbit main.c";

#[test]
fn the_heap_leaves_the_stack_its_room() {
    let source = "#include <unistd.h>
        int main(void) { while (sbrk(16) != (void *)-1); return 0x20003000 - (unsigned)sbrk(0) >= 16; }";
    let folder = project("heap", source);
    for limit in [
        "__stack_size=4K",
        "_Min_Stack_Size=4K -T vendor.ld",
        "__StackLimit=0x20003000",
        "__HeapLimit=0x20003000",
    ] {
        folder.output(&format!("{RUN} -Wl,--defsym={limit}"));
    }
}

#[test]
fn only_what_has_a_hooks_type_is_a_hook() {
    let source = "#include <stdio.h>
        int calls, open = 1;
        void write(int address, int value) { calls += address + value; }
        int main(void) { write(1, 2); puts(\"hi\"); return calls != 3 || fopen(\"a\", \"r\"); }";
    let folder = project("names", source);
    for options in ["", "-Os -flto"] {
        assert_eq!(folder.output(&format!("{RUN} {options}")), "hi\n");
    }
}

#[test]
fn newlibs_hooks_and_headers_are_there() {
    let source = "#include <assert.h>\n#include <malloc.h>\n#include <reent.h>\n#include <sys/cdefs.h>
        #include <sys/errno.h>\n#include <sys/fcntl.h>\n#include <sys/times.h>\n#include <sys/unistd.h>\n#include <time.h>
        void __assert_func(const char *file, int line, __unused const char *function, const char *text) {
            _exit(*file != 'm' || line != 99 || *text != '0');
        }
        clock_t _times(struct tms *usage) { return usage->tms_utime = 1234567; }
        int main(void) {
            void *first = malloc(1000);
            assert(malloc(100) && mallinfo().uordblks - 1100 < 32);
            free(first);
            assert(mallinfo().ordblks == 1 && mallinfo().fordblks - 1000 < 16 && clock() == 1234567);
        #line 99
            assert(0);
        }";
    project("hooks", source).output(RUN);
}

#[test]
fn any_script_has_thread_local_storage_and_shows_what_it_reserves() {
    let source = "__thread volatile int given = 5, zero; int data = 1;
        int main(void) { zero += given++; return zero != 5 || given != 6 || data != 1; }";
    let folder = project("script", source);
    folder.output(&format!("{RUN} -T vendor.ld -Wl,--defsym=_Min_Stack_Size=1K"));
    folder.fails_with(
        "embcc --board=microbit main.c -T vendor.ld -Wl,--defsym=_Min_Stack_Size=16K",
        "16384 bytes are space that the script leaves in ._user_heap_stack",
    );
}

#[test]
fn the_checksums_place_is_kept() {
    let folder = project("checksum", "const unsigned sum = 0; int main(void) {}");
    for options in ["-flto", "-fdata-sections -Wl,-gc-sections"] {
        folder.output(&format!("embcc --board=microbit -Os {options} main.c --crc32=sum -o main.bin"));
    }
}

#[test]
fn a_literal_may_be_an_operand_of_asm() {
    let source = r#"int variable;
        int main(void) {
            unsigned number; int *address;
            __asm__("ldr %0, =%2; ldr %1, =%3" : "=l"(number), "=l"(address) : "i"(0xE000ED08), "i"(&variable));
            return number != 0xE000ED08 || address != &variable;
        }"#;
    project("literal", source).output(RUN);
}

#[test]
fn a_section_attribute_may_state_flags_as_gcc_lets_it() {
    let source = r#"__attribute__((section(".code,\"ax\",%progbits @"))) const short answer[] = {0x202a, 0x4770};
        __attribute__((section(".spare,\"aw\",%nobits @"))) int spare[1000];
        int main(void) { return ((int (*)(void))((const char *)answer + 1))() != 42 + spare[0]; }"#;
    let folder = project("stated_flags", source);
    folder.output(&format!("{RUN} && {RUN} -Os -flto"));
    let sections = folder.output("embcc --board=microbit -c main.c && readelf -SW main.o");
    for (name, kind, flags) in [(" .code ", "PROGBITS", " AX "), (" .spare ", "NOBITS", " WA ")] {
        assert!(
            sections.lines().any(|line| [name, kind, flags].iter().all(|word| line.contains(word))),
            "{sections}"
        );
    }
    folder.fails_with("sed s/nobits/nothing/ main.c | embcc -c -xc -", "unsupported section type");
}

#[test]
fn an_option_is_honoured_or_refused_by_name() {
    let folder = project("options", "__attribute__((section(\".own\"))) void _start(void) {}");
    assert_eq!(folder.output("embcc -dumpversion"), "8\n");
    let link = "embcc -mcpu=cortex-m4 -nostdlib main.c";
    folder.output(&format!(
        "{link} -mgeneral-regs-only -fstrict-volatile-bitfields -Wa,-mimplicit-it=thumb \
         -Wl,--fatal-warnings,--sort-common,--sort-section=alignment,-n,--build-id=none,-z,max-page-size=4096"
    ));
    for (options, message) in [
        ("-Wl,--build-id=uuid,--gc-sections", "unknown option '--build-id=uuid'"),
        ("-Wl,--just-symbols=other.elf", "is refused"),
        ("-Wl,-z,max-page-size=0x10000", "is not supported"),
        ("-Wl,--orphan-handling=warn,--fatal-warnings", "'--fatal-warnings' makes"),
        ("-mfloat-abi=hard -mgeneral-regs-only", "'-mgeneral-regs-only' is supported only"),
    ] {
        folder.fails_with(&format!("{link} {options}"), message);
    }
}

#[test]
fn the_linker_alone_finds_the_runtime_for_its_objects() {
    let source = "_Complex float z; long long n; void _start(void) { z *= z; n /= n + 1; }";
    let folder = project("runtime", source);
    for machine in [
        "-mcpu=cortex-m0",
        "-mcpu=cortex-m23",
        "-mcpu=cortex-m33 -mfloat-abi=hard",
        "-mcpu=cortex-m4 -mfloat-abi=soft",
        "-march=rv32ec -mabi=ilp32e",
        "-march=rv64imafc -mabi=lp64f",
        "--target=aarch64-none-elf",
    ] {
        // What the program needs of its processor must be no more than what the object needs.
        let needs = |file| format!("readelf -Ah {file} | grep -E 'Flags: .*RV|_arch:|VFP_args|Machine'");
        folder.output(&format!(
            "embcc {machine} -c main.c && embld main.o $(embcc {machine} -print-libgcc-file-name)
             nm a.out | grep -q __mulsc3 && test \"$({})\" = \"$({})\"",
            needs("main.o"),
            needs("a.out")
        ));
    }
}
