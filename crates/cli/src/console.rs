//! Everything that is printed: the result on stdout; notes, problems and progress on stderr.

mod pace;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use aog::{Event, Skip, counted};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};

use self::pace::Pace;
use crate::summary::Summary;

const BAR_TEMPLATE: &str = "{bar:24} {pos}/{len} {elapsed} {wide_msg}";
/// The clock beside the bar runs on during a long stage.
const TICK: Duration = Duration::from_millis(500);

pub(crate) struct Console {
    json: bool,
    quiet: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    pace: Option<Pace>,
}

impl Console {
    pub(crate) fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet, state: Mutex::default() }
    }

    pub(crate) fn show(&self, event: Event) {
        match event {
            Event::Note(text) if !self.quiet => self.print_aside(text),
            Event::Warning(text) => self.print_aside(format_args!("warning: {text}")),
            Event::Skipped(skip) => self.print_aside(format_args!("skipped {skip}")),
            Event::Progress { task, done, total, .. } => self.progress(task, done, total),
            _ => {}
        }
    }

    /// Shows a bar and the time that is left, on a terminal only, until the next line is printed.
    fn progress(&self, task: &str, done: usize, total: usize) {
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

    pub(crate) fn finish(&self, Summary { mut text, mut json }: Summary, skipped: &[Skip]) -> anyhow::Result<()> {
        if !skipped.is_empty() {
            text += &format!("\nSkipped {}, named above.", counted(skipped.len(), "input"));
        }
        json["skipped"] = listed(skipped);
        match (self.json, self.quiet) {
            (true, _) => self.print_result(json),
            (false, false) => self.print_result(text),
            (false, true) => Ok(()),
        }
    }

    pub(crate) fn fail(&self, error: &anyhow::Error, skipped: &[Skip]) {
        self.print_aside(format_args!("error: {error:#}"));
        if self.json {
            // The error that matters has been told already.
            _ = self.print_result(json!({"error": format!("{error:#}"), "skipped": listed(skipped)}));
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

fn listed(skipped: &[Skip]) -> Value {
    skipped.iter().map(|skip| json!({"file": skip.file, "cause": skip.cause})).collect()
}
