package config

import (
	"os"
	"slices"

	"brine/internal/account"
	"brine/internal/function"
	"brine/internal/value"
)

// A setting is one that Brine implements.
type setting struct {
	name     string
	role     Role // "" for both
	check    func(value.Value) error
	fallback any // as value.Of takes it
	doc      string
}

func is[T any](v value.Value) error { return function.Convert(new(T), v) }

var (
	text     = is[string]
	texts    = is[[]string]
	truth    = is[bool]
	integer  = is[int]
	number   = is[float64]
	mapping  = is[*value.Map]
	anything = is[value.Value]
)

// PublishPort is the default of publish_port.
const PublishPort = 4505

var empty = map[string]string{}

var settings = slices.Concat(coreSettings, gitSettings, apiSettings, sshSettings)

var coreSettings = []setting{
	{"root_dir", "", text, "/", "Put in front of the folders and files below, so that nothing needs root."},
	{"config_dir", "", text, "/etc/salt", "The folder of the settings, which -c names."},
	{"conf_file", "", text, nil, "The main file that was read."},
	{"include", "", texts, nil, "Further files of settings, with globs."},
	{"default_include", Master, texts, "master.d/*.conf", "Files that are read without being named."},
	{"default_include", Minion, texts, "minion.d/*.conf", "Files that are read without being named."},
	{"pki_dir", Master, text, "/etc/salt/pki/master", "The folder of the keys."},
	{"pki_dir", Minion, text, "/etc/salt/pki/minion", "The folder of the keys."},
	{"cachedir", Master, text, "/var/cache/salt/master", "Brine keeps its data in the folder brine inside this one."},
	{"cachedir", Minion, text, "/var/cache/salt/minion", "Brine keeps its data in the folder brine inside this one."},
	{"sock_dir", Master, text, "/var/run/salt/master", "The folder of the socket that ctl uses."},
	{"log_file", Master, filePath, "/var/log/salt/master", "The file to log to."},
	{"log_file", Minion, filePath, "/var/log/salt/minion", "The file to log to."},
	{"pidfile", Master, text, "/var/run/salt-master.pid", "Where a daemon writes its process id."},
	{"pidfile", Minion, text, "/var/run/salt-minion.pid", "Where a daemon writes its process id."},
	{"log_level", "", text, "warning", "What goes to standard error: trace, debug, info, warning, error, critical or quiet."},
	{"log_level_logfile", "", text, nil, "What goes to log_file; by default as log_level."},
	{"user", "", text, nil, "The user whom the daemon becomes; by default whoever starts it."},
	{"id", "", text, nil, "The host's id; by default its full name."},
	{"hash_type", "", oneOf("md5", "sha1", "sha224", "sha256", "sha384", "sha512"), "sha256", "The digest for the fingerprints of keys."},

	{"interface", Master, text, "0.0.0.0", "The address to listen on."},
	{"publish_port", "", integer, PublishPort, "The port of jobs. A minion learns it from its master unless it sets another."},
	{"ret_port", Master, integer, 4506, "The port of results, files and pillar."},
	{"auto_accept", Master, truth, false, "Accept every new key, from anyone who reaches the ports."},
	{"autosign_file", Master, text, nil, "A file of the ids, globs or patterns whose keys are accepted unasked."},
	{"autoreject_file", Master, text, nil, "A file of the ids, globs or patterns whose keys are rejected unasked."},
	{"max_minions", Master, integer, 0, "The most minions that may be connected; 0 for no limit."},
	{"timeout", Master, number, 5, "Seconds to wait for a minion to take a job."},
	{"keep_jobs", Master, number, 24, "Hours for which jobs are kept; 0 for ever."},
	{"keep_jobs_seconds", Master, number, nil, "The same in seconds, in place of keep_jobs."},
	{"database", Master, text, "", "The PostgreSQL database that several masters share; by default each has its own SQLite file."},
	{"keep_audit_days", Master, number, 365, "Days for which the audit trail is kept; 0 for ever."},
	{"nodegroups", "", mapping, empty, "Named targets."},
	{"range_server", "", text, "range:80", "The server that resolves range targets."},
	{"publisher_acl", Master, mapping, empty, "What users other than root may run, and where."},
	{"publisher_acl_blacklist", Master, mapping, empty, "Users and functions that are refused, root too."},
	{"self_reported_grains", Master, texts, []string{}, "Grains that a minion may change, even if that unlocks pillar."},
	{"cli_summary", Master, truth, false, "As ctl's --summary."},
	{"show_jid", Master, truth, false, "As ctl's --show-jid."},
	{"show_timeout", Master, truth, true, "List the minions that did not return."},

	{"master", Minion, texts, "salt", "The master's name or address, or a list of which the first that answers is used."},
	{"master_port", Minion, integer, 4506, "The master's ret_port."},
	{"master_finger", Minion, text, "", "The fingerprint that the master's key must have."},
	{"master_type", Minion, oneOf("str", "failover", "disable"), "str", "str and failover are the same; disable connects to no master."},
	{"acceptance_wait_time", Minion, number, 10, "Seconds before a deleted key is offered again."},
	{"random_master", Minion, truth, false, "Try the masters in a random order."},
	{"file_client", Minion, oneOf("remote", "local"), "remote", "With local, calls read this host's file_roots and pillar_roots."},
	{"append_domain", Minion, text, "", "A domain to add to the id that the host's name gives."},
	{"minion_id_caching", Minion, truth, true, "Keep that id in the file minion_id."},
	{"minion_id_lowercase", Minion, truth, false, "Put that id in lower case."},
	{"grains", "", mapping, empty, "Grains of your own."},
	{"server_id_use_crc", Minion, anything, false, "Make the grain server_id with crc32 or adler32."},
	{"grains_deep_merge", Minion, truth, false, "Merge your grains into others at every depth."},
	{"grains_blacklist", Minion, texts, []string{}, "Grains to leave out."},
	{"enable_fqdns_grains", Minion, truth, true, "Look up the grain fqdns in DNS."},
	{"cmd_safe", Minion, truth, true, "Commands that templates run get no shell unless they ask for one."},
	{"systemd.scope", Minion, truth, true, "Run package managers and service commands in a scope of their own, so that a restart of the minion spares them."},
	{"hosts.file", Minion, text, "/etc/hosts", "The file of the hosts functions and states."},
	{"aliases.file", Minion, text, "/etc/aliases", "The file of the aliases functions and states."},
	{"backup_mode", Minion, text, "", "The default of the file states' argument backup."},
	{"obfuscate_templates", Minion, truth, false, "Show no diff of a templated file."},
	{"proxy_host", "", text, "", "The proxy for HTTP requests."},
	{"proxy_port", "", integer, 0, "Its port."},
	{"proxy_username", "", text, "", "The user at that proxy."},
	{"proxy_password", "", text, "", "That user's password."},
	{"ca_bundle", "", text, "", "A file of the certificate authorities to trust, in place of the host's."},
	{"http_connect_timeout", "", number, 20.0, "Seconds for an HTTP connection to open."},
	{"http_request_timeout", "", number, 3600.0, "Seconds for a whole HTTP request."},
	{"no_proxy", "", texts, []string{}, "Hosts that are reached without the proxy."},
	{"providers", Minion, mapping, empty, "The package manager (pkg) or init system (service) to use, in place of the one found."},

	{"file_roots", "", mapping, map[string][]string{"base": {"/srv/salt", "/srv/spm/salt"}}, "The folders of the state tree, by environment."},
	{"file_ignore_glob", "", texts, []string{}, "Files of the tree that are not served, as globs."},
	{"file_ignore_regex", "", texts, []string{}, "The same, as regular expressions."},
	{"fileserver_followsymlinks", "", truth, true, "Serve what symbolic links in the tree lead to, also outside it."},
	{"fileserver_ignoresymlinks", "", truth, false, "Leave symbolic links out of the tree."},

	{"pillar_roots", "", mapping, map[string][]string{"base": {"/srv/pillar", "/srv/spm/pillar"}}, "The folders of the pillar, by environment."},
	{"pillar", Minion, mapping, empty, "Without a master, the pillar that its files see and are merged into."},
	{"pillarenv", "", text, nil, "The only environment of the pillar to read."},
	{"pillarenv_from_saltenv", "", truth, false, "Take a job's saltenv for pillarenv."},
	{"pillar_source_merging_strategy", "", text, "smart", "How pillar files merge: smart, recurse, overwrite, aggregate or none."},
	{"pillar_merge_lists", "", truth, false, "Add to a list instead of replacing it."},
	{"pillar_includes_override_sls", "", truth, false, "Included files win over the file that includes them."},
	{"pillar_raise_on_missing", "", truth, false, "pillar.get fails on a missing key that has no default."},
	{"ext_pillar", "", anything, []string{}, "Further sources of pillar: cmd_yaml, cmd_json, vault and git."},
	{"ext_pillar_first", "", truth, false, "Read them before the files."},
	{"vault", "", mapping, nil, "The Vault server, and how to log in to it."},
	{"gpg_keydir", "", text, nil, "The keys of the gpg renderer; by default gpgkeys in config_dir."},
	{"pillar_cache", Master, truth, false, "Keep in memory also a pillar that ran a command or asked a service."},
	{"pillar_cache_ttl", Master, number, 3600, "For so many seconds."},
	{"secret_keys", "", texts, []string{"password", "passwd", "passphrase", "secret", "token", "private_key", "privkey", "api_key", "credential"}, "The words that make a key a secret's."},

	{"renderer", "", text, "jinja|yaml", "The chain for files without a #! line."},
	{"renderer_whitelist", "", texts, []string{}, "The only renderers that may run."},
	{"renderer_blacklist", "", texts, []string{}, "Renderers that may not."},
	{"jinja_env", "", mapping, empty, "Jinja's options for file templates and top files."},
	{"jinja_sls_env", "", mapping, empty, "Jinja's options for state and pillar files."},
	{"jinja_trim_blocks", "", truth, false, "The option trim_blocks for both."},
	{"jinja_lstrip_blocks", "", truth, false, "The option lstrip_blocks for both."},
	{"allow_undefined", "", truth, false, "An undefined value prints as nothing, instead of failing the render."},

	{"autoload_dynamic_modules", "", truth, true, "Sync users' modules before a highstate."},
	{"clean_dynamic_modules", "", truth, true, "Remove synced modules that have left the tree."},
	{"extmod_whitelist", "", mapping, empty, "The only modules to sync, by kind."},
	{"extmod_blacklist", "", mapping, empty, "Modules not to sync, by kind."},
	{"extension_python", "", text, "python3", "The program that runs users' Python."},
	{"extension_timeout", "", number, 3600, "Seconds for one call of a user's module."},

	{"saltenv", "", text, nil, "The only environment of the state tree to use."},
	{"lock_saltenv", "", truth, false, "Refuse a job that names another."},
	{"state_top", "", text, "top.sls", "The top file's name."},
	{"state_top_saltenv", "", text, nil, "The only environment whose top file counts."},
	{"top_file_merging_strategy", "", text, "merge", "How the environments' top files join: merge, merge_all or same."},
	{"env_order", "", texts, []string{}, "The order in which they are read."},
	{"default_top", "", text, "base", "With the strategy same, whose top file serves an environment that has none."},
	{"state_auto_order", "", truth, true, "Run states as they are written."},
	{"failhard", "", truth, false, "End a run at its first failure."},
	{"test", "", truth, false, "Make every run a dry one unless it says test=False."},
	{"use_superseded", "", texts, []string{}, "Makes no difference: module.run takes both of Salt's forms."},
	{"disabled_requisites", "", texts, []string{}, "Requisites to ignore."},
	{"global_state_conditions", "", anything, nil, "Compound targets that a minion must match for states to run, by *, module or function."},

	{"mine_functions", Minion, mapping, empty, "What the minion publishes in the mine."},
	{"mine_interval", Minion, number, 60, "Minutes between two publications."},
	{"mine_enabled", Minion, truth, true, "Publish at all."},
	{"mine_get", Master, mapping, nil, "Which minions may read which names in the mine."},
	{"max_event_size", Master, integer, 1 << 20, "The bytes of an event above which its large values are trimmed."},
	{"presence_events", Master, truth, false, "Announce which minions are connected."},
	{"loop_interval", Master, number, 60, "Seconds between two such announcements."},
	{"start_event_grains", Minion, texts, []string{}, "Grains to send in the event of the minion's start."},
	{"state_events", "", truth, false, "Send an event after each state."},
	{"reactor", Master, anything, nil, "The files that answer each tag of events."},
	{"reactor_worker_threads", Master, integer, 10, "How many of the reactor's runners work at once."},
	{"schedule", "", mapping, empty, "Jobs that run by the clock."},
	{"beacons", Minion, mapping, empty, "What the minion watches and reports."},
	{"loop_interval", Minion, number, 1, "Seconds between two looks of a beacon that has no interval."},
	{"startup_states", Minion, oneOf("", "highstate", "sls", "top"), "", "What to run at the start: highstate, sls or top."},
	{"sls_list", Minion, texts, []string{}, "The files for sls."},
	{"top_file", Minion, text, "", "The top file for top."},

	{"output", "", text, nil, "The default of --out."},
	{"output_indent", "", integer, nil, "The default of --out-indent."},
	{"color", "", truth, true, "Print colours on a terminal."},
	{"state_output", "", text, "full", "The default of --state-output."},
	{"state_verbose", "", truth, true, "Print the states that changed nothing too."},
	{"state_tabular", "", truth, false, "Print terse states in columns."},
	{"state_output_diff", "", truth, false, "Leave out the states that changed nothing."},
	{"state_output_profile", "", truth, true, "Print when each state started, and how long it took."},
	{"state_output_terse", "", texts, nil, "With state_output filter, the results to print on one line."},
	{"state_output_exclude", "", texts, nil, "With state_output filter, the results to leave out."},
	{"state_compress_ids", "", truth, false, "Join the states of one ID's names."},
	{"state_output_pct", "", truth, false, "Give the summary in per cent too."},
}

func (s setting) isFor(role Role) bool { return s.role == "" || s.role == role }

func defaults(role Role) *value.Map {
	values := value.NewMap(len(settings))
	for _, s := range settings {
		if s.isFor(role) {
			values.Set(s.name, value.Of(s.fallback))
		}
	}
	values.SetLazy("user", func() value.Value { return value.String(account.UserName(os.Geteuid())) })
	values.Set("__role", value.String(role))
	values.Set("__cli", value.String("salt-"+role))
	return values
}

// Default returns what a setting is when nobody sets it.
func Default(role Role, name string) value.Value { return defaults(role).At(name) }
