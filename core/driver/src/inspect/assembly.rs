//! The final instructions with their bytes and their origins, for any machine.
//!
//! A disassembler would lose the labels, and branches get their sizes only at the end. But the text of `-S` assembles to
//! what `-c` makes. So a label, a *probe*, is put before each of its lines and the text is assembled: a line's bytes
//! lie between its probe and the next. The code generator's marks, labels too, give the origins.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_asm::{Assembled, SectionFlags, SectionId, Stream, SymbolKind};
use embcc_base::{HashMap, HashSet, Reported, SortCompactly};
use embcc_codegen::Backend;
use embcc_ir::{Origin, SymbolId};
use embcc_obj::{Object, Place};

use super::places::Places;
use super::recorder::{Record, Recorder, Seen};
use super::text::{counted, push_line, replace_words, words};
use super::{InspectOptions, Shown};
use crate::translate::Unit;

const PROBE: &str = "__embcc_line.";

/// A function, or a routine that the outliner or the user's assembly made.
pub(super) struct Routine {
    pub(super) name: String,
    pub(super) function: Option<SymbolId>,
    pub(super) lines: Vec<Line>,
}

/// An instruction, a directive that makes bytes, or a label that something refers to.
#[derive(Default)]
pub(super) struct Line {
    pub(super) text: String,
    /// In its section.
    pub(super) offset: u64,
    pub(super) bytes: Vec<u8>,
    /// Whether the linker has still to change the bytes.
    pub(super) is_relocated: bool,
    pub(super) origin: Origin,
}

impl Line {
    pub(super) fn hex(&self) -> String {
        self.bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
    }
}

impl Unit<'_> {
    pub(super) fn routines(
        &mut self,
        backend: &dyn Backend,
        recorder: &Recorder,
    ) -> Result<Vec<Routine>, Reported> {
        let stream = self.generate(backend, self.stream(backend, Stream::for_text))?;
        let Assembled::Text(text) = stream.finish(&mut self.context.diagnostics)? else {
            return Err(Reported);
        };
        let text = String::from_utf8_lossy(&text);
        let object = self.assemble_own_text(backend, with_probes(&text).into_bytes());
        let object = object
            .map_err(|why| self.error(format!("{}: its assembly has an error: {why}", self.source.path)))?;
        let function_bit = backend.assembler().syntax().function_bit.into();
        Ok(gather(&text, &object, function_bit, &recorder.record.lock()))
    }
}

/// The label that a line of the code generator's defines.
fn label_of(line: &str) -> Option<&str> {
    line.strip_suffix(':').filter(|_| !line.starts_with(['\t', ' ']))
}

/// Whether the code generator made a label. Mach-O's have no dot in front.
fn is_numbered(label: &str) -> bool {
    label.trim_start_matches('.').starts_with("L.")
}

fn with_probes(text: &str) -> String {
    let (mut probed, mut depth) = (String::new(), 0_u32);
    for (index, line) in text.lines().enumerate() {
        // A probe in what is repeated would be defined twice.
        if depth == 0 && label_of(line).is_none() {
            probed += &format!("{PROBE}{index}:\n");
        }
        for word in words(line).filter(|_| !line.starts_with("\t.ascii")) {
            let is_any = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            depth += u32::from(is_any(&[".macro", ".rept", ".irp", ".irpc"]));
            depth = depth.saturating_sub(is_any(&[".endm", ".endr"]).into());
        }
        probed += line;
        probed.push('\n');
    }
    probed
}

/// By the index of each line that makes code: its section, and the offsets at which it starts and ends.
fn extents(object: &Object) -> HashMap<usize, (SectionId, u64, u64)> {
    let probes = object.symbols.values().filter_map(|symbol| {
        let Place::Section(section) = symbol.place else { return None };
        let index: usize =
            core::str::from_utf8(symbol.name.strip_prefix(PROBE.as_bytes())?).ok()?.parse().ok()?;
        // Of the lines at one offset, the last has the bytes.
        object.sections[section].flags.contains(SectionFlags::EXECUTE).then_some((
            section,
            symbol.value,
            index,
        ))
    });
    let mut probes = Vec::from_iter(probes);
    probes.sort_compactly();
    let extent = |(at, &(section, start, index)): (usize, &(SectionId, u64, usize))| {
        let next = probes.get(at + 1).filter(|(other, ..)| *other == section);
        let end = next.map_or(u64::MAX, |(_, end, _)| *end).min(object.sections[section].data.len() as u64);
        (end > start).then_some((index, (section, start, end)))
    };
    probes.iter().enumerate().filter_map(extent).collect()
}

