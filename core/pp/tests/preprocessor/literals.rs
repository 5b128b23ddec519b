//! The decoders of numbers, characters and strings.

use embcc_base::{Context, MemoryHost};
use embcc_pp::{Encoding, Number, TokenKind, decode_character, decode_number, decode_string};

use crate::{options, start};

/// The decoded literal, or the message about it.
fn decode(source: &[u8]) -> String {
    let (context, model) = (&mut Context::default(), options().data_model);
    let token = start(&MemoryHost::new(), context, options(), source).next_token();
    let decoded = match token.kind {
        TokenKind::Number => decode_number(token, model, context).map(|number| match number {
            Number::Integer(n) => {
                format!("{} {:?}{}", n.value, n.rank, if n.is_unsigned { " unsigned" } else { "" })
            }
            Number::BitPrecise(n) => format!("{:?} wb", n.digit_values(source).collect::<Vec<_>>()),
            Number::Float(n) => {
                format!("{:#x} {:?}{}", n.value.bits, n.rank, if n.is_imaginary { " i" } else { "" })
            }
        }),
        TokenKind::Character => {
            decode_character(token, model, context).map(|character| character.value.to_string())
        }
        _ => {
            let mut bytes = Vec::new();
            decode_string(token, Encoding::of(token, &context.names), model, context, &mut bytes)
                .map(|()| format!("{bytes:x?}"))
        }
    };
    decoded.unwrap_or_else(|_| context.diagnostics.all()[0].message.clone())
}

#[test]
fn literals_have_their_values() {
    for (source, expected) in [
        ("0", "0 Int"),
        ("017uLL", "15 LongLong unsigned"),
        ("0b101l", "5 Long"),
        ("0xFFFFFFFFFFFFFFFF", "18446744073709551615 Int"),
        ("18446744073709551616", "integer constant is too large for any integer type"),
        ("0x1fwb", "[1, 15] wb"),
        ("08", "invalid digit '8' in octal constant"),
        ("1lL", "invalid suffix 'lL' on integer constant"),
        ("0x", "invalid suffix 'x' on integer constant"),
        ("09.5f", "0x41180000 Float"),
        ("0x.8p1", "0x3ff0000000000000 Double"),
        ("1.Li", "0x3fff8000000000000000 LongDouble i"),
        ("1e99999999999999999999", "0x7ff0000000000000 Double"),
        ("1e+", "exponent has no digits"),
        ("0x1.0", "hexadecimal floating constant has no exponent"),
        ("0x.p0", "floating constant has no digits"),
        ("1.0q", "0x3fff0000000000000000000000000000 Float128"),
        (r"'\xff'", "-1"),
        ("'ab'", "24930"),
        ("L'é'", "233"),
        (r"u'\xffff'", "65535"),
        ("''", "empty character constant"),
        (r#""\1234\e\u00e9""#, "[53, 34, 1b, c3, a9]"),
        ("u\"😀\"", "[3d, d8, 0, de]"),
        (r#""\ud800""#, "invalid universal character name"),
    ] {
        assert_eq!(decode(source.as_bytes()), expected, "{source}");
    }
    assert_eq!(decode(b"\"\xe9\""), "[e9]");
    assert_eq!(decode(b"L\"\xe9\""), "[e9, 0, 0, 0]");
}
