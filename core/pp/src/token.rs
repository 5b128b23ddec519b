//! Tokens: twelve bytes each, with every variable spelling interned.

use alloc::vec::Vec;

use embcc_base::{Interner, Name, Position, Span};

macro_rules! token_kinds {
    (
        others { $($(#[$doc:meta])* $other:ident,)* }
        punctuators { $($punctuator:ident $spelling:literal,)* }
    ) => {
        /// What a token is. Keywords are identifiers here, and digraphs are what they stand for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum TokenKind {
            $($(#[$doc])* $other,)*
            $(#[doc = concat!("`", $spelling, "`")] $punctuator,)*
        }

        impl TokenKind {
            /// How a punctuator is written; empty for the other kinds.
            pub const fn spelling(self) -> &'static str {
                match self {
                    $(Self::$other => "",)*
                    $(Self::$punctuator => $spelling,)*
                }
            }
        }
    };
}

token_kinds! {
    others {
        /// An identifier or a keyword.
        Identifier,
        /// A preprocessing number, for [`decode_number`](crate::decode_number).
        Number,
        /// A character constant with its prefix and quotes, for [`decode_character`](crate::decode_character).
        Character,
        /// A string literal with its prefix and quotes, for [`decode_string`](crate::decode_string).
        String,
        /// A byte that starts no token, or a literal without its closing quote. Nothing has reported it.
        Other,
        /// A `#pragma` or `_Pragma` that is not the preprocessor's own. Its tokens follow, unexpanded.
        Pragma,
        /// Closes the tokens of a [`Pragma`](Self::Pragma).
        PragmaEnd,
        /// The end of the unit, repeated for ever.
        End,
    }
    punctuators {
        LeftParen "(", RightParen ")", LeftBracket "[", RightBracket "]", LeftBrace "{", RightBrace "}",
        Dot ".", Arrow "->", Ellipsis "...", Comma ",", Semicolon ";", Colon ":", Question "?",
        Plus "+", Minus "-", Star "*", Slash "/", Percent "%", PlusPlus "++", MinusMinus "--",
        Ampersand "&", Pipe "|", Caret "^", Tilde "~", Bang "!", AmpersandAmpersand "&&", PipePipe "||",
        LessLess "<<", GreaterGreater ">>", Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=",
        EqualEqual "==", BangEqual "!=", Equal "=", PlusEqual "+=", MinusEqual "-=", StarEqual "*=",
        SlashEqual "/=", PercentEqual "%=", AmpersandEqual "&=", PipeEqual "|=", CaretEqual "^=",
        LessLessEqual "<<=", GreaterGreaterEqual ">>=", Hash "#", HashHash "##",
    }
}

impl TokenKind {
    /// Whether [`Token::name`] holds the spelling.
    #[inline]
    pub(crate) fn has_spelling(self) -> bool {
        matches!(self, Self::Identifier | Self::Number | Self::Character | Self::String | Self::Other)
    }
}

/// The bits of [`Token::flags`].
pub(crate) mod flag {
    /// White space comes before the token.
    pub const SPACE_BEFORE: u8 = 1;
    /// The token is the first of its line.
    pub const LINE_START: u8 = 2;
    /// The token named a macro while that macro was being expanded, and so never expands.
    pub const PAINTED: u8 = 4;
    /// The punctuator was written as a digraph.
    pub const DIGRAPH: u8 = 8;
    /// The `End` only closes the expansion of the macro that its name numbers.
    pub const MACRO_END: u8 = 16;
    /// The `End` stands for what is left of the bytes of an `#embed`.
    pub const EMBEDDED: u8 = 32;
    /// The bits that describe the gap before a token.
    pub const SPACING: u8 = SPACE_BEFORE | LINE_START;
}

/// One token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    pub(crate) flags: u8,
    /// How many bytes of source it covers, saturated.
    pub length: u16,
    /// The spelling of an identifier, a literal or an [`Other`](TokenKind::Other); otherwise meaningless.
    pub name: Name,
    /// Where it starts. Positions inside macro expansions have no useful order or difference.
    pub position: Position,
}

impl Token {
    /// A token without a spelling of its own.
    #[inline]
    pub fn new(kind: TokenKind, position: Position) -> Self {
        Self { kind, flags: 0, length: 0, name: Name::from_u32(0), position }
    }

    /// What a diagnostic about the token underlines.
    #[inline]
    pub fn span(self) -> Span {
        Span { start: self.position, length: self.length.into() }
    }

    /// How the token is written, without line splices.
    pub fn spelling(self, names: &Interner) -> &[u8] {
        use TokenKind::*;
        match self.kind {
            kind if kind.has_spelling() => names.bytes(self.name),
            kind if !self.has(flag::DIGRAPH) => kind.spelling().as_bytes(),
            LeftBracket => b"<:",
            RightBracket => b":>",
            LeftBrace => b"<%",
            RightBrace => b"%>",
            Hash => b"%:",
            _ => b"%:%:",
        }
    }

    /// Whether it is the first of its line.
    pub fn starts_line(self) -> bool {
        self.has(flag::LINE_START)
    }

    /// Whether it is the first of a line that is not indented.
    #[inline]
    pub fn is_at_margin(self) -> bool {
        self.flags & flag::SPACING == flag::LINE_START
    }

    /// The same token, which will not be expanded when it is read again.
    pub(crate) fn painted(&self) -> Self {
        Self { flags: self.flags | flag::PAINTED, ..*self }
    }

    #[inline]
    pub(crate) fn has(self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}

/// The name of an attribute or of a parameter of `#embed`, without the underscores that guard it against macros.
pub fn bare_name(name: &[u8]) -> &[u8] {
    name.strip_prefix(b"__").and_then(|rest| rest.strip_suffix(b"__")).unwrap_or(name)
}

/// Appends `tokens` to `text`, with one space wherever there was white space between two.
pub(crate) fn spell(tokens: &[Token], names: &Interner, text: &mut Vec<u8>) {
    for (index, token) in tokens.iter().enumerate() {
        if index > 0 && token.has(flag::SPACING) {
            text.push(b' ');
        }
        text.extend_from_slice(token.spelling(names));
    }
}

impl From<Token> for Span {
    #[inline]
    fn from(token: Token) -> Self {
        token.span()
    }
}

#[test]
fn a_token_is_twelve_bytes() {
    assert_eq!(size_of::<Token>(), 12);
}
