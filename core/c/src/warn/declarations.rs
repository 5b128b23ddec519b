//! Declarations that a style may forbid: those that hide another, lack a prototype, or have a variable size.

use alloc::format;

use embcc_base::{Diagnostic, Name, Position, Span, Warning};

use super::Analysis;
use super::facts::Shadow;
use super::unused::Usage;
use crate::tree::LocalId;
use crate::types::{Class, Type};
use crate::unit::{GlobalFlags, GlobalId, Linkage};

impl Analysis<'_> {
    /// A local whose name hides the one declared at `hidden`. It may yet prove to be part of a mere prototype.
    pub fn hides(&mut self, local: LocalId, hidden: Position, is_hidden_local: bool) {
        let warning = if is_hidden_local { Warning::ShadowLocal } else { Warning::Shadow };
        if self.wants(warning) && hidden != Position::NONE && !self.context.sources.is_system(hidden) {
            self.facts.shadows.push(Shadow { local, hidden, warning });
        }
    }

    pub(super) fn report_shadows(&mut self, usages: &[Usage]) {
        for Shadow { local, hidden, warning } in core::mem::take(&mut self.facts.shadows) {
            if let Some(name) = self.body[local].name.filter(|_| usages[local.as_u32() as usize].is_declared)
            {
                let (name, span) = self.named(name, self.body[local].position);
                let scope = if warning == Warning::Shadow { "at file scope" } else { "in an outer block" };
                let message = format!("'{name}' hides a declaration {scope}");
                self.report(
                    Diagnostic::warning(warning, span, message).with_note(hidden, "that declaration is here"),
                );
            }
        }
    }

    /// A `typedef` inside a function.
    pub fn local_typedef(&mut self, name: Name, position: Position) {
        if !self.facts.advice_at((Some(name), position)).may_be_unused {
            self.facts.typedef_count += 1;
            self.facts.unused_typedefs.insert((name, position), self.facts.typedef_count);
        }
    }

    fn has_prototype(&self, global: Option<GlobalId>) -> bool {
        global.map(|global| &self.unit.globals[global]).is_some_and(|global| {
            !global.flags.contains(GlobalFlags::IMPLICIT)
                && self.types().signature(global.ty).is_some_and(|signature| signature.has_prototype)
        })
    }

    /// A declarator that derives `ty`. `earlier` is what has linkage under its name.
    pub fn derived(&mut self, span: Span, ty: Type, earlier: Option<GlobalId>) {
        if self.types().signature(ty).is_some_and(|signature| !signature.has_prototype)
            && !self.has_prototype(earlier)
        {
            self.warn(
                Warning::StrictPrototypes,
                span,
                format_args!("this is not a prototype; give the parameters' types, or 'void' for none"),
            );
        } else if self.types().is_variable_array(ty) {
            self.warn(Warning::Vla, span, format_args!("the array has a variable length"));
        }
    }

    /// The result type of a function, as it was written.
    pub fn result_type(&mut self, ty: Type, position: Position) {
        if (ty.is_const() || ty.is_volatile()) && self.types().is(ty, Class::SCALAR) {
            self.warn(
                Warning::IgnoredQualifiers,
                position,
                format_args!("a qualifier on a function's result has no effect"),
            );
        }
    }

    /// A declaration with linkage inside a function.
    pub fn nested_extern(&mut self, name: Name, span: Span) {
        let name = self.text(name).into_owned();
        self.warn(
            Warning::NestedExterns,
            span,
            format_args!("the external '{name}' is declared inside a function"),
        );
    }

    /// The head of a function's definition, before it is declared.
    pub fn defining(
        &mut self,
        name: Name,
        span: Span,
        has_prototype: bool,
        is_exported: bool,
        earlier: Option<GlobalId>,
    ) {
        let name = self.text(name).into_owned();
        if !has_prototype {
            self.warn(
                Warning::OldStyleDefinition,
                span,
                format_args!("'{name}' is defined in the old style, without a prototype"),
            );
        }
        let was_static = earlier.is_some_and(|global| self.unit.globals[global].linkage == Linkage::Internal);
        if is_exported && !was_static && name != "main" && !self.has_prototype(earlier) {
            self.warn(
                Warning::MissingPrototypes,
                span,
                format_args!(
                    "'{name}' has no earlier prototype; declare it in a header, or make it 'static'"
                ),
            );
        }
    }
}
