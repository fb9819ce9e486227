//! Damages a file in seeded ways: its numbers, written or binary, its lines, and its length.
//!
//! `ROUNDS=5000` or `ROUNDS=4711..4712` takes the place of a test's own few rounds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

const NUMBERS: &str = "0 -1 1 2 0.5 1e-40 255 65536 1000000 1e9 2147483648 4294967295 9223372036854775807 \
    9223372036854775808 18446744073709551615 99999999999999999999 1e38 -3e38 1e308 NaN inf -inf";
const PIECES: [&str; 17] =
    ["", "-", "0", "e", "null", "[", "]", "{}", "\"", ",", ";", "\n", " ", "<", "é", "../", "\0"];
const WHOLES: [u64; 14] = [0, 1, 2, 3, 64, 250, 1000, 0x7fff, 0xffff, 1 << 24, 1 << 31, 0xffff_ffff, 1 << 63, u64::MAX];
const FLOATS: [f32; 15] =
    [0.0, -1.0, 1e-40, 1e-6, 1.1e-3, 0.02, 0.3, 1.0, 30.0, 999.0, 9e4, 9e5, 3e38, f32::INFINITY, f32::NAN];
/// Only a search that was asked for is timed, since a busy machine is slow at anything.
const SLOW: Duration = Duration::from_secs(3);

/// Gives `read` a damaged copy of `whole` in each round. Those that it panics on, or is slow on, are kept and named.
pub(crate) fn fuzz(name: &str, whole: &[u8], usual_rounds: u64, read: impl Fn(&[u8])) {
    let asked = asked_rounds();
    let places = places(whole);
    let mut faults = Vec::new();
    for round in asked.clone().unwrap_or(0..usual_rounds) {
        let bytes = damaged(whole, &places, round);
        let start = Instant::now();
        let has_panicked = catch_unwind(AssertUnwindSafe(|| read(&bytes))).is_err();
        if has_panicked || asked.is_some() && start.elapsed() > SLOW {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{round}-{}", name.replace('/', "-")));
            std::fs::write(&kept, bytes).unwrap();
            faults.push(format!("{} after {:.1?}", kept.display(), start.elapsed()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn asked_rounds() -> Option<Range<u64>> {
    let text = std::env::var("ROUNDS").ok()?;
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    Some(first.parse().unwrap()..end.parse().unwrap())
}

/// The highest byte of a float of an ordinary size.
fn is_exponent(byte: u8) -> bool {
    (0x30..0x48).contains(&(byte & 0x7f))
}

/// All but the middle of long rows of floats, which would draw nearly every edit of a model.
fn places(bytes: &[u8]) -> Vec<usize> {
    const ROW: usize = 16;
    let is_text = str::from_utf8(bytes).is_ok();
    let mut is_place = vec![true; bytes.len()];
    let mut runs = [0; 8];
    for (at, &byte) in bytes.iter().enumerate().filter(|_| !is_text && bytes.len() > 1 << 12) {
        runs[at % 8] = if byte == 0 || is_exponent(byte) { runs[at % 8] + 1 } else { 0 };
        if runs[at % 8] > ROW {
            is_place[at - 4 * ROW..][..8].fill(false);
        }
    }
    (0..bytes.len()).filter(|&at| is_place[at]).collect()
}

struct Dice(DefaultHasher);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        end.hash(&mut self.0);
        self.0.finish() as usize % end
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

fn damaged(whole: &[u8], places: &[usize], round: u64) -> Vec<u8> {
    let mut dice = Dice(DefaultHasher::new());
    (round, whole.len()).hash(&mut dice.0);
    let is_text = str::from_utf8(whole).is_ok() && !whole.contains(&0);
    let mut bytes = whole.to_vec();
    for _ in 0..dice.pick(&[1, 1, 2, 3]) {
        // Headers and settings lie at the ends.
        let reach = places.len().min(dice.pick(&[1 << 7, 1 << 10, usize::MAX, usize::MAX]));
        let index = dice.below(reach);
        let at = places[dice.pick(&[index, places.len() - 1 - index])].min(bytes.len());
        let (span, new) = match dice.below(20) {
            0 => (at..bytes.len(), Vec::new()),
            1..4 => edit_line(&bytes, at, &mut dice),
            _ if is_text => edit_text(&bytes, at, &mut dice),
            4 | 5 => edit_text(&bytes, at, &mut dice),
            _ => edit_binary(&bytes, at, &mut dice),
        };
        bytes.splice(span.start..span.end.min(bytes.len()), new);
    }
    bytes
}

/// What is replaced, and by what.
type Edit = (Range<usize>, Vec<u8>);

/// The first run of such bytes from `at` on, with those just before it.
fn run_at(bytes: &[u8], at: usize, belongs: fn(&u8) -> bool) -> Range<usize> {
    let inside = at + bytes[at..].iter().take_while(|it| !belongs(it)).count();
    let before = bytes[..inside].iter().rev().take_while(|it| belongs(it)).count();
    inside - before..inside + bytes[inside..].iter().take_while(|it| belongs(it)).count()
}

fn edit_line(bytes: &[u8], at: usize, dice: &mut Dice) -> Edit {
    let line = run_at(bytes, at, |&byte| byte != b'\n');
    let other = run_at(bytes, dice.below(bytes.len() + 1), |&byte| byte != b'\n');
    let source = if dice.below(2) == 0 { line.clone() } else { other };
    let copies = dice.pick(&[0, 1, 2, 2, 50]).min((1 << 16) / (source.len() + 1));
    (line.start..line.end + 1, [&bytes[source], b"\n"].concat().repeat(copies))
}

fn edit_text(bytes: &[u8], at: usize, dice: &mut Dice) -> Edit {
    if dice.below(3) == 0 {
        return (at..at + dice.below(6), dice.pick(&PIECES).into());
    }
    let number = dice.pick(&NUMBERS.split(' ').collect::<Vec<_>>());
    (run_at(bytes, at, |byte| matches!(byte, b'0'..=b'9' | b'.' | b'-')), number.into())
}

fn edit_binary(bytes: &[u8], at: usize, dice: &mut Dice) -> Edit {
    let whole = dice.pick(&WHOLES).to_le_bytes();
    let float = dice.pick(&FLOATS);
    let exponent = at + bytes[at..].iter().take(16).position(|&byte| is_exponent(byte)).unwrap_or(0);
    let over = |start: usize, new: &[u8]| (start..start + new.len(), new.to_vec());
    let length = dice.pick(&[1, 2, 4, 8]);
    match dice.below(10) {
        0 | 1 => over(at, &[bytes.get(at).unwrap_or(&0).wrapping_add(dice.pick(&[1, 255, 2, 16, 128]))]),
        2 | 3 => over(at, &whole[..length]),
        4 => over(at, &whole[..length].iter().rev().copied().collect::<Vec<_>>()),
        // In bincode, a small number grows into 2, 4 or 8 bytes behind a mark.
        5 => (at..at + 1, [&[250 + length.max(2).ilog2() as u8], &whole[..length.max(2)]].concat()),
        6 => over(exponent, &float.to_be_bytes()),
        7 => over(exponent.saturating_sub(7), &f64::from(float).powi(dice.pick(&[1, 8])).to_le_bytes()),
        _ => over(exponent.saturating_sub(3), &float.to_le_bytes()),
    }
}
