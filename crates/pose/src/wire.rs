//! The stored form. Its types never change, and refer to nothing that may. A version also stands for how profiles are
//! read and compared.

use aog_detect::Calibration;
use aog_vision::{Point, Pose, Rect};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::PoseModel;
use crate::model::edge::{Edge, MOST_COARSE, MOST_MIDDLE, Mark, Marks, Probe, Probes};
use crate::model::layout::Layout;
use crate::model::template::{Symmetry, Template, Twin};

/// The version of the form in which a [`PoseModel`] or a [`Template`] is serialised. That form does not hold it: store it
/// beside the bytes.
pub const FORMAT_VERSION: u32 = 1;

/// A place and a normal.
type MarkV1 = [f32; 4];
/// Its weight, its sharpness and its profile.
type EdgeV1 = (MarkV1, f32, f32, [[f32; 2]; 5]);
/// Its trust, its levels and its slopes.
type ProbeV1 = (MarkV1, f32, [f32; 7], [f32; 7]);

#[derive(Serialize, Deserialize)]
struct TemplateV1 {
    label: String,
    bounds: [f32; 4],
    /// Of the coarse marks, the middle ones and the edges.
    cells: [f32; 3],
    coarse: Vec<MarkV1>,
    middle: Vec<MarkV1>,
    edges: Vec<EdgeV1>,
    /// With the spacing of each level.
    probes: Vec<(f32, Vec<ProbeV1>)>,
    /// An origin and an angle, whether it mirrors, and the telling edges.
    symmetries: Vec<([f32; 3], bool, Vec<u16>)>,
    pivot: Option<[f32; 2]>,
    twins: Vec<(u32, Vec<u16>)>,
    scales: (f32, f32),
    is_turned: bool,
    is_silhouette: bool,
    threshold: f32,
    usual: f32,
}

impl Serialize for Template {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mark = |Mark { at, normal }: &Mark| [at.x, at.y, normal.x, normal.y];
        let edge = |it: &Edge| (mark(&it.mark), it.weight, it.sharpness, it.profile.map(|step| [step.x, step.y]));
        let probe = |it: &Probe| (mark(&it.mark), it.trust, it.levels, it.slopes);
        let symmetry = |Symmetry { pose, telling }: &Symmetry| {
            ([pose.origin.x, pose.origin.y, pose.angle], pose.mirrored, telling.clone())
        };
        let stored = TemplateV1 {
            label: self.label.clone(),
            bounds: [self.bounds.x, self.bounds.y, self.bounds.width, self.bounds.height],
            cells: [self.coarse.cell, self.middle.cell, self.cell],
            coarse: self.coarse.marks.iter().map(mark).collect(),
            middle: self.middle.marks.iter().map(mark).collect(),
            edges: self.edges.iter().map(edge).collect(),
            probes: self.probes.iter().map(|level| (level.spacing, level.probes.iter().map(probe).collect())).collect(),
            symmetries: self.symmetries.iter().map(symmetry).collect(),
            pivot: self.pivot.map(|at| [at.x, at.y]),
            twins: self.twins.iter().map(|twin| (twin.template as u32, twin.telling.clone())).collect(),
            scales: self.scales,
            is_turned: self.is_turned,
            is_silhouette: self.is_silhouette,
            threshold: self.calibration.threshold,
            usual: self.calibration.usual,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = TemplateV1::deserialize(deserializer)?;
        match stored.fault() {
            Some(fault) => Err(D::Error::custom(format!("an edge template is invalid: {fault}"))),
            None => Ok(stored.into_template()),
        }
    }
}

impl Serialize for PoseModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.templates.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PoseModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { templates: Vec::deserialize(deserializer)? })
    }
}

impl TemplateV1 {
    fn fault(&self) -> Option<&'static str> {
        /// In cells. No part reaches so far, and windows grow with its square.
        const FURTHEST: f32 = 300.0;

