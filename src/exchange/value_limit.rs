//! Limits the number of values in JSON before it is parsed. A value of two bytes can take a hundred
//! in memory, so a limit on bytes is not enough.

use crate::protocol::{Failure, FailureCode};

/// In one note. A point of a stroke is three.
const JSON_VALUES: usize = 1_000_000;

/// Counts the values in a stream of JSON, to within one for each list and object.
#[derive(Default)]
pub struct ValueLimit {
    count: usize,
    in_string: bool,
    after_backslash: bool,
}

impl ValueLimit {
    /// Counts the next bytes, and fails once the limit is passed.
    pub fn feed(&mut self, json: &[u8]) -> Result<(), Failure> {
        for &byte in json {
            match byte {
                _ if self.after_backslash => self.after_backslash = false,
                b'\\' => self.after_backslash = true,
                b'"' => self.in_string = !self.in_string,
                b',' | b'[' | b'{' if !self.in_string => self.count += 1,
                _ => {}
            }
        }
        if self.count <= JSON_VALUES {
            return Ok(());
        }
        Err(FailureCode::TooLarge.because(format!(
            "One note is over the limit of {JSON_VALUES} JSON values. Shorten its strokes, \
             or split it."
        )))
    }

    /// Starts the count again, for the next item of the same stream.
    pub fn reset(&mut self) {
        self.count = 0;
    }
}
