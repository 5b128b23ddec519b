//! Compiles the C with whatever `CC` names.

fn main() {
    cc::Build::new().file("src/native.c").warnings_into_errors(true).compile("native");
}
