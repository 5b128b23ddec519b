//! Why each thing is in a program: the shortest chain of references that leads to it.
//!
//! A linker keeps whole sections, but a chain of symbols says more. So the search runs over [pieces](crate::sizes),
//! breadth first, and turns to a weaker reason only when the stronger ones reach nothing more: the entry point, the
//! other roots, sharing a section with something that is needed, and last that nothing was collected.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::SortCompactly;
use embcc_obj::FormatError;
use embcc_obj::description::{Destination, Edge, Role, Uses, with_edges};
use serde_json::{Value, json};

use crate::sizes::{Sizes, Usage};

/// Why a piece is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    Called,
    ReferredTo,
    SharesSection,
    Bounded,
    Entry,
    Named,
    Vectors,
    Constructors,
    Kept,
    Uncollected,
    Linker,
}

impl Reason {
    /// By its number: its name in JSON, and what is said after the piece's name. The first four need another piece.
    const WORDS: [(&str, &str); 11] = [
        ("called", "is called by"),
        ("referred-to", "is referred to by"),
        ("shares-section", "is in the same input section as"),
        ("bounded", "is in a section whose start or end is referred to by"),
        ("entry", "is the entry point"),
        ("named", "is named by the command line or the script"),
        ("vectors", "is in a section of vectors or gateways"),
        ("constructors", "is a list of constructors or destructors"),
        ("kept", "is kept by KEEP in the script, or by its attributes"),
        ("uncollected", "is kept only because the link had no --gc-sections"),
        ("linker", "is kept by the linker for what it describes or is grouped with"),
    ];

    fn words(self) -> (&'static str, &'static str) {
        Self::WORDS[self as usize]
    }
}

/// The reason for each piece of a program.
pub struct Keepers<'a> {
    sizes: &'a Sizes<'a>,
    /// From a piece to a piece, sorted.
    references: Vec<(usize, usize, Reason)>,
    /// With the piece that the reason speaks of.
    reasons: Vec<Option<(Reason, Option<usize>)>>,
    /// The pieces that have a reason, in the order they got it.
    reached: Vec<usize>,
}

impl<'a> Keepers<'a> {
    /// Searches a program. One without a description has no references, and [no chains](Self::text).
    pub fn of(sizes: &'a Sizes<'a>) -> Self {
        let (program, pieces) = (sizes.program, &sizes.pieces);
        let reasons = alloc::vec![None; pieces.len()];
        let mut keepers = Self { sizes, references: Vec::new(), reasons, reached: Vec::new() };
        if program.lack.is_some() {
            return keepers;
        }
        keepers.gather_references();
        let role = |index: usize| pieces[index].part.map(|part| program.parts[part].0.role);
        let with_role = |wanted: Role| (0..pieces.len()).filter(move |index| role(*index) == Some(wanted));
        keepers.spread(Vec::from_iter(keepers.piece_at(program.entry)), Reason::Entry);
        let tables = program.reset_tables().into_iter().filter_map(|table| keepers.piece_at(table.start));
        keepers.spread(tables.collect(), Reason::Vectors);
        for (role, reason) in [(Role::Vectors, Reason::Vectors), (Role::Constructors, Reason::Constructors)] {
            keepers.spread(with_role(role).collect(), reason);
        }
        keepers.spread(
            program.description.named.iter().filter_map(|at| keepers.piece_at(*at)).collect(),
            Reason::Named,
        );
        keepers.spread(with_role(Role::Kept).collect(), Reason::Kept);
        let mut is_shared = alloc::vec![false; program.parts.len()];
        let mut next = keepers.spread_within_sections(0, &mut is_shared);

        let mut is_referred_to = alloc::vec![false; pieces.len()];
        keepers.references.iter().for_each(|(from, to, _)| is_referred_to[*to] |= from != to);
        keepers.spread(
            with_role(Role::Uncollected).filter(|index| !is_referred_to[*index]).collect(),
            Reason::Uncollected,
        );
        for index in with_role(Role::Uncollected) {
            keepers.spread(alloc::vec![index], Reason::Uncollected);
        }
        next = keepers.spread_within_sections(next, &mut is_shared);
        for index in with_role(Role::Referenced) {
            keepers.spread(alloc::vec![index], Reason::Linker);
            next = keepers.spread_within_sections(next, &mut is_shared);
        }
        keepers
    }

