//! Sorting examples into the branches of an OR.

use aog_bits::BitMatrix;
use aog_mixture::Em;
use aog_numeric::par_map;
use aog_vision::terminals::TerminalKind;

use super::congealing::Aspect;
use super::pieces::draft;
use super::sample::Sample;
use super::statistics::upper_median;
use crate::error::Error;
use crate::features::cells::{cells_in, plus};
use crate::features::turn::Turn;
use crate::layers::group::group_by_size;

/// Two drawings of one printed symbol fit each other at least this well, and different symbols seldom do.
pub(super) const ALIKE: f32 = 0.6;

/// The examples for each branch, and the most branches: of handwriting, and of photos, whose terminals are noisier.
const DRAWN: (usize, usize) = (3, 24);
const PHOTOGRAPHED: (usize, usize) = (100, 4);

/// The most branches of hard examples besides.
const MOST_HARD: usize = 6;

/// The aspects of these examples: the largest first, and those of hard examples last.
pub(super) fn find(samples: Vec<Sample>, seed: u64) -> Result<Vec<Aspect>, Error> {
    let mut aspects = Vec::new();
    // Among those that failed to find it, a hard example would be outvoted.
    let (hard, usual): (Vec<_>, Vec<_>) = samples.into_iter().partition(|sample| sample.is_hard);
    for members in by_size(usual) {
        let is_photo = members[0].kind() == TerminalKind::Gabor;
        let (each, most) = if is_photo { PHOTOGRAPHED } else { DRAWN };

        let components = (members.len() / each).clamp(1, most);
        if is_photo {
            aspects.extend(by_mixture(Aspect::learn(members, None), components, seed)?);
        } else if components == 1 {
            aspects.extend(by_likeness(members));
        } else {
            // Printed symbols gain from being averaged, and handwritten ones from being split.
            let few = by_likeness(members.clone());
            let many = by_mixture(Aspect::learn(members, None), components, seed)?;
            let price = split_price(components);
            aspects.extend(if held_out(&many) > held_out(&few) + price { many } else { few });
        }
    }
    aspects.sort_by_key(|aspect| std::cmp::Reverse(aspect.members.len()));
    aspects.extend(by_size(hard).into_iter().flat_map(by_likeness).take(MOST_HARD));
    Ok(aspects)
}

/// How well the aspects fit examples that had no vote in them.
fn held_out(aspects: &[Aspect]) -> f32 {
    let of_aspect = |aspect: &Aspect| {
        let branch = aspect.draft()?;
        let gaps = aspect.optimism()?;
        let held_out = |(member, gap): (&Sample, f32)| member.quality(&branch, Turn::default()) - gap;
        Some(aspect.members.iter().zip(gaps).map(held_out).collect::<Vec<_>>())
    };
    upper_median(par_map(aspects, of_aspect).into_iter().flatten().flatten())
}

/// A size is rare among photos if fewer than one in so many has it, or fewer than three.
const RARE_SHARE: usize = 20;

/// Groups of boxes of about one size. A photo's rare sizes go with the commonest, since a few photos make a poor
/// branch.
fn by_size(samples: Vec<Sample>) -> Vec<Vec<Sample>> {
    // A few cells more or less make no other size, however small the box.
    let side = |cells: f32| cells as usize + 8;
    let sizes: Vec<_> = samples.iter().map(|sample| (side(sample.bounds.height), side(sample.bounds.width))).collect();
    let mut groups: Vec<Vec<Sample>> = Vec::new();
    for group in group_by_size(&sizes) {
        let members = group.members.iter().map(|&index| samples[index].clone());
        let is_rare =
            samples[0].kind() == TerminalKind::Gabor && group.members.len() < (samples.len() / RARE_SHARE).max(3);
        match groups.first_mut() {
            Some(commonest) if is_rare => commonest.extend(members),
            _ => groups.push(members.collect()),
        }
    }
    groups
}

/// So many examples are tried as the most typical one.
const SEEDS: usize = 6;

/// The example whose shape fits the others best, and how well it fits each. `None` if those tried are blank.
pub(super) fn most_typical<'s, 'a>(samples: &'s [Sample<'a>]) -> Option<(&'s Sample<'a>, Vec<f32>)> {
    let drafts =
        samples.iter().filter_map(|seed| Some((seed, draft(&seed.elements(), seed.own_bounds())?))).take(SEEDS);
    let tried = drafts.map(|(seed, branch)| (seed, par_map(samples, |other| other.quality(&branch, Turn::default()))));
    tried.min_by(|a, b| b.1.iter().sum::<f32>().total_cmp(&a.1.iter().sum()))
}

/// For few or printed examples: the most typical one takes those like it, and the rest start again.
fn by_likeness(mut left: Vec<Sample>) -> Vec<Aspect> {
    let mut aspects = Vec::new();
    while let Some((seed, fits)) = most_typical(&left).filter(|_| aspects.len() < DRAWN.1) {
        let start = seed.elements();
        let seed = (seed.object, seed.anchor);
        let mut fits = fits.into_iter();
        let is_like =
            |other: &mut Sample| fits.next().is_some_and(|fit| fit >= ALIKE) || (other.object, other.anchor) == seed;
        let mut aspect = Aspect::learn(left.extract_if(.., is_like).collect(), Some(start));
        // The common shape has lost the seed's own flaws, and may fit more.
        if let Some(branch) = aspect.draft() {
            let more: Vec<_> = left.extract_if(.., |other| other.quality(&branch, Turn::default()) >= ALIKE).collect();
            if !more.is_empty() {
                aspect = Aspect::learn([aspect.members, more].concat(), Some(aspect.elements));
            }
        }
        aspects.push(aspect);
    }
    // What is left is blank, or all in its labelled parts.
    aspects.extend((!left.is_empty() && aspects.len() < DRAWN.1).then(|| Aspect::learn(left, None)));
    aspects
}

/// Clusters aligned examples as a Bernoulli mixture.
fn by_mixture(whole: Aspect, components: usize, seed: u64) -> Result<Vec<Aspect>, Error> {
    let cells: Vec<_> = cells_in(whole.bounds).collect();
    if components == 1 || cells.is_empty() {
        return Ok(vec![whole]);
    }
    let rows = BitMatrix::from_fn(whole.members.len(), 8 * cells.len(), |row, bit| {
        let member = &whole.members[row];
        member.strokes.own_near(plus(member.anchor, cells[bit / 8])) >> (bit % 8) & 1 == 1
    });
    let mut em = Em::new(components);
    em.seed = seed;
    let mut groups = vec![Vec::new(); components];
    for (member, assignment) in whole.members.into_iter().zip(em.fit(&rows)?.mixture.predict(&rows)?) {
        groups[assignment.component].push(member);
    }
    groups.retain(|members| !members.is_empty());
    Ok(par_map(groups, |members| Aspect::learn(members, None)))
}

/// What a split must gain on held-out examples: so much for each branch, since each takes time to search, up to a
/// limit.
const BRANCH_PRICE: f32 = 0.004;
const MOST_PRICE: f32 = 0.018;
/// It is forgiven this much, which a branch of three loses only because one of them is held out.
const SMALL_VOTE_LOSS: f32 = 0.04;

fn split_price(branches: usize) -> f32 {
    (BRANCH_PRICE * branches as f32 - SMALL_VOTE_LOSS).min(MOST_PRICE)
}
