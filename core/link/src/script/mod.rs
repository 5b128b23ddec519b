//! GNU linker scripts, parsed into the lists that the layout engine walks.
//!
//! The default layout is a script like any other, and `--defsym` is a script of one assignment.

mod board;
mod default;
mod expression;
mod harvard;
mod hosted;
mod parser;
mod pattern;
mod scanner;
mod sections;
mod structure;
mod versions;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use cranelift_entity::PrimaryMap;
use embcc_base::{Context, Diagnostic, Host, Interner, Name, Reported, Span};
use embcc_obj::SectionFlags;
use embcc_targets::Target;
pub use expression::{
    Binary, Expression, Operation, RegionProperty, SectionProperty, TemplateProperty, Unary, parse_number,
};
use parser::Loader;
pub use pattern::{FilePattern, Pattern};
pub use structure::{ProgramHeader, files_named_by};

use crate::{Loading, Options};

embcc_base::define_id! {
    /// A description of input sections.
    pub struct RuleId, "rule"
}

/// All the scripts of a link, as one.
#[derive(Default)]
pub struct Script {
    /// `ENTRY`.
    pub entry: Option<Name>,
    /// `EXTERN`.
    pub externs: Vec<Name>,
    /// `MEMORY`.
    pub regions: Vec<Region>,
    /// `REGION_ALIAS`: a new name, and the old.
    pub region_aliases: Vec<(Word, Word)>,
    /// Assignments and output sections, in order, whether inside `SECTIONS` or not.
    pub statements: Vec<Statement>,
    /// Every description of input sections. A section belongs to the first that matches.
    pub rules: PrimaryMap<RuleId, Rule>,
    /// Whether the layout is a built-in one.
    pub is_default: bool,
    /// The files read.
    pub paths: Vec<String>,
    /// `PHDRS`.
    pub program_headers: Vec<ProgramHeader>,
    /// The files of `--version-script`.
    pub versions: versions::Versions,
    /// The folders of `-L`, then those of `SEARCH_DIR`.
    search_folders: Vec<String>,
    /// The files that `INPUT`, `GROUP` and `STARTUP` name.
    inputs: Vec<(String, Span)>,
    insertions: Vec<structure::Insertion>,
    has_sections: bool,
}

/// The name of a section or a region, and where it was written.
#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: Vec<u8>,
    pub span: Span,
}

pub struct Region {
    pub name: Word,
    /// Letters from `rwxail`; `!` turns the sense of those that follow.
    pub attributes: Vec<u8>,
    pub origin: Expression,
    pub length: Expression,
}

pub enum Statement {
    Action(Action),
    Output(alloc::boxed::Box<OutputDescription>),
}

/// What may stand both inside and outside an output section.
pub enum Action {
    /// `. = value`.
    MoveLocation(Expression),
    Assign(Assignment),
    /// An expression that is evaluated only for the assertion in it.
    Assert(Expression),
}

pub struct Assignment {
    pub symbol: Name,
    pub value: Expression,
    /// Whether it counts only if the symbol is referred to and otherwise undefined.
    pub is_provided: bool,
    pub is_hidden: bool,
}

#[derive(Default)]
pub struct OutputDescription {
    pub name: Word,
    pub address: Option<Expression>,
    pub kind: Option<OutputKind>,
    /// `AT(address)`.
    pub load_address: Option<Expression>,
    pub align: Option<Expression>,
    /// `ALIGN_WITH_INPUT`: padding before the section is stored too.
    pub aligns_load_address: bool,
    /// `SUBALIGN`.
    pub input_align: Option<Expression>,
    pub commands: Vec<Command>,
    /// `> region`.
    pub region: Option<Word>,
    /// `AT> region`.
    pub load_region: Option<Word>,
    pub fill: Option<Fill>,
    /// `:segment`.
    pub segments: Vec<Word>,
    /// The same number for all sections of one `OVERLAY`.
    pub overlay: Option<usize>,
}

