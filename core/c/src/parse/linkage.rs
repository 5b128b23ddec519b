//! Reconciling the declarations of one function or object, and settling the unit's symbols at its end.
//!
//! Each name has at most one global with linkage, found whether or not a declaration of it is in scope.
//! Every declaration merges its type and attributes into that one.

use embcc_base::{HashSet, Name, Position, Span, Warning};
use embcc_pp::{Standard, Token};

use super::declarator::Declarator;
use super::report::{DECLARED_HERE, DEFINED_HERE};
use super::scope::{Meaning, Namespace};
use super::specifiers::{Specifiers, Storage};
use super::suggestions::Role;
use super::{Parser, builtins};
use crate::types::{Class, Length, Signature, Type, TypeKind};
use crate::unit::{
    Definition, Global, GlobalFlags, GlobalId, Linkage, ObjectDefinition, StaticData, SymbolAttributes,
};

/// Constant expressions may read `const` objects up to this size, whose contents are kept for that.
const LARGEST_READABLE_OBJECT: usize = 1 << 16;

impl Parser<'_> {
    pub(super) fn add_global(
        &mut self,
        name: Option<Name>,
        ty: Type,
        linkage: Linkage,
        position: Position,
    ) -> GlobalId {
        let flags = if name.is_some() {
            GlobalFlags::empty()
        } else {
            GlobalFlags::DEFINED | GlobalFlags::REFERENCED
        };
        self.unit.globals.push(Global {
            name,
            position,
            ty,
            spelling: None.into(),
            linkage,
            flags,
            attributes: SymbolAttributes::default(),
        })
    }

    fn add_linked(&mut self, name: Name, ty: Type, linkage: Linkage, position: Position) -> GlobalId {
        let global = self.add_global(Some(name), ty, linkage, position);
        self.scopes.link(name, global);
        if linkage == Linkage::External && self.types().is(ty, Class::FUNCTION) {
            self.unit.globals[global].flags = self.flags_by_name(name);
        }
        self.apply_weak_pragma(name);
        global
    }

    /// Makes the global of a name weak, once there is both a declaration of it and a pragma that says so.
    #[inline]
    pub(super) fn apply_weak_pragma(&mut self, name: Name) {
        if self.pragmas.weak.contains(&name)
            && let Some(global) = self.scopes.linked(name)
        {
            self.unit.globals[global].flags |= GlobalFlags::WEAK;
        }
    }

    /// Declares a function or object with linkage in the innermost scope.
    #[inline(never)]
    pub(super) fn declare_global(
        &mut self,
        name: Name,
        specifiers: &Specifiers,
        declarator: &Declarator,
        defines: bool,
    ) -> GlobalId {
        let &Declarator { span, ty, .. } = declarator;
        let is_function = self.types().is(ty, Class::FUNCTION);
        let ty = if is_function { self.declared_function_type(name, ty, span) } else { ty };
        let linkage = if specifiers.storage == Storage::Static || specifiers.is_constexpr {
            Linkage::Internal
        } else {
            Linkage::External
        };
        let errors = self.error_count();
        let is_declared = |&id: &GlobalId| !self.unit.globals[id].flags.contains(GlobalFlags::IMPLICIT);
        let before = self.scopes.linked(name).filter(is_declared).map(|id| {
            let is_visible = self.scopes.meaning(name) == Meaning::Global(id);
            (self.unit.globals[id].ty, is_visible.then(|| self.visible_type(id, name)))
        });
        let earlier =
            self.scopes.linked(name).filter(|&earlier| self.redeclare(earlier, ty, specifiers, declarator));
        let global = earlier.unwrap_or_else(|| self.add_linked(name, ty, linkage, span.start));
        if let Some(before) = before.filter(|_| earlier.is_some()) {
            self.note_visible_type(global, ty, span.start, before);
        }
        if defines || declarator.attributes.get().is_some_and(|set| set.symbol.alias.is_some()) {
            self.mark_defined(global, span);
        }
        self.apply_attributes(global, specifiers, declarator);
        if is_function && self.scopes.depth() == 0 {
            self.note_inline_specifiers(global, specifiers, defines);
            let level = &mut self.unit.globals[global].attributes.level;
            *level = level.or(self.pragmas.level.filter(|_| defines));
        }
        if matches!(self.scopes.meaning(name), Meaning::Global(other) if self.unit.globals[other].linkage != Linkage::None)
        {
            self.scopes.bind(Namespace::Ordinary, name, Meaning::Global(global), span.start);
        } else if defines || !builtins::exists(self.names().bytes(name)) {
            self.declare(name, span, Meaning::Global(global));
        }
        if self.error_count() > errors {
            self.distrust(Some(name));
        }
        global
    }

    /// The type that `name`, which stands for `id` here, has in the present scope.
    #[inline]
    pub(super) fn visible_type(&self, id: GlobalId, name: Name) -> Type {
        let (types, whole) = (&self.conformance.visible_types, self.unit.globals[id].ty);
        if types.is_empty() {
            return whole;
        }
        let declared = self.scopes.get(Namespace::Ordinary, name).position;
        *types.get(&(id, declared)).or_else(|| types.get(&(id, Position::NONE))).unwrap_or(&whole)
    }

    /// Keeps what a block says of a global's type from the scopes that do not see its declaration. The global
    /// had the type `old`, and `visible` in this scope, until it was declared as `written` at `position`.
    fn note_visible_type(
        &mut self,
        id: GlobalId,
        written: Type,
        position: Position,
        (old, visible): (Type, Option<Type>),
    ) {
        let own = visible.map_or(written, |visible| self.unit.types.redeclared(written, visible));
        let (whole, types) = (self.unit.globals[id].ty, &mut self.conformance.visible_types);
        if own != whole
            || self.scopes.depth() > 0 && old != whole
            || types.contains_key(&(id, Position::NONE))
        {
            types.entry((id, Position::NONE)).or_insert(old);
            types.insert((id, position), own);
        }
    }

    /// Merges a declaration into an earlier one. False if they conflict, so that the new one stands alone.
    fn redeclare(
        &mut self,
        id: GlobalId,
        mut ty: Type,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) -> bool {
        let Global { name: Some(name), position, ty: earlier, linkage, flags, .. } = self.unit.globals[id]
        else {
            return false;
        };
        let is_function = self.types().is(ty, Class::FUNCTION);
        let is_static = specifiers.storage == Storage::Static || specifiers.is_constexpr;
        let returns_void = self.types().signature(ty).is_some_and(|signature| signature.result == Type::VOID);
        if flags.contains(GlobalFlags::IMPLICIT)
            && is_function
            && (returns_void || position == Position::NONE)
        {
            // The earlier type was only a guess, and the calls already checked carry it themselves.
            self.unit.globals[id].position = declarator.span.start;
        } else if !self.check_same_type(name, declarator.span, ty, earlier, position) {
            return false;
        } else {
            let problem = if !self.suits_old_style_definition(id, ty) {
                Some("the prototype of '{}' does not match its old-style definition")
            } else if specifiers.is_constexpr || self.constants.globals.contains(&id) {
                Some("'{}' is 'constexpr', and can be declared only once")
            } else if is_static
                && linkage == Linkage::External
                && !self.unit.globals[id].is_inline_definition()
            {
                Some("static declaration of '{}' follows a non-static one")
            } else if specifiers.storage == Storage::None && !is_function && linkage == Linkage::Internal {
                Some("non-static declaration of '{}' follows a static one")
            } else {
                let differs = (flags ^ specifiers.flags).contains(GlobalFlags::THREAD_LOCAL);
                differs.then_some("only some declarations of '{}' are thread-local")
            };
            if let Some(problem) = problem {
                self.error_with_note(declarator.span, problem, &[&name], (position, DECLARED_HERE));
                return false;
            }
            ty = self.unit.types.redeclared(ty, earlier);
        }
        let global = &mut self.unit.globals[id];
        global.ty = ty;
        global.flags.remove(GlobalFlags::IMPLICIT);
        if is_static {
            global.linkage = Linkage::Internal;
        }
        true
    }

    fn suits_old_style_definition(&self, id: GlobalId, ty: Type) -> bool {
        let prototype = self.types().signature(ty).filter(|signature| signature.has_prototype);
        prototype.zip(self.old_style_definitions.get(&id)).is_none_or(|(prototype, passed)| {
            let agree = |(&left, &right): (&Type, &Type)| self.types().compatible(left, right);
            prototype.parameters.len() == passed.len() && prototype.parameters.iter().zip(passed).all(agree)
        })
    }

    /// Notes that a function or object is being defined, which may happen once.
    fn mark_defined(&mut self, global: GlobalId, span: Span) {
        let earlier = &self.unit.globals[global];
        let may_be_replaced = earlier.flags.contains(GlobalFlags::GNU_INLINE | GlobalFlags::INLINE)
            && !earlier.flags.contains(GlobalFlags::DECLARED_NOT_EXTERN_INLINE);
        if earlier.flags.contains(GlobalFlags::DEFINED) && !may_be_replaced {
            self.error_with_note(
                span,
                "redefinition of '{}'",
                &[&{ earlier.name }],
                (earlier.position, DEFINED_HERE),
            );
        }
        let global = &mut self.unit.globals[global];
        global.flags |= GlobalFlags::DEFINED;
        global.position = span.start;
    }

    /// Keeps the facts from which [`Global::is_inline_definition`] follows, in either sense of `inline`.
    fn note_inline_specifiers(&mut self, global: GlobalId, specifiers: &Specifiers, defines: bool) {
        let (is_inline, is_extern) =
            (specifiers.flags.contains(GlobalFlags::INLINE), specifiers.storage == Storage::Extern);
        let options = self.preprocessor.options();
        let flags = &mut self.unit.globals[global].flags;
        if options.gnu89_inline || options.standard < Standard::C99 {
            *flags |= GlobalFlags::GNU_INLINE;
        }
        if is_extern || !is_inline {
            *flags |= GlobalFlags::DECLARED_NOT_ONLY_INLINE;
        }
        if (is_inline && !is_extern) || (!is_inline && defines) {
            *flags |= GlobalFlags::DECLARED_NOT_EXTERN_INLINE;
        }
    }

    pub(super) fn apply_attributes(
        &mut self,
        id: GlobalId,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) {
        let natural_align = self.types().align_of(declarator.ty);
        let is_function = self.types().is(declarator.ty, Class::FUNCTION);
        let global = &mut self.unit.globals[id];
        global.flags |= specifiers.flags;
        if global.position == declarator.span.start {
            global.spelling = specifiers.spelling;
        }
        let old = &mut global.attributes;
        let earlier_visibility = old.visibility;
        old.visibility = old.visibility.or(self.pragmas.visibilities.last().copied());
        // A declaration may ask for less than its type's alignment, but none lowers that of another.
        let asked_align = declarator.attributes.align();
        old.align = old.align.map(|align| align.max(asked_align.unwrap_or(natural_align))).or(asked_align);
        let Some(set) = declarator.attributes.get() else { return };
        let (flags, new) = set.of_symbol(is_function);
        global.flags |= flags;
        self.facts.advise_global(id, set.advice);
        self.unit.versions.extend(set.versions.iter().map(|version| (id, *version)));
        let differs =
            |old: Option<Name>, new: Option<Name>| old.zip(new).is_some_and(|(old, new)| old != new);
        let conflicts = differs(old.section, new.section) || differs(old.asm_name, new.asm_name);
        *old = SymbolAttributes {
            asm_name: new.asm_name.or(old.asm_name),
            section: new.section.or(old.section),
            alias: new.alias.or(old.alias),
            complaint: new.complaint.or(old.complaint),
            align: old.align,
            visibility: earlier_visibility.or(new.visibility).or(old.visibility),
            thread_model: new.thread_model.or(old.thread_model),
            constructor: new.constructor.or(old.constructor),
            destructor: new.destructor.or(old.destructor),
            level: new.level.or(old.level),
            is_secure_entry: new.is_secure_entry || old.is_secure_entry,
        };
        let name = global.name;
        if flags.contains(GlobalFlags::WEAK_REFERENCE) {
            self.make_weak_reference(id, declarator.span);
        } else if flags.contains(GlobalFlags::WEAK) && global.linkage != Linkage::External {
            self.error(declarator.span, "'{}' is static, and cannot be weak", &[&name]);
        } else if conflicts {
            self.error(declarator.span, "'{}' already has another section or symbol name", &[&name]);
        } else if earlier_visibility.zip(new.visibility).is_some_and(|(old, new)| old != new) {
            self.warn(
                Warning::Attributes,
                declarator.span,
                "'{}' keeps the visibility that it had",
                &[&name],
            );
        }
    }

    /// Checks a declaration that has `weakref`, and makes it one of another unit's symbol.
    fn make_weak_reference(&mut self, id: GlobalId, span: Span) {
        let global = &mut self.unit.globals[id];
        let is_valid = global.linkage == Linkage::Internal
            && global.attributes.asm_name.is_some()
            && !global.flags.contains(GlobalFlags::DEFINED);
        global.linkage = Linkage::External;
        global.flags |= GlobalFlags::WEAK;
        if !is_valid {
            self.error(span, "a 'weakref' must be static, name its target, and have no definition", &[]);
        }
    }

    /// The global for a function that is called whether or not it is declared, with `ty` if it is not.
    pub(super) fn assumed_function(&mut self, name: Name, ty: Type, position: Position) -> GlobalId {
        self.scopes.linked(name).unwrap_or_else(|| {
            let global = self.add_linked(name, ty, Linkage::External, position);
            self.unit.globals[global].flags |= GlobalFlags::IMPLICIT;
            global
        })
    }

    /// Declares a function that is called without a declaration.
    #[cold]
    pub(super) fn declare_implicitly(&mut self, token: Token) {
        let is_repeated = !self.conformance.called_undeclared.insert(token.name);
        if self.is_at_least(Standard::C99) && !is_repeated {
            self.undeclared(token, Role::Function);
        }
        let (ty, position) =
            self.library_type(token.name).map(|ty| (ty, Position::NONE)).unwrap_or_else(|| {
                let signature = Signature {
                    result: Type::INT,
                    parameters: Default::default(),
                    is_variadic: false,
                    has_prototype: false,
                    convention: Default::default(),
                };
                (self.unit.types.function(signature), token.position)
            });
        let global = self.assumed_function(token.name, ty, position);
        self.scopes.bind(Namespace::Ordinary, token.name, Meaning::Global(global), token.position);
    }

    /// Hands on an object's definition: at once, or with the function that holds it.
    pub(super) fn define_object(&mut self, global: GlobalId, data: StaticData) {
        let object = &self.unit.globals[global];
        let is_constant =
            object.ty.is_const() && !object.ty.is_volatile() && !object.flags.contains(GlobalFlags::WEAK);
        if object.name.is_none()
            || self.constants.globals.contains(&global)
            || (is_constant && data.bytes.len() <= LARGEST_READABLE_OBJECT)
        {
            self.readable.insert(global, data.clone());
        }
        let definition = ObjectDefinition { global, data };
        match self.function {
            Some(_) => self.body.statics.push(definition),
            None => self.ready.push_back(Definition::Object(definition)),
        }
    }

    pub(super) fn define_zeroed(&mut self, global: GlobalId) {
        let Global { name, position, ty, .. } = self.unit.globals[global];
        if name.is_none_or(|name| self.scopes.meaning(name) != Meaning::Error) {
            self.require_size(ty, name, position);
        }
        self.define_object(global, StaticData { size: self.types().size_of(ty), ..StaticData::default() });
    }

    /// Defines the aliases of `#pragma weak` and what is still tentative, and checks what only the whole unit shows.
    pub(super) fn finish_unit(&mut self) {
        self.check_inline_definitions();
        for (token, alias) in core::mem::take(&mut self.pragmas.aliases) {
            let declared = self.scopes.linked(token.name).or_else(|| {
                let ty = self.unit.globals[self.scopes.linked(alias)?].ty;
                Some(self.add_linked(token.name, ty, Linkage::External, token.position))
            });
            if let Some(global) = declared.map(|global| &mut self.unit.globals[global]) {
                global.flags |= GlobalFlags::DEFINED;
                global.attributes.alias = Some(alias);
            }
        }
        let mut used_early = None;
        for id in self.unit.globals.keys() {
            let global = &mut self.unit.globals[id];
            let (name, position, flags) = (global.name, global.position, global.flags);
            let is_defined = flags.contains(GlobalFlags::DEFINED);
            if flags.contains(GlobalFlags::TENTATIVE) && !is_defined {
                self.define_tentatively(id);
                continue;
            }
            global.flags.remove(GlobalFlags::COMMON);
            if let Some(target) = global.attributes.alias {
                self.check_alias(name, position, target);
            } else if global.linkage == Linkage::Internal
                && flags.contains(GlobalFlags::REFERENCED)
                && !is_defined
            {
                global.linkage = Linkage::External;
                let uses = &self.conformance.used_early;
                if !used_early.get_or_insert_with(|| HashSet::from_iter(uses.iter().copied())).contains(&id) {
                    continue;
                }
                self.violation(
                    Warning::UndefinedInternal,
                    position,
                    "the static function '{}' is used but never defined",
                    &[&name],
                );
            } else if global.linkage == Linkage::External
                && flags & (GlobalFlags::INLINE | GlobalFlags::GNU_INLINE | GlobalFlags::DEFINED)
                    == GlobalFlags::INLINE
                && self.unit.types.is(global.ty, Class::FUNCTION)
            {
                self.extension(position, "an inline function that is never defined");
            }
        }
    }

    fn check_alias(&mut self, name: Option<Name>, position: Position, target: Name) {
        let globals = &self.unit.globals;
        let is_target = |&id: &GlobalId| {
            let is_defined = globals[id].flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE);
            is_defined && globals[id].linkage != Linkage::None && globals[id].symbol() == Some(target)
        };
        match self.scopes.linked(target).into_iter().chain(globals.keys()).find(is_target) {
            Some(id) => self.unit.globals[id].flags |= GlobalFlags::REFERENCED,
            None => {
                _ = self.error(
                    position,
                    "'{}' is an alias of '{}', which this file does not define",
                    &[&name, &target],
                )
            }
        }
    }

    fn define_tentatively(&mut self, id: GlobalId) {
        let Global { name, position, mut ty, .. } = self.unit.globals[id];
        if let TypeKind::Array(_, Length::Unknown) = self.types().kind(ty) {
            self.warn(
                Warning::TentativeDefinitionArray,
                position,
                "the array '{}' is taken to have one element",
                &[&name],
            );
            ty = self.unit.types.array_of(self.types().element(ty), Length::Fixed(1));
        }
        let global = &mut self.unit.globals[id];
        let may_be_common = global.linkage == Linkage::External
            && global.attributes.section.is_none()
            && !global
                .flags
                .intersects(GlobalFlags::NO_COMMON | GlobalFlags::WEAK | GlobalFlags::THREAD_LOCAL);
        let is_common =
            may_be_common && (self.dialect.common_symbols || global.flags.contains(GlobalFlags::COMMON));
        global.flags.set(GlobalFlags::COMMON, is_common);
        global.flags |= GlobalFlags::DEFINED;
        global.ty = ty;
        self.define_zeroed(id);
    }
}
