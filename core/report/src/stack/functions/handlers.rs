//! Which functions interrupts and faults start, and what is on the stack before each does.
//!
//! A function is a handler by its attribute, by its name, or because a table of vectors leads to it.

use alloc::vec::Vec;

use embcc_obj::description::{Destination, Edge, Role, Traits};

use super::{Function, Functions};
use crate::stack::Kind;

impl Functions<'_> {
    /// How many times a handler can be on the stack: once for each vector, or else for each of its names. One that
    /// only loops has stopped the program the first time.
    pub fn activations(&self, handler: usize) -> usize {
        let Function { address, frame, calls, causes, pointer_calls, vectors, .. } = &self.all[handler];
        let only_loops = frame.traits.contains(Traits::NEVER_RETURNS)
            && calls.is_empty()
            && causes.is_empty()
            && pointer_calls.0 == 0
            && !self.all[handler].is_assumed;
        let names = self.program.symbols_at(*address).iter().filter(|symbol| symbol.is_function);
        match vectors {
            _ if only_loops => 1,
            0 => names.count().max(1),
            vectors => *vectors,
        }
    }

    fn is_dispatcher(&self, function: usize) -> bool {
        let dispatcher = self.program.rules.and_then(|rules| rules.dispatcher);
        self.all[function].frame.traits.contains(Traits::LIBRARY)
            && self.has_name(function, |name| Some(name) == dispatcher)
    }

    /// What is on the stack before a handler starts: the processor's bytes, and the dispatcher's.
    pub fn pushed_before(&self, kind: Kind) -> u64 {
        let dispatcher = self.roots.iter().find(|(root, _)| self.is_dispatcher(*root));
        let by_processor = u64::from(self.program.description.pushed[1]);
        match kind {
            Kind::Handler => {
                by_processor + dispatcher.map_or(0, |(root, _)| self.all[*root].frame.bytes.into())
            }
            Kind::LastResort => by_processor,
            Kind::Entry | Kind::Uncalled => 0,
        }
    }

    pub(super) fn is_handler_by_itself(&self, function: usize) -> bool {
        let names = self.program.rules.map_or(&[][..], |rules| rules.handlers);
        self.all[function].frame.traits.contains(Traits::INTERRUPT)
            || self.has_name(function, |name| names.iter().any(|start| name.starts_with(start)))
            || self.is_dispatcher(function)
    }

    pub(super) fn is_among_vectors(&self, function: usize) -> bool {
        let (program, Function { address, frame, .. }) = (self.program, &self.all[function]);
        program.part_at(*address).is_some_and(|part| program.parts[part].0.role == Role::Vectors)
            || frame.traits.contains(Traits::OPAQUE) && self.is_in_reset_table(*address)
    }

    pub(super) fn find_handlers(&mut self, entry: usize) {
        let mut edges: Vec<Edge> = self
            .loose_edges()
            .into_iter()
            .filter(|(_, role)| *role == Role::Vectors)
            .map(|(edge, _)| edge)
            .collect();
        let mut handlers = Vec::new();
        for index in (0..self.described_count).filter(|index| *index != entry) {
            let Function { address, frame, edges: own, .. } = &self.all[index];
            if frame.traits.contains(Traits::OPAQUE) && self.is_in_reset_table(*address) {
                continue;
            }
            let only_dispatches = frame.bytes == self.program.description.pushed[0]
                && (Traits::LIBRARY | Traits::OPAQUE | Traits::HAND_WRITTEN | Traits::RUNS_ON)
                    .contains(frame.traits - Traits::NEVER_RETURNS);
            if self.is_handler_by_itself(index) || self.is_among_vectors(index) && !only_dispatches {
                handlers.push(index);
            } else if self.is_among_vectors(index) {
                edges.extend(own);
            }
        }
        for edge in edges {
            let (address, destination) = self.program.description.targets[edge.target()];
            if destination == Destination::Code {
                let handler = self.at(address);
                self.all[handler].vectors += 1;
                handlers.push(handler);
            }
        }
        for handler in handlers {
            let stops = self.all[handler].frame.traits.contains(Traits::LIBRARY)
                && self.has_name(handler, |name| {
                    self.program.rules.is_some_and(|rules| rules.last_resorts.contains(&name))
                });
            // Its calls are the other handlers, which are charged for its frame. What is left of it stops the program.
            let dispatches = self.is_dispatcher(handler);
            if dispatches {
                self.all[handler].frame.traits -= Traits::CALLS_POINTER;
            }
            self.roots.push((handler, if stops || dispatches { Kind::LastResort } else { Kind::Handler }));
        }
    }
}
