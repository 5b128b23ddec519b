//! The parser looks up a mnemonic and some registers on every line, and start-up has no time to build tables.
//! So the build makes them: open-addressed, with each name packed into one integer.

use super::instruction::CONDITION_SPELLINGS;
use super::register::BANKS;
use super::table::TABLE;
use super::template::flag;
use super::{Condition, Mnemonic, Register};

/// A name in lower case, first letter lowest; 0 if it is empty or too long to be known.
const fn pack(name: &[u8]) -> u128 {
    let mut bytes = [0; 16];
    if let Some((start, _)) = bytes.split_at_mut_checked(name.len()) {
        start.copy_from_slice(name);
        start.make_ascii_lowercase();
    }
    u128::from_le_bytes(bytes)
}

/// A name may have several items. `SLOTS` is a power of two, well above the number of names.
struct Index<Item, const SLOTS: usize> {
    keys: [u128; SLOTS],
    items: [Item; SLOTS],
}

impl<Item: Copy, const SLOTS: usize> Index<Item, SLOTS> {
    const fn new(filler: Item) -> Self {
        Self { keys: [0; SLOTS], items: [filler; SLOTS] }
    }

    const fn first_slot(key: u128) -> usize {
        ((key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2()))
            as usize
    }

    const fn insert(&mut self, key: u128, item: Item) {
        let mut slot = Self::first_slot(key);
        while self.keys[slot] != 0 {
            slot = (slot + 1) % SLOTS;
        }
        (self.keys[slot], self.items[slot]) = (key, item);
    }

    fn find(&'static self, name: &[u8]) -> impl Iterator<Item = Item> + use<Item, SLOTS> {
        let key = pack(name);
        let slots =
            (Self::first_slot(key)..).map(|slot| slot % SLOTS).take_while(|&slot| self.keys[slot] != 0);
        slots.filter(move |&slot| self.keys[slot] == key).map(|slot| self.items[slot])
    }
}

static MNEMONICS: Index<(Mnemonic, Condition), 2048> = {
    let mut index = Index::new((TABLE[0].0, Condition::Overflow));
    let mut entries = TABLE;
    while let [(mnemonic, all_names, templates), rest @ ..] = entries {
        let mut names = *all_names;
        while let [name, other_names @ ..] = names {
            let key = pack(name.as_bytes());
            let mut condition = 0;
            while templates[0].flags & flag::CONDITIONAL != 0 && condition < Condition::ALL.len() {
                let mut endings = CONDITION_SPELLINGS[condition];
                while let [ending, other_endings @ ..] = endings {
                    index.insert(
                        key | pack(ending.as_bytes()) << (8 * name.len()),
                        (*mnemonic, Condition::ALL[condition]),
                    );
                    endings = other_endings;
                }
                condition += 1;
            }
            if condition == 0 {
                index.insert(key, (*mnemonic, Condition::Overflow));
            }
            names = other_names;
        }
        entries = rest;
    }
    index
};

static REGISTERS: Index<Register, 256> = {
    let mut index = Index::new(Register::RAX);
    let mut position = 0;
    while position < BANKS.len() * 16 {
        let ((bank, names), number) = (BANKS[position / 16], position % 16);
        if number < names.len() && !names[number].is_empty() {
            index.insert(pack(names[number].as_bytes()), Register::new(bank, number as u8));
        }
        position += 1;
    }
    index
};

/// What an AT&T name without a size suffix may stand for.
pub(super) fn mnemonics_named(name: &[u8]) -> impl Iterator<Item = (Mnemonic, Condition)> + use<> {
    MNEMONICS.find(name)
}

impl Register {
    /// The register with this name, in any case and without its `%`.
    pub fn named(name: &[u8]) -> Option<Self> {
        REGISTERS.find(name).next()
    }
}
