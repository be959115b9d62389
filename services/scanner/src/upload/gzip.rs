//! A gzip stream that can stop compressing part of the way.
//!
//! Git's packs are compressed already, and deflating one again was two fifths of a client's work.
//! flate2's own encoder keeps one level to the end. A second gzip member would not do, since a server
//! reads only the first.

use std::io::{self, Write};

use flate2::{Compress, Compression, FlushCompress, Status};

const BUFFER_BYTES: usize = 256 * 1024;
/// The largest window, which is gzip's usual one.
const WINDOW_BITS: u8 = 15;

pub(crate) struct Gzip<W> {
    deflate: Compress,
    buffer: Vec<u8>,
    out: W,
}

impl<W: Write> Gzip<W> {
    pub(crate) fn new(out: W) -> Self {
        let deflate = Compress::new_gzip(Compression::fast(), WINDOW_BITS);
        Self { deflate, buffer: Vec::with_capacity(BUFFER_BYTES), out }
    }

    /// Stores all that follows as it is.
    pub(crate) fn stop_compressing(&mut self) -> io::Result<()> {
        // The level can only change between two blocks.
        self.flush()?;
        Ok(self.deflate.set_level(Compression::none())?)
    }

    pub(crate) fn finish(mut self) -> io::Result<W> {
        while self.step(&[], FlushCompress::Finish)? != Status::StreamEnd {}
        Ok(self.out)
    }

    /// Takes some of `input`, and writes up to one buffer of output.
    fn step(&mut self, input: &[u8], flush: FlushCompress) -> io::Result<Status> {
        self.buffer.clear();
        let status = self.deflate.compress_vec(input, &mut self.buffer, flush)?;
        self.out.write_all(&self.buffer)?;
        Ok(status)
    }
}

impl<W: Write> Write for Gzip<W> {
    fn write(&mut self, input: &[u8]) -> io::Result<usize> {
        let before = self.deflate.total_in();
        // A step may only write what was pending, and a writer that takes nothing counts as full.
        while !input.is_empty() && self.deflate.total_in() == before {
            self.step(input, FlushCompress::None)?;
        }
        Ok((self.deflate.total_in() - before) as usize)
    }

    fn flush(&mut self) -> io::Result<()> {
        loop {
            self.step(&[], FlushCompress::Sync)?;
            if self.buffer.len() < self.buffer.capacity() {
                return self.out.flush();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use flate2::read::GzDecoder;

    use super::*;

    #[test]
    fn only_the_first_part_is_compressed_and_the_whole_reads_back_as_one_member() {
        let text = "let answer = 42;\n".repeat(60_000);
        let mut gzip = Gzip::new(Vec::new());
        gzip.write_all(text.as_bytes()).unwrap();
        gzip.stop_compressing().unwrap();
        gzip.write_all(text.as_bytes()).unwrap();
        let stream = gzip.finish().unwrap();

        assert!((text.len()..text.len() * 11 / 10).contains(&stream.len()));
        let mut read = String::new();
        GzDecoder::new(stream.as_slice()).read_to_string(&mut read).unwrap();
        assert!(read == text.repeat(2));
    }
}
