//! The built-in C library, compiled member by member as the linker finds symbols undefined.
//!
//! Members are compiled with options of their own, so a program's bytes do not depend on the macros, folders or
//! dialect that its sources were given.
//!
//! The linker learns what a member needs only once it is compiled, which would put a chain such as `printf`, its
//! formatter and its floating-point code on one thread. So members that are likely to be asked for are compiled
//! along with those that are. They reach the linker only when it asks: a wrong guess costs time and nothing else.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::cmp::Reverse;

use embcc_base::{Diagnostic, Diagnostics, HashMap, Host, OptLevel, Position, Reported, SortCompactly};
use embcc_lib::{File, Library};
use embcc_link::{NamedObject, Progress};
use embcc_obj::archive::{Member, write_archive};
use embcc_obj::elf::write_object;
use embcc_obj::{Binding, Object};
use embcc_pp::EMBEDDED_FOLDER;
use embcc_targets::Processor;

use crate::tailoring::Tailor;
use crate::translate::{Unit, library_of};
use crate::{Input, LinkOptions, MacroOption, Options, Outcome, Source};

/// What `-l` may call it.
pub(super) const BUILT_IN_NAMES: &[&str] = &[
    "c",
    "m",
    "gcc",
    "pthread",
    "dl",
    "rt",
    "g",
    "c_nano",
    "g_nano",
    "nosys",
    "printf_flt",
    "printf_min",
    "scanf_flt",
    "scanf_min",
];
/// The way into the start-up code.
const ENTRY: &[u8] = b"_start";
/// Holds the start-up code that means nothing without a board.
const BOARD_FOLDER: &str = "/board/";
/// Holds what somebody else's start-up code expects of a compiler's runtime, and ours does in another way.
const FOREIGN_SYSTEM: &str = "foreign";

/// Serves one link.
pub(crate) struct BuiltInLibrary<'host> {
    host: &'host dyn Host,
    options: Options,
    /// Whether the start-up code, and whether the rest, may be linked.
    start_files: bool,
    functions: bool,
    has_board: bool,
    /// Whether the C library is somebody else's, or the program's that loads this one.
    only_runtime: bool,
    tailor: Tailor,
    /// Members that the linker has, and that lack something which the program has since proved to use.
    outdated: Vec<&'static File>,
    /// By path: each member that has been compiled, until the linker takes it.
    compiled: HashMap<&'static str, Option<Result<NamedObject<'static>, Diagnostic>>>,
}

impl<'host> BuiltInLibrary<'host> {
    pub(crate) fn new(host: &'host dyn Host, user: &Options, link: &LinkOptions, functions: bool) -> Self {
        let mut options = Options::for_processor(user.processor.clone());
        options.threads = user.threads;
        options.preprocessor.private_headers = true;
        options.warnings.silenced = true;
        options.code.level = if user.target().system.is_bare { OptLevel::Size } else { OptLevel::Speed };
        (options.code.function_sections, options.code.data_sections) = (true, true);
        options.code.fixed_registers.clone_from(&user.code.fixed_registers);
        (options.code.verify, options.code.whole_program) = (user.code.verify, user.code.whole_program);
        // A debugger must find its way out of the library, but should not step into it.
        (options.code.call_frames, options.code.no_unwind_tables) = (user.code.debug, true);
        options.code.smallest = user.code.smallest;
        let board = link.linker.serving_board();
        let macros = board.iter().flat_map(|board| board.library_macros());
        let arguments = link.emulated_arguments.as_deref().filter(|_| board.is_some()).map(arguments_macro);
        let only_runtime =
            user.system_library.is_some() || link.linker.loading == embcc_link::Loading::Shared;
        let start_up = (only_runtime || link.no_start_files).then(|| "FOREIGN_START_UP".into());
        options.preprocessor.macros.extend(macros.chain(arguments).chain(start_up).map(MacroOption::Define));
        Self {
            host,
            options,
            start_files: !link.no_start_files,
            has_board: board.is_some(),
            only_runtime,
            functions,
            tailor: Tailor::new(user.target(), link),
            outdated: Vec::new(),
            compiled: HashMap::default(),
        }
    }

