//! Which objects take part in the link, and which definition each global symbol has.
//!
//! All plain objects are loaded first, and every archive's index is merged into one table in which the
//! earliest archive wins a name. Then members are fetched in rounds, each round reading in parallel all that
//! the last left wanting. The library is asked only when archives have nothing more to give. So no archive
//! needs to follow the objects that use it, and the result does not depend on the number of threads.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use cranelift_entity::SecondaryMap;
use embcc_base::{
    Diagnostic, Diagnostics, HashMap, HashSet, Host, Interner, Name, Reported, Span, parallel_map,
};
use embcc_obj::archive::{Archive, Member, is_archive};
use embcc_obj::{
    Binding, Format, FormatError, GroupId, Object, Place, Section, SectionFlags, SectionKind, Symbol,
    SymbolId, SymbolKind, Visibility, elf,
};

use crate::inputs::{InputSection, Inputs, ObjectId, Origin};
use crate::script::{Action, Assignment, Script, parse_number};
use crate::{Input, NamedObject, Request, checked, text};

/// Below this many bytes, starting threads costs more than it saves.
pub const PARALLEL_THRESHOLD: usize = 1 << 20;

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
    pub is_hidden: bool,
    is_wanted: bool,
}

/// Where the program starts.
#[derive(Clone, Copy)]
pub enum Entry {
    Address(u64),
    Symbol(Name),
    /// Nobody named one for a script of the user's: this symbol if it exists, else the first code.
    SymbolOrFirstCode(Name),
}

/// The outcome of resolution.
pub struct Globals {
    pub names: Interner,
    pub by_name: SecondaryMap<Name, Global>,
    /// For each symbol of each object, its name if it is global.
    pub symbol_names: Vec<Option<Name>>,
    /// What the command line and the script refer to.
    pub roots: Vec<Name>,
    pub entry: Entry,
    /// The global offset table, still empty.
    pub got: InputSection,
    /// The strong definitions that came second, by name.
    duplicates: Vec<(Name, Definer)>,
}

/// An archive, by its index in [`Resolver::archives`], and a member of it.
type MemberKey = (usize, u64);

struct OpenArchive<'data> {
    path: String,
    position: usize,
    archive: Archive<'data>,
    /// The members, if the archive has no index. A key then counts members instead of bytes.
    unindexed: Option<Vec<Member<'data>>>,
}

enum Unread<'data> {
    Object(Object<'data>),
    Bytes(&'data [u8]),
}

struct Resolver<'data, 'link> {
    host: &'data dyn Host,
    threads: usize,
    format: Format,
    diagnostics: &'link mut Diagnostics,
    inputs: Inputs<'data>,
    globals: Globals,
    archives: Vec<OpenArchive<'data>>,
    offers: HashMap<&'data [u8], MemberKey>,
    fetched: HashSet<MemberKey>,
    comdat_signatures: Interner,
    /// Names with a strong reference, in the order of the first.
    wanted: Vec<Name>,
    /// The greatest size and alignment given for each common symbol.
    commons: HashMap<Name, (u64, u64)>,
}

pub fn resolve<'data>(
    request: Request<'data>,
    script: &Script,
    mut names: Interner,
    diagnostics: &mut Diagnostics,
) -> Result<(Inputs<'data>, Globals), Reported> {
    let Request { host, threads, target, options, inputs, mut library, .. } = request;
    let entry = match options.entry.as_ref().map(String::as_bytes) {
        Some(word @ [b'0'..=b'9', ..]) if let Some(address) = parse_number(word) => Entry::Address(address),
        Some(name) => Entry::Symbol(names.intern(name)),
        None if let Some(name) = script.entry => Entry::Symbol(name),
        None if script.is_default => Entry::Symbol(names.intern(b"_start")),
        None => Entry::SymbolOrFirstCode(names.intern(b"_start")),
    };
    let mut roots: Vec<Name> = options.undefined.iter().map(|name| names.intern(name.as_bytes())).collect();
    if let Entry::Symbol(name) | Entry::SymbolOrFirstCode(name) = entry {
        roots.insert(0, name);
    }
    roots.extend(&script.externs);
    roots.extend(script.unconditional_expressions().flat_map(|expression| expression.symbols()));

    let (by_name, got) = (SecondaryMap::new(), InputSection::from_u32(0));
    let mut resolver = Resolver {
        host,
        threads,
        format: Format::of(target),
        diagnostics,
        inputs: Inputs::default(),
        globals: Globals {
            names,
            by_name,
            symbol_names: Vec::new(),
            roots: Vec::new(),
            entry,
            got,
            duplicates: Vec::new(),
        },
        archives: Vec::new(),
        offers: HashMap::default(),
        fetched: HashSet::default(),
        comdat_signatures: Interner::default(),
        wanted: Vec::new(),
        commons: HashMap::default(),
    };
    let assignments = script.actions().filter_map(|action| match action {
        Action::Assign(assignment) => Some(assignment),
        _ => None,
    });
    let (provisions, plain): (Vec<_>, Vec<_>) = assignments.partition(|assignment| assignment.is_provided);
    plain.iter().for_each(|assignment| resolver.define_by_script(assignment));
    roots.into_iter().for_each(|name| resolver.add_root(name));
    resolver.load_inputs(inputs)?;

    let (mut searched, mut asked) = (0, 0);
    loop {
        if searched < resolver.wanted.len() {
            let first = core::mem::replace(&mut searched, resolver.wanted.len());
            resolver.fetch_members(first)?;
        } else if let Some(library) = library.as_mut().filter(|_| asked < searched) {
            let first = core::mem::replace(&mut asked, searched);
            resolver.ask_library(*library, first, &provisions)?;
        } else if !resolver.provide(&provisions) {
            break;
        }
    }
    resolver.add_own_object();
    resolver.globals.duplicates.sort_by_key(|(name, _)| *name);
    resolver.inputs.settle_order();
    Ok((resolver.inputs, resolver.globals))
}

