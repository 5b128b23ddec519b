//! The loader's symbol table, with its names, hash tables and versions, and the list of libraries that it needs.
//!
//! Symbols that others may look up come last, ordered by their bucket, as GNU's hash table demands.

use alloc::format;
use alloc::vec::Vec;

use embcc_base::{Diagnostics, HashMap, Name, SortCompactly, Span};
use embcc_obj::constants::{self as elf, gnu_hash, hash};

use super::libraries::{Libraries, split_version};
use super::{Part, Plan, put};
use crate::{Link, text};

pub const SYMBOL_SIZE: usize = 24;
const SYMBOLS_PER_BUCKET: usize = 2;
const SYMBOLS_PER_FILTER_WORD: usize = 6;
const FILTER_SHIFT: u32 = 26;

type NumberedVersion = (Vec<u8>, u16);

pub struct Row {
    pub name: Name,
    /// Where its name is among the strings.
    pub spelling: u64,
    version: u16,
    hash: u32,
}

#[derive(Default)]
pub struct SymbolTables {
    /// Without the null symbol.
    pub rows: Vec<Row>,
    pub numbers: HashMap<Name, u64>,
    /// How many rows nobody looks up.
    unhashed_count: usize,
    pub strings: Strings,
    /// Indices of the libraries that the loader is to load.
    pub needed: Vec<usize>,
    /// Each library that has versioned symbols in use, with the names and the numbers of those versions.
    pub needed_versions: Vec<(usize, Vec<NumberedVersion>)>,
    /// With the module's own name first; empty if there is no other.
    pub defined_version_count: usize,
}

#[derive(Default)]
pub struct Strings {
    pub bytes: Vec<u8>,
    offsets: HashMap<Vec<u8>, u64>,
}

impl Strings {
    pub fn add(&mut self, text: &[u8]) -> u64 {
        *self.offsets.entry_ref(text).or_insert_with(|| {
            self.bytes.extend([text, b"\0"].concat());
            (self.bytes.len() - text.len() - 1) as u64
        })
    }
}

/// An optional library is needed if it defines what this module needs, or what another library does without naming it.
fn needed_libraries(link: Link<'_>, libraries: &Libraries<'_>, plan: &Plan) -> Vec<usize> {
    let globals = &link.symbols.globals;
    let mut is_needed = Vec::from_iter(libraries.all.iter().map(|library| !library.is_optional));
    let strong = plan.used.iter().filter(|name| plan.is_strong[*name] && globals.is_undefined(**name));
    strong
        .filter_map(|name| libraries.find(globals.names.bytes(*name)))
        .for_each(|it| is_needed[it.library] = true);
    for (index, library) in libraries.all.iter().enumerate() {
        let is_missing = |name: &[u8]| globals.names.find(name).is_none_or(|name| globals.is_undefined(name));
        for (name, _) in library.references().filter(|(name, is_weak)| !is_weak && is_missing(name)) {
            if let Some(import) = libraries.find(name).filter(|_| is_needed[index]) {
                is_needed[import.library] |=
                    !library.dependencies.contains(&&*libraries.all[import.library].name);
            }
        }
    }
    (0..is_needed.len()).filter(|index| is_needed[*index]).collect()
}

