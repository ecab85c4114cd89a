//! An image, with the area of the page that it shows.

use anyhow::Context;
use base64::prelude::*;
use image::{DynamicImage, RgbaImage, imageops::FilterType};

use super::format::{self, Format};
use crate::{
    model::{Rect, Tile},
    protocol::FailureCode,
};

/// Widths this close count as the same scale, since sizes are rounded to whole pixels.
const ROUNDING_PIXELS: f64 = 2.0;

#[derive(Clone)]
pub struct Canvas {
    pub(super) pixels: RgbaImage,
    area: Rect,
    /// Picture pixels for each CSS pixel.
    scale: f64,
}

impl Canvas {
    /// A transparent one.
    pub fn blank(area: Rect, scale: f64) -> anyhow::Result<Self> {
        let span = |start: f64, length: f64| {
            (((start + length) * scale).round() - (start * scale).round()).max(1.0) as u32
        };
        let (width, height) = (span(area.x, area.w), span(area.y, area.h));
        format::check_size(width, height)?;
        Ok(Self { pixels: RgbaImage::new(width, height), area, scale })
    }

    /// A picture file that shows `area`.
    pub fn decode(bytes: &[u8], area: Rect) -> anyhow::Result<Self> {
        if area.w < 1.0 || area.h < 1.0 {
            return Err(FailureCode::Invalid.because("This picture shows an empty area.").into());
        }
        let pixels = format::decode(bytes)?.into_rgba8();
        Ok(Self { scale: f64::from(pixels.width()) / area.w, pixels, area })
    }

    pub fn of_tile(tile: &Tile) -> anyhow::Result<Self> {
        let whole = Self::decode(&bytes_of(tile)?, tile.area)?;
        let Some(part) = tile.part else { return Ok(whole) };
        let mut part = Self::blank(part, whole.scale)?;
        part.draw(whole, (0.0, 0.0))?;
        Ok(part)
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Whether it was taken at `scale`, as far as its size can tell.
    pub fn has_scale(&self, scale: f64) -> bool {
        (self.area.w * scale - f64::from(self.pixels.width())).abs() <= ROUNDING_PIXELS
    }

    /// Where a rectangle of the page lies in it: left, top, right and bottom.
    pub(super) fn locate(&self, rect: Rect) -> [i64; 4] {
        let pixel = |at: f64, origin: f64| {
            ((at * self.scale).round() - (origin * self.scale).round()) as i64
        };
        let Rect { x, y, .. } = self.area;
        [pixel(rect.x, x), pixel(rect.y, y), pixel(rect.x + rect.w, x), pixel(rect.y + rect.h, y)]
    }

    /// Copies in the part of `other` that falls within it, if `other` is moved by `shift`.
    pub fn draw(&mut self, other: Self, shift: (f64, f64)) -> anyhow::Result<()> {
        let area = Rect { x: other.area.x + shift.0, y: other.area.y + shift.1, ..other.area };
        let source = if other.has_scale(self.scale) {
            other.pixels
        } else {
            let (width, height) = Self::blank(area, self.scale)?.pixels.dimensions();
            let image = DynamicImage::from(other.pixels);
            image.resize_exact(width, height, FilterType::Triangle).into_rgba8()
        };
        let [left, top, ..] = self.locate(area);
        image::imageops::replace(&mut self.pixels, &source, left, top);
        Ok(())
    }

    /// Gives what was never drawn the colour of the first pixel that was: mostly the page's own.
    pub fn made_opaque(mut self) -> Self {
        let pixels = self.pixels.as_chunks_mut::<4>().0;
        let background = pixels.iter().copied().find(|pixel| pixel[3] > 0).unwrap_or([u8::MAX; 4]);
        pixels.iter_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = background);
        self
    }

    /// Gives what was never drawn the colour of the pixel above it, as a sidebar would go on.
    pub fn continued_down(mut self) -> Self {
        let width = self.pixels.width() as usize;
        let pixels = self.pixels.as_chunks_mut::<4>().0;
        for at in width..pixels.len() {
            if pixels[at][3] == 0 {
                pixels[at] = pixels[at - width];
            }
        }
        self
    }

    pub fn into_png(self) -> anyhow::Result<Vec<u8>> {
        format::encode(&self.pixels.into(), Format::Png)
    }
}

pub fn bytes_of(tile: &Tile) -> anyhow::Result<Vec<u8>> {
    BASE64_STANDARD.decode(&tile.base64).context("The browser sent a damaged picture. Try again.")
}
