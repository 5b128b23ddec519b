//! The lexer and preprocessor of EmbCC: C89 to C23 with the GNU extensions.
//!
//! A [`Preprocessor`] is pulled for one [`Token`] at a time; nothing is turned back into text unless `-E` asks
//! for it. Keywords are the parser's business. The decoders of literals live here because `#if` needs them too.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod builtin;
mod conditional;
mod conformance;
mod define;
mod diagnostic_pragma;
mod directive;
mod embed;
mod expand;
mod expression;
mod headers;
mod include;
mod lexer;
mod macros;
mod number;
mod options;
mod pragma;
mod predefined;
mod quoted;
mod scan;
mod shared;
mod substitute;
mod text;
mod token;
mod warnings;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, Host, LineCache, Name, Reported, SourceText, Span};

use expand::Expander;
use headers::Headers;
use include::OpenFile;
use lexer::Lexer;
use macros::Macros;
pub use number::{BitPreciseLiteral, FloatLiteral, IntegerLiteral, Number, decode_number};
pub use options::{EMBEDDED_FOLDER, EmbeddedHeaders, FeatureQuery, MacroOption, Options, Standard};
pub use quoted::{CharacterLiteral, Encoding, decode_character, decode_string};
pub use shared::SharedHeaders;
pub use text::TextForm;
pub use token::{Token, TokenKind, bare_name};

/// A source with a few standard headers has about so many names, and its table need not grow on the way there.
const USUAL_NAME_COUNT: usize = 1750;

/// Turns one source file into the tokens of a translation unit.
pub struct Preprocessor<'a> {
    /// Names, sources and diagnostics, shared with the reader of the tokens.
    pub context: &'a mut Context,
    host: &'a dyn Host,
    options: Options<'a>,
    lexer: Lexer,
    syntax: scan::Syntax,
    file: OpenFile,
    /// The files that wait for `file` to end, outermost first.
    includers: Vec<(Lexer, OpenFile)>,
    /// The `-include` files that have not been started.
    forced_includes: &'a [String],
    /// How many of `includers` must stay: the end of a file above them is the end of the tokens.
    floor: usize,
    /// With `-dD`, the directives that have not been written yet.
    kept_directives: Vec<(embcc_base::Position, Vec<u8>)>,
    headers: Headers<'a>,
    macros: Macros,
    expander: Expander,
    embedding: embed::Embedding,
    known: KnownNames,
    lines: LineCache,
    counter: u32,
    stopped: bool,
}

struct KnownNames {
    defined: Name,
    va_args: Name,
    va_opt: Name,
}

/// A file that the unit has read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    /// Its path.
    pub path: String,
    /// Whether it was found as a system header.
    pub is_system: bool,
}

impl<'a> Preprocessor<'a> {
    /// Starts on the file `path`, whose content is `text`.
    pub fn new(
        host: &'a dyn Host,
        context: &'a mut Context,
        options: Options<'a>,
        path: &str,
        text: SourceText,
    ) -> Self {
        context.names.reserve(USUAL_NAME_COUNT);
        let [defined, va_args, va_opt] =
            ["defined", "__VA_ARGS__", "__VA_OPT__"].map(|name| context.names.intern(name.as_bytes()));
        let mut headers = Headers::new(&options);
        let main = headers.add(path, text, &options);
        let mut preprocessor = Self {
            context,
            host,
            options,
            lexer: Lexer::exhausted(),
            syntax: scan::Syntax::of(&options),
            file: OpenFile::new(main),
            includers: Vec::new(),
            forced_includes: options.forced_includes,
            floor: 0,
            kept_directives: Vec::new(),
            headers,
            macros: Macros::default(),
            expander: Expander::default(),
            embedding: embed::Embedding::default(),
            known: KnownNames { defined, va_args, va_opt },
            lines: LineCache::default(),
            counter: 0,
            stopped: false,
        };
        preprocessor.start();
        preprocessor
    }

    /// The settings.
    pub fn options(&self) -> &Options<'a> {
        &self.options
    }

    /// Whether a fatal error ended the unit early, so that errors about its end would only be noise.
    pub fn has_stopped(&self) -> bool {
        self.stopped
    }

    /// Whether the file that is being read was found as a system header.
    #[inline]
    pub fn is_in_system_header(&self) -> bool {
        self.headers[self.file.header].is_system
    }

    /// Whether the next token comes from a macro or its arguments.
    #[inline]
    pub fn is_expanding(&self) -> bool {
        !self.expander.pending.is_empty()
    }

    /// The files read so far, in order and once each, without the main file and embedded files.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut files = self.headers.dependencies();
        files.extend(
            self.embedding.paths.iter().map(|path| Dependency { path: path.clone(), is_system: false }),
        );
        files
    }

    /// The next token of the file, as it is written.
    #[inline]
    fn lex(&mut self) -> Token {
        self.lexer.next(self.context)
    }

    /// A token's spelling, for a message.
    fn shown(&self, token: Token) -> String {
        String::from_utf8_lossy(token.spelling(&self.context.names)).into()
    }

    fn expect(&mut self, token: Token, kind: TokenKind, place: &str) -> Result<(), Reported> {
        if token.kind == kind {
            Ok(())
        } else {
            Err(self.error(token, format!("expected '{}' {place}", kind.spelling())))
        }
    }

    #[cold]
    fn error(&mut self, span: impl Into<Span>, message: impl Into<String>) -> Reported {
        if self.stopped { Reported } else { self.context.diagnostics.error(span, message) }
    }

    /// Reports an error after which nothing is worth reading: from here on every token is the end.
    #[cold]
    fn stop(&mut self, span: impl Into<Span>, message: impl Into<String>) {
        self.error(span, message);
        self.stopped = true;
        self.lexer = Lexer::exhausted();
        self.includers.clear();
        self.expander.pending.clear();
    }
}
