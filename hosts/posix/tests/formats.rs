//! A program gets `printf`'s floating-point conversions exactly when it may need them.

#[expect(dead_code, reason = "no command here fails")]
mod folder;

use folder::Folder;

const MAIN: &str =
    "#include <stdio.h>\nvoid other(void);\nint main(void) { printf(\"%d%%f \", 1); other(); }";

/// Links `other` by `commands`, which leave `other.o`. Gives the program's output, and whether it has the conversions.
fn run(name: &str, other: &str, commands: &str) -> (String, bool) {
    let other = format!("#include <stdio.h>\n#include <stdarg.h>\n{other}");
    let folder = Folder::new(name, &[("main.c", MAIN), ("other.c", &other)]);
    let output = folder
        .output(&format!("embcc -c main.c; {commands}; embcc *.o $(ls | grep lib) -o program; ./program"));
    let size = folder.output(
        "nm -S --radix=d program | awk '/ (__format_float|format_value)$/ { all += $2 } END { print all }'",
    );
    (output, size.trim().parse::<u32>().unwrap() > 64)
}

#[test]
fn constant_formats_without_floats_leave_them_out() {
    let other = "void other(void) { char text[9]; snprintf(text, 9, \"%llu\", 2ull); fprintf(stdout, \"%s\", text); }";
    assert_eq!(run("without", other, "embcc -O2 -c other.c"), ("1%f 2".into(), false));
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
        ("archive", direct, "embcc -c other.c; embar rc libother.a other.o; rm other.o"),
        ("merged", direct, "gcc -c other.c; ld -r main.o other.o -o merged; rm *.o; mv merged merged.o"),
    ] {
        assert_eq!(run(name, other, commands), ("1%f 2.5".into(), true), "{name}");
    }
}
