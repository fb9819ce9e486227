//! The numbers in a plane as they are stored, for masks and label images.

use super::layout::{Format, Model};
use super::numbers::Numbers;
use super::plane::Plane;
use super::samples::coloured;
use crate::Cause;
use crate::decode::limits::check_room;
use crate::turn::Turn;

/// An upright plane of numbers, of which neither a palette nor a range changes any.
pub(crate) struct Labels {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// By rows; NaN where there is no data.
    pub(crate) numbers: Vec<f64>,
    /// The colour of each number, if there is a palette that is not all black.
    pub(crate) palette: Option<Vec<[u8; 3]>>,
    /// Whether the samples have more than 8 bits.
    pub(crate) is_deep: bool,
}

impl Labels {
    /// Nothing for colours, transparency, two tones or plain grey bytes, all of which mean what they show.
    pub(super) fn read(plane: &mut Plane) -> Result<Option<Self>, Cause> {
        let layout = &plane.layout;
        let is_plain_byte = layout.bits == 8 && layout.format == Format::Unsigned && !plane.is_inverted;
        let is_shown = plane.palette.is_none() && (is_plain_byte || layout.bits == 1);
        if layout.model != Model::Grey || layout.has_alpha || is_shown {
            return Ok(None);
        }
        check_room((layout.pixels() * size_of::<f64>()) as u64)?;
        let samples = plane.samples()?;
        let layout = &plane.layout;
        let all = Numbers::of(&samples);
        let turn = Turn::of(plane.orientation);
        let (width, height) = turn.pair((layout.width, layout.height));
        let number = |at: usize| {
            let (x, y) = turn.stored_pixel((at % width, at / width), (width, height));
            all.measured((y * layout.width + x) * layout.bands, layout.no_data)
        };
        let palette = plane.palette.as_deref().filter(|palette| palette.iter().any(|&sample| sample > 0));
        Ok(Some(Self {
            width,
            height,
            numbers: (0..width * height).map(number).collect(),
            palette: palette.map(|palette| coloured(0..palette.len() / 3, palette).as_chunks().0.to_vec()),
            is_deep: layout.bits > 8,
        }))
    }

    /// Whether none is a fraction, as those of a map of probabilities are.
    pub(crate) fn are_whole(&self) -> bool {
        self.numbers.iter().all(|number| number.is_nan() || number.fract() == 0.0)
    }

    pub(crate) fn colour(&self, number: f64) -> Option<[u8; 3]> {
        self.palette.as_ref()?.get(number as usize).copied()
    }
}
