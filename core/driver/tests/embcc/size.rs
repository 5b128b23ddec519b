//! The passes that make code small. `tests/programs/size` shows that the code is right; here it must be smaller.

use embcc_driver::{Host, MemoryHost};

use super::{failure, file, host, output};

const BOARDS: [&str; 3] = ["microbit", "mps2-an386", "virt-rv32"];

/// Has something for every pass.
const PROGRAM: &str = r#"
struct point { int x, y, z; };
static int first, second, third;
static volatile int *volatile port;
#define KEPT __attribute__((noipa))
KEPT void note(int value, const char *text) { *port = value + *text; }
static __attribute__((noinline)) int twice(int x) { return 2 * x; }
#define STIR(n) KEPT int stir##n(struct point *p) { \
    note(n, "not found"); p->x = p->x * 5 + p->y; p->y ^= p->z >> 3; p->z += p->x; note(p->x, "found"); return n; }
STIR(1) STIR(2) STIR(3) STIR(4)
KEPT int count(int by) { first += by; second -= by; return third ^= first; }
KEPT int same(int x) { return x * x + 77 * x; }
KEPT int again(int x) { return x * x + 77 * x; }
KEPT int across(int x) { int kept = *port; return twice(x) + kept; }
KEPT int crowded(int *a, int *b, int *c, int *d) {
    int e = *port, f = *port, g = *port, *often = (int *)*port;
    note(0, "");
    note(*often + often[1] + often[2] + often[3] + often[4] + often[5], "");
    return *a + *b + *c + *d + e + f + g;
}
int main(void) {
    struct point p = {1, 2, 3};
    return stir1(&p) + stir2(&p) + stir3(&p) + stir4(&p) + count(1) + same(2) + again(3) + across(4) + crowded(0, 0, 0, 0);
}
"#;

fn image(host: &MemoryHost, board: &str, options: &str) -> Vec<u8> {
    output(host, &format!("--board={board} {options} main.c -o main.bin"));
    host.read_file("main.bin").unwrap()
}

#[test]
fn each_pass_saves_bytes_and_can_be_switched_off() {
    let host = host(&[("main.c", PROGRAM)]);
    for (pass, boards, options) in [
        ("outline", &BOARDS[..], "-Oz"),
        ("anchors", &BOARDS[..2], "-Os"),
        ("share-pools", &BOARDS[..2], "-Oz --no-pass=outline"),
        ("recolor", &BOARDS[1..], "-Os"),
        ("callees", &BOARDS[2..], "-Os"),
        ("fold-code", &BOARDS[..], "-Os -ffunction-sections"),
        ("share-strings", &BOARDS[..1], "-Os"),
    ] {
        for board in boards {
            let [with, without] = [options, &format!("{options} --no-pass={pass}")]
                .map(|options| image(&host, board, options).len());
            assert!(with < without, "{pass} on {board}: {with} bytes with it, {without} without");
        }
    }
    assert!(failure(&host, "--no-pass=outlines main.c").contains("outline"));
}

#[test]
fn debug_information_and_threads_change_no_code() {
    let host = host(&[("main.c", PROGRAM)]);
    for board in BOARDS {
        assert!(image(&host, board, "-Oz -j1") == image(&host, board, "-Oz -g -j4"), "{board}");
    }
}

#[test]
fn code_in_a_section_of_its_own_calls_nothing_shared() {
    let placed =
        PROGRAM.replace("((noipa))", "((noipa, section(\".ramfunc\")))").replace("int main", "KEPT int main");
    let host = host(&[("main.c", PROGRAM), ("placed.c", &placed)]);
    let shares = |options: &str| {
        output(&host, &format!("--board=virt-rv32 -S -o out.s {options}"));
        ["__outlined", "__riscv_save"].map(|name| file(&host, "out.s").contains(name))
    };
    assert_eq!(shares("-Oz main.c"), [true, true]);
    assert_eq!(shares("-Oz -mno-save-restore main.c"), [true, false]);
    assert_eq!(shares("-Oz -Os main.c"), [false, false]);
    assert_eq!(shares("-Oz placed.c"), [false, false]);
}

#[test]
fn the_most_used_variables_go_near_the_global_pointer() {
    let source = "char bulk[8000], more_bulk[8000];
        __attribute__((noipa)) int first(int at) { return bulk[at] + more_bulk[at]; }
        volatile int often;
        #define USE(n) __attribute__((noipa)) int use##n(void) { return often + n; }
        USE(1) USE(2) USE(3) int main(void) { return use1() + use2() + use3() + first(often); }";
    let host = host(&[("main.c", source)]);
    let [packed, plain] = ["", "--no-pass=pack-sections"]
        .map(|pass| image(&host, "virt-rv32", &format!("-Os -fdata-sections {pass}")).len());
    assert!(packed + 8 <= plain, "{packed} bytes against {plain}");
}
