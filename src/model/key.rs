//! Login keys. The server makes them, so nobody sends a real password over plain TCP.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::text;

/// Crockford's base 32, which leaves out the letters that are mistaken for digits.
pub(super) const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The characters in a key. Each carries five bits, which makes 80 in all.
const LENGTH: usize = 16;

/// Returns the characters of [`ALPHABET`] that a player meant by `typed`.
pub(super) fn normalised(typed: &str) -> String {
    let unconfused = |c: char| match c {
        'o' => '0',
        'i' | 'l' => '1',
        other => other,
    };
    text::fold(typed).chars().filter(|c| c.is_alphanumeric()).map(unconfused).collect()
}

#[derive(Clone)]
pub struct LoginKey(String);

impl LoginKey {
    pub fn random() -> Self {
        Self(
            (0..LENGTH)
                .map(|_| char::from(ALPHABET[rand::random_range(..ALPHABET.len())]))
                .collect(),
        )
    }

    /// Reads a key as a player typed it, forgiving case, dashes, spaces and look-alike letters.
    pub fn typed(typed: &str) -> Self {
        Self(normalised(typed))
    }

    /// Returns whether [`Self::random`] could have made the key that was `typed`.
    pub fn is_well_formed(typed: &str) -> bool {
        let key = normalised(typed);
        key.len() == LENGTH && key.bytes().all(|byte| ALPHABET.contains(&byte))
    }

    /// Returns the key in groups of four, to show to its owner.
    pub fn reveal(&self) -> String {
        self.0.as_bytes().chunks(4).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-")
    }

    /// Hashes the key for storage. It is too random to guess, so a fast unsalted hash protects it.
    pub fn hash(&self) -> KeyHash {
        KeyHash(
            Sha256::digest(&self.0)
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
                .into(),
        )
    }
}

/// Keeps keys out of logs.
impl fmt::Debug for LoginKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LoginKey(..)")
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct KeyHash(pub Box<str>);

/// Something other than a login key that a connection has proved. Once tied to a player, it logs its
/// holder in.
#[derive(Clone)]
pub enum Credential {
    /// The fingerprint of an SSH key.
    SshKey(Box<str>),
    /// The hash of a browser's cookie, and what we issued it for, if it bears our signature.
    Cookie(KeyHash, Option<CookiePurpose>),
}

/// What a cookie was issued for, which says whom it may be tied to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CookiePurpose {
    /// The cookie came with a page, and may be tied to a guest.
    Visit,
    /// The page asked for the cookie just before `name`, `login` or `key`, so nobody else has had it.
    Login,
}

impl Credential {
    /// Returns whether a guest may come to be known by this credential.
    pub fn suits_a_guest(&self) -> bool {
        !matches!(self, Self::Cookie(_, None))
    }

    /// Returns whether a login key may be exchanged for this credential.
    pub fn suits_a_login(&self) -> bool {
        matches!(self, Self::SshKey(_) | Self::Cookie(_, Some(CookiePurpose::Login)))
    }

    pub fn is_ssh_key(&self) -> bool {
        matches!(self, Self::SshKey(_))
    }
}
