//! The targets whose C library and linker are not ours: macOS and Windows.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;

use embcc_pp::MacroOption;
use embcc_targets::{ObjectFormat, Target, WINDOWS_DEFINITIONS};

use crate::Options;

/// Why nothing is linked for `target`, if that is so.
pub(crate) fn refusal_to_link(target: &Target) -> Option<String> {
    let command = match target.system.object_format {
        ObjectFormat::Elf => return None,
        ObjectFormat::MachO => "'cc FILE.o' on macOS",
        ObjectFormat::Coff => "'x86_64-w64-mingw32-gcc FILE.o'",
    };
    Some(format!("EmbCC does not link for '{}'; compile with -c, and link with {command}", target.triple))
}

/// Where a header that was not found may be had, if `target` has only the freestanding ones built in.
pub(crate) fn advice_on_headers(target: &Target) -> Option<String> {
    let example = match target.system.object_format {
        ObjectFormat::Elf => return None,
        ObjectFormat::MachO => "$(xcrun --show-sdk-path)",
        ObjectFormat::Coff => "/usr/x86_64-w64-mingw32",
    };
    Some(format!(
        "the C library of '{}' is not built in; name its folder, as in --sysroot={example}",
        target.triple
    ))
}

impl Options {
    /// `-D` and `-U`, after the platform's macros that cannot be looked up by their names' shape.
    pub(crate) fn macros(&self) -> Cow<'_, [MacroOption]> {
        let own = &self.preprocessor.macros;
        if self.target().system.object_format != ObjectFormat::Coff {
            return own.into();
        }
        let allowed =
            WINDOWS_DEFINITIONS.iter().filter(|(_, is_reserved)| *is_reserved || !self.language.strict);
        allowed.map(|(text, _)| MacroOption::Define((*text).into())).chain(own.iter().cloned()).collect()
    }

    /// The headers of the system's C library, and then `-idirafter`.
    pub(crate) fn after_folders(&self) -> Cow<'_, [String]> {
        let own = &self.preprocessor.after_folders;
        match self.system_library.as_ref().filter(|_| !self.preprocessor.no_built_in_headers) {
            Some(library) => [&library.header_folders[..], own].concat().into(),
            None => own.into(),
        }
    }
}
