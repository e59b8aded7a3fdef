//! A PostgreSQL URL, read together with the `PG*` variables as psql would read it.
//!
//! Whatever cannot be honoured is refused by name, so that no setting is silently weaker than it looks.

use std::collections::HashMap;
use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_postgres::Config;
use tokio_postgres::config::{ChannelBinding, TargetSessionAttrs};

use super::passfile;
use super::tls::{Mode, Roots, Tls};

/// The parameters that a URL may have, each with the variable that stands in for it.
const PARAMETERS: [(&str, &str); 16] = [
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("application_name", "PGAPPNAME"),
    ("options", "PGOPTIONS"),
];

/// The variables by which psql is made stricter, and which we cannot honour.
const UNSUPPORTED_VARIABLES: [&str; 6] =
    ["PGSSLCRL", "PGSSLCRLDIR", "PGREQUIREAUTH", "PGREQUIREPEER", "PGREQUIRESSL", "PGSERVICE"];

/// The variables that make psql stricter than us only with these values.
const UNSUPPORTED_VALUES: [(&str, &str); 3] = [
    ("PGGSSENCMODE", "require"),
    ("PGSSLMINPROTOCOLVERSION", "TLSv1.3"),
    ("PGSSLCERTMODE", "require"),
];

const DEFAULT_PORT: u16 = 5432;

/// Where a PostgreSQL on this machine may have its socket, for a URL that names no host.
const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error(
        "the database must be a URL such as postgres://USER:PASSWORD@HOST/NAME, with any of / ? # @ \
         in the password written as %2F %3F %23 %40"
    )]
    Malformed,
    #[error(
        "the database's URL has a parameter, {0}, that klotski cannot honour. It takes {known}",
        known = PARAMETERS.map(|(name, _)| name).join(", ")
    )]
    Parameter(String),
    #[error("the database's URL gives {0} no value")]
    Empty(String),
    #[error(
        "{0} is set, and klotski cannot honour it. Unset it, and give a whole URL with sslmode=verify-full"
    )]
    Variable(&'static str),
    #[error("the database's {name} is not one that klotski can use; it must be {expected}")]
    Value { name: &'static str, expected: &'static str },
    #[error(
        "sslmode=verify-ca needs sslrootcert=FILE, as anyone can get a certificate from the system's \
         roots. Name your provider's root certificate, or use sslmode=verify-full"
    )]
    NoRoots,
    #[error(
        "sslrootcert=system needs sslmode=verify-full, as anyone can get a certificate from the system's roots"
    )]
    WeakMode,
    #[error("the database's sslcert and sslkey must be given together")]
    HalfIdentity,
}

/// A validated PostgreSQL URL. It is displayed without its password, and no error quotes it.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PostgresUrl {
    text: String,
    /// The hosts to try, in order. There is at least one.
    hosts: Vec<Host>,
    /// What is the same for every host.
    config: Box<Config>,
    passfile: Option<PathBuf>,
    pub(super) connect_timeout: Option<Duration>,
    pub(super) tls: Tls,
}

#[derive(Clone)]
struct Host {
    /// The name that a certificate must have, or the folder of a Unix socket.
    name: String,
    address: Option<IpAddr>,
    port: u16,
}