impl<'data> Resolver<'data, '_> {
    fn load_inputs(&mut self, inputs: Vec<Input<'data>>) -> Result<(), Reported> {
        let (mut unread, mut result) = (Vec::with_capacity(inputs.len()), Ok(()));
        for (position, input) in inputs.into_iter().enumerate() {
            let origin = |path| Origin { path, member: None, position };
            match input {
                Input::Object(NamedObject { name, object }) => {
                    unread.push((origin(name), Unread::Object(object)))
                }
                Input::File { path, bytes, whole_archive } if is_archive(bytes) => {
                    if let Err(error) = self.open_archive(&path, position, bytes, whole_archive, &mut unread)
                    {
                        result = Err(self.diagnostics.error(Span::default(), format!("{path}: {error}")));
                    }
                }
                Input::File { path, bytes, .. } => unread.push((origin(path), Unread::Bytes(bytes))),
            }
        }
        self.read(unread)?.into_iter().for_each(|(origin, object)| self.add_object(origin, object));
        result
    }

    fn open_archive(
        &mut self,
        path: &str,
        position: usize,
        bytes: &'data [u8],
        whole_archive: bool,
        unread: &mut Vec<(Origin<'data>, Unread<'data>)>,
    ) -> Result<(), FormatError> {
        let (archive, number) = (Archive::parse(bytes)?, self.archives.len());
        let mut unindexed = None;
        if whole_archive {
            for Member { name, data } in archive.members()? {
                unread
                    .push((Origin { path: path.into(), member: Some(name), position }, Unread::Bytes(data)));
            }
        } else if let Some(index) = archive.index()? {
            self.offers.reserve(index.len());
            for entry in index {
                self.offers.entry(entry.symbol).or_insert((number, entry.member_offset));
            }
        } else {
            for (member, count) in unindexed.insert(archive.members()?).iter().zip(0..) {
                for symbol in member.exported_symbols()? {
                    self.offers.entry(symbol).or_insert((number, count));
                }
            }
        }
        self.archives.push(OpenArchive { path: path.into(), position, archive, unindexed });
        Ok(())
    }

    /// Parses objects in parallel, and checks that they are for the target.
    fn read(
        &mut self,
        unread: Vec<(Origin<'data>, Unread<'data>)>,
    ) -> Result<Vec<(Origin<'data>, Object<'data>)>, Reported> {
        let size =
            |(_, unread): &(_, Unread<'_>)| if let Unread::Bytes(bytes) = unread { bytes.len() } else { 0 };
        let threads =
            if unread.iter().map(size).sum::<usize>() < PARALLEL_THRESHOLD { 1 } else { self.threads };
        let format = self.format;
        let read = |(): &mut (), (origin, unread)| {
            let object = match unread {
                Unread::Object(object) => Ok(object),
                Unread::Bytes(bytes) => elf::read_object(bytes),
            };
            (origin, object.and_then(|object| check_format(object.format, format).map(|()| object)))
        };
        let results = parallel_map(self.host, threads, unread, || (), read);
        checked(self.diagnostics, |diagnostics| {
            let objects = results.into_iter().filter_map(|(origin, object)| {
                let object =
                    object.map_err(|error| diagnostics.error(Span::default(), format!("{origin}: {error}")));
                Some((origin, object.ok()?))
            });
            objects.collect()
        })
    }

    /// Whether an archive's definition of `name` would be taken.
    fn is_open_to_archives(&self, name: Name) -> bool {
        let global = &self.globals.by_name[name];
        !global.is_scripted && global.definer.is_none_or(|definer| !definer.rank.is_users)
    }

    /// Loads the members that define `self.wanted[first..]`.
    fn fetch_members(&mut self, first: usize) -> Result<(), Reported> {
        let mut requests: Vec<(Name, MemberKey)> = Vec::new();
        let mut slots: HashMap<MemberKey, usize> = HashMap::default();
        let mut unread = Vec::new();
        for &name in self.wanted[first..].iter().filter(|name| self.is_open_to_archives(**name)) {
            let offer = self.offers.get(self.globals.names.bytes(name));
            requests.extend(offer.filter(|key| !self.fetched.contains(*key)).map(|key| (name, *key)));
        }
        for &(_, key @ (archive, place)) in &requests {
            if *slots.entry(key).or_insert(unread.len()) == unread.len() {
                let OpenArchive { path, position, archive, unindexed } = &self.archives[archive];
                let member = unindexed
                    .as_ref()
                    .map_or_else(|| archive.member_at(place), |all| Ok(all[place as usize]));
                let member = member
                    .map_err(|error| self.diagnostics.error(Span::default(), format!("{path}: {error}")))?;
                let origin = Origin { path: path.clone(), member: Some(member.name), position: *position };
                unread.push((origin, Unread::Bytes(member.data)));
            }
        }
        let mut objects: Vec<_> = self.read(unread)?.into_iter().map(Some).collect();
        for (name, key) in requests {
            // A member loaded a moment ago may have defined this name too.
            if self.is_open_to_archives(name)
                && let Some((origin, object)) = objects[slots[&key]].take()
            {
                self.fetched.insert(key);
                self.add_object(origin, object);
            }
        }
        Ok(())
    }

    /// Asks for what `self.wanted[first..]` still lack. The script is the user's, so its offers beat these.
    fn ask_library(
        &mut self,
        library: &mut dyn crate::Library,
        first: usize,
        provisions: &[&Assignment],
    ) -> Result<(), Reported> {
        let is_provided = |name: Name| provisions.iter().any(|provision| provision.symbol == name);
        let lacking =
            self.wanted[first..].iter().filter(|name| self.is_undefined(**name) && !is_provided(**name));
        let names: Vec<&[u8]> = lacking.map(|name| self.globals.names.bytes(*name)).collect();
        if !names.is_empty() {
            for NamedObject { name, object } in library.members_defining(&names, self.diagnostics)? {
                self.add_object(
                    Origin { path: name, member: None, position: Origin::LIBRARY_POSITION },
                    object,
                );
            }
        }
        Ok(())
    }

    fn is_undefined(&self, name: Name) -> bool {
        let global = &self.globals.by_name[name];
        global.definer.is_none() && !global.is_scripted
    }

    /// Puts into force each `PROVIDE` that is needed, and tells whether there was one.
    fn provide(&mut self, provisions: &[&Assignment]) -> bool {
        let is_needed = |name: Name| self.globals.by_name[name].is_mentioned && self.is_undefined(name);
        let needed: Vec<_> = provisions.iter().filter(|provision| is_needed(provision.symbol)).collect();
        for provision in &needed {
            self.define_by_script(provision);
            provision.value.symbols().for_each(|name| self.add_root(name));
        }
        !needed.is_empty()
    }

    fn define_by_script(&mut self, assignment: &Assignment) {
        let global = &mut self.globals.by_name[assignment.symbol];
        global.is_scripted = true;
        global.is_hidden |= assignment.is_hidden;
    }

    fn add_root(&mut self, name: Name) {
        self.globals.roots.push(name);
        self.refer(name, true);
    }

    fn refer(&mut self, name: Name, is_strong: bool) {
        let global = &mut self.globals.by_name[name];
        global.is_mentioned = true;
        if is_strong && !core::mem::replace(&mut global.is_wanted, true) {
            self.wanted.push(name);
        }
    }

    fn add_object(&mut self, origin: Origin<'data>, object: Object<'data>) {
        let mut superseded: SecondaryMap<GroupId, bool> = SecondaryMap::new();
        for (id, group) in object.groups.iter().filter(|(_, group)| group.is_comdat) {
            let known = self.comdat_signatures.count();
            self.comdat_signatures.intern(object.symbol_name(group.signature));
            superseded[id] = self.comdat_signatures.count() == known;
        }
        let is_users = !origin.is_library();
        let id =
            self.inputs.add(origin, object, |section| section.group.is_some_and(|group| superseded[group]));
        for symbol in self.inputs.objects[id].object.symbols.keys() {
            let name = self.add_symbol(id, symbol, is_users);
            self.globals.symbol_names.push(name);
        }
    }

    fn add_symbol(&mut self, object: ObjectId, id: SymbolId, is_users: bool) -> Option<Name> {
        let owner = &self.inputs.objects[object];
        let symbol = &owner.object.symbols[id];
        if symbol.binding == Binding::Local {
            return None;
        }
        let name = self.globals.names.intern(&symbol.name);
        let is_strong = symbol.binding == Binding::Global;
        self.globals.by_name[name].is_hidden |=
            matches!(symbol.visibility, Visibility::Hidden | Visibility::Internal);
        let strength = match symbol.place {
            Place::Undefined => None,
            Place::Section(section) if self.inputs.is_superseded(owner.input_section(section)) => None,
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
        let definer = Definer { object, symbol: id, rank: Rank { is_users, strength } };
        match &mut self.globals.by_name[name].definer {
            Some(first) if first.rank == definer.rank && strength == Strength::Strong => {
                let first = &self.inputs.objects[first.object].object.symbols[first.symbol];
                let is_same_number =
                    [first.place, symbol.place] == [Place::Absolute; 2] && first.value == symbol.value;
                if !is_same_number {
                    self.globals.duplicates.push((name, definer));
                }
            }
            Some(first) if first.rank >= definer.rank => {}
            slot => *slot = Some(definer),
        }
        Some(name)
    }

    /// Adds the object that holds the global offset table and gives each common symbol a section.
    fn add_own_object(&mut self) {
        let writable = SectionFlags::ALLOCATE | SectionFlags::WRITE;
        let mut object = Object::new(self.format);
        let got = object.sections.push(Section::new(&b".got"[..], SectionKind::DATA, writable));
        // Code that reaches several thread-local variables starts from the second, here the thread pointer.
        for (name, kind, place) in [
            (&b"_GLOBAL_OFFSET_TABLE_"[..], SymbolKind::Data, Place::Section(got)),
            (b"_TLS_MODULE_BASE_", SymbolKind::ThreadLocal, Place::Absolute),
        ] {
            if self.globals.names.find(name).is_some_and(|name| self.is_undefined(name)) {
                object.symbols.push(Symbol {
                    kind,
                    place,
                    visibility: Visibility::Hidden,
                    ..Symbol::undefined(name)
                });
            }
        }
        let mut commons: Vec<_> = self.commons.drain().collect();
        commons.sort_unstable();
        for (name, (size, align)) in commons {
            let common = self.globals.by_name[name]
                .definer
                .filter(|definer| definer.rank.strength == Strength::Common);
            let Some(definer) = common else { continue };
            let symbol = &self.inputs.objects[definer.object].object.symbols[definer.symbol];
            let empty = match symbol.kind {
                SymbolKind::ThreadLocal => {
                    Section::new(&b".tbss"[..], SectionKind::ZEROED, writable | SectionFlags::THREAD_LOCAL)
                }
                _ => Section::new(&b"COMMON"[..], SectionKind::ZEROED, writable),
            };
            let place = Place::Section(object.sections.push(Section { align, zeroed_size: size, ..empty }));
            object.symbols.push(Symbol { binding: Binding::Global, place, value: 0, size, ..symbol.clone() });
        }
        let id = self.inputs.objects.next_key();
        self.add_object(Origin { path: "<linker>".into(), member: None, position: usize::MAX }, object);
        self.globals.got = self.inputs.objects[id].input_section(got);
    }
}

/// Reports each symbol with several strong definitions, and where they all are.
pub fn report_duplicates(inputs: &Inputs<'_>, globals: &Globals, diagnostics: &mut Diagnostics) {
    for clashes in globals.duplicates.chunk_by(|left, right| left.0 == right.0) {
        let name = clashes[0].0;
        let message = format!("duplicate symbol '{}'", globals.names.text(name));
        let mut diagnostic = Diagnostic::error(Span::default(), message);
        for definer in globals.by_name[name].definer.iter().chain(clashes.iter().map(|clash| &clash.1)) {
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

fn check_format(found: Format, wanted: Format) -> Result<(), FormatError> {
    let describe = |format: Format| {
        let order = if format.byte_order == embcc_base::ByteOrder::Big { " big-endian" } else { "" };
        let machine = elf::machine_name(format.machine)
            .map_or_else(|| format!("machine {}", format.machine), str::to_string);
        format!("{}-bit{order} {machine}", format.address_size() * 8)
    };
    if (found.machine, found.is_64_bit, found.byte_order)
        != (wanted.machine, wanted.is_64_bit, wanted.byte_order)
    {
        return Err(FormatError(format!("the object is for {}, not {}", describe(found), describe(wanted))));
    }
    if found.addends_in_place && !wanted.addends_in_place {
        return Err("the object has REL relocations, which this machine does not use".into());
    }
    Ok(())
}
