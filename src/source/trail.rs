//! Checks a trail against the project's files, and keeps what they confirm.

use std::path::Path;

use super::{
    files::{self, Files},
    markup::{Markup, Tag},
    matching::{clear_winner, evidence, has_words, match_score, unexplained},
};
use crate::model::{ComponentSite, ElementSketch, PageLine, Source, SourceFrame, SourceTrail};

const MOST_COMPONENTS: usize = 8;
/// Bounds the reading where many folders have a file of one name.
const MOST_SAME_NAME: usize = 50;

type Position = (u32, u32);

enum Origin {
    /// A file of the app's own, and the place in it if that is certain.
    App(String, Option<Position>),
    Library,
    Unknown,
}

/// The innermost place in the app's own code.
pub fn follow(files: &Files, trail: &SourceTrail) -> Option<Source> {
    let frames = if trail.enclosing == Some(true) {
        from_author(files, trail)?
    } else {
        trail.frames.clone()
    };
    let mut source: Option<Source> = None;
    let mut callee_is_own = false;
    for frame in &frames {
        let near = source.as_ref().map(|source| source.file.as_str());
        let (file, position) = match origin(files, frame, &trail.lineage, near) {
            Origin::App(file, position) => (Some(file), position),
            // The next call site is in some other file than the one that we want.
            Origin::Unknown if source.is_none() => return None,
            Origin::Library | Origin::Unknown => (None, None),
        };
        let (line, column) = position.unzip();
        if let (None, Some(file)) = (&source, file.clone()) {
            source = Some(Source { file, line, column, ..Source::default() });
        }
        let is_own = file.is_some();
        if let (Some(source), Some(name)) = (&mut source, &frame.component)
            && (is_own || callee_is_own)
        {
            source.components.push(ComponentSite { name: name.to_string(), file, line });
            if source.components.len() == MOST_COMPONENTS {
                break;
            }
        }
        callee_is_own = is_own;
    }
    source
}

/// Turns the components around an element into a trail. A component's children are written in one
/// of its callers, so each step goes to the file that has the tag.
fn from_author(files: &Files, trail: &SourceTrail) -> Option<Vec<SourceFrame>> {
    let around = &trail.frames;
    let scanned: Vec<_> = around
        .iter()
        .map(|frame| match &files_named(files, &frame.file)[..] {
            [file] => Some(files.scan(file)),
            _ => None,
        })
        .collect();
    let nothing = Markup::scan("");
    let markups: Vec<&Markup> =
        scanned.iter().map(|file| file.as_ref().map_or(&nothing, |file| file.markup())).collect();

    let is_library =
        |frame: &SourceFrame| frame.file.is_empty() || files::is_dependency(&frame.file);
    let in_library = is_library(around.first()?);
    let is_repeat =
        |index: usize| around[..index].iter().any(|frame| frame.file == around[index].file);
    let matches = markups.iter().enumerate().filter_map(|(index, markup)| {
        let best =
            markup.tags.iter().filter_map(|tag| match_score(markup, tag, &trail.lineage)).max()?;
        (!is_repeat(index) && (best > 0 || !in_library)).then_some((index, best))
    });
    let matches: Vec<_> = matches.collect();
    let is_first = around[0].line.is_some() || (in_library && matches.is_empty());
    let mut at = if is_first { 0 } else { clear_winner(matches.into_iter())? };

    let mut frames = vec![SourceFrame { component: None, ..around[at].clone() }];
    while let Some(name) = around.get(at + 1).and_then(|next| next.component.as_ref()) {
        let is_new = |&index: &usize| {
            around[at + 1..index].iter().all(|frame| frame.file != around[index].file)
        };
        let callers = (at + 1..around.len()).filter(is_new).filter_map(|index| {
            let calls = markups[index].tags.iter().filter(|tag| is_call_of(tag, name));
            Some((index, calls.map(|call| support(call, &trail.lineage)).max()?))
        });
        let callers: Vec<_> = callers.collect();
        let within_library = (callers.is_empty() && is_library(&around[at + 1])).then_some(at + 1);
        let Some(caller) = clear_winner(callers.into_iter()).or(within_library) else { break };
        at = caller;
        frames.push(SourceFrame { component: Some(name.clone()), ..around[at].clone() });
    }
    Some(frames)
}

/// Templates may write `MyCard` as `my-card`, and `DialogTitle` as `Dialog.Title`.
fn is_call_of(tag: &Tag, component: &str) -> bool {
    let plain = |name: &str| name.replace(['-', '.'], "").to_lowercase();
    !tag.is_element() && plain(tag.name) == plain(component)
}

