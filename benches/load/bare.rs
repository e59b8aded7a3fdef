//! The ceiling: a tokio line server that does nothing but answer with as many bytes as the game.

use std::sync::Arc;

use futures::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::broadcast;
use tokio_util::codec::{FramedRead, LinesCodec};

/// Prints its address, then serves until killed.
pub async fn serve(reply: String) {
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(4096).unwrap();
    println!("{}", listener.local_addr().unwrap());
    let (reply, chat) = (reply.into(), broadcast::Sender::new(16));
    while let Ok((stream, _)) = listener.accept().await {
        tokio::spawn(converse(stream, Arc::clone(&reply), chat.clone()));
    }
}

async fn converse(
    stream: TcpStream,
    reply: Arc<str>,
    chat: broadcast::Sender<Arc<str>>,
) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let mut lines = FramedRead::with_capacity(stream, LinesCodec::new(), 256);
    let mut heard = chat.subscribe();
    // Made once, so that a move does not pay for joining the list of waiters.
    let mut heard = std::pin::pin!(futures::stream::unfold(&mut heard, async |heard| Some((
        heard.recv().await.ok()?,
        heard
    ))));
    let mut out = Arc::clone(&reply);
    loop {
        lines.get_mut().write_all(out.as_bytes()).await.ok()?;
        out = tokio::select! {
            biased;
            line = lines.next() => {
                if let Some(text) = line?.ok()?.strip_prefix("say ") {
                    chat.send(format!("\r\n<guest-0000000> {text}\r\n> ").into()).ok()?;
                }
                Arc::clone(&reply)
            }
            said = heard.next() => said?,
        };
    }
}
