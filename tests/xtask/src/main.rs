//! Test suites and benchmarks of EmbCC.

fn main() {}
