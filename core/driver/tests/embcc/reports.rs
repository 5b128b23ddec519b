//! `embmap`, the stack report and `embdbg symbolize`.

use embcc_driver::{Host, MemoryHost};
use expect_test::expect;
use serde_json::Value;

use super::{embcc, failure, file, host, output};

/// Links without the library, so that every byte is the test's own.
const LINK: &str = "--target=thumbv7m-none-eabi -nostdlib -T memory.ld -e start";
const SCRIPT: (&str, &str) = (
    "memory.ld",
    "MEMORY { ROM : ORIGIN = 0x100, LENGTH = 4K  RAM : ORIGIN = 0x8000, LENGTH = 1K }
     SECTIONS { .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > ROM
                .data : { *(.data*) } > RAM AT> ROM  .bss : { *(.bss*) } > RAM }",
);
const TABLES: (&str, &str) = (
    "source/tables.c",
    "const char big[SIZE] = {1}; int counter = 5; char buffer[200];
     static int lookup(int index) { return big[index] + buffer[index]; }
     int (*const operations[])(int) = {lookup};
     int spare(void) { return counter; }",
);
const START: (&str, &str) = (
    "start.c",
    "extern int (*const operations[])(int);
     static int run(void) { return operations[0](1); }
     void start(void) { run(); }",
);

