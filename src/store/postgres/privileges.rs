//! Keeps our tables closed to the database's other roles.
//!
//! Some hosts grant every new table to roles that anyone on the internet can act as. Our tables hold the SSH host
//! keys and the hashes of login keys, so those grants are taken back. That is done at each start, because restoring
//! a dump makes the tables anew. A grant that an admin has made to any other role stays.

use std::collections::BTreeSet;

use tracing::warn;

use crate::store::rows::Columns;
use crate::store::{Connection, StoreError, schema, sql};

/// Revokes what `PUBLIC`, and every role that is granted new tables by default, may do with our tables.
pub async fn close_tables(db: &Connection) -> Result<(), StoreError> {
    let open = sql!(
        "SELECT DISTINCT class.oid::regclass::text, \
                CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END \
         FROM pg_class class, aclexplode(relacl) \
         WHERE class.oid IN (SELECT to_regclass(name)::oid FROM unnest(string_to_array($1, ' ')) AS name) \
         AND grantee <> relowner AND grantee <> (SELECT oid FROM pg_roles WHERE rolname = current_user) \
         AND pg_has_role(relowner, 'USAGE') \
         AND (grantee = 0 OR grantee IN (SELECT (aclexplode(defaclacl)).grantee FROM pg_default_acl \
              WHERE defaclobjtype = 'r' AND defaclnamespace IN (0, relnamespace)))",
        schema::TABLES
    );
    let (mut tables, mut roles) = (BTreeSet::new(), BTreeSet::new());
    // Both are quoted by PostgreSQL where they need to be.
    for row in open.fetch_all(db).await? {
        tables.insert(row.text(0)?.to_owned());
        roles.insert(row.text(1)?.to_owned());
    }
    if !tables.is_empty() {
        let [tables, roles] = [tables, roles].map(|names| Vec::from_iter(names).join(", "));
        db.run(&format!("REVOKE ALL ON {tables} FROM {roles} CASCADE")).await?;
        warn!(
            roles,
            "this database opens new tables to other roles, so ours have been closed to them"
        );
    }
    Ok(())
}
