//! `embcc inspect`. What must hold of machine code is checked for one target of each machine.

use std::collections::BTreeSet;

use embcc_obj::SectionFlags;
use embcc_targets::TARGETS;
use expect_test::expect;

use super::*;

const PROGRAM: &str = r#"
struct pair { int low; long long high; };
extern int count;
int consume(struct pair, double, ...), round_down(double);
static int twice(int x) { return 2 * x; }
int choose(int key, struct pair pair, float scale) {
    switch (key) {
    case 0: return twice(count) + round_down(scale);
    case 1: return consume(pair, scale, key);
    case 2: case 3: return pair.high / key;
    case 4: __asm__ volatile(".rept 2\n nop\n.endr"); break;
    case 5: return 123456789 % (key + count);
    }
    for (int i = 0; i < count; i++) key += consume(pair, i) + consume(pair, key);
    return key;
}
"#;

/// An option that picks a target, for each machine.
fn machines() -> Vec<String> {
    let mut seen = BTreeSet::new();
    let firsts = TARGETS.iter().filter(|target| seen.insert(target.architecture.name));
    firsts.map(|target| format!("--target={}", target.triple)).collect()
}

fn inspect(source: &str, words: &str) -> String {
    output(&host(&[("a.c", source)]), &format!("inspect {words} a.c"))
}

