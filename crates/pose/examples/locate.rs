//! Learns a bracket from one crop, and finds its pose in another image.

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_pose::detect::{Error, unobserved};
use aog_pose::vision::{Image, ParseSettings, Point, Pose, Rotation};
use aog_pose::{Sample, looks, train};

/// A dark L of 80 × 60 pixels, whose middle lies at a pose.
fn bracket(side: usize, origin: Point, angle: f32) -> Image {
    let pose = Pose { origin, angle, ..Pose::scaled(1.0) };
    Image::from_fn(side, side, |x, y| {
        let Point { x, y } = pose.to_model(Point::new(x as f32 + 0.5, y as f32 + 0.5));
        let depth = (40.0 - x.abs()).min(30.0 - y.abs()).min((-15.0 - x).max(-8.0 - y));
        [(120.0 - 80.0 * depth.tanh()) as u8; 3]
    })
}

fn main() -> Result<(), Error> {
    let crop = bracket(100, Point::new(50.0, 50.0), 0.0);
    let model = train(&looks("bracket", &[Sample { image: &crop, bounds: crop.bounds(), mask: None }], 1), &[]);
    let mut settings = ParseSettings::default();
    settings.rotation = Rotation::Within(180.0);
    let found = model.find(&bracket(400, Point::new(230.25, 141.5), 37.4), &settings, &unobserved)?;
    for Pose { origin, angle, .. } in found.iter().filter(|it| it.score >= 0.0).map(|it| it.pose) {
        println!("x {:.2}, y {:.2}, {angle:.2}°; it lies at 230.25, 141.50, 37.40°", origin.x, origin.y);
    }
    Ok(())
}
