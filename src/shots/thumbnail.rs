//! The small copy of a picture that goes to an agent as an image block.

use super::{
    format::{Format, encode, header},
    shrink::shrink,
};

/// Models scale anything larger down themselves.
const PIXELS: f64 = 1_150_000.0;
/// In a conversation with many pictures, model APIs refuse a longer side.
const LONGEST_SIDE: f64 = 2_000.0;
const BYTES: usize = 300 << 10;

/// The picture itself if it is small already, or else a smaller copy.
pub fn thumbnail(bytes: Vec<u8>) -> anyhow::Result<(Vec<u8>, Format)> {
    let (format, (width, height)) = header(&bytes)?;
    let (width, height) = (f64::from(width), f64::from(height));
    let scale = (PIXELS / (width * height)).sqrt().min(LONGEST_SIDE / width.max(height));
    if scale >= 1.0 && bytes.len() <= BYTES {
        return Ok((bytes, format));
    }
    let side = |length: f64| (length * scale.min(1.0)).max(1.0) as u32;
    let image = shrink(&bytes, side(width), side(height))?;
    if scale < 1.0 {
        // PNG keeps small text sharp, and is quicker to write.
        let png = encode(&image, Format::Png)?;
        if png.len() <= BYTES {
            return Ok((png, Format::Png));
        }
    }
    Ok((encode(&image, Format::Jpeg)?, Format::Jpeg))
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::{super::samples::*, *};

    #[test]
    fn a_small_picture_passes_through() {
        let bytes = png(plain(1280, 720, RED));
        assert_eq!(thumbnail(bytes.clone()).unwrap(), (bytes, Format::Png));
    }

    #[test]
    fn a_long_picture_shrinks_in_proportion() {
        let (bytes, _) = thumbnail(png(plain(400, 4000, RED))).unwrap();
        assert_eq!(pixels(&bytes).dimensions(), (200, 2000));
    }

    #[test]
    fn a_picture_that_is_shrunk_in_strips_keeps_every_row_in_place() {
        let shade = |y: u32| (y / 16) as u8;
        let bytes = png(RgbaImage::from_fn(1000, 4000, |_, y| Rgba([shade(y), 0, 0, 255])));
        for (_, y, pixel) in pixels(&thumbnail(bytes).unwrap().0).enumerate_pixels() {
            assert_eq!(pixel[0], shade(2 * y));
        }
    }

    #[test]
    fn a_photograph_becomes_a_jpeg() {
        let grain = |x: u32, y: u32| (x * 7919 + y * 104_729).wrapping_pow(3).to_le_bytes();
        let bytes = png(RgbaImage::from_fn(400, 400, |x, y| Rgba(grain(x, y))));
        let (small, format) = thumbnail(bytes).unwrap();
        assert_eq!((format, small.len() <= BYTES), (Format::Jpeg, true));
    }
}
