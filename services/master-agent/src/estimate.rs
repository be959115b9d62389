//! What a first review would use, reckoned from the code map alone.

use smith_config::Agent;
use smith_model::{BYTES_PER_TOKEN, Cap, Role, Spend, Tokens, Usage, input_window, price};
use smith_proto::{Change, CodeMap, EstimateResponse};

use crate::area::Plan;
use crate::{brief, change, scout};

// These are assumptions about a model's habits, not measurements.
/// A skill and the declarations of the tools.
const INSTRUCTION_TOKENS: u64 = 3000;
const FILES_A_TURN: u64 = 4;
/// The turns of a conversation that read no new file: searches, the answer, the reconciliation.
const OTHER_TURNS: u64 = 4;
/// How many times the size of a diff is read of the code that it affects.
const READING_AROUND_A_CHANGE: u64 = 2;
const OUTPUT_A_TURN: u64 = 600;
const FILES_A_FINDING: usize = 15;
/// The turns that a refuter takes, and the source that it reads in them.
const REFUTER_TURNS: u64 = 2;
const REFUTER_READING_TOKENS: u64 = 3000;

/// The estimate for a review of `change`, or with none of the whole `map`.
pub(crate) fn estimate(
    agent: &Agent,
    map: &CodeMap,
    change: Option<&Change>,
    max_cost_usd: Option<f64>,
) -> EstimateResponse {
    let window = input_window(&agent.primary);
    let [mut scouting, mut review, mut refuting] = [Usage::default(); 3];
    let (mut files, mut areas) = (0, 0);
    if let Some(change) = change {
        for part in change::parts(change, window) {
            let given = tokens(part.described(change, map, window).len());
            add_conversation(&mut review, OTHER_TURNS, given * (1 + READING_AROUND_A_CHANGE));
            files += part.files.len();
            areas += 1;
        }
    } else {
        let plan = Plan::new(map, window);
        if let Some(surface) = scout::reading(&plan, window) {
            add_conversation(&mut scouting, 1, tokens(surface.len()));
        }
        for area in &plan.areas {
            // Each line's number is a token or two.
            let source = area
                .files
                .iter()
                .map(|file| tokens(file.bytes as usize) + 2 * u64::from(file.lines));
            let turns = OTHER_TURNS + (area.files.len() as u64).div_ceil(FILES_A_TURN);
            add_conversation(
                &mut review,
                turns,
                tokens(brief::area_map(area, window).len()) + source.sum::<u64>(),
            );
        }
        (files, areas) = (plan.files().count(), plan.areas.len());
    }
    for _ in 0..files.div_ceil(FILES_A_FINDING) {
        add_conversation(&mut refuting, REFUTER_TURNS, REFUTER_READING_TOKENS);
    }

    let mut spend = Spend::default();
    let roles = [(Role::Scout, scouting), (Role::Master, review), (Role::Refuter, refuting)];
    let usage = roles.map(|(role, usage)| {
        let cost = price(agent, role.model(agent)).map(|price| usage.tokens.cost(price));
        spend = spend + Spend::of(usage.tokens, cost);
        smith_agent::usage_message(agent, role, usage)
    });
    EstimateResponse {
        files: files as u32,
        areas: areas as u32,
        usage: usage.into(),
        cap_reached: Cap::new(agent, &agent.primary, max_cost_usd)
            .reached(spend)
            .unwrap_or_default(),
    }
}

fn tokens(bytes: usize) -> u64 {
    (bytes / BYTES_PER_TOKEN) as u64
}

/// Adds a conversation of `turns` over which `reading` tokens arrive evenly. Each turn sends all
/// that came before it again, from the provider's cache.
fn add_conversation(usage: &mut Usage, turns: u64, reading: u64) {
    let output = turns * OUTPUT_A_TURN;
    usage.calls += turns as u32;
    usage.tokens += Tokens {
        input: 0,
        output,
        cache_write: reading + output,
        cache_read: turns * INSTRUCTION_TOKENS + (turns - 1) * (reading + output) / 2,
    };
}
