use std::sync::Arc;

use proptest::prelude::*;
use serde_json::json;

use crate::catalog::Level;
use crate::formats::{self, Convention, Fault, Format, grid, read};
use crate::puzzle::{Cell, Counts, Layout, Metric, PieceId};
use crate::render::printed;
use crate::solver::{self, Budget, Length};
use crate::testing::{self, layout};

const CLASSIC: &str = "BAAC/BAAC/DEEF/DGHF/I..J";

fn optima(text: &str) -> [u32; 2] {
    let layout = layout(text);
    let fewest =
        |metric| solver::solve(&layout, layout.start(), metric, &Budget::bytes(64 << 20)).outcome;
    Metric::BOTH.map(|metric| Counts::of(fewest(metric).way().unwrap())[metric])
}

fn fault(text: &str) -> Fault {
    read(text).map(|read| grid::write(&read.layout, read.layout.start())).unwrap_err().fault
}

#[test]
fn the_forms_of_courses_and_other_games_give_their_known_answers() {
    for (format, answer) in [
        ("2113/2113/7777/4556/4006", [60, 85]),
        ("2113/2113/4665/4775/7007", [81, 116]),
        ("211./211./22<>/^^^^/vvvv", [72, 103]),
        (".11./.11./.<>./..../....", [2, 6]),
        ("2552/2552/2332/2112/1001", [81, 116]),
        ("5 4/2113/2113/4556/4786/900a", [81, 116]),
        ("4x5 classic/BAAC/BAAC/DEEF/DGHF/I..J", [81, 116]),
        ("[[2,1,1,3],[2,1,1,3],[4,5,5,6],[4,7,8,6],[9,0,0,10]]", [81, 116]),
        (
            "Classic/{/ {1, 0, 0, 2},/ {1, 0, 0, 2},/ {3, 4, 4, 5},/ {3, 6, 7, 5},/ {8, -1, -1, 9},/};",
            [81, 116],
        ),
        (
            "[['B','A','A','C'],['B','A','A','C'],['D','E','E','F'],['D','G','H','F'],['I',' ',' ','J']]",
            [81, 116],
        ),
        (" 1  0  0  2/ 1  0  0  2/ 3  4  4  5/ 3  6  7  5/ 8 -1 -1  9", [81, 116]),
        ("Level 1,,,/,,,/B,A,A,C/B,A,A,C/D,E,E,F/D,G,H,F/I,,,J/,,,", [81, 116]),
        ("B,A,A,C/B,A,A,C/D,E,E,F/D,G,H,F/I,,,J/,,,", [81, 116]),
        (",A,A,/,A,A,/,B,B,/,,,/,,,", [2, 6]),
        ("L1,,,/,,,/B,A,A,C/B,A,A,C/D,E,E,F/D,G,H,F/I,,,J/,,,", [81, 116]),
        ("第1关/2113/2113/4665/4775/7007", [81, 116]),
        (
            "## Hard/######/#a**b#/#a**b#/#cdde#/#cfge#/#h  i#/##--##/    ../    ../# by us",
            [81, 121],
        ),
        ("BAAC/ BAAC/   DEEF/DGHF/I..J", [81, 116]),
        ("######/#a**b#/#a**b#/#cdde#/#cfge#/#h  i#/##--##/    ../    ..", [81, 121]),
        (
            "6,7,/1,1,1,1,1,1,/1,3,2,2,4,1,/1,3,2,2,4,1,/1,5,6,6,7,1,/1,5,8,9,7,1,/1,10,0,0,11,1,/1,1,-1,-1,1,1,",
            [81, 117],
        ),
        (
            r#"{"blocks":[{"shape":[2,2],"position":[0,1]},{"shape":[1,2],"position":[2,1]}]}"#,
            [2, 6],
        ),
        (
            r#"[{"blocks":[{"shape":[1,2],"position":[0,0],"directions":[1,3]},{"shape":[2,1],"position":[0,2],"directions":[0,2]}],"boardSize":[3,3],"escapePoint":[0,1]}]"#,
            [2, 2],
        ),
    ] {
        assert_eq!(optima(format), answer, "{format}");
        assert_eq!(
            layout(&format.replace('/', "\n")).fingerprint(),
            layout(format).fingerprint(),
            "{format}"
        );
    }
}

