//! `--build-id`: a note that holds a hash of the whole file, taken while the note's own bytes are zeros.

use embcc_obj::{Format, Object, Section, SectionFlags, SectionKind, constants as elf};
use sha2::{Digest, Sha256};

const SECTION: &[u8] = b".note.gnu.build-id";
const SIZE: usize = 20;

/// The object that reserves the note.
pub fn object(format: Format) -> Object<'static> {
    let mut data = [&[0; 12][..], b"GNU\0", &[0; SIZE]].concat();
    for (place, field) in data.chunks_mut(4).zip([4, SIZE as u32, elf::NT_GNU_BUILD_ID]) {
        format.byte_order.write(place, field.into());
    }
    let (mut object, empty) =
        (Object::new(format), Section::new(SECTION, SectionKind::NOTE, SectionFlags::ALLOCATE));
    object.sections.push(Section { align: 4, data: data.into(), ..empty });
    object
}

/// Fills in the note, which ends at `end` of the finished `file`.
pub fn seal(file: &mut [u8], end: usize) {
    let hash = Sha256::digest(&*file);
    file[end - SIZE..end].copy_from_slice(&hash[..SIZE]);
}

/// The output section of the note, and the address at which the note ends.
pub fn place(layout: crate::image::Layout<'_>) -> Option<(crate::outputs::OutputId, u64)> {
    let own = layout.link.inputs.in_order().filter(|owner| owner.origin.is_linker());
    let (id, section) =
        own.flat_map(|owner| owner.sections()).find(|(_, section)| *section.name == *SECTION)?;
    Some((layout.outputs.homes[id]?, layout.addresses.inputs[id]? + section.size()))
}
