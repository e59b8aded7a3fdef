//! The replies, messages, scene and refusals of challenges.

use serde::{Deserialize, Serialize};

use super::duel::Duel;
use super::json::{ChallengeEventJson, ChallengeJson, DuelRow, GhostJson, SceneJson};
use super::sql::MAX_CHALLENGES;
use crate::model::{GameId, Lang, Message, Name, Progress};
use crate::modes::attempt::{Ending, Run};
use crate::play::sentences;
use crate::puzzle::Metric;
use crate::render::json::{self, ErrorCause, ErrorCode, ErrorParts, Json};
use crate::render::{Cue, GameView, Note, Page, Render, Scene, Voice, phrases, say, tr};
use crate::session::Reason;

#[derive(Debug)]
pub enum ChallengeReply {
    /// The board for either side, and the name of the other player.
    Dealt(GameView, Name),
    /// A side has ended. The name is the rival's after the first side, and `None` after the second,
    /// whose result comes as a message.
    Ended(Ending, Option<Name>),
}

impl Render for ChallengeReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Dealt(game, _) => sentences::dealt(page, game),
            Self::Ended(ending, rival) => {
                ending.text(page, |page| {
if let Some(rival) = rival.as_ref().filter(|_| ending.game.is_solved) {
            let days = Message::DAYS;
            say!(
                page,
                "{rival} is challenged, and has {days} days to answer. You will be told the result.",
                "已向 {rival} 发出挑战，对方可在 {days} 天内应战，结果会通知你。"
            );
        }
});
                if ending.is_perfect() == Some(false) {
                    say!(
                        page,
                        "\"review\" shows what you missed.",
                        "输入 \"复盘\" 看看哪里多走了。"
                    );
                }
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        match self {
            Self::Dealt(_, name) => {
                json::reply(self, voice, ChallengeJson::Challenge { name: name.to_string() })
            }
            Self::Ended(ending, _) => json::reply(self, voice, ending.json(None)),
        }
    }

    fn game(&self) -> Option<&GameView> {
        let (Self::Dealt(game, _) | Self::Ended(Ending { game, .. }, _)) = self;
        Some(game)
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        let (Self::Dealt(game, _) | Self::Ended(Ending { game, .. }, _)) = self;
        Some(game)
    }

    fn board(&self) -> Option<&GameView> {
        if let Self::Ended(ending, _) = self { ending.board() } else { self.game() }
    }

    fn cue(&self) -> Cue {
        if let Self::Ended(ending, _) = self { ending.cue() } else { Cue::NewGame }
    }
}

/// A message about a challenge. It is stored as JSON, which is versioned with the schema.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChallengeMessage {
    /// A challenge awaits an answer. This message is never stored, but made from the challenge.
    Challenge {
        id: GameId,
        optimum: u32,
        /// The challenger's moves.
        to_beat: u32,
        /// Whether this is the challenge that `accept` takes when it is given only the sender's name.
        is_oldest: bool,
    },
    ChallengeOver(Duel),
}

impl ChallengeMessage {
    /// Returns whether the message is shown even to a player who ignores its sender.
    pub fn cannot_be_ignored(&self) -> bool {
        matches!(self, Self::ChallengeOver(_))
    }

    /// Writes the message, which is from `name`.
    pub fn text(&self, page: &mut Page<'_>, name: &Name) {
        let lang = page.voice.lang;
        match self {
            Self::Challenge { id, optimum, to_beat, is_oldest } => {
                let moves = phrases::amount(lang, *to_beat, Metric::Moves);
                let which = if *is_oldest { name.to_string() } else { format!("{name} {id}") };
                say!(
                    page,
                    "* {name} challenges you to beat {moves} (optimal {optimum}): \"accept {which}\".",
                    "* {name} 向你挑战，成绩是 {moves} (最优 {optimum} 步)。输入 \"应战 {which}\"。"
                );
            }
            Self::ChallengeOver(over) => duel(page, over),
        }
    }

    pub fn json(&self, name: String) -> ChallengeEventJson {
        match self {
            &Self::Challenge { id, optimum, to_beat, .. } => {
                ChallengeEventJson::Challenge { name, id: id.to_string(), moves: optimum, to_beat }
            }
            Self::ChallengeOver(duel) => ChallengeEventJson::ChallengeOver {
                winner: duel.winner().map(|side| duel.sides[side].0.to_string()),
                optimal: duel.optimum,
                rows: [0, 1].map(|side| DuelRow::new(duel, side)).into(),
            },
        }
    }
}