impl PostgresUrl {
    /// Parses `text`, and looks up what it leaves out with `variable`.
    fn parse(text: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self, UrlError> {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        let is_strict = |&(name, strict): &(&str, &str)| {
            variable(name).is_some_and(|value| value.eq_ignore_ascii_case(strict))
        };
        let unsupported = UNSUPPORTED_VARIABLES.into_iter().find(|name| variable(name).is_some());
        if let Some(name) =
            unsupported.or(UNSUPPORTED_VALUES.into_iter().find(is_strict).map(|(name, _)| name))
        {
            return Err(UrlError::Variable(name));
        }
        let (text, home) = (text.trim(), variable("HOME").map(PathBuf::from));
        let given = Given::new(split(text)?, variable);
        let in_home = |file| home.as_ref().map(|home| home.join(file));
        Ok(Self {
            text: text.to_owned(),
            hosts: given.hosts()?,
            config: Box::new(given.config()?),
            passfile: given.get("passfile").map(PathBuf::from).or_else(|| in_home(".pgpass")),
            connect_timeout: given.connect_timeout()?,
            tls: given.tls(in_home(".postgresql/root.crt").filter(|file| file.exists()))?,
        })
    }

    /// Returns the driver's settings for each host. The password file is read each time, as it may have changed.
    pub(super) async fn configs(&self) -> Vec<Config> {
        let passwords = match self.passfile.clone().filter(|_| self.config.get_password().is_none())
        {
            Some(path) => spawn_blocking(move || passfile::read(&path)).await.unwrap_or_default(),
            None => String::new(),
        };
        let config = |host: &Host| {
            let mut config = Config::clone(&self.config);
            config.host(&host.name).port(host.port).ssl_mode(self.tls.driver_mode());
            if let Some(address) = host.address {
                config.hostaddr(address);
            }
            let is_local = SOCKET_FOLDERS.contains(&&*host.name);
            let name = if is_local { "localhost" } else { &host.name };
            let wanted = [name, &host.port.to_string(), self.database(), self.user()];
            if let Some(password) = passfile::password(&passwords, wanted) {
                config.password(password);
            }
            config
        };
        self.hosts.iter().map(config).collect()
    }

    fn user(&self) -> &str {
        self.config.get_user().unwrap_or_default()
    }

    fn database(&self) -> &str {
        self.config.get_dbname().unwrap_or(self.user())
    }
}

/// Splits `postgres://USER:PASSWORD@HOST:PORT,HOST:PORT/NAME?PARAMETERS` into parameters, of which a later one
/// replaces an earlier. The driver's own parser does not know the TLS parameters.
fn split(text: &str) -> Result<HashMap<String, String>, UrlError> {
    let rest = text.strip_prefix("postgres://").or_else(|| text.strip_prefix("postgresql://"));
    let rest = rest.filter(|rest| !rest.contains('#')).ok_or(UrlError::Malformed)?;
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, name) = rest.split_once('/').unwrap_or((rest, ""));
    let (login, hosts) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    // Part of a password that was not escaped would be shown as the host or the database.
    if name.contains(['@', '&', '='])
        || hosts.contains(['&', '='])
        || (name.is_empty() && !hosts.is_empty() && query.contains('@'))
    {
        return Err(UrlError::Malformed);
    }
    let (names, ports): (Vec<_>, Vec<_>) = hosts.split(',').map(host_and_port).unzip();
    let (names, ports) = (names.join(","), ports.join(","));
    let mut parameters = HashMap::new();
    let decode = |text| {
        percent_decode_str(text).decode_utf8().map(String::from).map_err(|_| UrlError::Malformed)
    };
    for (key, value) in [
        ("user", user),
        ("password", password),
        ("host", &names),
        ("port", &ports),
        ("dbname", name),
    ] {
        parameters.insert(key.to_owned(), decode(value)?);
    }
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let (key, value) = (decode(key)?, decode(value)?);
        if !PARAMETERS.iter().any(|&(known, _)| known == key) {
            // A key that is not a plain word, or has no value, may be part of a password.
            let is_word =
                key.chars().all(|letter| letter.is_ascii_alphabetic() || "_-".contains(letter));
            let is_safe = is_word && !value.is_empty();
            return Err(if is_safe { UrlError::Parameter(key) } else { UrlError::Malformed });
        }
        // A template's unset variable leaves this, which must not become the weak default.
        if value.is_empty() && ["sslmode", "channel_binding"].contains(&&*key) {
            return Err(UrlError::Empty(key));
        }
        parameters.insert(key, value);
    }
    Ok(parameters)
}

fn host_and_port(text: &str) -> (&str, &str) {
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) if !port.ends_with(']') => (host, port),
        _ => (text, ""),
    };
    (host.trim_start_matches('[').trim_end_matches(']'), port)
}

/// The parameters that have a value, each with the name under which it was given.
struct Given(HashMap<&'static str, (&'static str, String)>);

