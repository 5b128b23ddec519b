//! A program gets `printf`'s floating-point conversions exactly when it may need them.

use crate::folder::Folder;

const MAIN: &str =
    "#include <stdio.h>\nvoid other(void);\nint main(void) { printf(\"%d%%f \", 1); other(); }";

/// Links `other` by `commands`, which leave `other.o`. Gives the program's output, and whether it has the conversions.
fn run(name: &str, other: &str, commands: &str) -> (String, bool) {
    let other = format!("#include <stdio.h>\n#include <stdarg.h>\n{other}");
    let folder = Folder::new(name, &[("main.c", MAIN), ("other.c", &other)]);
    let output = folder
        .output(&format!("embcc -c main.c; {commands}; embcc *.o $(ls | grep lib) -o program; ./program"));
    (output, folder.output("nm program").contains(" __format_float\n"))
}

#[test]
fn constant_formats_without_floats_leave_them_out() {
    let other = "void other(void) { char text[9]; snprintf(text, 9, \"%llu\", 2ull); fprintf(stdout, \"%s\", text); }";
    for (name, commands) in [
        ("without", "embcc -O2 -c other.c"),
        ("printed", "embcc -O2 -S other.c; embcc -c other.s"),
        ("gnu-as", "embcc -S other.c; as other.s -o other.o"),
        ("gnu-ld", "embcc -c other.c; ld -r main.o other.o -o merged; rm *.o; mv merged merged.o"),
    ] {
        assert_eq!(run(name, other, commands), ("1%f 2".into(), false), "{name}");
    }
}

#[test]
fn any_other_use_brings_them_in() {
    let direct = "void other(void) { printf(\"%.1f\", 2.5); }";
    let variable = "char format[] = \"%.1d\"; void other(void) { format[3] = 'f'; printf(format, 2.5); }";
    let pointer =
        "int (*print)(const char *, ...) = printf; void other(void) { print(\"%.1f\", 2.5); printf(\"\"); }";
    let wrapper =
        "void say(const char *format, ...) { va_list list; va_start(list, format); vprintf(format, list); }
                   void other(void) { say(\"%.1f\", 2.5); }";
    for (name, other, commands) in [
        ("direct", direct, "embcc -c other.c"),
        ("variable", variable, "embcc -O2 -c other.c"),
        ("pointer", pointer, "embcc -c other.c"),
        ("wrapper", wrapper, "embcc -c other.c"),
        ("foreign", direct, "gcc -c other.c"),
        ("assembly", direct, "gcc -S other.c; embcc -c other.s"),
        (
            "edited",
            &direct.replace("1f", "1d"),
            "embcc -S other.c; sed -i 's/%.1d/%.1f/' other.s; embcc -c other.s",
        ),
        ("archive", direct, "embcc -c other.c; embar rc libother.a other.o; rm other.o"),
        ("merged", direct, "gcc -c other.c; ld -r main.o other.o -o merged; rm *.o; mv merged merged.o"),
    ] {
        assert_eq!(run(name, other, commands), ("1%f 2.5".into(), true), "{name}");
    }
}

/// The library asks for `memcpy` after it has fitted `printf` to the rest of the program.
#[test]
fn an_object_that_only_the_library_brings_in_still_counts() {
    let copy = "#include <stdio.h>
        char shown[9];
        void *memcpy(void *to, const void *from, size_t count) {
            static int has_run;
            if (!has_run++) { sprintf(shown, \"%.1f\", 2.5); puts(shown); }
            while (count--) ((volatile char *)to)[count] = ((const char *)from)[count];
            return to;
        }";
    let main = "#include <stdio.h>\nint main(int count) { printf(\"%d\", count + 10); }";
    let folder = Folder::new("late", &[("main.c", main), ("copy.c", copy)]);
    let commands = "embcc -c copy.c; embar rc libcopy.a copy.o; embcc main.c libcopy.a -o program; ./program";
    assert_eq!(folder.output(commands), "2.5\n11");
}

#[test]
fn a_function_that_only_the_command_line_names_gets_everything() {
    let main = "int show(const char *, ...);\nint main(void) { show(\"%.1f\", 2.5); }";
    let folder = Folder::new("renamed", &[("main.c", main)]);
    assert_eq!(folder.output("embcc main.c -Wl,--defsym=show=printf -o program; ./program"), "2.5");
}
