use super::*;

fn parse(url: &str, variables: &[(&str, &str)]) -> Result<PostgresUrl, UrlError> {
    let find = |name: &str| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into());
    PostgresUrl::parse(url, find)
}

#[test]
fn what_hosts_hand_out_is_read() {
    let url = "postgresql://ada.x1:p%40ss@a.example,[::1]:6432/game?sslmode=require&channel_binding=require\
               &connect_timeout=10&target_session_attrs=read-write&options=-c%20search_path%3Dgame";
    let url = parse(url, &[("PGPASSWORD", "other"), ("PGSSLMODE", "disable")]).unwrap();
    assert_eq!(url.to_string(), "postgres://a.example:5432,[::1]:6432/game");
    assert_eq!((url.user(), url.config.get_password()), ("ada.x1", Some(&b"p@ss"[..])));
    assert_eq!(url.config.get_options(), Some("-c search_path=game"));
    assert_eq!(url.config.get_channel_binding(), ChannelBinding::Require);
    assert_eq!(url.config.get_target_session_attrs(), TargetSessionAttrs::ReadWrite);
    assert_eq!((url.tls.mode, url.connect_timeout), (Mode::Require, Some(Duration::from_secs(10))));
}

#[test]
fn a_plus_is_not_a_space() {
    let url = parse("postgres://db/game?password=a+b", &[]).unwrap();
    assert_eq!(url.config.get_password(), Some(&b"a+b"[..]));
}

#[test]
fn a_parameter_replaces_the_authority_and_a_variable_fills_a_gap() {
    let variables = [("PGHOST", "db"), ("PGPORT", "7"), ("PGUSER", "bo")];
    for (url, shown) in [
        ("postgres://", "postgres://db:7/bo"),
        ("postgres://[::1]/game", "postgres://[::1]:7/game"),
        ("postgres://a:1/game?host=/run/pg&port=2&user=x@y", "postgres:///run/pg:2/game"),
        ("postgres://%2Frun%2Fpg/game", "postgres:///run/pg:7/game"),
    ] {
        assert_eq!(parse(url, &variables).unwrap().to_string(), shown);
    }
}

#[test]
fn no_tls_setting_is_weaker_than_it_looks() {
    let tls = |query| {
        parse(&format!("postgres://db/game?{query}"), &[]).map(|url| (url.tls.mode, url.tls.roots))
    };
    let file = || Some(Roots::File("ca.pem".into()));
    assert_eq!(tls("sslmode=require&sslrootcert=ca.pem"), Ok((Mode::Require, file())));
    assert_eq!(tls("sslmode=verify-full&sslrootcert=ca.pem"), Ok((Mode::VerifyFull, file())));
    assert_eq!(tls("sslmode=verify-full"), Ok((Mode::VerifyFull, Some(Roots::System))));
    assert_eq!(tls("sslrootcert=system"), Ok((Mode::VerifyFull, Some(Roots::System))));
    assert_eq!(tls("sslrootcert=system&sslmode=require"), Err(UrlError::WeakMode));
    assert_eq!(tls("sslmode=verify-ca"), Err(UrlError::NoRoots));
    assert_eq!(tls("sslmode=disable&sslrootcert=missing.pem"), Ok((Mode::Disable, None)));
    assert_eq!(tls("sslkey=key.pem"), Err(UrlError::HalfIdentity));
}

#[test]
fn what_cannot_be_honoured_is_named_and_no_password_is() {
    let complaint = |url, variables: &[_]| parse(url, variables).unwrap_err().to_string();
    for variable in ["PGSSLMODE", "PGCHANNELBINDING", "PGSSLCRL", "PGPORT", "PGREQUIRESSL"] {
        assert!(complaint("postgres://db/game", &[(variable, "requier")]).contains(variable));
    }
    assert!(
        complaint("postgres://db/game", &[("PGGSSENCMODE", "require")]).contains("PGGSSENCMODE")
    );
    for (url, cause) in [
        ("postgres://db/game?sslmode=", "sslmode no value"),
        ("postgres://db/game&password=sesame", "must be a URL"),
        ("postgres://ada:p@sesame?user=1@db/game", "must be a URL"),
        ("postgres://ada:p@ss?sesame=1@db/game", "must be a URL"),
        ("postgres://db/game?target_session_attrs=standby", "any, read-write or primary"),
        ("postgres://db/game?connect_timeout=0", "connect_timeout"),
        ("postgres://db/game?gssencmode=require", "gssencmode"),
        ("postgres://db/game?pwd=sesame", "pwd"),
        ("postgres://db/game?password=open&sesame", "must be a URL"),
        ("postgres://ada:12?sesame=x@db/game", "must be a URL"),
        ("postgres://ada:sesame#@db/game", "must be a URL"),
        ("postgres://ada:sesame/game", "port"),
    ] {
        let complaint = complaint(url, &[]);
        assert!(complaint.contains(cause) && !complaint.contains("sesame"), "{complaint}");
    }
}