    fn piece_at(&self, address: u64) -> Option<usize> {
        let pieces = &self.sizes.pieces;
        let index = pieces.partition_point(|piece| piece.address <= address).checked_sub(1)?;
        address
            .checked_sub(pieces[index].address)
            .is_some_and(|offset| offset < pieces[index].size)
            .then_some(index)
    }

    fn gather_references(&mut self) {
        let program = self.sizes.program;
        let description = &program.description;
        let targets: Vec<_> =
            description.targets.iter().map(|(at, kind)| self.piece_at(*at).zip(Some(*kind))).collect();
        let mut references = Vec::new();
        let mut add = |from: u64, edges: &[Edge]| {
            let Some(from) = self.piece_at(from) else { return };
            references.extend(edges.iter().filter_map(|edge| {
                let (to, destination) = targets[edge.target()]?;
                let reason = match destination {
                    Destination::Import | Destination::Elsewhere => return None,
                    Destination::Bounded => Reason::Bounded,
                    Destination::Code if edge.uses() != Uses::ADDRESS => Reason::Called,
                    _ => Reason::ReferredTo,
                };
                Some((from, to, reason))
            }));
        };
        with_edges(&description.functions, &description.edges)
            .for_each(|(function, edges)| add(function.start, edges));
        for entry @ (part, _) in &program.parts {
            for (offset, edge) in program.references_of(entry) {
                add(part.address.wrapping_add((*offset).into()), &[*edge]);
            }
        }
        // The start or the end of a section that C can name keeps all of it.
        let mut bounded =
            Vec::from_iter(references.extract_if(.., |(.., reason)| *reason == Reason::Bounded));
        let pieces = &self.sizes.pieces;
        bounded.retain(|(_, to, _)| !pieces[*to].section.name.starts_with('.'));
        for (from, to, reason) in bounded {
            let is_inside = |index: &usize| core::ptr::eq(pieces[*index].section, pieces[to].section);
            let all = (0..to).rev().take_while(is_inside).chain((to..pieces.len()).take_while(is_inside));
            references.extend(all.map(|piece| (from, piece, reason)));
        }
        references.sort_compactly_by_key(|(from, to, reason)| (*from, *to, *reason as u8));
        self.references = references;
    }

    fn reach(&mut self, piece: usize, reason: Reason, by: Option<usize>) {
        if self.reasons[piece].is_none() {
            self.reasons[piece] = Some((reason, by));
            self.reached.push(piece);
        }
    }

    fn spread(&mut self, roots: Vec<usize>, reason: Reason) {
        let first = self.reached.len();
        roots.into_iter().for_each(|root| self.reach(root, reason, None));
        self.follow_references(first);
    }

    /// Reaches all that the pieces reached from `next` on lead to.
    fn follow_references(&mut self, mut next: usize) {
        while let Some(&piece) = self.reached.get(next) {
            let mut index = self.references.partition_point(|(from, ..)| *from < piece);
            while let Some(&(_, to, reason)) = self.references.get(index).filter(|(from, ..)| *from == piece)
            {
                self.reach(to, reason, Some(piece));
                index += 1;
            }
            next += 1;
        }
    }

