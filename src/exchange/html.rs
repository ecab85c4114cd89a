//! The report: one HTML file with its pictures inside. It runs no script and fetches nothing.

use std::{collections::HashSet, fmt, io::Write, path::Path};

use anyhow::Result;
use base64::prelude::*;
use chrono::DateTime;

use super::{
    export::{Album, Sheet, Writer},
    facts::{self, Fact},
};
use crate::{model::*, shots};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub struct Html<W> {
    out: W,
    album: Album,
    /// Notes that were sent together share a screenshot, and it is shown once.
    screenshots: HashSet<PictureId>,
}

impl<W: Write> Html<W> {
    pub fn start(mut out: W, album: Album, project: Option<&Path>, all: &[Status]) -> Result<Self> {
        let name = project.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let title = name.map_or("Feedback".into(), |name| format!("Feedback on {}", Text(&name)));
        write!(
            out,
            "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\
             <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\
             <meta name=\"viewport\" content=\"width=device-width\">\
             <title>{title}</title><style>{}</style>\n<main><header><h1>{title}</h1>\
             <p>{} note{}, exported {}</p><p class=\"tags\">",
            include_str!("report.css"),
            all.len(),
            if all.len() == 1 { "" } else { "s" },
            time(now()),
        )?;
        for status in <Status as clap::ValueEnum>::value_variants() {
            let count = all.iter().filter(|own| *own == status).count();
            if count > 0 {
                write!(out, "<span class=\"{status}\">{count} {status}</span> ")?;
            }
        }
        writeln!(out, "</p></header>")?;
        Ok(Self { out, album, screenshots: HashSet::new() })
    }

    /// `ratio` is the picture's pixels to one of the page's.
    fn figure(&mut self, caption: &str, id: &PictureId, ratio: f64) -> Result<()> {
        let Some(bytes) = self.album.bytes(id)? else { return Ok(()) };
        let Ok((format, (width, height))) = shots::header(&bytes) else { return Ok(()) };
        let [width, height] = [width, height].map(|side| f64::from(side) / ratio.clamp(1.0, 4.0));
        Ok(write!(
            self.out,
            "<figure><figcaption>{caption}</figcaption><img alt=\"{caption}\" loading=\"lazy\" \
             width=\"{width:.0}\" height=\"{height:.0}\" src=\"data:{};base64,{}\"></figure>",
            format.mime(),
            BASE64_STANDARD.encode(&bytes)
        )?)
    }

    fn figures<'a>(
        &mut self,
        pictures: impl IntoIterator<Item = (&'a str, &'a PictureId)>,
        ratio: f64,
    ) -> Result<()> {
        write!(self.out, "<div class=\"pictures\">")?;
        pictures.into_iter().try_for_each(|(caption, id)| self.figure(caption, id, ratio))?;
        Ok(write!(self.out, "</div>")?)
    }

    fn facts(&mut self, facts: &[Fact]) -> Result<()> {
        write!(self.out, "<dl>")?;
        for Fact { label, parts } in facts {
            write!(self.out, "<dt>{label}</dt><dd>")?;
            for (joint, value) in parts {
                write!(self.out, "{joint}<code>{}</code>", Text(value))?;
            }
            write!(self.out, "</dd>")?;
        }
        Ok(write!(self.out, "</dl>")?)
    }

    fn words(&mut self, text: &str) -> Result<()> {
        Ok(write!(self.out, "<p class=\"words\" dir=\"auto\">{}</p>", Text(text.trim()))?)
    }

    fn thread(&mut self, thread: &[ThreadMessage]) -> Result<()> {
        write!(self.out, "<ol class=\"thread\">")?;
        for message in thread {
            let (name, deed) = facts::speaker(message);
            let class = if message.role == Role::Person { "person" } else { "agent" };
            let (name, at) = (Text(name), time(message.at));
            write!(self.out, "<li class=\"{class}\"><p><b><bdi>{name}</bdi></b> {deed} {at}</p>")?;
            self.words(&message.text)?;
            write!(self.out, "</li>")?;
        }
        Ok(write!(self.out, "</ol>")?)
    }

    fn proof(&mut self, proof: &Proof, ratio: f64) -> Result<()> {
        write!(self.out, "<section class=\"proof\"><h4>Check of the fix</h4>")?;
        self.words(&[std::slice::from_ref(&proof.summary), &proof.caveats].concat().join(" "))?;
        let Proof { before, after, difference, .. } = proof;
        let pictures = [("Before", before), ("After", after), ("Difference", difference)];
        self.figures(pictures.iter().filter_map(|(name, id)| Some((*name, id.as_ref()?))), ratio)?;
        self.facts(&facts::of_proof(proof))?;
        Ok(write!(self.out, "</section>")?)
    }
}

impl<W: Write> Writer for Html<W> {
    fn page(&mut self, Sheet { title, note, .. }: &Sheet) -> Result<()> {
        let url = Text(&note.url);
        let title = Text(if title.trim().is_empty() { &note.url } else { title });
        write!(self.out, "<h2 dir=\"auto\">{title}</h2><p class=\"address\">")?;
        if ["http://", "https://"].iter().any(|scheme| note.url.starts_with(scheme)) {
            Ok(writeln!(self.out, "<a rel=\"noreferrer\" href=\"{url}\">{url}</a></p>")?)
        } else {
            Ok(writeln!(self.out, "{url}</p>")?)
        }
    }

    fn note(&mut self, sheet: Sheet) -> Result<()> {
        let Note { draft, screenshot, status, thread, proof, created_at, .. } = &sheet.note;
        let ratio = draft.viewport.pixel_ratio;
        if let Some(id) = screenshot.as_ref().filter(|&id| self.screenshots.insert(id.clone())) {
            self.figures([("The page, as it was marked", id)], ratio)?;
        }
        let Draft { id, number, .. } = draft;
        write!(self.out, "<article id=\"note-{id}\"><header><h3>Note {number}</h3>")?;
        write!(self.out, "<p class=\"tags\">")?;
        for (index, label) in facts::labels(&sheet).iter().enumerate() {
            let class = if index == 0 { status.to_string() } else { String::new() };
            write!(self.out, "<span class=\"{class}\">{label}</span> ")?;
        }
        write!(self.out, "</p>{}</header>", time(*created_at))?;
        self.words(&draft.comment)?;
        // A proof shows the first mark as "Before".
        let shown_later = usize::from(proof.as_ref().is_some_and(|proof| proof.before.is_some()));
        let crops = draft.marks.iter().skip(shown_later).filter_map(|mark| mark.crop.as_ref());
        let references = draft.references.iter().map(|id| ("Reference", id));
        self.figures(crops.map(|crop| ("Marked", &crop.picture)).chain(references), ratio)?;
        self.facts(&facts::of_marks(&sheet))?;
        self.thread(thread)?;
        proof.iter().try_for_each(|proof| self.proof(proof, ratio))?;
        Ok(writeln!(self.out, "</article>")?)
    }

    fn finish(&mut self) -> Result<()> {
        writeln!(self.out, "</main></html>")?;
        Ok(self.out.flush()?)
    }
}

fn time(at: Millis) -> String {
    let Some(at) = DateTime::from_timestamp_millis(at) else { return String::new() };
    format!("<time datetime=\"{}\">{}</time>", at.to_rfc3339(), at.format("%-d %b %Y, %H:%M UTC"))
}

/// Text that stays text, in an element or in a quoted attribute.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '"' => f.write_str("&quot;"),
            '\r' => Ok(()),
            _ if is_steering(letter) => f.write_str("\u{fffd}"),
            _ => fmt::Write::write_char(f, letter),
        })
    }
}
