//! The scripts, styles and artwork, which are compiled in.

use std::collections::HashMap;
use std::io::Read;

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;
use include_dir::{Dir, DirEntry, File, include_dir};
use sha2::{Digest, Sha256};
use tokio_util::bytes::Bytes;

use super::requester::Requester;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

pub struct Assets {
    /// The assets' URL path. It includes a hash of their contents, so that a browser may cache them for
    /// good.
    pub folder: String,
    /// The scripts' paths, for the browser to fetch all at once.
    pub scripts: Vec<&'static str>,
    gzipped: HashMap<&'static str, Bytes>,
}

fn files_in(folder: &'static Dir<'_>) -> Vec<&'static File<'static>> {
    let files = folder.entries().iter().flat_map(|entry| match entry {
        DirEntry::Dir(inner) => files_in(inner),
        DirEntry::File(file) => vec![file],
    });
    files.collect()
}

impl Assets {
    pub fn load() -> Self {
        let (mut digest, mut scripts, mut gzipped) = (Sha256::new(), Vec::new(), HashMap::new());
        for file in files_in(&FILES) {
            let (path, mut packed) = (file.path().to_str().unwrap_or_default(), Vec::new());
            digest.update(file.contents());
            if GzEncoder::new(file.contents(), Compression::best()).read_to_end(&mut packed).is_ok()
            {
                gzipped.insert(path, packed.into());
            }
            // `types.js` is only for the type checker.
            scripts.extend(
                Some(path).filter(|path| path.ends_with(".js") && !path.ends_with("types.js")),
            );
        }
        let version: String =
            digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        Self { folder: format!("/assets/{version}"), scripts, gzipped }
    }
}

pub async fn serve(
    Path((version, path)): Path<(String, String)>,
    requester: Requester,
) -> Response {
    let Some(file) = FILES.get_file(&path) else { return StatusCode::NOT_FOUND.into_response() };
    let assets = &requester.visit.site.assets;
    let kind = match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    // A page from before an upgrade gets today's file, which must not be kept under the old name.
    let is_current = assets.folder.strip_prefix("/assets/") == Some(&version);
    let keeping = if is_current { "public, max-age=31536000, immutable" } else { "no-store" };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, keeping),
        (header::VARY, "accept-encoding"),
    ];
    let takes_gzip =
        requester.header(header::ACCEPT_ENCODING).is_some_and(|all| all.contains("gzip"));
    match assets.gzipped.get(&*path).filter(|_| takes_gzip) {
        Some(packed) => {
            (headers, AppendHeaders([(header::CONTENT_ENCODING, "gzip")]), packed.clone())
                .into_response()
        }
        None => (headers, file.contents()).into_response(),
    }
}
