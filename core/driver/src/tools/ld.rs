//! `embld`, and the linker's share of an `embcc` command: its arguments are gathered, and its results become
//! files and messages.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::FileMode;
use embcc_targets::TARGETS;

use super::doctor;
use super::pack::Packing;
use super::stack::StackCommand;
use super::values::{self, address, capability, number, pair};
use crate::link::Link;
use crate::link::search::{Mode, find_library};
use crate::options::{Argument, CompileKey, DynamicKey, Key, LinkKey, PackKey, Tool, version};
use crate::session::{Failure, OutputFile, Session, has_neighbours};
use crate::{
    Dependency, ExecutableFormat, Input, LinkOptions, LinkerOptions, Loading, Options, Outcome, Program,
    Strip,
};

pub(super) const DEFAULT_OUTPUT: &str = "a.out";

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let (mut command, mut output) = (LinkCommand::default(), String::from(DEFAULT_OUTPUT));
    let (options, mut target) = (Options::new(TARGETS[0]), None);
    for argument in arguments {
        match argument {
            Argument::Option { key: Key::Output, value } => output = value,
            Argument::Option { key: Key::Compile(CompileKey::Target), value } => {
                target = Some(values::target(&value)?)
            }
            _ => command.apply(argument)?,
        }
    }
    if command.only_shows_version(session)? {
        return Ok(());
    }
    command.require_inputs()?;
    let linker = &command.options.linker;
    let is_runtime = |input: &&Input| {
        matches!(input, Input::Library(name) if name == "gcc")
            && find_library(session.host, "gcc", Mode::default(), linker).is_err()
    };
    let (runtime, inputs): (Vec<_>, Vec<_>) = command.inputs.iter().partition(is_runtime);
    let needs_runtime = !runtime.is_empty() && !linker.relocatable;
    let outcome = Link { target, needs_runtime, ..Link::new(session.host, &options, linker, &inputs) }.run();
    let (program, _) = command.accept(session, &options, outcome)?;
    let files = command.deliver(session, program, output)?;
    session.print_or_write(files)
}

/// The linker's arguments.
#[derive(Default)]
pub(super) struct LinkCommand {
    pub(super) options: LinkOptions,
    pub(super) inputs: Vec<Input>,
    /// What `--push-state` has kept.
    modes: Vec<Mode>,
    map_path: Option<String>,
    prints_map: bool,
    lists_files: bool,
    shows_version: bool,
    /// `--doctor`.
    only_examines: bool,
    import_library_path: Option<String>,
    /// Whether a system is to load the program, which then stays an executable whatever it is called.
    pub(super) is_hosted: bool,
    packing: Packing,
    stack: StackCommand,
    /// Whether an option was given that only an image has a use for.
    wants_image: bool,
}

