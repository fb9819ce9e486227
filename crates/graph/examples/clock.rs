//! A grammar of clocks: counts its designs, draws a few, and prints it for Graphviz.
//!
//! `cargo run -p aog-graph --example clock`

#![expect(clippy::print_stdout, reason = "an example shows its result")]

use aog_graph::rand::SeedableRng;
use aog_graph::rand::rngs::Xoshiro256PlusPlus;
use aog_graph::{Error, GraphBuilder};

fn main() -> Result<(), Error> {
    let mut builder = GraphBuilder::new();
    let mut one_of = |name: &str, kinds: &[&str]| {
        let leaves: Vec<_> = kinds.iter().map(|kind| builder.leaf(format!("{kind} {name}"))).collect();
        builder.or(name, leaves)
    };
    let frame = one_of("frame", &["round", "square", "octagonal"]);
    let numerals = one_of("numerals", &["Arabic", "Roman"]);
    let hand = one_of("hand", &["plain", "spade"]);
    let counts = [builder.and("two hands", [hand; 2]), builder.and("three hands", [hand; 3])];
    let hands = builder.or("hands", counts);
    let clock = builder.and("clock", [frame, numerals, hands]);
    let graph = builder.build([clock])?;

    println!("{} nodes describe {} clocks, such as:", graph.len(), graph.count(clock));
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for _ in 0..3 {
        let parts: Vec<_> = graph.sample(clock, &mut rng)?.leaves().map(|leaf| graph.name(leaf)).collect();
        println!("  {}", parts.join(", "));
    }
    print!("\n{}", graph.to_dot());
    Ok(())
}
