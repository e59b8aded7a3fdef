use proptest::prelude::*;

use super::*;
use crate::puzzle::{Game, LayoutError, Step};
use crate::testing::{self, layout};

const CONSOLE: &str = include_str!("../../tests/data/console.json");

#[test]
fn all_these_are_the_classic() {
    let classic = classic().layout.fingerprint();
    for format in [
        "BAAC/BAAC/DEEF/DGHF/I..J",
        "BAAC / BAAC / DEEF / DGHF / I..J",
        "HAAIHAAIJBBKJNOKP@@Q",
        "bAAcbAAcdeefdghfi  j",
        "BAAC BAAC DEEF DGHF I..J",
        "b, a, a, c/b, a, a, c/d, e, e, f/d, g, h, f/i, ., ., j",
        "b,a,a,c/b,a,a,c/d,e,e,f/d,g,h,f/i,,,j",
        "//  b\ta\ta\tc/  b\ta\ta\tc/  d\te\te\tf/  d\tg\th\tf/  i\t_\t_\tj//",
        "|b|a|a|c|/|b|a|a|c|/|d|e|e|f|/|d|g|h|f|/|i| | |j|",
        "  B A A C/  B A A C/  D E E F/  D G H F/  I     J",
        "张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙一一丁",
        "张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙空口丁",
        "张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙    丁",
        "张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙  丁",
        "张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙　　丁",
        "2113/2113/4556/4786/900a",
        "2 1 1 3/2 1 1 3/4 5 5 6/4 7 8 6/9 0 0 10",
        "bAAc/bAAc/deef/dghf/i  j",
        "1003/1003/4225/4675/8  9",
        "ＢＡＡＣ／ＢＡＡＣ／ＤＥＥＦ／ＤＧＨＦ／Ｉ。．Ｊ",
        "张曹曹赵/张曹曹赵/马关关黄/马卒卒黄/卒..卒",
        "张 曹 曹 赵 /张 曹 曹 赵 /黄 关 关 马 /黄 兵 卒 马 /勇       士 ",
        "1A9BF0C00",
        "1a9bf0c",
        "0 0 1/1 0 0/2 2 1/3 0 3/4 2 0/5 2 3/6 3 1/7 3 2/8 4 0/9 4 3",
        "classic/0,0,1/1,0,0/2,2,1/3,0,3/4,2,0/5,2,3/6,3,1/7,3,2/8,4,0/9,4,3",
        CONSOLE,
        "横刀立马/张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙一一丁",
        "张曹曹马/飞操操超/赵关羽黄/云卒卒忠/卒..卒",
        "# the classic/BAAC/BAAC/DEEF/DGHF/I..J",
        "Easy/BAAC/BAAC/DEEF/DGHF/I..J",
        "Map:/BAAC/BAAC/DEEF/DGHF/I..J",
        "【经典】/BAAC/BAAC/DEEF/DGHF/I..J",
        "Classic/====/BAAC/BAAC/DEEF/DGHF/I..J",
        "# starts at: the top/BAAC/BAAC/DEEF/DGHF/I..J",
        "My first layout, v2/BAAC/BAAC/DEEF/DGHF/I..J",
        "CLASSIC//BAAC/BAAC/DEEF/DGHF/I..J",
        "BAAC/BAAC/DEEF/DGHF/I..J goal: ..../..../..../.AA./.AA.",
    ] {
        assert_eq!(layout(format).fingerprint(), classic, "{format}");
        assert_eq!(layout(&format.replace('/', "\n")).fingerprint(), classic, "{format}");
    }
}

#[test]
fn what_a_copy_from_the_web_adds_is_ignored() {
    for text in [
        format!("```json\n// saved\n{CONSOLE}```"),
        format!("```\ngrid\u{a0}= '{CLASSIC}'\n```"),
        format!("```\n{CLASSIC}\n```"),
    ] {
        assert_eq!(layout(&text).fingerprint(), classic().layout.fingerprint(), "{text}");
    }
}

