//! The linker of EmbCC: objects and archives in, a program or a shared library out.
//!
//! [`link`] is the whole pipeline. Each phase is a module that borrows the results of earlier ones and
//! changes none of them. A [`Machine`] supplies the relocations and a script the layout, so no phase knows
//! which target it serves.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abi;
mod addresses;
mod build_id;
mod contents;
mod describe;
mod dynamic;
mod emit;
mod evaluate;
mod fold;
mod frames;
mod globals;
mod image;
mod inputs;
mod layout_checks;
mod live;
mod machine;
mod matching;
mod merge;
mod outputs;
mod packing;
mod progress;
mod relax;
mod relocatable;
mod reports;
mod request;
mod resolve;
mod scan;
mod script;
mod segments;
mod symbols;
mod veneer_code;
mod veneers;
mod whole_program;

use alloc::string::String;
use alloc::vec::Vec;

pub use dynamic::{
    Demand, DynamicOptions, Loader, LoaderRelocations, Loading, SelfBinding, is_shared_library,
};
use embcc_base::{Context, Diagnostics, Interner, Reported, Severity, Span};
use embcc_obj::FormatError;
use embcc_obj::elf::write_object;
use embcc_targets::{ExecutableFormat, Target};
pub use machine::{
    Applied, Combined, Conflict, GotEntryKind, Machine, Plan, RelocationError, ThreadOffsets, Values,
    relocated_bytes,
};
pub use progress::Progress;
pub use relax::{Relaxer, Rewrite, Role, Site};
pub use request::{Input, Library, Linked, NamedObject, Options, OrphanHandling, Request, Strip};
pub use script::{Pattern, files_named_by, parse_number};
pub use veneer_code::Veneer;
pub use whole_program::{Need, Part, Recompiler};

/// What every phase after symbol resolution reads.
#[derive(Clone, Copy)]
struct Link<'link> {
    target: &'static Target,
    format: ExecutableFormat,
    /// ELF's `e_flags`.
    flags: u32,
    machine: &'link dyn Machine,
    options: &'link Options,
    script: &'link script::Script,
    inputs: &'link inputs::Inputs<'link>,
    symbols: &'link symbols::Symbols,
    /// `None` for a plain program.
    surroundings: Option<&'link dynamic::Surroundings<'link>>,
}

impl<'link> Link<'link> {
    fn loader(&self) -> Option<(&'link dynamic::Surroundings<'link>, &'link dyn Loader)> {
        self.surroundings.and_then(|surroundings| Some((surroundings, self.machine.loader()?)))
    }
}

/// Links a program. Problems go to `context.diagnostics`; those in scripts point into `context.sources`.
pub fn link(request: Request<'_>, context: &mut Context) -> Result<Linked, Reported> {
    let warnings_are_fatal = request.options.fatal_warnings;
    let linked = run_phases(request, context)?;
    if warnings_are_fatal && context.diagnostics.all().iter().any(|it| it.severity == Severity::Warning) {
        return Err(context
            .diagnostics
            .error(Span::default(), "'--fatal-warnings' makes the linker's warnings errors"));
    }
    Ok(linked)
}

