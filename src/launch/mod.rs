//! The agent's own browser.

use crate::home::Home;

pub async fn open(_: &Home, _: Option<&str>) -> anyhow::Result<String> {
    anyhow::bail!("This version has no browser of its own. Open the page in yours.")
}
