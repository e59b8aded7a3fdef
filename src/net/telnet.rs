//! Separates telnet commands from data, a byte at a time and in constant memory.
//!
//! The server never negotiates first, as it cannot tell telnet from nc, where an offer is junk.

pub const IAC: u8 = 255;
const DONT: u8 = 254;
pub const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SB: u8 = 250;
const ERASE_LINE: u8 = 248;
const ERASE_CHARACTER: u8 = 247;
const ARE_YOU_THERE: u8 = 246;
const ABORT_OUTPUT: u8 = 245;
const INTERRUPT: u8 = 244;
const BREAK: u8 = 243;
const SE: u8 = 240;
const ABORT: u8 = 238;
const SUSPEND: u8 = 237;
const END_OF_FILE: u8 = 236;

const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;
const TIMING_MARK: u8 = 6;
const WINDOW_SIZE: u8 = 31;

/// Asks for the window's size, then wipes the line in case that showed as junk.
pub const PROBE: [u8; 8] = [IAC, DO, WINDOW_SIZE, b'\r', ESCAPE, b'[', b'2', b'K'];
/// The options that make a client send single keys. They go together, as the second alone breaks
/// Backspace.
pub const KEY_OPTIONS: [u8; 2] = [ECHO, SUPPRESS_GO_AHEAD];
pub const TAKE_KEYS: [u8; 6] = [IAC, WILL, ECHO, IAC, WILL, SUPPRESS_GO_AHEAD];

/// The keys that edit a line. Telnet has commands for some.
pub const CTRL_C: u8 = 0x03;
pub const CTRL_D: u8 = 0x04;
pub const BACKSPACE: u8 = 0x08;
pub const CTRL_U: u8 = 0x15;
pub const ESCAPE: u8 = 0x1b;
pub const DELETE: u8 = 0x7f;

/// No real subnegotiation is this long, so a longer one is ended by the next line break.
const LONGEST_SUBNEGOTIATION: u8 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parsed {
    Data(u8),
    /// An IAC that began no command, and the byte after it: bad text rather than telnet.
    Stray(u8),
    Answer([u8; 3]),
    Negotiated(Verdict),
    AreYouThere,
    /// The window's columns and rows.
    Size(u16, u16),
}

/// The client's yes or no to something that we asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub option: u8,
    pub is_agreed: bool,
}

impl Verdict {
    pub fn declines_keys(self) -> bool {
        !self.is_agreed && KEY_OPTIONS.contains(&self.option)
    }
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Data,
    Command,
    Option(u8),
    Subnegotiation {
        length: u8,
        after_iac: bool,
    },
}

#[derive(Default)]
pub struct Telnet {
    state: State,
    /// One bit for each WILL, then each DO, that has been answered.
    answered: [u64; 8],
    /// Whether we have asked for single keys, so that the client's commands on those options are answers.
    pub is_negotiating: bool,
    /// The start of the current subnegotiation.
    parameters: [u8; 5],
    /// How many more bytes the data's last UTF-8 character needs.
    lacking: u8,
}

