//! The browsers that we know, and the paths of each on each platform.

use std::path::{Path, PathBuf};

use directories::BaseDirs;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Family {
    Chromium,
    Firefox,
}

impl Family {
    /// Its name among the extension's builds and the manifests.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
        }
    }
}

/// A browser's name, its program, and its directory within the platform's directory for them.
type Known = (&'static str, &'static str, &'static str);

// Each list is in the order in which `open` prefers them.
const LINUX: &[Known] = &[
    ("Chrome", "google-chrome-stable", "google-chrome"),
    ("Chrome", "google-chrome", "google-chrome"),
    ("Chromium", "chromium", "chromium"),
    ("Chromium", "chromium-browser", "chromium"),
    ("Edge", "microsoft-edge", "microsoft-edge"),
    ("Chrome Beta", "google-chrome-beta", "google-chrome-beta"),
    ("Chrome Dev", "google-chrome-unstable", "google-chrome-unstable"),
    ("Chrome Canary", "google-chrome-canary", "google-chrome-canary"),
    ("Chrome for Testing", "google-chrome-for-testing", "google-chrome-for-testing"),
    ("Edge Beta", "microsoft-edge-beta", "microsoft-edge-beta"),
    ("Edge Dev", "microsoft-edge-dev", "microsoft-edge-dev"),
    ("Brave", "brave-browser", "BraveSoftware/Brave-Browser"),
    ("Brave", "brave", "BraveSoftware/Brave-Browser"),
    ("Brave Beta", "brave-browser-beta", "BraveSoftware/Brave-Browser-Beta"),
    ("Brave Nightly", "brave-browser-nightly", "BraveSoftware/Brave-Browser-Nightly"),
    ("Vivaldi", "vivaldi", "vivaldi"),
    ("Vivaldi Snapshot", "vivaldi-snapshot", "vivaldi-snapshot"),
    (FIREFOX, "firefox", ".mozilla"),
    (FIREFOX, "firefox-esr", ".mozilla"),
];
const MACOS: &[Known] = &[
    ("Chrome", "Google Chrome", "Google/Chrome"),
    ("Chromium", "Chromium", "Chromium"),
    ("Edge", "Microsoft Edge", "Microsoft Edge"),
    ("Chrome Beta", "Google Chrome Beta", "Google/Chrome Beta"),
    ("Chrome Dev", "Google Chrome Dev", "Google/Chrome Dev"),
    ("Chrome Canary", "Google Chrome Canary", "Google/Chrome Canary"),
    ("Chrome for Testing", "Google Chrome for Testing", "Google/Chrome for Testing"),
    ("Edge Beta", "Microsoft Edge Beta", "Microsoft Edge Beta"),
    ("Edge Dev", "Microsoft Edge Dev", "Microsoft Edge Dev"),
    ("Edge Canary", "Microsoft Edge Canary", "Microsoft Edge Canary"),
    // Here Brave reads Chrome's manifests.
    ("Brave", "Brave Browser", "Google/Chrome"),
    ("Vivaldi", "Vivaldi", "Vivaldi"),
    ("Arc", "Arc", "Arc/User Data"),
    (FIREFOX, "Firefox", "Mozilla"),
    (FIREFOX, "Firefox Developer Edition", "Mozilla"),
];
/// Here the third is a registry key. Chromium's relatives all read Chrome's.
const WINDOWS: &[Known] = &[
    ("Chrome", r"Google\Chrome\Application\chrome.exe", r"Google\Chrome"),
    ("Edge", r"Microsoft\Edge\Application\msedge.exe", r"Microsoft\Edge"),
    ("Chromium", r"Chromium\Application\chrome.exe", "Chromium"),
    ("Chrome Beta", r"Google\Chrome Beta\Application\chrome.exe", r"Google\Chrome"),
    ("Chrome Dev", r"Google\Chrome Dev\Application\chrome.exe", r"Google\Chrome"),
    ("Chrome Canary", r"Google\Chrome SxS\Application\chrome.exe", r"Google\Chrome"),
    ("Brave", r"BraveSoftware\Brave-Browser\Application\brave.exe", r"Google\Chrome"),
    ("Vivaldi", r"Vivaldi\Application\vivaldi.exe", r"Google\Chrome"),
    ("Arc", r"Microsoft\WindowsApps\Arc.exe", r"Google\Chrome"),
    (FIREFOX, r"Mozilla Firefox\firefox.exe", "Mozilla"),
    (FIREFOX, r"Firefox Developer Edition\firefox.exe", "Mozilla"),
];
const FIREFOX: &str = "Firefox";

/// Sandboxed packages, by the directory that each keeps in the person's home. Snap's Firefox is
/// not among them: it starts hosts through a desktop portal, from the usual manifest.
const SANDBOXED: &[(&str, &str)] = &[
    ("Chromium (Snap)", "snap/chromium"),
    ("Brave (Snap)", "snap/brave"),
    ("Vivaldi (Snap)", "snap/vivaldi"),
    ("Chrome (Flatpak)", ".var/app/com.google.Chrome"),
    ("Chromium (Flatpak)", ".var/app/org.chromium.Chromium"),
    ("Edge (Flatpak)", ".var/app/com.microsoft.Edge"),
    ("Brave (Flatpak)", ".var/app/com.brave.Browser"),
    ("Vivaldi (Flatpak)", ".var/app/com.vivaldi.Vivaldi"),
    ("Firefox (Flatpak)", ".var/app/org.mozilla.firefox"),
];

/// Where a browser looks for host manifests.
#[derive(Debug, Clone, PartialEq)]
pub enum ManifestLocation {
    Directory(PathBuf),
    /// Beneath `HKEY_CURRENT_USER\Software`.
    Registry(&'static str),
}

/// One browser on this machine.
#[derive(Debug, Clone)]
pub struct Browser {
    pub name: String,
    pub family: Family,
    pub program: Option<PathBuf>,
    pub location: ManifestLocation,
}

impl Browser {
    /// A browser of the Chromium family that runs with `--user-data-dir`.
    pub fn with_profile(profile: &Path) -> Self {
        let location = if cfg!(windows) {
            ManifestLocation::Registry(r"Google\Chrome")
        } else {
            ManifestLocation::Directory(profile.join("NativeMessagingHosts"))
        };
        Self { name: "Custom profile".into(), family: Family::Chromium, program: None, location }
    }
}

/// The browsers whose program or directory exists, one for each manifest location.
pub fn found() -> Vec<Browser> {
    let Some(base) = BaseDirs::new() else { return Vec::new() };
    let known = match std::env::consts::OS {
        "windows" => WINDOWS,
        "macos" => MACOS,
        _ => LINUX,
    };
    let mut found: Vec<Browser> = Vec::new();
    for &(name, program, directory) in known {
        let family = if name == FIREFOX { Family::Firefox } else { Family::Chromium };
        let program = find_program(&base, family, program);
        let location = location(&base, family, directory);
        let was_used = matches!(&location, ManifestLocation::Directory(hosts) if hosts.parent().is_some_and(Path::exists));
        match found.iter_mut().find(|browser| browser.location == location) {
            Some(same) => same.program = same.program.take().or(program),
            None if program.is_some() || was_used => {
                found.push(Browser { name: name.into(), family, program, location });
            }
            None => {}
        }
    }
    found
}

/// The names of the sandboxed browsers that are here.
pub fn sandboxed() -> Vec<&'static str> {
    let Some(base) = BaseDirs::new() else { return Vec::new() };
    let is_installed = |(_, directory): &&(_, &str)| base.home_dir().join(directory).exists();
    SANDBOXED.iter().filter(is_installed).map(|&(name, _)| name).collect()
}

/// Why a sandboxed browser cannot be used, and what to use instead.
pub fn sandbox_advice(name: &str) -> String {
    format!(
        "{name} cannot be used: its sandbox can neither start the host nor reach the agents' \
         sockets. Use a browser from a .deb or .rpm package instead."
    )
}

fn location(base: &BaseDirs, family: Family, directory: &'static str) -> ManifestLocation {
    if cfg!(windows) {
        ManifestLocation::Registry(directory)
    } else if family == Family::Firefox && !cfg!(target_os = "macos") {
        ManifestLocation::Directory(base.home_dir().join(directory).join("native-messaging-hosts"))
    } else {
        ManifestLocation::Directory(base.config_dir().join(directory).join("NativeMessagingHosts"))
    }
}

fn find_program(base: &BaseDirs, family: Family, name: &str) -> Option<PathBuf> {
    if cfg!(windows) {
        let shared = ["ProgramFiles", "ProgramFiles(x86)"].map(std::env::var_os);
        let roots = shared.into_iter().flatten().map(PathBuf::from);
        let roots = roots.chain([base.data_local_dir().to_owned()]);
        roots.map(|root| root.join(name)).find(|path| path.exists())
    } else if cfg!(target_os = "macos") {
        let inner = if family == Family::Firefox { "firefox" } else { name };
        let program = format!("Applications/{name}.app/Contents/MacOS/{inner}");
        let roots = [Path::new("/"), base.home_dir()];
        roots.into_iter().map(|root| root.join(&program)).find(|path| path.exists())
    } else {
        which::which_all(name).ok()?.find(|path| family == Family::Firefox || !is_snap(path))
    }
}

/// Whether a program is a Snap, or the short script by which Ubuntu's package starts one.
fn is_snap(program: &Path) -> bool {
    let is_script = program.metadata().is_ok_and(|file| file.len() < 20_000);
    program.starts_with("/snap")
        || is_script
            && std::fs::read_to_string(program).is_ok_and(|text| text.contains("/snap/bin/"))
}
