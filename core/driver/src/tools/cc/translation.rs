//! The options of `embcc` that say how a source is translated, turned into the library's.

use alloc::format;
use alloc::string::String;

use embcc_pp::{MacroOption, Standard};

use super::command::Command;
use crate::options::CompileKey;
use crate::session::Failure;
use crate::tools::values::{add_prefix, choose, count};
use crate::{ByteOrder, OptLevel, Options, Pass, Visibility};

const VISIBILITIES: &[(&[&str], Visibility)] = &[
    (&["default"], Visibility::Default),
    (&["hidden"], Visibility::Hidden),
    (&["protected"], Visibility::Protected),
    (&["internal"], Visibility::Internal),
];

const PACKINGS: &[(&[&str], u32)] = &[(&["1", ""], 1), (&["2"], 2), (&["4"], 4), (&["8"], 8), (&["16"], 16)];

const STORAGE_ORDERS: &[(&[&str], Option<ByteOrder>)] = &[
    (&["big-endian"], Some(ByteOrder::Big)),
    (&["little-endian"], Some(ByteOrder::Little)),
    (&["native"], None),
];

const STANDARDS: &[(&[&str], Standard)] = &[
    (&["c89", "gnu89", "c90", "gnu90", "iso9899:1990"], Standard::C89),
    (&["c95", "iso9899:199409"], Standard::C95),
    (&["c99", "gnu99", "c9x", "gnu9x", "iso9899:1999", "iso9899:199x"], Standard::C99),
    (&["c11", "gnu11", "c1x", "gnu1x", "iso9899:2011"], Standard::C11),
    (&["c17", "gnu17", "c18", "gnu18", "iso9899:2017", "iso9899:2018"], Standard::C17),
    (&["c23", "gnu23", "c2x", "gnu2x", "iso9899:2024"], Standard::C23),
];

