//! Words that builds give to GCC and its tools, and that must not be passed over or taken for others.

use embcc_driver::{Host, tools};

use crate::{contains, failure, file, host, output, tokens};

const START: (&str, &str) = ("a.c", "void _start(void) {} void other(void) {}");

#[test]
fn the_linker_takes_long_options_after_one_dash_or_two() {
    let host = host(&[START]);
    output(&host, "-fPIC -c a.c");
    output(&host, "ld -shared --entry=other -soname=x --hash-style=gnu -rpath-link=. a.o -o usual");
    output(
        &host,
        "ld --shared -entry=other --soname x -hash-style=gnu --rpath-link=. -eh-frame-hdr a.o -oother",
    );
    assert!(host.read_file("usual") == host.read_file("other"));
    assert!(failure(&host, "-nostdlib a.o -Wl,-library=x").contains("libibrary=x.a"));
    assert!(failure(&host, "a.o -Wl,-unique").contains("'--unique' is refused"));
}

#[test]
fn the_linker_goes_on_after_its_version() {
    let host = host(&[START]);
    assert!(output(&host, "ld -v").starts_with("embld (EmbCC)"));
    assert!(output(&host, "-nostdlib -Wl,-v a.c").starts_with("embld (EmbCC)"));
    assert_eq!(host.paths(), ["a.c", "a.out"]);
}

#[test]
fn exceptions_may_pass_where_nothing_is_to_be_cleaned_up() {
    let source = "void done(int *), work(void); void f(void) { int x CLEANED; work(); }";
    let host = host(&[("a.c", source)]);
    let command = "-S a.c -o - -fno-asynchronous-unwind-tables -fexceptions";
    assert!(output(&host, &format!("{command} -DCLEANED=")).contains(".cfi_startproc"));
    let cleaned = format!("{command} -DCLEANED=__attribute__((cleanup(done)))");
    assert!(failure(&host, &cleaned).contains("'cleanup' is not supported with -fexceptions"));
    assert!(!output(&host, &format!("{cleaned} -fno-exceptions")).contains(".cfi_startproc"));
}

#[test]
fn a_program_may_do_without_a_loader() {
    let host = host(&[START]);
    for (option, has_loader) in [("", true), ("-Wl,--no-dynamic-linker", false)] {
        output(&host, &format!("-nostdlib -fPIE -pie a.c {option}"));
        assert_eq!(contains(&host, "a.out", "/ld-linux"), has_loader);
    }
}

#[test]
fn a_map_named_by_a_dash_is_printed() {
    let host = host(&[START]);
    output(&host, "-c a.c");
    assert!(output(&host, "ld a.o -Map=-").contains("_start"));
    assert_eq!(host.paths(), ["a.c", "a.o", "a.out"]);
}

#[test]
fn options_define_their_macros() {
    let host = host(&[("a.c", "_REENTRANT __SSP__ __SSP_STRONG__ __SIZEOF_WCHAR_T__")]);
    assert_eq!(tokens(&host, "-pthread -fstack-protector a.c"), "1 1 __SSP_STRONG__ 4");
    assert_eq!(
        tokens(&host, "-U_REENTRANT -pthread -fstack-protector-strong -Wp,-fshort-wchar a.c"),
        "_REENTRANT __SSP__ 3 2"
    );
}

#[test]
fn threads_link_the_library_of_an_old_system() {
    let host =
        host(&[("a.c", "void spawn(void); void _start(void) { spawn(); }"), ("b.c", "void spawn(void) {}")]);
    for line in ["-c b.c", "ar rc old/lib/libpthread.a b.o", "ar rc old/lib/libc.a"] {
        output(&host, line);
    }
    assert!(failure(&host, "--sysroot=old -nostartfiles a.c").contains("'spawn'"));
    output(&host, "--sysroot=old -nostartfiles -pthread a.c");
}

#[test]
fn a_folder_of_tools_has_headers_and_libraries() {
    let host = host(&[START, ("pack/include/chip.h", "")]).with_file("b.c", "#include <chip.h>");
    for line in ["-c a.c", "ar rc pack/libchip.a a.o", "-Bpack/ -nostdlib b.c -lchip"] {
        output(&host, line);
    }
}

#[test]
fn functions_are_aligned_as_asked() {
    let host = host(&[("a.c", "void _start(void) {} void later(void) { _start(); } void later(void);")]);
    for level in ["-O0", "-O2", "-Oz -flto -u later"] {
        output(&host, &format!("{level} -nostdlib -falign-functions=200:7 a.c"));
        let symbols = output(&host, "nm a.out");
        assert!(symbols.contains("00 T later") && symbols.contains("00 T _start"), "{level}: {symbols}");
    }
    assert!(failure(&host, "-falign-functions=wide a.c").contains("not 'wide'"));
}

#[test]
fn a_header_is_compiled_if_it_is_said_to_be_c() {
    let host = host(&[("whole.h", "int defined_here;")]);
    output(&host, "-x c -c whole.h");
    assert!(output(&host, "nm whole.o").contains("defined_here"));
}

