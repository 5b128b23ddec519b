//! The built-in C library, compiled member by member as the linker finds symbols undefined.
//!
//! Members are compiled with options of their own, so a program's bytes do not depend on the macros, folders or
//! dialect that its sources were given.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostic, Diagnostics, HashSet, Host, OptLevel, Position, Reported, SourceText};
use embcc_lib::File;
use embcc_link::NamedObject;
use embcc_obj::{Binding, Object};
use embcc_pp::EMBEDDED_FOLDER;

use crate::translate::{Unit, library_of};
use crate::{Options, Outcome, Source};

/// The way into the start-up code.
const ENTRY: &[u8] = b"_start";

/// Serves one link.
pub(crate) struct BuiltInLibrary<'host> {
    host: &'host dyn Host,
    options: Options,
    /// Whether the start-up code, and whether the rest, may be linked.
    start_files: bool,
    functions: bool,
    given: HashSet<&'static str>,
}

impl<'host> BuiltInLibrary<'host> {
    pub(crate) fn new(host: &'host dyn Host, user: &Options, start_files: bool, functions: bool) -> Self {
        let mut options = Options::new(user.target);
        options.threads = user.threads;
        options.preprocessor.private_headers = true;
        options.warnings.silenced = true;
        options.code.level = OptLevel::Speed;
        (options.code.function_sections, options.code.data_sections) = (true, true);
        options.code.verify = user.code.verify;
        Self { host, options, start_files, functions, given: HashSet::default() }
    }
}

fn source_of(member: &File) -> Source {
    let text = Some(SourceText::Embedded(member.source.as_bytes()));
    Source { text, ..Source::file(format!("{EMBEDDED_FOLDER}/{}", member.path)) }
}

fn as_member(
    source: &Source,
    outcome: Outcome<Object<'static>>,
    start_files: bool,
) -> Result<NamedObject<'static>, Diagnostic> {
    let Some(mut object) = outcome.output else {
        let error =
            Diagnostic::error(Position::NONE, format!("the built-in '{}' does not compile", source.path));
        let notes = outcome.messages.iter().map(|message| format!("{message}"));
        return Err(notes
            .fold(error, |error, note| error.with_note(Position::NONE, note.lines().next().unwrap_or(""))));
    };
    for symbol in object.symbols.values_mut().filter(|symbol| symbol.is_exported()) {
        // A member may define several symbols, and the program may have its own version of any of them.
        symbol.binding = if start_files || *symbol.name != *ENTRY { Binding::Weak } else { Binding::Local };
    }
    Ok(NamedObject { name: source.path.clone(), object })
}

impl embcc_link::Library for BuiltInLibrary<'_> {
    fn members_defining(
        &mut self,
        symbols: &[&[u8]],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported> {
        let library = library_of(self.options.target);
        let allowed =
            symbols.iter().filter(|symbol| if **symbol == ENTRY { self.start_files } else { self.functions });
        let members = allowed.filter_map(|symbol| library.member_defining(symbol));
        let sources: Vec<_> =
            members.filter(|member| self.given.insert(member.path)).map(source_of).collect();
        let sources: Vec<_> = sources.iter().collect();
        let outcomes = Unit::run_all(self.host, &self.options, &sources, |unit| unit.object());
        let members = sources
            .iter()
            .zip(outcomes)
            .map(|(source, outcome)| as_member(source, outcome, self.start_files));
        members.map(|member| member.map_err(|error| diagnostics.report(error))).collect()
    }
}
