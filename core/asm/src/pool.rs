//! Literal pools, for `ldr r0, =value` in assembly text. Each section has one, which is written at the next
//! `.ltorg` or at the section's end.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use embcc_base::HashMap;

use crate::{SectionId, Stream, Symbol, Value};

/// A value and its size.
type Literal = (Value, u8);

#[derive(Default)]
pub(crate) struct Pool {
    entries: Vec<(Literal, Symbol)>,
    labels: HashMap<Literal, Symbol>,
}

pub(crate) type Pools = BTreeMap<SectionId, Pool>;

impl Stream {
    /// The label of `value`, written in `size` bytes, in the current section's pool.
    pub fn pooled(&mut self, value: Value, size: u8) -> Symbol {
        let pool = self.pools.entry(self.current).or_default();
        *pool.labels.entry((value, size)).or_insert_with(|| {
            let label = self.symbols.anonymous();
            pool.entries.push(((value, size), label));
            label
        })
    }

    /// Writes the current section's pool here. Each entry is aligned to its size, or to `most_align` if that is less.
    pub fn write_pool(&mut self, most_align: u8) {
        let mut aligned_to = 0;
        for ((value, size), label) in self.pools.remove(&self.current).unwrap_or_default().entries {
            let align = size.min(most_align);
            match self.printer() {
                _ if align <= aligned_to => {}
                Some(_) => self.align(align.into()),
                None => self.align_with_zeros(align.into()),
            }
            aligned_to = align;
            self.define_label(label);
            self.value(value, size);
        }
    }

    /// Writes every pool at the end of its section.
    pub fn write_all_pools(&mut self, most_align: u8) {
        while let Some((&section, _)) = self.pools.first_key_value() {
            self.switch_section(section);
            self.write_pool(most_align);
        }
    }
}
