//! The EMBX writer against the specification's test vector, and the checker against each rule.

use embcc_obj::embx::{self, Capabilities, CapabilityEntry, Header, Rule, SegmentEntry};
use embcc_obj::{Format, Image, ImageSection, SectionFlags, SectionKind, Segment};
use embcc_targets::Target;

const EXIT_42: [u8; 12] = [0xbf, 0x2a, 0, 0, 0, 0xb8, 2, 0, 0, 0, 0xcd, 0x80];
const CODE: Segment = Segment {
    address: 0x40_0000,
    load_address: 0x40_0000,
    file_size: 12,
    memory_size: 12,
    writable: false,
    executable: true,
};

fn write(segments: &[Segment], capabilities: Capabilities) -> Vec<u8> {
    let text = ImageSection {
        link: 0,
        info: 0,
        name: b".text",
        kind: SectionKind::DATA,
        flags: SectionFlags::ALLOCATE | SectionFlags::EXECUTE,
        address: CODE.address,
        size: CODE.file_size,
        align: 1,
        entry_size: 0,
        segment: Some(0),
    };
    let image = Image {
        is_movable: false,
        views: Vec::new(),
        format: Format::of(Target::named("x86_64-emblink").unwrap()),
        entry: CODE.address,
        page_size: 4096,
        sections: vec![text],
        segments: segments.to_vec(),
        thread_local: None,
        maps_headers: false,
        executable_stack: false,
        symbols: Vec::new(),
    };
    let mut skeleton = embx::skeleton(&image, 1, capabilities).unwrap();
    skeleton.bytes[skeleton.contents[0].clone()].copy_from_slice(&EXIT_42);
    embx::seal(&mut skeleton.bytes);
    skeleton.bytes
}

#[test]
fn the_test_vector_is_reproduced() {
    let file = write(&[CODE], Capabilities::named(b"filesystem").unwrap());
    let contents = embx::check(&file, Capabilities::ALL).unwrap();
    let build_id: String = contents.header.build_id.iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(file.len(), 4108);
    assert_eq!(contents.segments[0].checksum, 0x6aa2_7795);
    assert_eq!(contents.header.checksum, 0xc6bb_285e);
    assert_eq!(build_id, "7a10fee6d856eb4baa3a25558dccc33a7cafe86f8918a977d63337a3ad4df01b");
}

/// The tables of a valid image with code, data and two capabilities.
struct Tables {
    header: Header,
    code: SegmentEntry,
    data: SegmentEntry,
    first: CapabilityEntry,
    second: CapabilityEntry,
}

fn valid() -> Vec<u8> {
    let (address, load_address) = (0x40_1000, 0x40_1000);
    let data =
        Segment { address, load_address, file_size: 8, memory_size: 64, writable: true, executable: false };
    write(&[CODE, data], Capabilities(0b1010))
}

/// A valid image with its tables changed and its checksums made right again.
fn changed(change: fn(&mut Tables)) -> Vec<u8> {
    let mut file = valid();
    let mut tables = Tables {
        header: Header::read(&file).unwrap(),
        code: SegmentEntry::read(&file[128..]).unwrap(),
        data: SegmentEntry::read(&file[192..]).unwrap(),
        first: CapabilityEntry::read(&file[256..]).unwrap(),
        second: CapabilityEntry::read(&file[272..]).unwrap(),
    };
    change(&mut tables);
    tables.header.write(&mut file);
    tables.code.write(&mut file[128..]);
    tables.data.write(&mut file[192..]);
    tables.first.write(&mut file[256..]);
    tables.second.write(&mut file[272..]);
    embx::seal(&mut file);
    file
}

fn flipped(offset: usize) -> Vec<u8> {
    let mut file = valid();
    file[offset] ^= 1;
    file
}

