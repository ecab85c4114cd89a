//! Places on a page, in CSS pixels of the top viewport at the time of the mark.

use super::wire::*;

#[apply(wire_struct!)]
#[derive(Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[apply(wire_struct!)]
#[derive(Copy, Default)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub w: f64,
    pub h: f64,
}

impl Rect {
    fn between(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self { x: left, y: top, w: right - left, h: bottom - top }
    }

    fn right(self) -> f64 {
        self.x + self.w
    }

    fn bottom(self) -> f64 {
        self.y + self.h
    }

    /// With a margin on every side.
    pub fn grown(self, margin: f64) -> Self {
        Self::between(
            self.x - margin,
            self.y - margin,
            self.right() + margin,
            self.bottom() + margin,
        )
    }

    pub fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::between(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        let shared = Self::between(self.x.max(other.x), self.y.max(other.y), right, bottom);
        (shared.w > 0.0 && shared.h > 0.0).then_some(shared)
    }

    pub fn contains(self, other: Self) -> bool {
        let starts_within = self.x <= other.x && self.y <= other.y;
        starts_within && other.right() <= self.right() && other.bottom() <= self.bottom()
    }
}

#[apply(wire_word!)]
pub enum ColorScheme {
    Light,
    Dark,
}

#[apply(wire_struct!)]
#[derive(Copy)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
    pub scroll_x: f64,
    pub scroll_y: f64,
    pub pixel_ratio: f64,
    pub color_scheme: ColorScheme,
}
