//! The entries of the unit, its functions, their scopes and their variables.
//!
//! A function that was inlined gets one *abstract* tree, which has its names and types. Each of its instances has
//! the same scopes and variables in the same order, since inlining copies them all, and refers to that tree by it.

use alloc::vec::Vec;

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap};
use embcc_asm::{CodePoint, Draft, Entries, Entry, Modifier, Stream};
use embcc_base::{HashMap, Name, Position, SortCompactly};
use embcc_ir::{
    Linkage, Module, Scope, SourceSymbol, SourceType, SourceTypeData, SymbolId, SymbolKind, Variable,
};
use gimli::constants::*;
use smallvec::SmallVec;

use super::lines::Lines;
use super::rows::Residence;
use super::source::{Declared, Nesting};
use super::{DebugDetail, Described, Sources};
use crate::symbols::Symbols;
use crate::{Machine, Register};

/// What expressions need of a machine.
pub(super) struct MachineFacts<'a> {
    pub dwarf_register: &'a dyn Fn(Register) -> u16,
    pub arguments_offset: u8,
    pub thread_offset: Option<Modifier>,
}

pub(super) struct Writer<'a> {
    pub module: &'a Module,
    pub symbols: &'a mut Symbols,
    pub machine: MachineFacts<'a>,
    pub entries: Entries<'a>,
    /// Empty if only lines are wanted.
    pub types: PrimaryMap<SourceType, Entry>,
    /// Room for expressions.
    pub drafts: Vec<Draft>,
    has_variables: bool,
    lines: Lines<'a>,
    described: SecondaryMap<SymbolId, Option<&'a SourceSymbol>>,
    statics: SecondaryMap<SymbolId, Vec<&'a SourceSymbol>>,
    /// For each function that was inlined, with its numbers of scopes and variables: the first of their entries.
    abstracts: HashMap<(SymbolId, usize, usize), Entry>,
}

/// The part of a function's scopes and variables that one function of the source has.
#[derive(Clone, Copy, Default)]
struct Instance {
    scopes: usize,
    first_variable: usize,
    variables: usize,
    /// If it was inlined, the entry of its abstract tree. Those of its other scopes and of its variables follow.
    origin: Option<Entry>,
}

/// A function's scopes, arranged for writing.
struct Tree<'a> {
    declared: &'a Declared,
    nesting: Nesting,
    /// For each scope, the outermost of its function; for that one, the instance.
    roots: SecondaryMap<Scope, Option<Scope>>,
    instances: SecondaryMap<Scope, Instance>,
    variables: SecondaryMap<Scope, SmallVec<[Variable; 4]>>,
    /// The scopes that have entries, each before those inside it.
    order: Vec<Scope>,
}

/// The stretches of code in each scope.
type Extents = SecondaryMap<Scope, SmallVec<[[CodePoint; 2]; 1]>>;

/// What a function with code adds to its tree.
struct Concrete<'a> {
    function: &'a Described,
    extents: Extents,
    /// By variable, and then by start.
    residences: Vec<Residence>,
}

