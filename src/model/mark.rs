//! One thing drawn or picked on a page.

use super::{wire::*, *};

/// The tool that made a mark.
#[apply(wire_word!)]
pub enum MarkKind {
    Arrow,
    /// The box tool.
    Circle,
    Text,
    Freehand,
    Select,
    Textsel,
}

/// Selected text, with the words around it.
#[apply(wire_struct!)]
pub struct Quote {
    pub exact: PagePassage,
    pub prefix: PageWord,
    pub suffix: PageWord,
}

/// A picture of part of the viewport, without the overlay.
#[apply(wire_struct!)]
pub struct Crop {
    pub picture: PictureId,
    /// The part of the viewport that it shows.
    pub area: Rect,
}

/// A change that the person previewed and asks for.
#[apply(wire_struct!)]
pub struct Tweak {
    /// A CSS property, or `text`.
    pub property: PageWord,
    pub from: PagePassage,
    pub to: PagePassage,
    /// The page's own CSS variable that has the wanted value.
    pub variable: Option<PageWord>,
}

#[apply(wire_struct!)]
pub struct Mark {
    #[serde(rename = "type")]
    pub kind: MarkKind,
    pub color: PageText<9>,
    pub position: Position,
    /// Absent for a mark on empty space.
    pub element: Option<MarkedElement>,
    /// For a box or a stroke: the deepest ancestor that covers 60% of it.
    pub region: Option<ElementName>,
    /// For an arrow: the element under its tail.
    pub from: Option<MarkedElement>,
    /// For a box or a stroke: the outermost elements inside it.
    #[serde(default, deserialize_with = "first::<20, _, _>")]
    pub encloses: Vec<ElementName>,
    pub quote: Option<Quote>,
    pub crop: Option<Crop>,
    #[serde(default, deserialize_with = "first::<40, _, _>")]
    pub tweaks: Vec<Tweak>,
}
