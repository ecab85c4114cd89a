//! Asking a browser: which tab, and what becomes of its answer.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tokio::task::spawn_blocking;

use super::{Agent, Illustration};
use crate::{
    launch,
    model::*,
    project::{is_same_path, origin_of},
    protocol::*,
    relay, shots,
    store::Depth,
    verify,
};

const QUICK: Duration = Duration::from_secs(5);
/// For a reload or a whole page, and still within the clients' own 60 s.
const SLOW: Duration = Duration::from_secs(40);

#[derive(Debug, Clone, Default, Deserialize, schemars::JsonSchema, clap::Args)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CaptureQuery {
    /// The open tab that shows this page
    #[arg(long)]
    pub url: Option<String>,
    /// Only this element
    #[arg(long)]
    pub selector: Option<String>,
    /// The whole page, not only the viewport
    #[arg(long)]
    pub full_page: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Captured {
    pub ok: bool,
    pub path: PathBuf,
    pub tab_url: PageUrl,
    #[serde(skip)]
    pub picture: PictureId,
}

/// A tab that did as asked.
#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Done {
    pub ok: bool,
    pub enabled: Option<bool>,
    pub tab_url: PageUrl,
}

/// The check of a fix.
#[derive(Debug, Serialize)]
pub struct Verification {
    #[serde(flatten)]
    pub report: serde_json::Value,
    #[serde(skip)]
    pub proof: Proof,
}

impl Verification {
    pub fn illustrations(&self) -> Vec<Illustration> {
        let Proof { before, after, difference, .. } = &self.proof;
        let pictures = [("Before", before), ("After", after), ("Difference", difference)];
        let illustration = |(caption, picture): (&str, &Option<PictureId>)| {
            Some(Illustration { caption: caption.into(), picture: picture.clone()? })
        };
        pictures.into_iter().filter_map(illustration).collect()
    }
}

