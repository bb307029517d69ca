//! Refusing a result that is too large before making it, since running out of memory aborts.

use std::path::Path;
use std::sync::LazyLock;

use crate::PrepError;

/// A result is of use only if there is room to work on it: this many times its own size.
const HEADROOM: f64 = 3.0;
/// Less than this is never refused, which saves asking.
const TRIFLE: f64 = 16e6;

/// The most there may be of something that a small input can ask for in any number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limit {
    most: u64,
    bytes_each: f64,
}

impl Limit {
    /// The values in a table or a recording.
    pub(crate) const VALUES: Limit = Limit::new(500_000_000, 8);
    /// The items in all baskets together.
    pub(crate) const ITEMS: Limit = Limit::new(1_000_000_000, 4);
    /// The bytes that a compressed or sparse file unpacks to.
    #[cfg(any(feature = "parquet", feature = "xlsx"))]
    pub(crate) const BYTES: Limit = Limit::new(8_000_000_000, 1);

    pub(crate) const fn new(most: u64, bytes_each: usize) -> Self {
        Limit { most, bytes_each: bytes_each as f64 }
    }

    /// Passes a count, which may have been computed in floating point, if it is within the limit
    /// and this process can have the memory.
    pub(crate) fn admit(
        self,
        what: &'static str,
        count: f64,
        remedy: &'static str,
    ) -> Result<usize, PrepError> {
        let size = if count.is_nan() { u64::MAX } else { count as u64 };
        if size > self.most {
            Err(PrepError::TooLarge { what, size, limit: self.most, remedy })
        } else if self.has_room_for(count) {
            Ok(size as usize)
        } else {
            let megabytes = (count * self.bytes_each * HEADROOM / 1e6) as u64;
            Err(PrepError::OutOfMemory { what, size, megabytes, remedy })
        }
    }

    /// Whether this process can have the memory for so many.
    pub(crate) fn has_room_for(self, count: f64) -> bool {
        static LIMIT: LazyLock<Option<u64>> = LazyLock::new(|| memory_limit(Path::new("/")));
        let bytes = count * self.bytes_each * HEADROOM;
        bytes < TRIFLE || LIMIT.is_none_or(|limit| bytes <= limit as f64)
    }
}

/// The bytes that Linux lets this process have: the least of the machine's memory with its swap,
/// `ulimit -v`, and a container's limit. `None` on other systems.
fn memory_limit(root: &Path) -> Option<u64> {
    let figure = |file: &str, name: &str| -> Option<u64> {
        let text = std::fs::read_to_string(root.join(file)).ok()?;
        text.split_once(name)?.1.split_whitespace().next()?.parse().ok()
    };
    let swap = figure("proc/meminfo", "SwapTotal:").unwrap_or(0);
    let machine = figure("proc/meminfo", "MemTotal:").map(|memory| 1024 * (memory + swap));
    let address_space = figure("proc/self/limits", "Max address space");
    [machine, address_space, container_limit(root)].into_iter().flatten().min()
}

/// The least limit of this process's control group and those above it.
fn container_limit(root: &Path) -> Option<u64> {
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).ok()?;
    let limit = |line: &str| {
        let (mount, file, group) = match line.split_once(':')?.1.split_once(":/")? {
            ("", group) => ("sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group| std::fs::read_to_string(root.join(mount).join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        let write = |path: &str, text: &str| {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        write("proc/self/cgroup", "4:memory:/old\n1:cpu:/\n0::/jobs/one\n");
        write("sys/fs/cgroup/jobs/one/memory.max", "max\n");
        assert_eq!(memory_limit(root.path()), None);
        let ever_tighter = [
            ("proc/meminfo", "MemTotal:  3 kB\nMemFree:  2 kB\nSwapTotal:  1 kB\n", 4096),
            ("proc/self/limits", "Max address space  unlimited  unlimited  bytes\n", 4096),
            ("proc/self/limits", "Max address space  3000  unlimited  bytes\n", 3000),
            ("sys/fs/cgroup/jobs/memory.max", "2000\n", 2000),
            ("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "1000\n", 1000),
        ];
        for (path, text, limit) in ever_tighter {
            write(path, text);
            assert_eq!(memory_limit(root.path()), Some(limit), "{path}");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn more_than_any_machine_has_is_refused() {
        let refused = Limit::new(u64::MAX, 8).admit("the values", 1e17, "ask for fewer");
        assert!(matches!(refused, Err(PrepError::OutOfMemory { .. })), "{refused:?}");
    }
}
