//! `--record`, `embcc verify` and the prefix maps.

use embcc_base::FileMode;
use embcc_driver::{Host, MemoryHost, TOOLCHAIN_IDENTITY};
use sha2::{Digest, Sha256};

use crate::{embcc, failure, file, host, output, tokens};

const MAIN: &str = "#include \"limit.h\"\nint other = 1;\nint first(void) { return 1; }\n\
                    int limit(void) { return LIMIT; }\nvoid _start(void) {}\n";
const SOURCES: &[(&str, &str)] = &[("a.c", MAIN), ("include/limit.h", "#define LIMIT 0x11223344\n")];
const MATCH: &str = "r: the bytes match\n";

fn write(host: &MemoryHost, path: &str, bytes: impl AsRef<[u8]>) {
    host.write_file(path, bytes.as_ref(), FileMode::Plain).unwrap();
}

fn recorded(line: &str) -> MemoryHost {
    let host = host(SOURCES);
    output(&host, &format!("--record=r -Iinclude {line}"));
    host
}

/// Changes the record as another program that knows the format could.
fn edit_record(host: &MemoryHost, old: &str, new: &str) {
    let text = file(host, "r");
    assert!(text.contains(old), "{text}");
    let text = text.replace(old, new);
    let lines = text.lines().filter(|line| !line.starts_with("end "));
    let body: String = lines.map(|line| format!("{}\n", line.trim())).collect();
    write(host, "r", format!("{body}end {:.16}\n", format!("{:x}", Sha256::digest(&body))));
}

#[track_caller]
fn assert_reports(host: &MemoryHost, expected: &[&str]) {
    let errors = failure(host, "verify r");
    assert!(expected.iter().all(|text| errors.contains(text)), "{errors}");
}

/// Users keep records for years: this text must never change.
#[test]
fn the_first_format_is_still_read() {
    let text = "\
embcc-record 1
toolchain 0.1.0 an-earlier-one
tool embcc
target x86_64-elf
date 86400
argument -E
argument -P
argument \"a \\\"b\\\".c\"
argument -o a.i
input 212a1fad1561efd10fcc8e2f4142fdb52b67f4408add6eebd15fea8097af1069 \"a \\\"b\\\".c\"
output e773583cb23fb5b298b715e7bce94a4e1ef7d4442de931721ca956cba8ad4c90 a.i
end fbe13cac389ced3f
";
    let host = host(&[("a \"b\".c", "__DATE__\n"), ("r", text)]);
    assert!(output(&host, "verify r").starts_with("r: the bytes match, though the toolchain differs"));
}

#[test]
fn a_record_holds_the_resolved_command_and_nothing_of_the_host() {
    let host =
        host(SOURCES).with_file("words", "-c a.c -o 'my a.o'").with_environment("SOURCE_DATE_EPOCH", "7");
    let host = host.with_environment("EMBCC_DEFAULT_TARGET", "x86_64-none-elf");
    output(&host, "-j2 --record r --color=never -I include @words");
    let text = file(&host, "r");
    let header = format!("{:x}", Sha256::digest(SOURCES[1].1));
    let start = format!(
        "embcc-record 1\ntoolchain {} {TOOLCHAIN_IDENTITY}\ntool embcc\ntarget x86_64-elf\ndate 7\n\
         argument -I include\nargument -c\nargument a.c\nargument -o \"my a.o\"\ninput ",
        env!("CARGO_PKG_VERSION")
    );
    assert!(
        text.starts_with(&start) && text.contains(&format!("input {header} include/limit.h\n")),
        "{text}"
    );
    assert_eq!(TOOLCHAIN_IDENTITY.len(), 64);
    assert_eq!(
        output(&host, "--record=- -Iinclude -fsyntax-only a.c").lines().next(),
        Some("embcc-record 1")
    );
}

#[test]
fn every_kind_of_command_verifies_and_writes_nothing() {
    for line in [
        "-c a.c -MD",
        "-S -O2 a.c",
        "-E a.c",
        "inspect ir a.c",
        "a.c -nostdlib -Wl,-Map=map",
        "a.c --target=x86_64-emblink",
    ] {
        let (plain, host) = (host(SOURCES), host(SOURCES));
        let printed = output(&host, &format!("{line} -Iinclude --record=r"));
        assert_eq!(printed, output(&plain, &format!("{line} -Iinclude")));
        assert!(plain.paths().iter().all(|path| plain.read_file(path) == host.read_file(path)), "{line}");
        assert_eq!(output(&host, "verify r"), MATCH, "{line}");

        let elsewhere = crate::host(SOURCES).with_file("r", file(&host, "r"));
        assert_eq!(output(&elsewhere, "verify r"), MATCH, "{line}");
        assert_eq!(elsewhere.paths(), ["a.c", "include/limit.h", "r"]);
    }
}

