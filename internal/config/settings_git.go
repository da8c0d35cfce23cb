package config

var gitSettings = []setting{
	{"fileserver_backend", "", oneOf("roots"), []string{"roots"}},
}
