//! Where to listen, as a flag or a setting gives it.

use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Address {
    /// This port on every interface, IPv4 and IPv6.
    Everywhere(u16),
    Only(SocketAddr),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "an address is a port such as 7000, or a host and port such as 127.0.0.1:7000 or [::1]:7000"
)]
pub struct BadAddress;

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        if let Ok(port) = text.trim().trim_start_matches(':').parse().map(Self::Everywhere)
            && !text.contains("::")
        {
            return Ok(port);
        }
        let found = text.trim().to_socket_addrs().map_err(|_| BadAddress)?;
        found.min_by_key(SocketAddr::is_ipv6).map(Self::Only).ok_or(BadAddress)
    }
}

impl TryFrom<toml::Value> for Address {
    type Error = BadAddress;

    fn try_from(value: toml::Value) -> Result<Self, BadAddress> {
        match value {
            toml::Value::String(text) => text.parse(),
            toml::Value::Integer(port) => port.to_string().parse(),
            _ => Err(BadAddress),
        }
    }
}

impl Address {
    /// Returns the addresses to try in order, as a machine may have no IPv6.
    pub fn candidates(self) -> Vec<SocketAddr> {
        match self {
            Self::Only(address) => vec![address],
            Self::Everywhere(port) => {
                vec![(Ipv6Addr::UNSPECIFIED, port).into(), (IpAddr::from([0; 4]), port).into()]
            }
        }
    }
}
