//! `-Wformat`: the arguments of `printf`, `scanf` and their kin against a literal format.
//!
//! Integers must agree in rank, not only in size, or the code would break on the next target. Sign is free.

use alloc::format;
use alloc::string::String;

use embcc_base::{Diagnostic, Position, Span, Warning};

use super::Analysis;
use crate::formats::{Amount, Directive, Directives, Family, Formatter};
use crate::tree::{ExprId, ExprKind};
use crate::types::{Class, Signature, Type};

/// What the `format` attribute says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FormatRule {
    pub family: Family,
    /// Which argument is the format, from 1.
    pub format: u8,
    /// Which is the first that it describes, or 0 if they come in a `va_list`.
    pub first_value: u8,
}

impl FormatRule {
    pub(super) fn of_library_function(name: &[u8], signature: &Signature) -> Option<Self> {
        let function = Formatter::named(name).filter(|function| !function.is_wide && !function.is_checked)?;
        let (Formatter { family, takes_list, .. }, format) = (function, function.format_index() + 1);
        let is_the_library_one = signature.is_variadic != takes_list
            && signature.parameters.len() == usize::from(format) + usize::from(takes_list);
        is_the_library_one.then_some(Self {
            family,
            format,
            first_value: if takes_list { 0 } else { format + 1 },
        })
    }
}

/// What a directive takes: `target` behind so many pointers. `void` stands for anything.
#[derive(Clone, Copy)]
struct Wanted {
    target: Type,
    pointers: usize,
}

enum Takes {
    Nothing,
    Value(Wanted),
    /// Something that is not worked out here, nor is what follows.
    Unknown,
    Invalid,
}

