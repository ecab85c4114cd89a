//! Reads an exported file or a submission, one note or picture at a time. Nothing in it is trusted.

use std::{
    cell::RefCell,
    fmt,
    io::{self, BufReader, Read},
    marker::PhantomData,
};

use anyhow::Result;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess};

use super::{
    file::{FORMAT, SharedNote, VERSION},
    value_limit::ValueLimit,
};
use crate::{
    model::{limits::*, *},
    protocol::{FailureCode, check},
};

const WHAT_TO_GIVE: &str = "Give the JSON that `annotation-overlay export`, the overlay's export \
    or the standalone script wrote.";

/// One checked part of a file.
pub enum Item {
    Note(Box<SharedNote>),
    Picture(Picture),
}

/// What the file turned out to be.
#[derive(Debug)]
pub enum Kind {
    /// Each note names its own page.
    Export,
    /// The submission, without its notes and pictures.
    Submission(Submission),
}

/// Hands each item to `take` as it is read. A later one may still make the file invalid.
pub fn read(input: impl Read, take: impl FnMut(Item) -> Result<()>) -> Result<Kind> {
    let item = RefCell::new(ItemSize::default());
    // Windows shells write a byte-order mark, or UTF-16.
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(input);
    let limited = SizeLimited { input: text, total: 0, item: &item };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(limited));
    let mut file = File { take, item: &item, refusal: None, header: Header::default() };
    let parsed = de::Deserializer::deserialize_map(&mut json, &mut file).and_then(|()| json.end());
    match (file.refusal, parsed) {
        (Some(refusal), _) => Err(refusal),
        (None, Err(error)) if error.is_io() => Err(io::Error::from(error).into()),
        (None, Err(error)) => Err(invalid(error)),
        (None, Ok(())) => file.header.kind(),
    }
}

fn invalid(cause: impl fmt::Display) -> anyhow::Error {
    // The cause may quote a value of any length.
    let cause = PageLine::from(cause.to_string());
    FailureCode::Invalid.because(format!("It cannot be read: {cause}. {WHAT_TO_GIVE}")).into()
}

/// Stops at a limit before the excess is in memory.
struct SizeLimited<'a, R> {
    input: R,
    total: u64,
    item: &'a RefCell<ItemSize>,
}

/// What has been read since the last note or picture ended.
#[derive(Default)]
struct ItemSize {
    bytes: usize,
    values: ValueLimit,
}

impl<R: Read> Read for SizeLimited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.total += count as u64;
        let mut item = self.item.borrow_mut();
        item.values.feed(&buffer[..count]).map_err(io::Error::other)?;
        item.bytes += count;
        if item.bytes > MESSAGE_BYTES {
            return Err(io::Error::other(format!(
                "One note or picture is over the limit of {} MB. {WHAT_TO_GIVE}",
                MESSAGE_BYTES >> 20
            )));
        }
        check_size(self.total).map(|()| count)
    }
}

/// Refuses a file of this many bytes, if that is past the limit.
pub fn check_size(bytes: u64) -> io::Result<()> {
    if bytes <= IMPORT_BYTES {
        return Ok(());
    }
    let limit = IMPORT_BYTES >> 30;
    Err(io::Error::other(format!("It is over the limit of {limit} GB. Export it in parts.")))
}

/// What is known of the file besides its items.
#[derive(Default)]
struct Header {
    is_export: bool,
    id: Option<ActionId>,
    url: Option<PageUrl>,
    title: PageLine,
    screenshot: Option<PictureId>,
    has_notes: bool,
    marks: usize,
    /// The number of a note that names no page.
    pageless: Option<u32>,
}

