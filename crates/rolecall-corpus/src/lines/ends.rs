//! Line ends.

use std::io::{self, BufRead, BufReader, Read};

const BUFFER_BYTES: usize = 64 << 10;

/// Turns `\r\n`, `\r`, and the `\r\r\n` that a text-mode write on Windows leaves, into `\n`.
pub(super) struct UnixLineEnds<R> {
    input: BufReader<R>,
    converted: Vec<u8>,
    position: usize,
    /// How many `\r` came last, up to two.
    returns: u8,
}

impl<R: Read> UnixLineEnds<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            converted: Vec::new(),
            position: 0,
            returns: 0,
        }
    }

    pub fn into_inner(self) -> R {
        self.input.into_inner()
    }

    /// Converts the next chunk, and returns its length.
    fn refill(&mut self) -> io::Result<usize> {
        let (chunk, output) = (self.input.fill_buf()?, &mut self.converted);
        output.clear();
        self.position = 0;
        if self.returns == 0 && !chunk.contains(&b'\r') {
            output.extend_from_slice(chunk);
            return Ok(chunk.len());
        }
        for &byte in chunk {
            // The first `\r` ends a line at once. A second waits to see what follows it.
            match (byte, self.returns) {
                (b'\r', 1) | (b'\n', 1..) => {}
                (b'\r', _) => output.push(b'\n'),
                (_, 2) => output.extend([b'\n', byte]),
                _ => output.push(byte),
            }
            self.returns = if byte == b'\r' {
                2.min(self.returns + 1)
            } else {
                0
            };
        }
        Ok(chunk.len())
    }
}

impl<R: Read> BufRead for UnixLineEnds<R> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.position == self.converted.len() {
            match self.refill()? {
                0 => break,
                length => self.input.consume(length),
            }
        }
        Ok(&self.converted[self.position..])
    }

    fn consume(&mut self, length: usize) {
        self.position += length;
    }
}

impl<R: Read> Read for UnixLineEnds<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(output)?;
        self.consume(length);
        Ok(length)
    }
}
