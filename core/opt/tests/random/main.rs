//! Random functions must compute the same, by `embcc_ir::evaluate`, before and after optimization.

mod generate;
mod interpret;

use embcc_base::{ByteOrder, MemoryHost, OptLevel};
use embcc_ir::text::{Detail, print_module};
use embcc_ir::{Function, Module, Type};
use embcc_opt::{Optimizer, Options};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};

use self::generate::{Generator, Style};
use self::interpret::run;

/// The number of units of each style, unless `EMBCC_RANDOM_CASES` says otherwise.
const CASES: u64 = 1500;

fn optimize(mut module: Module, functions: &[Function], level: OptLevel) -> (Module, Vec<Function>) {
    let mut optimizer = Optimizer::new(Options { level, skipped: Vec::new(), verify: true, registers: 14 });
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

fn check(style: Style) {
    let cases = std::env::var("EMBCC_RANDOM_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let mut compared = 0;
    for seed in 0..cases {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
        let byte_order = if random.random_ratio(1, 4) { ByteOrder::Big } else { ByteOrder::Little };
        let mut module =
            Module::new(if random.random_ratio(1, 4) { Type::I32 } else { Type::I64 }, byte_order);
        let functions = Generator::unit(&mut random, &mut module, style);
        let level = [OptLevel::Speed, OptLevel::Speed, OptLevel::Size, OptLevel::Basic][seed as usize % 4];
        let (new_module, new_functions) = optimize(module.clone(), &functions, level);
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
