//! One pinned file of the Hugging Face hub, through its cache.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig};

use crate::error::Error;
use crate::source::{HUB, Observer, Source};

pub(crate) const FILE: &str = "model.safetensors";

/// The weights of one revision of a repository.
pub(crate) struct Pinned<'a> {
    pub(crate) repository: &'a str,
    pub(crate) revision: &'a str,
    pub(crate) bytes: usize,
    pub(crate) sha256: &'a str,
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Pinned<'_> {
    /// Its place in the cache and its bytes, which are fetched if they are not there or are damaged.
    pub(crate) fn get(&self, source: &Source, observer: Observer) -> Result<(PathBuf, Vec<u8>), Error> {
        let own = source.cache.as_ref().map(|it| it.join(format!("models--{}", self.repository.replace('/', "--"))));
        let place = own.as_ref().map(|own| own.join("snapshots").join(self.revision).join(FILE));
        let unavailable = |cause: String| Error::Unavailable { cause, url: self.url(HUB), place: place.clone() };
        let (Some(own), Some(place)) = (own, place.clone()) else { return Err(unavailable("no cache is set".into())) };
        // Another revision may have the same weights.
        for path in [place.clone(), own.join("blobs").join(self.sha256)] {
            if let Some(bytes) = fs::read(&path).ok().filter(|bytes| sha256(bytes) == self.sha256) {
                return Ok((path, bytes));
            }
        }
        if source.offline {
            let state = if place.exists() { "those in the cache are damaged" } else { "they are not in the cache" };
            return Err(unavailable(format!("{state}, and HF_HUB_OFFLINE is set")));
        }
        let fetched =
            self.fetch(source, observer).map_err(|error| unavailable(format!("{}: {error}", source.endpoint)));
        let bytes = fetched?.ok_or(Error::Cancelled)?;
        if sha256(&bytes) != self.sha256 {
            return Err(unavailable(format!("what {} sent has the wrong checksum", source.endpoint)));
        }
        store(&place, &bytes).map_err(|error| Error::File { path: place.clone(), cause: error.to_string() })?;
        Ok((place, bytes))
    }

    fn url(&self, endpoint: &str) -> String {
        format!("{endpoint}/{}/resolve/{}/{FILE}", self.repository, self.revision)
    }

    /// `None` if it is cancelled. It reads no more than the file should have.
    fn fetch(&self, source: &Source, observer: Observer) -> Result<Option<Vec<u8>>, ureq::Error> {
        const CHUNK: u64 = 1 << 20;
        /// Enough at 25 kB a second.
        const LONGEST: Duration = Duration::from_secs(3600);

        #[expect(
            deprecated,
            reason = "ring lacks post-quantum ciphers, which a public file with a checksum does not need"
        )]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let settings = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .timeout_connect(Some(source.timeout))
            .timeout_recv_response(Some(source.timeout))
            .timeout_recv_body(Some(LONGEST));
        let response = settings.build().new_agent().get(self.url(&source.endpoint)).call()?;
        let mut body = response.into_body().into_reader().take(self.bytes as u64);
        let mut bytes = Vec::with_capacity(self.bytes);
        while observer(bytes.len(), self.bytes).is_continue() {
            if body.by_ref().take(CHUNK).read_to_end(&mut bytes)? == 0 {
                return Ok(Some(bytes));
            }
        }
        Ok(None)
    }
}

/// Whole or not at all, since another program may be reading the cache.
fn store(place: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = place.parent().unwrap_or(place);
    fs::create_dir_all(folder)?;
    // Not a private file, as temporary ones are: a cache may serve several users.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.persist(place).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::ops::ControlFlow;
    use std::thread::JoinHandle;

    use super::*;

    /// The checksum is the first example of FIPS 180.
    const ABC: Pinned = Pinned {
        repository: "some/net",
        revision: "1f",
        bytes: 3,
        sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    };

    /// A hub that answers once, and gives the request's first line.
    fn hub(cache: &Path, status: u16, body: &'static str) -> (Source, JoinHandle<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            _ = write!(stream, "HTTP/1.1 {status} \r\ncontent-length: {}\r\n\r\n{body}", body.len());
            request[0].clone()
        });
        (Source { cache: Some(cache.into()), endpoint, ..Source::default() }, server)
    }

    fn get(source: &Source) -> Result<Vec<u8>, String> {
        ABC.get(source, &|_, _| ControlFlow::Continue(())).map(|(_, bytes)| bytes).map_err(|error| error.to_string())
    }

    #[test]
    fn weights_are_fetched_once_and_again_if_damaged() {
        let cache = tempfile::tempdir().unwrap();
        let place = cache.path().join("models--some--net/snapshots/1f/model.safetensors");
        for _ in 0..2 {
            let (source, server) = hub(cache.path(), 200, "abc");
            assert_eq!(get(&source).unwrap(), b"abc");
            assert_eq!(server.join().unwrap(), "GET /some/net/resolve/1f/model.safetensors HTTP/1.1");
            let offline = Source { offline: true, ..source };
            assert_eq!(get(&offline).unwrap(), b"abc");
            fs::write(&place, "ab").unwrap();
            assert!(get(&offline).unwrap_err().contains("damaged"));
        }
    }

    #[test]
    fn a_wrong_answer_is_not_kept_and_the_error_says_what_to_put_where() {
        for (status, body, cause) in [(200, "abd", "wrong checksum"), (200, "", "wrong checksum"), (404, "", "404")] {
            let cache = tempfile::tempdir().unwrap();
            let error = get(&hub(cache.path(), status, body).0).unwrap_err();
            for words in [cause, "https://huggingface.co/some/net/resolve/1f/model.safetensors", "models--some--net"] {
                assert!(error.contains(words), "{error}");
            }
            assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);
        }
    }

    #[test]
    fn a_download_can_be_cancelled() {
        let cache = tempfile::tempdir().unwrap();
        let cancelled = ABC.get(&hub(cache.path(), 200, "abc").0, &|_, _| ControlFlow::Break(()));
        assert!(matches!(cancelled, Err(Error::Cancelled)));
    }

    #[test]
    fn the_most_particular_variable_names_the_cache() {
        let all = [("HF_HUB_CACHE", "a"), ("HF_HOME", "b/hub"), ("XDG_CACHE_HOME", "c/huggingface/hub")];
        for first in 0..all.len() {
            let set = |name: &str| all[first..].iter().find(|it| it.0 == name).map(|it| it.1[..1].into());
            assert_eq!(Source::from_variables(set).cache.unwrap(), Path::new(all[first].1));
        }
    }
}
