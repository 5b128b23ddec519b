//! Files as people save them give the same result as clean ones.

use embcc_base::StandardStream;
use embcc_driver::{Host, MemoryHost, tools};

use crate::linux;

/// `{}` is a place for any text.
const FILES: &[(&str, &str)] = &[
    (
        "main.c",
        "#include \"part.h\" // {}\nint first(void) { return \\\n TWO; } /* {} */\n#if 0 // {}\n#endif\n",
    ),
    ("part.h", "// {}\n#define TWO \\\n 2\n"),
    ("plain.s", ".globl _start # {}\n_start: call first\n.include \"part.inc\"\n"),
    ("part.inc", "/* {} */ .byte 1\n"),
    ("mixed.S", "#define THREE 3 // {}\n.byte THREE\n"),
    ("intel.asm", "db 4 ; {}\n%include \"part.mac\"\n"),
    ("part.mac", "; {}\ndb 5, \\\n 6\n"),
    ("link.ld", "/* {} */\nINCLUDE part.ld\nSECTIONS { .text 0x1000 : { *(.text) BYTE(seven) } }\n"),
    ("part.ld", "seven = 7; /* {} */\n"),
    ("words", "'~main.c' \"~plain.s\" '~mixed.S'\n'~intel.asm' -T '~link.ld' -L'~.' -s\n-nostdlib\n"),
];

/// Latin-1; then GBK whose last byte is that of a backslash.
const FOREIGN_TEXTS: [&[u8]; 2] = [b"caf\xe9", b"\xc4\xe3\xd5\x5c"];

/// The program, or else the errors.
fn build(folder: &str, comment: &[u8], save: impl Fn(&str, Vec<u8>) -> Vec<u8>) -> Result<Vec<u8>, String> {
    let host = FILES.iter().fold(MemoryHost::new(), |host, (name, text)| {
        let text = text.replace('~', folder);
        let bytes = text.split("{}").map(str::as_bytes).collect::<Vec<_>>().join(comment);
        host.with_file(&format!("{folder}{name}"), save(name, bytes))
    });
    result(&host, &[&format!("@{folder}words")])
}

fn result(host: &MemoryHost, words: &[&str]) -> Result<Vec<u8>, String> {
    tools::embcc(host, words.iter().chain(&["-o", "output"]).map(|word| word.to_string()).collect(), linux());
    let errors = String::from_utf8(host.take_output(StandardStream::Error)).unwrap();
    host.read_file("output").ok().filter(|_| errors.is_empty()).ok_or(errors)
}

#[test]
fn every_kind_of_input_may_come_from_any_editor() {
    let clean = build("", b"", |_, bytes| bytes).unwrap();
    assert!(clean.windows(4).any(|bytes| bytes == [4, 5, 6, 7]));
    let ways: [fn(Vec<u8>) -> Vec<u8>; 3] = [
        |bytes| bytes.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]),
        |bytes| [b"\xef\xbb\xbf", &bytes[..]].concat(),
        |bytes| bytes.trim_ascii_end().to_vec(),
    ];
    for comment in FOREIGN_TEXTS {
        for (index, way) in ways.iter().enumerate() {
            let built = build("my projects/télécom 测试/", comment, |_, bytes| way(bytes));
            assert!(built.unwrap() == clean, "way {index} with {}", comment.escape_ascii());
        }
    }
}

#[test]
fn utf_16_is_refused_by_name_with_or_without_its_mark() {
    for (wide, _) in FILES {
        for (mark, order) in [("\u{feff}", u16::to_le_bytes as fn(_) -> _), ("", u16::to_be_bytes)] {
            let widen = |bytes| {
                format!("{mark}{}", String::from_utf8(bytes).unwrap())
                    .encode_utf16()
                    .flat_map(order)
                    .collect()
            };
            let errors =
                build("", b"", |name, bytes| if name == *wide { widen(bytes) } else { bytes }).unwrap_err();
            assert!(errors.contains("UTF-16") && errors.contains(wide), "{wide}: {errors}");
        }
    }
}

#[test]
fn strings_keep_their_bytes() {
    let sources: [(&str, &[u8], &[u8]); 3] = [
        ("a.c", b"char text[] = \"<", b"\";"),
        ("a.s", b".asciz \"<", b"\" # a comment"),
        ("a.asm", b"db \"<", b"\", 0 ; a comment"),
    ];
    for (name, before, after) in sources {
        for text in FOREIGN_TEXTS.into_iter().chain([&b"\xd5\x5c\xd5\x5c\xc4\xe3 \xd5\x5c!"[..]]) {
            let host = MemoryHost::new().with_file(name, [before, text, after].concat());
            let (object, stored) = (result(&host, &["-c", name]).unwrap(), [b"<", text, b"\0"].concat());
            assert!(
                object.windows(stored.len()).any(|bytes| bytes == stored),
                "{name}: {}",
                text.escape_ascii()
            );
        }
    }
    let host = MemoryHost::new().with_file("a.c", b"_Static_assert(sizeof \"\xe9\\n\xe9\\\"\" == 5, \"\");");
    result(&host, &["-c", "a.c"]).unwrap();
}

#[test]
fn a_trail_byte_does_not_join_the_strings_of_a_line() {
    let conditions: [&[u8]; 5] = [
        b"sizeof \"\x83\x5c\" + sizeof \"abc\" == 7",
        b"sizeof \"\x83\x5c\" + sizeof \"a\" + sizeof \"\x83\x5c\" == 8",
        b"sizeof \"\x83\x5c\" + sizeof \"a\\\"b\" == 7",
        b"sizeof \"\x83\x5c\" + '\"' == 37",
        b"sizeof \"\xe9\\\"a\xe9\\\"\" + sizeof \"'\" + '\"' == 42",
    ];
    for condition in conditions {
        let source = [b"_Static_assert(", condition, b", \"\");\n"].concat();
        let outcome = result(&MemoryHost::new().with_file("a.c", source), &["-c", "a.c"]);
        assert_eq!(outcome.err(), None, "{}", condition.escape_ascii());
    }
}

#[test]
fn a_comment_in_a_version_script_ends_at_any_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let script = format!("# The first.{end}RELEASE_ONE {{ answer; }};{end}");
        let host = MemoryHost::new().with_file("a.c", "int answer;").with_file("v.map", script);
        crate::output(&host, "-nostdlib -shared -fPIC a.c -Wl,--version-script=v.map");
        assert!(crate::contains(&host, "a.out", "RELEASE_ONE"), "{end:?}");
    }
}
