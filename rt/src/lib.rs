//! What a host stands on where Rust has no standard library.
//!
//! [`heap`] and [`fatal`] serve any such host. `emblink` adds EmbLinkOS's entry point and system calls. Nothing
//! here is a language item until a host asks for it with a macro, so ordinary programs may link this crate too.

#![no_std]
#![allow(unsafe_code)]

pub mod abi;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod emblink;
pub mod fatal;
pub mod heap;
