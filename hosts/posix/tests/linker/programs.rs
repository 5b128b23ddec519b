//! Programs that are linked and then run.

use crate::{FEATURES_OBJECTS, FEATURES_OUTPUT, Folder, START, assembled, with_inputs};

/// GNU ld's own layout, less its merging of `.ctors`, with the symbols that `start.c` needs.
const GNU_SCRIPT: &str = "SECTIONS {
  .ctors : { __ctors_start = .; KEEP(*(.ctors)) __ctors_end = .; }
} INSERT AFTER .fini_array;
__tls_image = ADDR(.tdata);
__tls_filesz = SIZEOF(.tdata);
__tls_memsz = ABSOLUTE(ADDR(.tbss)) + SIZEOF(.tbss) - ABSOLUTE(ADDR(.tdata));
__tls_align = MAX(ALIGNOF(.tdata), ALIGNOF(.tbss));
__data_start = ADDR(.tdata); __data_end = _edata; __bss_end = _end;
";

#[test]
fn every_code_model_links_and_runs() {
    let folder = with_inputs("code_models", &[]);
    for compiler in [
        "gcc -O0 -fno-pic",
        "gcc -O2 -fpie -g",
        "gcc -O2 -fPIC -ffunction-sections -fdata-sections",
        "gcc -O2 -fPIC -fno-plt",
        "gcc -O2 -fPIC -mtls-dialect=gnu2 -Wa,-mrelax-relocations=no",
        "gcc -O2 -fPIC -mcmodel=large -ftls-model=initial-exec",
        "clang-19 -O2 -fPIC -fno-plt -gdwarf-4 -ffunction-sections -fdata-sections",
        "clang-19 -O1 -fno-pic",
    ] {
        folder.output(&format!("{compiler} -c start.c features.c features_other.c"));
        for options in ["", "--gc-sections -s"] {
            assert_eq!(
                folder.link_and_run(&format!("{options} {FEATURES_OBJECTS}")),
                FEATURES_OUTPUT,
                "{compiler} {options}"
            );
        }
    }
}

#[test]
fn garbage_collection_agrees_with_gnu_ld_and_leaves_valid_debugging_information() {
    let folder = with_inputs("collection", &[("gnu.ld", GNU_SCRIPT)]);
    for version in [4, 5] {
        folder.output(&format!("gcc -O2 -gdwarf-{version} -ffunction-sections -fdata-sections -c start.c features.c features_other.c"));
        let (_, output, removed) = folder.shell(&format!(
            "embld --gc-sections --print-gc-sections {FEATURES_OBJECTS}; ./a.out || echo $?"
        ));
        assert_eq!(output, FEATURES_OUTPUT);
        assert_eq!(
            folder.output(&format!("embld -t {FEATURES_OBJECTS} -o traced | xargs")).trim(),
            FEATURES_OBJECTS
        );
        assert!(
            removed
                .contains("embld: removing unused section '.text.never_called' in file 'features_other.o'\n"),
            "{removed}"
        );
        assert_eq!(
            folder.output(&format!("ld --gc-sections -T gnu.ld {FEATURES_OBJECTS} -o gnu; ./gnu || echo $?")),
            FEATURES_OUTPUT
        );

        let sized_symbols = |file| {
            folder.output(&format!("nm -S {file} | awk 'NF == 4 && $4 !~ /^_G/ {{ print $4, $2 }}' | sort"))
        };
        assert_eq!(sized_symbols("a.out"), sized_symbols("gnu"));
        let described = |file| folder.output(&format!("readelf --debug-dump=frames {file} | grep -c FDE"));
        assert_eq!(described("a.out"), described("gnu"));
        let line = |file| {
            folder
                .output(&format!("addr2line -fse {file} $(nm {file} | awk '$3 == \"scale\" {{ print $1 }}')"))
        };
        assert_eq!((line("a.out"), line("gnu").starts_with("scale\nfeatures_other.c:")), (line("gnu"), true));
        assert_eq!(
            folder.output("readelf -aW a.out >/dev/null; grep -c 'only dead code' a.out || true"),
            "0\n"
        );
    }
    assert_eq!(
        folder
            .output(&format!("embld -S {FEATURES_OBJECTS}; readelf -SW a.out | grep -c '\\.debug\\|symtab'")),
        "1\n"
    );
}

#[test]
fn loads_from_the_table_become_direct_only_where_that_is_safe() {
    let main = ".globl main; .weak missing
        main: mov value@GOTPCREL(%rip), %rax; mov (%rax), %eax; call *add_one@GOTPCREL(%rip)
              add missing@GOTPCREL(%rip), %rax; mov number@GOTPCREL(%rip), %rcx; shr $32, %rcx; add %ecx, %eax
              jmp *add_one@GOTPCREL(%rip)
        add_one: inc %eax; ret
        .data; value: .long 20";
    let folder = assembled("relaxation", &[("start", START), ("main", main)]);
    assert_eq!(folder.link_and_run("start.o main.o --defsym number=0x700000000"), "29\n");
    assert_eq!(folder.output("size -A a.out | awk '$1 == \".got\" { print $2 }'"), "16\n");
}

#[test]
fn thread_local_symbols_are_defined_with_or_without_thread_local_data() {
    let uses = ".globl _start; _start: .quad __tls_image, __tls_filesz, __tls_memsz, __tls_align";
    let zeros = ".section own_name,\"awT\",@nobits; .p2align 5; .zero 40";
    let folder = assembled("geometry", &[("uses", uses), ("zeros", zeros)]);
    let geometry = |inputs| {
        folder
            .output(&format!("embld {inputs}; nm -td a.out | awk '/__tls_/ {{ printf \"%s %d \", $2, $1 }}'"))
    };
    // Without a template, its address is that of the first section, just past the headers.
    assert_eq!(geometry("uses.o"), "A 1 A 0 A 4194536 A 0 ");
    assert_eq!(geometry("uses.o zeros.o"), "A 32 A 0 B 4198400 A 40 ");
}

