//! Evaluation, on 64 inputs at a time: each bit of a word, or *lane*, belongs to another input.

use aog_bits::{BitRows, transpose};

use super::{BooleanGraph, Rule};
use crate::{Error, NodeId};

impl BooleanGraph {
    /// Whether the graph accepts an input.
    ///
    /// # Errors
    ///
    /// If the input does not have a bit for each terminal.
    pub fn evaluate(&self, input: &[bool]) -> Result<bool, Error> {
        self.check_input(input.len())?;
        Ok(self.evaluate_lanes(&mut Vec::new(), |_, terminal| input[terminal].into()) & 1 == 1)
    }

    /// Whether the graph accepts each row. Every gate works on 64 rows at once.
    ///
    /// # Errors
    ///
    /// If the rows do not have a bit for each terminal.
    pub fn evaluate_rows<'a>(&self, rows: impl Into<BitRows<'a>>) -> Result<Vec<bool>, Error> {
        let rows = rows.into();
        self.check_input(rows.columns())?;
        // Only the words of a row that some leaf reads are transposed, each into a tile.
        let word_of = |node| self.literal(node).map(|literal| literal.terminal / 64);
        let mut words: Vec<_> = self.graph.nodes().filter_map(word_of).collect();
        words.sort_unstable();
        words.dedup();
        let tile_of = |node| word_of(node).map_or(0, |word| words.partition_point(|&other| other < word));
        let tile_of: Vec<_> = self.graph.nodes().map(tile_of).collect();

        let mut tiles = vec![[0; 64]; words.len()];
        let mut values = Vec::new();
        let row_words = self.terminals.div_ceil(64);
        let mut accepted = Vec::with_capacity(rows.rows());
        for block in rows.words().chunks(64 * row_words) {
            for (tile, &word) in tiles.iter_mut().zip(&words) {
                tile.iter_mut().zip(block.chunks_exact(row_words)).for_each(|(lane, row)| *lane = row[word]);
                transpose(tile);
            }
            let lanes = self.evaluate_lanes(&mut values, |leaf, terminal| tiles[tile_of[leaf.index()]][terminal % 64]);
            accepted.extend((0..block.len() / row_words).map(|lane| lanes >> lane & 1 == 1));
        }
        Ok(accepted)
    }

    /// The lanes in which the root is true, from those in which a leaf's terminal is ON. `values` is scratch space.
    pub(super) fn evaluate_lanes(&self, values: &mut Vec<u64>, read: impl Fn(NodeId, usize) -> u64) -> u64 {
        values.clear();
        for (node, &rule) in self.graph.nodes().zip(&self.rules) {
            let children = self.graph.children(node).iter().map(|child| values[child.index()]);
            values.push(match rule {
                Rule::Reads(literal) if literal.is_on => read(node, literal.terminal),
                Rule::Reads(literal) => !read(node, literal.terminal),
                Rule::Needs(1) => children.fold(0, |any, child| any | child),
                Rule::Needs(needed) if needed == children.len() => children.fold(!0, |all, child| all & child),
                Rule::Needs(needed) => at_least(needed, children),
            });
        }
        values[self.root().index()]
    }
}

/// Each lane counts its votes in binary, a digit to a word. It starts `needed` short of overflowing, so that a carry
/// out of the top digit is the answer.
fn at_least(needed: usize, votes: impl Iterator<Item = u64>) -> u64 {
    let capacity = needed.next_power_of_two();
    let mut digits = [0; usize::BITS as usize];
    let digits = &mut digits[..capacity.ilog2() as usize];
    for (place, digit) in digits.iter_mut().enumerate() {
        *digit = if (capacity - needed) >> place & 1 == 1 { !0 } else { 0 };
    }
    votes.fold(0, |reached, mut carry| {
        for digit in digits.iter_mut() {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
        reached | carry
    })
}
