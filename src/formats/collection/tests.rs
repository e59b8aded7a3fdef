use proptest::prelude::*;

use super::*;
use crate::testing;

const CLASSIC: &str = "BAAC/BAAC/DEEF/DGHF/I..J";
const SEVEN: &str = "BC.D/BC.D/EFAA/EFAA/GHIJ";
const CARS: &str = "oooBoooooBooAAoBooooCCCooooooooooooo";

/// Describes each board by its name and code, or by the line and column of its fault.
fn summary(text: &str) -> Vec<String> {
    let Contents::Several(boards) = read(text, &Convention::default()) else {
        panic!("one board: {text}")
    };
    let describe = |Board { reading, place: (line, column) }| match reading {
        Ok(Document { layout, name, name_zh, .. }) => {
            let name = name.or(name_zh).map(|name| format!("{name} ")).unwrap_or_default();
            name + &code::write(&layout, layout.start()).unwrap_or_else(|| "other".into())
        }
        Err(_) => format!("{line}:{column}"),
    };
    boards.into_iter().map(describe).collect()
}

#[test]
fn boards_are_found_however_they_are_listed() {
    let (classic, road) = ("1A9BF0C00", "4FEA13400");
    let rows = |grid: &str| grid.replace('/', "\n");
    let sheet = "B,A,A,C\nB,A,A,C\nD,E,E,F\nD,G,H,F\nI,,,J";
    let blocks = r#"{"name":"Two","blocks":[{"shape":[2,2],"position":[0,1]}]}"#;
    for (text, wanted) in [
        (format!("{CLASSIC}\n\n\n4FEA134\n# A remark\n1a9bf0c"), vec![classic, road, classic]),
        (format!("03 {CARS} 12\n03 {CARS} 12\n"), vec!["other", "other"]),
        (
            format!("NAME,GRID,MOVES,NOTE\nThe Classic,{CLASSIC},81,checked\n峰回路转,4FEA134,138"),
            vec!["The Classic 1A9BF0C00", "峰回路转 4FEA13400"],
        ),
        (
            format!("Level 1\n{CLASSIC}\nLevel 2\n{road}"),
            vec!["Level 1 1A9BF0C00", "Level 2 4FEA13400"],
        ),
        (
            format!("My boards\n\nFirst one\n\n{0}\n\n2\n\n{0}\n", rows(CLASSIC)),
            vec!["First one 1A9BF0C00", classic],
        ),
        (
            format!("{0}\n\n{0}", rows("张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙一一丁")),
            vec![classic, classic],
        ),
        (format!("{sheet}\n,,,\n{sheet}"), vec![classic, classic]),
        (format!("{CLASSIC}\ngoal:\n..../..../..../AA../AA..\n{CLASSIC}"), vec!["other", classic]),
        (format!("A.\n..\n\ngoal:\n..\n.A\n\n{}", rows(CLASSIC)), vec!["other", classic]),
        (
            format!(
                r#"["{CLASSIC}", {blocks}, [[2,1,1,3],[2,1,1,3],[4,5,5,6],[4,7,8,6],[9,0,0,10]]]"#
            ),
            vec![classic, "Two 100000000", classic],
        ),
        (
            format!(
                "# Ours\n[[layout]]\nname = 'One'\ngrid = '{CLASSIC}'\n\n[[layout]] # hard\ngrid = '{road}'"
            ),
            vec!["One 1A9BF0C00", road],
        ),
        ("ooBoAABooooooCCo\n1 ooBoAABooooooCCo 10".to_owned(), vec!["other"; 2]),
        (format!("{blocks}\n{blocks}"), vec!["Two 100000000"; 2]),
        (format!("2\n1.\n{classic}\n2.\n{road}\n138"), vec![classic, road]),
        (
            format!(
                r#"[{{"name": "One", "grid": "{CLASSIC}"}}, {{"grid": ["BAAC","BAAC","DEEF","DGHF","I..J"]}}]"#
            ),
            vec!["One 1A9BF0C00", classic],
        ),
    ] {
        assert_eq!(summary(&text), wanted, "{text}");
    }
}

