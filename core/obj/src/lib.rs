//! Objects, archives and executable images for EmbCC.

#![no_std]
#![forbid(unsafe_code)]
