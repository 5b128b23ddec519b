//! The grammar of an output section and of the descriptions of input sections inside it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use embcc_obj::SectionFlags;

use super::parser::Parser;
use super::scanner::{Parsed, Spelling};
use super::{
    Command, Expression, FilePattern, Fill, OutputDescription, OutputKind, Pattern, Rule, SectionPattern,
    SortKey, Statement,
};

impl Parser<'_, '_, '_> {
    pub(super) fn output_section(&mut self) -> Parsed<()> {
        if self.scanner.eat_keyword("OVERLAY") {
            return self.overlay();
        }
        let mut output = OutputDescription::named(self.name("an output section or an assignment")?);
        output.kind = self.output_kind();
        if output.kind.is_none() && !self.scanner.rest().starts_with(b":") {
            output.address = Some(self.expression()?);
            output.kind = self.output_kind();
        }
        self.scanner.expect(":")?;
        output.load_address = self.attribute("AT")?;
        output.align = self.attribute("ALIGN")?;
        output.aligns_load_address = self.scanner.eat_keyword("ALIGN_WITH_INPUT");
        output.input_align = self.attribute("SUBALIGN")?;
        self.refuse(&["SPECIAL"])?;
        let mut write_if = |keyword| {
            if self.scanner.eat_keyword(keyword) { SectionFlags::WRITE } else { SectionFlags::empty() }
        };
        let (without, with) = (write_if("ONLY_IF_RO"), write_if("ONLY_IF_RW"));

        let discards = output.name.text == b"/DISCARD/";
        self.block(&mut |parser| parser.command(discards, &mut output.commands))?;
        for command in &output.commands {
            if let Command::Inputs(rule) = *command {
                let flags = &mut self.loader.script.rules[rule].flags;
                *flags = (flags.0 | with, flags.1 | without);
            }
        }
        self.placement(&mut output)?;
        if !discards {
            self.loader.script.statements.push(Statement::Output(Box::new(output)));
        }
        Ok(())
    }

    /// What may follow the closing brace.
    pub(super) fn placement(&mut self, output: &mut OutputDescription) -> Parsed<()> {
        if self.scanner.eat(">") {
            output.region = Some(self.name("a region")?);
        }
        if self.scanner.eat_keyword("AT") {
            self.scanner.expect(">")?;
            output.load_region = Some(self.name("a region")?);
        }
        while self.scanner.eat(":") {
            output.segments.push(self.name("a segment")?);
        }
        if self.scanner.eat("=") {
            output.fill = Some(self.fill()?);
        }
        Ok(())
    }

    pub(super) fn refuse(&self, keywords: &[&str]) -> Parsed<()> {
        let word = self.scanner.peek_word(Spelling::Symbol);
        if keywords.iter().any(|keyword| keyword.as_bytes() == word) {
            Err(self.scanner.unsupported())
        } else {
            Ok(())
        }
    }

    pub(super) fn attribute(&mut self, keyword: &str) -> Parsed<Option<Expression>> {
        if self.scanner.eat_call(keyword) { self.last_argument().map(Some) } else { Ok(None) }
    }

    /// A kind in parentheses, which only its keyword tells from an address.
    fn output_kind(&mut self) -> Option<OutputKind> {
        let mut ahead = self.scanner;
        ahead.eat("(").then_some(())?;
        let kind = match ahead.take(ahead.peek_word(Spelling::Symbol).len()) {
            b"NOLOAD" => OutputKind::NotLoaded,
            b"READONLY" => OutputKind::ReadOnly,
            b"COPY" | b"INFO" | b"DSECT" => OutputKind::NotAllocated,
            _ => return None,
        };
        ahead.eat(")").then(|| self.scanner = ahead).map(|()| kind)
    }

    /// A lone hexadecimal number is as wide as it is written; anything else takes four bytes.
    fn fill(&mut self) -> Parsed<Fill> {
        let first_word = self.scanner.peek_word(Spelling::Symbol);
        let value = self.expression()?;
        let size = match first_word {
            [b'0', b'x' | b'X', digits @ ..] if value.operations.len() == 1 => {
                digits.len().div_ceil(2).min(8)
            }
            _ => 4,
        };
        Ok(Fill { value, size: size as u8 })
    }

    pub(super) fn command(&mut self, discards: bool, commands: &mut Vec<Command>) -> Parsed<()> {
        if let Some(action) = self.action()? {
            commands.push(Command::Action(action));
            return Ok(());
        }
        for (keyword, size) in [("BYTE", 1), ("SHORT", 2), ("LONG", 4), ("QUAD", 8), ("SQUAD", 8)] {
            if let Some(value) = self.attribute(keyword)? {
                commands.push(Command::Data(size, value));
                return Ok(());
            }
        }
        self.refuse(&["ASCIZ", "CREATE_OBJECT_SYMBOLS", "LINKER_VERSION", "REVERSE"])?;
        if self.scanner.eat_call("FILL") {
            commands.push(Command::Fill(self.fill()?));
            self.scanner.expect(")")
        } else if self.scanner.eat_call("KEEP") {
            self.input_sections(true, discards, commands)?;
            self.scanner.expect(")")
        } else {
            self.input_sections(false, discards, commands)
        }
    }

    /// A description becomes one rule for each run of patterns that are sorted alike.
    fn input_sections(&mut self, keeps: bool, discards: bool, commands: &mut Vec<Command>) -> Parsed<()> {
        let flags = self.section_flags()?;
        let (file, file_order, excluded_everywhere) =
            self.sorted_pattern("a description of input sections")?;
        // Only formats without named sections need this command.
        if file == b"CONSTRUCTORS" {
            return Ok(());
        }
        let file_order: &[SortKey] = if file_order.is_empty() { &[] } else { &[SortKey::FileName] };
        let mut runs: Vec<(Vec<SortKey>, Vec<SectionPattern>)> = Vec::new();
        let mut add = |name: &[u8], order: Vec<SortKey>, mut excluded_files: Vec<FilePattern>| {
            excluded_files.extend_from_slice(&excluded_everywhere);
            let pattern = SectionPattern { name: Pattern::new(name), excluded_files };
            match runs.last_mut() {
                Some((last_order, patterns)) if *last_order == order => patterns.push(pattern),
                _ => runs.push((order, alloc::vec![pattern])),
            }
        };
        if self.scanner.eat("(") {
            while !self.scanner.eat(")") {
                let (name, order, excluded_files) = self.sorted_pattern("a section pattern or ')'")?;
                add(&name, order, excluded_files);
                self.scanner.eat(",");
            }
        } else {
            add(b"*", Vec::new(), Vec::new());
        }
        for (order, sections) in runs {
            let (file, order) = (FilePattern::new(&file), [file_order, &order].concat());
            let rule = Rule { file, sections, flags, order, keeps, discards };
            commands.push(Command::Inputs(self.loader.script.rules.push(rule)));
        }
        Ok(())
    }

    /// A pattern, the `SORT` keywords around it, and the `EXCLUDE_FILE` before it.
    fn sorted_pattern(&mut self, description: &str) -> Parsed<(Vec<u8>, Vec<SortKey>, Vec<FilePattern>)> {
        let (mut order, mut excluded, mut open) = (Vec::new(), Vec::new(), 0);
        loop {
            let key = match self.scanner.peek_call() {
                b"SORT" | b"SORT_BY_NAME" => Some(SortKey::Name),
                b"SORT_BY_ALIGNMENT" => Some(SortKey::Alignment),
                b"SORT_BY_INIT_PRIORITY" => Some(SortKey::InitPriority),
                b"SORT_NONE" => None,
                b"REVERSE" => return Err(self.scanner.unsupported()),
                b"EXCLUDE_FILE" => {
                    self.scanner.enter_call();
                    while !self.scanner.eat(")") {
                        excluded.push(FilePattern::new(self.scanner.word(Spelling::Path, "a file pattern")?));
                    }
                    continue;
                }
                _ => break,
            };
            self.scanner.enter_call();
            order.extend(key);
            open += 1;
        }
        let pattern = self.scanner.word(Spelling::Path, description)?.to_vec();
        (0..open).try_for_each(|_| self.scanner.expect(")"))?;
        Ok((pattern, order, excluded))
    }

    fn section_flags(&mut self) -> Parsed<(SectionFlags, SectionFlags)> {
        let (mut with, mut without) = (SectionFlags::empty(), SectionFlags::empty());
        if !self.scanner.eat_call("INPUT_SECTION_FLAGS") {
            return Ok((with, without));
        }
        loop {
            let set = if self.scanner.eat("!") { &mut without } else { &mut with };
            let word = self.scanner.peek_word(Spelling::Symbol);
            *set |= match word {
                b"SHF_WRITE" => SectionFlags::WRITE,
                b"SHF_ALLOC" => SectionFlags::ALLOCATE,
                b"SHF_EXECINSTR" => SectionFlags::EXECUTE,
                b"SHF_MERGE" => SectionFlags::MERGE,
                b"SHF_STRINGS" => SectionFlags::STRINGS,
                b"SHF_TLS" => SectionFlags::THREAD_LOCAL,
                [] => return Err(self.scanner.expected("a section flag")),
                _ => return Err(self.scanner.unsupported()),
            };
            self.scanner.take(word.len());
            if !self.scanner.eat("&") {
                return self.scanner.expect(")").map(|()| (with, without));
            }
        }
    }
}
