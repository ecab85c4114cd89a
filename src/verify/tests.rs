use image::RgbaImage;
use serde_json::{Value, json};

use super::*;
use crate::shots::samples::*;

/// A red button on a white page, which is scrolled down by `scroll`.
fn page(button: Rect, scroll: i32) -> RgbaImage {
    RgbaImage::from_fn(100, 100, |x, y| {
        if button.contains(rect(x as i32, y as i32 + scroll, 1, 1)) { RED } else { WHITE }
    })
}

fn viewport() -> Value {
    json!({"width": 100, "height": 100, "scrollX": 0, "scrollY": 0, "pixelRatio": 1, "colorScheme": "light"})
}

fn snapshot(text: &str, place: Rect) -> Value {
    json!({"text": text, "attributes": {"class": "buy"}, "styles": {"color": "red"}, "place": place})
}

const BUTTON: Rect = Rect { x: 20.0, y: 40.0, w: 20.0, h: 10.0 };

fn note(text: &str) -> Note {
    let mark = json!({
        "type": "select", "color": "#e94560", "position": BUTTON,
        "element": {"selector": ".buy", "tagName": "button", "rect": BUTTON, "snapshot": snapshot(text, BUTTON)},
        "crop": {"picture": "crop", "area": BUTTON.grown(10.0)},
    });
    serde_json::from_value(json!({
        "id": "note", "number": 1, "comment": "Wider", "marks": [mark], "viewport": viewport(),
        "console": ["old error"], "url": "http://localhost/", "sessionId": "session",
        "tab": {"browser": "browser", "tab": 1},
        "status": "pending", "revision": 1, "seen": true, "createdAt": 0, "updatedAt": 0,
    }))
    .unwrap()
}

fn inspection(text: &str, place: Rect, scroll: i32) -> Inspection {
    let seen = Rect { y: place.y - f64::from(scroll), ..place };
    serde_json::from_value(json!({
        "tabUrl": "http://localhost/", "viewport": viewport(),
        "findings": [{"presence": "shown", "selector": ".buy", "rect": seen, "snapshot": snapshot(text, place)}],
        "photo": tile(page(place, scroll), rect(0, 0, 100, 100)),
    }))
    .unwrap()
}

fn judged(note: &Note, inspection: Inspection) -> Judged {
    let crop = png(image::imageops::crop_imm(&page(BUTTON, 0), 10, 30, 40, 30).to_image());
    judge(note, Some(&crop), inspection, None).unwrap()
}

#[test]
fn a_long_list_of_classes_is_compared_whole_and_reported_by_what_differs() {
    let shared: String = (0..60).map(|number| format!("base-{number} ")).collect();
    let changes = |from: &str, to: &str| {
        let (mut note, mut now) = (note("Buy"), inspection("Buy", BUTTON, 0));
        let then = note.draft.marks[0].element.as_mut().unwrap().snapshot.as_mut();
        for (snapshot, classes) in [(then, from), (now.findings[0].snapshot.as_mut(), to)] {
            snapshot.unwrap().attributes.insert("class".into(), classes.into());
        }
        let changes = judged(&note, now).proof.changes.into_iter();
        changes.map(|it| format!("{} > {}", it.from.unwrap(), it.to.unwrap())).collect::<Vec<_>>()
    };
    let (narrow, wide) = (format!("{shared}px-4"), format!("{shared}px-8 grow"));
    assert_eq!(changes(&narrow, &wide), ["… px-4 > … px-8 grow"]);
    assert!(changes(&narrow[..300], &narrow).is_empty(), "as an earlier release kept it");
}

#[test]
fn scrolling_is_no_change() {
    let Judged { proof, .. } = judged(&note("Buy"), inspection("Buy", BUTTON, 25));
    assert_eq!((proof.verdict, proof.changed_pixels), (Verdict::Unchanged, Some(0.0)));
    assert_eq!(proof.summary, "Nothing changed.");
}

#[test]
fn an_element_that_outgrew_its_crop_gets_three_whole_pictures_of_one_size() {
    let wider = rect(20, 40, 60, 10);
    let Judged { proof, pictures } = judged(&note("Buy"), inspection("Buy now", wider, 0));
    assert_eq!(proof.summary, "Its text and size changed.");
    assert_eq!(proof.pictures().count(), 3);
    for (_, bytes) in &pictures {
        assert_eq!(pixels(bytes).dimensions(), (78, 30));
        assert!(pixels(bytes).pixels().all(|pixel| pixel[3] == u8::MAX));
    }
    // Of the 30 columns of the button that the crop shows, the last 10 were white.
    assert_eq!(proof.changed_pixels, Some(1.0 / 3.0));
}

#[test]
fn the_pictures_follow_an_element_that_moved_far() {
    let Judged { proof, .. } = judged(&note("Buy"), inspection("Buy", rect(60, 70, 20, 10), 0));
    assert_eq!(proof.summary, "Only its position changed.");
    assert_eq!(proof.changed_pixels, Some(0.0));
}

