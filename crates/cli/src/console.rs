//! Everything that is printed: the result on stdout; notes, problems and progress on stderr.

mod pace;
mod skip;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};

use self::pace::Pace;
pub(crate) use self::skip::Skip;

const BAR_TEMPLATE: &str = "{bar:24} {pos}/{len} {elapsed} {wide_msg}";
/// The clock beside the bar runs on during a long stage.
const TICK: Duration = Duration::from_millis(500);

/// What a command has to say at its end, for people and for programs.
pub(crate) struct Summary {
    pub(crate) text: String,
    /// A JSON object.
    pub(crate) json: Value,
}

pub(crate) struct Console {
    json: bool,
    quiet: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    pace: Option<Pace>,
    skipped: Vec<Value>,
}

impl Console {
    pub(crate) fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet, state: Mutex::default() }
    }

    pub(crate) fn note(&self, text: impl Display) {
        if !self.quiet {
            self.print_aside(text);
        }
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.print_aside(format_args!("warning: {text}"));
    }

    /// Names an input that is left out, which makes the exit status 3.
    pub(crate) fn skip(&self, skip: &Skip) {
        self.print_aside(format_args!("skipped {skip}"));
        self.state().skipped.push(json!({"file": skip.file, "cause": skip.cause}));
    }

    pub(crate) fn skipped(&self) -> usize {
        self.state().skipped.len()
    }

    /// Shows a bar and the time that is left, on a terminal only, until the next line is printed.
    pub(crate) fn progress(&self, task: &str, done: usize, total: usize) {
        let now = Instant::now();
        let mut state = self.state();
        let pace = Pace::after(state.pace.take(), done, total, now);
        let estimate = state.pace.insert(pace).estimate(now);
        drop(state);
        self.open_ended(&estimate.map_or(task.to_owned(), |left| format!("{task}; {left}")), done, total);
    }

    /// The same without an estimate, for work that may end long before its `total`.
    pub(crate) fn open_ended(&self, task: &str, done: usize, total: usize) {
        if self.quiet {
            return;
        }
        let mut state = self.state();
        let bar = state.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(BAR_TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stderr()).with_style(style);
            if !bar.is_hidden() {
                bar.enable_steady_tick(TICK);
            }
            bar
        });
        bar.set_message(task.to_owned());
        bar.update(|counts| {
            counts.set_len(total as u64);
            counts.set_pos(done as u64);
        });
    }

    pub(crate) fn finish(&self, Summary { mut text, mut json }: Summary) -> anyhow::Result<()> {
        if self.skipped() > 0 {
            text += &format!("\nSkipped {}, named above.", counted(self.skipped(), "input"));
        }
        json["skipped"] = self.state().skipped.clone().into();
        match (self.json, self.quiet) {
            (true, _) => self.print_result(json),
            (false, false) => self.print_result(text),
            (false, true) => Ok(()),
        }
    }

    pub(crate) fn fail(&self, error: &anyhow::Error) {
        self.print_aside(format_args!("error: {error:#}"));
        if self.json {
            let skipped = self.state().skipped.clone();
            // The error that matters has been told already.
            _ = self.print_result(json!({"error": format!("{error:#}"), "skipped": skipped}));
        }
    }

    fn print_result(&self, result: impl Display) -> anyhow::Result<()> {
        self.clear_bar();
        match writeln!(std::io::stdout(), "{result}") {
            // The reader has seen all that it wants.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("standard output"),
        }
    }

    fn print_aside(&self, text: impl Display) {
        self.clear_bar();
        // There is nowhere left to report a failure of stderr.
        _ = writeln!(std::io::stderr(), "{text}");
    }

    fn clear_bar(&self) {
        if let Some(bar) = self.state().bar.take() {
            bar.finish_and_clear();
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A number with its noun, such as "1 image" or "3 images".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    if count == 1 {
        format!("1 {noun}")
    } else {
        format!("{count} {noun}{}", if noun.ends_with(['s', 'x']) { "es" } else { "s" })
    }
}
