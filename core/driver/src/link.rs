//! From inputs to a program: sources are compiled in parallel, libraries found, files read, and everything
//! handed to the linker in memory.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Host, Position, Reported};
use embcc_link::{Library, Loading, NamedObject, Recompiler, Request, is_shared_library};
use embcc_obj::Format;
use embcc_obj::archive::Archive;
use embcc_obj::elf::read_object;
use embcc_targets::{ExecutableFormat, TARGETS, Target};

use crate::library::BuiltInLibrary;
use crate::search::{self, Mode};
use crate::source::file_name;
use crate::system_library::advice_on_file;
use crate::translate::Unit;
use crate::whole_program::WholeProgram;
use crate::{LinkerOptions, Options, Outcome, Source, Warnings, machines};

/// What `-l` may call the built-in library.
pub(crate) const BUILT_IN_NAMES: &[&str] =
    &["c", "m", "gcc", "pthread", "dl", "rt", "g", "c_nano", "g_nano", "nosys"];

/// Something to link.
#[derive(Clone)]
#[non_exhaustive]
pub enum Input {
    /// A source, to be compiled first.
    Source(Source),
    /// The path of an object or an archive.
    File(String),
    /// An object or an archive that is in no file.
    Bytes {
        /// What messages and linker scripts call it.
        name: String,
        /// Its contents.
        bytes: Vec<u8>,
    },
    /// What follows `-l`.
    Library(String),
    /// Says whether every member of the archives that follow is linked, needed or not.
    WholeArchive(bool),
    /// Says whether the shared libraries that follow are left out unless something uses them.
    AsNeeded(bool),
    /// Says whether the `-l` options that follow find only archives.
    OnlyStatic(bool),
}

/// How a program is linked.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// The choices of the linker itself.
    pub linker: LinkerOptions,
    /// `-nostartfiles`.
    pub no_start_files: bool,
    /// `-static`, with the system's C library.
    pub is_static: bool,
    /// `-no-pie`, likewise.
    pub is_fixed: bool,
    /// `-nodefaultlibs`.
    pub no_default_libraries: bool,
    /// Makes the program one for an emulator of [`LinkerOptions::board`], with these words as its `argv`. Only such
    /// a program uses semihosting, to report faults and its exit status.
    pub emulated_arguments: Option<Vec<String>>,
}

/// A linked program. The reports are empty unless [`LinkerOptions`] asked for them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The executable file.
    pub image: Vec<u8>,
    /// The same program as ELF, for a debugger, if it has debug information that its own format cannot hold.
    pub debug_image: Vec<u8>,
    /// The objects, archives and linker scripts that were read.
    pub files_read: Vec<String>,
    /// A line for each section that garbage collection removed.
    pub removed_sections: Vec<String>,
    /// The object by which non-secure code calls it, if that was asked for.
    pub import_library: Vec<u8>,
    /// Where every section and symbol went.
    pub map: String,
    /// How full each memory region is.
    pub memory_usage: String,
    /// An ELF file with its symbols and description but no contents, from which its stack can be bounded.
    pub outline: Vec<u8>,
}

