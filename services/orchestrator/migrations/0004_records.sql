-- Each repository's record, with the life of every finding. It replaces `latest` and `findings`,
-- whose rows are moved here when the store is opened.
--
-- A column that is compared by its bytes has the collation "C" on PostgreSQL, which lets an index
-- serve `LIKE 'prefix%'`. Days are counted from the Unix epoch, in UTC.

CREATE TABLE repositories (
    key TEXT COLLATE BINARY PRIMARY KEY,
    -- 1 if every check has looked at everything.
    whole BIGINT NOT NULL,
    checked_ms BIGINT NOT NULL,
    -- The latest scan that changed the record. It may have been deleted since.
    run_id TEXT,
    -- 1 from when an earlier release's record is moved here, until its packages are audited.
    lacks_packages BIGINT NOT NULL DEFAULT 0,
    reuse_key TEXT,
    reusable BLOB, -- Reusable
    repository BLOB NOT NULL -- Repository
);
CREATE INDEX repositories_by_reuse_key ON repositories (reuse_key);
CREATE INDEX repositories_by_check ON repositories (checked_ms, key);
CREATE INDEX incomplete_repositories ON repositories (key) WHERE whole = 0;
CREATE INDEX repositories_without_packages ON repositories (key) WHERE lacks_packages = 1;

-- What a repository can be asked for by, in lower case: each ending of its key, and its project's
-- name for it.
CREATE TABLE repository_names (
    name TEXT COLLATE BINARY NOT NULL,
    repository TEXT COLLATE BINARY NOT NULL,
    PRIMARY KEY (name, repository)
);

CREATE TABLE tracked_findings (
    repository TEXT COLLATE BINARY NOT NULL,
    number BIGINT NOT NULL,
    -- The day from which its dismissal no longer holds, if it is dismissed until a day.
    reopens_day BIGINT,
    -- 1 if it was dismissed through this server.
    has_dismissals BIGINT NOT NULL,
    tracked BLOB NOT NULL, -- TrackedFinding
    PRIMARY KEY (repository, number)
);
CREATE INDEX expiring_dismissals ON tracked_findings (reopens_day) WHERE reopens_day IS NOT NULL;
CREATE INDEX kept_dismissals ON tracked_findings (repository) WHERE has_dismissals = 1;

-- A row for each label of each finding, such as `rule:sql-injection` or `owner:payments`, and one
-- with the empty label. The key is the order of a list, so a page reads no more rows than it shows.
CREATE TABLE finding_labels (
    label TEXT COLLATE BINARY NOT NULL,
    state BIGINT NOT NULL, -- a FindingState
    severity BIGINT NOT NULL, -- a Severity
    repository TEXT COLLATE BINARY NOT NULL,
    number BIGINT NOT NULL,
    first_seen_ms BIGINT NOT NULL,
    PRIMARY KEY (label, state, severity, repository, number)
);
CREATE INDEX findings_by_age ON finding_labels (state, severity, first_seen_ms) WHERE label = '';

-- Running counts, which change in the same transaction as the findings. In this table and the next,
-- the empty repository stands for all of them, and the empty owner for all owners.
CREATE TABLE totals (
    owner TEXT COLLATE BINARY NOT NULL,
    repository TEXT COLLATE BINARY NOT NULL,
    critical BIGINT NOT NULL,
    high BIGINT NOT NULL,
    medium BIGINT NOT NULL,
    low BIGINT NOT NULL,
    info BIGINT NOT NULL,
    repositories BIGINT NOT NULL,
    incomplete BIGINT NOT NULL,
    PRIMARY KEY (repository, owner)
);
INSERT INTO totals VALUES ('', '', 0, 0, 0, 0, 0, 0, 0);
CREATE INDEX worst_repositories ON totals (critical DESC, high DESC, medium DESC, low DESC, repository)
    WHERE owner = '';
CREATE INDEX worst_owners ON totals (critical DESC, high DESC, medium DESC, low DESC, owner)
    WHERE repository = '';

CREATE TABLE daily_counts (
    owner TEXT COLLATE BINARY NOT NULL,
    repository TEXT COLLATE BINARY NOT NULL,
    day BIGINT NOT NULL,
    found BIGINT NOT NULL,
    fixed BIGINT NOT NULL,
    -- How many more are overdue than on the day before. Days to come have rows too.
    overdue BIGINT NOT NULL,
    PRIMARY KEY (owner, repository, day)
);

-- The policy's deadlines, by which `daily_counts` was worked out.
CREATE TABLE deadlines (
    severity BIGINT PRIMARY KEY, -- a Severity
    days BIGINT NOT NULL
);

CREATE TABLE packages (
    -- The package's name as it is searched for.
    name TEXT COLLATE BINARY NOT NULL,
    repository TEXT COLLATE BINARY NOT NULL,
    -- In lower case; empty if no file sets one.
    version TEXT COLLATE BINARY NOT NULL,
    -- A hash of `package`.
    digest BIGINT NOT NULL,
    -- 1 for the second row of a Maven package, which goes by its artifact alone.
    is_alias BIGINT NOT NULL,
    package BLOB NOT NULL, -- PackageUse
    PRIMARY KEY (name, repository, version, digest)
);
CREATE INDEX packages_by_repository ON packages (repository, name, version, digest);

CREATE TABLE audit (
    at_ms BIGINT NOT NULL,
    repository TEXT COLLATE BINARY NOT NULL,
    number BIGINT NOT NULL,
    entry BLOB NOT NULL -- AuditEntry
);
CREATE INDEX audit_by_time ON audit (at_ms, repository, number);
CREATE INDEX audit_by_repository ON audit (repository, at_ms, number);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    expires_ms BIGINT NOT NULL,
    session BLOB NOT NULL -- Session
);
CREATE INDEX sessions_by_expiry ON sessions (expires_ms);

-- The key of the run's repository, which decides who may see the run.
ALTER TABLE runs ADD COLUMN repository_key TEXT COLLATE BINARY;
CREATE INDEX runs_by_repository ON runs (repository_key, started_ms, id);

ALTER TABLE sweep_members ADD COLUMN outcome BIGINT; -- a SweepOutcome
CREATE INDEX swept_by_outcome ON sweep_members (sweep_id, outcome, position);
