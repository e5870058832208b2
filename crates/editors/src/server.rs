//! The other end of the protocol: any target as a program.

use std::io::{self, BufRead, BufReader, Read, Write};

use caretcheck_core::{Error, Globs, Target, run_all};
use serde::Serialize;

use crate::wire::{CaseReply, Catalogue, Description, Entry, Failure, Hello, Request};

/// Answers requests on standard input and output until the input ends.
///
/// On Unix it takes both streams for itself, for good: what commands print goes to standard
/// error, and they read an empty input.
pub fn serve(target: &mut dyn Target) -> Result<(), Error> {
    let (input, mut output) = take_streams().map_err(broken_stream)?;
    for (index, line) in BufReader::new(input).lines().enumerate() {
        let line = line.map_err(broken_stream)?;
        if line.trim().is_empty() {
            continue;
        }
        let invalid = |why| Error::new(format!("line {} is not a valid request: {why}", index + 1));
        let request = serde_json::from_str(&line).map_err(invalid);
        if let Err(error) = request.and_then(|request| answer(target, request, &mut output)) {
            reply(&mut output, &Failure { error: error.to_string() })?;
        }
    }
    Ok(())
}

fn answer(target: &mut dyn Target, request: Request, output: &mut impl Write) -> Result<(), Error> {
    match request {
        Request::Hello { load, prelude, .. } if load.is_empty() && prelude.is_empty() => {
            reply(output, &Hello::new(target.abilities()))
        }
        Request::Hello { .. } => Err(Error::new("this program takes no `load` or `prelude`")),
        Request::Propose => Err(Error::new("this program proposes no settings")),
        Request::Definition { .. } => Err(Error::new("this program offers no definitions")),
        Request::Sources => Err(Error::new("this program has no help files")),
        Request::Commands { .. } | Request::Describe { .. } => {
            let commands = target.commands(&Globs::default())?.into_iter();
            let commands = commands.map(Description::new).map(Entry::Described).collect();
            reply(output, &Catalogue { commands })
        }
        Request::Functions | Request::Track { .. } => {
            Err(Error::new("this program does not offer coverage"))
        }
        // One at a time, so that the replies before a hang or an abort get out.
        Request::Run { cases } => cases.into_iter().try_for_each(|case| {
            let case = [case.into_case()?];
            run_all(target, &case)?.iter().try_for_each(|ran| {
                reply(output, &CaseReply::new(&case[0], target.abilities(), ran))
            })
        }),
    }
}

fn reply(output: &mut impl Write, message: &impl Serialize) -> Result<(), Error> {
    let mut line = serde_json::to_vec(message).map_err(|error| broken_stream(error.into()))?;
    line.push(b'\n');
    output.write_all(&line).and_then(|()| output.flush()).map_err(broken_stream)
}

fn broken_stream(error: io::Error) -> Error {
    Error::new(format!("cannot serve on standard input and output: {error}"))
}

#[cfg(unix)]
fn take_streams() -> io::Result<(impl Read, impl Write)> {
    use std::fs::File;
    use std::os::fd::AsFd;

    let input = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok((input, output))
}

#[cfg(not(unix))]
fn take_streams() -> io::Result<(impl Read, impl Write)> {
    Ok((io::stdin(), io::stdout()))
}