#[test]
fn grids_that_only_resemble_another_form_stay_grids() {
    for (text, moves) in [
        ("######\n#A**B#\n#A**B#\n#.CC.#\n#....#\n##..##\n# by us\n", 7),
        ("# my level ##\n**ab\n**ab\ncc..\nde..\n", 9),
        ("A,A,B,C/A,A,B,C/D,D,E,F/,,,", 8),
    ] {
        assert_eq!(optima(text)[0], moves, "{text}");
    }
}

#[test]
fn cars_go_only_lengthwise() {
    for (board, moves) in [
        ("oooBoooooBooAAoBooooCCCooooooooooooo", 3),
        ("6 6 demo/...B../...B../AA.B../..CCC./....../......", 3),
        ("BB.C...D.CEE.DAAFGH.IIFGH.JKK.LLJ...", 15),
        ("BCDDE.BCF.EGB.FAAGHHHI.G..JIKKLLJMM.", 51),
        ("AA...O/P..Q.O/PXXQ.O/P..Q../B...CC/B.RRR.", 8),
        ("60 IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM 2332", 60),
        ("grid = '..B/AAB/.../...'\ngoal = '.../.AA/.../...'\ncars = true", 2),
        ("A.B/#.. goal: ..A/... vertical: B", 2),
    ] {
        assert_eq!(optima(board)[0], moves, "{board}");
    }
    let (free, bound) = (layout("AB/.. goal: ../.A"), layout("AB/.. goal: ../.A vertical: B"));
    assert!(free.fingerprint() != bound.fingerprint() && free.family() == bound.family());
    assert_ne!(bound.fingerprint(), layout("AB/.. goal: ../.A horizontal: B").fingerprint());
}

#[test]
fn a_declared_form_settles_a_doubt_and_refuses_other_forms() {
    let doubtful = "1220/1220/1100/0000/0000";
    assert!(matches!(fault(doubtful), Fault::Ambiguity(_)));
    let pieces = |keys: &str| layout(&format!("grid = '{doubtful}'\n{keys}")).pieces().count();
    assert_eq!([pieces(""), pieces("format = 'shapes'")], [2, 5]);
    let gnome = Convention { format: Some(Format::Gnome), ..Convention::default() };
    let refusal = formats::read_as(CLASSIC, &gnome, &|_| None).unwrap_err();
    assert_eq!(refusal.fault, Fault::NotInFormat(Format::Gnome));
}

#[test]
fn a_screen_on_which_a_piece_may_hide_a_gate_is_refused() {
    let screen = |text: &str| printed::preview(Level::practice(read(text).unwrap()));
    for hidden in ["A../... goal: .../..A floor: -../...", "A-./... goal: .../..A floor: --./..."] {
        assert_eq!(fault(&screen(hidden)), Fault::HiddenGate, "{hidden}");
    }
    let clear = "A.-/... goal: .../..A";
    assert_eq!(layout(&screen(clear)).fingerprint(), layout(clear).fingerprint());
}

