package config

// apiSettings are those of the REST API and the metrics. Packages api and eauth check what lies inside the maps.
var apiSettings = []setting{
	{"rest_cherrypy", Master, mapping, nil},
	{"rest_timeout", Master, number, 300},
	{"netapi_enable_clients", Master, texts, []string{}},
	{"external_auth", Master, mapping, empty},
	{"permissive_acl", Master, truth, false},
	{"eauth_acl_module", Master, text, ""},
	{"eauth_tokens", Master, text, "localfs"},
	{"token_expire", Master, number, 43200},
	{"token_expire_user_override", Master, anything, false},
	{"metrics_address", Master, text, ""},
}
