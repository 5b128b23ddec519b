//! The global symbols, and which definition of each wins as objects are added.
//!
//! Any definition of the user's beats the library's, unless that is protected and so counts as the user's. Among equals
//! a strong one beats a common one, which beats a weak one, and the first of a kind stays. A script's assignment
//! overrides them all.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::{Diagnostic, Diagnostics, HashMap, Interner, Name, SortCompactly, Span};
use embcc_obj::{
    Binding, Format, GroupId, Object, Place, Section, SectionFlags, SectionKind, Symbol, SymbolId,
    SymbolKind, Visibility,
};

use crate::inputs::{InputSection, Inputs, ObjectId, Origin};
use crate::script::Assignment;
use crate::text;

/// Of two definitions the greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_users: bool,
    strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Weak,
    Common,
    Strong,
}

#[derive(Clone, Copy)]
pub struct Definer {
    pub object: ObjectId,
    pub symbol: SymbolId,
    rank: Rank,
}

/// What is known of a global name.
#[derive(Clone, Default)]
pub struct Global {
    pub definer: Option<Definer>,
    /// Whether a script assigns it, which overrides any definer.
    pub is_scripted: bool,
    /// Whether anything refers to it, even weakly.
    pub is_mentioned: bool,
    /// Whether a shared library leaves it undefined.
    pub is_mentioned_by_library: bool,
    pub is_hidden: bool,
    /// Whether anything refers to it strongly.
    pub is_wanted: bool,
    /// What an undefined symbol of this name refers to instead (`--wrap`).
    pub redirected_to: Option<Name>,
}

/// Where the program starts.
#[derive(Clone, Copy)]
pub enum Entry {
    /// A shared library does not.
    None,
    Address(u64),
    Symbol(Name),
    /// Nobody named one: this symbol if it exists, else the first code.
    SymbolOrFirstCode(Name),
}

pub struct Globals {
    pub names: Interner,
    pub by_name: SecondaryMap<Name, Global>,
    /// For each symbol of each object, its name if it is global.
    pub symbol_names: Vec<Option<Name>>,
    /// What the command line and the script refer to.
    pub roots: Vec<Name>,
    /// What shared libraries leave undefined.
    pub named_by_libraries: Vec<Name>,
    pub entry: Entry,
    /// The global offset table, still empty.
    pub got: InputSection,
    comdat_signatures: Interner,
    /// Names with a strong reference, in the order of the first.
    pub wanted: Vec<Name>,
    /// The greatest size and alignment given for each common symbol.
    pub commons: HashMap<Name, (u64, u64)>,
    /// The strong definitions that came second.
    duplicates: Vec<(Name, Definer)>,
    /// The names of the command line and the script come first; this is how many there are.
    pub users_name_count: usize,
}

impl Globals {
    pub fn new(names: Interner, entry: Entry) -> Self {
        Self {
            names,
            by_name: SecondaryMap::new(),
            symbol_names: Vec::new(),
            roots: Vec::new(),
            named_by_libraries: Vec::new(),
            entry,
            got: InputSection::from_u32(0),
            comdat_signatures: Interner::default(),
            wanted: Vec::new(),
            commons: HashMap::default(),
            duplicates: Vec::new(),
            users_name_count: 0,
        }
    }

    /// Whether an archive's definition of `name` would be taken.
    pub fn is_open_to_archives(&self, name: Name) -> bool {
        let global = &self.by_name[name];
        !global.is_scripted && global.definer.is_none_or(|definer| !definer.rank.is_users)
    }

    /// Whether the command line or the script has this name in it, for whatever purpose.
    pub fn is_named_by_user(&self, name: Name) -> bool {
        (name.as_u32() as usize) < self.users_name_count
    }

    pub fn has_duplicates(&self) -> bool {
        !self.duplicates.is_empty()
    }

    pub fn is_undefined(&self, name: Name) -> bool {
        let global = &self.by_name[name];
        global.definer.is_none() && !global.is_scripted
    }

