//! Where two pictures of one area differ.

use image::{DynamicImage, Rgba, RgbaImage};

use super::Canvas;
use crate::model::Rect;

/// A channel may differ by this much from dithering and compositing alone.
const TOLERANCE: u8 = 4;
/// The blur that hides a video's coarser colours and another kind of font smoothing, in pixels.
const BLUR: f32 = 1.5;
/// A blurred channel may still differ by this much from those alone.
const BLURRED_TOLERANCE: u8 = 14;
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
        let (x, y) = (x as u32, y as u32);
        let differs = |(old, new): &_| is_outside(old, new, x, y) || is_outside(new, old, x, y);
        blurred.as_ref().is_none_or(differs)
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

/// Whether a pixel of `one` lies outside the range of those around it in `other`. A video that is
/// squeezed to an even size moves its content by up to a pixel.
fn is_outside(one: &RgbaImage, other: &RgbaImage, x: u32, y: u32) -> bool {
    let Rgba(own) = one[(x, y)];
    let (mut low, mut high) = ([u8::MAX; 3], [0; 3]);
    for y in y.saturating_sub(1)..other.height().min(y + 2) {
        for x in x.saturating_sub(1)..other.width().min(x + 2) {
            let Rgba(near) = other[(x, y)];
            for at in 0..3 {
                (low[at], high[at]) = (low[at].min(near[at]), high[at].max(near[at]));
            }
        }
    }
    (0..3).any(|at| {
        own[at] < low[at].saturating_sub(BLURRED_TOLERANCE)
            || own[at] > high[at].saturating_add(BLURRED_TOLERANCE)
    })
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
