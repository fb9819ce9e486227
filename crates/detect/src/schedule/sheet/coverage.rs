//! A sheet at one zoom, searched a sample at a time with its busy parts first.

use aog_numeric::{par_map, sort_by_number};
use aog_vision::{Image, Point, Rotation, luma};

use crate::search::Search;
use crate::view::levels;
use crate::{Class, Detector, Range, Scored, Target, View};

pub(super) struct Coverage<P> {
    pub(super) zoom: f32,
    /// The model pixels of its largest level.
    pub(super) area: f32,
    /// Those of the sample so far.
    pub(super) spent: f32,
    pub(super) found: Vec<Scored<P>>,
    /// The views that are left, each with the share of the sheet from which on a sample holds it.
    pending: Vec<(f32, View)>,
    /// The places and poses tried so far.
    tries: f32,
}

impl<P: Send + Sync> Coverage<P> {
    /// All sizes and turns of each class.
    pub(super) fn whole<D: Detector<Parse = P>>(search: &Search<D>, zoom: f32) -> Self {
        let sizes = |class: &Class| class.seen.pixels.unwrap_or((class.length, class.length));
        let levels = views(search, zoom, |class| range(search, class, zoomed(sizes(class), zoom)));
        let area = levels.iter().map(|views| area(views)).fold(0.0, f32::max);
        let pending = levels.into_iter().flat_map(|views| in_turn(search.detector.image(), views, true)).collect();
        Self { zoom, area, spent: 0.0, found: Vec::new(), pending, tries: 0.0 }
    }

    /// Only the usual size of each class, the turns seen before the others, and nothing that is blank.
    pub(super) fn probe<D: Detector<Parse = P>>(search: &Search<D>, zoom: f32) -> Self {
        /// A probe looks at so many views at the turns seen for each one at the other turns.
        const SEEN_TURNS_FIRST: f32 = 2.0;

        let classes = search.detector.classes();
        let usual = |class: &Class| {
            let middle = class.seen.pixels.map_or(class.length, |(least, greatest)| (least * greatest).sqrt());
            let length = class.sampling.anchor.map_or(middle, |anchor| anchor * class.length);
            zoomed((length, length), zoom)
        };
        let seen = |class: &Class| Range::new(class, usual(class), &search.frame(), search.settings);
        let seen: Vec<Range> = classes.iter().map(seen).collect();
        let levels = views(search, zoom, |class| range(search, class, usual(class)));
        let area = levels.iter().map(|views| area(views)).fold(0.0, f32::max);
        let mut pending = Vec::new();
        for strips in levels.iter().map(|views| views.iter().flat_map(strips).collect::<Vec<_>>()) {
            let each = 1.0 / strips.len() as f32;
            for (share, mut view) in in_turn(search.detector.image(), strips, false) {
                let is_unseen = |target: &mut Target| {
                    seen[target.class].degrees_beyond(view.pose.angle + 90.0 * f32::from(target.quarters)) > 1.0
                };
                let targets = view.targets.extract_if(.., is_unseen).collect();
                pending.push((SEEN_TURNS_FIRST * (share + each), View { targets, ..view }));
                pending.push((share, view));
            }
        }
        pending.retain(|(_, view)| !view.targets.is_empty());
        Self { zoom, area, spent: 0.0, found: Vec::new(), pending, tries: 0.0 }
    }

    /// Lets the sample grow to about so many model pixels.
    pub(super) fn extend<D: Detector<Parse = P>>(&mut self, search: &Search<D>, sample: f32) -> Result<(), D::Error> {
        let due = self.pending.extract_if(.., |(share, _)| *share * self.area < sample);
        let views: Vec<View> = due.map(|(_, view)| view).collect();
        self.spent = sample.min(self.area);
        self.tries += views.iter().map(|view| view.bounds().area() * view.targets.len() as f32).sum::<f32>();
        self.found.extend(search.scan(&views)?.into_iter().map(|candidate| search.scored(candidate, &|_| 0.0)));
        Ok(())
    }

    /// The same with nothing left to search.
    pub(super) fn finished<D: Detector<Parse = P>>(mut self, search: &Search<D>) -> Result<Self, D::Error> {
        self.extend(search, f32::INFINITY)?;
        Ok(self)
    }

    pub(super) fn is_done(&self) -> bool {
        self.pending.is_empty()
    }

    /// The strength that false matches hardly reach in a sample of this size.
    pub(super) fn chance(&self) -> f32 {
        /// Chance gives matches of strength 1 among so many places and poses, and so much more for each tenfold.
        const FEW_TRIES: f32 = 3e4;
        const STRENGTH_A_DECADE: f32 = 1.0;

        1.0 + STRENGTH_A_DECADE * (self.tries / FEW_TRIES).log10().max(0.0)
    }
}

