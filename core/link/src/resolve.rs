//! Which objects take part in the link.
//!
//! All plain objects are loaded first, and every archive's index is merged into one table in which the
//! earliest archive wins a name. Then members are fetched in rounds, each round reading in parallel all that
//! the last left wanting. The library is asked only when archives have nothing more to give. So no archive
//! needs to follow the objects that use it, and the result does not depend on the number of threads.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use embcc_base::{Diagnostics, HashMap, HashSet, Host, Interner, Name, Reported, Span, parallel_map};
use embcc_obj::archive::{Archive, Member, is_archive};
use embcc_obj::{Format, FormatError, Object, elf};
use embcc_targets::ExecutableFormat;

use crate::dynamic::{Exports, Libraries, Surroundings, is_shared_library};
use crate::globals::{Entry, Globals};
use crate::inputs::{Inputs, Origin};
use crate::script::{Action, Assignment, Script, parse_number};
use crate::{Input, Loading, Machine, NamedObject, Options, Progress, Request, checked};

/// Below this many bytes, starting threads costs more than it saves.
pub const PARALLEL_THRESHOLD: usize = 1 << 20;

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
    /// Whether the result is a program, rather than an object to be linked again.
    is_final: bool,
    is_recompiled: bool,
    /// Whether shared libraries take their C library from the program, having none of their own.
    serves_libraries: bool,
    machine: &'data dyn Machine,
    diagnostics: &'link mut Diagnostics,
    inputs: Inputs<'data>,
    globals: Globals,
    archives: Vec<OpenArchive<'data>>,
    offers: HashMap<&'data [u8], MemberKey>,
    fetched: HashSet<MemberKey>,
    /// `None` unless the link is dynamic.
    libraries: Option<Libraries<'data>>,
}

pub fn resolve<'data>(
    request: Request<'data>,
    script: &Script,
    mut names: Interner,
    diagnostics: &mut Diagnostics,
) -> Result<(Inputs<'data>, Globals, Option<Surroundings<'data>>), Reported> {
    let Request { host, threads, target, machine, options, inputs, mut library, mut recompiler } = request;
    let (entry, roots) = entry_and_roots(options, script, &mut names);
    let mut resolver = Resolver {
        host,
        threads,
        format: Format::of(target),
        is_final: !options.relocatable,
        is_recompiled: false,
        serves_libraries: target.multiarch().is_none(),
        machine,
        diagnostics,
        inputs: Inputs::default(),
        globals: Globals::new(names, entry),
        archives: Vec::new(),
        offers: HashMap::default(),
        fetched: HashSet::default(),
        libraries: options.loading.is_dynamic().then(Libraries::default),
    };
    let assignments = script.actions().filter_map(|action| match action {
        Action::Assign(assignment) => Some(assignment),
        _ => None,
    });
    let (provisions, plain): (Vec<_>, Vec<_>) = assignments.partition(|assignment| assignment.is_provided);
    plain.iter().for_each(|assignment| resolver.globals.define_by_script(assignment));
    options.wrapped.iter().for_each(|name| resolver.globals.wrap(name));
    roots.into_iter().for_each(|name| resolver.globals.add_root(name));
    resolver.globals.users_name_count = resolver.globals.names.count();
    resolver.load_inputs(inputs)?;

    let (mut searched, mut asked) = (0, 0);
    loop {
        if searched < resolver.globals.wanted.len() {
            let first = core::mem::replace(&mut searched, resolver.globals.wanted.len());
            resolver.fetch_members(first)?;
        } else if let Some(library) = library.as_mut().filter(|_| asked < searched) {
            let first = core::mem::replace(&mut asked, searched);
            resolver.ask_library(*library, first, &provisions)?;
        } else if let Some(library) = library.as_mut()
            && resolver.revise_members(*library, &provisions)?
        {
            continue;
        } else if !resolver.globals.provide(&provisions) {
            let Some(recompiler) = recompiler.take() else { break };
            let exports = resolver.exports(options, script);
            let Resolver { machine, inputs, globals, diagnostics, .. } = &mut resolver;
            crate::whole_program::recompile(
                recompiler,
                *machine,
                (script, &exports),
                inputs,
                globals,
                diagnostics,
            )?;
            resolver.is_recompiled = true;
        }
    }
    if !options.relocatable {
        resolver.globals.add_own_object(&mut resolver.inputs, resolver.format);
    }
    if options.has_build_id && !options.relocatable && options.format_for(target) == ExecutableFormat::Elf {
        resolver.globals.add_object(
            &mut resolver.inputs,
            Origin::linker(),
            crate::build_id::object(resolver.format),
        );
    }
    let exports = resolver.exports(options, script);
    let Resolver { mut inputs, mut globals, libraries, format, .. } = resolver;
    let surroundings = (options.loading != Loading::Plain).then(|| {
        Surroundings::new(libraries.unwrap_or_default(), exports, (&mut inputs, &mut globals), format)
    });
    inputs.settle_order();
    Ok((inputs, globals, surroundings))
}

