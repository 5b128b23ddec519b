//! `--help`, made from the table.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use embcc_targets::{BOARDS, TARGETS};

use super::{Key, Row, Tool, groups};

/// The column where an option's text starts.
const TEXT_COLUMN: usize = 36;

fn usage(tool: Tool) -> &'static str {
    match tool {
        Tool::Compiler => {
            "Usage: embcc [OPTION...] FILE...\n       embcc run [OPTION...] FILE... [-- ARGUMENT...]\n       \
             embcc inspect tokens|pp|ast|symbols|types|ir|mir|asm|cfg|callgraph|html [OPTION...] FILE\n       \
             embcc why [DECISION] [NAME] [OPTION...] FILE[:LINE]\n       embcc as|ld|ar|read|pack|map|dbg|verify ...\n       \
             embcc nm|size|objcopy|objdump|strip|ranlib ...\n       embcc sysroot [OPTION...] FOLDER\n       \
             embcc install-links FOLDER [TARGET...]\n\n\
             Compiles C (.c, .i) and assembly (.s, .S, .asm), and links them with objects and archives.\n\
             A FILE of - is standard input, and @FILE reads more words from a file.\n"
        }
        Tool::Assembler => "Usage: embas [OPTION...] FILE\n\nAssembles x86 code in NASM's syntax.\n",
        Tool::Linker => "Usage: embld [OPTION...] FILE...\n\nLinks objects and archives into a program.\n",
        Tool::Archiver => {
            "Usage: embar [-]{r,q,t,x,d}[csS] ARCHIVE [FILE...]\n\n\
             Replaces (r), appends (q), lists (t), extracts (x) or deletes (d) members of an archive.\n"
        }
        Tool::Reader => {
            "Usage: embread [-q] FILE\n\nPrints an EMBX image and checks it as the loader would.\n"
        }
        Tool::Packer => {
            "Usage: embpack [OPTION...] PROGRAM [-o] IMAGE\n\nMakes an image for flash of an ELF program.\n"
        }
        Tool::Mapper => {
            "Usage: embmap [OPTION...] IMAGE\n\nShows what fills a program's flash and RAM, and why.\n"
        }
        Tool::Debugger => {
            "Usage: embdbg symbolize [OPTION...] IMAGE ADDRESS...\n\n\
             Gives the function, file and line of each hexadecimal address. An ADDRESS of - is standard input.\n"
        }
        Tool::Lister => {
            "Usage: embcc nm [OPTION...] [FILE...]\n\nLists the symbols of ELF files and archives.\n"
        }
        Tool::Sizer => {
            "Usage: embcc size [OPTION...] [FILE...]\n\nLists the sizes of ELF files and archives.\n"
        }
        Tool::Copier => {
            "Usage: embcc objcopy [OPTION...] FILE [OUTPUT]\n\nEdits an ELF file or an archive, or makes an image for flash.\n"
        }
        Tool::Stripper => {
            "Usage: embcc strip [OPTION...] FILE...\n\nRemoves symbols and debugging information.\n"
        }
        Tool::Dumper => {
            "Usage: embcc objdump OPTION... [FILE...]\n\nShows the headers, tables and instructions of ELF files and archives.\n"
        }
        Tool::Verifier => {
            "Usage: embcc verify [OPTION...] RECORD...\n\n\
             Repeats in memory the commands that --record recorded, and says whether the bytes match.\n"
        }
    }
}

/// Meson and libtool know a tool by the words of the second line. Without the `v`, libtool would take the linker
/// for a GNU ld so old that it has no version scripts.
pub(crate) fn version(tool: Tool) -> String {
    let (mark, version) = (if tool == Tool::Linker { "v" } else { "" }, env!("CARGO_PKG_VERSION"));
    format!(
        "{} (EmbCC) {mark}{version}\nIndependent of the Free Software Foundation, and compatible with its GNU tools.\n",
        tool.name()
    )
}

pub(crate) fn help(tool: Tool) -> String {
    let mut text = String::from(usage(tool));
    for group in groups() {
        let shown = |row: &&Row| row.tools.contains(&tool) && row.key != Key::Refused;
        let lines: String = group.rows.iter().filter(shown).map(entry).collect();
        if !lines.is_empty() {
            text += &format!("\n{}:\n{lines}", group.title);
        }
    }
    if tool == Tool::Compiler {
        let triples: Vec<_> = TARGETS.iter().map(|target| target.triple).collect();
        text += &format!("\nTargets: {}\n", triples.join(", "));
        let boards: Vec<_> = BOARDS.iter().map(|board| board.name).collect();
        text += &format!("Boards: {}\n", boards.join(", "));
    } else if tool == Tool::Linker {
        // Without this line, libtool makes no shared libraries.
        text += &format!(
            "\nembld: supported targets: {}\n",
            Vec::from_iter(embcc_binutils::format_names()).join(" ")
        );
    }
    text
}

fn entry(row: &Row) -> String {
    let spellings = format!("  {}  ", row.spellings().collect::<Vec<_>>().join(", "));
    if spellings.len() <= TEXT_COLUMN {
        format!("{spellings:TEXT_COLUMN$}{}\n", row.text)
    } else {
        format!("{}\n{:TEXT_COLUMN$}{}\n", spellings.trim_end(), "", row.text)
    }
}