pub(crate) fn write_all<M: Machine>(
    machine: &M,
    detail: DebugDetail,
    (module, sources): (&Module, Sources<'_>),
    functions: Vec<Described>,
    symbols: &mut Symbols,
    stream: &mut Stream,
) {
    let dwarf_register = &|unit| machine.dwarf_register(unit);
    let thread_offset =
        machine.dwarf_thread_offset().filter(|_| stream.format.container == embcc_asm::ObjectFormat::Elf);
    let machine =
        MachineFacts { dwarf_register, arguments_offset: machine.dwarf_arguments_offset(), thread_offset };
    write_unit(machine, detail == DebugDetail::Variables, (module, sources), functions, symbols, stream);
}

fn write_unit(
    machine: MachineFacts<'_>,
    has_variables: bool,
    (module, sources): (&Module, Sources<'_>),
    functions: Vec<Described>,
    symbols: &mut Symbols,
    stream: &mut Stream,
) {
    let mut extents = Vec::from_iter(functions.iter().map(Described::extent));
    extents.sort_compactly();
    extents.dedup_by(|next, last| (next[0].section == last[0].section).then(|| last[1] = next[1]).is_some());
    let (lines, entries) =
        (Lines::new(sources, stream), Entries::for_unit(stream, sources.path, DW_LANG_C11, &extents));
    let (types, drafts, described, statics, abstracts) = Default::default();
    let mut writer = Writer {
        module,
        symbols,
        machine,
        entries,
        types,
        drafts,
        has_variables,
        lines,
        described,
        statics,
        abstracts,
    };
    let mut objects = Vec::new();
    for source in &module.source.symbols {
        match (module.symbols[source.symbol].kind, source.owner) {
            (SymbolKind::Function, _) => writer.described[source.symbol] = Some(source),
            _ if !has_variables => {}
            (_, Some(owner)) => writer.statics[owner].push(source),
            (_, None) => objects.push(source),
        }
    }
    if !module.source.macros.is_empty() {
        let lines = module.source.macros.split(|byte| *byte == b'\n');
        writer.entries.macros(lines.filter_map(|line| line.strip_prefix(b"#define ")));
    }
    let has_children = !objects.is_empty()
        || has_variables && !module.source.types.is_empty()
        || functions
            .iter()
            .any(|function| function.symbol.is_some_and(|symbol| writer.described[symbol].is_some()));
    writer.entries.end(has_children);
    if has_variables {
        writer.add_types(&functions);
    }
    objects.into_iter().for_each(|source| writer.add_object(source));
    for function in functions {
        writer.lines.add_rows(writer.entries.stream, &function);
        writer.add_function(&function);
    }
    if has_children {
        writer.entries.end_children();
    }
    writer.entries.finish();
}

impl Described {
    pub(super) fn extent(&self) -> [CodePoint; 2] {
        [self.rows[0].point, self.rows[self.rows.len() - 1].point]
    }

    fn variable_of(&self, residence: &Residence) -> Option<Variable> {
        self.declared.parts[self.declared.facts[residence.shown.fact()].key as usize].variable.expand()
    }

    fn scope_extents(&self) -> Extents {
        let mut extents: Extents = SecondaryMap::new();
        let ends = self.scopes.iter().skip(1).map(|(row, _)| *row as usize).chain([self.rows.len() - 1]);
        for (&(start, innermost), end) in self.scopes.iter().zip(ends) {
            let [start, end] = [start as usize, end].map(|row| self.rows[row].point);
            let outwards =
                core::iter::successors(Some(innermost), |scope| Some(self.declared.scopes[*scope].parent));
            for scope in outwards.take_while(|scope| *scope != Scope::ROOT) {
                match extents[scope].last_mut() {
                    Some([_, last]) if *last == start => *last = end,
                    _ => extents[scope].push([start, end]),
                }
            }
        }
        extents[Scope::ROOT].push(self.extent());
        extents
    }
}

impl<'a> Tree<'a> {
    fn of(declared: &'a Declared, has_variables: bool) -> Self {
        let (nesting, roots, instances, variables, order) = Default::default();
        let mut tree = Self { declared, nesting, roots, instances, variables, order };
        tree.nesting.compute(&declared.scopes);
        for (scope, data) in &declared.scopes {
            let root = tree.roots[data.parent].filter(|_| data.inlined.is_none()).unwrap_or(scope);
            tree.roots[scope] = Some(root);
            tree.instances[root].scopes += 1;
        }
        for (variable, data) in declared.variables.iter().filter(|_| has_variables) {
            let root = tree.root(data.origin.scope);
            let instance = &mut tree.instances[root];
            instance.first_variable =
                if instance.variables == 0 { variable.index() } else { instance.first_variable };
            instance.variables += 1;
            tree.variables[data.origin.scope].extend(data.measures.is_none().then_some(variable));
        }
        let has_entry = |scope: &Scope| tree.root(*scope) == *scope || !tree.variables[*scope].is_empty();
        let mut order = Vec::from_iter(declared.scopes.keys().filter(has_entry));
        order.sort_compactly_by_key(|scope| tree.nesting.number(*scope));
        Self { order, ..tree }
    }

    fn root(&self, scope: Scope) -> Scope {
        self.roots[scope].unwrap_or(Scope::ROOT)
    }

    fn abstract_scope(&self, scope: Scope) -> Option<Entry> {
        let root = self.root(scope);
        Some(Entry::new(self.instances[root].origin?.index() + scope.index() - root.index()))
    }

    fn abstract_variable(&self, variable: Variable) -> Option<Entry> {
        let instance = self.instances[self.root(self.declared.variables[variable].origin.scope)];
        Some(Entry::new(
            instance.origin?.index() + instance.scopes + variable.index() - instance.first_variable,
        ))
    }
}

impl Writer<'_> {
    fn add_function(&mut self, function: &Described) {
        let Some(source) = function.symbol.and_then(|symbol| self.described[symbol]) else { return };
        let mut tree = Tree::of(&function.declared, self.has_variables);
        let mut residences = function.residences.clone();
        residences.sort_compactly_by_key(|residence| (function.variable_of(residence), residence.rows.start));
        let concrete = Concrete { function, extents: function.scope_extents(), residences };
        let mut with_code =
            Vec::from_iter(tree.order.iter().copied().filter(|scope| !concrete.extents[*scope].is_empty()));
        with_code.iter().for_each(|scope| self.add_abstract(&mut tree, *scope));
        with_code.retain(|scope| tree.root(*scope) == Scope::ROOT || tree.abstract_scope(*scope).is_some());
        self.add_tree(&tree, source, &with_code, Some(&concrete));
    }

    /// If `root` is an inlined call, finds or writes the abstract tree of its callee.
    fn add_abstract(&mut self, tree: &mut Tree<'_>, root: Scope) {
        let Some(source) = tree.declared.scopes[root].inlined.and_then(|call| self.described[call.callee])
        else {
            return;
        };
        let Instance { scopes, variables, .. } = tree.instances[root];
        let known = self.abstracts.get(&(source.symbol, scopes, variables)).copied();
        let origin = known.unwrap_or_else(|| self.entries.reserve(scopes + variables));
        tree.instances[root].origin = Some(origin);
        if known.is_none() {
            self.abstracts.insert((source.symbol, scopes, variables), origin);
            let start =
                tree.order.partition_point(|scope| tree.nesting.number(*scope) < tree.nesting.number(root));
            let inside = tree.order[start..].iter().take_while(|scope| tree.nesting.contains(root, **scope));
            self.add_tree(
                tree,
                source,
                &Vec::from_iter(inside.copied().filter(|scope| tree.root(*scope) == root)),
                None,
            );
        }
    }

    /// Writes a function, whose own scope is the first of `scopes`.
    fn add_tree(
        &mut self,
        tree: &Tree<'_>,
        source: &SourceSymbol,
        scopes: &[Scope],
        concrete: Option<&Concrete<'_>>,
    ) {
        let mut open: Vec<Scope> = Vec::new();
        for (index, &scope) in scopes.iter().enumerate() {
            while open.pop_if(|outer| !tree.nesting.contains(*outer, scope)).is_some() {
                self.entries.end_children();
            }
            let (origin, inlined) = (tree.abstract_scope(scope), tree.declared.scopes[scope].inlined);
            let tag = match inlined {
                _ if index == 0 => DW_TAG_subprogram,
                Some(_) => DW_TAG_inlined_subroutine,
                None => DW_TAG_lexical_block,
            };
            self.entries.begin(tag, origin.filter(|_| concrete.is_none()));
            let is_variadic = index == 0 && self.describe_function(source, concrete.map(|it| it.function));
            if let Some(concrete) = concrete {
                origin.into_iter().for_each(|origin| self.entries.reference(DW_AT_abstract_origin, origin));
                self.entries.extents(&concrete.extents[scope]);
                inlined
                    .into_iter()
                    .for_each(|call| self.set_line([DW_AT_call_file, DW_AT_call_line], call.position));
            }
            let statics = if index == 0 { self.statics[source.symbol].clone() } else { Vec::new() };
            let has_children = is_variadic
                || !statics.is_empty()
                || !tree.variables[scope].is_empty()
                || scopes.get(index + 1).is_some_and(|next| tree.nesting.contains(scope, *next));
            self.entries.end(has_children);
            open.extend(has_children.then_some(scope));
            tree.variables[scope].iter().for_each(|variable| self.add_variable(tree, *variable, concrete));
            if is_variadic {
                self.entries.begin(DW_TAG_unspecified_parameters, None);
                self.entries.end(false);
            }
            statics.into_iter().for_each(|object| self.add_object(object));
        }
        open.iter().for_each(|_| self.entries.end_children());
    }

    /// Says whether it takes more than its parameters.
    fn describe_function(&mut self, source: &SourceSymbol, code: Option<&Described>) -> bool {
        self.describe(source);
        match code {
            Some(function) => self.add_frame_base(function),
            None => self.entries.unsigned(DW_AT_inline, DW_INL_inlined.0.into()),
        }
        let Some(SourceTypeData::Function { result, parameters, is_variadic }) = self.behind_names(source.ty)
        else {
            return false;
        };
        self.set_type(*result);
        self.entries.flag(DW_AT_prototyped, parameters.is_some());
        *is_variadic && self.has_variables
    }

    fn add_variable(&mut self, tree: &Tree<'_>, variable: Variable, concrete: Option<&Concrete<'_>>) {
        let (data, origin) = (&tree.declared.variables[variable], tree.abstract_variable(variable));
        let tag = if data.is_parameter { DW_TAG_formal_parameter } else { DW_TAG_variable };
        self.entries.begin(tag, origin.filter(|_| concrete.is_none()));
        if let Some(origin) = origin.filter(|_| concrete.is_some()) {
            self.entries.reference(DW_AT_abstract_origin, origin);
        } else {
            self.set_name(Some(data.name));
            self.set_type(data.ty);
            self.set_line([DW_AT_decl_file, DW_AT_decl_line], data.origin.position);
        }
        if let Some(Concrete { function, residences, .. }) =
            concrete.filter(|it| self.can_index(it.function, data.ty))
        {
            let start =
                residences.partition_point(|residence| function.variable_of(residence) < Some(variable));
            let count = residences[start..]
                .partition_point(|residence| function.variable_of(residence) == Some(variable));
            self.add_location(function, variable, &residences[start..start + count]);
        }
        self.entries.end(false);
    }

    fn add_object(&mut self, source: &SourceSymbol) {
        self.entries.begin(DW_TAG_variable, None);
        self.describe(source);
        self.set_type(source.ty);
        let mut location = Draft::new(self.entries.stream);
        if !source.is_stale && self.push_symbol(&mut location, source.symbol).is_some() {
            self.entries.expression(DW_AT_location, &location);
        }
        self.entries.end(false);
    }

    fn describe(&mut self, source: &SourceSymbol) {
        let symbol = &self.module.symbols[source.symbol];
        self.set_name(Some(source.name));
        self.entries.flag(DW_AT_external, symbol.linkage != Linkage::Internal);
        self.set_line([DW_AT_decl_file, DW_AT_decl_line], symbol.position);
    }

    fn set_line(&mut self, [file_attribute, line_attribute]: [DwAt; 2], position: Position) {
        if let Some((file, line)) = self.lines.locate(self.entries.stream, position) {
            self.entries.unsigned(file_attribute, file.into());
            self.entries.unsigned(line_attribute, line.into());
        }
    }

    pub(super) fn set_name(&mut self, name: Option<Name>) {
        name.into_iter().for_each(|name| self.entries.text(DW_AT_name, self.module.names.bytes(name)));
    }
}
