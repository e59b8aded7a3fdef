//! Puzzles, sprints and challenges in words.

use super::{contests, play, racing};
use crate::lobby::{GameView, Ghost, Scene, SprintResult};
use crate::model::{Difficulty, Duel, Message, Progress, RatingChange, Run};
use crate::puzzle::Metric;
use crate::session::{Settled, Settlement};
use crate::view::page::{Page, say, tr};
use crate::view::phrases;

/// One line on what it is played for, to go with its board.
pub fn scene(page: &mut Page<'_>, scene: &Scene) {
    let lang = page.voice.lang;
    match scene {
        Scene::Race(rows) => {
            let counts = racing::counts(lang, rows);
            say!(page, "Race: {counts}", "比赛：{counts}");
        }
        Scene::Puzzle { rating, difficulty: Difficulty(difficulty) } => say!(
            page,
            "Your rating {rating}, this board's {difficulty}.",
            "你的等级分 {rating}，本题难度 {difficulty}。"
        ),
        Scene::Sprint { solved, left } => {
            let left = phrases::clock(*left);
            say!(page, "{solved} solved, {left} left.", "已解 {solved} 题，剩余 {left}。");
        }
        Scene::Challenge { rival } => {
            say!(page, "{rival} will have to beat this.", "{rival} 将挑战你的这个成绩。")
        }
        Scene::Contest { id, left, is_early } => contests::scene(page, id, *left, *is_early),
        Scene::Answer(Ghost { name, moves, progress, run }) => {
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
    }
}

/// The terms on which a board has been dealt.
pub fn dealt(page: &mut Page<'_>, game: &GameView, is_again: bool) {
    if is_again {
        return say!(
            page,
            "This is still your puzzle. \"leave\" gives it up, as a loss.",
            "这道题还没做完。输入 \"放弃\" 可结束，按输计。"
        );
    }
    play::rules(page, game);
    terms(page, game);
}

pub fn terms(page: &mut Page<'_>, game: &GameView) {
    match game.scene() {
        Some(Scene::Puzzle { .. }) => say!(
            page,
            "One attempt, no hints, and no hurry. Every move counts, even if you undo it. \"leave\" gives up.",
            "只有一次机会，没有提示，不比速度。每一步都算，撤销的也算。输入 \"放弃\" 可认输。"
        ),
        Some(Scene::Sprint { .. }) => say!(
            page,
            "Solve as many boards as you can, in any number of moves. The clock is running. \"leave\" stops.",
            "计时开始！解出的题越多越好，步数不限。输入 \"放弃\" 可提前结束。"
        ),
        Some(Scene::Challenge { .. } | Scene::Answer(_)) => say!(
            page,
            "One attempt, no hints. Fewer moves wins, then less time. Every move counts, even if you undo it. \"leave\" gives up, as a loss.",
            "只有一次机会，没有提示。步数少者胜，步数相同比用时。每一步都算，撤销的也算。输入 \"放弃\" 可认输。"
        ),
        Some(Scene::Race(_) | Scene::Contest { .. }) | None => {}
    }
}

pub fn next_board(page: &mut Page<'_>, next: &GameView) {
    let moves = phrases::amount(
        page.voice.lang,
        next.level.optimum.counts().moves.unwrap_or_default(),
        Metric::Moves,
    );
    say!(page, "Solved! This next one takes {moves}.", "解出！这一题最少要 {moves}。");
}

/// What a puzzle or a challenge has come to, whether it was solved or given up.
pub fn settled(page: &mut Page<'_>, game: &GameView, settled: &Settled) {
    let Settled { settlement, is_too_fast, is_durable, is_named } = settled;
    match settlement {
        _ if !is_durable => not_yet_recorded(page),
        Settlement::Rated(Some(RatingChange { before, after })) => {
            let change = after - before;
            if *is_too_fast {
                too_fast(page, &tr!(page.voice.lang, "puzzle", "解题"));
            }
            say!(
                page,
                "Puzzle rating: {after} ({change:+}).",
                "解题等级分：{after} ({change:+})。"
            );
            if !is_named {
                unlisted(page);
            }
        }
        Settlement::Rated(None) => say!(
            page,
            "This puzzle has been rated already: from another login, or as lost after a day.",
            "这道题已经计过分：或是在别处登录时做完了，或是超过一天已按输计。"
        ),
        Settlement::Challenged(rival) if game.is_solved => {
            let days = Message::DAYS;
            say!(
                page,
                "{rival} is challenged, and has {days} days to answer. You will be told the result.",
                "已向 {rival} 发出挑战，对方可在 {days} 天内应战，结果会通知你。"
            );
        }
        Settlement::Challenged(_) | Settlement::Answered => {}
    }
    let is_perfect = Some(game.counts.moves) == game.level.optimum.counts().moves;
    match (settlement, game.is_solved, is_perfect) {
        (_, false, _) => {
            say!(page, "\"solve\" shows the way from here.", "输入 \"求解\" 可看答案。")
        }
        (Settlement::Rated(_), _, true) => {
            say!(page, "\"puzzle\" deals the next.", "输入 \"解题\" 做下一题。")
        }
        (Settlement::Rated(_), ..) => say!(
            page,
            "\"review\" shows what you missed; then \"puzzle\" deals the next.",
            "输入 \"复盘\" 看看哪里多走了，再输入 \"解题\" 做下一题。"
        ),
        (.., false) => {
            say!(page, "\"review\" shows what you missed.", "输入 \"复盘\" 看看哪里多走了。")
        }
        (.., true) => {}
    }
}

pub fn sprint_over(
    page: &mut Page<'_>,
    &SprintResult { solved, bests, is_too_fast, is_named }: &SprintResult,
) {
    say!(page, "* The sprint is over: {solved} solved.", "* 冲刺结束：共解出 {solved} 题。");
    if let Some(bests) = bests {
        let (week, ever) = (bests.of_week.solved, bests.ever.solved);
        if is_too_fast {
            too_fast(page, &tr!(page.voice.lang, "sprint", "冲刺"));
        }
        say!(
            page,
            "Your best is {week} this week, and {ever} of all time.",
            "你本周最好 {week} 题，历史最好 {ever} 题。"
        );
        if !is_named {
            unlisted(page);
        }
    } else if solved > 0 {
        not_yet_recorded(page);
    }
    say!(
        page,
        "\"sprint\" runs again, and \"top sprint\" shows the table.",
        "输入 \"冲刺\" 再来一次，或输入 \"排行 冲刺\" 查看名次。"
    );
}

pub fn duel(page: &mut Page<'_>, duel: &Duel) {
    let lang = page.voice.lang;
    let [first, second] = duel.sides.each_ref().map(|(name, run)| match run {
        None => tr!(lang, "{name} gave up", "{name} 放弃"),
        Some(Run { moves, millis, is_too_fast }) => {
            let (moves, time) =
                (phrases::amount(lang, *moves, Metric::Moves), phrases::millis(*millis));
            let mark = if *is_too_fast {
                tr!(lang, " (as fast as a program)", " (快得像程序)")
            } else {
                String::new()
            };
            tr!(lang, "{name} {moves} in {time}{mark}", "{name} {moves}，用时 {time}{mark}")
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
        say!(page, "It is left out of your score against each other.", "这一局不计入双方的战绩。");
    }
}

pub fn bot(page: &mut Page<'_>) {
    say!(
        page,
        "This name is now a program's, for good. It is listed in \"top puzzle bots\" and \"top sprint bots\".",
        "这个名字已永久标记为机器人，成绩见 \"排行 解题 机器人\" 和 \"排行 冲刺 机器人\"。"
    );
}

fn too_fast(page: &mut Page<'_>, table: &str) {
    say!(
        page,
        "That was faster than any hand, so it counts as a program's, in \"top {table} bots\".",
        "这比人手能做到的还快，所以按机器人计，见 \"排行 {table} 机器人\"。"
    );
}

fn unlisted(page: &mut Page<'_>) {
    say!(
        page,
        "Only names are listed: \"name NAME\" takes one, and keeps this.",
        "游客不上榜。输入 \"起名 名字\" 即可带着这个成绩上榜。"
    );
}

pub fn not_yet_recorded(page: &mut Page<'_>) {
    say!(
        page,
        "This is not yet recorded: the server cannot write to its database just now, and keeps trying.",
        "尚未记录：服务器暂时无法写入数据库，正在不断重试。"
    );
}
