//! Places the cards of a part tree from left to right, a column for each depth.
//!
//! Leaves are most of a tree, so those of one parent share a row, and hang from a rail above it.

use aog_vision::{PartSketch, Point, Rect};

pub(super) const PADDING: f32 = 11.0;
pub(super) const TITLE_HEIGHT: f32 = 20.0;
const RAIL_HEIGHT: f32 = 14.0;

pub(super) struct Placed<'a> {
    pub(super) sketch: &'a PartSketch,
    pub(super) title: String,
    pub(super) card: Rect,
    /// Where each picture goes.
    pub(super) frames: Vec<Rect>,
    /// Where the edge from the parent arrives.
    pub(super) inlet: Point,
    /// Where the edges to the children leave.
    pub(super) outlet: Point,
    /// The height of the rail, if the children hang from one.
    pub(super) rail: Option<f32>,
    pub(super) children: Vec<Placed<'a>>,
    level: usize,
}

/// The tree with its top-left corner at `origin`, and the width and height that it takes.
pub(super) fn place(root: &PartSketch, origin: Point) -> (Placed<'_>, Point) {
    let mut root = Placed::measure(root);
    let mut widths = Vec::new();
    root.widen_columns(0, &mut widths);
    let extent = Point::new(root.arrange(origin, &widths) - origin.x, root.height());
    (root, extent)
}

impl<'a> Placed<'a> {
    /// Sizes the cards, each at the origin.
    fn measure(sketch: &'a PartSketch) -> Self {
        const FOOT_HEIGHT: f32 = 7.0;
        /// A generous mean width of the titles' characters.
        const CHARACTER_WIDTH: f32 = 7.0;
        let children: Vec<_> = sketch.children.iter().map(Self::measure).collect();
        let level = children.iter().map(|child| child.level + 1).max().unwrap_or(0);
        let frames = frames(sketch, level);
        let title = title(&sketch.node);
        let pictures = Rect::around(frames.iter().flat_map(Rect::corners));
        let width = pictures.width.max(title.chars().count() as f32 * CHARACTER_WIDTH) + 2.0 * PADDING;
        let card = Rect::new(0.0, 0.0, width, TITLE_HEIGHT + pictures.height + FOOT_HEIGHT);
        Self {
            sketch,
            title,
            card,
            frames,
            inlet: Point::default(),
            outlet: Point::default(),
            rail: None,
            children,
            level,
        }
    }

    fn widen_columns(&self, depth: usize, widths: &mut Vec<f32>) {
        widths.resize(widths.len().max(depth + 1), 0.0);
        widths[depth] = widths[depth].max(self.card.width);
        self.children.iter().for_each(|child| child.widen_columns(depth + 1, widths));
    }

    fn children_height(&self) -> f32 {
        let heights = self.children.iter().map(Self::height);
        match self.level {
            0 => 0.0,
            1 => RAIL_HEIGHT + heights.fold(0.0, f32::max),
            _ => heights.map(|height| height + self.gap()).sum::<f32>() - self.gap(),
        }
    }

    fn height(&self) -> f32 {
        self.card.height.max(self.children_height())
    }

    /// Wider higher up, so that the branches stand apart.
    fn gap(&self) -> f32 {
        const ROW_GAP: f32 = 10.0;
        ROW_GAP * self.level.saturating_sub(1).max(1) as f32
    }

    /// Moves the subtree to `corner`, given the widths of its column and those after it. Returns its right edge.
    fn arrange(&mut self, corner: Point, widths: &[f32]) -> f32 {
        const COLUMN_GAP: f32 = 56.0;
        let height = self.height();
        let gap = self.gap();
        self.move_card(Point::new(corner.x, corner.y + (height - self.card.height) / 2.0));
        let mut next = corner + Point::new(widths[0] + COLUMN_GAP, (height - self.children_height()) / 2.0);
        self.rail = (self.level == 1).then_some(next.y + 1.0);
        let mut right = self.outlet.x;
        for child in &mut self.children {
            if self.rail.is_some() {
                child.move_card(next + Point::new(0.0, RAIL_HEIGHT));
                child.inlet = Point::new(child.outlet.x - PADDING - 2.0, child.card.y);
                right = child.outlet.x;
                next.x = next.x + widths[1] + gap;
            } else {
                right = right.max(child.arrange(next, &widths[1..]));
                next.y += child.height() + gap;
            }
        }
        right
    }

    fn move_card(&mut self, corner: Point) {
        for rect in self.frames.iter_mut().chain([&mut self.card]) {
            rect.x += corner.x;
            rect.y += corner.y;
        }
        self.inlet = Point::new(self.card.x, self.card.centre().y);
        self.outlet = self.inlet + Point::new(self.card.width, 0.0);
    }
}

/// A grid of equal cells, in the shape of the first picture.
fn frames(sketch: &PartSketch, level: usize) -> Vec<Rect> {
    const PICTURE_GAP: f32 = 3.0;
    /// The longer side of a picture and the pictures in a row, for leaves, their parents, and so on up.
    const PICTURES_BY_LEVEL: [(f32, usize); 4] = [(32.0, 6), (52.0, 6), (84.0, 3), (190.0, 1)];
    let (side, columns) = PICTURES_BY_LEVEL[level.min(PICTURES_BY_LEVEL.len() - 1)];
    let (width, height) = sketch.pictures.first().map_or((0, 0), |first| crate::raster::fitted(first, side as u32));
    let (width, height) = (width as f32, height as f32);
    let frame = |index: usize| {
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        Rect::new(PADDING + column * (width + PICTURE_GAP), TITLE_HEIGHT + row * (height + PICTURE_GAP), width, height)
    };
    (0..sketch.pictures.len()).map(frame).collect()
}

fn title(name: &str) -> String {
    const MAX_TITLE_CHARACTERS: usize = 40;
    match name.char_indices().nth(MAX_TITLE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}
