//! The agent loop.

use std::mem;

use smith_finding::truncated;
use smith_model::{
    Answer, BYTES_PER_TOKEN, Message, ModelError, Prompt, Reply, Role, Stop, Tool, ToolResult,
};

use crate::{Halt, Passage, Step, ToolError, Toolbox, handover};

/// The share of the window that tool results may fill; the rest is for a handover and our error.
const FULL_SHARE: f64 = 0.9;
/// The share of the window that a fresh start may carry over.
const CARRIED_SHARE: f64 = 0.3;
/// With less growth than this share of the window, a fresh start would free too little, and a long
/// opening would bring one on every turn.
const LEAST_GROWTH: f64 = 0.15;
/// Code with line numbers is denser than prose, so room is reckoned at fewer bytes a token.
const DENSE_BYTES_PER_TOKEN: u64 = 3;
/// Even in a full window, a turn's results get this much.
const LEAST_ROOM: usize = 2500;
/// Times that the provider may say that the prompt is too long, before the conversation fails.
const MAX_OVERFLOWS: u32 = 3;

const ANSWER_NOW: &str =
    "You have used all your turns. Call no more tools, and give your answer now.";
const CUT_OFF_CALL: &str = "not run, because your reply was cut off: make the call again";
const NO_ROOM: &str = "not run, because this turn's results are full: make the call again";

/// How a pass ended.
#[derive(Debug)]
pub struct PassResult<T> {
    /// The model's answer.
    pub answer: T,
    /// It had to be told to stop.
    pub hit_ceiling: bool,
}

/// One model instance's conversation. A clone goes on independently from the same point.
#[derive(Clone)]
pub struct Conversation<'a> {
    step: &'a Step,
    role: Role,
    prompt: Prompt,
    /// The input window in tokens; lowered if the provider proves to have less.
    window: u64,
    overflows: u32,
    /// The prompt's tokens before the model first replied to it.
    opening_size: u64,
    /// The first request, which every fresh start repeats.
    first_request: String,
    /// The model's latest summary or answer.
    notes: String,
    summaries: Vec<String>,
    seen: Vec<Passage>,
    /// Source in tool results that no reply has followed yet.
    unsent: Vec<Passage>,
    longest_pass: u32,
}

impl<'a> Conversation<'a> {
    /// A conversation in which nothing has been said.
    pub fn new(step: &'a Step, role: Role, system: String, tools: Vec<Tool>) -> Self {
        let ceiling = step.agent.compaction.max_context_tokens.map_or(u32::MAX, Into::into);
        Self {
            step,
            role,
            prompt: Prompt { system, tools, messages: Vec::new() },
            window: step.window().min(ceiling).into(),
            overflows: 0,
            opening_size: 0,
            first_request: String::new(),
            notes: String::new(),
            summaries: Vec::new(),
            seen: Vec::new(),
            unsent: Vec::new(),
            longest_pass: 0,
        }
    }

    /// The source that the model has been shown.
    pub fn seen(&self) -> &[Passage] {
        &self.seen
    }

    /// The turns that its longest pass took.
    pub fn longest_pass(&self) -> u32 {
        self.longest_pass
    }

    /// Takes the summaries written for compaction, which may hold part of the answer.
    pub fn take_summaries(&mut self) -> Vec<String> {
        mem::take(&mut self.summaries)
    }

    /// Says `request`, and runs up to `ceiling` turns of tools until the model answers.
    ///
    /// `read` makes the answer out of the last reply, or says what is wrong with it.
    pub async fn pass<T>(
        &mut self,
        toolbox: &mut impl Toolbox,
        request: &str,
        ceiling: u32,
        read: impl Fn(&Reply) -> Result<T, String>,
    ) -> Result<PassResult<T>, Halt> {
        if self.first_request.is_empty() {
            request.clone_into(&mut self.first_request);
        }
        // The request is sent on the first turn only. Later turns follow from tool results.
        let mut message = Some(request);
        for turn in 0..=ceiling {
            let hit_ceiling = turn == ceiling;
            let message = if hit_ceiling { Some(ANSWER_NOW) } else { message.take() };
            let answer = self.ask(message, (turn > 0).then_some(request)).await?;
            self.longest_pass = self.longest_pass.max(ceiling.min(turn + 1));
            let reply = &answer.reply;
            self.prompt.messages.push(Message::Assistant(reply.clone()));

            if reply.calls.is_empty() && reply.stop != Stop::Paused {
                // It is read before it is cached, so that an unusable answer is asked for again.
                let read = read(reply).map_err(Halt::Unusable)?;
                self.step.cache_answer(&answer).await?;
                self.notes.clone_from(&reply.text);
                return Ok(PassResult { answer: read, hit_ceiling });
            }
            if hit_ceiling {
                break;
            }
            self.step.cache_answer(&answer).await?;
            if !reply.calls.is_empty() {
                let results = self.run_tools(toolbox, reply).await?;
                self.prompt.messages.push(Message::Results(results));
            }
        }
        Err(Halt::Unusable(format!(
            "the model gave no answer within its ceiling of {ceiling} turns"
        )))
    }