    /// Has the pieces reached from `next` on keep their neighbours, and gives how many are reached then.
    fn spread_within_sections(&mut self, mut next: usize, is_shared: &mut [bool]) -> usize {
        let (pieces, parts) = (&self.sizes.pieces, &self.sizes.program.parts);
        while let Some(&piece) = self.reached.get(next) {
            next += 1;
            let part = pieces[piece].part.filter(|part| parts[*part].0.role == Role::Referenced);
            if part.is_some_and(|part| !core::mem::replace(&mut is_shared[part], true)) {
                let (is_inside, first) = (|index: &usize| pieces[*index].part == part, self.reached.len());
                for index in
                    (0..piece).rev().take_while(is_inside).chain((piece..pieces.len()).take_while(is_inside))
                {
                    self.reach(index, Reason::SharesSection, Some(piece));
                }
                self.follow_references(first);
            }
        }
        next
    }

    /// For each symbol of a name, its piece, the piece that keeps that, and so on.
    fn chains(&self, name: &str) -> Result<Vec<Vec<(usize, Reason)>>, FormatError> {
        let program = self.sizes.program;
        program.require_description("tell what keeps a symbol")?;
        let step = |piece: usize| Some((piece, self.reasons[piece].unwrap_or((Reason::Linker, None))));
        let starts = program.addresses_named(name)?.into_iter().filter_map(|address| self.piece_at(address));
        let chains = starts.map(|start| core::iter::successors(step(start), |(_, (_, by))| step((*by)?)));
        let chains: Vec<Vec<_>> =
            chains.map(|chain| chain.map(|(piece, (reason, _))| (piece, reason)).collect()).collect();
        if chains.is_empty() {
            Err(FormatError(format!("'{name}' is only an address, and takes no memory")))
        } else {
            Ok(chains)
        }
    }

    /// The chain for each symbol of a name.
    pub fn text(&self, name: &str) -> Result<String, FormatError> {
        let mut text = String::new();
        for chain in self.chains(name)? {
            for (position, &(piece, reason)) in chain.iter().enumerate() {
                let (piece, verb) = (&self.sizes.pieces[piece], reason.words().1);
                text += &match position {
                    0 if piece.name() != name => {
                        format!("{name}, at {} in {} ({} bytes),", piece.name(), piece.file, piece.size)
                    }
                    0 => format!("{name} in {} ({} bytes)", piece.file, piece.size),
                    _ => format!(" {} in {}, which", piece.name(), piece.file),
                };
                text += &format!("\n  {verb}");
            }
            text += "\n";
        }
        Ok(text)
    }

    /// The same for programs to read.
    pub fn json(&self, name: &str) -> Result<Value, FormatError> {
        let step = |(piece, reason): (usize, Reason)| {
            let piece = &self.sizes.pieces[piece];
            json!({ "name": piece.name(), "file": piece.file, "size": piece.size, "reason": reason.words().0 })
        };
        let chains =
            self.chains(name)?.into_iter().map(|chain| Value::from_iter(chain.into_iter().map(step)));
        Ok(json!({ "symbol": name, "chains": Value::from_iter(chains) }))
    }

    /// Every piece with its reason, in rows for a page's script: its name or null, its file, its section, its address
    /// as text, its flash, its RAM, what it is, its reason or null, and the row that the reason speaks of or null.
    pub fn rows(&self) -> Value {
        let rows = self.sizes.pieces.iter().zip(&self.reasons).map(|(piece, reason)| {
            let Usage { flash, ram } = piece.usage();
            let kind = match piece.symbol {
                _ if flash == 0 => "zeros",
                Some(symbol) if symbol.is_function => "code",
                None if piece.section.is_code => "code",
                _ if piece.section.is_writable => "data",
                _ => "constants",
            };
            json!([
                piece.symbol.map(|symbol| &symbol.name),
                piece.file,
                piece.section.name,
                format!("{:#x}", piece.address),
                flash,
                ram,
                kind,
                reason.map(|(reason, _)| reason as u8),
                reason.and_then(|(_, by)| by),
            ])
        });
        let reasons = Reason::WORDS.map(|(_, words)| words);
        json!({ "regions": self.sizes.regions_json(), "reasons": reasons, "rows": Value::from_iter(rows) })
    }
}
