//! The commands that arrange other things: `PHDRS`, `OVERLAY`, `INSERT`, and those that name input files.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Span};
use embcc_obj::constants::{PF_W, PF_X};

use super::parser::Parser;
use super::scanner::{Parsed, Scanner, Spelling};
use super::{
    Action, Assignment, Binary, Expression, Operation, OutputDescription, Script, SectionProperty, Statement,
    Word, parse_number,
};

/// An entry of `PHDRS`.
pub struct ProgramHeader {
    pub name: Word,
    /// Whether it is `PT_LOAD`. The others are only names: what a static program needs of them is always written.
    pub is_loaded: bool,
    pub maps_headers: bool,
    /// `FLAGS`: whether it is writable, and whether executable.
    pub rights: Option<(bool, bool)>,
}

/// Statements that wait for the layout that they go into.
pub(super) struct Insertion {
    statements: Vec<Statement>,
    is_after: bool,
    section: Word,
}

fn property(property: SectionProperty, section: &Word) -> Operation {
    Operation::Section(property, section.clone())
}

fn load_end(section: &Word) -> Expression {
    let operations = [
        property(SectionProperty::LoadAddress, section),
        property(SectionProperty::Size, section),
        Operation::Binary(Binary::Add),
    ];
    Expression { operations: operations.into(), span: section.span }
}

impl Parser<'_, '_, '_> {
    pub(super) fn program_header(&mut self) -> Parsed<()> {
        let name = self.name("the name of a segment")?;
        let kind = self.scanner.word(Spelling::Symbol, "the type of a segment")?;
        let is_loaded = kind == b"PT_LOAD" || parse_number(kind) == Some(1);
        let mut header = ProgramHeader { name, is_loaded, maps_headers: false, rights: None };
        while !self.scanner.eat(";") {
            if self.scanner.eat_keyword("FILEHDR") || self.scanner.eat_keyword("PHDRS") {
                header.maps_headers = is_loaded;
            } else if self.scanner.eat_call("FLAGS") {
                let flags = self.constant_flags()?;
                header.rights = Some((flags & u64::from(PF_W) != 0, flags & u64::from(PF_X) != 0));
            } else if self.scanner.peek_call() == b"AT" {
                return Err(Diagnostic::error(
                    self.scanner.position(),
                    "AT is not supported in PHDRS; give it to the sections",
                ));
            } else {
                return Err(self.scanner.expected("';'"));
            }
        }
        self.loader.script.program_headers.push(header);
        Ok(())
    }

    /// Scripts write flags as a number, or as bits that are shifted and joined.
    fn constant_flags(&mut self) -> Parsed<u64> {
        let Expression { operations, span } = self.last_argument()?;
        let mut stack = Vec::new();
        for operation in operations {
            let combine = match operation {
                Operation::Number(number) => {
                    stack.push(number);
                    continue;
                }
                Operation::Binary(Binary::Or) => |left, right| left | right,
                Operation::Binary(Binary::Add) => u64::wrapping_add,
                Operation::Binary(Binary::ShiftLeft) => |left: u64, right| left.wrapping_shl(right as u32),
                _ => return Err(Diagnostic::error(span, "FLAGS takes only numbers, '|', '+' and '<<'")),
            };
            let (right, left) = (stack.pop(), stack.pop());
            stack.extend(left.zip(right).map(|(left, right)| combine(left, right)));
        }
        Ok(stack.pop().unwrap_or(0))
    }

    /// Becomes output sections that all start where the first does, and are stored one after another.
    pub(super) fn overlay(&mut self) -> Parsed<()> {
        let mut address = if self.scanner.sees(":") { None } else { Some(self.expression()?) };
        self.scanner.expect(":")?;
        self.refuse(&["NOCROSSREFS"])?;
        let mut load_address = self.attribute("AT")?;
        let mut members: Vec<OutputDescription> = Vec::new();
        self.block(&mut |parser| {
            let mut member = OutputDescription::named(parser.name("an output section")?);
            parser.block(&mut |parser| parser.command(false, &mut member.commands))?;
            parser.placement(&mut member)?;
            members.push(member);
            Ok(())
        })?;
        let first = members.first().map(|member| member.name.clone());
        let first = first.ok_or_else(|| self.scanner.expected("a section in the overlay"))?;
        let mut shared = OutputDescription::named(first.clone());
        self.placement(&mut shared)?;

        let of = |kind, section: &Word| Expression {
            operations: [property(kind, section)].into(),
            span: section.span,
        };
        let mut end = of(SectionProperty::Address, &first);
        end.operations.push(Operation::Number(0));
        let overlay = Some(self.loader.script.statements.len());
        for member in members {
            let name = member.name.clone();
            self.loader.script.statements.push(Statement::Output(
                OutputDescription {
                    address: address.replace(of(SectionProperty::Address, &first)),
                    load_address: load_address.replace(load_end(&name)),
                    region: shared.region.clone(),
                    load_region: shared.load_region.clone(),
                    segments: if member.segments.is_empty() {
                        shared.segments.clone()
                    } else {
                        member.segments.clone()
                    },
                    fill: member.fill.or(shared.fill.clone()),
                    overlay,
                    ..member
                }
                .into(),
            ));
            let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
            let plain: Vec<u8> = name.text.iter().copied().filter(is_plain).collect();
            for (prefix, value) in [
                ("__load_start_", of(SectionProperty::LoadAddress, &name)),
                ("__load_stop_", load_end(&name)),
            ] {
                let symbol = self.loader.names.intern(&[prefix.as_bytes(), &plain].concat());
                let assignment = Assignment { symbol, value, is_provided: true, is_hidden: false };
                self.loader.script.statements.push(Statement::Action(Action::Assign(assignment)));
            }
            end.operations
                .extend([property(SectionProperty::Size, &name), Operation::Binary(Binary::Maximum)]);
        }
        end.operations.push(Operation::Binary(Binary::Add));
        self.loader.script.statements.push(Statement::Action(Action::MoveLocation(end)));
        Ok(())
    }

    /// Sets aside what this file has said since its start or its last `INSERT`.
    pub(super) fn insert(&mut self) -> Parsed<()> {
        let is_after = self.scanner.eat_keyword("AFTER");
        if !is_after && !self.scanner.eat_keyword("BEFORE") {
            return Err(self.scanner.expected("AFTER or BEFORE"));
        }
        let section = self.name("an output section")?;
        let (script, (first, had_sections)) = (&mut self.loader.script, self.loader.file_start);
        let statements = script.statements.split_off(first);
        script.has_sections = had_sections;
        script.insertions.push(Insertion { statements, is_after, section });
        Ok(())
    }

    /// The rest of `INPUT(`, `GROUP(` or `STARTUP(`. The order of archives never matters, so they are alike.
    pub(super) fn input_files(&mut self) -> Parsed<()> {
        for (word, span, _) in file_list(&mut self.scanner)? {
            let name = word.strip_prefix("-l").map_or_else(|| word.clone(), |name| format!("lib{name}.a"));
            self.loader.script.inputs.push((name, span));
        }
        Ok(())
    }
}

