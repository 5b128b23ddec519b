//! `embread`: says whether EmbLinkOS would load an EMBX image, and what it holds.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_obj::embx::{self, Capabilities, Contents, SegmentEntry};

use crate::options::{Argument, Key};
use crate::session::{Failure, Session};

pub(super) fn run(session: &mut Session, arguments: Vec<Argument>) -> Result<(), Failure> {
    let (mut paths, mut is_quiet, mut parent) = (Vec::new(), false, None::<Capabilities>);
    for argument in arguments {
        match argument {
            Argument::Input(path) => paths.push(path),
            Argument::Option { key: Key::Quiet, .. } => is_quiet = true,
            Argument::Option { key: Key::ParentCapability, value } => {
                *parent.get_or_insert_default() |= super::values::capability(&value)?
            }
            Argument::Option { .. } => return Err(Failure::stray_option()),
        }
    }
    let [path] = &paths[..] else { return Err(Failure::Usage("name one EMBX file".into())) };
    let contents = embx::check(&session.read_input(path)?, parent.unwrap_or(Capabilities::ALL));
    let contents = contents.map_err(|refusal| Failure::in_file(path, &refusal))?;
    if is_quiet { Ok(()) } else { session.print(describe(&contents)) }
}

fn describe(Contents { header, segments, capabilities }: &Contents) -> String {
    let build_id: String = header.build_id.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut text = format!(
        "EMBX {}.{} application, ABI {}, {} bytes\nentry         {:#x}\nbuild id      {build_id}\n",
        header.version_major, header.version_minor, header.abi_version, header.image_size, header.entry
    );
    for (index, segment) in segments.iter().enumerate() {
        let SegmentEntry { kind, flags, address, file_offset, file_size, memory_size, checksum, .. } =
            *segment;
        let rights = [(SegmentEntry::READ, 'R'), (SegmentEntry::WRITE, 'W'), (SegmentEntry::EXECUTE, 'X')];
        let rights: String =
            rights.iter().map(|&(flag, letter)| if flags & flag != 0 { letter } else { '-' }).collect();
        let kind = if kind == SegmentEntry::LOAD { "LOAD".into() } else { format!("type {kind}") };
        text += &format!(
            "segment {index:<5} {kind} {rights} at {address:#x}, {memory_size} bytes, \
             {file_size} from offset {file_offset:#x}, CRC32C {checksum:08x}\n"
        );
    }
    let names: Vec<&str> = capabilities.names().collect();
    text + &format!(
        "capabilities  {}\nall guards passed\n",
        if names.is_empty() { "none".into() } else { names.join(" ") }
    )
}
