//! The cookie that identifies a browser, as an SSH key identifies its holder.
//!
//! A cookie is a random key and our signature of it. A visit stores nothing, so the signature is what shows
//! that we issued the cookie, and for what. The database has only the hashes of the cookies that are tied
//! to a player.

use axum::http::StatusCode;
use axum::response::{AppendHeaders, IntoResponse, Response};
use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit as _, Mac as _};
use sha2::Sha256;

use super::requester::Requester;
use crate::model::{CookiePurpose, Credential, KeyHash, LoginKey};
use crate::store::intents::Revoke;

/// The cookie's name. Under TLS it has a prefix that stops other hosts and plain HTTP from setting it.
const NAME: &str = "klotski";
const NAME_UNDER_TLS: &str = "__Host-klotski";

/// Half of the hash is signature enough.
const SIGNATURE_BYTES: usize = 16;

/// The headers that set a browser's cookie.
type SetCookie = AppendHeaders<Vec<(axum::http::HeaderName, String)>>;

/// A cookie's value.
struct Cookie(String);

impl Cookie {
    fn issue(secret: &str, purpose: CookiePurpose) -> Self {
        let key = LoginKey::random().reveal();
        let signature = signer(secret, purpose, &key).finalize().into_bytes();
        Self(format!("{key}.{}", URL_SAFE_NO_PAD.encode(&signature[..SIGNATURE_BYTES])))
    }

    /// Returns what we issued the cookie for, or `None` if it does not bear our signature.
    fn purpose(&self, secret: &str) -> Option<CookiePurpose> {
        let (key, signature) = self.0.split_once('.')?;
        let signature = URL_SAFE_NO_PAD
            .decode(signature)
            .ok()
            .filter(|bytes| bytes.len() == SIGNATURE_BYTES)?;
        let fits = |&purpose: &CookiePurpose| {
            signer(secret, purpose, key).verify_truncated_left(&signature).is_ok()
        };
        [CookiePurpose::Visit, CookiePurpose::Login].into_iter().find(fits)
    }

    fn hash(&self) -> KeyHash {
        LoginKey::typed(&self.0).hash()
    }
}

fn signer(secret: &str, purpose: CookiePurpose, key: &str) -> Hmac<Sha256> {
    let label = match purpose {
        CookiePurpose::Visit => "visit ",
        CookiePurpose::Login => "login ",
    };
    let signer = Hmac::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
    signer.chain_update(label).chain_update(key)
}

impl Requester {
    /// Returns the browser's cookie. Under TLS, one without the prefix counts only if it is from before
    /// cookies were signed, as it may have been planted.
    fn identity(&self) -> Option<Cookie> {
        let plain = self.cookie(NAME);
        let value = match self.has_tls() {
            true => self
                .cookie(NAME_UNDER_TLS)
                .or(plain.filter(|value| LoginKey::is_well_formed(value))),
            false => plain,
        };
        value.map(|value| Cookie(value.to_owned()))
    }

    pub fn credential(&self) -> Option<Credential> {
        let cookie = self.identity()?;
        Some(Credential::Cookie(
            cookie.hash(),
            cookie.purpose(&self.services().store.cookie_secret),
        ))
    }

    fn set_identity(&self, Cookie(value): &Cookie) -> SetCookie {
        let mut headers =
            vec![self.set_cookie(if self.has_tls() { NAME_UNDER_TLS } else { NAME }, value)];
        if self.has_tls() && self.cookie(NAME).is_some() {
            headers.push(self.remove_cookie(NAME));
        }
        AppendHeaders(headers)
    }

    fn new_identity(&self, purpose: CookiePurpose) -> Cookie {
        Cookie::issue(&self.services().store.cookie_secret, purpose)
    }

    /// Returns the headers that give the browser's cookie a fresh lifetime, if we issued it or know it, and
    /// that otherwise replace it. They are empty if the database cannot say.
    pub async fn keep_identity(&self) -> SetCookie {
        let is_ours = match self.credential() {
            Some(credential) if !credential.suits_a_guest() => {
                match self.services().store.owner_of_credential(&credential).await {
                    Ok(owner) => owner.is_some(),
                    Err(_) => return AppendHeaders(Vec::new()),
                }
            }
            signed => signed.is_some(),
        };
        let own = self.identity().filter(|_| is_ours);
        self.set_identity(&own.unwrap_or_else(|| self.new_identity(CookiePurpose::Visit)))
    }
}

const NOT_STORED: (StatusCode, &str) = (
    StatusCode::SERVICE_UNAVAILABLE,
    "The server cannot use its database just now. Try again shortly.\n",
);

/// Answers `POST /cookie`: gives the browser a new cookie for the same player, which `name`, `login` and
/// `key` will accept. The old one stops working when the new one is first used.
pub async fn renew(requester: Requester) -> Result<Response, Response> {
    requester.check_origin().map_err(IntoResponse::into_response)?;
    let (services, new) = (requester.services(), requester.new_identity(CookiePurpose::Login));
    if let Some(old) = requester.identity().map(|cookie| cookie.hash()) {
        services
            .store
            .renew_cookie(old, new.hash())
            .await
            .map_err(|_| NOT_STORED.into_response())?;
    }
    Ok((StatusCode::NO_CONTENT, requester.set_identity(&new)).into_response())
}

/// Answers `POST /logout`: closes the browser's game, revokes its cookie and gives it a new guest's.
pub async fn log_out(requester: Requester) -> Result<Response, Response> {
    requester.check_origin().map_err(IntoResponse::into_response)?;
    let services = requester.services();
    if let Some(old) = requester.identity().map(|cookie| cookie.hash()) {
        services.presence.dismiss_cookie(&old).await;
        let revoke = Revoke(Credential::Cookie(old, None));
        services.store.decide(revoke).await.map_err(|_| NOT_STORED.into_response())?;
    }
    let cookie = requester.set_identity(&requester.new_identity(CookiePurpose::Visit));
    Ok((StatusCode::NO_CONTENT, cookie).into_response())
}