impl SymbolTables {
    pub fn new(link: Link<'_>, plan: &Plan, diagnostics: &mut Diagnostics) -> Self {
        let mut tables = Self::default();
        let Some((surroundings, _)) = link.loader() else { return tables };
        tables.strings.add(b"");
        tables.needed = needed_libraries(link, &surroundings.libraries, plan);
        tables.defined_version_count = link.script.versions.named().count();
        tables.defined_version_count += usize::from(tables.defined_version_count != 0);
        let has_stand_in = |name: &Name| {
            plan.copies.contains_key(name) || plan.has_stub_for_address(link.symbols.named(*name))
        };
        let foreign = plan.used.iter().filter(|name| !surroundings.exports.contains(**name));
        let (offered, unhashed): (Vec<Name>, Vec<Name>) = foreign.partition(|name| has_stand_in(name));
        tables.unhashed_count = unhashed.len();
        for name in unhashed.into_iter().chain(offered).chain(surroundings.exports.names.iter().copied()) {
            let (spelling, _) = split_version(link.symbols.globals.names.bytes(name));
            let version = if surroundings.exports.contains(name) {
                own_version(link, name, diagnostics)
            } else {
                tables.foreign_version(&surroundings.libraries, link.symbols.globals.names.bytes(name))
            };
            tables.rows.push(Row {
                name,
                spelling: tables.strings.add(spelling),
                version,
                hash: gnu_hash(spelling),
            });
        }
        let buckets = tables.bucket_count() as u32;
        tables.rows[tables.unhashed_count..].sort_compactly_by_key(|row| row.hash % buckets);
        tables.numbers = tables.rows.iter().map(|row| row.name).zip(1..).collect();
        tables
    }

    fn bucket_count(&self) -> usize {
        ((self.rows.len() - self.unhashed_count) / SYMBOLS_PER_BUCKET) | 1
    }

    fn foreign_version(&mut self, libraries: &Libraries<'_>, name: &[u8]) -> u16 {
        let import = libraries.find(name).filter(|import| self.needed.contains(&import.library));
        let Some((import, version)) = import.zip(import.and_then(|import| libraries.version(import))) else {
            return elf::VER_NDX_GLOBAL;
        };
        let taken: usize = self.needed_versions.iter().map(|(_, versions)| versions.len()).sum();
        let index = self.needed_versions.iter().position(|(library, _)| *library == import.library);
        let index = index.unwrap_or_else(|| {
            self.needed_versions.push((import.library, Vec::new()));
            self.needed_versions.len() - 1
        });
        let versions = &mut self.needed_versions[index].1;
        versions.iter().find(|(known, _)| known == version).map(|(_, number)| *number).unwrap_or_else(|| {
            let number = (self.defined_version_count.max(1) + taken + 1) as u16;
            versions.push((version.into(), number));
            number
        })
    }

    pub fn has_versions(&self) -> bool {
        self.defined_version_count != 0 || !self.needed_versions.is_empty()
    }

    /// The tables. That of the symbols is still zeros, and no string may be added afterwards.
    pub(super) fn parts(&mut self, link: Link<'_>) -> [(Part, Vec<u8>); 7] {
        let versions =
            [0].into_iter().chain(self.rows.iter().map(|row| row.version)).filter(|_| self.has_versions());
        [
            (Part::SymbolVersions, versions.flat_map(u16::to_le_bytes).collect()),
            (Part::DefinedVersions, self.defined_versions(link)),
            (Part::NeededVersions, self.versions_needed(link)),
            (Part::Symbols, alloc::vec![0; (self.rows.len() + 1) * SYMBOL_SIZE]),
            (Part::Hash, self.plain_hash_table(link)),
            (Part::GnuHash, self.gnu_hash_table()),
            (Part::Strings, self.strings.bytes.clone()),
        ]
    }

    fn plain_hash_table(&self, link: Link<'_>) -> Vec<u8> {
        let (mut buckets, mut chains) = (alloc::vec![0; self.bucket_count()], Vec::from([0]));
        for (row, number) in self.rows.iter().zip(1u32..) {
            let bucket =
                hash(split_version(link.symbols.globals.names.bytes(row.name)).0) as usize % buckets.len();
            chains.push(core::mem::replace(&mut buckets[bucket], number));
        }
        let counts = [buckets.len() as u32, chains.len() as u32];
        counts.into_iter().chain(buckets).chain(chains).flat_map(u32::to_le_bytes).collect()
    }

