//! The SSH host keys, which every server behind one address must share.

use crate::store::error::StoreError;
use crate::store::rows::Columns;
use crate::store::sql;
use crate::store::transaction::{Intent, Transaction};

/// Stores a host key unless one has this name already. The outcome is the key that is stored.
pub struct ProposeHostKey {
    pub name: &'static str,
    pub key: String,
}

impl Intent for ProposeHostKey {
    type Outcome = String;

    async fn apply(&self, transaction: &mut Transaction<'_>) -> Result<String, StoreError> {
        let query = sql!(
            "INSERT INTO host_keys (name, private_key) VALUES ($1, $2) \
             ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING private_key",
            self.name,
            &self.key
        );
        let stored = transaction.fetch(query, |row| Ok(row.text(0)?.to_owned())).await?.pop();
        stored.ok_or(StoreError::Malformed("host_keys"))
    }
}
