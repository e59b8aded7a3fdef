use super::*;
use crate::formats::{self, Document};

/// Reads `line`, and prints its moves followed by `?` and any piece that is left picked.
fn meaning(
    Document { layout, letters, .. }: &Document,
    line: &str,
    focus: Focus,
) -> Result<String, NotationError> {
    read(line, layout, letters, focus).map(|typed| match typed {
        Typed::Steps { steps, picked: None } => write(layout, &steps),
        Typed::Steps { steps, picked: Some(id) } => {
            format!("{}?{}", write(layout, &steps), layout.piece(id).label.number)
        }
        Typed::Quit => "quit".to_owned(),
    })
}

fn on_classic(line: &str) -> Result<String, NotationError> {
    meaning(&formats::classic(), line, Focus::default())
}

#[test]
fn every_way_to_type_a_move() {
    let ways = [
        (
            "6d",
            "6 2|6,2|6.2|6: 2|6d|6 DOWN|兵下|兵 下|６　２|6兵 向下|6、2。|兵2|兵下一格|把兵往下移|(6,down)|6: down|6. down|6号向下走1步|move piece 6 down by 1 cell",
        ),
        (
            "6dr",
            "6 down right|6 d r|兵下折右|6 down and right|6 down, then right|兵下一格再向右一格",
        ),
        (
            "9ll",
            "9 left 2|9 L2|9l2|士左2|士左二|士左 2|士向左移动两格|士向左移動兩格|9 left 2 cells|9 left 2.|1. 9 left 2",
        ),
        (
            "9l",
            "1. 9l|1、士左|1、9左|第1步：士左|第十二步 士左|step 1: 9 left|Step 12 9l|move 3: 9l|(1) 9l|1) 9 3|1.9l|81. 9l",
        ),
        ("4d", "2. 4d"),
        (
            "6d 9l",
            "6 2 9 3|6d 9 3|6 down 9 3|6d9l|6,2,9,3|6.2 9.3|6、2、9、3|6: 2, 9: 3|(6,2) (9,3)|6 2. 9l|1. 6d 2. 9l|1. 6 down 2. 9 left|1. 6 2 2. 9 3|6 down 9 left|兵2 士3|兵下 9士左",
        ),
        ("9ll 4d", "9 left 2, 4 down|9l2 4d|士左2 黄下|9 left 2. 4 down|1. 9 left 2 2. 4d"),
        ("6d?9", "6d 9|6 2 9|6 down, 9"),
        ("0d 2l", "曹操下 关羽左"),
        ("quit", "0 0"),
    ];
    for (moves, lines) in ways {
        for line in lines.split('|') {
            assert_eq!(on_classic(line).as_deref(), Ok(moves), "{line}");
        }
    }
}

#[test]
fn a_picked_piece_takes_a_direction_unless_the_line_is_a_whole_move() {
    let classic = formats::classic();
    let picked = Focus { piece: classic.layout.numbered(6), awaits_direction: true };
    let lines = [
        ("2", "6d"),
        ("d", "6d"),
        ("2 9 3", "6d 9l"),
        ("2d", "2d"),
        ("2 1", "2u"),
        ("7", "?7"),
        ("2. 4d", "4d"),
        ("下一格", "6d"),
    ];
    for (line, moves) in lines {
        assert_eq!(meaning(&classic, line, picked).as_deref(), Ok(moves), "{line}");
    }
    assert!(matches!(meaning(&classic, "上一步", picked), Err(NotationError::Word { .. })));
}

#[test]
fn what_is_doubtful_is_refused() {
    assert_eq!(on_classic("d"), Err(NotationError::NoPiece));
    assert!(matches!(on_classic("卒2左"), Err(NotationError::GlyphAndNumber('卒', _))));
    assert!(matches!(on_classic("6 5"), Err(NotationError::BadDirection(_))));
    assert!(matches!(on_classic("G down"), Err(NotationError::Word { first: true, .. })));
    assert!(matches!(on_classic("6d 99999999999999999999d"), Err(NotationError::NoSuchPiece(_))));
    for line in ["9 left 0", "9 left 32", "9l99999999999999999999"] {
        assert!(matches!(on_classic(line), Err(NotationError::BadDistance(_))), "{line}");
    }
}

#[test]
fn a_piece_answers_to_the_letter_that_it_was_written_as() {
    let lettered = formats::read("BAAC/BAAC/DEEF/DGHF/I..J").unwrap();
    let last = Focus { piece: lettered.layout.numbered(9), awaits_direction: false };
    let lines = [
        ("G down", "6d"),
        ("g d", "6d"),
        ("Gdr", "6dr"),
        ("G下", "6d"),
        ("1. J left 2", "9ll"),
        ("G down J left", "6d 9l"),
        ("D down", "3d"),
        ("d down", "3d"),
        ("D r", "3r"),
        ("Dr", "3r"),
        ("Down", "9d"),
        ("d r", "9dr"),
        ("6 D R", "6dr"),
        ("D", "9d"),
    ];
    for (line, moves) in lines {
        assert_eq!(meaning(&lettered, line, last).as_deref(), Ok(moves), "{line}");
    }
    assert_eq!(meaning(&lettered, "D R", last), Err(NotationError::PieceOrDirection('D')));
}

#[test]
fn guan_yu_is_the_classics_wide_piece_however_it_is_written() {
    for (classic, number) in [
        ("2113/2113/4556/4786/900a", 4),
        ("1A9BF0C00", 4),
        ("1002/1002/3445/3675/8..9", 4),
        ("1003/1003/4225/4675/8..9", 2),
    ] {
        let moves = meaning(&formats::read(classic).unwrap(), "关羽下", Focus::default());
        assert_eq!(moves, Ok(format!("{number}d")), "{classic}");
    }
}