    fn gnu_hash_table(&self) -> Vec<u8> {
        let (rows, first) = (&self.rows[self.unhashed_count..], self.unhashed_count as u32 + 1);
        let mut filter = alloc::vec![0u64; (rows.len() / SYMBOLS_PER_FILTER_WORD).next_power_of_two()];
        let (mut buckets, mut chains) = (alloc::vec![0; self.bucket_count()], Vec::new());
        let (bucket_count, filter_size) = (buckets.len() as u32, filter.len() as u32);
        for chain in rows.chunk_by(|left, right| left.hash % bucket_count == right.hash % bucket_count) {
            buckets[(chain[0].hash % bucket_count) as usize] = first + chains.len() as u32;
            for (index, Row { hash, .. }) in chain.iter().enumerate() {
                filter[(hash / 64 % filter_size) as usize] |= 1 << (hash % 64) | 1 << (hash >> FILTER_SHIFT);
                chains.push(hash & !1 | u32::from(index + 1 == chain.len()));
            }
        }
        let header = [bucket_count, first, filter_size, FILTER_SHIFT].into_iter().flat_map(u32::to_le_bytes);
        let rest = buckets.into_iter().chain(chains).flat_map(u32::to_le_bytes);
        header.chain(filter.into_iter().flat_map(u64::to_le_bytes)).chain(rest).collect()
    }

    fn defined_versions(&mut self, link: Link<'_>) -> Vec<u8> {
        let own_name = link.options.dynamic.own_name.as_ref().map_or(&b"library"[..], |name| name.as_bytes());
        let named = link.script.versions.named().map(|version| (&*version.name, &version.parents[..]));
        let all = [(own_name, &[][..])].into_iter().chain(named).take(self.defined_version_count);
        let mut bytes = Vec::new();
        for ((name, parents), number) in all.zip(1..) {
            let (count, is_last) = (1 + parents.len() as u64, number == self.defined_version_count as u64);
            put(
                &mut bytes,
                &[(2, 1), (2, (number == 1).into()), (2, number), (2, count), (4, hash(name).into())],
            );
            put(&mut bytes, &[(4, 20), (4, if is_last { 0 } else { 20 + 8 * count })]);
            for (name, index) in [name].into_iter().chain(parents.iter().map(Vec::as_slice)).zip(1..) {
                put(&mut bytes, &[(4, self.strings.add(name)), (4, if index == count { 0 } else { 8 })]);
            }
        }
        bytes
    }

    fn versions_needed(&mut self, link: Link<'_>) -> Vec<u8> {
        let libraries = link.loader().map_or(&[][..], |(surroundings, _)| &surroundings.libraries.all);
        let mut bytes = Vec::new();
        for ((library, versions), index) in self.needed_versions.iter().zip(1..) {
            let (count, file) = (versions.len() as u64, self.strings.add(&libraries[*library].name));
            let next = if index == self.needed_versions.len() { 0 } else { 16 + 16 * count };
            put(&mut bytes, &[(2, 1), (2, count), (4, file), (4, 16), (4, next)]);
            for ((name, number), index) in versions.iter().zip(1..) {
                put(&mut bytes, &[(4, hash(name).into()), (2, 0), (2, (*number).into())]);
                put(&mut bytes, &[(4, self.strings.add(name)), (4, if index == count { 0 } else { 16 })]);
            }
        }
        bytes
    }
}

/// The version that `.symver` gave a definition, or else the version script.
fn own_version(link: Link<'_>, name: Name, diagnostics: &mut Diagnostics) -> u16 {
    let (versions, spelling) = (&link.script.versions, link.symbols.globals.names.bytes(name));
    let number =
        |wanted: &[u8]| versions.named().position(|version| version.name == wanted).map(|it| it as u16 + 2);
    let Some(stated) = link.symbols.globals.version_of(link.inputs, name) else {
        return versions.of(spelling).and_then(number).unwrap_or(elf::VER_NDX_GLOBAL);
    };
    let hidden = if spelling.contains(&b'@') { elf::VERSYM_HIDDEN } else { 0 };
    number(stated).map(|number| number | hidden).unwrap_or_else(|| {
        let (name, stated) = (text(split_version(spelling).0), text(stated));
        diagnostics
            .error(Span::default(), format!("no version script defines '{stated}', the version of '{name}'"));
        elf::VER_NDX_GLOBAL
    })
}
