//! Which points of a skeleton are the eyes of a face.

use crate::metrics::compared::{Compared, mean};
use crate::{Point, Skeleton};

/// The least distance between eyes as a share of the object's size. Faces have about 0.5, and whole bodies 0.05.
const LEAST_DISTANCE: f64 = 0.2;
/// Two eyes differ less in size than this ratio, and an eye and a mouth more.
const MOST_RATIO: f64 = 1.25;

pub(super) fn find(skeleton: &Skeleton, objects: &[Compared]) -> Option<[Vec<usize>; 2]> {
    let are_apart = |groups: &[Vec<usize>; 2]| {
        let shares = objects.iter().filter_map(|object| Some(object.distance(groups)? / object.size()));
        mean(shares).is_some_and(|share| share >= LEAST_DISTANCE)
    };
    by_name(skeleton).into_iter().chain(twin_loops(skeleton, objects)).find(are_apart)
}

fn by_name(skeleton: &Skeleton) -> Option<[Vec<usize>; 2]> {
    let eye = |side| (0..skeleton.names().len()).filter(|&point| is_eye(&skeleton.names()[point], side)).collect();
    Some([eye("left"), eye("right")]).filter(|eyes: &[Vec<_>; 2]| !eyes.iter().any(Vec::is_empty))
}

/// Knows `left_eye`, `leye`, `EyeL` and `left_eye_right_corner`, where the first side that is named counts.
fn is_eye(name: &str, side: &str) -> bool {
    let name = name.to_lowercase();
    let rest = name.replace("eye", " ");
    let is_side = |word: &&str| word.starts_with("left") || word.starts_with("right") || ["l", "r"].contains(word);
    let named = rest.split(|letter: char| !letter.is_alphabetic()).find(is_side);
    name.contains("eye") && !name.contains("brow") && named.is_some_and(|word| word[..1] == side[..1])
}

/// Pairs of loops with equally many points and nearly one size, the most alike first.
fn twin_loops(skeleton: &Skeleton, objects: &[Compared]) -> Vec<[Vec<usize>; 2]> {
    let sized = |points: Vec<usize>| Some((mean(objects.iter().filter_map(|it| radius(it, &points)))?, points));
    let loops: Vec<_> = loops(skeleton).into_iter().filter_map(sized).collect();
    let mut pairs = Vec::new();
    for (index, (size, points)) in loops.iter().enumerate() {
        for (other_size, others) in loops[index + 1..].iter().filter(|(_, others)| others.len() == points.len()) {
            let ratio = size.max(*other_size) / size.min(*other_size);
            pairs.extend((ratio <= MOST_RATIO).then(|| (ratio, [points.clone(), others.clone()])));
        }
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

/// The mean distance of some points from their centre, as a share of the object's size.
fn radius(object: &Compared, points: &[usize]) -> Option<f64> {
    let places = points.iter().map(|&point| object.labelled(point)).collect::<Option<Vec<_>>>()?;
    let centre = Point::mean(places.iter().copied());
    Some(mean(places.iter().map(|&place| (place - centre).length()))? / f64::from(object.size()))
}

/// The connected pieces of the skeleton in which every point has two bones.
fn loops(skeleton: &Skeleton) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); skeleton.names().len()];
    for &[from, to] in skeleton.bones() {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut is_seen = vec![false; neighbours.len()];
    let mut loops = Vec::new();
    for start in 0..neighbours.len() {
        let mut open = vec![start];
        let mut piece = Vec::new();
        while let Some(point) = open.pop() {
            if !std::mem::replace(&mut is_seen[point], true) {
                piece.push(point);
                open.extend(&neighbours[point]);
            }
        }
        piece.sort_unstable();
        loops.extend((piece.len() > 2 && piece.iter().all(|&point| neighbours[point].len() == 2)).then_some(piece));
    }
    loops
}
