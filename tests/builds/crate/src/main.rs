//! Calls the C, and unwinds, which needs the tables that the linker makes.

unsafe extern "C" {
    safe fn native(value: i32) -> i32;
}

fn main() {
    assert!(std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(()))).is_err());
    native(42);
}
