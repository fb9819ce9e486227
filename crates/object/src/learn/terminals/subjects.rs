//! The objects that terminals learn from, and the views in which the network is shown them.
//!
//! It sees each object as a search will: in a close-up, and at a glance, where it is small and lies anywhere. A network's
//! features tell where in the view a cell is, and objects that fill their photos would teach that.

use aog_numeric::KFold;
use aog_vision::{Grid, Image, Point, Pose, Pyramid, Rect};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::features::{GLANCE_CELLS, close_grid, image_area};
use crate::learn::clutter::dead_leaves;
use crate::learn::instance::Instance;
use crate::learn::sample::Jitter;

/// An object, with the true places of its parts.
pub(in crate::learn) struct Subject<'a> {
    pub(in crate::learn) image: &'a Image,
    pub(in crate::learn) pose: Pose,
    /// In the image.
    pub(in crate::learn) parts: Vec<Point>,
    pub(in crate::learn) mask: Option<&'a Instance<'a>>,
}

/// The objects of a class.
pub(in crate::learn) struct Subjects<'a> {
    pub(in crate::learn) all: Vec<Subject<'a>>,
    pub(in crate::learn) folds: &'a KFold,
    /// Whether their mirror images are among them, with the sides renamed.
    pub(in crate::learn) symmetric: bool,
    /// The degrees either way by which they are turned.
    pub(in crate::learn) turn: f32,
    /// Whether every part gets a plane, since the large ones do not say where the small ones are.
    pub(in crate::learn) is_loose: bool,
}

impl Subject<'_> {
    /// Its photo with a box of clutter over some of it, and that box. A network sees through a cover unless it is taught
    /// not to.
    pub(super) fn covered(&self, palette: &Image, random: &mut ChaCha8Rng) -> (Image, Rect) {
        /// Of the sides of the object's box.
        const SHARES: std::ops::Range<f32> = 0.25..0.45;

        let bounds = Rect::around(self.parts.iter().copied());
        let [(x, width), (y, height)] = [(bounds.x, bounds.width), (bounds.y, bounds.height)].map(|(start, length)| {
            let side = (length * random.random_range(SHARES)).max(1.0);
            (start + random.random::<f32>() * (length - side), side)
        });
        let clutter = dead_leaves(width as usize, height as usize, palette, random);
        let cover = Rect::new(x, y, width, height);
        let pixel = |column: usize, row: usize| match cover.holds(Point::new(column as f32, row as f32)) {
            true => clutter.pixel((column as f32 - x) as usize, (row as f32 - y) as usize),
            false => self.image.pixel(column, row),
        };
        (Image::from_fn(self.image.width(), self.image.height(), pixel), cover)
    }
}

impl Subjects<'_> {
    /// The frame of the view with this number, which in turn shows each subject one way round and the other.
    pub(super) fn close_grid(&self, subject: usize, pyramid: &Pyramid, number: usize, random: &mut ChaCha8Rng) -> Grid {
        /// About what a parse at a glance gets wrong.
        const JITTER: Jitter = Jitter { size: 0.15, turn: 6.0 };

        let Subject { pose, parts, .. } = &self.all[subject];
        let is_flipped = !self.symmetric && (subject + number / self.all.len()) % 2 == 1;
        let seen = JITTER.around(pose, random);
        let middle = Point::mean(parts.iter().copied());
        let loose: Vec<Point> =
            parts.iter().map(|&part| middle + (part - middle) * (seen.scale / pose.scale)).collect();
        close_grid(pyramid, &Pose { mirrored: pose.mirrored != is_flipped, ..seen }, &loose)
    }

    pub(super) fn far_grid(&self, subject: usize, pyramid: &Pyramid, random: &mut ChaCha8Rng) -> Grid {
        /// Cells along the object.
        const SPANS: std::ops::Range<f32> = 5.0..14.0;
        /// The view reaches at most this share of its side beyond the image.
        const BEYOND: f32 = 0.25;

        let Subject { pose, parts, .. } = &self.all[subject];
        let turn = if self.turn > 0.0 { random.random_range(-self.turn..=self.turn) } else { -pose.angle };
        let mirrored = pose.mirrored != (!self.symmetric && random.random());
        let pose = Pose { angle: pose.angle + turn, mirrored, ..*pose };
        let bounds = Rect::around(parts.iter().map(|&part| pose.to_model(part))).grown(4.0);
        let cell = bounds.width.max(bounds.height) / random.random_range(SPANS);
        let side = cell * (GLANCE_CELLS as f32).sqrt();
        let mut start = |first: f32, length: f32| first - random.random::<f32>() * (side - length);
        let area = Rect::new(start(bounds.x, bounds.width), start(bounds.y, bounds.height), side, side);
        let area = area.intersection(&image_area(pyramid, &pose).grown(BEYOND * side * random.random::<f32>()));
        Grid::covering(&pose, &area, (area.area() / (cell * cell)) as usize)
    }
}
