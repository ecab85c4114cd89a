//! Pictures: checking, stitching, cutting and comparing them. Bytes in, bytes out.

mod assemble;
mod canvas;
mod difference;
mod format;
mod shrink;
mod side_by_side;
mod thumbnail;

pub use {
    assemble::assemble,
    canvas::{Canvas, bytes_of},
    difference::{Difference, difference},
    format::{Format, check, header},
    side_by_side::side_by_side,
    thumbnail::thumbnail,
};

#[cfg(test)]
pub(crate) mod samples;