/// Where the program starts, and all that the command line and the script refer to.
fn entry_and_roots(options: &Options, script: &Script, names: &mut Interner) -> (Entry, Vec<Name>) {
    let entry = match options.entry.as_ref().map(String::as_bytes) {
        Some(word @ [b'0'..=b'9', ..]) if let Some(address) = parse_number(word) => Entry::Address(address),
        Some(name) => Entry::Symbol(names.intern(name)),
        None if let Some(name) = script.entry => Entry::Symbol(name),
        None if options.loading == Loading::Shared => Entry::None,
        None => {
            let usual = options.board.map_or("_start", |board| board.core.family.entry);
            Entry::SymbolOrFirstCode(names.intern(usual.as_bytes()))
        }
    };
    let mut roots: Vec<Name> = options.undefined.iter().map(|name| names.intern(name.as_bytes())).collect();
    if let Entry::Symbol(name) | Entry::SymbolOrFirstCode(name) = entry
        && !options.relocatable
    {
        roots.insert(0, name);
    }
    roots.extend(&script.externs);
    roots.extend(script.unconditional_expressions().flat_map(|expression| expression.symbols()));
    (entry, roots)
}

impl<'data> Resolver<'data, '_> {
    fn exports(&self, options: &Options, script: &Script) -> Exports {
        let choose = |libraries| Exports::choose(options, script, (&self.inputs, &self.globals), libraries);
        self.libraries.as_ref().map(choose).unwrap_or_default()
    }

    /// The place on the command line of the shared library that defines `name`.
    fn shared_position(&self, name: Name) -> Option<usize> {
        let libraries = self.libraries.as_ref().filter(|_| !self.globals.by_name[name].is_hidden)?;
        libraries.find(self.globals.names.bytes(name)).map(|import| libraries.all[import.library].position)
    }

    fn load_inputs(&mut self, inputs: Vec<Input<'data>>) -> Result<(), Reported> {
        let (mut unread, mut result) = (Vec::with_capacity(inputs.len()), Ok(()));
        for (position, input) in inputs.into_iter().enumerate() {
            let origin = |path| Origin { path, member: None, position };
            match input {
                Input::Object(NamedObject { name, object }) => {
                    unread.push((origin(name), Unread::Object(object)))
                }
                Input::File { path, bytes, as_needed, searched_name, .. }
                    if let Some(libraries) = self.libraries.as_mut().filter(|_| is_shared_library(bytes)) =>
                {
                    let name = searched_name.as_ref().unwrap_or(&path);
                    let added = libraries.add(name, bytes, position, as_needed);
                    if let Err(error) = added.and_then(|format| check_format(format, self.format)) {
                        result = Err(self.diagnostics.error(Span::default(), format!("{path}: {error}")));
                    }
                }
                Input::File { path, bytes, whole_archive, .. } if is_archive(bytes) => {
                    if let Err(error) = self.open_archive(&path, position, bytes, whole_archive, &mut unread)
                    {
                        result = Err(self.diagnostics.error(Span::default(), format!("{path}: {error}")));
                    }
                }
                Input::File { path, bytes, .. } => unread.push((origin(path), Unread::Bytes(bytes))),
            }
        }
        self.read(unread)?
            .into_iter()
            .for_each(|(origin, object)| self.globals.add_object(&mut self.inputs, origin, object));
        let references =
            self.libraries.iter().flat_map(|it| &it.all).flat_map(|library| library.references());
        references.for_each(|(name, is_weak)| self.globals.refer_for_library(name, is_weak));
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
        let (format, machine) = (self.format, self.machine);
        let is_final = self.is_final;
        let read = |(): &mut (), (origin, unread)| {
            let object = match unread {
                Unread::Object(object) => Ok(object),
                Unread::Bytes(bytes) => elf::read_object(bytes),
            };
            let prepared = object.and_then(|mut object| {
                check_format(object.format, format)?;
                if is_final {
                    machine.prepare(&mut object);
                }
                Ok(object)
            });
            (origin, prepared)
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

    /// Loads the members that define `wanted[first..]`.
    fn fetch_members(&mut self, first: usize) -> Result<(), Reported> {
        let mut requests: Vec<(Name, MemberKey)> = Vec::new();
        let mut slots: HashMap<MemberKey, usize> = HashMap::default();
        let mut unread = Vec::new();
        for &name in
            self.globals.wanted[first..].iter().filter(|name| self.globals.is_open_to_archives(**name))
        {
            let offer = self.offers.get(self.globals.names.bytes(name));
            let comes_first = |(archive, _): &MemberKey| {
                self.shared_position(name).is_none_or(|shared| self.archives[*archive].position < shared)
            };
            requests.extend(
                offer.filter(|key| !self.fetched.contains(*key) && comes_first(key)).map(|key| (name, *key)),
            );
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
            if self.globals.is_open_to_archives(name)
                && let Some((origin, object)) = objects[slots[&key]].take()
            {
                self.fetched.insert(key);
                self.globals.add_object(&mut self.inputs, origin, object);
            }
        }
        Ok(())
    }

    /// Asks for what `wanted[first..]` still lack. The script is the user's, so its offers beat these.
    fn ask_library(
        &mut self,
        library: &mut dyn crate::Library,
        first: usize,
        provisions: &[&Assignment],
    ) -> Result<(), Reported> {
        let is_provided = |name: Name| provisions.iter().any(|provision| provision.symbol == name);
        let lacking = self.globals.wanted[first..].iter().filter(|name| {
            self.globals.is_undefined(**name)
                && (self.serves_libraries || self.globals.by_name[**name].is_wanted)
                && !is_provided(**name)
                && self.shared_position(**name).is_none()
        });
        let names: Vec<&[u8]> = lacking.map(|name| self.globals.names.bytes(*name)).collect();
        if !names.is_empty() {
            self.show_progress(library, provisions);
            for member in library.members_defining(&names, self.diagnostics)? {
                self.add_library_member(member);
            }
        }
        Ok(())
    }

    /// Tells whether there were any. Nothing refers to the old versions any more, so they are collected.
    fn revise_members(
        &mut self,
        library: &mut dyn crate::Library,
        provisions: &[&Assignment],
    ) -> Result<bool, Reported> {
        self.show_progress(library, provisions);
        let members = library.revised_members(self.diagnostics)?;
        let has_any = !members.is_empty();
        for member in members {
            for symbol in member.object.symbols.values().filter(|symbol| symbol.is_exported()) {
                let name = self.globals.names.intern(&symbol.name);
                let definer = &mut self.globals.by_name[name].definer;
                definer.take_if(|definer| self.inputs.objects[definer.object].origin.is_library());
            }
            self.add_library_member(member);
        }
        Ok(has_any)
    }

    /// Recompiled code uses no more of the library than its objects did, and they said so more exactly.
    fn show_progress(&self, library: &mut dyn crate::Library, provisions: &[&Assignment]) {
        if !self.is_recompiled {
            library.observe(&Progress { inputs: &self.inputs, globals: &self.globals, provisions });
        }
    }

    fn add_library_member(&mut self, NamedObject { name, mut object }: NamedObject<'static>) {
        self.machine.prepare(&mut object);
        let origin = Origin { path: name, member: None, position: Origin::LIBRARY_POSITION };
        self.globals.add_object(&mut self.inputs, origin, object);
    }
}

fn check_format(found: Format, wanted: Format) -> Result<(), FormatError> {
    let describe = |format: Format| {
        let order = if format.byte_order == embcc_base::ByteOrder::Big { " big-endian" } else { "" };
        let machine = embcc_targets::machine_name(format.machine)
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
