//! `copy-database`, upgrading, and the URL.

use std::path::Path;

use super::*;

fn contents(folder: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect();
    files.sort();
    files
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_released_database_is_copied_whole_and_left_alone() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for fixture in ["schema-2.db", "release-1/klotski.db", "release-2/klotski.db"] {
        let (folder, postgres) = (tempfile::TempDir::new().unwrap(), postgres());
        write(folder.path(), "data/klotski.db", std::fs::read(fixtures.join(fixture)).unwrap());
        let before = contents(&folder.path().join("data"));
        let copy = || {
            klotski(folder.path())
                .args(["copy-database", "--to", &postgres.url()])
                .output()
                .unwrap()
        };
        let serve = |flags: &[&str]| {
            text(
                &klotski(folder.path())
                    .args(["--listen", "127.0.0.1:0"])
                    .args(flags)
                    .output()
                    .unwrap()
                    .stderr,
            )
        };
        assert_has(&serve(&["--database", &postgres.url()]), "copy-database");
        std::fs::remove_file(folder.path().join("data/klotski.lock")).unwrap();
        let copied = copy();
        assert!(copied.status.success(), "{}", text(&copied.stderr));
        assert_has(&text(&copy().stderr), "is not empty");
        assert!(before == contents(&folder.path().join("data")));

        let settings = "guest_days = 0";
        write(folder.path(), "config/server.toml", settings);
        let copy = Server::sharing(&postgres, &postgres.url(), &[("config/server.toml", settings)]);
        let original = Server::within(folder);
        assert!(original.admin("export").lines().count() > 1);
        assert_eq!(copy.admin("export"), original.admin("export"));
        assert_eq!(
            rows(&mut copy.program(), "top race"),
            rows(&mut original.program(), "top race")
        );
        let logins = std::fs::read_to_string(fixtures.join("release-1/logins.txt")).unwrap();
        for login in logins
            .lines()
            .filter(|line| fixture.starts_with("release") && line.starts_with("login"))
        {
            let [mut there, mut here] = [copy.program(), original.program()];
            assert_eq!(there.ask(login)["game"], here.ask(login)["game"]);
            assert_eq!(there.ask("saves"), here.ask("saves"));
        }
        let refused = klotski(original.folder.path())
            .args(["copy-database", "--to", &postgres.url()])
            .output();
        assert_has(&text(&refused.unwrap().stderr), "stop it first");
    }
}

#[test]
fn no_complaint_about_a_url_shows_its_password() {
    // It is bound, so nothing else can be there, and it never listens.
    let socket = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    socket.bind(&std::net::SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let host = socket.local_addr().unwrap().as_socket().unwrap();
    let good = format!("postgres://ada:sesame@{host}/game");
    for (url, cause) in [
        (good.clone(), "Check that PostgreSQL is running"),
        (format!("mysql://ada:sesame@{host}/game"), "must be a URL"),
        (format!("postgres://ada:12/sesame@{host}/game"), "must be a URL"),
        (format!("postgres://ada@{host}/game?pwd=sesame"), "has a parameter"),
        (format!("{good}?sslmode=on"), "sslmode is not one"),
    ] {
        let folder = tempfile::TempDir::new().unwrap();
        let serve = |flags: &[&str]| {
            klotski(folder.path()).args(["--listen", "127.0.0.1:0"]).args(flags).output()
        };
        let by_flag = serve(&["--database", &url]);
        write(folder.path(), "config/server.toml", format!("database = '{url}'"));
        for complaint in [by_flag, serve(&[])].map(|output| text(&output.unwrap().stderr)) {
            assert!(complaint.contains(cause) && !complaint.contains("sesame"), "{complaint}");
        }
    }
    let folder = tempfile::TempDir::new().unwrap();
    let complaint = text(&klotski(folder.path()).args(["--data", &good]).output().unwrap().stderr);
    assert!(complaint.contains("--database") && !complaint.contains("sesame"), "{complaint}");
    assert!(contents(folder.path()).is_empty());
    assert!(!text(&run(&["copy-database", &good]).stderr).contains("sesame"));
    let help =
        klotski(folder.path()).env("KLOTSKI_DATABASE", &good).arg("--help").output().unwrap();
    assert!(!text(&help.stdout).contains("sesame"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_database_that_cannot_be_used_is_refused_with_the_cause() {
    let postgres = postgres();
    let complaint = |url: &str| text(&run(&["--listen", "127.0.0.1:0", "--database", url]).stderr);
    let url = postgres.url();
    assert_has(&complaint(&format!("{url}?sslmode=verify-full")), "cannot be reached by TLS");
    let missing = complaint(&format!("{url}?sslmode=verify-ca&sslrootcert=none.pem"));
    assert_has(&missing, "sslrootcert, \"none.pem\", cannot be read");
    let latin = Postgres::with("ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0").unwrap();
    assert_has(&complaint(&latin.url()), "is in LATIN1");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_new_server_does_not_migrate_beside_one_of_the_last_release() {
    let (folder, postgres) = (tempfile::TempDir::new().unwrap(), postgres());
    let mut database = Database::at(&postgres.url());
    database.run(include_str!("../../fixtures/release-2/postgres.sql"));
    database.run("UPDATE servers SET seen_at = 1000 * (EXTRACT(EPOCH FROM now()) + 600)");
    let flags = ["--listen", "127.0.0.1:0", "--database", &postgres.url()];
    assert_has(
        &text(&klotski(folder.path()).args(flags).output().unwrap().stderr),
        "too old for the new schema",
    );
    assert_eq!(database.number("SELECT version FROM schema_version"), 8);
}