#[test]
fn cpp_is_a_filter_or_takes_two_files() {
    let host = host(&[("in", "A"), ("a.h", "#define A 1"), ("words", "-DA=3")]).with_input("A A");
    let cpp = |line: &str| {
        let words = format!("--target=x86_64-elf -P {line}").split(' ').map(String::from).collect();
        output(&host, &tools::words_under_name("cpp", words).join(" "))
    };
    assert_eq!(cpp("-include a.h").trim(), "1 1");
    assert_eq!(cpp("in -D A=2 out"), "");
    assert_eq!(cpp("@words in").trim(), "3");
    assert_eq!([file(&host, "in"), file(&host, "out")].each_ref().map(|text| text.trim()), ["A", "2"]);
}

#[test]
fn a_file_may_give_only_its_macros() {
    let host = host(&[
        ("a.c", "ONE TWO"),
        ("one.h", "dropped\n#include \"two.h\"\n#ifdef GIVEN\n#define ONE 1\n#endif\ndropped"),
        ("two.h", "#define TWO 2\ndropped"),
        ("kept.h", "kept ONE"),
    ]);
    assert_eq!(tokens(&host, "-include kept.h -imacros one.h -DGIVEN a.c"), "kept 1 1 2");
    assert_eq!(tokens(&host, "-Xpreprocessor -imacros -Xpreprocessor two.h a.c"), "ONE 2");
    assert!(failure(&host, "-E -imacros absent.h a.c").contains("absent.h: No such file"));
}

#[test]
fn undef_leaves_the_macros_of_the_standard() {
    let host = host(&[("a.c", "__GNUC__ __linux__ __INT_MAX__ __STDC__ __LINE__")]);
    assert_eq!(tokens(&host, "-undef a.c"), "__GNUC__ __linux__ __INT_MAX__ 1 1");
}

#[test]
fn definitions_may_stay_in_the_text() {
    let host = host(&[("a.c", "#define F(x) x + 1\nF(2)\n\n#undef F\nF\n#define LAST")]);
    let text = output(&host, "-E -dD a.c");
    assert!(text.ends_with("\"a.c\"\n#define F(x) x + 1\n2 + 1\n\n#undef F\nF\n#define LAST \n"), "{text}");
}

#[test]
fn preprocessed_text_is_not_expanded_again() {
    let source =
        "enum { A = 1 };\n#define A A + 1\n_Static_assert(A == 2, \"\");\n#undef __GNUC__\nint __GNUC__;";
    let host = host(&[("a.c", source)]);
    for options in ["-E", "-E -dD"] {
        output(&host, &format!("{options} a.c -o a.i"));
        output(&host, "-fsyntax-only a.i");
    }
}

#[test]
fn a_rule_may_name_headers_that_are_yet_to_be_made() {
    let host = host(&[("a.c", "#include \"made.h\"\n#include <other.h>")]);
    assert_eq!(output(&host, "-MM -MG a.c"), "a.o: a.c made.h\n");
    assert_eq!(output(&host, "-M -MG a.c"), "a.o: a.c made.h other.h\n");
    assert!(failure(&host, "-c -MD -MG a.c").contains("-MG needs"));
}

#[test]
fn a_header_that_is_yet_to_be_made_is_not_found_and_hides_none() {
    let source = "#include \"made.h\"\n#include \"made.h\"\n#if __has_include(\"made.h\")\n#error\n#endif\n\
                  #include <near.h>\n#include \"near.h\"";
    let host = host(&[("a.c", source), ("near.h", "#include \"inner.h\""), ("inner.h", "")]);
    assert_eq!(output(&host, "-MM -MG a.c"), "a.o: a.c made.h near.h inner.h\n");
}

#[test]
fn the_archiver_says_what_it_does() {
    let host = host(&[("one", "1"), ("two", "22")]);
    assert_eq!(output(&host, "ar rv x.a one"), "a - one\n");
    assert_eq!(output(&host, "ar rv x.a one two"), "r - one\na - two\n");
    assert_eq!(output(&host, "ar xv x.a") + &output(&host, "ar dv x.a one"), "x - one\nx - two\nd - one\n");
    assert_eq!(output(&host, "ar tv x.a"), "rw-r--r-- 0/0      2 Jan  1 00:00 1970 two\n");
}

#[test]
fn a_cross_compiler_gives_the_triple_in_its_name() {
    let words = tools::words_under_name(
        "arm-none-eabi-gcc",
        ["-mcpu=cortex-m0".into(), "-dumpmachine".into()].into(),
    );
    assert_eq!(output(&host(&[]), &words.join(" ")), "arm-none-eabi\n");
}

#[test]
fn libtool_finds_a_linker_with_shared_libraries_and_version_scripts() {
    let host = host(&[]);
    assert!(output(&host, "ld --help").lines().any(|it| it.contains(": supported targets: elf")));
    assert!(!output(&host, "ld -v").contains(" 0."));
}

#[test]
fn a_format_in_flash_links_only_its_conversions() {
    let host = host(&[("a.c", "#include <avr/pgmspace.h>\nint main(void) { printf_P(PSTR(\"%u\"), 1); }")]);
    output(&host, "-mmcu=atmega328p -Os a.c -lprintf_flt");
    let usage = output(&host, "size --format=avr --mcu=atmega328p");
    let words = Vec::from_iter(usage.split_whitespace().skip_while(|word| *word != "Program:"));
    let bytes: f64 = words[1].parse().unwrap();
    assert!(bytes < 1500.0, "{usage}");
    assert_eq!(words[3], format!("({:.1}%", bytes / 327.68));
}
