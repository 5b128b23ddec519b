//! The link itself: the inputs' files are read, the target and the way of loading are settled, and the linker runs.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use embcc_base::{Context, Host, Position, Reported};
use embcc_link::{Library, Loading, Machine, NamedObject, Recompiler, Request, is_shared_library};
use embcc_obj::archive::Archive;
use embcc_obj::elf::read_object;
use embcc_obj::{Format, Object};
use embcc_targets::{Processor, TARGETS, Target};

use super::library::BuiltInLibrary;
use super::search::{self, Found, Mode};
use super::system_library::advice_on_file;
use super::{Input, Program};
use crate::platforms::refusal_to_link;
use crate::source::file_name;
use crate::{LinkerOptions, Options, Outcome, Warnings, machines};

/// The files of one input, and its mode.
type Files = (Vec<Found>, Mode);

/// One link, which needs no compiler.
pub(crate) struct Link<'a> {
    pub(crate) host: &'a dyn Host,
    pub(crate) options: &'a Options,
    pub(crate) linker: &'a LinkerOptions,
    pub(crate) inputs: &'a [&'a Input],
    /// Without one, the first object decides.
    pub(crate) target: Option<&'static Target>,
    /// What the sources among the inputs were compiled to.
    pub(crate) objects: Vec<Object<'static>>,
    pub(crate) library: Option<&'a mut dyn Library>,
    /// Whether, with no `library`, the compiler's runtime is linked for the processor that the objects show.
    pub(crate) needs_runtime: bool,
    pub(crate) recompiler: Option<&'a mut dyn Recompiler>,
}

impl<'a> Link<'a> {
    /// A link of files alone.
    pub(crate) fn new(
        host: &'a dyn Host,
        options: &'a Options,
        linker: &'a LinkerOptions,
        inputs: &'a [&'a Input],
    ) -> Self {
        Self {
            host,
            options,
            linker,
            inputs,
            target: None,
            objects: Vec::new(),
            library: None,
            needs_runtime: false,
            recompiler: None,
        }
    }

    pub(crate) fn run(self) -> Outcome<Program> {
        // One undefined symbol is never the consequence of another, so all are worth showing.
        let warnings = Warnings { max_errors: 0, ..self.options.warnings.clone() };
        let mut context = warnings.context();
        let program = self.link(&mut context);
        Outcome::new(program, &context, &warnings, Vec::new())
    }

    fn link(mut self, context: &mut Context) -> Result<Program, Reported> {
        let files = self.read_inputs(context)?;
        let all_files = Vec::from_iter(files.iter().flat_map(|(found, _)| found));
        let of_files = || all_files.iter().find_map(|file| target_of_file(&file.bytes));
        let target = self.target.or_else(of_files).unwrap_or(self.options.target());
        let mut report = |text| context.diagnostics.error(Position::NONE, text);
        refusal_to_link(target).map_or(Ok(()), Err).map_err(&mut report)?;
        let machine = machines::relocator(target).map_err(&mut report)?;
        let runtime = self.needs_runtime.then(|| processor_behind(&all_files, target, machine));
        let runtime = runtime.transpose().map_err(&mut report)?;
        let mut runtime = runtime.map(|processor| BuiltInLibrary::runtime(self.host, processor));
        let request = Request {
            host: self.host,
            threads: self.options.thread_count(self.host),
            target,
            machine,
            options: &self.settle_loading(target, &all_files).map_err(&mut report)?,
            inputs: linker_inputs(self.inputs, &files, take(&mut self.objects)),
            library: self.library.map(|library| library as _).or(runtime.as_mut().map(|it| it as _)),
            recompiler: self.recompiler.map(|recompiler| recompiler as _),
        };
        let linked = embcc_link::link(request, context)?;
        Ok(Program {
            image: linked.image,
            debug_image: linked.debug_image,
            files_read: all_files.iter().map(|file| file.path.clone()).chain(linked.scripts_read).collect(),
            removed_sections: linked.removed_sections,
            import_library: linked.import_library,
            map: linked.map,
            memory_usage: linked.memory_usage,
            outline: linked.outline,
        })
    }

    /// Reports every input that cannot be read.
    fn read_inputs(&self, context: &mut Context) -> Result<Vec<Files>, Reported> {
        let results =
            search::read_all(self.host, self.options.thread_count(self.host), self.inputs, self.linker);
        let mut files = Vec::new();
        for (input, result) in self.inputs.iter().zip(results) {
            match result {
                Ok(found) => files.push(found),
                Err(mut text) => {
                    text.extend(self.advice_on(input).map(|advice| format!("; {advice}")));
                    context.diagnostics.error(Position::NONE, text);
                }
            }
        }
        if files.len() == self.inputs.len() { Ok(files) } else { Err(Reported) }
    }

    fn uses_built_in_library(&self) -> bool {
        self.library.is_some() && self.options.system_library.is_none()
    }

    /// What to say of a library that only the system has.
    fn advice_on(&self, input: &Input) -> Option<String> {
        let Input::Library(name) = input else { return None };
        let advice =
            |suffix| advice_on_file(self.host, &self.options.processor, &format!("lib{name}.{suffix}"));
        self.uses_built_in_library().then(|| advice("so").or_else(|| advice("a")))?
    }

    /// The linker's options, completed: a shared library among the files makes the program dynamic.
    fn settle_loading(&self, target: &Target, files: &[&Found]) -> Result<LinkerOptions, String> {
        let mut linker = self.linker.clone();
        let shared = files.iter().find(|file| is_shared_library(&file.bytes));
        if let Some(file) = shared.filter(|_| linker.loading == Loading::Plain && !linker.relocatable) {
            if self.uses_built_in_library() && target.multiarch().is_some() {
                return Err(format!("'{}' is a shared library, which needs --libc=system", file.path));
            }
            linker.loading = Loading::Dynamic;
        }
        // An empty name asks for no loader.
        let interpreter = linker.dynamic.interpreter.or(target.interpreter().map(String::from));
        linker.dynamic.interpreter = interpreter.filter(|name| !name.is_empty());
        Ok(linker)
    }
}

