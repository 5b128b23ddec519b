//! The expressions of a script, parsed by precedence climbing into postfix order, which is evaluated and
//! dropped without recursion.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Name, Span};

use super::Word;
use super::parser::Parser;
use super::scanner::{Parsed, Spelling};

#[derive(Clone)]
pub struct Expression {
    /// Each takes its operands from a stack and leaves one value.
    pub operations: Vec<Operation>,
    pub span: Span,
}

#[derive(Clone)]
pub enum Operation {
    Number(u64),
    /// `.`.
    Location,
    Symbol(Name, Span),
    Defined(Name),
    Section(SectionProperty, Word),
    Region(RegionProperty, Word),
    /// Only the linker itself writes this.
    Template(TemplateProperty),
    HeadersSize,
    PageSize,
    /// `SEGMENT_START`, whose operand is the default.
    SegmentStart(Word),
    Unary(Unary),
    Binary(Binary),
    /// `?:`. An error in the operand that is not chosen does not count.
    Choose,
    Assert(String, Span),
}

#[derive(Clone, Copy)]
pub enum SectionProperty {
    Address,
    LoadAddress,
    Size,
    Alignment,
}

#[derive(Clone, Copy)]
pub enum RegionProperty {
    Origin,
    Length,
}

/// Of the template of thread-local storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateProperty {
    Address,
    InitializedSize,
    Size,
    Alignment,
}

#[derive(Clone, Copy)]
pub enum Unary {
    Negate,
    Complement,
    Not,
    Absolute,
    /// `ALIGN` of one operand.
    AlignLocation,
    Log2Ceiling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Xor,
    Or,
    LogicalAnd,
    LogicalOr,
    Align,
    Maximum,
    Minimum,
}

/// Spellings and precedences; a spelling comes before its own prefixes.
pub(super) const OPERATORS: [(&str, Binary, u8); 18] = [
    ("||", Binary::LogicalOr, 1),
    ("&&", Binary::LogicalAnd, 2),
    ("|", Binary::Or, 3),
    ("^", Binary::Xor, 4),
    ("&", Binary::And, 5),
    ("==", Binary::Equal, 6),
    ("!=", Binary::NotEqual, 6),
    ("<<", Binary::ShiftLeft, 8),
    (">>", Binary::ShiftRight, 8),
    ("<=", Binary::LessOrEqual, 7),
    (">=", Binary::GreaterOrEqual, 7),
    ("<", Binary::Less, 7),
    (">", Binary::Greater, 7),
    ("+", Binary::Add, 9),
    ("-", Binary::Subtract, 9),
    ("*", Binary::Multiply, 10),
    ("/", Binary::Divide, 10),
    ("%", Binary::Remainder, 10),
];

impl Expression {
    /// The symbols whose values it uses.
    pub fn symbols(&self) -> impl Iterator<Item = Name> {
        self.operations.iter().filter_map(|operation| match operation {
            Operation::Symbol(name, _) => Some(*name),
            _ => None,
        })
    }
}

