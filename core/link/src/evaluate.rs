//! The value of a script's expression at one point of the layout.
//!
//! GNU ld tells three kinds of value apart: plain numbers, absolute addresses and addresses in a section.
//! The difference shows inside an output section, where `. = 16` means sixteen bytes from its start and
//! `. & ~3` rounds the offset. Outside one, every number is an absolute address.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Name, Span};
use embcc_obj::SectionKind;

use crate::addresses::{Addresses, Extent, Pass};
use crate::outputs::OutputId;
use crate::script::{
    Binary, Expression, Operation, RegionProperty, SectionProperty, TemplateProperty, Unary, Word,
};
use crate::symbols::Anchor;
use crate::{align_up, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Number,
    Absolute,
    Section(OutputId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    /// A whole address, even when it lies in a section.
    pub number: u64,
    pub base: Base,
}

/// Errors travel as values, so that the side of a condition that is not chosen may have one.
type Evaluated = Result<Value, Diagnostic>;

impl Pass<'_> {
    pub fn evaluate(&mut self, expression: &Expression) -> Evaluated {
        let mut stack: Vec<Evaluated> = Vec::new();
        let pop =
            |stack: &mut Vec<Evaluated>| stack.pop().expect("the parser gives each operation its operands");
        for operation in &expression.operations {
            let result = match operation {
                Operation::Number(number) => Ok(self.plain(*number)),
                Operation::Location => Ok(self.at_location(self.location)),
                Operation::Symbol(name, span) => self.symbol(*name, *span),
                Operation::Defined(name) => Ok(self.plain(self.is_defined(*name).into())),
                Operation::Section(property, name) => self.section_property(*property, name),
                Operation::Region(property, name) => self.region_property(*property, name),
                Operation::Template(property) => Ok(self.template_property(*property)),
                Operation::HeadersSize => {
                    self.found.uses_headers_size = true;
                    Ok(self.plain(self.headers_size))
                }
                Operation::PageSize => Ok(self.plain(self.link.target.architecture.page_size)),
                Operation::SegmentStart(segment) => {
                    let stated = match &*segment.text {
                        b"text" => self.link.options.text_address,
                        b"data" => self.link.options.data_address,
                        _ => None,
                    };
                    let default = pop(&mut stack);
                    stated.map_or(default, |number| Ok(Value { number, base: Base::Absolute }))
                }
                Operation::Unary(operator) => pop(&mut stack).map(|operand| self.unary(*operator, operand)),
                Operation::Binary(operator) => {
                    let (right, left) = (pop(&mut stack), pop(&mut stack));
                    left.and_then(|left| self.binary(*operator, left, right?, expression.span))
                }
                Operation::Choose => {
                    let (otherwise, then, condition) = (pop(&mut stack), pop(&mut stack), pop(&mut stack));
                    condition.and_then(|condition| if condition.number != 0 { then } else { otherwise })
                }
                Operation::Assert(message, span) => {
                    pop(&mut stack).and_then(|condition| match condition.number {
                        0 => Err(self.failure(expression, message, *span)),
                        _ => Ok(condition),
                    })
                }
            };
            stack.push(result);
        }
        pop(&mut stack)
    }

    /// An assignment counts from its place on. Regions come before any is made, so there every one counts.
    fn is_defined(&self, name: Name) -> bool {
        let global = &self.link.symbols.globals.by_name[name];
        let is_in_region = self.found.regions.len() < self.link.script.regions.len();
        global.definer.is_some() || self.found.symbols[name].is_some() || global.is_scripted && is_in_region
    }

    /// A script cannot put figures in its message, so this adds those of the symbols that the message names.
    fn failure(&mut self, expression: &Expression, message: &str, span: Span) -> Diagnostic {
        let mut message = format!("assertion failed: {message}");
        let words = Vec::from_iter(message.split([' ', ',']).map(String::from));
        for operation in &expression.operations {
            let Operation::Symbol(name, span) = *operation else { continue };
            let text = format!("{}", self.link.symbols.globals.names.text(name));
            if let Some(value) = self.symbol(name, span).ok().filter(|_| words.contains(&text)) {
                message += &format!("; {text} is {}", value.number);
            }
        }
        Diagnostic::error(span, message)
    }

    fn plain(&self, number: u64) -> Value {
        Value { number, base: if self.is_inside_section { Base::Number } else { Base::Absolute } }
    }

    fn at_location(&self, number: u64) -> Value {
        Value { number, base: self.section.map_or(Base::Absolute, Base::Section) }
    }

    /// What this pass has found, or else what the last did. In the first pass a later value is `unknown`.
    fn look_up<T>(&mut self, unknown: T, find: impl Fn(&Addresses) -> Option<T>) -> Option<T> {
        find(&self.found).or_else(|| {
            self.has_looked_ahead = true;
            self.previous.map_or(Some(unknown), find)
        })
    }

    fn symbol(&mut self, name: Name, span: Span) -> Evaluated {
        let (symbols, unknown) = (self.link.symbols, Value { number: 0, base: Base::Absolute });
        let error = |problem: &str| {
            Diagnostic::error(span, format!("symbol '{}' {problem}", symbols.globals.names.text(name)))
        };
        let definition = match symbols.objects_definition(self.link.inputs, name) {
            Some(definition) if self.found.symbols[name].is_none() => definition,
            _ => *symbols.named(name),
        };
        let value = match definition.anchor {
            Anchor::Undefined => None,
            Anchor::Absolute | Anchor::Capability(_) => Some(Value { number: definition.value, ..unknown }),
            Anchor::Computed(name) => self.look_up(unknown, |addresses| addresses.symbols[name]),
            Anchor::Section(section) => {
                let place = self.contents.locate(section, definition.value);
                let place =
                    place.and_then(|(section, offset)| Some((section, offset, self.outputs.homes[section]?)));
                let (section, offset, output) =
                    place.ok_or_else(|| error("is in a section that was discarded"))?;
                let start = self.look_up(0, |addresses| addresses.inputs[section]);
                start.map(|start| Value { number: start.wrapping_add(offset), base: Base::Section(output) })
            }
        };
        let value = value.ok_or_else(|| error("is undefined"))?;
        Ok(if value.base == Base::Absolute { self.plain(value.number) } else { value })
    }

    fn section_property(&mut self, property: SectionProperty, name: &Word) -> Evaluated {
        let missing =
            || Diagnostic::error(name.span, format!("there is no output section '{}'", text(&name.text)));
        let output = *self.outputs.by_name.get(&*name.text).ok_or_else(missing)?;
        let is_unfinished = self.is_inside_section && self.section == Some(output);
        let extent = match property {
            SectionProperty::Size if is_unfinished => {
                self.has_looked_ahead = true;
                self.previous.map(|addresses| addresses.extent(output))
            }
            _ => self.look_up(Default::default(), |addresses| addresses.outputs[output]),
        };
        let extent = extent.unwrap_or_default();
        Ok(match property {
            SectionProperty::Address => Value { number: extent.address, base: Base::Section(output) },
            SectionProperty::LoadAddress => Value { number: extent.load_address, base: Base::Absolute },
            SectionProperty::Size => self.plain(extent.size),
            SectionProperty::Alignment => self.plain(extent.align),
        })
    }

    fn template_property(&mut self, property: TemplateProperty) -> Value {
        let outputs = self.outputs;
        let parts = || outputs.in_order().filter(|id| outputs.sections[*id].is_thread_local());
        // Without a template, any address that code can reach will do.
        let first =
            parts().next().or_else(|| outputs.in_order().find(|id| outputs.sections[*id].is_allocated()));
        let last_initialized = parts().filter(|id| outputs.sections[*id].kind != SectionKind::ZEROED).last();
        let mut extent = |id: OutputId| {
            self.look_up(Extent::default(), |addresses| addresses.outputs[id]).unwrap_or_default()
        };
        let start = first.map(&mut extent).unwrap_or_default();
        let number = match property {
            TemplateProperty::InitializedSize => {
                last_initialized.map_or(0, |id| extent(id).end().saturating_sub(start.address))
            }
            TemplateProperty::Size => {
                parts().map(|id| extent(id).end().saturating_sub(start.address)).max().unwrap_or(0)
            }
            TemplateProperty::Alignment => parts().map(|id| extent(id).align).fold(1, u64::max),
            // Firmware's start-up code copies only the sections that it knows, so the stored bytes are the sure ones.
            TemplateProperty::Address
                if start.load_address != start.address && !self.link.script.regions.is_empty() =>
            {
                start.load_address
            }
            TemplateProperty::Address => {
                return Value { number: start.address, base: first.map_or(Base::Absolute, Base::Section) };
            }
        };
        Value { number, base: Base::Absolute }
    }

    fn region_property(&mut self, property: RegionProperty, name: &Word) -> Evaluated {
        let missing =
            || Diagnostic::error(name.span, format!("there is no memory region '{}'", text(&name.text)));
        let index = self.link.script.region_named(&name.text).ok_or_else(missing)?;
        let bounds =
            self.look_up((0, 0), |addresses| addresses.regions.get(index).map(|it| (it.origin, it.length)));
        let (origin, length) = bounds.unwrap_or_default();
        Ok(match property {
            RegionProperty::Origin => Value { number: origin, base: Base::Absolute },
            RegionProperty::Length => self.plain(length),
        })
    }

    fn unary(&self, operator: Unary, operand: Value) -> Value {
        let number = operand.number;
        match operator {
            Unary::Negate => self.plain(number.wrapping_neg()),
            Unary::Complement => self.plain(!number),
            Unary::Not => self.plain((number == 0).into()),
            Unary::Absolute => Value { number, base: Base::Absolute },
            Unary::AlignLocation => self.at_location(align_up(self.location, number)),
            Unary::Log2Ceiling => self.plain((u64::BITS - number.saturating_sub(1).leading_zeros()).into()),
        }
    }

    fn binary(&mut self, operator: Binary, left: Value, right: Value, span: Span) -> Evaluated {
        let is_shift = matches!(operator, Binary::Add | Binary::Subtract);
        let keeps_base = matches!(operator, Binary::Maximum | Binary::Minimum | Binary::Align);
        // A plain number is combined with the offset of an address, and two addresses whole.
        let (base, works_on_offsets) = match (left.base, right.base) {
            (base, other) if base == other => (if keeps_base { base } else { self.plain(0).base }, false),
            (base, Base::Number) | (Base::Number, base) => (base, true),
            (base @ Base::Section(_), Base::Absolute) if is_shift || keeps_base => (base, false),
            _ => (Base::Absolute, false),
        };
        let mut start_of = |base| match base {
            Base::Section(output) if works_on_offsets => {
                self.look_up(0, |addresses| Some(addresses.outputs[output]?.address)).unwrap_or(0)
            }
            _ => 0,
        };
        let (left, right) =
            (left.number.wrapping_sub(start_of(left.base)), right.number.wrapping_sub(start_of(right.base)));
        let start = start_of(base);
        let truth = |holds: bool| Ok(self.plain(holds.into()));
        let number = match operator {
            Binary::Divide | Binary::Remainder if right == 0 => {
                return Err(Diagnostic::error(span, "division by zero"));
            }
            Binary::Multiply => left.wrapping_mul(right),
            Binary::Divide => (left as i64).wrapping_div(right as i64) as u64,
            Binary::Remainder => (left as i64).wrapping_rem(right as i64) as u64,
            Binary::Add => left.wrapping_add(right),
            Binary::Subtract => left.wrapping_sub(right),
            Binary::ShiftLeft => left.wrapping_shl(right as u32),
            Binary::ShiftRight => left.wrapping_shr(right as u32),
            Binary::And => left & right,
            Binary::Xor => left ^ right,
            Binary::Or => left | right,
            Binary::Align => align_up(left, right),
            Binary::Maximum => left.max(right),
            Binary::Minimum => left.min(right),
            Binary::Less => return truth(left < right),
            Binary::LessOrEqual => return truth(left <= right),
            Binary::Greater => return truth(left > right),
            Binary::GreaterOrEqual => return truth(left >= right),
            Binary::Equal => return truth(left == right),
            Binary::NotEqual => return truth(left != right),
            Binary::LogicalAnd => return truth(left != 0 && right != 0),
            Binary::LogicalOr => return truth(left != 0 || right != 0),
        };
        Ok(Value { number: start.wrapping_add(number), base })
    }
}