#[test]
fn a_bad_board_keeps_its_place_and_its_number() {
    let classic = "1A9BF0C00";
    for (text, wanted) in [
        (format!("{CLASSIC}\nBAAC/BAAC/DEEF/DGH/I..J\n{CLASSIC}"), vec![classic, "2:16", classic]),
        (format!("{}\n{CARS}", &CARS[1..]), vec!["1:1", "other"]),
        (format!("[[layout]]\ngrid = 3\n[[layout]]\ngrid = '{CLASSIC}'"), vec!["2:8", classic]),
        ("3113/3113/4224/4224/4004\n1130/1130/2244/4422/4444".to_owned(), vec!["1:1", "2:1"]),
        (format!("{CARS}\nBBCC\n.AAD\n...D\n..EE"), vec!["other", "2:1", "3:1", "4:1", "5:1"]),
        (format!("1A9BG0C00\n{classic}"), vec!["1:1", classic]),
        (format!("{CLASSIC}\n\nKLLM/KNOM").replace('/', "\n"), vec![classic, "7:1"]),
        (format!("{CLASSIC}/easy\n\n{CLASSIC}").replace('/', "\n"), vec!["6:1", classic]),
        (format!("{CLASSIC}\n\nBAAC\nBAAC\nDEE\nDGHF\nI..J"), vec![classic, "5:1"]),
        (format!("[\n  \"{CLASSIC}\",\n  {{\"blocks\": 3}}\n]"), vec![classic, "3:14"]),
    ] {
        assert_eq!(summary(&text), wanted, "{text}");
    }
}

#[test]
fn one_board_is_never_cut_up() {
    for (text, is_good) in [
        ("2113\n2113\n4556\n4786\n900a", true),
        ("aabdff\n..bd..\nrr.d..\n....jj\n......\nii....", true),
        ("aabdff\n..bd..\nrr.d..\n....jj\n.....\nii....", false),
        (&format!("HAAIHAAIJBBKJNOKP..Q\n{0}\n{0}", ".".repeat(20)), false),
        ("BAAC\nBAAC\nDEEF\nDGH\nI..J", false),
        ("011000\n011000\n223344\n55667", false),
        ("Classic\n\nBAAC\nBAAC\nDEEF\nDGHF\nI..J", true),
        (r#"["BAAC","BAAC","DEEF","DGHF","I..J"]"#, true),
        (r#"[{"shape":[2,2],"position":[0,1]},{"shape":[1,2],"position":[2,1]}]"#, true),
        (r#"[{"blocks":[]},{"blocks":[]},]"#, false),
        (&format!("{CLASSIC}\ngoal: ..../..../..../AA../A..."), false),
        (&format!("grid = '{CLASSIC}'\n\ngoal = '{SEVEN}'"), false),
    ] {
        assert!(
            matches!(read(text, &Convention::default()), Contents::One(one) if one.is_ok() == is_good),
            "{text}"
        );
    }
}

#[test]
fn a_row_of_empty_cells_stays_in_its_board() {
    for board in
        ["B,A,A,C/B,A,A,C/,E,,/,,,F/,,,", "    /bAAc/bAAc/ e  /   h", "bAAc/bAAc/    / e  /   h"]
    {
        let alone = super::super::read(&board.replace('/', "\n")).unwrap().layout;
        assert_eq!(alone.height(), 5, "{board}");
        let code = code::write(&alone, alone.start()).unwrap();
        assert_eq!(
            summary(&format!("{board}//{CLASSIC}").replace('/', "\n")),
            [&code, "1A9BF0C00"]
        );
    }
}

#[test]
fn a_caption_is_never_a_row() {
    for caption in ["easy", "横刀立马", "81步。", "----"] {
        let fault = super::super::read(&format!("{CLASSIC}/{caption}")).unwrap_err().fault;
        assert_eq!(fault, Fault::CaptionOrRow, "{caption}");
    }
}

#[test]
fn a_table_with_goals_is_not_read_without_them() {
    let row = format!("Left\t{CLASSIC}\t..../..../..../AA../AA..");
    assert!(matches!(
        read(&format!("{row}\n{row}"), &Convention::default()),
        Contents::One(Err(_))
    ));
}

proptest! {
    #![proptest_config(testing::seeded(200))]

    #[test]
    fn what_is_listed_reads_back(layouts in prop::collection::vec(testing::any_layout(), 2..5), style in 0..3) {
        let grids: Vec<_> = layouts.iter().map(|layout| grid::write(layout, layout.start())).collect();
        let text = match style {
            0 => grids.join("\n"),
            1 => grids.join("\n\n").replace('/', "\n"),
            _ => serde_json::to_string_pretty(&grids).unwrap(),
        };
        let Contents::Several(boards) = read(&text, &Convention::default()) else { panic!("{text}") };
        let read: Vec<_> = boards.into_iter().map(|board| Some(board.reading.ok()?.layout.fingerprint())).collect();
        prop_assert_eq!(read, layouts.iter().map(|layout| Some(layout.fingerprint())).collect::<Vec<_>>(), "{}", text);
    }
}