    /// The next reply, after our `message` if there is one. `task` is the request being worked on.
    async fn ask(&mut self, message: Option<&str>, task: Option<&str>) -> Result<Answer, Halt> {
        let compaction = self.step.agent.compaction;
        let size = self.prompt.tokens() + (message.map_or(0, str::len) / BYTES_PER_TOKEN) as u64;
        let trigger = self.share(compaction.max_context_tokens_trigger_ratio.min(FULL_SHARE));
        let has_grown = size.saturating_sub(self.opening_size) > self.share(LEAST_GROWTH);
        if size > trigger && has_grown && self.can_compact() {
            self.summarise().await?;
            self.start_afresh(task, compaction.keep_recent_iterations);
        }
        loop {
            let before = self.prompt.messages.len();
            self.prompt.messages.extend(message.map(|message| Message::User(message.to_owned())));
            if !self.has_reply() {
                self.opening_size = self.prompt.tokens();
            }
            match self.step.model.ask(self.role, &self.prompt).await {
                Ok(answer) => {
                    self.seen.append(&mut self.unsent);
                    return Ok(answer);
                }
                Err(ModelError::Overflow(_))
                    if self.overflows < MAX_OVERFLOWS && self.can_compact() =>
                {
                    self.overflows += 1;
                    // The provider has less room than we assumed, so stay well under what it refused.
                    self.window = self.window.min(self.prompt.tokens() * 4 / 5);
                    // The model has not seen the last results, and can summarise only without them.
                    self.prompt.messages.truncate(before);
                    self.withdraw_last_turn();
                    self.summarise().await?;
                    self.start_afresh(task, 0);
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    async fn run_tools(
        &mut self,
        toolbox: &mut impl Toolbox,
        reply: &Reply,
    ) -> Result<Vec<ToolResult>, Halt> {
        let free = self.share(FULL_SHARE).saturating_sub(self.prompt.tokens());
        let mut room = ((free * DENSE_BYTES_PER_TOKEN) as usize).max(LEAST_ROOM);
        let mut results = Vec::new();
        for call in &reply.calls {
            tracing::debug!(tool = call.name, "running a tool");
            let outcome = match reply.stop {
                Stop::CutOff => Err(ToolError::Failed(CUT_OFF_CALL.to_owned())),
                _ if room < NO_ROOM.len() => Err(ToolError::Failed(NO_ROOM.to_owned())),
                _ => toolbox.run(call, room).await,
            };
            let (text, is_error) = match outcome {
                Ok(output) => {
                    self.unsent.extend(output.passages);
                    (truncated(&output.text, room).into_owned(), false)
                }
                Err(ToolError::Failed(message)) => (format!("Error: {message}"), true),
                Err(ToolError::Workspace(status)) => return Err(status.into()),
            };
            room = room.saturating_sub(text.len());
            results.push(ToolResult { call: call.clone(), text, is_error });
        }
        Ok(results)
    }

    fn has_reply(&self) -> bool {
        self.prompt.messages.iter().any(|message| matches!(message, Message::Assistant(_)))
    }

    fn can_compact(&self) -> bool {
        self.step.agent.compaction.is_enabled && self.has_reply()
    }

    fn withdraw_last_turn(&mut self) {
        if let [earlier @ .., _, Message::Results(_)] = self.prompt.messages.as_slice() {
            self.prompt.messages.truncate(earlier.len());
        }
        self.unsent.clear();
    }

    /// Has the model write its notes. If it will not, or has done nothing, the older ones stand.
    async fn summarise(&mut self) -> Result<(), Halt> {
        if !self.can_compact() {
            return Ok(());
        }
        self.prompt.messages.push(Message::User(handover::REQUEST.to_owned()));
        match self.step.model.ask(self.role, &self.prompt).await {
            Ok(answer) => {
                self.step.cache_answer(&answer).await?;
                self.seen.append(&mut self.unsent);
                if !answer.reply.text.trim().is_empty() {
                    self.notes.clone_from(&answer.reply.text);
                    self.summaries.push(answer.reply.text);
                }
            }
            Err(ModelError::Overflow(_)) => self.unsent.clear(),
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    fn start_afresh(&mut self, task: Option<&str>, keep_iterations: u32) {
        tracing::info!(window = self.window, "compacting a conversation");
        let room = (self.share(CARRIED_SHARE) * DENSE_BYTES_PER_TOKEN) as usize;
        let recent =
            handover::recent_results(&self.prompt.messages, keep_iterations as usize, room / 2);
        let progress = handover::progress(&self.notes, &self.seen, &recent, room);
        let task = task.filter(|task| *task != self.first_request).unwrap_or_default();
        self.prompt.messages =
            vec![Message::User(format!("{}\n\n{progress}{task}", self.first_request))];
    }

    fn share(&self, of_window: f64) -> u64 {
        (self.window as f64 * of_window) as u64
    }
}