impl Command {
    pub(super) fn apply_compile(&mut self, key: CompileKey, value: String) -> Result<(), Failure> {
        let Options { threads, preprocessor, language, code, .. } = &mut self.options;
        match key {
            // Read beforehand, with the options of the machine.
            CompileKey::Target
            | CompileKey::Sysroot
            | CompileKey::Libc
            | CompileKey::Picolibc
            | CompileKey::ShortWideCharacters(_) => {}
            CompileKey::Jobs if value.is_empty() => *threads = None,
            CompileKey::Jobs => *threads = Some(count("-j", &value)?).filter(|count| *count > 0),
            CompileKey::Define => preprocessor.macros.push(MacroOption::Define(value)),
            CompileKey::Undefine => preprocessor.macros.push(MacroOption::Undefine(value)),
            CompileKey::IncludeFolder => preprocessor.include_folders.push(value),
            CompileKey::QuoteFolder => preprocessor.quote_folders.push(value),
            CompileKey::SystemFolder => preprocessor.system_folders.push(value),
            CompileKey::LateFolder => preprocessor.after_folders.push(value),
            CompileKey::EmbedFolder => preprocessor.embed_folders.push(value),
            CompileKey::MacroFile => preprocessor.macro_files.push(value),
            CompileKey::OnlyStandardMacros => preprocessor.only_standard_macros = true,
            CompileKey::KeepDefinitions => preprocessor.keeps_definitions = true,
            CompileKey::GeneratedHeaders => preprocessor.expects_generated_headers = true,
            CompileKey::IncludeFile => preprocessor.forced_includes.push(value),
            CompileKey::PrefixMap { macros, debug } => {
                let maps = [
                    macros.then_some(&mut preprocessor.prefix_map),
                    debug.then_some(&mut code.debug_prefix_map),
                ];
                maps.into_iter().flatten().try_for_each(|map| add_prefix(map, &value))?;
            }
            CompileKey::NoStandardIncludes => preprocessor.no_built_in_headers = true,
            CompileKey::Standard => {
                (language.standard, language.strict) =
                    (choose("standard", &value, STANDARDS)?, !value.starts_with("gnu"));
            }
            CompileKey::Ansi => (language.standard, language.strict) = (Standard::C89, true),
            CompileKey::Freestanding(on) => language.freestanding = on,
            CompileKey::Builtins(on) => language.no_builtins = !on,
            CompileKey::NoBuiltin => language.not_builtin.push(value),
            CompileKey::Common(on) => language.common = on,
            CompileKey::SignedChar(on) => language.signed_char = Some(on),
            CompileKey::ShortEnums(on) => language.short_enums = Some(on),
            CompileKey::UnsignedBitFields(on) => language.unsigned_bit_fields = on,
            CompileKey::SingleConstants(on) => language.single_constants = on,
            CompileKey::Visibility => code.visibility = choose("visibility", &value, VISIBILITIES)?,
            CompileKey::MicrosoftLayout(on) => language.microsoft_layout = Some(on),
            CompileKey::MicrosoftExtensions(on) => language.microsoft_extensions = Some(on),
            CompileKey::Stubs(on) => code.no_plt = !on,
            CompileKey::Interposition(on) => code.no_semantic_interposition = !on,
            CompileKey::ThreadModel => {
                code.thread_model = choose("model", &value, embcc_ir::ThreadModel::NAMES)?
            }
            CompileKey::PackRecords => language.pack = Some(choose("packing", &value, PACKINGS)?),
            CompileKey::StorageOrder => {
                language.storage_order = choose("storage order", &value, STORAGE_ORDERS)?
            }
            CompileKey::Inlining(inlining) => code.inlining = inlining,
            CompileKey::JumpTables(on) => code.no_jump_tables = !on,
            CompileKey::TailCalls(on) => code.no_tail_calls = !on,
            CompileKey::FixedRegister => code.fixed_registers.push(value),
            CompileKey::Gnu89Inline(on) => language.gnu89_inline = on,
            CompileKey::Trigraphs => language.trigraphs = true,
            CompileKey::Level(level) => (code.level, code.smallest) = (level, false),
            CompileKey::Smallest => (code.level, code.smallest) = (OptLevel::Size, true),
            CompileKey::NoPass => self.skip_pass(&value)?,
            CompileKey::WholeProgram(on) => code.whole_program = on,
            CompileKey::FunctionSections(on) => code.function_sections = on,
            CompileKey::DataSections(on) => code.data_sections = on,
            CompileKey::Protect(functions) => code.stack_protection = functions,
            CompileKey::StackUsage => code.stack_usage = true,
            CompileKey::BothSections => (code.function_sections, code.data_sections) = (true, true),
            CompileKey::FunctionAlignment => code.function_alignment = Some(alignment(&value)?),
            CompileKey::FramePointer(on) => code.frame_pointer = on,
        }
        Ok(())
    }

    /// The pass may be the linker's, the optimizer's or the code generator's.
    fn skip_pass(&mut self, name: &str) -> Result<(), Failure> {
        let (code, linker) = (&mut self.options.code, &mut self.link.options.linker);
        if let Some((_, choice)) = linker.passes().into_iter().find(|(known, _)| *known == name) {
            *choice = Some(false);
        } else if let Some(pass) = Pass::named(name) {
            code.skipped_passes.push(pass);
        } else if let Some(pass) = embcc_codegen::Pass::named(name) {
            code.skipped_code_passes.insert(pass);
        } else {
            let names = Pass::names().chain(embcc_codegen::Pass::names());
            return Err(Failure::unknown("pass", name, names.chain(linker.passes().map(|(name, _)| name))));
        }
        Ok(())
    }
}

/// What follows a colon says how much GCC may pad, and here padding has no limit.
fn alignment(value: &str) -> Result<u16, Failure> {
    let bytes =
        value.split(':').next().and_then(|bytes| bytes.parse().ok().filter(|bytes| *bytes <= 1 << 15));
    bytes.ok_or_else(|| Failure::Usage(format!("-falign-functions takes a size up to 32768, not '{value}'")))
}
