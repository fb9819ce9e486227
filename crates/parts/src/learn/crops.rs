//! Crops of drawings: images that hold one symbol, and nothing of the sheet around it.
//!
//! On a sheet a wire is known by running on. In a crop it is known by its stub, which crosses the margin from the border
//! to the symbol. Stubs, pieces of neighbours that the border cuts, and what a mask leaves out are painted as paper.

use aog_numeric::median;
use aog_vision::terminals::{Filters, TerminalKind, Terminals};
use aog_vision::{Annotation, Example, Image, Mask, Point, Pose, Rect, luma, pieces};
use ndarray::{Array2, ArrayViewMut2, Axis};

use crate::search::margins::is_loose;

/// Whether one box is all of the image, or the image is small around one mask.
pub(super) fn is_crop(example: &Example) -> bool {
    /// The least share of the image that the box has: of a plain crop, and of one with a mask.
    const PLAIN: f32 = 0.95;
    const MASKED: f32 = 0.05;

    let mut wholes = example.objects.iter().filter(|object| !object.is_part());
    let only = wholes.next().filter(|_| wholes.next().is_none());
    only.is_some_and(|only| only.bounds.iou(&example.image.bounds()) > if only.mask.is_some() { MASKED } else { PLAIN })
}

/// Whether it is a crop of a drawing that a wire runs into. A filled symbol looks like a backlit part but for that.
pub(super) fn shows_wire(example: &Example) -> bool {
    /// A wire is at most so many pixels wide, and runs straight in for at least so many.
    const WIDEST: usize = 5;
    const SHORTEST: usize = 6;

    let image = &example.image;
    if !is_crop(example) || TerminalKind::choose([(image, image.bounds())]) == TerminalKind::Gabor {
        return false;
    }
    let mut ink = ink(image, Filters::default());
    (0..4).any(|side| {
        let ink = from_side(ink.view_mut(), side);
        let is_on = |x: usize, y: usize| ink.get((y, x)) == Some(&true);
        // Paper on both sides, or the edge of the crop would pass for one.
        let is_wire = |x: usize, y: usize| is_on(x, y) && [x - WIDEST, x + WIDEST].iter().all(|&x| !is_on(x, y));
        (WIDEST..ink.ncols().saturating_sub(WIDEST)).any(|x| {
            (0..SHORTEST).all(|y| is_wire(x, y)) && {
                let breadth = |y: usize| (x - WIDEST..=x + WIDEST).filter(|&x| is_on(x, y)).count();
                breadth(0) <= WIDEST && breadth(SHORTEST - 1) <= breadth(0) + 1
            }
        })
    })
}

fn ink(image: &Image, filters: Filters) -> Array2<bool> {
    let tones = Terminals::of_crop(image, TerminalKind::Ink, filters);
    tones.tones(&Pose::scaled(1.0), image.width(), image.height()).mapv(|tone| tone > 0.4)
}

/// The crop with only its symbol on it.
pub(super) fn cleaned(example: &Example, filters: Filters) -> Image {
    let mask = example.objects.iter().filter(|object| !object.is_part()).find_map(|object| object.mask.as_ref());
    let image = mask.map_or_else(|| example.image.clone(), |mask| on_paper(&example.image, mask));
    let [width, height] = [image.width(), image.height()];
    let ink = ink(&image, filters);
    let Some(own) = without_neighbours(&ink) else { return image };
    let grey = |(y, x): (usize, usize)| f32::from(luma(image.pixel(x, y)));
    let paper = median(ink.indexed_iter().filter(|(_, is_ink)| !**is_ink).map(|(at, _)| grey(at))) as u8;
    Image::from_fn(width, height, |x, y| {
        // The soft edges of a stroke go with it.
        let near = || (0..9).map(|step| ((y + step / 3).wrapping_sub(1), (x + step % 3).wrapping_sub(1)));
        let is_erased = |at: (usize, usize)| ink.get(at) == Some(&true) && !own[at];
        let is_kept =
            own[(y, x)] || !ink[(y, x)] && (near().any(|at| own.get(at) == Some(&true)) || !near().any(is_erased));
        if is_kept { image.pixel(x, y) } else { [paper; 3] }
    })
}

/// A loose crop as a small sheet with a tight box on it, which can be learned beside the boxes of other sheets.
pub(super) fn boxed(example: &Example) -> Option<Example> {
    let label = &example.objects.first().filter(|_| is_crop(example) && example.objects.len() == 1)?.label;
    let image = cleaned(example, Filters::default());
    let ink = ink(&image, Filters::default());
    let strokes = Mask::from_fn(image.width(), image.height(), |x, y| ink[(y, x)]).bounds()?;
    let object = Annotation::from_box(label, strokes).ok().filter(|_| is_loose(&strokes, &image.bounds()))?;
    Some(Example::new(&example.name, image, vec![object]))
}

