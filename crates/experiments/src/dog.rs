//! The dog's face on which the first paper experiments. The paper describes it only in words, so the design is ours.

mod design;
pub(crate) mod scene;
pub(crate) mod sketches;

use anyhow::{Context as _, Result};
use aog::bits::BitImage;
use aog::parts::layers::{Hierarchy, Part, Pattern};

use self::design::STRANGERS;
pub(crate) use self::design::{Design, FACE};
use self::sketches::SKETCHES;

/// The name of the class.
pub(crate) const CLASS: &str = "dog";
/// The face's height and width, in cells.
pub(crate) const SIDE: usize = 15;

/// The true graph: the parts of the face, and above them the face as one pattern.
pub(crate) fn hierarchy() -> Result<Hierarchy> {
    let parts = FACE.iter().map(|(design, _)| design.part()).collect::<Result<Vec<_>>>()?;
    let face = Part::new(CLASS, vec![majority(layout(&parts)?)?], 0)?;
    Ok(Hierarchy::new(vec![parts, vec![face]])?)
}

/// The 13 parts that can be borrowed: those of the face, and then those of other animals.
pub(crate) fn library() -> Result<Vec<Part>> {
    FACE.iter().map(|(design, _)| design).chain(&STRANGERS).map(Design::part).collect()
}

/// The true pattern of the face over a layer that holds its parts, in any order and among any others.
pub(crate) fn layout(layer: &[Part]) -> Result<BitImage> {
    let anchor = |part: &Part| {
        let (design, (top, left)) = FACE.iter().find(|(design, _)| design.name == part.name())?;
        Some((top + design.size().0 / 2, left + design.size().1 / 2))
    };
    let anchors: Vec<_> = layer.iter().map(anchor).collect();
    Ok(BitImage::from_fn((layer.len(), SIDE, SIDE), |part, row, column| anchors[part] == Some((row, column)))?)
}

/// The paper's threshold, which balances misses and false alarms at any level of even noise.
fn majority(bits: BitImage) -> Result<Pattern> {
    Ok(Pattern::balanced(bits, 0.0, 0.0)?)
}

impl Design {
    pub(crate) fn size(&self) -> (usize, usize) {
        (self.alternatives[0].len(), self.alternatives[0][0].len())
    }

    pub(crate) fn part(&self) -> Result<Part> {
        let weight = 1.0 / self.alternatives.len() as f64;
        let pattern = |rows: &&[&str]| {
            let is_on =
                |sketch: usize, row: usize, column: usize| rows[row].as_bytes()[column] == SKETCHES[sketch].code;
            let bits = BitImage::from_fn((SKETCHES.len(), self.size().0, self.size().1), is_on)?;
            Ok(majority(bits)?.with_weight(weight)?)
        };
        let patterns = self.alternatives.iter().map(pattern).collect::<Result<_>>();
        Ok(Part::new(self.name, patterns.with_context(|| format!("the design of {}", self.name))?, 0)?)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_patterns_of_a_part_have_equally_many_sketches() {
        for part in super::library().unwrap() {
            assert!(
                part.patterns().iter().all(|one| one.bits().count_ones() == part.patterns()[0].bits().count_ones())
            );
        }
    }
}