/// Compiles the sources among `inputs` and links everything with the built-in library. Nothing is written or
/// printed.
pub fn build(host: &dyn Host, options: &Options, link: &LinkOptions, inputs: &[Input]) -> Outcome<Program> {
    let sources: Vec<_> = inputs.iter().filter_map(Input::as_source).collect();
    let mut whole = Outcome {
        output: None,
        messages: Vec::new(),
        headers: Vec::new(),
        stack_usage: None,
        insights: Default::default(),
    };
    let refused = |message: String| {
        let mut context = options.warnings.context();
        let refusal = Err(context.diagnostics.error(Position::NONE, message));
        Outcome::new(refusal, &context, &options.warnings, Vec::new())
    };
    if let Some(message) = crate::platforms::refusal_to_link(options.target()) {
        return refused(message);
    }
    let mut compiled = Unit::run_all(host, options, &sources, |unit| unit.object());
    let frames: Vec<_> = compiled.iter_mut().map(|outcome| outcome.stack_usage.take()).collect();
    let remarks: Vec<_> =
        compiled.iter_mut().map(|outcome| core::mem::take(&mut outcome.insights.remarks)).collect();
    let objects: Vec<_> = compiled.into_iter().map(|outcome| whole.absorb(outcome)).collect();
    let Some(objects) = objects.into_iter().collect() else { return whole };

    let mut link = link.clone();
    let surrounded =
        options.system_library.as_ref().map(|it| it.surround(host, &options.processor, &mut link, inputs));
    let (link, inputs) = match &surrounded {
        Some(Ok(inputs)) => (&link, &inputs[..]),
        Some(Err(message)) => return refused(message.clone()),
        None => (&link, inputs),
    };
    let names_built_in = |input: &&Input| {
        matches!(input, Input::Library(name)
            if BUILT_IN_NAMES.contains(&name.as_str())
                && (surrounded.is_none() || name == "gcc")
                && search::find_library(host, name, Mode::default(), &link.linker).is_err())
    };
    let (built_in, inputs): (Vec<_>, Vec<_>) = inputs.iter().partition(names_built_in);
    let has_functions = !link.no_default_libraries || !built_in.is_empty();
    let (embx, target) = (ExecutableFormat::Embx, options.target());
    if link.linker.format == Some(embx) && target.system.executable_format != embx && has_functions {
        let message = format!(
            "the C library of '{}' cannot run on EmbLinkOS; choose an '-emblink' target with '--target'",
            target.triple
        );
        whole.output = whole.absorb(refused(message));
        return whole;
    }
    if link.linker.loading.is_movable()
        && has_functions
        && surrounded.is_none()
        && target.multiarch().is_some()
    {
        whole.output = whole.absorb(refused(
            "the built-in C library is static; '-shared' and '-pie' need --libc=system".into(),
        ));
        return whole;
    }
    let mut library = BuiltInLibrary::new(host, options, link, has_functions);
    let library = (!link.linker.relocatable).then_some(&mut library as &mut dyn Library);
    let for_size = link.linker.for_size || options.code.level == embcc_base::OptLevel::Size;
    let linker = LinkerOptions { for_size, ..link.linker.clone() };
    let mut program = WholeProgram::new(host, options);
    let recompiler = (options.code.whole_program && !linker.relocatable).then_some(&mut program as _);
    let helpers = (library, recompiler);
    let started = host.stopwatch().filter(|_| options.inspect.time_report).map(|now| (now, now()));
    whole.output =
        whole.absorb(link_objects(host, options, Some(options.target()), &linker, &inputs, objects, helpers));
    if let Some((now, started)) = started {
        let elapsed = now().saturating_sub(started + program.insights.timing.total());
        whole.insights.timing.add("linker, with the library members that it compiles", "link", elapsed);
    }
    for (remarks, source) in remarks.into_iter().zip(&sources) {
        // Of a unit that was compiled again, only the inlining stands.
        let is_final = !program.superseded.contains(&source.path);
        whole
            .insights
            .remarks
            .extend(remarks.into_iter().filter(|remark| is_final || remark.decision == "inlined"));
    }
    whole.insights.absorb(program.insights);
    let kept =
        frames.into_iter().zip(&sources).filter(|(_, source)| !program.superseded.contains(&source.path));
    whole.stack_usage =
        kept.map(|(frames, _)| frames).chain([program.stack_usage]).flatten().reduce(|all, more| all + &more);
    whole
}

impl Input {
    pub(crate) fn as_source(&self) -> Option<&Source> {
        if let Self::Source(source) = self { Some(source) } else { None }
    }
}