impl LinkCommand {
    /// Takes an input or an option of the linker.
    pub(super) fn apply(&mut self, argument: Argument) -> Result<(), Failure> {
        let options = &mut self.options.linker;
        let (key, value) = match argument {
            Argument::Input(name) => {
                self.inputs.push(Input::File(name));
                return Ok(());
            }
            Argument::Option { key: Key::Pack(key), value } => {
                self.wants_image = true;
                // Often nothing in the program refers to it.
                options.undefined.extend((key == PackKey::StoreCrc).then(|| value.clone()));
                return self.packing.apply(key, value);
            }
            Argument::Option { key: Key::Stack(key), value } => {
                self.stack.apply(key, &value)?;
                options.make_outline = self.stack.is_asked();
                return Ok(());
            }
            Argument::Option { key: Key::Link(key), value } => (key, value),
            Argument::Option { key: Key::Record | Key::Compile(CompileKey::Target), .. } => {
                return Err(Failure::Usage(
                    "give '--target' and '--record' to embcc, not to its linker".into(),
                ));
            }
            Argument::Option { .. } => return Err(Failure::stray_option()),
        };
        match key {
            LinkKey::Library => self.inputs.push(Input::Library(value)),
            LinkKey::LibraryFolder => options.search_folders.push(value),
            LinkKey::WholeArchive(whole) => self.inputs.push(Input::WholeArchive(whole)),
            LinkKey::Entry => options.entry = Some(value),
            LinkKey::Undefined => options.undefined.push(value),
            LinkKey::Define => options.definitions.push(value),
            LinkKey::Script => options.scripts.push(value),
            LinkKey::TextAddress => options.text_address = Some(address(&value)?),
            LinkKey::DataAddress => options.data_address = Some(address(&value)?),
            LinkKey::ZerosAddress => options.section_addresses.push((".bss".into(), address(&value)?)),
            LinkKey::SectionAddress => match pair(&value, "NAME=ADDRESS")? {
                (".text", start) => options.text_address = Some(address(start)?),
                (".data", start) => options.data_address = Some(address(start)?),
                (name, start) => options.section_addresses.push((name.into(), address(start)?)),
            },
            LinkKey::StackAddress => options.definitions.push(format!("__stack_top={:#x}", address(&value)?)),
            LinkKey::LoadOffset => options.load_offset = Some(number(&value, "a number")?),
            LinkKey::StoredLimit => options.stored_limit = Some(number(&value, "a size")?),
            LinkKey::Orphans(handling) => options.orphans = handling,
            LinkKey::Wrap => options.wrapped.push(value),
            LinkKey::Relocatable => options.relocatable = true,
            LinkKey::Strip => options.strip = Strip::All,
            LinkKey::StripDebug => options.strip = options.strip.max(Strip::Debug),
            LinkKey::GcSections(collect) => options.collect_garbage = collect,
            LinkKey::Relax(relax) => options.keep_long_code = !relax,
            LinkKey::ForSize => options.for_size = true,
            LinkKey::FoldCode(fold) => options.fold_code = Some(fold),
            LinkKey::PrintGcSections(print) => options.list_removed_sections = print,
            LinkKey::MapFile => (self.map_path, options.make_map) = (Some(value), true),
            LinkKey::ImportLibrary => {
                (self.import_library_path, options.make_import_library) = (Some(value), true)
            }
            LinkKey::FatalWarnings(on) => options.fatal_warnings = on,
            LinkKey::ShowVersion => self.shows_version = true,
            LinkKey::Doctor => self.only_examines = true,
            LinkKey::Trace => self.lists_files = true,
            LinkKey::PrintMap => (self.prints_map, options.make_map) = (true, true),
            LinkKey::PrintMemoryUsage => options.report_memory_usage = true,
            LinkKey::Embx => options.format = Some(ExecutableFormat::Embx),
            LinkKey::Capability => *options.capabilities.get_or_insert_default() |= capability(&value)?,
            LinkKey::Loading(loading) => options.loading = options.loading.max(loading),
            LinkKey::NoPie => {
                self.options.is_fixed = true;
                options.loading = if options.loading == Loading::PositionIndependent {
                    Loading::Plain
                } else {
                    options.loading
                };
            }
            LinkKey::OnlyStatic(on) => self.inputs.push(Input::OnlyStatic(on)),
            LinkKey::AsNeeded(on) => self.inputs.push(Input::AsNeeded(on)),
            LinkKey::BuildId(on) => options.has_build_id = on,
            LinkKey::PushState => self.modes.push(self.inputs.iter().fold(Mode::default(), Mode::after)),
            LinkKey::PopState => {
                let mode =
                    self.modes.pop().ok_or(Failure::Usage("'--pop-state' has no '--push-state'".into()))?;
                let Mode { whole_archive, as_needed, only_static } = mode;
                self.inputs.extend([
                    Input::WholeArchive(whole_archive),
                    Input::AsNeeded(as_needed),
                    Input::OnlyStatic(only_static),
                ]);
            }
            LinkKey::Dynamic(key) => apply_dynamic(options, key, value),
            LinkKey::Keyword => apply_keyword(options, &value)?,
        }
        Ok(())
    }

    pub(super) fn require_inputs(&self) -> Result<(), Failure> {
        let has_input = self.inputs.iter().any(|input| {
            !matches!(input, Input::WholeArchive(_) | Input::AsNeeded(_) | Input::OnlyStatic(_))
        });
        if has_input { Ok(()) } else { Err(Failure::no_inputs()) }
    }

    /// Prints the version if `-v` asks for it, and says whether that was all.
    pub(super) fn only_shows_version(&self, session: &Session) -> Result<bool, Failure> {
        if self.shows_version {
            session.print(version(Tool::Linker))?;
        }
        Ok(self.shows_version && self.require_inputs().is_err())
    }

    /// Prints the messages of a link.
    pub(super) fn accept(
        &self,
        session: &mut Session,
        options: &Options,
        mut outcome: Outcome<Program>,
    ) -> Result<(Program, Vec<Dependency>), Failure> {
        if self.only_examines {
            doctor::examine(session.host, options, self, &mut outcome.messages);
        }
        session.accept(outcome)
    }

