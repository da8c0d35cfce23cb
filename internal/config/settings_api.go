package config

// apiSettings are those of the REST API and the metrics. Packages api and eauth check what lies inside the maps.
var apiSettings = []setting{
	{"rest_cherrypy", Master, mapping, nil, "The REST API's port, certificate and options."},
	{"rest_timeout", Master, number, 300, "Seconds for which the API awaits a runner."},
	{"netapi_enable_clients", Master, texts, []string{}, "The API's clients that work."},
	{"external_auth", Master, mapping, empty, "Who may log in to the API, and their rights."},
	{"permissive_acl", Master, truth, false, "The rights of '*' hold also for users who have their own."},
	{"eauth_acl_module", Master, text, "", "Must stay empty."},
	{"eauth_tokens", Master, text, "localfs", "Must stay as it is: tokens are not stored."},
	{"token_expire", Master, number, 43200, "Seconds for which a token lasts."},
	{"token_expire_user_override", Master, anything, false, "Users who may choose another time, or True for all."},
	{"metrics_address", Master, text, "", "Where to serve /metrics and /health, such as 127.0.0.1:4507."},
}
