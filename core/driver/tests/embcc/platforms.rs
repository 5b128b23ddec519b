//! What the options for position-independent code, macOS and Windows define and refuse.

use embcc_driver::Host;

use crate::{embcc, failure, host, output, tokens};

const WINDOWS: &str = "--target=x86_64-w64-mingw32";
const DARWIN: &str = "--target=x86_64-apple-darwin";

#[test]
fn macros_follow_the_last_option_and_the_platform() {
    let host = host(&[(
        "a.c",
        "__PIC__ __PIE__ WIN32 __USER_LABEL_PREFIX__ __ENVIRONMENT_OS_VERSION_MIN_REQUIRED__",
    )]);
    for (options, expected) in [
        ("-fPIC", "2 __PIE__ WIN32 __ENV"),
        ("-fPIC -fpie", "1 1 WIN32 __ENV"),
        ("-fPIE -fno-pic", "__PIC__ __PIE__ WIN32 __ENV"),
        (WINDOWS, "1 __PIE__ 1 __ENV"),
        (&format!("{WINDOWS} -std=c11"), "1 __PIE__ WIN32 __ENV"),
        (&format!("{DARWIN} -fno-pic"), "2 __PIE__ WIN32 _ 110000"),
        (&format!("{DARWIN} -mmacosx-version-min=10.15.4"), "2 __PIE__ WIN32 _ 101504"),
        ("--target=arm64-apple-macos12.3 -mmacos-version-min=13", "2 __PIE__ WIN32 _ 120300"),
        ("--target=x86_64-apple-darwin19", "2 __PIE__ WIN32 _ 101500"),
        ("--target=x86_64-apple-darwin23.1.0", "2 __PIE__ WIN32 _ 140000"),
        ("--target=x86_64-apple-darwin23.1.0 -mmacos-version-min=13", "2 __PIE__ WIN32 _ 130000"),
    ] {
        let found = tokens(&host, &format!("{options} a.c"));
        assert!(found.starts_with(expected), "{options}: {found}");
    }
}

#[test]
fn a_record_keeps_the_version_in_a_triple() {
    let host = host(&[("a.c", "int a;")]);
    output(&host, "--target=arm64-apple-macos13 -c a.c -o plain.o");
    output(&host, "--target=arm64-apple-macos13 -c a.c --record=r");
    assert!(host.read_file("plain.o") == host.read_file("a.o"));
    assert_eq!(output(&host, "verify r"), "r: the bytes match\n");
}

#[test]
fn the_built_in_headers_serve_freestanding_code() {
    let headers = "float iso646 limits stdalign stdarg stdatomic stdbool stdckdint stddef stdint stdnoreturn";
    let mut source: String = headers.split(' ').map(|name| format!("#include <{name}.h>\n")).collect();
    source +=
        "_Static_assert(_Generic(INTMAX_C(1), intmax_t: 1) && _Generic((int64_t)0, long long: 1), \"\");";
    let host = host(&[("a.c", &source)]);
    for target in [WINDOWS, DARWIN] {
        output(&host, &format!("{target} -Wall -c a.c"));
    }
}

