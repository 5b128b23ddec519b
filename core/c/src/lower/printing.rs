//! Calls of the `printf` family that format nothing and whose result is ignored. They become `puts` and its
//! kin, as with GCC, so that a program that only prints text does not link the formatter.

use embcc_ir::{Align, Value};
use smallvec::SmallVec;

use super::function::Lowerer;
use crate::formats::{Channel, Family, Formatter};
use crate::tree::ExprId;
use crate::types::{Class, Type};
use crate::unit::{GlobalFlags, Linkage};

/// What a call writes.
enum Output<'text> {
    Nothing,
    Byte(u8),
    /// This text and a newline.
    Line(&'text [u8]),
    /// The argument of this index, through a function of this name.
    Argument(usize, &'static str),
}

impl Lowerer<'_, '_> {
    /// Lowers a call whose result is ignored, if a simpler function can do its work.
    #[inline(never)]
    pub fn simple_print(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Option<()> {
        let global = self.direct_callee(callee).filter(|global| global.linkage == Linkage::External)?;
        let name = self.context.names.bytes(global.symbol()?);
        let function = Formatter::named(name).filter(|function| {
            function.family == Family::Print
                && !function.is_wide
                && matches!(function.channel, Channel::Standard | Channel::Stream)
        })?;
        let (has_stream, has_list) = (function.channel == Channel::Stream, function.takes_list);
        let format = usize::from(function.format_index());
        // A program may have its own `printf`, or build its `puts` on it; reserved names are never its own.
        let is_own = global.flags.contains(GlobalFlags::DEFINED) && !name.starts_with(b"__");
        if is_own
            || !self.shared.dialect.knows_builtin(name)
            || self.is_defining(&["puts", "putchar", "fputs", "fputc"])
        {
            return None;
        }
        let [put_byte, put_text] = if has_stream { ["fputc", "fputs"] } else { ["putchar", "puts"] };
        let is = |argument: &ExprId, class: Class| self.types.is(self.body[*argument].ty, class);
        let text;
        let output = match (self.literal_text(*arguments.get(format)?)?, &arguments[format + 1..]) {
            _ if has_stream && !is(&arguments[0], Class::POINTER) => return None,
            (b"%c", [byte]) if self.types.plain(self.body[*byte].ty) == Type::INT => {
                Output::Argument(format + 1, put_byte)
            }
            (b"%s", [string]) if !has_list && has_stream && is(string, Class::POINTER) => {
                Output::Argument(format + 1, put_text)
            }
            (b"%s\n", [string]) if !has_list && !has_stream && is(string, Class::POINTER) => {
                Output::Argument(format + 1, put_text)
            }
            (template, rest) => {
                text = match (template, rest) {
                    (b"%s", [string]) if !has_list => self.literal_text(*string)?.to_vec(),
                    _ if !template.contains(&b'%') => template.to_vec(),
                    _ => return None,
                };
                match text[..] {
                    [] => Output::Nothing,
                    [byte] => Output::Byte(byte),
                    _ if has_stream => Output::Argument(format, put_text),
                    [ref line @ .., b'\n'] => Output::Line(line),
                    _ => return None,
                }
            }
        };
        let mut values: SmallVec<[(Type, Value); 4]> = SmallVec::new();
        for &argument in arguments {
            values.push((self.body[argument].ty, self.value(argument)));
        }
        let (function, first) = match output {
            Output::Nothing => return Some(()),
            Output::Byte(byte) => {
                (put_byte, (Type::INT, self.builder.integer(self.scalar_type(Type::INT), byte.into())))
            }
            Output::Line(line) => {
                let symbol = self.shared.symbols.constant([line, b"\0"].concat(), Align::BYTE);
                (put_text, (values[format].0, self.builder.symbol_address(symbol)))
            }
            Output::Argument(index, function) => (function, values[index]),
        };
        self.at(self.body[id].position);
        self.call_runtime(function, Type::INT, &[first, values[0]][..1 + usize::from(has_stream)]);
        Some(())
    }
}