impl Telnet {
    pub fn feed(&mut self, byte: u8) -> Option<Parsed> {
        let (state, output) = match (self.state, byte) {
            (State::Data, IAC) => (State::Command, None),
            (State::Data, _) | (State::Command, IAC) => (State::Data, Some(Parsed::Data(byte))),
            (State::Command, WILL..=DONT) => (State::Option(byte), None),
            (State::Command, SB) => (State::Subnegotiation { length: 0, after_iac: false }, None),
            (State::Command, ARE_YOU_THERE) => (State::Data, Some(Parsed::AreYouThere)),
            (State::Command, END_OF_FILE..) => {
                let meant = mistaken_for(byte).filter(|_| self.lacking > 0).or(key_of(byte));
                (State::Data, meant.map(Parsed::Data))
            }
            (State::Command, _) => (State::Data, Some(Parsed::Stray(byte))),
            (State::Option(verb), option) => (State::Data, self.answer(verb, option)),
            (State::Subnegotiation { after_iac: true, length }, SE) => {
                let [option, wide, columns, tall, rows] = self.parameters;
                let size = Parsed::Size(
                    u16::from_be_bytes([wide, columns]),
                    u16::from_be_bytes([tall, rows]),
                );
                (State::Data, (option == WINDOW_SIZE && length == 5).then_some(size))
            }
            (State::Subnegotiation { after_iac: false, length }, IAC) => {
                (State::Subnegotiation { length, after_iac: true }, None)
            }
            (State::Subnegotiation { length: LONGEST_SUBNEGOTIATION, .. }, b'\r' | b'\n') => {
                (State::Data, Some(Parsed::Data(byte)))
            }
            (State::Subnegotiation { length, .. }, _) => {
                if let Some(parameter) = self.parameters.get_mut(usize::from(length)) {
                    *parameter = byte;
                }
                (
                    State::Subnegotiation {
                        length: (length + 1).min(LONGEST_SUBNEGOTIATION),
                        after_iac: false,
                    },
                    None,
                )
            }
        };
        self.state = state;
        if let Some(Parsed::Data(byte)) = output {
            self.lacking = match byte {
                0x80..=0xbf => self.lacking.saturating_sub(1),
                0xc2..=0xf4 => byte.leading_ones() as u8 - 1,
                _ => 0,
            };
        }
        output
    }

    /// Refuses each offer once and never answers a refusal, so no negotiation can loop.
    fn answer(&mut self, verb: u8, option: u8) -> Option<Parsed> {
        if self.is_negotiating
            && matches!(
                (verb, option),
                (WILL | WONT, WINDOW_SIZE) | (DO | DONT, ECHO | SUPPRESS_GO_AHEAD)
            )
        {
            return Some(Parsed::Negotiated(Verdict {
                option,
                is_agreed: matches!(verb, WILL | DO),
            }));
        }
        let refusal = match verb {
            // After Ctrl-C, telnet discards all output until this is answered.
            DO if option == TIMING_MARK => return Some(Parsed::Answer([IAC, WONT, option])),
            DO => WONT,
            WILL => DONT,
            _ => return None,
        };
        let bit = usize::from(verb == DO) << 8 | usize::from(option);
        let is_first = self.answered[bit / 64] & 1 << (bit % 64) == 0;
        self.answered[bit / 64] |= 1 << (bit % 64);
        is_first.then_some(Parsed::Answer([IAC, refusal, option]))
    }
}

fn key_of(command: u8) -> Option<u8> {
    match command {
        INTERRUPT | BREAK | ABORT | SUSPEND => Some(CTRL_C),
        ERASE_LINE => Some(CTRL_U),
        ERASE_CHARACTER => Some(DELETE),
        END_OF_FILE => Some(CTRL_D),
        _ => None,
    }
}

/// Returns the UTF-8 byte that telnet mistook for `command`, as happens within 提 or 的. A client in line
/// mode takes the low seven bits of any byte for a key such as Ctrl-O, and sends that key's command
/// instead.
fn mistaken_for(command: u8) -> Option<u8> {
    match command {
        INTERRUPT => Some(0x83),
        ABORT_OUTPUT => Some(0x8f),
        SUSPEND => Some(0x9a),
        BREAK | ABORT => Some(0x9c),
        _ => None,
    }
}

/// Returns the commands that turn our options off again, except those that the client has `declined`.
pub fn return_keys(declined: &[u8]) -> Vec<u8> {
    let offered = KEY_OPTIONS.into_iter().filter(|option| !declined.contains(option));
    offered.flat_map(|option| [IAC, WONT, option]).chain([IAC, DONT, WINDOW_SIZE]).collect()
}

/// Returns `data` with each IAC doubled, as telnet carries it.
pub fn escaped(data: &[u8]) -> Vec<u8> {
    data.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == IAC))).collect()
}

/// Returns the subnegotiation by which a telnet client reports its window size.
pub fn window_size((columns, rows): (u16, u16)) -> Vec<u8> {
    [
        &[IAC, SB, WINDOW_SIZE][..],
        &escaped(&columns.to_be_bytes()),
        &escaped(&rows.to_be_bytes()),
        &[IAC, SE],
    ]
    .concat()
}