#[test]
fn files_are_read_however_they_were_saved() {
    let text = "横刀立马\r\n# a/b test\r\n张曹曹赵\r\n张曹曹赵\r\n黄关关马\r\n黄兵卒马\r\n勇..士";
    let utf16 = |order: fn(u16) -> [u8; 2], text: &str| {
        text.encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    let marked = format!("\u{feff}{text}");
    let decode = |bytes: &[u8], label: &str| source::decode(bytes, label.parse().unwrap());
    for (bytes, label) in [
        (marked.clone().into_bytes(), "utf-8"),
        (marked.clone().into_bytes(), "gbk"),
        (text.replace('\n', "").into_bytes(), "utf-8"),
        (utf16(u16::to_le_bytes, &marked), "utf-8"),
        (utf16(u16::to_be_bytes, &marked), "utf-8"),
        (utf16(u16::to_le_bytes, text), "utf-16le"),
        (encoding_rs::GBK.encode(text).0.into_owned(), "GB2312"),
    ] {
        let document = read(&decode(&bytes, label).unwrap()).unwrap();
        assert_eq!(grid::write(&document.layout, document.layout.start()), CLASSIC);
        assert_eq!(document.name_zh.unwrap().as_str(), "横刀立马");
    }
    assert_eq!(decode(&vec![b'.'; source::MAX_BYTES + 1], "utf-8"), Err(Fault::TooBig));
}

#[test]
fn an_encoding_is_never_guessed() {
    for (title, label) in [
        ("Théâtre des ânes", "windows-1252"),
        ("箱入り娘", "shift_jis"),
        ("橫刀立馬", "big5"),
        ("横刀立马", "gbk"),
    ] {
        let text = format!("# A comment\n{title}\n{CLASSIC}");
        let bytes = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text).0;
        let fault = source::decode(&bytes, Default::default()).unwrap_err();
        assert_eq!(fault, Fault::NotUtf8(2));
        assert_eq!(source::decode(&bytes, label.parse().unwrap()).unwrap(), text);
    }
    assert!(source::decode(b"A\0.\0\n\0", Default::default()).is_err());
    assert!("klingon".parse::<source::Encoding>().is_err());
}

#[test]
fn faults_are_refused_with_their_place() {
    for (format, place, cause) in [
        ("BAAC/BAAC/DEEF/DGH/I..J", (4, 1), "row 4 is short"),
        ("BAA/BAAC/DEEF/DGHF/I..J", (1, 1), "row 1 is short"),
        ("2113/2113/4556/478/900a", (4, 1), "row 4 is short"),
        ("BAAC/BAAC/DEEF/DGHF/G..J", (5, 1), "piece G is in two separate places"),
        ("BCDE/BCDE/FGGH/FIJH/K..L", (1, 1), "no 2x2"),
        ("AABB/AABB/CDEF/CDEF/G..H", (1, 3), "piece B is a second 2x2"),
        ("BAAC/BAAC/DEEF/DGHF/IKLJ", (1, 1), "nothing can move"),
        ("easy/BAAC/BAAC/DEEF/DGHF/I..J", (1, 1), "a title or a row"),
        ("3", (1, 1), "piece 2x2 leaves the board"),
        ("No.1/BAAC/BAAC/DEEF/DGHF/I..J", (1, 1), "a title or a row"),
        (
            "横刀立马/张曹曹马/张曹曹马/黄关关赵/黄甲乙赵/丙丁戊己/庚一一辛",
            (1, 1),
            "a title or a row",
        ),
        ("BAAC/BAAC/DEEF/DGHF/IJ", (5, 1), "row 5 is short"),
        (
            "0 0 1/1 0 0/2 2 1/3 0 3/4 2 0/5 2 3/6 3 1/7 3 1/8 4 0/9 4 3",
            (8, 1),
            "piece 7卒 overlaps another piece at row 4, column 2",
        ),
        (
            "0 0 1/1 0 0/2 2 1/3 0 3/4 2 0/5 4 3/6 3 1/7 3 2/8 4 0/9 2 3",
            (6, 1),
            "piece 5马 leaves the board",
        ),
        ("0 0 1/1 0 0/2 2 1/2 0 3/4 2 0", (4, 1), "listed twice"),
        ("pennant/0 0 1/1 0 0/2 2 1", (1, 1), "name the layout 'pennant'"),
        (&CONSOLE.replacen("\"  \"", "\"兵\"", 1), (2, 3), "Array has '兵' at row 5, column 2"),
        ("AA./.../goal:/.../..A", (5, 3), "piece A has another shape"),
        ("AA./.../goal:/.../.BB", (5, 2), "the goal shows 'B'"),
        ("name = 'x'/grid = '''/BAAC/BAAC/DEEF/DGHF/G..J/'''", (7, 1), "two separate places"),
        ("grid = '1A'/gaol = ''", (2, 1), "unknown field `gaol`"),
        ("version = 2/grid = 7", (1, 11), "needs a newer klotski"),
    ] {
        let text = format.replace('/', "\n");
        let error = read(&text).unwrap_err();
        assert!(error.to_string().contains(cause), "{format}: {error}");
        assert_eq!(error.place(&text), Some(place), "{format}");
    }
    let too_wide = format!("AA{0}/AA{0}", ".".repeat(32));
    assert_eq!(read(&too_wide).unwrap_err().fault, LayoutError::TooLarge.into());
}

