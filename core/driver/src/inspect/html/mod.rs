//! The page of `embcc inspect html`. This side gathers the data, which `model.js` describes; the scripts show it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::{FileId, HashMap, OptLevel, Position, Reported, SortCompactly};
use embcc_codegen::Backend;
use embcc_ir::{Origin, SymbolId};
use serde_json::{Value, json};

use super::Shown;
use super::assembly::Routine;
use super::history::Step;
use super::places::Places;
use super::recorder::{PAGE_LIMIT, Recorder, Seen};
use super::remarks::{Decided, final_verdicts};
use crate::Pass;
use crate::message::printable;
use crate::page::Page;
use crate::translate::Unit;

const PAGE: Page = Page {
    markup: include_str!("page.html"),
    style: include_str!("page.css"),
    scripts: &[
        include_str!("glossary.js"),
        include_str!("model.js"),
        include_str!("pane.js"),
        include_str!("draw.js"),
        include_str!("explain.js"),
        include_str!("main.js"),
    ],
};

/// A main file of at most so many lines is shown whole. Of any other, the page has what code came from.
const WHOLE_FILE_LINES: usize = 10_000;
const CONTEXT_LINES: usize = 3;
/// Fewer lines than this are not worth leaving out.
const SHORTEST_GAP: usize = 30;

impl Unit<'_> {
    pub(super) fn page(&mut self, backend: &dyn Backend, recorder: &Recorder) -> Result<Shown, Reported> {
        let routines = self.routines(backend, recorder)?;
        let (record, options, path) = (&*recorder.record.lock(), &self.options.inspect, &self.source.path);
        let mut remarks = HashMap::<SymbolId, Vec<&Decided>>::default();
        final_verdicts(&record.remarks).for_each(|it| remarks.entry(it.function).or_default().push(it));
        let code: HashMap<_, _> = routines.iter().filter_map(|it| Some((it.function?, it))).collect();

        let mut origins = Origins {
            places: Places::new(&self.context.sources),
            ids: HashMap::default(),
            all: Vec::new(),
            lines: Vec::new(),
        };
        let mut chosen = record.all_seen();
        let names = chosen
            .iter()
            .map(|(_, seen)| &seen.name)
            .chain(routines.iter().map(|it| &it.name))
            .cloned()
            .collect();
        chosen.retain(|(_, seen)| options.selects(seen.name.as_bytes()));
        chosen.sort_compactly_by_key(|(_, seen)| origins.places.sources.resolve(seen.position.into()).start);
        let mut functions = Vec::new();
        for (id, seen) in chosen {
            functions.push(origins.function(
                seen,
                code.get(&id).copied(),
                remarks.get(&id).map_or(&[], Vec::as_slice),
            ));
        }
        for routine in
            routines.iter().filter(|it| it.function.is_none() && options.selects(it.name.as_bytes()))
        {
            functions.push(origins.function(
                &Seen { name: routine.name.clone(), ..Seen::default() },
                Some(routine),
                &[],
            ));
        }
        let level = match self.options.code.level {
            OptLevel::None => "-O0",
            OptLevel::Basic => "-O1",
            OptLevel::Speed => "-O2",
            OptLevel::Size if self.options.code.smallest => "-Oz",
            OptLevel::Size => "-Os",
        };
        let passes = Pass::names().filter_map(|name| Some((name, Pass::named(name)?.summary().into())));
        let data = object([
            ("path", printable(path).into()),
            ("settings", format!("{} {level}", self.options.target().triple).into()),
            ("passes", object(passes)),
            ("files", origins.files()),
            ("origins", origins.all.into()),
            ("functions", functions.into()),
        ]);
        Ok(Shown { text: PAGE.render(&printable(path), &data), names })
    }

    /// Refuses a page that a browser would be slow to show, before code is made for it.
    pub(crate) fn check_page_size(&mut self) -> Result<(), Reported> {
        if self.recorder.as_ref().is_none_or(|recorder| recorder.record.lock().page_size <= PAGE_LIMIT) {
            return Ok(());
        }
        Err(self.error(format!(
            "{}: a page holds at most {PAGE_LIMIT} values of IR; choose functions with --only=NAME",
            self.source.path
        )))
    }
}

