package config

var databaseSettings = []setting{}
