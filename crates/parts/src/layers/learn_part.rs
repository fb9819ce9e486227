//! From boxes to a part: group by size, align, and learn a mixture.

use std::cmp::Reverse;

use aog_bits::{BitImage, BitMatrix, Template};
use aog_mixture::Em;

use super::align::align;
use super::borrow;
use super::group::group_by_size;
use super::part::Part;
use super::pattern::Pattern;
use super::settings::Settings;
use super::window::{Window, from_ones, moves, ones};
use crate::error::{Error, require_of};

impl Part {
    /// Learns a part from boxes around it. Boxes of about one size are aligned and learned as a mixture of templates,
    /// each of which becomes a pattern whose quorum is [balanced](Pattern::balanced) for the noise seen around it.
    /// Templates that come out blank or alike are dropped or merged.
    ///
    /// # Errors
    ///
    /// If there are no boxes, one misses its image or is over twice as large, the images differ in their channels, the
    /// boxes have nothing in common, or a setting is out of range.
    pub fn learn(name: &str, boxes: &[(&BitImage, Window)], settings: &Settings) -> Result<Self, Error> {
        settings.check()?;
        let learner =
            PartLearner { name, settings, shift: settings.part_shift, pool: &settings.borrowed_patterns, spreads: &[] };
        Self::new(name, learner.patterns(boxes)?, settings.slack)
    }
}

/// All that decides how one part is learned.
pub(super) struct PartLearner<'a> {
    pub(super) name: &'a str,
    pub(super) settings: &'a Settings,
    pub(super) shift: usize,
    /// Patterns that may be borrowed.
    pub(super) pool: &'a [Pattern],
    /// For each channel, the cells by which slack has grown one detection; 0 if not listed.
    pub(super) spreads: &'a [usize],
}

/// A template, and the boxes that it explains best.
struct Cluster {
    template: BitImage,
    members: Vec<usize>,
}

impl PartLearner<'_> {
    pub(super) fn patterns(&self, boxes: &[(&BitImage, Window)]) -> Result<Vec<Pattern>, Error> {
        require_of(self.name, !boxes.is_empty(), "has no boxes")?;
        for (image, window) in boxes {
            require_of(self.name, window.suits(image), "has a box that misses its image or is over twice as large")?;
            let is_even = image.channels() == boxes[0].0.channels();
            require_of(self.name, is_even, "lies in images that differ in their number of channels")?;
        }
        let mut patterns = Vec::new();
        for group in group_by_size(&boxes.iter().map(|(_, window)| window.size).collect::<Vec<_>>()) {
            let members = group.members.iter().map(|&index| (boxes[index].0, boxes[index].1.resized(group.size)));
            let group_share = group.members.len() as f64 / boxes.len() as f64;
            for (pattern, share) in self.of_one_size(&members.collect::<Vec<_>>())? {
                patterns.push(pattern.with_weight(share * group_share)?);
            }
        }
        if patterns.is_empty() { Err(Error::NothingInCommon(self.name.into())) } else { Ok(patterns) }
    }

    /// Patterns, each with its share of the boxes.
    fn of_one_size(&self, boxes: &[(&BitImage, Window)]) -> Result<Vec<(Pattern, f64)>, Error> {
        let mut crops = self.aligned_crops(boxes)?;
        let borrowed = if self.pool.is_empty() { Vec::new() } else { borrow::choose(self.pool, &crops) };
        if !borrowed.is_empty() {
            return Ok(borrowed.into_iter().map(|(pattern, share)| (pattern.clone(), share)).collect());
        }
        let mut clusters = self.clusters(&crops)?;
        if self.shift > 0 && clusters.len() > 1 {
            // Unlike patterns were pulled to where they happen to overlap, so each is aligned again by itself.
            let kinds = boxes.iter().map(|&(image, window)| likeliest(&clusters, image, window, 2 * self.shift));
            let kinds = kinds.collect::<Result<Vec<_>, _>>()?;
            for kind in 0..clusters.len() {
                let members: Vec<_> = (0..boxes.len()).filter(|&index| kinds[index] == kind).collect();
                let again = self.aligned_crops(&members.iter().map(|&index| boxes[index]).collect::<Vec<_>>())?;
                members.iter().zip(again).for_each(|(&index, crop)| crops[index] = crop);
            }
            clusters = self.clusters(&crops)?;
        }
        let shown = clusters.iter().filter(|cluster| cluster.template.count_ones() > 0);
        let share = |cluster: &Cluster| cluster.members.len() as f64 / boxes.len() as f64;
        shown.map(|cluster| Ok((self.pattern(cluster, &crops)?, share(cluster)))).collect()
    }

    fn aligned_crops(&self, boxes: &[(&BitImage, Window)]) -> Result<Vec<BitImage>, Error> {
        boxes.iter().zip(align(boxes, self.shift)?).map(|(&(image, _), window)| window.crop(image)).collect()
    }

    /// The distinct templates of a mixture that explain any crop, the heaviest first.
    fn clusters(&self, crops: &[BitImage]) -> Result<Vec<Cluster>, Error> {
        let shape = crops[0].shape();
        let mut rows = BitMatrix::with_columns(shape.0 * shape.1 * shape.2);
        crops.iter().try_for_each(|crop| rows.push_words(crop.flattened().view().words()))?;
        let mixture = self.settings.learner(self.name, crops.len()).fit(&rows)?.mixture;
        let template = |component| BitImage::from_row(shape, mixture.templates().view(), component);
        let templates = (0..mixture.components()).map(template).collect::<Result<Vec<_>, _>>()?;
        let assignments = mixture.predict(&rows)?;
        let mut clusters: Vec<Cluster> = Vec::new();
        for (component, template) in templates.into_iter().enumerate() {
            let members: Vec<_> = (0..crops.len()).filter(|&row| assignments[row].component == component).collect();
            // The bits of a blot move together, which the mixture takes for a difference in kind.
            let is_alike = |other: &BitImage| self.covers(other, &template) && self.covers(&template, other);
            if let Some(cluster) = clusters.iter_mut().find(|cluster| is_alike(&cluster.template)) {
                cluster.members.extend(members);
                let vote = Em::new(1).fit(&rows.view().select(&cluster.members)?)?.mixture;
                cluster.template = BitImage::from_row(shape, vote.templates().view(), 0)?;
            } else if !members.is_empty() {
                clusters.push(Cluster { template, members });
            }
        }
        clusters.sort_by_key(|cluster| Reverse(cluster.members.len()));
        Ok(clusters)
    }

    /// Whether each bit of `other` is one of `template` that has strayed no further than slack allows.
    fn covers(&self, template: &BitImage, other: &BitImage) -> bool {
        ones(other).all(|bit| moves(2 * self.spread(bit.0)).any(|step| is_on_beside(template, bit, step)))
    }

    fn spread(&self, channel: usize) -> usize {
        self.spreads.get(channel).copied().unwrap_or(0)
    }

    fn pattern(&self, Cluster { template, members }: &Cluster, crops: &[BitImage]) -> Result<Pattern, Error> {
        let bits = thinned(template, |channel| self.spread(channel))?;
        let blank = template.clone().inverted();
        let on = |mask: &BitImage, index: usize| Ok::<_, Error>(mask.clone().and(&crops[index])?.count_ones());
        let counts = members.iter().map(|&index| Ok((on(&bits, index)?, on(&blank, index)?)));
        let mut counts = counts.collect::<Result<Vec<_>, Error>>()?;
        // A part that is mostly covered says nothing of the noise, and no quorum could find it.
        let is_shown = |&(hits, _): &(usize, usize)| 2 * hits > bits.count_ones();
        if counts.iter().any(is_shown) {
            counts.retain(is_shown);
        }
        let (hits, strays) = counts.iter().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
        let share = |on: usize, mask: &BitImage| on as f64 / (counts.len() * mask.count_ones()).max(1) as f64;
        // Few or clean examples do not show that there is no noise. With both rates at this floor, a majority decides.
        let floor = 0.5 / (counts.len() * bits.count_ones() + 1) as f64;
        let loss = 1.0 - share(hits, &bits);
        let background = share(strays, &blank);
        Pattern::balanced(bits, loss.max(floor), background.max(floor))
    }
}

