//! `embcc why`, `--remarks` and `--time-report`. The figures in a remark follow the passes' tuning, so only its
//! verdict and its reason are pinned.

use std::sync::atomic::{AtomicU64, Ordering};

use super::*;

/// A comment on a line gives remarks that it must get at `-O2`.
const DECISIONS: &str = r#"
int outside(int), table[100], scale, *where;
volatile int device;
static int tiny(int x) { return x + 1; }
static int once(int x) { return outside(x) * outside(x + 1) * outside(x + 2); }
__attribute__((noinline)) int never(int x) { return x; }
__attribute__((weak)) int weak(int x) { return x; }
__attribute__((always_inline)) static inline int forced(int x) { return outside(x); }
__attribute__((section(".ram"))) int placed(int x) { return x; }
int grows(int x) { return outside((long)__builtin_alloca(x)); }
#define TEN(x) x x x x x x x x x x
int large(int x) { if (!x) return 1; TEN(TEN(device = x;)) return x; }
int again(int x) { return x ? outside(again(x - 1)) : 0; } // not-inlined 'again' recursive
int calls(int x) {
    x = tiny(x) + tiny(x + 2); // inlined 'tiny' small
    x = once(x); // inlined 'once' only-use
    x = forced(x); // inlined 'forced' always-inline
    x += large(0); // inlined 'large' constant-arguments
    x = large(x); // not-inlined 'large' too-large
    x = never(x); // not-inlined 'never' forbidden
    x = weak(x); // not-inlined 'weak' weak
    x = placed(x); // not-inlined 'placed' section
    x = grows(x); // not-inlined 'grows' alloca
    return outside(x); // not-inlined 'outside' no-body
}
int loops(int n, int divisor) {
    int sum = 0; // promoted-to-register 'sum' no-address
    for (int i = 0; i < 3; i++) sum += table[i]; // unrolled 'loop' whole
    for (int i = 0; i < n; i++) sum += table[i] * scale; // hoisted 'scale' invariant, not-unrolled 'loop' length
    for (int i = 0; i < n; i++) where[i] = scale; // not-hoisted 'scale' may-change
    for (int i = 0; i < n; i++) sum += device; // not-hoisted 'device' volatile
    for (int i = 0; i < n; i++) if (table[i]) sum += n / divisor; // not-hoisted 'signed_divide' may-fault
    for (int i = 0; i < 3; i++) outside(i); // not-unrolled 'loop' body
    return sum;
}
#define STEP if (device) device = scale;
void long_loop(void) { while (device) { TEN(TEN(STEP)) } } // not-hoisted 'loop' large-loop
int memory(int i) {
    int shared = 1; // kept-in-memory 'shared' address-escapes
    int array[4] = {i, i}; // kept-in-memory 'array' computed-address
    volatile int watched = 0; // kept-in-memory 'watched' volatile
    return outside((long)&shared) + array[i] + watched;
}
double across(double kept) { // spilled-to-stack 'kept' across-call
    outside(0);
    return kept;
}
#define MANY(f) f(a) f(b) f(c) f(d) f(e) f(g) f(h) f(i) f(j) f(k) f(l) f(m) f(n) f(o) f(p) f(q) f(r)
#define READ(x) int x = device;
#define WRITE(x) device = x;
void crowded(void) { MANY(READ) MANY(WRITE) } // spilled-to-stack pressure
"#;

fn decisions() -> MemoryHost {
    host(&[("src/a.c", DECISIONS)])
}