#[test]
fn the_other_tools_make_records_too() {
    let host = recorded("-c a.c");
    output(&host, "ar rcs --record=archive liba.a a.o");
    output(&host, "ld --record=link -L. -la");
    output(&host, "pack --record=packed a.out a.hex");
    write(&host, "b.asm", "ret");
    output(&host, "as --record=assembled b.asm -o b.o");
    assert_eq!(output(&host, "verify -q r archive link packed assembled"), "");
    assert!(failure(&host, "ar rcs --record=again liba.a a.o").contains("reads 'liba.a' and replaces it"));
    write(&host, "a.o", "changed");
    let (status, printed, errors) = embcc(&host, "verify missing archive link");
    assert_eq!((status, printed.as_str()), (1, "link: the bytes match\n"));
    assert!(errors.contains("cannot read 'missing'") && errors.contains("in member 'a.o'"), "{errors}");
}

#[test]
fn the_recorded_date_and_target_win_over_the_environment() {
    let source = [("a.c", "char date[] = __DATE__; long size = __linux__;")];
    let first = host(&source).with_environment("SOURCE_DATE_EPOCH", "1000000000");
    output(&first, "--record=r -c a.c");
    let second = host(&source).with_file("r", file(&first, "r")).with_environment("SOURCE_DATE_EPOCH", "1");
    assert_eq!(output(&second.with_environment("EMBCC_DEFAULT_TARGET", "x86_64-elf"), "verify r"), MATCH);

    let by_the_clock = host(&source);
    output(&by_the_clock, "--record=r -c a.c");
    assert!(file(&by_the_clock, "r").contains("\ndate 0\n"));
    assert!(file(&recorded("-c a.c"), "r").contains("\ndate none\n"));
}

#[test]
fn a_changed_input_is_named_with_what_it_changes() {
    let host = recorded("-c a.c -ffunction-sections");
    write(&host, "include/limit.h", "#define LIMIT 0x11223345\n");
    let input = "the input 'include/limit.h' differs";
    assert_reports(
        &host,
        &[input, "'a.o' differs from the record in symbol 'limit'; section '.text.limit'\n"],
    );
    host.remove_file("a.o").unwrap();
    assert_reports(&host, &[input, "'a.o' differs from the record in section '.text'\n"]);
    write(&host, "include/limit.h", "#define LIMIT 0x11223344 // now with a comment\n");
    assert_reports(&host, &[input, "the outputs still match"]);
    host.remove_file("include/limit.h").unwrap();
    assert_reports(&host, &["'include/limit.h' is missing", "the command now fails: a.c:1:"]);
}

#[test]
fn a_header_that_hides_the_recorded_one_is_named() {
    let host = recorded("-c a.c");
    write(&host, "limit.h", SOURCES[1].1);
    assert_reports(&host, &["the input 'limit.h' is not in the record"]);
}

#[test]
fn an_output_that_was_changed_on_disk_is_named() {
    let cases = [
        ("-c a.c", "in symbol 'limit'; section '.text'\n"),
        ("a.c", "in symbol 'limit'; section '.text'\n"),
        ("a.c --target=x86_64-emblink", "in segment '0'\n"),
    ];
    for (line, place) in cases {
        let host = recorded(&format!("{line} -o out"));
        let mut bytes = host.read_file("out").unwrap();
        let constant = bytes.windows(4).position(|bytes| bytes == [0x44, 0x33, 0x22, 0x11]).unwrap();
        bytes[constant] = 0;
        write(&host, "out", bytes);
        assert_reports(&host, &["the file 'out' differs from the record", place]);
    }
    let host = recorded("-S a.c");
    write(&host, "a.s", file(&host, "a.s").replacen('\n', "\n#\n", 1));
    assert_reports(&host, &["at line 2\n"]);
}

#[test]
fn a_difference_that_no_input_explains_points_at_the_toolchain() {
    let host = recorded("-c a.c");
    edit_record(&host, TOOLCHAIN_IDENTITY, "0123456789abcdef");
    edit_record(&host, "argument -c", "argument -c\nargument -Dother=renamed");
    assert_reports(&host, &["in symbols 'other', 'renamed'", "the toolchain differs", "(0123456789ab)"]);
}

#[test]
fn no_record_makes_verify_write() {
    let cases = [
        ("argument -o a.c", "would overwrite the input"),
        ("argument -o include/new -MD", "the output 'include/new.d' is not in the record"),
        ("argument --record=a.c", "a recorded command has no '--record'"),
        ("argument -", "must be files"),
    ];
    for (line, message) in cases {
        let host = recorded("-c a.c");
        edit_record(&host, "argument a.c", &format!("argument a.c\n{line}"));
        assert_reports(&host, &[message]);
    }
}

