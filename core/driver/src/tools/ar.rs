//! `embar`.

use alloc::vec::Vec;

use crate::options::Argument;
use crate::session::{Failure, Session};

pub(super) fn run(_: &mut Session, _: Vec<Argument>) -> Result<(), Failure> {
    Err(Failure::Error("this tool is not built yet".into()))
}
