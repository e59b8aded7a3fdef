use super::*;
use crate::formats::{self, Convention, Document, Fault, ReadError};
use crate::testing::layout;

const CLASSIC: &str = "BAAC/BAAC/DEEF/DGHF/I..J";
const EVERYTHING: &str = "big=1, wide=2, tall=3, single=4, empty=0, goal=R";

fn read(text: &str, legend: &str) -> Result<Document, ReadError> {
    let convention = Convention { legend: legend.parse().unwrap(), ..Convention::default() };
    formats::read_as(text, &convention, &|_| None)
}

#[test]
fn a_legend_reads_back_as_it_prints() {
    for (typed, printed) in [
        (EVERYTHING, EVERYTHING),
        ("Empty = 0 ，ＢＩＧ＝１;", "big=1, empty=0"),
        ("tall=2 3, empty=-1, tall=10", "tall=2 3 10, empty=-1"),
        ("wide=番頭, wall=space #", "wide=番頭, wall=blank #"),
        ("big=A, goal=A, single==", "big=A, single==, goal=A"),
    ] {
        let legend: Legend = typed.parse().unwrap();
        assert_eq!(legend.to_string(), printed);
        assert_eq!(printed.parse(), Ok(legend));
    }
}

#[test]
fn a_bad_legend_is_told_what_is_wrong() {
    let crowded = format!("single={}", ('一'..).take(300).collect::<String>());
    for (typed, cause) in [
        ("big", "'big' is not ROLE=SYMBOL"),
        ("big=", "is not ROLE=SYMBOL"),
        ("big=1 wide=2", "is not ROLE=SYMBOL"),
        ("huge=1", "'huge' is no role"),
        ("big=1, wide=1", "makes '1' both big and wide"),
        (&crowded, "more than 256 symbols"),
    ] {
        let error = typed.parse::<Legend>().unwrap_err().to_string();
        assert!(error.contains(cause), "{typed}: {error}");
    }
}

#[test]
fn a_legend_covers_any_symbols_and_leaves_the_others_alone() {
    for (text, legend) in [
        ("3113/3113/3223/3443/4004", EVERYTHING),
        ("VBBV/VBBV/VHHV/VSSV/S..S", "big=B, wide=H, tall=V, single=S"),
        ("2113/2113/4556/4996/9009", "single=9"),
        ("2112/2112/3553/3003/0440", "big=1, tall=2 3, wide=5, single=0, empty=4"),
        ("BAAC/BAAC/DEEF/DGHF/IxxJ", "empty=x"),
        (CLASSIC, EVERYTHING),
        ("2113/2113/5446/5786/900a", "big=1, wide=4, tall=3, single=2, empty=0"),
        ("1A9BF0C00", EVERYTHING),
        // A layout file that is plainly a grid is left as it is, and its own legend comes first.
        ("grid = '1003/1003/4225/4675/8..9'", EVERYTHING),
        ("grid = '2112/2112/2332/2442/4004'\nlegend = 'tall=2, wide=3, single=4'", EVERYTHING),
        ("grid = '3113/3113/3223/3443/4004'", EVERYTHING),
    ] {
        let read = read(text, legend).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(read.layout.fingerprint(), layout(CLASSIC).fingerprint(), "{text}");
    }
    assert_eq!(
        read("grid = '0110/0110/0220/0440/0000'", EVERYTHING).unwrap().layout.pieces().count(),
        4
    );
    let second = read("AABB/AABB/..../....", "goal=B").unwrap().layout;
    let wanted = layout("AABB/AABB/..../.... goal: ..../..../.BB./.BB.");
    assert_eq!(second.fingerprint(), wanted.fingerprint());
}

#[test]
fn a_board_that_contradicts_the_legend_is_refused_at_that_cell() {
    let text = "2113\n2113\n2443\n2443\n4004";
    let error = read(text, EVERYTHING).unwrap_err();
    assert!(error.to_string().contains("'2' is wide, but no such piece fits at row 1, column 1"));
    assert_eq!(error.place(text), Some((1, 1)));
    for (text, goal) in [(CLASSIC, "E"), ("AA.B../C..B.D/CRRB.D/C....D/..EFF./..E...", "D")] {
        let fault = read(text, &format!("goal={goal}")).unwrap_err().fault;
        assert_eq!(fault, Fault::LegendGoal(Plain::quote(goal)));
    }
}
