//! What a cell holds, and in which order.

/// The side of a cell, in pixels.
pub const SIDE: usize = 4;
/// The number of features of a cell.
pub const CHANNELS: usize = BORDERS + DIRECTIONS.len();
/// The channel that holds the strength of a cell's gradient. The orientations come before it.
pub const STRENGTH: usize = ORIENTATIONS;
/// The channels that hold a cell's hue and saturation.
pub const CHROMA: std::ops::Range<usize> = COLOUR + 1..BORDERS;

pub(super) const ORIENTATIONS: usize = 9;
pub(super) const COLOUR: usize = ORIENTATIONS + 1;
pub(super) const BORDERS: usize = COLOUR + 3;
/// Steps down and across, at 0°, 45°, 90° and 135°.
pub(super) const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 1), (1, 0), (1, -1)];

/// The channel that a mirror makes of this one.
pub fn twin(channel: usize) -> usize {
    match channel {
        ..ORIENTATIONS => (ORIENTATIONS - channel) % ORIENTATIONS,
        BORDERS..CHANNELS => BORDERS + (CHANNELS - channel) % DIRECTIONS.len(),
        _ => channel,
    }
}
