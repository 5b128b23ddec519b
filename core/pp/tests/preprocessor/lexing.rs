//! Tokens, comments, splices and encodings.

use embcc_base::MemoryHost;
use embcc_pp::{Options, TextForm};

use crate::{check, options, run, text, tokens};

#[test]
fn the_longest_token_wins() {
    check(&[
        ("a+++++b<<=c...d..e->f", "a ++ ++ + b <<= c ... d . . e -> f"),
        ("1.e+5x 0xe+1 1+2 .5.a 1p-3", "1.e+5x 0xe+1 1 + 2 .5.a 1p-3"),
        ("L'a'u8\"b\"LL\"c\"'\\''", "L'a' u8\"b\" LL \"c\" '\\''"),
        ("<::><%%>a%:%:%:%", "<: :> <% %> a %:%: %: %"),
        ("%:define A a%:%:b\nA", "ab"),
        ("@ ` \\ x", "@ ` \\ x"),
    ]);
}

#[test]
fn comments_are_white_space() {
    check(&[
        ("a/**/b/*/*/c// d\\\ne\nf", "a b c f"),
        ("/*\n*/ # /*\n*/ define A /*\n*/ 1\nA", "1"),
        ("a /*\n*/ #define A", "a # define A"),
        ("a /\\\n* b *\\\n\\\n/ c", "a c"),
        ("\"/*\" a /* b", "\"/*\" a\nmain.c:1:8: unterminated comment"),
    ]);
}

#[test]
fn identifiers_take_dollars_and_unicode() {
    check(&[("#define caf\\u00e9$ 1\ncafé$ caf\\U000000e9$ π×2", "1 1 π × 2")]);
}

#[test]
fn files_are_read_as_editors_save_them() {
    for source in [
        &b"\xef\xbb\xbf#define A \\\r\n 1\r\nA /* \xe9 */ b\r\n"[..],
        b"#define A \\  \n 1\rx\n#undef x\n#undef A\n1 b",
        b"#define A 1\rA b\r",
        b"#if 1\n1 b\n#endif",
    ] {
        assert_eq!(tokens(source), "1 b");
    }
    let message = "main.c is encoded as UTF-16, which is not supported; save it as UTF-8";
    assert_eq!(tokens(b"\xff\xfei\0n\0"), message);
    assert_eq!(tokens(b"i\0n\0t\0"), message);
}

#[test]
fn trigraphs_are_an_option() {
    let source = "??=define A ??/\n??(\nA \"???!\"";
    assert_eq!(run(&MemoryHost::new(), Options { trigraphs: true, ..options() }, source), "[ \"?|\"");
    assert_eq!(tokens("\"??!\""), "\"??!\"");
}

#[test]
fn assembly_passes_through() {
    let source =
        "#define N 4\n#define R(x) .L##x: mov #x, #1\n# it's N\n# 5 apples\nadd $N, \\r\\()x /* c */\nR(a)\n";
    let output = text(&MemoryHost::new(), Options { assembler: true, ..options() }, TextForm::Plain, source);
    assert_eq!(output, "# it's 4\n# 5 apples\nadd $4, \\r\\()x\n.La: mov \"a\", #1\n");
}
