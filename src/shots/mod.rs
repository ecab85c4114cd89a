//! Pictures: checking, stitching, cutting and comparing them. Bytes in, bytes out.

mod assemble;
mod canvas;
mod difference;
mod format;
mod shrink;
mod thumbnail;

pub use {
    assemble::assemble,
    canvas::Canvas,
    difference::{Difference, difference},
    format::{Format, check, header},
    thumbnail::thumbnail,
};

#[cfg(test)]
pub(crate) mod samples;
