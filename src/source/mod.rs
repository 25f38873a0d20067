//! Files, folders, archives, compression and encodings become named byte streams. Nothing here knows what they mean.

pub mod archive;
pub mod bytes;
mod compression;
#[cfg(not(target_arch = "wasm32"))]
pub mod disk;
pub mod encoding;
pub mod failure;
pub mod lines;
mod meter;
mod tar;
pub mod unsupported;
pub mod window;
mod zip;
