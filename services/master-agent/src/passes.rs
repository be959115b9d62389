//! One conversation's passes: blind, once more if shallow, then against the scanners' facts.

use std::mem;

use smith_agent::{Conversation, Halt, Toolbox};
use smith_finding::{Gap, Pass, counted};
use tonic::Status;

use crate::assignment::{Assignment, ReviewContext};
use crate::outcome::Outcome;
use crate::tools::Recording;
use crate::{answer, brief, facts};

/// Carries out `assignment`. A model's failure is part of the outcome, with all found before it.
pub(crate) async fn run<T: Toolbox + Recording>(
    context: &ReviewContext<'_>,
    assignment: &Assignment<'_>,
    toolbox: T,
) -> Result<Outcome, Status> {
    let Assignment { name, role, system, opening, given, files, read_floor, facts } = assignment;
    let mut conversation = Conversation::new(context.step, *role, system.clone(), toolbox.tools());
    let mut reviewer =
        Reviewer { name, toolbox, ceiling: context.ceiling(*role), outcome: Outcome::default() };

    if reviewer.pass(&mut conversation, Pass::First, opening).await? == PassEnd::Failed {
        reviewer.outcome.unanswered += 1;
        return Ok(reviewer.outcome);
    }

    reviewer.outcome.was_given(given);

    // Each later pass works on a copy, so that one that fails leaves the conversation usable.
    let read = &reviewer.outcome.read;
    if read.len() < *read_floor {
        let request =
            brief::redrive(read.len(), files.iter().copied().filter(|path| !read.contains(*path)));
        let mut deeper = conversation.clone();
        if reviewer.pass(&mut deeper, Pass::Redrive, &request).await? != PassEnd::Failed {
            conversation = deeper;
        }
    }
    for batch in facts::batches(facts, context.step.window()) {
        let end =
            reviewer.pass(&mut conversation.clone(), Pass::Reconciliation, &batch.request).await?;
        let outcome = &mut reviewer.outcome;
        outcome.facts_size += batch.request.chars().count();
        // Silence about a fact is a judgement only in an answer that was finished.
        if end == PassEnd::Whole {
            outcome.reconciled.extend(batch.facts);
        } else {
            let reason = format!("{} not reconciled", counted(batch.facts.len(), "scanner fact"));
            outcome.gaps.push(Gap::new(name, reason));
        }
    }
    Ok(reviewer.outcome)
}

#[derive(PartialEq)]
enum PassEnd {
    Whole,
    /// There is an answer, but the model did not get to finish.
    Incomplete,
    Failed,
}

struct Reviewer<'a, T> {
    name: &'a str,
    toolbox: T,
    ceiling: u32,
    outcome: Outcome,
}

impl<T: Toolbox + Recording> Reviewer<'_, T> {
    async fn pass(
        &mut self,
        conversation: &mut Conversation<'_>,
        pass: Pass,
        request: &str,
    ) -> Result<PassEnd, Status> {
        let ending =
            conversation.pass(&mut self.toolbox, request, self.ceiling, answer::read).await;

        let outcome = &mut self.outcome;
        // What the tools gathered on the way: decisions, and the work of sub-agents.
        let mut aside = self.toolbox.take();
        outcome.findings.add_answer(mem::take(&mut aside.findings).all, pass);
        outcome.absorb(aside);
        outcome.saw(conversation.seen());
        outcome.longest_pass = outcome.longest_pass.max(conversation.longest_pass());
        for list in
            conversation.take_summaries().iter().filter_map(|summary| answer::list_in(summary))
        {
            outcome.add_answer(list.findings, pass);
        }

        let ending = match ending.map_err(Halt::unless_fatal) {
            Ok(ending) => ending,
            Err(halt) => {
                let halt = halt?;
                outcome.gaps.push(gap_in(self.name, pass, &halt.brief()));
                outcome.halts.push(halt);
                return Ok(PassEnd::Failed);
            }
        };
        let list = ending.answer;
        if ending.hit_ceiling {
            outcome.gaps.push(gap_in(
                self.name,
                pass,
                &format!("stopped at its ceiling of {}", counted(self.ceiling as usize, "turn")),
            ));
        }
        if list.unreadable > 0 {
            outcome.gaps.push(gap_in(
                self.name,
                pass,
                &format!("{} of the answer could not be read", counted(list.unreadable, "entry")),
            ));
        }
        let end = if list.is_whole() && !ending.hit_ceiling {
            PassEnd::Whole
        } else {
            PassEnd::Incomplete
        };
        outcome.answered = true;
        outcome.recovered |= list.is_cut_off;
        outcome.add_answer(list.findings, pass);
        for remark in list.remarks {
            outcome.add_remark(remark);
        }
        Ok(end)
    }
}

fn gap_in(assignment: &str, pass: Pass, what: &str) -> Gap {
    Gap::new(assignment, format!("{pass}: {what}"))
}