#[test]
fn what_a_platform_lacks_is_refused_by_name() {
    let host = host(&[
        ("a.c", "int main(void) {}"),
        ("a.asm", "ret"),
        ("hosted.c", "#include <stdio.h>"),
        ("section.c", "int a __attribute__((section(\".mine\"))) = 1;"),
        ("aligned.c", "_Alignas(16384) int a = 1;"),
        ("caller.c", "void *f(void) { return __builtin_return_address(1); }"),
        ("list.c", "__attribute__((ms_abi)) void f(__builtin_va_list a, ...) { __builtin_va_start(a, a); }"),
        ("absolute.s", "movl $a, %eax"),
        ("got.s", "movq a@GOTPCREL(%rip), %rax"),
        ("open.s", ".seh_proc f\nf: ret"),
        ("stray.s", ".seh_pushreg %rbx"),
        ("frame.s", ".seh_proc f\n.seh_setframe %rbp, 256\n.seh_endproc"),
        ("stubs.s", ".section __TEXT,__stubs,symbol_stubs,pure_instructions,6"),
    ]);
    output(&host, &format!("{WINDOWS} -c a.c -o coff.o"));
    output(&host, &format!("{DARWIN} -c a.c -o macho.o"));
    for (target, arguments, message) in [
        (WINDOWS, "a.c", "compile with -c, and link with 'x86_64-w64-mingw32-gcc FILE.o'"),
        (
            DARWIN,
            "macho.o",
            "does not link for 'x86_64-apple-darwin'; compile with -c, and link with 'cc FILE.o'",
        ),
        ("", "coff.o", "the file is COFF, which only a linker for Windows can link"),
        ("", "macho.o", "the file is Mach-O, which only a linker for macOS can link"),
        (WINDOWS, "-c hosted.c", "as in --sysroot=/usr/x86_64-w64-mingw32"),
        (WINDOWS, "-c a.asm", "NASM's syntax, which 'x86_64-windows-gnu' does not have"),
        (DARWIN, "-c section.c", "section.c:1:5: error: '.mine' is no name for a Mach-O section"),
        (WINDOWS, "-c aligned.c", "more than COFF's alignment of 8192"),
        (WINDOWS, "-c caller.c", "frames form no chain on Windows"),
        ("", "-c list.c", "'va_start' is not supported"),
        (DARWIN, "-c absolute.s", "absolute.s:1:1: error: no relocation can put an address"),
        (WINDOWS, "-c got.s", "no relocation can put '@GOTPCREL'"),
        (WINDOWS, "-c open.s", "has no '.seh_endproc'"),
        (WINDOWS, "-c stray.s", "no '.seh_proc' is open"),
        (WINDOWS, "-c frame.s", "a multiple of 16 from 0 to 240"),
        (DARWIN, "-c stubs.s", "'symbol_stubs' is not supported"),
        (DARWIN, "-c a.c -mmacos-version-min=eleven", "'eleven' is not a version of macOS"),
        ("", "-c a.c -mmacos-version-min=11", "does not apply to the target"),
        ("", "-c a.c -fPIE -mcmodel=kernel", "cannot be position-independent"),
        ("", "-c a.c -ftls-model=quick", "the choices are global-dynamic"),
    ] {
        let errors = failure(&host, &format!("{target} {arguments}"));
        assert!(errors.contains(message), "{target} {arguments}: {errors}");
    }
}

#[test]
fn attributes_for_dlls_are_ignored_elsewhere_with_a_warning() {
    let (status, _, errors) = embcc(&host(&[("a.c", "__attribute__((dllexport)) int a;")]), "-c a.c");
    assert!(status == 0 && errors.contains("'dllexport' is ignored on this target"), "{errors}");
}

#[test]
fn memcpy_fills_no_argument_where_windows_lets_it_keep_its_own() {
    let source = "struct big { char bytes[320]; }; __attribute__((sysv_abi)) void take(struct big);
                  void pass(struct big *given) { take(*given); }";
    let text = output(&host(&[("a.c", source)]), &format!("{WINDOWS} -O2 -S a.c -o -"));
    let (before, after) = text.split_once("memcpy").expect("a call of memcpy");
    assert!(before.contains("32(%rsp), %rcx") && after.contains(", 24(%rsp)"), "{text}");
}

#[test]
fn a_name_with_a_zero_byte_is_refused_in_every_format() {
    let host = host(&[("a.s", ".section \"a,b\\0c_is_long\"\n.byte 1\n")]);
    for target in ["x86_64-elf", "x86_64-windows-gnu"] {
        assert!(failure(&host, &format!("--target={target} -c a.s")).contains("zero byte"), "{target}");
    }
}
