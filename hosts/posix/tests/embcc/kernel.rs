//! Code for an x86-64 kernel: linked at the top of the address space, and free of vector and x87 registers.

#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use crate::folder::Folder;

const KERNEL: &str = r#"
#include <stdarg.h>
#include <string.h>

struct task { long registers[12]; double unused; } tasks[4], idle = {{1, 2}};
const char *volatile name;

long sum(int count, ...) {
    va_list list;
    va_start(list, count);
    long total = 0;
    while (count--)
        total += va_arg(list, struct task *)->registers[1];
    va_end(list);
    return total;
}

int main(void) {
    static void *const resume[] = {&&first, &&second};
    volatile int index = 1;
    struct task cleared = {0};
    tasks[index] = idle;
    tasks[2] = cleared;
    name = "kernel";
    memcpy(tasks + 3, tasks + 1, index * sizeof idle);
    goto *resume[index];
first:
    return 1;
second:
    return sum(3, &idle, tasks + index, tasks + 3) + strlen(name) + (name == (char *)&idle) - 12;
}
"#;

#[test]
fn a_kernel_links_high_and_touches_only_general_registers() {
    let folder = Folder::new("kernel", &[("kernel.c", KERNEL)]);
    for level in ["-O0", "-O2", "-Os"] {
        let build =
            format!("embcc {level} -mcmodel=kernel -mno-red-zone -mno-mmx -mno-sse -mno-80387 kernel.c");
        folder.output(&format!("{build} -o low && ./low"));
        let code = folder.output(&format!(
            "{build} --target=x86_64-elf -nostartfiles -e main -Ttext=0xffffffff80000000 -o high && objdump -d high"
        ));
        assert!(code.contains("$0xffffffff8") && code.contains("<memcpy>:"), "{code}");
        assert!(!["%xmm", "%mm", "%st"].iter().any(|register| code.contains(register)), "{code}");
        // GNU ld checks that each address fits its relocation.
        folder.output(&format!("{build} -c && ld -e main -Ttext=0xffffffff80000000 --defsym=memcpy=main --defsym=memset=main --defsym=strlen=main kernel.o"));
    }
}
