//! EmbCC for EmbLinkOS. `cargo xtask dist` builds this crate as a static library and links it into `embcc.embx`.

#![no_std]
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

extern crate alloc;

mod files;
mod host;

use alloc::format;
use alloc::string::String;

use embcc_driver::{Target, tools};
use embcc_rt::emblink::{Strings, fail};

embcc_rt::emblink_program!(main);

#[allow(unsafe_code)]
mod c_functions {
    core::arch::global_asm!(
        include_str!(concat!(env!("OUT_DIR"), "/c_functions.s")),
        options(att_syntax, raw)
    );
}

fn main(words: Strings, environment: Strings) -> u8 {
    let words = words.map(|word| match word.to_str() {
        Ok(word) => String::from(word),
        Err(_) => fail(&format!("embcc: error: the argument {word:?} is not valid UTF-8\n")),
    });
    let target = Target::named("x86_64-emblink").expect("the triple is in the database");
    tools::embcc(&host::EmblinkHost::new(environment), words.collect(), target)
}