/// `near` is a file of the same app, which settles a choice between files of the same name.
fn origin(
    files: &Files,
    frame: &SourceFrame,
    lineage: &[ElementSketch],
    near: Option<&str>,
) -> Origin {
    let path = Path::new(&*frame.file);
    if frame.file.is_empty() || files::is_dependency(&frame.file) {
        return Origin::Library;
    }
    if files::is_local(path) && path.exists() {
        return match files.inside(path) {
            Some(file) if files::is_source(path) && is_own(&file) => {
                match place(files, file, frame, lineage) {
                    // An outdated map of a bundle can name the wrong file, too.
                    (_, None) if frame.excerpt.is_some() => Origin::Unknown,
                    (file, position) => Origin::App(file, position),
                }
            }
            _ => Origin::Library,
        };
    }
    if !path.is_absolute() && files::is_hidden(&frame.file) {
        return Origin::Library;
    }

    let mut places: Vec<_> = files_named(files, &frame.file)
        .into_iter()
        .map(|file| place(files, file, frame, lineage))
        .collect();
    // A name alone is enough only if it is whole, and no other file has it.
    if places.len() > 1 || path.is_absolute() || frame.excerpt.is_some() {
        places.retain(|(_, position)| position.is_some());
    }
    let nearness = |file: &str| shared(file.split('/'), near.unwrap_or("").split('/'));
    let nearest = places.iter().map(|(file, _)| nearness(file)).max();
    places.retain(|(file, _)| Some(nearness(file)) == nearest);
    match <[_; 1]>::try_from(places) {
        Ok([(file, position)]) => Origin::App(file, position),
        Err(_) => Origin::Unknown,
    }
}

fn is_own(file: &str) -> bool {
    !files::is_hidden(file) && !files::is_dependency(file)
}

fn shared<'a>(one: impl Iterator<Item = &'a str>, other: impl Iterator<Item = &'a str>) -> usize {
    one.zip(other).take_while(|(one, other)| one == other).count()
}

/// The files that a name could mean. It is from the dev server's folder, which may lie below or
/// above the project's root, or it is a path in a container.
fn files_named(files: &Files, name: &str) -> Vec<String> {
    let steps: Vec<&str> =
        name.rsplit('/').take_while(|step| !matches!(*step, "." | "..")).collect();
    let Some(last) = steps.first().filter(|last| files::is_source(Path::new(last))) else {
        return Vec::new();
    };
    let overlap = |file: &String| shared(file.rsplit('/'), steps.iter().copied());
    let mut found: Vec<&String> =
        files.listing().iter().filter(|file| file.ends_with(last)).collect();
    found.retain(|file| {
        let overlap = overlap(file);
        overlap == steps.len()
            || overlap == file.split('/').count()
            || (name.starts_with('/') && overlap >= 2)
    });
    let longest = found.iter().map(|file| overlap(file)).max();
    found.retain(|file| Some(overlap(file)) == longest);
    found.into_iter().take(MOST_SAME_NAME).cloned().collect()
}

/// Where in `file` the frame's tag is. Angular keeps it in a second file, which is then returned.
fn place(
    files: &Files,
    file: String,
    frame: &SourceFrame,
    lineage: &[ElementSketch],
) -> (String, Option<Position>) {
    let template = frame.line.is_none().then(|| template_of(files, &file)).flatten();
    let file = template.unwrap_or(file);
    let scanned = files.scan(&file);
    let markup = scanned.markup();
    let offset = match &frame.component {
        None => element_in(markup, frame, lineage),
        Some(name) => call_in(markup, frame, frame.tag.as_ref().unwrap_or(name), lineage),
    };
    (file, offset.map(|offset| markup.position(offset)))
}

fn template_of(files: &Files, file: &str) -> Option<String> {
    let scanned = files.scan(file);
    let text = scanned.markup().text;
    let [_, declared] = text.split("templateUrl:").collect::<Vec<_>>()[..] else { return None };
    let name = declared.split(['"', '\'', '`']).nth(1)?;
    let template = files.inside(&files.absolute(file).parent()?.join(name))?;
    (!text.contains("template:") && files::is_source(Path::new(&template))).then_some(template)
}

