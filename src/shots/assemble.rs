//! Stitches the tiles of a capture into one picture.

use anyhow::Context;

use super::{Canvas, canvas::bytes_of, check};
use crate::{model::limits::PICTURE_PIXELS, protocol::Capture};

/// The PNG that a capture shows. Where tiles overlap, the later one is seen.
pub fn assemble(capture: &Capture) -> anyhow::Result<Vec<u8>> {
    let (first, rest) =
        capture.tiles.split_first().context("The browser sent no picture. Try again.")?;
    if rest.is_empty() && capture.clip.is_none() {
        let bytes = bytes_of(first)?;
        check(&bytes)?;
        return Ok(bytes);
    }
    let area = capture
        .clip
        .unwrap_or_else(|| rest.iter().fold(first.area, |area, tile| area.union(tile.area)));
    let first = Canvas::of_tile(first)?;
    // A long page on a dense screen is better a little coarser than refused.
    let most = (PICTURE_PIXELS as f64 / 2.0 / (area.w * area.h)).sqrt();
    let mut whole = Canvas::blank(area, first.scale().min(most))?;
    whole.draw(first, (0.0, 0.0))?;
    for tile in rest {
        whole.draw(Canvas::of_tile(tile)?, (0.0, 0.0))?;
    }
    whole.continued_down().into_png()
}

#[cfg(test)]
mod tests {
    use super::{super::samples::*, *};
    use crate::model::{Rect, Tile};

    fn capture(tiles: Vec<Tile>, clip: Option<Rect>) -> Capture {
        Capture { tab_url: "http://localhost/".into(), tiles, clip }
    }

    #[test]
    fn one_whole_tile_passes_through() {
        let tile = tile(plain(8, 8, RED), rect(0, 0, 8, 8));
        assert_eq!(assemble(&capture(vec![tile.clone()], None)).unwrap(), bytes_of(&tile).unwrap());
    }

    #[test]
    fn tiles_are_stitched_and_clipped_at_the_screens_density() {
        let tiles = vec![
            tile(plain(20, 20, RED), rect(0, 0, 10, 10)),
            tile(plain(20, 20, WHITE), rect(0, 7, 10, 10)),
        ];
        let image = pixels(&assemble(&capture(tiles, Some(rect(2, 5, 6, 10)))).unwrap());
        assert_eq!(image.dimensions(), (12, 20));
        for (_, y, pixel) in image.enumerate_pixels() {
            assert_eq!(*pixel, if y < 4 { RED } else { WHITE });
        }
    }

    #[test]
    fn a_capture_without_a_readable_picture_is_an_error() {
        let damaged = Tile { base64: "AAAA".into(), ..tile(plain(8, 8, RED), rect(0, 0, 8, 8)) };
        assert!(assemble(&capture(vec![], None)).is_err());
        assert!(assemble(&capture(vec![damaged], None)).is_err());
    }
}
