//! Cell models at work on one image, as a [`Detector`].

use aog_detect::{Candidate, Class, Detail, Detector, Error, Medium, Sampling, Seen, View};
use aog_vision::{Detection, Image, Mask, ParseSettings, Part, Point, Pose, Pyramid, Rect, Rotation};

use super::field::Field;
use super::peaks::{overlap, rings};
use super::regions::mask;
use crate::CellModel;
use crate::features::Exposure;
use crate::model::potentials::{BOUNDARY, probability};
use crate::model::{RAYS, ROOT, Ring, point_name};

/// One object's parse.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    pub(crate) ring: Ring,
    /// The probability that each point of the ring lies on a boundary.
    boundary: [f32; RAYS],
    mask: Option<Mask>,
}

pub(crate) struct CellDetector<'a> {
    models: &'a [CellModel],
    pub(crate) classes: Vec<Class>,
    exposures: Vec<Exposure>,
    pyramid: &'a Pyramid<'a>,
    threshold: f32,
    /// So many mirror images and turns of each tile are averaged.
    pub(crate) looks: usize,
}

pub(super) fn search_class(model: &CellModel) -> Class {
    /// Model pixels along a side of a tile. It takes about 60 MB.
    const TILE: usize = 384;

    let [least, usual, greatest] = model.lengths;
    Class {
        label: model.label.clone(),
        length: usual / model.scale,
        seen: Seen { pixels: Some((least, greatest)), ..Seen::UPRIGHT },
        symmetric: true,
        other_turns: Rotation::None,
        sampling: Sampling {
            // The network bears a factor of 1.5 either way, so each search has only one level, which may lie anywhere.
            scale_step: 1.01,
            anchor: Some(model.scale),
            least_scale: 0.3,
            angle_step: 90.0,
            turns_itself: false,
            tile: (TILE, TILE),
            patience: None,
        },
        calibration: model.calibration,
    }
}

impl<'a> CellDetector<'a> {
    pub(crate) fn new(models: &'a [CellModel], pyramid: &'a Pyramid<'a>, settings: &ParseSettings) -> Self {
        Self {
            models,
            classes: models.iter().map(search_class).collect(),
            exposures: models.iter().map(|model| model.extractor.exposure(pyramid, model.scale)).collect(),
            pyramid,
            threshold: settings.threshold,
            looks: if settings.exact { 8 } else { 2 },
        }
    }

    /// How far the brightness of the image's ground is from that in training, for the class that comes nearest.
    pub(super) fn ground_gap(&self) -> f32 {
        let gap = |(model, exposure): (&CellModel, &Exposure)| (exposure.ground[0] - model.ground).abs();
        self.models.iter().zip(&self.exposures).map(gap).reduce(f32::min).unwrap_or(0.0)
    }

    fn candidates(&self, class: usize, view: &View) -> Vec<Candidate<Cell>> {
        let model = &self.models[class];
        let frame = self.image().bounds();
        let tile = view.in_image();
        let scale = view.pose.scale;
        let field =
            Field::new(model, self.pyramid, &self.exposures[class], view, if view.is_probe { 1 } else { self.looks });
        let rings = rings(&field);
        let accepted = &rings[..rings.partition_point(|it| model.calibration.score(it.1) >= self.threshold)];
        // A peak on the border of two tiles may move across it. Both then have it, and suppression keeps one.
        let own = tile.grown(2.0 * scale);
        let candidate = |(index, &(ring, evidence)): (usize, &(Ring, f32))| {
            let is_segmented = model.segments && index < accepted.len() && !view.is_probe;
            let mask = is_segmented.then(|| mask(&field, accepted, index, &frame));
            let bounds = mask.as_ref().map_or(Some(clipped(ring.bounds(), &frame, scale)), Mask::bounds)?;
            let boundary = ring.points().map(|point| probability(field.at(point, BOUNDARY)));
            let pose = Pose { origin: ring.centre, ..Pose::scaled(scale) };
            Some(Candidate { class, pose, bounds, evidence, parse: Cell { ring, boundary, mask } })
        };
        rings.iter().enumerate().filter(|(_, it)| own.holds(it.0.centre)).filter_map(candidate).collect()
    }
}

/// The part of a box within the frame. A side that comes within `slack` of the frame's is taken to be cut by it.
fn clipped(bounds: Rect, frame: &Rect, slack: f32) -> Rect {
    let snap = |at: f32, length: f32| {
        if at < slack {
            0.0
        } else if at > length - slack {
            length
        } else {
            at
        }
    };
    Rect::around(bounds.corners().map(|corner| Point::new(snap(corner.x, frame.width), snap(corner.y, frame.height))))
}

impl Detector for CellDetector<'_> {
    type Parse = Cell;
    type Error = Error;

    fn image(&self) -> &Image {
        self.pyramid.image()
    }

    fn classes(&self) -> &[Class] {
        &self.classes
    }

    fn medium(&self) -> Medium {
        Medium::Slide
    }

    fn propose(&self, view: &View) -> Result<Vec<Candidate<Cell>>, Error> {
        Ok(view.targets.iter().flat_map(|target| self.candidates(target.class, view)).collect())
    }

    fn clashes(&self, a: &Candidate<Cell>, b: &Candidate<Cell>) -> bool {
        /// Two classes claim one object only if their boxes are so alike. A small one may lie within a large one.
        const SAME_OBJECT: f32 = 0.5;

        if a.class == b.class { overlap(&a.parse.ring, &b.parse.ring) } else { a.bounds.iou(&b.bounds) > SAME_OBJECT }
    }

    fn suggested_scale(&self, candidate: &Candidate<Cell>) -> f32 {
        candidate.parse.ring.size() / self.models[candidate.class].size
    }

    fn finish(&self, candidate: &Candidate<Cell>, detail: Detail) -> Result<Detection, Error> {
        let Cell { ring, boundary, mask } = &candidate.parse;
        let scale = candidate.pose.scale;
        let inner = self.image().bounds().grown(-scale);
        let point = |(ray, position): (usize, Point)| {
            let mut part = Part::new(point_name(ray), Rect::around([position]).grown(scale), boundary[ray]);
            part.scale = scale;
            // What the image's edge cuts off is not seen.
            part.visible = inner.holds(position);
            part
        };
        let mut root = Part::new(ROOT, candidate.bounds, 0.0);
        root.position = ring.centre;
        root.scale = scale;
        root.children = ring.points().into_iter().enumerate().map(point).collect();
        let mut detection = Detection::new(&self.models[candidate.class].label, root);
        detection.mask = mask.clone().filter(|_| detail == Detail::Full);
        Ok(detection)
    }
}