fn json(host: &MemoryHost, line: &str) -> Value {
    serde_json::from_str(&output(host, &format!("{line} --json"))).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn linked(options: &str) -> MemoryHost {
    let host = host(&[SCRIPT, TABLES, START]);
    output(&host, &format!("{LINK} -DSIZE=1000 {options} start.c source/tables.c -o image"));
    host
}

#[test]
fn every_byte_is_counted_once() {
    for options in ["", "-Oz -flto -u big -u buffer -u counter"] {
        let host = linked(options);
        let report = json(&host, "map image");
        for (list, memory) in
            [("sections", "flash"), ("files", "flash"), ("sections", "ram"), ("files", "ram")]
        {
            assert_eq!(
                report[memory],
                items(&report[list]).map(|it| it[memory].as_u64().unwrap()).sum::<u64>()
            );
        }
        let largest = &report["symbols"][0];
        assert!(
            largest["name"] == "big" && largest["size"] == 1000 && largest["file"] == "tables.c",
            "{largest}"
        );
        assert!(
            report["ram"] == 204
                && report["regions"][1]["used"] == 204
                && report["regions"][1]["length"] == 1024
        );
        output(&host, "pack image -o image.bin");
        assert_eq!(report["regions"][0]["used"], host.read_file("image.bin").unwrap().len());
    }
}

#[test]
fn chains_lead_to_a_root() {
    let chains = |options| {
        let text = output(&linked(options), "map image --why=big --why=counter");
        text.lines().map(|line| line.split(" (").next().unwrap().to_owned() + "\n").collect::<String>()
    };
    expect![[r#"
        big in tables.c
          is referred to by lookup in tables.c, which
          is referred to by operations in tables.c, which
          is referred to by run in start.c, which
          is called by start in start.c, which
          is the entry point
        counter in tables.c
          is referred to by spare in tables.c, which
          is kept only because the link had no --gc-sections
    "#]]
    .assert_eq(&chains(""));
    expect![[r#"
        big in tables.c
          is referred to by lookup in tables.c, which
          is referred to by operations in tables.c, which
          is referred to by run in start.c, which
          is called by start in start.c, which
          is the entry point
        counter in tables.c
          is referred to by spare in tables.c, which
          is in the same input section as lookup in tables.c, which
          is referred to by operations in tables.c, which
          is referred to by run in start.c, which
          is called by start in start.c, which
          is the entry point
    "#]]
    .assert_eq(&chains("-Wl,--gc-sections"));
    let host = linked("-Wl,--gc-sections -ffunction-sections -fdata-sections");
    assert!(failure(&host, "map image --why=counter").contains("there is no symbol 'counter'"));
    assert!(failure(&host, "map image --why=lookpu").contains("did you mean 'lookup'"));
}

#[test]
fn differences_and_limits() {
    let host = linked("");
    output(&host, &format!("{LINK} -DSIZE=1400 -Dspare=other start.c source/tables.c -o larger"));
    let report = json(&host, "map larger --diff image");
    let changes =
        items(&report["symbols"]).map(|it| format!("{} {}", it["name"], it["status"]).replace('"', ""));
    assert_eq!(Vec::from_iter(changes), ["big changed", "other added", "spare removed"]);
    assert!(report["total"]["flash"] == 400 && report["files"][0]["flash"] == 400);

    output(&host, "map image --max-ram=204 --max-flash=2K --max-region=RAM=20%");
    for (limit, message) in [
        ("--max-ram=203", "RAM takes 204 bytes, 1 over the limit of 203"),
        ("--max-region=RAM=19%", "region 'RAM' takes 204 bytes, 10 over the limit of 194"),
        ("--max-flash=1000", "flash takes"),
        ("--region=RAM:0x8000:100", "104 over the limit of 100"),
    ] {
        let (status, _, errors) = embcc(&host, &format!("map image {limit}"));
        assert!(status == 1 && errors.contains(message), "{limit}: {errors}");
    }
    assert_eq!(embcc(&host, "map image --max-region=ROMM=1").0, 2);
}

#[test]
fn an_image_does_not_depend_on_how_its_objects_were_named_or_joined() {
    let host = linked("");
    output(&host, "--target=thumbv7m-none-eabi -c -DSIZE=1000 start.c source/tables.c");
    output(&host, &format!("{LINK} start.o tables.o -o apart"));
    assert!(host.read_file("apart") == host.read_file("image"));
    output(&host, "ld -r start.o tables.o -o both.o");
    output(&host, &format!("{LINK} both.o -o joined"));
    assert_eq!(output(&host, "--stack-report joined"), output(&host, "--stack-report image"));
}

/// The report on one source.
fn stack(source: &str, options: &str) -> Value {
    let host = host(&[SCRIPT, ("main.c", source)]);
    json(&host, &format!("{LINK} main.c -o image --stack-report {options}"))
}

#[test]
fn what_has_no_bound_is_named() {
    for (source, cause, path) in [
        (
            "void b(void); void a(void) { b(); } void b(void) { a(); } void start(void) { a(); }",
            "recursion",
            "start a b a",
        ),
        ("void (*p)(void); void a(void) { p(); } void start(void) { a(); }", "indirect-call", "start a"),
        ("int n; void start(void) { volatile char a[n]; a[0] = 0; }", "alloca", "start"),
        ("void rom(void); void start(void) { rom(); }", "foreign", "start rom"),
        (
            r#"void a(void); asm(".globl a; a: .short 0x4770"); void start(void) { a(); }"#,
            "foreign",
            "start a",
        ),
        (r#"void a(void) { asm("mov sp, r0"); } void start(void) { a(); }"#, "sets-stack", "start a"),
        (r#"void start(void) { asm("1: push {r0}; bne 1b"); }"#, "grows-in-loop", "start"),
        (r#"void start(void) { asm("blx r0"); }"#, "indirect-call", "start"),
        (r#"int n; void start(void) { while (n--) asm volatile("push {r0}"); }"#, "grows-in-loop", "start"),
        (r#"void start(void) { asm("push {r0}; pop {pc}"); }"#, "indirect-call", "start"),
        (r#"void start(void) { asm("mov lr, r0; bx lr"); }"#, "indirect-call", "start"),
    ] {
        let report = stack(source, "-Wl,--defsym=rom=0x2001");
        let found = &report["roots"][0]["unbounded"][0];
        let way = Vec::from_iter(items(&found["path"]).map(|name| name.as_str().unwrap())).join(" ");
        assert!(report["bound"].is_null() && found["cause"] == cause && way == path, "{source}: {report}");
        let host = host(&[SCRIPT, ("main.c", source)]);
        let errors = failure(&host, &format!("{LINK} main.c -Wl,--defsym=rom=0x2001 --stack-limit=1M"));
        assert!(errors.contains("the stack is unbounded"), "{errors}");
    }
}

#[test]
fn assembly_is_measured() {
    let source = r#"
        asm(".syntax unified; .globl start, second, leaf; .set ROOM, 100\n"
            "start: push {r4, lr}; bl 1f; ldr r0, =unused; b .\n"
            "1: sub sp, #ROOM\n"
            "second: push {r0-r3}; b leaf\n"
            "leaf: str r0, [sp, #-4]!; bx lr\n"
            ".globl unused; unused: sub sp, #400; bx lr");"#;
    let report = stack(source, "");
    assert!(report["bound"] == 8 + 100 + 16 + 4 && report["roots"][1]["name"] == "unused", "{report}");
}

#[test]
fn tail_calls_hold_nothing() {
    let source = "int odd(int); __attribute__((noipa)) int even(int n) { return n ? odd(n - 1) : 1; }
                  __attribute__((noipa)) int odd(int n) { return n ? even(n - 1) : 0; }
                  int start(int n) { return even(n); }";
    assert_eq!(stack(source, "-O2")["bound"], 0);
    assert!(stack(source, "-O2 -fno-optimize-sibling-calls")["bound"].is_null());
}

#[test]
fn handlers_and_assumptions_add_up() {
    let source = r#"
        #define TAKES(name, bytes) __attribute__((naked)) void name(void) { asm("sub sp, #" #bytes "; bx lr"); }
        TAKES(tick, 16) TAKES(fault, 40) TAKES(task, 200) TAKES(small, 24)
        void (*hook)(void) = task;
        __attribute__((naked)) void start(void) { asm("push {r0, r1}; blx r0; b ."); }
        __attribute__((section(".vectors"))) void (*const table[])(void) = {0, start, tick, fault};"#;
    let bound = |options: &str| stack(source, options)["bound"].as_u64();
    let handlers = 36 + 16 + 36 + 40;
    assert_eq!(bound(""), None);
    assert_eq!(bound("--stack-calls=start=small,task"), Some(208 + handlers));
    assert_eq!(bound("--stack-calls=start=small --stack-nesting=1"), Some(32 + 36 + 40));
    assert_eq!(bound("--stack-assume=start=64 --stack-entry=task"), Some(200 + handlers));
    assert_eq!(bound("--stack-assume=start=64 --stack-handler=small -s"), Some(64 + handlers + 36 + 24));
    assert_eq!(
        bound("--stack-calls=start= -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 -mfloat-abi=softfp"),
        Some(8 + handlers + 2 * 72)
    );

    let host = host(&[SCRIPT, ("main.c", source)]);
    let link = format!("{LINK} main.c -o image --stack-calls=start=task");
    expect![[r#"
        embcc: error: the stack may take 336 bytes (start and 2 nested handlers), over the limit of 335
        embcc: note: 208 bytes: start 8 + task 200
        embcc: note: 76 bytes: (pushed before it starts) 36 + fault 40
        embcc: note: 52 bytes: (pushed before it starts) 36 + tick 16
    "#]]
    .assert_eq(&failure(&host, &format!("{link} --stack-limit=335")));
    output(&host, &format!("{link} -Wl,--stack-limit=336"));
    expect![[r#"
        start (entry point): unbounded
          an indirect call in start: start
          the deepest path that is known takes 8 bytes:
               8  start

        fault (handler): 76 bytes
              36  (pushed before it starts)
              40  fault

        tick (handler): 52 bytes
              36  (pushed before it starts)
              16  tick

        Not in the total, since their addresses are taken but no known call leads to them:
        Bytes  Function
          200  task

        Worst case: unbounded
    "#]]
    .assert_eq(&output(&host, "--stack-report image"));
}

#[test]
fn each_vector_counts_wherever_the_table_is() {
    for section in [r#".vectors, \"a\""#, ".text", ".text.table", ".rodata"] {
        let source = format!(
            r#"asm(".syntax unified; .section {section}; .balign 128\n"
                   "table: .word 0, start, tick, tick, stop, stop\n"
                   ".text; .globl start\n"
                   ".thumb_func; start: b .\n"
                   ".thumb_func; tick: push {{r4, lr}}; pop {{r4, pc}}\n"
                   ".thumb_func; stop: b .");"#
        );
        assert_eq!(stack(&source, "")["bound"], 2 * (36 + 8) + 36, "{section}");
    }
}

#[test]
fn a_limit_needs_sound_assumptions() {
    let source = "void big(void) { volatile char a[900]; a[0] = 1; } void (*hook)(void) = big;
                  void unused(void) { hook(); } void start(void) {}";
    let host = host(&[SCRIPT, ("main.c", source)]);
    let link = format!("{LINK} main.c --stack-limit=2K");
    for (options, message) in [
        ("", "whose addresses are taken: 'big'"),
        ("--stack-calls=unused=big", "names 'unused', which no known call reaches"),
        ("--stack-assume=big=100", "its own frame takes"),
    ] {
        assert!(failure(&host, format!("{link} {options}").trim_end()).contains(message), "{options}");
    }
    output(&host, &format!("{link} --stack-ignore=big"));
}

#[test]
fn the_definition_that_wins_is_the_one_counted() {
    let weak = "__attribute__((weak)) void hook(void) {} void start(void) { hook(); }";
    let host = host(&[
        SCRIPT,
        ("weak.c", weak),
        ("strong.c", "void hook(void) { volatile char a[400]; a[0] = 1; }"),
    ]);
    let bound =
        |sources| json(&host, &format!("{LINK} -O2 {sources} --stack-report"))["bound"].as_u64().unwrap();
    assert!(bound("weak.c") < 16 && bound("weak.c strong.c") >= 400 && bound("weak.c strong.c -flto") >= 400);
}

#[test]
fn a_shared_library_s_functions_are_foreign() {
    let host = host(&[("own.c", "void imported(void); void start(void) { imported(); }")]);
    output(&host, "-shared -fPIC -nostdlib -e start own.c -o own.so");
    assert_eq!(json(&host, "--stack-report own.so")["roots"][0]["unbounded"][0]["function"], "imported");
    assert_eq!(json(&host, "--stack-report own.so --stack-assume=imported=100")["bound"], 116);
}

#[test]
fn printing_has_a_bound_on_every_system() {
    let host =
        host(&[("main.c", "#include <stdio.h>\nint main(int count) { return printf(\"%d\", count); }")]);
    for target in ["x86_64-linux-gnu", "x86_64-emblink"] {
        output(&host, &format!("--target={target} -w main.c --stack-limit=2K"));
    }
}

#[test]
fn writing_and_reading_dates_have_a_bound() {
    let text = "#include <time.h>
        int main(void) { struct tm date = {0}; return !strptime(asctime(&date), \"%c\", &date); }";
    output(&host(&[("main.c", text)]), "-D_GNU_SOURCE main.c --stack-limit=2K");
}

#[test]
fn addresses_get_names_and_lines() {
    let host = linked("-g");
    let symbols = json(&host, "map image");
    let address =
        |name| items(&symbols["symbols"]).find(|it| it["name"] == name).unwrap()["address"].as_u64().unwrap();
    let addresses = format!("{:#x} {:x} 0", address("lookup") + 1, address("buffer") + 3);
    let text = output(&host, &format!("dbg symbolize image {addresses}"));
    let answers = Vec::from_iter(text.lines().map(|line| line.split_once(": ").unwrap().1));
    assert!(answers[0].starts_with("lookup at source/tables.c:2"), "{text}");
    assert_eq!(answers[1..], ["buffer+0x3 in .bss", "?? (not in the image)"]);

    let (status, text, errors) =
        embcc(&linked(""), &format!("dbg symbolize image {:x}", address("lookup") + 2));
    assert!(
        status == 0 && text.ends_with("lookup+0x2 in .text\n") && errors.contains("build it with -g"),
        "{text}{errors}"
    );
}

#[test]
fn images_that_cannot_answer_say_why() {
    let host = linked("-g");
    output(&host, &format!("{LINK} -DSIZE=1 -s start.c source/tables.c -o stripped"));
    output(&host, "-c start.c");
    let image = host.read_file("image").unwrap();
    let mut foreign = image.clone();
    foreign[image.windows(10).position(|name| name == b".embcc.map").unwrap() + 1] = b'x';
    let host =
        host.with_file("cut", &image[..image.len() / 2]).with_file("empty", "").with_file("foreign", foreign);
    for (command, status, message) in [
        ("map stripped", 0, "it is stripped"),
        ("map stripped --why=big", 1, "it is stripped"),
        ("--stack-report stripped", 1, "it is stripped"),
        ("dbg symbolize stripped 100", 1, "it is stripped"),
        ("map foreign", 0, "another linker"),
        ("--stack-report foreign", 1, "another linker"),
        ("map start.o", 2, "it is an object file"),
        ("map memory.ld", 2, "neither an ELF program nor an EMBX image"),
        ("map empty", 2, "the file is empty"),
        ("dbg symbolize cut 100", 2, "the file is damaged"),
        ("dbg symbolize image main", 2, "not a hexadecimal address"),
    ] {
        let (found, _, errors) = embcc(&host, command);
        assert!(found == status && errors.contains(message), "{command}: {found}: {errors}");
    }
}

#[test]
fn damage_never_panics() {
    let image = linked("-g").read_file("image").unwrap();
    // What the linker says of the program is in the last two kilobytes.
    let (mut random, mut refusals) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..150 {
        let mut damaged = image.clone();
        for _ in 0..3 {
            damaged[image.len() - 1 - random.usize(..2048)] = random.u8(..);
        }
        let host = MemoryHost::new().with_file("image", damaged);
        for command in
            ["map image --why=big --html=page", "--stack-report image", "dbg symbolize image 100 110"]
        {
            let (status, _, errors) = embcc(&host, command);
            assert!(status == 0 || errors.contains("error"), "{command}");
            refusals += usize::from(status != 0);
        }
    }
    assert!((1..400).contains(&refusals), "{refusals}");
}

#[test]
fn names_stay_text() {
    let source = r#"char odd[50] asm("</script><b>\033[2J") = {1}; void start(void) {}"#;
    let host = host(&[SCRIPT, ("<i>&.c", source)]);
    output(&host, &format!("{LINK} <i>&.c -o image"));
    assert!(!output(&host, "map image").contains('\x1b'));
    assert_eq!(json(&host, "map image")["symbols"][0]["name"], "</script><b>\x1b[2J");
    output(&host, "map image --html=page");
    assert!(["<b>", "<i>"].iter().all(|tag| !file(&host, "page").contains(tag)));
}
