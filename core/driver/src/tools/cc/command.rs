//! What an `embcc` command line asks for: its arguments and environment, turned into the library's options.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_targets::Target;

use super::STANDARD_INPUT_NAME;
use super::diagnostics::DiagnosticOptions;
use super::inspect::Question;
use super::machine::{MachineOptions, assembler_symbols};
use super::make_rule::RuleOptions;
use crate::link::search::file_in;
use crate::options::{self, Argument, CommandKey, Key, Query, Stage, Tool};
use crate::session::{Failure, STANDARD_STREAM, Session};
use crate::source::split_suffix;
use crate::tools::choose;
use crate::tools::ld::LinkCommand;
use crate::{Input, Language, MacroOption, Options, Source, View};

/// The last second of the year 9999, past which `__DATE__` has no spelling.
const LATEST_EPOCH: i64 = 253_402_300_799;

/// Flags that shape the run, not the translation.
#[derive(Default)]
pub(super) struct Flags {
    pub(super) no_line_markers: bool,
    pub(super) dump_macros: bool,
    /// With the value of the option that asked.
    pub(super) query: Option<(Query, String)>,
    pub(super) is_verbose: bool,
    pub(super) keeps_stages: bool,
    /// What `-Wl,--version` or `-Wl,--help` prints in place of linking.
    pub(super) linker_text: Option<String>,
    pub(super) fix: bool,
    /// An input that its suffix makes a header.
    pub(super) header: Option<String>,
    uses_threads: bool,
    pub(super) remarks_as_json: bool,
}

pub(super) struct Command {
    pub(super) options: Options,
    pub(super) stage: Stage,
    /// What `inspect` shows, or what `why` asks.
    pub(super) view: Option<View>,
    pub(super) question: Option<Question>,
    pub(super) output: Option<String>,
    /// Holds the sources too, since their place among the other inputs matters.
    pub(super) link: LinkCommand,
    pub(super) rules: RuleOptions,
    pub(super) flags: Flags,
    pub(super) diagnostics: DiagnosticOptions,
    /// The language of `-x`, for the inputs that follow.
    language: Option<Language>,
    /// Those of every `-Wa`, since an option and its value may come in two.
    assembler_words: Vec<String>,
}

impl Command {
    pub(super) fn new(
        session: &mut Session,
        arguments: Vec<Argument>,
        default_target: &'static Target,
    ) -> Result<Self, Failure> {
        let environment = |name| session.host.environment(name).filter(|value| !value.is_empty());
        let arguments = with_preprocessor_words(arguments)?;
        let machine = MachineOptions::of(&arguments);
        let mut command = Self {
            options: Options::for_processor(machine.processor(session.host, default_target)?),
            stage: Stage::Link,
            view: None,
            question: None,
            output: None,
            link: LinkCommand::default(),
            rules: RuleOptions::default(),
            flags: Flags::default(),
            diagnostics: DiagnosticOptions::default(),
            language: None,
            assembler_words: Vec::new(),
        };
        command.options.system_library = machine.system_library(session.host, &command.options.processor)?;
        command.link.is_hosted = !command.options.target().system.is_bare;
        let (board, linker) = (machine.board()?, &mut command.link.options.linker);
        linker.chip = command.options.processor.chip.clone().filter(|_| board.is_none());
        linker.board = board;
        command.options.code.verify = environment("EMBCC_VERIFY").is_some_and(|value| value != "0");
        command.options.preprocessor.epoch =
            environment("SOURCE_DATE_EPOCH").as_deref().map(epoch).transpose()?;

        let mut arguments = command.read_subcommand(arguments)?;
        // An option of the linker and its value may come in separate `-Wl,` words.
        let mut linker_words = Vec::new();
        while let Some(argument) = arguments.next() {
            let Some(words) = words_for_linker(&argument) else {
                command.apply(session, argument)?;
                continue;
            };
            linker_words.extend(words);
            if arguments.peek().and_then(words_for_linker).is_none() {
                command.pass_to_linker(session, core::mem::take(&mut linker_words))?;
            }
        }

        command.options.assembler_symbols = assembler_symbols(&command.assembler_words)?;
        if command.flags.uses_threads && command.link.is_hosted {
            command.use_threads(session);
        }
        command.rules.check()?;
        command.check_inspection()?;
        command.diagnostics.report_unknown_names(session, &command.options.warnings)?;
        if command.rules.only {
            command.stage = Stage::Preprocess;
        } else if command.options.preprocessor.expects_generated_headers {
            return Err(Failure::Usage("-MG needs -M or -MM".into()));
        }
        Ok(command)
    }

