//! Reads what a console log says before a run starts: the machine, the library and the selection of cases.

use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use regex::Regex;

use crate::cases::replay::pattern;
use crate::suite::filter::Filter;

/// The machine, as GitHub Actions and Jenkins name it at the top of a job's log.
static RUNNER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"Runner name: '([^']+)'|(?:Running|Building remotely) on (\S+) .*in (?:workspace )?\S*[/\\]")
});
/// The first line of this program's own banner.
static OWN_BANNER: LazyLock<Regex> = LazyLock::new(|| pattern(r"sparse-test \d\S* on (\S+)$"));
/// The GPU that the old programs test.
static DEVICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"Device ID 0 : +(\S.*)"));
/// A library's version, in the old programs' words or in ours. hipSPARSE's kernels are rocSPARSE's, so that counts too.
static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(rocBLAS|hipSPARSE) version: +v?(\S+(?: \(rocSPARSE [^)]*\))?)|Library: (\w+) (\S+) from ")
});
static FILTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"Note: Google Test filter = (\S+)"));
static SHARD: LazyLock<Regex> = LazyLock::new(|| pattern(r"Note: This is test shard (\d+ of \d+)"));
/// The words before rocblas-test's command line, which it prints after its run.
pub const COMMAND_LINE: &str = "command line: ";
/// The name of the suite that replaces a program's usual cases.
static YAML: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:command line: .*--yaml[ =]|Suites: )(?:\S*[/\\])?([^\s;]+\.ya?ml)"));
static RUNNING: LazyLock<Regex> = LazyLock::new(|| pattern(r"\] +Running (\d+) tests?"));
/// The time stamp that a CI system puts before a line.
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)"));

/// The facts about a run that a log gives before the run's first case.
#[derive(Clone, Default)]
pub struct Banner {
    pub runner: Option<String>,
    pub device: Option<String>,
    /// The name and version of each library, such as `rocBLAS 5.2.0.1a2b3c4d`.
    pub libraries: Vec<String>,
    /// The host in this program's own banner. It is `None` for one of the old programs.
    pub own_host: Option<String>,
    /// The start time, in seconds since 1970.
    pub started: Option<f64>,
    /// True if the log says that the run selected some cases.
    pub has_cases: bool,
    filter: Option<Filter>,
    shard: Option<String>,
    /// The name of the file of `--yaml`, without its directory.
    pub yaml: Option<String>,
    /// True once a run has started with this banner. The next version line then opens a new banner.
    is_closed: bool,
}

impl Banner {
    /// Takes the log's next line into account.
    pub fn read(&mut self, line: &str) {
        if let Some(runner) = first_group(&RUNNER, line) {
            self.runner = Some(runner.into());
        } else if let Some(host) = first_group(&OWN_BANNER, line) {
            self.reopen();
            self.own_host = Some(host.into());
        } else if let Some(device) = first_group(&DEVICE, line) {
            self.device = Some(device.into());
        } else if let Some(library) = LIBRARY.captures(line) {
            let [name, version] = library.extract().1;
            // A build without a commit leaves the separator that would come before it.
            let version = version.trim_end_matches(['-', '.']);
            let label = format!("{name} {version}").replace("- (", " (").replace("-)", ")");
            self.reopen();
            // An earlier run may have died before its first case.
            self.libraries.retain(|earlier| !earlier.starts_with(name));
            self.libraries.push(label);
        } else if let Some(filter) = first_group(&FILTER, line) {
            self.filter = Some(Filter::new(filter, None));
        } else if let Some(shard) = first_group(&SHARD, line) {
            self.shard = Some(shard.into());
        } else if let Some(suite) = first_group(&YAML, line) {
            self.yaml = Some(suite.into());
        } else if let Some(count) = first_group(&RUNNING, line) {
            self.has_cases = count != "0";
            self.started = time_of(line);
        }
    }

    /// Adds what a line after the run says. rocblas-test ends with its version again, and with its command line.
    pub fn read_trailer(&mut self, line: &str) {
        if line.contains(COMMAND_LINE) || (self.libraries.is_empty() && LIBRARY.is_match(line)) {
            self.is_closed = false;
            self.read(line);
        }
    }

    /// Marks the start of a run. A repeat of that run prints its filter and its shard again, but nothing else.
    pub fn close(&mut self) {
        self.filter = None;
        self.shard = None;
        self.is_closed = true;
    }

    /// Forgets the last program's banner, if a run has started since. The job's runner and GPU stay the same.
    fn reopen(&mut self) {
        if self.is_closed {
            *self = Self {
                runner: self.runner.take(),
                device: self.device.take(),
                ..Self::default()
            };
        }
    }

    /// Returns whether this run selected the case `name`, given that the run of `other` did.
    ///
    /// A shard is taken to have the same cases in every run.
    pub fn would_select(&self, name: &str, other: &Self) -> bool {
        let library_of = |banner: &Self| Some(banner.libraries.first()?.split(' ').next()?.to_owned());
        library_of(self) == library_of(other)
            && self.yaml == other.yaml
            && (self.shard.is_none() || self.shard == other.shard)
            && self.filter.as_ref().is_none_or(|filter| filter.selects(name))
    }
}

/// Returns the text of the first group of `pattern` that takes part in a match, or else of the whole match.
pub fn first_group<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    let found = pattern.captures(text)?;
    let group = found.iter().skip(1).flatten().next().or(found.get(0))?;
    Some(group.as_str())
}

fn time_of(line: &str) -> Option<f64> {
    let [date, time] = TIME.captures(line)?.extract().1;
    let time = humantime::parse_rfc3339(&format!("{date}T{time}Z")).ok()?;
    Some(time.duration_since(UNIX_EPOCH).ok()?.as_secs_f64())
}
