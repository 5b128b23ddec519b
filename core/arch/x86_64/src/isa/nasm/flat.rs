//! A flat binary is its sections one after another, from the address that `org` gives. Those that hold only zeros
//! come last and are not stored.

use alloc::format;
use alloc::vec::Vec;

use embcc_asm::SectionKind;
use embcc_base::{SortCompactly, work_limit};
use embcc_obj::Object;

use super::output::Output;
use super::{Parsed, text};

const SIZE_LIMIT: u64 = work_limit(1 << 30);
const USUAL_ALIGNMENT: u64 = 4;

impl Output {
    /// Gives each section of a flat binary its addresses.
    pub fn place_sections(&mut self) -> Parsed {
        if !self.is_flat {
            return Ok(());
        }
        let mut order: Vec<_> = self.sections.iter().enumerate().collect();
        order.sort_compactly_by_key(|(_, section)| section.spec.kind == SectionKind::ZEROED);
        self.addresses.resize(order.len(), [0; 2]);
        let mut end = Some(self.origin.unwrap_or(0));
        for (index, section) in order {
            let align = section.align.unwrap_or(if index == 0 { 1 } else { USUAL_ALIGNMENT });
            let start = section.stored_at.or(end.and_then(|end| end.checked_next_multiple_of(align)));
            end = start.and_then(|start| start.checked_add(section.size));
            let start = start.filter(|_| end.is_some());
            let start =
                start.ok_or_else(|| format!("section '{}' is too large", text(&section.spec.name)))?;
            self.addresses[index] = [start, section.runs_at.unwrap_or(start)];
        }
        Ok(())
    }

    pub fn image(&self, object: &Object) -> Parsed<Vec<u8>> {
        let placed = self.sections.iter().zip(&self.addresses);
        let placed =
            placed.filter_map(|(section, [start, _])| Some((*start, &object.sections[section.written?.0])));
        let mut stored: Vec<_> = placed.filter(|(_, section)| !section.data.is_empty()).collect();
        stored.sort_compactly_by_key(|(start, _)| *start);
        let origin = self.origin.or(self.sections[0].stored_at).unwrap_or(0);
        let mut image = Vec::new();
        for (start, section) in stored {
            let name = text(&section.name);
            let offset = start.checked_sub(origin).filter(|&offset| offset >= image.len() as u64);
            match offset.ok_or_else(|| format!("section '{name}' starts inside or before another"))? {
                offset @ ..=SIZE_LIMIT => image.resize(offset as usize, 0),
                _ => {
                    return Err(format!(
                        "section '{name}' starts more than {SIZE_LIMIT} bytes into the file"
                    ));
                }
            }
            image.extend_from_slice(&section.data);
        }
        Ok(image)
    }
}