impl Header {
    fn kind(self) -> Result<Kind> {
        let Self { id, url, title, screenshot, .. } = self;
        match (self.has_notes, self.is_export, url) {
            (false, ..) => Err(invalid("it has no `notes`")),
            (_, true, _) => match self.pageless {
                Some(number) => Err(invalid(format!("note {number} has no `url`"))),
                None => Ok(Kind::Export),
            },
            (_, false, None) => Err(invalid("it has neither `format` nor `url`")),
            (_, false, Some(url)) => {
                check::address(&url)?;
                check::marks(self.marks)?;
                if self.marks == 0 {
                    let message = "There are no notes. Mark something first.";
                    return Err(FailureCode::Invalid.because(message).into());
                }
                let id = id.unwrap_or_else(ActionId::random);
                let (tab, live, notes, pictures) = (None, false, Vec::new(), Vec::new());
                let header = Submission { id, url, title, tab, live, notes, screenshot, pictures };
                Ok(Kind::Submission(header))
            }
        }
    }
}

struct File<'a, F> {
    take: F,
    item: &'a RefCell<ItemSize>,
    /// Why we stopped the parser. Its own error type would keep only the message.
    refusal: Option<anyhow::Error>,
    header: Header,
}

impl<F: FnMut(Item) -> Result<()>> File<'_, F> {
    fn note(&mut self, note: SharedNote) -> Result<()> {
        note.check()?;
        self.header.marks += note.draft.marks.len();
        if note.url.is_none() {
            self.header.pageless.get_or_insert(note.draft.number);
        }
        (self.take)(Item::Note(Box::new(note)))
    }

    fn picture(&mut self, picture: Picture) -> Result<()> {
        (self.take)(Item::Picture(picture))
    }

    fn refuse<E: de::Error>(&mut self, refusal: anyhow::Error) -> E {
        self.refusal = Some(refusal);
        E::custom("refused")
    }
}

impl<'de, F: FnMut(Item) -> Result<()>> de::Visitor<'de> for &mut File<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with `notes`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "format" if map.next_value::<String>()? == FORMAT => self.header.is_export = true,
                "format" => return Err(de::Error::custom("`format` is another program's")),
                "version" if map.next_value::<u32>()? <= VERSION => {}
                "version" => {
                    let message = "A newer annotation-overlay wrote it. Upgrade, and import again.";
                    return Err(self.refuse(FailureCode::Outdated.because(message).into()));
                }
                "id" => self.header.id = map.next_value()?,
                "url" => self.header.url = map.next_value()?,
                "title" => self.header.title = map.next_value()?,
                "screenshot" => self.header.screenshot = map.next_value()?,
                "notes" => {
                    self.header.has_notes = true;
                    map.next_value_seed(List::of(self, "notes", IMPORT_NOTES, File::note))?;
                }
                "pictures" => {
                    let list = List::of(self, "pictures", IMPORT_PICTURES, File::picture);
                    map.next_value_seed(list)?;
                }
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

/// A list whose items are handed over, and not collected.
struct List<'a, 'b, F, T, Each> {
    file: &'a mut File<'b, F>,
    name: &'static str,
    limit: usize,
    each: Each,
    item: PhantomData<T>,
}

impl<'a, 'b, F, T, Each: Fn(&mut File<'b, F>, T) -> Result<()>> List<'a, 'b, F, T, Each> {
    fn of(file: &'a mut File<'b, F>, name: &'static str, limit: usize, each: Each) -> Self {
        Self { file, name, limit, each, item: PhantomData }
    }
}

impl<'de, F, T, Each> DeserializeSeed<'de> for List<'_, '_, F, T, Each>
where
    Self: de::Visitor<'de, Value = ()>,
{
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, list: D) -> Result<(), D::Error> {
        list.deserialize_seq(self)
    }
}

impl<'de, 'b, F, T, Each> de::Visitor<'de> for List<'_, 'b, F, T, Each>
where
    F: FnMut(Item) -> Result<()>,
    T: DeserializeOwned,
    Each: Fn(&mut File<'b, F>, T) -> Result<()>,
{
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of {}", self.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Self { file, name, limit, each, .. } = self;
        let mut index = 0;
        while let Some(item) = items.next_element()? {
            file.item.borrow_mut().bytes = 0;
            file.item.borrow_mut().values.reset();
            let room = check::at_most(index + 1, limit, name, "Export them in parts");
            if let Err(refusal) = room.map_err(Into::into).and_then(|()| each(file, item)) {
                return Err(file.refuse(refusal.context(format!("{name}[{index}]"))));
            }
            index += 1;
        }
        Ok(())
    }
}
