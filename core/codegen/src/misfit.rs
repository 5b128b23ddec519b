//! Whether IR that was read from text can be a machine's. A front end asks the machine's ABI, so its IR always is.

use embcc_ir::{Function, Parameter, Place, Type};

use crate::{Machine, RegisterSet};

/// What in `function` is not for `machine`, if anything.
pub(crate) fn find(machine: &impl Machine, function: &Function) -> Option<&'static str> {
    let signatures = || function.signatures.values().chain([&function.signature]);
    let mut lists = signatures().flat_map(|signature| [&signature.parameters[..], &signature.results[..]]);
    lists.find_map(|list| {
        let mut taken = RegisterSet::EMPTY;
        list.iter().find_map(|parameter| misplacement(machine, parameter, &mut taken))
    })
}

fn misplacement(
    machine: &impl Machine,
    parameter: &Parameter,
    taken: &mut RegisterSet,
) -> Option<&'static str> {
    let Place::Register(register) = parameter.place else { return None };
    let ty = parameter.ty;
    let is_float = ty.is_float() && machine.has_float(ty);
    if ty == Type::Void || !is_float && ty.bytes() > machine.word().bytes() {
        return Some("a parameter or a result is too wide for a register");
    }
    let classes = machine.registers().classes;
    let own = &classes[usize::from(machine.class_of(if is_float { ty } else { machine.word() }))];
    // A convention may pass the halves of a `double` as integers in floating-point registers.
    let is_integer_piece = !is_float && classes.iter().any(|class| class.allocatable.contains(register));
    let can_hold = is_integer_piece || own.allocatable.is_empty() || own.allocatable.contains(register);
    let is_shared = core::mem::replace(taken, *taken | RegisterSet::only(register)).contains(register);
    (register >= 64 || is_shared || !can_hold)
        .then_some("a parameter or a result is in a register that cannot hold it")
}
