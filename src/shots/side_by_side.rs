//! Joins pictures of one size into one.

use image::{Rgba, RgbaImage, imageops::replace};

use super::format::{self, Format};

const GAP: u32 = 8;
const GAP_COLOR: Rgba<u8> = Rgba([0x80, 0x80, 0x80, 0xff]);

pub struct Joined {
    pub png: Vec<u8>,
    /// Whether they run from top to bottom, and not from left to right.
    pub is_stacked: bool,
}

/// Wide pictures are stacked, so that a model does not scale the whole down.
pub fn side_by_side(pictures: &[Vec<u8>]) -> anyhow::Result<Joined> {
    let decode = |bytes: &Vec<u8>| Ok(format::decode(bytes)?.into_rgba8());
    let pictures = pictures.iter().map(decode).collect::<anyhow::Result<Vec<_>>>()?;
    let (width, height) = pictures.first().map_or((1, 1), RgbaImage::dimensions);
    let is_stacked = width > 2 * height;
    let (step_x, step_y) = if is_stacked { (0, height + GAP) } else { (width + GAP, 0) };
    let more = pictures.len().saturating_sub(1) as u32;
    let (width, height) = (width + more * step_x, height + more * step_y);
    format::check_size(width, height)?;
    let mut whole = RgbaImage::from_pixel(width, height, GAP_COLOR);
    for (index, picture) in (0..).zip(&pictures) {
        replace(&mut whole, picture, index * i64::from(step_x), index * i64::from(step_y));
    }
    Ok(Joined { png: format::encode(&whole.into(), Format::Png)?, is_stacked })
}

#[cfg(test)]
mod tests {
    use super::{super::samples::*, *};

    #[test]
    fn only_wide_pictures_are_stacked() {
        for (size, whole) in [((20, 10), (48, 10)), ((30, 10), (30, 28))] {
            let pictures = [RED, WHITE].map(|color| png(plain(size.0, size.1, color)));
            let joined = pixels(&side_by_side(&pictures).unwrap().png);
            assert_eq!(joined.dimensions(), whole);
            assert_eq!((joined[(0, 0)], joined[(whole.0 - 1, whole.1 - 1)]), (RED, WHITE));
        }
    }
}
