//! Stopping long work from another thread.
//!
//! The work unwinds from its next [`checkpoint`], as a query does in salsa, so no kernel has to return a `Result`.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static WATCHED: OnceCell<Interrupt> = const { OnceCell::new() };
}

/// A request to stop, which all its clones share and which is never taken back.
///
/// ```
/// use aog_numeric::{Interrupt, checkpoint};
///
/// let interrupt = Interrupt::default();
/// interrupt.watch();
/// assert_eq!(Interrupt::catch(checkpoint), Some(()));
/// interrupt.request();
/// assert_eq!(Interrupt::catch(checkpoint), None);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

struct Interrupted;

impl Interrupt {
    /// Asks the threads that watch it to stop.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether that has been asked.
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Makes the calling thread heed it for life. All work of that thread must then run under [`catch`](Self::catch).
    pub fn watch(&self) {
        WATCHED.with(|watched| _ = watched.set(self.clone()));
    }

    /// The result of some work, or nothing if it was stopped. A panic goes on.
    pub fn catch<Done>(work: impl FnOnce() -> Done) -> Option<Done> {
        match catch_unwind(AssertUnwindSafe(work)) {
            Err(payload) if !payload.is::<Interrupted>() => resume_unwind(payload),
            outcome => outcome.ok(),
        }
    }
}

/// Leaves the work at hand if this thread's [`Interrupt`] is requested. A build that cannot unwind goes on.
pub fn checkpoint() {
    if cfg!(panic = "unwind") && WATCHED.with(|watched| watched.get().is_some_and(Interrupt::is_requested)) {
        resume_unwind(Box::new(Interrupted));
    }
}
