//! Pictures for tests.

use base64::prelude::*;
use image::{Rgba, RgbaImage};

use super::format::{Format, decode, encode};
use crate::model::{Rect, Tile};

pub const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
pub const WHITE: Rgba<u8> = Rgba([255; 4]);

pub fn rect(x: i32, y: i32, w: i32, h: i32) -> Rect {
    Rect { x: x.into(), y: y.into(), w: w.into(), h: h.into() }
}

pub fn plain(width: u32, height: u32, colour: Rgba<u8>) -> RgbaImage {
    RgbaImage::from_pixel(width, height, colour)
}

pub fn png(image: RgbaImage) -> Vec<u8> {
    encode(&image.into(), Format::Png).unwrap()
}

pub fn pixels(bytes: &[u8]) -> RgbaImage {
    decode(bytes).unwrap().into_rgba8()
}

pub fn tile(image: RgbaImage, area: Rect) -> Tile {
    Tile { base64: BASE64_STANDARD.encode(png(image)), area, quality: None, part: None }
}
