//! Which rule of the script takes each input section. This comes before garbage collection, because `KEEP`
//! and `/DISCARD/` steer it.

use alloc::format;
use alloc::vec::Vec;

use cranelift_entity::{EntitySet, SecondaryMap};
use embcc_base::{Diagnostic, Diagnostics, Span, Warning};
use embcc_obj::{Section, SectionFlags, elf};
use embcc_targets::ExecutableFormat;

use crate::inputs::{InputObject, InputSection, Inputs};
use crate::script::{Command, Rule, RuleId, Script, Statement};
use crate::{Link, Strip};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Fate {
    #[default]
    Discarded,
    Rule(RuleId),
    /// No rule takes it, so it goes to an output section of its own name.
    Orphan,
}

pub type Matching = SecondaryMap<InputSection, Fate>;

pub fn match_rules(link: Link<'_>, diagnostics: &mut Diagnostics) -> Matching {
    let mut matching = Matching::with_capacity(link.inputs.section_count());
    let keeps_unloaded = link.format == ExecutableFormat::Elf || has_debug_information(link);
    let mut rules: Vec<(RuleId, &Rule)> = Vec::new();
    for owner in link.inputs.in_order() {
        let file = file_of(owner);
        rules.clear();
        rules.extend(rules_for(link.script, file));
        let keeps_debug =
            keeps_unloaded && link.options.strip == Strip::Nothing && is_uncompressed(owner, diagnostics);
        for (id, section) in owner.sections() {
            let is_left_out = link.inputs.is_superseded(id)
                || is_for_the_linker(section)
                || !section.flags.contains(SectionFlags::ALLOCATE)
                    && (!keeps_unloaded || !keeps_debug && is_debug(section));
            if is_left_out {
                continue;
            }
            matching[id] = match first_taking(rules.iter().copied(), file, &section.name, section.flags) {
                Some(rule) if link.script.rules[rule].discards => Fate::Discarded,
                Some(rule) => Fate::Rule(rule),
                None => Fate::Orphan,
            };
        }
    }
    matching
}

/// A `.section` without flags is not loaded, but a script may put it among sections that are. Its references then count
/// like theirs. Otherwise they would keep nothing alive, and be 0 where they fail, as those of debugging sections are.
pub fn load_with_neighbours(inputs: &mut Inputs<'_>, script: &Script) {
    let rule_of = |owner: &InputObject<'_>, section: &Section<'_>| {
        rule_for(script, file_of(owner), &section.name, section.flags)
    };
    let is_loaded = |section: &Section<'_>| section.flags.contains(SectionFlags::ALLOCATE);
    let mut doubtful = Vec::new();
    for (object, owner) in inputs.objects.iter() {
        for (id, section) in owner.object.sections.iter() {
            if !is_loaded(section) && !section.relocations.is_empty() && !is_debug(section) {
                doubtful.extend(rule_of(owner, section).map(|rule| (object, id, rule)));
            }
        }
    }
    if doubtful.is_empty() {
        return;
    }
    let mut loading = EntitySet::new();
    for owner in inputs.objects.values() {
        let loaded = owner.object.sections.values().filter(|section| is_loaded(section));
        loading.extend(loaded.filter_map(|section| rule_of(owner, section)));
    }
    for statement in &script.statements {
        let Statement::Output(output) = statement else { continue };
        let rules = || {
            output
                .commands
                .iter()
                .filter_map(|it| if let Command::Inputs(rule) = it { Some(*rule) } else { None })
        };
        if rules().any(|rule| loading.contains(rule)) {
            loading.extend(rules());
        }
    }
    for (object, id, _) in doubtful.into_iter().filter(|(.., rule)| loading.contains(*rule)) {
        // As GNU ld keeps what it takes for unloaded.
        inputs.objects[object].object.sections[id].flags |= SectionFlags::ALLOCATE | SectionFlags::RETAIN;
    }
}

/// `KEEP` holds even for a section that an earlier rule takes, as in `*(.init2) KEEP(*(.init2))` of GNU's scripts.
pub fn keep_wherever_taken(inputs: &mut Inputs<'_>, script: &Script) {
    for owner in inputs.objects.values_mut().filter(|_| !script.is_default) {
        let file = (owner.origin.path.as_bytes(), owner.origin.member);
        let keeping = Vec::from_iter(rules_for(script, file).filter(|(_, rule)| rule.keeps));
        for section in owner.object.sections.values_mut() {
            if first_taking(keeping.iter().copied(), file, &section.name, section.flags).is_some() {
                section.flags |= SectionFlags::RETAIN;
            }
        }
    }
}

/// The path of an object or an archive, and the name of the member.
type File<'a> = (&'a [u8], Option<&'a [u8]>);

fn file_of<'a>(owner: &'a InputObject<'_>) -> File<'a> {
    (owner.origin.path.as_bytes(), owner.origin.member)
}

fn rules_for<'script>(
    script: &'script Script,
    (path, member): File<'_>,
) -> impl Iterator<Item = (RuleId, &'script Rule)> {
    script.rules.iter().filter(move |(_, rule)| rule.file.matches(path, member))
}

/// The rule that takes such a section of this file.
pub fn rule_for(script: &Script, file: File<'_>, name: &[u8], flags: SectionFlags) -> Option<RuleId> {
    first_taking(rules_for(script, file), file, name, flags)
}

/// `rules` are all for this file.
fn first_taking<'script>(
    mut rules: impl Iterator<Item = (RuleId, &'script Rule)>,
    (path, member): File<'_>,
    name: &[u8],
    flags: SectionFlags,
) -> Option<RuleId> {
    let takes = |rule: &Rule| {
        let named = rule.sections.iter().any(|pattern| {
            pattern.name.matches(name)
                && !pattern.excluded_files.iter().any(|file| file.excludes(path, member))
        });
        named && flags.contains(rule.flags.0) && !flags.intersects(rule.flags.1)
    };
    rules.find(|(_, rule)| takes(rule)).map(|(id, _)| id)
}

/// Notes that say what one object needs would mislead if they were simply joined.
fn is_for_the_linker(section: &Section<'_>) -> bool {
    section.flags.contains(SectionFlags::EXCLUDE)
        || [elf::STACK_NOTE, b".note.gnu.property"].contains(&&*section.name)
}

/// Whether the program has lines for a debugger, and is to keep them.
pub fn has_debug_information(link: Link<'_>) -> bool {
    link.options.strip == Strip::Nothing
        && link.inputs.sections().any(|(_, section)| *section.name == *b".debug_info")
}

fn is_debug(section: &Section<'_>) -> bool {
    section.name.starts_with(b".debug") || section.is_compressed()
}

/// An object's debugging sections refer to each other, so one that cannot be read takes all with it.
fn is_uncompressed(owner: &InputObject<'_>, diagnostics: &mut Diagnostics) -> bool {
    let is_uncompressed = !owner.object.sections.values().any(Section::is_compressed);
    if !is_uncompressed {
        let message =
            format!("{}: compressed debugging sections are not supported, and are left out", owner.origin);
        diagnostics.report(Diagnostic::warning(Warning::Linker, Span::default(), message));
    }
    is_uncompressed
}
