//! The machines that this build has, each behind a cargo feature.

use alloc::format;
use alloc::string::String;

use embcc_targets::Target;

/// Each line reads: the architecture's name, which is also its feature's, its back end and its relocations.
/// They are looked up apart so that a program that only links carries no code generator.
macro_rules! machines {
    ($($name:literal => $backend:expr, $relocator:expr;)*) => {
        pub(crate) fn backend(target: &Target) -> Result<&'static dyn embcc_codegen::Backend, String> {
            match target.architecture.name {
                $(#[cfg(feature = $name)] $name => Ok(&$backend),)*
                _ => Err(left_out(target)),
            }
        }

        pub(crate) fn relocator(target: &Target) -> Result<&'static dyn embcc_link::Machine, String> {
            match target.architecture.name {
                $(#[cfg(feature = $name)] $name => Ok(&$relocator),)*
                _ => Err(left_out(target)),
            }
        }
    };
}

machines! {
    "x86_64" => embcc_x86_64::X86_64, embcc_x86_64::relocate::Relocator;
}

fn left_out(target: &Target) -> String {
    format!("this build of EmbCC leaves out the machine '{}'", target.architecture.name)
}
