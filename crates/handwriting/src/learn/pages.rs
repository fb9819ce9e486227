//! What training is given.

use aog_vision::{Example, Image, Rect};

/// A page, and what is known of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MarkedPage<'a> {
    /// The scan or photo.
    pub image: &'a Image,
    /// The class and box of each marked symbol. There may be other copies.
    pub symbols: Vec<(&'a str, Rect)>,
    /// Regions that are neither symbol nor other marks.
    pub ignored: Vec<Rect>,
    /// Whether it is known to hold no symbol at all.
    pub is_background: bool,
}

impl<'a> MarkedPage<'a> {
    /// A page that holds no symbol.
    pub fn background(image: &'a Image) -> Self {
        Self { image, symbols: Vec::new(), ignored: Vec::new(), is_background: true }
    }

    /// Those whose boxes have an area, lie on the page, and are not far larger than it.
    pub(super) fn symbols(&self) -> impl Iterator<Item = (&'a str, Rect)> {
        let frame = self.image.bounds();
        let is_sound = move |bounds: &Rect| {
            bounds.width.min(bounds.height) >= 1.0
                && frame.holds(bounds.centre())
                && bounds.area() <= 4.0 * frame.area()
        };
        self.symbols.iter().copied().filter(move |(_, bounds)| is_sound(bounds))
    }
}

impl<'a> From<&'a Example> for MarkedPage<'a> {
    fn from(example: &'a Example) -> Self {
        let symbols = example.objects.iter().filter(|object| !object.is_part());
        Self {
            image: &example.image,
            symbols: symbols.map(|object| (object.label.as_str(), object.bounds)).collect(),
            ignored: example.ignored.iter().map(|region| region.bounds).collect(),
            is_background: example.is_background(),
        }
    }
}
