//! Puts places in compiled scripts through their source maps.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use sourcemap::DecodedMap;
use url::Url;

use crate::model::{SourceFrame, SourceProbe, SourceTrail};

/// The probe's trail, with each frame in its original file. Touches no file.
pub fn trace(probe: SourceProbe) -> SourceTrail {
    let SourceProbe { mut trail, maps } = probe;
    let maps: HashMap<&str, Option<DecodedMap>> = maps
        .iter()
        .map(|map| (&*map.script, sourcemap::decode_slice(map.json.as_bytes()).ok()))
        .collect();
    for frame in &mut trail.frames {
        if let Some(map) = maps.get(&*frame.file) {
            // Without a mapping the line is one of generated code, and worse than none.
            let unmapped = SourceFrame { line: None, column: None, ..frame.clone() };
            *frame = map.as_ref().and_then(|map| original(frame, map)).unwrap_or(unmapped);
        }
        frame.file = path_of(&frame.file).into();
    }
    trail
}

fn original(frame: &SourceFrame, map: &DecodedMap) -> Option<SourceFrame> {
    let token = map.lookup_token(frame.line?.checked_sub(1)?, frame.column?.checked_sub(1)?)?;
    let (source, line) = (token.get_source()?, token.get_src_line());
    let compiled_from = token.sourcemap().get_file().filter(|file| {
        // Vite gives the source's bare name, and its absolute path as the map's file.
        file.strip_suffix(source).is_some_and(|directory| directory.ends_with('/'))
    });
    let file = match (compiled_from, Url::parse(&frame.file)) {
        (Some(file), _) => file.to_owned(),
        (None, Ok(script)) if !is_absolute(source) => {
            script.join(source).map_or_else(|_| source.to_owned(), String::from)
        }
        _ => source.to_owned(),
    };
    let excerpt = token.get_source_view().map(|view| {
        [line.checked_sub(1), Some(line), line.checked_add(1)]
            .map(|line| line.and_then(|line| view.get_line(line)).unwrap_or("").trim().into())
    });
    Some(SourceFrame {
        file: file.into(),
        line: line.checked_add(1),
        column: token.get_src_col().checked_add(1),
        excerpt,
        ..frame.clone()
    })
}

/// On any system, since the dev server's may not be this one.
fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.as_bytes().get(1) == Some(&b':')
}

/// A bundler's name for a file, as a path: absolute if it says so, else from some unknown root.
fn path_of(name: &str) -> String {
    let name = name.replace('\\', "/");
    if let Some((_chunk, module)) = name.split_once("?id=%255Bproject%255D/") {
        // Turbopack names a hot-updated module in the query, encoded twice.
        let module = module.split("+%255B").next().unwrap_or(module).replace('+', " ");
        let decode = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        return decode(&decode(&module));
    }
    let Some((scheme, rest)) = name.split_once("://") else { return name };
    let (_host, path) = rest.split_once('/').unwrap_or_default();
    let path = percent_decode_str(path.split('?').next().unwrap_or(path)).decode_utf8_lossy();
    let absolute = if scheme == "file" { Some(&*path) } else { path.strip_prefix("@fs/") };
    match absolute {
        Some(path) if is_absolute(path) => path.to_owned(),
        Some(path) => format!("/{path}"),
        None => {
            let path = path.strip_prefix("[project]/").unwrap_or(&path);
            path.split_once(")/./").map_or(path, |(_layer, path)| path).to_owned()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ScriptMap;

    fn traced(json: &str) -> SourceFrame {
        let script = "http://localhost:5173/src/App.tsx?t=1";
        let frame =
            SourceFrame { file: script.into(), line: Some(1), column: Some(1), ..<_>::default() };
        let trail = SourceTrail { frames: vec![frame], ..<_>::default() };
        let maps = vec![ScriptMap { script: script.into(), json: json.into() }];
        trace(SourceProbe { trail, maps }).frames.remove(0)
    }

    #[test]
    fn a_frame_is_moved_to_its_original_line() {
        let frame = traced(
            r#"{"version":3,"sources":["App.tsx"],"sourcesContent":["a\n  <p>\nc"],"mappings":"AACE"}"#,
        );
        assert_eq!((&*frame.file, frame.line, frame.column), ("src/App.tsx", Some(2), Some(3)));
        assert_eq!(frame.excerpt, Some(["a".into(), "<p>".into(), "c".into()]));
    }

    #[test]
    fn a_broken_map_leaves_no_line_of_generated_code() {
        for json in ["", "<html>", "{}", r#"{"version":3,"sources":[],"mappings":"ACAA"}"#] {
            assert_eq!(traced(json).line, None, "{json}");
        }
    }

    #[test]
    fn bundlers_names_become_paths() {
        for (name, path) in [
            ("file:///home/a%20b/app/%5Bid%5D/page.tsx", "/home/a b/app/[id]/page.tsx"),
            ("file:///C:/app/page.tsx", "C:/app/page.tsx"),
            ("C:\\app\\page.tsx", "C:/app/page.tsx"),
            ("http://localhost:5173/@fs/repo/ui/Button.tsx?t=5", "/repo/ui/Button.tsx"),
            ("webpack://shop/./src/App.jsx?91c2", "./src/App.jsx"),
            ("webpack-internal:///(rsc)/./app/(shop)/page.tsx", "app/(shop)/page.tsx"),
            ("http://a/_0v._.js?id=%255Bproject%255D/src/A.jsx+%255Bapp%255D+(es)", "src/A.jsx"),
            ("turbopack:///[project]/app/page.tsx", "app/page.tsx"),
        ] {
            assert_eq!(path_of(name), path);
        }
    }
}
