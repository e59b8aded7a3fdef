//! Sockets: the listeners, and a task with a line codec for each connection.

mod admission;
pub mod codec;
mod connection;
mod full_screen;
mod keyboard;
mod link;
mod listener;
mod monitor;
mod pacer;
pub mod ssh;
mod telnet;

pub use listener::{bind, run};
pub use monitor::serve_monitor;