/// Unlike `json!`, this does not copy the values, which are large.
fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let mut object = serde_json::Map::new();
    fields.into_iter().for_each(|(key, value)| _ = object.insert(key.into(), value));
    object.into()
}

/// Numbers the places that code came from, and notes which lines those are on.
struct Origins<'a> {
    places: Places<'a>,
    /// By position and by the origin of the inlined call. The parts of a macro share a place, and not a position.
    ids: HashMap<(Position, Option<usize>), usize>,
    all: Vec<Value>,
    lines: Vec<(FileId, usize)>,
}

impl Origins<'_> {
    fn intern(&mut self, position: Position, call: Option<usize>, callee: &str) -> Option<usize> {
        let Some(place) = self.places.find(position) else { return call };
        Some(*self.ids.entry((position, call)).or_insert_with(|| {
            self.lines.push((place.file, place.index));
            self.all.push(json!([place.file.as_u32(), place.index, place.column, call, callee]));
            self.all.len() - 1
        }))
    }

    fn id(&mut self, seen: &Seen, origin: Origin) -> Option<usize> {
        let (mut call, mut callee) = (None, "");
        for (name, position) in Vec::from_iter(seen.calls.around(origin.scope)).into_iter().rev() {
            (call, callee) = (self.intern(position, call, callee), name);
        }
        self.intern(origin.position, call, callee)
    }

    fn function(&mut self, seen: &Seen, routine: Option<&Routine>, remarks: &[&Decided]) -> Value {
        let step = |Step { name, rows, runs }: &Step| {
            let row = |(key, row): &(_, super::ir::Row)| {
                json!([
                    key,
                    row.text.trim_start().trim_end_matches(" {"),
                    self.id(seen, row.origin),
                    row.name
                ])
            };
            Value::from([(*name).into(), rows.iter().map(row).collect(), Value::from(runs.as_flattened())])
        };
        let steps = seen.history.steps.iter().map(step).collect();
        let lines = routine.iter().flat_map(|routine| &routine.lines);
        let code = lines
            .map(|it| json!([it.text, it.offset, it.hex(), it.is_relocated, self.id(seen, it.origin)]))
            .collect();
        let remarks = remarks.iter().map(|Decided { origin, remark, .. }| {
            json!([self.id(seen, *origin), remark.decision, remark.subject, remark.detail])
        });
        object([
            ("remarks", remarks.collect()),
            ("name", Value::from(&*seen.name)),
            ("steps", steps),
            ("code", code),
        ])
    }

    fn files(&mut self) -> Value {
        let mut files = Vec::new();
        let main = self.places.sources.file_of(Position(1));
        self.lines.sort_compactly();
        let mut shown = Vec::from_iter(main.into_iter().chain(self.lines.iter().map(|(file, _)| *file)));
        shown.dedup();
        for file in shown {
            let used = self.lines[self.lines.partition_point(|(other, _)| *other < file)..]
                .iter()
                .take_while(|(other, _)| *other == file);
            let path = printable(self.places.sources.path(file));
            let lines = self.places.lines(file);
            let mut ranges = Vec::new();
            if Some(file) == main && lines.len() <= WHOLE_FILE_LINES {
                ranges.push(0..lines.len());
            }
            for (_, index) in used {
                let end = lines.len().min(index + CONTEXT_LINES + 1);
                match ranges.last_mut() {
                    Some(last) if *index < last.end + SHORTEST_GAP => last.end = last.end.max(end),
                    _ => ranges.push(index.saturating_sub(CONTEXT_LINES)..end),
                }
            }
            let line = |index: usize| {
                json!([index, lines[index].number, printable(&String::from_utf8_lossy(lines[index].text))])
            };
            files.push(Value::from([
                file.as_u32().into(),
                path.into(),
                Value::from_iter(ranges.into_iter().flatten().map(line)),
            ]));
        }
        files.into()
    }
}