    /// Puts into force each `PROVIDE` that is needed, and tells whether there was one.
    pub fn provide(&mut self, provisions: &[&Assignment]) -> bool {
        let is_needed = |name: Name| self.by_name[name].is_mentioned && self.is_undefined(name);
        let needed: Vec<_> = provisions.iter().filter(|provision| is_needed(provision.symbol)).collect();
        for provision in &needed {
            self.define_by_script(provision);
            provision.value.symbols().for_each(|name| self.add_root(name));
        }
        !needed.is_empty()
    }

    pub fn define_by_script(&mut self, assignment: &Assignment) {
        let global = &mut self.by_name[assignment.symbol];
        global.is_scripted = true;
        global.is_hidden |= assignment.is_hidden;
    }

    /// Sends references to `name` to `__wrap_NAME`, and those to `__real_NAME` to `name`.
    pub fn wrap(&mut self, name: &str) {
        let [plain, wrapper, real] =
            ["", "__wrap_", "__real_"].map(|prefix| self.names.intern([prefix, name].concat().as_bytes()));
        self.by_name[plain].redirected_to = Some(wrapper);
        self.by_name[real].redirected_to = Some(plain);
    }

    pub fn add_root(&mut self, name: Name) {
        self.roots.push(name);
        self.refer(name, true);
    }

    /// Notes what a shared library leaves undefined. That may bring in a member.
    pub fn refer_for_library(&mut self, name: &[u8], is_weak: bool) {
        let name = self.names.intern(name);
        let global = &mut self.by_name[name];
        (global.is_mentioned, global.is_mentioned_by_library) = (true, true);
        self.named_by_libraries.push(name);
        if !is_weak && !global.is_wanted {
            self.wanted.push(name);
        }
    }

    /// The version in the name of the symbol that defines `name`.
    pub fn version_of<'inputs>(&self, inputs: &'inputs Inputs<'_>, name: Name) -> Option<&'inputs [u8]> {
        let definer = self.by_name[name].definer?;
        crate::dynamic::split_version(&inputs.objects[definer.object].object.symbols[definer.symbol].name).1
    }

    fn refer(&mut self, name: Name, is_strong: bool) {
        let global = &mut self.by_name[name];
        global.is_mentioned = true;
        if is_strong && !core::mem::replace(&mut global.is_wanted, true) {
            self.wanted.push(name);
        }
    }

