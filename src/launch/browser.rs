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

pub struct Browser {
    pub devtools: DevTools,
    extension: Value,
    /// The tab that was opened for each URL.
    tabs: HashMap<String, Value>,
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
        let mut browser = Self { devtools, extension: loaded["id"].take(), tabs: HashMap::new() };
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
            let expression = format!("chrome.developerPrivate.{call}");
            let script = json!({ "expression": expression, "awaitPromise": true });
            devtools.call_in(&session, "Runtime.evaluate", script).await?;
        }
        devtools.call("Target.closeTarget", target).await.map(drop)
    }

    /// A click on the button is lost if it comes before the service worker has first run.
    async fn until_listening(&mut self) -> Result<()> {
        let origin = format!("chrome-extension://{}/", self.extension.as_str().unwrap_or_default());
        let worker = loop {
            let created = self.devtools.event(&Value::Null, "Target.targetCreated").await?;
            let target = &created["targetInfo"];
            let is_ours = target["url"].as_str().is_some_and(|url| url.starts_with(&origin));
            if is_ours && target["type"] == "service_worker" {
                break self.devtools.attach(&target["targetId"]).await?;
            }
        };
        self.devtools.until(&worker, "globalThis.chrome?.action?.onClicked.hasListeners()").await?;
        self.devtools.detach(&worker).await
    }

    /// Loads `url` in a new tab and shows the toolbar. Call [`Self::release`] afterwards.
    pub async fn open(&mut self, url: &str) -> Result<Tab> {
        let blank = json!({ "url": "about:blank", "forTab": true });
        let target = self.devtools.call("Target.createTarget", blank).await?["targetId"].take();
        let opened = self.load(&target, url).await;
        // So that tabs do not pile up, a new one replaces the earlier tab of the same URL.
        let to_close = match &opened {
            Ok(tab) => self.replace(&tab.url, target).await,
            Err(_) => Some(target),
        };
        if let Some(target) = to_close {
            _ = self.devtools.call("Target.closeTarget", json!({ "targetId": target })).await;
        }
        opened
    }

    /// Stops debugging the tab.
    pub async fn release(&mut self, tab: &Tab) -> Result<()> {
        self.devtools.detach(&tab.session).await
    }

    pub async fn has_tabs(&mut self) -> bool {
        let filter = json!({ "filter": [{ "type": "page" }] });
        let pages = self.devtools.call("Target.getTargets", filter).await;
        pages.is_ok_and(|pages| !pages["targetInfos"][0].is_null())
    }

    /// Remembers `target`, and gives the tab before it if that still shows `url`.
    async fn replace(&mut self, url: &str, target: Value) -> Option<Value> {
        let earlier = self.tabs.insert(url.to_owned(), target)?;
        (self.url_of(&earlier).await.ok()? == url).then_some(earlier)
    }

    async fn url_of(&mut self, target: &Value) -> Result<String> {
        let found =
            self.devtools.call("Target.getTargetInfo", json!({ "targetId": target })).await?;
        Ok(found["targetInfo"]["url"].as_str().unwrap_or_default().to_owned())
    }

    async fn load(&mut self, target: &Value, url: &str) -> Result<Tab> {
        let devtools = &mut self.devtools;
        let session = devtools.attach(target).await?;
        let page = devtools.attach_within(&session).await?;

        devtools.call_in(&page, "Page.enable", json!({})).await?;
        devtools.clear_events();
        let outcome = devtools.call_in(&page, "Page.navigate", json!({ "url": url })).await?;
        if let Some(error) = outcome["errorText"].as_str() {
            bail!("Cannot open {url}: {error}. Check the address, and that its server is running.");
        }
        _ = timeout(LOAD_TIMEOUT, devtools.event(&page, "Page.loadEventFired")).await;

        devtools.call_in(&page, "Page.bringToFront", json!({})).await?;
        let press = json!({ "id": self.extension, "targetId": target });
        devtools.call("Extensions.triggerAction", press).await?;
        devtools.until(&page, "document.querySelector('annotation-overlay')").await?;
        Ok(Tab { url: self.url_of(target).await?, page, session })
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
