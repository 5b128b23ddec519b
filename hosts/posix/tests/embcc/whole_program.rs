//! `-flto`: what it gains, and what it must leave alone.

use crate::folder::Folder;

const MAIN: &str = r#"#include <stdio.h>
int scale(int);
extern int factor;
static int own(void) { return 100; }
int main(int count, char **words) { printf("%d\n", scale(count) + factor + own()); }
"#;
const SCALE: &str = "int factor = 7;
__attribute__((noinline)) static int own(int x) { return x * factor; }
int scale(int x) { return own(x); }
int unused(void) { return own(3); }
";

fn sources(name: &str) -> Folder {
    Folder::new(name, &[("main.c", MAIN), ("scale.c", SCALE)])
}

/// Which of `names` the program defines.
fn defined(folder: &Folder, names: &str) -> String {
    folder.output(&format!("nm program | cut -d' ' -f3 | grep -xE '{names}' | sort | xargs"))
}

#[test]
fn one_command_objects_and_archives_give_one_program() {
    let folder = sources("routes");
    let output = folder.output(
        "embcc -O2 -flto main.c scale.c -o program -j1
         embcc -O2 -flto -c main.c scale.c
         embcc -flto main.o scale.o -o second -j3
         ar rcs libscale.a scale.o
         embcc -flto main.o -L. -lscale -o third
         cmp program second && cmp program third && ./program",
    );
    assert_eq!(output, "114\n");
    assert_eq!(defined(&folder, "scale|unused|factor"), "\n");
}

#[test]
fn the_objects_suit_any_linker() {
    let folder = sources("fat");
    let output = folder.output(
        "embcc -O2 -flto -c main.c scale.c
         embcc main.o scale.o -o program && ./program
         gcc -no-pie main.o scale.o -o other && ./other
         ! grep -q embcc.ir program other",
    );
    assert_eq!(output, "114\n114\n");
    assert_eq!(defined(&folder, "scale|unused|factor"), "factor scale unused\n");
}

#[test]
fn a_changed_object_is_linked_as_it_now_is() {
    let folder = sources("changed");
    let output = folder.output(
        "embcc -O2 -flto -c main.c scale.c
         echo 'int extra(int x) { return 50 * x; }' >extra.c && embcc -c extra.c
         ld -r scale.o extra.o -o joined.o
         objcopy --redefine-sym scale=extra main.o renamed.o
         embcc -flto renamed.o joined.o -o program && ./program
         objcopy --dump-section .embcc.ir=ir scale.o
         printf 'xyz' | dd of=ir bs=1 seek=90 conv=notrunc status=none
         objcopy --update-section .embcc.ir=ir scale.o
         embcc -flto main.o scale.o -o program && ./program",
    );
    assert_eq!(output, "157\n114\n");
    assert_eq!(defined(&folder, "unused"), "unused\n");
}

#[test]
fn patched_data_and_final_frames_are_respected() {
    let key = r#"__attribute__((section(".key"))) const char key[] = "A";
        int fill(int at) { volatile char room[400]; return room[at] = 0; }"#;
    let files = [
        ("key.c", key),
        (
            "main.c",
            "extern const char key[]; int fill(int); int main(int n) { return fill(n) + *key - 'B'; }",
        ),
    ];
    let output = Folder::new("patched", &files).output(
        "embcc -Os -w -flto -fstack-usage main.c key.c -o program
         grep -e main -e fill program.su | awk '{ print $1, ($2 > 400) }'
         embcc -Os -w -flto -c main.c key.c
         printf 'B\\0' >key && objcopy --update-section .key=key key.o
         embcc -flto main.o key.o -o program && ./program",
    );
    assert!(output.contains("main.c:1:") && output.matches(" 1\n").count() == 1, "{output}");
}

#[test]
fn the_linkers_choice_among_definitions_stands() {
    let first = r#"#include <stdio.h>
        __attribute__((weak)) int choice(void) { return 1; }
        int original(void) __attribute__((alias("choice")));
        __attribute__((weak)) int limit = 2;
        __attribute__((weak)) int absent(void);
        int common, wrapped(int), __real_wrapped(int), set(void);
        int __wrap_wrapped(int x) { return __real_wrapped(x) + 1000; }
        int main(void) { set(); printf("%d %d %d %d %d %d", choice(), original(), limit, !absent, common, wrapped(1)); }"#;
    let second = "int choice(void) { return 10; } int limit = 20, common, absent(void);
        static inline int dead(void) { return absent(); }
        int set(void) { common = 30; return 0 ? dead() : 0; }";
    let files = [("first.c", first), ("second.c", second), ("third.c", "int wrapped(int x) { return x; }")];
    let output = Folder::new("choices", &files).output("embcc run -O2 -flto -fcommon *.c -Wl,--wrap=wrapped");
    assert_eq!(output, "10 1 20 1 30 1001");
}

