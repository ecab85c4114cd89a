//! Where two pictures of one area differ.

use super::Canvas;
use crate::model::Rect;

/// A channel may differ by this much from dithering and compositing alone.
const TOLERANCE: u8 = 4;
const HIGHLIGHT: [u8; 4] = [0xe9, 0x45, 0x60, 0xff];

pub struct Difference {
    /// The later picture, faded, with what changed in red.
    pub picture: Canvas,
    /// The share of changed pixels within the focus, of those that both pictures show.
    pub share: Option<f64>,
}

/// Compares two canvases of one area and scale. What either leaves transparent is not compared.
pub fn difference(before: &Canvas, after: &Canvas, focus: Rect) -> Difference {
    let [left, top, right, bottom] = after.locate(focus);
    let mut picture = after.clone();
    let width = picture.pixels.width() as usize;
    let (mut compared, mut changed) = (0_u32, 0_u32);
    let old_rows = before.pixels.as_chunks::<4>().0.chunks(width);
    let new_rows = picture.pixels.as_chunks_mut::<4>().0.chunks_mut(width);
    for (y, (old_row, new_row)) in (0..).zip(old_rows.zip(new_rows)) {
        for (x, (old, new)) in (0..).zip(old_row.iter().zip(new_row)) {
            let in_both = old[3] > 0 && new[3] > 0;
            let differs = in_both && (0..3).any(|at| old[at].abs_diff(new[at]) > TOLERANCE);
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
