//! Options, response files and the environment.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{embcc, failure, host, output, tokens};

#[test]
fn bad_command_lines_name_their_fault() {
    let host = host(&[("a.c", "int a;"), ("b.c", "int b;"), ("a.h", ""), ("a.s", "")]);
    for (line, message) in [
        ("", "no input files"),
        ("-c", "no input files"),
        ("a.c -o", "option '-o' needs a value"),
        ("a.c --target", "option '--target' needs a value"),
        ("a.c -std=", "option '-std=' needs a value"),
        (
            "a.c -fPIC --target=thumbv7m-none-eabi",
            "option '-fPIC' is refused: 'thumbv7m-none-eabi' has no position-independent code",
        ),
        ("a.c -fexceptions --target=thumbv7m-none-eabi", "unwind tables are not supported"),
        (
            "a.c -ffunction-section",
            "unknown option '-ffunction-section'; did you mean '-ffunction-sections'?",
        ),
        ("a.c --traget=x86_64-elf", "unknown option '--traget=x86_64-elf'; did you mean '--target='?"),
        ("a.c -Wl,--gc-section", "unknown option '--gc-section'; did you mean '--gc-sections'?"),
        ("a.c -fzzz", "unknown option '-fzzz'\n"),
        ("a.c -jmany", "-j takes a count"),
        ("a.c -std=c++17", "unsupported standard 'c++17'; the choices are c89, "),
        ("a.c --target=vax", "unsupported target 'vax'; the choices are x86_64-linux-gnu, "),
        ("a.c --board=toaster", "unsupported board 'toaster'; the choices are mps2-an385, "),
        ("a.c -mfpu=vfp", "option '-mfpu' does not apply to the target 'x86_64-linux-gnu'"),
        ("a.c -m64 -march=znver3", "'-march=znver3' is not supported for 'x86_64-linux-gnu'"),
        (
            "a.c --board=virt-rv32 --target=x86_64-elf",
            "the board 'virt-rv32' cannot run code for 'x86_64-elf'",
        ),
        ("a.c --board=virt-rv32 -march=rv64gc", "the board 'virt-rv32' cannot run code for 'riscv64"),
        ("a.c -Wa,-a,-ad,-alms=a.lst,--32", "the assembler's option '--32' is not supported"),
        ("a.c --no-pass=magic", "unsupported pass 'magic'; the choices are "),
        ("-x ada a.c", "unsupported language 'ada'"),
        ("inspect soul a.c", "unsupported stage 'soul'"),
        ("a.cpp", "'a.cpp': C++ is not supported"),
        ("-c a.h", "'a.h': precompiled headers are not supported"),
        ("-S a.s -o b.s", "'a.s' is assembly, not C"),
        ("-c a.c b.c -o c.o", "'-o' names one file, but there are 2 sources"),
        ("-c a.c -MF a.d", "-MF, -MT, -MQ and -MP need one of"),
        ("-c missing.c", "cannot read 'missing.c': No such file or directory"),
    ] {
        let errors = failure(&host, line);
        assert!(errors.starts_with(&format!("embcc: error: {message}")), "{line}: {errors}");
    }
}

#[test]
fn queries_need_no_input() {
    let host = host(&[]);
    assert!(output(&host, "--version").starts_with(concat!(
        "embcc (EmbCC) ",
        env!("CARGO_PKG_VERSION"),
        "\n"
    )));
    assert!(output(&host, "--help").contains("-isystem <folder>, --system-include=<folder>"));
    assert!(output(&host, "--dump-predef").contains("#define __EMBCC__ 1\n"));
    let linker_help = output(&host, "ld --help");
    assert!(linker_help.contains("--gc-sections") && !linker_help.contains("-isystem"));
    assert_eq!(embcc(&host, "ld -c"), (2, String::new(), "embld: error: unknown option '-c'\n".into()));
}

#[test]
fn the_option_beats_the_environment_which_beats_the_default() {
    assert_eq!(output(&host(&[]), "-dumpmachine"), "x86_64-linux-gnu\n");
    let host = host(&[]).with_environment("EMBCC_DEFAULT_TARGET", "x86_64-none-elf");
    assert_eq!(output(&host, "--print-target"), "x86_64-elf\n");
    assert_eq!(output(&host, "--print-target --target x86_64-emblink"), "x86_64-emblink\n");
}

