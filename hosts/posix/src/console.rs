//! An emulator without semihosting has only the console, so a program sends its requests there, each after a mark.

use std::io::{self, BufRead, Write};

/// `lib/os/bare/avr/start.c` sends it. No text has its first byte, and that stands nowhere else in it.
const MARK: &[u8] = b"\xff\xfeembcc";
/// As semihosting numbers it. The other request is a report, which ends with a zero.
const EXIT: u8 = 0x20;

/// Passes on what a program prints and reports, and gives its status. None if the console closes first.
pub fn relay(
    mut console: impl BufRead,
    output: &mut impl Write,
    reports: &mut impl Write,
) -> io::Result<Option<u8>> {
    let mut matched = 0;
    loop {
        let (received, mut printed) = (console.fill_buf()?, Vec::new());
        let mut count = 0;
        while let Some(&byte) = received.get(count).filter(|_| matched < MARK.len()) {
            if byte != MARK[matched] {
                printed.extend_from_slice(&MARK[..std::mem::take(&mut matched)]);
            }
            if byte == MARK[matched] {
                matched += 1
            } else {
                printed.push(byte)
            }
            count += 1;
        }
        output.write_all(&printed).and_then(|()| output.flush())?;
        console.consume(count);
        if count == 0 {
            return output.write_all(&MARK[..matched]).map(|()| None);
        } else if matched == MARK.len() {
            let mut request = vec![0; 2];
            console.read_exact(&mut request)?;
            if request[0] == EXIT {
                return Ok(Some(request[1]));
            } else if request[1] != 0 {
                console.read_until(0, &mut request)?;
                reports.write_all(&request[1..request.len() - 1])?;
            }
            matched = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn requests_are_told_from_output_wherever_reads_end() {
        let sent = b"a\xff\xfeem\xff\xff\xfeembcc\x04fault\0b\xff\xfeembcc\x20\x2aignored";
        for size in 1..sent.len() {
            let (mut output, mut reports) = (Vec::new(), Vec::new());
            let status =
                super::relay(std::io::BufReader::with_capacity(size, &sent[..]), &mut output, &mut reports);
            assert_eq!(
                (status.unwrap(), &output[..], &reports[..]),
                (Some(42), &b"a\xff\xfeem\xffb"[..], &b"fault"[..])
            );
        }
    }
}