impl Given {
    fn new(mut url: HashMap<String, String>, variable: impl Fn(&str) -> Option<String>) -> Self {
        let find = |(key, variable_name)| {
            let in_url =
                url.remove(key).filter(|value| !value.is_empty()).map(|value| (key, value));
            Some((key, in_url.or_else(|| Some((variable_name, variable(variable_name)?)))?))
        };
        Self(PARAMETERS.into_iter().filter_map(find).collect())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|(_, value)| value.as_str())
    }

    /// Reads a parameter, if it was given. An error says that it must be as `expected`.
    fn read<T>(
        &self,
        key: &str,
        expected: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, UrlError> {
        let read = |&(name, ref value): &(_, String)| {
            read(value).ok_or(UrlError::Value { name, expected })
        };
        self.0.get(key).map(read).transpose()
    }

    fn hosts(&self) -> Result<Vec<Host>, UrlError> {
        let listed = self.get("host").or(self.get("hostaddr")).unwrap_or_default();
        let names: Vec<_> = listed.split(',').collect();
        let addresses = self.read("hostaddr", "one IP address for each host", |list| {
            let addresses = list.split(',').map(|address| address.parse().ok());
            addresses.collect::<Option<Vec<_>>>().filter(|all| all.len() == names.len())
        })?;
        let ports = self.read("port", "one number, or one for each host", |list| {
            let port =
                |port: &str| if port.is_empty() { Some(DEFAULT_PORT) } else { port.parse().ok() };
            let ports = list.split(',').map(port).collect::<Option<Vec<_>>>()?;
            [1, names.len()].contains(&ports.len()).then_some(ports)
        })?;
        let ports = ports.unwrap_or(vec![DEFAULT_PORT]).into_iter().cycle();
        let host = |(index, (name, port)): (usize, (&str, u16))| Host {
            name: if name.is_empty() { local_host(port) } else { name }.to_owned(),
            address: addresses.as_ref().map(|addresses| addresses[index]),
            port,
        };
        Ok(names.into_iter().zip(ports).enumerate().map(host).collect())
    }

    fn config(&self) -> Result<Config, UrlError> {
        let mut config = Config::new();
        let user = self.get("user").map(str::to_owned).or_else(|| whoami::username().ok());
        config.user(user.unwrap_or_default());
        config.application_name(self.get("application_name").unwrap_or("klotski"));
        if let Some(password) = self.get("password") {
            config.password(password);
        }
        if let Some(name) = self.get("dbname") {
            config.dbname(name);
        }
        if let Some(options) = self.get("options") {
            config.options(options);
        }
        let binding =
            self.read("channel_binding", "disable, prefer or require", |word| match word {
                "disable" => Some(ChannelBinding::Disable),
                "prefer" => Some(ChannelBinding::Prefer),
                "require" => Some(ChannelBinding::Require),
                _ => None,
            })?;
        let expected = "any, read-write or primary, as every server writes";
        let target = self.read("target_session_attrs", expected, |word| match word {
            "any" => Some(TargetSessionAttrs::Any),
            "read-write" | "primary" => Some(TargetSessionAttrs::ReadWrite),
            _ => None,
        })?;
        config.channel_binding(binding.unwrap_or(ChannelBinding::Prefer));
        config.target_session_attrs(target.unwrap_or(TargetSessionAttrs::Any));
        Ok(config)
    }

    fn connect_timeout(&self) -> Result<Option<Duration>, UrlError> {
        let expected = "a whole number of seconds from 1 to 3600, as a server never waits for ever";
        self.read("connect_timeout", expected, |seconds| {
            seconds
                .parse()
                .ok()
                .filter(|seconds| (1..=3600).contains(seconds))
                .map(Duration::from_secs)
        })
    }

    /// Reads the TLS parameters. `usual_roots` is the file that psql takes when there is no `sslrootcert`.
    fn tls(&self, usual_roots: Option<PathBuf>) -> Result<Tls, UrlError> {
        let expected = "disable, allow, prefer, require, verify-ca or verify-full";
        let mode = self.read("sslmode", expected, Mode::from_word)?;
        if mode == Some(Mode::Disable) && self.get("sslrootcert") != Some("system") {
            return Ok(Tls { mode: Mode::Disable, roots: None, identity: None });
        }
        let roots = match self.get("sslrootcert") {
            Some("system") => Some(Roots::System),
            file => file.map(PathBuf::from).or(usual_roots).map(Roots::File),
        };
        let (mode, roots) = match (mode, roots) {
            (None | Some(Mode::VerifyFull), Some(Roots::System))
            | (Some(Mode::VerifyFull), None) => (Mode::VerifyFull, Some(Roots::System)),
            (Some(_), Some(Roots::System)) => return Err(UrlError::WeakMode),
            (Some(Mode::VerifyCa), None) => return Err(UrlError::NoRoots),
            (mode, roots) => (mode.unwrap_or(Mode::Prefer), roots),
        };
        let identity = match (self.get("sslcert"), self.get("sslkey")) {
            (Some(certificate), Some(key)) => Some((certificate.into(), key.into())),
            (None, None) => None,
            _ => return Err(UrlError::HalfIdentity),
        };
        Ok(Tls { mode, roots, identity })
    }
}

/// Returns the folder in which this machine's PostgreSQL has its socket, or else `localhost`.
fn local_host(port: u16) -> &'static str {
    let has_socket = |folder: &&str| Path::new(folder).join(format!(".s.PGSQL.{port}")).exists();
    SOCKET_FOLDERS.into_iter().find(has_socket).unwrap_or("localhost")
}

impl FromStr for PostgresUrl {
    type Err = UrlError;

    fn from_str(text: &str) -> Result<Self, UrlError> {
        Self::parse(text, |name| {
            std::env::var_os(name).map(|value| value.to_string_lossy().into_owned())
        })
    }
}

impl TryFrom<String> for PostgresUrl {
    type Error = UrlError;

    fn try_from(text: String) -> Result<Self, UrlError> {
        text.parse()
    }
}

impl From<PostgresUrl> for String {
    fn from(url: PostgresUrl) -> Self {
        url.text
    }
}

impl PartialEq for PostgresUrl {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts = self.hosts.iter().map(|Host { name, port, .. }| {
            if name.contains(':') { format!("[{name}]:{port}") } else { format!("{name}:{port}") }
        });
        write!(f, "postgres://{}/{}", hosts.collect::<Vec<_>>().join(","), self.database())
    }
}

impl fmt::Debug for PostgresUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests;