fn element_in(markup: &Markup, frame: &SourceFrame, lineage: &[ElementSketch]) -> Option<usize> {
    let element = lineage.first()?;
    let recorded = recorded_tags(markup, frame)
        .find(|tag| tag.name.eq_ignore_ascii_case(&element.tag) || is_variable(markup, tag));
    if let Some(tag) = recorded
        .filter(|tag| is_variable(markup, tag) || match_score(markup, tag, lineage).is_some())
    {
        return Some(tag.opening.start);
    }
    // The recorded position is outdated, or else a script has changed the element.
    let matches = markup.tags.iter().filter_map(|tag| {
        // Vue's `<component :is>` can be any element.
        let as_any = (tag.name == "component").then(|| evidence(tag, element));
        Some((tag, as_any.or_else(|| match_score(markup, tag, lineage))?))
    });
    let candidates: Vec<_> = matches.collect();
    let is_convincing = |tag: &&Tag| match recorded {
        Some(_) => has_words(tag, element) == Some(true),
        // A bare tag also matches what a script put on the page.
        None => evidence(tag, element) > 0 || unexplained(tag, element) == 0,
    };
    let tag = if candidates.is_empty() {
        recorded
    } else {
        clear_winner(candidates.into_iter()).filter(is_convincing)
    };
    recorded_code(markup, frame).or(tag.map(|tag| tag.opening.start))
}

/// Whether a tag's name is chosen as the app runs: `const Tag = "h2"`, or `{ as: Tag }`.
fn is_variable(markup: &Markup, tag: &Tag) -> bool {
    let bindings = [format!("{} =", tag.name), format!(": {}", tag.name)];
    tag.name == "svelte:element"
        || (!tag.is_element() && bindings.iter().any(|binding| markup.text.contains(binding)))
}

/// How much of what a call passes shows on the element or its parent.
fn support(call: &Tag, lineage: &[ElementSketch]) -> u32 {
    lineage.iter().take(2).map(|element| evidence(call, element)).max().unwrap_or(0)
}

fn call_in(
    markup: &Markup,
    frame: &SourceFrame,
    name: &str,
    lineage: &[ElementSketch],
) -> Option<usize> {
    // Angular can put a component on a plain element.
    let is_call = |tag: &Tag| tag.name == name || is_call_of(tag, name);
    let calls: Vec<&Tag> = markup.tags.iter().filter(|tag| is_call(tag)).collect();
    // An import may rename a component, so where none is of that name any component will do.
    let recorded = recorded_tags(markup, frame)
        .find(|tag| is_call(tag) || (calls.is_empty() && !tag.is_element()));
    let best = || clear_winner(calls.iter().map(|&call| (call, support(call, lineage))));
    recorded.or_else(best).map(|tag| tag.opening.start).or_else(|| recorded_code(markup, frame))
}

/// The tags that the frame may point at. Compilers give the `<` or the name, but Astro's gives
/// what follows the opening.
fn recorded_tags<'a>(markup: &'a Markup, frame: &SourceFrame) -> impl Iterator<Item = &'a Tag<'a>> {
    let offset = recorded_offset(markup, frame);
    let is_astro = frame.file.ends_with(".astro");
    markup.tags.iter().filter(move |tag| {
        let start = tag.opening.start;
        let end = if is_astro { tag.opening.end + tag.lead.len() } else { start };
        offset.is_some_and(|offset| (start..=end + 1).contains(&offset))
    })
}

/// A place with no tag, such as a call of `createElement`. Only its excerpt can confirm it.
fn recorded_code(markup: &Markup, frame: &SourceFrame) -> Option<usize> {
    frame.excerpt.as_ref().filter(|[_, line, _]| line.contains("createElement("))?;
    recorded_offset(markup, frame)
}

/// Where the frame's place is now. With an excerpt, it follows its line through edits.
fn recorded_offset(markup: &Markup, frame: &SourceFrame) -> Option<usize> {
    let (line, column) = (frame.line?, frame.column?);
    let Some([above, wanted, below]) = &frame.excerpt else { return markup.offset(line, column) };
    let lines: Vec<&str> = markup.text.lines().map(str::trim).collect();
    let is = |index: Option<usize>, text: &str| {
        let line = index.and_then(|index| lines.get(index)).unwrap_or(&"");
        // Older releases cut a long line without an ellipsis.
        *PageLine::from(*line) == *text || line.chars().take(300).eq(text.chars())
    };
    let agreement = |index: usize| {
        let neighbours =
            u32::from(is(index.checked_sub(1), above)) + u32::from(is(Some(index + 1), below));
        let unmoved = neighbours == 2 && index + 1 == line as usize;
        (index, 2 * (neighbours + u32::from(unmoved)))
    };
    let same = (0..lines.len()).filter(|&index| is(Some(index), wanted));
    markup.offset(clear_winner(same.map(agreement))? as u32 + 1, column)
}
