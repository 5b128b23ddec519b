//! What each name means at the present point.
//!
//! A name indexes straight to its innermost bindings. Declaring one logs what it hides, and closing a scope
//! plays the log back, so neither a lookup nor an empty scope costs anything.

use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use embcc_base::{Name, Position};

use crate::tree::{LabelId, LocalId};
use crate::types::Type;
use crate::unit::GlobalId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Namespace {
    Ordinary,
    Tag,
    Label,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Meaning {
    #[default]
    Undeclared,
    /// Its declaration, or the lack of one, has been reported.
    Error,
    /// Its `auto` or `constexpr` declaration is not over, and it cannot be used.
    Underspecified,
    Local(LocalId),
    /// A variable-length array, by the local that points to it.
    VariableArray(LocalId),
    Global(GlobalId),
    /// A typedef name or a tag.
    Type(Type),
    /// An index into [`Scopes::enumerators`].
    Enumerator(u32),
    Label(LabelId),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Binding {
    pub meaning: Meaning,
    pub position: Position,
    /// How many scopes enclose its own; 0 at file scope.
    depth: u32,
}

/// A binding with its name.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    name: Name,
    namespace: Namespace,
    binding: Binding,
}

#[derive(Default)]
pub(super) struct Scopes {
    /// For each namespace.
    bindings: [SecondaryMap<Name, Binding>; 3],
    /// The function or object with linkage that each name stands for, in scope or not.
    linked: SecondaryMap<Name, PackedOption<GlobalId>>,
    hidden: Vec<Entry>,
    /// Where each open scope starts in `hidden`.
    starts: Vec<u32>,
    /// The value and type of every enumeration constant.
    pub enumerators: Vec<(i128, Type)>,
}

impl Scopes {
    #[inline]
    pub fn depth(&self) -> u32 {
        self.starts.len() as u32
    }

    #[inline]
    pub fn open(&mut self) {
        self.starts.push(self.hidden.len() as u32);
    }

    #[inline]
    pub fn close(&mut self) {
        let start = self.starts.pop().unwrap_or(0) as usize;
        while self.hidden.len() > start
            && let Some(Entry { name, namespace, binding }) = self.hidden.pop()
        {
            self.bindings[namespace as usize][name] = binding;
        }
    }

    /// Closes scopes until `depth` are open.
    #[inline]
    pub fn close_to(&mut self, depth: u32) {
        while self.depth() > depth {
            self.close();
        }
    }

    /// What the innermost scope declares, for [`Self::reopen`].
    pub fn innermost(&self) -> Vec<Entry> {
        let start = self.starts.last().map_or(0, |&start| start as usize);
        let current = |entry: &Entry| Entry { binding: self.get(entry.namespace, entry.name), ..*entry };
        self.hidden[start..].iter().map(current).collect()
    }

    /// Whether the innermost scope declares nothing but automatic variables.
    pub fn declares_only_locals(&self) -> bool {
        let is_local = |entry: &Entry| {
            matches!(entry.binding.meaning, Meaning::Local(_) | Meaning::VariableArray(_) | Meaning::Error)
        };
        self.innermost().iter().all(is_local)
    }

    /// Opens a scope that declares again what an earlier one did.
    pub fn reopen(&mut self, entries: &[Entry]) {
        self.open();
        for &Entry { name, namespace, binding } in entries {
            self.bind(namespace, name, binding.meaning, binding.position);
        }
    }

    #[inline]
    pub fn get(&self, namespace: Namespace, name: Name) -> Binding {
        self.bindings[namespace as usize][name]
    }

    /// What an ordinary identifier means.
    #[inline]
    pub fn meaning(&self, name: Name) -> Meaning {
        self.get(Namespace::Ordinary, name).meaning
    }

    /// The binding that the innermost scope itself has for a name.
    #[inline]
    pub fn in_innermost(&self, namespace: Namespace, name: Name) -> Option<Binding> {
        let binding = self.get(namespace, name);
        (binding.depth == self.depth() && !matches!(binding.meaning, Meaning::Undeclared | Meaning::Error))
            .then_some(binding)
    }

    /// Declares a name in the innermost scope.
    #[inline]
    pub fn bind(&mut self, namespace: Namespace, name: Name, meaning: Meaning, position: Position) {
        let depth = self.depth();
        let slot = &mut self.bindings[namespace as usize][name];
        let binding = core::mem::replace(slot, Binding { meaning, position, depth });
        if depth > 0 {
            self.hidden.push(Entry { name, namespace, binding });
        }
    }

    /// Gives a name that no scope declares a meaning that outlasts them all.
    pub fn bind_outermost(&mut self, namespace: Namespace, name: Name, meaning: Meaning) {
        self.bindings[namespace as usize][name] = Binding { meaning, position: Position::NONE, depth: 0 };
    }

    /// Changes what an ordinary identifier means, in whatever scope that is, and gives the old meaning.
    pub fn replace_meaning(&mut self, name: Name, meaning: Meaning) -> Meaning {
        core::mem::replace(&mut self.bindings[Namespace::Ordinary as usize][name].meaning, meaning)
    }

    pub fn linked(&self, name: Name) -> Option<GlobalId> {
        self.linked[name].expand()
    }

    pub fn link(&mut self, name: Name, global: GlobalId) {
        self.linked[name] = global.into();
    }
}
