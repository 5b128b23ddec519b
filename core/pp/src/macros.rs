//! The macro table: a name indexes straight to its macro.
//!
//! Definitions are never removed, so an id stays good while its macro is undefined or redefined. A name is
//! checked against the predefined macros the first time it is looked up, so a unit pays only for those it uses.

use alloc::vec::Vec;
use core::ops::Range;

use embcc_base::{Name, Span};

use crate::builtin::Builtin;
use crate::lexer::Lexer;
use crate::{Preprocessor, Token, predefined};

embcc_base::define_id! {
    /// A definition in [`Macros`].
    pub(crate) struct MacroId, "macro"
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Without parameters and without `##`.
    Plain,
    /// Without parameters, with `##`.
    Pasting,
    Function,
    Variadic,
    Builtin(Builtin),
    /// Named by `#pragma GCC poison`.
    Poisoned,
}

#[derive(Clone)]
pub(crate) struct Macro {
    pub form: Form,
    /// Whether its expansion is being rescanned.
    pub is_active: bool,
    /// Indexes [`Macros::parameters`].
    pub parameters: Range<u32>,
    /// Indexes [`Macros::items`].
    pub body: Range<u32>,
    /// From its name to the end of its body; empty for a predefined macro.
    pub definition: Span,
}

impl Macro {
    pub fn without_body(form: Form) -> Self {
        Self { form, is_active: false, parameters: 0..0, body: 0..0, definition: Span::default() }
    }
}

/// What a token of a macro's body turns into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Itself,
    /// The argument, expanded.
    Expanded,
    /// The argument as written, because it is an operand of `##`.
    Verbatim,
    /// `#` and a parameter.
    Stringized,
    /// `__VA_OPT__`.
    Optional,
    /// `#` and `__VA_OPT__`.
    StringizedOptional,
}

/// A token of a macro's body, with the `#` or `##` before it folded in.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub token: Token,
    pub role: Role,
    pub pastes_to_previous: bool,
    /// Which parameter, or how many of the next items are inside `__VA_OPT__`.
    pub index: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    NoMacro,
    NotLookedUp,
    Macro(MacroId),
}

#[derive(Default)]
pub(crate) struct Macros {
    meanings: Vec<Meaning>,
    definitions: Vec<Macro>,
    pub parameters: Vec<Name>,
    pub items: Vec<Item>,
    /// What `#pragma push_macro` has saved.
    pub saved: Vec<(Name, Option<MacroId>)>,
    pub any_poisoned: bool,
}

impl Macros {
    /// True of nearly every identifier; when false, ask [`Preprocessor::macro_named`].
    #[inline(always)]
    pub fn is_surely_no_macro(&self, name: Name) -> bool {
        matches!(self.meanings.get(name.as_u32() as usize), Some(Meaning::NoMacro))
    }

    pub fn add(&mut self, definition: Macro) -> MacroId {
        self.definitions.push(definition);
        MacroId(self.definitions.len() as u32 - 1)
    }

    pub fn bind(&mut self, name: Name, id: Option<MacroId>) {
        let index = name.as_u32() as usize;
        if self.meanings.len() <= index {
            self.meanings.resize((index + 1).next_multiple_of(256), Meaning::NotLookedUp);
        }
        self.meanings[index] = id.map_or(Meaning::NoMacro, Meaning::Macro);
    }

    #[inline]
    pub fn body(&self, definition: &Macro) -> &[Item] {
        &self.items[definition.body.start as usize..definition.body.end as usize]
    }

    pub fn parameters(&self, definition: &Macro) -> &[Name] {
        &self.parameters[definition.parameters.start as usize..definition.parameters.end as usize]
    }
}

impl core::ops::Index<MacroId> for Macros {
    type Output = Macro;

    #[inline]
    fn index(&self, id: MacroId) -> &Macro {
        &self.definitions[id.0 as usize]
    }
}

impl core::ops::IndexMut<MacroId> for Macros {
    #[inline]
    fn index_mut(&mut self, id: MacroId) -> &mut Macro {
        &mut self.definitions[id.0 as usize]
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub(crate) fn macro_named(&mut self, name: Name) -> Option<MacroId> {
        match self.macros.meanings.get(name.as_u32() as usize) {
            Some(Meaning::NoMacro) => None,
            Some(Meaning::Macro(id)) => Some(*id),
            _ => self.first_lookup(name),
        }
    }

    /// Whether a name has been seen to be a macro.
    pub fn is_known_macro(&self, name: Name) -> bool {
        matches!(self.macros.meanings.get(name.as_u32() as usize), Some(Meaning::Macro(_)))
    }

    pub(crate) fn is_defined(&mut self, name: Name) -> bool {
        self.macro_named(name).is_some_and(|id| self.macros[id].form != Form::Poisoned)
    }

    #[inline(never)]
    fn first_lookup(&mut self, name: Name) -> Option<MacroId> {
        self.macros.bind(name, None);
        let spelling = self.context.names.bytes(name);
        if !matches!(spelling, [b'_', b'_' | b'A'..=b'Z', ..]) {
            return None;
        }
        let definition = match Builtin::named(spelling) {
            Some(builtin) => Macro::without_body(Form::Builtin(builtin)),
            None => {
                let text = predefined::definition(spelling, &self.options)?;
                let outer = core::mem::replace(&mut self.lexer, Lexer::detached(text.into_bytes()));
                let definition = self.read_definition();
                self.lexer = outer;
                definition.ok()?
            }
        };
        let id = Some(self.macros.add(definition));
        self.macros.bind(name, id);
        id
    }
}
