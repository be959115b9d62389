//! What steps 16 and 22 read from, and write to, the scan's pull request or ticket.

use smith_finding::{Coverage, Gap, error_chain};
use smith_forge::{Subject, transcript};
use smith_kit::describe;
use smith_proto::Format;
use tonic::Status;

use super::line_comments::{self, Tally};
use super::report;
use crate::masking;
use crate::scan::Scan;
use crate::thread::{of_job, status};

/// The masked conversation. If it cannot be read the review goes on, and its account says so.
pub(super) async fn conversation(scan: &Scan) -> Result<(String, Option<Coverage>), Status> {
    let Some(thread) = of_job(&scan.job)? else { return Ok((String::new(), None)) };
    match thread.conversation(&scan.context.config).await {
        Ok(mut messages) => {
            masking::prose(scan, messages.iter_mut().map(|message| &mut message.text).collect())
                .await?;
            Ok((transcript(&messages), None))
        }
        Err(error) => {
            let gap = Gap::new(format_args!("the conversation of {thread}"), error_chain(&error));
            Ok((String::new(), Some(Coverage::done("the conversation was not read", vec![gap]))))
        }
    }
}

/// Posts the result if that was asked for. Returns what to add to the step's note, and its gaps.
pub(super) async fn comment(scan: &Scan) -> Result<(String, Vec<Gap>), Status> {
    let is_wanted = scan.request.comment && !scan.is_cancelled;
    let Some(thread) = of_job(&scan.job)?.filter(|_| is_wanted) else {
        return Ok(Default::default());
    };
    let config = &scan.context.config;
    let (mut on_lines, mut gaps) = (Tally::default(), Vec::new());
    if matches!(thread.subject, Subject::PullRequest(_)) {
        // A slow scan of an earlier push must not overwrite the result of a later one.
        if thread.pull_request(config).await.map_err(status)?.head_commit != scan.job.commit {
            return Ok((format!("; no comment, as {thread} has moved on"), gaps));
        }
        // The summary lists whatever has no comment on a line, so a failure here hides no finding.
        if let Err(status) = line_comments::update(scan, &thread, &mut on_lines).await {
            gaps.push(Gap::new("the comments on lines", describe(&status)));
        }
    }
    let mut request = report::request(scan, &[Format::Comment], scan.delivered(), &scan.trail)?;
    request.commented = on_lines.commented.iter().map(ToString::to_string).collect();
    let documents = report::render(scan, request).await?;
    let markdown: Vec<u8> = documents.into_iter().flat_map(|(_, text)| text).collect();
    let topic = match scan.request.pull_request() {
        Some(_) => "",
        // A ticket has a comment for each of its project's repositories.
        None => &scan.job.repository,
    };
    thread.comment(config, topic, &String::from_utf8_lossy(&markdown)).await.map_err(status)?;

    let mut note = format!(" and a comment on {thread}{}", on_lines.note());
    note.extend(gaps.iter().map(|gap| format!("; not finished: {gap}")));
    Ok((note, gaps))
}
