//! The real programs, run through a shell on a real file system.

mod command_line;
mod debugger;
mod disturbances;
mod firmware;
#[path = "../folder/mod.rs"]
mod folder;
mod formats;
mod kernel;
mod passing;
mod vendor_projects;
mod whole_program;
