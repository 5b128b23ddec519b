//! Headers that the units of one command read, and lex, only once.
//!
//! A header that several units include is lexed whole, by itself, and each token is recorded with the offset from
//! which the lexer found it. A unit's lexer then replays the record wherever it stands at such an offset, and reads the
//! text as usual anywhere else. Names are interned in the order of use, so sharing changes nothing but the time.

use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use embcc_base::{
    Context, HashMap, HostError, Interner, Name, Position, SourceText, Warning, WarningLevels, WarningPolicy,
    WarningSet,
};
use spin::mutex::SpinMutex;

use crate::lexer::Lexer;
use crate::scan::Syntax;
use crate::token::flag;
use crate::{Token, TokenKind};

/// Recording costs as much as lexing twice, so the first units that include a header go without.
const USES_BEFORE_RECORDING: u32 = 2;
/// How many bytes of text are kept.
const BUDGET: usize = 16 << 20;

/// What the units of one command have read. All must have the same [`Options`](crate::Options).
#[derive(Default)]
pub struct SharedHeaders(SpinMutex<Table>);

#[derive(Default)]
struct Table {
    /// `None` where there is no such file.
    files: HashMap<String, Option<File>>,
    size: usize,
}

struct File {
    text: SourceText,
    uses: u32,
    record: Option<Arc<Record>>,
}

struct Record {
    syntax: Syntax,
    /// Ascending. Positions are offsets, and names are in `spellings`.
    lexemes: Vec<Lexeme>,
    spellings: Interner,
}

#[derive(Clone, Copy)]
struct Lexeme {
    from: u32,
    token: Token,
}

impl SharedHeaders {
    /// The text at `path`, which `read` gives the first time.
    pub(crate) fn text(
        &self,
        path: &str,
        read: impl FnOnce() -> Result<Option<SourceText>, HostError>,
    ) -> Result<Option<SourceText>, HostError> {
        if let Some(known) = self.0.lock().files.get(path) {
            return Ok(known.as_ref().map(|file| file.text.clone()));
        }
        let (text, mut table) = (read()?, self.0.lock());
        let size = table.size + text.as_ref().map_or(0, |text| text.len());
        if size > BUDGET {
            return Ok(text);
        }
        table.size = size;
        // Another thread may have come first, and a record must be of the text that each unit has.
        let file =
            table.files.entry(path.into()).or_insert(text.map(|text| File { text, uses: 0, record: None }));
        Ok(file.as_ref().map(|file| file.text.clone()))
    }

    /// Counts a use of a file that [`text`](Self::text) gave, and returns its tokens if they are worth having.
    pub(crate) fn replay(&self, path: &str, syntax: Syntax) -> Option<Replay> {
        let mut table = self.0.lock();
        let file = table.files.get_mut(path)?.as_mut()?;
        file.uses += 1;
        let record = if file.uses == USES_BEFORE_RECORDING + 1 {
            let text = file.text.clone();
            drop(table);
            let record = Arc::new(Record::of(text, syntax));
            self.0.lock().files.get_mut(path)?.as_mut()?.record.insert(record).clone()
        } else {
            file.record.clone()?
        };
        // Whether a `//` is the first of its unit cannot be recorded.
        (record.syntax == syntax && !syntax.reports_line_comment).then(|| Replay {
            names: vec![None; record.spellings.count()],
            record,
            next: 0,
        })
    }
}

impl Record {
    /// Leaves out the tokens on whose way anything could be reported, so that each unit meets that itself.
    fn of(text: SourceText, syntax: Syntax) -> Self {
        let (mut context, mut lexemes) = (Context::default(), Vec::new());
        let mut enabled = WarningSet::DEFAULT;
        enabled.set(Warning::Comment, true);
        context.diagnostics.policy = WarningPolicy::new(WarningLevels { enabled, errors: WarningSet::EMPTY });
        let mut lexer = Lexer::new(text, Position::NONE, syntax);
        loop {
            let (from, reported) = (lexer.position().0, context.diagnostics.all().len());
            let token = lexer.next(&mut context);
            if token.kind == TokenKind::End && !lexer.in_directive {
                return Self { syntax, lexemes, spellings: context.names };
            }
            let is_exact = token.position.0 + u32::from(token.length) == lexer.position().0;
            if is_exact && lexer.position().0 > from && context.diagnostics.all().len() == reported {
                lexemes.push(Lexeme { from, token });
            }
            lexer.in_directive = match token.kind {
                TokenKind::Hash if token.has(flag::LINE_START) => true,
                kind => lexer.in_directive && kind != TokenKind::End,
            };
        }
    }
}

/// One unit's way through a record.
pub(crate) struct Replay {
    record: Arc<Record>,
    /// The lexeme that is likely to be wanted next.
    next: usize,
    /// The unit's name for each spelling that it has met.
    names: Vec<Option<Name>>,
}

impl Replay {
    /// The token that a lexer at `offset` would find, if it is the expected one and has no new name.
    #[inline]
    pub fn expected(&mut self, offset: usize, in_directive: bool) -> Option<Token> {
        let mut token = self.token_at(offset, in_directive)?;
        if token.kind.has_spelling() {
            token.name = self.names[token.name.as_u32() as usize]?;
        }
        self.next += 1;
        Some(token)
    }

    /// The same, wherever it is in the record.
    pub fn find(&mut self, offset: usize, in_directive: bool, names: &mut Interner) -> Option<Token> {
        let Record { lexemes, spellings, .. } = &*self.record;
        let is_ahead = |lexeme: &Lexeme| lexeme.from as usize >= offset;
        if !lexemes.get(self.next).is_some_and(is_ahead) || lexemes[..self.next].last().is_some_and(is_ahead)
        {
            self.next = lexemes.partition_point(|lexeme| !is_ahead(lexeme));
        }
        let token = self.token_at(offset, in_directive)?;
        if token.kind.has_spelling() {
            self.names[token.name.as_u32() as usize]
                .get_or_insert_with(|| names.intern(spellings.bytes(token.name)));
        }
        self.expected(offset, in_directive)
    }

    #[inline]
    fn token_at(&self, offset: usize, in_directive: bool) -> Option<Token> {
        let Lexeme { from, token } = *self.record.lexemes.get(self.next)?;
        let is_out_of_reach =
            if in_directive { token.has(flag::LINE_START) } else { token.kind == TokenKind::End };
        (from as usize == offset && !is_out_of_reach).then_some(token)
    }
}
