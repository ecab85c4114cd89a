//! Which of a page's console errors a fix may have caused.

use crate::model::*;

/// The lines of `now` that `then` does not have.
pub fn not_in(then: &[PageLine], now: &[PageLine]) -> Vec<PageLine> {
    let known: Vec<_> = then.iter().map(|line| gist(line)).collect();
    now.iter().filter(|line| !known.contains(&gist(line))).cloned().collect()
}

/// A line without the origins and the queries of its addresses, which differ between machines and
/// between builds.
fn gist(line: &str) -> Vec<&str> {
    let words = line.split_whitespace().map(|word| match word.split_once("://") {
        Some((_, address)) => {
            let path = address.split_once('/').map_or("", |(_, path)| path);
            path.split('?').next().unwrap_or(path)
        }
        None => word,
    });
    words.collect()
}
