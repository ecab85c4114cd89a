//! Native-messaging frames: a 32-bit length in the machine's byte order, then that much JSON.
//!
//! A message too long for one frame travels as `{"type":"chunk","text":…,"last":…}` frames, whose
//! texts join to its JSON.

use std::io;

use byteorder::{ByteOrder, NativeEndian};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncRead, AsyncReadExt, BufReader};

use super::{Failure, FailureCode};
use crate::model::limits::MESSAGE_BYTES;

/// Chrome closes the port on a frame over 1 MB.
const FRAME_BYTES: usize = 1_000_000;
/// Quoting JSON at most doubles it, so a chunk of this much always fits a frame.
const CHUNK_BYTES: usize = 490_000;
const CHUNK_START: &[u8] = br#"{"type":"chunk""#;

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename = "chunk")]
struct Chunk {
    text: String,
    last: bool,
}

/// The bytes that carry `message` to a browser.
pub fn encode_in_chunks(message: &impl Serialize) -> Vec<u8> {
    let whole = encode(message);
    if whole.len() <= FRAME_BYTES {
        return whole;
    }
    let mut rest = str::from_utf8(&whole[4..]).expect("JSON is UTF-8");
    let mut bytes = Vec::new();
    while !rest.is_empty() {
        let text;
        (text, rest) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
        bytes.extend(encode(&Chunk { text: text.to_owned(), last: rest.is_empty() }));
    }
    bytes
}

/// The bytes that carry `message` in one frame.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![0; 4];
    serde_json::to_writer(&mut bytes, message).expect("wire types have only text keys");
    let length = u32::try_from(bytes.len() - 4).unwrap_or(u32::MAX);
    NativeEndian::write_u32(&mut bytes, length);
    bytes
}

/// Reads whole messages, and stays in step with the stream after a bad one.
pub struct Reader<R> {
    input: BufReader<R>,
    /// What is left of a frame that was refused for its length.
    unread: u64,
    joined: Vec<u8>,
    /// Whether the chunks now arriving belong to a refused message.
    dropping: bool,
}

impl<R: AsyncRead + Unpin> Reader<R> {
    pub fn new(input: R) -> Self {
        Self { input: BufReader::new(input), unread: 0, joined: Vec::new(), dropping: false }
    }

    /// The next message's JSON, or `None` at the end of the stream. Not safe to cancel.
    pub async fn next(&mut self) -> Option<Result<Vec<u8>, Failure>> {
        loop {
            match self.frame().await? {
                Ok(frame) if frame.starts_with(CHUNK_START) => {
                    if let Some(message) = self.join(&frame).transpose() {
                        return Some(message);
                    }
                }
                other => return Some(other),
            }
        }
    }

    async fn frame(&mut self) -> Option<Result<Vec<u8>, Failure>> {
        let mut refused = (&mut self.input).take(std::mem::take(&mut self.unread));
        tokio::io::copy(&mut refused, &mut tokio::io::sink()).await.ok()?;

        let header = self.up_to(4).await.ok().filter(|header| !header.is_empty())?;
        if header.len() < 4 {
            return Some(Err(truncated(header.len(), 4)));
        }
        let length = NativeEndian::read_u32(&header) as usize;
        if length > MESSAGE_BYTES {
            self.unread = length as u64;
            return Some(Err(too_large()));
        }
        let body = self.up_to(length).await.ok()?;
        Some(if body.len() < length { Err(truncated(body.len(), length)) } else { Ok(body) })
    }

    async fn up_to(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        (&mut self.input).take(length as u64).read_to_end(&mut bytes).await?;
        Ok(bytes)
    }

    fn join(&mut self, frame: &[u8]) -> Result<Option<Vec<u8>>, Failure> {
        let mut joined = std::mem::take(&mut self.joined);
        let Chunk { text, last } = decode(frame)?;
        if self.dropping {
            self.dropping = !last;
            return Ok(None);
        }
        if joined.len() + text.len() > MESSAGE_BYTES {
            self.dropping = !last;
            return Err(too_large());
        }
        joined.extend_from_slice(text.as_bytes());
        if last {
            return Ok(Some(joined));
        }
        self.joined = joined;
        Ok(None)
    }
}

/// Parses one message.
pub fn decode<T: serde::de::DeserializeOwned>(json: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(json).map_err(|error| {
        FailureCode::Invalid.because(format!(
            "This message could not be read: {error}. If the extension and the program are of \
             different versions, run `annotation-overlay install`."
        ))
    })
}

fn too_large() -> Failure {
    FailureCode::TooLarge.because(format!(
        "This message is over the limit of {} MB. Send fewer notes or pictures at once.",
        MESSAGE_BYTES >> 20
    ))
}

fn truncated(got: usize, expected: usize) -> Failure {
    FailureCode::Invalid.because(format!(
        "The stream ended inside a frame, after {got} of {expected} bytes. Send it again."
    ))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn read_all(bytes: &[u8]) -> Vec<Result<Vec<u8>, Failure>> {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let mut reader = Reader::new(bytes);
        std::iter::from_fn(|| runtime.block_on(reader.next())).collect()
    }

    #[test]
    fn a_long_message_travels_in_frames_that_chrome_accepts() {
        let text = "\"\\é😀".repeat(300_000);
        let bytes = encode_in_chunks(&text);
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let length = NativeEndian::read_u32(rest) as usize;
            assert!(length <= FRAME_BYTES);
            rest = &rest[4 + length..];
        }
        let messages = read_all(&bytes);
        assert_eq!(messages.len(), 1);
        assert_eq!(decode::<String>(messages[0].as_ref().unwrap()).unwrap(), text);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_cut_stream_gives_its_whole_messages_and_at_most_one_error(
            texts in prop::collection::vec(".*", 1..6),
            cut in any::<prop::sample::Index>(),
        ) {
            let frames: Vec<_> = texts.iter().map(encode).collect();
            let bytes = frames.concat();
            let cut = cut.index(bytes.len() + 1);
            let mut read = read_all(&bytes[..cut]).into_iter();
            let mut start = 0;
            for frame in frames {
                if start + frame.len() <= cut {
                    prop_assert_eq!(read.next(), Some(Ok(frame[4..].to_vec())));
                } else if start < cut {
                    prop_assert_eq!(read.next().unwrap().unwrap_err().code, FailureCode::Invalid);
                }
                start += frame.len();
            }
            prop_assert_eq!(read.next(), None);
        }

        #[test]
        fn a_frame_of_any_bytes_leaves_the_next_one_readable(junk: Vec<u8>, chunk: bool) {
            let junk = if chunk { [CHUNK_START, &junk].concat() } else { junk };
            let length = (junk.len() as u32).to_ne_bytes();
            let mut read = read_all(&[&length[..], &junk, &encode(&7)].concat());
            prop_assert_eq!(read.pop(), Some(Ok(b"7".to_vec())));
        }
    }
}
