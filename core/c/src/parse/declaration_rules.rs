//! The constraints on a declaration: which specifiers, types and initializers go together.
//!
//! The rules are tried in order and only the first that is broken is reported, so one mistake gives one message.

use embcc_base::{Name, Position, Span, Warning};
use embcc_pp::{Standard, TokenKind};

use super::Parser;
use super::attributes::Subject;
use super::declarator::Declarator;
use super::report::DECLARED_HERE;
use super::specifiers::{Base, Specifiers, Storage};
use crate::types::{Class, Type};
use crate::unit::GlobalFlags;

pub(super) const INCOMPLETE: &str = "E0005 '{}' has the incomplete type '{}'";

const FUNCTION_SPECIFIERS: GlobalFlags = GlobalFlags::INLINE.union(GlobalFlags::NO_RETURN);

impl Parser<'_> {
    /// The storage class, with `auto` filled in; `None` if the specifiers do not suit the declarator.
    #[inline(never)]
    pub(super) fn check_declarator(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        has_initializer: bool,
    ) -> Option<Storage> {
        let (in_block, class) = (self.scopes.depth() > 0, self.types().class(declarator.ty));
        let (is_function, is_variable_array) =
            (class.contains(Class::FUNCTION), self.types().is_variable_array(declarator.ty));
        let storage = match specifiers.storage {
            Storage::None if in_block && !is_function => Storage::Auto,
            Storage::None if specifiers.is_constexpr => Storage::Static,
            storage => storage,
        };
        let is_automatic = matches!(storage, Storage::Auto | Storage::Register);
        let is_object = !is_function && storage != Storage::Typedef;
        let alignas = declarator.attributes.get().filter(|set| set.has_alignas).map(|set| set.symbol.align);
        let is_progmem = declarator.attributes.has(GlobalFlags::PROGRAM_MEMORY);
        let is_in_flash = is_object && (is_progmem || declarator.ty.is_in_flash());
        let is_empty =
            has_initializer && self.at(TokenKind::LeftBrace) && self.peek().kind == TokenKind::RightBrace;
        let problem = match storage {
            _ if declarator.ty.is_error() => return None,
            _ if is_in_flash && is_automatic => "'{}' must be 'static' to be in flash",
            _ if is_in_flash && !declarator.ty.is_const() => "'{}' must be 'const' to be in flash",
            _ if alignas.is_some() && (!is_object || storage == Storage::Register) => {
                "'_Alignas' cannot apply to '{}', which is not an object in memory"
            }
            _ if alignas.flatten().is_some_and(|align| align < self.types().align_of(declarator.ty)) => {
                "'_Alignas' cannot give '{}' less alignment than '{}' has"
            }
            Storage::Register if !in_block && is_object => {
                let is_named = declarator.attributes.get().is_some_and(|set| set.symbol.asm_name.is_some());
                if is_named && !has_initializer {
                    return Some(storage);
                }
                "'{}' is 'register' at file scope, so it needs an 'asm' label and no initializer"
            }
            _ if is_automatic && (is_function || !in_block) => "'{}' cannot have automatic storage",
            Storage::Static if is_function && in_block => {
                "the function '{}' cannot be declared 'static' in a block"
            }
            _ if has_initializer && !is_object => "'{}' is not a variable, and cannot have an initializer",
            _ if specifiers.is_constexpr && !has_initializer => {
                "'{}' is 'constexpr', and needs an initializer"
            }
            _ if specifiers.is_constexpr && !self.suits_constant(declarator.ty) => {
                "'{}' is 'constexpr', and cannot have the type '{}'"
            }
            _ if has_initializer && is_variable_array && !is_empty => {
                "the variable-length array '{}' can have no initializer but an empty one"
            }
            Storage::Extern if has_initializer && in_block => {
                "'{}' is 'extern' in a block, and cannot have an initializer"
            }
            _ if specifiers.flags.contains(GlobalFlags::THREAD_LOCAL) && (is_automatic || !is_object) => {
                "'{}' cannot be thread-local, since it is not a static or external variable"
            }
            Storage::None | Storage::Extern if class.contains(Class::VARIABLY_MODIFIED) => {
                "'{}' has linkage, and cannot have a variably modified type"
            }
            Storage::Static if is_variable_array => "the size of the static '{}' is not constant",
            _ if (is_automatic || has_initializer)
                && !class.contains(Class::COMPLETE)
                && !(has_initializer && class.contains(Class::ARRAY)) =>
            {
                INCOMPLETE
            }
            _ => {
                self.check_harmless_rules(specifiers, declarator, storage, has_initializer && !is_empty);
                return Some(storage);
            }
        };
        self.error(declarator.span, problem, &[&declarator.name, &declarator.ty]);
        None
    }

    /// The rules that leave a declaration its meaning when they are broken.
    fn check_harmless_rules(
        &mut self,
        specifiers: &Specifiers,
        declarator: &Declarator,
        storage: Storage,
        has_values: bool,
    ) {
        let is_function = self.types().is(declarator.ty, Class::FUNCTION);
        if is_function && storage != Storage::Typedef {
            self.check_function(specifiers, declarator);
        } else {
            let mut subject = match storage {
                Storage::Typedef => Subject::TYPEDEF,
                Storage::Static => Subject::STATIC,
                Storage::Auto | Storage::Register => Subject::AUTOMATIC,
                Storage::None | Storage::Extern => Subject::STATIC | Subject::PUBLIC,
            };
            subject.set(Subject::THREAD_LOCAL, specifiers.flags.contains(GlobalFlags::THREAD_LOCAL));
            self.check_not_function(subject, specifiers, declarator);
        }
        if let Some(parameters) = &declarator.parameters {
            self.check_no_identifiers(parameters);
        }
        let may_vary = match storage {
            Storage::Extern => false,
            Storage::Typedef => true,
            _ => !self.types().has_folded_size(declarator.ty) || storage != Storage::Static && !has_values,
        };
        if self.types().is(declarator.ty, Class::HAS_FOLDED_LENGTH) && !may_vary {
            self.extension(declarator.span, "a length here that is not an integer constant expression");
        }
    }

    /// Checks the specifiers and attributes of a function.
    pub(super) fn check_function(&mut self, specifiers: &Specifiers, declarator: &Declarator) {
        let public = if specifiers.storage == Storage::Static { Subject::empty() } else { Subject::PUBLIC };
        self.place_typed_attributes(Subject::FUNCTION | public, declarator.ty, &declarator.attributes);
        if specifiers.flags.intersects(FUNCTION_SPECIFIERS)
            && self.preprocessor.options().hosted
            && declarator.name.is_some_and(|name| self.names().bytes(name) == b"main")
        {
            self.extension(declarator.span, "'inline' or '_Noreturn' on 'main'");
        }
    }

    /// Checks the specifiers and attributes of anything but a function.
    #[inline]
    pub(super) fn check_not_function(
        &mut self,
        subject: Subject,
        specifiers: &Specifiers,
        declarator: &Declarator,
    ) {
        self.place_typed_attributes(subject, declarator.ty, &declarator.attributes);
        if specifiers.flags.intersects(FUNCTION_SPECIFIERS) {
            let template = "'{}' is not a function, and cannot be 'inline' or '_Noreturn'";
            self.forbidden(declarator.span, template, &[&declarator.name]);
        }
    }

    /// Checks a declaration that is at its `;` right after the specifiers.
    #[inline(never)]
    pub(super) fn check_without_declarator(&mut self, specifiers: &Specifiers) {
        let &Specifiers { ty, base, storage, flags, position, ref attributes, .. } = specifiers;
        let is_adorned = storage != Storage::None || !flags.is_empty() || ty != ty.unqualified();
        if base == Base::Implicit && !is_adorned && !specifiers.is_constexpr {
            return self.place_attributes(Subject::NOTHING, attributes);
        }
        let declares = base == Base::Tag
            && match self.types().as_record(ty) {
                Some(_) => specifiers.declares_tag,
                None => {
                    self.previous.kind != TokenKind::Identifier
                        || self.fixed_type(ty).is_some()
                        || !self.types().is_complete(ty)
                }
            };
        if ty.is_error() {
            return;
        }
        if specifiers.is_constexpr || base == Base::Inferred || flags.intersects(FUNCTION_SPECIFIERS) {
            self.error(position, "these specifiers need a name to declare", &[]);
        } else if matches!(storage, Storage::Auto | Storage::Register) && self.scopes.depth() == 0 {
            self.error(position, "a declaration at file scope cannot be 'auto' or 'register'", &[]);
        } else if !declares && base == Base::Tag && self.types().as_record(ty).is_none() {
            self.extension(position, "declaring an enumeration again without its constants");
        } else if !declares && !self.is_damaged() {
            self.violation(Warning::MissingDeclarations, position, "this declares nothing", &[]);
        } else if attributes.get().is_some_and(|set| set.unplaced.is_written()) {
            self.forbidden(position, "attributes for a tag go after its keyword", &[]);
        } else {
            self.check_before_tag(attributes);
        }
    }

    /// Checks the specifiers of `what`, which has no storage class.
    #[inline(never)]
    pub(super) fn check_only_type(&mut self, specifiers: &Specifiers, what: &str) {
        if specifiers.storage != Storage::None
            || !specifiers.flags.is_empty()
            || specifiers.is_constexpr
            || specifiers.base == Base::Inferred
        {
            self.error(specifiers.position, "{} can have only type specifiers and qualifiers", &[&what]);
        } else {
            self.check_implicit_int(specifiers, specifiers.position.into(), None);
        }
    }

    /// Checks the specifiers of a type name that starts no compound literal.
    #[inline(never)]
    pub(super) fn check_type_name(&mut self, specifiers: &Specifiers) {
        self.check_only_type(specifiers, "a type name");
        if specifiers.attributes.has_alignas() {
            self.error(specifiers.position, "'_Alignas' cannot apply to a type name", &[]);
        }
    }

    /// Reports specifiers that give no type for `name`.
    #[inline]
    pub(super) fn check_implicit_int(&mut self, specifiers: &Specifiers, span: Span, name: Option<Name>) {
        if specifiers.base == Base::Implicit && self.is_at_least(Standard::C99) {
            let template = if name.is_some() {
                "the type of '{}' defaults to 'int'"
            } else {
                "the type defaults to 'int'"
            };
            self.violation(Warning::ImplicitInt, span, template, &[&name]);
        }
    }

    /// Checks a second `typedef` of one name in one scope.
    pub(super) fn check_repeated_typedef(
        &mut self,
        name: Name,
        span: Span,
        ty: Type,
        earlier: Type,
        at: Position,
    ) {
        let note = (at, DECLARED_HERE);
        if !self.check_same_type(name, span, ty, earlier, at) {
            return;
        }
        if self.types().is(ty, Class::VARIABLY_MODIFIED) {
            self.error_with_note(
                span,
                "'{}' is variably modified, and cannot be defined again",
                &[&name],
                note,
            );
        } else if !self.types().same(ty, earlier) {
            self.error_with_note(
                span,
                "'{}' is defined as '{}' here, and as '{}' before",
                &[&name, &ty, &earlier],
                note,
            );
        } else if self.types().is(ty, Class::HAS_FOLDED_LENGTH) {
            self.extension(
                span,
                "repeating a typedef with a length that is not an integer constant expression",
            );
        } else if !self.preprocessor.context.sources.is_system(at) && at != Position::NONE {
            self.since(Standard::C11, span, "repeating a typedef");
        }
    }
}