impl Analysis<'_> {
    pub(super) fn check_format(&mut self, rule: FormatRule, arguments: &[ExprId]) {
        let Some(&format) = arguments.get(usize::from(rule.format).wrapping_sub(1)) else { return };
        let values = arguments.get(usize::from(rule.first_value).wrapping_sub(1)..);
        let position = self.body[format].position;
        match self.body[format].kind {
            ExprKind::String(string) if self.unit.strings[string].element_size == 1 => {
                let bytes = self.context.names.bytes(self.unit.strings[string].bytes);
                let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default().to_vec();
                self.check_directives(&text, position, rule.family, values);
            }
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Member(..) | ExprKind::Dereference(_)
                if values == Some(&[]) && !self.ty(format).is_const() =>
            {
                self.warn(
                    Warning::FormatSecurity,
                    position,
                    format_args!(
                        "the format is not a literal, so a '%' in it would read arguments that are not there"
                    ),
                );
            }
            _ => {}
        }
    }

    fn check_directives(
        &mut self,
        text: &[u8],
        position: Position,
        family: Family,
        values: Option<&[ExprId]>,
    ) {
        let (is_scan, mut remaining) = (family == Family::Scan, values.unwrap_or_default().iter());
        for directive in Directives::new(family, text) {
            let stars = [directive.width, directive.precision]
                .into_iter()
                .filter(|&amount| amount == Some(Amount::Star))
                .count();
            let shown = String::from_utf8_lossy(&text[directive.range.clone()]);
            let wanted = match self.takes(&directive, is_scan) {
                Takes::Value(wanted) if !directive.flags.contains(&b'*') => Some(wanted),
                Takes::Value(_) | Takes::Nothing => None,
                Takes::Unknown => return,
                Takes::Invalid => {
                    return self.warn(
                        Warning::Format,
                        position,
                        format_args!("'{}' is not a conversion", shown.escape_debug()),
                    );
                }
            };
            let star = Wanted { target: Type::INT, pointers: 0 };
            for (index, wanted) in core::iter::repeat_n(star, stars).chain(wanted).enumerate() {
                match remaining.next() {
                    Some(&value) if !self.suits(value, wanted) => {
                        let what = if index < stars {
                            format!("the '*' of '{shown}'")
                        } else {
                            format!("'{shown}'")
                        };
                        let fix = self
                            .mended(text, position, &directive, value)
                            .filter(|_| !is_scan && index == stars);
                        self.report_mismatch(&what, wanted, value, fix);
                    }
                    None if values.is_some() => {
                        return self.warn(
                            Warning::Format,
                            position,
                            format_args!("'{shown}' has no argument"),
                        );
                    }
                    _ => {}
                }
            }
        }
        if let Some(&extra) = remaining.next() {
            self.warn(
                Warning::FormatExtraArgs,
                self.body[extra].position,
                format_args!("the format does not use this argument"),
            );
        }
    }

    fn report_mismatch(&mut self, what: &str, wanted: Wanted, value: ExprId, fix: Option<(Span, String)>) {
        let (target, given) = (self.shown(wanted.target), self.shown(self.ty(value)));
        let message = format!(
            "{what} takes '{target}{}', but the argument has type '{given}'",
            ["", " *", " **"][wanted.pointers]
        );
        let diagnostic = Diagnostic::warning(Warning::Format, self.body[value].position, message);
        self.report(
            fix.into_iter().fold(diagnostic, |diagnostic, (span, text)| diagnostic.with_fix(span, text)),
        );
    }

    fn takes(&self, directive: &Directive, is_scan: bool) -> Takes {
        let (types, model) = (self.types(), &self.types().model);
        let value = |target, pointers| Takes::Value(Wanted { target, pointers });
        let (stored, allocated) = (usize::from(is_scan), usize::from(directive.allocates));
        let wide = Type::integer(model.wchar_rank, model.wchar_is_signed);
        let Some(conversion) = directive.conversion else { return Takes::Invalid };
        match (conversion, directive.length) {
            (b'%' | b'm', _) => Takes::Nothing,
            // Numbered arguments, and the lengths that few programs use.
            (b'$' | b'H' | b'D' | b'C' | b'S', _) | (_, b"w") => Takes::Unknown,
            (b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'b' | b'B' | b'n', length) => {
                let pointers = stored.max((conversion == b'n').into());
                let signed = match length {
                    b"hh" if pointers > 0 => Type::SIGNED_CHAR,
                    b"h" if pointers > 0 => Type::SHORT,
                    b"" | b"h" | b"hh" => Type::INT,
                    b"l" => Type::LONG,
                    b"ll" | b"q" | b"L" => Type::LONG_LONG,
                    b"j" => Type::integer(model.widest_rank(), true),
                    b"z" | b"Z" | b"t" => types.difference_type,
                    _ => return Takes::Invalid,
                };
                value(if b"din".contains(&conversion) { signed } else { signed.unsigned_version() }, pointers)
            }
            (b'a', b"") if is_scan => Takes::Unknown,
            (b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G', length) => match length {
                b"" if is_scan => value(Type::FLOAT, 1),
                b"" | b"l" => value(Type::DOUBLE, stored),
                b"L" | b"ll" | b"q" => value(Type::LONG_DOUBLE, stored),
                _ => Takes::Invalid,
            },
            (b'c', b"") if !is_scan => value(Type::INT, 0),
            (b'c', b"l") if !is_scan => value(Type::VOID, 0),
            (b'[', _) if !is_scan => Takes::Invalid,
            (b'c' | b's' | b'[', b"") => value(Type::CHAR, 1 + allocated),
            (b'c' | b's' | b'[', b"l") => value(wide, 1 + allocated),
            (b'p', b"") => value(Type::VOID, 1 + stored),
            _ => Takes::Invalid,
        }
    }

    fn suits(&self, value: ExprId, Wanted { target, pointers }: Wanted) -> bool {
        let (types, mut ty) = (self.types(), self.ty(value));
        for _ in 0..pointers {
            let decayed = types.is(ty, Class::ARRAY | Class::FUNCTION).then(|| types.element(ty));
            let Some(pointee) = types.pointee(ty).or(decayed) else { return false };
            ty = pointee;
        }
        if target.is_void() || (ty.is_void() && pointers > 0) {
            return true;
        }
        if pointers == 0 {
            // Compilers differ on the type of a bit-field.
            if matches!(self.body[value].kind, ExprKind::Member(_, member) if types.member(member).bit_field.is_some())
            {
                return types.is(target, Class::INTEGER);
            }
            ty = types.promoted_argument(ty);
        }
        let both_integers = types.is(ty, Class::INTEGER) && types.is(target, Class::INTEGER);
        types.plain(ty) == target || (both_integers && types.same_rank(ty, target))
    }

    /// The edit that makes a directive of `printf` suit `value`, if the first literal of the format spells it.
    fn mended(
        &self,
        text: &[u8],
        position: Position,
        directive: &Directive,
        value: ExprId,
    ) -> Option<(Span, String)> {
        let (types, old) = (self.types(), directive.conversion?);
        let ty = types.plain(types.promoted_argument(self.ty(value)));
        let lengths = [(Type::UNSIGNED, ""), (Type::UNSIGNED_LONG, "l"), (Type::UNSIGNED_LONG_LONG, "ll")];
        let (length, conversion) = match ty {
            Type::DOUBLE => ("", 'f'),
            _ if types.is(ty, Class::INTEGER) && b"diuoxX".contains(&old) => {
                let length =
                    lengths.iter().find(|(rank, _)| *rank == types.underlying(ty).unsigned_version())?.1;
                (
                    length,
                    if b"oxX".contains(&old) {
                        old.into()
                    } else if types.is_signed(ty) {
                        'd'
                    } else {
                        'u'
                    },
                )
            }
            _ => return None,
        };
        let source = self.context.sources.text_around(position)?.1.strip_prefix(b"\"")?;
        let literal = source.split(|byte| b"\"\n".contains(byte)).next()?;
        let earlier = text[..directive.range.start].iter().filter(|&&byte| byte == b'%').count();
        let (start, _) = literal.iter().enumerate().filter(|(_, byte)| **byte == b'%').nth(earlier)?;
        let replaced = directive.length.len() + 1;
        let span = Span {
            start: Position(position.0 + (1 + start + directive.range.len() - replaced) as u32),
            length: replaced as u32,
        };
        literal[start..]
            .starts_with(&text[directive.range.clone()])
            .then(|| (span, format!("{length}{conversion}")))
    }
}
