package config

var databaseSettings = []setting{
	{"database", Master, text, ""},
}