#[test]
fn what_assembly_and_generated_code_call_survives() {
    let main = r#"int by_file(void), by_statement(void);
        struct big { char bytes[999]; } from = {{5}}, to;
        int seven(void) { return 7; }
        int copies, value = 30;
        void *memcpy(void *to, const void *from, unsigned long size) {
            for (copies++; size--;) ((volatile char *)to)[size] = ((const char *)from)[size];
            return to;
        }
        __attribute__((noipa)) void copy(struct big *to, struct big *from) { *to = *from; }
        int main(void) { copy(&to, &from); return by_file() + by_statement() + to.bytes[0] + !copies - 42; }"#;
    let statement =
        r#"int by_statement(void) { int x; __asm__("movl value(%%rip), %0" : "=r"(x)); return x; }"#;
    let files =
        [("main.c", main), ("statement.c", statement), ("file.s", ".globl by_file\nby_file: jmp seven\n")];
    Folder::new("assembly", &files).output("embcc run -Os -flto main.c statement.c file.s");
}

#[test]
fn firmware_keeps_its_handlers_and_places() {
    let start = ".syntax unified\n.section .isr_vector,\"a\"\n.word 0x20001000, Reset_Handler, Tick_Handler\n\
        .text\n.globl Reset_Handler\n.thumb_func\nReset_Handler: bl main\n.thumb_func\nDefault: b .\n\
        .weak Tick_Handler\n.thumb_set Tick_Handler, Default\n";
    let main = r#"volatile int ticks;
        const char version[] = "1.0", by_script[] = "x", dropped[] = "y";
        __attribute__((section(".noinit"))) int survivor;
        void by_file(void), by_name(void), by_attribute(void), plain(void);
        void Tick_Handler(void) { ticks++; }
        int main(void) { by_file(), by_name(), by_attribute(), plain(); return survivor; }"#;
    let others = r#"extern volatile int ticks;
        void by_name(void) { ticks = 2; }
        __attribute__((section(".ramfunc"))) void by_attribute(void) { ticks = 3; }
        void plain(void) { ticks = 4; }"#;
    let script = "ENTRY(Reset_Handler) SECTIONS {
        .fast 0x20000000 : { *fast.o(.text*) *(.text.by_name) *(.ramfunc) }
        .noinit (NOLOAD) : { *(.noinit) } .bss : { *(.bss*) }
        .text 0x1f800000 : { KEEP(*(.isr_vector)) KEEP(*(.rodata.version)) *(.text*) *(.rodata*) LONG(by_script) } }";
    let fast = "extern volatile int ticks; void by_file(void) { ticks = 1; }";
    let files =
        [("start.s", start), ("main.c", main), ("others.c", others), ("fast.c", fast), ("board.ld", script)];
    let output = Folder::new("firmware", &files).output(
        "options='-mcpu=cortex-m4 -Os -flto -ffunction-sections -fdata-sections'
         embcc $options -c start.s main.c others.c fast.c
         embcc $options start.o main.o others.o fast.o -T board.ld -Wl,--gc-sections -o program
         llvm-objdump-19 -t program | awk '$NF ~ /^(by_|plain|dropped|version|survivor|Tick)/ { print $NF, $(NF-2) }' | sort
         llvm-objdump-19 -d --disassemble-symbols=Tick_Handler program | grep -c adds",
    );
    let expected = "Tick_Handler .text\nby_attribute .fast\nby_file .fast\nby_name .fast\nby_script .text\n\
        survivor .noinit\nversion .text\n1\n";
    assert_eq!(output, expected);
}

#[test]
fn lines_survive_and_change_no_code() {
    let output = sources("lines").output(
        "embcc -O2 -flto -g main.c scale.c -o program
         embcc -O2 -flto main.c scale.c -o plain
         llvm-dwarfdump-19 --verify --quiet program
         for name in program plain; do objcopy -O binary $name $name.bin; done
         cmp program.bin plain.bin
         gdb -nx -batch -ex 'break scale.c:2' -ex run -ex backtrace program 2>&1 | grep '^#' | grep -o '[a-z]*.c:[0-9]*'",
    );
    assert_eq!(output, "scale.c:2\nscale.c:3\nmain.c:5\n");
}
