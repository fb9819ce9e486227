//! Where weights come from.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) const HUB: &str = "https://huggingface.co";

/// Is told of the bytes fetched so far and in all, and may cancel.
pub type Observer<'a> = &'a (dyn Fn(usize, usize) -> ControlFlow<()> + Sync);

/// Where to look for weights. The default has neither a folder nor a cache, and so fetches nothing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Source {
    /// Holds `model.safetensors` of any DINOv2 without registers or SwiGLU. With it, nothing else is looked at.
    pub folder: Option<PathBuf>,
    /// The hub's cache, which other programs share.
    pub cache: Option<PathBuf>,
    /// The hub, or a mirror of it.
    pub endpoint: String,
    /// Whether nothing may be fetched.
    pub offline: bool,
    /// The longest wait for the hub's answer.
    pub timeout: Duration,
}

impl Default for Source {
    fn default() -> Self {
        Self { folder: None, cache: None, endpoint: HUB.to_owned(), offline: false, timeout: Duration::from_secs(30) }
    }
}

impl Source {
    /// As the hub's own client reads the environment: `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME` and the home folder,
    /// `HF_ENDPOINT`, `HF_HUB_OFFLINE` and `HF_HUB_DOWNLOAD_TIMEOUT`. `AOG_WEIGHTS` names the folder.
    pub fn from_variables(variable: impl Fn(&str) -> Option<OsString>) -> Self {
        let set = |name: &str| variable(name).filter(|value| !value.is_empty());
        let text = |name: &str| set(name)?.into_string().ok();
        let caches = [
            ("HF_HUB_CACHE", &[][..]),
            ("HUGGINGFACE_HUB_CACHE", &[]),
            ("HF_HOME", &["hub"]),
            ("XDG_CACHE_HOME", &["huggingface", "hub"]),
            (if cfg!(windows) { "USERPROFILE" } else { "HOME" }, &[".cache", "huggingface", "hub"]),
        ];
        let below =
            |base: OsString, steps: &[&str]| steps.iter().fold(PathBuf::from(base), |path, step| path.join(step));
        let usual = Self::default();
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.parse::<u32>().ok());
        Self {
            folder: set("AOG_WEIGHTS").map(PathBuf::from),
            cache: caches.into_iter().find_map(|(name, steps)| Some(below(set(name)?, steps))),
            endpoint: text("HF_ENDPOINT").map_or(usual.endpoint, |it| it.trim_end_matches('/').to_owned()),
            offline: text("HF_HUB_OFFLINE").is_some_and(|it| ["1", "ON", "YES", "TRUE"].contains(&&*it.to_uppercase())),
            timeout: seconds.map_or(usual.timeout, |it| Duration::from_secs(it.into())),
        }
    }
}