#[test]
fn a_damaged_record_is_refused_with_its_rule() {
    let host = recorded("-c a.c");
    let text = file(&host, "r");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let changed = |old, new| text.replacen(old, new, 1).into_bytes();
    let cases = [
        (Vec::new(), "r:1: not a valid record: a record must start with 'embcc-record 1'"),
        (utf16, "not UTF-16"),
        (changed("record 1", "record 2"), "format 2 needs a newer EmbCC"),
        (changed("tool embcc", "tool sh"), "r:3: not a valid record: the tool must be"),
        (
            changed("date none\n", ""),
            "r:5: not a valid record: 'argument' is unknown or out of order; 'date'",
        ),
        (changed("date none", "date today"), "the date must be"),
        (changed("argument a.c", "argument \"a.c"), "a quote must be closed"),
        (changed("input ", "input 0"), "a hash must be 64 hexadecimal digits"),
        (changed("argument -c", "argument -S"), "the checksum must match"),
        (text[..text.find("output").unwrap()].into(), "cut short"),
        (text.repeat(2).into_bytes(), "nothing may follow"),
    ];
    for (bytes, rule) in cases {
        write(&host, "r", bytes);
        assert_reports(&host, &[rule]);
    }
}

#[test]
fn a_record_is_guarded_like_any_output() {
    let host = host(SOURCES).with_file("words", "-c");
    for (line, message) in [
        ("--record=include/limit.h -c a.c", "would overwrite the input"),
        ("--record=words @words a.c", "would overwrite the input"),
        ("--record=a.o -c a.c", "two outputs"),
        ("--record=r -c a.c -DLIMIT=1 -Dother=", "a.c:2:"),
        ("--record=r -E -", "must be files"),
    ] {
        let errors = failure(&host, &format!("-Iinclude {line}"));
        assert!(errors.contains(message), "{line}: {errors}");
    }
}

#[test]
fn verify_follows_a_folder_that_has_moved() {
    let source = "char name[] = __FILE__;";
    let first = host(&[("/home/a.c", source)]);
    output(&first, "--record=r -c /home/a.c");
    let second = host(&[("/data/a.c", source), ("r", &file(&first, "r"))]);
    assert_reports(&second, &["'/home/a.c' is missing", "--prefix-map"]);
    assert_eq!(output(&second, "verify --prefix-map=/home=/data r"), MATCH);
}

#[test]
fn prefix_maps_rewrite_the_file_macros() {
    let host =
        host(&[("/x=y/src/a.c", "__FILE__\n#include \"b.h\""), ("/x=y/src/b.h", "__FILE__ __BASE_FILE__")]);
    let expect = |options: &str, folder: &str| {
        let expected = format!(r#""{folder}a.c" "{folder}b.h" "{folder}a.c""#);
        assert_eq!(tokens(&host, &format!("{options} /x=y/src/a.c")), expected, "{options}");
    };
    expect("-ffile-prefix-map=/x=y=.", "./src/");
    expect("--prefix-map /x=y/src/=", "");
    expect(
        "-fmacro-prefix-map=/x=y/src=first -ffile-prefix-map=/x=y=last -ffile-prefix-map=/z=no",
        "last/src/",
    );
    expect("-fdebug-prefix-map=/x=y=.", "/x=y/src/");
    assert!(failure(&host, "-ffile-prefix-map=/x a.c").contains("OLD=NEW"));
}

#[test]
fn a_record_names_the_target_that_the_options_amount_to() {
    for (options, triple) in [
        ("--board=microbit", "thumbv6m-none-eabi"),
        ("--board=stm32f405", "thumbv7em-none-eabihf"),
        ("--board=virt-rv32", "riscv32-unknown-elf"),
        ("--target=arm-none-eabi -mcpu=cortex-m33", "thumbv8m.main-none-eabi"),
        ("-mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=softfp", "thumbv7em-none-eabi"),
        ("-mcpu=cortex-m7 -mfloat-abi=hard", "thumbv7em-none-eabihf"),
        ("-march=rv32e -mabi=ilp32e", "riscv32-unknown-elf"),
        ("-march=rv32imafc", "riscv32-unknown-elf"),
    ] {
        let host = host(&[("a.c", "float f(float x, long y) { return x * y; }")]);
        output(&host, &format!("{options} -c a.c -o plain.o"));
        output(&host, &format!("{options} -c a.c --record=r"));
        assert!(
            file(&host, "r").contains(&format!("\ntarget {triple}\n")),
            "{options}: {}",
            file(&host, "r")
        );
        assert!(host.read_file("a.o") == host.read_file("plain.o"), "{options}");
        output(&host, "verify r");
    }
}

#[test]
fn an_output_that_cannot_be_read_does_not_match() {
    let host = host(&[("a.c", "int a;")]);
    output(&host, "-c a.c --record=r");
    host.remove_file("a.o").unwrap();
    write(&host, "a.o/inside", "");
    assert_reports(&host, &["the file 'a.o' cannot be read: Is a directory"]);
}
