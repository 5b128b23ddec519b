//! What firmware asks of the compiler beyond correct code: reports, levels, and the rules of TrustZone.

use crate::folder::Folder;

const TARGETS: [&str; 4] =
    ["--board=microbit", "--board=stm32f405", "--board=virt-rv32", "--target=x86_64-elf"];

/// The largest distance from the stack pointer to the caller's frame, as the call-frame table has it.
fn deepest_frame(folder: &Folder, object: &str) -> u32 {
    let table = folder.output(&format!("llvm-dwarfdump-19 --debug-frame {object}"));
    let offsets =
        table.split("CFA=").skip(1).filter_map(|rule| rule.split(['+', ':', '\n']).nth(1)?.parse().ok());
    offsets.max().unwrap()
}

#[test]
fn stack_usage_agrees_with_the_call_frames() {
    let fixed = "void use(char *);\nvoid fixed(void) { char bytes[100]; use(bytes); }\n";
    let varying = "void use(char *);\nint varying(int count) { char bytes[count]; use(bytes); return 0; }\n";
    let folder =
        Folder::new("stack", &[("fixed.c", fixed), ("varying.c", varying), ("main.c", "int main(void) {}")]);
    for target in TARGETS {
        let report = folder.output(&format!(
            "mkdir -p out; embcc {target} -Os -g -fstack-usage -c fixed.c -o out/first.o; cat out/first.su"
        ));
        assert_eq!(report, format!("fixed.c:2:6:fixed\t{}\tstatic\n", deepest_frame(&folder, "out/first.o")));
        let report = folder.output(&format!("embcc {target} -fstack-usage -c varying.c; cat varying.su"));
        assert!(report.starts_with("varying.c:2:5:varying\t") && report.ends_with("\tdynamic\n"), "{report}");
    }
    let report = folder.output("embcc --board=microbit -Os -fstack-usage main.c -o image.elf; cat image.su");
    assert_eq!(report, "main.c:1:5:main\t0\tstatic\n");
}

#[test]
fn a_function_has_the_same_code_at_its_own_level_as_in_a_unit_of_that_level() {
    let source =
        "AT int delay(int count) { int i; for (i = 0; i < count * 7; i++) continue; return count / 3; }";
    let folder = Folder::new("levels", &[("delay.c", source)]);
    for target in TARGETS {
        for (own, others) in [("O0", "O2"), ("O0", "Os"), ("Os", "O0"), ("O3", "O0"), ("Og", "Os")] {
            folder.output(&format!(
                "embcc {target} -{own} -DAT= -S delay.c -o whole.s
                 embcc {target} -{others} '-DAT=__attribute__((optimize(\"{own}\")))' -S delay.c -o single.s
                 diff whole.s single.s >&2"
            ));
        }
    }
}

#[test]
fn an_unoptimized_function_is_called_and_calls() {
    let source = "static int small(void) { return 1; }
        #pragma GCC optimize (\"O0\")
        static void delay(int count) { while (count--) small(); }
        #pragma GCC reset_options
        int blink(void) { delay(1000); return small(); }";
    let folder = Folder::new("calls", &[("blink.c", source)]);
    let calls = folder.output("embcc --board=microbit -O2 -S blink.c -o - | grep -w bl");
    assert_eq!(calls.split_whitespace().collect::<Vec<_>>(), ["bl", "small", "bl", "delay"]);
}

#[test]
fn what_cannot_cross_between_security_states_is_refused() {
    let prelude = "#define ENTRY __attribute__((cmse_nonsecure_entry))
        #define CALL __attribute__((cmse_nonsecure_call))
        struct Large { int words[2]; };";
    for (source, message) in [
        ("ENTRY void f(int a, long long b, int c) {}", "cannot take arguments on the stack"),
        ("ENTRY void f(int a, ...) {}", "cannot be variadic"),
        ("ENTRY struct Large f(void) { return (struct Large){0}; }", "cannot return its result in memory"),
        ("void f(void CALL (*g)()) { g(1, 2, 3, 4, 5); }", "cannot take arguments on the stack"),
        ("void f(struct Large CALL (*g)(void)) { g(); }", "cannot return its result in memory"),
        ("void CALL (*g)(int, ...);", "a variadic function cannot"),
        ("CALL void f(void) {}", "only a pointer can lead to such code"),
        ("ENTRY static void f(void) {} void *p = f;", "ignored for a static function"),
        ("int CALL number;", "applies only to functions"),
        ("void CALL (*g)(void); void (*h)(void); void f(void) { h = g; }", "incompatible"),
        ("float f(float) __attribute__((pcs(\"atpcs\")));", "is not 'aapcs' or 'aapcs-vfp'"),
    ] {
        let folder = Folder::new("rules", &[("prelude.h", prelude), ("secure.c", source)]);
        folder.fails_with("embcc --board=mps2-an505 -mcmse -Werror -include prelude.h -c secure.c", message);
    }
    let folder = Folder::new("rules", &[("plain.c", "__attribute__((cmse_nonsecure_entry)) void f(void);")]);
    folder.fails_with("embcc --board=mps2-an505 -Werror -c plain.c", "is ignored without '-mcmse'");
}

#[test]
fn gnu_ld_makes_gateways_for_our_entry_functions() {
    let source = "__attribute__((cmse_nonsecure_entry)) int get(void) { return 1; }";
    let symbols = Folder::new("gateways", &[("secure.c", source)]).output(
        "embcc -mcpu=cortex-m23 -mcmse -c secure.c
         arm-none-eabi-ld -e get --section-start=.gnu.sgstubs=0x4000 --cmse-implib --out-implib=import.o secure.o
         arm-none-eabi-nm import.o",
    );
    assert_eq!(symbols, "00004000 A get\n");
}
