//! NASM referees every row, in every mode: whatever it accepts of the lines made here must get its bytes.

extern crate std;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use std::process::Command;

use embcc_asm::Request;
use embcc_base::Context;
use embcc_obj::Format;

use super::rows::{IN_ANY_MODE, OUTSIDE_64_BIT_MODE, is_instruction, rows_named};
use super::select::memory_width;
use crate::isa::row::Row;
use crate::isa::table::TABLE;
use crate::isa::template::{class, flag};

/// Each line is padded to this many bytes.
const SLOT: usize = 16;

#[rustfmt::skip]
const SAMPLES: &[(u32, &str)] = &[
    (class::R8, "dl"), (class::R8, "bh"), (class::R8, "sil"), (class::R16, "bx"), (class::R16, "r9w"), (class::R32, "esi"),
    (class::R32, "r10d"), (class::R64, "rdi"), (class::R64, "r13"), (class::AL, "al"), (class::AX, "ax"), (class::EAX, "eax"),
    (class::RAX, "rax"), (class::R32_BUT_EAX, "ecx"), (class::CL, "cl"), (class::DX, "dx"), (class::XMM, "xmm3"),
    (class::XMM, "xmm12"), (class::XMM0, "xmm0"), (class::ST, "st3"), (class::ST0, "st0"), (class::SEGMENT, "es"),
    (class::FS, "fs"), (class::GS, "gs"), (class::CONTROL, "cr3"), (class::DEBUG, "dr7"), (class::ONE, "1"), (class::THREE, "3"),
    (class::SIGNED8, "-5"), (class::ANY8, "200"), (class::ANY16, "0x1234"), (class::SIGNED32 | class::ANY32, "0x12345678"),
    (class::ANY64, "0x123456789a"), (class::TARGET, "$ + 9"),
];

fn operand_lists(row: &Row) -> Vec<String> {
    let mut lists = vec![String::new()];
    for index in (0..3).take_while(|&index| row.classes[index] != class::ABSENT) {
        let fitting = SAMPLES.iter().filter(|(class, _)| row.classes[index] & class != 0);
        let mut operands: Vec<_> = fitting.map(|(_, text)| text.to_string()).collect();
        if row.classes[index] & class::MEMORY != 0 {
            let width = memory_width(row, index).map_or(5, |width| width.ilog2() + u32::from(width == 10));
            operands.push(format!(
                "{} [ebx + 4]",
                ["byte", "word", "dword", "qword", "tword", ""][width as usize]
            ));
        }
        let comma = if index == 0 { "" } else { "," };
        lists = lists
            .iter()
            .flat_map(|list| operands.iter().map(move |next| format!("{list}{comma} {next}")))
            .collect();
    }
    lists
}

fn lines(mode: u8) -> Vec<String> {
    let shared = TABLE.iter().flat_map(|(_, names, _)| names.iter());
    let mut lines = Vec::new();
    for name in shared.chain(IN_ANY_MODE.iter().chain(OUTSIDE_64_BIT_MODE).map(|(name, _)| name)) {
        for (row, _) in rows_named(name.as_bytes(), mode) {
            let endings: &[&str] =
                if row.has(flag::CONDITIONAL) { &["nz"] } else { &["", "b", "w", "d", "q"] };
            for name in endings
                .iter()
                .map(|ending| format!("{name}{ending}"))
                .filter(|name| is_instruction(name.as_bytes()))
            {
                lines.extend(operand_lists(&row).iter().map(|operands| format!("{name}{operands}")));
            }
        }
    }
    // NASM 2.16 forgets the prefix of this one.
    lines.retain(|line| !line.starts_with("retw "));
    lines.sort();
    lines.dedup();
    lines
}

fn source(mode: u8, lines: &[String]) -> String {
    let slots: String =
        lines.iter().map(|line| format!("{line}\ntimes ($$ - $) & {} db 0\n", SLOT - 1)).collect();
    format!("bits {}\n{slots}", mode * 8)
}

/// NASM's bytes for the lines that it takes without a word. The others are removed.
fn ask_nasm(mode: u8, lines: &mut Vec<String>) -> Vec<u8> {
    let path = std::env::temp_dir().join(format!("embcc-rows-{}.asm", std::process::id()));
    let image = path.with_extension("bin");
    loop {
        std::fs::write(&path, source(mode, lines)).unwrap();
        let mut nasm = Command::new("nasm");
        let output = nasm.args(["-fbin", "-o"]).args([&image, &path]).output().expect("Debian packages nasm");
        std::fs::remove_file(&path).unwrap();
        if output.stderr.is_empty() {
            let bytes = std::fs::read(&image).unwrap();
            std::fs::remove_file(image).unwrap();
            return bytes;
        }
        for message in String::from_utf8_lossy(&output.stderr).lines() {
            let line: usize = message.split(':').nth(1).and_then(|line| line.parse().ok()).expect(message);
            lines[line / 2 - 1].clear();
        }
        lines.retain(|line| !line.is_empty());
    }
}

#[test]
fn every_row_gets_the_bytes_of_nasm() {
    let mut problems = Vec::new();
    for mode in [2, 4, 8] {
        let mut lines = lines(mode);
        let expected = ask_nasm(mode, &mut lines);
        assert!(lines.len() > 1000);
        assert_eq!(expected.len(), SLOT * lines.len());
        let mut context = Context::default();
        let file = context.sources.add(String::new(), source(mode, &lines).into_bytes().into()).unwrap();
        let format = Format::of(embcc_targets::Target::named("x86_64-elf").unwrap());
        let request = Request { file, prelude: "", read_file: &mut |name| Err(name.into()), format };
        let bytes = (super::DIALECT.flat_binary)(&mut context, request).unwrap_or_default();
        for error in context.diagnostics.all() {
            let line = context.sources.locate(error.span.start).unwrap().line as usize;
            problems.push(format!("{}: {}: {}", mode * 8, lines[line / 2 - 1], error.message));
        }
        for ((line, ours), theirs) in lines.iter().zip(bytes.chunks(SLOT)).zip(expected.chunks(SLOT)) {
            if ours != theirs {
                problems.push(format!(
                    "{}: {line}: {:02x?} instead of {:02x?}",
                    mode * 8,
                    &ours[..8],
                    &theirs[..8]
                ));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
