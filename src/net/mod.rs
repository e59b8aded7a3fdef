//! Sockets: the listeners, and a task with a line codec for each connection.

mod admission;
pub mod codec;
mod connection;
mod full_screen;
mod keyboard;
mod limiter;
mod link;
mod listener;
mod monitor;
mod negotiation;
mod peek;
mod proxy_protocol;
mod socket;
pub mod ssh;
mod stray_http;
mod telnet;
mod turns;
mod web;

pub use listener::{Port, bind, run};
pub use monitor::{MAX_SCRAPERS, serve_monitor};
pub use web::Site;