#[test]
fn the_date_comes_from_the_environment() {
    let dated = |epoch| host(&[("a.c", "__DATE__ __TIME__")]).with_environment("SOURCE_DATE_EPOCH", epoch);
    assert_eq!(tokens(&dated("1700000000"), "a.c"), r#""Nov 14 2023" "22:13:20""#);
    assert!(failure(&dated("yesterday"), "-E a.c").contains("SOURCE_DATE_EPOCH must be"));
}

#[test]
fn options_reach_the_preprocessor() {
    let host = host(&[
        ("macros.c", "A B C"),
        ("macros.i", "A B C"),
        ("macros.txt", "A"),
        ("forced.h", "#define C forced"),
        ("mode.c", "__STDC_VERSION__ __STDC_HOSTED__ __CHAR_UNSIGNED__ __OPTIMIZE_SIZE__ __STRICT_ANSI__"),
    ]);
    assert_eq!(tokens(&host, "-DA -D B=2 -UA -include forced.h macros.c"), "A 2 forced");
    assert_eq!(tokens(&host, "-DA -include forced.h macros.i"), "A B C");
    assert_eq!(tokens(&host, "-DA -x c macros.txt -x none macros.i"), "1 A B C");
    assert_eq!(tokens(&host, "-std=c99 -ffreestanding --char unsigned -Oz mode.c"), "199901L 0 1 1 1");
    assert_eq!(tokens(&host.with_input("A"), "-DA=piped -"), "piped");
}

#[test]
fn folders_are_searched_in_order_of_kind() {
    let mut files = vec![("a.c", "#include \"iso646.h\"")];
    files.extend([("q/iso646.h", "q"), ("i/iso646.h", "i"), ("s/iso646.h", "s"), ("d/iso646.h", "d")]);
    let host = host(&files);
    assert_eq!(tokens(&host, "a.c -idirafter d -isystem s -Ii -iquote q"), "q");
    assert_eq!(tokens(&host, "a.c -idirafter d -isystem s -Ii"), "i");
    assert_eq!(tokens(&host, "a.c -idirafter d -isystem s"), "s");
    assert_eq!(tokens(&host, "a.c -idirafter d"), "");
    assert_eq!(tokens(&host, "a.c -idirafter d -nostdinc"), "d");
}

#[test]
fn response_files_quote_and_nest() {
    let host = host(&[
        ("my file.c", "A B C D"),
        ("outer", "\u{feff}'-DA=x y' \\\r\n-DB=\\\"z\\\"\r\n@inner\r\n\"my file.c\""),
        ("inner", "-DC=a\\ b\t\"-DD='c'\"\n"),
    ]);
    assert_eq!(tokens(&host, "@outer"), "x y \"z\" a b 'c'");
}

#[test]
fn bad_response_files_are_refused() {
    let mut host =
        host(&[("loop", "@loop"), ("open", "'-DA"), ("level20", "")]).with_file("wide", b"\xff\xfe-\0c\0");
    for level in 0..20 {
        host = host.with_file(&format!("level{level}"), format!("@level{} ", level + 1).repeat(4));
    }
    assert!(failure(&host, "@loop").contains("nest more than 32 deep"));
    assert!(failure(&host, "@level0").contains("more than 2000 response files"));
    assert!(failure(&host, "@open").contains("open: a quote in the response file is never closed"));
    assert!(failure(&host, "@wide").contains("not UTF-16"));
    assert!(failure(&host, "@absent").contains("cannot read 'absent'"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_command_line_ends_in_a_status_and_spares_its_source(
        words in prop::collection::vec("(-|--|@|-W|-Wl,|-f|-M|-o)?[a-zDEFIMOPSTU=,é<]{0,3}|a\\.c|-c", 0..6),
    ) {
        let host = host(&[("a.c", "int a;")]);
        let (status, _, errors) = embcc(&host, &format!("-nostdlib a.c {}", words.join(" ")));
        prop_assert_eq!(status, u8::from(errors.contains("error: ")), "{}", errors);
        prop_assert_eq!(crate::file(&host, "a.c"), "int a;");
    }
}
