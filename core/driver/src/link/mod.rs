//! From inputs to a program: the sources are compiled in parallel, the C library is chosen, and everything is
//! handed to the linker in memory.

pub(crate) mod library;
mod objects;
pub(crate) mod search;
pub(crate) mod system_library;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use embcc_base::{Host, OptLevel, Severity};
use embcc_obj::Object;
use embcc_targets::ExecutableFormat;

use self::library::{BUILT_IN_NAMES, BuiltInLibrary};
pub(crate) use self::objects::Link;
use self::search::Mode;
pub use self::system_library::SystemLibrary;
use crate::platforms::refusal_to_link;
use crate::translate::Unit;
use crate::whole_program::WholeProgram;
use crate::{LinkerOptions, Message, Options, Outcome, Source};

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
    /// `--crt0`: which of another C library's start files is linked.
    pub start_variant: Option<String>,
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
    let mut build = Build { host, options, whole: Outcome::empty() };
    if let Err(refusal) = build.compile_and_link(link.clone(), inputs) {
        build.whole.messages.push(Message::new(Severity::Error, refusal));
    }
    build.whole
}

impl Input {
    pub(crate) fn as_source(&self) -> Option<&Source> {
        if let Self::Source(source) = self { Some(source) } else { None }
    }
}

struct Build<'a> {
    host: &'a dyn Host,
    options: &'a Options,
    /// Gathers the outcomes of the steps.
    whole: Outcome<Program>,
}

impl<'a> Build<'a> {
    /// The error is a refusal that no step has reported.
    fn compile_and_link(&mut self, mut link: LinkOptions, inputs: &[Input]) -> Result<(), String> {
        let Self { host, options, .. } = *self;
        refusal_to_link(options.target()).map_or(Ok(()), Err)?;
        let sources: Vec<_> = inputs.iter().filter_map(Input::as_source).collect();
        let (mut objects, mut findings) = (Vec::new(), Vec::new());
        for mut outcome in Unit::objects(host, options, &sources) {
            // Whether these stand is known only after the link.
            findings.push((outcome.stack_usage.take(), take(&mut outcome.insights.remarks)));
            objects.extend(self.whole.absorb(outcome));
        }
        if objects.len() < sources.len() {
            return Ok(());
        }
        let inputs = match &options.system_library {
            Some(library) => &library.surround(host, options, &mut link, inputs)?,
            None if link.start_variant.is_some() => return Err("'--crt0' needs --libc=picolibc".into()),
            None => inputs,
        };
        let program = self.link(link, inputs, objects)?;

        let whole = &mut self.whole;
        for ((frames, remarks), source) in findings.into_iter().zip(&sources) {
            // Of a unit that was compiled again, only the inlining stands.
            let is_final = !program.superseded.contains(&source.path);
            whole
                .insights
                .remarks
                .extend(remarks.into_iter().filter(|it| is_final || it.decision == "inlined"));
            whole.add_stack_usage(frames.filter(|_| is_final));
        }
        whole.insights.absorb(program.insights);
        whole.add_stack_usage(program.stack_usage);
        Ok(())
    }

    /// `objects` are what the sources among `inputs` were compiled to. Returns what became of `-flto`.
    fn link(
        &mut self,
        mut link: LinkOptions,
        inputs: &[Input],
        objects: Vec<Object<'static>>,
    ) -> Result<WholeProgram<'a>, String> {
        let Self { host, options, .. } = *self;
        let others = Vec::from_iter(inputs.iter().filter(|input| !self.names_built_in(input, &link)));
        let has_functions = !link.no_default_libraries || others.len() < inputs.len();
        if has_functions {
            self.check_library_fits(&link)?;
        }
        if options.system_library.is_none() {
            library::ignore_choice_of_formatters(inputs, &mut link.linker.undefined);
        }
        link.linker.is_emulated = link.emulated_arguments.is_some();
        let mut library = BuiltInLibrary::new(host, options, &link, has_functions);
        let mut program = WholeProgram::new(host, options);
        link.linker.for_size |= options.code.level == OptLevel::Size;
        let is_final = !link.linker.relocatable;
        let started = host.stopwatch().filter(|_| options.inspect.time_report).map(|now| (now, now()));
        let step = Link {
            target: Some(options.target()),
            objects,
            library: is_final.then_some(&mut library as _),
            recompiler: (is_final && options.code.whole_program).then_some(&mut program as _),
            ..Link::new(host, options, &link.linker, &others)
        };
        self.whole.output = self.whole.absorb(step.run());
        if let Some((now, started)) = started {
            let elapsed = now().saturating_sub(started + program.insights.timing.total());
            self.whole.insights.timing.add(
                "linker, with the library members that it compiles",
                "link",
                elapsed,
            );
        }
        Ok(program)
    }

    /// Whether an input is `-lc` or the like, and no folder has that library.
    fn names_built_in(&self, input: &Input, link: &LinkOptions) -> bool {
        let Input::Library(name) = input else { return false };
        BUILT_IN_NAMES.contains(&name.as_str())
            && (self.options.system_library.is_none() || name == "gcc")
            && search::find_library(self.host, name, Mode::default(), &link.linker).is_err()
    }

    fn check_library_fits(&self, link: &LinkOptions) -> Result<(), String> {
        let (linker, is_built_in) = (&link.linker, self.options.system_library.is_none());
        let (embx, target) = (ExecutableFormat::Embx, self.options.target());
        if linker.format == Some(embx) && target.system.executable_format != embx {
            Err(format!(
                "the C library of '{}' cannot run on EmbLinkOS; choose an '-emblink' target with '--target'",
                target.triple
            ))
        } else if linker.loading.is_movable() && is_built_in && target.multiarch().is_some() {
            Err("the built-in C library is static; '-shared' and '-pie' need --libc=system".into())
        } else if let Some(chip) = linker.chip.as_ref().filter(|chip| chip.board.is_none())
            && is_built_in
            && !(link.no_start_files || linker.relocatable)
        {
            Err(format!("the built-in C library does not know the {}; give --libc=system", chip.name))
        } else {
            Ok(())
        }
    }
}
