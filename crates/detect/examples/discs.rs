//! A whole detector: bright discs on a dark ground, at any size.

#![allow(clippy::print_stdout)]

use aog_detect::vision::{Detection, Image, ParseSettings, Part, Point, Pyramid, Rect, Rotation};
use aog_detect::{Calibration, Candidate, Class, Detail, Detector, Error, Sampling, Seen, View, detect, unobserved};

/// Of the model's disc, in model pixels.
const RADIUS: f32 = 6.0;
/// How far from a disc's middle the ground is looked at.
const REACH: usize = 8;

struct Discs<'a> {
    pyramid: Pyramid<'a>,
    classes: [Class; 1],
}

impl Detector for Discs<'_> {
    /// A disc has no parts.
    type Parse = ();
    type Error = Error;

    fn image(&self) -> &Image {
        self.pyramid.image()
    }

    fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The evidence of a place is how much brighter its disc is than the ring around that.
    fn propose(&self, view: &View) -> Result<Vec<Candidate<()>>, Error> {
        // The middles lie in the view, so the pixels are read from further out.
        let corner = view.pose.shifted(Point::new(1.0, 1.0) * -(REACH as f32));
        let planes = self.pyramid.view(&corner, view.width + 2 * REACH, view.height + 2 * REACH);
        let mean = |x: usize, y: usize, radii: std::ops::Range<f32>| {
            let square = (0..=2 * REACH).flat_map(|down| (0..=2 * REACH).map(move |across| (across, down)));
            let ring =
                square.filter(|&(i, j)| radii.contains(&(i as f32 - REACH as f32).hypot(j as f32 - REACH as f32)));
            let (sum, count) =
                ring.fold((0.0, 0.0), |(sum, count), (i, j)| (sum + planes[[1, y + j, x + i]], count + 1.0));
            sum / count
        };
        let candidate = |(x, y): (usize, usize)| {
            let pose = view.pose.shifted(Point::new(x as f32 + 0.5, y as f32 + 0.5));
            let evidence = mean(x, y, 0.0..RADIUS) - mean(x, y, RADIUS..REACH as f32);
            Candidate {
                class: 0,
                pose,
                bounds: Rect::around([pose.origin]).grown(RADIUS * pose.scale),
                evidence,
                parse: (),
            }
        };
        let places = (0..view.height).flat_map(|y| (0..view.width).map(move |x| (x, y)));
        Ok(places.map(candidate).filter(|candidate| candidate.evidence > 0.3).collect())
    }

    fn clashes(&self, a: &Candidate<()>, b: &Candidate<()>) -> bool {
        (a.pose.origin - b.pose.origin).length() < RADIUS * a.pose.scale.max(b.pose.scale)
    }

    fn finish(&self, candidate: &Candidate<()>, _: Detail) -> Result<Detection, Error> {
        Ok(Detection::new("disc", Part::new("disc", candidate.bounds, 0.0)))
    }
}

fn main() -> Result<(), Error> {
    let discs = [(60.0, 70.0, 40.0), (170.0, 50.0, 22.0), (150.0, 120.0, 13.0)];
    let image = Image::from_fn(220, 160, |x, y| {
        let is_in = |&(across, down, radius): &(f32, f32, f32)| (x as f32 - across).hypot(y as f32 - down) < radius;
        [if discs.iter().any(is_in) { 230 } else { 25 }; 3]
    });
    let disc = Class {
        label: "disc".into(),
        length: 2.0 * RADIUS,
        // As if training had seen only these. The search goes further by itself.
        seen: Seen { pixels: Some((40.0, 50.0)), ..Seen::UPRIGHT },
        symmetric: true,
        other_turns: Rotation::None,
        sampling: Sampling {
            scale_step: 1.15,
            anchor: None,
            least_scale: 1.0,
            angle_step: 180.0,
            turns_itself: false,
            tile: (256, 256),
            patience: None,
        },
        calibration: Calibration { threshold: 0.5, usual: 0.75 },
    };
    let detector = Discs { pyramid: Pyramid::new(&image), classes: [disc] };
    for Detection { bounds, score, .. } in detect(&detector, &ParseSettings::default(), &unobserved)?.objects {
        let Point { x, y } = bounds.centre();
        println!("a disc of radius {:.0} at ({x:.0}, {y:.0}), with the score {score:.1}", bounds.width / 2.0);
    }
    Ok(())
}
