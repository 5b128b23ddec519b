//! The machines that this build has, each behind a cargo feature.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;

use embcc_codegen::Backend;
use embcc_targets::{Processor, Target};

/// Each line reads: the architecture's name, which is also its feature's; a function from a processor's features
/// to its back end; its relocations. They are looked up apart so that a program that only links carries no code
/// generator.
macro_rules! machines {
    ($($name:literal => $backend:expr, $relocator:expr;)*) => {
        pub(crate) fn backend(processor: &Processor) -> Result<Box<dyn Backend>, String> {
            match processor.target.architecture.name {
                $(#[cfg(feature = $name)] $name => Ok(boxed($backend, processor.features)),)*
                _ => Err(left_out(processor.target)),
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
    "riscv" => embcc_riscv::RiscV::new, embcc_riscv::relocate::Relocator;
    "x86_64" => embcc_x86_64::X86_64::new, embcc_x86_64::relocate::Relocator;
    "aarch64" => embcc_aarch64::AArch64::new, embcc_aarch64::relocate::Relocator;
    "avr" => embcc_avr::Avr::new, embcc_avr::relocate::Relocator;
    "arm" => embcc_arm::Thumb::new, embcc_arm::relocate::Relocator;
}

fn boxed<Machine: Backend + 'static>(make: fn(u64) -> Machine, features: u64) -> Box<dyn Backend> {
    Box::new(make(features))
}

fn left_out(target: &Target) -> String {
    format!("this build of EmbCC leaves out the machine '{}'", target.architecture.name)
}
