//! What a TIFF's first directory says beside its pixels.

use tiff::decoder::ifd::Value;
use tiff::tags::Tag;

use super::directories;
use super::patched::{Patched, Source, reader};

/// The calibration by which ImageJ stores signed samples of 16 bits.
pub(super) const RAISED: [f32; 2] = [-32_768.0, 1.0];

pub(crate) struct TiffNotes {
    pub(crate) description: String,
    /// Pixels for each unit, across and down.
    pub(crate) resolution: Option<[f64; 2]>,
    pub(crate) is_in_centimetres: bool,
}

impl TiffNotes {
    pub(in crate::decode) fn read(file: &mut dyn Source) -> Option<Self> {
        const CENTIMETRE: u16 = 3;
        let patches = directories::pages(file, 1).ok()?.first()?.patches.clone();
        let mut file = Patched::new(file, patches).ok()?;
        let mut decoder = reader(&mut file).ok()?;
        let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match decoder.find_tag(tag) {
            Ok(Some(Value::Rational(pixels, units))) => Some(f64::from(pixels) / f64::from(units)),
            _ => None,
        });
        Some(Self {
            description: decoder.get_tag_ascii_string(Tag::ImageDescription).unwrap_or_default(),
            resolution: across.map(|across| [across, down.unwrap_or(across)]),
            is_in_centimetres: decoder.find_tag_unsigned(Tag::ResolutionUnit).ok().flatten() == Some(CENTIMETRE),
        })
    }

    /// The first attribute of this name in OME's XML.
    pub(crate) fn of_ome(&self, name: &str) -> Option<&str> {
        let text = &self.description;
        let is_whole = |&(at, _): &(usize, &str)| text[..at].ends_with(char::is_whitespace);
        let (at, _) = text.match_indices(&format!("{name}=")).find(is_whole)?;
        text[at..].split(['"', '\'']).nth(1)
    }

    /// The offset and factor of ImageJ's straight calibration.
    pub(super) fn calibration(&self) -> Option<[f32; 2]> {
        const STRAIGHT_LINE: &str = "0";
        let number = |key: &str| self.of_imagej(key)?.parse().ok();
        (self.of_imagej("cf")? == STRAIGHT_LINE).then_some([number("c0")?, number("c1")?])
    }

    /// The samples of a whole stack that tifffile wrote behind one directory, as its JSON says.
    pub(super) fn truncated_samples(&self) -> Option<usize> {
        let notes: serde_json::Value = serde_json::from_str(&self.description).ok()?;
        let shape = notes["shape"].as_array().filter(|_| notes["truncated"] == true)?;
        shape.iter().try_fold(1, |samples: usize, side| samples.checked_mul(side.as_u64()?.try_into().ok()?))
    }

    /// ImageJ fills the description with lines of `key=value`.
    pub(crate) fn of_imagej(&self, key: &str) -> Option<&str> {
        self.description.strip_prefix("ImageJ")?.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='))
    }
}