    /// Prints the reports that were asked for, and returns the files to write.
    pub(super) fn deliver(
        &self,
        session: &mut Session,
        program: Program,
        output: String,
    ) -> Result<Vec<OutputFile<'static>>, Failure> {
        if self.only_examines {
            session.report_progress("no symbol is undefined");
            return Ok(Vec::new());
        }
        if self.lists_files {
            session.print(String::from_iter(program.files_read.iter().map(|path| format!("{path}\n"))))?;
        }
        session.protect(program.files_read);
        program.removed_sections.iter().for_each(|line| session.report_progress(line));
        if self.prints_map {
            session.print(&program.map)?;
        }
        session.print(&program.memory_usage)?;
        if !program.outline.is_empty() {
            self.stack.check(session, &program.outline)?;
        }
        let (bytes, mode) = match self.packing.format_for(&output).filter(|_| !self.is_hosted) {
            Some(format) => {
                let image = self.packing.pack(&program.image, format);
                (
                    image.map_err(|error| Failure::Error(format!("cannot make '{output}': {error}")))?,
                    FileMode::Plain,
                )
            }
            None if self.wants_image => {
                return Err(Failure::Usage(
                    "options for an image need bare metal, and an output named .bin, .hex, .srec or .uf2"
                        .into(),
                ));
            }
            None if self.options.linker.relocatable => (program.image, FileMode::Plain),
            None => (program.image, FileMode::Executable),
        };
        let is_named = !program.debug_image.is_empty() && has_neighbours(&output);
        let debug_path = is_named.then(|| format!("{output}.elf"));
        let extras = [
            (&self.map_path, program.map.into_bytes()),
            (&self.import_library_path, program.import_library),
            (&debug_path, program.debug_image),
        ];
        Ok(extras
            .into_iter()
            .filter_map(|(path, bytes)| Some(OutputFile::plain(path.as_ref()?, bytes)))
            .chain([OutputFile { path: output, bytes: bytes.into(), mode }])
            .collect())
    }
}

fn apply_dynamic(options: &mut LinkerOptions, key: DynamicKey, value: String) {
    let dynamic = &mut options.dynamic;
    match key {
        DynamicKey::Interpreter => {
            (dynamic.interpreter, options.loading) = (Some(value), options.loading.max(Loading::Dynamic))
        }
        DynamicKey::NoInterpreter => dynamic.interpreter = Some(String::new()),
        DynamicKey::OwnName => dynamic.own_name = Some(value),
        DynamicKey::RunPath => dynamic.run_paths.push(value),
        DynamicKey::SharesRunPaths(on) => dynamic.shares_run_paths = on,
        DynamicKey::VersionScript => dynamic.version_scripts.push(value),
        DynamicKey::DefaultVersion => dynamic.has_default_version = true,
        DynamicKey::ExportsAll(on) => dynamic.exports_all = on,
        DynamicKey::Export => dynamic.exported.push(value),
        DynamicKey::PrivateArchives => {
            dynamic.private_archives.extend(value.split([',', ':']).map(String::from))
        }
        DynamicKey::SelfBinding(binding) => dynamic.self_binding = binding,
        DynamicKey::ChecksLibraries(on) => dynamic.checks_libraries = Some(on),
        DynamicKey::ForbidsUndefined => dynamic.forbids_undefined = true,
    }
}

/// Takes the word after `-z`.
fn apply_keyword(options: &mut LinkerOptions, keyword: &str) -> Result<(), Failure> {
    let dynamic = &mut options.dynamic;
    match keyword {
        "execstack" | "noexecstack" => options.executable_stack = Some(keyword == "execstack"),
        "defs" | "undefs" => dynamic.forbids_undefined = keyword == "defs",
        "now" | "lazy" => dynamic.binds_now = keyword == "now",
        "relro" | "norelro" => dynamic.leaves_tables_writable = keyword == "norelro",
        "nodelete" => dynamic.flags |= embcc_obj::constants::DF_1_NODELETE,
        "origin" => dynamic.flags |= embcc_obj::constants::DF_1_ORIGIN,
        // Code is never patched, and the others only arrange things.
        "text" | "combreloc" | "separate-code" | "noseparate-code" => {}
        _ if is_small_page_size(keyword) => {}
        _ => return Err(Failure::Usage(format!("option '-z {keyword}' is not supported"))),
    }
    Ok(())
}

/// Whether a keyword of `-z` asks for pages whose alignment every target's pages have.
fn is_small_page_size(keyword: &str) -> bool {
    let size = keyword.strip_prefix("max-page-size=").or(keyword.strip_prefix("common-page-size="));
    size.and_then(|size| number::<u64>(size, "").ok())
        .is_some_and(|size| TARGETS.iter().all(|target| target.architecture.page_size.is_multiple_of(size)))
}
