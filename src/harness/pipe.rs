//! The test's end of an in-memory connection.

use std::io::{self, Read, Write};

use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::runtime::Handle;
use tokio::time::timeout;

use super::PATIENCE;

/// A blocking stream that fails after [`PATIENCE`], so that a broken test cannot hang.
pub struct Pipe {
    pub stream: DuplexStream,
    pub runtime: Handle,
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.runtime.block_on(async { timeout(PATIENCE, self.stream.read(buffer)).await? })
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.runtime.block_on(async { timeout(PATIENCE, self.stream.write(bytes)).await? })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
