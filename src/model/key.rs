//! Login keys. The server makes them, so nobody sends a real password over plain TCP.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::text;

/// Crockford's base 32, which leaves out the letters that are mistaken for digits.
pub(super) const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// The characters in a key. Each carries five bits, which makes 80 in all.
const LENGTH: usize = 16;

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
        let unconfused = |c: char| match c {
            'o' => '0',
            'i' | 'l' => '1',
            other => other,
        };
        Self(text::fold(typed).chars().filter(|c| c.is_alphanumeric()).map(unconfused).collect())
    }

    /// Reads a typed key, or returns `None` if [`Self::random`] could not have made it.
    pub fn well_formed(typed: &str) -> Option<Self> {
        Some(Self::typed(typed)).filter(|key| {
            key.0.len() == LENGTH && key.0.bytes().all(|byte| ALPHABET.contains(&byte))
        })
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

/// Something other than a login key that a connection has proved: the fingerprint of an SSH key, or
/// the hash of a browser's cookie. Once tied to a name, it logs its holder in.
#[derive(Clone, Debug)]
pub struct Credential(pub Box<str>);

impl Credential {
    /// The prefix that keeps a cookie's hash apart from the SSH fingerprints in the same table.
    const BROWSER: &str = "web:";

    pub fn of_cookie(cookie: &LoginKey) -> Self {
        Self(format!("{}{}", Self::BROWSER, cookie.hash().0).into())
    }
}
