//! Lets everyone in, notes whose key is proved, and allows one channel with the game on it.

use russh::keys::ssh_key::public::KeyData;
use russh::keys::{Certificate, HashAlg};
use russh::server::{Auth, ChannelOpenHandle, Handler, Msg, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, ChannelMsg, Pty, Sig};
use tokio::sync::oneshot;

use crate::model::Credential;

/// A client that has asked for the game.
pub struct Arrival {
    pub channel: Channel<Msg>,
    /// The fingerprint of the key whose signature was verified.
    pub key: Option<Credential>,
    /// The terminal's columns and rows, if the client has one.
    pub size: Option<(u32, u32)>,
}

pub struct ClientHandler {
    key: Option<Credential>,
    /// Sends the one channel that a connection may open. `None` once that is open.
    opened: Option<oneshot::Sender<Arrival>>,
}

impl ClientHandler {
    /// Returns a handler for one connection, and a future that resolves when its client asks for the
    /// game.
    pub fn new() -> (Self, impl Future<Output = Option<Arrival>>) {
        let (sender, opened) = oneshot::channel::<Arrival>();
        let arrival = async {
            let mut arrival = opened.await.ok()?;
            loop {
                match arrival.channel.wait().await? {
                    ChannelMsg::RequestPty { col_width, row_height, .. } => {
                        arrival.size = Some((col_width, row_height))
                    }
                    ChannelMsg::RequestShell { .. } => return Some(arrival),
                    _ => {}
                }
            }
        };
        (Self { key: None, opened: Some(sender) }, arrival)
    }

    fn prove(&mut self, key: &KeyData) {
        self.key = Some(Credential::SshKey(key.fingerprint(HashAlg::Sha256).to_string().into()));
    }
}

/// russh leaves a request unanswered unless it is handled here, and some clients wait for ever.
impl Handler for ClientHandler {
    type Error = russh::Error;

    /// Accepts only the user `guest`. Clients try this method first, so accepting everyone would mean
    /// never seeing a key.
    async fn auth_none(&mut self, user: &str) -> Result<Auth, Self::Error> {
        Ok(if user == "guest" { Auth::Accept } else { Auth::reject() })
    }

    async fn auth_publickey(
        &mut self,
        _: &str,
        key: VerifiedPublicKey<'_>,
    ) -> Result<Auth, Self::Error> {
        self.prove(key.public_key.key_data());
        Ok(Auth::Accept)
    }

    async fn auth_openssh_certificate(
        &mut self,
        _: &str,
        certificate: &Certificate,
    ) -> Result<Auth, Self::Error> {
        self.prove(certificate.public_key());
        Ok(Auth::Accept)
    }

    /// Accepts any password, as a guest. A library's second try may never be answered.
    async fn auth_password(&mut self, _: &str, _: &str) -> Result<Auth, Self::Error> {
        Ok(Auth::Accept)
    }

    /// Accepts without asking anything. A client with no key falls back on this method.
    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        _: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> Result<Auth, Self::Error> {
        Ok(Auth::Accept)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Self::Error> {
        // Dropping `reply` refuses the channel.
        if let Some(opened) = self.opened.take() {
            reply.accept().await;
            let _ = opened.send(Arrival { channel, key: self.key.take(), size: None });
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(channel)
    }

    async fn shell_request(
        &mut self,
        channel: ChannelId,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(channel)
    }

    async fn window_change_request(
        &mut self,
        channel: ChannelId,
        _: u32,
        _: u32,
        _: u32,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(channel)
    }

    /// Accepts and ignores the variable, as some libraries give up if it is refused.
    async fn env_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_success(channel)
    }

    async fn x11_request(
        &mut self,
        channel: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(channel)
    }

    async fn signal(
        &mut self,
        channel: ChannelId,
        _: Sig,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(channel)
    }

    async fn exec_request(
        &mut self,
        channel: ChannelId,
        _: &[u8],
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(channel)
    }

    async fn subsystem_request(
        &mut self,
        channel: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Self::Error> {
        session.channel_failure(channel)
    }
}
