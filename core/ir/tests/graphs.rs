//! The graph analyses against their definitions, on random graphs.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use embcc_ir::{Block, Cfg, Dominators, Function, Inst, JumpTable, Loops, Origin, SymbolId, Type};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn function_of(edges: &[Vec<usize>]) -> Function {
    let mut function = Function::new(SymbolId::new(0), Arc::default(), Type::I64);
    for _ in 1..edges.len() {
        let block = function.new_block();
        function.order.push(block);
    }
    let value = function.leaf(Inst::Undefined, Type::I64);
    for (index, targets) in edges.iter().enumerate() {
        let targets = targets.iter().map(|target| Block::new(1 + target % (edges.len() - 1))).collect();
        let table = function.jump_tables.push(JumpTable { targets, cases: Vec::new() });
        let jump = function.new_inst(Inst::IndirectJump(value, table), Type::Void, Origin::default());
        function.insert(jump, Block::new(index), None);
    }
    function
}

fn reaches(function: &Function, from: Block, to: Block, avoiding: Option<Block>) -> bool {
    let (mut seen, mut pending) = (Vec::new(), vec![from]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoiding && !seen.contains(&block) {
            seen.push(block);
            pending.extend(function.successors(block));
        }
    }
    seen.contains(&to)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn analyses_match_their_definitions(edges in prop::collection::vec(prop::collection::vec(0..99usize, 0..4), 2..12)) {
        let function = function_of(&edges);
        let (mut cfg, mut dominators, mut loops) = (Cfg::default(), Dominators::default(), Loops::default());
        cfg.compute(&function);
        dominators.compute(&function, &cfg);
        loops.compute(&function, &cfg, &dominators);
        let (entry, reached) = (function.entry(), cfg.reverse_postorder());
        for &block in &function.order {
            prop_assert_eq!(cfg.is_reachable(block), reaches(&function, entry, block, None));
        }
        for &header in reached {
            let predecessors: Vec<_> =
                reached.iter().copied().filter(|from| function.successors(*from).contains(&header)).collect();
            prop_assert_eq!(cfg.predecessors(header), &predecessors[..]);
            let latches: Vec<_> = predecessors.iter().filter(|from| dominators.dominates(header, **from)).collect();
            let id = loops.all().find(|id| loops.header(*id) == header);
            prop_assert_eq!(id.is_some(), !latches.is_empty());
            prop_assert_eq!(loops.depth(header) as usize, loops.all().filter(|id| loops.contains(*id, header)).count());
            for &block in reached {
                let dominates = !reaches(&function, entry, block, Some(header));
                prop_assert_eq!(dominators.dominates(header, block), dominates);
                prop_assert_eq!(dominators.subtree(header).contains(&block), dominates);
                if let Some(id) = id {
                    let inside =
                        block == header || latches.iter().any(|latch| reaches(&function, block, **latch, Some(header)));
                    prop_assert_eq!(loops.contains(id, block), inside);
                    prop_assert_eq!(loops.blocks(id).contains(&block), inside);
                }
            }
        }
    }
}
