//! The outer grammar of a script: files, top-level commands, memory regions and assignments.
//!
//! Parsing stops at the first error, since later ones would only follow from it.

use alloc::format;
use alloc::string::String;

use embcc_base::{Context, Diagnostic, Host, Interner, Name, Reported, SourceText, Span};

use super::expression::OPERATORS;
use super::scanner::{Parsed, Scanner, Spelling};
use super::{Action, Assignment, Operation, Region, Script, Statement, Word};

/// How deep expressions and included files may nest, together.
const NESTING_LIMIT: u32 = 128;
/// An included file counts as this many levels, which allows ten of them.
const INCLUDE_LEVELS: u32 = 10;
/// How many files one link's scripts may read.
const FILE_LIMIT: usize = 1000;

const UNSUPPORTED_COMMANDS: [&str; 8] = [
    "FORCE_COMMON_ALLOCATION",
    "INHIBIT_COMMON_ALLOCATION",
    "LD_FEATURE",
    "NOCROSSREFS",
    "NOCROSSREFS_TO",
    "OUTPUT",
    "TARGET",
    "VERSION",
];

/// What all the files of a link's script share.
pub(super) struct Loader<'link> {
    pub host: &'link dyn Host,
    pub names: &'link mut Interner,
    pub context: &'link mut Context,
    pub script: Script,
    /// How many statements came before the file of `-T` being read, and whether they were a layout.
    pub file_start: (usize, bool),
}

pub(super) struct Parser<'loader, 'link, 'text> {
    pub loader: &'loader mut Loader<'link>,
    pub scanner: Scanner<'text>,
    depth: u32,
}

/// The grammar of whatever a block or a file is a list of.
pub(super) type ItemRule<'rule> = &'rule mut dyn FnMut(&mut Parser<'_, '_, '_>) -> Parsed<()>;

impl Loader<'_> {
    pub fn parse_file(&mut self, path: &str, item: ItemRule<'_>) -> Result<(), Reported> {
        self.file_start = (self.script.statements.len(), self.script.has_sections);
        let parsed = self.parse_path(path, Span::default(), 0, item);
        parsed.map_err(|error| self.context.diagnostics.report(error))
    }

    pub fn parse_text(&mut self, name: &str, text: String) -> Result<(), Reported> {
        let parsed = self
            .parse_items(name.into(), text.into_bytes().into(), 0, &mut |parser| parser.top_level_command());
        parsed.map_err(|error| self.context.diagnostics.report(error))
    }

    pub fn parse_definition(&mut self, definition: &str) -> Result<(), Reported> {
        let text = format!("{definition};").into_bytes();
        let parsed = self.parse_items("--defsym".into(), text.into(), 0, &mut |parser| {
            let action = parser.action()?.ok_or_else(|| parser.scanner.expected("NAME=VALUE"))?;
            parser.loader.script.statements.push(Statement::Action(action));
            Ok(())
        });
        parsed.map_err(|error| self.context.diagnostics.report(error))
    }

    fn parse_path(&mut self, name: &str, named_at: Span, depth: u32, item: ItemRule<'_>) -> Parsed<()> {
        if self.script.paths.len() == FILE_LIMIT {
            return Err(Diagnostic::error(named_at, format!("scripts may read at most {FILE_LIMIT} files")));
        }
        let path = self.script.find(self.host, name).unwrap_or_else(|| name.into());
        let unreadable = |why: &dyn core::fmt::Display| {
            Diagnostic::error(named_at, format!("cannot read linker script '{path}': {why}"))
        };
        let text = self.host.read_file(&path).map_err(|error| unreadable(&error))?;
        if embcc_base::saved::text_start(&text).is_none() {
            return Err(unreadable(&format_args!("it {}", embcc_base::saved::IS_UTF_16)));
        }
        self.script.paths.push(path.clone());
        self.parse_items(path, text.into(), depth, item)
    }

    fn parse_items(&mut self, path: String, text: SourceText, depth: u32, item: ItemRule<'_>) -> Parsed<()> {
        let file = self.context.sources.add(path, text.clone());
        let file =
            file.ok_or_else(|| Diagnostic::error(Span::default(), "the linker scripts exceed 2 GiB"))?;
        let scanner = Scanner::new(&text, self.context.sources.start(file));
        let mut parser = Parser { loader: self, scanner, depth };
        while !parser.scanner.rest().is_empty() {
            parser.item_or_include(item)?;
        }
        Ok(())
    }
}

