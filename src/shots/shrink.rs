//! Decodes a picture at a smaller size, in bounded memory: a 2 MB file can hold 500 MB of pixels.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageBuffer};
use png::{BitDepth, ColorType, Transformations};

use super::format::{Format, decode, header};

/// Decoded rows of a PNG in memory at once.
const STRIP_BYTES: usize = 2 << 20;
/// The most that is decoded at once: a photo of 26 million pixels. A JPEG or an interlaced PNG can
/// only be decoded whole.
const DECODED_BYTES: usize = 80_000_000;

pub fn shrink(bytes: &[u8], width: u32, height: u32) -> Result<DynamicImage> {
    let (format, (full_width, full_height)) = header(bytes)?;
    let mut pixel_bytes = 3;
    if format == Format::Png {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let reader = decoder.read_info()?;
        if !reader.info().interlaced {
            return shrink_in_strips(reader, width, height);
        }
        pixel_bytes = if reader.info().bit_depth == BitDepth::Sixteen { 8 } else { 4 };
    }
    ensure_decodable(full_width as usize * full_height as usize * pixel_bytes)?;
    Ok(decode(bytes)?.thumbnail_exact(width, height))
}

fn shrink_in_strips(
    mut reader: png::Reader<Cursor<&[u8]>>,
    width: u32,
    height: u32,
) -> Result<DynamicImage> {
    let (full_width, full_height) = reader.info().size();
    let (color, _) = reader.output_color_type();
    let full_row = |row: u32| (u64::from(row) * u64::from(full_height) / u64::from(height)) as u32;
    let bytes_per_row = full_width as usize * color.samples() * full_row(1) as usize;
    let step = (STRIP_BYTES / bytes_per_row).max(1);
    let to_image = |width, height, data| {
        let image = match color {
            ColorType::Grayscale => {
                ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageLuma8)
            }
            ColorType::GrayscaleAlpha => {
                ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageLumaA8)
            }
            ColorType::Rgba => {
                ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgba8)
            }
            ColorType::Rgb | ColorType::Indexed => {
                ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgb8)
            }
        };
        image.expect("the data is of whole rows")
    };
    let mut small = Vec::new();
    for top in (0..height).step_by(step) {
        let bottom = height.min(top + step as u32);
        let rows = full_row(bottom) - full_row(top);
        ensure_decodable(full_width as usize * rows as usize * color.samples())?;
        let mut data = Vec::new();
        for _ in 0..rows {
            data.extend_from_slice(
                reader.next_row()?.context("This picture is cut short.")?.data(),
            );
        }
        small.extend_from_slice(
            to_image(full_width, rows, data).thumbnail_exact(width, bottom - top).as_bytes(),
        );
    }
    Ok(to_image(width, height, small))
}

fn ensure_decodable(bytes: usize) -> Result<()> {
    ensure!(bytes <= DECODED_BYTES, "This picture is too large for a preview. Open its file.");
    Ok(())
}
