use futures::future::join_all;

use super::*;
use crate::testing::layout;

/// A layout that is far beyond any budget.
const VAST: &str = "BCDEFGHI/......../JKLMNOPQ/......../RSTUVWXY/......../########/Aabcdef./#......# \
                    goal: ......../......../......../......../......../......../......../.......A/........";

fn subject(grid: &str, source: Source) -> Subject {
    let layout = layout(grid);
    Subject { fingerprint: layout.fingerprint(), layout, source }
}

fn analysis(settings: &str) -> Analysis {
    Analysis::new(&toml::from_str(settings).unwrap())
}

#[tokio::test]
async fn simultaneous_requests_share_one_build() {
    // There is no cache and no queue, so only a shared build can answer them all.
    let (analysis, classic) =
        (analysis("queue = 0\ncache_mib = 0"), subject("1a9bf0c", Source::Server));
    let tables = join_all((0..20).map(|_| analysis.table_within(&classic, Effort::Quick))).await;
    assert!(
        tables
            .iter()
            .all(|table| Arc::ptr_eq(table.as_ref().unwrap(), tables[0].as_ref().unwrap()))
    );
}

#[tokio::test]
async fn a_hard_import_blocks_only_its_lane_and_stops_when_dropped() {
    let analysis = analysis("queue = 0\nseconds = 60000\nmemory_mib = 60000");
    let (vast, classic) = (subject(VAST, Source::Player), subject("1a9bf0c", Source::Server));
    let mut endless = Box::pin(analysis.table_within(&vast, Effort::Full));
    assert!((&mut endless).now_or_never().is_none());
    assert_eq!(analysis.table_within(&classic, Effort::Full).await.err(), Some(Unavailable::Busy));
    assert_eq!(
        analysis
            .advise(&classic, &Game::new(classic.layout.clone()), 1, &[])
            .await
            .unwrap()
            .0
            .remaining,
        81
    );
    drop(endless);
    assert_eq!(analysis.inner.slow_lane.run(None, |_| "free again").await, Ok("free again"));
}

#[tokio::test]
async fn imports_cannot_push_out_the_servers_tables() {
    let (analysis, classic) = (analysis("cache_mib = 1"), subject("1a9bf0c", Source::Server));
    let imports = [
        "4FEA134",
        "BAAC/BAAC/DEEF/GGHH/I..J",
        "BAAC/BAAD/EFFG/HHII/.JJ.",
        "BAAC/DAAE/.FF./GHIJ/GHIJ",
    ]
    .map(|grid| subject(grid, Source::Player));
    for subject in [&classic].into_iter().chain(&imports) {
        analysis.table_within(subject, Effort::Quick).await.unwrap();
    }
    let is_kept =
        |subject: &Subject| lock(&analysis.inner.cache).get(subject.fingerprint).is_some();
    assert!(is_kept(&classic) && !imports.iter().all(is_kept));
}

#[tokio::test]
async fn an_address_with_a_full_queue_holds_up_another_by_one_job() {
    let lane = Lane::new(1, 8, MIB, Duration::MAX);
    let [hog, other] = [1, 2].map(|host| Some(IpAddr::from([192, 0, 2, host]).into()));
    let order = Arc::new(Mutex::new(Vec::new()));
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = Arc::new(Mutex::new(released));
    let job = |asker| {
        let (order, released) = (Arc::clone(&order), Arc::clone(&released));
        lane.run(asker, move |_| {
            let _ = lock(&released).recv();
            lock(&order).push(asker);
        })
    };
    let jobs = join_all([hog; 10].into_iter().chain([other]).map(job));
    let (outcomes, ()) = tokio::join!(jobs, async {
        tokio::task::yield_now().await;
        drop(release);
    });
    assert_eq!(outcomes[8..], [Ok(()), Err(Unavailable::Busy), Ok(())]);
    assert_eq!(lock(&order)[..3], [hog, other, hog]);
}
