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
    let class = &machine.registers().classes
        [usize::from(machine.class_of(if is_float { ty } else { machine.word() }))];
    let is_shared = core::mem::replace(taken, *taken | class.units_of(register)).contains(register);
    let can_hold = class.allocatable.is_empty() || class.allocatable.contains(register);
    (register >= 64 || is_shared || !can_hold)
        .then_some("a parameter or a result is in a register that cannot hold it")
}