/// The words up to a closing parenthesis, each with whether it is within `AS_NEEDED`.
fn file_list(scanner: &mut Scanner<'_>) -> Parsed<Vec<(String, Span, bool)>> {
    let (mut files, mut open) = (Vec::new(), 1_usize);
    while open > 0 {
        if scanner.eat(")") {
            open -= 1;
        } else if scanner.eat_call("AS_NEEDED") {
            open += 1;
        } else if !scanner.eat(",") {
            let start = scanner.position();
            let word = String::from_utf8_lossy(scanner.word(Spelling::Path, "a file")?);
            files.push((word.into(), scanner.span_from(start), open > 1));
        }
    }
    Ok(files)
}

/// If `text` is a script that stands in for a library, as `libc.so` does: its files and `-l` options, each with
/// whether it is linked only if needed.
pub fn files_named_by(text: &[u8]) -> Option<Vec<(String, bool)>> {
    let (mut scanner, mut files) = (Scanner::new(text, embcc_base::Position::NONE), Vec::new());
    while !scanner.rest().is_empty() {
        let is_list = scanner.eat_call("INPUT") || scanner.eat_call("GROUP");
        let words = (is_list || scanner.eat_call("OUTPUT_FORMAT")).then(|| file_list(&mut scanner))?.ok()?;
        files.extend(words.into_iter().filter(|_| is_list).map(|(word, _, is_optional)| (word, is_optional)));
        scanner.eat(";");
    }
    Some(files).filter(|files| !files.is_empty())
}

impl Script {
    /// As in GNU ld, the symbols that follow a section stay with it, until the location moves.
    pub(super) fn apply_insertions(&mut self) -> Result<(), (Span, String)> {
        let is_output = |statement: &Statement| matches!(statement, Statement::Output(_));
        for Insertion { statements, is_after, section } in core::mem::take(&mut self.insertions) {
            let is_named = |statement: &Statement| matches!(statement, Statement::Output(output) if output.name.text == section.text);
            let missing =
                || (section.span, format!("there is no output section '{}'", crate::text(&section.text)));
            let named = self.statements.iter().position(is_named).ok_or_else(missing)?;
            let previous =
                if is_after { Some(named) } else { self.statements[..named].iter().rposition(is_output) };
            let place = previous.map_or(named, |previous| {
                let stays = |statement: &&Statement| {
                    matches!(statement, Statement::Action(Action::Assign(_) | Action::Assert(_)))
                };
                previous + 1 + self.statements[previous + 1..].iter().take_while(stays).count()
            });
            self.statements.splice(place..place, statements);
        }
        Ok(())
    }
}