impl OutputDescription {
    fn named(name: Word) -> Self {
        Self { name, ..Self::default() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    /// `NOLOAD`.
    NotLoaded,
    /// `READONLY`.
    ReadOnly,
    /// `COPY`, `INFO` and `DSECT`.
    NotAllocated,
}

pub enum Command {
    Action(Action),
    Inputs(RuleId),
    /// `BYTE`, `SHORT`, `LONG` and `QUAD`, with the size in bytes.
    Data(u8, Expression),
    Fill(Fill),
}

/// What gaps are filled with: the low `size` bytes of `value`, most significant first.
#[derive(Clone)]
pub struct Fill {
    pub value: Expression,
    pub size: u8,
}

/// A description of input sections, such as `KEEP(*crt0.o(.text .text.*))`.
#[derive(Clone)]
pub struct Rule {
    pub file: FilePattern,
    pub sections: Vec<SectionPattern>,
    /// `INPUT_SECTION_FLAGS`: those that a section must have, and those that it must lack.
    pub flags: (SectionFlags, SectionFlags),
    /// The keys to sort by, the main one first.
    pub order: Vec<SortKey>,
    pub keeps: bool,
    pub discards: bool,
}

#[derive(Clone)]
pub struct SectionPattern {
    pub name: Pattern,
    pub excluded_files: Vec<FilePattern>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SortKey {
    FileName,
    Name,
    Alignment,
    InitPriority,
}

impl Script {
    /// Reads the scripts that `options` name, and the default layout if they have none of their own.
    pub fn load(
        host: &dyn Host,
        target: &Target,
        options: &Options,
        names: &mut Interner,
        context: &mut Context,
    ) -> Result<Self, Reported> {
        if let Some(conflict) = options.conflict() {
            return Err(context.diagnostics.error(Span::default(), conflict));
        } else if options.relocatable {
            return Ok(Self::default());
        }
        let script = Self { search_folders: options.search_folders.clone(), ..Self::default() };
        let mut loader = Loader { host, names, context, script, file_start: (0, false) };
        for definition in &options.definitions {
            loader.parse_definition(definition)?;
        }
        for path in &options.scripts {
            loader.parse_file(path, &mut |parser| parser.top_level_command())?;
        }
        if let Some(name) = options.dynamic.own_name.as_ref().filter(|_| options.dynamic.has_default_version)
        {
            loader.script.versions.add_default(name);
        }
        for path in &options.dynamic.version_scripts {
            loader.parse_file(path, &mut |parser| parser.version())?;
        }
        if !loader.script.has_sections {
            let layout = match options.board {
                _ if options.loading != Loading::Plain => Ok(hosted::layout(target, options)),
                board if target.data_model.has_program_space => harvard::layout(target, board, options),
                Some(board) => board::layout(board, &target.architecture.script, options),
                None => Ok(default::layout(target, options)),
            };
            let layout =
                layout.map_err(|refusal| loader.context.diagnostics.error(Span::default(), refusal))?;
            let name = match (options.board, &options.chip) {
                (Some(board), _) => format!("<board {}>", board.name),
                (None, Some(chip)) => format!("<chip {}>", chip.name),
                (None, None) => "<default layout>".into(),
            };
            loader.parse_text(&name, layout)?;
            loader.script.is_default = true;
        }
        let inserted = loader.script.apply_insertions();
        inserted.map_err(|(span, message)| loader.context.diagnostics.error(span, message))?;
        loader.script.provide_template_symbols(loader.names);
        Ok(loader.script)
    }

    /// Describes thread-local storage to start-up code, as far as the scripts do not.
    fn provide_template_symbols(&mut self, names: &mut Interner) {
        for (name, property) in [
            ("__tls_image", TemplateProperty::Address),
            ("__tls_filesz", TemplateProperty::InitializedSize),
            ("__tls_memsz", TemplateProperty::Size),
            ("__tls_align", TemplateProperty::Alignment),
        ] {
            let symbol = names.intern(name.as_bytes());
            if !self.actions().any(|action| matches!(action, Action::Assign(it) if it.symbol == symbol)) {
                let value =
                    Expression { operations: [Operation::Template(property)].into(), span: Span::default() };
                let assignment = Assignment { symbol, value, is_provided: true, is_hidden: false };
                self.statements.push(Statement::Action(Action::Assign(assignment)));
            }
        }
    }

    /// The path of the file `name`, in the current folder or one of those searched.
    fn find(&self, host: &dyn Host, name: &str) -> Option<String> {
        let in_folders = self.search_folders.iter().map(|folder| format!("{folder}/{name}"));
        [name.into()].into_iter().chain(in_folders).find(|path| host.probe(path).is_some())
    }

    /// The paths and bytes of the files that the script names.
    pub fn read_inputs(
        &self,
        host: &dyn Host,
        is_built_in: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<(String, Vec<u8>)>, Diagnostic> {
        let mut files: Vec<(String, Vec<u8>)> = Vec::new();
        for (name, span) in &self.inputs {
            let path = match self.find(host, name) {
                None if is_built_in(name) => continue,
                found => found.unwrap_or_else(|| name.clone()),
            };
            if files.iter().all(|(earlier, _)| *earlier != path) {
                let unreadable = |why| Diagnostic::error(*span, format!("cannot read '{path}': {why}"));
                files.push((path.clone(), host.read_file(&path).map_err(unreadable)?));
            }
        }
        Ok(files)
    }

    /// Whether `name` is assigned only if it is needed.
    pub fn provides(&self, name: Name) -> bool {
        self.actions()
            .any(|action| matches!(action, Action::Assign(it) if it.symbol == name && it.is_provided))
    }

    /// The output sections.
    pub fn outputs(&self) -> impl Iterator<Item = &OutputDescription> {
        self.statements.iter().filter_map(|statement| match statement {
            Statement::Output(output) => Some(&**output),
            Statement::Action(_) => None,
        })
    }

    /// Every action, inside output sections or not, in no particular order.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let outside = self.statements.iter().filter_map(|statement| match statement {
            Statement::Action(action) => Some(action),
            Statement::Output(_) => None,
        });
        let inside = self.outputs().flat_map(|output| &output.commands).filter_map(|command| match command {
            Command::Action(action) => Some(action),
            _ => None,
        });
        outside.chain(inside)
    }

    /// Every expression that is evaluated whatever the inputs are, which leaves out those of `PROVIDE`.
    pub fn unconditional_expressions(&self) -> impl Iterator<Item = &Expression> {
        let actions = self.actions().filter_map(|action| match action {
            Action::MoveLocation(value) | Action::Assert(value) => Some(value),
            Action::Assign(assignment) => (!assignment.is_provided).then_some(&assignment.value),
        });
        let headers = self.outputs().flat_map(|output| [&output.address, &output.load_address]).flatten();
        let data = self.outputs().flat_map(|output| &output.commands).filter_map(|command| match command {
            Command::Data(_, value) => Some(value),
            _ => None,
        });
        let regions = self.regions.iter().flat_map(|region| [&region.origin, &region.length]);
        actions.chain(headers).chain(data).chain(regions)
    }

    /// The index of the region that `name` or its alias stands for.
    pub fn region_named(&self, name: &[u8]) -> Option<usize> {
        let alias = self.region_aliases.iter().find(|(alias, _)| alias.text == name);
        let name = alias.map_or(name, |(_, region)| &region.text);
        self.regions.iter().position(|region| region.name.text == name)
    }
}
