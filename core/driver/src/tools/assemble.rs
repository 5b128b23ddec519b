//! `embas`: assembles one file in NASM's syntax, to an object or a flat binary.

use alloc::format;
use alloc::vec::Vec;

use crate::options::{Argument, CompileKey, Key};
use crate::session::{Failure, OutputFile, Session};
use crate::source::split_suffix;
use crate::{Language, MacroOption, Options, Product, Source, translate};

/// Each format's name, and the suffix of its default output.
const FORMATS: [(&str, Product, &str); 2] =
    [("elf64", Product::Object, "o"), ("bin", Product::FlatBinary, "bin")];

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let mut options = Options::new(embcc_targets::NASM_TARGET);
    let (mut paths, mut output, mut format) = (Vec::new(), None, FORMATS[0]);
    let preprocessor = &mut options.preprocessor;
    for argument in arguments {
        match argument {
            Argument::Input(path) => paths.push(path),
            Argument::Option { key: Key::Output, value } => output = Some(value),
            Argument::Option { key: Key::Compile(key), value } => match key {
                CompileKey::Define => preprocessor.macros.push(MacroOption::Define(value)),
                CompileKey::Undefine => preprocessor.macros.push(MacroOption::Undefine(value)),
                CompileKey::IncludeFile => preprocessor.forced_includes.push(value),
                CompileKey::IncludeFolder => preprocessor.include_folders.push(value),
                _ => return Err(Failure::stray_option()),
            },
            Argument::Option { key: Key::AssembledFormat, value } => {
                let unknown = || Failure::unknown("format", &value, FORMATS.iter().map(|(name, ..)| *name));
                format = FORMATS.into_iter().find(|(name, ..)| *name == value).ok_or_else(unknown)?;
            }
            Argument::Option { .. } => return Err(Failure::stray_option()),
        }
    }
    let [path] = &paths[..] else { return Err(Failure::Usage("name one source file".into())) };
    let (_, product, suffix) = format;
    let source =
        Source { language: Language::Nasm, ..Source::text(path, session.read_input(path)?.to_vec()) };
    let (bytes, _) = session.accept(translate(session.host, &options, &source, product))?;
    let path = output.unwrap_or_else(|| format!("{}.{suffix}", split_suffix(path).0));
    session.print_or_write(Vec::from([OutputFile::plain(path, bytes)]))
}
