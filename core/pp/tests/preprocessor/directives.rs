//! Conditionals, line control, messages and pragmas.

use embcc_base::MemoryHost;
use embcc_pp::{FeatureQuery, Options};

use crate::{check, options, run, tokens};

#[test]
fn conditions_are_evaluated_as_the_widest_integers() {
    for condition in [
        "1 + 2 * 3 == 7 && 7 / 2 == 3 && -7 % 2 == -1",
        "-1 < 0 && -1 > 0u && (1 ? -1 : 0u) > 0 && 0x8000000000000000 > 0",
        "-1 >> 1u == -1 && 1 << 63 < 0 && 1 << 64 == 0 && 4 << -1 == 2",
        "(0 && 1 / 0) == 0 && (1 || 1 % 0) && (1 ? 2 : 1 / 0) == 2",
        "(0 ? 1 : 0 ? 2 : 3) == 3 && (1, 2) == 2 && !~-1",
        "'\\377' < 0 && 'a' == 97 && U'a' - 98 > 0",
        "defined __FILE__ && !defined(X) && !X && D",
    ] {
        assert_eq!(
            tokens(format!("#define D defined(D)\n#if {condition}\nyes\n#endif")),
            "yes",
            "{condition}"
        );
    }
}

#[test]
fn one_group_is_taken() {
    check(&[
        ("#if 0\na\n#elifdef X\nb\n#elifndef X\nc\n#elif 1/0\nd\n#else\ne\n#endif", "c"),
        ("#if 0\n#if 1\na\n#else\nb\n#endif\n#bad\n#else\nc\n#endif", "c"),
        ("#if 0\nit's /*\n\"/*\" '\"' /*\n#else\n*/\na \\\n#else\n /**/ # else\nb\n#endif", "b"),
        ("#if 1\n", "main.c:1:2: unterminated #if"),
        ("#endif", "main.c:1:2: #endif without #if"),
        ("#if 0\n#else\n#else\n#endif", "main.c:3:2: #else after #else"),
        ("#if 1 2\na\n#endif", "main.c:1:7: expected an operator before '2' in #if"),
        ("#if 1/0\n#endif", "main.c:1:6: division by zero in #if"),
    ]);
}

#[test]
fn lines_can_be_renumbered() {
    check(&[
        ("#define L __LINE__\n\nL /*\n*/ L\\\n L", "3 4 5"),
        (
            "#line 10 \"a\\\\b.y\"\n__LINE__ __FILE__\n#line 5\n#error x  y",
            "10 \"a\\\\b.y\"\na\\b.y:5:2: #error x y",
        ),
        ("# 7 \"d/x.h\" 1 3\n__LINE__ __FILE_NAME__ __BASE_FILE__", "7 \"x.h\" \"main.c\""),
    ]);
}

#[test]
fn pragmas_are_carried_out_or_passed_on() {
    check(&[
        (
            "#define N 1\n#pragma pack(N)\na _Pragma(\"b \\\"c\\\"\") N",
            "<pragma pack ( N ) > a <pragma b \"c\" > 1",
        ),
        ("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n_Pragma(\"pop_macro(\\\"A\\\")\") A", "A 1"),
        ("#define P(x) _Pragma(#x)\n#define DROP(x)\n#define I(x) DROP(x)\nI(P(GCC error \"e\"))", ""),
        ("#define A x\n#pragma GCC poison x\nA x", "x\nmain.c:3:3: attempt to use poisoned 'x'"),
        ("#pragma GCC warning \"careful\"", "main.c:1:13: careful"),
    ]);
}

#[test]
fn the_compiler_answers_feature_queries() {
    let options =
        Options { has_feature: |_, query, name| query == FeatureQuery::Builtin && name == b"b", ..options() };
    assert_eq!(
        run(&MemoryHost::new(), options, "__has_builtin(b) __has_builtin(c) __has_attribute(b)"),
        "1 0 0"
    );
}
