//! `--doctor`: why each undefined symbol of a link is undefined.
//!
//! The link is tried as usual, and nothing is written. The inputs' symbol tables are then searched for what was
//! probably meant, and the name itself often tells where it should have come from.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{ErrorCode, Host, nearest};
use embcc_obj::archive::Archive;
use embcc_obj::elf::read_object;
use embcc_obj::{Binding, Place, SymbolKind};
use embcc_targets::TARGETS;

use super::ld::LinkCommand;
use crate::link::search::read_all;
use crate::translate::library_of;
use crate::{Input, Message, MessageNote, Options, Product, translate};

/// Starts of the names that the C++ runtime defines.
const CPP_RUNTIME: &[&str] = &[
    "__cxa_",
    "__gxx_",
    "_Unwind_",
    "_Znw",
    "_Zna",
    "_Zdl",
    "_Zda",
    "_ZSt",
    "_ZNSt",
    "_ZNKSt",
    "_ZTVN10__cxxabiv1",
];
/// What the names that linker scripts define for start-up code end in.
const SCRIPT_ENDINGS: &[&str] =
    &["data", "bss", "stack", "text", "heap", "start", "end", "top", "limit", "load", "size", "base"];

struct Definition {
    name: String,
    file: String,
    is_static: bool,
}

/// Adds a note with the likely cause to each message about an undefined symbol.
pub(super) fn examine(host: &dyn Host, options: &Options, command: &LinkCommand, messages: &mut [Message]) {
    let is_undefined = |message: &Message| message.code == Some(ErrorCode::UNDEFINED_SYMBOL);
    if !messages.iter().any(is_undefined) {
        return;
    }
    let mut definitions = Vec::new();
    for input in &command.inputs {
        let file = match input {
            Input::Source(source) => translate(host, options, source, Product::Object)
                .output
                .map(|bytes| (source.path.clone(), bytes)),
            _ => (read_all(host, 1, &[input], &command.options.linker).into_iter().flatten())
                .find_map(|(mut found, _)| found.pop())
                .map(|file| (file.path, file.bytes.to_vec())),
        };
        let Some((path, bytes)) = file else { continue };
        add_definitions(&path, &bytes, &mut definitions);
        for member in Archive::parse(&bytes).and_then(|archive| archive.members()).unwrap_or_default() {
            add_definitions(
                &format!("{path}({})", String::from_utf8_lossy(member.name)),
                member.data,
                &mut definitions,
            );
        }
    }
    for message in messages.iter_mut().filter(|message| is_undefined(message)) {
        let text = cause(message.subject.as_deref().unwrap_or_default(), &definitions);
        message.notes.push(MessageNote { place: None, text });
    }
}

fn add_definitions(file: &str, bytes: &[u8], definitions: &mut Vec<Definition>) {
    let Ok(object) = read_object(bytes) else { return };
    let defined = object.symbols.values().filter(|symbol| {
        symbol.place != Place::Undefined && !matches!(symbol.kind, SymbolKind::File | SymbolKind::Section)
    });
    definitions.extend(defined.map(|symbol| Definition {
        name: String::from_utf8_lossy(&symbol.name).into(),
        file: file.into(),
        is_static: symbol.binding == Binding::Local,
    }));
}

/// The name of the function at file scope that a C++ symbol stands for.
fn unmangled(symbol: &str) -> Option<&str> {
    let rest = symbol.strip_prefix("_Z")?;
    let (length, rest) = rest.split_at(rest.find(|character: char| !character.is_ascii_digit())?);
    rest.get(..length.parse().ok()?)
}

fn cause(name: &str, definitions: &[Definition]) -> String {
    let exported = || definitions.iter().filter(|definition| !definition.is_static);
    let member = TARGETS.iter().find_map(|target| library_of(target).member_defining(name.as_bytes()));
    let plain = name.trim_matches('_').to_ascii_lowercase();
    if let Some(Definition { file, .. }) =
        definitions.iter().find(|definition| definition.is_static && definition.name == name)
    {
        format!("{file} defines '{name}' as 'static', which hides it from other files")
    } else if let Some(Definition { file, .. }) =
        exported().find(|definition| unmangled(&definition.name) == Some(name))
    {
        format!("{file} defines '{name}' as C++; declare it 'extern \"C\"' there")
    } else if let Some(Definition { file, name, .. }) =
        exported().find(|definition| unmangled(name) == Some(&definition.name))
    {
        format!("{file} defines '{name}' as C; declare it 'extern \"C\"' where C++ uses it")
    } else if let Some(member) = member {
        let part = if member.path.contains("runtime/") {
            "the compiler's runtime"
        } else {
            "the C library or its start-up code"
        };
        format!(
            "'{name}' is in {part}, which embcc links and embld does not; link with embcc, without -nostdlib"
        )
    } else if CPP_RUNTIME.iter().any(|start| name.starts_with(start)) {
        format!("'{name}' is in the C++ runtime, which EmbCC does not have; link your C++ compiler's")
    } else if name.starts_with("_ZTV") || name.starts_with("_ZTI") {
        "a C++ class's tables go with its key function, the first virtual one that is not inline; define that"
            .into()
    } else if let Some(other) = nearest(name.as_bytes(), exported().map(|definition| &definition.name)) {
        format!("the inputs define '{other}'; is one of the two misspelt?")
    } else if name == "main" {
        "no input has a function 'main'; add the file that does, or use -c to compile without linking".into()
    } else if name.starts_with('_') && SCRIPT_ENDINGS.iter().any(|ending| plain.ends_with(ending)) {
        format!("'{name}' looks like a symbol of a linker script; give the project's own script with -T")
    } else {
        "no input defines it; add the file or library that does, and check that it is not only 'inline' or left out by #if".into()
    }
}
