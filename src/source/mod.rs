//! From an element on a page to the line of code that made it.
//!
//! A framework's debug data gives a trail ([`trace`]). A page can forge it and an edit can outdate
//! it, so [`locate`] states only what the project's files confirm, and otherwise searches them.

mod editor;
mod files;
mod line;
mod maps;
mod markup;
mod matching;
mod patterns;
mod search;
mod terms;
mod trail;
mod translations;
mod vocabulary;

use std::path::{Path, PathBuf};

use files::Files;
pub use {editor::open_in_editor, maps::trace};

use crate::model::{ELLIPSIS, ElementContext, ElementSketch, Location, MarkedElement, SourceTrail};

/// The directory of an existing file of the app's own that the trail names by absolute path.
/// The outermost, since an inner one may be a linked library's.
pub fn home_of(trail: &SourceTrail) -> Option<PathBuf> {
    let paths = trail.frames.iter().rev().map(|frame| Path::new(&*frame.file));
    paths
        .filter(|path| files::is_local(path) && files::is_source(path))
        .filter_map(|path| dunce::canonicalize(path).ok())
        .find(|path| path.is_file() && !files::is_dependency(&path.to_string_lossy()))
        .and_then(|path| path.parent().map(Path::to_owned))
}

/// Where each element is written in the project. Blocks while it reads files.
pub fn locate(project: &Path, elements: &[&MarkedElement]) -> Vec<Location> {
    let mut locations = vec![Location::default(); elements.len()];
    let Some(files) = Files::of(project) else { return locations };

    let mut unplaced = Vec::new();
    for (element, location) in elements.iter().zip(&mut locations) {
        location.source = element.trail.as_ref().and_then(|trail| trail::follow(&files, trail));
        if location.source.is_none() {
            unplaced.push((sketch_of(element), location));
        }
    }
    let (trails, unplaced): (Vec<_>, Vec<_>) = unplaced.into_iter().unzip();
    for (location, candidates) in unplaced.into_iter().zip(search::search(&files, &trails)) {
        location.candidates = candidates;
    }
    locations
}

/// Names the stylesheets that a dev server gave by absolute path from the project's root, and
/// those outside it by their file's name alone.
pub fn relative_context(project: Option<&Path>, mut context: ElementContext) -> ElementContext {
    let files = project.and_then(Files::of);
    for file in context.rules.iter_mut().filter_map(|rule| rule.file.as_mut()) {
        let path = Path::new(&**file);
        if let Some(inside) = files.as_ref().and_then(|files| files.inside(path)) {
            *file = inside.into();
        } else if files::is_local(path) && path.is_file() {
            *file = path.file_name().unwrap_or_default().to_string_lossy().into_owned().into();
        }
    }
    context
}

/// An imported note has no trail, and its name has to do.
fn sketch_of(element: &MarkedElement) -> SourceTrail {
    if let Some(trail) = element.trail.as_ref().filter(|trail| !trail.lineage.is_empty()) {
        return trail.clone();
    }
    let name = &element.name;
    let classes: Vec<&str> = name.classes.iter().map(|class| &**class).collect();
    let sketch = ElementSketch {
        tag: name.tag_name.to_lowercase().into(),
        attributes: vec![("class".into(), classes.join(" ").into())],
        text: name.element_text.as_deref().map(|text| text.trim_end_matches(ELLIPSIS).into()),
        ..ElementSketch::default()
    };
    SourceTrail { lineage: vec![sketch], ..SourceTrail::default() }
}
