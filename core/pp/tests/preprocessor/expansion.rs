//! Replacement and rescanning.

use embcc_base::{Context, MemoryHost};
use embcc_pp::{Options, TextForm};

use crate::{check, options, run, start, text, tokens};

#[test]
fn rescanning_never_reenters_a_macro() {
    check(&[
        ("#define A B A\n#define B A B\nA B", "A B A B A B"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define I(x) x\n#define A I(A\nA) I(I)(1) I(I(2))", "A I ( 1 ) 2"),
        ("#define E\n#define F() 1\n#define I(x) x\nF E () I(F E ())", "F ( ) 1"),
        ("#define F(x) [x]\nF\n(1) F\n#define A\n(2) F", "[ 1 ] F ( 2 ) F"),
        ("#define F(x) x x\nF(\n#undef F\n#define F 1\n#if F\nF\n#endif\n)", "1 1"),
        ("#define H #\nH define A 1\nA", "# define A 1 A"),
        ("#define F(a, b) b a a\nF(__COUNTER__, __COUNTER__)", "0 1 1"),
    ]);
}

#[test]
fn stringizing_keeps_spelling_and_spacing() {
    let prelude =
        "#define S(...) #__VA_ARGS__\n#define X(...) S(__VA_ARGS__)\n#define E\n#define P(a, b) [a b]\n";
    for (source, expected) in [
        (r#"S( a  +b , "\n" '"' \x )"#, r#""a +b , \"\\n\" '\"' \x""#),
        ("S() S(a\nb) S(<:)", r#""" "a b" "<:""#),
        ("X(a E+b) X(P(,1)P( 2 ,))", r#""a +b" "[ 1][2 ]""#),
    ] {
        assert_eq!(tokens([prelude, source].concat()), expected);
    }
}

#[test]
fn pasting_handles_empty_operands() {
    check(&[
        ("#define T(a, b, c) x a##b##c\nT(1,2,3) T(,4,5) T(6,,7) T(,,8) T(,,)", "x 123 x 45 x 67 x 8 x"),
        ("#define A 1\n#define AA 2\n#define C(a, b) a##b\nC(A, A) C(A A, A A) C(<, <=)", "2 1 2 1 <<="),
        ("#define W(a) L ## #a\n#define H # ## #\nW(x) H", "L\"x\" ##"),
        (
            "#define C(a, b) a##b\nC(/, /)",
            "/ /\nmain.c:2:1: pasting '/' and '/' does not give a valid preprocessing token",
        ),
    ]);
}

#[test]
fn variable_arguments_may_be_absent() {
    check(&[
        ("#define F(a, ...) (a, ##__VA_ARGS__)\nF(1) F(1,) F(1,2,3)", "( 1 ) ( 1 , ) ( 1 , 2 , 3 )"),
        ("#define F(rest...) (0, ##rest)\nF() F(1)", "( 0 ) ( 0 , 1 )"),
        ("#define E\n#define F(...) (0 __VA_OPT__(,) __VA_ARGS__)\nF() F(E) F(1)", "( 0 ) ( 0 ) ( 0 , 1 )"),
        ("#define F(x, ...) __VA_OPT__(a x##x) ## b\nF(,1) F(y,1) F(y)", "a b a yyb b"),
        ("#define F(x, ...) x ## __VA_OPT__(1 (2)) ## x\nF(y) F(,1)", "yy 1 ( 2 )"),
        ("#define F(x, ...) #__VA_OPT__(x##x  x)\nF(1,2) F(1)", "\"11 1\" \"\""),
    ]);
}

#[test]
fn mistakes_are_named() {
    check(&[
        ("#define F(a) a\nF(1,2) x", "x\nmain.c:2:1: macro 'F' takes 1 argument, but is given 2"),
        ("#define F(a) a\nF(1", "main.c:2:1: unterminated argument list invoking macro 'F'"),
        (
            "#define F(a) a\n#define O F(\nF(O) x",
            "x\nmain.c:3:3: unterminated argument list invoking macro 'F'",
        ),
        ("#define F(a, a)", "main.c:1:14: duplicate macro parameter 'a'"),
        ("#define F(a) #b", "main.c:1:14: '#' is not followed by a macro parameter"),
        ("#define A a ##", "main.c:1:13: '##' cannot appear at either end of a macro expansion"),
        ("#define A 1 + 2\n#define A  1  + 2 \n#define A 1+2\nA", "1 + 2\nmain.c:3:9: 'A' redefined"),
    ]);
}

#[test]
fn limits_are_refused_within_a_small_stack() {
    let nested = |depth| format!("#define F(x) x\n{}1{}", "F(".repeat(depth), ")".repeat(depth));
    let run = move || {
        assert_eq!(tokens(nested(256)), "1");
        assert!(tokens(nested(300)).ends_with("nested more than 256 deep"));
        let doubling = format!("#define F(x) x x\n{}1{}", "F(".repeat(40), ")".repeat(40));
        assert!(tokens(doubling).contains("macro expansion is too large"));
        assert!(tokens(format!("#if {}1\n#endif", "(-".repeat(999))).ends_with("nested more than 256 deep"));
        assert_eq!(tokens(format!("#if {}0\na\n#endif", "1+".repeat(99_999))), "a");
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_position_leads_through_the_macros() {
    let (host, mut context) = (MemoryHost::new(), Context::default());
    let source = b"#define INNER  bad\n#define OUTER(x) INNER x\n  OUTER(good)";
    let mut preprocessor = start(&host, &mut context, options(), source);
    let [bad, good] = [(); 2].map(|()| preprocessor.next_token().span());
    let place =
        |span: embcc_base::Span| context.sources.locate(span.start).map(|at| (at.line, at.column)).unwrap();
    assert_eq!((place(bad), context.sources.resolve(bad).length, place(good)), ((3, 3), 5, (3, 9)));
    let notes: Vec<_> =
        context.sources.expansion_notes(bad).into_iter().map(|n| (place(n.span), n.message)).collect();
    assert_eq!(
        notes,
        [((2, 18), "expanded from macro 'OUTER'".into()), ((1, 16), "expanded from macro 'INNER'".into())]
    );
}

#[test]
fn predefined_macros_follow_the_options() {
    check(&[
        ("__SIZE_TYPE__ __UINT64_C(1) __UINT16_MAX__", "long unsigned int 1UL 0xffff"),
        ("__FLT_MAX__ __DBL_DIG__ __LDBL_MIN_10_EXP__", "0xffffffp104F 15 ( - 4931 )"),
        ("__USIZE_TYPE__ __OPTIMIZE__ __STDC_VERSION__", "__USIZE_TYPE__ __OPTIMIZE__ 201710L"),
        ("#undef __GNUC__\n__GNUC__ __EMBCC__", "__GNUC__ 1"),
    ]);
    let dated = Options { epoch: Some(1_709_210_096), ..options() };
    assert_eq!(run(&MemoryHost::new(), dated, "__DATE__ __TIME__"), "\"Feb 29 2024\" \"12:34:56\"");
    let listing =
        text(&MemoryHost::new(), options(), TextForm::Macros, "#define F(a, ...) #a __VA_OPT__(x##a)");
    assert!(listing.starts_with("#define F(a,...) #a __VA_OPT__(x ##a)\n"), "{listing}");
    assert!(listing.contains("#define __INT64_C(c) c ## L\n") && listing.contains("#define __x86_64__ 1\n"));
}
