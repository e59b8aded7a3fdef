//! Looks at the start of a stream, and leaves it there for whoever reads next.

use std::time::Duration;

use tokio::net::TcpStream;
use tokio::time::sleep;

/// The first pause between peeks, which then doubles. A peek cannot wait for more bytes than have come,
/// and a proxy seldom sends its header in parts.
const FIRST_PAUSE: Duration = Duration::from_millis(5);

/// Peeks at the stream until `read` returns a value. Returns `None` if the stream ends, or if `max_bytes`
/// are not enough. The caller sets the deadline.
pub async fn until<T>(
    stream: &TcpStream,
    max_bytes: usize,
    read: impl Fn(&[u8]) -> Option<T>,
) -> Option<T> {
    let (mut bytes, mut pause) = (vec![0; max_bytes], FIRST_PAUSE);
    loop {
        let length = stream.peek(&mut bytes).await.ok().filter(|&length| length > 0)?;
        let found = read(&bytes[..length]);
        if found.is_some() || length == max_bytes {
            return found;
        }
        sleep(pause).await;
        pause *= 2;
    }
}
