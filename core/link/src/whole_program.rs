//! Link-time optimization: which objects may be compiled again as one, and what of them must stay.
//!
//! Every object has machine code, so symbols are resolved as in any link. What the rest of the link knows of a
//! symbol, by name or by section, is then handed to a [`Recompiler`], whose one object supersedes the others.

use alloc::vec::Vec;

use embcc_base::{Diagnostics, HashSet, Name, Reported};
use embcc_obj::{Binding, Object, Place, Section, SectionFlags, SymbolId};

use crate::dynamic::Exports;
use crate::globals::Globals;
use crate::inputs::{InputObject, Inputs, ObjectId, Origin};
use crate::matching::rule_for;
use crate::script::Script;

/// What messages, maps and scripts call the result.
pub const NAME: &str = "<whole program>";
const RESULT: (&[u8], Option<&[u8]>) = (NAME.as_bytes(), None);

/// Compiles objects again, from a form that they carry beside their code.
pub trait Recompiler {
    /// Whether it can compile this object together with those that it has taken so far.
    fn take(&mut self, object: &Object<'_>, path: &str, is_library: bool) -> bool;

    /// One object in place of those taken. `parts` has an entry for each, in the same order.
    fn recompile(
        &mut self,
        parts: &[Part<'_>],
        diagnostics: &mut Diagnostics,
    ) -> Result<Object<'static>, Reported>;
}

/// The named symbols of an object, with what the link needs of each.
pub type Part<'a> = Vec<(&'a [u8], Need<'a>)>;

/// What a link needs of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need<'a> {
    /// Nothing: only the objects taken know of it.
    Nothing,
    /// This object only refers to it, or another definition has won.
    Elsewhere,
    /// Something else refers to it by name.
    Name,
    /// The script singles out its section, which has this name.
    Section(&'a [u8]),
    /// The same, and it stays whether anything refers to it or not.
    KeptSection(&'a [u8]),
}

pub fn recompile(
    recompiler: &mut dyn Recompiler,
    machine: &dyn crate::Machine,
    (script, exports): (&Script, &Exports),
    inputs: &mut Inputs<'_>,
    globals: &mut Globals,
    diagnostics: &mut Diagnostics,
) -> Result<(), Reported> {
    // The error is about the objects that the user gave.
    if globals.has_duplicates() {
        return Ok(());
    }
    let (mut taken, mut named_outside): (Vec<ObjectId>, HashSet<Name>) = Default::default();
    for (id, owner) in &inputs.objects {
        if !is_singled_out(script, owner)
            && !defines_wrapped(globals, owner)
            && recompiler.take(&owner.object, &owner.origin.path, owner.origin.is_library())
        {
            taken.push(id);
        } else {
            named_outside
                .extend(owner.object.symbols.keys().filter_map(|symbol| name_of(globals, owner, symbol)));
        }
    }
    named_outside.extend(&exports.names);
    let Some(&first) = taken.first() else { return Ok(()) };
    let survey = Survey { script, globals, named_outside };
    let parts: Vec<_> = taken.iter().map(|id| survey.part(*id, &inputs.objects[*id])).collect();
    let mut object = recompiler.recompile(&parts, diagnostics)?;
    machine.prepare(&mut object);

    taken.iter().for_each(|id| inputs.supersede(*id));
    for global in globals.by_name.values_mut() {
        global.definer.take_if(|definer| taken.binary_search(&definer.object).is_ok());
    }
    let origin = Origin { path: NAME.into(), member: None, position: inputs.objects[first].origin.position };
    globals.add_object(inputs, origin, object);
    Ok(())
}

fn name_of(globals: &Globals, owner: &InputObject<'_>, symbol: SymbolId) -> Option<Name> {
    globals.symbol_names[owner.symbol_number(symbol)]
}

/// Whether the script places some of an object by its file's name, which the result would not have.
fn is_singled_out(script: &Script, InputObject { origin, object, .. }: &InputObject<'_>) -> bool {
    let files = [(origin.path.as_bytes(), origin.member), RESULT];
    object.sections.values().filter(|section| section.size() != 0).any(|section| {
        let [own, general] = files.map(|file| rule_for(script, file, &section.name, section.flags));
        own != general
    })
}

/// `--wrap` redirects references between objects, so such a definition must stay in its own.
fn defines_wrapped(globals: &Globals, owner: &InputObject<'_>) -> bool {
    let defined = owner.object.symbols.iter().filter(|(_, symbol)| symbol.is_exported());
    defined
        .filter_map(|(id, _)| name_of(globals, owner, id))
        .any(|name| globals.by_name[name].redirected_to.is_some())
}

struct Survey<'link> {
    script: &'link Script,
    globals: &'link Globals,
    /// The global symbols of the objects that keep their code.
    named_outside: HashSet<Name>,
}

impl Survey<'_> {
    fn part<'a>(&self, id: ObjectId, owner: &'a InputObject<'_>) -> Part<'a> {
        let named = owner.object.symbols.iter().filter(|(_, symbol)| !symbol.name.is_empty());
        named.map(|(symbol, data)| (&*data.name, self.need(id, owner, symbol))).collect()
    }

    fn need<'a>(&self, id: ObjectId, owner: &'a InputObject<'_>, symbol: SymbolId) -> Need<'a> {
        let (data, name) = (&owner.object.symbols[symbol], name_of(self.globals, owner, symbol));
        let has_won = name.map(|name| &self.globals.by_name[name]).is_none_or(|global| {
            !global.is_scripted
                && global.definer.is_some_and(|definer| (definer.object, definer.symbol) == (id, symbol))
        });
        if !has_won || data.place == Place::Undefined {
            return Need::Elsewhere;
        }
        if let Place::Section(section) = data.place
            && let Some(need) = self.section_need(&owner.object.sections[section], &data.name)
        {
            return need;
        }
        let is_named = |name: Name| self.globals.is_named_by_user(name) || self.named_outside.contains(&name);
        if data.binding != Binding::Local && name.is_some_and(is_named) { Need::Name } else { Need::Nothing }
    }

    /// A section such as `.text.main` is singled out if the script treats it unlike `.text` and other `.text.*`.
    fn section_need<'a>(&self, section: &'a Section<'_>, symbol: &[u8]) -> Option<Need<'a>> {
        let rule = |name: &[u8]| rule_for(self.script, RESULT, name, section.flags);
        let own = rule(&section.name);
        if section.flags.contains(SectionFlags::RETAIN)
            || own.is_some_and(|rule| self.script.rules[rule].keeps)
        {
            return Some(Need::KeptSection(&section.name));
        }
        let prefix = section.name.strip_suffix(symbol)?;
        let is_usual = own == rule(prefix) || own == rule(prefix.strip_suffix(b".")?);
        (!is_usual).then_some(Need::Section(&section.name))
    }
}