fn run_phases(request: Request<'_>, context: &mut Context) -> Result<Linked, Reported> {
    let Request { host, threads, target, machine, options, .. } = request;
    let format = options.format_for(target);
    if options.loading != Loading::Plain
        && let Some(refusal) = dynamic::refusal(target, machine, format)
    {
        return Err(context.diagnostics.error(Span::default(), refusal));
    }
    let mut names = Interner::default();
    let script = script::Script::load(host, target, options, &mut names, context)?;
    let diagnostics = &mut context.diagnostics;

    let library = request.library.map(|library| library as &mut dyn Library);
    let is_built_in = |file: &str| library.as_ref().is_some_and(|library| library.replaces(file));
    let files = script.read_inputs(host, &is_built_in).map_err(|error| diagnostics.report(error))?;
    let mut inputs: Vec<Input<'_>> = request.inputs;
    inputs.extend(files.iter().map(|(path, bytes)| Input::File {
        path: path.clone(),
        bytes,
        whole_archive: false,
        as_needed: true,
        searched_name: None,
    }));
    let recompiler = request.recompiler.map(|recompiler| recompiler as &mut dyn Recompiler);
    let request = Request { host, threads, target, machine, options, inputs, library, recompiler };
    let (mut inputs, globals, surroundings) = resolve::resolve(request, &script, names, diagnostics)?;
    let combined = abi::combine(machine, &inputs, diagnostics)?;
    if options.relocatable {
        checked(diagnostics, |diagnostics| globals.report_duplicates(&inputs, diagnostics))?;
        let image = write_object(&relocatable::join(&inputs, &globals, target, combined));
        let image = image.map_err(|error| diagnostics.error(Span::default(), error.0))?;
        return Ok(Linked { image, ..Linked::default() });
    }
    let Combined { flags, attributes } = combined;
    inputs.read_addends(machine);
    matching::load_with_neighbours(&mut inputs, &script);
    matching::keep_wherever_taken(&mut inputs, &script);
    let surroundings = surroundings.as_ref();
    let symbols = symbols::Symbols::bind(&inputs, globals, &script, (options, surroundings));
    let link = Link {
        target,
        format,
        flags,
        machine,
        options,
        script: &script,
        inputs: &inputs,
        symbols: &symbols,
        surroundings,
    };

    let matching = matching::match_rules(link, diagnostics);
    let frames = frames::Frames::parse(link, &matching, diagnostics)?;
    let live = live::mark(link, &matching, &frames);
    let mut contents = contents::Contents::new(&inputs);
    merge::merge(link, &matching, &live, &mut contents);
    // Other modules may compare the addresses of any functions that they see.
    if options.shrinks(options.fold_code) && surroundings.is_none() {
        fold::fold(link, &matching, &frames, &live, &mut contents);
    }
    frames.trim(link, &live, &mut contents);
    if let Some(attributes) = attributes {
        abi::replace_attributes(link, attributes, &live, &mut contents);
    }
    let (needs, plan) = checked(diagnostics, |diagnostics| {
        symbols.globals.report_duplicates(&inputs, diagnostics);
        scan::scan(link, &live, &mut contents, diagnostics)
    })?;

    let mut outputs = outputs::arrange(link, &matching, &live, &contents, diagnostics)?;
    if options.shrinks(options.pack_sections) && options.scripts.is_empty() && surroundings.is_none() {
        packing::pack(link, &mut outputs, &contents);
    }
    relax::relax(link, &outputs, &mut contents);
    let addresses = veneers::settle(link, &mut outputs, &mut contents, diagnostics)?;
    let layout = image::Layout { link, outputs: &outputs, contents: &contents, addresses: &addresses };
    let description = describe::describe(layout, &matching);
    let image = emit::emit(layout, (&needs, &plan), &description, host, threads, diagnostics)?;

    let mut linked = Linked { image, scripts_read: script.paths.clone(), ..Linked::default() };
    linked.scripts_read.extend(files.iter().map(|(path, _)| path.clone()));
    if format != ExecutableFormat::Elf && matching::has_debug_information(link) {
        let options = &Options { capabilities: None, ..options.clone() };
        let layout =
            image::Layout { link: Link { format: ExecutableFormat::Elf, options, ..link }, ..layout };
        let description = describe::describe(layout, &matching);
        linked.debug_image = emit::emit(layout, (&needs, &plan), &description, host, threads, diagnostics)?;
    }
    add_reports(&mut linked, layout, (&matching, &live), &description)
        .map_err(|error| diagnostics.error(Span::default(), error.0))?;
    Ok(linked)
}

/// Adds what the options ask for besides the program.
fn add_reports(
    linked: &mut Linked,
    layout: image::Layout<'_>,
    (matching, live): (&matching::Matching, &live::Live),
    description: &[u8],
) -> Result<(), FormatError> {
    let options = layout.link.options;
    if options.list_removed_sections {
        linked.removed_sections = reports::removed(layout.link, matching, live);
    }
    if options.make_import_library {
        linked.import_library = layout.import_library()?;
    }
    if options.make_outline {
        linked.outline = describe::outline(layout, description)?;
    }
    if options.make_map {
        linked.map = reports::map(layout);
    }
    if options.report_memory_usage {
        linked.memory_usage = reports::memory_usage(layout);
    }
    Ok(())
}

/// Runs a step that reports every problem it meets, and fails if any was an error.
fn checked<T>(
    diagnostics: &mut Diagnostics,
    step: impl FnOnce(&mut Diagnostics) -> T,
) -> Result<T, Reported> {
    let errors_before = diagnostics.error_count();
    let result = step(diagnostics);
    if diagnostics.error_count() == errors_before { Ok(result) } else { Err(Reported) }
}

/// A name as text, for a message.
fn text(name: &[u8]) -> alloc::borrow::Cow<'_, str> {
    String::from_utf8_lossy(name)
}

/// The least multiple of `align` that is not below `value`, or the greatest number if there is none.
fn align_up(value: u64, align: u64) -> u64 {
    value.checked_next_multiple_of(align.max(1)).unwrap_or(u64::MAX)
}
