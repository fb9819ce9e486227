//! Items filed by where they lie, so that finding an item's neighbours takes no longer in a larger image.

use std::collections::HashMap;

use crate::Rect;

/// The numbers of boxes, in a grid of squares.
#[derive(Debug, Clone)]
pub struct ByPlace {
    side: f32,
    squares: HashMap<[i64; 2], Vec<usize>>,
}

impl ByPlace {
    /// With room for any of these boxes.
    pub fn new(boxes: impl Iterator<Item = Rect>) -> Self {
        Self { side: boxes.map(|bounds| bounds.width.max(bounds.height)).fold(1.0, f32::max), squares: HashMap::new() }
    }

    /// Files a box under its number.
    pub fn insert(&mut self, bounds: &Rect, index: usize) {
        self.squares.entry(self.square(bounds)).or_default().push(index);
    }

    /// All whose boxes meet this one, and some others.
    pub fn near(&self, bounds: &Rect) -> impl Iterator<Item = usize> + use<'_> {
        let [x, y] = self.square(bounds);
        (0..9).filter_map(move |at| self.squares.get(&[x + at % 3 - 1, y + at / 3 - 1])).flatten().copied()
    }

    fn square(&self, bounds: &Rect) -> [i64; 2] {
        [bounds.x, bounds.y].map(|at| i64::from((at / self.side).floor() as i32))
    }
}
