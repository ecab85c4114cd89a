//! Point at a web page, and a coding agent gets the element, its source line and a picture.

pub mod bundle;
pub mod cli;
pub mod home;
pub mod model;
pub mod protocol;
pub mod setup;
pub mod shots;
pub mod source;
pub mod verify;
