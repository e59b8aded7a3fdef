//! What only PostgreSQL needs: its URLs, TLS, connections and privileges.

mod connection;
mod passfile;
pub mod privileges;
mod tls;
mod url;

pub use connection::{Connection, Notifications, within_network_timeout};
pub use tls::explain_failure as explain_tls_failure;
pub use url::PostgresUrl;