/// A mask that holds only strokes leaves them dark on white. Any other holds paper too.
fn on_paper(image: &Image, mask: &Mask) -> Image {
    /// Light pixels are the paper if they are this share of the mask, and chalk if they are nearly all of it.
    const PAPER: f32 = 0.3;
    const CHALK: f32 = 0.98;

    let mask = mask.resized(image.width(), image.height());
    let light: Vec<_> =
        mask.pixels().map(|(x, y)| f32::from(luma(image.pixel(x, y)))).filter(|&grey| grey >= 128.0).collect();
    let share = light.len() as f32 / mask.area().max(1) as f32;
    let paper = if (PAPER..CHALK).contains(&share) { median(light) as u8 } else { u8::MAX };
    let own = |x, y| image.pixel(x, y).map(|level| if share >= CHALK { u8::MAX - level } else { level });
    Image::from_fn(image.width(), image.height(), |x, y| if mask.get(x, y) { own(x, y) } else { [paper; 3] })
}

/// The symbol's own ink. `None` for a tight crop, in which the strokes that touch the border are the symbol's.
fn without_neighbours(ink: &Array2<bool>) -> Option<Array2<bool>> {
    /// Of all the ink, the symbol has at least this share.
    const LEAST_OWN: f32 = 0.5;
    const LARGEST: usize = 1;
    /// Neighbours reach into a crop by less than this share of it.
    const MARGIN: f32 = 0.25;

    let mut own = ink.clone();
    for side in 0..4 {
        erase_stubs(from_side(own.view_mut(), side));
    }
    let mut blots = pieces(own.view());
    let count = blots.iter().copied().max()?;
    let rims = [0, 1, 2, 3].map(|side| from_side(blots.view_mut(), side).row(0).to_vec());
    let (height, width) = ink.dim();
    let middle = Rect::new(
        MARGIN * width as f32,
        MARGIN * height as f32,
        (1.0 - 2.0 * MARGIN) * width as f32,
        (1.0 - 2.0 * MARGIN) * height as f32,
    );
    let mut is_own = vec![true; count + 1];
    let mut sizes = vec![0; count + 1];
    blots.iter().for_each(|&blot| sizes[blot] += 1);
    rims.iter().flatten().filter(|&&blot| blot > 0).for_each(|&blot| is_own[blot] = 2 * sizes[blot] > sizes[LARGEST]);
    // A stroke that is large or reaches the middle is the symbol's, whatever hangs on it.
    blots
        .indexed_iter()
        .filter(|((y, x), _)| middle.holds(Point::new(*x as f32 + 0.5, *y as f32 + 0.5)))
        .for_each(|(_, &blot)| is_own[blot] = true);
    is_own[0] = false;
    let own = blots.mapv(|blot| is_own[blot]);
    let area = |ink: &Array2<bool>| ink.iter().filter(|&&is_ink| is_ink).count() as f32;
    let is_loose = rims.iter().filter(|rim| rim.contains(&LARGEST)).count() <= 1;
    (is_loose && area(&own) >= LEAST_OWN * area(ink)).then_some(own)
}

/// The plane with one of its four sides at the top.
fn from_side<T>(plane: ArrayViewMut2<T>, side: usize) -> ArrayViewMut2<T> {
    let mut plane = if side < 2 { plane } else { plane.reversed_axes() };
    if side % 2 == 1 {
        plane.invert_axis(Axis(0));
    }
    plane
}

/// Erases each narrow stroke that comes straight down from the top, up to where it meets another.
fn erase_stubs(mut ink: ArrayViewMut2<bool>) {
    /// A stub is narrower than this share of the crop, and ends within that share of it.
    const WIDEST: f32 = 0.2;
    const DEEPEST: f32 = 0.4;

    let (height, width) = ink.dim();
    let top = ink.row(0).to_vec();
    let mut start = 0;
    for run in top.chunk_by(|a, b| a == b) {
        // With a pixel to spare on each side, since no scan is quite straight.
        let columns = start.max(1) - 1..(start + run.len() + 1).min(width);
        start += run.len();
        // It ends where the ink is two pixels wider, since one may be a speck. So a pointed tip loses little.
        let beside = columns.start.saturating_sub(2)..(columns.end + 2).min(width);
        let meets = |&y: &usize| beside.clone().filter(|&x| ink[(y, x)]).count() >= run.len() + 2;
        let is_narrow = run[0] && (run.len() as f32) < WIDEST * width.max(height) as f32;
        let depth = (0..(DEEPEST * height as f32) as usize).find(meets).filter(|&depth| is_narrow && depth > 0);
        (0..depth.unwrap_or(0)).for_each(|y| columns.clone().for_each(|x| ink[(y, x)] = false));
    }
}