    /// Only what stands in for GCC's `libgcc.a`.
    pub(crate) fn runtime(host: &'host dyn Host, processor: Processor) -> Self {
        let link = LinkOptions { no_start_files: true, ..LinkOptions::default() };
        Self { only_runtime: true, ..Self::new(host, &Options::for_processor(processor), &link, true) }
    }

    fn library(&self) -> Library<'static> {
        library_of(self.options.target()).avoiding(self.options.processor.forbidden_registers)
    }

    /// Every member with all of its features, as an archive for any linker.
    pub(crate) fn archive(&self) -> Result<Vec<u8>, String> {
        let is_wanted = |member: &&File| self.has_board || !member.path.contains(BOARD_FOLDER);
        let sources =
            Vec::from_iter(self.library().members().filter(is_wanted).map(|member| source_of(member, "")));
        let outcomes = Unit::objects(self.host, &self.options, &Vec::from_iter(&sources));
        let mut files = Vec::new();
        for (source, outcome) in sources.iter().zip(outcomes) {
            let member = as_member(source, outcome, self.library(), true).map_err(|error| error.message)?;
            let name = member.name[EMBEDDED_FOLDER.len() + 1..].replace('/', "-") + ".o";
            files.push((name, write_object(&member.object).map_err(|error| error.0)?));
        }
        let members = files.iter().map(|(name, data)| Member { name: name.as_bytes(), data });
        write_archive(&Vec::from_iter(members), true).map_err(|error| error.0)
    }

    /// Those of `wanted` that the linker has not had in their present form.
    fn give(
        &mut self,
        wanted: &[&'static File],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported> {
        self.compile(wanted);
        let members = wanted.iter().filter_map(|member| self.compiled.get_mut(member.path)?.take());
        members.map(|member| member.map_err(|error| diagnostics.report(error))).collect()
    }

    /// Compiles those of `wanted` that are new and, if there are threads to spare, the members that they lead to.
    fn compile(&mut self, wanted: &[&'static File]) {
        let library = self.library();
        let mut is_new = |member: &&'static File| self.compiled.try_insert(member.path, None).is_ok();
        let mut members: Vec<_> = wanted.iter().copied().filter(&mut is_new).collect();
        if self.functions && self.options.thread_count(self.host) > 1 {
            let mut next = 0;
            while let Some(member) = members.get(next) {
                let source = member.source();
                let called = private_names(&source).filter_map(|name| library.member_defining(name));
                members.extend(called.filter(&mut is_new));
                next += 1;
            }
        }
        // The longest job should not be the last to start.
        members.sort_compactly_by_key(|member| Reverse(member.size()));
        let sources: Vec<_> = members
            .iter()
            .map(|member| source_of(member, &self.tailor.definitions_for(member.path)))
            .collect();
        let outcomes = Unit::objects(self.host, &self.options, &Vec::from_iter(&sources));
        for ((member, source), outcome) in members.iter().zip(&sources).zip(outcomes) {
            self.compiled.insert(member.path, Some(as_member(source, outcome, library, self.start_files)));
        }
    }
}

/// Whether the member of this path has routines that the code generator calls.
pub(crate) fn is_runtime(path: &str) -> bool {
    path.split('/').any(|folder| ["runtime", "arch"].contains(&folder)) && !path.contains("/math/")
}

/// With avr-libc, `-u vfprintf -lprintf_min` and the like choose among formatters. Ours fit themselves to the program,
/// which they could not do if such a reference stood.
pub(super) fn ignore_choice_of_formatters(inputs: &[Input], undefined: &mut Vec<String>) {
    for input in inputs {
        if let Input::Library(name) = input
            && let Some((family, "min" | "flt")) = name.split_once('_')
        {
            undefined.retain(|symbol| symbol.strip_prefix("vf") != Some(family));
        }
    }
}

/// Defines a list of writable C strings, each followed by a comma.
fn arguments_macro(words: &[String]) -> String {
    let escaped = |word: &String| word.bytes().map(|byte| format!("\\{byte:o}")).collect::<String>();
    let strings: String = words.iter().map(|word| format!("(char[]){{\"{}\"}},", escaped(word))).collect();
    format!("EMULATED_ARGUMENTS={strings}")
}

/// The words of a source that start with two underscores. Members call each other by such names, which programs
/// do not define.
fn private_names(source: &str) -> impl Iterator<Item = &[u8]> {
    let words = source.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    words.filter(|word| word.starts_with(b"__"))
}

fn source_of(member: &File, definitions: &str) -> Source {
    let text = Some(match definitions {
        "" => member.source().into(),
        definitions => format!("{definitions}#line 1\n{}", member.source()).into_bytes().into(),
    });
    Source { text, ..Source::file(format!("{EMBEDDED_FOLDER}/{}", member.path)) }
}

fn as_member(
    source: &Source,
    outcome: Outcome<Object<'static>>,
    library: Library,
    start_files: bool,
) -> Result<NamedObject<'static>, Diagnostic> {
    let Some(mut object) = outcome.output else {
        let error =
            Diagnostic::error(Position::NONE, format!("the built-in '{}' does not compile", source.path));
        let notes = outcome.messages.iter().map(|message| format!("{message}"));
        return Err(notes
            .fold(error, |error, note| error.with_note(Position::NONE, note.lines().next().unwrap_or(""))));
    };
    // A member may define several symbols, and the program may have its own version of any of them. Not so of what
    // the index does not list for it: that is an interrupt handler, without which the member would not work.
    let is_offered =
        |name: &[u8]| library.member_defining(name).is_some_and(|it| source.path.ends_with(it.path));
    for symbol in object.symbols.values_mut().filter(|symbol| symbol.is_exported()) {
        if is_offered(&symbol.name) {
            symbol.binding =
                if start_files || *symbol.name != *ENTRY { Binding::Weak } else { Binding::Local };
        } else if symbol.binding == Binding::Global {
            symbol.visibility = embcc_obj::Visibility::Protected;
        }
    }
    Ok(NamedObject { name: source.path.clone(), object })
}

