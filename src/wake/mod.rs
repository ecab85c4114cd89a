//! Starts a turn in an idle agent when feedback arrives, and follows what the agent is doing.
//!
//! The client's hooks report to its MCP server, whose [`Waker`] decides when to wake it.
//!
//! | client | its hooks | a wake-up |
//! |---|---|---|
//! | Claude Code | run [`hook::run`], and one of them stays | that hook exits |
//! | Codex | call an unlisted tool | `codex queue` |
//! | Cursor, Gemini CLI | run [`hook::run`] | the answer to the hook that ends a turn |

mod claude;
mod codex;
pub mod hook;
mod input;
mod process;
mod turn;
mod waker;

pub use self::{
    codex::{CodexReport, is_codex},
    input::HookInput,
    waker::Waker,
};
