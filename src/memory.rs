//! How much memory this process may use, for defaults that must fit the machine.

use std::sync::LazyLock;

use rustix::process::{Resource, getrlimit};
use sysinfo::{MemoryRefreshKind, System};

/// Returns the least of the machine's memory, its container's limit and `ulimit -v`, in bytes.
pub fn limit() -> usize {
    static LIMIT: LazyLock<usize> = LazyLock::new(|| {
        let mut system = System::new();
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        // The total is 0 where it cannot be found out.
        let machine = Some(system.total_memory()).filter(|&bytes| bytes > 0);
        let container =
            machine.and_then(|_| system.cgroup_limits()).map(|limits| limits.total_memory);
        let least =
            [machine, container, getrlimit(Resource::As).current].into_iter().flatten().min();
        least.and_then(|bytes| bytes.try_into().ok()).unwrap_or(usize::MAX)
    });
    *LIMIT
}