#[test]
fn each_decision_is_explained_at_its_line() {
    let json: serde_json::Value =
        serde_json::from_str(&output(&decisions(), "why src/a.c -O2 --remarks=json")).unwrap();
    let mut checked = 0;
    for (line, wanted) in
        (1..).zip(DECISIONS.lines()).filter_map(|(line, text)| Some((line, text.split_once("// ")?.1)))
    {
        let here = json.as_array().unwrap().iter().filter(|remark| remark["location"]["line"] == line);
        let found = Vec::from_iter(here.flat_map(|remark| {
            let [decision, subject, reason] =
                ["decision", "subject", "reason"].map(|key| remark[key].as_str().unwrap());
            [format!("{decision} '{subject}' {reason}"), format!("{decision} {reason}")]
        }));
        for wanted in wanted.split(", ") {
            assert!(found.iter().any(|it| it == wanted), "line {line} lacks {wanted}: {found:?}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn why_picks_by_decision_name_and_line() {
    let host = decisions();
    let answer = output(&host, "why not-inlined large -O2 src/a.c");
    assert!(
        answer.starts_with("src/a.c:19: remark: not-inlined 'large': it is too large; size "),
        "{answer}"
    );
    assert!(answer.ends_with(" (in calls) [inline/too-large]\n") && answer.lines().count() == 1, "{answer}");
    for words in ["src/a.c:19", "19 src/a.c", "a.c:19 src/a.c", "not-inlined calls src/a.c:19"] {
        assert_eq!(output(&host, &format!("why -O2 {words}")), answer, "{words}");
    }
    for (words, advice) in [
        ("inlined never -O2", "try 'not-inlined'"),
        ("hoisted -Os", "only -O2 hoists"),
        ("unrolled", "without -O"),
        ("c:19 -O2", "no remark matches\n"),
    ] {
        let (status, output, errors) = embcc(&host, &format!("why {words} src/a.c"));
        assert!(status == 0 && output.is_empty() && errors.contains(advice), "{words}: {errors}");
    }
    assert_eq!(host.paths(), ["src/a.c"]);
}

#[test]
fn a_name_stays_text_in_a_remark() {
    let host = host(&[("a.c", "void f(void) __asm__(\"\\\"\\\\\\033\"); void g(void) { f(); }")]);
    let json: serde_json::Value = serde_json::from_str(&embcc(&host, "-c -O1 a.c --remarks=json").2).unwrap();
    assert_eq!(json[0]["subject"], "\"\\\x1b");
    assert!(!output(&host, "why -O1 a.c").contains('\x1b'));
}

/// Each reading is a millisecond after the last.
fn ticking() -> u64 {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    READINGS.fetch_add(1_000_000, Ordering::Relaxed)
}

#[test]
fn watching_changes_no_byte() {
    let host = decisions().with_stopwatch(ticking);
    for options in ["-O0", "-O2", "-Os -g", "-Oz --target=thumbv7m-none-eabi"] {
        let object = |watching: &str| {
            assert_eq!(embcc(&host, &format!("-c src/a.c {options} {watching}")).0, 0);
            host.read_file("a.o").unwrap()
        };
        assert!(object("") == object("--remarks --time-report"), "{options}");
    }
}

#[test]
fn a_link_reports_its_whole_program_and_its_time() {
    let files = [
        ("a.c", "int b(int); void _start(void) { for (;;) b(1); }"),
        ("b.c", "volatile int v; int b(int x) { return v = x; }"),
    ];
    let (status, _, report) =
        embcc(&host(&files).with_stopwatch(ticking), "-O2 -flto -nostdlib a.c b.c --remarks -ftime-report");
    assert!(status == 0 && report.contains("a.c:1: remark: inlined 'b'"), "{report}");
    let milliseconds = |name: &str| -> f64 {
        let line = report
            .lines()
            .find(|line| line.contains(&format!("  {name}")))
            .unwrap_or_else(|| panic!("{name}: {report}"));
        line.split_whitespace().next().unwrap().parse().unwrap()
    };
    let stages = ["front end", "optimizer", "code generator", "assembler", "linker"].map(milliseconds);
    assert!(
        stages.iter().sum::<f64>() == milliseconds("total") && milliseconds("in _start") > 0.0,
        "{report}"
    );
}