#[test]
fn a_long_text_is_cut_down_to_the_edit() {
    let text = |word| format!("{} {word} {}", "é".repeat(500), "z".repeat(500));
    let Judged { proof, .. } = judged(&note(&text("old")), inspection(&text("new"), BUTTON, 0));
    let expected = format!("…{} new {}…", "é".repeat(39), "z".repeat(39));
    assert_eq!(proof.changes[0].to.as_deref(), Some(&*expected));
}

#[test]
fn only_errors_that_the_note_lacks_are_new() {
    let mut inspection = inspection("Buy", BUTTON, 0);
    inspection.console = vec!["old error".into(), "new error".into()];
    assert_eq!(judged(&note("Buy"), inspection).proof.new_errors, ["new error".into()]);
}

#[test]
fn an_old_error_is_known_at_another_origin_and_none_is_called_new_on_an_imported_note() {
    let mut note = note("Buy");
    note.draft.console = vec!["HTTP 404: https://staging.test/logo.png?v=1".into()];
    let mut inspection = inspection("Buy", BUTTON, 0);
    inspection.console = vec!["HTTP 404: http://localhost/logo.png?v=2".into(), "other".into()];
    assert_eq!(judged(&note, inspection.clone()).proof.new_errors, ["other".into()]);
    note.tab = None;
    let Judged { proof, .. } = judged(&note, inspection);
    assert_eq!((proof.new_errors, proof.undated_errors), (vec![], Some(vec!["other".into()])));
}

#[test]
fn a_doubtful_match_gets_no_verdict() {
    for text in ["Buy", "Sell"] {
        let mut inspection = inspection(text, BUTTON, 0);
        inspection.findings[0].confidence = Some(0.35);
        let Judged { proof, .. } = judged(&note("Buy"), inspection);
        assert_eq!(proof.verdict, Verdict::NotCompared);
        assert!(proof.summary.contains("may be another element"), "{}", proof.summary);
    }
}

#[test]
fn the_numbers_of_a_clock_are_no_change_but_its_words_are() {
    for (text, verdict) in [("At 10:00", Verdict::Unchanged), ("Time: 9:59", Verdict::Changed)] {
        let mut inspection = inspection(text, BUTTON, 0);
        inspection.findings[0].changes_by_itself = Some(true);
        assert_eq!(judged(&note("At 9:59"), inspection).proof.verdict, verdict);
    }
}

#[test]
fn a_note_without_a_crop_still_gets_an_after_picture() {
    let Judged { proof, .. } =
        judge(&note("Buy"), None, inspection("Buy", BUTTON, 0), None).unwrap();
    assert!(proof.after.is_some() && proof.before.is_none() && proof.changed_pixels.is_none());
}

#[test]
fn a_crop_larger_than_any_screen_is_not_compared() {
    let mut note = note("Buy");
    note.draft.marks[0].crop.as_mut().unwrap().area = rect(0, 0, 40, 500_000);
    let Judged { proof, pictures } = judged(&note, inspection("Buy", BUTTON, 0));
    assert_eq!((proof.changed_pixels, pictures.len()), (None, 1));
}

#[test]
fn it_says_what_was_not_compared() {
    let seen = inspection("Buy", BUTTON, 0);
    let unseen = Inspection { photo: None, ..seen.clone() };
    let element = note("Buy");
    let mut drawing = note("Buy");
    drawing.draft.marks[0].element = None;
    let mut place = seen;
    place.findings[0].rect = Some(BUTTON.grown(10.0));
    for (note, inspection, verdict, words) in [
        (&element, &unseen, Verdict::Unchanged, "Its pixels were not compared."),
        (&drawing, &place, Verdict::Unchanged, "Only its pixels were compared."),
        (&drawing, &unseen, Verdict::NotCompared, "Nothing could be compared"),
    ] {
        let Judged { proof, .. } = judged(note, inspection.clone());
        assert_eq!(proof.verdict, verdict);
        assert!(proof.summary.contains(words), "{}", proof.summary);
    }
}

#[test]
fn a_tweak_is_not_said_to_hold_on_a_hidden_element() {
    let mut note = note("Buy");
    let tweak = json!([{"property": "color", "from": "red", "to": "blue"}]);
    note.draft.marks[0].tweaks = serde_json::from_value(tweak).unwrap();
    let mut inspection = inspection("Buy", BUTTON, 0);
    assert_eq!(judged(&note, inspection.clone()).proof.tweaks_hold, Some(true));
    inspection.findings[0].presence = Presence::NotShown;
    assert_eq!(judged(&note, inspection).proof.tweaks_hold, None);
}

#[test]
fn an_inspection_without_findings_is_an_error() {
    let inspection = Inspection { findings: Vec::new(), ..inspection("Buy", BUTTON, 0) };
    assert!(judge(&note("Buy"), None, inspection, None).is_err());
}
