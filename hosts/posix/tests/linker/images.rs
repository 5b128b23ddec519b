//! Images for flash, against objcopy's.

use crate::{Folder, assembled, with_inputs};

fn firmware(name: &str) -> Folder {
    let folder = with_inputs(name, &[]);
    folder.output("as --noexecstack firmware.s -o firmware.o; embld -T firmware.ld firmware.o -o elf");
    folder
}

#[test]
fn every_format_holds_what_objcopy_stores() {
    let folder = firmware("images");
    // The second program crosses 64 KiB, and the third needs only short addresses.
    folder.output(
        "sed s/0x08000000/0x0800ffe8/ firmware.ld > high.ld; embld -T high.ld firmware.o -o high
         sed s/0x08000000/0/ firmware.ld > low.ld; ld --no-warn-rwx-segments -T low.ld firmware.o -o low",
    );
    for program in ["elf", "high", "low"] {
        for options in ["", "--gap-fill 0xff", "-R .fast -R .vectors", "-j .t*"] {
            folder.output(&format!(
                "set -f; objcopy -O binary {options} {program} gnu.bin; embpack -O binary {options} {program} ours
                 cmp gnu.bin ours
                 for format in ihex srec; do
                     objcopy -O $format {options} {program} gnu; embpack --format $format {options} {program} -o ours
                     for maker in gnu ours; do objcopy -I $format -O verilog $maker $maker.text; done
                     for maker in gnu ours; do objcopy -I $format -O binary $maker $maker.bin; done
                     cmp gnu.bin ours.bin; test $(head -1 gnu.text) = $(head -1 ours.text)
                     test \"$(objdump -f ours | grep start)\" = \"$(objdump -f gnu | grep start)\"
                 done"
            ));
        }
    }
    folder.output(
        "embld -T firmware.ld firmware.o -o direct.HEX; embcc pack elf packed.hex; cmp direct.HEX packed.hex",
    );
}

#[test]
fn records_are_read_back_as_gnu_reads_them() {
    // GNU's first image has segment records, and its second has linear ones.
    firmware("records").output(
        r#"sed s/0x08000000/0xffe8/ firmware.ld > low.ld; embld -T low.ld firmware.o -o low
           for program in low elf; do for format in ihex srec; do
               objcopy -O $format $program plain; objcopy -I $format -O binary plain gnu.bin
               { printf '\357\273\277\n'; sed 's/\r/ /; s/[A-F]/\L&/g' plain; printf '\032'; } > saved
               for image in plain saved; do embcc objcopy -I $format -O binary $image ours.bin; cmp gnu.bin ours.bin; done
               size --target=$format plain > gnu; embcc size --target=$format plain | cmp - gnu
               objdump -s plain > gnu; embcc objdump -s plain | cmp - gnu
               moving="-O $format --change-addresses 16 plain"; embcc objcopy $moving moved; objcopy $moving gnu
               test "$(objdump -s moved | sed -n 5p)" = "$(objdump -s gnu | sed -n 5p)"
           done; done"#,
    );
}

#[test]
fn damaged_records_are_refused() {
    let folder = firmware("damaged_records");
    for (damage, message) in [
        ("sed '3s/00/01/'", "record 3 has a wrong checksum"),
        ("sed '3s/00/0G/'", "record 3 has a character that is not hexadecimal"),
        ("sed '3s/00//'", "record 3 is not as long as it says"),
        ("sed '3s/^/#/'", "record 3 does not start as the first does"),
        ("head -n 4", "lacks the record that ends it"),
        ("cat good.hex -", "follows the one that ends the file"),
        ("sed 3p", "overlap where they are stored"),
        ("iconv -t UTF-16", "is encoded as UTF-16"),
    ] {
        folder.output(&format!("embpack elf good.hex; {damage} < good.hex > bad.hex"));
        folder.fails_with("embcc objcopy -O binary bad.hex out", message);
    }
    folder.fails_with("embcc objcopy -O elf64-x86-64 good.hex out", "can only become another image");
}