fn duel(page: &mut Page<'_>, duel: &Duel) {
    let lang = page.voice.lang;
    let [first, second] = duel.sides.each_ref().map(|(name, run)| match run {
        None => tr!(lang, "{name} gave up", "{name} 放弃"),
        Some(Run { moves, millis, is_too_fast }) => {
            let (moves, time) =
                (phrases::amount(lang, *moves, Metric::Moves), phrases::millis(*millis));
            let remark = if *is_too_fast {
                tr!(lang, " (as fast as a program)", " (快得像程序)")
            } else {
                String::new()
            };
            tr!(lang, "{name} {moves} in {time}{remark}", "{name} {moves}，用时 {time}{remark}")
        }
    });
    let verdict = match duel.winner().map(|side| &duel.sides[side].0) {
        Some(name) => tr!(lang, "{name} wins the challenge", "{name} 赢得挑战"),
        None => tr!(lang, "The challenge is a draw", "挑战打成平手"),
    };
    if duel.sides[0].1.is_none() {
        return say!(page, "* {verdict}: {first}.", "* {verdict}：{first}。");
    }
    say!(page, "* {verdict}: {first}; {second}.", "* {verdict}：{first}；{second}。");
    if duel.counted_winner() != duel.winner() {
        say!(
            page,
            "The winner was too fast for a person, so this is left out of your score against each other.",
            "胜者快得不像人手，这一局不计入双方的战绩。"
        );
    }
}

#[derive(Debug)]
pub struct ChallengeScene {
    pub rival: Name,
    /// The challenger's run, for the player who has accepted.
    pub ghost: Option<Ghost>,
}

/// The challenger's run, as it stood after the time that the player has now taken.
#[derive(Clone, Debug)]
pub struct Ghost {
    pub moves: u32,
    pub progress: Progress,
    pub run: Run,
}

impl Note for ChallengeScene {
    fn text(&self, page: &mut Page<'_>) {
        let name = &self.rival;
        let Some(Ghost { moves, progress, run }) = &self.ghost else {
            return say!(page, "{name} will have to beat this.", "{name} 将挑战你的这个成绩。");
        };

        let (bar, all) = (phrases::progress(*progress), run.moves);
        if *progress == Progress::DONE {
            let time = phrases::millis(run.millis);
            say!(
                page,
                "{name}'s ghost {bar} finished on move {all}, in {time}.",
                "{name} 的影子 {bar} 已完成：{all} 步，用时 {time}。"
            );
        } else {
            say!(
                page,
                "{name}'s ghost {bar} is on move {moves} of {all}.",
                "{name} 的影子 {bar} 走到第 {moves} 步，共 {all} 步。"
            );
        }
    }

    fn json(&self) -> Json {
        json::raw(&SceneJson::Challenge { name: self.rival.to_string() })
    }
}

impl Scene for ChallengeScene {
    fn terms(&self, page: &mut Page<'_>) {
        say!(
            page,
            "One attempt, no hints. Fewer moves wins, then less time. Every move counts, even if you undo it. \"leave\" gives up, as a loss.",
            "只有一次机会，没有提示。步数少者胜，步数相同比用时。每一步都算，撤销的也算。输入 \"放弃\" 可认输。"
        );
        if let Some(Ghost { run, .. }) = &self.ghost {
            let (moves, time) = (
                phrases::amount(page.voice.lang, run.moves, Metric::Moves),
                phrases::millis(run.millis),
            );
            say!(page, "To beat: {moves} in {time}.", "要超过的成绩：{moves}，用时 {time}。");
        }
    }

    fn ghost(&self) -> Option<Json> {
        let Ghost { moves, progress, run } = self.ghost.as_ref()?;
        Some(json::raw(&GhostJson {
            name: self.rival.to_string(),
            moves: *moves,
            progress: progress.quarters(),
            final_moves: run.moves,
            final_millis: run.millis,
        }))
    }
}

#[derive(Debug)]
pub enum ChallengeRefusal {
    NoneWaiting,
    /// The limit on waiting challenges has been reached.
    TooMany,
    RivalIsGuest(Name),
}

impl Reason for ChallengeRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoneWaiting => ErrorCode::NoSuchChallenge,
            Self::TooMany => ErrorCode::TooMany,
            Self::RivalIsGuest(_) => ErrorCode::NeedsName,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        match self {
            Self::NoneWaiting => ErrorParts::default(),
            Self::TooMany => ErrorParts {
                limit: Some(MAX_CHALLENGES as usize),
                ..ErrorCause::TooManyChallenges.into()
            },
            Self::RivalIsGuest(name) => ErrorParts::naming(name),
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NoneWaiting => say!(
                page,
                "No such challenge waits for you. \"news\" lists those that do, and \"challenge NAME\" sends one.",
                "没有这样的挑战在等你。输入 \"消息\" 可查看，输入 \"挑战 名字\" 可发起。"
            ),
            Self::TooMany => say!(
                page,
                "Too many challenges await an answer; one player may have {MAX_CHALLENGES} from you. Meanwhile, try \"puzzle\".",
                "等待应战的挑战太多了，对同一个人最多 {MAX_CHALLENGES} 个。可以先试试 \"解题\"。"
            ),
            Self::RivalIsGuest(name) => say!(
                page,
                "{name} is a guest, and needs a name to be challenged. Anyone can join a \"race\".",
                "{name} 是游客，起名后才能接受挑战。\"比赛\" 则人人都能参加。"
            ),
        }
    }
}
