//! Flattening to disjunctive normal form.

use rand::{Rng, RngExt};

use super::{BooleanGraph, Literal, Rule};
use crate::Error;
use crate::error::at_most;

/// Literals that must all hold, in order of their terminals.
type Term = Vec<Literal>;

/// A graph's function as a flat OR of ANDs. No term contains another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dnf {
    terminals: usize,
    terms: Vec<Term>,
}

impl Dnf {
    /// The ANDs, shortest first, each in order of its terminals. There are none if nothing is accepted.
    pub fn terms(&self) -> &[Vec<Literal>] {
        &self.terms
    }

    /// An input drawn uniformly from all that are accepted, however rare they are; `None` if nothing is.
    ///
    /// A term is drawn by the number of inputs that it accepts, and then one of those. An input that several terms
    /// accept is kept only if it came from the first, so that it counts once.
    pub fn sample(&self, rng: &mut (impl Rng + ?Sized)) -> Option<Vec<bool>> {
        let shortest = self.terms.first()?.len();
        let share = |term: &Term| 0.5f64.powf((term.len() - shortest) as f64);
        let all: f64 = self.terms.iter().map(share).sum();
        loop {
            let mut remaining = all * rng.random::<f64>();
            let drawn = self.terms.iter().position(|term| {
                remaining -= share(term);
                remaining < 0.0
            });
            let drawn = drawn.unwrap_or(0);
            let mut input: Vec<bool> = (0..self.terminals).map(|_| rng.random()).collect();
            self.terms[drawn].iter().for_each(|literal| input[literal.terminal] = literal.is_on);
            let accepts = |term: &Term| term.iter().all(|literal| input[literal.terminal] == literal.is_on);
            if !self.terms[..drawn].iter().any(accepts) {
                return Some(input);
            }
        }
    }
}

impl BooleanGraph {
    /// The same function as a flat OR of ANDs, whose number can be doubly exponential in the depth.
    ///
    /// # Errors
    ///
    /// If a step would make more than `max_terms` terms, counted before the redundant ones are dropped.
    pub fn to_dnf(&self, max_terms: usize) -> Result<Dnf, Error> {
        let flattener = Flattener { max_terms };
        let mut forms = vec![Vec::new(); self.graph.len()];
        for node in self.reached() {
            let children: Vec<&[Term]> =
                self.graph.children(node).iter().map(|child| &forms[child.index()][..]).collect();
            forms[node.index()] = match self.rules[node.index()] {
                Rule::Reads(literal) => flattener.any(&[&[vec![literal]]])?,
                Rule::Needs(1) => flattener.any(&children)?,
                Rule::Needs(needed) => flattener.at_least(needed, &children)?,
            };
        }
        Ok(Dnf { terminals: self.terminals, terms: forms.swap_remove(self.root().index()) })
    }
}

struct Flattener {
    max_terms: usize,
}

impl Flattener {
    fn check(&self, terms: usize) -> Result<(), Error> {
        at_most("the number of terms in the normal form", self.max_terms, terms)
    }

    fn any(&self, forms: &[&[Term]]) -> Result<Vec<Term>, Error> {
        self.check(forms.iter().map(|form| form.len()).sum())?;
        Ok(without_redundant(forms.concat()))
    }

    /// `met[j]` is the form of "at least j of the children so far". An AND keeps only one of them alive.
    fn at_least(&self, needed: usize, children: &[&[Term]]) -> Result<Vec<Term>, Error> {
        let mut met = vec![Vec::new(); needed + 1];
        met[0].push(Term::new());
        for (index, child) in children.iter().enumerate() {
            let least_useful = needed.saturating_sub(children.len() - 1 - index);
            for count in (least_useful.max(1)..=needed.min(index + 1)).rev() {
                self.check(met[count - 1].len().saturating_mul(child.len()))?;
                let pairs = met[count - 1].iter().flat_map(|term| child.iter().filter_map(|other| both(term, other)));
                met[count] = self.any(&[&met[count], &pairs.collect::<Vec<_>>()])?;
            }
            if least_useful > 0 {
                met[least_useful - 1] = Vec::new();
            }
        }
        Ok(met.swap_remove(needed))
    }
}

/// `None` if one asks for a bit to be ON and the other for it to be OFF.
fn both(first: &[Literal], second: &[Literal]) -> Option<Term> {
    let mut term = [first, second].concat();
    term.sort();
    term.dedup();
    term.is_sorted_by(|a, b| a.terminal < b.terminal).then_some(term)
}

/// Drops repeats, and each term that contains a shorter one.
fn without_redundant(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    terms.dedup();
    let mut kept: Vec<(u64, Term)> = Vec::new();
    for term in terms {
        // The terminals folded into one word rule most pairs out at once.
        let sketch = term.iter().fold(0, |sketch, literal| sketch | 1 << (literal.terminal % 64));
        let mut shorter = kept.iter().take_while(|(_, other)| other.len() < term.len());
        let contains = |other: &Term| other.iter().all(|literal| term.binary_search(literal).is_ok());
        if !shorter.any(|(other_sketch, other)| other_sketch & !sketch == 0 && contains(other)) {
            kept.push((sketch, term));
        }
    }
    kept.into_iter().map(|(_, term)| term).collect()
}
