//! A unit's functions and objects as the parser knows them at its end, each function with its locals.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_base::HashMap;
use embcc_c::parse::Parser;
use embcc_c::tree::Local;
use embcc_c::types::{Class, Type};
use embcc_c::unit::{Definition, Global, GlobalFlags, Linkage};

use super::places::Places;
use super::text::table;
use super::{InspectOptions, Shown};

/// The flags that stand for something which a user wrote.
const ATTRIBUTES: [(GlobalFlags, &str); 10] = [
    (GlobalFlags::THREAD_LOCAL, "thread_local"),
    (GlobalFlags::INLINE, "inline"),
    (GlobalFlags::ALWAYS_INLINE, "always_inline"),
    (GlobalFlags::NO_INLINE, "noinline"),
    (GlobalFlags::NO_RETURN, "noreturn"),
    (GlobalFlags::WEAK, "weak"),
    (GlobalFlags::USED, "used"),
    (GlobalFlags::COMMON, "common"),
    (GlobalFlags::NAKED, "naked"),
    (GlobalFlags::INTERRUPT, "interrupt"),
];

pub(super) fn show(parser: &mut Parser, options: &InspectOptions) -> Shown {
    let (mut locals, mut sizes) = (HashMap::<_, Vec<(Local, bool)>>::default(), HashMap::default());
    while let Some(definition) = parser.next_definition() {
        let body = &parser.body;
        match definition {
            Definition::Function(function) => {
                let all = body.locals.iter().map(|(id, local)| (*local, body.parameters.contains(&id)));
                locals.insert(function.global, all.collect());
            }
            // A flexible array member makes an object larger than its type.
            Definition::Object(object) => _ = sizes.insert(object.global, object.data.size),
            _ => {}
        }
    }
    let (unit, context) = (&parser.unit, &*parser.preprocessor.context);
    let (types, interner, mut places) = (&unit.types, &context.names, Places::new(&context.sources));
    let size_of =
        |ty: Type| (types.is_complete(ty) && !types.is(ty, Class::FUNCTION)).then(|| types.size_of(ty));
    let mut row = |name: String, kind: &str, size: Option<u64>, ty: Type, position, notes: String| {
        let size = size.map(|size| format!("{size}")).unwrap_or_default();
        Vec::from([name, kind.into(), size, types.display(ty, interner), places.full(position), notes])
    };
    let mut rows =
        Vec::from([["name", "kind", "size", "type", "declared", "notes"].map(String::from).to_vec()]);
    let mut names = Vec::new();
    for (id, global @ Global { flags, attributes, .. }) in &unit.globals {
        let Some(name) = global.name.map(|name| String::from(interner.text(name))) else { continue };
        names.push(name.clone());
        let is_used = flags.contains(GlobalFlags::REFERENCED) && options.only.is_empty();
        if !is_used && !options.shows(&context.sources, name.as_bytes(), global.position) {
            continue;
        }
        let linkage = match global.linkage {
            Linkage::External if flags.intersects(GlobalFlags::DEFINED | GlobalFlags::TENTATIVE) => "global",
            Linkage::External => "extern",
            Linkage::Internal => "static",
            Linkage::None => "static local",
        };
        let kind =
            format!("{linkage} {}", if types.is(global.ty, Class::FUNCTION) { "function" } else { "object" });
        let words =
            ATTRIBUTES.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, word)| String::from(*word));
        let named =
            [("asm", attributes.asm_name), ("section", attributes.section), ("alias", attributes.alias)];
        let named =
            named.into_iter().filter_map(|(word, name)| Some(format!("{word}({})", interner.text(name?))));
        let aligned = attributes.align.map(|align| format!("aligned({align})"));
        let notes = Vec::from_iter(words.chain(named).chain(aligned)).join(" ");
        rows.push(row(
            name,
            &kind,
            sizes.get(&id).copied().or(size_of(global.ty)),
            global.ty,
            global.position,
            notes,
        ));
        for (local, is_parameter) in
            locals.remove(&id).filter(|_| !context.sources.is_system(global.position)).unwrap_or_default()
        {
            let Some(name) = local.name.map(|name| format!("  {}", interner.text(name))) else { continue };
            let notes = if local.is_address_taken { "address taken" } else { "" };
            let kind = if is_parameter { "parameter" } else { "local" };
            rows.push(row(name, kind, size_of(local.ty), local.ty, local.position, notes.into()));
        }
    }
    Shown { text: table(&rows, |column| column == 2), names }
}
