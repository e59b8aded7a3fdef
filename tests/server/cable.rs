//! A relay on loopback that makes a database distant, or cuts it off.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, RwLock, mpsc};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

/// The way from a server to its database.
#[derive(Default)]
pub struct Cable {
    /// Nothing passes while this is held.
    pub cut: RwLock<()>,
    /// What each round trip takes longer.
    delay_micros: AtomicU64,
    /// When this is raised, the connections that there are fall silent for good.
    pub generation: AtomicU64,
    /// While this is set, a `LISTEN` that is not encrypted is lost.
    pub loses_listen: AtomicBool,
}

impl Cable {
    /// Lays a cable to the database at `url`, and returns the URL that leads through it.
    pub fn to(url: &str, round_trip: Duration) -> (Arc<Self>, String) {
        let host = url.rsplit('@').next().unwrap().split('/').next().unwrap().to_owned();
        let (listener, cable) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Self>::default());
        let laid = (cable.clone(), url.replace(&host, &listener.local_addr().unwrap().to_string()));
        cable.set_round_trip(round_trip);
        spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(&host) else { continue };
                cable.carry(near.try_clone().unwrap(), far.try_clone().unwrap());
                cable.carry(far, near);
            }
        });
        laid
    }

    pub fn set_round_trip(&self, delay: Duration) {
        self.delay_micros.store(delay.as_micros() as u64, SeqCst);
    }

    /// Delays each byte by the same time, however many are on their way.
    fn carry(self: &Arc<Self>, mut from: TcpStream, mut to: TcpStream) {
        let (sender, on_the_way) = mpsc::channel();
        spawn(move || {
            let mut bytes = vec![0; 65_536];
            while let Ok(length @ 1..) = from.read(&mut bytes) {
                let _ = sender.send((Instant::now(), bytes[..length].to_vec()));
            }
        });
        let (cable, generation) = (self.clone(), self.generation.load(SeqCst));
        spawn(move || {
            let _ = to.set_nodelay(true);
            let mut next = None;
            while let Some((sent, mut bytes)) = next.take().or_else(|| on_the_way.recv().ok()) {
                let delay = Duration::from_micros(cable.delay_micros.load(SeqCst)) / 2;
                sleep(delay.saturating_sub(sent.elapsed()));
                drop(cable.cut.read());
                // Sending all that is due at once keeps the relay from taking the processor from the servers.
                for (sent, more) in on_the_way.try_iter() {
                    if sent.elapsed() < delay {
                        next = Some((sent, more));
                        break;
                    }
                    bytes.extend(more);
                }
                let is_lost = cable.loses_listen.load(SeqCst)
                    && bytes.windows(6).any(|word| word == b"LISTEN");
                if generation == cable.generation.load(SeqCst) && !is_lost {
                    let _ = to.write_all(&bytes);
                }
            }
            let _ = to.shutdown(Shutdown::Both);
        });
    }
}
