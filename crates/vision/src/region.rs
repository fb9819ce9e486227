//! A part of every image, such as a title block.

use std::fmt::{Display, Formatter};
use std::str::FromStr;

use crate::Rect;

/// A box in pixels, or in shares of each image's sides.
///
/// ```
/// use aog_vision::{Rect, Region};
///
/// let corner: Region = "75%,50%,25%,50%".parse()?;
/// assert_eq!(corner.in_frame(&Rect::new(0.0, 0.0, 800.0, 600.0)), Rect::new(600.0, 300.0, 200.0, 300.0));
/// assert_eq!("10, 20, 30, 40".parse(), Ok(Region::Pixels(Rect::new(10.0, 20.0, 30.0, 40.0))));
/// assert!("10,20%,30,40".parse::<Region>().is_err());
/// # Ok::<(), &str>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Region {
    /// The same pixels in every image.
    Pixels(Rect),
    /// From 0 to 1 along each side, for images of several resolutions.
    Shares(Rect),
}

impl Region {
    /// Its pixels in an image of this frame.
    pub fn in_frame(&self, frame: &Rect) -> Rect {
        match self {
            Self::Pixels(bounds) => *bounds,
            Self::Shares(bounds) => bounds.stretched(frame.width, frame.height),
        }
    }

    pub(crate) fn has_area(&self) -> bool {
        let (Self::Pixels(bounds) | Self::Shares(bounds)) = self;
        (bounds.x + bounds.y + bounds.area()).is_finite() && bounds.width > 0.0 && bounds.height > 0.0
    }
}

impl FromStr for Region {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str =
            "expected x, y, width and height, all in pixels or all in percent, such as 0,0,800,600 or 70%,80%,30%,20%";
        let number = |cell: &str| cell.trim().trim_end_matches('%').trim().parse().ok();
        let numbers: Option<Vec<f32>> = text.split(',').map(number).collect();
        let Some(&[x, y, width, height]) = numbers.as_deref() else { return Err(EXPECTED) };
        let bounds = Rect::new(x, y, width, height);
        let is_share = |cell: &str| cell.contains('%') || number(cell) == Some(0.0);
        let region = match (text.contains('%'), text.split(',').all(is_share)) {
            (false, _) => Self::Pixels(bounds),
            (true, true) => Self::Shares(Rect::new(x / 100.0, y / 100.0, width / 100.0, height / 100.0)),
            (true, false) => return Err(EXPECTED),
        };
        region.has_area().then_some(region).ok_or(EXPECTED)
    }
}

impl Display for Region {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> std::fmt::Result {
        let (Rect { x, y, width, height }, unit) = match *self {
            Self::Pixels(bounds) => (bounds, ""),
            Self::Shares(bounds) => (bounds.stretched(100.0, 100.0), "%"),
        };
        let cells = [x, y, width, height].map(|length| format!("{}{unit}", (length * 100.0).round() / 100.0));
        formatter.write_str(&cells.join(","))
    }
}
