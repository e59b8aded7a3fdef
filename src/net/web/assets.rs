//! The script, the style sheet and the artwork, which are compiled in.

use std::collections::HashMap;
use std::io::Read;

use axum::body::Bytes;
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use flate2::Compression;
use flate2::read::GzEncoder;
use include_dir::{Dir, include_dir};
use sha2::{Digest, Sha256};

use super::bundle;
use super::requester::Requester;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// The style sheets, in the order in which they are joined.
const STYLES: [&str; 5] = ["base.css", "parts.css", "tables.css", "board.css", "game.css"];

pub struct Assets {
    /// The assets' URL path. It includes a hash of their contents, so that a browser may cache them for
    /// good.
    pub folder: String,
    by_path: HashMap<&'static str, Asset>,
}

struct Asset {
    content_type: &'static str,
    plain: Bytes,
    gzipped: Bytes,
}

impl Assets {
    pub fn load() -> Self {
        let read = |path: &str| FILES.get_file(path)?.contents_utf8();
        let text = |path: &str| read(path).expect("the file is in `web`");
        let script = bundle::bundle("app/main.js", &read).expect("the modules keep to the rules");
        let style = STYLES.map(text).into_iter().flat_map(bundle::code_lines).collect::<Vec<_>>();
        let files = [
            ("app/bundle.js", "text/javascript; charset=utf-8", script),
            ("style.css", "text/css; charset=utf-8", style.join("\n")),
            ("art.svg", "image/svg+xml", text("art.svg").to_owned()),
            ("icon.svg", "image/svg+xml", text("icon.svg").to_owned()),
        ];
        let (mut digest, mut by_path) = (Sha256::new(), HashMap::new());
        for (path, content_type, content) in files {
            digest.update(&content);
            let mut gzipped = Vec::new();
            let mut encoder = GzEncoder::new(content.as_bytes(), Compression::best());
            encoder.read_to_end(&mut gzipped).expect("compressing in memory cannot fail");
            by_path.insert(
                path,
                Asset { content_type, plain: content.into(), gzipped: gzipped.into() },
            );
        }
        let version: String =
            digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
        Self { folder: format!("/assets/{version}"), by_path }
    }
}

pub async fn serve(
    Path((version, path)): Path<(String, String)>,
    requester: Requester,
) -> Response {
    let assets = &requester.visit.site.assets;
    let Some(asset) = assets.by_path.get(&*path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    // A page from before an upgrade gets today's file, which must not be kept under the old name.
    let is_current = assets.folder.strip_prefix("/assets/") == Some(&version);
    let keeping = if is_current { "public, max-age=31536000, immutable" } else { "no-store" };
    let headers = [
        (header::CONTENT_TYPE, asset.content_type),
        (header::CACHE_CONTROL, keeping),
        (header::VARY, "accept-encoding"),
    ];
    if requester.header(header::ACCEPT_ENCODING).is_some_and(|all| all.contains("gzip")) {
        (headers, AppendHeaders([(header::CONTENT_ENCODING, "gzip")]), asset.gzipped.clone())
            .into_response()
    } else {
        (headers, asset.plain.clone()).into_response()
    }
}