        let [coarse, middle, cell] = self.cells;
        let are_within = |values: &[f32], most: f32| values.iter().all(|value| value.abs() <= most);
        let is_near = |place: &[f32]| are_within(place, FURTHEST * cell.min(middle));
        let is_sound = |mark: &MarkV1| is_near(&mark[..2]) && (mark[2].hypot(mark[3]) - 1.0).abs() < 0.01;
        let is_share = |share: f32| (1e-3..=2.0).contains(&share);
        let is_edge =
            |it: &EdgeV1| is_sound(&it.0) && is_share(it.1) && is_share(it.2) && are_within(it.3.as_flattened(), 1e3);
        let is_probe =
            |it: &ProbeV1| is_sound(&it.0) && is_share(it.1) && are_within(&it.2, 1e3) && are_within(&it.3, 1e3);
        // Windows have room for the edges, and for nothing beyond them.
        let radius = self.edges.iter().map(|it| it.0[0].hypot(it.0[1])).fold(0.0, f32::max);
        let is_inner = |mark: &MarkV1| is_sound(mark) && mark[0].hypot(mark[1]) <= radius;
        let mut telling = self.symmetries.iter().map(|it| &it.2).chain(self.twins.iter().map(|it| &it.1)).flatten();
        let counts = [(self.coarse.len(), MOST_COARSE), (self.middle.len(), MOST_MIDDLE), (self.edges.len(), 1 << 16)];
        let rules = [
            (
                (1.0..1e5).contains(&cell) && (0.05 * cell..4.0 * cell).contains(&middle) && coarse == 2.0 * middle,
                "a cell is out of range",
            ),
            (are_within(&self.bounds, 1e6) && self.bounds[2].min(self.bounds[3]) >= 1.0, "its box is out of range"),
            (counts.iter().all(|(count, most)| (1..=*most).contains(count)), "it has too few or too many edges"),
            (
                self.coarse.iter().chain(&self.middle).all(is_inner) && self.edges.iter().all(is_edge),
                "an edge is out of range",
            ),
            (
                self.probes.iter().all(|it| (1.0..1e5).contains(&it.0) && it.1.iter().all(is_probe)),
                "a probe is out of range",
            ),
            (
                self.symmetries.iter().all(|it| is_near(&it.0[..2]) && it.0[2].abs() <= 720.0),
                "a symmetry is out of range",
            ),
            (self.pivot.is_none_or(|at| is_near(&at)), "its centre is out of range"),
            (telling.all(|&index| usize::from(index) < self.edges.len()), "a telling edge does not exist"),
            ((0.01..=1.0).contains(&self.scales.0) && (1.0..=100.0).contains(&self.scales.1), "a size is out of range"),
            (is_share(self.threshold) && is_share(self.usual - self.threshold), "its threshold is out of range"),
        ];
        rules.into_iter().find(|rule| !rule.0).map(|rule| rule.1)
    }

    fn into_template(self) -> Template {
        let point = |[x, y]: [f32; 2]| Point::new(x, y);
        let mark = |[x, y, right, down]: MarkV1| Mark { at: Point::new(x, y), normal: Point::new(right, down) };
        let marks = |cell: f32, marks: Vec<MarkV1>| Marks { cell, marks: marks.into_iter().map(mark).collect() };
        let edge = |it: EdgeV1| Edge { mark: mark(it.0), weight: it.1, sharpness: it.2, profile: it.3.map(point) };
        let probe = |it: ProbeV1| Probe { mark: mark(it.0), trust: it.1, levels: it.2, slopes: it.3 };
        let level = |(spacing, probes): (f32, Vec<ProbeV1>)| Probes {
            spacing,
            probes: probes.into_iter().map(probe).collect(),
        };
        let symmetry = |([x, y, angle], mirrored, telling): ([f32; 3], bool, Vec<u16>)| Symmetry {
            pose: Pose { origin: Point::new(x, y), scale: 1.0, angle, mirrored },
            telling,
        };
        let [x, y, width, height] = self.bounds;
        let edges: Vec<Edge> = self.edges.into_iter().map(edge).collect();
        Template {
            label: self.label,
            bounds: Rect::new(x, y, width, height),
            coarse: marks(self.cells[0], self.coarse),
            middle: marks(self.cells[1], self.middle),
            cell: self.cells[2],
            layout: Layout::new(&edges, self.cells[2]),
            edges,
            probes: self.probes.into_iter().map(level).collect(),
            symmetries: self.symmetries.into_iter().map(symmetry).collect(),
            pivot: self.pivot.map(point),
            twins: self
                .twins
                .into_iter()
                .map(|(template, telling)| Twin { template: template as usize, telling })
                .collect(),
            scales: self.scales,
            is_turned: self.is_turned,
            is_silhouette: self.is_silhouette,
            calibration: Calibration { threshold: self.threshold, usual: self.usual },
        }
    }
}
