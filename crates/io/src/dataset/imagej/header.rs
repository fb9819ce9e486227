//! Where a `.roi` file has what, after ImageJ's `ij.io.RoiDecoder`. All numbers are big-endian.

use aog_vision::Point;

pub(super) const MAGIC: &[u8] = b"Iout";

// Places in the first header.
pub(super) const VERSION: usize = 4;
pub(super) const TYPE: usize = 6;
/// Top, left, bottom and right.
pub(super) const EDGES: usize = 8;
pub(super) const COUNT: usize = 16;
/// A box below a pixel, as four floats; or a count that does not fit 16 bits.
pub(super) const FINE_BOX: usize = 18;
pub(super) const PATH_LENGTH: usize = 36;
pub(super) const SUBTYPE: usize = 48;
pub(super) const OPTIONS: usize = 50;
pub(super) const POSITION: usize = 56;
pub(super) const SECOND_HEADER: usize = 60;
/// Of each header. Coordinates follow the first.
pub(super) const LENGTH: usize = 64;

// Places in the second header. A text has its place, and then its length.
/// Channel, slice and frame.
pub(super) const STACK_POSITION: usize = 4;
pub(super) const NAME: usize = 16;
pub(super) const PROPERTIES: usize = 40;

// Types.
pub(super) const POLYGON: u8 = 0;
pub(super) const RECTANGLE: u8 = 1;
pub(super) const OVAL: u8 = 2;
pub(super) const FREEHAND: u8 = 7;
pub(super) const TRACED: u8 = 8;
pub(super) const POINTS: u8 = 10;

/// The subtypes of a rectangle that holds a text or a picture.
pub(super) const OVERLAYS: [u16; 2] = [1, 4];
/// The option of coordinates below a pixel.
pub(super) const SUB_PIXEL: u16 = 128;

// The steps of a composite's path, as in Java's `PathIterator`. Steps 2 and 3 are Bézier curves of that degree.
pub(super) const MOVE: u8 = 0;
pub(super) const LINE: u8 = 1;
pub(super) const CLOSE: u8 = 4;

/// ImageJ counts points from the middle of the first pixel, and areas from its corner.
pub(super) const POINT_ORIGIN: Point = Point::new(0.5, 0.5);

// Our own properties, which ImageJ keeps.
pub(super) const CLASS: &str = "class: ";
pub(super) const PHOTO: &str = "image: ";
