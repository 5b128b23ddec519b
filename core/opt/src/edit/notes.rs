//! Keeps a function's [notes](embcc_ir::Note) true through the edits that they cannot follow by themselves.

use cranelift_entity::SecondaryMap;
use embcc_ir::{Block, Content, Function, Holder, HolderData, Inst, Note, Reading, Source, Type, Value};

/// After blocks were duplicated, each original value has one of its `copies` on some paths. A note elsewhere that
/// names it then reads a nameless holder, to which every version is bound at the end of its block.
pub(crate) fn follow_copies(
    function: &mut Function,
    copies: &[(Value, Value)],
    is_copied: impl Fn(Value) -> bool,
) {
    let mut holders: SecondaryMap<Value, Option<Holder>> = SecondaryMap::new();
    for user in function.values() {
        let Some(home) = function.block_of(user) else { continue };
        function.change_bindings(user, |function, content| match content.source {
            Source::Value(value) if is_copied(value) && function.block_of(value) != Some(home) => {
                let holder = *holders[value].get_or_insert_with(|| {
                    let ty = function.ty(value);
                    function.notes.holders.push(HolderData {
                        variable: None.into(),
                        offset: 0,
                        variable_size: 0,
                        ty,
                    })
                });
                Content { source: Source::Holder(holder), ..content }
            }
            _ => content,
        });
    }
    let originals = holders.iter().filter(|(_, holder)| holder.is_some()).map(|(value, _)| (value, value));
    for (original, version) in originals.chain(copies.iter().copied()) {
        if let Some((holder, block)) = holders[original].zip(function.block_of(version)) {
            let note = Note::Binding(holder, Content::of(version, function.ty(version)));
            function.notes.add(function.terminator(block), note);
        }
    }
}

/// Says that `store`, which is about to go, would have written the slot at `object`. That is right again by the end of the
/// block, unless that returns.
pub(crate) fn skip_store(function: &mut Function, store: Value, object: Value, block: Block) {
    let Inst::SlotAddress(slot) = *function.inst(object) else { return };
    let Some(variable) = function.slots[slot].variable else { return };
    let holders = &mut function.notes.holders;
    let holder = match core::mem::replace(&mut function.variables[variable].is_noted, true) {
        true => {
            holders.iter().rev().find(|(_, data)| data.variable == variable.into()).map(|(holder, _)| holder)
        }
        false => Some(holders.push(HolderData {
            variable: variable.into(),
            offset: 0,
            variable_size: 0,
            ty: Type::Void,
        })),
    };
    let Some(holder) = holder else { return };
    function.notes.add(store, Note::Binding(holder, Content::UNKNOWN));
    let terminator = function.terminator(block);
    if !matches!(function.inst(terminator), Inst::Return(_)) {
        function.notes.add(
            terminator,
            Note::Binding(holder, Content { source: Source::Slot, reading: Reading::plain(0) }),
        );
    }
}

/// Says that the slot that `object` is the address of, if any, no longer keeps up with its variable.
pub(crate) fn disown_slot(function: &mut Function, object: Value) {
    if let Inst::SlotAddress(slot) = *function.inst(object) {
        function.slots[slot].variable = None;
    }
}