#[test]
fn each_broken_rule_is_refused_by_its_name() {
    use Rule::*;
    let rows = [
        (valid()[..127].to_vec(), Truncated, "127 bytes"),
        (flipped(3), Magic, "does not start"),
        (flipped(0x30), Checksum, "the header"),
        (changed(|it| it.header.version_major = 2), Version, "major version 2"),
        (changed(|it| it.header.header_size = 64), Version, "header size is 64"),
        (changed(|it| it.header.incompatible_features = 1 << 63), Feature, "0x8000000000000000"),
        (changed(|it| it.header.binary_type = 2), Type, "type 2"),
        (changed(|it| it.header.machine = 2), Machine, "machine 2"),
        (changed(|it| it.header.abi_version = 2), Abi, "version 2"),
        (changed(|it| it.header.image_size += 1), Truncated, "its header says"),
        ([valid(), vec![0]].concat(), Truncated, "its header says"),
        (changed(|it| it.header.grantor = 1), Malformed, "grantor"),
        (changed(|it| it.header.reserved_before_id = 1), Malformed, "reserved field of the header"),
        (changed(|it| it.header.reserved_after_size = 1), Malformed, "reserved field of the header"),
        (changed(|it| it.header.segment_stride = 56), Malformed, "segment stride"),
        (changed(|it| it.header.capability_stride = 0), Malformed, "capability stride"),
        (changed(|it| it.header.segment_offset = 64), Malformed, "segment table starts"),
        (changed(|it| it.header.capability_offset = 127), Malformed, "capability table starts"),
        (changed(|it| it.header.segment_offset = u32::MAX), Malformed, "segment table overruns"),
        (changed(|it| it.header.capability_count = 1000), Malformed, "capability table overruns"),
        (changed(|it| it.header.capability_count = 0), Malformed, "empty capability table"),
        (changed(|it| (it.data.kind, it.data.physical_address) = (4, 1)), Malformed, "physical address"),
        (changed(|it| it.data.memory_size = 7), Malformed, "smaller in memory"),
        (changed(|it| it.data.align = 2048), Malformed, "alignment 2048"),
        (changed(|it| it.data.align = 12288), Malformed, "alignment 12288"),
        (changed(|it| it.data.flags = 7), Malformed, "both writable and executable"),
        (changed(|it| it.data.address += 1), Malformed, "differ modulo"),
        (changed(|it| it.data.file_size = 9), Malformed, "segment 1 overruns"),
        (changed(|it| it.data.memory_size = (1 << 47) - it.data.address), Malformed, "outside user memory"),
        (changed(|it| it.data.memory_size = u64::MAX), Malformed, "outside user memory"),
        (changed(|it| it.code.memory_size = 4097), Malformed, "starts below the end"),
        (changed(|it| (it.code.address, it.header.entry) = (0, 0)), Malformed, "entry point is 0"),
        (changed(|it| it.header.entry += 12), Malformed, "in no executable segment"),
        (changed(|it| it.header.entry = it.data.address), Malformed, "in no executable segment"),
        (changed(|it| it.first.reserved_word = 1), Malformed, "reserved field of capability 1"),
        (changed(|it| it.second.reserved_double_word = 1), Malformed, "reserved field of capability 3"),
        (changed(|it| it.first.id = 0), Malformed, "capability 0 is unknown"),
        (changed(|it| it.second.id = 11), Malformed, "capability 11 is unknown"),
        (changed(|it| it.second.id = 1), Malformed, "must ascend"),
        (flipped(4096), Checksum, "segment 0"),
        (flipped(1000), Specification, "build id"),
        (changed(|it| it.header.flags = 1), Specification, "position-independent"),
        (changed(|it| it.data.kind = SegmentEntry::DYNAMIC), Specification, "dynamic linking"),
        (changed(|it| it.data.reserved = 1), Specification, "reserved field of segment 1"),
        (
            changed(|it| (it.data.address, it.data.file_offset) = (0x40_0010, 4112)),
            Specification,
            "shares a page",
        ),
        // With two faults, the one that the loader meets first is named.
        (changed(|it| (it.header.machine, it.header.binary_type) = (2, 2)), Type, "type 2"),
        (changed(|it| (it.header.flags, it.first.id) = (1, 0)), Malformed, "capability 0"),
    ];
    for (file, rule, detail) in rows {
        let refusal = embx::check(&file, embx::Capabilities::ALL).expect_err(detail);
        assert!(refusal.rule == rule && refusal.detail.contains(detail), "expected {detail}, got {refusal}");
    }
}

#[test]
fn a_capability_that_the_parent_lacks_is_refused_before_a_damaged_payload() {
    let refusal = embx::check(&flipped(4096), Capabilities(0b10)).unwrap_err();
    assert_eq!(refusal.to_string(), "EMBX_ECAPS: the parent lacks gpu");
}

#[test]
fn what_the_loader_ignores_is_accepted() {
    let changes: [fn(&mut Tables); 7] = [
        |_| {},
        |it| (it.header.version_major, it.header.version_minor) = (0, 9),
        |it| it.header.abi_version = 0,
        |it| (it.header.flags, it.header.compatible_features) = (2, u64::MAX),
        |it| (it.data.kind, it.data.align) = (99, 3),
        |it| it.second.id = 10,
        |it| (it.header.capability_count, it.header.capability_offset) = (0, 0),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert_eq!(embx::check(&changed(change), Capabilities::ALL).err(), None, "change {index}");
    }
}
