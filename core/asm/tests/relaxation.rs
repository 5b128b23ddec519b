//! Branch relaxation on a made-up machine with three branch sizes and a distance that shares its bytes with the
//! opcode, as Thumb, RISC-V and AVR have. Random programs are compared with the plainest possible relaxation.

use embcc_asm::{
    Assembled, BranchForm, Field, FixupKind, Machine, Reference, Statement, Stream, Syntax, TextError,
};
use embcc_base::{ByteOrder, Diagnostics};
use embcc_obj::Format;
use fastrand::Rng;

/// A branch is a big-endian word whose top two bits are its form and whose rest is half its distance.
struct Toy;

const FORMS: [BranchForm; 3] = [
    BranchForm { size: 2, backward: -32, forward: 30, target_align: 1 },
    BranchForm { size: 4, backward: -200, forward: 198, target_align: 1 },
    BranchForm { size: 6, backward: i32::MIN, forward: i32::MAX, target_align: 1 },
];

fn distance_bits(form: usize) -> u32 {
    u32::from(FORMS[form].size) * 8 - 2
}

impl Machine for Toy {
    fn syntax(&self) -> &'static Syntax {
        &Syntax {
            comment: b"@",
            separator: b';',
            type_sigil: '%',
            word_size: 4,
            align_counts_bytes: false,
            modifiers: &[],
            modifiers_in_parentheses: false,
            mapping_symbols: None,
            function_bit: 0,
        }
    }

    fn parse_instruction(&self, statement: &mut Statement) -> Result<(), TextError> {
        Err(statement.unexpected("a directive"))
    }

    fn parse_directive(&self, _: &[u8], _: &mut Statement) -> Result<bool, TextError> {
        Ok(false)
    }

    fn write_nops(&self, _features: u64, bytes: &mut [u8]) {
        bytes.fill(0xff);
    }

    fn branch_forms(&self, _: u16) -> &'static [BranchForm] {
        &FORMS
    }

    fn encode_branch(&self, _: u16, form: usize, bytes: &mut [u8]) -> Field {
        bytes[0] = (form as u8) << 6;
        Field { offset: 0, kind: FixupKind::Machine(form as u8), bias: 0 }
    }

    fn is_relative(&self, _: u8) -> bool {
        true
    }

    fn apply_fixup(&self, kind: u8, value: i64, bytes: &mut [u8]) -> bool {
        let form = usize::from(kind);
        let bytes = &mut bytes[..usize::from(FORMS[form].size)];
        let field = (value / 2) as u128 & ((1 << distance_bits(form)) - 1);
        ByteOrder::Big.write(bytes, ByteOrder::Big.read(bytes) | field);
        FORMS[form].reaches(value)
    }

    fn relocation(&self, _: Reference) -> Option<u32> {
        None
    }
}

fn stream() -> Stream {
    let format = Format {
        container: Default::default(),
        machine: 0,
        flags: 0,
        is_64_bit: false,
        byte_order: ByteOrder::Big,
        addends_in_place: true,
    };
    Stream::for_object(&Toy, format)
}

fn code(stream: Stream) -> Vec<u8> {
    let Ok(Assembled::Object(object)) = stream.finish(&mut Diagnostics::default()) else { panic!("refused") };
    object.sections.values().next().unwrap().data.to_vec()
}

#[derive(Clone, Copy)]
enum Item {
    Bytes(usize),
    Align(usize),
    /// To the item with this index.
    Branch(usize),
}

/// Assembles the items, checks that every branch lands on its target, and returns each item's address.
fn assemble_and_follow(items: &[Item]) -> Vec<usize> {
    let mut stream = stream();
    let labels: Vec<_> = items.iter().map(|_| stream.new_label()).collect();
    for (item, &label) in items.iter().zip(&labels) {
        stream.define_label(label);
        match *item {
            Item::Bytes(count) => stream.zeros(count as u64),
            Item::Align(align) => stream.align(align as u64),
            Item::Branch(target) => stream.branch(0, labels[target].into()),
        }
    }
    let code = code(stream);
    let addresses = addresses(items, |_, address| usize::from(code[address] >> 6));
    assert_eq!(addresses[items.len()], code.len());
    for (index, item) in items.iter().enumerate() {
        if let Item::Branch(target) = *item {
            let bytes = &code[addresses[index]..addresses[index + 1]];
            let unused_bits = 64 - distance_bits(usize::from(bytes[0] >> 6));
            let distance = 2 * ((ByteOrder::Big.read(bytes) as i64) << unused_bits >> unused_bits);
            assert_eq!(addresses[index] as i64 + distance, addresses[target] as i64);
        }
    }
    addresses
}

/// The address of each item and of the end, given the form of the branch at each index and address.
fn addresses(items: &[Item], form_of: impl Fn(usize, usize) -> usize) -> Vec<usize> {
    let mut addresses = vec![0];
    for (index, item) in items.iter().enumerate() {
        let address = addresses[index];
        addresses.push(match *item {
            Item::Bytes(count) => address + count,
            Item::Align(align) => usize::next_multiple_of(address, align),
            Item::Branch(_) => address + usize::from(FORMS[form_of(index, address)].size),
        });
    }
    addresses
}

/// The smallest layout of items without alignment: lengthens one branch at a time.
fn smallest_layout(items: &[Item]) -> Vec<usize> {
    let mut forms = vec![0; items.len()];
    loop {
        let at = addresses(items, |index, _| forms[index]);
        let falls_short = |index: &usize| matches!(items[*index], Item::Branch(target) if !FORMS[forms[*index]].reaches(at[target] as i64 - at[*index] as i64));
        let Some(index) = (0..items.len()).find(falls_short) else { return at };
        forms[index] += 1;
    }
}

fn random_items(random: &mut Rng, has_alignment: bool) -> Vec<Item> {
    let count = random.usize(1..150);
    let item = |index: usize| match random.u8(..10) {
        0 if has_alignment => Item::Align(2 << random.u8(..5)),
        0..4 => Item::Bytes(2 * random.usize(..8)),
        4..8 => Item::Branch(random.usize(index.saturating_sub(10)..count.min(index + 10))),
        _ => Item::Branch(random.usize(..count)),
    };
    (0..count).map(item).collect()
}

#[test]
fn branches_are_as_short_as_they_can_be() {
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let items = random_items(&mut random, false);
        assert_eq!(assemble_and_follow(&items), smallest_layout(&items));
    }
}

#[test]
fn branches_land_across_alignment() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1000 {
        assemble_and_follow(&random_items(&mut random, true));
    }
}

/// Each branch just reaches past the next one, and the last does not reach, so they lengthen one by one.
#[test]
fn a_chain_of_branches_that_lengthen_each_other_settles() {
    let links = 20_000;
    let link = |index: usize| [Item::Branch(3 * index + 4), Item::Bytes(0), Item::Bytes(26)];
    let mut items: Vec<Item> = (0..links).flat_map(link).collect();
    items.extend([Item::Bytes(4), Item::Bytes(0)]);
    assert_eq!(assemble_and_follow(&items)[1], 4, "the first branch needs the middle form, and no more");
}

#[test]
fn directives_follow_the_machine() {
    let mut stream = stream();
    stream
        .assemble_text(b".word 0x01020304 @ .byte 9\n.byte 5; .align 3; 1: .short 2f - 1b; .float 1; 2:")
        .unwrap();
    assert_eq!(code(stream), [1, 2, 3, 4, 5, 0xff, 0xff, 0xff, 0, 6, 0x3f, 0x80, 0, 0]);
}
