//! The WebSocket's handshake (RFC 6455, section 4.2).
//!
//! axum's own would move the socket to another task, out of reach of the CPU scheduler.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha1::{Digest, Sha1};

use super::Arrival;
use super::requester::Requester;
use crate::net::output;
use crate::presence::Dismissal;
use crate::sync::lock;

const VERSION: &str = "13";
const SALT: &str = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

pub async fn to_websocket(requester: Requester) -> Response {
    let is_asked =
        requester.header(header::UPGRADE).is_some_and(|to| to.eq_ignore_ascii_case("websocket"))
            && requester.header(header::SEC_WEBSOCKET_VERSION) == Some(VERSION);
    let Some(key) = requester.header(header::SEC_WEBSOCKET_KEY).filter(|_| is_asked) else {
        if let Err(reason) = requester.visit.permit.check_room_to_play() {
            return turn_away(&requester, reason);
        }
        let wanted = [(header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_VERSION, VERSION)];
        let advice = "This is a WebSocket. A proxy must pass on the Upgrade header.\n";
        return (StatusCode::UPGRADE_REQUIRED, wanted, advice).into_response();
    };
    if let Err(refusal) = requester.check_origin() {
        return refusal.into_response();
    } else if let Err(reason) = requester.visit.permit.count_as_player() {
        return turn_away(&requester, reason);
    }
    *lock(&requester.visit.arrival) = Some(Arrival { credential: requester.credential() });
    let accept = STANDARD.encode(Sha1::new().chain_update(key).chain_update(SALT).finalize());
    let headers = [
        (header::CONNECTION, "upgrade"),
        (header::UPGRADE, "websocket"),
        (header::SEC_WEBSOCKET_ACCEPT, &accept),
    ];
    (StatusCode::SWITCHING_PROTOCOLS, headers).into_response()
}

fn turn_away(requester: &Requester, reason: Dismissal) -> Response {
    let words = output::turned_away(reason, requester.page_context().lang);
    let headers = [("connection", "close"), (super::REFUSAL, super::refusal_word(reason))];
    (StatusCode::SERVICE_UNAVAILABLE, headers, words).into_response()
}
