//! Whether attributes may stand on what they were written on.
//!
//! That shows only when the whole declaration has been read, so each attribute is remembered until then. As in
//! GCC, a misplaced one is ignored with a warning, or refused where the program would lose a place in memory that
//! it has asked for.

use embcc_base::Warning;
use embcc_pp::Token;

use super::table::{Attribute, Row};
use super::{AttributeSet, Attributes};
use crate::parse::Parser;
use crate::types::{Class, Member, Type};
use crate::unit::{GlobalFlags, SymbolAttributes};

bitflags::bitflags! {
    /// What an attribute stands on. One thing may be several of these.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Subject: u32 {
        const FUNCTION = 1;
        /// An object of static or thread storage.
        const STATIC = 1 << 1;
        const AUTOMATIC = 1 << 2;
        const PARAMETER = 1 << 3;
        const MEMBER = 1 << 4;
        const TYPEDEF = 1 << 5;
        const ENUMERATOR = 1 << 6;
        /// The definition of a structure or union.
        const RECORD = 1 << 7;
        /// The definition of an enumeration.
        const ENUMERATION = 1 << 8;
        const LABEL = 1 << 9;
        /// Nothing but a `;`.
        const NOTHING = 1 << 10;
        /// A function type, which brackets follow.
        const FUNCTION_TYPE = 1 << 11;
        /// Any other statement or type.
        const OTHER = 1 << 12;
        /// A function or object that is not declared `static`, and has linkage.
        const PUBLIC = 1 << 13;
        /// Anything whose type leads to a function through pointers and arrays.
        const FUNCTION_POINTER = 1 << 14;
        /// A typedef name or a type name that stands for a function type.
        const FUNCTION_TYPEDEF = 1 << 15;
        /// Anything whose type is or leads to a function that has a result.
        const RETURNS_VALUE = 1 << 16;
        /// Likewise, where that is a pointer.
        const RETURNS_POINTER = 1 << 17;
        /// Anything whose type is or leads to a function that has a `...`.
        const VARIADIC = 1 << 18;
        /// An object of thread storage.
        const THREAD_LOCAL = 1 << 19;

        /// What has a name, and is no function, tag or label.
        const NAME = Self::STATIC.bits() | Self::AUTOMATIC.bits() | Self::PARAMETER.bits() | Self::MEMBER.bits()
            | Self::TYPEDEF.bits() | Self::ENUMERATOR.bits();
        const TAG = Self::RECORD.bits() | Self::ENUMERATION.bits();
        const DECLARATION = Self::NAME.bits() | Self::FUNCTION.bits() | Self::TAG.bits();
    }
}

impl Subject {
    /// For a message.
    fn description(self) -> &'static str {
        const DESCRIPTIONS: [&str; 11] = [
            "a function",
            "a static or external variable",
            "an automatic variable",
            "a parameter",
            "a member",
            "a typedef name",
            "an enumerator",
            "a structure or union",
            "an enumeration",
            "a label",
            "an empty statement or declaration",
        ];
        DESCRIPTIONS.get(self.bits().trailing_zeros() as usize).unwrap_or(&"a type name or a statement")
    }

    /// What the subjects of an attribute are, if a thing's place alone does not make it one.
    fn requirement(self) -> Option<&'static str> {
        Some(match self {
            Self::PUBLIC => "what has external linkage",
            Self::RETURNS_VALUE => "a function with a result",
            Self::RETURNS_POINTER => "a function that returns a pointer",
            Self::VARIADIC => "a function with a '...'",
            Self::THREAD_LOCAL => "a thread-local variable",
            _ => return None,
        })
    }
}

/// A GNU attribute that waits to learn what it stands on.
#[derive(Clone, Copy)]
pub(super) struct Written {
    pub name: Token,
    pub row: Row,
}

impl AttributeSet {
    /// What the attributes say of a function or a static object, without those that cannot stand on it.
    pub fn of_symbol(&self, is_function: bool) -> (GlobalFlags, SymbolAttributes) {
        let subject = if is_function { Subject::FUNCTION } else { Subject::STATIC | Subject::THREAD_LOCAL };
        let (mut flags, mut symbol) = (self.flags, self.symbol);
        for written in self.written.iter().filter(|written| !written.row.subjects.intersects(subject)) {
            match written.row.attribute {
                Attribute::Flags(own) | Attribute::OfProgramSpace(own) => flags -= own,
                Attribute::Interrupt => flags -= GlobalFlags::INTERRUPT | GlobalFlags::SUPERVISOR,
                Attribute::Complaint { .. } => symbol.complaint = None,
                Attribute::Constructor => symbol.constructor = None,
                Attribute::Destructor => symbol.destructor = None,
                Attribute::Indirect => (flags, symbol.alias) = (flags - GlobalFlags::INDIRECT, None),
                Attribute::NoInit => symbol.section = None,
                Attribute::Optimize => symbol.level = None,
                Attribute::ThreadModel => symbol.thread_model = None,
                _ => {}
            }
        }
        (flags, symbol)
    }
}

