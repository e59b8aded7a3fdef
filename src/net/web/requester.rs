//! Who is asking: their cookies, their language and the address that they typed.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Query};
use axum::http::header::{self, AsHeaderName};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

use super::viewer::Viewer;
use super::{Route, Visit};
use crate::model::{Lang, Measure};
use crate::net::stray_http::host_and_port;
use crate::render::html::PageContext;
use crate::session::{Services, arguments};

const LANGUAGE: &str = "klotski-lang";
/// The cookies' lifetime. 400 days is the longest that browsers allow.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;

/// The query parameters that any page takes. A link may have been mangled or added to on its way, so
/// whatever cannot be read is passed over.
#[derive(Default)]
pub struct Choices {
    lang: Option<Lang>,
    pub by: Option<Measure>,
    pub page: Option<usize>,
    /// The id of the club that a ranking is to be narrowed to.
    pub club: Option<String>,
    /// Whether a contest's page is not to refresh itself.
    pub is_still: bool,
    /// Whether `by` or `page` was passed over, which a program is told.
    pub is_malformed: bool,
}

impl Choices {
    fn read(uri: &Uri) -> Self {
        let pairs = Query::<Vec<(String, String)>>::try_from_uri(uri).unwrap_or_default();
        let mut choices = Self::default();
        for (key, value) in pairs.iter() {
            match key.as_str() {
                "lang" => choices.lang = spoken(value),
                "club" => choices.club = Some(value.clone()).filter(|id| !id.is_empty()),
                "still" => choices.is_still = true,
                "by" => {
                    choices.by =
                        Measure::ALL.into_iter().find(|by| by.word().eq_ignore_ascii_case(value));
                    choices.is_malformed |= choices.by.is_none();
                }
                "page" => {
                    choices.page = arguments::count(value);
                    choices.is_malformed |= choices.page.is_none();
                }
                _ => {}
            }
        }
        choices
    }
}

/// Returns the language of a tag such as `zh-CN` or `en;q=0.8`, if it is one that we speak.
fn spoken(tag: &str) -> Option<Lang> {
    let code = tag.trim().split(['-', '_', ';']).next()?;
    [Lang::En, Lang::Zh].into_iter().find(|lang| lang.code().eq_ignore_ascii_case(code))
}

pub struct Requester {
    pub visit: Arc<Visit>,
    pub choices: Choices,
    uri: Uri,
    headers: HeaderMap,
}

impl<S: Sync> FromRequestParts<S> for Requester {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Response> {
        let choices = Choices::read(&parts.uri);
        let visit = parts
            .extensions
            .remove()
            .ok_or_else(|| StatusCode::INTERNAL_SERVER_ERROR.into_response())?;
        Ok(Self { visit, choices, uri: parts.uri.clone(), headers: parts.headers.clone() })
    }
}

impl Requester {
    pub fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        // The headers are split as bytes, since another program on this host may have set a non-ASCII
        // cookie.
        let headers = self.headers.get_all(header::COOKIE).into_iter();
        let pairs = headers.flat_map(|header| header.as_bytes().split(|&byte| byte == b';'));
        pairs
            .filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='))
            .find_map(|(key, value)| (key == name).then_some(value))
    }

    pub fn services(&self) -> &Services {
        &self.visit.permit.peer.services
    }

    pub fn has_tls(&self) -> bool {
        self.visit.route == Route::Proxied && self.header("x-forwarded-proto") == Some("https")
    }

    /// Returns the header that sets a cookie, which no script can read.
    pub fn set_cookie(&self, name: &str, value: &str) -> (HeaderName, String) {
        let secure = if self.has_tls() { "; Secure" } else { "" };
        let cookie = format!(
            "{name}={value}; Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Lax{secure}"
        );
        (header::SET_COOKIE, cookie)
    }

    pub fn remove_cookie(&self, name: &str) -> (HeaderName, String) {
        (header::SET_COOKIE, format!("{name}=; Path=/; Max-Age=0"))
    }

    /// Returns the header that sets the language cookie, if the query chooses a language.
    pub fn keep_language(&self) -> Option<(HeaderName, String)> {
        self.choices.lang.map(|lang| self.set_cookie(LANGUAGE, lang.code()))
    }

    /// Returns the chosen language, or else the browser's first that we support, or else the server's.
    fn lang(&self) -> Lang {
        let accepted = self.header(header::ACCEPT_LANGUAGE).unwrap_or_default().split(',');

        let known = self.cookie(LANGUAGE).into_iter().chain(accepted).find_map(spoken);
        self.choices.lang.or(known).unwrap_or(self.visit.permit.peer.services.lang)
    }

    /// Refuses a request from another site's page. One with no `Origin` comes from a program, which has
    /// nobody's cookie, and is allowed.
    pub fn check_origin(&self) -> Result<(), (StatusCode, &'static str)> {
        let Some(origin) = self.headers.get(header::ORIGIN) else { return Ok(()) };
        let site = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
        let is_own = site.zip(self.header(header::HOST)).is_some_and(|((scheme, site), host)| {
            site.eq_ignore_ascii_case(host) && (scheme == "https" || !self.has_tls())
        });
        let advice =
            "Only this site's own pages may do that. A proxy must pass on the Host header.\n";
        is_own.then_some(()).ok_or((StatusCode::FORBIDDEN, advice))
    }

    pub fn page_context(&self) -> PageContext<'_> {
        let authority = self.header(header::HOST).filter(|host| host_and_port(host).is_some());
        let authority = authority.unwrap_or("HOST");
        PageContext {
            lang: self.lang(),
            zone: self.visit.permit.peer.services.zone,
            assets: &self.visit.site.assets.folder,
            path: self.uri.path(),
            query: self.uri.query().unwrap_or_default(),
            scheme: if self.has_tls() { "https" } else { "http" },
            authority,
            host: host_and_port(authority).unwrap_or_default().0,
            game_port: self.visit.site.game_port,
        }
    }

    pub fn viewer(&self) -> Viewer {
        let peer = &self.visit.permit.peer;
        Viewer::new(Arc::clone(&peer.services), peer.address)
    }

    /// Returns a viewer who is recognised by their cookie, so that their own rows are highlighted.
    pub async fn known_viewer(&self) -> Viewer {
        let mut viewer = self.viewer();
        if let Some(credential) = self.credential() {
            viewer.recognise(&credential).await;
        }
        viewer
    }
}
