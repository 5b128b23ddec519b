//! The heaviest path from a function.
//!
//! A vertex is a function with the pointers that have been [passed down](PASSED_DOWN) to it, so that `sprintf` is not
//! charged for the streams that `printf` writes to. Tarjan's search, without recursion, finishes callees before
//! their callers and finds the cycles. One in which no call has any weight, as of tail calls, takes no stack.

use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::HashMap;
use embcc_obj::description::PASSED_DOWN;

use super::functions::Functions;
use super::{Cause, Kind, Obstacle, Root};

/// How many causes are described for one root.
const MOST_OBSTACLES: usize = 50;
/// How many times a function is looked at anew because other pointers have been passed down to it.
const MOST_CONTEXTS: u8 = 16;

#[derive(Default)]
struct Vertex {
    function: usize,
    passed: u32,
    /// Each callee's vertex, with the weight of the call.
    calls: Vec<(usize, u64)>,
    /// When the search came to it, counted from 1, and the earliest open vertex that it leads to.
    number: usize,
    lowest: usize,
    /// Once its cycles are closed, the first vertex of those.
    component: Option<usize>,
    depth: Option<u64>,
    /// The call that `depth` comes from.
    deepest: Option<(usize, u64)>,
    /// If it makes a call that closes a cycle with weight, the callee. One vertex of each component has it.
    recurs_through: Option<usize>,
    /// A vertex with a cause that it leads to.
    obstacle: Option<usize>,
}

pub struct Depths<'a> {
    functions: &'a Functions<'a>,
    vertices: Vec<Vertex>,
    numbers: HashMap<(usize, u32), usize>,
    /// For each function, how many vertices it has.
    contexts: Vec<u8>,
    entered: usize,
}

impl<'a> Depths<'a> {
    pub fn new(functions: &'a Functions<'a>) -> Self {
        let contexts = alloc::vec![0; functions.all.len()];
        Self { functions, vertices: Vec::new(), numbers: HashMap::default(), contexts, entered: 0 }
    }

    pub fn has_reached(&self, function: usize) -> bool {
        self.contexts[function] > 0
    }

    fn vertex(&mut self, function: usize, passed: u32) -> usize {
        let mut passed = passed | self.functions.all[function].passes_down;
        if self.contexts[function] >= MOST_CONTEXTS && !self.numbers.contains_key(&(function, passed)) {
            passed = u32::MAX;
        }
        *self.numbers.entry((function, passed)).or_insert_with(|| {
            self.contexts[function] += 1;
            self.vertices.push(Vertex { function, passed, ..Vertex::default() });
            self.vertices.len() - 1
        })
    }

    fn enter(&mut self, index: usize) {
        let (all, Vertex { function, passed, .. }) = (&self.functions.all, &self.vertices[index]);
        let (function, passed) = (&all[*function], *passed);
        let mut calls: Vec<_> =
            function.calls.iter().map(|&(callee, weight)| (self.vertex(callee, passed), weight)).collect();
        let (families, weight) = function.pointer_calls;
        for &callee in if families == 0 { &[][..] } else { &self.functions.pointed_at } {
            let bit = all[callee].passed_as;
            if all[callee].reached_through & families != 0 && (bit == 0 || passed == 0 || passed & bit != 0) {
                let is_passed_down = all[callee].reached_through == PASSED_DOWN;
                calls.push((self.vertex(callee, if is_passed_down { 0 } else { passed }), weight));
            }
        }
        self.entered += 1;
        let vertex = &mut self.vertices[index];
        (vertex.calls, vertex.number, vertex.lowest) = (calls, self.entered, self.entered);
    }

    fn search(&mut self, root: usize) {
        let (mut path, mut open) = (Vec::<(usize, usize)>::new(), Vec::new());
        let mut next = Some(root).filter(|root| self.vertices[*root].number == 0);
        loop {
            if let Some(vertex) = next.take() {
                self.enter(vertex);
                path.push((vertex, 0));
                open.push(vertex);
            }
            let Some((vertex, position)) = path.last_mut() else { return };
            let vertex = *vertex;
            let Some(&(callee, _)) = self.vertices[vertex].calls.get(*position) else {
                path.pop();
                self.finish(vertex, &mut open);
                continue;
            };
            match self.vertices[callee] {
                Vertex { number: 0, .. } => next = Some(callee),
                Vertex { component, lowest, .. } => {
                    *position += 1;
                    if component.is_none() {
                        self.vertices[vertex].lowest = self.vertices[vertex].lowest.min(lowest);
                    }
                }
            }
        }
    }

    fn finish(&mut self, index: usize, open: &mut Vec<usize>) {
        let vertex = &self.vertices[index];
        let function = &self.functions.all[vertex.function];
        let (mut depth, mut deepest) = (function.bytes, None);
        let mut obstacle = (!function.causes.is_empty()).then_some(index);
        for &(callee, weight) in &vertex.calls {
            obstacle = obstacle.or(self.vertices[callee].obstacle);
            let through = self.vertices[callee].depth.map_or(0, |more| more.saturating_add(weight));
            if through > depth {
                (depth, deepest) = (through, Some((callee, weight)));
            }
        }
        let vertex = &mut self.vertices[index];
        (vertex.depth, vertex.deepest, vertex.obstacle) = (Some(depth), deepest, obstacle);
        if vertex.lowest == vertex.number {
            let members = open.split_off(open.iter().rposition(|member| *member == index).unwrap_or(0));
            self.close(index, &members);
        }
    }

