//! Deep and long input in 512 KiB of stack.

use embcc_c::parse::NESTING_LIMIT;

use crate::parse;

fn parse_in_small_stack(source: String) -> Vec<String> {
    let thread = std::thread::Builder::new().stack_size(512 << 10);
    thread.spawn(move || parse(&source).messages).unwrap().join().unwrap()
}

/// Each way to nest: what comes before, what opens a level, the innermost text, what closes one, and the end.
const NESTINGS: &[[&str; 5]] = &[
    ["x = ", "(", "x", ")", ";"],
    ["x = ", "-~", "x", "", ";"],
    ["x = ", "(long)", "x", "", ";"],
    ["x = ", "x + (", "x", ")", ";"],
    ["x = ", "x || x && x | x ^ x & x == x < x << x + x * (", "x", ")", ";"],
    ["", "x = ", "x", "", ";"],
    ["x = ", "x ? x : ", "x", "", ";"],
    ["x = ", "sizeof ", "x", "", ";"],
    ["", "f(", "x", ")", ";"],
    ["", "__builtin_abs(", "x", ")", ";"],
    ["", "__builtin_types_compatible_p(int, typeof(", "x", "))", ";"],
    ["", "_Generic(0, int: ", "x", ")", ";"],
    ["", "(int){", "x", "}", ";"],
    ["static int y = ", "(int){", "1", "}", ";"],
    ["", "({ int y = ", "x", "; y; })", ";"],
    ["", "({ asm(\"\" :: \"r\"(", "x", ")); 1; })", ";"],
    ["p", "", "", "->next", ";"],
    ["", "{", "", "}", ""],
    ["", "if (x) ", ";", "", ""],
    ["", "for (;;) ", ";", "", ""],
    ["", "switch (x) case 1: ", ";", "", ""],
    ["", "do ", ";", " while (x);", ""],
    ["int y = ", "{", "1", "}", ";"],
    ["int ", "(", "y", ")", ";"],
    ["int ", "*", "y", "", ";"],
    ["int y", "", "", "[1]", ";"],
    ["int y(", "int (", "int", ")", ");"],
    ["", "struct {", "int y;", "} y;", ""],
    ["", "typeof(", "int", ")", " y;"],
    ["x = ", "sizeof(enum { y = ", "1", "})", ";"],
    ["x = ", "sizeof(char[", "1", "])", ";"],
    ["x = ", "sizeof(int __attribute__((aligned(", "4", "))))", ";"],
];

fn in_function(body: &str) -> String {
    format!("struct list {{ struct list *next; }} *p; int f(int x) {{ {body} }}")
}

#[test]
fn nesting_is_accepted_up_to_the_limit_and_refused_after() {
    let refusal = format!("nests more than {NESTING_LIMIT} levels deep");
    for [before, open, middle, close, after] in NESTINGS {
        let at_depth = |depth: usize| {
            parse_in_small_stack(in_function(
                &[*before, &open.repeat(depth), middle, &close.repeat(depth), after].concat(),
            ))
        };
        let is_refused = |depth| at_depth(depth).iter().any(|message| message.ends_with(&refusal));
        let accepted =
            (1..=NESTING_LIMIT as usize + 1).collect::<Vec<_>>().partition_point(|&depth| !is_refused(depth));
        assert!((20..=NESTING_LIMIT as usize).contains(&accepted), "{open}{close} nests {accepted} deep");
        assert!(is_refused(20_000), "{open}{close}");
    }
}

#[test]
fn chains_have_no_limit() {
    let cases: String = (0..50_000).map(|value| format!("case {value}: label{value}: ")).collect();
    for body in [
        format!("return x{};", " + x - 1L".repeat(50_000)),
        format!("return x{};", " && x || x, x".repeat(50_000)),
        format!(
            "static int y = 0{}; static char *z = \"\"{};",
            " + 1".repeat(50_000),
            " + 1 - 1".repeat(50_000)
        ),
        format!("int y[x{}];", " + 1".repeat(50_000)),
        format!("if (x) ;{}", " else if (x) x++;".repeat(50_000)),
        format!("switch (x) {cases};"),
    ] {
        assert_eq!(parse_in_small_stack(in_function(&body)), [""; 0]);
    }
}