impl Parser<'_, '_, '_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.expression_by(Self::conditional)
    }

    /// A single call, such as `ASSERT(...)`, which no operator may follow.
    pub(super) fn lone_call(&mut self) -> Parsed<Expression> {
        self.expression_by(Self::primary)
    }

    /// The rest of `KEYWORD(expression)`.
    pub(super) fn last_argument(&mut self) -> Parsed<Expression> {
        let expression = self.expression()?;
        self.scanner.expect(")").map(|()| expression)
    }

    fn expression_by(
        &mut self,
        rule: fn(&mut Self, &mut Vec<Operation>) -> Parsed<()>,
    ) -> Parsed<Expression> {
        let start = self.scanner.position();
        let mut operations = Vec::new();
        rule(self, &mut operations)?;
        Ok(Expression { operations, span: self.scanner.span_from(start) })
    }

    fn conditional(&mut self, output: &mut Vec<Operation>) -> Parsed<()> {
        self.nested(|parser| {
            let mut choices = 0;
            parser.binary(0, output)?;
            while parser.scanner.eat("?") {
                parser.conditional(output)?;
                parser.scanner.expect(":")?;
                parser.binary(0, output)?;
                choices += 1;
            }
            output.extend((0..choices).map(|_| Operation::Choose));
            Ok(())
        })
    }

    fn binary(&mut self, above: u8, output: &mut Vec<Operation>) -> Parsed<()> {
        self.unary(output)?;
        loop {
            let rest = self.scanner.rest();
            // A fill expression may be followed by the next output section.
            if rest.starts_with(b"/DISCARD/") {
                return Ok(());
            }
            match OPERATORS.iter().find(|(spelling, ..)| self.scanner.sees(spelling)) {
                Some(&(spelling, operator, precedence)) if precedence > above && !rest.starts_with(b"/*") => {
                    self.scanner.take(spelling.len());
                    self.nested(|parser| parser.binary(precedence, output))?;
                    output.push(Operation::Binary(operator));
                }
                _ => return Ok(()),
            }
        }
    }

    fn unary(&mut self, output: &mut Vec<Operation>) -> Parsed<()> {
        let operator = match self.scanner.rest().first() {
            Some(b'-') => Some(Unary::Negate),
            Some(b'~') => Some(Unary::Complement),
            Some(b'!') => Some(Unary::Not),
            Some(b'+') => None,
            _ => return self.primary(output),
        };
        self.scanner.take(1);
        self.nested(|parser| parser.unary(output))?;
        output.extend(operator.map(Operation::Unary));
        Ok(())
    }

    fn primary(&mut self, output: &mut Vec<Operation>) -> Parsed<()> {
        if self.scanner.eat("(") {
            self.conditional(output)?;
            return self.scanner.expect(")");
        }
        if let Some(operation) = self.call(output)? {
            output.push(operation);
            return self.scanner.expect(")");
        }
        let (start, is_quoted) = (self.scanner.position(), self.scanner.rest().starts_with(b"\""));
        let word = self.scanner.word(Spelling::Symbol, "an expression")?;
        let span = self.scanner.span_from(start);
        output.push(match word {
            b"." => Operation::Location,
            b"SIZEOF_HEADERS" | b"sizeof_headers" => Operation::HeadersSize,
            [b'0'..=b'9', ..] if !is_quoted => Operation::Number(parse_number(word).ok_or_else(|| {
                Diagnostic::error(span, format!("'{}' is not a number of 64 bits", word.escape_ascii()))
            })?),
            _ => Operation::Symbol(self.loader.names.intern(word), span),
        });
        Ok(())
    }

    /// A built-in function, up to its closing parenthesis.
    fn call(&mut self, output: &mut Vec<Operation>) -> Parsed<Option<Operation>> {
        let before = self.scanner;
        let function = self.scanner.peek_call();
        self.scanner.enter_call();
        let section =
            |parser: &mut Self, property| Ok(Operation::Section(property, parser.name("a section")?));
        let region = |parser: &mut Self, property| Ok(Operation::Region(property, parser.name("a region")?));
        let operation = match function {
            b"ADDR" => section(self, SectionProperty::Address),
            b"LOADADDR" => section(self, SectionProperty::LoadAddress),
            b"SIZEOF" => section(self, SectionProperty::Size),
            b"ALIGNOF" => section(self, SectionProperty::Alignment),
            b"ORIGIN" => region(self, RegionProperty::Origin),
            b"LENGTH" => region(self, RegionProperty::Length),
            b"DEFINED" => self.symbol().map(Operation::Defined),
            b"CONSTANT"
                if self.scanner.eat_keyword("MAXPAGESIZE") || self.scanner.eat_keyword("COMMONPAGESIZE") =>
            {
                Ok(Operation::PageSize)
            }
            b"CONSTANT" => Err(self.scanner.expected("MAXPAGESIZE or COMMONPAGESIZE")),
            b"ABSOLUTE" => self.conditional(output).map(|()| Operation::Unary(Unary::Absolute)),
            b"LOG2CEIL" => self.conditional(output).map(|()| Operation::Unary(Unary::Log2Ceiling)),
            b"ALIGN" | b"BLOCK" | b"NEXT" => {
                self.conditional(output)?;
                if self.scanner.eat(",") {
                    self.conditional(output).map(|()| Operation::Binary(Binary::Align))
                } else {
                    Ok(Operation::Unary(Unary::AlignLocation))
                }
            }
            b"MAX" | b"MIN" => {
                self.conditional(output)?;
                self.scanner.expect(",")?;
                self.conditional(output)?;
                Ok(Operation::Binary(if function == b"MAX" { Binary::Maximum } else { Binary::Minimum }))
            }
            b"SEGMENT_START" => {
                let segment = self.name("a segment")?;
                self.scanner.expect(",")?;
                self.conditional(output).map(|()| Operation::SegmentStart(segment))
            }
            b"ASSERT" => {
                self.conditional(output)?;
                let span = self.scanner.span_from(before.position());
                self.scanner.expect(",")?;
                let message = self.scanner.word(Spelling::Path, "a message")?;
                Ok(Operation::Assert(String::from_utf8_lossy(message.trim_ascii()).replace('\n', " "), span))
            }
            b"DATA_SEGMENT_ALIGN" | b"DATA_SEGMENT_END" | b"DATA_SEGMENT_RELRO_END" => {
                Err(before.unsupported())
            }
            _ => {
                self.scanner = before;
                return Ok(None);
            }
        };
        operation.map(Some)
    }
}

/// A number in C's bases or with a letter for its base at the end, perhaps times `K` or `M`.
pub fn parse_number(word: &[u8]) -> Option<u64> {
    let (word, scale) = match word {
        [digits @ .., b'K' | b'k'] => (digits, 1 << 10),
        [digits @ .., b'M' | b'm'] => (digits, 1 << 20),
        _ => (word, 1),
    };
    let (digits, radix) = match word {
        [b'0', b'x' | b'X', digits @ ..] | [digits @ .., b'h' | b'H'] => (digits, 16),
        [digits @ .., b'd' | b'D'] => (digits, 10),
        [digits @ .., b'b' | b'B'] => (digits, 2),
        [digits @ .., b'o' | b'O'] | digits @ [b'0', ..] => (digits, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?.checked_mul(scale)
}
