//! `embld`, and the linker's share of an `embcc` command: options are gathered, libraries found and files
//! read, and the linker's results become files and messages.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{Context, FileInfo, FileMode};
use embcc_link::{Input, Library, NamedObject, Request, Strip};
use embcc_obj::embx::Capabilities;
use embcc_targets::{ExecutableFormat, TARGETS, Target};

use crate::options::{Argument, CompileKey, Key, LinkKey};
use crate::session::{Failure, OutputFile, Session};

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let (mut command, mut output, mut target) = (LinkCommand::default(), String::from("a.out"), TARGETS[0]);
    for argument in arguments {
        match argument {
            Argument::Option { key: Key::Output, value } => output = value,
            Argument::Option { key: Key::Compile(CompileKey::Target), value } => {
                let triples = TARGETS.iter().map(|target| target.triple);
                target = Target::named(&value).ok_or_else(|| Failure::unknown("target", &value, triples))?;
            }
            _ => command.apply(argument)?,
        }
    }
    if command.items.is_empty() {
        return Err(Failure::Usage("no input files".into()));
    }
    let files = command.link(session, target, session.host.parallelism(), None, &[], output)?;
    session.write_outputs(&files)
}

enum Item {
    Object(NamedObject<'static>),
    /// A path, or with `is_library` what followed `-l`.
    File {
        name: String,
        is_library: bool,
        whole_archive: bool,
    },
}

/// The linker's arguments, in order.
#[derive(Default)]
pub(super) struct LinkCommand {
    pub(super) options: embcc_link::Options,
    items: Vec<Item>,
    whole_archive: bool,
    map_path: Option<String>,
    prints_map: bool,
}

impl LinkCommand {
    /// Takes an input or an option of the linker.
    pub(super) fn apply(&mut self, argument: Argument) -> Result<(), Failure> {
        let (options, whole_archive) = (&mut self.options, self.whole_archive);
        let (key, value) = match argument {
            Argument::Input(name) => {
                self.items.push(Item::File { name, is_library: false, whole_archive });
                return Ok(());
            }
            Argument::Option { key: Key::Link(key), value } => (key, value),
            Argument::Option { .. } => {
                return Err(Failure::Usage("give '--target' to embcc, not to its linker".into()));
            }
        };
        match key {
            LinkKey::Library => self.items.push(Item::File { name: value, is_library: true, whole_archive }),
            LinkKey::LibraryFolder => options.search_folders.push(value),
            LinkKey::WholeArchive(whole) => self.whole_archive = whole,
            LinkKey::Entry => options.entry = Some(value),
            LinkKey::Undefined => options.undefined.push(value),
            LinkKey::Define => options.definitions.push(value),
            LinkKey::Script => options.scripts.push(value),
            LinkKey::TextAddress => options.text_address = Some(address(&value)?),
            LinkKey::DataAddress => options.data_address = Some(address(&value)?),
            LinkKey::Strip => options.strip = Strip::All,
            LinkKey::StripDebug => options.strip = options.strip.max(Strip::Debug),
            LinkKey::GcSections(collect) => options.collect_garbage = collect,
            LinkKey::PrintGcSections(print) => options.list_removed_sections = print,
            LinkKey::MapFile => self.map_path = Some(value),
            LinkKey::PrintMap => self.prints_map = true,
            LinkKey::PrintMemoryUsage => options.report_memory_usage = true,
            LinkKey::Embx => options.format = Some(ExecutableFormat::Embx),
            LinkKey::Capability => *options.capabilities.get_or_insert_default() |= capability(&value)?,
            LinkKey::Keyword => match value.as_str() {
                "execstack" | "noexecstack" => options.executable_stack = Some(value == "execstack"),
                // These concern dynamic linking alone.
                "defs" | "lazy" | "norelro" | "now" | "relro" | "text" => {}
                _ => return Err(Failure::Usage(format!("option '-z {value}' is not supported"))),
            },
        }
        Ok(())
    }

