//! The targets whose C library and linker are not ours: macOS and Windows.

use alloc::format;
use alloc::string::String;

use embcc_targets::{ObjectFormat, Target};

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