#[test]
fn pieces_keep_written_numbers_or_count_from_the_goal() {
    let numbered = |format| grid::write(&layout(format), layout(format).start());
    assert_eq!(numbered("张曹曹赵/张曹曹赵/黄关关马/黄兵卒马/勇..士"), CLASSIC);
    assert_eq!(numbered("张曹曹赵/张曹曹赵/黄关关马/黄卒卒马/卒..卒"), CLASSIC);
    assert_eq!(numbered("BAAC/BAAC/DEEF/DGHF/I..J"), "1002/1002/3445/3675/8..9");
    assert_eq!(numbered("7335/7335/..../..../...."), "7335/7335/..../..../....");
    let lettered = layout("BAAC/BAAC/DEEF/DGHF/I..J");
    assert_eq!(
        lettered.pieces().filter_map(|(_, piece)| piece.label.glyph).collect::<String>(),
        "张曹赵黄关马兵卒勇士"
    );
}

#[test]
fn a_few_odd_shapes_are_not_written_as_digits_that_name_shapes() {
    let original = layout("AABC/AABC/D.BC/D.BC/....");
    let written = grid::write(&original, original.start());
    assert_eq!(layout(&written).fingerprint(), original.fingerprint(), "{written}");
}

#[test]
fn hex_codes_match_their_definition() {
    let winding_road = layout("BCDE/AAFE/AAFG/.HHG/.IJJ");
    assert_eq!(layout("4FEA134").fingerprint(), winding_road.fingerprint());
    assert_eq!(code::write(&winding_road, winding_road.start()).unwrap(), "4FEA13400");
}

#[test]
fn stored_identities_never_change() {
    assert_eq!(classic().layout.fingerprint().to_string(), "942717246d6eb60fd85dceb08ae58af2");
    let (left, right) = (layout("BCDE/AAFE/AAFG/.HHG/.IJJ"), layout("EDCB/EFAA/GFAA/GHH./JJI."));
    assert_ne!(left.fingerprint(), right.fingerprint());
    assert_eq!(left.family(), right.family());
    assert_eq!(left.family(), layout("####/BCDE/AAFE/AAFG/.HHG/.IJJ").family());
    assert_eq!(left.family().0.to_string(), "06818336420507c68b9cdc7ea1e4cef5");
}

#[test]
fn a_saved_history_is_replayed_not_trusted() {
    let with = |history: &str| {
        read(&format!(r#"{{"version":1,"layout":"{CLASSIC}","history":"{history}"}}"#))
    };
    let game = with("13d19l").unwrap().game.unwrap();
    assert_eq!(notation::write(game.layout(), game.path()), "6d 9l");
    assert_eq!(with("13d1ddd").unwrap_err().fault, Fault::IllegalStep(2));
    for garbled in ["2d", "13x", "13d19", "d"] {
        assert_eq!(with(garbled).unwrap_err().fault, Fault::HistoryNotation, "{garbled}");
    }
    assert_eq!(read(r#"{"version":3,"moves":[]}"#).unwrap_err().fault, Fault::Version(3));
}

proptest! {
    #![proptest_config(testing::seeded(400))]

    #[test]
    fn what_is_written_reads_back(original in testing::any_layout()) {
        let written = grid::write(&original, original.start());
        prop_assert_eq!(layout(&written).fingerprint(), original.fingerprint(), "{}", written);
    }

    #[test]
    fn every_export_reads_back(original in testing::any_layout(), picks in prop::collection::vec(0..99_usize, 0..12), undos in 0..3) {
        let mut game = Game::new(original.clone());
        for pick in picks {
            let open = |(piece, _)| game.position().openings(&original, piece).map(move |direction| Step { piece, direction });
            let steps: Vec<_> = original.pieces().flat_map(open).collect();
            let _ = game.step(steps[pick % steps.len()]);
        }
        for _ in 0..undos {
            game.undo();
        }
        let reread = read(&save::write(&game)).unwrap().game.unwrap();
        prop_assert_eq!((reread.path(), reread.redoable()), (game.path(), game.redoable()));
        prop_assert_eq!(save::write(&reread), save::write(&game));
        let reached = original.starting_at(game.position()).unwrap();
        let txt = positions::write(&original, game.position(), None);
        prop_assert_eq!(layout(&txt).fingerprint(), reached.fingerprint(), "{}", txt);
        let picture = grid::write(&original, game.position());
        prop_assert_eq!(layout(&picture).fingerprint(), reached.fingerprint(), "{}", picture);
    }

    #[test]
    fn a_fault_always_points_inside_the_text(text in "([AAB01. #/,|\t\n曹卒-]|goal:){0,40}") {
        if let Err(ReadError { span: Some(span), .. }) = read(&text) {
            prop_assert!(text.get(span).is_some());
        }
    }
}