impl Parser<'_> {
    /// Checks that attributes may stand on `subject`, which has no type of its own.
    #[inline]
    pub(crate) fn place_attributes(&mut self, subject: Subject, attributes: &Attributes) {
        self.place_typed_attributes(subject, Type::VOID, attributes);
    }

    /// Checks that attributes may stand on a `subject` of type `ty`.
    #[inline]
    pub(crate) fn place_typed_attributes(&mut self, subject: Subject, ty: Type, attributes: &Attributes) {
        if let Some(set) = attributes.get() {
            self.check_placement(subject, ty, set);
        }
    }

    #[inline(never)]
    fn check_placement(&mut self, subject: Subject, ty: Type, set: &AttributeSet) {
        self.check_standard_placement(subject, set.unplaced);
        let subject = subject | self.kinds_of_callee(ty);
        for &Written { name, row } in set.written.iter().filter(|_| !ty.is_error()) {
            if !row.subjects.intersects(subject) {
                self.misplaced_attribute(name, row, subject);
            } else if subject == Subject::NOTHING
                && row.attribute == Attribute::Harmless
                && self.jumps.switches.is_empty()
            {
                self.error(name, "'{}' is not inside a switch", &[&name]);
            }
        }
    }

    fn kinds_of_callee(&self, mut ty: Type) -> Subject {
        let types = self.types();
        let mut kinds =
            if types.is(ty, Class::FUNCTION) { Subject::FUNCTION_TYPEDEF } else { Subject::FUNCTION_POINTER };
        while let Some(pointee) = types.pointee(types.innermost_element(ty)) {
            ty = pointee;
        }
        let Some(signature) = types.signature(ty) else { return Subject::empty() };
        let result = signature.result;
        kinds.set(Subject::RETURNS_VALUE, !result.is_void());
        kinds.set(Subject::RETURNS_POINTER, result.is_error() || types.is(result, Class::POINTER));
        kinds.set(Subject::VARIADIC, signature.is_variadic);
        kinds
    }

    #[cold]
    fn misplaced_attribute(&mut self, name: Token, row: Row, subject: Subject) {
        let refused_on = match row.attribute {
            Attribute::Section => Subject::NAME | Subject::LABEL,
            Attribute::Aligned => Subject::PARAMETER,
            Attribute::Indirect => Subject::NAME,
            Attribute::NoInit | Attribute::Flags(GlobalFlags::WEAK) => Subject::AUTOMATIC,
            Attribute::Mode | Attribute::VectorSize => Subject::TAG,
            _ => Subject::empty(),
        };
        let what = subject.description();
        if refused_on.intersects(subject) {
            self.error(name, "the attribute '{}' cannot apply to {}", &[&name, &what]);
        } else if let Some(requirement) = row.subjects.requirement() {
            let template = "the attribute '{}' is ignored; it is only for {}";
            self.warn(Warning::Attributes, name, template, &[&name, &requirement]);
        } else {
            self.warn(Warning::Attributes, name, "the attribute '{}' is ignored on {}", &[&name, &what]);
        }
    }

    /// Carries out `transparent_union`, if it is among the attributes of the type `ty`.
    pub(crate) fn apply_transparency(&mut self, ty: Type, attributes: &Attributes) {
        let mut written = attributes.get().into_iter().flat_map(|set| &set.written);
        let Some(&Written { name, .. }) = written.find(|it| it.row.attribute == Attribute::TransparentUnion)
        else {
            return;
        };
        let types = self.types();
        // It is passed as its first member, which must therefore hold all of it.
        let fills = |first: &Member| types.size_of(first.ty) == types.size_of(ty);
        match types.as_record(ty).filter(|&id| types.record(id).is_union) {
            Some(id) if types.members(id).first().is_some_and(fills) => self.unit.types.make_transparent(id),
            _ => {
                let template =
                    "the attribute '{}' is ignored; it is only for a union that its first member fills";
                self.warn(Warning::Attributes, name, template, &[&name]);
            }
        }
    }

    /// Reports the attributes that were meant for the layout of a tag, in specifiers that have no declarator.
    pub(crate) fn check_before_tag(&mut self, attributes: &Attributes) {
        for Written { name, row } in attributes.get().iter().flat_map(|set| &set.written) {
            let is_for_anything = row.subjects.contains(Subject::LABEL);
            if row.attribute != Attribute::Harmless
                && row.subjects.intersects(Subject::TAG)
                && !is_for_anything
            {
                let template =
                    "the attribute '{}' is ignored; one for a tag goes after its keyword or its '}'";
                self.warn(Warning::Attributes, *name, template, &[name]);
            }
        }
    }
}
