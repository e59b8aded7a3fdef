//! Explains why a layout could not be read. The English is mostly the error's own `Display` text, which
//! the logs and the CLI share.

use crate::formats::{Ambiguity, AmbiguityKind, Fault, Format, source};
use crate::model::Lang;
use crate::puzzle::{Cell, LayoutError, MAX_PIECES, MAX_SIDE};
use crate::render::{Page, phrases, say};

pub fn describe(lang: Lang, fault: &Fault) -> String {
    match (lang, fault) {
        (Lang::En, Fault::Ambiguity(ambiguity)) => ambiguity.kind.to_string(),
        (Lang::En, Fault::NoGoalCar(row)) => {
            format!(
                "these are cars, but none lies along the exit row, which is row {row}; write a goal"
            )
        }
        (Lang::En, _) => fault.to_string(),
        (Lang::Zh, _) => in_chinese(fault),
    }
}

/// Lists the readings of an ambiguous board. A player cannot supply a legend, so is asked to retype it.
pub fn readings(page: &mut Page<'_>, ambiguity: &Ambiguity) {
    say!(page, "Write the board that you mean as it is here:", "请照着想要的读法重写：");
    for (_, grid) in &ambiguity.readings {
        page.paragraph(grid);
    }
}

fn at(cell: Cell) -> String {
    phrases::cell(Lang::Zh, cell)
}