impl Parser<'_, '_, '_> {
    pub fn nested(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.depth >= NESTING_LIMIT {
            let message = format!("the expression nests deeper than the limit of {NESTING_LIMIT} levels");
            return Err(Diagnostic::error(self.scanner.position(), message));
        }
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    /// Items between braces.
    pub fn block(&mut self, item: ItemRule<'_>) -> Parsed<()> {
        self.scanner.expect("{")?;
        while !self.scanner.eat("}") {
            if self.scanner.rest().is_empty() {
                return Err(self.scanner.expected("'}'"));
            }
            self.item_or_include(item)?;
        }
        Ok(())
    }

    fn item_or_include(&mut self, item: ItemRule<'_>) -> Parsed<()> {
        if self.scanner.eat(";") || self.scanner.eat(",") {
            return Ok(());
        }
        if !self.scanner.eat_keyword("INCLUDE") {
            return item(self);
        }
        let start = self.scanner.position();
        let path = String::from_utf8_lossy(self.scanner.word(Spelling::Path, "a file")?);
        let (span, depth) = (self.scanner.span_from(start), self.depth + INCLUDE_LEVELS);
        if depth > 10 * INCLUDE_LEVELS {
            return Err(Diagnostic::error(span, "INCLUDE nests deeper than the limit of 10 files"));
        }
        self.loader.parse_path(&path, span, depth, item)
    }

    pub fn name(&mut self, description: &str) -> Parsed<Word> {
        let start = self.scanner.position();
        let text = self.scanner.word(Spelling::Section, description)?.to_vec();
        Ok(Word { text, span: self.scanner.span_from(start) })
    }

    pub fn symbol(&mut self) -> Parsed<Name> {
        Ok(self.loader.names.intern(self.scanner.word(Spelling::Symbol, "a symbol")?))
    }

    pub fn top_level_command(&mut self) -> Parsed<()> {
        if self.scanner.eat_keyword("SECTIONS") {
            self.loader.script.has_sections = true;
            self.block(&mut |parser| if parser.statement()? { Ok(()) } else { parser.output_section() })
        } else if self.scanner.eat_keyword("MEMORY") {
            self.block(&mut |parser| parser.region())
        } else if self.scanner.eat_keyword("PHDRS") {
            self.block(&mut |parser| parser.program_header())
        } else if self.scanner.eat_keyword("INSERT") {
            self.insert()
        } else if ["INPUT", "GROUP", "STARTUP"].iter().any(|command| self.scanner.eat_call(command)) {
            self.input_files()
        } else if self.scanner.eat_call("SEARCH_DIR") {
            let folder = String::from_utf8_lossy(self.scanner.word(Spelling::Path, "a folder")?);
            self.loader.script.search_folders.push(folder.into_owned());
            self.scanner.expect(")")
        } else if self.scanner.eat_call("EXTERN") {
            while !self.scanner.eat(")") {
                let symbol = self.symbol()?;
                self.loader.script.externs.push(symbol);
                self.scanner.eat(",");
            }
            Ok(())
        } else if self.scanner.eat_call("REGION_ALIAS") {
            let alias = self.name("a name")?;
            self.scanner.expect(",")?;
            let region = self.name("a region")?;
            self.loader.script.region_aliases.push((alias, region));
            self.scanner.expect(")")
        } else if self.scanner.eat_call("OUTPUT_ARCH") {
            self.scanner.word(Spelling::Path, "a machine")?;
            self.scanner.expect(")")
        } else if self.scanner.eat_call("OUTPUT_FORMAT") {
            self.output_formats()
        } else if self.statement()? {
            Ok(())
        } else if UNSUPPORTED_COMMANDS.map(str::as_bytes).contains(&self.scanner.peek_word(Spelling::Symbol))
        {
            Err(self.scanner.unsupported())
        } else {
            Err(self.scanner.expected("a command or an assignment"))
        }
    }

    /// The target decides the kind of ELF, so these need only be ELF.
    fn output_formats(&mut self) -> Parsed<()> {
        loop {
            let Word { text, span } = self.name("a format")?;
            if !text.starts_with(b"elf") {
                let message = format!("the output format '{}' is not supported", text.escape_ascii());
                return Err(Diagnostic::error(span, message));
            }
            if !self.scanner.eat(",") {
                return self.scanner.expect(")");
            }
        }
    }

    /// `ENTRY` or an action, if one comes next.
    fn statement(&mut self) -> Parsed<bool> {
        if self.scanner.eat_call("ENTRY") {
            self.loader.script.entry = Some(self.symbol()?);
            return self.scanner.expect(")").map(|()| true);
        }
        let Some(action) = self.action()? else { return Ok(false) };
        self.loader.script.statements.push(Statement::Action(action));
        Ok(true)
    }

    fn region(&mut self) -> Parsed<()> {
        let name = self.name("a region")?;
        if self.loader.script.region_named(&name.text).is_some() {
            let message = format!("the region '{}' is defined twice", name.text.escape_ascii());
            return Err(Diagnostic::error(name.span, message));
        }
        let mut attributes = alloc::vec::Vec::new();
        if self.scanner.eat("(") {
            while !self.scanner.eat(")") {
                match self.scanner.rest().first().map(u8::to_ascii_lowercase) {
                    Some(letter) if b"rwxail!".contains(&letter) => attributes.push(letter),
                    _ => return Err(self.scanner.expected("one of the attributes r, w, x, a, i, l and !")),
                }
                self.scanner.take(1);
            }
        }
        self.scanner.expect(":")?;
        let mut property = |spellings: [&str; 3]| {
            self.scanner.eat(",");
            if !spellings.iter().any(|spelling| self.scanner.eat_keyword(spelling)) {
                return Err(self.scanner.expected(spellings[0]));
            }
            self.scanner.expect("=")?;
            self.expression()
        };
        let (origin, length) = (property(["ORIGIN", "org", "o"])?, property(["LENGTH", "len", "l"])?);
        self.loader.script.regions.push(Region { name, attributes, origin, length });
        Ok(())
    }

    /// An assignment or an assertion, if one comes next.
    pub fn action(&mut self) -> Parsed<Option<Action>> {
        let (is_provided, is_hidden) = match self.scanner.peek_call() {
            b"ASSERT" => return self.lone_call().map(|call| Some(Action::Assert(call))),
            b"PROVIDE" => (true, false),
            b"PROVIDE_HIDDEN" => (true, true),
            b"HIDDEN" => (false, true),
            _ => {
                let action = self.assignment(false, false)?;
                if action.is_some() && !self.scanner.eat(",") {
                    self.scanner.expect(";")?;
                }
                return Ok(action);
            }
        };
        self.scanner.enter_call();
        let action = self.assignment(is_provided, is_hidden)?;
        let action = action.ok_or_else(|| self.scanner.expected("an assignment"))?;
        self.scanner.expect(")").map(|()| Some(action))
    }

    fn assignment(&mut self, is_provided: bool, is_hidden: bool) -> Parsed<Option<Action>> {
        let mut ahead = self.scanner;
        if ahead.peek_word(Spelling::Symbol).is_empty() && !ahead.rest().starts_with(b"\"") {
            return Ok(None);
        }
        let name = ahead.word(Spelling::Symbol, "a symbol")?;
        let span = ahead.span_from(self.scanner.position());
        let operator = match ahead.rest() {
            [b'=', ..] => None,
            [b'+' | b'-' | b'*' | b'/' | b'&' | b'|' | b'^', b'=', ..]
            | [b'<', b'<', b'=', ..]
            | [b'>', b'>', b'=', ..] => {
                OPERATORS.iter().find(|(spelling, ..)| ahead.eat(spelling)).map(|(_, operator, _)| *operator)
            }
            _ => return Ok(None),
        };
        ahead.expect("=")?;
        self.scanner = ahead;
        let symbol = (name != b".").then(|| self.loader.names.intern(name));
        let mut value = self.expression()?;
        if let Some(operator) = operator {
            value
                .operations
                .insert(0, symbol.map_or(Operation::Location, |name| Operation::Symbol(name, span)));
            value.operations.push(Operation::Binary(operator));
        }
        Ok(Some(match symbol {
            Some(symbol) => Action::Assign(Assignment { symbol, value, is_provided, is_hidden }),
            None => Action::MoveLocation(value),
        }))
    }
}
