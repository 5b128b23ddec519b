//! Random functions must compute the same, by `embcc_ir::evaluate`, before and after optimization.

mod generate;
mod idioms;
mod interpret;
#[path = "../machines/mod.rs"]
mod machines;

use embcc_base::{ByteOrder, MemoryHost, OptLevel};
use embcc_ir::text::{Detail, print_module};
use embcc_ir::{Function, Module, Type};
use embcc_opt::{Optimizer, Options, Pass};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use self::generate::{Generator, Style};
use self::interpret::run;

/// The number of units of each style, unless `EMBCC_RANDOM_CASES` says otherwise.
const CASES: u64 = 1500;

fn optimize(
    mut module: Module,
    functions: &[Function],
    seed: u64,
    skipped: Vec<Pass>,
) -> (Module, Vec<Function>) {
    let level = [OptLevel::Speed, OptLevel::Speed, OptLevel::Size, OptLevel::Speed, OptLevel::Basic]
        [seed as usize % 5];
    let machine = [machines::INDEXING, machines::STEPPING, machines::PLAIN][seed as usize % 3];
    let mut optimizer =
        Optimizer::new(Options { level, skipped, verify: true, machine, watcher: Default::default() });
    for function in functions {
        _ = optimizer
            .add_function(&mut module, &mut function.clone())
            .unwrap_or_else(|fault| panic!("{fault}"));
    }
    let functions = optimizer
        .finish(&mut module, &MemoryHost::default(), 1, None)
        .unwrap_or_else(|fault| panic!("{fault}"));
    (module, functions)
}

fn unit(seed: u64, style: Style) -> (TestRng, Module, Vec<Function>) {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let byte_order = if random.random_ratio(1, 4) { ByteOrder::Big } else { ByteOrder::Little };
    let pointer = [Type::I16, Type::I32, Type::I32, Type::I64, Type::I64][random.random_range(0..5)];
    let mut module = Module::new(pointer, byte_order);
    let functions = Generator::unit(&mut random, &mut module, style);
    (random, module, functions)
}

fn check(style: Style) {
    let cases = std::env::var("EMBCC_RANDOM_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let mut compared = 0;
    for seed in 0..cases {
        let (mut random, module, functions) = unit(seed, style);
        let (new_module, new_functions) = optimize(module.clone(), &functions, seed, Vec::new());
        for _ in 0..8 {
            let arguments = [(); 3].map(|()| generate::interesting(&mut random) as u64);
            let Some(expected) = run(&module, &functions, arguments) else { continue };
            compared += 1;
            assert!(
                run(&new_module, &new_functions, arguments) == Some(expected),
                "seed {seed}, arguments {arguments:?}:\n{}\nbecame\n{}",
                print_module(&module, &functions, Detail::Code),
                print_module(&new_module, &new_functions, Detail::Code),
            );
        }
    }
    assert!(compared > cases * 4, "most runs had no defined result");
}

#[test]
fn expressions_keep_their_values() {
    check(Style::Expressions);
}

#[test]
fn programs_keep_their_effects() {
    check(Style::Programs);
}

/// So that the tests above say something about each pass.
#[test]
fn programs_reach_every_pass() {
    for name in Pass::names() {
        let makes_a_difference = |seed| {
            let (_, module, functions) = unit(seed, Style::Programs);
            let [with, without] = [Vec::new(), Vec::from_iter(Pass::named(name))].map(|skipped| {
                let (module, functions) = optimize(module.clone(), &functions, seed, skipped);
                print_module(&module, &functions, Detail::Code)
            });
            with != without
        };
        assert!((0..CASES).any(makes_a_difference), "no program is changed by `{name}`");
    }
}
