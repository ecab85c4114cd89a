//! `cargo +nightly fuzz run frames`: no stream of bytes may panic a reader of either end's
//! messages, and what it accepts must survive being sent on.

#![no_main]

use annotation_overlay::protocol::{FromExtension, ToExtension, frame};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // As they are, and with each line given its true length, which a fuzzer seldom guesses.
    let framed = |line: &[u8]| [&(line.len() as u32).to_ne_bytes(), line].concat();
    let lines: Vec<_> = bytes.split(|&byte| byte == b'\n').flat_map(framed).collect();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    for stream in [bytes, &lines] {
        let mut reader = frame::Reader::new(stream);
        while let Some(json) = runtime.block_on(reader.next()) {
            let Ok(json) = json else { continue };
            _ = frame::decode::<ToExtension>(&json);
            if let Ok(message) = frame::decode::<FromExtension>(&json) {
                frame::decode::<FromExtension>(&frame::encode(&message)[4..]).unwrap();
            }
        }
    }
});
