//! The IR that C becomes at `-O0`. `UPDATE_EXPECT=1` rewrites each `NAME.ir` from its `NAME.c`.
//!
//! That the IR computes the right values is for the programs in `tests/programs` to show.

use embcc_base::{Context, MemoryHost};
use embcc_c::{Dialect, compile};
use embcc_ir::text::{Detail, print_module};
use embcc_ir::{Function, Module, SourceSymbol, SourceTypeData, verify};
use embcc_pp::{Options, Preprocessor};
use embcc_targets::Target;
use embcc_x86_64::CallingConvention::SystemV;
use expect_test::expect_file;

fn lower(source: &str) -> Result<(Module, Vec<Function>), String> {
    lower_in(Dialect::default(), source)
}

/// The verified module and functions, or the first message.
fn lower_in(dialect: Dialect, source: &str) -> Result<(Module, Vec<Function>), String> {
    let (host, mut context, mut functions) = (MemoryHost::new(), Context::default(), Vec::new());
    let options = Options::new(Target::named("x86_64-linux-gnu").unwrap());
    let preprocessor =
        Preprocessor::new(&host, &mut context, options, "test.c", source.as_bytes().to_vec().into());
    let compiled =
        compile(preprocessor, dialect, &SystemV, &Default::default(), &mut |module, function, _| {
            verify(module, function).unwrap_or_else(|fault| panic!("{fault}"));
            functions.push(function.clone());
        });
    compiled
        .module
        .map(|module| (module, functions))
        .map_err(|_| context.diagnostics.all()[0].message.clone())
}

fn text(source: &str) -> String {
    let (module, functions) = lower(source).unwrap();
    print_module(&module, &functions, Detail::Code)
}

#[test]
fn conditions_branch_directly_and_dead_code_builds_nothing() {
    expect_file!["control.ir"].assert_eq(&text(include_str!("control.c")));
}

#[test]
fn accesses_keep_their_width_and_alignment() {
    expect_file!["memory.ir"].assert_eq(&text(include_str!("memory.c")));
}

#[test]
fn symbols_exist_only_when_referred_to() {
    expect_file!["symbols.ir"].assert_eq(&text(include_str!("symbols.c")));
}

#[test]
fn mistakes_in_symbols_and_asm_are_named() {
    for (source, message) in [
        (r#"int x asm("f") = 1; void f(void) {}"#, "symbol 'f' is already defined"),
        (
            r#"int a() __attribute__((alias("b"))), b() __attribute__((alias("a")));"#,
            "the alias target 'b' is not defined in this unit",
        ),
        (r#"void f(int x) { asm("" : : "w"(x)); }"#, "the constraint 'w' is not supported on this target"),
        (r#"register long r asm("rax");"#, "the register 'rax' cannot be reserved on this target"),
        (
            r#"register double r asm("rbx");"#,
            "the register 'rbx' holds only an integer or pointer that is no wider than itself",
        ),
    ] {
        assert_eq!(lower(source).err().as_deref(), Some(message));
    }
    lower("__attribute__((naked)) void f(int unused) { (void)unused; }").unwrap();
    lower(r#"extern __thread int x asm("y"); int y; int f(void) { return x + y; }"#).unwrap();
}

#[test]
fn long_chains_and_deep_nests_fit_a_small_stack() {
    let chains =
        [" + x", " && x", " || x && x", ", x++", " == 0"].map(|link| format!("x{}", link.repeat(5000)));
    let nests =
        [("f(", ")", 250), ("x += ", "", 250), ("x ? x : ", "", 250), ("({ int y = ", "; y; })", 125)];
    let nests = nests.map(|(open, close, depth)| format!("{}x{}", open.repeat(depth), close.repeat(depth)));
    let run = move || {
        for expression in chains.iter().chain(&nests) {
            lower(&format!("int f(int x) {{ if ({expression}) return {expression}; }}")).unwrap();
        }
        lower(&format!("void f(int x) {{ {} x++; }}", "if (x) x--; else ".repeat(5000))).unwrap();
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn declarations_from_one_token_keep_their_own_typedef_names() {
    let source = "typedef int apple, pear;
        #define DECLARE(name) apple name##_1; pear name##_2; int name##_3; struct { apple name; } a; struct { pear name; } p;
        DECLARE(x)";
    let (Module { source, names, .. }, _) =
        lower_in(Dialect { debug: true, ..Dialect::default() }, source).unwrap();
    let spelt = |symbol: &SourceSymbol| {
        let mut ty = &source.types[symbol.ty.unwrap()];
        if let SourceTypeData::Record { members, .. } = ty {
            ty = &source.types[members[0].ty.unwrap()];
        }
        let (SourceTypeData::Alias(name, _) | SourceTypeData::Base(name, ..)) = ty else { panic!() };
        names.text(*name)
    };
    assert_eq!(Vec::from_iter(source.symbols.iter().map(spelt)), ["apple", "pear", "int", "apple", "pear"]);
}