    /// Takes an object that was just compiled.
    pub(super) fn add_object(&mut self, object: NamedObject<'static>) {
        self.items.push(Item::Object(object));
    }

    /// Links, prints what there is to print, and returns the files to write. A `-l` that no folder satisfies
    /// is no error if it is among `built_in_names`.
    pub(super) fn link(
        self,
        session: &mut Session,
        target: &'static Target,
        threads: usize,
        library: Option<&mut dyn Library>,
        built_in_names: &[&str],
        output: String,
    ) -> Result<Vec<OutputFile>, Failure> {
        let Self { mut options, items, map_path, prints_map, .. } = self;
        options.make_map = prints_map || map_path.is_some();
        let mut files = Vec::with_capacity(items.len());
        for item in &items {
            let path = match item {
                Item::Object(_) => None,
                Item::File { name, is_library: false, .. } => Some(name.clone()),
                Item::File { name, .. } => match find_library(session, name, &options.search_folders) {
                    Err(_) if built_in_names.contains(&name.as_str()) => None,
                    found => Some(found?),
                },
            };
            files.push(path.map(|path| session.read_input(&path).map(|bytes| (path, bytes))).transpose()?);
        }
        let inputs = items.into_iter().zip(&files).filter_map(|(item, file)| match item {
            Item::Object(object) => Some(Input::Object(object)),
            Item::File { whole_archive, .. } => {
                file.as_ref().map(|(path, bytes)| Input::File { path: path.clone(), bytes, whole_archive })
            }
        });
        let request = Request {
            host: session.host,
            threads,
            target,
            machine: &embcc_x86_64::relocate::Relocator,
            options: &options,
            inputs: inputs.collect(),
            library: library.map(|library| library as _),
        };
        let mut context = Context::default();
        let linked = embcc_link::link(request, &mut context);
        session.report_diagnostics(&context);
        let linked = linked.map_err(|_| Failure::Reported)?;

        session.protect(linked.scripts_read);
        linked.removed_sections.iter().for_each(|line| session.report_progress(line));
        if prints_map {
            session.print(&linked.map)?;
        }
        if options.report_memory_usage {
            session.print(&linked.memory_usage)?;
        }
        let map =
            map_path.map(|path| OutputFile { path, bytes: linked.map.into_bytes(), mode: FileMode::Plain });
        Ok(map
            .into_iter()
            .chain([OutputFile { path: output, bytes: linked.image, mode: FileMode::Executable }])
            .collect())
    }
}

pub(super) fn capability(name: &str) -> Result<Capabilities, Failure> {
    let choices = Capabilities::DECLARABLE.iter().copied();
    Capabilities::named(name.as_bytes()).ok_or_else(|| Failure::unknown("capability", name, choices))
}

/// As in GNU ld, an address is hexadecimal with or without `0x`.
fn address(word: &str) -> Result<u64, Failure> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    u64::from_str_radix(digits, 16)
        .map_err(|_| Failure::Usage(format!("'{word}' is not a hexadecimal address")))
}

fn find_library(session: &Session, name: &str, folders: &[String]) -> Result<String, Failure> {
    let find = |file: &str| {
        let mut paths = folders.iter().map(|folder| format!("{}/{file}", folder.trim_end_matches('/')));
        paths.find(|path| matches!(session.host.probe(path), Some(FileInfo::File(_))))
    };
    let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), String::from);
    find(&file).ok_or_else(|| {
        Failure::Error(match find(&format!("lib{name}.so")) {
            Some(shared) => format!(
                "cannot find '-l{name}': there is only '{shared}', and shared libraries are not supported"
            ),
            None if folders.is_empty() => {
                format!("cannot find '-l{name}': name the folder of '{file}' with -L")
            }
            None => format!("cannot find '-l{name}': '{file}' is not in {}", folders.join(", ")),
        })
    })
}