    fn check_unwind_tables(&self, are_wanted: bool) -> Result<(), Failure> {
        let target = self.options.target();
        // Windows has tables of its own, always.
        if are_wanted && !target.system.has_unwind_tables && target.can_link() {
            return Err(Failure::Usage(format!("unwind tables are not supported for '{}'", target.triple)));
        }
        Ok(())
    }

    fn apply(&mut self, session: &mut Session, argument: Argument) -> Result<(), Failure> {
        match argument {
            Argument::Input(path) => self.add_input(session, path)?,
            Argument::Option { key: Key::Output, value } => self.output = Some(value),
            Argument::Option { key: Key::Command(key), value } => self.apply_command(session, key, &value)?,
            Argument::Option { key: Key::Compile(key), value } => self.apply_compile(key, value)?,
            Argument::Option { key: Key::Inspect(key), value } => self.apply_inspect(session, key, value)?,
            Argument::Option { key: Key::Warning(key), value } => {
                self.diagnostics.apply(&mut self.options.warnings, key, &value)?
            }
            Argument::Option { key: Key::Dependency(key), value } => self.rules.apply(key, value)?,
            Argument::Option { key: Key::AssemblerWords, value } => {
                self.assembler_words.extend(value.split(',').map(String::from))
            }
            Argument::Option { key: Key::Machine(_), .. } => {}
            Argument::Option { .. } => self.link.apply(argument)?,
        }
        Ok(())
    }

    /// `-pthread`. Before version 2.34, glibc has its threads in a library of their own.
    fn use_threads(&mut self, session: &Session) {
        self.options.preprocessor.macros.insert(0, MacroOption::Define("_REENTRANT".into()));
        let folders = self.options.system_library.as_ref().map_or(&[][..], |it| &it.library_folders);
        let is_linked = !self.link.options.no_default_libraries && self.link.require_inputs().is_ok();
        if is_linked && file_in(session.host, folders, "libpthread.a").is_some() {
            self.link.inputs.push(Input::Library("pthread".into()));
        }
    }

    fn pass_to_linker(&mut self, session: &mut Session, words: Vec<String>) -> Result<(), Failure> {
        for argument in options::parse(Tool::Linker, options::expand_response_files(session, words)?)? {
            match argument {
                Argument::Option { key: Key::Output, value } => self.output = Some(value),
                Argument::Option { key: Key::Help, .. } => {
                    self.flags.linker_text = Some(options::help(Tool::Linker))
                }
                Argument::Option { key: Key::Version, .. } => {
                    self.flags.linker_text = Some(options::version(Tool::Linker))
                }
                _ => self.link.apply(argument)?,
            }
        }
        Ok(())
    }

    fn add_input(&mut self, session: &mut Session, path: String) -> Result<(), Failure> {
        let refuse = |what| Err(Failure::Usage(format!("'{path}': {what} not supported")));
        let language = match (self.language.or(Language::of_path(&path)), split_suffix(&path).1) {
            (Some(language), _) => language,
            (None, "C") => return refuse("a capital .C means C++ unless '-x c' comes first, and C++ is"),
            (None, "cc" | "cpp" | "cxx" | "c++" | "cp" | "CPP" | "ii" | "hpp") => {
                return refuse("C++ is");
            }
            (None, "h") => {
                self.flags.header.get_or_insert_with(|| path.clone());
                Language::C
            }
            (None, _) if path == STANDARD_STREAM => Language::C,
            (None, _) => return self.link.apply(Argument::Input(path)),
        };
        let source = if path == STANDARD_STREAM {
            Source::text(STANDARD_INPUT_NAME, session.read_standard_input()?)
        } else {
            session.protect([path.clone()]);
            Source::file(path)
        };
        self.link.inputs.push(Input::Source(Source { language, ..source }));
        Ok(())
    }

