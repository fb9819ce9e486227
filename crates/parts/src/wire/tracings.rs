//! Between tracings and their stored form, which is validated.

use aog_vision::{Point, Rect};

use super::v2::{TolerancesV2, TracingV2, TwinV2};
use crate::features::affine::Affine;
use crate::features::edges::Edge;
use crate::features::turn::Turn;
use crate::model::class::Class;
use crate::model::tracing::{Tolerances, TracedEdge, Tracing, Twin};

/// In cells. No trained model nears it.
const MOST_REACH: f32 = 512.0;

macro_rules! tolerances {
    ($from:expr, $to:ident) => {
        tolerances!($from, $to: blur distance cosine noise bend stretch slip surround wires hidden crossing ring missed left)
    };
    ($from:expr, $to:ident: $($field:ident)*) => {
        $to { $($field: $from.$field),* }
    };
}

impl TolerancesV2 {
    pub(super) fn store(tolerances: &Tolerances) -> Self {
        tolerances!(tolerances, Self)
    }

    pub(super) fn load(&self, is_used: bool) -> Option<Tolerances> {
        let Self {
            blur,
            distance,
            cosine,
            noise,
            bend,
            stretch,
            slip,
            surround,
            wires,
            hidden,
            crossing,
            ring,
            missed,
            left,
        } = *self;
        let is_sound = [blur, distance].iter().all(|length| (0.1..=8.0).contains(length))
            && [cosine, noise, wires, hidden].iter().all(|share| (0.0..1.0).contains(share))
            && [bend, stretch, slip, surround, crossing, ring, missed, left].iter().all(|it| (0.0..=16.0).contains(it));
        (is_sound || !is_used).then_some(tolerances!(self, Tolerances))
    }
}

impl TracingV2 {
    pub(super) fn store(tracing: &Tracing) -> Self {
        let point = |&TracedEdge { edge: Edge { at, normal }, weight, piece, stroke }: &TracedEdge| {
            ([at.x, at.y, normal.x, normal.y, weight], piece, stroke)
        };
        let [bounds, text] = [tracing.bounds, tracing.text].map(|it| [it.x, it.y, it.width, it.height]);
        Self { points: tracing.points.iter().map(point).collect(), bounds, text }
    }

    pub(super) fn load(&self) -> Option<Tracing> {
        let is_near = |numbers: &[f32]| numbers.iter().all(|number| number.abs() <= MOST_REACH);
        let point = |&(numbers @ [x, y, right, down, weight], piece, stroke): &([f32; 5], u8, u8)| {
            let edge = Edge { at: Point::new(x, y), normal: Point::new(right, down) };
            let is_sound =
                is_near(&numbers) && (0.9..1.1).contains(&edge.normal.length()) && (0.0..=1.0).contains(&weight);
            is_sound.then_some(TracedEdge { edge, weight, piece, stroke })
        };
        let [bounds, text] =
            [self.bounds, self.text].map(|it| is_near(&it).then(|| Rect::new(it[0], it[1], it[2], it[3])));
        Tracing::new(self.points.iter().map(point).collect::<Option<_>>()?, bounds?, text?)
    }
}

impl TwinV2 {
    pub(super) fn store(&Twin { own_aspect, class, aspect, turn: Turn { mirrored, quarters }, affine }: &Twin) -> Self {
        let affine = [affine.origin, affine.axes[0], affine.axes[1]].map(|point| [point.x, point.y]);
        Self { own_aspect: own_aspect as u32, class: class as u32, aspect: aspect as u32, mirrored, quarters, affine }
    }

    pub(super) fn load(&self, classes: &[Class]) -> Option<Twin> {
        /// No twin is stretched more against another.
        const MOST_STRETCH: f32 = 8.0;

        let [own_aspect, class, aspect] = [self.own_aspect, self.class, self.aspect].map(|index| index as usize);
        let [origin, right, down] = self.affine.map(|[x, y]| Point::new(x, y));
        let is_sound = aspect < classes.get(class)?.tracings.len()
            && self.quarters < 4
            && origin.length() <= MOST_REACH
            && [right, down].iter().all(|axis| axis.length() <= MOST_STRETCH);
        let turn = Turn { mirrored: self.mirrored, quarters: self.quarters };
        is_sound.then_some(Twin { own_aspect, class, aspect, turn, affine: Affine { origin, axes: [right, down] } })
    }
}
