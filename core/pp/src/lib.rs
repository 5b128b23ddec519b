//! The lexer and preprocessor of EmbCC.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod number;
mod options;
mod quoted;
mod token;

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, Host, Position, SourceText};

pub use number::{FloatLiteral, FloatRank, IntegerLiteral, Number, decode_number};
pub use options::{EMBEDDED_FOLDER, EmbeddedHeaders, FeatureQuery, MacroOption, Options, Standard};
pub use quoted::{CharacterLiteral, Encoding, decode_character, decode_string};
pub use token::{Token, TokenKind};

/// Turns one source file into the tokens of a translation unit.
pub struct Preprocessor<'a> {
    /// Names, sources and diagnostics, shared with the reader of the tokens.
    pub context: &'a mut Context,
    options: Options<'a>,
}

/// A file that the unit has read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    /// Its path.
    pub path: String,
    /// Whether it was found as a system header.
    pub is_system: bool,
}

/// What `-E` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextForm {
    /// Tokens and line markers.
    WithLineMarkers,
    /// `-P`: tokens alone.
    Plain,
    /// `-dM`: the macros defined at the end of the unit.
    Macros,
}

impl<'a> Preprocessor<'a> {
    /// Starts on the file `path`, whose content is `text`.
    pub fn new(
        _host: &'a dyn Host,
        context: &'a mut Context,
        options: Options<'a>,
        _path: &str,
        _text: SourceText,
    ) -> Self {
        Self { context, options }
    }

    /// The settings.
    pub fn options(&self) -> &Options<'a> {
        &self.options
    }

    /// The next token, with macros expanded.
    pub fn next_token(&mut self) -> Token {
        Token::new(TokenKind::End, Position::NONE)
    }

    /// Whether a fatal error ended the unit early, so that errors about its end would only be noise.
    pub fn has_stopped(&self) -> bool {
        false
    }

    /// Preprocesses the rest of the unit to text.
    pub fn text(&mut self, _form: TextForm) -> Vec<u8> {
        Vec::new()
    }

    /// The files read so far, in order and once each, without the main file and embedded files.
    pub fn dependencies(&self) -> Vec<Dependency> {
        Vec::new()
    }
}