#[test]
fn what_is_in_doubt_or_in_no_form_is_refused() {
    for (text, cause) in [
        (",,,/B,A,A,C/B,A,A,C/D,E,E,F/I,,,J/,,,", Fault::BlankRow),
        ("  AB../  CD../EE../..FF", Fault::Indents),
        ("5 4/BAAC/BAAC/DEEF/G..H", Fault::WrongSize(4)),
        ("5 4/BAAC/BAAC/DEEF/DGH/I..J", Fault::Ragged { row: 4, cells: 3, width: 4 }),
        ("<board><piece x=\"1\" y=\"0\" w=\"2\" h=\"2\"/></board>", Fault::UnknownFormat),
        ("(0,1)-(1,2)\n(0,0)-(1,0)\n(2,1)-(2,2)", Fault::UnknownFormat),
        (
            "0 1 1 2/0 0 1 0/0 3 1 3/2 0 3 0/2 1 2 2/2 3 3 3/3 1 3 1/3 2 3 2/4 0 4 0/4 3 4 3",
            Fault::UnknownFormat,
        ),
        (r#"{"pieces":[1,2]}"#, Fault::UnknownFormat),
        ("####/#* #/#..#/####", Fault::GoalUnclear),
        ("+-----+-----+/|  0  |  .  |", Fault::PartOfScreen),
        (r#"[{"blocks":[]},{"blocks":[]}]"#, Fault::SeveralBoards(2)),
        (r#"{"blocks":[{"shape":[2,2],"position":[0,1],"directions":[0]}]}"#, Fault::Directions(1)),
    ] {
        assert_eq!(fault(text), cause, "{text}");
    }
}

/// Draws the rows of `layout`, with `symbol` for each cell of a piece and `gap` between cells.
fn rows(
    layout: &Layout,
    empty: &str,
    gap: &str,
    symbol: impl Fn(PieceId, Cell) -> String,
) -> Vec<String> {
    let cell = |cell| {
        layout.start().occupant(layout, cell).map_or(empty.to_owned(), |id| symbol(id, cell))
    };
    let row = |row| {
        (0..layout.width()).map(|col| cell(Cell::new(row, col))).collect::<Vec<_>>().join(gap)
    };
    (0..layout.height()).map(row).collect()
}

/// Writes a traditional layout in each format that is lines of text.
fn in_every_form(layout: &Layout) -> Vec<Vec<String>> {
    let size = |id| layout.piece(id).shape.extent();
    let letter = |id: PieceId, _| char::from(b'A' + id.index() as u8).to_string();
    let number = |id: PieceId, _| (id.index() + 1).to_string();
    let named = |id, [square, tall, wide, single]: [&str; 4]| {
        match size(id) {
            (2, 2) => square,
            (2, 1) => tall,
            (1, 2) => wide,
            _ => single,
        }
        .to_owned()
    };
    let arrow = |id, cell| {
        named(
            id,
            if cell == layout.start().anchor(id) {
                ["1", "^", "<", "2"]
            } else {
                ["1", "v", ">", "2"]
            },
        )
    };
    let is_domino = |id| layout.piece(id).shape.area() == 2;
    let course = |id: PieceId, _| {
        let nth =
            (2 + layout.pieces().take(id.index()).filter(|&(other, _)| is_domino(other)).count())
                .to_string();
        named(id, ["1", &nth, &nth, "7"])
    };
    let mut forms = vec![
        rows(layout, ".", "", letter),
        rows(layout, " ", "", letter),
        rows(layout, "_", " ", letter),
        rows(layout, "", ",", letter),
        rows(layout, "0", " ", number),
        rows(layout, "-1", "\t", number),
        [vec!["5 4".to_owned()], rows(layout, "0", " ", number)].concat(),
        rows(layout, "0", ", ", number).iter().map(|row| format!("[{row}],")).collect(),
        rows(layout, ".", "", arrow),
        printed::picture(layout, &[]).lines().map(str::to_owned).collect(),
    ];
    // Course digits have a digit for each of five dominoes.
    if layout.pieces().filter(|&(id, _)| is_domino(id)).count() == 5 {
        forms.push(rows(layout, "0", "", course));
        forms.push(rows(layout, "0", "", |id, _| named(id, ["4", "2", "3", "1"])));
    }
    forms
}

/// Joins `rows`, and adds a title, an indent and blank lines, as people do.
fn dressed(rows: &[String], (title, indent, blanks): (usize, usize, usize)) -> String {
    let title = ["", "Level 12\n", "横刀立马\n", "# a comment\n", "Easy\n\n", "No. 3,,,\n"][title];
    let blank = if rows[0].contains(',') && !rows[0].contains('[') { ",,,\n" } else { "\n" };
    let board: String = rows.iter().map(|row| format!("{}{row}\n", " ".repeat(indent))).collect();
    format!("{title}{}{board}{}", blank.repeat(blanks % 2), blank.repeat(blanks / 2))
}

fn traditional() -> impl Strategy<Value = Layout> {
    let deal = |(moves, seed)| {
        solver::generate(Length::nearest(moves), seed, &Budget::bytes(4 << 20)).unwrap()
    };
    (1..60_u32, any::<u64>()).prop_map(deal)
}

#[track_caller]
fn is_the_same_or_refused(text: &str, original: &Layout) -> bool {
    let reread = read(text).map(|read| read.layout);
    assert!(
        reread.as_ref().is_ok_and(|reread| reread.fingerprint() == original.fingerprint())
            || reread.is_err(),
        "{text}"
    );
    reread.is_ok()
}

proptest! {
    #![proptest_config(testing::seeded(150))]

    #[test]
    fn a_layout_in_any_form_is_never_read_as_another(original in traditional(), dress in (0..6_usize, 0..4_usize, 0..6_usize)) {
        let forms = in_every_form(&original);
        for rows in &forms {
            is_the_same_or_refused(&dressed(rows, dress), &original);
        }
        let plain = forms.iter().filter(|rows| is_the_same_or_refused(&rows.join("\n"), &original));
        prop_assert!(plain.count() + 1 >= forms.len(), "{:#?}", forms);

        let mut pieces: Vec<_> = original.pieces().collect();
        pieces.sort_by_key(|(_, piece)| piece.goal.is_none());
        let block = |(id, piece): (_, &crate::puzzle::Piece)| {
            let Cell { row, col } = original.start().anchor(id);
            json!({"shape": piece.shape.extent(), "position": [row, col]})
        };
        let blocks = json!({"blocks": pieces.into_iter().map(block).collect::<Vec<_>>()});
        prop_assert!(is_the_same_or_refused(&blocks.to_string(), &original));
    }

    #[test]
    fn any_board_on_the_screen_is_never_read_as_another(original in testing::any_layout(), dress in (0..6_usize, 0..4_usize, 0..6_usize)) {
        let original = Arc::unwrap_or_clone(original);
        let rows: Vec<_> = printed::picture(&original, &[]).lines().map(str::to_owned).collect();
        is_the_same_or_refused(&dressed(&rows, dress), &original);
    }

    #[test]
    fn nothing_that_looks_like_a_form_panics(text in r"(\+--|\+-----|[+|*.#0127<>^v ,/\[\]Ao曹]|-1|##|\n|6 7){0,50}") {
        if let Err(formats::ReadError { span: Some(span), .. }) = read(&text) {
            prop_assert!(text.get(span).is_some());
        }
    }
}

#[test]
fn rows_are_read_from_source_code() {
    for text in [
        "board = [[2,1,1,3],\n  [2,1,1,3],[4,5,5,6],[4,7,8,6],[9,0,0,10]]",
        "int grid[5][4] = {{2,1,1,3},{2,1,1,3},{4,5,5,6},{4,7,8,6},{9,0,0,10}};",
        r#"["BAAC", "BAAC", "DEEF", "DGHF", "I..J"]"#,
        "rows = [\n  'BAAC',\n  'BAAC',\n  'DEEF',\n  'DGHF',\n  'I..J',\n]",
    ] {
        assert_eq!(layout(text).fingerprint(), layout(CLASSIC).fingerprint(), "{text}");
    }
}

#[test]
fn a_block_list_is_told_which_key_is_wrong() {
    let with = |key| fault(&format!(r#"{{{key},"blocks":[{{"shape":[2,2],"position":[0,1]}}]}}"#));
    assert_eq!(with(r#""boardSize":[0,4]"#), Fault::BoardSize);
    assert_eq!(with(r#""escapePoint":[4,1]"#), Fault::EscapePoint);
}