    /// The first vertex of a component finishes last, and has seen the depth and the obstacle of every other.
    fn close(&mut self, first: usize, members: &[usize]) {
        members.iter().for_each(|member| self.vertices[*member].component = Some(first));
        let recursion = members.iter().find_map(|&member| {
            let mut calls = self.vertices[member].calls.iter();
            let (callee, _) = calls
                .find(|(callee, weight)| *weight > 0 && self.vertices[*callee].component == Some(first))?;
            Some((member, *callee))
        });
        if let Some((caller, callee)) = recursion {
            self.vertices[caller].recurs_through = Some(callee);
        }
        let Vertex { depth, obstacle, .. } = self.vertices[first];
        for &member in members {
            let vertex = &mut self.vertices[member];
            vertex.obstacle = recursion.map(|(caller, _)| caller).or(obstacle);
            if recursion.is_none() && vertex.depth < depth {
                (vertex.depth, vertex.deepest) = (depth, Some((first, 0)));
            }
        }
    }

    fn name(&self, vertex: usize) -> String {
        self.functions.name(self.vertices[vertex].function)
    }

    fn causes(&self, vertex: usize) -> impl Iterator<Item = Cause> {
        let Vertex { function, recurs_through, .. } = self.vertices[vertex];
        recurs_through
            .map(|_| Cause::Recursion)
            .into_iter()
            .chain(self.functions.all[function].causes.iter().copied())
    }

    /// The vertices that `start` leads to through wanted ones, the nearest first, each with the position of the one
    /// before it.
    fn spread(&self, start: usize, is_wanted: impl Fn(&Vertex) -> bool) -> Vec<(usize, Option<usize>)> {
        let (mut found, mut seen) = (alloc::vec![(start, None)], embcc_base::HashSet::from_iter([start]));
        let mut next = 0;
        while let Some(&(vertex, _)) = found.get(next) {
            let callees = self.vertices[vertex].calls.iter().map(|(callee, _)| *callee);
            found.extend(
                callees
                    .filter(|it| is_wanted(&self.vertices[*it]) && seen.insert(*it))
                    .map(|it| (it, Some(next))),
            );
            next += 1;
        }
        found
    }

    fn way(&self, found: &[(usize, Option<usize>)], position: usize) -> Vec<String> {
        let positions = core::iter::successors(Some(position), |position| found[*position].1);
        let mut names: Vec<String> = positions.map(|position| self.name(found[position].0)).collect();
        names.reverse();
        names
    }

    /// The first obstacles on the way from a vertex, and how many more there are.
    fn obstacles(&self, root: usize) -> (Vec<Obstacle>, usize) {
        let (found, mut seen) =
            (self.spread(root, |vertex| vertex.obstacle.is_some()), embcc_base::HashSet::default());
        let all = found.iter().enumerate().flat_map(|(position, (vertex, _))| {
            self.causes(*vertex).map(move |cause| (position, *vertex, cause))
        });
        let mut all =
            all.filter(|(_, vertex, cause)| seen.insert((self.vertices[*vertex].function, *cause as u8)));
        let listed = all.by_ref().take(MOST_OBSTACLES).map(|(position, vertex, cause)| {
            let mut path = self.way(&found, position);
            if let Some(callee) = self.vertices[vertex].recurs_through.filter(|_| cause == Cause::Recursion) {
                let turn = self.spread(callee, |other| other.component == self.vertices[vertex].component);
                path.extend(
                    self.way(&turn, turn.iter().position(|(other, _)| *other == vertex).unwrap_or(0)),
                );
            }
            Obstacle { cause, function: self.name(vertex), path }
        });
        (listed.collect(), all.count())
    }

    /// A function that nothing is known to call gets no paths, since there may be thousands.
    pub fn root(&mut self, function: usize, kind: Kind, pushed: u64) -> Root {
        let start = self.vertex(function, 0);
        self.search(start);
        let Vertex { depth, obstacle, .. } = self.vertices[start];
        let (bytes, name) = (pushed.saturating_add(depth.unwrap_or(0)), self.name(start));
        let activations = if kind == Kind::Handler { self.functions.activations(function) } else { 1 };
        let mut root = Root {
            name,
            kind,
            activations,
            pushed,
            bytes,
            path: Vec::new(),
            obstacles: Vec::new(),
            unlisted: 0,
        };
        if kind == Kind::Uncalled {
            let first = obstacle.and_then(|vertex| Some((self.causes(vertex).next()?, self.name(vertex))));
            root.obstacles.extend(first.map(|(cause, function)| Obstacle {
                cause,
                function,
                path: Vec::new(),
            }));
            return root;
        }
        (root.obstacles, root.unlisted) = self.obstacles(start);
        let vertices = core::iter::successors(Some(start), |vertex| Some(self.vertices[*vertex].deepest?.0));
        root.path.extend(vertices.map(|vertex| {
            let Vertex { function, deepest, .. } = self.vertices[vertex];
            let function = &self.functions.all[function];
            let bytes = deepest.map_or(function.bytes, |(_, weight)| weight);
            (self.name(vertex), Some(bytes).filter(|_| !function.causes.contains(&Cause::Foreign)))
        }));
        root
    }
}
