//! The replies, event and scene of sprints, and the web page of their tables.

use std::time::Duration;

use serde::Serialize;

use super::score::{SprintScore, SprintTable, Sprints};
use crate::calendar::Zone;
use crate::model::League;
use crate::modes::league;
use crate::play::{PlayJson, WinResult, sentences};
use crate::puzzle::Metric;
use crate::render::html::{self, HtmlTable, Link, PageContext, RankingPage};
use crate::render::json::{self, ErrorCode, GameJson, Json, RankingJson};
use crate::render::{
    self, Cue, GameView, Note, Page, Render, Scene, Voice, phrases, say, tables, tr,
};
use crate::session::Reason;

#[derive(Debug)]
pub enum SprintReply {
    /// The first board, and the time that the sprint may take.
    Started(GameView, Duration),
    /// `game` has been solved in `time`, and the sprint goes straight on to `next`.
    Solved {
        game: GameView,
        time: Duration,
        next: Box<GameView>,
    },
    Stopped(GameView),
    Top(SprintTable),
}

impl Render for SprintReply {
    fn text(&self, page: &mut Page<'_>) {
        match self {
            Self::Started(game, _) => sentences::dealt(page, game),
            Self::Solved { next, .. } => {
                let moves = phrases::amount(
                    page.voice.lang,
                    next.level.optimum.counts().moves.unwrap_or_default(),
                    Metric::Moves,
                );
                say!(page, "Solved! This next one takes {moves}.", "解出！这一题最少要 {moves}。");
            }
            Self::Stopped(_) => say!(page, "You have stopped.", "已停止冲刺。"),
            Self::Top(sprints) => {
                sprints.text(page);
                league::names_only(page);
            }
        }
    }

    fn json(&self, voice: Voice) -> Json {
        match self {
            Self::Started(_, limit) => {
                json::reply(self, voice, SprintJson::Sprint { seconds: limit.as_secs() })
            }
            Self::Solved { game, time, next } => {
                let next = Some(Box::new(GameJson::new(next, voice)));
                json::reply(
                    self,
                    voice,
                    PlayJson::Won { result: WinResult::unranked(game, *time), next },
                )
            }
            Self::Stopped(_) => json::reply(self, voice, PlayJson::GaveUp { rating: None }),
            Self::Top(sprints) => json::data(sprints.json(voice.zone)),
        }
    }

    fn game(&self) -> Option<&GameView> {
        match self {
            Self::Started(game, _) | Self::Solved { game, .. } | Self::Stopped(game) => Some(game),
            Self::Top(_) => None,
        }
    }

    fn latest_game(&self) -> Option<&GameView> {
        if let Self::Solved { next, .. } = self { Some(next) } else { self.game() }
    }

    fn game_mut(&mut self) -> Option<&mut GameView> {
        match self {
            Self::Started(game, _) | Self::Solved { game, .. } | Self::Stopped(game) => Some(game),
            Self::Top(_) => None,
        }
    }

    fn board(&self) -> Option<&GameView> {
        match self {
            Self::Started(game, _) => Some(game),
            Self::Solved { next, .. } => Some(next),
            Self::Stopped(_) | Self::Top(_) => None,
        }
    }

    fn cue(&self) -> Cue {
        match self {
            Self::Started(..) => Cue::NewGame,
            Self::Solved { .. } => Cue::GameOver,
            Self::Stopped(_) | Self::Top(_) => Cue::Message,
        }
    }
}

impl SprintTable {
    fn text(&self, page: &mut Page<'_>) {
        let (lang, (whose, word)) = (page.voice.lang, league::words(page.voice.lang, self.league));
        let zone = page.voice.zone;
        if self.is_all_time {
            say!(page, "The best sprints of all time{whose}", "冲刺历史总榜{whose}");
            let cells = |row: &Sprints| {
                vec![row.ever.solved.to_string(), zone.day(row.ever.at).to_string()]
            };
            return tables::ranking(
                page,
                &self.table,
                &tr!(lang, "solved|date", "题数|日期"),
                &tr!(lang, "sprint all{word}", "冲刺 总榜{word}"),
                cells,
            );
        }
        let zone = zone.name();
        say!(
            page,
            "This week's sprints{whose}, from Monday ({zone}). \"sprint\" starts one.",
            "本周冲刺榜{whose}，每周一 ({zone}) 重新开始。输入 \"冲刺\" 参加。"
        );
        let cells =
            |row: &Sprints| vec![row.of_week.solved.to_string(), row.ever.solved.to_string()];
        tables::ranking(
            page,
            &self.table,
            &tr!(lang, "solved|best ever", "题数|历史最好"),
            &tr!(lang, "sprint{word}", "冲刺{word}"),
            cells,
        );
        if let Some((name, solved)) = &self.record {
            say!(
                page,
                "The best of all time is {solved}, by {name}.",
                "历史最好成绩是 {name} 的 {solved} 题。"
            );
        }
    }

    fn json(&self, zone: Zone) -> SprintJson {
        let row = |sprints: Sprints| {
            let SprintScore { solved, at } = self.score(&sprints);
            SprintRow { solved, best: sprints.ever.solved, date: zone.day(at).to_string() }
        };
        let record = self
            .record
            .as_ref()
            .map(|(name, solved)| SprintRecord { name: name.to_string(), solved: *solved });
        SprintJson::TopSprint { record, ranking: RankingJson::new(&self.table, row) }
    }

