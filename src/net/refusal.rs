//! The refusals that a connection gives by itself.

use crate::render::json::ErrorCode;
use crate::render::{Page, say};
use crate::session::Reason;

/// Why a line could not be read.
#[derive(Clone, Copy, Debug)]
pub enum Unreadable {
    TooLong,
    /// Bytes that are not text in the connection's character set.
    Garbled,
}

/// Why a connection cannot carry out `keys` or `mode`.
#[derive(Clone, Copy, Debug)]
pub enum ScreenError {
    /// The client did not answer as telnet does.
    NoSingleKeys,
    /// The client speaks telnet, but will not send single keys.
    KeysDeclined,
    /// The SSH session has no terminal.
    NoTerminal,
    /// Only telnet can go back to lines.
    NoLineMode,
    /// JSON and the full screen exclude each other.
    Exclusive,
    /// A WebSocket carries only JSON.
    OnlyJson,
}

impl Reason for Unreadable {
    fn code(&self) -> ErrorCode {
        match self {
            Self::TooLong => ErrorCode::LineTooLong,
            Self::Garbled => ErrorCode::BadEncoding,
        }
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
        Self::TooLong => say!(
            page,
            "That line is longer than 64 KiB, so it was ignored.",
            "这一行超过了 64 KiB，已忽略。"
        ),
        // The text is plain ASCII, as the terminal may be unable to show anything else.
        Self::Garbled => page.paragraph(
            "That line could not be read as text, so it was ignored. Please type it again. If your \
             terminal does not use UTF-8, first type \"charset gbk\" or \"charset big5\". If you use telnet, \
             which drops part of some characters, first type \"keys\".",
        ),
        }
    }
}

impl Reason for ScreenError {
    fn code(&self) -> ErrorCode {
        ErrorCode::WrongScreen
    }

    fn explain(&self, page: &mut Page<'_>) {
        match self {
            Self::NoSingleKeys => say!(
                page,
                "Your client sends whole lines. For the full screen, connect with telnet or ssh. Or run \"stty raw -echo; nc HOST PORT; stty sane\" and type \"keys raw\".",
                "你的客户端只能整行发送。想用全屏，请改用 telnet 或 ssh 连接；或者运行 \"stty raw -echo; nc 主机 端口; stty sane\" 后输入 \"keys raw\"。"
            ),
            Self::KeysDeclined => say!(
                page,
                "Your client declined to send single keys, as MUD clients do, so you stay in line mode. Everything works here too. For the full screen, connect with telnet or ssh.",
                "你的客户端拒绝逐键发送（MUD 客户端通常如此），所以仍用行模式，所有功能照常可用。想用全屏，请改用 telnet 或 ssh 连接。"
            ),
            Self::NoTerminal => say!(
                page,
                "This SSH session has no terminal. For the full screen, connect again without -T, or with -t.",
                "这个 SSH 会话没有终端。想用全屏，请去掉 -T 或加上 -t 重新连接。"
            ),
            Self::NoLineMode => say!(
                page,
                "Only telnet can go back to lines. For line mode, connect again with nc or ssh -T.",
                "只有 telnet 能切回行模式。想用行模式，请用 nc 或 ssh -T 重新连接。"
            ),
            Self::OnlyJson => say!(
                page,
                "A WebSocket carries only JSON. For text, connect with nc.",
                "WebSocket 只能使用 JSON。想用文本模式，请用 nc 连接。"
            ),
            Self::Exclusive => say!(
                page,
                "JSON needs line mode, and the full screen needs text mode. On telnet, \"keys off\" returns to lines; otherwise connect again with nc or ssh -T.",
                "JSON 只能在行模式下使用，全屏只能从文本模式进入。telnet 下输入 \"全屏 关\" 可回到行模式，其他情况请用 nc 或 ssh -T 重新连接。"
            ),
        }
    }
}