#[test]
fn an_image_is_padded_and_checked() {
    let folder = firmware("image_checks");
    // gzip ends with the CRC-32 of its input, and then the length.
    folder.output(
        "crc() { gzip | tail -c 8 | head -c 4; }
         objcopy -O binary --gap-fill 0xff --pad-to 0x8000200 elf gnu; crc < gnu > sum; cat sum >> gnu
         embpack elf a.bin --fill 0xff --pad-to 0x8000200 --append-crc32; cmp gnu a.bin
         embld -T firmware.ld firmware.o --defsym sum=0x8000020 --crc32 sum -o b.bin
         (head -c 32 b.bin; tail -c +37 b.bin) | crc > sum; tail -c +33 b.bin | head -c 4 | cmp - sum",
    );
    for (arguments, message) in [
        ("elf x.bin --pad-to 0x8000010", "past the address 0x8000010"),
        ("elf x.bin --crc32 zeros", "'zeros' is in a section that is not stored"),
        ("elf x.bin --fill 256", "'256' is not a byte"),
        ("firmware.o x.bin", "not a linked, static program"),
        ("elf x", "implies no format"),
        ("elf elf -O binary", "would overwrite the input"),
    ] {
        let (status, _, errors) = folder.shell(&format!("embpack {arguments}"));
        assert!(status == 2 && errors.contains(message), "{arguments}: {errors}");
    }
    folder.output("sed 's/>FAST AT>FLASH/>FAST AT>FAST/' firmware.ld > far.ld");
    folder.fails_with("embld -T far.ld firmware.o -o x.bin", ".fast is stored at 0x20100000");
}

#[test]
fn uf2_blocks_hold_whole_pages() {
    let folder = firmware("uf2");
    folder.output("embpack elf a.uf2 --uf2-family rp2040 --pad-to 0x8000180; objcopy -O binary --pad-to 0x8000200 elf gnu");
    let [file, plain] = ["a.uf2", "gnu"].map(|name| std::fs::read(folder.0.join(name)).unwrap());
    assert_eq!(file.len(), 1024);
    for ((block, page), number) in file.chunks(512).zip(plain.chunks(256)).zip(0..) {
        let header =
            [0x0a32_4655_u32, 0x9e5d_5157, 0x2000, 0x800_0000 + 256 * number, 256, number, 2, 0xe48b_ff56];
        assert_eq!(
            block,
            [header.map(u32::to_le_bytes).as_flattened(), page, &[0; 220], b"\x30\x6f\xb1\x0a"].concat()
        );
    }
}

#[test]
fn the_default_layout_can_be_stored_elsewhere_and_limited() {
    let folder = assembled("stored", &[("a", ".globl _start; _start: .quad __data_load; .data; .long 1")]);
    let stored =
        "embld a.o -Ttext 9000 -Tdata 20000 --lma-offset 0x8000 --rom-limit 12 -o a.srec; sed -n 2,3p a.srec";
    assert_eq!(folder.output(stored), "S10B10000810000000000000CC\r\nS107100801000000DF\r\n");
    folder.fails_with("embld a.o --rom-limit 11", "stores 12 bytes, which is 1 past --rom-limit");
}

#[test]
fn a_boards_variables_are_in_ram_and_keep_their_values() {
    let own = r#"__attribute__((section(".own"))) int count = 4;
        __attribute__((section(".ramfunc"))) int main(void) { return count++; }"#;
    let lost = r#"__attribute__((section(".ccmram"))) int count = 4; int main(void) { return count; }"#;
    let folder = Folder::new("board-variables", &[("own.c", own), ("lost.c", lost)]);
    assert!(folder.output("embcc --board=microbit own.c && nm a.out | grep count").starts_with("2000"));
    folder.fails_with("embcc --board=stm32f405 lost.c", "lost.c: section .ccmram is never loaded");
}

#[test]
fn a_program_can_start_anywhere_in_its_boards_memories() {
    let source = r#"__attribute__((section(".version"))) const short version = 3;
        int count = 4; int main(void) { return count++; }"#;
    let folder = Folder::new("board-addresses", &[("main.c", source)]);
    let places = |options: &str| {
        let starts = "objdump -h a.out | awk '/\\.(data|version) / || $1 == 0 { printf \"%s \", $4 }'";
        folder.output(&format!("embcc -Os main.c {options} -Wl,-u,version && embcc {starts}"))
    };
    assert_eq!(
        places("--board=stm32f405 -Ttext=8004000 -Tdata=20000100 -Wl,--section-start=.version=0x8000200"),
        "08004000 20000100 08000200 "
    );
    assert_eq!(
        places("--board=uno -Wl,--section-start=.text=0x7e00,--section-start=.version=0x7ffe"),
        "00007e00 00800100 00007ffe "
    );
    folder.fails_with("embcc --board=uno main.c -Ttext=8000", "0x8000 is not in FLASH");
    folder.fails_with("embcc --board=virt-rv32 main.c -Tdata=80100000", "has one memory");
    let room =
        |machine| folder.output(&format!("embcc {machine} main.c -Wl,--print-memory-usage | grep FLASH"));
    assert!(room("--board=uno").contains(" 32256 B") && room("-mmcu=atmega328p").contains(" 32 KB"));
}
