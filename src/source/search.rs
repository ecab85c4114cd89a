//! Guesses where elements are written, where no framework says.
//!
//! One pass over the project finds which files hold which clues. Rare clues count for more. The
//! best few files are then read closely, for a tag with the clues around it.

use std::{collections::HashMap, num::NonZero, path::Path, thread};

use super::{
    clues::{Clue, clues_of},
    files::{Files, Kind, kind_of},
    line::best_line,
    needles::Needles,
    translations,
};
use crate::model::{SourceCandidate, SourceTrail};

const MOST_CANDIDATES: usize = 3;
/// How many files are read closely for one element.
const SHORTLIST: usize = 40;
/// A candidate with less than this share of the best one's score is noise.
const CONTENDER: f32 = 0.5;
/// Below this, all that was found is what most files have.
const LEAST_SCORE: f32 = 0.4;

/// A file, and the needles in it.
type Hit<'a> = (&'a str, Vec<usize>);

/// The candidates for each element, best first.
pub fn search(files: &Files, trails: &[SourceTrail]) -> Vec<Vec<SourceCandidate>> {
    if trails.is_empty() {
        return Vec::new();
    }
    let mut clues: Vec<Vec<Clue>> = trails.iter().map(|trail| clues_of(&trail.lineage)).collect();
    let (catalogues, sources): (Vec<&str>, Vec<&str>) = files
        .listing()
        .iter()
        .map(String::as_str)
        .partition(|file| translations::is_catalogue(file));
    add_translation_keys(files, &catalogues, &mut clues);

    let mut needles: Vec<&str> = clues.iter().flatten().map(|clue| &*clue.needle).collect();
    needles.sort_unstable();
    needles.dedup();
    let hits = scan(files, &sources, &needles);
    let rarity = rarities(&hits, needles.len(), sources.len());

    let rank = |(trail, clues): (&SourceTrail, &Vec<Clue>)| {
        let weighed = clues.iter().filter_map(|clue| {
            let needle = needles.binary_search(&clue.needle.as_str()).ok()?;
            Some((needle, (clue, clue.weight * rarity[needle])))
        });
        rank(files, &hits, trail, &weighed.collect())
    };
    trails.iter().zip(&clues).map(rank).collect()
}

fn add_translation_keys(files: &Files, catalogues: &[&str], clues: &mut [Vec<Clue>]) {
    let words = clues.iter().flatten().filter(|clue| clue.is_words);
    let words: Vec<&str> = words.map(|clue| &*clue.needle).collect();
    for (file, _) in scan(files, catalogues, &words) {
        let catalogue = files.read(file);
        for clues in clues.iter_mut() {
            let mut keys: Vec<Clue> = Vec::new();
            for clue in clues.iter().filter(|clue| clue.is_words) {
                for key in translations::keys_for(&catalogue, &clue.needle).take(4) {
                    if key.len() > 2 && !clues.iter().chain(&keys).any(|known| known.needle == key)
                    {
                        keys.push(Clue { needle: key.to_owned(), is_words: false, ..*clue });
                    }
                }
            }
            clues.append(&mut keys);
        }
    }
}

/// The files that hold any of the needles, read on every core.
fn scan<'a>(files: &Files, names: &[&'a str], needles: &[&str]) -> Vec<Hit<'a>> {
    let Some(finder) = Needles::new(needles) else { return Vec::new() };
    let scan_share = |names: &[&'a str]| {
        let mut bytes = Vec::new();
        let hits = names.iter().filter_map(|&name| {
            files.read_into(name, &mut bytes);
            let held = finder.held_by(&bytes);
            (!held.is_empty() && !is_minified(&bytes)).then_some((name, held))
        });
        hits.collect::<Vec<_>>()
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get).min(8);
    thread::scope(|scope| {
        let shares = names.chunks(names.len().div_ceil(cores).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| scan_share(share))).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()).collect()
    })
}

fn is_minified(bytes: &[u8]) -> bool {
    bytes.len() > 5000 && !bytes[bytes.len() / 2..][..2500].contains(&b'\n')
}

/// For each needle, from 1 if one file has it towards 0 if all do.
fn rarities(hits: &[Hit], needles: usize, files: usize) -> Vec<f32> {
    let mut holders = vec![0.0_f32; needles];
    for needle in hits.iter().flat_map(|(_, needles)| needles) {
        holders[*needle] += 1.0;
    }
    let all = (files as f32 + 20.0).ln();
    holders.iter().map(|holders| 1.0 - holders.max(1.0).ln() / all).collect()
}

/// How likely a file is to hold a page's markup, by its name.
fn prior(file: &str) -> f32 {
    const ASIDE: [&str; 17] = [
        "test",
        "tests",
        "spec",
        "specs",
        "e2e",
        "cypress",
        "stories",
        "fixtures",
        "mocks",
        "snapshots",
        "docs",
        "dist",
        "build",
        "coverage",
        "min",
        "readme",
        "changelog",
    ];
    let is_aside = |word: &str| ASIDE.iter().any(|aside| word.eq_ignore_ascii_case(aside));
    let aside = if file.split(['/', '.', '_']).any(is_aside) { 0.4 } else { 1.0 };
    aside
        * match kind_of(Path::new(file)) {
            Some(Kind::Template) => 1.0,
            Some(Kind::Code) => 0.8,
            _ => 0.4,
        }
}

fn rank(
    files: &Files,
    hits: &[Hit],
    trail: &SourceTrail,
    clues: &HashMap<usize, (&Clue, f32)>,
) -> Vec<SourceCandidate> {
    let held = |needles: &[usize]| -> Vec<(&Clue, f32)> {
        needles.iter().filter_map(|needle| clues.get(needle).copied()).collect()
    };
    let mut shortlist: Vec<(f32, &Hit)> = hits
        .iter()
        .map(|hit| (held(&hit.1).iter().map(|(_, weight)| weight).sum::<f32>(), hit))
        .filter(|(score, _)| *score > 0.0)
        .map(|(score, hit)| (score * prior(hit.0), hit))
        .collect();
    shortlist.sort_by(|a, b| b.0.total_cmp(&a.0));

    let read = shortlist.into_iter().take(SHORTLIST).filter_map(|(_, (file, needles))| {
        let (score, line) = best_line(files.scan(file).markup(), trail, &held(needles))?;
        Some((score * prior(file), SourceCandidate { file: (*file).to_owned(), line }))
    });
    let mut ranked: Vec<_> = read.collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = ranked.first().map_or(0.0, |(best, _)| best * CONTENDER).max(LEAST_SCORE);
    let contenders = ranked.into_iter().take_while(|(score, _)| *score >= least);
    contenders.take(MOST_CANDIDATES).map(|(_, candidate)| candidate).collect()
}
