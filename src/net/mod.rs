//! Sockets: the listener, and a task with a line codec for each connection.

pub mod codec;
mod connection;
mod door;
mod listener;
mod monitor;
mod pacer;
mod telnet;

pub use listener::{bind, run};
pub use monitor::serve_monitor;
