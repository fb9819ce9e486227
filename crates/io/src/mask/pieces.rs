//! Tells the objects in one binary figure apart.
//!
//! Separate components are separate objects, but for two cases. A small piece near a larger one is a part of it. And
//! an occluder, such as a post, leaves two pieces that face each other along a stretch of even width, which
//! neighbouring objects seldom do. Neither holds in a [crowd].

use std::cmp::Reverse;
use std::collections::BTreeMap;

use aog_vision::Rect;

use super::crowd;
use super::grid::Grid;
use crate::region::Region;

/// A piece far from every object is a stray mark below this share of the largest, or below this many pixels.
const STRAY: (f32, f32) = (0.01, 16.0);
/// The widest occluder, in lengths of the larger piece. No part lies farther.
const CUT_REACH: f32 = 0.75;

struct Piece {
    region: Region,
    area: f32,
    bounds: Rect,
}

/// The objects of a figure, largest first.
pub(crate) fn objects(figure: &Region) -> Vec<Region> {
    let mut components = figure.components();
    components.sort_by_cached_key(|component| Reverse(component.area()));
    if let Some(least_area) = crowd::least_area(&components) {
        components.retain(|component| component.area() as f32 >= least_area);
        return components;
    }
    let pieces: Vec<_> = components.into_iter().map(Piece::new).collect();
    let least_area = pieces.first().map_or(0.0, |largest| (STRAY.0 * largest.area).max(STRAY.1).min(largest.area));
    let mut objects: Vec<Piece> = Vec::new();
    let mut grid = Grid::new(figure.bounds(), pieces.len());
    for piece in pieces {
        let owners = grid.near(piece.bounds).into_iter().filter(|&object| objects[object].owns(&piece));
        let owner = owners.min_by(|&one, &other| objects[one].gap(&piece).total_cmp(&objects[other].gap(&piece)));
        match owner {
            Some(owner) => objects[owner].absorb(piece, least_area),
            None if piece.area >= least_area => objects.push(piece),
            None => continue,
        }
        let changed = owner.unwrap_or(objects.len() - 1);
        grid.list(changed, objects[changed].reach());
    }
    objects.into_iter().map(|object| object.region).collect()
}

impl Piece {
    fn new(region: Region) -> Self {
        Self { area: region.area() as f32, bounds: region.bounds(), region }
    }

    fn absorb(&mut self, piece: Self, least_area: f32) {
        // Specks do not extend the reach, or a trail of them would lead to the next object.
        if piece.area >= least_area {
            self.bounds = Rect::around(self.bounds.corners().into_iter().chain(piece.bounds.corners()));
            self.area += piece.area;
        }
        self.region.runs.extend(piece.region.runs);
    }

    fn reach(&self) -> Rect {
        self.bounds.grown(CUT_REACH * self.bounds.width.max(self.bounds.height) + 1.0)
    }

    fn owns(&self, piece: &Self) -> bool {
        /// A piece below this share of an object's area is too small to be its neighbour.
        const PART_SHARE: f32 = 0.25;
        /// How far such a piece may lie from the object's box, in lengths of that box.
        const PART_REACH: f32 = 0.3;

        let gap = self.gap(piece);
        let length = self.bounds.width.max(self.bounds.height);
        let is_part = piece.area < PART_SHARE * self.area && gap <= PART_REACH * length;
        let is_large = piece.area >= STRAY.0 * self.area;
        is_part || is_large && gap <= CUT_REACH * length && !self.is_copy(piece) && self.is_cut_from(piece)
    }

    /// The distance between the boxes.
    fn gap(&self, other: &Self) -> f32 {
        let one = self.bounds;
        let other = other.bounds;
        let across = (one.x - other.x - other.width).max(other.x - one.x - one.width);
        let down = (one.y - other.y - other.height).max(other.y - one.y - one.height);
        across.max(0.0).hypot(down.max(0.0))
    }

    fn is_copy(&self, other: &Self) -> bool {
        /// Pieces whose area, width and height all agree this well are copies, like tiles in a row, and not two halves.
        const COPY_LIKENESS: f32 = 0.9;
        let measures = |piece: &Self| [piece.area, piece.bounds.width, piece.bounds.height];
        measures(self)
            .into_iter()
            .zip(measures(other))
            .all(|(one, other)| one.min(other) >= COPY_LIKENESS * one.max(other))
    }

    fn is_cut_from(&self, piece: &Self) -> bool {
        /// The shortest cut, in square roots of the smaller piece's area. Two discs face each other for about half of this.
        const CUT_LENGTH: f32 = 0.45;
        let facing = self.extents().into_iter().zip(piece.extents()).map(|(one, other)| facing_length(&one, &other));
        facing.max().unwrap_or(0) as f32 >= CUT_LENGTH * piece.area.sqrt()
    }

    /// Along each row, and along each column.
    fn extents(&self) -> [Extents; 2] {
        let (mut rows, mut columns) = (Extents::new(), Extents::new());
        let widen = |extents: &mut Extents, line: usize, start: usize, end: usize| {
            let extent = extents.entry(line).or_insert((start, end));
            *extent = (extent.0.min(start), extent.1.max(end));
        };
        for run in &self.region.runs {
            widen(&mut rows, run.row, run.columns.start, run.columns.end);
            run.columns.clone().for_each(|column| widen(&mut columns, column, run.row, run.row + 1));
        }
        [rows, columns]
    }
}

/// Where a piece starts and ends on each line that it meets.
type Extents = BTreeMap<usize, (usize, usize)>;

/// The number of lines on which two pieces are as close as they get.
fn facing_length(one: &Extents, other: &Extents) -> usize {
    /// By how many pixels, and by what share more, the width of a cut may vary.
    const CUT_SLACK: (f32, f32) = (1.0, 0.05);
    let gap = |(line, near): (&usize, &(usize, usize))| {
        let far = other.get(line)?;
        far.0.checked_sub(near.1).or(near.0.checked_sub(far.1))
    };
    let gaps: Vec<_> = one.iter().filter_map(gap).collect();
    let widest = gaps.iter().min().map_or(0.0, |&least| least as f32 * (1.0 + CUT_SLACK.1) + CUT_SLACK.0);
    gaps.iter().filter(|&&gap| gap as f32 <= widest).count()
}
