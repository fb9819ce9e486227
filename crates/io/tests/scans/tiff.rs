//! Writes small TIFFs byte by byte, in forms that no encoder at hand offers.

use std::collections::BTreeMap;

use aog_io::{Error, ReadSettings, count_pages, read_page};
use aog_vision::Image;

pub(crate) const BITS: u16 = 258;
pub(crate) const COMPRESSION: u16 = 259;
pub(crate) const PHOTOMETRIC: u16 = 262;
pub(crate) const FILL_ORDER: u16 = 266;
pub(crate) const DESCRIPTION: u16 = 270;
pub(crate) const ORIENTATION: u16 = 274;
pub(crate) const SAMPLES: u16 = 277;
pub(crate) const TILE_WIDTH: u16 = 322;
pub(crate) const EXTRA_SAMPLES: u16 = 338;
pub(crate) const SAMPLE_FORMAT: u16 = 339;
pub(crate) const FLOAT: [(u16, u16); 2] = [(BITS, 32), (SAMPLE_FORMAT, 3)];
const ASCII: u16 = 2;
const SHORT: u16 = 3;

pub(crate) struct Page {
    /// The type and the bytes of each.
    tags: BTreeMap<u16, (u16, Vec<u8>)>,
    chunks: Vec<Vec<u8>>,
}

pub(crate) fn page(size: (u16, u16), tags: &[(u16, u16)], strip: impl IntoIterator<Item = u8>) -> Page {
    let empty = Page { tags: BTreeMap::new(), chunks: vec![strip.into_iter().collect()] };
    let usual = [(256, size.0), (257, size.1), (PHOTOMETRIC, 1)];
    usual.iter().chain(tags).fold(empty, |page, &(tag, value)| page.list(tag, &[value]))
}

impl Page {
    pub(crate) fn list(mut self, tag: u16, values: &[u16]) -> Self {
        self.tags.insert(tag, (SHORT, shorts(values)));
        self
    }

    pub(crate) fn text(mut self, tag: u16, text: &str) -> Self {
        self.tags.insert(tag, (ASCII, text.bytes().chain([0]).collect()));
        self
    }

    pub(crate) fn in_chunks(self, chunks: Vec<Vec<u8>>) -> Self {
        Self { chunks, ..self }
    }
}

pub(crate) fn shorts(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Each page is its chunks, its long values and its directory.
pub(crate) fn tiff(pages: &[Page]) -> Vec<u8> {
    let mut bytes = b"II*\0\0\0\0\0".to_vec();
    let mut link = 4;
    let append = |bytes: &mut Vec<u8>, more: &[u8]| {
        bytes.extend(more);
        (bytes.len() - more.len()) as u16
    };
    for Page { tags, chunks } in pages {
        let offsets: Vec<_> = chunks.iter().map(|chunk| append(&mut bytes, chunk)).collect();
        let lengths: Vec<_> = chunks.iter().map(|chunk| chunk.len() as u16).collect();
        let places = if tags.contains_key(&TILE_WIDTH) { [324, 325] } else { [273, 279] };
        let mut tags = tags.clone();
        tags.extend(places.into_iter().zip([offsets, lengths].map(|values| (SHORT, shorts(&values)))));
        let mut directory = shorts(&[tags.len() as u16]);
        for (tag, (kind, mut value)) in tags {
            directory.extend(shorts(&[tag, kind, value.len() as u16 / if kind == SHORT { 2 } else { 1 }, 0]));
            if value.len() > 4 {
                value = shorts(&[append(&mut bytes, &value)]);
            }
            value.resize(4, 0);
            directory.extend(value);
        }
        let start = append(&mut bytes, &directory);
        bytes[link..link + 2].copy_from_slice(&start.to_le_bytes());
        link = append(&mut bytes, &[0; 4]).into();
    }
    bytes
}

/// Every page of a file, and the one after the last.
pub(crate) fn read_all(bytes: &[u8]) -> Vec<Result<Image, Error>> {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = ReadSettings::default();
    let path = folder.path().join("scan.TIF");
    std::fs::write(&path, bytes).unwrap();
    settings.max_pixels = 1 << 16;
    (1..=count_pages(&path) + 1).map(|page| read_page(&path, page, &settings)).collect()
}

/// The red of each pixel.
#[track_caller]
pub(crate) fn shown(page: Page) -> Vec<u8> {
    read_all(&tiff(&[page])).swap_remove(0).unwrap().rgb().iter().step_by(3).copied().collect()
}
