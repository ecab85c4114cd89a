//! A note as an agent reads it. Empty fields are left out.
//!
//! `comment`, and the `text` of the person's messages, are the person's words. All other text
//! came from the page.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::{
    model::*,
    source,
    store::{Depth, Entry, News, Pictures},
};

/// A stroke's shape is in the picture. More points than this only cost tokens.
const STROKE_POINTS: usize = 48;
/// What the further marks of one note, or its thread, may take of a result.
const LIST_BYTES: usize = 10_000;

/// How much of a note to give.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    PartialOrd,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "camelCase")]
pub enum Detail {
    Brief,
    #[default]
    Standard,
    Full,
}

impl Detail {
    pub(super) fn depth(self) -> Depth {
        if self == Self::Full { Depth::Whole } else { Depth::Outline }
    }

    fn beyond_brief<T>(self, value: T) -> Option<T> {
        (self > Self::Brief).then_some(value)
    }
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotation {
    pub id: NoteId,
    pub number: u32,
    /// What the person did to it after sending it.
    pub change: Option<News>,
    pub comment: Option<String>,
    pub intent: Option<Intent>,
    pub severity: Option<Severity>,
    /// Left out of a brief note that is pending.
    pub status: Option<Status>,
    pub url: PagePassage,
    #[serde(flatten)]
    pub mark: MarkView,
    /// The marks after the first.
    pub marks: Option<Vec<MarkView>>,
    pub marks_omitted: Option<usize>,
    pub thread: Option<Vec<MessageView>>,
    pub earlier_messages: Option<usize>,
    /// What the latest check of the fix found.
    pub proof: Option<String>,
    pub reference_paths: Option<Vec<PathBuf>>,
    pub viewport_width: u32,
    /// Given when it is not the agent's own. Source files are relative to it.
    pub project: Option<PathBuf>,
    pub screenshot_path: Option<PathBuf>,
    pub session_id: Option<SessionId>,
    pub viewport: Option<Viewport>,
    pub steps: Option<Vec<PageLine>>,
    pub console: Option<Vec<PageLine>>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MarkView {
    #[serde(rename = "type")]
    pub kind: MarkKind,
    #[serde(flatten)]
    pub element: Option<ElementView>,
    pub within: Option<PageText<80>>,
    pub selected_text: Option<PagePassage>,
    pub source: Option<SourceView>,
    /// Guesses from a search of the project, best first.
    pub source_candidates: Option<Vec<SourceCandidate>>,
    pub tweaks: Option<Vec<Tweak>>,
    /// The element under an arrow's tail.
    pub from: Option<ElementView>,
    pub region: Option<ElementView>,
    pub encloses: Option<Vec<ElementView>>,
    pub color: Option<PageText<9>>,
    pub position: Option<Pixels>,
    pub crop_path: Option<PathBuf>,
    #[serde(flatten)]
    pub context: Option<ElementContext>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ElementView {
    pub selector: PagePassage,
    pub element_text: Option<PageText<200>>,
    pub tag_name: Option<PageWord>,
    pub classes: Option<Vec<PageWord>>,
    pub fallback_selectors: Option<Vec<FallbackSelector>>,
    pub content_hash: Option<PageWord>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
pub struct SourceView {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub components: Option<Vec<ComponentSite>>,
}

#[skip_serializing_none]
#[derive(Debug, Clone, Serialize)]
pub struct MessageView {
    pub role: Role,
    /// Left out for a plain reply.
    pub kind: Option<MessageKind>,
    pub text: Option<String>,
}

/// A [`Position`] in whole pixels.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Pixels {
    Arrow { start: Box<Pixels>, end: Box<Pixels> },
    Stroke { points: Vec<Pixels> },
    Area { x: i32, y: i32, w: i32, h: i32 },
    Spot { x: i32, y: i32 },
}

impl Pixels {
    fn of(position: &Position) -> Self {
        let whole = |value: f64| value.round() as i32;
        let spot = |point: &Point| Self::Spot { x: whole(point.x), y: whole(point.y) };
        match position {
            Position::Arrow { start, end } => {
                Self::Arrow { start: spot(start).into(), end: spot(end).into() }
            }
            Position::Stroke { points } => {
                let step = points.len().div_ceil(STROKE_POINTS);
                let kept =
                    |(index, _): &(usize, &Point)| index % step == 0 || index + 1 == points.len();
                Self::Stroke {
                    points: points
                        .iter()
                        .enumerate()
                        .filter(kept)
                        .map(|(_, point)| spot(point))
                        .collect(),
                }
            }
            &Position::Area(Rect { x, y, w, h }) => {
                Self::Area { x: whole(x), y: whole(y), w: whole(w), h: whole(h) }
            }
            Position::Spot(point) => spot(point),
        }
    }
}

/// Turns stored notes into annotations.
pub(crate) struct Presenter<'a> {
    pub detail: Detail,
    pub pictures: Pictures,
    /// The agent's own project.
    pub project: Option<&'a Path>,
    /// Whether to cut a note's lists down to what a client accepts in one result.
    pub bounded: bool,
}

impl Presenter<'_> {
    pub fn annotation(&self, entry: Entry) -> Annotation {
        let Entry { note, news, located, .. } = entry;
        let (detail, draft) = (self.detail, note.draft);
        let project = note.project.as_deref().or(self.project);
        let locations = located.filter(|located| Some(&*located.project) == project);
        let mut locations = locations.into_iter().flat_map(|located| located.marks);
        let other_marks = draft.marks.len() - 1;
        let mut marks = draft
            .marks
            .into_iter()
            .map(|mark| self.mark(mark, locations.next().unwrap_or_default(), project));
        let mark = marks.next().expect("the store refuses a note without a mark");
        let marks = self.as_many_as_fit(marks);
        let messages = note.thread.len();
        let mut thread = self.as_many_as_fit(note.thread.into_iter().rev().map(message));
        thread.reverse();
        let path = |id: &PictureId| self.pictures.path(id);
        let full = detail == Detail::Full;
        Annotation {
            id: draft.id,
            number: draft.number,
            change: news.filter(|_| note.status.is_open()),
            comment: filled(draft.comment),
            intent: draft.intent,
            severity: draft.severity,
            status: Some(note.status)
                .filter(|&status| detail > Detail::Brief || status != Status::Pending),
            url: note.url,
            mark,
            marks_omitted: Some(other_marks - marks.len()).filter(|&count| count > 0),
            marks: listed(marks),
            earlier_messages: Some(messages - thread.len()).filter(|&count| count > 0),
            thread: listed(thread),
            proof: note.proof.filter(|_| detail > Detail::Brief).map(|proof| proof.summary),
            reference_paths: listed(draft.references.iter().filter_map(path).collect()),
            viewport_width: draft.viewport.width,
            screenshot_path: note
                .screenshot
                .as_ref()
                .filter(|_| detail > Detail::Brief)
                .and_then(path),
            project: note.project.filter(|own| Some(&**own) != self.project),
            session_id: detail.beyond_brief(note.session_id),
            viewport: full.then_some(draft.viewport),
            steps: listed(draft.steps).filter(|_| full),
            console: listed(draft.console).filter(|_| full),
        }
    }

    fn mark(&self, mark: Mark, location: Location, project: Option<&Path>) -> MarkView {
        let detail = self.detail;
        // With no element, the place is all that there is to go by.
        let placed = detail > Detail::Brief || mark.element.is_none();
        let (name, within, context) = match mark.element {
            Some(element) => (Some(element.name), element.within, element.context),
            None => (None, None, None),
        };
        let mut candidates = location.candidates;
        candidates.truncate(if detail == Detail::Brief { 2 } else { 5 });
        let encloses = mark.encloses.into_iter().map(|name| element(name, Detail::Brief));
        let crop = mark.crop.filter(|_| detail > Detail::Brief);
        MarkView {
            kind: mark.kind,
            element: name.map(|name| element(name, detail)),
            within: within.and_then(filled),
            selected_text: mark.quote.map(|quote| quote.exact),
            source: location.source.map(|Source { file, line, column, components }| SourceView {
                file,
                line,
                column,
                components: detail.beyond_brief(components).and_then(listed),
            }),
            source_candidates: listed(candidates),
            tweaks: listed(mark.tweaks),
            from: mark.from.map(|from| element(from.name, Detail::Brief)),
            region: mark.region.map(|name| element(name, detail)),
            encloses: detail
                .beyond_brief(encloses)
                .map(|all| self.as_many_as_fit(all))
                .and_then(listed),
            color: detail.beyond_brief(mark.color),
            position: placed.then(|| Pixels::of(&mark.position)),
            crop_path: crop.and_then(|crop| self.pictures.path(&crop.picture)),
            context: context
                .filter(|_| detail == Detail::Full)
                .map(|context| source::relative_context(project, context)),
        }
    }

    /// The first item always, and those after it while there is room.
    fn as_many_as_fit<T: Serialize>(&self, items: impl Iterator<Item = T>) -> Vec<T> {
        let mut used = 0;
        let fits = |item: &T| {
            let first = used == 0;
            used += json_length(item);
            first || !self.bounded || used <= LIST_BYTES
        };
        items.take_while(fits).collect()
    }
}

fn element(name: ElementName, detail: Detail) -> ElementView {
    ElementView {
        selector: name.selector,
        element_text: name.element_text.and_then(filled),
        tag_name: detail.beyond_brief(name.tag_name),
        classes: detail.beyond_brief(name.classes).and_then(listed),
        fallback_selectors: detail.beyond_brief(name.fallback_selectors).and_then(listed),
        content_hash: name.content_hash.filter(|_| detail > Detail::Brief),
    }
}

fn message(ThreadMessage { role, kind, text, .. }: ThreadMessage) -> MessageView {
    MessageView {
        role,
        kind: Some(kind).filter(|&kind| kind != MessageKind::Reply),
        text: filled(text),
    }
}

fn filled<T: std::ops::Deref<Target = str>>(text: T) -> Option<T> {
    (!text.is_empty()).then_some(text)
}

pub(super) fn listed<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

pub(crate) fn json_length(value: &impl Serialize) -> usize {
    // Room for a usual note, so that it is not grown step by step.
    let mut json = Vec::with_capacity(2048);
    serde_json::to_writer(&mut json, value).map_or(0, |()| json.len())
}
