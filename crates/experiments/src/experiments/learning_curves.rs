//! Figure 7: how often the dog is learned exactly, from borrowed parts and from scratch.

mod curve;
mod trial;

use anyhow::Result;
use aog::mixture::Method;

use self::curve::{Plan, is_quicker, needs};
use self::trial::{BOX_ERROR, FaceBox, Parts, Scenario};
use crate::{Context, Experiment, Figure, Outcome};

pub(super) const ALIGNED: Experiment = Experiment {
    name: "figure-7",
    title: "Figure 7: borrowed parts against learned parts",
    claim: "At q = 0.1 and at q = 0.2, the whole graph comes out right more often when its parts are borrowed than \
            when two rounds of EM learn them from the same examples. Given enough examples, it is very likely to come \
            out right. Each point is the mean of 100 runs.",
    run: aligned,
};

pub(super) const CLUTTERED: Experiment = Experiment {
    name: "figure-7-cluttered",
    title: "Figure 7 again, with clutter, occlusion and shifts",
    claim: "Training images show occlusion, clutter and the object at a random place. The paper does not say how much \
            of that its Figure 7 had, nor how it brought the objects into register before averaging them.",
    run: cluttered,
};

const CAPTION: &str = "The share of runs in which every bit of the graph is right, with 95% Wilson intervals. Each run \
                       has fresh examples.";

const fn plan(scenario: Scenario, counts: [&'static [usize]; 2], colour: usize, is_dashed: bool) -> Plan {
    Plan { scenario, counts, colour, is_dashed }
}

const fn alone(name: &'static str, parts: Parts) -> Scenario {
    Scenario { name, parts, face_box: FaceBox::Exact, is_cluttered: false }
}

const fn among_clutter(name: &'static str, parts: Parts, face_box: FaceBox) -> Scenario {
    Scenario { name, parts, face_box, is_cluttered: true }
}

// A vote among an even number of examples can tie, which makes a curve zigzag, so small numbers are odd.
const FEW: [&[usize]; 2] = [&[3, 5, 7, 9, 11, 15, 21, 31], &[7, 11, 15, 19, 25, 31, 41, 51, 75]];
const MANY: [&[usize]; 2] = [&[15, 21, 25, 31, 39, 49, 60, 90, 120], &[31, 41, 51, 61, 75, 95, 120, 160]];
const MOST: [&[usize]; 2] = [&[15, 31, 60, 120, 240], &[31, 61, 120, 240]];

const ALIGNED_PLANS: &[Plan] = &[
    plan(alone("borrowed parts", Parts::Borrowed), FEW, 0, false),
    plan(alone("learned parts", Parts::Learned(Method::Best)), MANY, 1, false),
    plan(alone("borrowed without ORs", Parts::Templates), FEW, 2, true),
    plan(alone("learned by two-round EM", Parts::Learned(Method::TwoRound)), MOST, 3, true),
];

const FEW_IN_CLUTTER: [&[usize]; 2] = [&[3, 5, 7, 11, 15, 21, 31, 45], &[7, 11, 15, 19, 25, 35, 51, 75]];
const MANY_IN_CLUTTER: [&[usize]; 2] = [&[21, 31, 45, 60, 85, 120, 170], &[45, 65, 90, 120, 170, 240]];
const ENDS_IN_CLUTTER: [&[usize]; 2] = [&[3, 15, 45], &[7, 25, 75]];

const CLUTTERED_PLANS: &[Plan] = &[
    plan(among_clutter("borrowed parts", Parts::Borrowed, FaceBox::Exact), FEW_IN_CLUTTER, 0, false),
    plan(among_clutter("learned parts", Parts::Learned(Method::Best), FaceBox::Exact), MANY_IN_CLUTTER, 1, false),
    plan(among_clutter("borrowed, rough boxes, aligned", Parts::Borrowed, FaceBox::Realigned), FEW_IN_CLUTTER, 2, true),
    plan(
        among_clutter("borrowed, rough boxes, not aligned", Parts::Borrowed, FaceBox::Rough),
        ENDS_IN_CLUTTER,
        6,
        true,
    ),
];

fn aligned(context: &Context) -> Result<Outcome> {
    let curves = curve::measure(context, ALIGNED_PLANS)?;
    let [borrowed, learned, templates, two_round] = [0, 1, 2, 3].map(|index| needs(&curves[index]));
    let verdict = if is_quicker(&curves[0], &curves[1]) { "bears out" } else { "does not bear out" };
    Ok(Outcome {
        figures: vec![Figure::new("success", CAPTION, curve::drawing(&curves))],
        tables: curve::tables(&curves),
        measured: vec![
            format!(
                "To succeed in 95% of runs, borrowed parts need {borrowed}. Learned parts need {learned}. That \
                 {verdict} the paper's claim."
            ),
            format!(
                "Templates that are borrowed without their OR relations, which boxes around the parts must then \
                 reveal, need {templates}."
            ),
            "Faces fill their images, with noise as the only disturbance. A run succeeds if every template of every \
             part, and the place of every part in the face, is right bit for bit, with nothing extra. Thresholds and \
             mixture weights are not compared."
                .into(),
        ],
        differences: vec![
            format!(
                "Our learned parts come from EM run to convergence, with splits and merges. The paper's two rounds of \
                 EM, even with guards against their numerical failures, need {two_round}. These templates differ in \
                 too few bits for Theorem 2 to apply."
            ),
            "Parts are detected by a vote of their ON bits, with non-maxima suppressed, rather than by the Hamming \
             distance over their window; Figure 5 shows why."
                .into(),
        ],
        ..Outcome::default()
    })
}

fn cluttered(context: &Context) -> Result<Outcome> {
    let curves = curve::measure(context, CLUTTERED_PLANS)?;
    let [borrowed, learned, realigned, rough] = [0, 1, 2, 3].map(|index| needs(&curves[index]));
    Ok(Outcome {
        figures: vec![Figure::new("success", CAPTION, curve::drawing(&curves))],
        tables: curve::tables(&curves),
        measured: vec![
            format!(
                "On the images of Figure 3 with exact boxes, borrowed parts need {borrowed} to succeed in 95% of runs. \
                 Learned parts need {learned}."
            ),
            format!(
                "If the box around each face is off by up to {BOX_ERROR} cell along each axis and the learner aligns \
                 the boxes, borrowed parts need {realigned}. The face must then also come out centred in its box."
            ),
        ],
        differences: vec![format!(
            "The paper averages the detection maps as they are, which presumes that the objects are in register. With \
             the same rough boxes and no alignment, that needs {rough}."
        )],
        ..Outcome::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_documented_numbers_of_examples_suffice() {
        let stage = crate::dog::scene::Stage::new().unwrap();
        for (plan, noise, count) in [(0, 0.1, 15), (0, 0.2, 51), (1, 0.1, 60), (1, 0.2, 120), (2, 0.2, 51)] {
            let trial = |random: &mut _| ALIGNED_PLANS[plan].scenario.succeeds(&stage, noise, count, random);
            let results = Context::default().repeat("targets", 20, trial).unwrap();
            assert!(results.iter().filter(|&&is_exact| is_exact).count() >= 19, "plan {plan} at q = {noise}");
        }
    }
}
