//! What a picture file is, by its header.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, ImageReader, Limits};

use crate::{
    model::limits::{PICTURE_BYTES, PICTURE_PIXELS},
    protocol::{Failure, FailureCode},
};

/// Memory for all but the pixels. A PNG's colour profile is compressed, and can be of any size.
const HEADER_BYTES: u64 = PICTURE_BYTES as u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
}

impl Format {
    pub fn extension(self) -> &'static str {
        self.codec().extensions_str()[0]
    }

    pub fn mime(self) -> &'static str {
        self.codec().to_mime_type()
    }

    fn codec(self) -> ImageFormat {
        match self {
            Self::Png => ImageFormat::Png,
            Self::Jpeg => ImageFormat::Jpeg,
        }
    }
}

/// Accepts a PNG or JPEG within the limits, without decoding it.
pub fn check(bytes: &[u8]) -> Result<Format, Failure> {
    header(bytes).map(|(format, _)| format)
}

/// The format, width and height.
pub fn header(bytes: &[u8]) -> Result<(Format, (u32, u32)), Failure> {
    if bytes.len() > PICTURE_BYTES {
        return Err(FailureCode::TooLarge.because(format!(
            "This picture is over the limit of {} MB. Use a smaller one.",
            PICTURE_BYTES >> 20
        )));
    }
    let unreadable = || {
        FailureCode::Invalid
            .because("This picture is not a readable PNG or JPEG. Save it as one and try again.")
    };
    let format = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => Format::Png,
        Ok(ImageFormat::Jpeg) => Format::Jpeg,
        _ => return Err(unreadable()),
    };
    let reader = reader(bytes, format, HEADER_BYTES);
    let (width, height) = reader.into_dimensions().map_err(|_| unreadable())?;
    check_size(width, height)?;
    Ok((format, (width, height)))
}

fn reader(bytes: &[u8], format: Format, most_memory: u64) -> ImageReader<Cursor<&[u8]>> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(most_memory);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format.codec());
    reader.limits(limits);
    reader
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), Failure> {
    if u64::from(width) * u64::from(height) > PICTURE_PIXELS {
        return Err(FailureCode::TooLarge.because(format!(
            "A picture of {width} by {height} is over the limit of {} million pixels. Use a \
             smaller one.",
            PICTURE_PIXELS / 1_000_000
        )));
    }
    Ok(())
}

pub(super) fn decode(bytes: &[u8]) -> anyhow::Result<DynamicImage> {
    let (format, (width, height)) = header(bytes)?;
    let pixel_bytes = 8 * u64::from(width) * u64::from(height);
    reader(bytes, format, HEADER_BYTES + pixel_bytes).decode().map_err(|error| {
        FailureCode::Invalid.because(format!("This picture is damaged ({error}).")).into()
    })
}

pub(super) fn encode(image: &DynamicImage, format: Format) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format.codec())?;
    Ok(bytes.into_inner())
}

#[cfg(test)]
mod tests {
    use super::{super::samples::*, *};

    #[test]
    fn png_and_jpeg_are_known_by_their_headers() {
        let image = plain(4, 4, RED);
        for (format, extension) in [(Format::Png, "png"), (Format::Jpeg, "jpg")] {
            let bytes = encode(&image.clone().into(), format).unwrap();
            assert_eq!(check(&bytes).map(Format::extension), Ok(extension));
        }
    }

    #[test]
    fn anything_else_is_refused() {
        let cut = &png(plain(4, 4, RED))[..20];
        for bytes in [b"", &b"<svg onload=alert(1)>"[..], b"GIF89a\x01\0\x01\0", cut] {
            assert_eq!(check(bytes).unwrap_err().code, FailureCode::Invalid);
        }
    }

    #[test]
    fn a_small_file_that_claims_a_huge_picture_is_refused_undecoded() {
        let mut bytes = encode(&plain(4, 4, RED).into(), Format::Jpeg).unwrap();
        let frame = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        bytes[frame + 5..frame + 9].copy_from_slice(&[0x30, 0, 0x30, 0]);
        assert_eq!(check(&bytes).unwrap_err().code, FailureCode::TooLarge);
    }
}