    pub fn add_object<'data>(
        &mut self,
        inputs: &mut Inputs<'data>,
        origin: Origin<'data>,
        object: Object<'data>,
    ) {
        let mut superseded: SecondaryMap<GroupId, bool> = SecondaryMap::new();
        for (id, group) in object.groups.iter().filter(|(_, group)| group.is_comdat) {
            let known = self.comdat_signatures.count();
            self.comdat_signatures.intern(object.symbol_name(group.signature));
            superseded[id] = self.comdat_signatures.count() == known;
        }
        let is_users = !origin.is_library();
        let id = inputs.add(origin, object, |section| section.group.is_some_and(|group| superseded[group]));
        for symbol in inputs.objects[id].object.symbols.keys() {
            let name = self.add_symbol(inputs, id, symbol, is_users);
            self.symbol_names.push(name);
        }
    }

    fn add_symbol(
        &mut self,
        inputs: &Inputs<'_>,
        object: ObjectId,
        id: SymbolId,
        is_users: bool,
    ) -> Option<Name> {
        let owner = &inputs.objects[object];
        let symbol = &owner.object.symbols[id];
        if symbol.binding == Binding::Local {
            return None;
        }
        let name = self.names.intern(without_default_version(&symbol.name));
        let name =
            self.by_name[name].redirected_to.filter(|_| symbol.place == Place::Undefined).unwrap_or(name);
        let is_strong = symbol.binding == Binding::Global;
        self.by_name[name].is_hidden |=
            matches!(symbol.visibility, Visibility::Hidden | Visibility::Internal);
        let strength = match symbol.place {
            Place::Undefined => None,
            Place::Section(section) if inputs.is_superseded(owner.input_section(section)) => None,
            Place::Common => {
                let (size, align) = self.commons.entry(name).or_default();
                (*size, *align) = (symbol.size.max(*size), symbol.value.max(*align));
                Some(Strength::Common)
            }
            _ => Some(if is_strong { Strength::Strong } else { Strength::Weak }),
        };
        let Some(strength) = strength else {
            self.refer(name, is_strong);
            return Some(name);
        };
        let definer = Definer {
            object,
            symbol: id,
            rank: Rank { is_users: is_users || symbol.visibility == Visibility::Protected, strength },
        };
        match &mut self.by_name[name].definer {
            Some(first) if first.rank == definer.rank && strength == Strength::Strong => {
                let first = &inputs.objects[first.object].object.symbols[first.symbol];
                let is_same_number =
                    [first.place, symbol.place] == [Place::Absolute; 2] && first.value == symbol.value;
                if !is_same_number {
                    self.duplicates.push((name, definer));
                }
            }
            Some(first) if first.rank >= definer.rank => {}
            slot => *slot = Some(definer),
        }
        Some(name)
    }

    /// Adds the object that holds the global offset table and gives each common symbol a section.
    pub fn add_own_object(&mut self, inputs: &mut Inputs<'_>, format: Format) {
        let writable = SectionFlags::ALLOCATE | SectionFlags::WRITE;
        let mut object = Object::new(format);
        let got = object.sections.push(Section::new(&b".got"[..], SectionKind::DATA, writable));
        // Code that reaches several thread-local variables starts from the second, here the thread pointer.
        for (name, kind, place) in [
            (&b"_GLOBAL_OFFSET_TABLE_"[..], SymbolKind::Data, Place::Section(got)),
            (b"_TLS_MODULE_BASE_", SymbolKind::ThreadLocal, Place::Absolute),
        ] {
            if self.names.find(name).is_some_and(|name| self.is_undefined(name)) {
                object.symbols.push(Symbol {
                    kind,
                    place,
                    visibility: Visibility::Hidden,
                    ..Symbol::undefined(name)
                });
            }
        }
        let mut commons: Vec<_> = self.commons.drain().collect();
        commons.sort_compactly();
        for (name, (size, align)) in commons {
            let common =
                self.by_name[name].definer.filter(|definer| definer.rank.strength == Strength::Common);
            let Some(definer) = common else { continue };
            let symbol = &inputs.objects[definer.object].object.symbols[definer.symbol];
            let empty = match symbol.kind {
                SymbolKind::ThreadLocal => {
                    Section::new(&b".tbss"[..], SectionKind::ZEROED, writable | SectionFlags::THREAD_LOCAL)
                }
                _ => Section::new(&b"COMMON"[..], SectionKind::ZEROED, writable),
            };
            let place = Place::Section(object.sections.push(Section { align, zeroed_size: size, ..empty }));
            object.symbols.push(Symbol { binding: Binding::Global, place, value: 0, size, ..symbol.clone() });
        }
        let id = inputs.objects.next_key();
        self.add_object(inputs, Origin::linker(), object);
        self.got = inputs.objects[id].input_section(got);
    }

    /// Reports each symbol with several strong definitions, and where they all are.
    pub fn report_duplicates(&self, inputs: &Inputs<'_>, diagnostics: &mut Diagnostics) {
        let mut duplicates = self.duplicates.clone();
        duplicates.sort_compactly_by_key(|(name, _)| *name);
        for clashes in duplicates.chunk_by(|left, right| left.0 == right.0) {
            let name = clashes[0].0;
            let message = format!("duplicate symbol '{}'", self.names.text(name));
            let mut diagnostic = Diagnostic::error(Span::default(), message);
            for definer in self.by_name[name].definer.iter().chain(clashes.iter().map(|clash| &clash.1)) {
                let owner = &inputs.objects[definer.object];
                let place = match owner.object.symbols[definer.symbol].place {
                    Place::Section(section) => {
                        format!("in section {}", text(&owner.object.sections[section].name))
                    }
                    _ => "as a number".into(),
                };
                diagnostic =
                    diagnostic.with_note(Span::default(), format!("defined by {}, {place}", owner.origin));
            }
            diagnostics.report(diagnostic);
        }
    }
}

/// `NAME@@VERSION` is what plain `NAME` means.
#[inline]
fn without_default_version(name: &[u8]) -> &[u8] {
    memchr::memchr(b'@', name).filter(|at| name.get(at + 1) == Some(&b'@')).map_or(name, |at| &name[..at])
}
