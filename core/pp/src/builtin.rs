//! Macros whose replacement is computed at each use, and operators that look like macros.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::include::HeaderName;
use crate::quoted::quote;
use crate::{FeatureQuery, Preprocessor, Token, TokenKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Builtin {
    Line,
    File,
    FileName,
    BaseFile,
    IncludeLevel,
    Counter,
    Date,
    Time,
    Timestamp,
    Pragma,
    HasInclude,
    HasIncludeNext,
    Has(FeatureQuery),
    HasEmbed,
}

impl Builtin {
    pub fn named(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"__LINE__" => Self::Line,
            b"__FILE__" => Self::File,
            b"__FILE_NAME__" => Self::FileName,
            b"__BASE_FILE__" => Self::BaseFile,
            b"__INCLUDE_LEVEL__" => Self::IncludeLevel,
            b"__COUNTER__" => Self::Counter,
            b"__DATE__" => Self::Date,
            b"__TIME__" => Self::Time,
            b"__TIMESTAMP__" => Self::Timestamp,
            b"_Pragma" => Self::Pragma,
            b"__has_include" => Self::HasInclude,
            b"__has_include_next" => Self::HasIncludeNext,
            b"__has_embed" => Self::HasEmbed,
            b"__has_c_attribute" => Self::Has(FeatureQuery::StandardAttribute),
            b"__has_builtin" => Self::Has(FeatureQuery::Builtin),
            b"__has_attribute" => Self::Has(FeatureQuery::Attribute),
            b"__has_feature" | b"__has_extension" => Self::Has(FeatureQuery::Feature),
            _ => return None,
        })
    }
}

impl Preprocessor<'_> {
    /// Replaces the builtin `name`; `false` if the name stays as it is.
    pub(crate) fn expand_builtin(&mut self, builtin: Builtin, name: Token) -> bool {
        let number = |value: u32| (TokenKind::Number, value.to_string().into_bytes());
        let string = |content: &str| {
            let mut text = Vec::new();
            quote(content, &mut text);
            (TokenKind::String, text)
        };
        let prefix_map = self.options.prefix_map;
        let (kind, text) = match builtin {
            Builtin::Line => number(self.presumed_line(name.position).1),
            Builtin::File => string(&prefix_map.apply(self.presumed_line(name.position).0)),
            Builtin::FileName => string(self.presumed_line(name.position).0.rsplit('/').next().unwrap_or("")),
            Builtin::BaseFile => string(&prefix_map.apply(self.headers.main_path())),
            Builtin::IncludeLevel => number(self.includers.len() as u32),
            Builtin::Counter => {
                self.counter += 1;
                number(self.counter - 1)
            }
            Builtin::Date | Builtin::Time | Builtin::Timestamp => {
                string(&format_time(builtin, *self.options.epoch.get_or_insert_with(|| self.host.now())))
            }
            // It takes effect where it ends up, not while it is part of an argument.
            Builtin::Pragma if !self.is_reading_file() => return false,
            Builtin::Pragma => {
                self.pragma_operator(name);
                return true;
            }
            Builtin::HasInclude | Builtin::HasIncludeNext | Builtin::HasEmbed if !self.lexer.in_directive => {
                self.operands(name, |_| false);
                self.error(name, format!("'{}' can only be used in a directive", self.shown(name)));
                number(0)
            }
            Builtin::HasInclude => number(self.has_include(name, false).into()),
            Builtin::HasIncludeNext => number(self.has_include(name, true).into()),
            Builtin::HasEmbed => number(self.has_embed(name)),
            Builtin::Has(query) => match self.has_feature(name, query) {
                Some(FeatureQuery::StandardAttribute) => (TokenKind::Number, b"202311L".into()),
                answered => number(answered.is_some().into()),
            },
        };
        let spelling = self.context.names.intern(&text);
        if !self.stopped {
            self.expander.pending.push(Token { kind, flags: 0, name: spelling, ..name });
        }
        true
    }

    fn has_include(&mut self, name: Token, is_next: bool) -> bool {
        let is_computed =
            |tokens: &[Token]| tokens.first().is_some_and(|first| first.kind == TokenKind::Identifier);
        let operands = self.operands(name, is_computed).unwrap_or_default();
        match HeaderName::from_tokens(&operands, &self.context.names) {
            Some(header) => self.find_header(&header, is_next, name.span()).is_some(),
            None => self.malformed_operator(name, "a header name"),
        }
    }

    /// The question that the operand really asks, if the answer is yes.
    fn has_feature(&mut self, name: Token, query: FeatureQuery) -> Option<FeatureQuery> {
        use TokenKind::{Colon, Identifier};
        let is_attribute = matches!(query, FeatureQuery::Attribute | FeatureQuery::StandardAttribute);
        let operands = self.operands(name, |_| is_attribute).unwrap_or_default();
        let spelling = |token: &Token| token.spelling(&self.context.names);
        let (query, feature) = match &operands[..] {
            [feature @ Token { kind: Identifier, .. }] => (query, feature),
            [
                scope,
                Token { kind: Colon, .. },
                Token { kind: Colon, .. },
                feature @ Token { kind: Identifier, .. },
            ] if is_attribute => matches!(spelling(scope), b"gnu" | b"__gnu__")
                .then_some((FeatureQuery::Attribute, feature))?,
            _ => return self.malformed_operator(name, "an identifier").then_some(query),
        };
        (self.options.has_feature)(&self.options, query, spelling(feature)).then_some(query)
    }

    pub(crate) fn malformed_operator(&mut self, name: Token, operand: &str) -> bool {
        let message = format!("'{}' takes {operand} in parentheses", self.context.names.text(name.name));
        self.error(name, message);
        false
    }
}

/// The value of `__DATE__`, `__TIME__` or `__TIMESTAMP__`, in UTC.
fn format_time(builtin: Builtin, epoch: i64) -> String {
    const LAST_SECOND_OF_9999: i64 = 253_402_300_799;
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let epoch = epoch.clamp(0, LAST_SECOND_OF_9999);
    let (mut days, seconds) = (epoch / 86_400, epoch % 86_400);
    let weekday = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"][(days % 7) as usize];
    let (mut year, mut month) = (1970, 0);
    loop {
        let leap_day = i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        let length = [31, 28 + leap_day, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if days < length {
            break;
        }
        days -= length;
        (year, month) = if month == 11 { (year + 1, 0) } else { (year, month + 1) };
    }
    let day = format!("{} {:2}", MONTHS[month], days + 1);
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    match builtin {
        Builtin::Date => format!("{day} {year}"),
        Builtin::Time => time,
        _ => format!("{weekday} {day} {time} {year}"),
    }
}
