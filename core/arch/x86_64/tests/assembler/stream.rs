//! What a code generator writes must come out the same as an object and as text, whoever assembles the text.

use std::path::Path;

use embcc_asm::{
    Assembled, Binding, SectionFlags, SectionSpec, Stream, SymbolKind, TextError, Value, Visibility,
};
use embcc_base::Diagnostics;
use embcc_x86_64::isa::{
    Assembler, Condition, Instruction, Memory, Mnemonic, Operand, Prefix, Register, Size, emit, modifier,
};

use crate::format;
use crate::referee::{assemble, assert_same, facts, facts_from_gnu_as};

const ODD_NAMES: [&str; 10] =
    ["rax", "st", "$dollar", "a$b", "größe", "two words", "x.1", "1st", "mov", "a-b"];

fn write_function(stream: &mut Stream) {
    let [function, counter, table] =
        ["function", "counter", "table"].map(|name| stream.symbol(name.as_bytes()));
    let [top, done, string, jumps] = [(); 4].map(|()| stream.new_label());
    let rax = Operand::from(Register::RAX);
    let text = stream.section(SectionSpec { group: Some(function), ..SectionSpec::named(b".text.function") });
    stream.switch_section(text);
    stream.align(16);
    stream.set_binding(function, Binding::Weak);
    stream.set_kind(function, SymbolKind::Function);
    stream.define_label(function);
    for name in ODD_NAMES {
        let symbol = stream.symbol(name.as_bytes());
        let element = Memory::absolute(-8).indexed(Register::R9, 8).with_symbol(symbol, Default::default());
        let slot = Memory::based(Register::RIP, 0).with_symbol(symbol, modifier::GOTPCREL);
        for source in [
            Operand::Immediate(symbol.into()),
            Memory::at_symbol(symbol, 4).into(),
            element.into(),
            slot.into(),
        ] {
            emit(stream, &Instruction::new(Mnemonic::Mov, Size::Qword, [rax, source]));
        }
        emit(stream, &Instruction::new(Mnemonic::Call, Size::Qword, [Operand::target(symbol)]));
        emit(
            stream,
            &Instruction::new(Mnemonic::Jcc, Size::None, [Operand::target(done)]).when(Condition::Less),
        );
    }
    stream.align_within(16, 10);
    stream.define_label(top);
    let local = Memory::absolute(0).in_segment(Register::FS).with_symbol(counter, modifier::TPOFF);
    emit(
        stream,
        &Instruction::new(Mnemonic::Add, Size::Word, [local.into(), Operand::number(-2)])
            .with_prefix(Prefix::Lock),
    );
    emit(
        stream,
        &Instruction::new(Mnemonic::Fsubp, Size::Tbyte, [Register::x87(1).into(), Register::x87(0).into()]),
    );
    emit(stream, &Instruction::new(Mnemonic::Movq, Size::Qword, [Register::xmm(9).into(), rax]));
    let operand = stream.operand_text(|sink| Memory::at_symbol(jumps, 0).write(sink));
    let target = stream.name_in_text(top);
    let inline = [
        b"1: lea ",
        &*operand,
        b", %rax; jz 1b # note\n jc ",
        &*target,
        b"\n.pushsection .data\n.quad 1b, table\n.popsection",
    ];
    stream.assemble_text(&inline.concat()).unwrap();
    stream.define_label(done);
    emit(stream, &Instruction::new(Mnemonic::Ret, Size::None, []));
    stream.end_symbol(function);

    let flags = SectionFlags::ALLOCATE | SectionFlags::MERGE | SectionFlags::STRINGS;
    let strings =
        stream.section(SectionSpec { flags, entry_size: 1, ..SectionSpec::named(b".rodata.str1.1") });
    stream.switch_section(strings);
    stream.define_label(string);
    stream.bytes(&(0..=255).rev().chain(*b"\x0112\0").collect::<Vec<u8>>());
    let data =
        stream.section(SectionSpec { flags: SectionFlags::ALLOCATE, ..SectionSpec::named(b"odd, name") });
    stream.switch_section(data);
    stream.set_binding(table, Binding::Global);
    stream.set_visibility(table, Visibility::Hidden);
    stream.define_label(table);
    stream.integer(u64::MAX, 1);
    stream.align(8);
    stream.integer(u64::MAX - 1, 8);
    stream.value(string.into(), 8);
    stream.zeros(3);
    stream.define_label(jumps);
    for (end, start, size) in [(top, jumps, 4), (done, top, 2)] {
        let distance = stream.difference(end, start);
        stream.value(distance, size);
    }
    let [alias, shared, private] = ["alias", "shared", "private"].map(|name| stream.symbol(name.as_bytes()));
    stream.define_alias(alias, Value::from(table).plus(8));
    stream.define_common(shared, 24, 8);
    stream.set_binding(private, Binding::Local);
    stream.define_common(private, 5, 4);
}

fn finish(mut stream: Stream) -> Assembled {
    write_function(&mut stream);
    let mut diagnostics = Diagnostics::default();
    stream.finish(&mut diagnostics).unwrap_or_else(|_| panic!("{diagnostics:?}"))
}

#[test]
fn text_assembles_to_the_same_object() {
    let Assembled::Object(object) = finish(Stream::for_object(&Assembler, format())) else {
        panic!("no object")
    };
    let Assembled::Text(text) = finish(Stream::for_text(&Assembler, format())) else { panic!("no text") };
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("printed.s");
    std::fs::write(&path, &text).unwrap();
    assert_same(&path, &facts(&assemble(&text).unwrap()), &facts(&object));
    assert_same(&path, &facts_from_gnu_as(&path), &facts(&object));
}

#[test]
fn asm_statements_share_macros_and_locate_their_errors() {
    let mut stream = Stream::for_object(&Assembler, format());
    stream.assemble_text(b".macro twice what\n\\what; \\what\n.endm").unwrap();
    stream.assemble_text(b"twice nop").unwrap();
    let error = TextError::new(9, "unknown or unsupported register '%foo'");
    assert_eq!(stream.assemble_text(b"ret\n\tinc %foo"), Err(vec![error]));
}

#[test]
fn an_instruction_without_an_encoding_fails_the_stream() {
    let mut stream = Stream::for_object(&Assembler, format());
    emit(
        &mut stream,
        &Instruction::new(Mnemonic::Add, Size::Dword, [Register::RAX.into(), Register::RCX.into()]),
    );
    assert!(stream.finish(&mut Diagnostics::default()).is_err());
}
