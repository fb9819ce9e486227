//! Sky, hills and clutter. Trunks, posts and rocks have the colours and widths of legs and bodies, on purpose.

use aog_vision::Point;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::canvas::{Canvas, Colour, Stroke};

const SKIES: [[u8; 3]; 4] = [[118, 176, 228], [150, 196, 226], [238, 186, 150], [168, 170, 214]];
const GROUNDS: [[u8; 3]; 4] = [[122, 172, 88], [96, 152, 92], [176, 182, 98], [140, 178, 128]];
const FOLIAGE: [[u8; 3]; 5] = [[58, 118, 70], [82, 138, 66], [46, 98, 78], [206, 138, 58], [180, 86, 56]];
const WOODS: [[u8; 3]; 3] = [[108, 78, 56], [140, 106, 74], [206, 198, 184]];
const ROCKS: [[u8; 3]; 2] = [[146, 146, 150], [160, 136, 112]];
const PETALS: [[u8; 3]; 3] = [[250, 246, 236], [246, 212, 84], [226, 108, 120]];

/// Paints one thing that stands on the given spot.
type Painter = fn(&mut Canvas, Point, &mut ChaCha8Rng);

pub(super) fn paint(canvas: &mut Canvas, rng: &mut ChaCha8Rng) {
    let (width, height) = (canvas.width as f32, canvas.height as f32);
    let sky = Colour::among(&SKIES, rng);
    let ground = Colour::among(&GROUNDS, rng);
    let horizon = height * rng.random_range(0.4..0.56);
    canvas.wash(|place| (sky.mixed(Colour::WHITE, 0.7 * place.y / horizon), 1.0));
    let scatter = |canvas: &mut Canvas, rng: &mut ChaCha8Rng, painter: Painter, spacing: f32, top: f32, bottom: f32| {
        for _ in 0..(width / spacing * rng.random_range(0.6..1.4)) as usize {
            painter(canvas, Point::new(rng.random_range(0.0..width), rng.random_range(top..bottom)), rng);
        }
    };
    scatter(canvas, rng, cloud, 130.0, 10.0, horizon * 0.6);
    hill(canvas, horizon - 28.0, 20.0, ground.mixed(sky, 0.65), rng);
    hill(canvas, horizon - 10.0, 11.0, ground.mixed(sky, 0.3).shaded(0.92), rng);
    hill(canvas, horizon + 4.0, 4.0, ground, rng);
    scatter(canvas, rng, tree, 100.0, horizon + 10.0, horizon + 30.0);
    scatter(canvas, rng, fence, 330.0, horizon + 32.0, horizon + 45.0);
    scatter(canvas, rng, bush, 140.0, horizon + 45.0, horizon + 70.0);
    scatter(canvas, rng, rock, 150.0, horizon + 70.0, height);
    scatter(canvas, rng, tuft, 12.0, horizon + 35.0, height);
}

fn hill(canvas: &mut Canvas, level: f32, swell: f32, colour: Colour, rng: &mut ChaCha8Rng) {
    let phase = rng.random_range(0.0..100.0);
    let wavelength = rng.random_range(45.0..90.0);
    canvas.wash(|place| {
        let along = place.x / wavelength + phase;
        let depth = place.y - level - swell * (along.sin() + 0.35 * (2.3 * along).sin());
        (colour.shaded(1.04 - depth / 900.0), (depth + 0.5).clamp(0.0, 1.0))
    });
}

/// Overlapping discs around a centre.
fn clump(canvas: &mut Canvas, centre: Point, spread: Point, radius: f32, colour: Colour, rng: &mut ChaCha8Rng) {
    for layer in 0..7 {
        let offset = Point::new(spread.x * rng.random_range(-1.0..1.0), spread.y * rng.random_range(-1.0..1.0));
        let lit = colour.shaded(0.91 + 0.025 * layer as f32);
        canvas.stroke(Stroke::disc(centre + offset, radius * rng.random_range(0.7..1.1), lit));
    }
}

fn cloud(canvas: &mut Canvas, centre: Point, rng: &mut ChaCha8Rng) {
    let reach = Point::new(rng.random_range(14.0..30.0), 0.0);
    let white = Colour([248.0, 249.0, 252.0]);
    canvas.stroke(Stroke::new(centre - reach, centre + reach, (7.0, 7.0), white));
    canvas.stroke(Stroke::disc(centre - reach * 0.3 - Point::new(0.0, 6.0), 12.0, white));
    canvas.stroke(Stroke::disc(centre + reach * 0.4 - Point::new(0.0, 4.0), 9.0, white));
}

fn tree(canvas: &mut Canvas, foot: Point, rng: &mut ChaCha8Rng) {
    let height = rng.random_range(45.0..100.0);
    let top = foot + Point::new(rng.random_range(-6.0..6.0), -height);
    canvas.stroke(Stroke::new(foot, top, (height * 0.055, height * 0.035), Colour::among(&WOODS, rng)));
    clump(canvas, top, Point::new(0.22, 0.2) * height, height * 0.25, Colour::among(&FOLIAGE, rng), rng);
}

fn bush(canvas: &mut Canvas, foot: Point, rng: &mut ChaCha8Rng) {
    let radius = rng.random_range(9.0..15.0);
    clump(canvas, foot, Point::new(1.4, 0.35) * radius, radius, Colour::among(&FOLIAGE, rng), rng);
}

fn fence(canvas: &mut Canvas, middle: Point, rng: &mut ChaCha8Rng) {
    let wood = Colour::among(&WOODS, rng);
    let bay = Point::new(rng.random_range(24.0..36.0), rng.random_range(-2.0..2.0));
    let up = |height: f32| middle - Point::new(0.0, height);
    for rail in [up(10.0), up(22.0)] {
        canvas.stroke(Stroke::new(rail - bay * 2.3, rail + bay * 2.3, (1.6, 1.6), wood.shaded(0.9)));
    }
    for post in (-2..=2).map(|post| bay * post as f32) {
        canvas.stroke(Stroke::new(middle + post, up(29.0) + post, (2.6, 2.4), wood));
    }
}

fn rock(canvas: &mut Canvas, centre: Point, rng: &mut ChaCha8Rng) {
    let radius = rng.random_range(5.0..12.0);
    let stone = Colour::among(&ROCKS, rng);
    let flank = centre + Point::new(rng.random_range(-1.4..1.4), 0.35) * radius;
    canvas.stroke(Stroke::new(centre, flank, (radius, radius * 0.65), stone.shaded(0.85)));
    canvas.stroke(Stroke::disc(centre - Point::new(0.0, radius * 0.25), radius * 0.7, stone));
}

fn tuft(canvas: &mut Canvas, foot: Point, rng: &mut ChaCha8Rng) {
    let green = Colour::among(&FOLIAGE[..2], rng);
    let tips = [-4.0, 0.0, 4.0]
        .map(|lean| foot + Point::new(lean + rng.random_range(-1.5..1.5), -rng.random_range(5.0..11.0)));
    tips.into_iter().for_each(|tip| canvas.stroke(Stroke::new(foot, tip, (0.8, 0.2), green)));
    if rng.random_bool(0.3) {
        canvas.stroke(Stroke::disc(tips[1], 2.2, Colour::among(&PETALS, rng)));
    }
}