#[test]
fn tokens_have_their_places_and_leave_out_system_headers() {
    let source = "#include <stddef.h>\n#define TWO 2\nsize_t a = TWO;\r\nchar *s = \"\x1b\";";
    expect![[r#"
        a.c:3:1 | identifier | size_t
        a.c:3:8 | identifier | a
        a.c:3:10 | punctuator | =
        a.c:3:12 | number | 2 | from a macro
        a.c:3:15 | punctuator | ;
        a.c:4:1 | identifier | char
        a.c:4:6 | punctuator | *
        a.c:4:7 | identifier | s
        a.c:4:9 | punctuator | =
        a.c:4:11 | string | "�"
        a.c:4:14 | punctuator | ;
    "#]]
    .assert_eq(&inspect(source, "tokens").replace('\t', " | "));
    assert!(inspect(source, "tokens --with-system-headers").contains("ptrdiff_t"));
    assert_eq!(inspect(source, "pp"), output(&host(&[("a.c", source)]), "-E a.c"));
}

#[test]
fn the_tree_shows_conversions_and_first_values() {
    let source = "const char *names[] = {\"a\"};\nfloat f(short s) {\n  if (s) s++;\n  return s + 0.5;\n}";
    expect![[r#"
        object names : const char *[1]                       ; a.c:1
          8 bytes
          at 0: address of "a\x00"
        function f : float (short)                           ; a.c:2
          parameter s : short                                ; line 2
          block                                              ; line 2
            if                                               ; line 3
              load : short                                   ; line 3
                local s : short                              ; line 3
              then: block                                    ; line 3
                evaluate                                     ; line 3
                  update, gives the old value : short        ; line 3
                    local s : short                          ; line 3
                    1 : int                                  ; line 3
                    convert integer : short                  ; line 3
                      add : int                              ; line 3
                        convert integer : int                ; line 3
                          old-value : short                  ; line 3
                        1 : int                              ; line 3
            return                                           ; line 4
              convert float : float                          ; line 4
                add : double                                 ; line 4
                  convert integer-to-float : double          ; line 4
                    load : short                             ; line 4
                      local s : short                        ; line 4
                  0.5 : double                               ; line 4
    "#]]
    .assert_eq(&inspect(source, "ast"));
}

#[test]
fn a_long_chain_makes_a_tree_of_like_length() {
    let source = format!("int f(int x) {{ return x{}; }}", " + x".repeat(5000));
    let show = move || inspect(&source, "ast");
    let tree = std::thread::Builder::new().stack_size(512 << 10).spawn(show).unwrap().join().unwrap();
    assert!(tree.contains("[5000] ") && tree.lines().all(|line| line.len() < 140));
}

#[test]
fn symbols_are_the_users_and_those_that_are_used() {
    let source = "#include <stdio.h>\nstatic int n __attribute__((section(\".x\")));\nint f(int a) {\n  static char b[3];\n  return puts((char *)&a);\n}";
    let text = inspect(source, "symbols");
    let lines = text.lines().filter(|line| !line.starts_with("puts "));
    let words = lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n");
    expect![[r#"
        name kind size type declared notes
        n static object 4 int a.c:2 section(.x)
        f global function int (int) a.c:3
        a parameter 4 int a.c:3 address taken
        b static local object 3 char[3] a.c:4
    "#]]
    .assert_eq(&words.collect::<String>());
    assert!(text.contains("\nputs ") && !text.contains("printf"));
}

#[test]
fn types_show_offsets_padding_and_bit_fields() {
    let source = "#include <stdio.h>
        typedef struct { char a; long b; short c; } loose;
        struct bits { unsigned a : 3, : 2, b : 9; union { char c; struct { char d; int e; }; }; char rest[]; };
        struct __attribute__((packed)) tight { char a; int b; };
        enum colour { RED, BLUE = -2 };
        struct unfinished;";
    expect![[r#"
        struct <anonymous> (typedef loose): size 24, align 8, 13 bytes of padding; size 16 with the most aligned members first ; a.c:2
          offset  size  member     type
               0     1  a          char
               1     7  (padding)
               8     8  b          long
              16     2  c          short
              18     6  (padding)

        struct bits: size 12, align 4, 2 bytes and 4 bits of padding ; a.c:3
          offset    size  member         type
             0:0  3 bits  a              unsigned int
             0:3  2 bits  (padding)
             0:5  9 bits  b              unsigned int
             1:6  2 bits  (padding)
               2       2  (padding)
               4       8  (anonymous)    union <anonymous>
               4       1    c            char
               4       8    (anonymous)  struct <anonymous>
               4       1      d          char
               5       3      (padding)
               8       4      e          int
              12       0  rest           char[]

        struct tight: size 5, align 1                        ; a.c:4
          offset  size  member  type
               0     1  a       char
               1     4  b       int

        enum colour: size 4, align 4, held as int            ; a.c:5
           0  RED
          -2  BLUE
    "#]].assert_eq(&inspect(source, "types"));
    let on_arm = inspect(source, "types --only=loose --target=thumbv7m-none-eabi");
    assert!(on_arm.contains("size 12, align 4") && !on_arm.contains("bits"), "{on_arm}");
}

#[test]
fn values_carry_their_names_and_lines() {
    let source = "static int square(int x) {\n  return x * x;\n}\n#line 40\nint f(int a) {\n  int sum = square(a) + 1;\n  return sum;\n}";
    expect![[r#"
        function @f(i32 in r7) -> i32 {                      ; a.c:40
        b0:
            %0 = i32 parameter 0                             ; a, line 40
            %1 = i32 multiply %0, %0                         ; line 2 of square, inlined at line 41
            %2 = i32 add %1, 1                               ; sum, line 41
            return %2                                        ; line 42
        }
    "#]]
    .assert_eq(&inspect(source, "ir -O2"));
    assert!(inspect(source, "ir -O2 --after=promote --only=square").contains("multiply"));
    assert!(inspect(source, "ir -O2 --after=lower").contains("slot 4 align 4"));
    let divided = "long long f(long long a) { return a / 3; }";
    assert!(inspect(divided, "ir --after=legalize --target=riscv32-unknown-elf").contains("call @__divdi3("));
}

#[test]
fn ir_is_read_back_optimized_and_compiled() {
    let without_comments = |text: String| {
        Vec::from_iter(text.lines().map(|line| line.split(" ;").next().unwrap().trim_end().to_owned()))
    };
    for machine in machines().into_iter().chain(["--target=thumbv7em-none-eabihf".into()]) {
        let host = host(&[("a.c", PROGRAM)]);
        output(&host, &format!("inspect ir a.c -o a.ir {machine}"));
        let shown = |words: &str| without_comments(output(&host, &format!("inspect {words} {machine}")));
        assert_eq!(shown("ir a.ir"), shown("ir a.c"), "{machine}");
        assert_eq!(shown("asm a.ir"), shown("asm a.c"), "{machine}");
        assert!(!shown("ir -O2 a.ir").concat().contains("call @twice"), "{machine}");
    }
}

#[test]
fn the_bytes_shown_are_those_of_the_object() {
    for (machine, level) in machines().iter().flat_map(|it| ["-O0", "-O2 -g", "-Oz"].map(|level| (it, level)))
    {
        let host = host(&[("a.c", PROGRAM)]);
        output(&host, &format!("-c a.c {machine} {level}"));
        let bytes = host.read_file("a.o").unwrap();
        let object = embcc_obj::elf::read_object(&bytes).unwrap();
        let code =
            &object.sections.values().find(|it| it.flags.contains(SectionFlags::EXECUTE)).unwrap().data;
        let (listing, mut count) = (output(&host, &format!("inspect asm a.c {machine} {level}")), 0);
        for (offset, rest) in
            listing.lines().filter(|line| line.starts_with(' ')).map(|line| line.split_once(": ").unwrap())
        {
            let hex = rest[1..].split("  ").next().unwrap().split(' ');
            let shown = Vec::from_iter(hex.map(|byte| u8::from_str_radix(byte, 16).unwrap()));
            assert!(
                code[usize::from_str_radix(offset.trim(), 16).unwrap()..].starts_with(&shown),
                "{machine} {level}:\n{listing}"
            );
            count += shown.len();
        }
        // Only the padding between functions is left out.
        assert!(count + 16 > code.len() && listing.contains("; line 14"), "{machine} {level}:\n{listing}");
    }
}

#[test]
fn every_target_shows_the_labels_that_it_jumps_to() {
    for target in TARGETS {
        let listing = inspect(
            "void f(volatile int *p) { while (*p); }",
            &format!("asm -O1 --target={}", target.triple),
        );
        assert!(listing.contains("\n.L1:\n") && listing.contains(" .L1"), "{}:\n{listing}", target.triple);
    }
}

#[test]
fn machine_ir_is_shown_before_and_after_allocation() {
    for machine in machines() {
        let [selected, allocated] =
            ["--after=select", ""].map(|after| inspect(PROGRAM, &format!("mir -O2 {after} {machine}")));
        assert!(
            selected.contains("@consume") && selected.contains("; line 9") && !selected.contains("    move "),
            "{selected}"
        );
        assert!(allocated.contains("    move %"), "{allocated}");
    }
}

#[test]
fn the_call_graph_shows_tables_and_pointers() {
    let source = "void outside(void);\nstatic void a(void) { outside(); outside(); }\nvoid (*table[])(void) = {a};\nvoid run(int i) { table[i](); }\nvoid other(void) {}";
    expect![[r#"
        digraph calls {
          rankdir=LR;
          node [shape=box, fontname="monospace", fontsize=10];
          edge [fontname="monospace", fontsize=9];
          s3 [label="run\n" + "a.c:4"];
          s3 -> s2 [style=dotted];
          p3 [label="through a pointer", shape=plain];
          s3 -> p3 [];
          s2 [label="table\n" + "a.c:3", shape=folder];
          s2 -> s0 [style=dotted];
          s0 [label="a\n" + "a.c:2"];
          s0 -> s1 [label="2 calls"];
          s1 [label="outside", style=dashed];
        }
    "#]]
    .assert_eq(&inspect(source, "callgraph --only=run"));
    let flow = inspect(PROGRAM, "cfg --only=choose");
    assert!(["\"default\"", "\"yes\"", "\"2, 3\""].iter().all(|label| flow.contains(label)), "{flow}");
}

#[test]
fn a_page_holds_markup_only_as_data() {
    let page = inspect("int f(void) { return 1; } // </script><!-- <b>", "html -O2");
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 0));
    assert!(page.contains("\\u003c/script>"));
}

#[test]
fn a_page_has_a_limit_that_a_filter_lifts() {
    let source =
        format!("int small(void) {{ return 1; }}\nvoid large(int x) {{ {} }}", "x += x;".repeat(30_000));
    let host = host(&[("a.c", &source)]);
    assert!(failure(&host, "inspect html a.c").contains("choose functions with --only"));
    assert!(output(&host, "inspect html a.c -O1 --only=small").contains("\"small\""));
}

#[test]
fn mistakes_are_named() {
    let host = host(&[
        ("a.c", "int answer(void) { return 42; }"),
        ("bad.c", "struct s { int x; }; int f(void) { return y; }"),
        ("a.s", "nop"),
        ("word.ir", "function @f() {\nb0:\n    %0 = i32 frobnicate 1\n}\n"),
        ("type.ir", "function @f(i64) -> i32 {\nb0:\n    %0 = i64 parameter 0\n    return %0\n}\n"),
        ("narrow.ir", "pointer i32\n"),
        ("register.ir", "function @f(i64 in r4) {\nb0:\n    return\n}\n"),
        ("circle.ir", "function @a = @b\nfunction @b = @a\n"),
    ]);
    let lines = [
        "inspect",
        "inspect ir a.c --only=anwser",
        "inspect ir a.c --after=hoist",
        "inspect mir a.c --after=hoist",
        "inspect ast a.c --after=hoist",
        "-c a.c --only=answer",
        "inspect html a.c a.c",
        "inspect html a.c -o a.c",
        "inspect types bad.c",
        "inspect ir missing.c",
        "inspect ir a.s",
        "inspect ast word.ir",
        "inspect ir word.ir",
        "inspect ir type.ir",
        "inspect mir narrow.ir",
        "inspect mir register.ir",
        "inspect ir circle.ir",
        "why not-inlind a.c",
        "why inlined",
        "-c a.c --remarks=xml",
        "-c a.c --time-report",
    ];
    let first_line = |line| {
        format!(
            "{line}\n  {}\n",
            failure(&host, line).lines().next().unwrap().split("; those").next().unwrap()
        )
    };
    expect![[r#"
        inspect
          embcc: error: 'inspect' needs a stage, as in 'embcc inspect ir FILE'; the stages are tokens, pp, ast, symbols, types, ir, mir, asm, cfg, callgraph, html
        inspect ir a.c --only=anwser
          embcc: error: --only: nothing is named 'anwser' at this stage; did you mean 'answer'?
        inspect ir a.c --after=hoist
          embcc: error: --after: no step 'hoist' ran at this level
        inspect mir a.c --after=hoist
          embcc: error: --after: no step 'hoist' ran at this level
        inspect ast a.c --after=hoist
          embcc: error: --after is for 'embcc inspect' with ir, mir, cfg or callgraph
        -c a.c --only=answer
          embcc: error: --only is for remarks, and for 'embcc inspect' from ast on
        inspect html a.c a.c
          embcc: error: a page shows one source
        inspect html a.c -o a.c
          embcc: error: output 'a.c' would overwrite the input 'a.c'
        inspect types bad.c
          bad.c:1:43: error: 'y' is not declared [E0001]
        inspect ir missing.c
          embcc: error: cannot read 'missing.c': No such file or directory
        inspect ir a.s
          embcc: error: 'a.s' is assembly, not C
        inspect ast word.ir
          embcc: error: 'word.ir' is IR, and this stage needs C
        inspect ir word.ir
          word.ir:3:14: error: expected an instruction, found `frobnicate`
        inspect ir type.ir
          embcc: error: type.ir: invalid IR in 'f': the types do not suit the instruction
        inspect mir narrow.ir
          embcc: error: narrow.ir: this IR is not for 'x86_64-linux-gnu': its pointers or its order of bytes differ; choose its machine with --target
        inspect mir register.ir
          embcc: error: register.ir: this IR is not for 'x86_64-linux-gnu': a parameter or a result is in a register that cannot hold it; choose its machine with --target
        inspect ir circle.ir
          embcc: error: circle.ir: invalid IR in 'a': its aliases form a circle
        why not-inlind a.c
          embcc: error: unsupported decision 'not-inlind'; the choices are inlined, not-inlined, promoted-to-register, kept-in-memory, unrolled, not-unrolled, hoisted, not-hoisted, spilled-to-stack
        why inlined
          embcc: error: no input files
        -c a.c --remarks=xml
          embcc: error: unsupported format 'xml'; the choices are text, json
        -c a.c --time-report
          embcc: error: --time-report needs a fine clock, which this host lacks
    "#]].assert_eq(&lines.map(first_line).concat());
}