fn zoomed((least, greatest): (f32, f32), zoom: f32) -> (f32, f32) {
    (least * zoom, greatest * zoom)
}

fn area(views: &[View]) -> f32 {
    views.iter().map(|view| view.bounds().area()).sum()
}

/// The views of each level. The levels are those of zoom 1 times the zoom, so a usual object lies exactly on one.
fn views<D: Detector>(search: &Search<D>, zoom: f32, range: impl Fn(&Class) -> Range) -> Vec<Vec<View>> {
    let classes = search.detector.classes();
    let unzoomed = |range: Range| Range { scales: zoomed(range.scales, zoom.recip()), ..range };
    let ranges: Vec<Range> = classes.iter().map(range).map(unzoomed).collect();
    let mut levels = levels(classes, ranges.iter().enumerate());
    levels.iter_mut().for_each(|level| level.pose.scale *= zoom);
    levels.iter().map(|level| level.tiles(classes, &search.frame())).collect()
}

fn strips(view: &View) -> impl Iterator<Item = View> {
    /// The most rows of a view that only probes. A few low ones see more of a sheet than one tall one.
    const PROBE_ROWS: usize = 160;

    let rows = view.height.div_ceil(view.height.div_ceil(PROBE_ROWS).max(1)).next_multiple_of(2).max(2);
    (0..view.height).step_by(rows).map(move |top| View {
        pose: view.pose.shifted(Point::new(0.0, top as f32)),
        height: rows.min(view.height - top),
        is_probe: true,
        ..view.clone()
    })
}

/// Each view of a level with the share of the level that comes before it. Busy ones come first, but not the busiest,
/// which are text: those above the mean are taken in a scattered order.
fn in_turn(image: &Image, views: Vec<View>, keeps_blank: bool) -> Vec<(f32, View)> {
    /// How busy a view is, is told from so many pairs of pixels: at most, at least, and between those for a whole level.
    const MOST_PAIRS: usize = 2048;
    const LEAST_PAIRS: usize = 64;
    const PAIRS_A_LEVEL: usize = 1 << 16;

    let pairs = (PAIRS_A_LEVEL / views.len().max(1)).clamp(LEAST_PAIRS, MOST_PAIRS);
    let count = views.len() as f32;
    let busy: Vec<f32> = par_map(&views, |view| if count > 1.0 { busyness(image, view, pairs) } else { 1.0 });
    let mean = busy.iter().sum::<f32>() / count;
    let priority = |index: usize| busy[index].min(mean) * (1.0 + scattered(index).x);
    let mut ranked: Vec<_> = views.into_iter().enumerate().map(|(index, view)| (priority(index), view)).collect();
    ranked.retain(|(priority, _)| keeps_blank || *priority > 0.0);
    sort_by_number(&mut ranked, |it| -it.0);
    ranked.into_iter().enumerate().map(|(rank, (_, view))| (rank as f32 / count, view)).collect()
}

/// How many of the sampled places lie on an edge.
fn busyness(image: &Image, view: &View, pairs: usize) -> f32 {
    /// The pixels of a pair lie so many model pixels apart, and differ by so many levels at an edge.
    const PAIR_DISTANCE: f32 = 3.0;
    const LEAST_CONTRAST: u8 = 16;

    let bounds = view.in_image();
    let reach = PAIR_DISTANCE * view.pose.scale;
    let is_edge = |share: &Point| {
        let (x, y) = (bounds.x + share.x * bounds.width, bounds.y + share.y * bounds.height);
        let grey = |shift: f32| luma(image.pixel((x + shift) as usize, (y + 0.7 * shift) as usize));
        grey(0.0).abs_diff(grey(reach)) >= LEAST_CONTRAST
    };
    (0..pairs).map(scattered).filter(is_edge).count() as f32
}

/// Points that fill the unit square evenly however many are taken: Roberts' sequence.
fn scattered(index: usize) -> Point {
    let [x, y] = [0.754_877_666, 0.569_840_291].map(|step: f64| (0.5 + step * index as f64).fract() as f32);
    Point::new(x, y)
}

/// These lengths, at every turn that is searched.
pub(super) fn range<D: Detector>(search: &Search<D>, class: &Class, lengths: (f32, f32)) -> Range {
    let range = Range::new(class, lengths, &search.frame(), search.settings);
    let is_widened = search.settings.rotation == Rotation::AsTrained && class.other_turns != Rotation::None;
    if is_widened { range.turned(class.other_turns) } else { range }
}