    pub fn html<'a>(&self, frame: PageContext<'a>) -> RankingPage<'a, 'static> {
        let headings = ["Solved|Best ever|Date", "解出|历史最好|日期"];
        let table = HtmlTable::ranking(frame, &self.table, headings, |row| {
            let SprintScore { solved, at } = self.score(&row.entry);
            vec![
                Link::plain(solved),
                Link::plain(row.entry.ever.solved),
                Link::plain(frame.zone.day(at)),
            ]
        });
        let about = if self.is_all_time {
            [
                "Of all time. Guests are left out until they take a name.",
                "历史总榜。游客起名后才会上榜。",
            ]
        } else {
            [
                "This week, from Monday. Guests are left out until they take a name.",
                "本周成绩，从周一算起。游客起名后才会上榜。",
            ]
        };
        let bots = if self.league == League::Programs { "/bots" } else { "" };
        let mut variants = league::tabs(frame, "sprint");
        variants.push(html::tab(
            frame,
            frame.t("All time", "历史总榜"),
            format!("/top/sprint/all{bots}"),
        ));
        RankingPage { title: ["Sprints", "冲刺排行"], about, table, variants }
    }
}

/// The event that ends a sprint.
#[derive(Clone, Copy, Debug)]
pub struct SprintOver {
    pub solved: u32,
    /// The player's bests with this sprint among them, if it has been stored.
    pub bests: Option<Sprints>,
    pub is_too_fast: bool,
    pub is_named: bool,
}

impl Render for SprintOver {
    fn text(&self, page: &mut Page<'_>) {
        let &Self { solved, bests, is_too_fast, is_named } = self;
        say!(page, "* The sprint is over: {solved} solved.", "* 冲刺结束：共解出 {solved} 题。");
        if let Some(bests) = bests {
            let (week, ever) = (bests.of_week.solved, bests.ever.solved);
            if is_too_fast {
                league::too_fast(page, &tr!(page.voice.lang, "sprint", "冲刺"));
            }
            say!(
                page,
                "Your best is {week} this week, and {ever} of all time.",
                "你本周最好 {week} 题，历史最好 {ever} 题。"
            );
            if !is_named {
                league::unlisted(page);
            }
        } else if solved > 0 {
            render::not_yet_recorded(page);
        }
        say!(
            page,
            "\"sprint\" runs again, and \"top sprint\" shows the table.",
            "输入 \"冲刺\" 再来一次，或输入 \"排行 冲刺\" 查看名次。"
        );
    }

    fn json(&self, voice: Voice) -> Json {
        let fields = SprintEventJson::SprintOver {
            solved: self.solved,
            recorded: self.bests.is_some(),
            program: self.is_too_fast,
            week_best: self.bests.map(|bests| bests.of_week.solved),
            best: self.bests.map(|bests| bests.ever.solved),
        };
        json::event(self, voice, fields)
    }

    fn cue(&self) -> Cue {
        Cue::GameOver
    }
}

#[derive(Debug)]
pub struct SprintScene {
    pub solved: u32,
    pub left: Duration,
}

impl Note for SprintScene {
    fn text(&self, page: &mut Page<'_>) {
        let (solved, left) = (self.solved, phrases::clock(self.left));
        say!(page, "{solved} solved, {left} left.", "已解 {solved} 题，剩余 {left}。");
    }

    fn json(&self) -> Json {
        json::raw(&SceneJson::Sprint { solved: self.solved, seconds: self.left.as_secs() })
    }
}

impl Scene for SprintScene {
    fn terms(&self, page: &mut Page<'_>) {
        say!(
            page,
            "Solve as many boards as you can, in any number of moves. The clock is running. \"leave\" stops.",
            "计时开始！解出的题越多越好，步数不限。输入 \"放弃\" 可提前结束。"
        );
    }

    fn countdown(&self) -> Option<Duration> {
        Some(self.left)
    }
}

/// Refuses a command that would leave the sprint.
#[derive(Debug)]
pub struct SprintUnderWay;

impl Reason for SprintUnderWay {
    fn code(&self) -> ErrorCode {
        ErrorCode::InContest
    }

    fn explain(&self, page: &mut Page<'_>) {
        say!(
            page,
            "Not during a sprint. \"leave\" stops it.",
            "冲刺期间不能这样做。输入 \"放弃\" 可提前结束。"
        );
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "reply", rename_all = "snake_case")]
pub enum SprintJson {
    Sprint {
        seconds: u64,
    },
    /// The reply to `top sprint`. `record` is the best sprint of all time.
    TopSprint {
        record: Option<SprintRecord>,
        #[serde(flatten)]
        ranking: RankingJson<SprintRow>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum SprintEventJson {
    /// The sprint has ended. `recorded` is whether it is on disk, and `program` is whether it was faster
    /// than a person could play.
    SprintOver {
        solved: u32,
        recorded: bool,
        program: bool,
        week_best: Option<u32>,
        best: Option<u32>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SceneJson {
    /// The game is part of a sprint. `seconds` is the time left.
    Sprint { solved: u32, seconds: u64 },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SprintRow {
    solved: u32,
    /// The player's best of all time.
    best: u32,
    date: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SprintRecord {
    pub name: String,
    pub solved: u32,
}
