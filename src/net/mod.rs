//! Sockets: the listener, and a task with a line codec for each connection.

mod codec;
mod connection;
mod listener;
mod telnet;

pub use listener::{bind, run};