fn in_chinese(fault: &Fault) -> String {
    match fault {
        Fault::TooBig => format!("内容超过了 {} KiB 的上限", source::MAX_BYTES >> 10),
        Fault::CollectionTooBig => {
            format!("内容超过了 {} MiB 的上限", source::MAX_COLLECTION_BYTES >> 20)
        }
        Fault::BoardSize => format!("boardSize 应是行数和列数，各在 1 到 {MAX_SIDE} 之间"),
        Fault::EscapePoint => "escapePoint 让第一枚棋子超出了棋盘，请写它左上角的行和列".into(),
        Fault::NotUtf8(line) => format!("第 {line} 行不是 UTF-8 文本，请另存为 UTF-8"),
        Fault::NotInEncoding { encoding, line } => format!("第 {line} 行不是 {encoding} 文本"),
        Fault::Empty => "没有找到棋盘，请按 BAAC/BAAC/DEEF/DGHF/I..J 的样子逐行书写".into(),
        Fault::UnknownFormat => format!(
            "无法识别这种写法。能识别的有 {}，最简单的是 BAAC/BAAC/DEEF/DGHF/I..J 这样的棋盘",
            Format::list()
        ),
        Fault::NotInFormat(format) => {
            format!("这不是 '{}' 写法，请换一种，或者不指定", format.word())
        }
        Fault::Ambiguity(ambiguity) => match ambiguity.kind {
            AmbiguityKind::Pieces => "分不清哪些格子属于同一枚棋子".into(),
            AmbiguityKind::GoalCar => "分不清哪辆车要开出去".into(),
            AmbiguityKind::ExitRow => "出口通常在中间一行，但那一行没有横放的车".into(),
            AmbiguityKind::Walls => "分不清 x 是车还是墙".into(),
            AmbiguityKind::Indents => "各行的缩进不一样；如果空白不是格子，请对齐各行".into(),
            AmbiguityKind::Title => in_chinese(&Fault::TitleOrRow),
        },
        Fault::BlanksAmongCars => "空白看不出棋盘的边在哪里，请把空格写成 .".into(),
        Fault::LegendShape(symbol, role, cell) => {
            format!("legend 说 '{symbol}' 是 {}，但{}放不下这样的棋子", role.word(), at(*cell))
        }
        Fault::LegendGoal(symbol) => {
            format!("'{symbol}' 不能作目标棋子：它应是 2x2 的棋子，或一辆横放的车")
        }
        Fault::NoGoalCar(row) => format!("出口在第 {row} 行，但这一行没有横放的车；请写出目标图"),
        Fault::HiddenGate => {
            "棋子下面可能压着一道门；请在游戏里输入 \"导出\"，再用导出的内容".into()
        }
        Fault::SeveralBoards(boards) => format!("这里有 {boards} 个棋局，请一次给一个"),
        Fault::WrongSize(rows) => format!("这个尺寸与下面的 {rows} 行不符，请改正其中之一"),
        Fault::BlankRow => "分不清这个空行是留白还是一排空格；请删掉它，或把空格写成 .".into(),
        Fault::Indents => "各行的缩进不一样；请对齐，并把空格写成 .".into(),
        Fault::GoalUnclear => "看不出每枚目标棋子该去哪里；请写成棋盘加目标图".into(),
        Fault::PartOfScreen => "棋盘不完整，请从最上面一行复制到最下面一行".into(),
        Fault::Directions(block) => {
            format!("第 {block} 枚棋子的 directions 应是四个方向，或两个相反的方向")
        }
        Fault::AxisPiece(symbol) => format!("限定了方向的 '{symbol}' 不是棋盘上的棋子"),
        Fault::Syntax(cause) => format!("格式有误 ({cause})"),
        Fault::Version(version) => format!("格式版本是 {version}，需要更新版的 klotski"),
        Fault::OneLine(cells) => {
            format!("单行写法应是 20 格、十六进制编码，或用 / 分行；这里有 {cells} 格")
        }
        Fault::Ragged { row, cells, width } => {
            format!("第 {row} 行有 {cells} 格，其他行却是 {width} 格；空格请写成 .")
        }
        Fault::CaptionOrRow => "分不清最后一行是说明还是棋盘；说明请以 '# ' 开头".into(),
        Fault::TitleOrRow => "分不清第一行是标题还是棋盘；标题请以 '# ' 开头".into(),
        Fault::Symbol(symbol) => format!("'{symbol}' 不能表示一格，请用一个字母、数字或汉字"),
        Fault::GoalSize { width, height } => {
            format!("目标图必须和棋盘一样大：宽 {width} 格，高 {height} 格")
        }
        Fault::GoalPiece(symbol) => format!("目标图里的 '{symbol}' 不对应棋盘上的某一枚棋子"),
        Fault::CodeTooLong => "棋盘已经摆满，编码却还没结束，请检查是否多了数字".into(),
        Fault::UnknownLayout(name) => format!("没有 '{name}' 这一关；如果它是标题，请以 '# ' 开头"),
        Fault::NotAPosition => "每行应是三个数：棋子编号、行、列".into(),
        Fault::StrayPiece(number) => format!("{number} 号棋子不在这一关里，或者写了两次"),
        Fault::MissingPiece(number) => format!("缺少 {number} 号棋子的位置"),
        Fault::ChessmanShape(number) => {
            format!("{number} 号棋子的 GridNums 应为 1、2 或 4；为 2 时 Direction 应为 0 或 1")
        }
        Fault::ArrayDisagrees(cell, shown) => {
            format!("Array {}的 '{shown}' 与 Chessmen 不一致", at(*cell))
        }
        Fault::Labels => "labels 必须给每枚棋子一个不同的编号".into(),
        Fault::HistoryNotation => "走法记录无法识别，请检查是否复制完整".into(),
        Fault::IllegalStep(nth) => format!("走法记录的第 {nth} 格不合规则"),
        Fault::Layout { piece, error } => {
            let piece = piece.as_ref().map(|piece| format!("棋子 {piece} ")).unwrap_or_default();
            match *error {
                LayoutError::TooLarge => format!("棋盘太大，上限是 {MAX_SIDE}x{MAX_SIDE}"),
                LayoutError::TooManyPieces => format!("棋子太多，上限是 {MAX_PIECES} 枚"),
                LayoutError::Split(cell) => {
                    format!("{piece}分成了两处 (另一处在{})，每枚棋子请用不同的符号", at(cell))
                }
                LayoutError::Overlap(cell) => format!("{piece}在{}与别的棋子重叠", at(cell)),
                LayoutError::OffFloor(cell) => format!("{piece}在{}超出了棋盘或压在墙上", at(cell)),
                LayoutError::NoSquare => "既没有 2x2 的棋子，也没有写目标图".into(),
                LayoutError::TwoSquares(cell) => {
                    format!("{piece}是第二枚 2x2 (在{})，请用目标图说明哪一枚要出去", at(cell))
                }
                LayoutError::NoCentre => "棋盘底部正中没有可用的出口，请写出目标图".into(),
                LayoutError::NoGoal => "目标图里没有任何棋子".into(),
                LayoutError::GoalShape(cell) => {
                    format!("{piece}在目标图里 ({}) 的形状与棋盘上不同", at(cell))
                }
                LayoutError::GoalOnWall(cell) => format!("{piece}的目标压在{}的墙上", at(cell)),
                LayoutError::Stuck => "没有棋子能动，请用 . 留出空格".into(),
            }
        }
    }
}
