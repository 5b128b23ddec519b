//! Loads and stores. A pointer that cannot be used where it is goes to Z, and Y steps to a far part of the frame
//! and back.

use embcc_codegen::{Anchor, SpillSlot};

use super::{Source, Writer, address_of};
use crate::codegen::finish::{Step, When};
use crate::codegen::op::{Address, Base, Bytes, Manner};
use crate::isa::Mnemonic::{self, *};
use crate::isa::{Immediate, Instruction};
use crate::registers::{TEMPORARY, X, Y, Z};

/// The address of the first I/O register.
pub const FIRST_PORT: i16 = 0x20;
const PORTS: i64 = 64;
const MOST_DISPLACEMENT: i32 = 63;

/// Where something lies in memory.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Absolute(Immediate),
    /// Counted from the frame pointer.
    Frame(i32),
    /// Counted from a pair of registers.
    Based(u8, i32),
}

impl Writer<'_, '_> {
    pub(super) fn spilled(&self, slot: SpillSlot) -> Place {
        Place::Frame(self.layout.local(self.function.frame.spill_slot(slot)))
    }

    fn place(&mut self, Address { base, offset }: Address) -> Place {
        let in_frame = |start: i32| Place::Frame(start + i32::from(offset));
        match base {
            Base::Zero => Place::Absolute(Immediate::number(offset as u16)),
            Base::Pointer(operand) => Place::Based(self.register(operand), offset.into()),
            Base::Anchor(Anchor::Symbol(symbol)) => Place::Absolute(address_of(self.emitter, symbol, offset)),
            Base::Anchor(Anchor::Slot(slot)) => in_frame(self.layout.local(self.function.frame.slot(slot))),
            Base::Anchor(Anchor::Frame(area)) => in_frame(self.layout.area(area)),
            Base::Anchor(Anchor::Table(_)) => unreachable!("tables lie in the code"),
        }
    }

    pub(super) fn load_address(&mut self, pair: u8, address: Address) {
        let place = self.place(address);
        self.point(pair, place);
    }

    fn point(&mut self, pair: u8, place: Place) {
        let (base, offset) = match place {
            Place::Absolute(address) => return self.assign(pair, &Source::bytes_of(address, 2)),
            Place::Frame(offset) => (Y, offset),
            Place::Based(base, offset) => (base, offset),
        };
        self.assign(pair, &Source::registers(base, 2));
        self.add_number(pair, offset);
    }

    /// Runs `access` with a place that instructions can name for each of `size` bytes.
    fn reach(&mut self, place: Place, size: u8, is_overwritten: bool, access: impl FnOnce(&mut Self, Place)) {
        let is_near = |offset: i32| (0..=MOST_DISPLACEMENT + 1 - i32::from(size)).contains(&offset);
        match place {
            Place::Absolute(_) => access(self, place),
            Place::Based(X, 0) if size == 1 => access(self, place),
            Place::Based(Y, offset) if is_near(offset) && !is_overwritten => access(self, place),
            Place::Based(base, offset) => {
                let step = if is_near(offset) { 0 } else { window(offset, size) };
                self.point(Z, Place::Based(base, step));
                access(self, Place::Based(Z, offset - step));
            }
            Place::Frame(offset) => {
                // The last access may have left Y near enough, but for its step back. Unoptimized, Y must be in
                // place wherever a line may start, since gdb finds the caller from it.
                let may_stay = !is_near(offset) && self.emitter.options.optimizes();
                let moved = match self.last_step() {
                    Some(last @ &mut Step::MoveFrame(back)) if may_stay => {
                        *last = Step::Nothing;
                        -i32::from(back)
                    }
                    _ => 0,
                };
                let step = if is_near(offset - moved) { moved } else { window(offset, size) };
                self.move_frame(step - moved);
                access(self, Place::Based(Y, offset - step));
                self.move_frame(-step);
            }
        }
    }

    pub(super) fn move_frame(&mut self, step: i32) {
        if step != 0 {
            self.listing.push(Step::MoveFrame(step as i16));
        }
    }

    /// The access of one byte, with its mnemonics for a port, an address, X and a displacement.
    fn access(place: Place, index: u8, [port, absolute, plain, displaced]: [Mnemonic; 4]) -> Instruction {
        match place {
            Place::Absolute(start) => {
                let address = Immediate { value: start.value.plus(index.into()), ..start };
                match address.as_number().map(|number| (number & 0xffff) - i64::from(FIRST_PORT)) {
                    Some(number @ 0..PORTS) => Instruction::bare(port).with_number(number),
                    Some(number) => Instruction::bare(absolute).with_number(number + i64::from(FIRST_PORT)),
                    None => Instruction::bare(absolute).with(address),
                }
            }
            Place::Based(pointer, 0) if index == 0 => Instruction::bare(plain).through(pointer),
            Place::Based(pointer, offset) => {
                Instruction::bare(displaced).through(pointer).with_number(offset + i32::from(index))
            }
            Place::Frame(_) => unreachable!("the frame has been reached"),
        }
    }

    pub(super) fn load(&mut self, address: Address, manner: Manner) {
        let (place, (first, size)) = (self.place(address), self.result());
        self.load_from(place, manner, first, size);
    }

    pub(super) fn load_from(&mut self, place: Place, manner: Manner, first: u8, size: u8) {
        if manner == Manner::Flash {
            self.point(Z, place);
            let mnemonic = |register| if register + 1 == first + size { Lpm } else { LpmUp };
            return (first..first + size)
                .for_each(|to| self.write(Instruction::new(mnemonic(to), to, 0).through(Z)));
        }
        self.reach(place, size, size > 1 && (first..first + size).contains(&Y), |writer, place| {
            for index in 0..size {
                let load =
                    Instruction { first: first + index, ..Self::access(place, index, [In, Lds, Ld, Ldd]) };
                writer.listing.push(if manner == Manner::Volatile {
                    Step::Kept(load)
                } else {
                    Step::Plain(load)
                });
            }
        });
    }

    pub(super) fn store(&mut self, address: Address, manner: Manner, bytes: &Bytes) {
        let (place, sources) = (self.place(address), self.sources(bytes));
        self.store_to(place, manner, &sources);
    }

    pub(super) fn store_to(&mut self, place: Place, manner: Manner, sources: &[Source]) {
        let size = sources.len() as u8;
        self.reach(place, size, false, |writer, place| {
            for index in
                (0..size).map(|index| if manner == Manner::Volatile { size - 1 - index } else { index })
            {
                writer
                    .write_with(Self::access(place, index, [Out, Sts, St, Std]), sources[usize::from(index)]);
            }
        });
    }

    pub(super) fn push_copy(&mut self, size: u16) {
        self.add_number(Z, size.into());
        self.assign(X, &Source::bytes_of(Immediate::number(size), 2));
        let again = self.label_here();
        self.layout.copies.insert(again, size);
        self.write(Instruction::new(LdDown, TEMPORARY, 0).through(Z));
        self.put(Push, 0, TEMPORARY);
        self.add_number(X, -1);
        self.branch(When::Flags(Brne), again);
    }
}

/// How far to move a pointer so that a displacement reaches `size` bytes at `offset`. Neighbours get the same
/// answer where they can.
fn window(offset: i32, size: u8) -> i32 {
    let last = offset + i32::from(size) - 1;
    match offset {
        ..0 => offset,
        _ if last <= 2 * MOST_DISPLACEMENT => offset.min(MOST_DISPLACEMENT),
        _ => offset - offset % 60,
    }
}
