//! The real length of a pixel, as people write it and as microscopes record it.

use std::path::Path;
use std::str::FromStr;

use crate::decode::{TiffNotes, tiff_notes};

/// Each unit as it is written out, and then its other spellings.
const UNITS: [&[&str]; 6] = [
    &["nm", "nanometer", "nanometre"],
    &["um", "µm", "μm", "\\u00b5m", "&#181;m", "&#xb5;m", "micron", "micrometer", "micrometre"],
    &["mm", "millimeter", "millimetre"],
    &["cm", "centimeter", "centimetre"],
    &["m", "meter", "metre"],
    &["in", "inch", "inches"],
];

/// The real length of a pixel's side.
///
/// ```
/// let scale: aog_io::Scale = "0.65 µm".parse()?;
/// assert_eq!((scale.length(), scale.unit()), (0.65, "um"));
/// # Ok::<(), &str>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    length: f64,
    unit: &'static str,
}

impl Scale {
    /// In its unit.
    pub fn length(self) -> f64 {
        self.length
    }

    /// `nm`, `um`, `mm`, `cm`, `m` or `in`; empty for the scale of a TPS file, which names none.
    pub fn unit(self) -> &'static str {
        self.unit
    }

    /// What a TIFF with square pixels records: in OME's XML, as ImageJ does, or as a resolution in centimetres.
    /// Cameras and editors make up a resolution in inches, so that is passed over.
    pub fn of_image(path: impl AsRef<Path>) -> Option<Self> {
        let notes = tiff_notes(path.as_ref())?;
        let [across, down] = in_ome(&notes).or_else(|| by_resolution(&notes))?;
        (across.unit == down.unit && is_near(across.length, down.length)).then_some(across)
    }

    pub(crate) fn without_unit(length: f64) -> Option<Self> {
        (length.is_finite() && length > 0.0).then_some(Self { length, unit: "" })
    }

    /// From a length above 0 and the name of its [`unit`](Self::unit), which may be empty.
    pub fn from_parts(length: f64, unit: &str) -> Option<Self> {
        if unit.is_empty() { Self::without_unit(length) } else { Self::new(length, unit) }
    }

    fn new(length: f64, unit: &str) -> Option<Self> {
        let unit = unit.trim().to_lowercase();
        let is_named = |name: &&str| unit == *name || name.len() > 2 && unit.strip_suffix('s') == Some(name);
        let unit = UNITS.iter().find(|names| names.iter().any(is_named))?[0];
        Some(Self { unit, ..Self::without_unit(length)? })
    }
}

impl FromStr for Scale {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().trim_end_matches("/px").trim_end_matches("/pixel");
        let number = text.trim_end_matches(char::is_alphabetic);
        let length = number.trim().replace(',', ".").parse().ok();
        length
            .and_then(|length| Self::new(length, &text[number.len()..]))
            .ok_or("expected the length of a pixel in nm, um, mm, cm, m or in, such as 0.65um")
    }
}

/// Resolutions are stored as rounded fractions.
fn is_near(one: f64, other: f64) -> bool {
    (one / other - 1.0).abs() < 0.002
}

fn in_ome(notes: &TiffNotes) -> Option<[Scale; 2]> {
    let along = |axis: &str| {
        let length = notes.of_ome(&format!("PhysicalSize{axis}"))?.parse().ok()?;
        Scale::new(length, notes.of_ome(&format!("PhysicalSize{axis}Unit")).unwrap_or("um"))
    };
    let across = along("X")?;
    Some([across, along("Y").unwrap_or(across)])
}

fn by_resolution(notes: &TiffNotes) -> Option<[Scale; 2]> {
    /// What programs write, in dots per inch, when they know nothing.
    const DEFAULT_RESOLUTIONS: [f64; 2] = [72.0, 96.0];
    const CENTIMETRES_PER_INCH: f64 = 2.54;
    const MICROMETRES_PER_CENTIMETRE: f64 = 1e4;
    let is_default = |per_inch: f64| DEFAULT_RESOLUTIONS.iter().any(|&it| is_near(it, per_inch));
    let scale = |pixels: f64| match notes.of_imagej("unit") {
        Some(unit) => Scale::new(1.0 / pixels, unit).filter(|it| it.unit != "in" || !is_default(pixels)),
        None if !notes.is_in_centimetres || pixels == 1.0 || is_default(pixels * CENTIMETRES_PER_INCH) => None,
        None => Scale::new(MICROMETRES_PER_CENTIMETRE / pixels, "um"),
    };
    let [across, down] = notes.resolution?;
    Some([scale(across)?, scale(down)?])
}
