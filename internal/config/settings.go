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

var settings = slices.Concat(coreSettings, gitSettings, apiSettings, sshSettings, databaseSettings)

var coreSettings = []setting{
	{"root_dir", "", text, "/"},
	{"config_dir", "", text, "/etc/salt"},
	{"conf_file", "", text, nil},
	{"include", "", texts, nil},
	{"default_include", Master, texts, "master.d/*.conf"},
	{"default_include", Minion, texts, "minion.d/*.conf"},
	{"pki_dir", Master, text, "/etc/salt/pki/master"},
	{"pki_dir", Minion, text, "/etc/salt/pki/minion"},
	{"cachedir", Master, text, "/var/cache/salt/master"},
	{"cachedir", Minion, text, "/var/cache/salt/minion"},
	{"sock_dir", Master, text, "/var/run/salt/master"},
	{"log_file", Master, filePath, "/var/log/salt/master"},
	{"log_file", Minion, filePath, "/var/log/salt/minion"},
	{"pidfile", Master, text, "/var/run/salt-master.pid"},
	{"pidfile", Minion, text, "/var/run/salt-minion.pid"},
	{"log_level", "", text, "warning"},
	{"log_level_logfile", "", text, nil},
	{"user", "", text, nil},
	{"id", "", text, nil},
	{"hash_type", "", oneOf("md5", "sha1", "sha224", "sha256", "sha384", "sha512"), "sha256"},

	{"interface", Master, text, "0.0.0.0"},
	{"publish_port", "", integer, PublishPort},
	{"ret_port", Master, integer, 4506},
	{"auto_accept", Master, truth, false},
	{"autosign_file", Master, text, nil},
	{"autoreject_file", Master, text, nil},
	{"max_minions", Master, integer, 0},
	{"timeout", Master, number, 5},
	{"keep_jobs", Master, number, 24},
	{"keep_jobs_seconds", Master, number, nil},
	{"keep_audit_days", Master, number, 365},
	{"nodegroups", "", mapping, empty},
	{"range_server", "", text, "range:80"},
	{"publisher_acl", Master, mapping, empty},
	{"publisher_acl_blacklist", Master, mapping, empty},
	{"self_reported_grains", Master, texts, []string{}},
	{"cli_summary", Master, truth, false},
	{"show_jid", Master, truth, false},
	{"show_timeout", Master, truth, true},

	{"master", Minion, texts, "salt"},
	{"master_port", Minion, integer, 4506},
	{"master_finger", Minion, text, ""},
	{"master_type", Minion, oneOf("str", "failover", "disable"), "str"},
	{"acceptance_wait_time", Minion, number, 10},
	{"random_master", Minion, truth, false},
	{"file_client", Minion, oneOf("remote", "local"), "remote"},
	{"append_domain", Minion, text, ""},
	{"minion_id_caching", Minion, truth, true},
	{"minion_id_lowercase", Minion, truth, false},
	{"grains", "", mapping, empty},
	{"grains_deep_merge", Minion, truth, false},
	{"grains_blacklist", Minion, texts, []string{}},
	{"enable_fqdns_grains", Minion, truth, true},
	{"cmd_safe", Minion, truth, true},
	{"systemd.scope", Minion, truth, true},
	{"hosts.file", Minion, text, "/etc/hosts"},
	{"aliases.file", Minion, text, "/etc/aliases"},
	{"backup_mode", Minion, text, ""},
	{"obfuscate_templates", Minion, truth, false},
	{"proxy_host", "", text, ""},
	{"proxy_port", "", integer, 0},
	{"proxy_username", "", text, ""},
	{"proxy_password", "", text, ""},
	{"ca_bundle", "", text, ""},
	{"http_connect_timeout", "", number, 20.0},
	{"http_request_timeout", "", number, 3600.0},
	{"no_proxy", "", texts, []string{}},
	{"providers", Minion, mapping, empty},

	{"file_roots", "", mapping, map[string][]string{"base": {"/srv/salt", "/srv/spm/salt"}}},
	{"file_ignore_glob", "", texts, []string{}},
	{"file_ignore_regex", "", texts, []string{}},
	{"fileserver_followsymlinks", "", truth, true},
	{"fileserver_ignoresymlinks", "", truth, false},

	{"pillar_roots", "", mapping, map[string][]string{"base": {"/srv/pillar", "/srv/spm/pillar"}}},
	{"pillarenv", "", text, nil},
	{"pillarenv_from_saltenv", "", truth, false},
	{"pillar_source_merging_strategy", "", text, "smart"},
	{"pillar_merge_lists", "", truth, false},
	{"pillar_includes_override_sls", "", truth, false},
	{"pillar_raise_on_missing", "", truth, false},
	{"ext_pillar", "", anything, []string{}},
	{"ext_pillar_first", "", truth, false},
	{"vault", "", mapping, nil},
	{"gpg_keydir", "", text, nil},
	{"pillar_cache", Master, truth, false},
	{"pillar_cache_ttl", Master, number, 3600},
	{"secret_keys", "", texts, []string{"password", "passwd", "passphrase", "secret", "token", "private_key", "privkey", "api_key", "credential"}},

	{"renderer", "", text, "jinja|yaml"},
	{"renderer_whitelist", "", texts, []string{}},
	{"renderer_blacklist", "", texts, []string{}},
	{"jinja_env", "", mapping, empty},
	{"jinja_sls_env", "", mapping, empty},
	{"jinja_trim_blocks", "", truth, false},
	{"jinja_lstrip_blocks", "", truth, false},
	{"allow_undefined", "", truth, false},

	{"autoload_dynamic_modules", "", truth, true},
	{"clean_dynamic_modules", "", truth, true},
	{"extmod_whitelist", "", mapping, empty},
	{"extmod_blacklist", "", mapping, empty},
	{"extension_python", "", text, "python3"},
	{"extension_timeout", "", number, 3600},

	{"saltenv", "", text, nil},
	{"lock_saltenv", "", truth, false},
	{"state_top", "", text, "top.sls"},
	{"state_top_saltenv", "", text, nil},
	{"top_file_merging_strategy", "", text, "merge"},
	{"env_order", "", texts, []string{}},
	{"default_top", "", text, "base"},
	{"state_auto_order", "", truth, true},
	{"failhard", "", truth, false},
	{"test", "", truth, false},
	{"use_superseded", "", texts, []string{}},
	{"disabled_requisites", "", texts, []string{}},
	{"global_state_conditions", "", anything, nil},

	{"mine_functions", Minion, mapping, empty},
	{"mine_interval", Minion, number, 60},
	{"mine_enabled", Minion, truth, true},
	{"mine_get", Master, mapping, nil},
	{"max_event_size", Master, integer, 1 << 20},
	{"presence_events", Master, truth, false},
	{"loop_interval", Master, number, 60},
	{"start_event_grains", Minion, texts, []string{}},
	{"state_events", "", truth, false},
	{"reactor", Master, anything, nil},
	{"reactor_worker_threads", Master, integer, 10},
	{"schedule", "", mapping, empty},
	{"beacons", Minion, mapping, empty},
	{"loop_interval", Minion, number, 1},
	{"startup_states", Minion, oneOf("", "highstate", "sls", "top"), ""},
	{"sls_list", Minion, texts, []string{}},
	{"top_file", Minion, text, ""},

	{"output", "", text, nil},
	{"output_indent", "", integer, nil},
	{"color", "", truth, true},
	{"state_output", "", text, "full"},
	{"state_verbose", "", truth, true},
	{"state_tabular", "", truth, false},
	{"state_output_diff", "", truth, false},
	{"state_output_profile", "", truth, true},
	{"state_output_terse", "", texts, nil},
	{"state_output_exclude", "", texts, nil},
	{"state_compress_ids", "", truth, false},
	{"state_output_pct", "", truth, false},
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