#[test]
fn addresses_and_the_entry_come_from_the_command_line() {
    let source =
        ".globl begin; nop; begin: .quad __data_load, __data_start, __data_end; .data; .byte 1, 2, 3";
    let folder = assembled("addresses", &[("a", source)]);
    let script = "embld -Ttext 0 -Tdata 20000000 -e begin a.o -Map a.map
                  nm a.out; readelf -lW a.out | awk '/LOAD/ { print $3, $4 } /Entry/'; grep load.address a.map";
    let expected = "0000000020000003 D __data_end\n000000000000001c A __data_load\n0000000020000000 A __data_start\n\
                    0000000000000001 T begin\nEntry point 0x1\n0x0000000000000000 0x0000000000000000\n\
                    0x0000000020000000 0x000000000000001c\n\
                    .data           0x0000000020000000        0x3 load address 0x000000000000001c\n";
    assert_eq!(folder.output(script), expected);
}

#[test]
fn any_section_can_be_given_an_address() {
    let source = r#".globl _start, table, zeros; _start: nop
        .section .own, "a"; table: .byte 1; .bss; zeros: .zero 4"#;
    let folder = assembled("section_starts", &[("a", source)]);
    let script = "SECTIONS { .text : { *(.text) } .own 0x500 : { *(.own) } .bss : { *(.bss) } }";
    for layout in ["", "-T a.ld"] {
        let link = |linker| {
            let starts = "--section-start=.text=1000 --section-start .own=0x90000 -Tbss=80000";
            folder.output(&format!(
                "echo '{script}' > a.ld; {linker} {layout} a.o {starts}; nm a.out | grep -v ' __\\| _e'"
            ))
        };
        assert_eq!(link("embld"), link("ld"), "{layout}");
    }
}

#[test]
fn a_static_library_from_rustc_links_and_runs() {
    let source = r#"#![no_std]
        use core::fmt::Write;
        struct Length(usize);
        impl Write for Length {
            fn write_str(&mut self, text: &str) -> core::fmt::Result { self.0 += text.len(); Ok(()) }
        }
        #[unsafe(no_mangle)]
        extern "C" fn main() -> usize {
            let mut length = Length(0);
            let _ = write!(length, "{:?}", (core::hint::black_box(0.125_f64), u128::MAX / core::hint::black_box(7), "a\n"));
            length.0
        }
        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }"#;
    let support = ".globl memcpy, memset, memcmp, rust_eh_personality
        memcpy: mov %rdi, %rax; mov %rdx, %rcx; rep movsb; ret
        memset: mov %rdi, %r8; mov %esi, %eax; mov %rdx, %rcx; rep stosb; mov %r8, %rax; ret
        memcmp: rust_eh_personality: ud2";
    let folder: Folder = assembled("rustc", &[("start", START), ("support", support)]);
    std::fs::write(folder.0.join("main.rs"), source).unwrap();
    let mut rustc = std::process::Command::new(std::path::Path::new(env!("CARGO")).with_file_name("rustc"));
    rustc.args(
        "--edition 2024 --crate-type staticlib -Cpanic=abort -Crelocation-model=static main.rs".split(' '),
    );
    assert!(rustc.current_dir(&folder.0).status().unwrap().success());
    let expected = format!("{}\n", format!("{:?}", (0.125, u128::MAX / 7, "a\n")).len());
    assert_eq!(
        folder.link_and_run("--gc-sections -L. -lmain start.o support.o --defsym bcmp=memcmp"),
        expected
    );
    // The file is large enough for threads to share the work.
    folder.output("taskset -c 0 embld --gc-sections -L. -lmain start.o support.o --defsym bcmp=memcmp -o alone; cmp a.out alone");
}

#[test]
fn a_wrapped_symbol_is_reached_through_its_wrapper() {
    let main =
        ".globl main, __wrap_three; main: jmp three; __wrap_three: call __real_three; add $10, %eax; ret";
    let three = ".globl three; three: mov $3, %eax; ret";
    let folder = assembled("wrap", &[("start", START), ("main", main), ("three", three)]);
    folder.output("ar rc lib.a three.o");
    assert_eq!(folder.link_and_run("start.o main.o lib.a --wrap=three"), "13\n");
}

#[test]
fn objects_joined_by_r_link_as_they_did_apart() {
    let folder = with_inputs("relocatable", &[]);
    folder.output("gcc -c -g -O1 -fcommon -fno-stack-protector start.c features.c features_other.c");
    folder.output(&format!(
        "embld -r {FEATURES_OBJECTS} -o all.o; embld -r features.o features_other.o -o two.o"
    ));
    let apart = folder.link_and_run(FEATURES_OBJECTS);
    assert_eq!(apart, FEATURES_OUTPUT);
    assert_eq!(folder.link_and_run("all.o"), apart);
    assert_eq!(folder.link_and_run("start.o two.o --gc-sections"), apart);
    folder.fails_with("embld -r two.o features.o", "duplicate symbol 'main'");
    folder.fails_with("embld -r two.o -Ttext 0", "-r only joins objects");

    let folder =
        assembled("relocatable_gnu", &[("start", START), ("main", ".globl main; main: mov $7, %eax; ret")]);
    assert_eq!(folder.output("embld -r start.o main.o -o all.o; ld all.o; ./a.out || echo $?"), "7\n");
}
