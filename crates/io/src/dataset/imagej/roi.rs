//! One region of interest, from the bytes of its `.roi` file.

use aog_vision::{Point, Rect};

use super::header::*;
use crate::dataset::shape::Shape;

/// The sides for each curve of a composite, which is at most a quarter of an oval.
const CURVE_SIDES: usize = 18;

pub(super) struct Roi {
    pub(super) figure: Figure,
    pub(super) name: Option<String>,
    /// Empty if nothing names it.
    pub(super) class: String,
    properties: String,
    /// Its image in a stack, from 1; 0 for all.
    pub(super) position: usize,
    /// The same in a hyperstack: channel, slice and frame.
    pub(super) stack_position: [usize; 3],
}

pub(super) enum Figure {
    Area(Shape),
    Points(Vec<Point>),
    /// A line, an angle or a text.
    Other,
}

struct Bytes<'a>(&'a [u8]);

impl Bytes<'_> {
    fn at<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.0.get(at..)?.first_chunk().copied()
    }

    fn short(&self, at: usize) -> Option<u16> {
        self.at(at).map(u16::from_be_bytes)
    }

    fn long(&self, at: usize) -> Option<usize> {
        self.at(at).map(|bytes| u32::from_be_bytes(bytes) as usize)
    }

    fn float(&self, at: usize) -> Option<f32> {
        self.at(at).map(f32::from_be_bytes).filter(|number| number.is_finite())
    }

    fn coordinate(&self, at: usize) -> Option<f32> {
        /// ImageJ takes what is lower for an unsigned number.
        const LEAST: i16 = -5000;
        self.short(at).map(|it| if it.cast_signed() < LEAST { it.into() } else { it.cast_signed().into() })
    }

    fn text(&self, at: usize) -> Option<String> {
        let start = self.long(at).filter(|&start| start > 0)?;
        let units = (0..self.long(at + 4)?).map(|unit| self.short(start + 2 * unit)).collect::<Option<Vec<_>>>()?;
        Some(String::from_utf16_lossy(&units))
    }

    fn figure(&self) -> Option<Figure> {
        let [kind] = self.at(TYPE)?;
        let is_fine = self.short(OPTIONS)? & SUB_PIXEL != 0;
        let [top, left, bottom, right] = [0, 2, 4, 6].map(|offset| self.coordinate(EDGES + offset));
        let mut bounds = Rect::around([Point::new(left?, top?), Point::new(right?, bottom?)]);
        if self.long(PATH_LENGTH)? > 0 {
            return self.composite().map(Shape::Polygon).map(Figure::Area);
        }
        if is_fine && matches!(kind, RECTANGLE | OVAL) && self.short(VERSION)? >= 223 {
            let [x, y, width, height] = [0, 4, 8, 12].map(|offset| self.float(FINE_BOX + offset));
            bounds = Rect::new(x?, y?, width?, height?);
        }
        let corners = || self.corners(Point::new(bounds.x, bounds.y), is_fine);
        Some(match kind {
            RECTANGLE if !OVERLAYS.contains(&self.short(SUBTYPE)?) => {
                Figure::Area(Shape::Polygon(bounds.corners().into()))
            }
            OVAL => Figure::Area(Shape::oval(bounds.centre(), [bounds.width / 2.0, bounds.height / 2.0])),
            POLYGON | FREEHAND | TRACED => Figure::Area(Shape::Polygon(corners()?)),
            POINTS => Figure::Points(corners()?.into_iter().map(|point| point + POINT_ORIGIN).collect()),
            _ => Figure::Other,
        })
    }

    /// All x and then all y: as whole offsets from the box's corner, and perhaps again as floats.
    fn corners(&self, origin: Point, is_fine: bool) -> Option<Vec<Point>> {
        let count = match self.short(COUNT)? {
            0 => self.long(FINE_BOX)?,
            count => count.into(),
        };
        let whole = |at: usize| self.coordinate(LENGTH + 2 * at);
        let fine = |at: usize| self.float(LENGTH + 4 * count + 4 * at);
        let corner = |at: usize| match is_fine {
            true => Some(Point::new(fine(at)?, fine(count + at)?)),
            false => Some(origin + Point::new(whole(at)?, whole(count + at)?)),
        };
        (0..count).map(corner).collect()
    }

    /// Its loops as one polygon. The way to each loop is also the way back, and so encloses nothing.
    fn composite(&self) -> Option<Vec<Point>> {
        let path = (0..self.long(PATH_LENGTH)?).map(|at| self.float(LENGTH + 4 * at)).collect::<Option<Vec<_>>>()?;
        let mut rest = &path[..];
        let mut loops = Vec::<Vec<Point>>::new();
        while let [step, after @ ..] = rest {
            let step = *step as u8;
            let count = match step {
                CLOSE => 0,
                _ => usize::from(step.max(LINE)),
            };
            let (numbers, after) = after.split_at_checked(2 * count).filter(|_| step <= CLOSE)?;
            let points = numbers.as_chunks().0.iter().map(|&[x, y]| Point::new(x, y));
            match step {
                MOVE => loops.push(points.collect()),
                LINE | CLOSE => loops.last_mut()?.extend(points),
                _ => {
                    let open = loops.last_mut()?;
                    let controls: Vec<_> = open.last().copied().into_iter().chain(points).collect();
                    open.extend((1..=CURVE_SIDES).map(|side| on_curve(&controls, side as f32 / CURVE_SIDES as f32)));
                }
            }
            rest = after;
        }
        let home = *loops.first()?.first()?;
        Some(loops.iter().flat_map(|corners| corners.iter().copied().chain([corners[0], home])).collect())
    }
}

/// De Casteljau's construction.
fn on_curve(controls: &[Point], along: f32) -> Point {
    match controls {
        [only] => *only,
        _ => on_curve(&controls.windows(2).map(|it| it[0] + (it[1] - it[0]) * along).collect::<Vec<_>>(), along),
    }
}

impl Roi {
    /// Nothing if the bytes are damaged.
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let bytes = Bytes(Some(bytes).filter(|bytes| bytes.starts_with(MAGIC))?);
        let second = Some(bytes.long(SECOND_HEADER)?).filter(|&start| start > 0);
        let along = |axis: usize| bytes.long(second? + STACK_POSITION + 4 * axis);
        let mut roi = Self {
            class: String::new(),
            figure: bytes.figure()?,
            name: second.and_then(|start| bytes.text(start + NAME)),
            properties: second.and_then(|start| bytes.text(start + PROPERTIES)).unwrap_or_default(),
            position: bytes.long(POSITION)?,
            stack_position: [0, 1, 2].map(|axis| along(axis).unwrap_or(0)),
        };
        roi.class = roi.named_class().to_owned();
        Some(roi)
    }

    pub(super) fn property(&self, key: &str) -> Option<&str> {
        self.properties.lines().find_map(|line| line.strip_prefix(key))
    }

    /// The words that its name starts with, as in `nucleus-12`. ImageJ's own names are numbers.
    fn named_class(&self) -> &str {
        let name = self.name.as_deref().unwrap_or_default();
        // A class that we wrote may have digits. It holds until the region is renamed.
        let written = self.property(CLASS).filter(|class| name.starts_with(class));
        let words = name.split(|it: char| it.is_ascii_digit()).next().unwrap_or_default();
        let words = words.trim_matches(|it: char| !it.is_alphabetic());
        written.unwrap_or(if words.chars().count() > 1 { words } else { "" })
    }
}