fn gather(text: &str, object: &Object, function_bit: u64, record: &Record) -> Vec<Routine> {
    let extents = extents(object);
    let starts: HashMap<_, _> = (object.symbols.values())
        .filter_map(|symbol| match symbol.place {
            Place::Section(section) if symbol.kind == SymbolKind::Function => {
                Some(((section, symbol.value & !function_bit), &symbol.name))
            }
            _ => None,
        })
        .collect();
    let relocated: HashSet<_> = object
        .sections
        .iter()
        .flat_map(|(id, it)| it.relocations.iter().map(move |it| (id, it.offset)))
        .collect();
    let uses = text.lines().filter(|line| label_of(line).is_none() && !line.starts_with("\t.size"));
    let used: HashSet<_> =
        uses.flat_map(words).filter(|word| word.starts_with(".L") || is_numbered(word)).collect();
    // The compiler's labels are numbered among much that is not shown.
    let shown_labels = text.lines().filter_map(label_of).filter(|it| is_numbered(it) && used.contains(it));
    let numbers: HashMap<_, u32> = shown_labels.zip(1..).collect();
    let tidy = |line: &str| {
        replace_words(line.trim(), &|word| Some(format!(".L{}", numbers.get(word)?))).replace('\t', " ")
    };

    let (mut routines, mut labels) = (Vec::<Routine>::new(), Vec::new());
    let (mut mark, mut origin) = (None, Origin::default());
    for (index, line) in text.lines().enumerate() {
        if let Some(label) = label_of(line) {
            mark = record.marks.get(label.as_bytes()).copied().or(mark);
            labels.extend(used.contains(label).then(|| Line { text: tidy(line), ..Line::default() }));
        } else if line.starts_with("\t.section") {
            labels.clear();
        }
        let Some(&(section, offset, end)) = extents.get(&index) else { continue };
        let (start, current) =
            (starts.get(&(section, offset)), routines.last().and_then(|last| last.function));
        // A function whose ending was outlined leaves marks after its last instruction.
        mark.take_if(|(function, _)| start.is_some() && Some(*function) == current);
        let function = mark.map(|(function, _)| function);
        let is_another = routines.last().is_none_or(|last| function.is_some() && function != last.function);
        if start.is_some() || is_another {
            let name = function.and_then(|id| Some(record.seen.get(&id)?.name.clone()));
            let name = name.unwrap_or_else(|| {
                String::from_utf8_lossy(start.unwrap_or(&&object.sections[section].name)).into()
            });
            routines.push(Routine { name, function, lines: Vec::new() });
            origin = Origin::default();
        }
        origin = mark.take().map_or(origin, |(_, origin)| origin);
        labels.push(Line {
            text: tidy(line),
            offset,
            bytes: object.sections[section].data[offset as usize..end as usize].to_vec(),
            is_relocated: (offset..end).any(|offset| relocated.contains(&(section, offset))),
            origin: if line.starts_with("\t.") { Origin::default() } else { origin },
        });
        routines.last_mut().into_iter().for_each(|routine| routine.lines.append(&mut labels));
    }
    for Routine { lines, .. } in &mut routines {
        lines.pop_if(|line| line.text.starts_with(".p2align"));
    }
    routines.retain(|routine| !routine.lines.is_empty());
    routines
}

pub(super) fn show(
    routines: &[Routine],
    record: &Record,
    places: &mut Places,
    options: &InspectOptions,
) -> Shown {
    let (mut text, unknown) = (String::new(), Seen::default());
    for routine in routines.iter().filter(|routine| options.selects(routine.name.as_bytes())) {
        let seen = routine.function.and_then(|id| record.seen.get(&id)).unwrap_or(&unknown);
        let size = counted(routine.lines.iter().map(|line| line.bytes.len() as u128).sum(), "byte");
        text += if text.is_empty() { "" } else { "\n" };
        push_line(
            &mut text,
            &format!("{}:", routine.name),
            format!("{size} {}", places.full(seen.position)).trim_end(),
        );
        for line in &routine.lines {
            let star = if line.is_relocated { '*' } else { ' ' };
            let shown = match line.bytes[..] {
                [] => line.text.clone(),
                _ => format!("{:6x}: {star}{:20}  {}", line.offset, line.hex(), line.text),
            };
            push_line(&mut text, &shown, &places.describe(line.origin, &seen.calls, seen.position));
        }
    }
    Shown { text, names: routines.iter().map(|routine| routine.name.clone()).collect() }
}
