//! Notes as files: JSON that another machine imports, Markdown to paste, and an HTML report.
//!
//! Both directions stream, so memory follows the largest picture and not the number of notes.

mod export;
mod facts;
mod file;
mod html;
mod import;
mod json;
mod markdown;
mod origins;
pub mod read;
mod render;
mod save;
#[cfg(test)]
mod tests;
mod value_limit;

pub use self::{
    export::{Export, Format},
    import::import,
    origins::OriginMap,
    render::render,
};