fn linker_inputs<'a>(
    inputs: &[&'a Input],
    files: &'a [Files],
    objects: Vec<Object<'static>>,
) -> Vec<embcc_link::Input<'a>> {
    let (mut objects, mut given) = (objects.into_iter(), Vec::new());
    let file = |path: &String, bytes, mode: &Mode, was_searched: bool| embcc_link::Input::File {
        path: path.clone(),
        bytes,
        whole_archive: mode.whole_archive,
        as_needed: mode.as_needed,
        searched_name: was_searched.then(|| file_name(path).into()),
    };
    for (input, (found, mode)) in inputs.iter().zip(files) {
        match input {
            Input::Source(source) => {
                let named = objects.next().map(|object| NamedObject { name: source.path.clone(), object });
                given.extend(named.map(embcc_link::Input::Object));
            }
            Input::Bytes { name, bytes } => given.push(file(name, &bytes[..], mode, false)),
            _ => given.extend(found.iter().map(|it| file(&it.path, &it.bytes, &it.mode, it.was_searched))),
        }
    }
    given
}

/// The object that a file is, or those that it holds.
fn objects_in(bytes: &[u8]) -> impl Iterator<Item = Object<'_>> {
    let members = Archive::parse(bytes).and_then(|archive| archive.members()).unwrap_or_default();
    [bytes]
        .into_iter()
        .chain(members.into_iter().map(|member| member.data))
        .filter_map(|it| read_object(it).ok())
}

/// Judges by the first object of each file.
fn processor_behind(
    files: &[&Found],
    target: &'static Target,
    machine: &dyn Machine,
) -> Result<Processor, String> {
    let objects = Vec::from_iter(files.iter().filter_map(|file| objects_in(&file.bytes).next()));
    let choices = machine.choices_behind(&Vec::from_iter(&objects));
    target.processor(&choices.ok_or("the objects do not show which processor -lgcc is for; link with embcc")?)
}

/// The target that an object, or an archive's first one, suggests.
fn target_of_file(bytes: &[u8]) -> Option<&'static Target> {
    let found = objects_in(bytes).next()?.format;
    TARGETS.iter().copied().find(|target| {
        Format { flags: found.flags, addends_in_place: found.addends_in_place, ..Format::of(target) } == found
    })
}
