//! Why something to do with a club is refused.

use super::managing::MAX_NAME_WIDTH;
use super::sentences;
use crate::model::{Club, Lang, Name, NameError};
use crate::render::json::{ErrorCause, ErrorCode, ErrorParts};
use crate::render::{self, Page, phrases, say};
use crate::session::Reason;
use crate::text::Plain;

#[derive(Debug)]
pub enum ClubRefusal {
    /// The arguments do not fit the form of `club` that begins with this word.
    Usage(&'static str),
    InNoClub,
    NoSuchClub(Plain),
    WrongCode,
    BadName,
    /// The player is in a club of this name already.
    NameTaken(Plain),
    TooManyClubs,
    Full,
    /// The player does not own the club of this name.
    NotOwner(Plain),
    /// This cannot be done to the owner of the club of this name.
    IsOwner(Plain),
    IsPupil,
    HeirIsPupil,
    NotPupil(Name),
    AlreadyPupil(Name),
    BadPupilName(Plain, NameError),
    NoSuchMember(Plain),
    NoGame(Name),
    GameHidden(Name),
    /// Someone else has just changed the club.
    Changed,
    Cancelled,
    ConfirmClose(Plain),
    ConfirmHandOver(Plain, Name),
}

impl Reason for ClubRefusal {
    fn code(&self) -> ErrorCode {
        match self {
            // Programs are not asked to confirm, so none sees the code of a question.
            Self::Usage(_)
            | Self::Cancelled
            | Self::ConfirmClose(_)
            | Self::ConfirmHandOver(..) => ErrorCode::Usage,
            Self::InNoClub | Self::NoSuchClub(_) | Self::WrongCode | Self::Changed => {
                ErrorCode::NoSuchClub
            }
            Self::BadName | Self::BadPupilName(..) => ErrorCode::BadName,
            Self::NameTaken(_) | Self::AlreadyPupil(_) => ErrorCode::NameTaken,
            Self::TooManyClubs | Self::Full => ErrorCode::TooMany,
            Self::NotOwner(_)
            | Self::IsOwner(_)
            | Self::IsPupil
            | Self::HeirIsPupil
            | Self::NotPupil(_) => ErrorCode::NotAllowed,
            Self::NoSuchMember(_) => ErrorCode::NoSuchPlayer,
            Self::NoGame(_) => ErrorCode::NoSuchGame,
            Self::GameHidden(_) => ErrorCode::Hidden,
        }
    }

    fn parts(&self, _: Lang) -> ErrorParts {
        let (cause, name, limit) = match self {
            Self::WrongCode => (ErrorCause::WrongCode, None, None),
            Self::BadName => (ErrorCause::ClubName, None, Some(MAX_NAME_WIDTH)),
            Self::NameTaken(club) => (ErrorCause::ClubName, Some(club.as_str()), None),
            Self::TooManyClubs => (ErrorCause::TooManyClubs, None, Some(Club::MAX_JOINED)),
            Self::Full => (ErrorCause::ClubFull, None, Some(Club::MAX_MEMBERS)),
            Self::NotOwner(club) => (ErrorCause::NotOwner, Some(club.as_str()), None),
            Self::IsOwner(club) => (ErrorCause::IsOwner, Some(club.as_str()), None),
            Self::IsPupil | Self::HeirIsPupil => (ErrorCause::IsPupil, None, None),
            Self::NotPupil(name) => (ErrorCause::NotPupil, Some(name.as_str()), None),
            Self::AlreadyPupil(name) => (ErrorCause::IsPupil, Some(name.as_str()), None),
            Self::BadPupilName(name, cause) => {
                return ErrorParts { name: Some(name.to_string()), ..(*cause).into() };
            }
            Self::NoSuchClub(name) | Self::NoSuchMember(name) => return ErrorParts::naming(name),
            Self::NoGame(name) | Self::GameHidden(name) => return ErrorParts::naming(name),
            _ => return ErrorParts::default(),
        };
        ErrorParts { name: name.map(str::to_owned), limit, ..cause.into() }
    }

