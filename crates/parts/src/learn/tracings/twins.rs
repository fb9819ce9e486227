//! Near twins: which classes hold most of another, and where.

use std::ops::Range;

use aog_numeric::par_map;
use aog_vision::terminals::Terminals;
use aog_vision::{Point, Rect};

use super::witness::Witness;
use crate::features::affine::Affine;
use crate::features::turn::Turn;
use crate::learn::class::LearnedClass;
use crate::model::class::Class;
use crate::model::tracing::{Tolerances, Twin};

use crate::search::trace::align::Start;
use crate::search::trace::attempt::Attempt;

/// A twin, and the share of the tracing that is found in it.
pub(super) struct Held {
    pub(super) twin: Twin,
    pub(super) found: f32,
}

/// For each class, and then for each `known` one, the twins that hold it.
pub(super) fn find(
    learned: &[LearnedClass],
    known: &[Class],
    sheets: &[Option<Terminals>],
    tolerances: &Tolerances,
) -> Vec<Vec<Held>> {
    /// A class keeps no more, since each is tried wherever it is found.
    const MOST: usize = 48;

    let mut witnesses = Vec::new();
    for (index, own) in learned.iter().enumerate() {
        let firsts =
            (0..own.class.tracings.len()).filter_map(|aspect| own.sample_fits.iter().find(|fit| fit.branch == aspect));
        witnesses.extend(firsts.filter_map(|fit| Some((index, Witness::new(own, fit, sheets, tolerances)?))));
    }
    par_map(learned.iter().map(|own| &own.class).chain(known).enumerate(), |(index, class)| {
        let others = witnesses.iter().filter(|(other, _)| *other != index && learned[*other].class.cell == class.cell);
        let of_witness =
            |(other, witness): &(usize, Witness)| held(class, *other, &learned[*other].class, witness, tolerances);
        others.flat_map(of_witness).take(MOST).collect()
    })
}

/// The ways in which an example of another class holds the aspects of this one.
fn held(class: &Class, index: usize, other: &Class, witness: &Witness, tolerances: &Tolerances) -> Vec<Held> {
    /// The share of a tracing that is found in a twin: at the first try, and in the end.
    const LEAST_FOUND: [f32; 2] = [0.68, 0.8];

    let whole = witness.start(&other.root.branches[witness.aspect]).affine;
    let frame = other.tracings[witness.aspect][0].extent;
    let mut twins = Vec::new();
    for (own_aspect, tracings) in class.tracings.iter().enumerate() {
        for turn in Turn::all() {
            let attempt = |affine: Affine| {
                let start = Start::at(affine.before(&whole), witness.sample.pose.scale);
                let first = Attempt::new(&tracings[0], &witness.patch, &start, tolerances);
                (first.found >= LEAST_FOUND[0]).then(|| first.retried(&start))
            };
            let best = flush(tracings[0].extent, turn, frame).filter_map(attempt).reduce(Attempt::or);
            twins.extend(best.filter(|best| best.found >= LEAST_FOUND[1]).map(|best| Held {
                found: best.found,
                twin: Twin {
                    own_aspect,
                    class: index,
                    aspect: witness.aspect,
                    turn,
                    affine: whole.before(&best.affine().inverse()),
                },
            }));
        }
    }
    twins
}

/// The maps that lay a turned box into a frame, so that it touches three sides of it or all four.
fn flush(own: Rect, turn: Turn, frame: Rect) -> impl Iterator<Item = Affine> {
    /// How far the box may be stretched to fill the frame.
    const STRETCHES: Range<f32> = 0.7..1.45;
    /// Along an axis on which it keeps its length, the frame is longer by a factor in this range.
    const LONGER: Range<f32> = 1.1..1.8;

    let own = turn.bounds(own);
    // Each way gives a factor and an offset, and says whether the box fills the frame.
    let ways = |start: f32, length: f32, to: f32, room: f32| {
        let filling = STRETCHES.contains(&(room / length)).then(|| (room / length, to - start * room / length, true));
        let ends = [to - start, to + room - start - length].map(|offset| (1.0, offset, false));
        filling.into_iter().chain(ends.into_iter().filter(move |_| LONGER.contains(&(room / length))))
    };
    let down = ways(own.y, own.height, frame.y, frame.height);
    ways(own.x, own.width, frame.x, frame.width).flat_map(move |(wider, x, fills_width)| {
        down.clone().filter(move |&(.., fills_height)| fills_width || fills_height).map(move |(taller, y, _)| Affine {
            origin: Point::new(x, y),
            axes: turn.pose().axes().map(|axis| Point::new(axis.x * wider, axis.y * taller)),
        })
    })
}