/// Which tab a request is for.
enum Target<'a> {
    Project,
    Page(&'a str),
    Note(&'a Note),
}

impl Agent {
    /// The connected browsers.
    pub async fn browsers(&self) -> Result<Vec<BrowserInfo>> {
        if relay::live_hosts(&self.home) == 0 {
            return Ok(Vec::new());
        }
        self.endpoint()?.browsers().await
    }

    /// Sends `action` to this agent's project's latest opened tab, else to the active tab.
    pub async fn ask_browser<T: DeserializeOwned>(&self, action: BrowserRequest) -> Result<T> {
        self.ask(Target::Project, action, QUICK).await
    }

    /// Shows or hides the toolbar, with a question for the person.
    pub async fn set_mode(&self, enabled: bool, message: Option<String>) -> Result<Done> {
        message.as_deref().map(check::words).transpose()?;
        let mode: Mode = self.ask_browser(BrowserRequest::SetMode { enabled, message }).await?;
        Ok(Done { ok: true, enabled: Some(mode.enabled), tab_url: mode.tab_url })
    }

    /// Opens a page in the agent's own browser, with the toolbar shown.
    pub async fn open_page(&self, url: &str) -> Result<Done> {
        self.keep_claims_meanwhile();
        let tab_url = launch::open(&self.home, Some(url)).await?.into();
        Ok(Done { ok: true, enabled: None, tab_url })
    }

    /// Takes a new picture.
    pub async fn capture(&self, query: CaptureQuery) -> Result<Captured> {
        let CaptureQuery { url, selector, full_page } = query;
        let url = url.as_deref().map(page_address).transpose()?;
        let target = url.as_deref().map_or(Target::Project, Target::Page);
        let limit = if full_page || selector.is_some() { SLOW } else { QUICK };
        let action = BrowserRequest::Capture { selector, full_page };
        let capture: Capture = self.ask(target, action, limit).await?;
        let pictures = self.store.pictures();
        let keep = move || -> Result<Captured> {
            let picture = PictureId::random();
            let path = pictures.keep(&picture, &shots::assemble(&capture)?)?;
            Ok(Captured { ok: true, path, tab_url: capture.tab_url, picture })
        };
        let captured = spawn_blocking(keep).await??;
        self.memory().capture = Some(captured.clone());
        Ok(captured)
    }

    /// Finds a note's element again, and says what has changed. The pin shows the result.
    pub async fn verify(&self, id: &NoteId, reload: bool) -> Result<Verification> {
        let note = {
            let id = id.clone();
            self.blocking(move |agent| agent.store.note(&id, Depth::Whole)).await?.note
        };
        let edit = verify::last_edit(&note).await;
        let action = BrowserRequest::Inspect { note: Box::new(note.clone()), reload, edit };
        let mut inspection = self.ask_about(&note, action).await?;
        self.survey_other_pages(&note, &mut inspection).await;
        let proof =
            self.blocking(move |agent| verify::prove(&agent.store, &note, inspection)).await?;
        relay::notify_change(&self.home);
        let report = verify::report(&proof, |picture| self.store.pictures().path(picture));
        Ok(Verification { report: serde_json::to_value(report)?, proof })
    }

    /// Sends `action` to the tab that shows a note's page.
    pub(super) async fn ask_about<T: DeserializeOwned>(
        &self,
        note: &Note,
        action: BrowserRequest,
    ) -> Result<T> {
        self.ask(Target::Note(note), action, SLOW).await
    }

    /// A browser request needs no store, and must not wait for a locked one.
    fn keep_claims_meanwhile(&self) {
        let agent = self.clone();
        spawn_blocking(move || agent.keep_claims());
    }

    /// Never asks the person for a tab, because resolving does not need a proof.
    pub(super) async fn prove_if_open(&self, note: &Note) -> Option<Proof> {
        let browsers = self.browsers().await.ok()?;
        let mut tabs = browsers.iter().flat_map(|browser| &browser.tabs);
        tabs.find(|one| is_same_path(&one.tab.url, &note.url))?;
        Some(self.verify(&note.draft.id, false).await.ok()?.proof)
    }

    async fn ask<T: DeserializeOwned>(
        &self,
        target: Target<'_>,
        action: BrowserRequest,
        limit: Duration,
    ) -> Result<T> {
        self.keep_claims_meanwhile();
        let browsers = self.browsers().await?;
        let Some(focused) = browsers.iter().max_by_key(|browser| browser.focused_at) else {
            let message = "No browser is connected. Ask the person to open theirs, with the \
                Annotation Overlay extension, or call open_page. If it is open already, \
                `annotation-overlay doctor` finds the broken link.";
            return Err(FailureCode::NoBrowser.because(message).into());
        };
        let scope = self.memory().latest_scope.clone();
        let fit = |browser: &BrowserInfo, RoutedTab { tab, project }: &RoutedTab| match target {
            Target::Project => {
                let ours =
                    scope.root().is_some() && project.is_some() && scope.covers(project.as_ref());
                ours.then_some([true; 3])
            }
            // An agent may have been given only the start of a long address.
            Target::Page(url) => (PagePassage::from(&*tab.url) == PagePassage::from(url))
                .then_some([*tab.url == *url; 3]),
            Target::Note(note) => {
                let own = note
                    .tab
                    .as_ref()
                    .is_some_and(|own| own.browser == browser.id && own.tab == tab.id);
                let fit = [tab.url == note.url, is_same_path(&tab.url, &note.url), own];
                (origin_of(&tab.url) == origin_of(&note.url)).then_some(fit)
            }
        };
        let tabs =
            browsers.iter().flat_map(|browser| browser.tabs.iter().map(move |tab| (browser, tab)));
        let best = tabs
            .filter_map(|(browser, routed)| Some((fit(browser, routed)?, browser, &routed.tab)))
            .max_by_key(|(fit, _, tab)| (*fit, tab.opened_at));
        let url = match target {
            Target::Project => None,
            Target::Page(url) => Some(url.to_owned()),
            Target::Note(note) => Some(note.url.to_string()),
        };
        let (browser, request) = match best {
            Some((_, browser, tab)) => {
                (browser, TabRequest { tab: Some(tab.id), url: None, action })
            }
            None => (focused, TabRequest { tab: None, url, action }),
        };
        Ok(self.endpoint()?.request(&browser.id, request, limit).await?)
    }
}

/// The address as a note holds it.
fn page_address(url: &str) -> Result<PageUrl, Failure> {
    let parsed = url::Url::parse(url).ok().filter(|url| !url.cannot_be_a_base());
    let public = |mut url: url::Url| {
        _ = (url.set_username(""), url.set_password(None));
        PageUrl::from(url.as_str())
    };
    parsed.map(public).ok_or_else(|| {
        FailureCode::Invalid
            .because("`url` must be a whole address, such as http://localhost:3000/.")
    })
}
