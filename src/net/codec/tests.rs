use proptest::prelude::*;

use super::*;
use crate::net::key::Key;

fn frames_of<'a>(packets: impl IntoIterator<Item = &'a [u8]>) -> Vec<Frame> {
    let (mut codec, mut buffer, mut frames) = (LineCodec::default(), BytesMut::new(), Vec::new());
    for packet in packets {
        buffer.extend_from_slice(packet);
        frames.extend(std::iter::from_fn(|| codec.decode(&mut buffer).unwrap()));
        assert!(buffer.is_empty() && codec.line.len() <= MAX_LINE_BYTES);
    }
    frames
}

fn line(text: &str) -> Frame {
    Frame::Line(text.to_owned())
}

#[track_caller]
fn check(input: &[u8], expected: &[Frame]) {
    assert_eq!(frames_of([input]), expected);
    assert_eq!(frames_of(input.chunks(1)), expected);
}

#[test]
fn every_enter_ends_one_line_at_once() {
    check(b"a\nb\r\nc\r\0d\re\r", &["a", "b", "c", "d", "e"].map(line));
    check(b"\r\n\r\n\n", &["", "", ""].map(line));
}

#[test]
fn offers_are_refused_once_and_refusals_never_answered() {
    let greeting =
        b"\xff\xfb\x1f\xff\xfb\x20\xff\xfb\x18\xff\xfb\x27\xff\xfd\x01\xff\xfb\x03\xff\xfd\x03";
    let mut expected: Vec<Frame> =
        [[0xfe, 0x1f], [0xfe, 0x20], [0xfe, 0x18], [0xfe, 0x27], [0xfc, 1], [0xfe, 3], [0xfc, 3]]
            .map(|[verb, option]| Frame::Answer([0xff, verb, option]))
            .into();
    expected.push(line("top"));
    check(&[greeting, greeting, &b"\xff\xfc\x05\xff\xfe\x05top\r\n"[..]].concat(), &expected);
}

#[test]
fn telnet_commands_are_stripped_before_lines_are_split() {
    check(b"to\xff\xfa\x1f\x00\xff\xff\x00\x0d\xff\xf0p\n", &[Frame::Size(255, 13), line("top")]);
}

#[test]
fn an_endless_subnegotiation_is_not_kept() {
    let junk = vec![b'x'; 1 << 20];
    check(&[b"\xff\xfa\x18", &junk[..], b"\xff\xf0top\n"].concat(), &[line("top")]);
    check(&[b"\xff\xfa\x18", &junk[..], b"\ntop\n"].concat(), &[line(""), line("top")]);
}

#[test]
fn every_timing_mark_is_answered() {
    let wont = || Frame::Answer([0xff, 0xfc, 6]);
    check(
        b"ab\xff\xf4\xff\xfd\x06\xff\xed\xff\xfd\x06\xff\xf3\xff\xfd\x06top\n",
        &[wont(), wont(), wont(), line("top")],
    );
}

#[test]
fn a_command_that_telnet_makes_of_part_of_a_character_is_that_part() {
    let wont = || Frame::Answer([0xff, 0xfc, 6]);
    check(b"\xe6\xff\xf5\xff\xfd\x06\x90\xe7\xa4\xba\r\n", &[wont(), line("提示")]);
    check(b"\xe4\xb8\xff\xf4\xe7\xff\xed\x84\xe5\xff\xf3\xa8\n", &[line("七的在")]);
    check(b"\xe4\xb8\x83\xff\xf4top\n", &[line("top")]);
}

#[test]
fn ctrl_d_leaves_after_what_came_before() {
    check(b"top\r\n\x04", &[line("top"), Frame::Leave]);
    check(b"top\xff\xec", &[line("top"), Frame::Leave]);
}

#[test]
fn editing_keys_edit() {
    check(b"hal\xff\xf8\x03top\r\n", &[line("top")]);
    check(b"helx\x08p\nhelx\x7fp\n\x08\x08a\n", &["help", "help", "a"].map(line));
    check("曹操\x08下\n".as_bytes(), &[line("曹下")]);
    check(b"t\x1b[Ao\x1bOB\x1b[1;5Cp\x07\n", &[line("top")]);
}

#[test]
fn a_synch_and_are_you_there_leave_the_line_whole() {
    check(b"t\xff\xf2o\xff\xf6p\n", &[Frame::AreYouThere, line("top")]);
}

#[test]
fn the_linux_consoles_function_keys_are_neither_text_nor_arrows() {
    check(b"t\x1b[[Ao\x1b[[Ep\n", &[line("top")]);
    let mut codec = LineCodec::default();
    codec.read_keys();
    let mut input = BytesMut::from(&b"\x1b[[A\x1b[[Ex"[..]);
    assert_eq!(codec.decode(&mut input).unwrap(), Some(Frame::Key(Key::Char('x'))));
}

#[test]
fn only_a_first_line_is_taken_for_http() {
    let is_request = |input: &[u8]| matches!(frames_of(input.chunks(7))[0], Frame::Request(_));
    let endless = [b"POST /", &vec![b'x'; 1 << 17][..]].concat();
    for request in [&b"GET / HTTP/1.1\r\n"[..], b"PROPFIND * HTTP/1.1\n", b"GET /\xb2\n", &endless]
    {
        assert!(is_request(request));
    }
    check(b"say / HTTP/1.1\nGET / HTTP/1.1\n", &["say / HTTP/1.1", "GET / HTTP/1.1"].map(line));
    check(b"GET out\n", &[line("GET out")]);
}

#[test]
fn bad_lines_cost_one_error_each() {
    check(
        b"\xe6\x9b\xb9\xe6\x93\n\xb2\xdc\xb2\xd9\ntop\n",
        &[Frame::Garbled, Frame::Garbled, line("top")],
    );
    check(&[&vec![b'x'; 1 << 20][..], b"\r\ntop\n"].concat(), &[Frame::TooLong, line("top")]);
    let longest = "x".repeat(MAX_LINE_BYTES);
    check(format!("{longest}\n").as_bytes(), &[line(&longest)]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]

    #[test]
    fn any_split_gives_the_same_frames(
        input in prop::collection::vec(prop::sample::select(b"ab[O\r\n\0\x03\x04\x08\x1b\x1f\xe6\x9b\xb9\xf0\xfa\xfb\xfd\xff\xff".to_vec()), 0..80),
        size in 1..9_usize,
    ) {
        prop_assert_eq!(frames_of(input.chunks(size)), frames_of([&input[..]]));
    }
}
