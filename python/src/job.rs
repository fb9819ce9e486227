//! Runs Rust on a thread of its own, while the caller's thread passes on its events and listens for Ctrl-C.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use aog::io::Cause;
use aog::pretrained::Source;
use aog::{Event, Session};
use pyo3::exceptions::{PyFileNotFoundError, PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pyo3::import_exception!(aog._errors, Error);

/// How often signals are looked at.
const POLL: Duration = Duration::from_millis(50);
/// How long cancelled work is waited for. What takes longer ends by itself, at its next checkpoint.
const GRACE: Duration = Duration::from_millis(700);
/// That of a main thread on Linux, on which the command runs.
const STACK_BYTES: usize = 8 << 20;

/// An `aog._run.Run`, which is also told the events.
#[derive(FromPyObject)]
struct Settings {
    threads: Option<usize>,
    force: bool,
    max_pixels: Option<u64>,
    weights: Option<PathBuf>,
}

/// Is given the `Run`.
type Call = Box<dyn FnOnce(&Bound<'_, PyAny>) -> PyResult<()> + Send>;

/// The way from a job back to the thread that started it.
#[derive(Clone)]
pub(crate) struct Caller(Sender<Call>);

impl Caller {
    /// Runs Python code there, and waits for it. An exception cancels the job, and is raised to its caller.
    pub(crate) fn ask<Answer: Send + 'static>(
        &self,
        question: impl FnOnce(Python<'_>) -> PyResult<Answer> + Send + 'static,
    ) -> Result<Answer, aog::Error> {
        let (reply, answer) = mpsc::channel();
        _ = self.0.send(Box::new(move |run| question(run.py()).map(|it| _ = reply.send(it))));
        answer.recv().map_err(|_| aog::Error::Cancelled)
    }

    pub(crate) fn progress(&self, task: String, done: usize, total: usize) {
        _ = self.0.send(Box::new(move |run| run.call_method1("progress", (task, done, total)).map(drop)));
    }

    fn tell(&self, event: Event) {
        let (method, words) = match event {
            Event::Note(text) => ("note", vec![text.to_owned()]),
            Event::Warning(text) => ("warn", vec![text.to_owned()]),
            Event::Skipped(skip) => ("skip", vec![skip.file.clone(), skip.cause.clone()]),
            Event::Progress { task, done, total, .. } => return self.progress(task.to_owned(), done, total),
            _ => return,
        };
        _ = self.0.send(Box::new(move |run| run.call_method1(method, PyTuple::new(run.py(), words)?).map(drop)));
    }
}

/// The result of `work`. The GIL is held only to pass events on.
pub(crate) fn run<Done: Send + 'static>(
    run: &Bound<'_, PyAny>,
    work: impl FnOnce(&Session, &Caller) -> anyhow::Result<Done> + Send + 'static,
) -> PyResult<Done> {
    let (sender, calls) = mpsc::channel();
    let caller = Caller(sender);
    let session = session(run.extract()?, caller.clone());
    let interrupt = session.interrupt();
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(&session, &caller))?;
    serve(run, calls, &|| interrupt.request())?;
    match worker.join() {
        Ok(done) => done.map_err(exception),
        Err(panic) => {
            let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(PyRuntimeError::new_err(format!("a fault in aog: {}", words.unwrap_or("a thread panicked"))))
        }
    }
}

fn session(settings: Settings, caller: Caller) -> Session {
    let mut session = Session::new(move |event| {
        caller.tell(event);
        ControlFlow::Continue(())
    });
    session.threads = settings.threads.unwrap_or(session.threads);
    session.force = settings.force;
    session.reading.max_pixels = settings.max_pixels.unwrap_or(session.reading.max_pixels);
    session.weights = Source::from_variables(|name| std::env::var_os(name));
    session.weights.folder = settings.weights.or(session.weights.folder);
    session
}

/// Answers calls until the job ends, or until one of them or a signal raises an exception.
fn serve(run: &Bound<'_, PyAny>, mut calls: Receiver<Call>, cancel: &dyn Fn()) -> PyResult<()> {
    let py = run.py();
    let raised = loop {
        let waiting = &mut calls;
        let served = match py.detach(move || waiting.recv_timeout(POLL)) {
            Ok(call) => call(run),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        if let Err(raised) = served.and_then(|()| py.check_signals()) {
            break raised;
        }
    };
    cancel();
    let deadline = Instant::now() + GRACE;
    py.detach(move || while calls.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {});
    Err(raised)
}

pub(crate) fn exception(error: anyhow::Error) -> PyErr {
    let words = format!("{error:#}");
    match error.chain().find_map(file_cause) {
        Some(Cause::Missing) => PyFileNotFoundError::new_err(words),
        Some(Cause::System(_)) => PyOSError::new_err(words),
        _ => Error::new_err(words),
    }
}

fn file_cause<'a>(error: &'a (dyn std::error::Error + 'static)) -> Option<&'a Cause> {
    match error.downcast_ref() {
        Some(aog::Error::Io(error)) => Some(&error.cause),
        Some(aog::Error::At { cause, .. }) => file_cause(&**cause),
        _ => error.downcast_ref::<aog::io::Error>().map(|error| &error.cause),
    }
}
