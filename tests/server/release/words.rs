//! The release's command words.

const CHINESE: &str = "\
    board=棋盘 undo=撤销 redo=重做 restart=重来 history=历史 hint=提示 solve=求解 review=复盘 \
    layouts=关卡 play=玩 next=下一关 random=随机 daily=每日 save=保存 load=读档 saves=存档列表 \
    export=导出 import=导入 top=排行 stats=战绩 replay=回放 who=在线 say=说 ignore=屏蔽 \
    unignore=取消屏蔽 quiet=免打扰 watch=观战 unwatch=停止观战 private=隐私 race=比赛 join=加入 go=开始 \
    leave=退赛 name=起名 login=登录 key=密钥 forget=注销 lang=语言 keys=全屏 color=颜色 \
    charset=字符集 mode=模式 help=帮助 quit=退出 resume=继续 skip=跳过 previous=上一关 share=分享 \
    puzzle=解题 sprint=冲刺 challenge=挑战 accept=应战 tell=私信 rematch=再赛 news=消息 bot=机器人 \
    report=举报 contest=竞赛 games=对局 logout=退出登录 inbox=收件箱 cost=代价 \
    plan=思路 retry=重试 drill=错题 tutorial=教程 stuck=卡住 why=为什么 steps=格数 club=社团";

/// Those that `help` does not list.
pub const ALIASES: &str = "\
    look show 悔棋 back 重新开始 reset 答案 布局 levels list ls 选关 每日一题 存档 读取 排行榜 \
    leaderboard 名字 取名 language 按键 colour ? rules exit q bye prev 做题 接受 留言 再来一局 放弃 resign 规则 玩法 怎么玩 \
    contests 对局列表";

/// Each command's English and Chinese word.
pub fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    CHINESE.split(' ').map(|pair| pair.split_once('=').unwrap())
}

/// `line` with its command word, if it has one, in Chinese.
pub fn in_chinese(line: &str) -> String {
    match pairs().find(|&(english, _)| line.split(' ').next() == Some(english)) {
        Some((english, chinese)) => line.replacen(english, chinese, 1),
        None => line.to_owned(),
    }
}
