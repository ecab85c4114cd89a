//! Turns a stored note into what an agent or a webhook is given of it.

mod annotation;
mod locate;
mod presenter;

pub use self::annotation::*;
pub(crate) use self::{
    locate::{locate, locate_drafts},
    presenter::Presenter,
};

pub(crate) fn json_length(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

/// Empty lists are left out of results.
pub(crate) fn listed<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

/// How many of `all` items were not `given`, if any.
fn omitted(all: usize, given: usize) -> Option<usize> {
    Some(all - given).filter(|&count| count > 0)
}
