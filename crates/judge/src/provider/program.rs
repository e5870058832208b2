//! `cmd:PROGRAM`: one process for each request, the prompt on its input and the reply on its output.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use caretcheck_core::Error;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, Command};

use super::{LONGEST_REPLY, NoReply, Reply, excerpt, why_no_answer, without_keys};
use crate::prompt::Prompt;

pub(crate) struct Program {
    name: String,
    args: Vec<String>,
    timeout: Duration,
}

impl Program {
    pub(super) fn new(argv: &[String], timeout: Duration) -> Result<Self, Error> {
        let (name, args) = argv.split_first().ok_or_else(|| Error::new("write `cmd:PROGRAM`"))?;
        Ok(Self { name: name.clone(), args: args.to_vec(), timeout })
    }

    pub(super) fn identity(&self) -> String {
        format!("cmd {:?} {:?}", self.name, self.args)
    }

    pub(super) async fn send(&self, prompt: &Prompt) -> Result<Reply, NoReply> {
        let name = &self.name;
        let mut command = Command::new(name);
        command.args(&self.args).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().map_err(|error| {
            NoReply::Broken(Error::new(format!("cannot start the judge `{name}`: {error}")))
        })?;
        let failure = match tokio::time::timeout(self.timeout, talk(child, prompt)).await {
            Ok(Ok((status, reply, errors))) if status.success() => {
                match why_no_answer(prompt, &reply) {
                    Some(why) if errors.trim().is_empty() => format!("failed: {why}"),
                    Some(why) => format!("failed: {why}; it said: {}", excerpt(&errors)),
                    None => return Ok(Reply::estimated(prompt, without_keys(&reply))),
                }
            }
            Ok(Ok((status, _, errors))) => format!("failed ({status}) {}", excerpt(&errors)),
            Ok(Err(error)) => format!("failed: {error}"),
            Err(_) => format!("gave no reply in {:?}", self.timeout),
        };
        Err(NoReply::Failed(format!("`{name}` {}", failure.trim_end())))
    }
}

/// How the child ended, its output and its errors.
async fn talk(mut child: Child, prompt: &Prompt) -> io::Result<(ExitStatus, String, String)> {
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(mut input), Some(output), Some(errors)) = pipes else {
        return Err(io::Error::other("it has no pipes"));
    };
    let write = async move {
        // A program that stops reading is judged by its reply and its status.
        let _ = input.write_all(prompt.document().as_bytes()).await;
        Ok(())
    };
    let ((), reply, errors) = tokio::try_join!(write, read_all(output), read_all(errors))?;
    Ok((child.wait().await?, reply, errors))
}

async fn read_all(pipe: impl AsyncRead + Unpin) -> io::Result<String> {
    let mut bytes = Vec::new();
    if pipe.take(LONGEST_REPLY as u64).read_to_end(&mut bytes).await? == LONGEST_REPLY {
        return Err(io::Error::other("its output does not end"));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