/// The cluster whose template has the most hits over misses, anywhere within reach of the box.
fn likeliest(clusters: &[Cluster], image: &BitImage, window: Window, reach: usize) -> Result<usize, Error> {
    let around = window.grown(reach).crop(image)?;
    let mut hits = vec![0; (2 * reach + 1).pow(2)];
    let mut best = (isize::MIN, 0);
    for (index, Cluster { template, .. }) in clusters.iter().enumerate() {
        Template::hits(template)?.count_into(&around, &mut hits)?;
        let most = hits.iter().copied().max().unwrap_or(0) as isize;
        best = best.max((2 * most - template.count_ones() as isize, index));
    }
    Ok(best.1)
}

/// The template with each blot that slack made of one detection reduced to its centre, so that a child has one vote.
fn thinned(template: &BitImage, spread: impl Fn(usize) -> usize) -> Result<BitImage, Error> {
    let (mut blotted, mut kept): (Vec<_>, Vec<_>) = ones(template).partition(|bit| spread(bit.0) > 0);
    blotted.sort_by_cached_key(|&bit @ (channel, ..)| {
        let is_on = |&step: &(isize, isize)| is_on_beside(template, bit, step);
        // Nearer neighbours count more, which finds the centre of a blot that is smaller than its spread.
        let nearness = |(down, right): (isize, isize)| 2 * spread(channel) + 1 - (down.abs() + right.abs()) as usize;
        Reverse(moves(spread(channel)).filter(is_on).map(nearness).sum::<usize>())
    });
    for bit @ (channel, row, column) in blotted {
        let is_near = |other: &(usize, usize, usize)| {
            other.0 == channel && other.1.abs_diff(row).max(other.2.abs_diff(column)) <= 2 * spread(channel)
        };
        if !kept.iter().any(is_near) {
            kept.push(bit);
        }
    }
    from_ones(template.shape(), kept)
}

fn is_on_beside(image: &BitImage, (channel, row, column): (usize, usize, usize), step: (isize, isize)) -> bool {
    image.get(channel, row.wrapping_add_signed(step.0), column.wrapping_add_signed(step.1))
}
