//! Where two pictures of one area differ.

use image::{DynamicImage, RgbaImage};

use super::Canvas;
use crate::model::Rect;

/// A channel may differ by this much from dithering and compositing alone.
const TOLERANCE: u8 = 4;
/// The blur that hides a video's coarser colours and another kind of font smoothing, in pixels.
const BLUR: f32 = 1.5;
/// A blurred channel may still differ by this much from those alone.
const BLURRED_TOLERANCE: u8 = 14;
/// Along an edge that both pictures have, a video is off by a share of its contrast as well.
const EDGE_DIVISOR: u8 = 6;
const HIGHLIGHT: [u8; 4] = [0xe9, 0x45, 0x60, 0xff];

pub struct Difference {
    /// The later picture, faded, with what changed in red.
    pub picture: Canvas,
    /// The share of changed pixels within the focus, of those that both pictures show.
    pub share: Option<f64>,
}

/// Compares two canvases of one area and scale. What either leaves transparent is not compared.
/// Unless both are exact, a pixel differs only if its surroundings do.
pub fn difference(before: &Canvas, after: &Canvas, focus: Rect, are_exact: bool) -> Difference {
    let [left, top, right, bottom] = after.locate(focus);
    let blurred = (!are_exact).then(|| (blurred(before, after), blurred(after, before)));
    let differs_around = |x, y| {
        blurred.as_ref().is_none_or(|(old, new)| {
            let at = (x as u32, y as u32);
            let distance = outside(old, new, at).max(outside(new, old, at));
            let edges = || contrast(&before.pixels, at).min(contrast(&after.pixels, at));
            distance > BLURRED_TOLERANCE && distance > BLURRED_TOLERANCE + edges() / EDGE_DIVISOR
        })
    };
    let mut picture = after.clone();
    let width = picture.pixels.width() as usize;
    let (mut compared, mut changed) = (0_u32, 0_u32);
    let old_rows = before.pixels.as_chunks::<4>().0.chunks(width);
    let new_rows = picture.pixels.as_chunks_mut::<4>().0.chunks_mut(width);
    for (y, (old_row, new_row)) in (0..).zip(old_rows.zip(new_rows)) {
        for (x, (old, new)) in (0..).zip(old_row.iter().zip(new_row)) {
            let in_both = old[3] > 0 && new[3] > 0;
            let differs = in_both
                && (0..3).any(|at| old[at].abs_diff(new[at]) > TOLERANCE)
                && differs_around(x, y);
            if in_both && left <= x && x < right && top <= y && y < bottom {
                compared += 1;
                changed += u32::from(differs);
            }
            let faded = 192 + new[1] / 4;
            *new = if differs { HIGHLIGHT } else { [faded, faded, faded, new[3]] };
        }
    }
    Difference { picture, share: (compared > 0).then(|| f64::from(changed) / f64::from(compared)) }
}

/// What it leaves transparent is taken from `other`, so that the edge between them is no change.
fn blurred(canvas: &Canvas, other: &Canvas) -> RgbaImage {
    let mut pixels = canvas.pixels.clone();
    for (own, other) in pixels.pixels_mut().zip(other.pixels.pixels()) {
        if own[3] == 0 {
            *own = *other;
        }
    }
    DynamicImage::from(pixels).blur(BLUR).into_rgba8()
}

/// The lowest and the highest value of each channel, up to `reach` pixels away.
fn ranges(image: &RgbaImage, (x, y): (u32, u32), reach: u32) -> [(u8, u8); 3] {
    let mut ranges = [(u8::MAX, 0); 3];
    for y in y.saturating_sub(reach)..image.height().min(y + reach + 1) {
        for x in x.saturating_sub(reach)..image.width().min(x + reach + 1) {
            for ((low, high), value) in ranges.iter_mut().zip(image[(x, y)].0) {
                (*low, *high) = (value.min(*low), value.max(*high));
            }
        }
    }
    ranges
}

/// How far a pixel of `one` lies outside the range of its neighbours in `other`. A video that is
/// squeezed to an even size moves its content by up to a pixel.
fn outside(one: &RgbaImage, other: &RgbaImage, at: (u32, u32)) -> u8 {
    let distance = |((low, high), own): ((u8, u8), u8)| own.abs_diff(own.clamp(low, high));
    ranges(other, at, 1).into_iter().zip(one[at].0).map(distance).fold(0, u8::max)
}

fn contrast(image: &RgbaImage, at: (u32, u32)) -> u8 {
    ranges(image, at, 2).into_iter().map(|(low, high)| high - low).fold(0, u8::max)
}

#[cfg(test)]
mod tests {
    use super::{super::samples::*, *};

    fn share(before: Rect, after: Rect, are_exact: bool) -> Option<f64> {
        let area = rect(0, 0, 40, 40);
        let [before, after] = [before, after].map(|square| {
            let color =
                |x, y| if square.contains(rect(x as i32, y as i32, 1, 1)) { RED } else { WHITE };
            Canvas::decode(&png(RgbaImage::from_fn(40, 40, color)), area).unwrap()
        });
        difference(&before, &after, area, are_exact).share
    }

    #[test]
    fn a_shift_of_one_pixel_counts_only_between_exact_pictures() {
        let (square, shifted) = (rect(10, 10, 10, 10), rect(10, 11, 10, 10));
        assert_eq!(share(square, shifted, true), Some(20.0 / 1600.0));
        assert_eq!(share(square, shifted, false), Some(0.0));
    }

    #[test]
    fn a_new_dot_counts_in_an_approximate_picture() {
        assert_eq!(share(rect(0, 0, 0, 0), rect(10, 10, 3, 3), false), Some(9.0 / 1600.0));
    }
}
