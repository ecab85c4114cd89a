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

/// The shape of a mark.
#[apply(wire_enum!)]
#[serde(untagged)]
pub enum Position {
    Arrow { start: Point, end: Point },
    Stroke { points: Vec<Point> },
    Area(Rect),
    Spot(Point),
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