    fn apply_command(&mut self, session: &mut Session, key: CommandKey, value: &str) -> Result<(), Failure> {
        let (flags, link) = (&mut self.flags, &mut self.link.options);
        match key {
            CommandKey::StopAfter(stage) => self.stage = self.stage.min(stage),
            CommandKey::Language => self.language = choose("language", value, LANGUAGES)?,
            CommandKey::NoLineMarkers => flags.no_line_markers = true,
            CommandKey::DumpMacros => flags.dump_macros = true,
            CommandKey::Ask(query) => flags.query = Some((query, value.into())),
            CommandKey::Verbose => flags.is_verbose = true,
            CommandKey::Threads => flags.uses_threads = true,
            CommandKey::ToolFolder => {
                let headers = format!("{}/include", value.trim_end_matches('/'));
                self.options
                    .preprocessor
                    .system_folders
                    .extend(session.host.probe(&headers).map(|_| headers));
                link.linker.search_folders.push(value.into());
            }
            CommandKey::KeepStages => flags.keeps_stages = true,
            CommandKey::Debug(level) => {
                let code = &mut self.options.code;
                let levels = [(&["0"][..], 0), (&["1"], 1), (&["2"], 2), (&["3"], 3)];
                let stated =
                    if value.is_empty() { level } else { Some(choose("debug level", value, &levels)?) };
                code.debug_level = stated.or(code.debug_level.filter(|level| *level > 2));
                code.debug = stated != Some(0);
            }
            CommandKey::DwarfVersion => {
                let versions = [(&["4", "3", "2"][..], true), (&["5"], false)];
                (self.options.code.debug, self.options.code.dwarf_4) =
                    (true, choose("DWARF version", value, &versions)?);
            }
            CommandKey::Exceptions(are_wanted) => {
                self.check_unwind_tables(are_wanted)?;
                self.options.language.exceptions = are_wanted
            }
            CommandKey::UnwindTables(is_wanted) => {
                self.check_unwind_tables(is_wanted)?;
                self.options.code.no_unwind_tables = !is_wanted
            }
            CommandKey::Json(is_json) => session.set_json(is_json),
            CommandKey::ListEdits => session.list_edits(),
            CommandKey::Fix => flags.fix = true,
            CommandKey::Colour(colour) => session.set_colour(colour),
            CommandKey::Static => link.is_static = true,
            CommandKey::StartFile => link.start_variant = Some(value.into()),
            CommandKey::NoStartFiles => link.no_start_files = true,
            CommandKey::NoDefaultLibraries => link.no_default_libraries = true,
            CommandKey::NoStandardLibraries => {
                (link.no_start_files, link.no_default_libraries) = (true, true)
            }
        }
        Ok(())
    }
}

const LANGUAGES: &[(&[&str], Option<Language>)] = &[
    (&["c"], Some(Language::C)),
    (&["cpp-output"], Some(Language::PreprocessedC)),
    (&["assembler"], Some(Language::Assembly)),
    (&["assembler-with-cpp"], Some(Language::AssemblyWithPreprocessor)),
    (&["nasm"], Some(Language::Nasm)),
    (&["ir"], Some(Language::Ir)),
    (&["none"], None),
];

/// Puts the options of each run of `-Wp,` and `-Xpreprocessor` in its place.
fn with_preprocessor_words(arguments: Vec<Argument>) -> Result<Vec<Argument>, Failure> {
    let (mut all, mut passed) = (Vec::with_capacity(arguments.len()), Vec::new());
    for argument in arguments.into_iter().map(Some).chain([None]) {
        match argument {
            Some(Argument::Option { key: Key::PreprocessorWord, value }) => passed.push(value),
            Some(Argument::Option { key: Key::PreprocessorWords, value }) => {
                passed.extend(value.split(',').map(String::from));
            }
            other => {
                let words = passed.drain(..).flat_map(|word| {
                    let takes_file = matches!(&*word, "-MD" | "-MMD");
                    [word].into_iter().chain(takes_file.then(|| "-MF".into()))
                });
                all.extend(options::parse(Tool::Compiler, words.collect())?.into_iter().chain(other));
            }
        }
    }
    Ok(all)
}

fn words_for_linker(argument: &Argument) -> Option<Vec<String>> {
    match argument {
        Argument::Option { key: Key::LinkerWord, value } => Some(Vec::from([value.clone()])),
        Argument::Option { key: Key::LinkerWords, value } => {
            Some(value.split(',').filter(|word| !word.is_empty()).map(String::from).collect())
        }
        _ => None,
    }
}

fn epoch(text: &str) -> Result<i64, Failure> {
    text.parse().ok().filter(|seconds| (0..=LATEST_EPOCH).contains(seconds)).ok_or_else(|| {
        Failure::Usage(format!(
            "SOURCE_DATE_EPOCH must be a count of seconds from 0 to {LATEST_EPOCH}, not '{text}'"
        ))
    })
}