impl embcc_link::Library for BuiltInLibrary<'_> {
    fn replaces(&self, file: &str) -> bool {
        let name = file.strip_prefix("lib").and_then(|rest| rest.strip_suffix(".a"));
        name.is_some_and(|name| BUILT_IN_NAMES.contains(&name))
    }

    fn members_defining(
        &mut self,
        symbols: &[&[u8]],
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported> {
        let library = self.library();
        let foreign = Library::new(FOREIGN_SYSTEM, self.options.target().architecture.name);
        let allowed = |symbol: &&[u8]| {
            let is_foreign = |member: &&File| member.path.split('/').nth(1) == Some(FOREIGN_SYSTEM);
            let for_foreign = self.only_runtime.then(|| foreign.member_defining(symbol).filter(is_foreign));
            for_foreign.flatten().or_else(|| library.member_defining(symbol)).filter(|member| match *symbol {
                _ if self.only_runtime => self.functions && (is_runtime(member.path) || is_foreign(member)),
                _ if member.path.contains(BOARD_FOLDER) => self.start_files && self.has_board,
                ENTRY => self.start_files,
                _ => self.functions,
            })
        };
        let wanted: Vec<_> =
            symbols.iter().filter_map(allowed).filter(|member| !self.outdated.contains(member)).collect();
        self.give(&wanted, diagnostics)
    }

    fn observe(&mut self, progress: &Progress<'_>) {
        let mut sections = progress.objects().flat_map(|(object, _)| object.sections.values());
        self.options.code.call_frames |=
            self.compiled.is_empty() && sections.any(|it| *it.name == *b".debug_info");
        let is_affected = self.tailor.observe(progress);
        let outdated = self.compiled.extract_if(|path, _| is_affected(path));
        let given = outdated.filter(|(_, waiting)| waiting.is_none());
        self.outdated.extend(given.filter_map(|(path, _)| embcc_lib::file(path)));
    }

    fn revised_members(
        &mut self,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<NamedObject<'static>>, Reported> {
        let mut outdated = core::mem::take(&mut self.outdated);
        outdated.sort_compactly();
        self.give(&outdated, diagnostics)
    }
}
