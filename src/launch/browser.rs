//! The running browser: its start, its tabs, and the click on the extension's button.

use std::{collections::HashMap, env, path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tokio::{process::Command, time::timeout};

use super::{ARGUMENTS_VARIABLE, BROWSER_VARIABLE, devtools::DevTools, directory, has_display};
use crate::{
    home::Home,
    setup::{self, browsers},
};

/// A page that loads for longer than this gets its toolbar anyway.
const LOAD_TIMEOUT: Duration = Duration::from_secs(10);
const HAS_OVERLAY: &str = "document.querySelector('annotation-overlay') !== null";
const NO_ANSWER: &str = "The extension does not answer. Run `annotation-overlay doctor`.";

pub struct Browser {
    pub devtools: DevTools,
    extension: Value,
    /// Where each URL that was opened ended up.
    redirects: HashMap<String, String>,
}

/// A tab with its toolbar shown.
pub struct Tab {
    pub url: String,
    /// The debugging session of its page.
    pub page: Value,
    session: Value,
}

impl Browser {
    pub async fn start(home: &Home) -> Result<Self> {
        let profile = directory(home).join(super::PROFILE);
        let is_new = !profile.exists();
        setup::install_profile(home, &profile)?;
        let program = program()?;
        let mut command = Command::new(&program);
        command.arg(format!("--user-data-dir={}", profile.display())).args(arguments()?);
        // In the C locale, as under an agent that strips the environment, the browser cannot open
        // a path that is not ASCII.
        if cfg!(target_os = "linux") && !is_locale_unicode() {
            command.env_remove("LC_ALL").env("LC_CTYPE", "C.UTF-8");
        }
        let mut devtools = DevTools::start(command).with_context(|| {
            format!("Cannot start {}. Name a browser in {BROWSER_VARIABLE}", program.display())
        })?;
        // Branded Chrome ignores --load-extension.
        let loaded = devtools.call("Extensions.loadUnpacked", json!({ "path": home.extension() }));
        let mut loaded = loaded.await.with_context(|| {
            format!(
                "{} did not load the extension. Update it, or name another browser in \
                 {BROWSER_VARIABLE}. Its log is {}",
                program.display(),
                super::log(home).display()
            )
        })?;
        devtools.call("Target.setDiscoverTargets", json!({ "discover": true })).await?;
        let mut browser =
            Self { devtools, extension: loaded["id"].take(), redirects: HashMap::new() };
        browser.until_listening().await?;
        if is_new {
            browser.set_up_profile().await?;
        }
        Ok(browser)
    }

    /// Pins the button, and turns on developer mode, without which an unpacked extension is
    /// switched off when it reloads after an upgrade.
    async fn set_up_profile(&mut self) -> Result<()> {
        let devtools = &mut self.devtools;
        let page = json!({ "url": "chrome://extensions" });
        let target = devtools.call("Target.createTarget", page).await?;
        let session = devtools.attach(&target["targetId"]).await?;
        devtools.until(&session, "location.host && document.readyState === 'complete'").await?;
        let pin = json!({ "extensionId": self.extension, "pinnedToToolbar": true });
        for call in [
            "updateProfileConfiguration({ inDeveloperMode: true })".to_owned(),
            format!("updateExtensionConfiguration({pin})"),
        ] {
            devtools.evaluate(&session, &format!("chrome.developerPrivate.{call}")).await?;
        }
        devtools.call("Target.closeTarget", target).await.map(drop)
    }

    /// A click on the button is lost if it comes before the service worker has first run.
    async fn until_listening(&mut self) -> Result<()> {
        let worker = loop {
            let created = self.devtools.event(&Value::Null, "Target.targetCreated").await?;
            let target = &created["targetInfo"];
            if self.is_our_worker(target) {
                break self.devtools.attach(&target["targetId"]).await?;
            }
        };
        self.devtools.until(&worker, "globalThis.chrome?.action?.onClicked.hasListeners()").await?;
        self.devtools.detach(&worker).await
    }

    /// Loads `url` in a new tab and shows the toolbar. Call [`Self::release`] afterwards.
    pub async fn open(&mut self, url: &str) -> Result<Tab> {
        let blank = json!({ "url": "about:blank", "forTab": true });
        let target = self.devtools.call("Target.createTarget", blank).await?;
        let opened = self.load(&target["targetId"], url).await;
        match &opened {
            Ok(tab) => _ = self.redirects.insert(url.to_owned(), tab.url.clone()),
            Err(_) => _ = self.devtools.call("Target.closeTarget", target).await,
        }
        opened
    }

    /// Brings a tab that already shows `url` to the front, and gives its URL and the extension's id
    /// for it. The user may be typing there, so it is reloaded only if it shows a network error.
    pub async fn reuse(&mut self, url: &str) -> Result<Option<(String, i64)>> {
        let tabs = self.targets("tab").await?;
        let urls = [Some(url), self.redirects.get(url).map(String::as_str)];
        let showing = |url: &str| tabs.iter().find(|tab| tab["url"] == url);
        let Some(tab) = urls.into_iter().flatten().find_map(showing) else { return Ok(None) };
        let target = &tab["targetId"];
        let session = self.devtools.attach(target).await?;
        let page = self.devtools.attach_within(&session).await?;
        let id = self.show_again(target, &page, url).await;
        self.devtools.detach(&session).await?;
        Ok(Some((self.url_of(target).await?, id?)))
    }

    async fn show_again(&mut self, target: &Value, page: &Value, url: &str) -> Result<i64> {
        if self.devtools.evaluate(page, "location.protocol").await? == "chrome-error:" {
            self.navigate(page, url).await?;
        }
        self.devtools.call_in(page, "Page.bringToFront", json!({})).await?;
        let tab = self.active_tab().await?;
        // The extension sees the URL only of a tab that it has access to. There, a click would hide
        // the toolbar.
        if tab["url"].is_null() || self.devtools.evaluate(page, HAS_OVERLAY).await? != true {
            self.click_button(target, page).await?;
        }
        tab["id"].as_i64().context(NO_ANSWER)
    }

    /// Stops debugging the tab.
    pub async fn release(&mut self, tab: &Tab) -> Result<()> {
        self.devtools.detach(&tab.session).await
    }

    pub async fn has_tabs(&mut self) -> bool {
        self.targets("page").await.is_ok_and(|pages| !pages.is_empty())
    }

    async fn targets(&mut self, kind: &str) -> Result<Vec<Value>> {
        let filter = json!({ "filter": [{ "type": kind }] });
        let mut found = self.devtools.call("Target.getTargets", filter).await?;
        Ok(serde_json::from_value(found["targetInfos"].take())?)
    }

    fn is_our_worker(&self, target: &Value) -> bool {
        let origin = format!("chrome-extension://{}/", self.extension.as_str().unwrap_or_default());
        target["type"] == "service_worker"
            && target["url"].as_str().is_some_and(|url| url.starts_with(&origin))
    }

    /// The active tab as the extension sees it. The debugging protocol has ids of its own.
    async fn active_tab(&mut self) -> Result<Value> {
        let workers = self.targets("service_worker").await?;
        let worker = workers.iter().find(|worker| self.is_our_worker(worker)).context(NO_ANSWER)?;
        let session = self.devtools.attach(&worker["targetId"]).await?;
        let query = "chrome.tabs.query({ active: true, lastFocusedWindow: true })";
        let tabs = self.devtools.evaluate(&session, query).await;
        self.devtools.detach(&session).await?;
        Ok(tabs?[0].take())
    }

    async fn url_of(&mut self, target: &Value) -> Result<String> {
        let found =
            self.devtools.call("Target.getTargetInfo", json!({ "targetId": target })).await?;
        Ok(found["targetInfo"]["url"].as_str().unwrap_or_default().to_owned())
    }

    async fn load(&mut self, target: &Value, url: &str) -> Result<Tab> {
        let session = self.devtools.attach(target).await?;
        let page = self.devtools.attach_within(&session).await?;
        self.navigate(&page, url).await?;
        self.devtools.call_in(&page, "Page.bringToFront", json!({})).await?;
        self.click_button(target, &page).await?;
        Ok(Tab { url: self.url_of(target).await?, page, session })
    }

    async fn navigate(&mut self, page: &Value, url: &str) -> Result<()> {
        let devtools = &mut self.devtools;
        devtools.call_in(page, "Page.enable", json!({})).await?;
        devtools.clear_events();
        let outcome = devtools.call_in(page, "Page.navigate", json!({ "url": url })).await?;
        if let Some(error) = outcome["errorText"].as_str() {
            bail!("Cannot open {url}: {error}. Check the address, and that its server is running.");
        }
        _ = timeout(LOAD_TIMEOUT, devtools.event(page, "Page.loadEventFired")).await;
        Ok(())
    }

    async fn click_button(&mut self, target: &Value, page: &Value) -> Result<()> {
        let click = json!({ "id": self.extension, "targetId": target });
        self.devtools.call("Extensions.triggerAction", click).await?;
        self.devtools.until(page, HAS_OVERLAY).await
    }
}

fn program() -> Result<PathBuf> {
    if let Some(chosen) = env::var_os(BROWSER_VARIABLE).filter(|name| !name.is_empty()) {
        return Ok(chosen.into());
    }
    let usable = |browser: browsers::Browser| {
        browser.program.filter(|_| browser.family == browsers::Family::Chromium)
    };
    browsers::found().into_iter().find_map(usable).with_context(|| {
        format!(
            "No Chrome, Chromium, Edge, Brave or Vivaldi was found, outside Snap and Flatpak. \
             Install one, or set {BROWSER_VARIABLE} to its program."
        )
    })
}

fn arguments() -> Result<Vec<String>> {
    let mut arguments = vec![
        "--enable-unsafe-extension-debugging",
        "--no-first-run",
        "--no-default-browser-check",
        "--no-startup-window",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ];
    if !has_display() {
        arguments.extend(["--headless", "--window-size=1280,900"]);
    }
    // Chromium will not start as root with its sandbox.
    if is_root() {
        arguments.push("--no-sandbox");
    }
    let extra = shlex::split(&env::var(ARGUMENTS_VARIABLE).unwrap_or_default())
        .with_context(|| format!("{ARGUMENTS_VARIABLE} has a quote that is not closed."))?;
    Ok(arguments.into_iter().map(String::from).chain(extra).collect())
}

fn is_locale_unicode() -> bool {
    let mut set = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| env::var(name).ok());
    let locale = set.find(|locale| !locale.is_empty()).unwrap_or_default();
    locale.to_lowercase().contains("utf")
}

#[cfg(unix)]
fn is_root() -> bool {
    // SAFETY: it takes no arguments and cannot fail.
    unsafe { libc::geteuid() == 0 }
}

#[cfg(windows)]
fn is_root() -> bool {
    false
}