    fn explain(&self, page: &mut Page<'_>) {
        let (members, clubs) = (Club::MAX_MEMBERS, Club::MAX_JOINED);
        match self {
            Self::Usage(word) => {
                say!(page, "That is typed like this:", "用法如下：");
                sentences::help(page, Some(word));
            }
            Self::InNoClub => say!(
                page,
                "You are in no club. \"club join CODE\" joins one, and \"club new NAME\" makes one.",
                "你还没有加入社团。输入 \"社团 加入 邀请码\" 加入，或 \"社团 新建 名称\" 新建。"
            ),
            Self::NoSuchClub(name) => say!(
                page,
                "You are in no club called '{name}'. \"club\" shows yours, and \"club help\" what you can do.",
                "你没有加入名为 '{name}' 的社团。输入 \"社团\" 查看你的社团，\"社团 帮助\" 查看用法。"
            ),
            Self::WrongCode => say!(
                page,
                "No club has that code. Ask its owner, who may have replaced it.",
                "没有社团使用这个邀请码。社长可能已经更换，请再问一下。"
            ),
            Self::BadName => say!(
                page,
                "A club's name has up to {MAX_NAME_WIDTH} letters, or half as many Chinese characters. It cannot read like one of the commands in \"club help\".",
                "社团名称最多 {MAX_NAME_WIDTH} 个字母（汉字减半），且不能和 \"社团 帮助\" 里的命令混淆。"
            ),
            Self::NameTaken(name) => say!(
                page,
                "You are in a club called {name} already. \"club {name}\" shows it.",
                "你已经有名为 {name} 的社团了。输入 \"社团 {name}\" 查看。"
            ),
            Self::TooManyClubs => say!(
                page,
                "You are in {clubs} clubs, which is the most. Leave or close one first.",
                "你已加入 {clubs} 个社团，不能再多了。请先退出或解散一个。"
            ),
            Self::Full => say!(
                page,
                "A club holds {members} members, and that would be more. Its owner can remove some, or make another.",
                "一个社团最多 {members} 人，这样会超出。社长可以移除一些成员，或另建一个。"
            ),
            Self::NotOwner(club) => say!(
                page,
                "Only the owner of {club} can do that.",
                "只有 {club} 的社长可以这样做。"
            ),
            Self::IsOwner(club) => say!(
                page,
                "{club} would have no owner. First hand it over with \"club owner NAME\", or type \"club close\".",
                "{club} 不能没有社长。请先输入 \"社团 社长 名字\" 转让，或 \"社团 解散\"。"
            ),
            Self::IsPupil => say!(
                page,
                "A pupil cannot do that. Ask your teacher.",
                "学生账号不能这样做，请找老师。"
            ),
            Self::HeirIsPupil => say!(
                page,
                "A pupil cannot own a club. Choose a member who joined by its code.",
                "学生账号不能当社长，请选一位凭邀请码加入的成员。"
            ),
            Self::NotPupil(name) => say!(
                page,
                "{name} joined with an account of their own, so only they or the admin can replace its key.",
                "{name} 是用自己的账号加入的，只有本人或管理员能更换密钥。"
            ),
            Self::AlreadyPupil(name) => say!(
                page,
                "Nobody was added, as the club has a pupil {name} already. \"club key {name}\" gives them a new key. For another of that name, add an initial.",
                "没有添加任何人：社团里已经有学生 {name}。输入 \"社团 密钥 {name}\" 可换新密钥；如果是同名的另一位，请在名字里加个区分。"
            ),
            Self::BadPupilName(name, cause) => {
                say!(
                    page,
                    "Nobody was added, as '{name}' cannot be a name.",
                    "没有添加任何人：'{name}' 不能用作名字。"
                );
                phrases::bad_name(page, *cause);
            }
            Self::NoSuchMember(name) => say!(
                page,
                "The club has no member '{name}'. \"club\" lists them.",
                "社团里没有 '{name}'。输入 \"社团\" 查看成员。"
            ),
            Self::NoGame(name) => say!(
                page,
                "{name} has no such game. A game is stored within ten seconds of its first move.",
                "{name} 没有这样的对局。对局会在走出第一步后十秒内保存。"
            ),
            Self::GameHidden(name) => say!(
                page,
                "{name}'s game is on a board that is still being played for. Try later, or give a layout.",
                "{name} 的这局还在比赛中。请稍后再试，或指定一个关卡。"
            ),
            Self::Changed => say!(
                page,
                "The club has just been changed, so nothing was done. \"club\" shows it.",
                "社团刚刚有变动，这次操作没有生效。输入 \"社团\" 查看。"
            ),
            Self::Cancelled => say!(page, "Nobody was added.", "已取消，没有添加任何人。"),
            Self::ConfirmClose(club) => {
                say!(
                    page,
                    "This closes {club} for good, and deletes its contests with their tables; \"club export\" saves one first. Its pupils keep their accounts, and stay hidden.",
                    "这会永久解散 {club}，并删除其竞赛和名次（可先用 \"社团 导出\" 保存）。学生的账号会保留，并继续隐藏。"
                );
                render::ask_to_confirm(page);
            }
            Self::ConfirmHandOver(club, name) => {
                say!(
                    page,
                    "This gives {club} to {name}, with its pupils' keys. You cannot take it back.",
                    "这会把 {club} 连同学生密钥的管理权交给 {name}，你无法收回。"
                );
                render::ask_to_confirm(page);
            }
        }
    }
}
