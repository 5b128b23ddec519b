//! A veneer is a few instructions and then the whole address of a callee. Calls in one section that have the same
//! target share one.

use embcc_base::HashMap;
use embcc_obj::{Relocation, Section};

use crate::{Machine, Values};

/// Every machine's type of relocation that does nothing.
const NO_RELOCATION: u32 = 0;

/// What a machine's veneers are made of.
#[derive(Clone, Copy, Debug)]
pub struct Veneer {
    /// The instructions. They jump to the address that follows them, and are a multiple of its size.
    pub code: &'static [u8],
    /// In bytes.
    pub address_size: usize,
    /// The type of relocation that fills the address.
    pub address_kind: u32,
    /// The addend of a call to the very start of its symbol.
    pub call_addend: i64,
    /// The addend of the address, for a call and what its symbol stands for.
    pub address_addend: fn(&Relocation, &Values) -> i64,
}

impl Veneer {
    /// Does the work of [`Machine::add_veneers`].
    pub fn append(&self, machine: &dyn Machine, section: &mut Section<'_>, calls: &[(usize, Values)]) {
        let (bytes, mut veneers) = (section.data.to_mut(), HashMap::default());
        bytes.resize(bytes.len().next_multiple_of(self.address_size), 0);
        section.align = section.align.max(self.address_size as u64);
        for (index, values) in calls {
            let call = section.relocations[*index];
            let veneer = *veneers.entry((call.symbol, call.addend)).or_insert_with(|| {
                let start = bytes.len() as u64;
                bytes.extend(self.code);
                let (offset, addend) = (bytes.len() as u64, (self.address_addend)(&call, values));
                section.relocations.push(Relocation { offset, kind: self.address_kind, addend, ..call });
                bytes.resize(bytes.len() + self.address_size, 0);
                start
            });
            let within = Values { place: call.offset, symbol: veneer, ..Values::default() };
            // If even the veneer is out of reach, the call stays as it was and is reported.
            if machine.apply(bytes, &Relocation { addend: self.call_addend, ..call }, &within).is_ok() {
                section.relocations[*index].kind = NO_RELOCATION;
            }
        }
    }
}