/// Links without the compiler. `objects` are what the sources among `inputs` were compiled to. Without a
/// `target`, the first object decides.
pub(crate) fn link_objects(
    host: &dyn Host,
    options: &Options,
    target: Option<&'static Target>,
    linker: &LinkerOptions,
    inputs: &[&Input],
    objects: Vec<embcc_obj::Object<'static>>,
    (library, recompiler): (Option<&mut dyn Library>, Option<&mut dyn Recompiler>),
) -> Outcome<Program> {
    let mut context = options.warnings.context();
    let link = || -> Result<Program, Reported> {
        let mut report = |text| context.diagnostics.error(Position::NONE, text);
        let advised = |(input, found): (&&Input, Result<_, String>)| match (input, found) {
            (Input::Library(name), Err(text)) if options.system_library.is_none() && library.is_some() => {
                let advice =
                    |suffix| advice_on_file(host, &options.processor, &format!("lib{name}.{suffix}"));
                Err(["so", "a"]
                    .into_iter()
                    .find_map(advice)
                    .map_or(text.clone(), |advice| format!("{text}; {advice}")))
            }
            (_, found) => found,
        };
        let files = inputs
            .iter()
            .zip(search::read_all(host, options.thread_count(host), inputs, linker))
            .map(advised);
        let files: Vec<_> = files.map(|file| file.map_err(&mut report)).collect();
        let files: Vec<_> = files.into_iter().collect::<Result<_, _>>()?;
        let all_files = || files.iter().flat_map(|(found, _)| found);
        let of_files = || all_files().find_map(|file| target_of_file(&file.bytes));
        let target = target.or_else(of_files).unwrap_or(options.target());
        crate::platforms::refusal_to_link(target).map_or(Ok(()), |message| Err(report(message)))?;
        let machine = machines::relocator(target).map_err(&mut report)?;

        let mut linker = linker.clone();
        let shared = all_files().find(|file| is_shared_library(&file.bytes));
        if let Some(file) = shared.filter(|_| linker.loading == Loading::Plain && !linker.relocatable) {
            if library.is_some() && options.system_library.is_none() && target.multiarch().is_some() {
                return Err(report(format!(
                    "'{}' is a shared library, which needs --libc=system",
                    file.path
                )));
            }
            linker.loading = Loading::Dynamic;
        }
        linker.dynamic.interpreter = linker.dynamic.interpreter.or(target.interpreter().map(String::from));

        let (mut objects, mut given) = (objects.into_iter(), Vec::new());
        let file = |path: &String, bytes, mode: &Mode, was_searched: bool| embcc_link::Input::File {
            path: path.clone(),
            bytes,
            whole_archive: mode.whole_archive,
            as_needed: mode.as_needed,
            searched_name: was_searched.then(|| file_name(path).into()),
        };
        for (input, (found, mode)) in inputs.iter().zip(&files) {
            match input {
                Input::Source(source) => given.extend(objects.next().map(|object| {
                    embcc_link::Input::Object(NamedObject { name: source.path.clone(), object })
                })),
                Input::Bytes { name, bytes } => given.push(file(name, &bytes[..], mode, false)),
                _ => {
                    given.extend(found.iter().map(|it| file(&it.path, &it.bytes, &it.mode, it.was_searched)))
                }
            }
        }
        let request = Request {
            host,
            threads: options.thread_count(host),
            target,
            machine,
            options: &linker,
            inputs: given,
            library: library.map(|library| library as _),
            recompiler: recompiler.map(|recompiler| recompiler as _),
        };
        let linked = embcc_link::link(request, &mut context)?;
        Ok(Program {
            image: linked.image,
            debug_image: linked.debug_image,
            files_read: all_files().map(|file| file.path.clone()).chain(linked.scripts_read).collect(),
            removed_sections: linked.removed_sections,
            import_library: linked.import_library,
            map: linked.map,
            memory_usage: linked.memory_usage,
            outline: linked.outline,
        })
    };
    let program = link();
    // One undefined symbol is never the consequence of another, so all are worth showing.
    let warnings = Warnings { max_errors: 0, ..options.warnings.clone() };
    Outcome::new(program, &context, &warnings, Vec::new())
}

/// The target that an object, or an archive's first one, suggests.
fn target_of_file(bytes: &[u8]) -> Option<&'static Target> {
    let of_object = |bytes| Some(read_object(bytes).ok()?.format);
    let of_archive =
        || Archive::parse(bytes).ok()?.members().ok()?.iter().find_map(|member| of_object(member.data));
    let found = of_object(bytes).or_else(of_archive)?;
    TARGETS.iter().copied().find(|target| {
        Format { flags: found.flags, addends_in_place: found.addends_in_place, ..Format::of(target) } == found
    })
}
