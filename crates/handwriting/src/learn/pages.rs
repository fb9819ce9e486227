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
    /// Boxes that hold no symbol of a class, or of any if its name is empty.
    pub counter_examples: Vec<(&'a str, Rect)>,
    /// Whether it is known to hold no further symbol.
    pub is_complete: bool,
}

impl<'a> MarkedPage<'a> {
    /// A page that holds no symbol.
    pub fn background(image: &'a Image) -> Self {
        Self { image, symbols: Vec::new(), ignored: Vec::new(), counter_examples: Vec::new(), is_complete: true }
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
            counter_examples: example.counter_examples.iter().map(|it| (it.label.as_str(), it.bounds)).collect(),
            is_complete: example.is_complete || example.is_background(),
        }
    }
}
